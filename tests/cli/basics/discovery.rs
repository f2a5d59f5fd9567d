//! Problems, cases, solvers, and which problem a program solves.

use super::SUM_SH;
use crate::lab::{Lab, SUM_C, column};

#[test]
fn problems_are_found_and_named_without_configuration() {
    let lab = Lab::new();
    let cases = ["flat/1", "deep/er/nested/tests/1", "split/sample/1", "split/big/1", "a/twin/1", "b/twin/1"];
    for case in cases.into_iter().chain([".git/x/1", "target/x/1", "node_modules/x/1", "marked/x/1", "marked/y/1"]) {
        lab.case(case, "1\n", "1\n");
    }
    lab.write("marked/problem.toml", "").write("tool/Makefile.in", "all:\n");
    let problems = &lab.judge(&["list"]).exits(0).json()["problems"];
    assert_eq!(column(problems, "name"), "a/twin b/twin flat marked nested split");
    assert_eq!(column(&problems[3]["cases"], "name"), "x/1 y/1");
    assert_eq!(column(&problems[5]["cases"], "name"), "big/1 sample/1");
    assert_eq!(column(&problems[5]["cases"], "public"), "false true");
    lab.script("b/twin/solve", "cat");
    assert_eq!(column(&lab.judge(&["run", "b/twin/solve"]).exits(0).json()["submissions"], "problem"), "b/twin");
}

#[test]
fn cases_pair_in_any_letter_case_in_natural_order_without_litter() {
    let lab = Lab::new();
    lab.case("cases/10", "1\n", "1\n").case("cases/2", "1\n", "1\n");
    for name in ["1.IN", "1.ANS", ".DS_Store", "._1.in", "__MACOSX/3.in", "1.in~"] {
        lab.write(&format!("cases/{name}"), "1\n");
    }
    assert_eq!(lab.judge(&["run", "/bin/cat"]).exits(0).cases("name"), "1 2 10");
}

#[test]
fn spare_answers_are_a_warning_unless_they_differ() {
    let lab = Lab::with_sum();
    lab.write("cases/sum/9.out", "0\n").write("cases/sum/1.ans", "3\r\n");
    lab.run(&["list"]).exits(0).says(&["9.out: an answer with no input", "two answers"]);
    lab.write("cases/sum/1.ans", "4\n").run(&["list"]).exits(2).says(&["1.ans", "1.out", "differs"]);
}

#[test]
fn a_program_belongs_to_the_longest_name_in_its_file_then_its_folders() {
    let lab = Lab::new();
    for problem in ["sum", "two-sum", "tetris"] {
        lab.case(&format!("cases/{problem}/1"), "1 2\n", "3\n");
    }
    lab.write("cases/tetris/problem.toml", "aliases = ['3019']\n");
    let rows = [
        ("MySum", "sum"),
        ("TwoSum2", "two-sum"),
        ("boj3019.sh", "tetris"),
        ("sum/TETRIS", "tetris"),
        ("tetris/sum/main", "sum"),
    ];
    for (program, problem) in rows {
        let ran = lab.script(program, SUM_SH).judge(&["run", program]).exits(0);
        assert_eq!(column(&ran.json()["submissions"], "problem"), problem, "{program}");
    }
    lab.script("summary", SUM_SH).run(&["run", "summary"]).exits(2).says(&["summary", "tetris", "two-sum"]);
    let ran = lab.judge(&["run", "MySum", "-p", "3019"]).exits(0);
    assert_eq!(column(&ran.json()["submissions"], "problem"), "tetris");
    lab.run(&["run", "MySum", "-p", "tetirs"]).exits(2).says(&["did you mean `tetris`"]);
}

#[test]
fn the_primary_reference_is_the_named_one_else_the_first_that_can_run() {
    let lab = Lab::new();
    lab.write("cases/p/1.in", "\n").script("reference/p/b", "echo b").script("reference/p/c", "echo c");
    lab.write("ojgrade.toml", "[language.absent]\nextensions = ['zz']\nrun = ['no-such-tool', '{main}']\n");
    lab.write("reference/p/a.zz", "a\n").run(&["run", "-c", "echo b"]).exits(0);
    lab.write("cases/p/problem.toml", "reference = '../../reference/p/c'\n").run(&["run", "-c", "echo c"]).exits(0);
    lab.script("mine", "echo d").run(&["run", "-c", "echo d", "--reference", "mine"]).exits(0);
}

#[test]
fn a_stored_answer_wins_over_the_reference() {
    let lab = Lab::with_sum();
    lab.script("reference/sum/off", "echo 3").script("sum", SUM_SH);
    let ran = lab.run(&["run", "sum"]).exits(0);
    assert!(ran.stderr.contains("reference/sum/off"), "{}", ran.stderr);
    lab.run(&["verify"]).exits(1);
}

#[test]
fn a_known_bad_solver_has_to_fail_as_its_folder_says() {
    let lab = Lab::with_sum();
    lab.script("reference/sum/good", SUM_SH).script("reference/sum/wrong_answer/half", "echo 3");
    lab.script("reference/sum/run_time_error/dies", "exit 1").script("reference/sum/rejected/dies", "exit 1");
    assert_eq!(column(&lab.judge(&["verify"]).exits(0).json()["submissions"], "as_expected"), "true true true true");
    lab.script("reference/sum/wrong_answer/passes", SUM_SH).script("reference/sum/wrong_answer/quits", "exit 1");
    let results = lab.write("reference/sum/rejected/typo.c", "int main( {").judge(&["verify"]).exits(1).json();
    let solvers = results["submissions"].as_array().unwrap().iter();
    let surprises = solvers.filter(|solver| solver["as_expected"] == false).cloned().collect();
    assert_eq!(column(&surprises, "verdict"), "CE AC RE");
}

#[test]
fn a_repository_of_solved_problems_verifies_as_it_is() {
    let lab = Lab::new();
    lab.case("easy/one/tests/1", "1 2\n", "3\n").write("easy/one/main.c", SUM_C);
    lab.case("two/1", "2 2\n", "4\n").write("two/solve.c", SUM_C).write("two/generator.c", "int main(void) {}");
    let ran = lab.write("untested/main.c", SUM_C).judge(&["verify"]).exits(0).says(&["untested"]);
    assert_eq!(column(&ran.json()["submissions"], "name"), "easy/one/main.c two/solve.c");
}

#[test]
fn a_solver_is_not_verified_by_its_own_output() {
    let lab = Lab::new();
    lab.write("cases/sum/1.in", "1 2\n").script("reference/sum/only", SUM_SH);
    lab.run(&["verify"]).exits(1).says(&["nothing is checked"]);
    lab.case("cases/sum/2", "2 2\n", "4\n").run(&["verify"]).exits(0).says(&["1 case unchecked"]);
}
