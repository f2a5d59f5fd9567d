//! What the provided code asks of a program, and whether it starts it.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use crate::files::text::pattern;
use crate::files::{paths, text};
use crate::model::{Assembly, Content, Digest, Driver, NamedFile, Problem, ProgramKind};
use crate::syntax::{Grammar, imports};
use crate::toolchain::family::Family;
use crate::toolchain::{Language, csharp};

/// Modules that provided code imports from Python or from a package, and so not from the student.
const INSTALLED: &str = "__future__ abc argparse array ast asyncio atexit base64 binascii bisect builtins calendar cmath \
    codecs collections concurrent configparser contextlib copy csv ctypes dataclasses datetime decimal difflib dis doctest \
    enum errno fileinput fnmatch fractions functools gc getopt glob gzip hashlib heapq html http hypothesis importlib \
    inspect io itertools json keyword locale logging math matplotlib mock multiprocessing networkx numbers numpy operator \
    os pandas pathlib pickle pil platform pprint pygame pytest queue random re requests resource runpy scipy secrets \
    shlex shutil signal sklearn socket sqlite3 statistics string struct subprocess sympy sys tempfile textwrap threading \
    time timeit tkinter tokenize traceback tracemalloc turtle types typing unicodedata unittest urllib uuid warnings \
    weakref xml yaml zipfile zlib";
const ENTRY_STEMS: [&str; 6] = ["main", "__main__", "driver", "grader", "run", "runner"];
/// Names that only their folder tells apart.
const FOLDER_FILES: [&str; 3] = ["__init__.py", "mod.rs", "index.js"];

/// The provided files, as a program in one language meets them.
#[derive(Default)]
pub struct Provided {
    pub names: Vec<PathBuf>,
    /// The words of those in the language.
    pub words: HashSet<String>,
    /// The files that they may be asking for.
    pub references: Vec<PathBuf>,
    /// Those that only the student can supply.
    pub modules: Vec<PathBuf>,
    pub entry: Option<PathBuf>,
    /// Whether the program is called by other code instead of starting by itself.
    pub calls: bool,
    /// What the program's main file defines for them. Another file that defines any of it is another solution.
    pub claimed: HashSet<String>,
}

impl Provided {
    pub fn read(assembly: &Assembly, language: &Language) -> Self {
        let mut provided =
            Self { names: assembly.provided.iter().map(|file| file.name.clone()).collect(), ..Self::default() };
        let mut entries = Vec::new();
        for file in assembly
            .provided
            .iter()
            .filter(|file| is_code(language, &file.name) && paths::extension(&file.name) != "json")
        {
            let source = text::read(&file.path).unwrap_or_default();
            provided.words.extend(language.parse(&source).words().into_iter().map(str::to_owned));
            let references = language.references(&file.name, &source);
            let mut modules = modules(language, &file.name, &source, &references, &assembly.submit);
            modules.retain(|module| !provided.supplies(module));
            let is_usual = ENTRY_STEMS.contains(&paths::stem(&file.name).to_lowercase().as_str());
            let acts = || {
                pattern!(r"(?m)^(if|for|while|try|with|puts |print |p |STDIN|ARGF|\$stdin|.*\bgets\b|[\w.]+\(|\(|(?:(?:const|let|var) )?\w+ *= .*(?:input|read))")
                    .is_match(&source)
            };
            if language.starts(&source).unwrap_or_else(|| is_usual || (!modules.is_empty() && acts())) {
                entries.push((!language.is_source(&file.name), !is_usual, file.name.clone()));
            }
            provided.modules.extend(modules);
            provided.references.extend(references);
        }
        let unreferenced = entries.into_iter().filter(|(.., name)| !provided.references.contains(name));
        provided.entry = unreferenced.min().map(|(.., name)| name).filter(|_| assembly.kind == ProgramKind::Standalone);
        // Tests in another language, such as a shell script's, run the program as a whole.
        let is_linked =
            assembly.driver.is_some() && assembly.provided.iter().any(|file| language.is_source(&file.name));
        provided.calls = provided.entry.is_some() || assembly.kind == ProgramKind::Library || is_linked;
        provided
    }

    fn supplies(&self, module: &Path) -> bool {
        let package = module.with_extension("");
        self.names.iter().any(|name| name.ends_with(module) || (name.starts_with(&package) && *name != package))
    }

    /// The provided file that a student's is a copy of, in any folder and any letter case.
    pub fn original_of(&self, name: &Path) -> Option<&PathBuf> {
        let folded = |name: &Path| PathBuf::from(paths::readable(name).to_lowercase());
        let name = folded(name);
        self.names.iter().find(|given| {
            let given = folded(given);
            let needs_folder = FOLDER_FILES.iter().any(|file| given.ends_with(file));
            if needs_folder { name.ends_with(given) } else { name.file_name() == given.file_name() }
        })
    }

