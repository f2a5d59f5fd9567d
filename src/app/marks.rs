//! `--marks`: reads the teacher's file, or starts it.

use std::fs::File;
use std::path::Path;

use crate::grade::{Markable, Marks};
use crate::model::{Error, IoContext, Result, counted};
use crate::report::{self, csv, style};

pub fn exists(path: &Path) -> bool {
    path.symlink_metadata().is_ok()
}

/// A file that is not there is written as a template. That is an error all the same, since its name may be a slip.
pub fn read_or_start(path: &Path, markable: &Markable<'_>) -> Result<Marks> {
    if report::is_stdout(path) {
        return Err(Error::new("--marks takes a file, not `-`").fix("name one, such as marks.csv"));
    }
    if exists(path) {
        return Marks::read(path, markable).inspect(|marks| marks.warnings.iter().for_each(style::warning));
    }
    let rows: Vec<Vec<String>> =
        markable.template().into_iter().map(|row| row.into_iter().map(csv::inert).collect()).collect();
    File::create_new(path).and_then(|mut file| csv::write_rows(&rows, &mut file)).cannot("write it", path)?;
    let cause = format!(
        "did not exist, so ojgrade wrote it with {} to fill in, and wrote no grades",
        counted(rows.len() - 1, "row")
    );
    Err(Error::at(path, cause).fix("fill it in and run this command again; if you meant another file, delete this one"))
}
