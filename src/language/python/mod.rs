//! Python, with its notebooks and pytest.

mod forking;
pub(super) mod imports;
mod mending;
mod notebook;
mod reader;
mod taken;

use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use notebook::{as_written, is_notebook, listing as notebook_listing};
use regex::Regex;
pub use taken::{holds_tests, take_tests};

use super::cells::Cells;
use super::own_files::OwnFiles;
use super::row::Language;
use super::rules::{CallForm, Companion, Phrases, Rules, Thrown, beside};
use super::staged::{Owner, Staged, Staging};
use super::tool::{Ask, Tool, Toolchain, UserPackages};
use super::warm::{FreeStart, Start};
use crate::files::paths;
use crate::files::text::{self, pattern};
use crate::model::{BuildError, Driver, Error, Framework, NamedFile, Result};
use crate::sandbox::{Forking, LastSignal, Launch};
use crate::syntax::{Import, Reader};

const ROWS: &str = r#"
[python]
extensions = ["py", "py3", "ipynb"]
last_resort = ["ipynb"]
family = "python"
build = [
  "python3", "-I", "-S", "-c",
  "import sys\nsys.tracebacklimit = 0\nfor name in sys.argv[1:]: compile(open(name, 'rb').read(), name, 'exec')",
  "{sources}",
]
run = ["python3", "-B", "{main}"]
out_of_memory = ["\nMemoryError", "_ArrayMemoryError"]
uncaught = ["Exception in thread ", "Exception ignored in thread started by"]
crash = ["Traceback (most recent call last):"]
install = "Python (apt install python3)"
"#;

/// Prints the interpreter, its two prefixes, the user's base and site if it has them, and then the package folders.
const QUESTION: &str = "import site, sys
user = [site.getuserbase(), site.getusersitepackages()] if site.ENABLE_USER_SITE else ['', '']
packages = [path for path in sys.path if path.endswith('-packages') and path != user[1]]
print('\\n'.join([sys.executable, sys.prefix, getattr(sys, 'base_prefix', sys.prefix)] + user + packages))";

/// By these a program finds its own folder, where it may then write.
const OWN_FOLDER: [&str; 3] = ["__file__", "argv[0]", "path[0]"];
/// By these a test starts a process.
const STARTING: [&str; 5] = ["subprocess", "os.system", "os.popen", "pexpect", "multiprocessing"];

#[derive(Debug)]
pub struct Python;

