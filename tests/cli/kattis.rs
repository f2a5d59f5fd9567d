//! Kattis packages, legacy and 2025-09, and DOMjudge's.

use std::fs;
use std::path::Path;

use crate::lab::{CHECKOUT, Lab, Ran, column, skip};

const LEGACY: &str = "limits:\n  time_limit: 5\n";
const CURRENT: &str = "problem_format_version: 2025-09\nlimits:\n  time_limit: 5\n";

/// The package `p`, in which each case's input and answer are its name.
fn package(settings: &str, cases: &[&str]) -> Lab {
    let lab = Lab::new();
    lab.write("p/problem.yaml", settings);
    for name in cases {
        lab.write(&format!("p/data/{name}.in"), format!("{name}\n")).write(&format!("p/data/{name}.ans"), name);
    }
    lab
}

/// A script that is wrong on the cases that match a shell pattern.
fn wrong_on(pattern: &str) -> String {
    format!("read name; case $name in {pattern}) echo no;; *) echo $name;; esac")
}

fn run(lab: &Lab, command: &str, flags: &[&str]) -> Ran {
    lab.judge(&[&["run", "--cases", "p", "-c", command], flags].concat())
}

fn verify(lab: &Lab) -> Ran {
    lab.judge(&["verify", "--cases", "p"])
}

fn each(ran: &Ran, field: &str) -> String {
    column(&ran.json()["submissions"], field)
}

#[test]
fn a_pass_fail_package_scores_all_or_nothing_in_either_version() {
    for (settings, layout) in [(LEGACY, "Kattis legacy"), (CURRENT, "Kattis 2025-09")] {
        let lab = package(settings, &["sample/1", "secret/1", "secret/2"]);
        lab.script("p/submissions/accepted/a.sh", "cat").script("p/submissions/wrong_answer/b.sh", &wrong_on("*/2"));
        let ran = verify(&lab).exits(0);
        assert_eq!([ran.verdicts(), each(&ran, "score")], ["AC WA", "100.0 0.0"]);
        lab.run(&["list", "--cases", "p"]).exits(0).says(&[layout]);
        lab.script("p/submissions/wrong_answer/c.sh", "cat");
        assert_eq!(each(&verify(&lab).exits(1), "as_expected"), "true true false");
    }
}

#[test]
fn only_legacy_lets_an_example_crash_after_a_wrong_answer() {
    for (settings, expected) in [(LEGACY, "true true"), (CURRENT, "true false")] {
        let lab = package(settings, &["secret/1", "secret/2"]);
        lab.script("p/submissions/accepted/a.sh", "cat");
        lab.script("p/submissions/wrong_answer/b.sh", "read name; [ $name = secret/1 ]");
        assert_eq!(each(&verify(&lab), "as_expected"), expected);
    }
}

#[test]
fn domjudge_states_limits_and_verdicts_in_its_own_ways() {
    let lab = package("", &["secret/1"]);
    lab.write("p/domjudge-problem.ini", "name = Echo\r\ntimelimit = '2.5'\r\n").write("p/.timelimit", "2.5\n");
    lab.script("p/submissions/accepted/a.sh", "cat");
    lab.script("p/submissions/mixed/b.sh", "# @EXPECTED_RESULTS@: timelimit, RUN-ERROR\nexit 1");
    lab.script("p/submissions/mixed/c.sh", "# @EXPECTED_RESULTS@: CORRECT\necho no");
    let ran = verify(&lab).exits(1);
    assert_eq!([ran.verdicts(), each(&ran, "as_expected")], ["AC RE WA", "true true false"]);
    assert_eq!(ran.json()["problems"][0]["time_limit_ms"].as_f64(), Some(2500.0));
    lab.write("p/.timelimit", "3\n").run(&["list", "--cases", "p"]).exits(2).says(&["2.5 s here, but 3 s elsewhere"]);
}

