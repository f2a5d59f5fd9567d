//! ojgrade: an online-judge style grading harness. docs/architecture.md is the map of these modules.

#![deny(unsafe_code)]

mod analyse;
mod app;
mod cli;
mod compare;
mod desk;
mod discover;
mod explain;
mod files;
mod grade;
mod grammar;
mod infer;
mod intake;
mod judge;
mod language;
mod model;
mod prepare;
mod repair;
mod report;
mod review;
mod sandbox;
mod schedule;
mod staging;
mod stress;
mod syntax;
mod toolchain;
mod value;

fn main() -> std::process::ExitCode {
    sandbox::helper::run_if_asked().unwrap_or_else(cli::main)
}
