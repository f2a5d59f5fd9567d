//! What a Python source imports, and which of that no student writes.

use std::path::PathBuf;

use tree_sitter::Node;

use super::reader::PYTHON;
use crate::syntax::{Import, ImportForm, Source};

pub const IMPORTS: ImportForm = ImportForm { grammar: PYTHON.grammar, sign: "import", brackets: ("(", ")"), read };

/// Modules that provided code imports from Python or from a package, and so not from the student.
const INSTALLED: &str = "__future__ abc argparse array ast asyncio atexit base64 binascii bisect builtins calendar cmath \
    codecs collections concurrent configparser contextlib copy csv ctypes dataclasses datetime decimal difflib dis doctest \
    enum errno fileinput fnmatch fractions functools gc getopt glob gzip hashlib heapq html http hypothesis importlib \
    inspect io itertools json keyword locale logging math matplotlib mock multiprocessing networkx numbers numpy operator \
    os pandas pathlib pickle pil platform pprint pygame pytest queue random re requests resource runpy scipy secrets \
    shlex shutil signal sklearn socket sqlite3 statistics string struct subprocess sympy sys tempfile textwrap threading \
    time timeit tkinter tokenize traceback tracemalloc turtle types typing unicodedata unittest urllib uuid warnings \
    weakref xml yaml zipfile zlib";

/// A file for each outermost module that is not installed, or that `submit` asks for all the same.
pub fn own_modules(source: &str, submit: &[String]) -> Vec<PathBuf> {
    let all = IMPORTS.find(source);
    let dotted = || all.iter().map(|import| import.name().trim_start_matches('.')).filter(|module| !module.is_empty());
    let outermost = dotted().filter(|module| !dotted().any(|other| module.starts_with(&format!("{other}."))));
    let is_installed = |module: &&str| {
        let top = module.split('.').next().unwrap_or_default();
        INSTALLED.split(' ').any(|known| known.eq_ignore_ascii_case(top)) && !submit.contains(&format!("{top}.py"))
    };
    outermost
        .filter(|module| !is_installed(module))
        .map(|module| format!("{}.py", module.replace('.', "/")).into())
        .collect()
}

/// What it imports, in order, before any statement that could bear on how a module loads.
pub fn leading(text: &str) -> Vec<String> {
    let source = Source::parse(Some(PYTHON.grammar), text);
    let is_inert = |statement: &Node<'_>| match statement.kind() {
        "expression_statement" => {
            let assigned = source.text_of(*statement).split('=').next().unwrap_or_default();
            let is_text = statement.named_child(0).is_some_and(|value| value.kind() == "string");
            is_text || !(source.text_of(*statement).contains('(') || assigned.contains(['.', '[']))
        }
        kind => kind.contains("import") || ["module", "comment", "function_definition"].contains(&kind),
    };
    let statements = source.nodes(|node| node.kind() == "module").take_while(is_inert);
    statements.flat_map(|statement| read(&source, statement)).map(|import| import.name().to_owned()).collect()
}

fn read(source: &Source<'_>, node: Node<'_>) -> Vec<Import> {
    if !matches!(node.kind(), "import_statement" | "import_from_statement") {
        return Vec::new();
    }
    let package = node.child_by_field_name("module_name").map(|name| source.text_of(name));
    let mut cursor = node.walk();
    let names = node.children_by_field_name("name", &mut cursor);
    let names = names.map(|name| source.text_of(name.child_by_field_name("name").unwrap_or(name)));
    let within = |name: &str| package.map_or_else(|| name.to_owned(), |package| format!("{package}.{name}"));
    package.map(str::to_owned).into_iter().chain(names.map(within)).map(Import::Module).collect()
}
