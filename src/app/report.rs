//! `ojgrade report`.

use std::path::PathBuf;

use super::baseline::Baseline;
use super::reports::{GradebookOptions, ReportOptions};
use super::{marks, origin};
use crate::analyse::{Standing, merge, slowdown};
use crate::discover::Choose;
use crate::files::archive::Unpacker;
use crate::files::paths;
use crate::grade::{self, Markable};
use crate::model::{Command, Error, Extent, Result, Results, listed};
use crate::report::{json, style};

pub fn report(
    files: &[PathBuf],
    flags: &GradebookOptions,
    reports: &ReportOptions,
    unpacker: &Unpacker,
) -> Result<Standing> {
    let guard = reports.guard(flags.target.as_deref(), files.iter().map(PathBuf::as_path).chain(flags.inputs()))?;
    let baseline = reports.baseline.as_ref().map(Baseline::load).transpose()?;
    let read = files.iter().map(|path| Ok((path.clone(), json::read(path)?))).collect::<Result<_>>()?;
    let merge::Merged { mut results, lacking } = merge::merge(read)?;
    let folder = origin::folder(&results, &files[0], unpacker);
    unpacker.look_from(folder.clone());
    let is_class = results.command == Command::Grade && reports.gradescope.is_none();
    let settings = if is_class { origin::settings(&results, unpacker)? } else { None };
    let mut gradebook = settings.as_ref().map_or_else(|| flags.clone(), |settings| flags.or_those_of(&settings.class));
    let settings_files = settings.iter().flat_map(|settings| settings.file.iter().chain(&settings.extended));
    guard.spare(gradebook.inputs().chain(settings_files.map(PathBuf::as_path)))?;
    let sources = results.submissions.iter().flat_map(|work| &work.sources).map(|source| folder.join(&source.path));
    guard.spare(Vec::from_iter(sources).iter().map(PathBuf::as_path))?;
    // The roster of [class] may have grown since, and only a gradebook has need of it here.
    gradebook.roster.take_if(|_| flags.roster.is_none() && flags.target.is_none());
    let roster = gradebook.roster()?;
    let opened = gradebook.open(roster.as_ref())?;
    let mut coming = Extent::of(&results);
    coming.has_marks |= gradebook.marks.is_some();
    coming.has_roster |= roster.is_some();
    gradebook.check(&guard, opened.as_ref().map(|(_, gradebook)| gradebook), &coming)?;
    reports.check_pages(results.command, &results.authors)?;
    let graded = |id: &String| results.authors.iter().any(|author| author.id == *id);
    if let Some(roster) = roster.as_ref().filter(|roster| !roster.students.iter().all(|student| graded(&student.id))) {
        return Err(Error::at(&roster.path, "is not the roster that these results were graded with")
            .fix("grade again with this --roster"));
    }
    let late = settings.as_ref().map_or_else(|| results.late.clone(), |settings| settings.late.clone());
    let deadlines =
        |results: &Results| (results.late.clone(), Vec::from_iter(results.authors.iter().map(|author| author.due)));
    let judged_under = deadlines(&results);
    // Incomplete results give no grades, and would give a template that lacks rows.
    if let Some(file) = gradebook.marks.as_deref().filter(|_| results.complete) {
        if results.command != Command::Grade {
            return Err(Error::at(&files[0], "holds no class, so there is nobody to mark")
                .fix("give the results of `ojgrade grade`"));
        }
        let Some(marks) = marks::read(file, &Markable { late: late.as_ref(), ..Markable::of(&results) })? else {
            grade::change_policy(&mut results, late);
            return marks::start(file, &mut results, None);
        };
        marks.warnings.iter().for_each(style::warning);
        marks.apply(&mut results);
        results.marks_file = pathdiff::diff_paths(paths::absolute(file), &folder).map(paths::readable);
    }
    if let Some(file) = results.marks_file.as_ref().filter(|_| gradebook.marks.is_none()) {
        let file = paths::relative(&folder.join(file));
        style::note(format!(
            "the marks are as {file} had them when the results were written; give --marks to read it again"
        ));
    }
    let change = grade::change_policy(&mut results, late);
    // Without the settings there is nowhere to add a zone, and those totals stay blank.
    if let Some(settings) = &settings {
        grade::check_clocks(results.late.as_ref(), &results.authors)?;
        change.into_iter().for_each(style::note);
        let chosen_by = match settings.class.choose {
            Some(Choose::Best) => Some("best"),
            Some(Choose::OnTime) => Some("on-time"),
            _ => None,
        };
        if let Some(rule) = chosen_by.filter(|_| deadlines(&results) != judged_under) {
            style::warning(format!(
                "`choose = \"{rule}\"` chose among attempts by the old deadlines; run `ojgrade grade` to choose again"
            ));
        }
    }
    baseline.inspect(|baseline| baseline.compare(&mut results, reports.policy));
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
