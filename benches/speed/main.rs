//! Measures ojgrade beside the plainest way to do the same work, and beside any peers that are installed.
//!
//! `cargo bench` runs everything, and `cargo bench -- tiny` the workloads whose names hold that word. Short workloads
//! give medians of interleaved runs, and every run's verdicts are checked. docs/performance.md has the method.

mod class;
mod clones;
mod compilers;
mod desk;
mod dialogue;
mod explain;
mod fairness;
mod mixed;
mod outputs;
mod peers;
mod python;
mod race;
mod searching;
mod shrinking;
mod suites;
mod tiny;
mod yard;

type Workload = fn();

/// The quick ones come first.
const WORKLOADS: [(&str, Workload); 28] = [
    ("startup", tiny::startup),
    ("tiny", tiny::thousand),
    ("python", python::plain),
    ("numpy", python::numpy),
    ("calls", python::calls),
    ("dialogue", dialogue::beside_plain),
    ("jvm", tiny::java),
    ("link", compilers::c),
    ("watch", compilers::watch),
    ("output", outputs::large),
    ("floats", outputs::floats),
    ("cpp", compilers::cpp),
    ("java", compilers::java),
    ("suite-1000", suites::thousand),
    ("suite-pytest", suites::pytest),
    ("suite-junit", suites::junit),
    ("mixed", mixed::class),
    ("shrink", shrinking::known_bad_solvers),
    ("search", searching::without_a_grammar),
    ("fix", searching::fixes),
    ("explain", explain::class),
    ("desk", desk::next_student),
    ("clones", clones::on_time),
    ("regrade", class::regrade),
    ("fairness", fairness::under_load),
    ("class", class::sizes),
    ("reports", tiny::reports),
    ("scale", tiny::scale),
];

fn main() {
    let wanted: Vec<String> = std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    println!("{} threads", yard::threads());
    for (name, workload) in WORKLOADS {
        if wanted.is_empty() || wanted.iter().any(|word| name.contains(word.as_str())) {
            workload();
        }
    }
}
