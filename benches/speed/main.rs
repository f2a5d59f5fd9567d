//! Measures ojgrade beside the plainest way to do the same work, and beside any peers that are installed.
//!
//! `cargo bench` runs everything, and `cargo bench -- tiny` the workloads whose names hold that word. Short workloads
//! give medians of interleaved runs, and every run's verdicts are checked. docs/performance.md has the method.

mod class;
mod compilers;
mod explain;
mod fairness;
mod mixed;
mod outputs;
mod peers;
mod python;
mod race;
mod searching;
mod shrinking;
mod tiny;
mod yard;

type Workload = fn();

const WORKLOADS: [(&str, Workload); 19] = [
    ("tiny", tiny::thousand),
    ("scale", tiny::scale),
    ("startup", tiny::startup),
    ("python", python::plain),
    ("numpy", python::numpy),
    ("output", outputs::large),
    ("floats", outputs::floats),
    ("cpp", compilers::cpp),
    ("java", compilers::java),
    ("jvm", tiny::java),
    ("link", compilers::c),
    ("mixed", mixed::class),
    ("reports", tiny::reports),
    ("shrink", shrinking::known_bad_solvers),
    ("search", searching::without_a_grammar),
    ("regrade", class::regrade),
    ("class", class::sizes),
    ("explain", explain::class),
    ("fairness", fairness::under_load),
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
