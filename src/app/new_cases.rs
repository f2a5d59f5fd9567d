//! Stores inputs that a search has found, with their answers.

use std::path::{Path, PathBuf};

use super::workspace::Workspace;
use crate::discover;
use crate::files::{atomic, paths, text};
use crate::model::{Case, Digest, Error, Particulars, Problem, Result};
use crate::report::style;
use crate::stress;

/// Takes the new cases of a problem that declares no groups.
const UNGROUPED: &str = "stress";
const STEM: &str = "found-";

/// What a new case is for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Use {
    /// It only has to be run.
    Regression,
    /// It has to be hidden, and worth points.
    Grading,
}

/// The subfolder for new cases. Where groups are declared every case needs one, and the last is the most general.
fn folder(problem: &Problem, purpose: Use) -> Result<&str> {
    let refusal = |cause: &str| Error::at(&problem.origin.folder, cause);
    let stored = || problem.cases.iter().chain(&problem.set_aside).filter(|case| case.suite().is_none());
    if problem.is_read_only() || !stored().all(|case| paths::extension(&case.input) == "in") {
        return Err(refusal("--add needs a problem whose cases are a plain folder of .in files").fix("use --save DIR"));
    }
    let public = discover::globs(&problem.origin.public)?;
    let is_hidden = |case: &&Case| {
        let name = format!("{}/{STEM}0", folder_of(case));
        if problem.origin.public.is_empty() { !discover::is_sample(&name) } else { !public.is_match(name) }
    };
    // A new case gets a share only where another does.
    let sharing = || stored().filter(|case| case.particulars().points.is_none());
    let counting = || sharing().filter(|case| case.worth.points.0 > 0.0);
    let any = || counting().next_back().or(sharing().next_back());
    match counting().rfind(is_hidden).or_else(|| any().filter(|_| purpose == Use::Regression)) {
        Some(case) => Ok(folder_of(case)),
        None if counting().next().is_some() => Err(refusal("would make a new case public")
            .fix("leave a folder that has points out of `public`, or use --save")),
        None => Err(refusal("has no points left for a new case, which would count for nothing")
            .fix("use --save, and give each new case its `points`")),
    }
}

fn folder_of(case: &Case) -> &str {
    case.worth.group.as_deref().unwrap_or(UNGROUPED)
}

/// Where a new case goes. Its answer is right only if the case will be run as its input was `tried`.
fn place(stem: &str, tried: &Particulars, problem: &Problem, workspace: &Workspace, purpose: Use) -> Result<PathBuf> {
    let name = format!("{}/{STEM}{stem}", folder(problem, purpose)?);
    let case = discover::new_case(&name, problem, &workspace.config, workspace.unpacker)?;
    let own = case.particulars();
    let keys = [
        ("args", own.arguments != tried.arguments),
        ("files", own.files != tried.files),
        ("status", own.status != tried.status),
        ("stderr", own.stderr.is_some()),
        ("expect_files", !own.written.is_empty()),
        ("input", !case.input.as_os_str().is_empty()),
        ("output", case.answer.is_some()),
    ];
    if let Some((key, _)) = keys.iter().find(|(_, differs)| *differs) {
        let cause = format!("would give the new case {name} other `{key}` than its answer is made with");
        return Err(Error::at(&problem.origin.folder, cause).fix("use --save, and write a [[case]] for each"));
    }
    Ok(problem.origin.folder.join(name))
}

/// Refuses before the search what [`add`] would refuse after it.
pub fn check(problem: &Problem, workspace: &Workspace, purpose: Use) -> Result<()> {
    place("0", &stress::settings_to_try(problem, None)?, problem, workspace, purpose).map(drop)
}

pub fn write(input: &[u8], answer: &[u8], stem: &Path) -> Result<()> {
    let (input_file, answer_file) = (stem.with_added_extension("in"), stem.with_added_extension("out"));
    atomic::write(&answer_file, answer).and_then(|()| atomic::write(&input_file, input))?;
    style::note(format!("wrote {} and its answer", paths::relative(&input_file)));
    Ok(())
}

pub fn add(
    input: &[u8],
    answer: &[u8],
    tried: &Particulars,
    problem: &Problem,
    workspace: &Workspace,
    purpose: Use,
) -> Result<()> {
    let (hash, mut cases) = (Digest::of(input), problem.cases.iter().chain(&problem.set_aside));
    if let Some(twin) =
        cases.find(|case| text::hash_of(&case.input, problem.contents.inputs).is_ok_and(|own| own == hash))
    {
        style::note(format!("it is already the case {}", twin.name));
        return Ok(());
    }
    write(input, answer, &place(&hash.to_string()[..8], tried, problem, workspace, purpose)?)
}
