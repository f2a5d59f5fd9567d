//! Builds a staging once, and keeps the result in the cache.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::bench::{build_launches, launch};
use super::entry::{Draft, Entry, Link};
use super::once::Once;
use super::outside::Outside;
use super::prelude::{Preludes, prelude_of};
use super::probe::Toolchains;
use super::runnable::{Runnable, under_memory_limit};
use crate::files::cache::{Cache, Reuse};
use crate::files::paths;
use crate::language::{
    Language, Languages, Pays, Prelude, RUN_SCRIPT, SUPPORT, Staging, Start, Toolchain, profile, sanitizer,
};
use crate::model::{BuildError, Digest, Error, Profile, Program, ProgramKind, Result, Size, Tier};
use crate::sandbox::{Launch, Runner, noexec_mount};

/// What is started, word by word. `BUILD` stands for the folder that holds what the build left.
pub struct Commands {
    pub builds: Vec<Vec<String>>,
    pub run: Vec<String>,
}

pub struct Builder<'a> {
    pub languages: &'a Languages,
    pub toolchains: Toolchains<'a>,
    pub(super) cache: &'a Cache,
    pub(super) reuse: Reuse,
    pub(super) preludes: Preludes<'a>,
    pub(super) outside: Outside<'a>,
    /// Identical sources are built once, however many hand them in.
    built: Once<Result<Entry, BuildError>>,
    pub(super) checked: Once<Result<()>>,
    pub(super) starts: Once<Result<std::time::Duration>>,
}

