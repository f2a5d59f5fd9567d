//! Tiny cases in Python, where starting the interpreter is nearly all of the work.

use crate::race::{Race, at_least};
use crate::yard::{Yard, threads};

const CASES: usize = 100;

pub fn plain() {
    race("Python", "a, b = map(int, input().split())\nprint(a + b)\n", 21, 4.0);
}

pub fn numpy() {
    if !Yard::new().command("python3").args(["-c", "import numpy"]).output().is_ok_and(|ran| ran.status.success()) {
        return println!("\nPython that imports numpy: left out, as python3 has no numpy");
    }
    race("Python that imports numpy", "import numpy\nprint(numpy.array(input().split(), dtype=int).sum())\n", 5, 10.0);
}

pub fn calls() {
    let yard = Yard::new();
    yard.write("adding.py", "def add(a, b):\n    return a + b\n");
    yard.write("cases/add/problem.toml", "call = true\n");
    for case in 0..CASES {
        yard.write(&format!("cases/add/{case}.in"), format!("add({case}, 7)\n"));
        yard.write(&format!("cases/add/{case}.out"), format!("{}\n", case + 7));
    }
    yard.write("call.py", "from adding import *\nprint(repr(eval(input())))\n");
    let case = "\"$0\" -B call.py < cases/add/@.in | cmp - cases/add/@.out";
    beside_xargs("Python calls", &yard, "run adding.py -p add", case, 7, 2.0);
}

fn race(title: &str, source: &str, rounds: usize, target: f64) {
    let yard = Yard::new();
    yard.write("sum.py", source);
    yard.sum_cases("cases", CASES);
    let case = "\"$0\" sum.py < cases/@.in | cmp - cases/@.out";
    beside_xargs(title, &yard, "run sum.py --cases cases", case, rounds, target);
}

/// `case` is a line for the shell, with the interpreter as `$0` and the case's number as `@`.
fn beside_xargs(title: &str, yard: &Yard, arguments: &str, case: &str, rounds: usize, target: f64) {
    // A version manager's shim would slow the loop down, and ojgrade passes it by too.
    let python = yard.shell("python3 -c 'import sys; print(sys.executable)'", 0);
    let xargs = format!("seq 0 {} | xargs -P {} -I @ sh -c '{case}' '{}'", CASES - 1, threads(), python.trim());
    let judge = || drop(yard.ojgrade(&format!("{arguments} --fresh"), &format!("AC {CASES} of {CASES}")));
    judge();
    let times = Race::new(format!("{title}, {CASES} tiny cases"), rounds)
        .with("ojgrade", judge)
        .with("xargs -P with cmp", || drop(yard.shell(&xargs, 0)))
        .run();
    at_least("times as fast as xargs", times[1] / times[0], target);
}
