//! Static pages: an index and a page of details about each student for the teacher, and a page for each student.

mod charts;
mod failure;
mod feedback;
mod first_fix;
mod folder;
mod index;
mod listing;
mod notes;
mod page;
mod score;
mod shown;
mod work;

pub use self::folder::ReportFolder;
use self::index::Index;
use self::page::{DETAILS, INDEX};
pub use self::page::{FEEDBACK, Reader, STUDENTS};

use self::work::WorkPage;
use crate::files::archive::Unpacker;
use crate::grade::Grade;
use crate::model::{Result, Results};

/// Writes the index, and a page about each student for each of the readers. The students' own are also packed for Moodle.
pub fn write(
    results: &Results,
    students: &[Grade<'_>],
    readers: &[Reader],
    unpacker: &Unpacker,
    folder: &ReportFolder,
) -> Result<()> {
    let names = folder::file_names(students.iter().map(|student| student.id));
    let sections = readers.iter().map(|&reader| (reader, if reader == Reader::Teacher { DETAILS } else { STUDENTS }));
    let for_moodle = |(student, name)| Some((feedback::entry_name(student)?, format!("{STUDENTS}/{name}")));
    let packed: Option<Vec<_>> =
        readers.contains(&Reader::Student).then(|| students.iter().zip(&names).filter_map(for_moodle).collect());
    folder.check_free(INDEX)?;
    if packed.as_ref().is_some_and(|pages| !pages.is_empty()) {
        folder.check_free(FEEDBACK)?;
    }
    for (_, section) in sections.clone() {
        names.iter().try_for_each(|name| folder.check_free(&format!("{section}/{name}")))?;
    }
    for (reader, section) in sections {
        folder.remove_all_but(section, &names)?;
        for (student, name) in students.iter().zip(&names) {
            folder.put(&format!("{section}/{name}"), results, &WorkPage::new(results, student, reader, unpacker))?;
        }
    }
    packed.map_or(Ok(()), |pages| folder.put_feedback(&pages))?;
    folder.put(INDEX, results, &Index::new(results, students, &names))
}
