//! Which reports are asked for, and the writing of them.

use std::cell::LazyCell;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Instant;

use super::baseline::BaselineOptions;
use super::guard::{self, Guard};
use super::pages;
use crate::analyse::Standing;
use crate::discover::ClassTable;
use crate::files::archive::Unpacker;
use crate::grade::{self, Missing, Policy};
use crate::intake::Roster;
use crate::model::{Author, Command, Error, Extent, Result, Results};
use crate::report::gradebook::Gradebook;
use crate::report::html::ReportFolder;
use crate::report::terminal::{self, Detail};
use crate::report::view::StudentView;
use crate::report::{self, Format, Kind, csv, github, gradescope, json, junit, markdown, style};
use crate::sandbox::interrupt;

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

#[derive(Clone)]
pub struct GradebookOptions {
    pub roster: Option<PathBuf>,
    pub target: Option<PathBuf>,
    pub assignment: Option<String>,
    pub marks: Option<PathBuf>,
}

impl GradebookOptions {
    /// With the roster and the marks that `[class]` names, where no flag names others.
    pub fn or_those_of(&self, class: &ClassTable) -> Self {
        let Self { roster, target, assignment, marks } = self.clone();
        Self { roster: roster.or(class.roster.clone()), target, assignment, marks: marks.or(class.marks.clone()) }
    }

    /// The teacher's own files, which no report may replace.
    pub fn inputs(&self) -> impl Iterator<Item = &Path> {
        self.roster.as_deref().into_iter().chain(self.marks.as_deref())
    }

    pub fn roster(&self) -> Result<Option<Roster>> {
        self.roster.as_deref().map(Roster::read).transpose()
    }

    /// The gradebook that is asked for, and where it goes.
    pub fn open<'a>(&'a self, roster: Option<&'a Roster>) -> Result<Option<(&'a Path, Gradebook<'a>)>> {
        let Some(target) = self.target.as_deref() else { return Ok(None) };
        let roster = roster.ok_or_else(|| {
            Error::new("--gradebook fills in a roster, and there is none")
                .fix("give --roster, or `roster` under [class] in ojgrade.toml")
        })?;
        Ok(Some((target, Gradebook::new(roster, self.assignment.as_deref())?)))
    }

    /// What `guard` has yet to check once the class is known. Some of the problems must not fill the column of all.
    pub fn check(&self, guard: &Guard, gradebook: Option<&Gradebook<'_>>, coming: &Extent) -> Result<()> {
        guard.spare(self.inputs())?;
        self.marks.iter().try_for_each(|marks| guard.spare_all_in(marks))?;
        // Moodle's worksheet does not tell its assignment's name, so that of the problem will do.
        let names_problem = Extent::new(coming.command, self.assignment.as_deref()).problems == coming.problems;
        if let Some(gradebook) = gradebook.filter(|gradebook| coming.narrowed && !gradebook.is_named && !names_problem)
        {
            return Err(Error::new(
                "-p leaves out work that the class handed in, so the rest would fill the whole column",
            )
            .fix(format!(
                "grade without -p, or give --assignment \"{}\" if that column is for these problems alone",
                gradebook.heading()
            )));
        }
        gradebook.map_or(Ok(()), |gradebook| guard.check_gradebook(gradebook))?;
        guard.keep_fuller(coming)
    }
}

impl ReportOptions {
    /// A new format is a flag, a field, a `Kind` and a row here.
    fn files(&self) -> Vec<(&Path, Kind, Format)> {
        let all: [(&Option<PathBuf>, Kind, Format); _] = [
            (&self.json, Kind::Results, Format::Whole(json::write)),
            (&self.junit, Kind::Junit, Format::Whole(junit::write)),
            (&self.markdown, Kind::Markdown, Format::Whole(markdown::write)),
            (&self.csv, Kind::Csv, Format::Whole(csv::write)),
            (&self.gradescope, Kind::Gradescope, Format::ForStudents(gradescope::write)),
        ];
        all.into_iter().filter_map(|(target, kind, format)| Some((target.as_deref()?, kind, format))).collect()
    }

