//! `ojgrade inspect`.

use std::path::{Path, PathBuf};

use super::programs::Programs;
use super::workspace::{ProblemOptions, Workspace};
use crate::analyse::Standing;
use crate::discover::{Beside, Choose};
use crate::files::archive::{self, Unpacker};
use crate::files::cache::Cache;
use crate::intake::{Request, Roster};
use crate::model::{Case, Error, Result, Submission, Unmatched, Verdict, Work, closest};
use crate::report::terminal::plan::{self, Plan};
use crate::report::{self, style};
use crate::staging::{left_out, stage};
use crate::toolchain::Builder;

pub struct Whose {
    /// With this, the path is a class.
    pub student: Option<String>,
    pub roster: Option<PathBuf>,
    pub marks: Option<PathBuf>,
}

pub fn inspect(path: &Path, whose: &Whose, options: ProblemOptions, unpacker: &Unpacker) -> Result<Standing> {
    let options =
        &ProblemOptions { programs: Vec::from_iter(whose.student.is_none().then(|| path.to_owned())), ..options };
    let (workspace, submissions, unmatched) = match &whose.student {
        Some(id) => {
            let workspace = options.open(unpacker, Beside::Ignored, Some(path))?;
            let (submissions, unmatched) = work_of(id, path, whose, &workspace)?;
            (workspace, submissions, unmatched)
        }
        None => {
            let programs = Programs { options, command: None };
            let workspace = programs.open_or_improvise(&Case::default(), unpacker)?;
            let of_class = |error: Error| error.fix_first("if it is a class, add --student ID");
            let may_be_class = unpacker.locate(path).is_dir() || archive::stem(path).is_some();
            let submissions =
                programs.submissions(&workspace).map_err(|error| if may_be_class { of_class(error) } else { error })?;
            (workspace, submissions, Vec::new())
        }
    };
    let (cache, languages) = (Cache::open()?, &workspace.config.languages);
    let (builder, mut standing) = (Builder::new(languages, &cache, Vec::new()), Standing::Yes);
    report::print(|out| {
        for Submission { name, problem, work, .. } in &submissions {
            let problem = &workspace.discovery.problems[*problem];
            if let Work::Settled(verdict, reason) = work {
                standing = if *verdict == Verdict::Missing { standing } else { Standing::No };
                plan::write_unjudged(&problem.name, *verdict, reason.as_deref(), out)?;
            }
            if let Work::Files(files) = work {
                let names = crate::model::listed(files.iter().map(|file| &file.name), usize::MAX);
                let words = format!("{}: marked by hand, so nothing is built from {names}", problem.name);
                writeln!(out, "{}", crate::files::text::visible(&words))?;
            }
            let Some(program) = work.program() else { continue };
            let of_suites =
                problem.suites.iter().map(|suite| (Some(suite.name.as_str()), problem.assembly.with_suite(suite)));
            for (suite, assembly) in [(None, problem.assembly.clone())].into_iter().chain(of_suites) {
                let plan = stage(program, &assembly, languages).map(|staging| Plan {
                    left_out: left_out(program, &assembly, &staging),
                    commands: builder.commands(&staging, problem.limits.memory),
                    staging,
                });
                standing = if plan.as_ref().is_ok_and(|plan| plan.commands.is_ok()) { standing } else { Standing::No };
                plan::write((name, &problem.name, suite), &plan, out)?;
            }
        }
        plan::write_unmatched(&unmatched, out)
    })?;
    Ok(standing)
}

fn work_of(id: &str, class: &Path, whose: &Whose, workspace: &Workspace) -> Result<(Vec<Submission>, Vec<Unmatched>)> {
    let Workspace { discovery, config, unpacker, .. } = workspace;
    let path = whose.roster.as_deref().or(config.class.roster.as_deref());
    let marks = whose.marks.as_deref().or(config.class.marks.as_deref());
    let (roster, own_files) = (path.map(Roster::read).transpose()?, &Vec::from_iter(path.into_iter().chain(marks)));
    let request = Request { class, roster: roster.as_ref(), own_files, discovery, config, unpacker };
    // Only their extensions matter here.
    let marks = marks.filter(|_| config.class.choose == Some(Choose::OnTime));
    if let Some(file) = whose.marks.as_ref().filter(|file| !file.exists()) {
        return Err(Error::at(file, "does not exist").fix("give the marks that the class was graded with"));
    }
    let (mut class, _) = super::class::take_in(&request, marks)?;
    let Some(place) = class.authors.iter().position(|author| author.id == id) else {
        let meant = closest(id, class.authors.iter().map(|author| author.id.as_str()));
        let ids = crate::model::listed(class.authors.iter().map(|author| &author.id), 20);
        let fix = meant.map_or(format!("use one of {ids}"), |meant| format!("did you mean `{meant}`?"));
        return Err(Error::new(format!("the class has no student `{id}`")).fix(fix));
    };
    let author = &class.authors[place];
    let commit = author.commit.iter().map(|commit| format!("this is the commit {}", commit.short()));
    let is_open = class.undecided.iter().any(|(undecided, _)| *undecided == place);
    let open = is_open.then(|| "the last is shown; grading will choose the best".to_owned());
    commit.chain(author.notes.clone()).chain(open).for_each(style::note);
    class.submissions.retain(|submission| submission.author.as_deref() == Some(id));
    class.unmatched.retain(|file| file.author.as_deref() == Some(id));
    Ok((class.submissions, class.unmatched))
}