fn nested() -> Lab {
    let cases = ["sample/1", "secret/a/1", "secret/a/2", "secret/a/3", "secret/b/x/1", "secret/b/x/2", "secret/b/y/1"];
    let lab = package(&format!("type: scoring\n{LEGACY}"), &cases);
    lab.write("p/data/testdata.yaml", "on_reject: continue\ngrader_flags: ignore_sample\n")
        .write("p/data/secret/testdata.yaml", "grader_flags: accept_if_any_accepted\n")
        .write("p/data/secret/a/testdata.yaml", "on_reject: break\naccept_score: 30\ngrader_flags: no_errors min\n")
        .write("p/data/secret/b/testdata.yaml", "accept_score: 70\ngrader_flags: max always_accept\n")
        .write("p/data/secret/b/x/testdata.yaml", "grader_flags: avg\n")
        .write("p/data/secret/b/y/testdata.yaml", "accept_score: 20\nreject_score: 5\n");
    lab
}

#[test]
fn nested_groups_follow_the_grader_flags() {
    let lab = nested();
    lab.script("p/submissions/accepted/a.sh", "cat");
    for (name, wrong) in [("b", "sample/*|*/a/2"), ("c", "*/x/1"), ("d", "*/x/*"), ("e", "*"), ("f", "sample/*")] {
        lab.script(&format!("p/submissions/partially_accepted/{name}.sh"), &wrong_on(wrong));
    }
    let ran = verify(&lab).exits(1);
    assert_eq!(each(&ran, "score"), "100.0 70.0 65.0 50.0 5.0 100.0");
    assert_eq!(each(&ran, "as_expected"), "true true true true true false");
    assert_eq!(ran.json()["problems"][0]["max_score"], 100.0);
}

#[test]
fn skipping_is_the_same_at_any_job_count_and_never_changes_the_score() {
    let lab = nested();
    for (flag, verdicts) in [("-j1", "SKIP SKIP"), ("-j4", "SKIP SKIP"), ("--all-cases", "AC AC")] {
        let ran = run(&lab, &wrong_on("*/a/1"), &[flag]).exits(1);
        assert_eq!([ran.cases("verdict"), each(&ran, "score")], [format!("AC WA {verdicts} AC AC AC"), "70.0".into()]);
    }
}

#[test]
fn a_stopped_group_keeps_its_reject_score() {
    let lab = package(&format!("type: scoring\n{LEGACY}"), &["secret/a/1", "secret/a/2", "secret/b/1"]);
    lab.write("p/data/testdata.yaml", "on_reject: continue\ngrader_flags: min\naccept_score: 9\nreject_score: 4\n");
    lab.write("p/data/secret/a/testdata.yaml", "on_reject: break\n");
    let ran = run(&lab, &wrong_on("*/a/1"), &[]);
    assert_eq!([ran.cases("verdict"), each(&ran, "score")], ["WA SKIP AC", "4.0"]);
}

#[test]
fn a_group_scores_only_if_those_that_it_requires_pass() {
    let cases = ["sample/1", "secret/a/1", "secret/b/1", "secret/b/2", "secret/c/1"];
    let lab = package(&format!("type: scoring\nconstants: {{last: 10}}\n{CURRENT}"), &cases);
    lab.write("p/data/secret/a/test_group.yaml", "max_score: 30\nrequire_pass: sample\n")
        .write("p/data/secret/b/test_group.yaml", "max_score: 60\nscore_aggregation: sum\nrequire_pass: [secret/a]\n")
        .write("p/data/secret/c/test_group.yaml", "max_score: {{last}}\n");
    let ran = run(&lab, &wrong_on("sample/*"), &[]);
    assert_eq!([ran.cases("verdict"), each(&ran, "score")], ["WA SKIP SKIP SKIP AC", "10.0"]);

    lab.script("p/submissions/accepted/a.sh", "cat");
    for (name, wrong) in [("b", "*/a/1"), ("c", "*/b/1"), ("d", "*/c/1")] {
        lab.script(&format!("p/submissions/part/{name}.sh"), &wrong_on(wrong));
    }
    let declared = "part/*:\n  authors: [{name: s01}]\n  secret: {score: [10, 90]}\npart/{c,d}.sh:\n  secret/c: {permitted: [AC]}\n";
    let ran = verify(lab.write("p/submissions/submissions.yaml", declared)).exits(1);
    assert_eq!([each(&ran, "score"), each(&ran, "as_expected")], ["100.0 10.0 70.0 90.0", "true true true false"]);
}

