//! A Jupyter notebook as the Python program that its code cells make.

use std::path::Path;

use serde::Deserialize;

use crate::files::paths;
use crate::files::text::pattern;

/// Cell magics that run their body as Python, in the notebook's own namespace or a copy of it.
const PYTHON_CELLS: [&str; 4] = ["time", "timeit", "prun", "capture"];
const DISPLAY: &str = "def display(*values, **options): [print(value) for value in values]\n";
const CLEAR_OUTPUT: &str = "def clear_output(wait=False): pass\n";
const SILENCED: &str = "with __import__('contextlib').redirect_stdout(None):\n    pass\n";

#[derive(Deserialize)]
struct Notebook {
    cells: Option<Vec<Cell>>,
    nbformat: Option<u32>,
    #[serde(default)]
    metadata: serde_json::Value,
}

#[derive(Deserialize)]
struct Cell {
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

/// The program, or what is wrong with the notebook, to follow its name.
pub fn notebook_code(json: &str) -> Result<String, String> {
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
    let (mut head, mut body) = ("# The notebook's code cells, as they were run.\n".to_owned(), String::new());
    for (cell, number) in cells.into_iter().zip(1..).filter(|(cell, _)| cell.cell_type == "code") {
        let source = match cell.source {
            Some(Text::Whole(text)) => text,
            Some(Text::Lines(lines)) => lines.concat(),
            None => continue,
        };
        body += &format!("\n# cell {number}\n{}", cell_code(&source, &mut head));
    }
    if body.is_empty() {
        return Err("has no code cells".to_owned());
    }
    if pattern!(r"\bdisplay\b").is_match(&body) {
        head += DISPLAY;
    }
    if body.contains("clear_output") {
        head += CLEAR_OUTPUT;
    }
    Ok(head + &body)
}

/// Imports from `__future__` go to `head`, since a file has to start with them.
fn cell_code(source: &str, head: &mut String) -> String {
    let mut lines = source.lines().skip_while(|line| line.trim().is_empty()).peekable();
    let margin = lines.peek().map_or("", |first| indentation(first));
    let (mut code, mut inset, mut open) = (String::new(), "", Open::default());
    while let Some(line) = lines.next_if(|line| line.trim_start().starts_with("%%")) {
        let magic = line.trim().trim_start_matches('%').split_whitespace().next().unwrap_or_default();
        code += &format!("# {}\n", line.trim());
        if !PYTHON_CELLS.contains(&magic) {
            return code;
        }
        if magic == "capture" && !line.contains("--no-stdout") {
            code += SILENCED;
            inset = "    ";
        }
    }
    while let Some(line) = lines.next() {
        let line = line.strip_prefix(margin).unwrap_or(line);
        let starts_statement = open == Open::default();
        if starts_statement && line.starts_with("from __future__ import ") && !line.contains(['(', '\\']) {
            *head += &format!("{line}\n");
            continue;
        }
        let python = starts_statement.then(|| without_magic(line.trim())).flatten();
        if python.as_deref() == Some("pass") {
            code += &format!("{inset}{}pass  # {}\n", indentation(line), line.trim());
            let mut last = Some(line);
            while last.is_some_and(|line| line.ends_with('\\')) {
                last = lines.next();
            }
            continue;
        }
        let line = python.map_or_else(|| line.to_owned(), |python| format!("{}{python}", indentation(line)));
        code += &format!("{}{line}\n", if open.quote.is_some() { "" } else { inset });
        open.read(&line);
    }
    code
}

fn indentation(line: &str) -> &str {
    &line[..line.len() - line.trim_start().len()]
}

/// The Python that is left of a statement, unless it is plain Python already.
fn without_magic(statement: &str) -> Option<String> {
    if let Some(timed) = pattern!(r"^([\w\s,.()\[\]]+=\s*)?%time\s+(.+)$").captures(statement) {
        return Some(format!("{}{}", timed.get(1).map_or("", |target| target.as_str()), &timed[2]));
    }
    let magic =
        pattern!(r"^[%!?]|^[\w\s,.]+=\s*[%!]|^[\w.*%\[\]()]+\?\??$|^(pip3?|conda) +(install|uninstall|list|show)\b");
    let built_in = pattern!(r"^from IPython(\.core)?\.display import (\s*(display|clear_output)\s*,?)+$");
    (magic.is_match(statement) || built_in.is_match(statement)).then(|| "pass".to_owned())
}

/// What the lines so far leave unfinished. There a `%` or a `!=` at the start of a line is Python's own.
#[derive(Default, PartialEq)]
struct Open {
    quote: Option<&'static str>,
    brackets: usize,
    continued: bool,
}

impl Open {
    fn read(&mut self, line: &str) {
        let mut rest = line.as_bytes();
        self.continued = false;
        while let Some(first) = rest.first() {
            let opening = ["\"\"\"", "'''", "\"", "'"].into_iter().find(|quote| rest.starts_with(quote.as_bytes()));
            let mut length = 1;
            match (first, self.quote, opening) {
                (b'\\', ..) => (length, self.continued) = (2, rest.len() == 1),
                (_, Some(quote), _) if rest.starts_with(quote.as_bytes()) => (length, self.quote) = (quote.len(), None),
                (_, Some(_), _) => {}
                (_, None, Some(quote)) => (length, self.quote) = (quote.len(), opening),
                (b'#', ..) => break,
                (b'(' | b'[' | b'{', ..) => self.brackets += 1,
                (b')' | b']' | b'}', ..) => self.brackets = self.brackets.saturating_sub(1),
                _ => {}
            }
            rest = rest.get(length..).unwrap_or_default();
        }
        self.quote.take_if(|quote| quote.len() == 1 && !self.continued);
    }
}
