//! Finds the real program behind a tool's name, and the folders that it needs.
//!
//! A version manager's shim costs up to tens of milliseconds a run, which would be billed to the program, and does not
//! work in the sandbox at all.

use std::ffi::OsStr;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};
use std::time::{Duration, Instant};

use rustix::fs::Access;
use serde::{Deserialize, Serialize};
use walkdir::WalkDir;

use super::BuildError;
use crate::files::paths;
use crate::model::{Error, Result};
use crate::sandbox::{TASK_REFUSALS, interrupt};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Tool {
    pub path: PathBuf,
    pub folders: Vec<PathBuf>,
    /// Where its runtime finds installed packages. They need not exist yet.
    pub packages: Vec<PathBuf>,
    /// Where `pip install --user` puts packages: the base that Python is told, and the folder below it that it reads.
    pub user_site: Option<(PathBuf, PathBuf)>,
}

const LONGEST_ANSWER: Duration = Duration::from_secs(60);

/// What else will do, where a tool's usual name is not installed.
const ALTERNATIVES: [(&str, &[&str]); 4] =
    [("gcc", &["cc", "clang"]), ("g++", &["c++", "clang++"]), ("python3", &["python"]), ("node", &["nodejs"])];

/// Prints the interpreter, its two prefixes, the user's base and site if it has them, and then the package folders.
const ASK_PYTHON: &str = "import site, sys
user = [site.getuserbase(), site.getusersitepackages()] if site.ENABLE_USER_SITE else ['', '']
packages = [path for path in sys.path if path.endswith('-packages') and path != user[1]]
print('\\n'.join([sys.executable, sys.prefix, getattr(sys, 'base_prefix', sys.prefix)] + user + packages))";
const ASK_NODE: &str = "[process.execPath, ...require('module').globalPaths].join('\\n')";

/// What the user's shell would run for `name`, which may be a shim.
pub fn on_path(name: &str) -> Option<PathBuf> {
    // A compiler cache wants to write to the home folder, and the compiler itself is further along the path.
    let runs = |path: &PathBuf| {
        path.is_file()
            && rustix::fs::access(path, Access::EXEC_OK).is_ok()
            && !path.canonicalize().is_ok_and(|real| paths::file_name(&real).ends_with("ccache"))
    };
    if name.contains('/') {
        return Some(paths::absolute(Path::new(name))).filter(runs);
    }
    let folders: Vec<PathBuf> =
        std::env::split_paths(&std::env::var_os("PATH")?).filter(|folder| folder.is_absolute()).collect();
    let alternatives = ALTERNATIVES.iter().filter(|(usual, _)| *usual == name).flat_map(|(_, others)| others.iter());
    [&name]
        .into_iter()
        .chain(alternatives)
        .flat_map(|name| folders.iter().map(move |folder| folder.join(name)))
        .find(runs)
}

/// What a tool prints when asked. It runs in `/`, so that no file of a submission can steer a version manager.
pub fn ask(tool: &Path, arguments: &[impl AsRef<OsStr>]) -> Result<String, BuildError> {
    let output = answer(Command::new(tool).args(arguments).current_dir("/"));
    let failure = |is_passing, error| if is_passing { BuildError::Ours(error) } else { BuildError::Unavailable(error) };
    let output = output.map_err(|error| {
        failure(
            matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::OutOfMemory | ErrorKind::TimedOut),
            Error::io(tool, "run it", &error),
        )
    })?;
    let [out, err] = [&output.stdout, &output.stderr].map(|bytes| String::from_utf8_lossy(bytes));
    if output.status.success() {
        Ok(format!("{out}{err}"))
    } else {
        let is_refused = TASK_REFUSALS.iter().any(|phrase| err.contains(phrase) || out.contains(phrase));
        let said = err.lines().chain(out.lines()).next().unwrap_or("it printed nothing");
        Err(failure(is_refused || output.status.code().is_none(), Error::at(tool, format!("does not work: {said}"))))
    }
}

/// Waits only so long, because a runtime that is refused a thread may hang. An answer is short enough for a pipe.
fn answer(command: &mut Command) -> io::Result<Output> {
    let mut child = command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?;
    let started = Instant::now();
    while child.try_wait()?.is_none() {
        if started.elapsed() > LONGEST_ANSWER || interrupt::requested() {
            child.kill().and_then(|()| child.wait())?;
            return Err(io::Error::new(ErrorKind::TimedOut, "it gave no answer in time"));
        }
        std::thread::sleep(Duration::from_millis(1));
    }
    child.wait_with_output()
}

