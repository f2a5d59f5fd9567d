//! Takes the tests out of a teacher's file that may also hold the solution.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use tree_sitter::Node;

use super::reader::PYTHON;
use crate::files::paths;
use crate::files::text::{self, pattern};
use crate::language::staged::Staging;
use crate::model::{Error, Framework, ListedTest, Points, Result, TestName};
use crate::syntax::Source;

/// The endings of what is taken. No build takes such a file for a student's source.
const DOCTESTS: &str = "doctests";
const CELLS: &str = "testcells";

pub struct Taken {
    pub name: PathBuf,
    /// It serves as a teacher's file too, as in a kit.
    pub text: String,
    pub tests: Vec<ListedTest>,
    /// What is marked by hand.
    pub marked: Vec<(String, Points)>,
}

/// Nothing for a file that is only data to the framework.
pub fn take_tests(framework: &Framework, name: &Path, path: &Path) -> Result<Option<Taken>> {
    let taken = match (framework, paths::extension(name).as_str()) {
        (Framework::Doctest, "py" | DOCTESTS) => doctests(name, &text::read(path)?),
        (Framework::Nbgrader, "ipynb" | CELLS) => cells(name, &text::read(path)?),
        _ => return Ok(None),
    };
    taken.map(Some).map_err(|error| error.within(path.display()))
}

pub fn holds_tests(name: &Path) -> bool {
    [DOCTESTS, CELLS].contains(&paths::extension(name).as_str())
}

fn listed(file: &Path, name: &str) -> ListedTest {
    let (class, name) = (paths::stem(file), name.to_owned());
    ListedTest { file: Some(file.to_owned()), ..TestName { selector: format!("{class}.{name}"), class, name }.into() }
}

/// A module of nothing but the docstrings that have examples, each on its own line.
fn doctests(name: &Path, source: &str) -> Result<Taken> {
    let (source, name) = (Source::parse(Some(PYTHON.grammar), source), name.with_extension(DOCTESTS));
    let top = source.nodes(|_| false).next().filter(|_| source.is_understood());
    let top = top.ok_or_else(|| Error::new("cannot be read as Python").fix("correct its syntax"))?;
    let mut names = Vec::new();
    let (mut text, mut row) = (String::new(), 0);
    let mut kept = examples(&source, top, "", &mut names);
    kept.extend(further_tests(&source, top, &mut names)?);
    kept.sort_by_key(|(place, _)| place.start_byte());
    for (place, code) in kept {
        let at = place.start_position();
        let breaks = at.row.saturating_sub(row).max(usize::from(!text.is_empty()));
        let start = source.text[..place.start_byte()].rsplit('\n').next().unwrap_or_default();
        text += &("\n".repeat(breaks) + &start.replace(|c: char| c != '\t', " ") + &code);
        row += breaks + code.matches('\n').count();
    }
    names.sort();
    names.dedup();
    let module = paths::stem(&name);
    let tests = names.iter().map(|test| listed(&name, if test.is_empty() { &module } else { test })).collect();
    Ok(Taken { name, text: text + "\n", tests, marked: Vec::new() })
}

/// The pieces that are kept of a module, a class or a function, each with the node at whose place it stands.
fn examples<'t>(source: &Source<'_>, body: Node<'t>, owner: &str, names: &mut Vec<String>) -> Vec<(Node<'t>, String)> {
    let docstring = parts(body).into_iter().next().filter(|first| {
        first.named_child_count() == 1 && first.named_child(0).is_some_and(|text| text.kind().ends_with("string"))
    });
    let docstring = docstring.map(|node| (node, source.text_of(node).to_owned()));
    let mut kept = Vec::from_iter(docstring.filter(|(_, text)| has_examples(text)));
    names.extend(kept.first().map(|_| owner.to_owned()));
    if body.parent().is_none_or(|parent| parent.kind() != "function_definition") {
        kept.extend(definitions(source, body, owner, names));
    }
    kept
}

fn parts(node: Node<'_>) -> Vec<Node<'_>> {
    node.named_children(&mut node.walk()).filter(|node| node.kind() != "comment").collect()
}

fn has_examples(text: &str) -> bool {
    text.split(">>>").skip(1).any(|example| !pattern!(r"#\s*doctest:.*\+SKIP").is_match(example))
}

/// The module's `__test__`, in which doctest finds tests that belong to no function.
fn further_tests<'t>(
    source: &Source<'_>,
    top: Node<'t>,
    names: &mut Vec<String>,
) -> Result<Option<(Node<'t>, String)>> {
    let statements = parts(top).into_iter().filter_map(|statement| statement.named_child(0));
    let is_it =
        |node: &Node<'_>| node.child_by_field_name("left").is_some_and(|left| source.text_of(left) == "__test__");
    let Some(assignment) = statements.rev().find(is_it) else { return Ok(None) };
    let unread =
        || Error::new("its `__test__` is more than a dict of plain strings").fix("write the strings out in it");
    let table = assignment.child_by_field_name("right").filter(|table| table.kind() == "dictionary");
    for pair in parts(table.ok_or_else(unread)?) {
        let string = |field| {
            let text = pair.child_by_field_name(field).filter(|node| node.kind().ends_with("string"));
            text.map(|node| source.text_of(node)).filter(|text| !text.starts_with(['f', 'F'])).ok_or_else(unread)
        };
        let name = format!("__test__.{}", string("key")?.trim_matches(['"', '\'']));
        names.extend(has_examples(string("value")?).then_some(name));
    }
    Ok(Some((assignment, source.text_of(assignment).to_owned())))
}