    /// Guards these reports and the `gradebook`. `inputs` are what the command names besides the baseline.
    pub fn guard<'a>(
        &'a self,
        gradebook: Option<&'a Path>,
        inputs: impl IntoIterator<Item = &'a Path>,
    ) -> Result<Guard> {
        let others = [(gradebook, Kind::Gradebook), (self.html.as_deref(), Kind::Pages)];
        let files = self.files().into_iter().map(|(target, kind, _)| (target, kind));
        let outputs = files.chain(others.into_iter().filter_map(|(target, kind)| Some((target?, kind))));
        Guard::new(outputs, inputs.into_iter().chain(self.baseline.as_ref().map(|baseline| baseline.path.as_path())))
    }

    /// Fails if a page would replace a file that is not one.
    pub fn check_pages(&self, command: Command, students: &[Author]) -> Result<()> {
        self.html.iter().try_for_each(|path| ReportFolder(path.clone()).for_command(command).check_free_for(students))
    }

    /// An autograder's result without a score would say that the autograder failed.
    fn policy_for(&self, results: &Results) -> Policy {
        if self.is_autograder(results) { Policy { missing: Missing::Zero } } else { self.policy }
    }

    fn is_autograder(&self, results: &Results) -> bool {
        self.gradescope.is_some() && results.authors.len() <= 1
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
        let policy = self.policy_for(results);
        grade::record(results, policy);
        let (results, grades, extent) = (&*results, grade::all(results, policy), Extent::of(results));
        let views = LazyCell::new(|| StudentView::of_grades(results, &grades));
        // That a run was cut short shows only now. Under `run --fail-fast`, the first failure is the whole answer.
        let is_cut_short = !results.complete && (results.command != Command::Run || interrupt::requested());
        let allowed = |target: &Path, kind| {
            let holds_grades = matches!(kind, Kind::Csv | Kind::Gradescope | Kind::Gradebook);
            let fuller = is_cut_short.then(|| guard::check_extent(target, kind, &extent).err()).flatten();
            let partial = pages::why_partial(results).filter(|_| holds_grades);
            let gradeless = partial.map(|reason| format!("{} is not written, since {reason}", target.display()));
            gradeless.or(fuller.map(|refusal| refusal.one_line())).map(style::warning).is_none()
        };
        let save = |target: &Path, kind: Kind, fill: &dyn Fn(&mut dyn Write) -> io::Result<()>| {
            report::save(target, fill).inspect(|()| kind.label(target, &extent))
        };
        let several_students =
            || Error::new("--gradescope takes one student's work").fix("grade a folder that holds only that student");
        let mut written: Vec<Result<()>> = Vec::new();
        for (target, kind, format) in self.files().into_iter().filter(|(target, kind, _)| allowed(target, *kind)) {
            written.push(if kind == Kind::Gradescope && !self.is_autograder(results) {
                Err(several_students())
            } else {
                save(target, kind, &|out| match format {
                    Format::Whole(write) => write(results, &grades, out),
                    Format::ForStudents(write) => write(&views, out),
                })
            });
        }
        if let Some((target, gradebook)) = gradebook.filter(|(target, _)| allowed(target, Kind::Gradebook)) {
            let saved = save(target, Kind::Gradebook, &|out| gradebook.write(&grades, &views, out));
            written.push(saved.inspect(|()| gradebook.advice(target).into_iter().for_each(style::note)));
        }
        let folder = self.html.as_deref().filter(|folder| allowed(folder, Kind::Pages));
        written.extend(folder.map(|folder| pages::write(results, &grades, &views, unpacker, folder)));
        results.warnings.iter().for_each(style::warning);
        self.warn_of_secrecy(results);
        let annotate = |out: &mut dyn Write| if github::is_running() { github::annotate(results, out) } else { Ok(()) };
        if !self.targets().chain(gradebook.map(|(target, _)| *target)).any(report::is_stdout) {
            let elapsed = started.map(|started| started.elapsed().into());
            written.push(report::print(|out| {
                github::shielded(out, |out| terminal::write(results, &grades, self.detail, elapsed, out))?;
                annotate(out)
            }));
        } else {
            // The runner reads standard error too.
            annotate(&mut io::stderr()).ok();
        }
        let failures = written.into_iter().filter_map(Result::err).map(style::error).count();
        if failures > 0 { Standing::Error } else { Standing::of(results) }
    }

    fn warn_of_secrecy(&self, results: &Results) {
        let for_students = (self.html.is_some() && !results.authors.is_empty()) || self.gradescope.is_some();
        for problem in results.problems.iter().filter(|problem| {
            for_students && !problem.cases.is_empty() && !problem.cases.iter().any(|case| case.public)
        }) {
            style::warning(format!(
                "no case of {} is public, so students see only verdicts and times; choose some with --public GLOB",
                problem.name
            ));
        }
    }
}
