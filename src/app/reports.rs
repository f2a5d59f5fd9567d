//! Which reports are asked for, and the writing of them.

use std::path::{Path, PathBuf};
use std::time::Instant;

use super::baseline::BaselineOptions;
use super::pages;
use crate::analyse::Standing;
use crate::files::archive::Unpacker;
use crate::grade::{self, Missing, Policy};
use crate::intake::Roster;
use crate::model::{Error, Result, Results};
use crate::report::gradebook::Gradebook;
use crate::report::terminal::{self, Detail};
use crate::report::{self, Format, csv, github, gradescope, json, junit, markdown, style};

pub struct ReportOptions {
    pub baseline: Option<BaselineOptions>,
    pub json: Option<PathBuf>,
    pub junit: Option<PathBuf>,
    pub markdown: Option<PathBuf>,
    pub csv: Option<PathBuf>,
    pub html: Option<PathBuf>,
    pub gradescope: Option<PathBuf>,
    pub policy: Policy,
    pub detail: Detail,
}

pub struct GradebookOptions {
    pub roster: Option<PathBuf>,
    pub target: Option<PathBuf>,
    pub assignment: Option<String>,
    pub marks: Option<PathBuf>,
}

impl GradebookOptions {
    /// The teacher's own files, which no report may replace.
    pub fn inputs(&self) -> impl Iterator<Item = &Path> {
        self.roster.as_deref().into_iter().chain(self.marks.as_deref())
    }

    pub fn roster(&self) -> Result<Option<Roster>> {
        self.roster.as_deref().map(Roster::read).transpose()
    }

    /// The gradebook that is asked for, and where it goes.
    pub fn open<'a>(&'a self, roster: Option<&'a Roster>) -> Result<Option<(&'a Path, Gradebook<'a>)>> {
        let open = |(target, roster)| Ok((target, Gradebook::new(roster, self.assignment.as_deref())?));
        self.target.as_deref().zip(roster).map(open).transpose()
    }
}

/// Whether a report may be written from results that are not all there.
#[derive(Clone, Copy, PartialEq)]
enum Needs {
    Anything,
    /// It holds grades, which partial ones must never replace.
    Everything,
}

impl ReportOptions {
    /// A new format is a flag, a field and a row here.
    fn files(&self) -> Vec<(&Path, Format, Needs)> {
        let all: [(&Option<PathBuf>, Format, Needs); _] = [
            (&self.json, json::write, Needs::Anything),
            (&self.junit, junit::write, Needs::Anything),
            (&self.markdown, markdown::write, Needs::Anything),
            (&self.csv, csv::write, Needs::Everything),
            (&self.gradescope, gradescope::write, Needs::Everything),
        ];
        all.into_iter().filter_map(|(target, format, needs)| Some((target.as_deref()?, format, needs))).collect()
    }

    /// Refuses what is sure to fail, before any time is spent on judging. `more` is a further file to be written, and
    /// `inputs` are files that no report may replace.
    pub fn check(&self, more: Option<&Path>, inputs: &[&Path]) -> Result<()> {
        let targets: Vec<&Path> = self.files().into_iter().map(|(target, ..)| target).chain(more).collect();
        for (index, target) in targets.iter().enumerate() {
            if targets[..index].contains(target) {
                return Err(Error::at(target, "is named for two reports").fix("give each its own file"));
            }
            if target.is_dir() {
                return Err(Error::at(target, "is a folder").fix("name a file for the report"));
            }
            if target
                .canonicalize()
                .is_ok_and(|real| inputs.iter().any(|input| input.canonicalize().is_ok_and(|input| input == real)))
            {
                return Err(Error::at(target, "is read by this command, and the report would replace it")
                    .fix("name another file"));
            }
        }
        match self.html.as_deref().filter(|folder| report::is_stdout(folder) || folder.is_file()) {
            Some(file) => Err(Error::at(file, "is not a folder").fix("give --html a folder to write the pages into")),
            None => Ok(()),
        }
    }

    /// Where reports will go, which is nobody's work.
    pub fn targets(&self) -> impl Iterator<Item = &Path> {
        self.files().into_iter().map(|(target, ..)| target).chain(self.html.as_deref())
    }

    /// Writes every report, even if one of them fails.
    pub fn write(
        &self,
        results: &mut Results,
        unpacker: &Unpacker,
        gradebook: Option<&(&Path, Gradebook<'_>)>,
        started: Option<Instant>,
    ) -> Standing {
        // An autograder's result without a score would say that the autograder failed.
        let is_autograder = self.gradescope.is_some() && results.authors.len() <= 1;
        let policy = if is_autograder { Policy { missing: Missing::Zero } } else { self.policy };
        grade::record(results, policy);
        let (results, grades) = (&*results, grade::all(results, policy));
        let allowed = |target: &Path, needs| {
            let reason = pages::why_partial(results).filter(|_| needs == Needs::Everything);
            reason
                .inspect(|reason| style::warning(format!("{} is not written, since {reason}", target.display())))
                .is_none()
        };
        let several_students =
            || Error::new("--gradescope takes one student's work").fix("grade a folder that holds only that student");
        let mut written: Vec<Result<()>> = Vec::new();
        for (target, format, _) in self.files().into_iter().filter(|(target, _, needs)| allowed(target, *needs)) {
            written.push(if self.gradescope.as_deref() == Some(target) && !is_autograder {
                Err(several_students())
            } else {
                report::save(target, |out| format(results, &grades, out))
            });
        }
        if let Some((target, gradebook)) = gradebook.filter(|(target, _)| allowed(target, Needs::Everything)) {
            written.push(report::save(target, |out| gradebook.write(&grades, out)));
        }

        written.extend(self.html.as_deref().map(|folder| pages::write(results, &grades, unpacker, folder)));
        results.warnings.iter().for_each(style::warning);
        self.warn_of_secrecy(results);
        let annotate =
            |out: &mut dyn std::io::Write| if github::is_running() { github::annotate(results, out) } else { Ok(()) };
        if !self.targets().chain(gradebook.map(|(target, _)| *target)).any(report::is_stdout) {
            let elapsed = started.map(|started| started.elapsed().into());
            written.push(report::print(|out| {
                github::shielded(out, |out| terminal::write(results, &grades, self.detail, elapsed, out))?;
                annotate(out)
            }));
        } else {
            // The runner reads standard error too.
            annotate(&mut std::io::stderr()).ok();
        }
        let failures = written.into_iter().filter_map(Result::err).map(style::error).count();
        if failures > 0 { Standing::Error } else { Standing::of(results) }
    }

    fn warn_of_secrecy(&self, results: &Results) {
        let for_students = (self.html.is_some() && !results.authors.is_empty()) || self.gradescope.is_some();
        for problem in
            results.problems.iter().filter(|problem| for_students && !problem.cases.iter().any(|case| case.public))
        {
            style::warning(format!(
                "no case of {} is public, so students see only verdicts and times; choose some with --public GLOB",
                problem.name
            ));
        }
    }
}
