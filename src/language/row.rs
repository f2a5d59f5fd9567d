//! One row of the table of languages.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::Serialize;

use crate::files::paths;
use crate::model::{Dialect, Error, HomeFlags, LanguageId, LanguageTable, Result, Size, listed};

const PLACEHOLDERS: [&str; 9] =
    ["program", "folder", "main", "sources", "source", "main_class", "memory_mib", "heap_start_mib", "stack_kib"];

/// How one source comes by what another defines.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Linking {
    /// It imports the other's file.
    ByModule,
    /// It includes a header, and a linker finds the rest by name.
    ByHeader,
    /// It names a class, wherever that lies.
    ByClass,
    /// It sees all that its package defines.
    ByPackage,
    /// The program is no source, and all its files are taken as they are.
    Nothing,
}

impl Linking {
    /// Whether a source can use what another defines without naming that file.
    pub fn is_by_name(self) -> bool {
        !matches!(self, Self::ByModule | Self::Nothing)
    }
}

#[derive(Clone, Debug, Serialize)]
pub struct Language {
    pub id: LanguageId,
    pub extensions: Vec<String>,
    /// Extensions of files that sources include, such as headers.
    pub companions: Vec<String>,
    /// Those of `extensions` whose files are a student's program, or a solver, only when no other file is.
    pub last_resort: Vec<String>,
    /// The name of its rules.
    pub family: Option<LanguageId>,
    pub dialect: Dialect,
    pub build: Vec<String>,
    /// Settings have replaced the built-in `build`.
    #[serde(skip)]
    pub has_users_build: bool,
    pub run: Vec<String>,
    /// For the compiler or the interpreter. Each layer of settings adds to them.
    pub flags: Vec<String>,
    /// What `flags` lets a build see.
    pub headers: Vec<PathBuf>,
    pub libraries: Vec<PathBuf>,
    /// The tools that only a problem names. They never run outside the sandbox, not even to tell their version.
    pub confined_tools: Vec<String>,
    /// The tools of its own commands, where others have taken their place.
    pub former_tools: Vec<String>,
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
    /// As many as a wrapper script or a project may need.
    pub const MANY_PROCESSES: u32 = 64;

    pub(super) fn new(id: &LanguageId) -> Self {
        Self {
            id: id.clone(),
            extensions: Vec::new(),
            companions: Vec::new(),
            last_resort: Vec::new(),
            family: None,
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

    pub(super) fn change(&mut self, row: LanguageTable) -> Result<()> {
        fn set<T>(field: &mut T, value: Option<T>) {
            value.into_iter().for_each(|value| *field = value);
        }
        let bare =
            |list: Vec<String>| list.iter().map(|extension| extension.trim_start_matches('.').to_lowercase()).collect();
        set(&mut self.last_resort, row.last_resort.map(bare).or(row.extensions.as_ref().map(|_| Vec::new())));
        set(&mut self.extensions, row.extensions.map(bare));
        set(&mut self.companions, row.companions.map(bare));
        set(&mut self.family, row.family.map(Some));
        // The command of a language that is not built in may well be a wrapper script.
        if self.run.is_empty() && self.family.is_none() {
            self.processes = Self::MANY_PROCESSES;
        }
        set(&mut self.dialect, row.dialect);
        if self.dialect != Dialect::Standard && self.linking() != Linking::ByHeader {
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

        if self.run.is_empty() || (self.extensions.is_empty() && self.linking() != Linking::Nothing) {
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
    pub fn tools(&self) -> impl Iterator<Item = &String> {
        let called = [&self.build, &self.run, &self.version].into_iter().filter_map(|command| command.first());
        self.former_tools.iter().chain(called.filter(|name| !name.contains('{'))).chain(&self.needs)
    }

    /// With its flags in its commands, after the built-in ones and those of a package's own judge.
    pub fn with_flags(mut self, home: [&HomeFlags; 2]) -> Self {
        let is_standard = |flag: &String| flag.starts_with("-std=");
        // The user's choice of a standard holds, even on a compiler that is too old to know the package's.
        let is_chosen = self.flags.iter().any(is_standard) || self.has_users_build;
        let home = home.into_iter().flat_map(|flags| flags.of(&self.id));
        self.flags.splice(..0, home.filter(|flag| !(is_chosen && is_standard(flag))).cloned());
        let flags = self.flags.clone();
        if let Some(main) = self.run.iter().position(|word| word == "{main}") {
            // An interpreter takes them. It gets them to check the syntax too, so that a bad one shows in the build.
            if main > 0 && self.build.first() == self.run.first() {
                self.build.splice(1..1, flags.clone());
            }
            self.run.splice(main.max(1)..main.max(1), flags);
        } else if !self.build.is_empty() {
            self.rules().add_flags(&mut self.build, flags);
        }
        self
    }

    /// Whether the build is one call of such a compiler, which takes further flags at its end.
    pub fn is_built_directly(&self, compilers: &[&str]) -> bool {
        let passes_flags_on = self.build.get(2).is_some_and(|script| script.starts_with("cargo rustc "));
        let is_compiler = |tool: &String| {
            let name = paths::file_name(Path::new(tool));
            let name = name.trim_end_matches(|c: char| c.is_ascii_digit() || "-.".contains(c));
            compilers.iter().any(|compiler| name.rsplit('-').next() == Some(compiler))
        };
        passes_flags_on || self.build.first().is_none_or(is_compiler)
    }

    /// The shell finds a file in the working folder, runs a script that has no `#!` line, and executes anything else.
    pub fn through_shell<T: Into<String>>(command: impl IntoIterator<Item = T>) -> Vec<String> {
        ["/bin/sh", "-c", "exec \"$0\" \"$@\""]
            .map(String::from)
            .into_iter()
            .chain(command.into_iter().map(Into::into))
            .collect()
    }

    /// Adds folders to a variable that lists them.
    pub fn extend_path(&mut self, variable: &str, folders: &[PathBuf]) {
        let all: Vec<String> =
            self.environment.remove(variable).into_iter().chain(folders.iter().map(paths::readable)).collect();
        self.environment.insert(variable.to_owned(), all.join(":"));
    }

    pub fn is_interpreted(&self) -> bool {
        self.run.iter().any(|word| word == "{main}")
    }

    pub fn is_source(&self, path: &Path) -> bool {
        self.extensions.contains(&paths::extension(path))
    }

    /// Whether a file is one of its sources or goes with them.
    pub fn uses(&self, path: &Path) -> bool {
        self.is_source(path) || self.companions.contains(&paths::extension(path))
    }
}
