use std::io::Write;

use super::{RIGHT, WRONG, judge, reads_as_people_save_it, refuses, scores};
use crate::lab::Lab;

/// A problem whose tests and answers are the numbers from 1 to 4.
fn problem(init: &str) -> Lab {
    let lab = Lab::new();
    for number in 1..=4 {
        lab.case(&format!("task/{number}"), format!("{number}\n"), format!("{number}\n"));
    }
    lab.write("task/init.yml", init);
    lab
}

#[test]
fn batches_dependencies_and_worthless_cases_decide_the_score() {
    let init = "points: 5\ntest_cases:\n- {in: 1.in, out: 1.out, points: 0}\n\
        - points: 20\n  batched: [{in: 2.in, out: 2.out}, {in: 3.in, out: 3.out}]\n\
        - {points: 30, dependencies: [1], batched: [{in: 4.in, out: 4.out}]}\n- {in: 2.in, out: 2.out}\n";
    let lab = problem(init);
    assert_eq!(scores(&judge(&lab, &["echo; cat", WRONG, "tr 4 9", "tr 1 9"])), "55.0 5.0 25.0 0.0");
    reads_as_people_save_it(&lab, "task/init.yml", init);
}

#[test]
fn cases_are_found_by_name_in_the_data_zip() {
    let lab = Lab::new();
    lab.write("task/init.yml", "archive: data.zip\ntest_cases:\n  case_points: [1, 10, 100]\n");
    let mut zip = zip::ZipWriter::new(std::fs::File::create(lab.path("task/data.zip")).unwrap());
    for (name, text) in [("t.10", "4"), ("t.2.1", "2"), ("t.2.2", "3"), ("t.1", "1")] {
        for side in ["in", "out"] {
            zip.start_file(format!("{name}.{side}"), zip::write::SimpleFileOptions::default()).unwrap();
            zip.write_all(text.as_bytes()).unwrap();
        }
    }
    zip.finish().unwrap();
    let ran = judge(&lab, &[RIGHT, WRONG]);
    assert_eq!((ran.cases("name"), scores(&ran)), ("t.1 t.2.1 t.2.2 t.10".into(), "111.0 101.0".into()));
}

#[test]
fn each_case_has_its_own_standard_checker() {
    let checkers = ["standard", "{name: floats, args: {precision: 2}}", "sorted", "unordered", "identical"];
    let cases = checkers.map(|checker| format!("- {{out: answer, checker: {checker}}}\n")).concat();
    let lab = problem(&format!("test_cases:\n{cases}"));
    lab.write("task/answer", "1 2\n3\n");
    for (output, verdicts) in [
        (r"1  2\n\n3", "AC AC AC AC WA"),
        (r"1.001 2\n3\n", "WA AC WA WA WA"),
        (r"3\n1 2\n", "WA WA AC AC WA"),
        (r"1 2 3\n", "WA WA WA AC WA"),
    ] {
        assert_eq!(judge(&lab, &[&format!("printf '{output}'")]).cases("verdict"), verdicts, "{output}");
    }
}

#[test]
fn bridged_checkers_and_interactors_answer_by_exit_status() {
    let lab = problem("checker: {name: bridged, args: {files: check.sh}}\ntest_cases: [{in: 3.in, out: 1.out}]\n");
    lab.script("task/check.sh", r#"cmp -s "$1" "$2""#);
    assert_eq!(judge(&lab, &[RIGHT, WRONG]).verdicts(), "AC WA");
    lab.write("task/init.yml", "interactive: {files: talk.sh}\ntest_cases: [{in: 3.in}]\n");
    lab.script("task/talk.sh", r#"cat "$1"; read reply; [ "$reply" = 3 ]"#);
    assert_eq!(judge(&lab, &["read n; echo $n", "read n; echo 1"]).verdicts(), "AC WA");
}

#[test]
fn neither_side_has_to_flush_where_dmoj_turns_buffering_off() {
    let init = "interactive: {files: talk.c, flags: [-O2, -DWANTED=3]}\ntest_cases: [{in: 3.in}]\n";
    let lab = problem(&format!("unbuffered: true\n{init}"));
    let start = "#include <stdio.h>\nint main(void) { int n = 0;";
    lab.write("task/talk.c", format!(r#"{start} puts("3"); scanf("%d", &n); puts("ok"); return n != WANTED; }}"#));
    lab.write("echo.c", format!(r#"{start} scanf("%d", &n); printf("%d\n", n); scanf("%*s"); }}"#));
    let run = || lab.judge(&["run", "echo.c", "--cases", "task", "--time-limit", "100ms"]).verdicts();
    assert_eq!(run(), "AC");
    lab.write("task/init.yml", init);
    lab.run(&["kit", "kit", "--cases", "task", "--public", "*", "--with-checker"]).says(&["the -D flags"]);
    assert_eq!(run(), "TLE");
    refuses(&lab, "init.yml", &init.replace("-O2", "-fwrapv"), "the compiler flag `-fwrapv`");
}

#[test]
fn a_batch_may_be_named_by_a_word() {
    let formats = ["in", "out"].map(|side| format!(r"  {side}put_format: '((?P<batch>\w+)\.)?(?P<case>\d+)\.{side}'"));
    let lab = problem(&format!("test_cases:\n{}\n", formats.join("\n")));
    lab.case("task/extra.1", "5\n", "5\n").case("task/extra.2", "3\n", "3\n");
    assert_eq!(scores(&judge(&lab, &[RIGHT, WRONG])), "5.0 3.0");
}

#[test]
fn what_cannot_be_judged_or_trusted_is_refused_by_name() {
    let lab = problem("");
    let aliases: String = (1..12).map(|n| format!("a{n}: &a{n} [{}]\n", format!("*a{},", n - 1).repeat(10))).collect();
    for (init, phrase) in [
        ("checker: check.py", "Python checker `check.py`"),
        ("checker: linecount", "checker `linecount`"),
        ("custom_judge: judge.py", "`custom_judge`"),
        ("test_cases: [{in: 1.in, points+: '2 * 3'}]", "`points+`"),
        ("generator: gen.cpp\ntest_cases: [{generator_args: [1]}]", "`generator`"),
        ("test_cases: [{in: ../1.in}]", "not inside the package"),
        ("test_cases: [{dependencies: [1], batched: [{in: 1.in}]}]", "not an earlier batch"),
        (&format!("a0: &a0 [x]\n{aliases}"), "correct the YAML"),
    ] {
        refuses(&lab, "init.yml", init, phrase);
    }
}
