//! The command line: flags become typed options here, one file for each command.

mod answers;
mod baseline;
mod cache;
mod completions;
mod demo;
mod doctor;
mod engine;
mod grade;
mod gradebook;
mod init;
mod judging;
mod list;
mod man;
mod remedies;
mod report;
mod reports;
mod run;
mod shrink;
mod slurm;
mod stress;
mod verify;
mod watch;
mod workspace;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

use crate::analyse::Standing;
use crate::model::Result;
use crate::report::style;
use crate::sandbox::interrupt;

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

#[derive(Subcommand)]
enum Command {
    Run(run::Run),
    Grade(grade::Grade),
    Verify(verify::Verify),
    Stress(stress::Stress),
    Answers(answers::Answers),
    Report(report::Report),
    List(list::List),
    Init(init::Init),
    Doctor(doctor::Doctor),
    Cache(cache::Cache),
    Completions(completions::Completions),
    Man(man::Man),
}

pub fn main() -> ExitCode {
    let standing = dispatch(Cli::parse().command).unwrap_or_else(|error| {
        if !interrupt::requested() {
            style::error(error);
        }
        Standing::Error
    });
    ExitCode::from(match standing {
        _ if interrupt::requested() => 130,
        Standing::Yes => 0,
        Standing::No => 1,
        Standing::Error => 2,
    })
}

fn dispatch(command: Command) -> Result<Standing> {
    match command {
        Command::Run(run) => run.execute(),
        Command::Grade(grade) => workspace::unpacking(|unpacker| grade.execute(unpacker)),
        Command::Verify(verify) => workspace::unpacking(|unpacker| verify.execute(unpacker)),
        Command::Stress(stress) => workspace::unpacking(|unpacker| stress.execute(unpacker)),
        Command::Answers(answers) => workspace::unpacking(|unpacker| answers.execute(unpacker)),
        Command::Report(report) => workspace::unpacking(|unpacker| report.execute(unpacker)),
        Command::Cache(cache) => cache.execute(),
        Command::List(list) => workspace::unpacking(|unpacker| list.execute(unpacker)),
        Command::Init(init) => init.execute(),
        Command::Doctor(doctor) => doctor.execute(),
        Command::Completions(completions) => completions.execute(),
        Command::Man(man) => man.execute(),
    }
}
