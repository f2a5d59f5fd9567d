//! Builds sources once, and keeps the result in the cache.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::command::{Words, launch};
use super::entry::{Draft, Entry};
use super::executable::{self, Interpreter};
use super::family::Family;
use super::once::Once;
use super::prelude::Preludes;
use super::probe::Toolchain;
use super::{Language, Languages, Runnable, Sources, Toolchains, compiler, java};
use crate::files::cache::{Cache, Reuse};
use crate::files::paths;
use crate::model::{Digest, Error, IoContext, Program, Result};
use crate::sandbox::{Launch, Outcome, Runner};

#[derive(Clone, Debug)]
pub enum BuildError {
    /// The program's fault, in the compiler's words.
    Compile(String),
    /// Its toolchain is not installed.
    Unavailable(Error),
    /// Our fault, or the machine's.
    Ours(Error),
}

impl BuildError {
    pub fn to_error(&self) -> Error {
        match self {
            Self::Compile(errors) => Error::new(errors),
            Self::Unavailable(error) | Self::Ours(error) => error.clone(),
        }
    }
}

impl From<Error> for BuildError {
    fn from(error: Error) -> Self {
        Self::Ours(error)
    }
}

pub struct Builder<'a> {
    pub languages: &'a Languages,
    pub toolchains: Toolchains<'a>,
    cache: &'a Cache,
    reuse: Reuse,
    preludes: Preludes<'a>,
    /// Identical sources are built once, however many hand them in.
    built: Once<Result<Entry>>,
    checked: Once<Result<()>>,
}

impl<'a> Builder<'a> {
    /// `expected` are the programs that will be asked for, which tells what is worth preparing for them.
    pub fn new(languages: &'a Languages, cache: &'a Cache, expected: Vec<&'a Program>) -> Self {
        let (toolchains, preludes) = (Toolchains::new(cache), Preludes::new(cache, expected));
        Self {
            languages,
            toolchains,
            cache,
            reuse: Reuse::Stored,
            preludes,
            built: Once::default(),
            checked: Once::default(),
        }
    }

    /// With [`Reuse::Nothing`], a build that failed in an earlier run is tried again.
    pub fn reusing(self, reuse: Reuse) -> Self {
        Self { reuse, ..self }
    }

    /// The version of the toolchain for these sources, and a hash of it with the language's commands.
    pub fn describe_toolchain(&self, sources: &Sources<'_>) -> (Option<String>, Option<Digest>) {
        let Ok((language, toolchain)) = self.toolchain_for(sources) else { return (None, None) };
        let hash = Digest::of_value(&(&language.build, &language.run, &language.environment, toolchain.identity));
        (Some(toolchain.version.clone()).filter(|version| !version.is_empty()), Some(hash))
    }

    pub fn build(&self, sources: &Sources<'_>, runner: &mut Runner) -> Result<Runnable, BuildError> {
        let (language, toolchain) = self.toolchain_for(sources)?;
        let source_hash = sources.digest();
        // An unconfined compiler may have read what a confined one cannot, so the tier is part of the key.
        let identity = Cache::key(&(source_hash, &language, toolchain.identity, runner.sandbox().tier()));
        let compile = || self.compile(sources, &language, &toolchain, runner)?.publish(self.cache, identity);
        let entry = self.built.get(identity, || Entry::load(self.cache, identity).map_or_else(compile, Ok))?;
        if let Some(error) = entry.notes.compile_error {
            return Err(BuildError::Compile(error));
        }

        let inside = runner.sandbox().inside(&entry.folder).to_owned();
        let words = Words { sources, folder: &inside, main_class: entry.notes.main_class.as_deref(), source: None };
        let launch = Launch { folder: Some(entry.folder), ..launch(&language, &toolchain, words.fill(&language.run)) };
        Ok(Runnable {
            launch,
            inside,
            identity,
            toolchain_hash: Digest::of_value(&(
                &language.build,
                &language.run,
                &language.environment,
                toolchain.identity,
            )),
            outside_hash: Digest::of(&[]),
            uncaught: Vec::new(),
            language: language.id,
            source_hash,
            processes: language.processes,
            extra_memory: language.extra_memory,
            out_of_memory: language.out_of_memory,
            file_names: sources.files.keys().filter_map(|name| Some(name.file_name()?.to_str()?.to_owned())).collect(),
            opens: sources.opened_input(),
        })
    }

