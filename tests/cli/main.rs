//! Tests of the real binary, with real compilers.

mod archives;
mod assignments;
mod basics;
mod checkers;
mod ci_reports;
mod classroom;
mod confinement;
mod docs;
mod hints;
mod html;
mod intake;
mod kattis;
mod lab;
mod lifecycle;
mod machine;
mod pack;
mod packages;
mod plain_layouts;
mod regression;
mod released;
mod slurm;
mod stress;
mod watch;
mod wording;
mod wrong_grades;
