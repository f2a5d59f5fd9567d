//! What the provided code asks of a program, and whether it starts it.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use crate::files::paths;
use crate::files::text::{self, pattern};
use crate::language::{Language, Linking};
use crate::model::{Assembly, Content, Digest, Driver, NamedFile, Problem, ProgramKind};
use crate::syntax::Definition;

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
        if assembly.provided.is_empty() && assembly.kind == ProgramKind::Standalone {
            return provided;
        }
        // A problem's own build may name further folders of headers.
        let build = assembly
            .project
            .as_ref()
            .and_then(|project| project.build.clone())
            .unwrap_or_else(|| language.build.clone());
        let (as_built, mut entries) = (Language { build, ..language.clone() }, Vec::new());
        for file in assembly
            .provided
            .iter()
            .filter(|file| language.rules().is_code(language, &file.name) && paths::extension(&file.name) != "json")
        {
            let source = text::read(&file.path).unwrap_or_default();
            provided.words.extend(language.rules().used_names(language, &source).into_iter().map(str::to_owned));
            let references = language.references(&file.name, &source);
            let mut modules = language.rules().modules(&as_built, &file.name, &source, &assembly.submit);
            modules.retain(|module| paths::stays_inside(module) && !provided.supplies(module));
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
        match language.linking() {
            Linking::ByClass => self.words.contains(&stem) && !is_unit_test(name),
            Linking::ByHeader => self.references.iter().any(has_stem),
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
            language.rules().needs_framework(&file.name, &source)
                || !self.used_of(language, &source).is_disjoint(&self.claimed)
        };
        self.original_of(&file.name).is_some() || (self.calls && language.is_source(&file.name) && is_other_work())
    }
}

pub fn is_unit_test(name: &Path) -> bool {
    let stem = paths::stem(name);
    stem.starts_with("test_")
        || stem == "conftest"
        || ["_test", ".test", "Test", "Tests"].iter().any(|end| stem.ends_with(end))
}

/// What another file could use of a source.
pub fn defined_names(language: &Language, source: &str) -> HashSet<String> {
    let all = language.rules().definitions(language, source).into_iter();
    all.filter(|(name, kind)| name != "main" && *kind != Definition::Namespace).map(|(name, _)| name).collect()
}

/// Of the teacher's files that go into any of a problem's builds, if there are any.
pub fn provided_hash(problem: &Problem) -> Option<Digest> {
    let of_suites: Vec<Assembly> = problem.suites.iter().map(|suite| problem.assembly.with_suite(suite)).collect();
    hash_of([&problem.assembly].into_iter().chain(&of_suites))
}

pub(super) fn hash_of<'a>(assemblies: impl IntoIterator<Item = &'a Assembly>) -> Option<Digest> {
    let mut files = Vec::new();
    for assembly in assemblies {
        let setup = if let Some(Driver::Calls { setup, .. }) = &assembly.driver { setup.as_deref() } else { None };
        let named = assembly.provided.iter().map(|file| (file.name.as_os_str(), file.path.as_path()));
        let all = named.chain(setup.map(|path| (Default::default(), path)));
        files.extend(all.map(|(name, path)| (name, text::hash_of(path, Content::Bytes).ok())));
    }
    (!files.is_empty()).then(|| Digest::of_value(&files))
}
