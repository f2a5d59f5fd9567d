//! Static pages: an index and a page of details about each student for the teacher, and a page for each student.

mod charts;
mod failure;
mod index;
mod shelf;
mod work;

use std::fmt;
use std::path::Path;

use askama::filters::{Escaper, Html};

use super::style;
use crate::files::archive::Unpacker;
use crate::files::text;
use crate::grade::Grade;
use crate::model::{Command, Result, Results};
use index::Index;
use shelf::Shelf;
use work::{Reader, WorkPage};

const INDEX: &str = "index.html";
const DETAILS: &str = "details";
const STUDENTS: &str = "students";

pub fn write(results: &Results, students: &[Grade<'_>], unpacker: &Unpacker, folder: &Path) -> Result<()> {
    let names = shelf::file_names(students.iter().map(|student| student.id));
    let mut readers = vec![(Reader::Teacher, DETAILS)];
    match (results.command, results.complete) {
        (Command::Grade, true) => readers.push((Reader::Student, STUDENTS)),
        (Command::Grade, false) => style::warning(format!(
            "the pages in {} are not written, since the results are incomplete",
            folder.join(STUDENTS).display()
        )),
        (Command::Run | Command::Verify, _) => {}
    }
    let shelf = Shelf(folder);
    shelf.check_free(INDEX)?;
    for (_, section) in &readers {
        names.iter().try_for_each(|name| shelf.check_free(&format!("{section}/{name}")))?;
    }
    for (reader, section) in readers {
        shelf.remove_all_but(section, &names)?;
        for (student, name) in students.iter().zip(&names) {
            shelf.put(&format!("{section}/{name}"), &WorkPage::new(results, student, reader, unpacker))?;
        }
    }
    shelf.put(INDEX, &Index::new(results, students, &names))
}

/// What every value in a template passes through: markup stays text, and invisible characters are written out.
#[derive(Clone, Copy)]
struct AsText;

impl Escaper for AsText {
    fn write_escaped_str<W: fmt::Write>(&self, mut out: W, value: &str) -> fmt::Result {
        const LAYOUT: [char; 2] = ['\n', '\t'];
        value.split_inclusive(LAYOUT).try_for_each(|piece| {
            let content = piece.trim_end_matches(LAYOUT);
            Html.write_escaped_str(&mut out, &text::visible(content))?;
            out.write_str(&piece[content.len()..])
        })
    }
}

/// A value, or a dash in its place.
fn or_dash(value: Option<impl fmt::Display>) -> String {
    value.map_or_else(|| "–".to_owned(), |value| value.to_string())
}
