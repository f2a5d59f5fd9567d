//! The use cases.

pub mod answers;
pub mod baseline;
mod best;
pub mod cache;
mod demo;
pub mod doctor;
pub mod engine;
mod failures;
pub mod grade;
pub mod init;
mod judging;
pub mod kit;
pub mod list;
mod marks;
mod pages;
mod remedies;
pub mod report;
pub mod reports;
pub mod run;
pub mod session;
mod shrink;
mod slurm;
pub mod stress;
mod suites;
pub mod verify;
mod watch;
pub mod workspace;