pub fn resolve(found: &Path) -> Result<Tool, BuildError> {
    let (mut packages, mut user_site) = (Vec::new(), None);
    let name = paths::file_name(found);
    let asked =
        |arguments: &[&str]| ask(found, arguments).map(|text| text.lines().map(PathBuf::from).collect::<Vec<_>>());
    let in_root = |root: Option<PathBuf>| root.map(|root| (root.join("bin").join(&name), vec![root]));
    let told = match name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.') {
        "rustc" => in_root(asked(&["--print", "sysroot"])?.into_iter().next()),
        "go" => in_root(asked(&["env", "GOROOT"])?.into_iter().next()),
        "java" => in_root(java_home(&ask(found, &["-XshowSettings:properties", "-version"])?)),
        "javac" => in_root(java_home(&ask(found, &["-J-XshowSettings:properties", "-version"])?)),
        "node" | "nodejs" => asked(&["-p", ASK_NODE])?.split_first().map(|(path, rest)| {
            packages = rest.to_vec();
            (path.clone(), Vec::new())
        }),
        "ruby" => asked(&["-rrbconfig", "-e", "puts RbConfig.ruby"])?.pop().map(|path| (path, Vec::new())),
        "python" | "pypy" => {
            asked(&["-E", "-c", ASK_PYTHON])?.split_first_chunk().map(|([path, own, base, user, site], rest)| {
                packages = rest.iter().chain([site]).cloned().collect();
                user_site = site.is_absolute().then(|| (user.clone(), site.clone()));
                (path.clone(), vec![own.clone(), base.clone()])
            })
        }
        _ => None,
    };
    let (path, mut folders) =
        told.filter(|(path, _)| path.is_absolute() && path.is_file()).unwrap_or_else(|| (found.to_owned(), Vec::new()));
    if name == "mono" {
        // It names the native libraries behind Mono's own classes.
        folders.push("/etc/mono".into());
    }
    if name.starts_with("java") {
        folders.extend(folders.first().map(|home| linked_settings(home)).unwrap_or_default());
    }
    packages.retain(|folder| folder.is_absolute());
    Ok(Tool { packages, user_site, ..installed(&path, folders) })
}

/// A tool as far as it can be known without running it.
pub fn unasked(found: &Path) -> Tool {
    installed(found, Vec::new())
}

fn installed(path: &Path, mut folders: Vec<PathBuf>) -> Tool {
    // Only the folder is made canonical: the file's own name tells clang++ from clang, and a venv from its Python.
    let path = paths::folder_of(path)
        .canonicalize()
        .map_or(path.to_owned(), |folder| folder.join(path.file_name().unwrap_or_default()));
    let mut link = Some(path.clone());
    for _ in 0..8 {
        let Some(step) = link else { break };
        folders.push(installation(&step));
        link = step.read_link().ok().map(|target| paths::tidy(&paths::folder_of(&step).join(target)));
    }
    folders.retain(|folder| folder.is_absolute() && !folder.starts_with("/etc/alternatives"));
    folders.sort();
    folders.dedup();
    Tool { path, folders, packages: Vec::new(), user_site: None }
}

/// The prefix of a program in a `bin` folder, else just the program.
fn installation(program: &Path) -> PathBuf {
    let folder = paths::folder_of(program);
    folder.parent().filter(|_| folder.ends_with("bin")).unwrap_or(program).to_owned()
}

fn java_home(settings: &str) -> Option<PathBuf> {
    let home = Path::new(settings.lines().find_map(|line| line.trim().strip_prefix("java.home = "))?);
    Some(home.parent().filter(|_| home.ends_with("jre")).unwrap_or(home).to_owned())
}

/// Distributions move a JDK's settings to `/etc`, and link to them.
fn linked_settings(home: &Path) -> Vec<PathBuf> {
    let entries = ["conf", "lib"].into_iter().flat_map(|part| WalkDir::new(home.join(part))).flatten();
    let targets = entries.filter(walkdir::DirEntry::path_is_symlink).filter_map(|link| link.path().canonicalize().ok());
    let in_own_folder = |target: &PathBuf| {
        target.starts_with("/etc")
            && target.iter().nth(2).is_some_and(|part| part.to_string_lossy().starts_with("java"))
    };
    targets.filter(in_own_folder).map(|target| target.iter().take(3).collect()).collect()
}
