//! One of a student's files, as blocks for the page to show.

use std::path::Path;

use serde::Serialize;

use super::class::{Class, HandedIn};
use super::markdown;
use super::notebook::{self, Part};
use crate::files::{paths, text};
use crate::model::{Place, Size};
use crate::report::html::{highlight_class, highlighted};

const LARGEST_TEXT: Size = Size::mib(1);
const PDF: &str = "application/pdf";

#[derive(Serialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum Block {
    Code { cell: Option<usize>, lines: Vec<CodeLine> },
    Prose { cell: Option<usize>, html: String },
    Output { text: String },
    Image { src: String },
    Pdf { src: String },
    Absent { why: &'static str },
}

#[derive(Clone, Serialize)]
pub struct CodeLine {
    /// Each with the letter of its highlight.
    pub pieces: Vec<(Option<char>, String)>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    starter: bool,
}

/// The kinds of file that the browser is given as they are. None of them can run in the page.
pub fn media_type(file: &HandedIn) -> Option<&'static str> {
    Some(match paths::extension(Path::new(&file.name)).as_str() {
        "png" => "image/png",
        "jpg" | "jpeg" => "image/jpeg",
        "gif" => "image/gif",
        "webp" => "image/webp",
        "bmp" => "image/bmp",
        "svg" => "image/svg+xml",
        "pdf" => PDF,
        _ => return None,
    })
}

/// `number` is the file's place among the student's.
pub fn blocks(class: &Class<'_>, student: usize, number: usize) -> Vec<Block> {
    let files = &class.students[student].files;
    let (file, address) = (&files[number], |number: usize| format!("file/{student}/{number}"));
    let name = Path::new(&file.name);
    if let Some(kind) = media_type(file) {
        let src = address(number);
        return vec![if kind == PDF { Block::Pdf { src } } else { Block::Image { src } }];
    }
    let bytes = match class.read(file) {
        Ok(bytes) => bytes,
        Err(why) => return vec![Block::Absent { why }],
    };
    let (whole, starter) = (text::decode(&bytes), class.starter.lines_of(name));
    let code = |cell, source: &str| {
        if Size(source.len() as u64) > LARGEST_TEXT {
            return Block::Absent { why: "it is too large" };
        }
        let source = source.replace("\r\n", "\n").replace('\r', "\n");
        let lines = highlighted(&source, &file.name, file.language.as_ref()).into_iter().zip(source.lines());
        let lines = lines.map(|(line, plain)| CodeLine {
            pieces: line.pieces.into_iter().map(|(kind, piece)| (kind.as_ref().map(highlight_class), piece)).collect(),
            starter: starter.is_some_and(|given| given.contains(plain.trim())),
        });
        Block::Code { cell, lines: lines.collect() }
    };
    let picture = |link: &str| {
        let wanted = paths::tidy(&name.with_file_name(link.replace("%20", " ")));
        files.iter().position(|file| Path::new(&file.name) == wanted && media_type(file).is_some()).map(address)
    };
    let prose = |cell, source: &str| Block::Prose { cell, html: markdown::render(source, &picture) };
    match notebook::parts(name, &whole) {
        Some(parts) => Vec::from_iter(parts.into_iter().map(|part| match part {
            Part::Code(cell, source) => code(Some(cell), &source),
            Part::Markdown(cell, source) => prose(Some(cell), &source),
            Part::Output(text) => Block::Output { text },
            Part::Picture(src) => Block::Image { src },
        })),
        None if whole.contains('\0') => vec![Block::Absent { why: "it is not text, an image or a PDF" }],
        None if matches!(&*paths::extension(name), "md" | "markdown") => {
            vec![prose(None, &text::with_line_feeds(&whole))]
        }
        None => vec![code(None, &whole)],
    }
}

/// Every line of code in a student's judged files for a problem.
pub fn code_lines(class: &Class<'_>, student: usize, problem: &str) -> Vec<(Place, CodeLine)> {
    let mut all = Vec::new();
    for (number, file) in class.students[student].files.iter().enumerate() {
        if file.judged.as_ref().is_some_and(|(its, _)| its == problem) {
            for block in blocks(class, student, number) {
                let Block::Code { cell, lines } = block else { continue };
                all.extend((1..).map(|line| Place { file: file.name.clone(), cell, line }).zip(lines));
            }
        }
    }
    all
}
