//! The students' pages as one archive, for Moodle's "Upload multiple feedback files in a zip".

use std::io::{self, Cursor, Write};

use zip::{ZipWriter, write::SimpleFileOptions};

use crate::grade::Grade;
use crate::model::{Digest, MoodleNumber};

/// The name under which Moodle gives a page to a student, if it knows them.
///
/// Moodle splits the name at underscores into anything, the participant's number, a plugin's type and name, and the
/// name that the student sees. In a team assignment the number is the group's. It skips a name that starts with `.` or `~`.
pub fn entry_name(student: &Grade<'_>) -> Option<String> {
    let (MoodleNumber::Worksheet(number) | MoodleNumber::Download(number) | MoodleNumber::Group(number)) =
        student.moodle_number()?;
    let words = student.group().or(student.name()).unwrap_or("Participant").split(|c: char| !c.is_alphanumeric());
    let name: String = Vec::from_iter(words.filter(|word| !word.is_empty())).join(" ").chars().take(40).collect();
    Some(format!("{name}_{number}_assignsubmission_file_feedback.html"))
}

/// The archive's comment. It depends on all before it, so an archive that somebody has added to does not pass for ours.
fn mark(archive: &[u8]) -> String {
    format!("ojgrade {}", Digest::of(archive))
}

pub fn is_marked(archive: &[u8]) -> bool {
    let (before, comment) = archive.split_at(archive.len().saturating_sub(mark(&[]).len()));
    comment == mark(before).as_bytes()
}

pub fn write(pages: impl Iterator<Item = io::Result<(String, Vec<u8>)>>, out: &mut dyn Write) -> io::Result<()> {
    let (mut zip, placeholder) = (ZipWriter::new(Cursor::new(Vec::new())), mark(&[]));
    for page in pages {
        let (name, content) = page?;
        zip.start_file(name, SimpleFileOptions::default())?;
        zip.write_all(&content)?;
    }
    zip.set_comment(placeholder.as_str())?;
    let archive = zip.finish()?.into_inner();
    let before = &archive[..archive.len() - placeholder.len()];
    out.write_all(before)?;
    out.write_all(mark(before).as_bytes())
}
