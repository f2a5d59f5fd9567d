//! One build: its commands, by a shortcut where there is one, and what it has to leave.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use super::bench::{Workbench, build_launches, launch};
use super::build::Builder;
use super::compiler;
use super::entry::{Draft, Link};
use super::outside::listed_headers;
use super::prelude::prelude_of;
use crate::files::{paths, text};
use crate::language::profile::{self, LOG, SEEN};
use crate::language::{Language, Linking, PROGRAM, Staging, Toolchain};
use crate::model::{BuildError, Coverage, Digest, Error, IoContext, NamedFile, Profile, ProgramKind, Result};
use crate::sandbox::{Launch, Outcome, Runner, Scratch};

const LARGEST_LOG: u64 = 8 << 20;

impl Builder<'_> {
    /// A draft with a `compile_error` is a failure that may be stored.
    pub(super) fn compile(
        &self,
        staging: &Staging,
        (commands, toolchain): (&Language, &Toolchain),
        link: Link,
        runner: &mut Runner,
    ) -> Result<Draft, BuildError> {
        let (mut draft, mut headers) = (Draft::new(self.cache)?, BTreeSet::new());
        staging.files.iter().try_for_each(|(name, file)| draft.add(name, file.bytes.as_slice()))?;
        let failure = |complaint, headers| Ok(Draft::of_error(self.cache, complaint, self.outside.headers(headers))?);
        for launch in build_launches(staging, commands, toolchain) {
            // Whatever fails the quick way is built again as usual, so that no shortcut can cost a `CE` or word one.
            let quick = if staging.has_own_build() || staging.profile != Profile::Release {
                None
            } else if let Some(made) = self.preludes.by_running_compiler(staging, &launch, runner) {
                made.iter().try_for_each(|(name, content)| draft.add(name, content.as_slice()))?;
                continue;
            } else if link == Link::Quick {
                let mut bench = Workbench {
                    running: None,
                    language: commands,
                    toolchain,
                    runner,
                    draft: &mut draft,
                    headers: BTreeSet::new(),
                };
                commands.rules().build_quickly(staging, &launch, &mut bench)?.map(|outcome| (outcome, bench.headers))
            } else {
                self.with_prelude(staging, toolchain, &launch, runner)?
            };
            let (outcome, read) = match quick.filter(|(outcome, _)| outcome.usage.succeeded()) {
                Some(built) => {
                    draft.notes.link = link;
                    built
                }
                None => {
                    let outcome = compiler::run(runner, &launch, staging, None)?;
                    let read = listed_headers(&outcome);
                    (outcome, read)
                }
            };
            headers.extend(read);
            let log = log(&outcome, staging.profile != Profile::Release);
            draft.notes.warnings.extend(profile::warnings(&log, staging));
            if !outcome.usage.succeeded() {
                let complaint = compiler::complaint(&outcome, toolchain)?;
                let is_changed =
                    staging.project.is_some() || staging.manifest.is_some() || staging.second_build.is_some();
                self.check_toolchain(if is_changed { &staging.language } else { commands }, toolchain, runner)?;
                // No list names the header that is missing, so a stored failure would outlast its installation.
                let lacks_file =
                    ["No such file", "file not found"].iter().any(|phrase| outcome.errors.mentions(phrase));
                return if lacks_file { Err(BuildError::Compile(complaint)) } else { failure(complaint, headers) };
            }
            // Tools keep their own caches in hidden folders.
            draft.take(&outcome, |name| !name.as_os_str().as_encoded_bytes().starts_with(b"."))?;
            draft.notes.coverage = coverage(&log, staging, &draft);
        }
        match start_of(staging, commands, &draft) {
            Ok(class) => (draft.notes.main_class, draft.notes.headers) = (class, self.outside.headers(headers)),
            Err(BuildError::Compile(complaint)) => return failure(complaint, headers),
            Err(error) => return Err(error),
        }
        Ok(draft)
    }

    /// Runs the build `plain` with a prelude, if one suits. Also gives the outside headers that either has read.
    fn with_prelude(
        &self,
        staging: &Staging,
        toolchain: &Toolchain,
        plain: &Launch,
        runner: &mut Runner,
    ) -> Result<Option<(Outcome, BTreeSet<PathBuf>)>> {
        let (language, prelude) = (&staging.language, prelude_of(staging));
        let entry =
            prelude.and_then(|prelude| self.preludes.get(prelude, (language, toolchain), &self.outside, runner));
        let Some((prelude, entry)) = prelude.zip(entry) else { return Ok(None) };
        let (inside, mut launch) =
            (runner.sandbox().inside(&entry.folder), Launch { folder: Some(entry.folder.clone()), ..plain.clone() });
        if prelude.apply.is_some_and(|apply| !apply(&mut launch, staging, inside)) {
            return Ok(None);
        }
        let copy = |scratch: &Scratch| {
            entry.files().try_for_each(|NamedFile { name, path }| {
                scratch.put(&name, File::open(&path).cannot("read it", &path)?)
            })
        };
        let outcome = compiler::run(runner, &launch, staging, prelude.apply.is_none().then_some(&copy))?;
        let read = listed_headers(&outcome).into_iter().filter(|header| !header.starts_with(inside));
        Ok(Some((outcome, read.chain(entry.notes.headers.paths.iter().cloned()).collect())))
    }

    /// Has a build use a prelude from its own folder, if one suits.
    pub(super) fn apply_prelude(
        &self,
        staging: &Staging,
        toolchain: &Toolchain,
        plain: &mut Launch,
        runner: &mut Runner,
    ) {
        let Some((prelude, apply)) = prelude_of(staging).and_then(|prelude| Some((prelude, prelude.apply?))) else {
            return;
        };
        if let Some(entry) = self.preludes.get(prelude, (&staging.language, toolchain), &self.outside, runner) {
            let mut launch = Launch { folder: Some(entry.folder.clone()), ..plain.clone() };
            if apply(&mut launch, staging, runner.sandbox().inside(&entry.folder)) {
                *plain = launch;
            }
        }
    }

    /// A compiler that fails on everything must not cost anybody a `CE`, so it has to build an empty program too.
    pub fn check_toolchain(&self, language: &Language, toolchain: &Toolchain, runner: &mut Runner) -> Result<()> {
        let empty = language.rules().empty_program().filter(|_| !language.build.is_empty());
        let Some(staging) = empty.and_then(|text| Staging::of_text(language, text)) else { return Ok(()) };
        self.checked.get(Digest::of_value(language), || {
            let command = staging.fill(&language.build, Path::new(""), Some(&staging.main), None);
            let outcome = compiler::run(runner, &launch(language, toolchain, command), &staging, None)?;
            if outcome.usage.succeeded() {
                return Ok(());
            }
            let Language { id, install, .. } = language;
            let cause = format!("the {id} toolchain cannot build even an empty program: {}", compiler::complaint(&outcome, toolchain)?);
            Err(Error::new(cause).fix(format!("check any --flag, and [language.{id}] and its `flags` in problem.toml and ojgrade.toml, or install {install}")))
        })
    }
}

