//! The interpreter that a `#!` line asks for.

use std::io::Read;
use std::path::Path;

use crate::files::paths;

pub fn is_script(path: &Path) -> bool {
    let mut start = [0; 2];
    std::fs::File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok() && &start == b"#!"
}

pub enum Interpreter {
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
pub fn interpreter(name: &Path, script: &[u8]) -> Option<Interpreter> {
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
