//! The command line: flags become typed options, `app` is called once, and its answer becomes the exit status.

mod commands;
mod flags;
mod help;
mod manual;
mod tips;

use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches, Parser};

use self::commands::{CacheAction, Command};
use crate::analyse::Standing;
use crate::app::{self, answers::Differing, init::Contents, run::RunOptions, stress::StressOptions};
use crate::files::archive::Unpacker;
use crate::model::{IfUnavailable, Result};
use crate::report::{style, view::Judges};
use crate::sandbox::interrupt;
use crate::stress::{Goal, HoleSearch, SearchOptions};

const EXAMPLES: &str = "\
Examples:
  ojgrade init --demo demo && cd demo     Write two problems and a class to try
  ojgrade grade examples/class            Grade that class
  ojgrade run solution.cpp --cases tests  Judge one program on a folder of .in and .out files

Exit status: 0 yes, 1 no, 2 wrong usage, bad configuration or a judge error, 130 interrupted.";

/// Judges programs against cases, as an online judge does: in parallel, confined, with diffs and timings.
#[derive(Parser)]
#[command(name = "ojgrade", version, after_help = EXAMPLES, max_term_width = 120)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

pub fn main() -> ExitCode {
    let matches = help::arranged(Cli::command()).try_get_matches().unwrap_or_else(|error| tips::add(error).exit());
    let cli = Cli::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    let standing = app::workspace::unpacking(|unpacker| dispatch(cli.command, unpacker)).unwrap_or_else(|error| {
        if !interrupt::requested() {
            style::error(error);
        }
        Standing::Error
    });
    ExitCode::from(match standing {
        _ if interrupt::requested() => interrupt::EXIT_STATUS,
        Standing::Yes => 0,
        Standing::No => 1,
        Standing::Error => 2,
    })
}

fn dispatch(command: Command, unpacker: &Unpacker) -> Result<Standing> {
    match command {
        Command::Run { programs, command, input, watch, judging } => {
            let mut options = RunOptions { command, input, judging: judging.into() };
            options.judging.problems.programs = programs;
            options.judging.problems.overrides.brings_inputs = options.input.is_some();
            if watch { app::run::watch(&options) } else { app::run::once(&options, unpacker) }
        }
        Command::Grade { class, dry_run: true, gradebook, judging, .. } => {
            app::grade::dry_run(&class, &gradebook.into(), &judging.into(), unpacker)
        }
        Command::Grade { class, sources, gradebook, judging, .. } => {
            app::grade::grade(&class, sources.as_deref(), &gradebook.into(), &judging.into(), unpacker)
        }
        Command::Mark { results, marks, roster, anonymous, port, marker } => {
            app::mark::mark(&app::mark::MarkOptions { results, marks, roster, anonymous, port, marker }, unpacker)
        }
        Command::Verify { judging, skip_unavailable } => {
            let unavailable = if skip_unavailable { IfUnavailable::Skip } else { IfUnavailable::Fail };
            app::verify::verify(unavailable, &judging.into(), unpacker)
        }
        Command::Stress { program, generator, watch, seed, tries, budget, from, save, add, json, problems, engine } => {
            let goal = from.as_deref().map_or(Goal::AnyFailure, Goal::From);
            let search_options = SearchOptions { seed, tries, budget: budget.duration(), goal };
            let (options, engine) = (StressOptions { search_options, save, add, json }, engine.into());
            let mut problems = app::workspace::ProblemOptions { programs: vec![program], ..problems.into() };
            (problems.overrides.generator, problems.overrides.brings_inputs) = (generator, true);
            if watch {
                app::stress::watch(&options, &problems, &engine)
            } else {
                app::stress::once(&options, &problems, &engine, unpacker)
            }
        }
        Command::Strengthen { class, seed, tries, budget, save, add, json, verbose, problems, engine } => {
            let (search, detail) = (HoleSearch { seed, tries, budget: budget.duration() }, flags::detail(verbose));
            let options = app::strengthen::StrengthenOptions { class, search, save, add, json, detail };
            app::strengthen::strengthen(&options, &problems.into(), &engine.into(), unpacker)
        }
        Command::Grammar { problems } => app::grammar::grammar(&problems.into(), unpacker),
        Command::Answers { overwrite, json, problems, engine } => {
            let differing = if overwrite { Differing::Replace } else { Differing::Keep };
            app::answers::answers(differing, json.as_deref(), &problems.into(), &engine.into(), unpacker)
        }
        Command::Report { files, gradebook, reports } => {
            app::report::report(&files, &gradebook.into(), &reports.into(), unpacker)
        }
        Command::List { verbose, json, problems } => {
            app::list::list(flags::detail(verbose), json.as_deref(), &problems.into(), unpacker)
        }
        Command::Inspect { path, student, roster, marks, problems } => {
            app::inspect::inspect(&path, &app::inspect::Whose { student, roster, marks }, problems.into(), unpacker)
        }
        Command::Kit { folder, with_checker, problems, engine } => {
            let judges = if with_checker { Judges::Included } else { Judges::Withheld };
            app::kit::kit(&folder, judges, &problems.into(), &engine.into(), unpacker)
        }
        Command::Init { folder, kind, demo } => {
            app::init::init(&folder, if demo { Contents::Demo } else { Contents::Assignment(kind) })
        }
        Command::Listen { folder, port } => app::listen::listen(&folder, port),
        Command::Doctor { config } => app::doctor::doctor(config.as_deref()),
        Command::Cache { action: CacheAction::Info } => app::cache::info(),
        Command::Cache { action: CacheAction::Clean } => app::cache::clean(),
        Command::Completions { shell } => manual::completions(shell, Cli::command()),
        Command::Man => manual::man(Cli::command()),
    }
}
