//! A whole class: two problems of thirty cases each.

use crate::race::{FEW_ROUNDS, Race, at_most};
use crate::yard::{SUM_C, Yard};

const CASES: usize = 30;

/// Every program is different, so that each is built. One in five is wrong on a third of the cases.
fn lay_out(yard: &Yard, folder: &str, students: usize) {
    for problem in ["first", "second"] {
        yard.sum_cases(&format!("cases/{problem}"), CASES);
        for student in 0..students {
            let sum = if student % 5 == 0 { "a + b + (a % 3 == 0)" } else { "a + b" };
            yard.write(
                &format!("{folder}/s{student}/{problem}.c"),
                format!("// {problem} {student}\n{}", SUM_C.replace("a + b", sum)),
            );
        }
    }
}

fn arguments(folder: &str) -> String {
    format!("grade {folder} --json {folder}.json --csv {folder}.csv --html {folder}-pages --public 1*")
}

fn grade(yard: &Yard, arguments: &str, students: usize) {
    yard.ojgrade(arguments, &format!("{students} students: {} AC, {} WA", students / 5 * 8, students / 5 * 2));
}

pub fn regrade() {
    let yard = Yard::new();
    lay_out(&yard, "small", 200);
    let again = || grade(&yard, "grade small --json small.json --csv small.csv", 200);
    let first = || {
        yard.forget_cache();
        again();
    };
    let times = Race::new("200 students, with JSON and CSV", FEW_ROUNDS)
        .with("first run", first)
        .with("unchanged", again)
        .run();
    at_most("the second as a percentage of the first", times[1] / times[0] * 100.0, 2.0);
}

pub fn sizes() {
    let yard = Yard::new();
    lay_out(&yard, "small", 200);
    lay_out(&yard, "large", 2000);
    let cold = |folder: &str, students| {
        yard.forget_cache();
        grade(&yard, &arguments(folder), students);
    };
    let times = Race::new("A class, cold cache, with JSON, CSV and HTML", 1)
        .with("200 students", || cold("small", 200))
        .with("2,000 students", || cold("large", 2000))
        .run();
    at_most("time per student at 2,000 over that at 200", times[1] / times[0] / 10.0, 1.1);
    at_most("the grader's MiB at 2,000", yard.peak_mib(&(arguments("large") + " --fresh")), 200.0);

    if crate::peers::installed(&yard, "chromium") {
        yard.write("blank.html", "<!doctype html><title>blank</title>");
        let open = |page: &str, says: &str| {
            let flags = "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking --disable-component-update --disable-sync";
            let line = format!(
                "chromium {flags} $([ $(id -u) = 0 ] && echo --no-sandbox) --user-data-dir=$PWD/.browser --screenshot=shot.png --dump-dom file://$PWD/{page}"
            );
            assert!(yard.shell(&line, 0).contains(says));
        };
        let race = Race::new("Chromium from its start to a screenshot", 5)
            .with("a blank page", || open("blank.html", "blank"));
        let times = race.with("the 200-student index", || open("small-pages/index.html", "s199")).run();
        at_most("seconds that the index adds", times[1] - times[0], 1.0);
    }
}
