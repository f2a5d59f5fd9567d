//! Static pages: an index and a page of details about each student for the teacher, and a page for each student.

mod charts;
mod failure;
mod folder;
mod index;
mod page;
mod work;

pub use self::folder::ReportFolder;
use self::index::Index;
pub use self::page::STUDENTS;
use self::page::{DETAILS, INDEX};
pub use self::work::Reader;
use self::work::WorkPage;
use crate::files::archive::Unpacker;
use crate::grade::Grade;
use crate::model::{Result, Results};

/// Writes the index, and a page about each student for each of the readers.
pub fn write(
    results: &Results,
    students: &[Grade<'_>],
    readers: &[Reader],
    unpacker: &Unpacker,
    folder: &ReportFolder,
) -> Result<()> {
    let names = folder::file_names(students.iter().map(|student| student.id));
    let sections = readers.iter().map(|&reader| (reader, if reader == Reader::Teacher { DETAILS } else { STUDENTS }));
    folder.check_free(INDEX)?;
    for (_, section) in sections.clone() {
        names.iter().try_for_each(|name| folder.check_free(&format!("{section}/{name}")))?;
    }
    for (reader, section) in sections {
        folder.remove_all_but(section, &names)?;
        for (student, name) in students.iter().zip(&names) {
            folder.put(&format!("{section}/{name}"), results, &WorkPage::new(results, student, reader, unpacker))?;
        }
    }
    folder.put(INDEX, results, &Index::new(results, students, &names))
}