impl<'a> Builder<'a> {
    /// `expected` are the programs that will be asked for, each with its number of cases. They tell what is worth preparing.
    pub fn new(languages: &'a Languages, cache: &'a Cache, expected: Vec<(&'a Program, usize)>) -> Self {
        let (toolchains, preludes, outside) =
            (Toolchains::new(cache), Preludes::new(cache, expected), Outside::new(cache.root()));
        Self {
            languages,
            toolchains,
            cache,
            reuse: Reuse::Stored,
            preludes,
            outside,
            built: Once::default(),
            checked: Once::default(),
            starts: Once::default(),
        }
    }

    /// With [`Reuse::Nothing`], a build that failed in an earlier run is tried again.
    pub fn reusing(self, reuse: Reuse) -> Self {
        Self { reuse, ..self }
    }

    /// The staging's commands as this machine runs them, and their tools.
    pub fn equipped(&self, staging: &Staging) -> Result<(Language, Arc<Toolchain>), BuildError> {
        let (mut commands, toolchain) = (staging.commands.clone(), self.toolchains.find(&staging.commands)?);
        sanitizer::check_machine(&commands)
            .and_then(|()| commands.rules().equip(&mut commands, staging, &toolchain))
            .and_then(|()| profile::apply(&mut commands, staging, &toolchain))
            .map_err(BuildError::Unavailable)?;
        Ok((commands, toolchain))
    }

    pub fn commands(&self, staging: &Staging, memory: Size) -> Result<Commands, BuildError> {
        let (commands, toolchain) = self.equipped(staging)?;
        let run =
            launch(&commands, &toolchain, staging.fill(&commands.run, Path::new("BUILD"), None, Some("MAIN_CLASS")));
        let words = |launch: Launch| launch.command.iter().map(|word| word.to_string_lossy().into_owned()).collect();
        let builds = build_launches(staging, &commands, &toolchain).into_iter().map(words).collect();
        Ok(Commands { builds, run: words(under_memory_limit(&run, memory)) })
    }

    /// The version of the toolchain for a staging, and a hash of it with the language's commands.
    pub fn describe_toolchain(&self, staging: &Staging) -> (Option<String>, Option<Digest>) {
        let Ok((commands, toolchain)) = self.equipped(staging) else { return (None, None) };
        (
            Some(toolchain.version.clone()).filter(|version| !version.is_empty()),
            Some(toolchain_hash(&commands, &toolchain)),
        )
    }

    pub fn build(&self, staging: &Staging, runner: &mut Runner) -> Result<Runnable, BuildError> {
        self.build_with(staging, Link::Usual, runner)
    }

    /// Builds by a shortcut where there is one. See [`Runnable::only_confirms`].
    pub fn build_quickly(&self, staging: &Staging, runner: &mut Runner) -> Result<Runnable, BuildError> {
        let link = if staging.language.rules().has_quick_build(staging) { Link::Quick } else { Link::Usual };
        self.build_with(staging, link, runner)
    }

    /// Makes what later builds of this program can share, however few they are.
    pub fn prepare_rebuilds(&self, staging: &Staging, runner: &mut Runner) {
        if let Some((prelude, (_, toolchain))) = prelude_of(staging).zip(self.equipped(staging).ok()) {
            let prelude = Prelude { pays: Pays::FromPrograms(0), ..*prelude };
            self.preludes.get(&prelude, (&staging.language, &toolchain), &self.outside, runner);
        }
    }

    /// Builds an empty program in the diagnose profile.
    pub fn check_sanitizers(&self, runner: &mut Runner) -> Result<()> {
        let language = self
            .languages
            .all()
            .filter(|language| language.rules().has_sanitizers())
            .min_by_key(|language| &language.id);
        let empty = language.and_then(|language| Staging::of_text(language, language.rules().empty_program()?));
        let staging = Staging { profile: Profile::Diagnose, ..empty.ok_or_else(|| Error::new("no language has any"))? };
        self.build(&staging, runner).map(drop).map_err(|error| error.to_error())
    }

    fn build_with(&self, staging: &Staging, link: Link, runner: &mut Runner) -> Result<Runnable, BuildError> {
        if staging.kind == ProgramKind::Answers {
            return Ok(Runnable::answers(
                staging.language.id.clone(),
                staging.working_files.clone(),
                staging.source_hash,
            ));
        }
        let ((commands, toolchain), rules) = (self.equipped(staging)?, staging.language.rules());
        self.check_mounts(staging, runner)?;
        let folders = self.outside.folders(&commands, &toolchain);
        // An unconfined compiler may have read what a confined one cannot, so the tier is part of the key.
        let machine = (toolchain.identity, folders, runner.sandbox().tier());
        let for_build = rules.for_build(staging);
        let built = for_build.as_ref().unwrap_or(staging);
        let key = Cache::key(&(
            built.digest_of(|_| true),
            &staging.second_build,
            staging.kind == ProgramKind::Library,
            &commands,
            machine,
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
            Ok(self.compile_either_way(built, (&commands, &toolchain), link, runner)?.publish(self.cache, free)?)
        })?;
        if let Some(error) = entry.notes.compile_error {
            return Err(BuildError::Compile(error));
        }
        self.runnable(staging, entry, (commands, &toolchain), key, runner)
    }

    pub(super) fn runnable(
        &self,
        staging: &Staging,
        entry: Entry,
        (commands, toolchain): (Language, &Toolchain),
        key: Digest,
        runner: &mut Runner,
    ) -> Result<Runnable, BuildError> {
        let (rules, folders) = (staging.language.rules(), self.outside.folders(&commands, toolchain));
        let inside = runner.sandbox().inside(&entry.folder).to_owned();
        let is_placed = |name: &Path| {
            (staging.runs_in_copy && !name.starts_with(SUPPORT))
                || staging.files.get(name).is_some_and(|file| file.is_placed)
        };
        let provided = staging.working_files.iter().filter(|_| !staging.runs_in_copy).cloned();
        let files = entry.files().filter(|file| is_placed(&file.name)).chain(provided).collect();
        let made: Vec<_> = entry.files().collect();
        let mut launch = Launch {
            folder: Some(entry.folder),
            free_start: self.free_start(staging, (&commands, toolchain), runner)?,
            starts_tasks_silently: rules.starts_tasks_silently(staging),
            ..launch(
                &commands,
                toolchain,
                staging.fill(&commands.run, &inside, None, entry.notes.main_class.as_deref()),
            )
        };
        if let Some((prelude, maker)) = rules.run_prelude(staging, &commands)
            && let Some(made) = self.preludes.get(prelude, (&maker, toolchain), &self.outside, runner)
            && prelude.apply.is_some_and(|apply| apply(&mut launch, staging, &made.folder))
        {
            launch.toolchain.push(made.folder);
        }
        let expects_runs = &|least| self.preludes.expects_runs(&commands, least);
        let start = Start { launch: &launch, toolchain, inside: &inside, programs: self.cache.root(), expects_runs };
        launch.forking = rules.forking(staging, &start);
        let resident = rules.resident_runs(staging, &made).and_then(|prelude| {
            let driver = self.preludes.get(prelude, (&staging.language, toolchain), &self.outside, runner)?.folder;
            let mut resident = launch.clone();
            resident.toolchain.push(driver.clone());
            prelude.apply?(&mut resident, staging, &driver).then_some(resident)
        });
        let outside_hash = Digest::of_value(&(folders, entry.notes.headers.hash));
        Ok(Runnable {
            launch,
            resident,
            inside,
            files,
            provided_hash: staging.provided_hash,
            identity: Digest::of_value(&(key, outside_hash, staging.provided_hash)),
            toolchain_hash: toolchain_hash(&commands, toolchain),
            outside_hash,
            uncaught: commands.uncaught,
            crash: commands.crash,
            language: commands.id,
            kind: staging.kind,
            source_hash: staging.source_hash,
            processes: commands.processes,
            extra_memory: commands.extra_memory,
            out_of_memory: commands.out_of_memory,
            opens: staging.opened_input(),
            habit: rules.habit(staging),
            own_files: staging.own_files(),
            rules,
            last_signal: None,
            warnings: entry.notes.warnings,
            coverage: entry.notes.coverage,
            link: entry.notes.link,
        })
    }

    /// Programs are executed from the cache, and a `build` script from a scratch folder.
    fn check_mounts(&self, staging: &Staging, runner: &Runner) -> Result<()> {
        let is_scripted = staging.entry.as_deref() == Some(RUN_SCRIPT);
        let from_cache = is_scripted || staging.commands.run.first().is_some_and(|word| word.contains('{'));
        let from_scratch = staging.project.is_some() || (is_scripted && !staging.commands.build.is_empty());
        let places = [
            from_cache.then(|| ("the cache", self.cache.root().to_owned(), "OJGRADE_CACHE_DIR")),
            (from_scratch && runner.sandbox().tier() != Tier::Full)
                .then(|| ("the temporary folder", std::env::temp_dir(), "TMPDIR")),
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

    fn compile_either_way(
        &self,
        staging: &Staging,
        (commands, toolchain): (&Language, &Toolchain),
        link: Link,
        runner: &mut Runner,
    ) -> Result<Draft, BuildError> {
        let draft = self.compile(staging, (commands, toolchain), link, runner);
        let has_failed = draft
            .as_ref()
            .map_or_else(|error| matches!(error, BuildError::Compile(_)), |draft| draft.notes.compile_error.is_some());
        let Some(build) = staging.second_build.clone().filter(|_| has_failed) else { return draft };
        let second = Staging { commands: Language { build, ..staging.commands.clone() }, ..staging.clone() };
        self.compile(&second, (&self.equipped(&second)?.0, toolchain), link, runner)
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
