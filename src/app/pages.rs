//! Which pages `--html` may write, given those that are in the folder.

use std::path::Path;

use crate::files::archive::Unpacker;
use crate::grade::Grade;
use crate::model::{Command, Result, Results};
use crate::report::html::{self, ReportFolder};
use crate::report::style;
use crate::report::view::{GradeView, StudentView};

/// Why results give no grades, if they are only a part.
pub fn why_partial(results: &Results) -> Option<&'static str> {
    if results.complete {
        results.filtered.then_some("there are no scores under --case")
    } else {
        Some("the results are incomplete")
    }
}

pub fn write(
    results: &Results,
    grades: &[Grade<'_>],
    views: &[StudentView<GradeView<'_>>],
    unpacker: &Unpacker,
    path: &Path,
) -> Result<()> {
    let (folder, mut for_students) = (ReportFolder(path.to_owned()).for_command(results.command), None);
    if results.command == Command::Grade {
        match why_partial(results) {
            Some(reason) => style::warning(format!(
                "the pages in {} are not written, since {reason}",
                path.join(html::STUDENTS).display()
            )),
            None => for_students = Some(views),
        }
    } else if folder.0 != path {
        style::note(format!("{} holds a class's pages, so these go to {}", path.display(), folder.0.display()));
    }
    html::write(results, grades, for_students, unpacker, &folder)?;
    if for_students.is_some() {
        let (index, students) = (path.join("index.html"), path.join(html::STUDENTS));
        style::note(format!("open {}; the pages to hand back are in {}", index.display(), students.display()));
    }
    Ok(())
}
