//! Makes the inputs and answers that a package describes instead of storing.

use std::collections::BTreeMap;
use std::io::{self, Read};
use std::path::Path;

use serde::de::IgnoredAny;

use super::outputs;
use super::programs::{OwnProgram, StoredRun};
use crate::files::cache::Cache;
use crate::files::settings::parse_yaml;
use crate::files::text;
use crate::judge::tools::{Call, Made};
use crate::model::{Case, Digest, Error, IoContext, Problem, Recipe, Result};
use crate::sandbox::Runner;

/// Runs a program only for what the cache lacks. What it returns are hashes of [`outputs`].
pub struct Maker<'a> {
    pub problem: &'a Problem,
    pub program: &'a OwnProgram,
    pub cache: &'a Cache,
}

impl Maker<'_> {
    /// The input, and the answer if the generator writes one.
    pub fn generate(&self, recipe: &Recipe, runner: &mut Runner) -> Result<(Digest, Option<Digest>)> {
        let [input_key, answer_key] = ["input", "answer"].map(|part| Digest::of_value(&(part, recipe.digest())));
        if let (Some(Some(input)), Some(answer)) = (self.stored(input_key), self.stored(answer_key)) {
            return Ok((input, answer));
        }
        let mut made = self.run(Call { arguments: &recipe.arguments, ..Call::default() }, runner)?;
        for arguments in &recipe.retries {
            if !made.gave_up() {
                break;
            }
            made = self.run(Call { arguments, ..Call::default() }, runner)?;
        }
        let answer = recipe.answer_file.as_ref().and_then(|name| made.file(name));
        let settings = recipe.late_settings.as_ref().and_then(|(name, keys)| Some((name, made.file(name)?, keys)));
        let input = made.input(&recipe.files, |stream| outputs::keep(self.cache, stream))?;
        settings.map_or(Ok(()), |(name, file, keys)| refuse_keys(name, file, keys))?;
        let answer = answer.map(|mut file| outputs::keep(self.cache, &mut file)).transpose()?;
        self.store(answer_key, answer);
        self.store(input_key, Some(input));
        Ok((input, answer))
    }

    /// What it prints for a case, whose input is the file `input`.
    pub fn answer(&self, case: &Case, input: &Path, runner: &mut Runner) -> Result<Digest> {
        let own = case.particulars();
        let call = Call { arguments: &own.arguments, input: Some(input), files: &own.files };
        let key = call.key(text::hash_of(input, self.problem.contents.inputs)?)?;
        if let Some(Some(answer)) = self.stored(key) {
            return Ok(answer);
        }
        let answer = self.run(call, runner)?.output(&format!("the solution {}", self.program.name))?;
        self.store(key, Some(answer));
        Ok(answer)
    }

    fn run(&self, call: Call<'_>, runner: &mut Runner) -> Result<Made<Digest>> {
        call.make(runner, self.problem, &self.program.builds.own, |stream| outputs::keep(self.cache, stream))
    }

    /// The outer `None` is a miss, and the inner one an earlier run that made no such thing.
    fn stored(&self, key: Digest) -> Option<Option<Digest>> {
        let output = self.program.runs.get(key)?.output;
        output.is_none_or(|hash| outputs::is_intact(self.cache, hash)).then_some(output)
    }

    fn store(&self, key: Digest, output: Option<Digest>) {
        self.program.runs.append(key, &StoredRun { output, ..StoredRun::default() });
    }
}

fn refuse_keys(name: &Path, file: impl Read, keys: &[&str]) -> Result<()> {
    let settings: BTreeMap<String, IgnoredAny> = parse_yaml(name, &io::read_to_string(file).cannot("read it", name)?)?;
    keys.iter().find(|key| settings.contains_key(**key)).map_or(Ok(()), |key| {
        let cause = format!("`{key}` in a {} that the generator writes is not supported", name.display());
        Err(Error::new(cause).fix("state it beside the generator's command, or store the case in the package"))
    })
}
