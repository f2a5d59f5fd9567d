//! A problem's own solvers and tools, in the corners of `verify` and `stress`.

use crate::lab::{Lab, column, lacks_tool};

const SUM: &str = "read a b\necho $((a + b))";

#[test]
fn a_wrong_solver_that_passes_the_chosen_cases_is_undecided() {
    let lab = Lab::with_sum();
    lab.script("reference/sum/right.sh", SUM).script("reference/sum/wrong_answer/three.sh", "echo 3");
    lab.run(&["verify", "--case", "1"]).exits(0).says(&["1 as declared, 1 undecided"]);
    lab.run(&["verify", "--case", "2"]).exits(0).says(&["2 as declared"]);
}

#[test]
fn a_stray_executable_is_not_the_reference() {
    let lab = Lab::new();
    lab.write("sum/problem.yaml", "name: Sum\n")
        .write("sum/data/secret/1.in", "1 2\n")
        .write("sum/data/secret/1.ans", "3\n");
    lab.write("sum/submissions/accepted/a.out", "\x7fELF of another machine").script("mine.sh", SUM);
    lab.write("sum/submissions/accepted/old", "\x7fELF under another name");
    lab.write("sum/submissions/accepted/sum.py", "print(sum(map(int, input().split())))\n");
    let ran = lab.judge(&["run", "mine.sh", "--cases", "sum"]).exits(0);
    assert_eq!(column(&ran.json()["problems"], "reference"), "sum/submissions/accepted/sum.py");
}

#[test]
fn the_run_that_sets_a_derived_limit_is_the_solvers_only_one() {
    let lab = Lab::with_sum();
    lab.script("reference/sum/sum.sh", &format!("echo ran >> {}\n{SUM}", lab.path("log").display()));
    let ran = lab.judge(&["verify", "--time-limit", "3x", "--sandbox", "off"]).exits(0);
    assert_eq!([column(&ran.json()["submissions"], "score"), lab.read("log")], ["100.0", "ran\nran\n"]);
}

#[test]
fn a_generator_stands_in_for_the_cases_only_where_inputs_are_brought() {
    let lab = Lab::new();
    lab.write("cases/sum/problem.toml", "generator = 'gen.sh'\n").script("reference/sum/sum.sh", SUM);
    lab.script("cases/sum/gen.sh", "echo $(($1 % 900 + 1)) $(($1 / 7 % 900 + 1))").write("in.txt", "1 1\n");
    lab.script("sum.sh", "read a b\necho $((a > 450 ? 0 : a + b))");
    lab.run(&["run", "sum.sh"]).exits(2).says(&["has no cases"]);
    lab.run(&["run", "sum.sh", "--input", "in.txt"]).exits(0);
    let found = lab.judge(&["stress", "sum.sh", "--save", "found"]).exits(1).json();
    let own = lab.read("found/counterexample-generated.in");
    assert_eq!(found["counterexample"]["generated_input"], own);
    assert_ne!(own, lab.read("found/counterexample.in"));
}

#[test]
fn an_include_flag_finds_testlib_for_a_generator() {
    if lacks_tool("g++") {
        return;
    }
    let lab = Lab::new();
    lab.write("lib/testlib.h", "#include <stdio.h>\n").script("sum.sh", SUM).write("three.py", "print(3)\n");
    lab.write("gen.cpp", "#include \"testlib.h\"\nint main() { puts(\"2 2\"); }\n");
    let command = ["stress", "three.py", "--reference", "sum.sh", "--generator", "gen.cpp", "--flag", "-Ilib"];
    lab.run(&command).exits(1).says(&["WA on this input"]);
}

#[test]
fn flags_name_a_validator_and_an_interactor() {
    let lab = Lab::with_sum();
    lab.script("reference/sum/sum.sh", SUM).script("small.sh", "read a b\ntest $a -lt 10");
    lab.run(&["verify", "--validator", "small.sh"]).exits(1).says(&["the input 2 is not valid"]);
    lab.script("ask.sh", "echo 5 6\nread sum\ntest \"$sum\" = 11").script("sum.sh", SUM);
    lab.run(&["run", "sum.sh", "--interactor", "ask.sh"]).exits(0);
    lab.script("sum.sh", "read a b\necho 3");
    lab.run(&["run", "sum.sh", "--interactor", "ask.sh"]).exits(1).says(&["--interactor ask.sh"]);
    lab.run(&["run", "sum.sh", "--interactor", "absent.sh"]).exits(2).says(&["absent.sh"]);
}
