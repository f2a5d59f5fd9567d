//! Globs over the names of cases.

use globset::{Glob, GlobBuilder, GlobSet, GlobSetBuilder};

use crate::files::text::pattern;
use crate::model::{Error, Result};

/// Matches a name, or any folder above it.
pub fn globs(patterns: &[String]) -> Result<GlobSet> {
    let mut set = GlobSetBuilder::new();
    for pattern in patterns {
        let bare = pattern.trim_end_matches('/');
        for glob in [bare.to_owned(), format!("{bare}/**"), globset::escape(bare)] {
            set.add(Glob::new(&glob).map_err(|error| not_a_glob(pattern, &error))?);
        }
    }
    set.build().map_err(Error::new)
}

/// The same as Kattis packages mean it: `*` stays within one folder, and a choice in `{a, b}` may be empty.
pub fn package_glob(pattern: &str) -> Result<GlobSet> {
    let bare = pattern!(r"\s*([{,}])\s*").replace_all(pattern.trim_end_matches('/'), "$1");
    let built = |glob: &str| GlobBuilder::new(glob).literal_separator(true).empty_alternates(true).build();
    let both = [built(&bare), built(&format!("{bare}/**"))].into_iter().collect::<Result<Vec<_>, _>>();
    both.and_then(GlobSet::new).map_err(|error| not_a_glob(pattern, &error))
}

fn not_a_glob(pattern: &str, error: &globset::Error) -> Error {
    Error::new(format!("`{pattern}` is not a glob: {}", error.kind()))
}
