//! Works out which paths a confined run sees.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::files::paths;

/// System programs and libraries, and the little of `/etc` that loading them takes.
const SYSTEM: [&str; 11] = [
    "/usr",
    "/bin",
    "/sbin",
    "/lib",
    "/lib32",
    "/lib64",
    "/libx32",
    "/nix/store",
    "/gnu/store",
    "/etc/alternatives",
    "/etc/ld.so.cache",
];

/// Containers keep their project here, with its history and its old results.
const PROJECTS: [&str; 2] = ["/usr/src", "/usr/local/src"];

pub const DEVICES: [&str; 5] = ["/dev/null", "/dev/zero", "/dev/full", "/dev/random", "/dev/urandom"];

/// What a toolchain keeps under an installation prefix that it shares with private files.
const TOOLCHAIN_PARTS: [&str; 6] = ["bin", "lib", "lib64", "libexec", "include", "pyvenv.cfg"];

/// Paths, parents first. Each overrides what its parent says.
#[derive(Serialize, Deserialize)]
pub struct View(Vec<(OsString, Sight)>);

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub enum Sight {
    Shown,
    Hidden,
    /// Another name for a shown path.
    Link(OsString),
}

impl View {
    /// `secrets` are canonical paths.
    pub fn new(toolchains: &[PathBuf], secrets: &[PathBuf]) -> Self {
        let mut wanted: BTreeMap<PathBuf, Sight> = secrets.iter().map(|path| (path.clone(), Sight::Hidden)).collect();
        let parts = toolchains.iter().flat_map(|root| parts_of(root, secrets));
        for path in SYSTEM.iter().map(PathBuf::from).chain(parts) {
            let Ok(real) = path.canonicalize() else { continue };
            if real != path {
                wanted.insert(path, Sight::Link(real.clone().into()));
            }
            wanted.insert(real, Sight::Shown);
        }
        let mut kept: Vec<(PathBuf, Sight)> = Vec::new();
        for (path, sight) in wanted {
            let around = kept.iter().rev().find(|(parent, _)| path.starts_with(parent));
            let visible = around.is_some_and(|(_, sight)| *sight != Sight::Hidden);
            if visible == (sight == Sight::Hidden) {
                kept.push((path, sight));
            }
        }
        Self(kept.into_iter().map(|(path, sight)| (path.into(), sight)).collect())
    }

    pub fn entries(&self) -> impl Iterator<Item = (&Path, &Sight)> {
        self.0.iter().map(|(path, sight)| (Path::new(path), sight))
    }
}

/// The canonical paths to hide: those `named`, and those that are private on any machine. The temporary folder holds
/// other runs' scratch folders.
pub fn secrets(named: &[PathBuf]) -> Vec<PathBuf> {
    let usual = paths::home().into_iter().chain([std::env::temp_dir()]).chain(PROJECTS.map(PathBuf::from));
    named.iter().cloned().chain(usual).filter_map(|path| path.canonicalize().ok()).collect()
}

/// A toolchain's whole prefix, unless that is a home folder, or `~/.local` or the like.
fn parts_of(root: &Path, secrets: &[PathBuf]) -> Vec<PathBuf> {
    let real = root.canonicalize().unwrap_or_default();
    let dotted = real.file_name().is_none_or(|name| name.as_encoded_bytes().starts_with(b"."));
    if dotted || secrets.contains(&real) {
        TOOLCHAIN_PARTS.iter().map(|part| root.join(part)).collect()
    } else {
        vec![root.to_owned()]
    }
}

/// Whether every run sees `path` anyway.
pub fn is_system(path: &Path, secrets: &[PathBuf]) -> bool {
    path.starts_with(SYSTEM[0]) && !secrets.iter().any(|secret| path.starts_with(secret))
}
