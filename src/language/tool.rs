//! A language's tools, as this machine has them.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use rustix::fs::Access;
use serde::{Deserialize, Serialize};

use crate::files::paths;
use crate::model::{BuildError, Digest};
use crate::sandbox::Launch;

/// What else will do, where a tool's usual name is not installed.
const ALTERNATIVES: [(&str, &[&str]); 4] =
    [("gcc", &["cc", "clang"]), ("g++", &["c++", "clang++"]), ("python3", &["python"]), ("node", &["nodejs"])];

/// Runs a tool with these arguments, and gives what it prints.
pub type Ask<'a> = &'a dyn Fn(&[&str]) -> Result<String, BuildError>;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Tool {
    pub path: PathBuf,
    pub folders: Vec<PathBuf>,
    /// Where its runtime finds installed packages. They need not exist yet.
    pub packages: Vec<PathBuf>,
    pub user_packages: Option<UserPackages>,
}

/// Packages in the user's home folder.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct UserPackages {
    /// Tells the runtime of them.
    pub variable: (String, PathBuf),
    pub folder: PathBuf,
}

impl Tool {
    pub fn at(path: impl Into<PathBuf>) -> Self {
        Self { path: path.into(), ..Self::default() }
    }

    /// The program in an installation's `bin` that has the name of `found`.
    pub fn in_root(root: &str, found: &Path) -> Self {
        Self { folders: vec![root.into()], ..Self::at(Path::new(root).join("bin").join(paths::file_name(found))) }
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Toolchain {
    /// By the name that the language's commands use.
    pub tools: BTreeMap<String, Tool>,
    /// Such as "gcc 12.2.0". Empty for a language without tools.
    pub version: String,
    /// All that the version command printed.
    pub identity: Digest,
    /// The real programs as they were when probed.
    pub stamps: Digest,
}

impl Toolchain {
    pub fn folders(&self) -> impl Iterator<Item = &PathBuf> {
        self.tools.values().flat_map(|tool| &tool.folders)
    }

    pub fn search_path(&self) -> OsString {
        let own = self.tools.values().map(|tool| paths::folder_of(&tool.path));
        let mut folders: Vec<&Path> = own.filter(|folder| *folder != Path::new("/usr/bin")).collect();
        folders.extend(["/usr/local/bin", "/usr/bin", "/bin"].map(Path::new));
        folders.dedup();
        std::env::join_paths(folders).unwrap_or_default()
    }
}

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

/// Gives a flag to a run that `runtime` itself starts.
pub fn add_flag(run: &mut Launch, runtime: &str, flag: &str) {
    if run.command.first().is_some_and(|tool| Path::new(tool).ends_with(runtime)) {
        run.command.insert(1, flag.into());
    }
}
