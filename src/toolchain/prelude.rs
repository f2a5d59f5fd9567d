//! Makes a language's preludes when they pay, and keeps them in the cache.

use std::path::PathBuf;

use super::bench::Workbench;
use super::entry::{Draft, Entry};
use super::once::Once;
use super::outside::Outside;
use super::running_compilers::RunningCompilers;
use crate::files::cache::Cache;
use crate::files::text;
use crate::language::{Language, Pays, Prelude, Staging, Toolchain};
use crate::model::Program;
use crate::sandbox::{Launch, Runner};

/// From this many programs in a language, a compiler that stays makes up for its slower start.
const MANY_PROGRAMS: usize = 3;

pub struct Preludes<'a> {
    cache: &'a Cache,
    /// Each with the number of its cases.
    expected: Vec<(&'a Program, usize)>,
    made: Once<Option<Entry>>,
    pub(super) running: RunningCompilers,
}

/// The one that all of a build's sources can use.
pub fn prelude_of(staging: &Staging) -> Option<&'static Prelude> {
    let language = &staging.language;
    let mut each = staging.compiled().into_iter().map(|name| language.rules().prelude(language, &staging.text(name)));
    each.next().flatten().filter(|_| each.all(|other| other.is_some()))
}

impl<'a> Preludes<'a> {
    pub fn new(cache: &'a Cache, expected: Vec<(&'a Program, usize)>) -> Self {
        Self { cache, expected, made: Once::default(), running: RunningCompilers::default() }
    }

    /// Nothing, unless it is at hand or worth making. A build that can do without one does not wait for another thread to make it.
    pub fn get(
        &self,
        prelude: &Prelude,
        (language, toolchain): (&Language, &Toolchain),
        outside: &Outside<'_>,
        runner: &mut Runner,
    ) -> Option<Entry> {
        let machine =
            (toolchain.identity, toolchain.stamps, outside.folders(language, toolchain), runner.sandbox().tier());
        let key = Cache::key(&(prelude.name, language, machine));
        if matches!(prelude.pays, Pays::FromPrograms(1..)) && self.made.is_under_way(key) {
            return None;
        }
        let make = |key| {
            let mut draft = self.pays(prelude, language).then(|| Draft::new(self.cache).ok())??;
            let quickly =
                &|staging: &Staging, plain: &Launch, runner: &Runner| self.by_running_compiler(staging, plain, runner);
            let mut bench = Workbench {
                running: Some(quickly),
                language,
                toolchain,
                runner,
                draft: &mut draft,
                headers: Default::default(),
            };
            (prelude.make)(language, &mut bench)?;
            draft.notes.headers = outside.headers(bench.headers);
            draft.publish(self.cache, key).ok()
        };
        self.made.get(key, || Entry::find(self.cache, key, outside).map_or_else(make, Some))
    }

    /// It counts no further than `least`, since every build of a class may ask.
    pub fn expects_runs(&self, language: &Language, least: usize) -> bool {
        self.expected_in(language).flat_map(|(_, cases)| 0..*cases).take(least).count() == least
    }

    /// What the build `plain` makes, if a running compiler pays and can do it.
    pub fn by_running_compiler(
        &self,
        staging: &Staging,
        plain: &Launch,
        runner: &Runner,
    ) -> Option<Vec<(PathBuf, Vec<u8>)>> {
        let build = staging.language.rules().resident_build(staging, plain)?;
        self.expected_in(&staging.language).nth(MANY_PROGRAMS - 1)?;
        self.running.build(&build, runner.sandbox())
    }

    fn expected_in(&self, language: &Language) -> impl Iterator<Item = &(&'a Program, usize)> {
        self.expected.iter().filter(|(program, _)| language.is_source(program.name.as_ref().unwrap_or(&program.path)))
    }

    fn pays(&self, prelude: &Prelude, language: &Language) -> bool {
        let uses_it = |(program, _): &&(&Program, usize)| {
            text::read(&program.path).is_ok_and(|source| language.rules().prelude(language, &source).is_some())
        };
        match prelude.pays {
            Pays::FromPrograms(least) => self.expected_in(language).filter(uses_it).take(least).count() == least,
            Pays::FromRuns(least) => self.expects_runs(language, least),
        }
    }
}
