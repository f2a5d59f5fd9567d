//! Reads the code cells out of a notebook's file.

use std::path::Path;

use serde::Deserialize;

use crate::files::paths;
use crate::files::text::{self, pattern};

/// A code cell that is not blank.
pub struct Cell {
    /// Among all the cells, from 1.
    pub number: usize,
    pub lines: Vec<String>,
}

#[derive(Deserialize)]
struct Notebook {
    cells: Option<Vec<SavedCell>>,
    nbformat: Option<u32>,
    #[serde(default)]
    metadata: serde_json::Value,
}

#[derive(Deserialize)]
struct SavedCell {
    cell_type: String,
    source: Option<Text>,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "a cell's source has to be text, or a list of lines")]
enum Text {
    Whole(String),
    Lines(Vec<String>),
}

pub fn is_notebook(name: &Path) -> bool {
    paths::extension(name) == "ipynb"
}

/// The cells, or what is wrong with the notebook, to follow its name.
pub fn cells(json: &str) -> Result<Vec<Cell>, String> {
    let notebook: Notebook = serde_json::from_str(json)
        .map_err(|error| format!("is not a readable notebook ({error}); save it again from Jupyter"))?;
    let Some(cells) = notebook.cells else {
        let version = notebook.nbformat.filter(|version| *version < 4);
        let cause = version.map_or("has no cells".to_owned(), |version| format!("is in notebook format {version}"));
        return Err(format!("{cause}; save it again from Jupyter"));
    };
    let stated = ["/kernelspec/language", "/language_info/name"];
    let language = stated.iter().find_map(|place| notebook.metadata.pointer(place)?.as_str());
    if let Some(other) = language.filter(|name| !name.is_empty() && !name.to_lowercase().contains("python")) {
        return Err(format!("is a notebook in {other}, and only those in Python can be run"));
    }
    let code = cells.into_iter().zip(1..).filter(|(cell, _)| cell.cell_type == "code");
    let code = Vec::from_iter(code.filter_map(|(cell, number)| {
        let source = match cell.source? {
            Text::Whole(text) => text,
            Text::Lines(lines) => lines.concat(),
        };
        Some(Cell { number, lines: lines_of(&source) })
    }));
    if code.is_empty() {
        return Err("has no code cells".to_owned());
    }
    Ok(code.into_iter().filter(|cell| !cell.lines.is_empty()).collect())
}

/// Without the margin and the prompts of pasted code, which Jupyter takes off too.
fn lines_of(source: &str) -> Vec<String> {
    // The staged text has comments that begin with these characters.
    let source = text::with_line_feeds(source);
    let source = pattern!("#[\u{e000}-\u{e002}]").replace_all(&source, "#\u{fffd}");
    let first = source.lines().find(|line| !line.trim().is_empty()).unwrap_or_default();
    let margin = super::magics::indentation(first);
    let bare = |line: &str| {
        let line = line.strip_prefix(margin).unwrap_or(line);
        let prompt = pattern!(r"^(>>>|\.\.\.)( |$)").find(line).filter(|_| first.trim_start().starts_with(">>>"));
        line[prompt.map_or(0, |prompt| prompt.end())..].to_owned()
    };
    source.trim_end().lines().map(bare).collect()
}