impl Rules for Python {
    fn family(&self) -> &'static str {
        "python"
    }

    fn title(&self) -> &'static str {
        "Python"
    }

    fn rows(&self) -> &'static str {
        ROWS
    }

    fn reader(&self, _: &Language) -> Option<&'static Reader> {
        Some(&reader::PYTHON)
    }

    /// A module is found beside its importer, or from the top.
    fn references(&self, name: &Path, source: &str) -> Vec<PathBuf> {
        let files_of = |import: Import| {
            let parts: Vec<&str> = import.name().split('.').filter(|part| !part.is_empty()).collect();
            let stems = (1..=parts.len()).map(|count| parts[..count].join("/"));
            stems.flat_map(|stem| [format!("{stem}.py"), format!("{stem}/__init__.py")]).collect::<Vec<_>>()
        };
        let imported = imports::IMPORTS.find(source).into_iter().flat_map(files_of);
        let files: Vec<String> = imported.chain(notebook::scripts_run(source)).collect();
        files.iter().map(PathBuf::from).chain(beside(name, files.clone())).collect()
    }

    fn modules(&self, _: &Language, _: &Path, source: &str, submit: &[String]) -> Vec<PathBuf> {
        imports::own_modules(source, submit)
    }

    fn needs_framework(&self, name: &Path, _: &str) -> bool {
        ["pytest.py", "unittest.py"].iter().any(|framework| name.ends_with(framework))
    }

    fn name_for(&self, language: &Language, name: PathBuf) -> PathBuf {
        let ending = if is_notebook(&name) { "py".to_owned() } else { paths::extension(&name) };
        if language.is_source(&name) { name.with_extension(ending) } else { name }
    }

    fn extract(&self, name: &Path, bytes: &[u8]) -> Option<Result<Vec<u8>, String>> {
        if is_notebook(name) {
            return Some(notebook::staged(&text::decode(bytes)).map(String::into_bytes));
        }
        // A source that declares its encoding is left to Python.
        let declares =
            |line: &[u8]| line.starts_with(b"#") && pattern!("coding[:=]").is_match(&String::from_utf8_lossy(line));
        bytes.split(|&byte| byte == b'\n').take(2).any(declares).then(|| Ok(bytes.to_vec()))
    }

    fn companion(&self, python: &Language, file: &NamedFile, of: &NamedFile, among: &[NamedFile]) -> Option<Companion> {
        notebook::companion(file, of, among, python)
    }

    fn cells(&self, file: &Staged) -> Cells {
        notebook::text_of(file).map(|text| notebook::cells_in(&text)).unwrap_or_default()
    }

    fn unread_lines<'a>(&self, source: &'a str) -> Vec<super::rules::Unread<'a>> {
        notebook::unread_lines(source)
    }

    fn for_linter(&self, file: &Staged) -> Option<String> {
        notebook::text_of(file).map(|text| notebook::for_linter(&text))
    }

    fn for_build(&self, staging: &Staging) -> Option<Staging> {
        notebook::for_build(staging)
    }

    fn free_start(&self, staging: &Staging) -> Option<FreeStart> {
        notebook::free_start(staging)
    }

    fn notebook_shell(&self, language: &Language, toolchain: &Toolchain) -> Option<(&'static str, Result<PathBuf>)> {
        Some(("IPython", package("IPython", language, toolchain)))
    }

    fn has_path_flags(&self) -> bool {
        false
    }

    fn finish(&self, staging: &mut Staging) {
        notebook::prepare(staging);
        staging.runs_in_copy |= staging.mentions(&OWN_FOLDER);
        staging
            .commands
            .environment
            .extend(staging.unbuffered.then(|| ("PYTHONUNBUFFERED".to_owned(), "1".to_owned())));
    }

    fn add_libraries(&self, commands: &mut Language, libraries: &[PathBuf]) {
        commands.extend_path("PYTHONPATH", libraries);
    }

    fn on_site(&self, _: &Language) -> Option<&'static dyn super::sites::OnSite> {
        Some(&super::sites::python::Python)
    }

    fn serves(&self, driver: &Driver) -> bool {
        matches!(
            driver,
            Driver::Calls { .. }
                | Driver::Tests { framework: Framework::Pytest | Framework::Doctest | Framework::Nbgrader, .. }
        )
    }

    fn starts_programs(&self, driver: &Driver, source: &str) -> bool {
        matches!(driver, Driver::Tests { framework: Framework::Pytest, .. })
            && STARTING.iter().any(|word| source.contains(word))
    }

    fn call_form(&self) -> CallForm {
        CallForm::Code
    }

    fn main_guard(&self) -> Option<&'static str> {
        Some("if __name__ == \"__main__\":")
    }

    fn drive(&self, driver: &Driver, staging: &mut Staging) {
        let Driver::Tests { files, framework } = driver else {
            staging.add_support("call_rare.py", include_str!("call_rare.py"));
            let driver = staging.add_support("call.py", include_str!("call.py"));
            return staging.start_with([driver, "{main}".to_owned()]);
        };
        staging.files.retain(|name, file| !name.ends_with("conftest.py") || file.owner == Owner::Teacher);
        staging.runs_in_copy = true;
        if staging.teachers_sources().any(|(_, text)| STARTING.iter().any(|word| text.contains(word))) {
            staging.commands.processes = staging.commands.processes.max(Language::MANY_PROCESSES);
        }
        let tests = files.iter().filter(|name| paths::extension(name) == "py" && !name.ends_with("conftest.py"));
        staging.add_support("ojgrade_reporting.py", include_str!("ojgrade_reporting.py"));
        staging.add_support("ojgrade_comparing.py", include_str!("ojgrade_comparing.py"));
        if *framework != Framework::Pytest {
            staging.add_support("ojgrade_loading.py", include_str!("ojgrade_loading.py"));
            let driver = if *framework == Framework::Doctest {
                staging.add_support("run_doctests.py", include_str!("run_doctests.py"))
            } else {
                staging.add_support("cells.json", taken::cell_names(staging));
                staging.add_support("run_nbgrader.py", include_str!("run_nbgrader.py"))
            };
            // What is no code lies beside the main file.
            let tests = Vec::from_iter(
                staging.files.keys().filter(|name| holds_tests(name) && staging.is_teachers(name)).map(paths::readable),
            );
            return staging.start_with([driver, "{main}".to_owned()].into_iter().chain(tests));
        }
        let driver = staging.add_support("run_pytest.py", include_str!("run_pytest.py"));
        staging.start_with([driver, "{main}".to_owned()].into_iter().chain(tests.map(paths::readable)));
    }

    fn equip(&self, commands: &mut Language, staging: &Staging, toolchain: &Toolchain) -> Result<()> {
        notebook::needs_ipython(staging).then(|| package("IPython", commands, toolchain)).transpose()?;
        let needs_pytest = matches!(staging.driver, Some(Driver::Tests { framework: Framework::Pytest, .. }));
        needs_pytest.then(|| package("pytest", commands, toolchain)).transpose().map(drop)
    }

    fn frameworks(&self, language: &Language, toolchain: &Toolchain) -> Vec<(&'static str, Result<Vec<PathBuf>>)> {
        vec![("pytest", package("pytest", language, toolchain).map(|folder| vec![folder]))]
    }

    fn describe(&self, name: &str, _: &Path, ask: Ask<'_>) -> Result<Option<Tool>, BuildError> {
        let told = ["python", "pypy"].contains(&name).then(|| ask(&["-E", "-c", QUESTION])).transpose()?;
        let told: Vec<PathBuf> = told.unwrap_or_default().lines().map(PathBuf::from).collect();
        let [path, own, base, user, site, packages @ ..] = &told[..] else { return Ok(None) };
        // A run has a home folder of its own, so Python has to be told where the user's packages are.
        let user = UserPackages { variable: ("PYTHONUSERBASE".to_owned(), user.clone()), folder: site.clone() };
        Ok(Some(Tool {
            path: path.clone(),
            folders: vec![own.clone(), base.clone()],
            packages: packages.iter().chain([site]).cloned().collect(),
            user_packages: site.is_absolute().then_some(user),
        }))
    }

    fn environment(&self) -> &'static [(&'static str, &'static str)] {
        &[("PYTHONHASHSEED", "0")]
    }

    fn forking(&self, staging: &Staging, start: &Start<'_>) -> Option<Arc<Forking>> {
        forking::of(staging, start)
    }

    fn mending(&self, _: &Language) -> Option<&'static super::mending::Mending> {
        Some(&mending::PYTHON)
    }

    /// Python puts the source between the place and the error.
    fn error_form(&self) -> Option<&'static Regex> {
        Some(pattern!(r#"(?m)^(?<place> *File ".*", line \d+)\n(?:.*\n){0,4}?(?<text>\w+Error: .*)$"#))
    }

    fn read_fault(&self, errors: &str, own: &OwnFiles) -> Option<Thrown> {
        let trace = errors.rsplit_once("Traceback (most recent call last):\n")?.1;
        let what = pattern!(r"(?m)^[\w.]+(?::.*)?$").find(trace)?;
        let mut frames = trace[..what.start()].lines().rev().filter(|line| line.starts_with("  File "));
        // A call of a function that the program lacks has no line of its own.
        Some(Thrown::exception(what.as_str(), frames.find_map(|line| own.place_in(line))))
    }

    fn phrases(&self) -> Phrases {
        Phrases {
            too_deep: &["RecursionError"],
            read_past_end: &["EOFError: EOF when reading"],
            no_file: &[],
            no_display: &[
                "TclError: no display name",
                "No module named '_tkinter'",
                "No module named 'tkinter'",
                "No available video device",
            ],
            stack_dump: &["(most recent call first):"],
        }
    }

    fn dump_stack(&self, run: &mut Launch) -> Option<LastSignal> {
        run.environment.push(("PYTHONFAULTHANDLER".into(), "1".into()));
        Some(LastSignal::Abort)
    }
}

/// The folder of an installed package.
fn package(name: &str, language: &Language, toolchain: &Toolchain) -> Result<PathBuf> {
    let installed = toolchain.tools.values().flat_map(|tool| &tool.packages).cloned();
    let mut folders = installed.chain(language.paths.iter().map(PathBuf::from)).map(|folder| folder.join(name));
    let absent = || {
        Error::new(format!("{name} is not installed"))
            .fix(format!("run `python3 -m pip install {}`", name.to_lowercase()))
    };
    folders.find(|folder| folder.is_dir()).ok_or_else(absent)
}
