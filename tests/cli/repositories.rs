//! Repositories of solutions as they are: editors' saved tests, and settings at the top.

use serde_json::{Value, json};

use crate::lab::{Lab, Ran, column};

const ECHO: &str = "print(input())\n";

/// With the fields of a problem that cph has fetched, and these in their place.
fn prob(tests: &[(&str, &str)], more: &Value) -> String {
    let tests: Vec<_> =
        tests.iter().map(|(input, output)| json!({"input": input, "output": output, "id": 1})).collect();
    let mut saved = json!({
        "name": "A. Echo", "url": "", "interactive": false, "timeLimit": 2000, "memoryLimit": 256, "tests": tests,
        "srcPath": "c:\\contest\\a.py",
    });
    saved.as_object_mut().unwrap().extend(more.as_object().cloned().unwrap_or_default());
    saved.to_string()
}

#[test]
fn each_source_is_held_to_the_tests_that_cph_saved_for_it() {
    let lab = Lab::new();
    lab.write("a.py", ECHO).write(".cph/.a.py_0f.prob", prob(&[("1", "1"), ("2\r\n", "2\r\n"), ("3", "")], &json!({})));
    let by_hand = json!({"local": true});
    lab.write("round/b_2.py", ECHO).write("round/.cph/b_2.py_0f.prob", prob(&[("1", "2")], &by_hand));
    lab.write("blank.py", ECHO).write(".cph/blank.py_0f.prob", prob(&[("1", "")], &by_hand));
    lab.write(".cph/.deleted.py_0f.prob", prob(&[("1", "1")], &by_hand));
    lab.write("a_new.py", ECHO).write("input.txt", "1").write("output.txt", "9");

    let ran = lab.judge(&["verify"]).exits(1).says(&["expected output: test 3", "no cases: a_new.py, blank.py"]);
    assert_eq!([ran.verdicts(), ran.cases("name")], ["AC WA", "1 2"]);
    assert_eq!(column(&ran.json()["problems"], "time_limit_ms"), "2000 5000");
    lab.run(&["run", "round/b_2.py"]).exits(1).says(&["expected 2, got 1", "-p b_2 --case 1"]);
    lab.run(&["run", "a_new.py"]).exits(2).says(&["a_new.py: has no cases"]);
    assert_eq!(lab.judge(&["run", "a_new.py", "-p", "a", "--reference", "a.py"]).exits(0).cases("name"), "1 2 3");
    Ran::of(lab.command(&["run", "../a.py"]).current_dir(lab.path("round"))).exits(0);

    lab.write(".cph/blank.py_0f.prob", "{");
    lab.run(&["verify"]).exits(2).says(&["blank.py_0f.prob: is not as cph saves", "2 solvers"]);
}

#[test]
fn of_a_moved_sources_files_the_newest_counts_with_its_checker() {
    let lab = Lab::new();
    let newer = json!({"tests": [{"input": "ab", "output": "", "id": 2}], "customCheckerPath": "C:\\tools\\judge.py"});
    lab.write("a.py", ECHO).write(".cph/.a.py_00.prob", prob(&[], &newer));
    lab.write(".cph/.a.py_ff.prob", prob(&[("1", "stale")], &json!({})));
    lab.run(&["run", "a.py"]).exits(2).says(&["judge.py, which does not exist"]);
    lab.write("judge.py", "import sys\nsys.exit(open(sys.argv[1]).read() != open(sys.argv[2]).read())\n");
    lab.write("wrong.py", "print('ba')\n");
    assert_eq!(lab.judge(&["run", "a.py", "wrong.py", "-p", "a"]).verdicts(), "AC WA");
}

#[test]
fn a_folders_own_cases_outrank_saved_tests_but_a_stray_input_does_not() {
    let lab = Lab::new();
    for name in ["a", "b"] {
        lab.write(&format!("{name}.py"), ECHO)
            .write(&format!(".cph/{name}.py_0f.prob"), prob(&[("1", "1")], &json!({})));
    }
    let layouts = || column(&lab.judge(&["list"]).exits(0).json()["problems"], "layout");
    lab.write("try.in", "1").case("other/1", "1", "1");
    assert_eq!(layouts(), "cph cph plain");
    lab.case("counterexample", "1", "1");
    assert_eq!(layouts(), "cph cph plain");
    lab.write("try.out", "1");
    assert_eq!(layouts(), "plain");
    for name in ["c", "d"] {
        lab.write(&format!("{name}.py"), ECHO)
            .write(&format!(".cph/{name}.py_0f.prob"), prob(&[("1", "1")], &json!({})));
    }
    assert_eq!(layouts(), "cph cph cph cph plain");
}

#[test]
fn the_reference_of_a_lone_program_may_have_any_name_among_many_problems() {
    let lab = Lab::new();
    for name in ["a", "b"] {
        lab.write(&format!("{name}.py"), ECHO)
            .write(&format!(".cph/{name}.py_0f.prob"), prob(&[("1", "")], &json!({})));
    }
    for reference in ["brute.py", "b_slow.py"] {
        lab.write(reference, "print(2)\n");
        lab.run(&["run", "a.py", "--reference", reference]).exits(1).says(&["expected 2, got 1", reference]);
    }
}

#[test]
fn cp_editors_tests_are_split_by_source_unless_the_folder_is_one_problem() {
    let lab = Lab::new();
    for source in ["r1/a", "r1/b", "r2/a", "sum/sum", "alone/main"] {
        lab.write(&format!("{source}.py"), ECHO).write(&format!("{source}_1.in"), source);
        lab.write(&format!("{source}_1.ans"), source);
    }
    lab.write("r1/b_2.in", "x").write("r1/b_2.ans", "y").write("r2/untested.py", "").write("sum/brute.py", ECHO);
    let json = lab.judge(&["verify"]).exits(1).json();
    assert_eq!(column(&json["submissions"], "problem"), "alone b r1/a.py r2/a.py sum sum");
    assert_eq!(column(&json["submissions"], "verdict"), "AC WA AC AC AC AC");
}

