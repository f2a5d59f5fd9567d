//! Measures the part of a program's start that it is not charged for.

use std::time::Duration;

use super::bench::launch;
use super::{Builder, compiler};
use crate::files::cache::{Cache, Reuse, Section};
use crate::files::text;
use crate::language::{Language, Staging, Toolchain};
use crate::model::{Error, Result};
use crate::sandbox::Runner;

/// A start takes longer on a busy machine, and that must not fall on the program.
const MARGIN: f64 = 1.5;

impl Builder<'_> {
    pub(super) fn free_start(
        &self,
        staging: &Staging,
        (commands, toolchain): (&Language, &Toolchain),
        runner: &mut Runner,
    ) -> Result<Duration> {
        let Some(start) = staging.language.rules().free_start(staging) else { return Ok(Duration::ZERO) };
        let key = Cache::key(&("start", &start.command, toolchain.identity, self.outside.folders(commands, toolchain)));
        self.starts.get(key, || {
            if let Some(stored) = self.cache.load(Section::Outputs, key).filter(|_| self.reuse == Reuse::Stored) {
                return Ok(stored);
            }
            let launch = launch(commands, toolchain, start.command.clone());
            let outcome = compiler::run(runner, &launch, &Staging::empty(commands), None)?;
            let seconds = text::lossless(&outcome.output).trim().parse().ok().map(|seconds: f64| seconds * MARGIN);
            let taken = seconds.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok()).ok_or_else(|| {
                let errors = text::lossless(outcome.errors.end());
                Error::new(format!("{} does not start: {}", start.what, errors.lines().last().unwrap_or_default()))
                    .fix("install it again")
            })?;
            self.cache.store(Section::Outputs, key, &taken);
            Ok(taken)
        })
    }
}