#[test]
fn a_validator_gets_its_arguments_and_may_give_part_of_a_score() {
    let lab = package(&format!("type: scoring\n{CURRENT}"), &["sample/1", "secret/1", "secret/2"]);
    lab.script("p/output_validator/check.sh", "echo $4 > $3/score_multiplier.txt; exit 42")
        .write("p/data/secret/test_group.yaml", "output_validator_args: [1]\n")
        .write("p/data/secret/2.yaml", "output_validator_args: [0.5]\n");
    let ran = run(&lab, "cat", &[]);
    assert_eq!([ran.cases("verdict"), each(&ran, "score")], ["AC AC PC", "75.0"]);
}

#[test]
fn a_missing_time_limit_comes_from_the_accepted_examples() {
    // A step of a minute is far above twice any time that `cat` takes.
    let lab = package("problem_format_version: 2025-09\nlimits: {time_resolution: 60}\n", &["secret/1"]);
    lab.run(&["run", "--cases", "p", "-c", "cat"]).exits(2).says(&["--time-limit"]);
    lab.script("p/submissions/accepted/a.sh", "cat");
    assert_eq!(run(&lab, "cat", &[]).exits(0).json()["problems"][0]["time_limit_ms"].as_f64(), Some(60e3));
    lab.write("p/problem.yaml", "").run(&["list", "--cases", "p"]).says(&["5x the reference"]);
}

#[test]
fn cases_keep_lexicographic_order_and_their_bytes() {
    let lab = package(LEGACY, &["secret/2", "secret/10", "secret/1x/1", "sample/9"]);
    lab.write("p/data/secret/2.in", b"\xef\xbb\xbfa\r\nb").write("p/data/secret/2.ans", "ef bb bf 61 0d 0a 62");
    let ran = run(&lab, "od -An -tx1", &["--all-cases"]);
    assert_eq!([ran.cases("name"), ran.cases("verdict")], ["sample/9 secret/10 secret/1x/1 secret/2", "WA WA WA AC"]);
}

/// Rows of flags, answer and output, each a case of one package. Returns the verdicts.
fn compared(rows: &[(String, Vec<u8>, Vec<u8>)]) -> String {
    let lab = package(LEGACY, &[]);
    for (index, (flags, answer, output)) in rows.iter().enumerate() {
        let folder = format!("p/data/secret/{index:03}");
        lab.write(&format!("{folder}/testdata.yaml"), format!("output_validator_flags: {flags:?}\n"));
        lab.write(&format!("{folder}/1.in"), output).write(&format!("{folder}/1.ans"), answer);
    }
    run(&lab, "cat", &["--all-cases"]).cases("verdict")
}

#[test]
fn the_default_validator_ignores_case_and_reads_integers_as_doubles() {
    let rows = [
        ("", "YES", "yes"),
        ("case_sensitive", "YES", "yes"),
        ("float_tolerance 1e-6", "9007199254740993", "9007199254740992"),
        ("", "9007199254740993", "9007199254740992"),
    ];
    assert_eq!(compared(&rows.map(|row| (row.0.into(), row.1.into(), row.2.into()))), "AC WA AC WA");
}

#[test]
fn the_default_validator_agrees_with_the_conformance_cases() {
    let Ok(entries) = fs::read_dir(Path::new(CHECKOUT).join("../shared/conformance/kattis-default-validator")) else {
        return skip("the conformance cases are not beside the checkout");
    };
    let folders: Vec<_> = entries.map(|entry| entry.unwrap().path()).filter(|path| path.is_dir()).collect();
    let row = |folder: &Path| {
        let flags = fs::read_to_string(folder.join("args.txt")).unwrap_or_default();
        (flags, fs::read(folder.join("judge.ans")).unwrap(), fs::read(folder.join("user.out")).unwrap())
    };
    let verdicts = compared(&folders.iter().map(|folder| row(folder)).collect::<Vec<_>>());
    assert_eq!(verdicts.split(' ').count(), folders.len());
    for (folder, verdict) in folders.iter().zip(verdicts.split(' ')) {
        let accepts = fs::read_to_string(folder.join("expected_exit_code.txt")).unwrap().trim() == "42";
        assert_eq!(verdict, if accepts { "AC" } else { "WA" }, "{}", folder.display());
    }
}

