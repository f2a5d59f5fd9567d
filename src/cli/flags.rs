//! The groups of flags that several commands share, and the options that they stand for.

use std::num::NonZeroU16;
use std::path::PathBuf;

use clap::Args;

use crate::app::baseline::BaselineOptions;
use crate::app::engine::{Confinement, EngineOptions};
use crate::app::reports::{GradebookOptions, ReportOptions};
use crate::app::session::{Distribution, JudgingOptions, Searching};
use crate::app::workspace::ProblemOptions;
use crate::discover::{Amount, Overrides};
use crate::files::cache::Reuse;
use crate::grade::{Missing, Policy};
use crate::model::{Explaining, Shard, Size, TimeLimit};
use crate::report::terminal::Detail;
use crate::schedule::{Coverage, OnFailure};

#[derive(Args)]
#[command(next_help_heading = "Problems")]
pub struct ProblemFlags {
    /// The folder or archive with the test cases, of one problem or of many [default: ./cases, else .]
    #[arg(long, value_name = "DIR")]
    cases: Option<PathBuf>,
    /// A correct solution to compare with, or a folder of them, in place of the problems' own
    #[arg(long, value_name = "PATH")]
    reference: Option<PathBuf>,
    /// Take only this problem; repeatable
    #[arg(short, long = "problem", value_name = "NAME")]
    problems: Vec<String>,
    /// Take only the cases that match, such as 'sample/*'; repeatable
    #[arg(long = "case", value_name = "GLOB")]
    case_globs: Vec<String>,
    /// CPU time for a case, such as 1.5s, or 3x for three times the reference's
    #[arg(long, value_name = "TIME")]
    time_limit: Option<TimeLimit>,
    /// Memory for a case, such as 256MiB
    #[arg(long, value_name = "SIZE")]
    memory_limit: Option<Size>,
    /// Accept numbers within this absolute or relative error, such as 1e-6
    #[arg(long, value_name = "ERROR")]
    tolerance: Option<Amount>,
    /// Accept what this program accepts. It is called with INPUT OUTPUT ANSWER, and exits with 0 or 1
    #[arg(long, value_name = "PROGRAM")]
    checker: Option<PathBuf>,
    /// Have programs talk to this one, as the key `interactor` does
    #[arg(long, value_name = "PROGRAM")]
    interactor: Option<PathBuf>,
    /// A program that reads an input and exits with 0 if it is valid, for `verify` and for generated inputs
    #[arg(long, value_name = "PROGRAM")]
    validator: Option<PathBuf>,
    /// Also put each input in this file of the working folder, such as input.txt
    #[arg(long, value_name = "NAME")]
    input_file: Option<PathBuf>,
    /// Add a flag for the compiler, such as -DLOCAL; repeatable
    #[arg(long = "flag", value_name = "FLAG", allow_hyphen_values = true)]
    flags: Vec<String>,
    /// The cases that students may see; repeatable
    #[arg(long, value_name = "GLOB")]
    public: Vec<String>,
    /// Read this file in place of the ojgrade.toml in or above the cases folder
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
}

impl From<ProblemFlags> for ProblemOptions {
    fn from(flags: ProblemFlags) -> Self {
        let ProblemFlags {
            cases,
            reference,
            problems,
            case_globs,
            time_limit,
            memory_limit,
            tolerance,
            checker,
            interactor,
            validator,
            input_file,
            flags,
            public,
            config,
        } = flags;
        let overrides = Overrides {
            time_limit,
            memory_limit,
            tolerance,
            public,
            flags,
            checker,
            interactor,
            validator,
            input_file,
            ..Overrides::default()
        };
        Self { cases, reference, config, problems, case_globs, overrides, programs: Vec::new() }
    }
}

#[derive(Args)]
#[command(next_help_heading = "Running")]
pub struct EngineFlags {
    /// Programs to run at once [default: the usable CPUs, fewer if their memory limits would not fit]
    #[arg(short, long, value_name = "N")]
    jobs: Option<NonZeroU16>,
    /// How strongly to confine programs
    #[arg(long, value_enum, value_name = "MODE", default_value_t = Confinement::Auto)]
    sandbox: Confinement,
    /// Run everything again, and reuse no stored result
    #[arg(long)]
    fresh: bool,
}

impl From<EngineFlags> for EngineOptions {
    fn from(EngineFlags { jobs, sandbox, fresh }: EngineFlags) -> Self {
        let reuse = if fresh { Reuse::Nothing } else { Reuse::Stored };
        Self { jobs: jobs.map(|jobs| jobs.get().into()), confinement: sandbox, reuse }
    }
}

