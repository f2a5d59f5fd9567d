//! A class of git clones beside the same class as folders.

use std::fmt::Write;

use crate::race::{Race, at_most};
use crate::yard::Yard;

/// 2026-03-01 00:00 UTC. A commit follows every half hour, so the last four are late.
const START: u64 = 1_772_323_200;

pub fn on_time() {
    let yard = Yard::new();
    yard.sum_cases("cases/sum", 10);
    yard.write("ojgrade.toml", "[class]\nchoose = 'on-time'\n[late]\ndue = '2026-03-02'\nzone = 'UTC'\npenalty = 10\n");
    for student in 0..200 {
        let source = |version: u64| {
            format!(
                "#include <stdio.h>\nint version = 1{student}0{version};\n\
                int main(void) {{ long a, b; scanf(\"%ld %ld\", &a, &b); printf(\"%ld\\n\", a + b); }}\n"
            )
        };
        let mut history = String::new();
        for version in 0..100 {
            let (time, text) = (START + 1800 * version, source(version));
            let committer = format!("committer s <s@example.org> {time} +0000");
            let file = format!("M 644 inline sum.c\ndata {}\n{text}", text.len());
            writeln!(history, "commit refs/heads/main\n{committer}\ndata 0\n{file}").unwrap();
        }
        yard.write("history", history);
        yard.write(&format!("folders/s{student}/sum.c"), source(95));
        let git = format!("git -C clones/lab-s{student}");
        let steps = format!("{git} fast-import --quiet < history && {git} reset -q --hard");
        yard.shell(&format!("git init -q -b main clones/lab-s{student} && {steps}"), 0);
    }
    let grade = |class: &str| drop(yard.ojgrade(&format!("grade {class}"), "200 AC"));
    let times = Race::new("200 C programs, from 100 commits each, cold cache", 3)
        .warmed_by(|_| yard.forget_cache())
        .with("folders", || grade("folders"))
        .with("clones", || grade("clones"))
        .run();
    at_most("clones over folders", times[1] / times[0], 1.25);
}