#[test]
fn settings_are_read_however_they_were_saved() {
    let text = "limits:\r\n  time_limit: 7\r\n";
    let utf16: Vec<u8> = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let lab = package("", &["secret/1"]);
    for saved in [text.into(), format!("\u{feff}{text}").into_bytes(), utf16] {
        lab.write("p/problem.yaml", saved).run(&["list", "--cases", "p"]).exits(0).says(&["7 s"]);
    }
}

#[test]
fn aliases_that_expand_without_bound_are_refused() {
    // Ten million words in all, which is past the budget and yet harmless if that were to fail.
    let level = |n: usize| format!("a{n}: &a{n} [{}]\n", vec![format!("*a{}", n - 1); 10].join(", "));
    let lab = package(&format!("a0: &a0 x\n{}", (1..=7).map(level).collect::<String>()), &["secret/1"]);
    lab.run(&["list", "--cases", "p"]).exits(2).says(&["problem.yaml", "correct the YAML"]);
}

#[test]
fn what_would_be_misjudged_is_refused_by_name() {
    let scoring = &format!("type: scoring\n{CURRENT}");
    let rows = [
        ("type: [pass-fail, multi-pass]", "x", "", "needs an output validator"),
        ("type: [submit-answer, interactive]", "x", "", "cannot be `interactive`"),
        ("problem_format_version: 2099-01", "x", "", "version `2099-01`"),
        ("type: scoring\ngrading: {objective: min}", "x", "", "objective"),
        ("validation: custom", "x", "", "needs an output validator"),
        ("validator_flags: loose", "x", "", "no flag `loose`"),
        ("", "data/testdata.yaml", "grading: custom", "custom grader"),
        ("", "data/testdata.yaml", "grader_flags: median", "`median`"),
        ("", "data/secret/test_group.yaml", "", "not part of the legacy format"),
        ("", "data/secret/2.in", "", "add 2.ans"),
        ("", "domjudge-problem.ini", "special_compare = float", "`special_compare`"),
        (CURRENT, "static_validator/check.py", "", "static validator"),
        (scoring, "data/secret/a/test_group.yaml", "", "secret/a needs a `max_score`"),
        (scoring, "data/secret/a/test_group.yaml", "max_score: 101", "worth 101"),
        (scoring, "data/secret/a/test_group.yaml", "max_score: 1\nrequire_pass: secret/z", "not an earlier group"),
    ];
    for (settings, file, content, cause) in rows {
        let lab = package(settings, &["secret/a/1"]);
        lab.write(&format!("p/{file}"), content).run(&["list", "--cases", "p"]).exits(2).says(&[cause]);
    }
}

#[test]
fn a_link_has_to_stay_inside_the_package() {
    let lab = package(LEGACY, &["secret/1"]);
    let link = |target: &str, name: &str| std::os::unix::fs::symlink(lab.path(target), lab.path(name)).unwrap();
    link("p/data/secret/1.in", "p/data/secret/2.in");
    link("p/data/secret/1.ans", "p/data/secret/2.ans");
    assert_eq!(run(&lab, "cat", &[]).cases("verdict"), "AC AC");
    lab.write("outside", "").write("p/data/secret/3.ans", "");
    link("outside", "p/data/secret/3.in");
    lab.run(&["list", "--cases", "p"]).exits(2).says(&["3.in` is not inside the package"]);
}

#[test]
fn a_program_may_link_to_the_packages_sources_and_to_the_contests_headers() {
    let lab = package(LEGACY, &["secret/1"]);
    let link = |target: &str, name: &str| std::os::unix::fs::symlink(lab.path(target), lab.path(name)).unwrap();
    lab.write("headers/word.h", "#include <stdio.h>\n#define WORD \"secret/1\"\n");
    lab.write("p/shared/main.c", "#include \"word.h\"\nint main(void) { puts(WORD); }\n");
    fs::create_dir_all(lab.path("p/submissions/accepted/a")).unwrap();
    link("p/shared/main.c", "p/submissions/accepted/a/main.c");
    link("headers/word.h", "p/submissions/accepted/a/word.h");
    assert_eq!(verify(&lab).exits(0).verdicts(), "AC");
    lab.write("private.txt", "");
    link("private.txt", "p/submissions/accepted/a/other.h");
    verify(&lab).exits(2).says(&["other.h` is not inside the package"]);
}

