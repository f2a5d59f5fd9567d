//! Which pages `--html` may write, given those that are in the folder.

use std::path::Path;

use crate::files::archive::Unpacker;
use crate::grade::Grade;
use crate::model::{Command, Result, Results};
use crate::report::html::{self, Reader, ReportFolder};
use crate::report::style;

/// Why results give no grades, if they are only a part.
pub fn why_partial(results: &Results) -> Option<&'static str> {
    if results.complete {
        results.filtered.then_some("there are no scores under --case")
    } else {
        Some("the results are incomplete")
    }
}

pub fn write(results: &Results, grades: &[Grade<'_>], unpacker: &Unpacker, path: &Path) -> Result<()> {
    let (folder, mut readers) = (ReportFolder(path.to_owned()).for_command(results.command), vec![Reader::Teacher]);
    if results.command == Command::Grade {
        match why_partial(results) {
            Some(reason) => style::warning(format!(
                "the pages in {} are not written, since {reason}",
                path.join(html::STUDENTS).display()
            )),
            None => readers.push(Reader::Student),
        }
    } else if folder.0 != path {
        style::note(format!("{} holds a class's pages, so these go to {}", path.display(), folder.0.display()));
    }
    html::write(results, grades, &readers, unpacker, &folder)?;
    if readers.contains(&Reader::Student) {
        let (index, students) = (path.join("index.html"), path.join(html::STUDENTS));
        style::note(format!("open {}; the pages to hand back are in {}", index.display(), students.display()));
    }
    Ok(())
}