    /// Whether they ask for a file of this name, or for the header that goes with it.
    pub fn asks_for(&self, name: &Path, language: &Language) -> bool {
        let stem = paths::stem(name);
        let has_stem = |other: &PathBuf| paths::stem(other).eq_ignore_ascii_case(&stem);
        match language.family {
            Family::Java | Family::Kotlin | Family::Csharp => self.words.contains(&stem) && !is_unit_test(name),
            Family::C => self.references.iter().any(has_stem),
            _ => self.modules.iter().any(has_stem),
        }
    }

    /// The names that `source` defines and they use.
    pub fn used_of(&self, language: &Language, source: &str) -> HashSet<String> {
        let mut names = defined_names(language, source);
        names.retain(|name| self.words.contains(name));
        names
    }

    /// Whether a file stays out of the program, whoever asks for it.
    pub fn bars(&self, file: &NamedFile, language: &Language) -> bool {
        let is_other_work = || {
            let source = text::read(&file.path).unwrap_or_default();
            source.contains("import org.junit") || !self.used_of(language, &source).is_disjoint(&self.claimed)
        };
        let is_framework = ["pytest.py", "unittest.py"].iter().any(|name| file.name.ends_with(name));
        self.original_of(&file.name).is_some()
            || (self.calls && language.is_source(&file.name) && (is_framework || is_other_work()))
    }
}

/// C++ takes the teacher's C too.
pub fn is_code(language: &Language, name: &Path) -> bool {
    language.uses(name) || (language.family == Family::C && paths::extension(name) == "c")
}

pub fn is_unit_test(name: &Path) -> bool {
    let stem = paths::stem(name);
    stem.starts_with("test_")
        || stem == "conftest"
        || ["_test", ".test", "Test", "Tests"].iter().any(|end| stem.ends_with(end))
}

/// What another file could use of a source.
pub fn defined_names(language: &Language, source: &str) -> HashSet<String> {
    let mut names: HashSet<String> = if language.family == Family::Csharp {
        csharp::declared(&language.parse(source).words(), false).into_iter().map(str::to_owned).collect()
    } else if language.family.links_by_name() {
        language.parse(source).definitions().into_iter().map(|(name, _)| name.to_owned()).collect()
    } else {
        let defining = pattern!(
            r"(?m)^(?:(?:export|default|pub|async) +)*(?:def|class|module|function|fn|struct|enum|const) +(\w+)(?: *= *require)?"
        );
        defining
            .captures_iter(source)
            .filter(|found| !found[0].ends_with("require"))
            .map(|found| found[1].to_owned())
            .collect()
    };
    names.retain(|name| name != "main");
    names
}

/// One file name for each thing that a source imports and no installation has.
fn modules(language: &Language, name: &Path, source: &str, references: &[PathBuf], submit: &[String]) -> Vec<PathBuf> {
    if language.family == Family::Python {
        let all = imports(Grammar::Python, source);
        let dotted =
            || all.iter().map(|import| import.name().trim_start_matches('.')).filter(|module| !module.is_empty());
        let outermost = dotted().filter(|module| !dotted().any(|other| module.starts_with(&format!("{other}."))));
        let is_installed = |module: &&str| {
            let top = module.split('.').next().unwrap_or_default();
            INSTALLED.split(' ').any(|known| known.eq_ignore_ascii_case(top)) && !submit.contains(&format!("{top}.py"))
        };
        return outermost
            .filter(|module| !is_installed(module))
            .map(|module| format!("{}.py", module.replace('.', "/")).into())
            .collect();
    }
    if language.family == Family::Ruby {
        // A plain `require` is of a library.
        let own = source.lines().filter(|line| line.contains("require_relative") || line.contains("./"));
        return language.references(name, &own.collect::<Vec<_>>().join("\n"));
    }
    let is_meant = |file: &&PathBuf| {
        let is_variant = FOLDER_FILES.iter().any(|own| file.ends_with(own))
            || file.starts_with(name.with_extension(""))
            || language.is_source(&file.with_extension(""));
        language.uses(file)
            && paths::stays_inside(file)
            && !is_variant
            && !Path::new("/usr/include").join(file).is_file()
    };
    references.iter().filter(is_meant).filter(|file| !file.to_string_lossy().contains(".json")).cloned().collect()
}

/// Of the teacher's files that go into any of a problem's builds, if there are any.
pub fn provided_hash(problem: &Problem) -> Option<Digest> {
    let of_suites: Vec<Assembly> = problem.suites.iter().map(|suite| problem.assembly.with_suite(suite)).collect();
    hash_of([&problem.assembly].into_iter().chain(&of_suites))
}

pub(super) fn hash_of<'a>(assemblies: impl IntoIterator<Item = &'a Assembly>) -> Option<Digest> {
    let mut files = Vec::new();
    for assembly in assemblies {
        let setup = if let Some(Driver::Calls { setup }) = &assembly.driver { setup.as_deref() } else { None };
        let named = assembly.provided.iter().map(|file| (file.name.as_os_str(), file.path.as_path()));
        let all = named.chain(setup.map(|path| (Default::default(), path)));
        files.extend(all.map(|(name, path)| (name, text::hash_of(path, Content::Bytes).ok())));
    }
    (!files.is_empty()).then(|| Digest::of_value(&files))
}
