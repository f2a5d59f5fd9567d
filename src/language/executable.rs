//! A compiled program, a script with a `#!` line, or the `build` and `run` scripts of a package.

use std::io::Read;
use std::path::{Path, PathBuf};

use super::row::{Language, Linking};
use super::rules::Rules;
use super::staged::Staging;
use super::tool::Toolchain;
use crate::files::paths;
use crate::model::{Error, Result};

pub const ID: &str = "executable";
/// As the entry point of a folder, it means Kattis's way to give any program: this script, perhaps made by `build`.
pub const RUN_SCRIPT: &str = "run";

const ROWS: &str = r#"
[executable]
extensions = []
family = "executable"
run = ["{main}"]
processes = 64
"#;

#[derive(Debug)]
pub struct Executable;

impl Rules for Executable {
    fn family(&self) -> &'static str {
        "executable"
    }

    fn title(&self) -> &'static str {
        "a script"
    }

    fn rows(&self) -> &'static str {
        ROWS
    }

    fn linking(&self) -> Linking {
        Linking::Nothing
    }

    fn empty_program(&self) -> Option<&'static str> {
        None
    }

    fn name_for(&self, _: &Language, name: PathBuf) -> PathBuf {
        name
    }

    fn is_code(&self, _: &Language, _: &Path) -> bool {
        false
    }

    /// A script with Windows line ends would not start.
    fn extract(&self, _: &Path, bytes: &[u8]) -> Option<Result<Vec<u8>, String>> {
        let script = str::from_utf8(bytes).ok().filter(|text| text.starts_with("#!"))?;
        Some(Ok(crate::files::text::with_line_feeds(script).into_bytes()))
    }

    fn finish(&self, staging: &mut Staging) {
        if staging.entry.as_deref() == Some(RUN_SCRIPT) {
            staging.commands.run = Language::through_shell(["{main}"]);
            let has_build = staging.files.contains_key(Path::new("build"));
            staging.commands.build = if has_build { Language::through_shell(["./build"]) } else { Vec::new() };
            return;
        }
        // Node.js fails where it cannot read OpenSSL's settings.
        staging.commands.environment.insert("OPENSSL_CONF".to_owned(), "/dev/null".to_owned());
        match interpreter_of(staging) {
            Some(Interpreter::Named(name, arguments)) => {
                drop(staging.commands.run.splice(..0, [name].into_iter().chain(arguments)))
            }
            Some(Interpreter::Shell) => staging.commands.run.insert(0, "/bin/bash".to_owned()),
            Some(Interpreter::System(_)) | None => {}
        }
    }

    fn equip(&self, _: &mut Language, staging: &Staging, _: &Toolchain) -> Result<()> {
        let Some(Interpreter::System(words)) = interpreter_of(staging) else { return Ok(()) };
        let through_env =
            words.get(1).filter(|name| words[0].ends_with("/env") && !name.starts_with('-') && !name.contains('='));
        let installed = |name: &String| {
            ["/usr/local/bin", "/usr/bin", "/bin"].iter().any(|folder| Path::new(folder).join(name).exists())
        };
        through_env.or(words.first()).filter(|name| !installed(name)).map_or(Ok(()), |name| {
            Err(Error::new(format!("its #! line asks for `{name}`, which is not installed for the whole system"))
                .fix("install it, or add the language to ojgrade.toml"))
        })
    }
}

fn interpreter_of(staging: &Staging) -> Option<Interpreter> {
    let has_own_run = staging.entry.as_deref() == Some(RUN_SCRIPT)
        || staging.project.as_ref().is_some_and(|project| project.run.is_some());
    interpreter(&staging.main, &staging.files.get(&staging.main).filter(|_| !has_own_run)?.bytes)
}

pub fn is_script(path: &Path) -> bool {
    let mut start = [0; 2];
    std::fs::File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok() && &start == b"#!"
}

/// How sure it is that a file can run here, the surest first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub enum Portability {
    /// It is built or interpreted here.
    Source,
    /// It may need libraries of the machine that compiled it.
    Compiled,
    /// It is for another system or processor.
    Foreign,
}

impl Portability {
    pub fn of(path: &Path) -> Self {
        let header = |path: &Path| {
            let mut header = Vec::new();
            std::fs::File::open(path)
                .and_then(|file| file.take(20).read_to_end(&mut header))
                .map_or(Vec::new(), |_| header)
        };
        // An ELF header names its processor in bytes 18 and 19. The others are those of macOS and Windows.
        match &header(path)[..] {
            elf @ [0x7f, b'E', b'L', b'F', ..] if elf.get(18..) == header(Path::new("/proc/self/exe")).get(18..) => {
                Self::Compiled
            }
            [0x7f, b'E', b'L', b'F', ..] | [0xcf, 0xfa, 0xed, 0xfe, ..] | [b'M', b'Z', _, 0, ..] => Self::Foreign,
            _ => Self::Source,
        }
    }
}

enum Interpreter {
    /// A system program, which every run sees.
    System(Vec<String>),
    /// A name to look up on the user's path, where it may be a shim, and its arguments.
    Named(String, Vec<String>),
    /// It is a shell script that names none.
    Shell,
}

/// Interpreters that may be started outside the sandbox to find their real path. The `#!` line is a student's text, so
/// it never gets to choose any other program for that.
const KNOWN: [&str; 12] =
    ["python", "pypy", "node", "nodejs", "ruby", "perl", "php", "lua", "luajit", "Rscript", "julia", "racket"];

/// Only a package can vouch for a shell script that has no `#!` line.
fn interpreter(name: &Path, script: &[u8]) -> Option<Interpreter> {
    if !script.starts_with(b"#!")
        && !script.starts_with(b"\x7fELF")
        && ["sh", "bash"].contains(&&*paths::extension(name))
    {
        return Some(Interpreter::Shell);
    }
    let line = script.strip_prefix(b"#!")?.split(|&byte| byte == b'\n').next()?;
    let words: Vec<String> = String::from_utf8_lossy(line).split_whitespace().map(str::to_owned).collect();
    let through_env = paths::file_name(Path::new(words.first()?)) == "env";
    let mut command = words.iter().skip(usize::from(through_env)).skip_while(|word| through_env && *word == "-S");
    let asked = Path::new(command.next()?);
    let name = paths::file_name(asked);
    let known = KNOWN.contains(&name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.'));
    let in_system = !through_env && asked.canonicalize().is_ok_and(|real| real.starts_with("/usr"));
    Some(if known && !in_system {
        Interpreter::Named(name, command.cloned().collect())
    } else {
        Interpreter::System(words)
    })
}
