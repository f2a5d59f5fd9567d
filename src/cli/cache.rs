//! `ojgrade cache`.

use clap::{Args, Subcommand};

use crate::analyse::Standing;
use crate::files::cache::{self, Shelf};
use crate::files::upkeep;
use crate::model::{Error, IoContext, Result};
use crate::report;
use crate::report::style::{PLAIN, paint};
use crate::report::table::Align::{Left, Right};
use crate::report::table::{Cell, Table};

/// Show or empty the cache of builds and results
#[derive(Args)]
#[command(
    after_help = "Examples:\n  ojgrade cache info\n  ojgrade cache clean\n\nOJGRADE_CACHE_DIR moves the cache, and OJGRADE_CACHE_LIMIT bounds it (4GiB)."
)]
pub struct Cache {
    #[command(subcommand)]
    action: Action,
}

#[derive(Subcommand)]
enum Action {
    /// Show where the cache is, and what it holds
    #[command(after_help = "Example:\n  ojgrade cache info")]
    Info,
    /// Remove everything from it
    #[command(after_help = "Example:\n  ojgrade cache clean")]
    Clean,
}

impl Cache {
    pub fn execute(self) -> Result<Standing> {
        let root = cache::Cache::location()
            .ok_or_else(|| Error::new("there is no cache, since HOME is not set").fix("set OJGRADE_CACHE_DIR"))?;
        let (items, limit) = (upkeep::items(&root, &Shelf::ALL), upkeep::limit()?);
        let (place, total) = (paint(PLAIN, root.display()), upkeep::total(&items));
        match self.action {
            Action::Info => {
                let mut table = Table::new([("", Left), ("entries", Right), ("size", Right)]);
                for shelf in Shelf::ALL {
                    let own = items.iter().filter(|item| item.shelf == shelf);
                    table.row([Cell::new(shelf.name()), Cell::new(own.clone().count()), Cell::new(upkeep::total(own))]);
                }
                report::print(|out| {
                    writeln!(out, "{place}: {total} of at most {limit}").and_then(|()| table.write(out, "  "))
                })?;
            }
            Action::Clean => {
                let busy = || Error::at(&root, "is in use by another ojgrade").fix("clean it when that has finished");
                let lock = cache::lock_file(&root).ok();
                lock.as_ref().map_or(Ok(()), std::fs::File::try_lock).map_err(|_| busy())?;
                items.iter().try_for_each(|item| item.remove().cannot("empty it", &root))?;
                report::print(|out| writeln!(out, "Removed {total} from {place}"))?;
            }
        }
        Ok(Standing::Yes)
    }
}
