//! What a staged notebook is built into, and what its runs need.

use std::borrow::Cow;

use super::magics::{Kind, kinds};
use super::saved::{Cell, is_notebook};
use super::texts::{HEAD, to_run};
use crate::files::text::pattern;
use crate::language::row::Language;
use crate::language::staged::{Owner, Staged, Staging};
use crate::language::warm::FreeStart;
use crate::model::{ProgramKind, Size};

/// What a fork finds loaded.
pub const IPYTHON_MODULES: [&str; 4] =
    ["IPython.core.interactiveshell", "IPython.core.completerlib", "IPython.core.magics.execution", "IPython.display"];
/// Starts IPython as a run does, and prints the seconds of CPU time that this took.
const IPYTHON_START: &str = "import time
began = time.process_time()
from IPython.core.interactiveshell import InteractiveShell
import IPython.core.magics.execution, IPython.display, traitlets.config
shell = InteractiveShell.instance(config=traitlets.config.Config(HistoryManager={'enabled': False}))
shell.find_magic('cd'), shell.find_magic('load_ext'), shell.transform_cell('pass')
print(time.process_time() - began)";
const IPYTHON_MEMORY: Size = Size::mib(40);
/// Goes on from the usual build, and has each notebook check the syntax of its cells.
const CHECK: &str = "
for name in sys.argv[1:]:
    text = open(name, 'rb').read()
    if text.startswith(b'# Runs a notebook.'): exec(compile(text, name, 'exec'), {'__name__': '<build>'})";

/// Nothing, unless the file was a notebook. A student's script cannot pass for one.
pub fn text_of(file: &Staged) -> Option<Cow<'_, str>> {
    let may_be = match &file.owner {
        Owner::Author(origin) => is_notebook(origin.name.as_ref()),
        owner => *owner != Owner::Ojgrade,
    };
    (may_be && memchr::memmem::find(&file.bytes, HEAD.as_bytes()).is_some()).then(|| file.text())
}

fn cells_of(file: &Staged) -> Option<Vec<Cell>> {
    text_of(file).map(|text| to_run(&text))
}

fn magics(cell: &Cell) -> impl Iterator<Item = &str> {
    let lines = cell.lines.iter().zip(kinds(&cell.lines));
    lines.filter(|(_, kind)| *kind != Kind::Python).map(|(line, _)| line.trim())
}

fn uses_ipython(cells: &[Cell]) -> bool {
    let lines = || cells.iter().flat_map(|cell| &cell.lines);
    // A variable hides the magic of its name.
    let is_variable = |name: &str| {
        lines().any(|line| line.trim_start().strip_prefix(name).is_some_and(|rest| rest.trim_start().starts_with('=')))
    };
    let names_it = pattern!(r"^[^#]*\bget_ipython\(|^\s*(?:from|import) +IPython\b");
    cells.iter().flat_map(magics).any(|magic| !is_variable(magic)) || lines().any(|line| names_it.is_match(line))
}

pub fn needs_ipython(staging: &Staging) -> bool {
    staging.files.values().filter_map(cells_of).any(|cells| uses_ipython(&cells))
}

pub fn free_start(staging: &Staging) -> Option<FreeStart> {
    let python = staging.language.run.first().filter(|_| needs_ipython(staging))?;
    Some(FreeStart { what: "IPython", command: [python, "-B", "-c", IPYTHON_START].map(String::from).into() })
}

/// Fits the commands to the notebooks among the files.
pub fn prepare(staging: &mut Staging) {
    let cells = Vec::from_iter(staging.files.values().filter_map(cells_of).flatten());
    let commands = &mut staging.commands;
    if !cells.is_empty() && staging.driver.is_none() && staging.kind == ProgramKind::Standalone && !staging.has_suites {
        let usual = commands.build.iter_mut().filter(|word| word.ends_with("name, 'exec')"));
        usual.for_each(|script| script.push_str(CHECK));
    }
    if !uses_ipython(&cells) {
        return;
    }
    commands.extra_memory = commands.extra_memory + IPYTHON_MEMORY;
    let stays_inside = pattern!(
        r"^(?:[^%!]*=\s*)?%{0,2}(?:time|timeit|prun|capture|matplotlib|load_ext|reload_ext|autoreload|config|pwd|cd|env|who|whos)\b[^%!]*$|^[^%!]*\?$"
    );
    let calls_shell = cells.iter().flat_map(|cell| &cell.lines).any(|line| line.contains("get_ipython()."));
    if calls_shell || cells.iter().flat_map(magics).any(|magic| !stays_inside.is_match(magic)) {
        commands.processes = commands.processes.max(Language::MANY_PROCESSES);
        staging.runs_in_copy = true;
    }
}

/// With each notebook as a file that runs its cells, however it is started or loaded.
pub fn for_build(staging: &Staging) -> Option<Staging> {
    let literal = |text: &str| serde_json::Value::from(text).to_string();
    let truth = |is: bool| if is { "True" } else { "False" };
    let mut built = None;
    for (name, cells) in staging.files.iter().filter_map(|(name, file)| Some((name, cells_of(file)?))) {
        let each = cells.iter().map(|cell| {
            let (code, is_plain) = (literal(&(cell.lines.join("\n") + "\n")), magics(cell).next().is_none());
            format!("({}, {code}, {}),\n", cell.number, truth(is_plain))
        });
        let text = format!(
            "# Runs a notebook.\nexec(compile({}, '<notebook>', 'exec'), {{'__name__': '<notebook>', \
             'NAMESPACE': globals(), 'NEEDS_IPYTHON': {}, 'GOES_ON': {}, 'CELLS': [\n{}]}})\n",
            literal(include_str!("../run_notebook.py")),
            truth(uses_ipython(&cells)),
            truth(staging.driver.is_some()),
            each.collect::<String>(),
        );
        built.get_or_insert_with(|| staging.clone()).set_text(name, text);
    }
    built
}