#[derive(Args)]
pub struct JudgingFlags {
    #[command(flatten)]
    problems: ProblemFlags,
    #[command(flatten)]
    engine: EngineFlags,
    /// Stop at the first failure
    #[arg(long)]
    fail_fast: bool,
    /// Also run the cases that can no longer change a score
    #[arg(long)]
    all_cases: bool,
    /// Run each case this many times: shows the median and the spread, and an output that varies
    #[arg(long, value_name = "N", default_value = "1")]
    repeat: NonZeroU16,
    /// Find each failing program's smallest failing input, as `stress` does
    #[arg(long, conflicts_with = "shard")]
    shrink: bool,
    /// Find the smallest edit that makes each failing program pass, and prove it; implies --shrink
    #[arg(long, conflicts_with = "shard")]
    fix: bool,
    /// Do not run failing cases again to find their cause
    #[arg(long)]
    no_explain: bool,
    /// Run passing cases with sanitizers too, and report what they find; no verdict changes
    #[arg(long, conflicts_with = "no_explain")]
    debug: bool,
    /// Do only this part of the work, from 1; `ojgrade report` merges the parts
    #[arg(long, value_name = "I/N", conflicts_with = "slurm")]
    shard: Option<Shard>,
    /// Spread the work over a Slurm job array of this many tasks, with -j CPUs each (default 1), and merge the results.
    /// They meet in .ojgrade-slurm below the current folder, which the nodes must share
    #[arg(long, value_name = "N", conflicts_with = "fail_fast")]
    slurm: Option<NonZeroU16>,
    /// This process is one of the tasks, and that is the name of their folder
    #[arg(long, hide = true, requires = "slurm")]
    slurm_task: Option<String>,
    #[command(flatten)]
    reports: ReportFlags,
}

impl From<JudgingFlags> for JudgingOptions {
    fn from(flags: JudgingFlags) -> Self {
        let distribution = match (flags.slurm.map(|tasks| tasks.get().into()), flags.slurm_task) {
            (Some(tasks), Some(folder)) => Distribution::SlurmTask { tasks, folder },
            (Some(tasks), None) => Distribution::Slurm { tasks },
            (None, _) => Distribution::Here(flags.shard),
        };
        Self {
            problems: flags.problems.into(),
            engine: flags.engine.into(),
            reports: flags.reports.into(),
            on_failure: if flags.fail_fast { OnFailure::Stop } else { OnFailure::GoOn },
            coverage: if flags.all_cases { Coverage::Every } else { Coverage::Decisive },
            repeats: flags.repeat.get().into(),
            searching: match (flags.fix, flags.shrink) {
                (true, _) => Searching::Fixes,
                (_, true) => Searching::Inputs,
                _ => Searching::Nothing,
            },
            explaining: match (flags.debug, flags.no_explain) {
                (true, _) => Explaining::Everything,
                (_, true) => Explaining::Nothing,
                _ => Explaining::Failures,
            },
            distribution,
        }
    }
}

#[derive(Args)]
#[command(next_help_heading = "Reports")]
pub struct ReportFlags {
    /// List what changed since these results, and why; only what got worse then fails
    #[arg(long, value_name = "OLD.json")]
    baseline: Option<PathBuf>,
    /// Also fail a program that has become this many times slower, measured against the reference
    #[arg(long, value_name = "FACTOR", requires = "baseline", value_parser = factor)]
    max_slowdown: Option<f64>,
    /// Write the results as JSON; `-` is standard output, as for every report
    #[arg(long, value_name = "FILE")]
    json: Option<PathBuf>,
    /// Write JUnit XML, with a test for each case
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// Write a summary in Markdown, as for a CI job's page
    #[arg(long, value_name = "FILE")]
    markdown: Option<PathBuf>,
    /// Write the grades as a spreadsheet, one row for each student
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// What work that was not handed in gets, in every report
    #[arg(long, value_enum, value_name = "CELL", default_value_t)]
    missing: Missing,
    /// Write index.html for the teacher, and students/ with a page for each student
    #[arg(long, value_name = "DIR")]
    html: Option<PathBuf>,
    /// Write one student's results for a Gradescope autograder
    #[arg(long, value_name = "FILE")]
    gradescope: Option<PathBuf>,
    /// Show every case and every failure; under `run`, also what each run printed
    #[arg(short, long)]
    verbose: bool,
}

fn factor(text: &str) -> Result<f64, String> {
    let factor = text.trim_end_matches('x').parse().ok().filter(|factor: &f64| *factor >= 1.0 && factor.is_finite());
    factor.ok_or_else(|| "give a factor from 1 up, such as 1.5".to_owned())
}

pub fn detail(verbose: bool) -> Detail {
    if verbose { Detail::All } else { Detail::Brief }
}

impl From<ReportFlags> for ReportOptions {
    fn from(flags: ReportFlags) -> Self {
        let ReportFlags { baseline, max_slowdown, json, junit, markdown, csv, missing, html, gradescope, verbose } =
            flags;
        let baseline = baseline.map(|path| BaselineOptions { path, max_slowdown });
        Self {
            baseline,
            json,
            junit,
            markdown,
            csv,
            html,
            gradescope,
            policy: Policy { missing },
            detail: detail(verbose),
        }
    }
}

#[derive(Args)]
#[command(next_help_heading = "Classroom")]
pub struct GradebookFlags {
    /// The class list as CSV; Canvas's gradebook export and Moodle's grading worksheet serve too
    #[arg(long, value_name = "CSV")]
    roster: Option<PathBuf>,
    /// Write the roster again with the grades filled in, for Canvas or Moodle to import
    #[arg(id = "gradebook", long, value_name = "FILE")]
    target: Option<PathBuf>,
    /// The gradebook's column to fill in
    #[arg(long, value_name = "COLUMN", requires = "gradebook")]
    assignment: Option<String>,
    /// Your own marks, adjustments, extensions and comments. A file that is not there is written for you to fill in
    #[arg(long, value_name = "CSV")]
    marks: Option<PathBuf>,
}

impl From<GradebookFlags> for GradebookOptions {
    fn from(GradebookFlags { roster, target, assignment, marks }: GradebookFlags) -> Self {
        Self { roster, target, assignment, marks }
    }
}
