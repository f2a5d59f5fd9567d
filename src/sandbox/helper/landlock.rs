//! The partial tier's file rules.

use std::io;
use std::os::fd::OwnedFd;
use std::path::{Path, PathBuf};

use landlock::{
    ABI, Access, AccessFs, Ruleset, RulesetAttr, RulesetCreatedAttr, RulesetError, Scope, path_beneath_rules,
};

use super::step::checked;
use crate::sandbox::input::path_of;
use crate::sandbox::view::{DEVICES, Sight, View};

/// The first version that can keep signals inside the sandbox.
const SCOPED: ABI = ABI::V6;

/// The kernel's Landlock version.
pub fn version() -> io::Result<i64> {
    const ASK_VERSION: libc::c_uint = 1;
    // SAFETY: with this flag the call takes no attributes and returns a number.
    checked(unsafe { libc::syscall(libc::SYS_landlock_create_ruleset, std::ptr::null::<u8>(), 0usize, ASK_VERSION) })
}

pub fn confines_signals() -> bool {
    version().is_ok_and(|version| version >= SCOPED as i64)
}

/// The folders and files that make up a view. Landlock only adds, so a folder with a secret below it is given piece
/// by piece.
pub fn readable(view: &View) -> Vec<PathBuf> {
    let with = |wanted| view.entries().filter(move |(_, sight)| **sight == wanted).map(|(path, _)| path);
    let secrets: Vec<&Path> = with(Sight::Hidden).collect();
    let mut waiting: Vec<PathBuf> = with(Sight::Shown).map(Path::to_owned).collect();
    // Other processes' memory, environment and descriptors stay closed: Landlock treats reading them as tracing.
    let mut readable = vec![PathBuf::from("/proc")];
    while let Some(path) = waiting.pop() {
        if !secrets.iter().any(|secret| secret.starts_with(&path)) {
            readable.push(path);
        } else if !secrets.contains(&path.as_path()) {
            let children = std::fs::read_dir(&path).into_iter().flatten().flatten();
            waiting.extend(children.map(|child| child.path()).filter(|child| !child.is_symlink()));
        }
    }
    readable
}

pub fn ruleset(readable: &[PathBuf], program: Option<&Path>, scratch: &Path, fifos: &[OwnedFd]) -> io::Result<OwnedFd> {
    let build = || -> Result<Option<OwnedFd>, RulesetError> {
        let readable = readable.iter().map(PathBuf::as_path).chain(program);
        let ruleset = Ruleset::default()
            .handle_access(AccessFs::from_all(SCOPED))?
            .scope(Scope::from_all(SCOPED))?
            .create()?
            .add_rules(path_beneath_rules(readable, AccessFs::from_read(SCOPED)))?
            .add_rules(path_beneath_rules(DEVICES, AccessFs::ReadFile | AccessFs::WriteFile | AccessFs::Truncate))?
            .add_rules(path_beneath_rules(
                fifos.iter().map(path_of),
                AccessFs::ReadFile | AccessFs::WriteFile | AccessFs::IoctlDev,
            ))?
            .add_rules(path_beneath_rules([scratch], AccessFs::from_all(SCOPED)))?;
        Ok(ruleset.into())
    };
    build().map_err(io::Error::other)?.ok_or_else(|| io::Error::other("this kernel has no Landlock"))
}
