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
mod work;

use std::collections::BTreeMap;

use askama::Template;

pub use self::failure::Failure;
use self::folder::Packed;
pub use self::folder::ReportFolder;
use self::index::Index;
pub use self::listing::{class as highlight_class, highlighted};
pub use self::notes::all as notes_on;
use self::page::{DETAILS, INDEX};
pub use self::page::{FEEDBACK, STUDENTS};

use self::work::WorkPage;
use super::view::{GradeView, StudentView};
use crate::files::archive::Unpacker;
use crate::grade::Grade;
use crate::model::{Result, Results};

/// Writes the index and the teacher's page about each student. With `views`, also the students' own pages, which are
/// packed for Moodle too.
pub fn write(
    results: &Results,
    students: &[Grade<'_>],
    views: Option<&[StudentView<GradeView<'_>>]>,
    unpacker: &Unpacker,
    folder: &ReportFolder,
) -> Result<()> {
    let names = folder::file_names(students.iter().map(|student| student.id));
    let sections = [DETAILS].into_iter().chain(views.map(|_| STUDENTS));
    let packed = views.map(|_| for_moodle(results, students, &names, unpacker));
    folder.check_free(INDEX)?;
    if packed.as_ref().is_some_and(|pages| !pages.is_empty()) {
        folder.check_free(FEEDBACK)?;
    }
    for section in sections.clone() {
        names.iter().try_for_each(|name| folder.check_free(&format!("{section}/{name}")))?;
    }
    sections.into_iter().try_for_each(|section| folder.remove_all_but(section, &names))?;
    for (student, name) in students.iter().zip(&names) {
        let whole = GradeView::for_teacher(results, student);
        folder.put(&format!("{DETAILS}/{name}"), results, &WorkPage::new(&whole, unpacker))?;
    }
    for (view, name) in views.unwrap_or_default().iter().zip(&names) {
        folder.put(&format!("{STUDENTS}/{name}"), results, &WorkPage::new(view, unpacker))?;
    }
    packed.map_or(Ok(()), |pages| folder.put_feedback(&pages))?;
    folder.put(INDEX, results, &Index::new(results, students, &names))
}

/// Moodle gives a group's one page to all its members, so a group whose members' marks differ gets none.
fn for_moodle(
    results: &Results,
    students: &[Grade<'_>],
    names: &[String],
    unpacker: &Unpacker,
) -> Vec<(String, Packed)> {
    let (mut packed, mut groups) = (Vec::new(), BTreeMap::<_, Vec<_>>::new());
    for (student, name) in students.iter().zip(names) {
        match (feedback::entry_name(student), student.group()) {
            (Some(entry), None) => packed.push((entry, Packed::Written(format!("{STUDENTS}/{name}")))),
            (Some(entry), Some(group)) => {
                groups.entry((entry, group)).or_default().push(StudentView::as_group(results, student, group))
            }
            (None, _) => {}
        }
    }
    for ((entry, group), members) in groups {
        let are_alike = members.iter().all(|member| member.has_marks_of(&members[0]));
        match WorkPage::new(&members[0], unpacker).render() {
            Ok(page) if are_alike => packed.push((entry, Packed::Text(format!("<!DOCTYPE html>\n{page}")))),
            _ => super::style::warning(format!(
                "{FEEDBACK} has no page for {group}, since its members' marks differ; hand back their pages in {STUDENTS}"
            )),
        }
    }
    packed
}