/// The classes and functions with examples in a block, also under its `if`, `try` and `with`.
fn definitions<'t>(
    source: &Source<'_>,
    body: Node<'t>,
    owner: &str,
    names: &mut Vec<String>,
) -> Vec<(Node<'t>, String)> {
    let mut kept = Vec::new();
    for node in parts(body) {
        let node = node.child_by_field_name("definition").unwrap_or(node);
        let Some((name, inner)) = node.child_by_field_name("name").zip(node.child_by_field_name("body")) else {
            let condition = node.child_by_field_name("condition").map_or("", |it| source.text_of(it));
            let clauses = parts(node).into_iter().filter(|part| part.kind().ends_with("_clause"));
            for clause in (!condition.contains("__main__")).then_some(node).into_iter().chain(clauses) {
                let block = parts(clause).into_iter().find(|part| part.kind() == "block");
                let within = block.map(|block| definitions(source, block, owner, names)).unwrap_or_default();
                kept.extend((!within.is_empty()).then(|| (clause, "if 1:".to_owned())).into_iter().chain(within));
            }
            continue;
        };
        let (name, keyword) = (source.text_of(name), if node.kind() == "class_definition" { "class" } else { "def" });
        let within = examples(source, inner, format!("{owner}.{name}").trim_start_matches('.'), names);
        kept.extend((!within.is_empty()).then(|| (node, format!("{keyword} {name}():"))).into_iter().chain(within));
    }
    kept
}

#[derive(Deserialize, Serialize)]
struct Notebook {
    cells: Vec<Cell>,
}

#[derive(Deserialize, Serialize)]
struct Cell {
    cell_type: String,
    #[serde(default)]
    metadata: Metadata,
    #[serde(default)]
    source: serde_json::Value,
}

#[derive(Default, Deserialize, Serialize)]
struct Metadata {
    #[serde(default)]
    nbgrader: Role,
}

#[derive(Default, Deserialize, Serialize)]
#[serde(default)]
struct Role {
    grade_id: String,
    grade: bool,
    solution: bool,
    task: bool,
    locked: bool,
    points: f64,
}

/// The cells that nbgrader knows, with the code of only those that are the teacher's.
fn cells(name: &Path, json: &str) -> Result<Taken> {
    let unread =
        |error| Error::new(format!("is no notebook of nbgrader's ({error})")).fix("run `nbgrader validate` on it");
    let mut notebook: Notebook = serde_json::from_str(json).map_err(unread)?;
    notebook.cells.retain(|cell| !cell.metadata.nbgrader.grade_id.is_empty());
    let (name, mut tests, mut marked) = (name.with_extension(CELLS), Vec::new(), Vec::new());
    for Cell { cell_type, metadata: Metadata { nbgrader: role }, source } in &mut notebook.cells {
        let lines = source.as_array().map_or(std::slice::from_ref(source), Vec::as_slice);
        let code: String = lines.iter().filter_map(serde_json::Value::as_str).collect();
        let is_teachers = cell_type == "code" && !role.solution && !role.task && (role.grade || role.locked);
        if is_teachers && code.contains("### AUTOTEST") || code.contains("### HASHED AUTOTEST") {
            let cause = format!("the cell {} has AUTOTEST lines, which are not yet tests", role.grade_id);
            return Err(
                Error::new(cause).fix("name the notebook that `generate_assignment --source_with_tests` writes")
            );
        }
        if is_teachers && role.grade {
            let hidden = code.contains("BEGIN HIDDEN TESTS");
            tests.push(ListedTest { weight: Some(role.points), hidden, ..listed(&name, &role.grade_id) });
        } else if role.grade || role.task {
            marked.push((role.grade_id.clone(), Points(role.points.max(0.0))));
        }
        *source = if is_teachers { code.into() } else { serde_json::Value::Null };
    }
    Ok(Taken { name, text: serde_json::to_string(&notebook).map_err(Error::new)?, tests, marked })
}

/// The name that nbgrader has for each cell of the program's notebook, as JSON. For a script there are none.
pub fn cell_names(staging: &Staging) -> String {
    let own = staging
        .own()
        .find(|(name, _)| **name == staging.main)
        .and_then(|(_, file)| text::read(file.path.as_ref()).ok());
    let notebook: serde_json::Value = own.and_then(|json| serde_json::from_str(&json).ok()).unwrap_or_default();
    let cells = notebook["cells"].as_array().into_iter().flatten();
    serde_json::Value::from_iter(
        cells.map(|cell| cell["metadata"]["nbgrader"]["grade_id"].as_str().unwrap_or_default()),
    )
    .to_string()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_docstrings_with_examples_are_taken_and_they_keep_their_lines() {
        let source = "import os\n\n@wrap\ndef f(x=secret):\n    '''\n    >>> f(1)\n    2\n    '''\n    def inner():\n        '>>> no'\n\
            \x20   return secret\ndef g():\n    'No example.'\nclass A(B):\n\tdef m(self): '>>> 1'\n";
        let taken = doctests(Path::new("hw.py"), source).unwrap();
        let kept = "\n\n\ndef f():\n    '''\n    >>> f(1)\n    2\n    '''\n\n\n\n\n\nclass A():\n\tdef m():\n\t             '>>> 1'\n";
        assert_eq!(taken.text, kept);
        assert_eq!(Vec::from_iter(taken.tests.iter().map(|test| &test.name.selector)), ["hw.A.m", "hw.f"]);
        assert_eq!(doctests(&taken.name, kept).unwrap().text, kept);
    }
}