/// Fails unless the build has left what a run starts. Gives the class, where that is what it starts.
pub(super) fn start_of(staging: &Staging, commands: &Language, built: &Draft) -> Result<Option<String>, BuildError> {
    if staging.kind != ProgramKind::Standalone {
        return Ok(None);
    }
    let files = built.files();
    let is_absent = |name: &str| files.iter().all(|file| file.name != paths::tidy(Path::new(name)));
    let own_run = staging.project.as_ref().and_then(|project| project.run.as_ref()?.first());
    if let Some(word) = own_run.filter(|word| word.contains('/') && !word.starts_with(['/', '{']) && is_absent(word)) {
        return Err(BuildError::Compile(format!("the build did not make {word}, which is the program to run")));
    }
    let runs = |placeholder: &str| commands.run.iter().any(|word| word == placeholder);
    if staging.has_own_build() && runs("{program}") && is_absent(PROGRAM) {
        let error = Error::new("the problem's `build` made no file named `program`");
        return Err(error.fix("set `run` to what it makes, as in run = [\"./wc\"]").into());
    }
    if runs("{main_class}") { commands.rules().main_class(staging, &files) } else { Ok(None) }
}

/// All that the compiler printed.
pub(super) fn log(outcome: &Outcome, has_file: bool) -> String {
    let mut log = outcome.errors.start.clone();
    let scratch = outcome.scratch.as_ref().filter(|_| has_file);
    if let Some(file) = scratch.and_then(|scratch| scratch.take(Path::new(LOG))) {
        file.take(LARGEST_LOG).read_to_end(&mut log).ok();
    }
    text::lossless(&log)
}

/// A source that the stand-ins did not see may just be a draft. It is in the program if a binary holds its name.
fn coverage(log: &str, staging: &Staging, built: &Draft) -> Coverage {
    if staging.profile == Profile::Release || profile::is_direct(&staging.commands) {
        return Coverage::Whole;
    }
    let commands: Vec<&str> = log.lines().filter(|line| line.starts_with(SEEN)).collect();
    let binaries = || {
        let made = built.files().into_iter().filter(|file| !staging.files.contains_key(&file.name));
        made.filter_map(|file| std::fs::read(file.path).ok()).filter(|bytes| bytes.starts_with(b"\x7fELF"))
    };
    let compiled = staging.compiled();
    let escaped = staging.own().filter(|(name, _)| staging.language.is_source(name)).find(|(path, _)| {
        let name = paths::file_name(path);
        let is_unseen =
            staging.language.linking() == Linking::ByHeader && !commands.iter().any(|line| line.contains(&name));
        let symbol = format!("{name}\0");
        is_unseen
            && compiled.contains(&path.as_path())
            && binaries().any(|bytes| memchr::memmem::find(&bytes, symbol.as_bytes()).is_some())
    });
    match escaped {
        Some((_, origin)) => Coverage::Without(origin.name.clone()),
        None if commands.is_empty() => Coverage::Nothing,
        None => Coverage::Whole,
    }
}