#[test]
fn constants_reach_a_grammar_and_a_lone_answer_is_named() {
    let lab = package(&format!("{CURRENT}constants: {{top: secret}}\n"), &["secret/1"]);
    lab.write("p/input_validators/form.ctd", "STRING(\"{{top}}/\") INT(1, 9) NEWLINE\n")
        .write("p/data/secret/2.ans", "");
    lab.script("p/submissions/accepted/a.sh", "cat");
    verify(&lab).exits(0).says(&["2.ans: an answer with no input"]);
}

#[test]
fn an_accepted_example_that_may_fail_is_no_reference() {
    let lab = package(CURRENT, &["secret/1"]);
    let rules = "accepted: {permitted: [AC, WA], required: [AC, WA]}\naccepted/b.sh: {permitted: [AC]}\n";
    lab.write("p/submissions/submissions.yaml", rules);
    lab.script("p/submissions/accepted/a.sh", "echo no").script("p/submissions/accepted/b.sh", "cat");
    assert_eq!(each(&verify(&lab).exits(0), "expected"), "accepted mixed");

    // With no reference at all, the other examples still give the time limit.
    fs::remove_file(lab.path("p/submissions/accepted/b.sh")).unwrap();
    lab.write("p/problem.yaml", "problem_format_version: 2025-09\n");
    assert_eq!(verify(&lab).exits(0).json()["problems"][0]["time_limit_ms"], 1000);
}

#[test]
fn a_case_brings_its_own_files_and_arguments() {
    let lab = package(CURRENT, &["secret/1", "secret/2"]);
    lab.write("p/data/secret/1.files/deep/word.in", "secret/1\n").write("p/data/secret/2.files/other", "secret/2\n");
    lab.write("p/data/secret/test_group.yaml", "args: [deep/word.in]\n")
        .write("p/data/secret/2.yaml", "args: [other]\n");
    lab.script("p/submissions/accepted/a.sh", "[ $# = 1 ] && ! [ -e deep -a -e other ] && cat \"$1\"");
    assert_eq!(verify(&lab).exits(0).cases("verdict"), "AC AC");
}

#[test]
fn a_validator_may_be_made_by_its_build_script() {
    let lab = package(&format!("validation: custom\n{LEGACY}"), &["secret/1"]);
    lab.script("p/output_validators/v/build", "cp template run; chmod +x run");
    lab.write("p/output_validators/v/template", "#!/bin/sh\nread word; [ $word = yes ] && exit 42; exit 43\n");
    lab.script("p/submissions/accepted/a.sh", "echo yes").script("p/submissions/wrong_answer/b.sh", "cat");
    assert_eq!(verify(&lab).exits(0).verdicts(), "AC WA");
}

#[test]
fn a_legacy_validator_may_give_the_scores() {
    let lab = package(&format!("type: scoring\nvalidation: custom score\n{LEGACY}"), &["secret/1", "secret/2"]);
    lab.script("p/output_validators/v.sh", "cat > $3/score.txt; exit 42")
        .write("p/data/testdata.yaml", "range: 0 20\n");
    let ran = run(&lab, "read name; echo ${name#*/}.25", &[]);
    assert_eq!([each(&ran, "score"), each(&ran, "max_score")], ["3.5", "20.0"]);
}

#[test]
fn an_included_main_file_starts_the_program() {
    if crate::lab::lacks_tool("python3") {
        return;
    }
    let lab = package(CURRENT, &["secret/1"]);
    lab.write("p/include/python3/main.py", "from echo import echo\nprint(echo(input()))\n");
    lab.write("p/submissions/accepted/echo.py", "def echo(word):\n    return word\n");
    assert_eq!(verify(&lab).exits(0).verdicts(), "AC");
}

#[test]
fn an_example_that_is_declared_too_slow_has_to_be() {
    let lab = package("limits:\n  time_limit: 0.2\n", &["secret/1"]);
    lab.script("p/submissions/accepted/a.sh", "cat").script("p/submissions/time_limit_exceeded/c.sh", "cat");
    lab.script("p/submissions/time_limit_exceeded/b.sh", "ulimit -t 5; while :; do :; done");
    let ran = verify(&lab).exits(1);
    assert_eq!([ran.verdicts(), each(&ran, "as_expected")], ["AC TLE AC", "true true false"]);
}
