//! Builds sources once, and keeps the result in the cache.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::command::{Words, launch};
use super::entry::{Draft, Entry};
use super::family::Family;
use super::linker::{Link, QuickLinker};
use super::once::Once;
use super::outside::{Outside, listed_headers};
use super::prelude::Preludes;
use super::probe::Toolchain;
use super::sources::files::{DRIVER_FOLDER, Manifest};
use super::{
    BuildError, Language, Languages, Runnable, Sources, Toolchains, commands, compiler, forking, java, profile,
};
use crate::files::cache::{Cache, Reuse};
use crate::files::paths;
use crate::model::{Digest, Error, IoContext, NamedFile, Profile, Program, ProgramKind, Result, Tier};
use crate::sandbox::{Launch, Runner, noexec_mount};

pub struct Builder<'a> {
    pub languages: &'a Languages,
    pub toolchains: Toolchains<'a>,
    pub(super) cache: &'a Cache,
    pub(super) reuse: Reuse,
    preludes: Preludes<'a>,
    linker: QuickLinker,
    pub(super) outside: Outside<'a>,
    /// Identical sources are built once, however many hand them in.
    built: Once<Result<Entry, BuildError>>,
    checked: Once<Result<()>>,
}

impl<'a> Builder<'a> {
    /// `expected` are the programs that will be asked for, each with its number of cases. They tell what is worth preparing.
    pub fn new(languages: &'a Languages, cache: &'a Cache, expected: Vec<(&'a Program, usize)>) -> Self {
        let (toolchains, preludes) = (Toolchains::new(cache), Preludes::new(cache, expected));
        Self {
            languages,
            toolchains,
            cache,
            reuse: Reuse::Stored,
            preludes,
            linker: QuickLinker::default(),
            outside: Outside::new(cache.root()),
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
        let Ok((language, toolchain)) = commands::for_sources(sources, self.languages, &self.toolchains) else {
            return (None, None);
        };
        let hash = toolchain_hash(&language, &toolchain);
        (Some(toolchain.version.clone()).filter(|version| !version.is_empty()), Some(hash))
    }

    pub fn build(&self, sources: &Sources<'_>, runner: &mut Runner) -> Result<Runnable, BuildError> {
        self.build_with(sources, Link::Usual, runner)
    }

    /// Builds by a shortcut where there is one. See [`Runnable::only_confirms`].
    pub fn build_quickly(&self, sources: &Sources<'_>, runner: &mut Runner) -> Result<Runnable, BuildError> {
        let is_plain_c = sources.language.family == Family::C && sources.language.is_source(Path::new("a.c"));
        let link = if is_plain_c && !sources.has_own_build() { Link::Quick } else { Link::Usual };
        self.build_with(sources, link, runner)
    }

    fn build_with(&self, sources: &Sources<'_>, link: Link, runner: &mut Runner) -> Result<Runnable, BuildError> {
        if sources.kind == ProgramKind::Answers {
            return Ok(Runnable::answers(sources.language.id.clone(), sources.working_files.clone(), sources.digest()));
        }
        let (language, toolchain) = commands::for_sources(sources, self.languages, &self.toolchains)?;
        self.check_mounts(sources, &language, runner)?;
        let (source_hash, folders) = (sources.digest(), self.outside.folders(&language, &toolchain));
        // An unconfined compiler may have read what a confined one cannot, so the tier is part of the key.
        let key = Cache::key(&(
            sources.digest_of(|_| true),
            &sources.manifest,
            sources.kind == ProgramKind::Library,
            &language,
            toolchain.identity,
            folders,
            runner.sandbox().tier(),
        ));
        let place = Digest::of_value(&(key, link));
        let entry = self.built.get(place, || {
            let free = match Entry::find(self.cache, place, &self.outside) {
                Ok(entry) if entry.notes.compile_error.is_some() && self.reuse == Reuse::Nothing => {
                    entry.discard(self.cache)
                }
                Ok(entry) => return Ok(entry),
                Err(free) => free,
            };
            Ok(self.compile_in_any_edition(sources, &language, &toolchain, link, runner)?.publish(self.cache, free)?)
        })?;
        let outside_hash = Digest::of_value(&(folders, entry.notes.headers.hash));
        if let Some(error) = entry.notes.compile_error {
            return Err(BuildError::Compile(error));
        }

        let inside = runner.sandbox().inside(&entry.folder).to_owned();
        let words = Words { sources, folder: &inside, main_class: entry.notes.main_class.as_deref(), source: None };
        let is_copied = sources.project.is_some() && sources.kind == ProgramKind::Standalone;
        let copied =
            || entry.names.iter().map(|name| NamedFile { name: name.clone(), path: entry.folder.join(name) }).collect();
        let files = if is_copied { copied() } else { sources.files_for_runs(&entry.folder) };
        let mut launch = Launch {
            folder: Some(entry.folder),
            starts_tasks_silently: sources.starts_tasks_silently(),
            ..launch(&language, &toolchain, words.fill(&language.run))
        };
        let expects_runs = |least| self.preludes.expects_runs(&language, least);
        launch.forking = forking::of(sources, &toolchain, &launch, &inside, self.cache.root(), expects_runs);
        self.preludes.start_sooner(&mut launch, sources, (&language, &toolchain), &self.outside, runner);
        Ok(Runnable {
            launch,
            inside,
            files,
            provided_hash: sources.provided_hash,
            identity: Digest::of_value(&(key, outside_hash, sources.provided_hash)),
            toolchain_hash: toolchain_hash(&language, &toolchain),
            outside_hash,
            uncaught: language.uncaught,
            crash: language.crash,
            language: language.id,
            kind: sources.kind,
            source_hash,
            processes: language.processes,
            extra_memory: language.extra_memory,
            out_of_memory: language.out_of_memory,
            file_names: sources
                .files
                .keys()
                .filter(|name| !name.starts_with(DRIVER_FOLDER))
                .filter_map(|name| Some(name.file_name()?.to_str()?.to_owned()))
                .collect(),
            opens: sources.opened_input(),
            habit: sources.habit(),
            own_files: sources.own_files(),
            family: language.family,
            last_signal: None,
            warnings: entry.notes.warnings,
            coverage: entry.notes.coverage,
            link: entry.notes.link,
        })
    }

    /// Programs are executed from the cache, and a `build` script from a scratch folder.
    fn check_mounts(&self, sources: &Sources<'_>, language: &Language, runner: &Runner) -> Result<()> {
        let runs_from_cache = sources.is_scripted() || language.run.first().is_some_and(|word| word.contains('{'));
        let runs_from_scratch = (sources.project.is_some() || (sources.is_scripted() && !language.build.is_empty()))
            && runner.sandbox().tier() != Tier::Full;
        let places = [
            runs_from_cache.then(|| ("the cache", self.cache.root().to_owned(), "OJGRADE_CACHE_DIR")),
            runs_from_scratch.then(|| ("the temporary folder", std::env::temp_dir(), "TMPDIR")),
        ];
        for (what, folder, variable) in places.into_iter().flatten() {
            if let Some(mount) = noexec_mount(&folder) {
                let cause =
                    format!("{what} is on {}, which is mounted noexec, so no program can run from it", mount.display());
                return Err(Error::new(cause).fix(format!("set {variable} to a folder on another mount")));
            }
        }
        Ok(())
    }

    /// The usual edition of Rust comes first, since a program that it takes may not suit the one that Cargo wrote down.
    fn compile_in_any_edition(
        &self,
        sources: &Sources<'_>,
        language: &Language,
        toolchain: &Toolchain,
        link: Link,
        runner: &mut Runner,
    ) -> Result<Draft, BuildError> {
        let draft = self.compile(sources, language, toolchain, link, runner);
        let has_failed = draft
            .as_ref()
            .map_or_else(|error| matches!(error, BuildError::Compile(_)), |draft| draft.notes.compile_error.is_some());
        let Some(Manifest::Edition(edition)) = sources.manifest.as_ref().filter(|_| has_failed) else { return draft };
        let mut own = language.clone();
        own.build
            .iter_mut()
            .filter(|word| *word == "--edition=2021")
            .for_each(|word| *word = format!("--edition={edition}"));
        self.compile(sources, &own, toolchain, link, runner)
    }

    fn compile(
        &self,
        sources: &Sources<'_>,
        language: &Language,
        toolchain: &Toolchain,
        link: Link,
        runner: &mut Runner,
    ) -> Result<Draft, BuildError> {
        let (mut draft, mut headers) = (Draft::new(self.cache)?, BTreeSet::new());
        sources.files.iter().try_for_each(|(name, bytes)| draft.add(name, bytes.as_slice()))?;
        let has_own_build = sources.project.as_ref().is_some_and(|project| project.build.is_some());
        let each = language.build.iter().any(|word| word.contains("{source}"));
        let rounds: Vec<Option<&Path>> =
            if each { sources.compiled().into_iter().map(Some).collect() } else { vec![None] };
        for source in rounds.into_iter().filter(|_| !language.build.is_empty()) {
            let words = Words { sources, folder: Path::new(""), main_class: None, source };
            let mut launch = launch(language, toolchain, words.fill(&language.build));
            launch.command.extend(sources.own_flags().into_iter().filter(|_| !has_own_build).map(Into::into));
            if sources.profile == Profile::Release
                && !has_own_build
                && language.build.first().is_some_and(|tool| !tool.starts_with('/'))
            {
                launch.command.splice(1..1, profile::telling_flags(language, toolchain).iter().map(Into::into));
            }
            compiler::search_headers(&mut launch, sources);
            // Whatever fails the quick way is built again as usual, so that no shortcut can cost a `CE` or word one.
            let quick = if has_own_build || sources.profile != Profile::Release {
                None
            } else if link == Link::Quick {
                let outcome = self.linker.build_with(sources, toolchain, &launch, runner)?;
                outcome.filter(|outcome| outcome.usage.succeeded()).map(|outcome| {
                    draft.notes.link = Link::Quick;
                    let read = listed_headers(&outcome);
                    (outcome, read)
                })
            } else {
                self.preludes.build_with(sources, toolchain, &launch, &self.outside, runner)?
            };
            let (outcome, read) = match quick.filter(|(outcome, _)| outcome.usage.succeeded()) {
                Some(built) => built,
                None => {
                    let outcome = compiler::run(runner, &launch, &sources.files, None)?;
                    let read = listed_headers(&outcome);
                    (outcome, read)
                }
            };
            headers.extend(read);
            let log = profile::log(&outcome, sources);
            draft.notes.warnings.extend(profile::warnings(&log, sources));
            if !outcome.usage.succeeded() {
                let complaint = compiler::complaint(&outcome, toolchain)?;
                let is_changed = sources.project.is_some() || sources.manifest.is_some();
                self.check_toolchain(if is_changed { &sources.language } else { language }, toolchain, runner)?;
                // No list names the header that is missing, so a stored failure would outlast its installation.
                if ["No such file", "file not found"].iter().any(|phrase| outcome.errors.mentions(phrase)) {
                    return Err(BuildError::Compile(complaint));
                }
                return Ok(Draft::of_error(self.cache, complaint, self.outside.headers(headers))?);
            }
            // Tools keep their own caches in hidden folders.
            draft.take(&outcome, |name| !name.as_os_str().as_encoded_bytes().starts_with(b"."))?;
            draft.notes.coverage = profile::coverage(&log, sources, &draft);
        }
        draft.notes.headers = self.outside.headers(headers);
        let own_run = sources.project.as_ref().and_then(|project| project.run.as_ref());
        let wanted =
            own_run.and_then(|run| run.first()).filter(|word| word.contains('/') && !word.starts_with(['/', '{']));
        let is_absent = |word: &&String| !draft.files().any(|(name, _)| name == paths::tidy(Path::new(word)));
        if let Some(word) = wanted.filter(|_| sources.kind == ProgramKind::Standalone).filter(is_absent) {
            return Ok(Draft::of_error(
                self.cache,
                format!("the build did not make {word}, which is the program to run"),
                draft.notes.headers,
            )?);
        }
        let lacks_program = language.run.iter().any(|word| word == "{program}")
            && !draft.files().any(|(name, _)| name == Path::new("program"));
        if has_own_build && sources.kind == ProgramKind::Standalone && lacks_program {
            return Err(Error::new("the problem's `build` made no file named `program`")
                .fix("set `run` to what it makes, as in run = [\"./wc\"]")
                .into());
        }
        if language.run.iter().any(|word| word == "{main_class}")
            && language.family == Family::Java
            && sources.kind == ProgramKind::Standalone
        {
            match main_class(sources, &draft)? {
                Ok(class) => draft.notes.main_class = Some(class),
                Err(complaint) => return Ok(Draft::of_error(self.cache, complaint, draft.notes.headers)?),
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
            Err(Error::new(cause).fix(format!(
                "check any --flag, and [language.{}] and its `flags` in problem.toml and ojgrade.toml, or install {}",
                language.id, language.install
            )))
        })
    }
}

/// Results files hold this, so what goes into it has to stay the same.
fn toolchain_hash(language: &Language, toolchain: &Toolchain) -> Digest {
    // The files that flags name count by their content, wherever the workspace lies.
    let placeless = |word: &String| {
        let is_named = |path: &PathBuf| word.find('/').is_some_and(|start| path.starts_with(&word[start..]));
        if language.headers.iter().chain(&language.libraries).any(is_named) {
            paths::file_name(Path::new(word))
        } else {
            word.clone()
        }
    };
    let build: Vec<String> = language.build.iter().map(placeless).collect();
    Digest::of_value(&(build, &language.run, &language.environment, toolchain.identity))
}

/// The class to run, or what is wrong with the program that there is none.
fn main_class(sources: &Sources<'_>, draft: &Draft) -> Result<Result<String, String>> {
    let read =
        |(name, path): (&'_ Path, PathBuf)| Ok((name.to_owned(), std::fs::read(&path).cannot("read it", &path)?));
    let classes: Vec<_> =
        draft.files().filter(|(name, _)| paths::extension(name) == "class").map(read).collect::<Result<_>>()?;
    let (stem, main_source) = (paths::stem(&sources.main), sources.text(&sources.main));
    let declared = java::declared_types(&main_source).into_iter().map(|(name, _)| name);
    let provided = if sources.provided.entry.is_some() { java::qualified_types(&main_source) } else { Vec::new() };
    let preferred: Vec<&str> = provided
        .iter()
        .map(String::as_str)
        .chain(sources.entry.as_deref())
        .chain([stem.as_str(), "Main", "Solution"])
        .chain(declared)
        .collect();
    Ok(java::main_class(&classes, &preferred))
}
