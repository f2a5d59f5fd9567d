//! Finds the real program behind a tool's name, and the folders that it needs.
//!
//! A version manager's shim costs up to tens of milliseconds a run, which would be billed to the program, and does not
//! work in the sandbox at all.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};
use std::time::{Duration, Instant};

use super::FAMILIES;
use super::tool::Tool;
use crate::files::paths;
use crate::model::{BuildError, Error};
use crate::sandbox::{TASK_REFUSALS, interrupt};

const LONGEST_ANSWER: Duration = Duration::from_secs(60);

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
    let name = paths::file_name(found);
    let name = name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.');
    let told = FAMILIES.iter().find_map(|rules| rules.describe(name, found, &|words| ask(found, words)).transpose());
    let mut tool = told
        .transpose()?
        .filter(|tool| tool.path.is_absolute() && tool.path.is_file())
        .unwrap_or_else(|| Tool::at(found));
    tool.packages.retain(|folder| folder.is_absolute());
    Ok(installed(tool))
}

/// A tool as far as it can be known without running it.
pub fn unasked(found: &Path) -> Tool {
    installed(Tool::at(found))
}

fn installed(tool: Tool) -> Tool {
    let (path, mut folders) = (&tool.path, tool.folders.clone());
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
    Tool { path, folders, ..tool }
}

/// The prefix of a program in a `bin` folder, else just the program.
fn installation(program: &Path) -> PathBuf {
    let folder = paths::folder_of(program);
    folder.parent().filter(|_| folder.ends_with("bin")).unwrap_or(program).to_owned()
}

/// The variables and the files by which version managers choose a toolchain.
pub fn steering() -> (BTreeMap<OsString, OsString>, Vec<PathBuf>) {
    const VARIABLES: &str =
        "RBENV_ PATH HOME PYTHONUSERBASE RUSTUP_ PYENV_ ASDF_ MISE_ JAVA_HOME JENV_ NODENV_ VOLTA_ GO";
    const FILES: &str = ".rbenv/version .rustup/settings.toml .pyenv/version .tool-versions .config/mise/config.toml \
                         .jenv/version .nodenv/version .volta/tools/user/platform.json";
    let steers =
        |name: &OsString| VARIABLES.split(' ').any(|start| name.as_encoded_bytes().starts_with(start.as_bytes()));
    let home = paths::home().unwrap_or_default();
    let moved = [("RUSTUP_HOME", "settings.toml"), ("PYENV_ROOT", "version")];
    let moved =
        moved.into_iter().filter_map(|(variable, file)| Some(PathBuf::from(std::env::var_os(variable)?).join(file)));
    (
        std::env::vars_os().filter(|(name, _)| steers(name)).collect(),
        FILES.split(' ').map(|file| home.join(file)).chain(moved).collect(),
    )
}
