//! Globs over the names of cases.

use globset::{Glob, GlobSet, GlobSetBuilder};

use crate::model::{Error, Result};

/// Matches a name, or any folder above it.
pub fn globs(patterns: &[String]) -> Result<GlobSet> {
    let mut set = GlobSetBuilder::new();
    for pattern in patterns {
        let bare = pattern.trim_end_matches('/');
        for glob in [bare.to_owned(), format!("{bare}/**"), globset::escape(bare)] {
            set.add(
                Glob::new(&glob).map_err(|error| Error::new(format!("`{pattern}` is not a glob: {}", error.kind())))?,
            );
        }
    }
    set.build().map_err(Error::new)
}
