//! Looks for problems in archives, where there are none outside them.

use std::path::{Path, PathBuf};

use super::exclude::Exclusions;
use super::tree::{self, Found};
use super::{editors, readmes};
use crate::files::archive::{self, Allowance, Unpacker};
use crate::files::{paths, walk};
use crate::model::{Error, Result};

/// The most archives that may lie one inside another.
const MOST_NESTING: usize = 3;

/// The problems below a folder, and the files that belong to none.
pub struct Contents {
    pub found: Vec<Found>,
    pub leftovers: Vec<PathBuf>,
}

/// Opens `root`, a folder or an archive. Returns the folder that stands for it too. `class` is students' work, which
/// is never read as a problem.
pub fn open(
    root: &Path,
    class: Option<&Path>,
    exclude: &Exclusions,
    unpacker: &Unpacker,
) -> Result<(PathBuf, Contents)> {
    let excluded = class.and_then(|class| {
        paths::absolute(class).strip_prefix(paths::absolute(root)).ok().map(|inner| root.join(inner))
    });
    let allowance = Allowance::large();
    let folder = match (root.is_file(), archive::stem(root)) {
        (false, _) => root.to_owned(),
        (true, Some(_)) => unpacker.unpack(root, &allowance)?,
        (true, None) => {
            return Err(Error::at(root, "is a file, not a folder of cases or an archive")
                .fix("give --cases the folder that holds it"));
        }
    };
    let contents = search(&folder, excluded.as_deref(), exclude, unpacker, &allowance, usize::from(root.is_file()))?;
    Ok((folder, contents))
}

fn search(
    folder: &Path,
    excluded: Option<&Path>,
    exclude: &Exclusions,
    unpacker: &Unpacker,
    allowance: &Allowance,
    nesting: usize,
) -> Result<Contents> {
    let mut files = walk::files(folder, excluded)?;
    files.retain(|file| !exclude.cover(file, unpacker));
    let (saved, beside) = editors::take(&mut files);
    let (mut found, mut leftovers) = tree::find(folder, files);
    found.extend(saved);
    leftovers.extend(beside);
    leftovers.extend(found.extract_if(.., |found| readmes::has_only_settings(found)).flat_map(|found| found.files));
    found.extend(readmes::take(&mut leftovers));
    let mut contents = Contents { found, leftovers };
    if !contents.found.is_empty() {
        return Ok(contents);
    }
    let archives: Vec<PathBuf> = contents.leftovers.extract_if(.., |file| archive::stem(file).is_some()).collect();
    for archive in archives {
        if nesting == MOST_NESTING {
            return Err(Error::at(&archive, format!("is nested deeper than the limit of {MOST_NESTING} archives"))
                .fix("unpack it by hand if you trust it, and give the folder instead"));
        }
        let inner = search(&unpacker.unpack(&archive, allowance)?, None, exclude, unpacker, allowance, nesting + 1)?;
        contents.found.extend(inner.found);
        contents.leftovers.extend(inner.leftovers);
    }
    Ok(contents)
}
