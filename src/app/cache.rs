//! `ojgrade cache`.

use std::path::PathBuf;

use crate::analyse::Standing;
use crate::files::cache::{self, Section};
use crate::files::upkeep;
use crate::model::{Error, IoContext, Result};
use crate::report;
use crate::report::style::{PLAIN, paint};
use crate::report::table::Align::{Left, Right};
use crate::report::table::{Cell, Table};

fn location() -> Result<PathBuf> {
    cache::Cache::location()
        .ok_or_else(|| Error::new("there is no cache, since HOME is not set").fix("set OJGRADE_CACHE_DIR"))
}

pub fn info() -> Result<Standing> {
    let root = location()?;
    let (entries, limit) = (upkeep::entries(&root, &Section::ALL), upkeep::limit()?);
    let mut table = Table::new([("", Left), ("entries", Right), ("size", Right)]);
    for section in Section::ALL {
        let own = entries.iter().filter(|item| item.section == section);
        table.row([Cell::new(section.name()), Cell::new(own.clone().count()), Cell::new(upkeep::total(own))]);
    }
    let (place, total) = (paint(PLAIN, root.display()), upkeep::total(&entries));
    report::print(|out| writeln!(out, "{place}: {total} of at most {limit}").and_then(|()| table.write(out, "  ")))?;
    Ok(Standing::Yes)
}

pub fn clean() -> Result<Standing> {
    let root = location()?;
    let busy = || Error::at(&root, "is in use by another ojgrade").fix("clean it when that has finished");
    let lock = cache::lock_file(&root).ok();
    lock.as_ref().map_or(Ok(()), std::fs::File::try_lock).map_err(|_| busy())?;
    let entries = upkeep::entries(&root, &Section::ALL);
    entries.iter().try_for_each(|item| item.remove().cannot("empty it", &root))?;
    report::print(|out| writeln!(out, "Removed {} from {}", upkeep::total(&entries), paint(PLAIN, root.display())))?;
    Ok(Standing::Yes)
}
