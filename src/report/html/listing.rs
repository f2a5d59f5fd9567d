//! One source file as a page shows it: highlighted, with what was found at each line.

use std::fs;
use std::path::Path;
use std::sync::LazyLock;

use crate::files::archive::Unpacker;
use crate::files::text;
use crate::language::{Cells, Languages};
use crate::model::{Digest, LanguageId, Place, Size, SourceFile};
use crate::syntax::Highlight;

const LARGEST_SOURCE: Size = Size::mib(1);
/// Most of a notebook is the pictures that it drew.
const LARGEST_NOTEBOOK: Size = Size::mib(256);
/// How many lines an excerpt has on each side of its own.
const CONTEXT: usize = 2;

pub struct Listing<'a> {
    pub name: &'a str,
    /// Or the reason why it is not shown.
    pub lines: Result<Vec<Line>, &'static str>,
    cells: Cells,
}

#[derive(Clone, Default)]
pub struct Line {
    pub pieces: Vec<(Option<Highlight>, String)>,
    pub notes: Vec<Note>,
    /// It has no number, and the next cell's lines count from 1.
    pub is_between_cells: bool,
}

#[derive(Clone)]
pub struct Note {
    pub place: Place,
    pub kind: NoteKind,
    /// Without one, the line is only marked.
    pub title: String,
    pub text: String,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum NoteKind {
    Error,
    Warning,
    /// A line that the fix changes.
    Fix,
    /// The fix adds something above the line.
    GapAbove,
    /// The fix adds something below the last line.
    GapBelow,
    /// The teacher's.
    Comment,
}

impl NoteKind {
    pub fn class(self) -> &'static str {
        match self {
            Self::Error => "error",
            Self::Warning => "warning",
            Self::Fix => "fix",
            Self::GapAbove => "gap-above",
            Self::GapBelow => "gap-below",
            Self::Comment => "comment",
        }
    }
}

/// A few lines around one.
pub struct Excerpt {
    /// Where that one is in the listing, from 1.
    pub row: usize,
    /// How many come before them in the file, or in the cell.
    pub skipped: usize,
    pub lines: Vec<Line>,
}

impl<'a> Listing<'a> {
    pub fn new(file: &'a SourceFile, language: Option<&LanguageId>, unpacker: &Unpacker) -> Self {
        let (text, cells) = match as_graded(file, unpacker) {
            Ok(graded) => graded,
            Err(reason) => return Self { name: &file.name, lines: Err(reason), cells: Cells::default() },
        };
        let mut lines = highlighted(&text.replace("\r\n", "\n").replace('\r', "\n"), &file.name, language);
        (1..).zip(&mut lines).for_each(|(row, line)| line.is_between_cells = cells.is_between(row));
        Self { name: &file.name, lines: Ok(lines), cells }
    }

    /// From 1.
    fn row_of(&self, place: &Place) -> Option<usize> {
        let row = self.cells.row_of(place).filter(|_| self.name == place.file)?;
        (1..=self.lines.as_ref().ok()?.len()).contains(&row).then_some(row)
    }

    pub fn shows(&self, place: &Place) -> bool {
        self.row_of(place).is_some()
    }

    pub fn add_notes(&mut self, notes: &[Note]) {
        for note in notes {
            if let (Some(row), Ok(lines)) = (self.row_of(&note.place), &mut self.lines) {
                lines[row - 1].notes.push(note.clone());
            }
        }
    }

    /// `count` lines from `place` on, with those around them.
    pub fn around(&self, place: &Place, count: usize) -> Option<Excerpt> {
        let row = self.row_of(place)?;
        let lines = self.lines.as_ref().ok().filter(|lines| !lines[row - 1].notes.is_empty())?;
        let skipped = place.line.saturating_sub(CONTEXT + 1);
        let near = lines[row - place.line + skipped..lines.len().min(row + count - 1 + CONTEXT)].iter();
        Some(Excerpt { row, skipped, lines: near.take_while(|line| !line.is_between_cells).cloned().collect() })
    }
}

/// A letter, since a class's pages hold very many.
pub fn class(highlight: &Highlight) -> char {
    match highlight {
        Highlight::Comment => 'c',
        Highlight::Text => 's',
        Highlight::Constant => 'n',
        Highlight::Keyword => 'k',
        Highlight::Type => 't',
    }
}

pub fn highlighted(text: &str, name: &str, language: Option<&LanguageId>) -> Vec<Line> {
    // `report` has only the results, and no settings.
    static LANGUAGES: LazyLock<Languages> = LazyLock::new(Languages::built_in);
    let name = Path::new(name);
    let language = language.and_then(|id| LANGUAGES.get(id).ok()).filter(|language| language.uses(name));
    let language = language.or_else(|| LANGUAGES.by_extension(name));
    let highlights = language.map(|language| language.parse(text).highlights()).unwrap_or_default();

    let (mut lines, mut line, mut done) = (Vec::new(), Line::default(), 0);
    let mut add = |highlight, stretch: &str| {
        for piece in stretch.split_inclusive('\n') {
            let content = piece.trim_end_matches('\n');
            line.pieces.extend((!content.is_empty()).then(|| (highlight, content.to_owned())));
            if content.len() < piece.len() {
                lines.push(std::mem::take(&mut line));
            }
        }
    };
    for (range, highlight) in highlights {
        let Some(between) = text.get(done..range.start) else { continue };
        done = range.end;
        add(None, between);
        add(Some(highlight), &text[range]);
    }
    add(None, &text[done..]);
    lines.extend((!line.pieces.is_empty()).then_some(line));
    lines
}

fn as_graded(source: &SourceFile, unpacker: &Unpacker) -> Result<(String, Cells), &'static str> {
    const CHANGED: &str = "it has changed or gone since it was graded";
    let path = unpacker.locate(Path::new(&source.path));
    let file = fs::metadata(&path).ok().filter(fs::Metadata::is_file).ok_or(CHANGED)?;
    let is_notebook = crate::language::is_notebook(Path::new(&source.name));
    if Size(file.len()) > if is_notebook { LARGEST_NOTEBOOK } else { LARGEST_SOURCE } {
        return Err("it is too large");
    }
    let bytes = fs::read(path).ok().filter(|bytes| Digest::of(bytes) == source.hash).ok_or(CHANGED)?;
    if is_notebook {
        let code = crate::language::notebook_listing(&text::decode(&bytes))
            .map_err(|_| "it is not a notebook that can be run")?;
        return Some(code).filter(|(code, _)| Size(code.len() as u64) <= LARGEST_SOURCE).ok_or("it is too large");
    }
    let text = text::decode(&bytes).into_owned();
    if text.contains('\0') { Err("it is not text") } else { Ok((text, Cells::default())) }
}
