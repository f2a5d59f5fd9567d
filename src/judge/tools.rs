//! Runs generators and input validators.

use std::ffi::OsString;
use std::io::Read;
use std::path::{Path, PathBuf};

use super::execute::sealed;
use super::judges::tool_bounds;
use super::protocol;
use crate::files::text;
use crate::model::{Problem, Result};
use crate::sandbox::{Request, Runner};
use crate::toolchain::Runnable;

fn words(arguments: &[String]) -> Vec<OsString> {
    arguments.iter().map(OsString::from).collect()
}

/// Hands what a generator made to `keep`: the first of `files` that it wrote, else its standard output.
pub fn generate<T>(
    runner: &mut Runner,
    problem: &Problem,
    generator: &Runnable,
    arguments: &[String],
    files: &[PathBuf],
    mut keep: impl FnMut(&mut dyn Read) -> Result<T>,
) -> Result<T> {
    let (launch, bounds) =
        (generator.launch(problem.tools.memory), tool_bounds(problem.tools.time, problem.tools.memory, generator));
    let request = Request::new(&launch, bounds);
    let mut running = runner.start(Request { arguments: &words(arguments), furnish: Some(&|_| Ok(())), ..request })?;
    let printed = keep(&mut running)?;
    let outcome = running.finish()?;
    let fault = match protocol::ended_well(&outcome) {
        Ok(0) => {
            let written = files.iter().find_map(|name| outcome.scratch.as_ref()?.take(name));
            if let (None, Some(name), true) = (&written, files.first(), outcome.output.is_empty()) {
                return Err(protocol::failure(
                    &format!("the generator wrote neither {} nor any output", name.display()),
                    &outcome,
                ));
            }
            return written.map_or(Ok(printed), |mut file| keep(&mut file));
        }
        Ok(status) => format!("exited with status {status}"),
        Err(fault) => fault,
    };
    Err(protocol::failure(&format!("the generator {fault}"), &outcome))
}

/// A validator's complaint about an input, if it has one. `valid` are the statuses by which it accepts.
pub fn validate(
    runner: &mut Runner,
    problem: &Problem,
    validator: &Runnable,
    valid: &[i32],
    arguments: &[String],
    input: &Path,
) -> Result<Option<String>> {
    let (launch, bounds) =
        (validator.launch(problem.tools.memory), tool_bounds(problem.tools.time, problem.tools.memory, validator));
    let stdin = Some(sealed(input, problem.contents.inputs)?);
    let outcome = runner.run(Request { arguments: &words(arguments), stdin, ..Request::new(&launch, bounds) })?;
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
