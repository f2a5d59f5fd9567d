//! The table of languages.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fs::File;
use std::io::Read;

use std::path::{Path, PathBuf};

use serde::Serialize;

use super::family::Family;
use crate::files::paths;
use crate::model::{Assembly, Dialect, Error, LanguageId, LanguageTable, NamedFile, Result, Size, closest, listed};
use crate::syntax::{Grammar, Source};

const BUILT_IN: &str = include_str!("languages.toml");
const PLACEHOLDERS: [&str; 9] =
    ["program", "folder", "main", "sources", "source", "main_class", "memory_mib", "heap_start_mib", "stack_kib"];

#[derive(Clone, Debug, Serialize)]
pub struct Language {
    pub id: LanguageId,
    pub extensions: Vec<String>,
    /// Extensions of files that sources include, such as headers.
    pub companions: Vec<String>,
    /// Those of `extensions` whose files are a student's program, or a solver, only when no other file is.
    pub(super) last_resort: Vec<String>,
    pub(super) family: Family,
    pub(super) dialect: Dialect,
    pub build: Vec<String>,
    /// Settings have replaced the built-in `build`.
    #[serde(skip)]
    pub(super) has_users_build: bool,
    pub run: Vec<String>,
    /// For the compiler or the interpreter. Each layer of settings adds to them.
    pub flags: Vec<String>,
    /// What `flags` lets a build see.
    pub(super) headers: Vec<PathBuf>,
    pub(super) libraries: Vec<PathBuf>,
    /// The tools that only a problem names. They never run outside the sandbox, not even to tell their version.
    pub(super) confined_tools: Vec<String>,
    /// The tools of its own commands, where others have taken their place.
    pub(super) former_tools: Vec<String>,
    /// By default the first tool with `--version`.
    pub version: Vec<String>,
    /// Other tools that the commands call.
    pub needs: Vec<String>,
    /// Further folders that confined builds and runs have to see.
    pub paths: Vec<String>,
    pub environment: BTreeMap<String, String>,
    pub processes: u32,
    /// What the runtime may use for itself, beyond the memory limit.
    pub extra_memory: Size,
    /// What its runtime prints when an allocation fails.
    pub out_of_memory: Vec<String>,
    /// What its runtime prints of an exception that ends a thread but leaves the exit status 0.
    pub uncaught: Vec<String>,
    /// What its runtime prints when an exception or a panic ends it, which is a crash whatever status is wanted.
    pub crash: Vec<String>,
    pub install: String,
}

impl Language {
    fn new(id: &LanguageId) -> Self {
        Self {
            id: id.clone(),
            extensions: Vec::new(),
            companions: Vec::new(),
            last_resort: Vec::new(),
            family: Family::Other,
            dialect: Dialect::Standard,
            build: Vec::new(),
            has_users_build: false,
            run: Vec::new(),
            flags: Vec::new(),
            headers: Vec::new(),
            libraries: Vec::new(),
            confined_tools: Vec::new(),
            former_tools: Vec::new(),
            version: Vec::new(),
            needs: Vec::new(),
            paths: Vec::new(),
            environment: BTreeMap::new(),
            processes: 1,
            extra_memory: Size(0),
            out_of_memory: Vec::new(),
            uncaught: Vec::new(),
            crash: Vec::new(),
            install: "it".into(),
        }
    }

    fn change(&mut self, row: LanguageTable) -> Result<()> {
        fn set<T>(field: &mut T, value: Option<T>) {
            value.into_iter().for_each(|value| *field = value);
        }
        let bare =
            |list: Vec<String>| list.iter().map(|extension| extension.trim_start_matches('.').to_lowercase()).collect();
        set(&mut self.last_resort, row.last_resort.map(bare).or(row.extensions.as_ref().map(|_| Vec::new())));
        set(&mut self.extensions, row.extensions.map(bare));
        set(&mut self.companions, row.companions.map(bare));
        set(&mut self.family, row.family);
        set(&mut self.dialect, row.dialect);
        if self.dialect != Dialect::Standard && self.family != Family::C {
            return Err(Error::new("only C and C++ have a `dialect`").fix("set it in [language.c] or [language.cpp]"));
        }
        self.has_users_build |= row.build.is_some() && !self.build.is_empty();
        set(&mut self.build, row.build);
        set(&mut self.run, row.run);
        self.flags.extend(row.flags.unwrap_or_default());
        self.headers.extend(row.headers);
        self.libraries.extend(row.libraries);
        set(&mut self.version, row.version);
        set(&mut self.needs, row.needs);
        set(&mut self.paths, row.paths);
        self.environment.extend(row.environment.unwrap_or_default());
        set(&mut self.processes, row.processes.map(u32::from));
        set(&mut self.extra_memory, row.extra_memory.map(|size| size.parse().map_err(Error::new)).transpose()?);
        set(&mut self.out_of_memory, row.out_of_memory);
        set(&mut self.uncaught, row.uncaught);
        set(&mut self.crash, row.crash);
        set(&mut self.install, row.install);

        if self.run.is_empty() || (self.extensions.is_empty() && self.family != Family::Executable) {
            return Err(Error::new("a language needs `extensions` and `run`"));
        }
        for word in self.build.iter().chain(&self.run) {
            let name = word.strip_prefix('{').and_then(|word| word.strip_suffix('}'));
            if let Some(name) =
                name.filter(|name| !PLACEHOLDERS.contains(name) && name.chars().all(|c| c.is_alphabetic() || c == '_'))
            {
                let fix = listed(PLACEHOLDERS.map(|name| format!("{{{name}}}")), 20);
                return Err(Error::new(format!("unknown placeholder {{{name}}}")).fix(format!("use one of {fix}")));
            }
        }
        Ok(())
    }

