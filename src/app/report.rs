//! `ojgrade report`.

use std::path::{Path, PathBuf};

use super::baseline::Baseline;
use super::marks;
use super::reports::{GradebookOptions, ReportOptions};
use crate::analyse::{Standing, merge, slowdown};
use crate::files::archive::Unpacker;
use crate::grade::Markable;
use crate::model::{Command, Error, Result, listed};
use crate::report::{json, style};

pub fn report(
    files: &[PathBuf],
    gradebook: &GradebookOptions,
    reports: &ReportOptions,
    unpacker: &Unpacker,
) -> Result<Standing> {
    let inputs: Vec<&Path> = files.iter().map(PathBuf::as_path).chain(gradebook.inputs()).collect();
    reports.check(gradebook.target.as_deref(), &inputs)?;
    let (baseline, roster) = (reports.baseline.as_ref().map(Baseline::load).transpose()?, gradebook.roster()?);
    let opened = gradebook.open(roster.as_ref())?;
    let read = files.iter().map(|path| Ok((path.clone(), json::read(path)?))).collect::<Result<_>>()?;
    let merge::Merged { mut results, lacking } = merge::merge(read)?;
    let graded = |id: &String| results.authors.iter().any(|author| author.id == *id);
    if let Some(roster) = roster.as_ref().filter(|roster| !roster.students.iter().all(|student| graded(&student.id))) {
        return Err(Error::at(&roster.path, "is not the roster that these results were graded with")
            .fix("grade again with this --roster"));
    }
    // Incomplete results give no grades, and would give a template that lacks rows.
    if let Some(file) = gradebook.marks.as_deref().filter(|_| results.complete) {
        if results.command != Command::Grade {
            return Err(Error::at(&files[0], "holds no class, so there is nobody to mark")
                .fix("give the results of `ojgrade grade`"));
        }
        marks::read_or_start(file, &Markable::of(&results))?.apply(&mut results);
    }
    baseline.inspect(|baseline| baseline.compare(&mut results));
    let doubtful = listed(slowdown::unconfirmed(&results), 5);
    if !doubtful.is_empty() {
        style::warning(format!("timed only once, so the slowdown may be noise: {doubtful}; judge with --repeat 5"));
    }

    let standing = reports.write(&mut results, unpacker, opened.as_ref(), None);
    if !results.complete {
        style::error(lacking.unwrap_or_else(|| {
            Error::at(&files[0], "holds incomplete results").fix("run its command again, to the end")
        }));
        return Ok(Standing::Error);
    }
    Ok(if reports.baseline.is_some() && standing != Standing::Error {
        Standing::of_changes(&results)
    } else {
        standing
    })
}
