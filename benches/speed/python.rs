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

fn race(title: &str, source: &str, rounds: usize, target: f64) {
    let yard = Yard::new();
    yard.write("sum.py", source);
    yard.sum_cases("cases", CASES);
    // A version manager's shim would slow the loop down, and ojgrade passes it by too.
    let python = yard.shell("python3 -c 'import sys; print(sys.executable)'", 0);
    let case = "\"$0\" sum.py < cases/@.in | cmp - cases/@.out";
    let xargs = format!("seq 0 {} | xargs -P {} -I @ sh -c '{case}' '{}'", CASES - 1, threads(), python.trim());
    let judge = || drop(yard.ojgrade("run sum.py --cases cases --fresh", &format!("AC {CASES} of {CASES}")));
    judge();
    let times = Race::new(format!("{title}, {CASES} tiny cases"), rounds)
        .with("ojgrade", judge)
        .with("xargs -P with cmp", || drop(yard.shell(&xargs, 0)))
        .run();
    at_least("times as fast as xargs", times[1] / times[0], target);
}