#[test]
fn settings_are_found_up_to_the_top_of_a_repository_but_not_in_a_submission() {
    let lab = Lab::new();
    lab.case("top/contest/round/p/1", "", "").write("top/ojgrade.toml", "[defaults]\ntime_limit = '7s'\n");
    lab.script("p", "true");
    let limit = |command: &[&str]| {
        let ran = lab.judge(&[command, &["--cases", "top/contest/round/p"]].concat());
        column(&ran.json()["problems"], "time_limit_ms")
    };
    assert_eq!(limit(&["run", "p"]), "5000");
    lab.write("top/contest/.git/HEAD", "");
    assert_eq!(limit(&["run", "p"]), "5000");
    std::fs::rename(lab.path("top/contest/.git"), lab.path("top/.git")).unwrap();
    assert_eq!(limit(&["run", "p"]), "7000");
    lab.script("top/s01/p.sh", "true");
    assert_eq!(limit(&["grade", "top"]), "5000");
}

#[test]
fn the_reference_is_named_and_a_scratch_file_is_excluded() {
    let lab = Lab::new();
    lab.case("p/1", "1\n", "1\n").write("p/solve.py", ECHO).write("p/scratch.py", "print(2)\n");
    let said = lab.run(&["verify"]).exits(1).stdout;
    assert!(said.lines().any(|line| line.starts_with("p/scratch.py") && line.contains("the reference")), "{said}");
    lab.write("ojgrade.toml", "exclude = ['**/scratch.*']");
    assert_eq!(lab.judge(&["verify"]).exits(0).json()["problems"][0]["reference"], "p/solve.py");
}

#[test]
fn a_librarys_headers_come_by_flags_from_any_folder() {
    let lab = Lab::new();
    lab.write("lib/answer.h", "#define ANSWER \"42\"\n")
        .write("src/r1/.cph/a.c_0f.prob", prob(&[("", "42")], &json!({})));
    lab.write("src/r1/a.c", "#include <stdio.h>\n#include <answer.h>\nint main(void) { puts(ANSWER); }\n");
    lab.run(&["verify"]).exits(1).says(&["answer.h: No such file", "--flag -IDIR"]);
    lab.write(".git/HEAD", "").write("ojgrade.toml", "[language.c]\nflags = ['-Ilib']\n");
    Ran::of(lab.command(&["run", "a.c"]).current_dir(lab.path("src/r1"))).exits(0);
    lab.write("lib/example.c", "").write("src/new.c", "");
    lab.run(&["verify"]).exits(0).says(&["no cases: src/new.c\n"]);
}

#[test]
fn verify_names_the_setting_that_would_accept_what_a_judge_did() {
    let lab = Lab::new();
    for (problem, output, answer) in [("a", "YES", "Yes"), ("b", "0.33333333333", "0.3333333"), ("c", "1", "2")] {
        lab.write(&format!("{problem}/main.py"), ECHO).case(&format!("{problem}/1"), output, answer);
    }
    lab.run(&["verify"]).exits(1).says(&["For 1 solver, only the letter case differs", "`abs_tolerance = 0.000001`"]);
    lab.write("ojgrade.toml", "[defaults.compare]\nignore_case = true\nabs_tolerance = 0.000001\n");
    assert_eq!(lab.judge(&["verify"]).verdicts(), "AC AC WA");
}

#[test]
fn sources_that_share_a_folder_are_held_to_the_cases_under_their_own_names() {
    let lab = Lab::new();
    lab.write("r/a.py", ECHO).case("r/a1", "1", "1").case("r/a-2", "2", "2").write("r/template.py", "");
    lab.write("r/b.py", "print(7)\n").case("r/b", "1", "7").write("r/try.in", "");
    lab.write("r/a.in", "3").write("r/a.out", "\x7fELF");
    let ran = lab.judge(&["verify"]).exits(0).says(&["no cases: r/template.py", "expected output: test a"]);
    assert_eq!([ran.verdicts(), ran.cases("name")], ["AC AC", "a-2 a1"]);
    let names = || column(&lab.judge(&["list"]).exits(0).json()["problems"], "name");
    assert_eq!(names(), "a b");
    lab.write("r/try.out", "");
    assert_eq!(names(), "r");

    let lab = Lab::new();
    lab.write("a.py", ECHO).write("a.in", "1").write("b.py", ECHO).write("b.in", "2");
    lab.run(&["verify"]).exits(2).says(&["tests for a.py, b.py, but none with an expected output"]);
}

#[test]
fn each_solutions_folder_may_name_its_cases_in_its_own_way() {
    let lab = Lab::new();
    for (problem, input, answer) in [
        ("a", "1.in", "1.out"),
        ("b", "in1", "out1"),
        ("c", "in1.txt", "ans1.txt"),
        ("d", "testcases/1.inp", "testcases/1.out"),
        ("e", "testcases/1.in", "testcases/1.ans"),
    ] {
        lab.write(&format!("{problem}/main.py"), ECHO);
        lab.write(&format!("{problem}/{input}"), problem).write(&format!("{problem}/{answer}"), problem);
    }
    let json = lab.judge(&["verify"]).exits(0).json();
    assert_eq!(column(&json["submissions"], "problem"), "a b c d e");
    Ran::of(lab.command(&["verify"]).current_dir(lab.path("e"))).exits(0).says(&["1 as declared"]);
}
