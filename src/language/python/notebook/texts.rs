//! The texts that are made of a notebook's cells, and the way back from the staged one.

use super::magics::{Kind, indentation, kinds};
use super::saved::{self, Cell};
use crate::files::text::pattern;
use crate::language::cells::Cells;
use crate::language::python::reader::PYTHON;
use crate::language::rules::Unread;
use crate::syntax::Source;

/// The first line of a staged notebook. It is a statement, so that a tracer is put before every cell.
pub const HEAD: &str = "...  #\u{e001}\n";
/// Comes before a cell's number.
const CELL: &str = "#\u{e001}";
/// These begin a comment that holds its line as it was written: one that is run, and one that is passed over.
const KEPT: &str = "#\u{e000}";
const PASSED_OVER: &str = "#\u{e002}";
const LONGEST_LINE: usize = 79;

/// Style guides want two blank lines around a definition.
fn joined(head: &str, mark: &str, cells: &[Cell], lines: impl Fn(&Cell) -> Vec<String>) -> String {
    let each = cells.iter().map(|cell| format!("\n\n{mark}{}\n{}\n", cell.number, lines(cell).join("\n")));
    head.to_owned() + &each.collect::<String>()
}

/// What stands for a line in Python.
fn python_of(line: &str, kind: &Kind) -> String {
    match (kind, indentation(line)) {
        (Kind::Python, _) => line.to_owned(),
        (Kind::Magic(python), margin) if !python.is_empty() => format!("{margin}{python}"),
        (_, "") => String::new(),
        (_, margin) => format!("{margin}pass"),
    }
}

fn python_lines(lines: &[String]) -> Vec<(Kind, String)> {
    let kinds = kinds(lines);
    let has_python = lines.iter().zip(&kinds).any(|(line, kind)| *kind == Kind::Python && !line.trim().is_empty());
    let python = |(index, (line, kind)): (usize, (&String, Kind))| {
        let is_continued = index > 0 && lines[index - 1].ends_with('\\');
        let is_left_out = kind != Kind::Python && (is_continued || (!has_python && line.starts_with([' ', '\t'])));
        let python = if is_left_out { String::new() } else { python_of(line, &kind) };
        (kind, python)
    };
    lines.iter().zip(kinds).enumerate().map(python).collect()
}

/// The text that is staged, or what is wrong with the notebook, to follow its name.
pub fn staged(json: &str) -> Result<String, String> {
    Ok(joined(HEAD, CELL, &saved::cells(json)?, |cell| {
        let python = python_lines(&cell.lines);
        let whole: String = python.iter().map(|(_, line)| format!("{line}\n")).collect();
        // Such a cell must not spoil the reading of the others.
        let is_broken = !Source::parse(Some(PYTHON.grammar), &whole).is_understood();
        let staged = |(line, (kind, python)): (&String, (Kind, String))| match kind {
            Kind::Install if !is_broken => format!("{python}{PASSED_OVER}{line}"),
            Kind::Install => format!("{PASSED_OVER}{line}"),
            // No probe may come before an import from `__future__`.
            _ if is_broken || pattern!(r"^from __future__ import [\w, ]+$").is_match(line) => format!("{KEPT}{line}"),
            Kind::Python => python,
            Kind::Magic(_) => format!("{python}{KEPT}{line}"),
        };
        cell.lines.iter().zip(python).map(staged).collect()
    }))
}

/// The cells as their author wrote them, and where each lies.
pub fn listing(json: &str) -> Result<(String, Cells), String> {
    let cells = saved::cells(json)?;
    let [text, marked] =
        ["# cell ", CELL].map(|mark| joined("# The code cells\n", mark, &cells, |it| it.lines.clone()));
    Ok((text, cells_in(&marked)))
}

/// Of a staged text.
pub fn cells_in(staged: &str) -> Cells {
    let mut first = staged.lines().position(|line| line.starts_with(CELL)).unwrap_or_default() + 2;
    let span = |cell: Cell| {
        let lines = first..first + cell.lines.len();
        first = lines.end + 3;
        (cell.number, lines)
    };
    Cells(split(staged).into_iter().skip(1).map(span).collect())
}

/// A line of a staged text, as its author wrote it.
pub fn as_written(line: &str) -> &str {
    line.split_once(KEPT).map_or(line, |(_, written)| written)
}

/// The scripts that the magics and the shell lines of a staged text name.
pub fn scripts_run(staged: &str) -> impl Iterator<Item = String> {
    let named = pattern!(r"#\x{e000}\s*(?:%?run|!\s*python3?) +(?:-\w+ +)*(?:\./)?([\w/-]+)").captures_iter(staged);
    named.map(|found| format!("{}.py", &found[1]))
}

