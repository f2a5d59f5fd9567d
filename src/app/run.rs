//! `ojgrade run`.

use std::path::{Path, PathBuf};
use std::time::Instant;

use super::engine::Engine;
use super::failures::Failures;
use super::guard::Guard;
use super::input::{self, Input};
use super::judging;
use super::programs::Programs;
use super::session::{Distribution, JudgingOptions, Session};
use super::watch::{self, Watch};
use super::workspace::unpacking;
use crate::analyse::Standing;
use crate::discover::Beside;
use crate::files::archive::Unpacker;
use crate::model::{Command, Extent, Purpose, Reader, Result};

pub struct RunOptions {
    /// It is judged besides the programs.
    pub command: Option<String>,
    /// In place of the cases.
    pub input: Option<PathBuf>,
    pub judging: JudgingOptions,
}

impl RunOptions {
    fn programs(&self) -> Programs<'_> {
        Programs { options: &self.judging.problems, command: self.command.as_deref() }
    }

    fn guard(&self) -> Result<Guard> {
        self.judging.reports.guard(None, self.judging.problems.inputs().chain(self.input.as_deref()))
    }

    fn open_input(&self) -> Result<Option<Input>> {
        self.guard()?;
        self.input.as_deref().map(Input::open).transpose()
    }
}

pub fn once(options: &RunOptions, unpacker: &Unpacker) -> Result<Standing> {
    judge(options, options.open_input()?.as_ref(), unpacker, None, &mut Failures::default())
}

pub fn watch(options: &RunOptions) -> Result<Standing> {
    let (input, mut failures) = (options.open_input()?, Failures::default());
    watch::repeat(&options.judging.reports.targets().collect::<Vec<_>>(), |watch| {
        watch.add_named(&options.judging.problems, input.is_none() || options.programs().may_have_problem());
        input.iter().filter_map(Input::file).for_each(|file| watch.add(file));
        unpacking(|unpacker| judge(options, input.as_ref(), unpacker, Some(watch), &mut failures))
    })
}

fn judge(
    run: &RunOptions,
    input: Option<&Input>,
    unpacker: &Unpacker,
    watch: Option<&mut Watch>,
    failures: &mut Failures,
) -> Result<Standing> {
    let (programs, options) = (run.programs(), &run.judging);
    let (started, baseline) = (Instant::now(), options.baseline()?);
    let given = input.map(|input| input.as_case(unpacker)).transpose()?;
    let mut workspace = match &given {
        Some(case) => programs.open_or_improvise(case, unpacker)?,
        None => options.problems.open(unpacker, Beside::Ignored, None)?,
    };
    let is_watched = watch.is_some();
    if let Some(watch) = watch {
        watch.add_found(&programs.watched(&workspace), &options.problems, &workspace);
    }
    let submissions = programs.submissions(&workspace)?;
    let (guard, extent) = (run.guard()?, options.extent(Command::Run, &workspace));
    workspace.check_outputs(&guard, &options.problems, None)?;
    guard.keep_fuller(&Extent { whole: extent.whole && input.is_none(), ..extent })?;
    options.reports.check_pages(Command::Run, &[])?;
    let private = options.problems.programs.iter().filter(|path| !is_installed(path)).cloned();
    let engine = &Engine { is_watched, ..options.engine.start(&workspace, private)? };
    match given {
        Some(case) => input::replace_cases(&mut workspace, case, &submissions, &options.problems)?,
        None => failures.preview(&mut workspace, |workspace| {
            let few = Session { purpose: Purpose::Run(Reader::Terminal), workspace, engine, options };
            // The causes are left to the whole run.
            few.judge_here(&few.admit(submissions.clone())?, |plan| plan.on_failure = options.on_failure)
        }),
    }
    let recorded = options.reports.targets().next().is_some()
        || baseline.is_some()
        || options.distribution != Distribution::Here(None);
    let purpose = Purpose::Run(if recorded { Reader::File } else { Reader::Terminal });
    let session = Session { purpose, workspace: &workspace, engine, options };
    let standing = judging::judge(&session, submissions.clone(), baseline.as_ref(), |results| {
        failures.update(results);
        Ok(options.reports.write(results, unpacker, None, Some(started)))
    })?;
    if is_watched {
        session.prepare_rebuilds(&submissions);
    }
    Ok(standing)
}

/// A system program that is judged, such as `/bin/cat`, must stay visible to the others.
fn is_installed(path: &Path) -> bool {
    path.canonicalize().is_ok_and(|real| real.parent().is_some_and(|folder| folder.ends_with("bin")))
}
