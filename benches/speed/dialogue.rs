//! Tiny dialogues beside the same cases on standard input.

use crate::race::{Race, at_most};
use crate::yard::{SUM_C, Yard};

const CASES: usize = 500;

pub fn beside_plain() {
    for (file, source) in [("sum.c", SUM_C), ("sum.py", "a, b = map(int, input().split())\nprint(a + b)\n")] {
        let yard = Yard::new();
        yard.write(file, source);
        yard.write("dialogue/sum/problem.toml", "dialogue = true");
        let judge = |cases: &str| {
            yard.ojgrade(&format!("run {file} --cases {cases}"), &format!("AC {CASES} of {CASES}"));
        };
        for cases in ["dialogue", "plain"] {
            yard.sum_cases(&format!("{cases}/sum"), CASES);
            judge(cases);
        }
        let times = Race::new(format!("{file}, {CASES} tiny cases"), 11)
            .with("as dialogues", || judge("dialogue"))
            .with("on standard input", || judge("plain"))
            .run();
        at_most("times the cost of a plain case", times[0] / times[1], 2.0);
    }
}
