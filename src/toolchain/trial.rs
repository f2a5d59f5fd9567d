//! Builds of edited sources, which are made once and not kept.

use tempfile::TempDir;

use super::bench::build_launches;
use super::build::Builder;
use super::compile::{log, start_of};
use super::compiler;
use super::entry::Draft;
use super::runnable::Runnable;
use crate::language::Staging;
use crate::language::profile::LOG;
use crate::model::{BuildError, Digest};
use crate::sandbox::Runner;

/// Its files go away with it.
pub struct TrialBuild {
    pub runnable: Runnable,
    _folder: TempDir,
}

impl Builder<'_> {
    /// The error of a build that fails is all that the compiler said.
    pub fn build_for_trial(&self, staging: &Staging, runner: &mut Runner) -> Result<TrialBuild, BuildError> {
        let ((commands, toolchain), rules) = (self.equipped(staging)?, staging.language.rules());
        let for_build = rules.for_build(staging);
        let (built, mut draft) = (for_build.as_ref().unwrap_or(staging), Draft::new(self.cache)?);
        built.files.iter().try_for_each(|(name, file)| draft.add(name, file.bytes.as_slice()))?;
        self.prepare_rebuilds(built, runner);
        for mut launch in build_launches(built, &commands, &toolchain) {
            let resident = rules.resident_build(built, &launch).filter(|_| !built.has_own_build());
            if let Some(made) = resident.and_then(|build| self.preludes.running.attempt(&build, runner.sandbox())) {
                let made = made.map_err(BuildError::Compile)?;
                made.iter().try_for_each(|(name, content)| draft.add(name, content.as_slice()))?;
                continue;
            }
            self.apply_prelude(built, &toolchain, &mut launch, runner);
            launch.command.splice(..0, ["/bin/sh".into(), "-c".into(), format!("exec \"$0\" \"$@\" 2>{LOG}").into()]);
            let outcome = compiler::run(runner, &launch, built, None)?;
            if !outcome.usage.succeeded() {
                return Err(BuildError::Compile(log(&outcome, true)));
            }
            draft.take(&outcome, |name| !name.as_os_str().as_encoded_bytes().starts_with(b"."))?;
        }
        draft.notes.main_class = start_of(built, &commands, &draft)?;
        let key = Digest::of_value(&(built.digest_of(|_| true), &commands));
        let (entry, folder) = draft.unpublished(key);
        Ok(TrialBuild {
            runnable: self.runnable(staging, entry, (commands, &toolchain), key, runner)?,
            _folder: folder,
        })
    }
}