    /// The language as it applies to these sources: a script is run by its interpreter.
    fn toolchain_for(&self, sources: &Sources<'_>) -> Result<(Language, Arc<Toolchain>), BuildError> {
        let mut language = sources.language.clone();
        if sources.is_scripted() {
            // The shell runs a script that has no #! line, and executes anything else.
            let through_shell =
                |script: &str| ["/bin/sh", "-c", "exec \"$0\" \"$@\"", script].map(String::from).to_vec();
            language.run = through_shell("{main}");
            language.build =
                if sources.files.contains_key(Path::new("build")) { through_shell("./build") } else { Vec::new() };
            let toolchain = self.toolchains.of(&language).map_err(BuildError::Unavailable)?;
            return Ok((language, toolchain));
        }
        if language.family == Family::C {
            language.build.extend(sources.defines.iter().map(|define| format!("-D{define}")));
        }
        if sources.unbuffered {
            language.environment.insert("PYTHONUNBUFFERED".to_owned(), "1".to_owned());
        }
        let script = sources.files.get(&sources.main).filter(|_| language.family == Family::Executable);
        if script.is_some() {
            language.out_of_memory = self.languages.all().flat_map(|known| known.out_of_memory.clone()).collect();
            language.environment.extend(
                self.languages
                    .all()
                    .filter(|known| known.family == Family::Javascript)
                    .flat_map(|known| known.environment.clone()),
            );
        }
        match script.and_then(|script| executable::interpreter(script)) {
            Some(Interpreter::Named(name, arguments)) => {
                language.run.splice(..0, [name].into_iter().chain(arguments));
            }
            Some(Interpreter::System(words)) => {
                let through_env = words
                    .get(1)
                    .filter(|name| words[0].ends_with("/env") && !name.starts_with('-') && !name.contains('='));
                let installed = |name: &String| {
                    ["/usr/local/bin", "/usr/bin", "/bin"].iter().any(|folder| Path::new(folder).join(name).exists())
                };
                if let Some(name) = through_env.or(words.first()).filter(|name| !installed(name)) {
                    let error = Error::new(format!(
                        "its #! line asks for `{name}`, which is not installed for the whole system"
                    ));
                    return Err(BuildError::Unavailable(error.fix("install it, or add the language to ojgrade.toml")));
                }
            }
            None => {}
        }
        let toolchain = self.toolchains.of(&language).map_err(BuildError::Unavailable)?;
        Ok((language, toolchain))
    }

    fn compile(
        &self,
        sources: &Sources<'_>,
        language: &Language,
        toolchain: &Toolchain,
        runner: &mut Runner,
    ) -> Result<Draft> {
        let mut draft = Draft::new(self.cache)?;
        sources.files.iter().try_for_each(|(name, bytes)| draft.add(name, bytes.as_slice()))?;
        let each = language.build.iter().any(|word| word.contains("{source}"));
        let rounds: Vec<Option<&Path>> =
            if each { sources.compiled().into_iter().map(Some).collect() } else { vec![None] };
        for source in rounds.into_iter().filter(|_| !language.build.is_empty()) {
            let words = Words { sources, folder: Path::new(""), main_class: None, source };
            let launch = launch(language, toolchain, words.fill(&language.build));
            // Whatever fails with a prelude is built again without, so that no prelude can ever cost a `CE`.
            let quick = self
                .preludes
                .build_with(sources, toolchain, &launch, runner)?
                .filter(|outcome| outcome.usage.succeeded());
            let outcome: Outcome = quick.map_or_else(|| compiler::run(runner, &launch, &sources.files, None), Ok)?;
            if !outcome.usage.succeeded() {
                let complaint = compiler::complaint(&outcome, toolchain)?;
                self.check_toolchain(language, toolchain, runner)?;
                return Draft::of_error(self.cache, complaint);
            }
            // Tools keep their own caches in hidden folders.
            draft.take(&outcome, |name| !name.as_os_str().as_encoded_bytes().starts_with(b"."))?;
        }
        if language.family == Family::Java {
            match main_class(sources, &draft)? {
                Ok(class) => draft.notes.main_class = Some(class),
                Err(complaint) => return Draft::of_error(self.cache, complaint),
            }
        }
        Ok(draft)
    }

    /// A compiler that fails on everything must not cost anybody a `CE`, so it has to build an empty program too.
    pub fn check_toolchain(&self, language: &Language, toolchain: &Toolchain, runner: &mut Runner) -> Result<()> {
        let empty = language.family.empty_program().filter(|_| !language.build.is_empty());
        let Some(sources) = empty.and_then(|text| Sources::of_text(language, text)) else { return Ok(()) };
        self.checked.get(Digest::of_value(language), || {
            let words =
                Words { sources: &sources, folder: Path::new(""), main_class: None, source: Some(&sources.main) };
            let outcome =
                compiler::run(runner, &launch(language, toolchain, words.fill(&language.build)), &sources.files, None)?;
            if outcome.usage.succeeded() {
                return Ok(());
            }
            let cause = format!(
                "the {} toolchain cannot build even an empty program: {}",
                language.id,
                compiler::complaint(&outcome, toolchain)?
            );
            Err(Error::new(cause)
                .fix(format!("check [language.{}] in ojgrade.toml, or install {}", language.id, language.install)))
        })
    }
}

/// The class to run, or what is wrong with the program that there is none.
fn main_class(sources: &Sources<'_>, draft: &Draft) -> Result<Result<String, String>> {
    let read =
        |(name, path): (&'_ Path, PathBuf)| Ok((name.to_owned(), std::fs::read(&path).cannot("read it", &path)?));
    let classes: Vec<_> =
        draft.files().filter(|(name, _)| paths::extension(name) == "class").map(read).collect::<Result<_>>()?;
    let (stem, main_source) = (paths::stem(&sources.main), sources.text(&sources.main));
    let declared = java::declared_types(&main_source).into_iter().map(|(name, _)| name);
    let preferred: Vec<&str> =
        sources.entry.as_deref().into_iter().chain([stem.as_str(), "Main", "Solution"]).chain(declared).collect();
    Ok(java::main_class(&classes, &preferred))
}
