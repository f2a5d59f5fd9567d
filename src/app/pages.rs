//! Which pages `--html` may write, given those that are in the folder.

use std::path::Path;

use crate::files::archive::Unpacker;
use crate::grade::Grade;
use crate::model::{Command, MoodleNumber, Result, Results};
use crate::report::html::{self, Reader, ReportFolder};
use crate::report::style;

/// Why results must not replace grades, if they are only a part.
pub fn why_partial(results: &Results) -> Option<&'static str> {
    if results.complete {
        results.filtered.then_some("there are no scores under --case")
    } else {
        Some("the results are incomplete")
    }
}

pub fn write(results: &Results, grades: &[Grade<'_>], unpacker: &Unpacker, path: &Path) -> Result<()> {
    let (mut folder, mut readers) = (ReportFolder(path.to_owned()), vec![Reader::Teacher]);
    if results.command == Command::Grade {
        let narrower = "those that are there cover more problems; remove them, or give --html another folder";
        match why_partial(results).or_else(|| folder.tells_students_more_than(results).then_some(narrower)) {
            Some(reason) => style::warning(format!(
                "the pages in {} are not written, since {reason}",
                path.join(html::STUDENTS).display()
            )),
            None => readers.push(Reader::Student),
        }
    } else if folder.holds_a_class() {
        folder.0.push(if results.command == Command::Run { "run" } else { "verify" });
        style::note(format!("{} holds a class's pages, so these go to {}", path.display(), folder.0.display()));
    }
    html::write(results, grades, &readers, unpacker, &folder)?;
    if readers.contains(&Reader::Student) {
        let (index, students) = (path.join("index.html"), path.join(html::STUDENTS));
        style::note(format!("open {}; the pages to hand back are in {}", index.display(), students.display()));
    }
    let is_unconfirmed = |grade: &Grade<'_>| matches!(grade.moodle_number(), Some(MoodleNumber::Download(_)));
    if readers.contains(&Reader::Student) && grades.iter().any(is_unconfirmed) {
        style::note(format!(
            "{} takes the download's numbers for students'; for group work, give Moodle's grading worksheet as --roster, \
or pages reach the wrong students",
            path.join(html::FEEDBACK).display()
        ));
    }
    Ok(())
}
