//! `grade`, `answers` and `init`, and how much is printed.

use super::SUM_SH;
use crate::lab::{Lab, Ran, column};

/// Each submission as `author/problem:verdict`.
fn grades(ran: &Ran) -> String {
    let [authors, problems, verdicts] =
        ["author", "problem", "verdict"].map(|field| column(&ran.json()["submissions"], field));
    let rows = authors.split(' ').zip(problems.split(' ')).zip(verdicts.split(' '));
    rows.map(|((author, problem), verdict)| format!("{author}/{problem}:{verdict}")).collect::<Vec<_>>().join(" ")
}

fn grade(lab: &Lab, flags: &[&str]) -> Ran {
    lab.judge(&[&["grade", "class", "--sandbox", "off"], flags].concat())
}

#[test]
fn a_class_of_folders_tells_missing_work_from_unmatched_work() {
    let lab = Lab::with_sum();
    lab.case("cases/echo/1", "x\n", "x\n");
    lab.script("class/s2/sum.sh", SUM_SH).script("class/s2/echo/main.sh", "cat").script("class/s10/sum.sh", "echo 3");
    let ran = grade(&lab, &[]).exits(0);
    assert_eq!(grades(&ran), "s2/echo:AC s2/sum:AC s10/echo:MISSING s10/sum:WA");
    assert_eq!(column(&ran.json()["submissions"], "score"), "100.0 100.0 null 50.0");
    assert_eq!(grades(&grade(&lab, &["-p", "echo"]).exits(0)), "s2/echo:AC s10/echo:MISSING");
    let ran = grade(lab.script("class/s10/homework.sh", "cat"), &[]).exits(1);
    assert_eq!(grades(&ran), "s2/echo:AC s2/sum:AC s10/echo:REVIEW s10/sum:WA");
    assert_eq!(column(&ran.json()["unmatched"], "author"), "s10");
}

#[test]
fn a_class_of_files_is_named_by_them() {
    let lab = Lab::with_sum();
    lab.script("class/s1.sh", SUM_SH).script("class/s2_sum.sh", "echo 3").script("class/sum-s3.sh", SUM_SH);
    lab.write("class/.DS_Store", "");
    assert_eq!(grades(&grade(&lab, &[]).exits(0)), "s1/sum:AC s2/sum:WA s3/sum:AC");
}

#[test]
fn the_teacher_settles_two_candidates_and_a_student_cannot() {
    let lab = Lab::with_sum();
    let choice = "[[override]]\nstudent = 's1'\nproblem = 'sum'\nfile = 'b/sum.sh'\n";
    lab.script("class/s1/a/sum.sh", "echo 3")
        .script("class/s1/b/sum.sh", SUM_SH)
        .write("class/s1/ojgrade.toml", choice);
    assert_eq!(grades(&grade(&lab, &[]).exits(1)), "s1/sum:REVIEW");
    assert_eq!(grades(&grade(lab.write("ojgrade.toml", choice), &[]).exits(0)), "s1/sum:AC");
}

#[test]
fn answers_fills_gaps_and_overwrites_only_when_asked() {
    let lab = Lab::with_sum();
    lab.write("cases/sum/2.out", "41\n").write("cases/sum/3.in", "5 5\n");
    lab.run(&["answers"]).exits(2).says(&["--reference"]);
    lab.script("reference/sum/sum", SUM_SH).run(&["answers"]).exits(0).says(&["2.out", "--overwrite"]);
    assert_eq!([lab.read("cases/sum/2.out"), lab.read("cases/sum/3.out")], ["41\n", "10\n"]);
    assert_eq!(lab.judge(&["answers", "--overwrite"]).exits(0).json()["replaced"][0], "cases/sum/2.out");
    assert_eq!(lab.read("cases/sum/2.out"), "42\n");
    lab.write("cases/sum/1.out", "0\n").write("cases/sum/1.ans", "0\n").run(&["answers", "--overwrite"]).exits(0);
    assert_eq!([lab.read("cases/sum/1.out"), lab.read("cases/sum/1.ans")], ["3\n", "3\n"]);
}

#[test]
fn the_starter_verifies_and_is_never_written_over_changes() {
    let lab = Lab::new();
    lab.run(&["init", "."]).exits(0);
    assert_eq!(lab.judge(&["verify"]).exits(0).verdicts(), "AC WA");
    lab.write("ojgrade.toml", "# mine\n").run(&["init", "."]).exits(2).says(&["ojgrade.toml"]);
    assert_eq!(lab.read("ojgrade.toml"), "# mine\n");
}

#[test]
fn many_cases_make_a_short_report_unless_it_is_verbose() {
    let lab = Lab::new();
    for case in 0..100 {
        lab.case(&format!("cases/p/case-{case}"), format!("{case}\n"), format!("{case}\n"));
    }
    for (program, code) in [("/bin/cat", 0), ("/bin/true", 1)] {
        let brief = lab.run(&["run", program]).exits(code);
        assert!(brief.stdout.lines().chain(brief.stderr.lines()).count() < 70, "{brief:?}");
        let verbose = lab.run(&["run", program, "-v"]).exits(code).stdout;
        assert!(
            (0..100).all(|case| verbose.split_whitespace().any(|word| word == format!("case-{case}"))),
            "{verbose}"
        );
    }
}

#[test]
fn a_failure_shows_its_input_and_a_command_that_reruns_it() {
    let lab = Lab::new();
    lab.case("my tests/1", "1 2\n", "3\n").case("my tests/it's [2]", "20 22\n", "42\n").script("my sum", "echo 3");
    let ran = lab.run(&["run", "my sum", "--cases", "my tests"]).exits(1).says(&["20 22", "expected 42, got 3"]);
    let rerun = ran.stdout.lines().find_map(|line| line.split_once("ojgrade run")).unwrap().1;
    let words = shlex::split(&format!("run {rerun}")).unwrap();
    assert_eq!(lab.judge(&words.iter().map(String::as_str).collect::<Vec<_>>()).exits(1).cases("name"), "it's [2]");
}