/// The lines of a staged text that run, or may run, and that a reader of its Python does not see into.
pub fn unread_lines(staged: &str) -> Vec<Unread<'_>> {
    let brings_code = pattern!(
        r"^\s*(?:%?run|%load|%macro|%rerun)\b.*(?:\.(?:[^p\s]|p[^y])|\$|\{)|(?:>|\b(?:tee|cp|mv|ln|sed|wget|curl)\b).*\.py\b|\bget_ipython\b"
    );
    let is_harmless = pattern!(r#"get_ipython\(\)\.run_line_magic\(['"](?:matplotlib|load_ext|autoreload|config)['"]"#);
    let unread = |(text, line)| {
        let is_kept = str::contains(text, KEPT);
        // The Python under `%time` stands before the line as it was written.
        let is_read = str::split_once(text, KEPT).is_some_and(|(python, written)| {
            let python = python.trim();
            !["", "pass"].contains(&python) && !python.ends_with("[]") && written.contains('%')
        });
        let runs_code = (is_kept || str::contains(text, "get_ipython")) && brings_code.is_match(as_written(text));
        let (text, runs_code) = (as_written(text), runs_code && !is_harmless.is_match(text));
        ((is_kept && !is_read) || runs_code).then_some(Unread { line, text, runs_code })
    };
    staged.lines().zip(1..).filter_map(unread).collect()
}

/// What comes before the first cell counts as cell 0.
fn split(staged: &str) -> Vec<Cell> {
    let mut cells = vec![Cell { number: 0, lines: Vec::new() }];
    for line in staged.lines() {
        let Some(Cell { lines, .. }) = cells.last_mut() else { break };
        match line.strip_prefix(CELL).and_then(|number| number.parse().ok()) {
            Some(number) => {
                lines.truncate(lines.len().saturating_sub(2));
                cells.push(Cell { number, lines: Vec::new() });
            }
            None => lines.push(line.to_owned()),
        }
    }
    cells
}

/// The cells of a staged text, as they are to be run.
pub fn to_run(staged: &str) -> Vec<Cell> {
    let restored = |line: String| match (line.split_once(KEPT), line.split_once(PASSED_OVER)) {
        // The Python that stands for a magic has been probed or changed.
        (Some((python, written)), _) if !["", "pass"].contains(&python.trim()) && !stands_for(python, written) => {
            python.to_owned()
        }
        (Some((_, written)), _) => written.to_owned(),
        (_, Some((python, _))) => python.to_owned(),
        _ => line,
    };
    split(staged)
        .into_iter()
        .map(|cell| Cell { lines: cell.lines.into_iter().map(restored).collect(), ..cell })
        .collect()
}

fn stands_for(python: &str, written: &str) -> bool {
    let meant = kinds(&[written.to_owned()]).first().map(|kind| python_of(written, kind)).unwrap_or_default();
    meant == python || !written.contains("time") && !written.contains("prun")
}

/// From a staged text, one in which a linter finds nothing that comes of its being a notebook.
pub fn for_linter(staged: &str) -> String {
    let cells = to_run(staged).split_off(1);
    let is_implied = |name: &&str| {
        let mentions = || staged.lines().filter(|line| line.contains(name));
        mentions().next().is_some() && !mentions().any(|line| line.contains("import ") || line.contains("def "))
    };
    let implied = Vec::from_iter(["display", "get_ipython"].into_iter().filter(is_implied));
    let head = match implied.join(", ") {
        names if names.is_empty() => "# The code cells\n".to_owned(),
        names => format!("from IPython import {names}  # noqa\n"),
    };
    let spans = split(staged);
    joined(&head, "# cell ", &cells, |cell| {
        let staged = spans.iter().find(|staged| staged.number == cell.number).map_or(&[][..], |it| &it.lines);
        let mut is_leading = true;
        let for_linter = |(index, (kind, python)): (usize, (Kind, String))| {
            let was_passed_over = staged.get(index).is_some_and(|line| line.contains(PASSED_OVER));
            if python.is_empty() && (kind != Kind::Python || was_passed_over) {
                return "#".to_owned();
            }
            let imports = python.starts_with("import ") || python.starts_with("from ");
            is_leading &= imports || python.is_empty() || python.starts_with(['#', ' ', ')']);
            let excused = match imports && is_leading {
                true => "E402,F404",
                false if pattern!(r"^(?:[\w, ]+= *|\w+\()?await ").is_match(&python) => "F704",
                // A last semicolon hides a cell's value.
                false if index + 1 == cell.lines.len() => return python.trim_end_matches(';').to_owned(),
                false => return python,
            };
            let length = if python.chars().count() <= LONGEST_LINE { ",E501" } else { "" };
            let is_open = python.ends_with('\\') || python.contains("noqa");
            if is_open { python } else { format!("{python}  # noqa: {excused}{length}") }
        };
        python_lines(&cell.lines).into_iter().enumerate().map(for_linter).collect()
    })
}