    /// The first word of each command, and what those call.
    pub(super) fn tools(&self) -> impl Iterator<Item = &String> {
        let called = [&self.build, &self.run, &self.version].into_iter().filter_map(|command| command.first());
        self.former_tools.iter().chain(called.filter(|name| !name.contains('{'))).chain(&self.needs)
    }

    /// The files that the source `name` may be asking for, relative to the same folder as `name`.
    pub fn references(&self, name: &Path, source: &str) -> Vec<PathBuf> {
        self.family.references(name, source)
    }

    /// Whether a source holds an entry point. Scripts can start anywhere.
    pub fn starts(&self, source: &str) -> Option<bool> {
        self.family.starts(source)
    }

    pub fn parse<'a>(&self, source: &'a str) -> Source<'a> {
        Source::parse(self.grammar(), source)
    }

    pub fn grammar(&self) -> Option<Grammar> {
        let is_plain_c = self.family == Family::C && self.is_source(Path::new("a.c"));
        if is_plain_c { Some(Grammar::C) } else { self.family.grammar() }
    }

    pub fn is_source(&self, path: &Path) -> bool {
        self.extensions.contains(&paths::extension(path))
    }

    /// Whether a file is one of its sources or goes with them.
    pub fn uses(&self, path: &Path) -> bool {
        self.is_source(path) || self.companions.contains(&paths::extension(path))
    }
}

#[derive(Clone, Debug)]
pub struct Languages(Vec<Language>);

impl Languages {
    pub fn built_in() -> Self {
        let rows: BTreeMap<LanguageId, LanguageTable> = toml::from_str(BUILT_IN).expect("the built-in table parses");
        let mut languages = Self(Vec::new());
        for (id, row) in rows {
            languages.change(&id, row).expect("the built-in table is complete");
        }
        languages
    }

    /// Changes a language, or adds one. A changed or added language has first claim on its extensions.
    pub fn change(&mut self, id: &LanguageId, row: LanguageTable) -> Result<()> {
        let suggestion = self.get(id).err();
        let known = self.0.iter().position(|language| language.id == *id);
        let mut language = known.map_or_else(|| Language::new(id), |index| self.0.remove(index));
        // A user's complete row for a language that came to be built in later owes nothing to ours.
        if row.run.is_some() && row.extensions.is_some() && language.last_resort == language.extensions {
            language = Language::new(id);
        }
        let is_new = row.run.is_some() || row.extensions.is_some();
        language
            .change(row)
            .map_err(|error| suggestion.filter(|_| !is_new).unwrap_or(error).within(format!("[language.{id}]")))?;
        self.0.insert(0, language);
        Ok(())
    }

    /// The table as a problem has it.
    pub fn of_problem(&self, assembly: &Assembly) -> Result<Cow<'_, Self>> {
        let mut languages = Cow::Borrowed(self);
        for (id, row) in &assembly.languages {
            if row.dialect == Some(Dialect::Msvc) && assembly.has_own_build() {
                let error =
                    Error::new(format!("`dialect` in [language.{id}] cannot apply to the problem's own `build`"));
                return Err(error.fix("remove one of the two"));
            }
            let changed = languages.to_mut();
            changed.change(id, row.clone())?;
            self.confine_new_tools(&mut changed.0[0]);
        }
        Ok(languages)
    }

    /// Marks the tools of `language` that this table does not name.
    pub(super) fn confine_new_tools(&self, language: &mut Language) {
        let is_new = |name: &&String| !self.all().flat_map(Language::tools).any(|known| known == *name);
        language.confined_tools = language.tools().filter(is_new).cloned().collect();
    }

    pub fn all(&self) -> impl Iterator<Item = &Language> {
        self.0.iter().rev()
    }

    pub fn get(&self, id: &LanguageId) -> Result<&Language> {
        self.0.iter().find(|language| language.id == *id).ok_or_else(|| {
            let fix = match closest(id.as_str(), self.all().map(|language| language.id.as_str())) {
                Some(meant) => format!("did you mean `{meant}`?"),
                None => format!("add [language.{id}] with `extensions` and `run` to ojgrade.toml"),
            };
            Error::new(format!("there is no language `{id}`")).fix(fix)
        })
    }

    pub fn by_extension(&self, path: &Path) -> Option<&Language> {
        self.0.iter().find(|language| language.is_source(path))
    }

    /// Whether a file is a program only when no other is. With a `#!` line it is one anyway.
    pub fn is_last_resort(&self, file: &NamedFile) -> bool {
        self.by_extension(&file.name)
            .is_some_and(|language| language.last_resort.contains(&paths::extension(&file.name)))
            && !super::executable::is_script(&file.path)
    }

    /// Without the sources of last resort, if there is any other source.
    pub fn preferred(&self, mut files: Vec<NamedFile>) -> Vec<NamedFile> {
        if files.iter().any(|file| self.by_extension(&file.name).is_some() && !self.is_last_resort(file)) {
            files.retain(|file| !self.is_last_resort(file));
        }
        files
    }

    /// A known extension outranks a `#!` line.
    pub fn of_file(&self, path: &Path) -> Option<&Language> {
        self.by_extension(path).or_else(|| {
            let mut start = [0; 4];
            path.is_file().then(|| File::open(path).ok())??.read_exact(&mut start).ok()?;
            let runs = start.starts_with(b"#!") || &start == b"\x7fELF";
            self.0.iter().find(|language| runs && language.family == Family::Executable)
        })
    }
}
