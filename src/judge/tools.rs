//! Runs generators, input validators, and programs that make answers.

use std::ffi::OsString;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use super::execute::sealed;
use super::judges::tool_bounds;
use super::protocol;
use crate::files::text;
use crate::model::{Content, Digest, NamedFile, Problem, Result};
use crate::sandbox::{Outcome, Request, Runner, Running, Scratch};
use crate::toolchain::Runnable;

/// What one run of a tool is given.
#[derive(Clone, Copy, Default)]
pub struct Call<'a> {
    pub arguments: &'a [String],
    /// On standard input.
    pub input: Option<&'a Path>,
    /// In its working folder, over the program's own.
    pub files: &'a [NamedFile],
}

impl Call<'_> {
    fn start<'r>(self, runner: &'r mut Runner, problem: &Problem, program: &Runnable) -> Result<Running<'r>> {
        let (launch, bounds) =
            (program.launch(problem.tools.memory), tool_bounds(problem.tools.time, problem.tools.memory, program));
        let arguments: Vec<OsString> = self.arguments.iter().map(OsString::from).collect();
        let furnish = |scratch: &Scratch| {
            let mut files = program.files.iter().chain(self.files);
            files.try_for_each(|file| scratch.put(&file.name, text::open(&file.path, Content::Bytes)?))
        };
        let stdin = self.input.map(|input| sealed(input, problem.contents.inputs)).transpose()?;
        runner.start(Request { arguments: &arguments, stdin, furnish: Some(&furnish), ..Request::new(&launch, bounds) })
    }

    /// Tells it from the same program's other calls, where its input has this hash.
    pub fn key(self, input: Digest) -> Result<Digest> {
        let hashed =
            |file: &NamedFile| Ok((file.name.clone().into_os_string(), text::hash_of(&file.path, Content::Bytes)?));
        let files: Vec<_> = self.files.iter().map(hashed).collect::<Result<_>>()?;
        Ok(Digest::of_value(&(input, self.arguments, files)))
    }

    /// Runs a program that makes something, and hands its standard output to `keep`.
    pub fn make<T>(
        self,
        runner: &mut Runner,
        problem: &Problem,
        program: &Runnable,
        keep: impl FnOnce(&mut dyn Read) -> Result<T>,
    ) -> Result<Made<T>> {
        let mut running = self.start(runner, problem, program)?;
        let printed = keep(&mut running)?;
        Ok(Made { printed, outcome: running.finish()? })
    }
}

/// A finished run. Its files are there until its runner's next one.
pub struct Made<T> {
    printed: T,
    outcome: Outcome,
}

impl<T> Made<T> {
    /// Whether it failed without meeting any limit.
    pub fn gave_up(&self) -> bool {
        self.outcome.usage.breach.is_none() && !self.outcome.usage.succeeded()
    }

    pub fn file(&self, name: &Path) -> Option<File> {
        self.outcome.scratch.as_ref()?.take(name)
    }

    /// What it printed, if it ended well. `role` is what to call it otherwise.
    pub fn output(self, role: &str) -> Result<T> {
        let fault = match protocol::ended_well(&self.outcome) {
            Ok(0) => return Ok(self.printed),
            Ok(status) => format!("exited with status {status}"),
            Err(fault) => fault,
        };
        Err(protocol::failure(&format!("{role} {fault}"), &self.outcome))
    }

    /// A generator's input: the first of `files` that it wrote, else its standard output.
    pub fn input(self, files: &[PathBuf], keep: impl FnOnce(&mut dyn Read) -> Result<T>) -> Result<T> {
        let written = files.iter().find_map(|name| self.file(name));
        let lacking = files.first().filter(|_| written.is_none() && self.outcome.output.is_empty()).map(|name| {
            protocol::failure(&format!("the generator wrote neither {} nor any output", name.display()), &self.outcome)
        });
        let printed = self.output("the generator")?;
        lacking.map_or_else(|| written.map_or(Ok(printed), |mut file| keep(&mut file)), Err)
    }
}

/// A validator's complaint about an input, if it has one. `valid` are the statuses by which it accepts.
pub fn validate(
    runner: &mut Runner,
    problem: &Problem,
    validator: &Runnable,
    valid: &[i32],
    call: Call<'_>,
) -> Result<Option<String>> {
    let outcome = call.start(runner, problem, validator)?.finish()?;
    let last_words =
        || protocol::message_of(&text::lossless(text::tail(&[&outcome.output, outcome.errors.end()].concat(), 400)));
    match (protocol::ended_well(&outcome), outcome.usage.breach) {
        (Ok(status), _) if valid.contains(&status) => Ok(None),
        (Ok(status), _) => Ok(Some(last_words().unwrap_or_else(|| format!("it exited with status {status}")))),
        // A failed assertion is how many validators reject.
        (Err(fault), None) => Ok(Some(last_words().unwrap_or(fault))),
        (Err(fault), Some(_)) => Err(protocol::failure(&format!("the validator {fault}"), &outcome)),
    }
}
