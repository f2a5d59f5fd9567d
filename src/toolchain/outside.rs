//! The files outside a program's sources that its build or its runs depend on.

use std::collections::BTreeSet;
use std::io::Read;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use walkdir::WalkDir;

use super::once::Once;
use crate::files::{paths, text};
use crate::language::{Language, Toolchain};
use crate::model::{Content, Digest};
use crate::sandbox::Outcome;

const GCC_LIST: &str = ".ojgrade-gcc-headers";
const CLANG_LIST: &str = ".ojgrade-clang-headers";
/// These make GCC and Clang list the headers that they read. Unlike a flag, a variable reaches them through a wrapper
/// script, covers every source of a command, and cannot upset another compiler.
pub const LISTING: [(&str, &str); 3] =
    [("SUNPRO_DEPENDENCIES", GCC_LIST), ("CC_PRINT_HEADERS", "1"), ("CC_PRINT_HEADERS_FILE", CLANG_LIST)];
/// Deep enough for a package's record of its installation, and for its top modules.
const PACKAGE_DEPTH: usize = 2;

/// The outside headers that a build read, and what they held.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Headers {
    pub paths: BTreeSet<PathBuf>,
    pub hash: Option<Digest>,
}

/// Looks at each outside file once, however many programs depend on it.
pub struct Outside<'a> {
    cache: &'a Path,
    contents: Once<Option<Digest>>,
    folders: Once<Digest>,
}

impl<'a> Outside<'a> {
    pub fn new(cache: &'a Path) -> Self {
        Self { cache, contents: Once::default(), folders: Once::default() }
    }

    /// These files as they are now.
    pub fn headers(&self, paths: BTreeSet<PathBuf>) -> Headers {
        let content = |path: &PathBuf| {
            let read = || path.is_file().then(|| text::hash_of(path, Content::Bytes).ok())?;
            self.contents.get(Digest::of(path.as_os_str().as_encoded_bytes()), read)
        };
        let contents: Vec<_> = paths.iter().map(content).collect();
        Headers { hash: (!paths.is_empty()).then(|| Digest::of_value(&contents)), paths }
    }

    /// The names, sizes and times in the language's `paths`, in its runtime's package folders, and in the system's
    /// files that its commands name, such as a library on a class path.
    pub fn folders(&self, language: &Language, toolchain: &Toolchain) -> Digest {
        let arguments = [&language.build, &language.run].into_iter().flat_map(|command| command.iter().skip(1));
        let parts = arguments.chain(language.environment.values()).flat_map(|word| word.split([':', '=', ',', ' ']));
        let named = parts.map(|part| part.trim_start_matches("-L").trim_end_matches('*'));
        let named = named.filter(|part| part.starts_with("/usr/")).map(Path::new);
        let packages = toolchain.tools.values().flat_map(|tool| &tool.packages).map(PathBuf::as_path);
        let roots = language.paths.iter().map(|path| (Path::new(path), usize::MAX));
        let roots = roots.chain(language.libraries.iter().map(|path| (path.as_path(), 0)));
        let linked = linked_libraries(language);
        let roots = roots.chain(linked.iter().map(|path| (path.as_path(), 0)));
        let roots = roots.chain(packages.chain(named).map(|path| (path, PACKAGE_DEPTH)));
        let stamp = |(root, depth): (&Path, usize)| {
            self.folders.get(Digest::of_value(&(root.as_os_str(), depth)), || self.stamp(root, depth))
        };
        Digest::of_value(&roots.map(stamp).collect::<Vec<_>>())
    }

    /// A folder's own time is left out, since merely using Python or Git changes it.
    fn stamp(&self, root: &Path, depth: usize) -> Digest {
        let walk = WalkDir::new(paths::absolute(root)).max_depth(depth).follow_links(true).sort_by_file_name();
        let kept = walk.into_iter().filter_entry(|entry| {
            entry.path() != self.cache && entry.file_name() != "__pycache__" && entry.file_name() != ".git"
        });
        let stamps = kept.flatten().filter(|entry| entry.file_type().is_file()).filter_map(|entry| {
            let file = entry.path().metadata().ok()?;
            Some((entry.relative_path().as_os_str().to_owned(), file.len(), file.mtime(), file.mtime_nsec()))
        });
        Digest::of_value(&stamps.collect::<Vec<_>>())
    }
}

/// The installed files that the build's `-l` flags stand for. Those of the C library count as the toolchain.
fn linked_libraries(language: &Language) -> Vec<PathBuf> {
    let folders =
        ["/usr/local/lib", "/usr/lib64", "/usr/lib", &format!("/usr/lib/{}-linux-gnu", std::env::consts::ARCH)];
    let names = language.build.iter().flat_map(|word| word.split(' ')).filter_map(|word| word.strip_prefix("-l"));
    let files = names
        .filter(|name| !["m", "pthread"].contains(name))
        .flat_map(|name| ["so", "a"].map(|kind| format!("lib{name}.{kind}")));
    files.flat_map(|file| folders.map(|folder| Path::new(folder).join(&file))).filter(|path| path.is_file()).collect()
}

/// The headers that a compiler listed, less the program's own, which have relative names.
pub fn listed_headers(outcome: &Outcome) -> BTreeSet<PathBuf> {
    let read = |name: &str| {
        let mut bytes = Vec::new();
        outcome.scratch.as_ref()?.take(Path::new(name))?.take(16 << 20).read_to_end(&mut bytes).ok()?;
        Some(String::from_utf8_lossy(&bytes).into_owned())
    };
    let [rules, lines] = [GCC_LIST, CLANG_LIST].map(|name| read(name).unwrap_or_default());
    let rules = rules.replace("\\ ", "\0").replace("\\#", "#").replace("$$", "$");
    let names = rules.split_ascii_whitespace().chain(lines.lines()).map(|name| PathBuf::from(name.replace('\0', " ")));
    // A source can include these too, and they differ on every reading.
    let is_live =
        |path: &Path| ["/proc", "/sys", "/dev/fd", "/dev/stdin"].iter().any(|live| paths::tidy(path).starts_with(live));
    names.filter(|path| path.is_absolute() && !is_live(path)).collect()
}
