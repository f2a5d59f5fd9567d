//! `run --input`, `-v`, `--flag` and `stress --generator`, in a folder that nobody has set up.

use std::fs::File;

use crate::lab::{Lab, Ran};

const ADD: &str = "read a b; echo \"adding $a\" >&2; echo $((a + b))";

#[test]
fn an_input_is_run_and_shown_and_compared_only_with_a_reference() {
    let lab = Lab::new();
    lab.script("add", ADD).script("times", "read a b; echo $((a * b))").write("in.txt", "\u{feff}3 4\r\n");
    let ran = lab.run(&["run", "add", "--input", "in.txt"]).exits(0);
    assert!(!ran.says(&["RAN add on in.txt", "output  7", "stderr  adding 3", "not checked"]).stdout.contains("AC"));
    Ran::of(lab.command(&["run", "add", "--input", "-"]).stdin(File::open(lab.path("in.txt")).unwrap()))
        .exits(0)
        .says(&["on standard input", "output  7"]);
    let json = lab.judge(&["run", "add", "--input", "in.txt"]).json();
    assert!(json["input"]["checked"] == false && json["submissions"][0]["score"].is_null());
    assert_eq!(json["submissions"][0]["cases"][0]["printed"]["stderr"], "adding 3\n");

    let compared = lab.run(&["run", "add", "times", "--input", "in.txt", "--reference", "times"]).exits(1);
    compared.says(&["WA add", "expected 12, got 7", "adding 3", "AC times", "against times"]);
    lab.script("odd", "read n <\"$2\"; [ $((n % 2)) = 1 ]");
    assert_eq!(lab.judge(&["run", "add", "times", "--input", "in.txt", "--checker", "odd"]).verdicts(), "AC WA");
}

#[test]
fn what_is_printed_stays_text_and_its_gaps_are_marked() {
    let lab = Lab::new();
    lab.script("loud", "printf '\\033[2Jfirst\\n'; seq 30000; seq 30000 >&2; exit 3").write("in.txt", "");
    let said = lab.run(&["run", "loud", "--input", "in.txt"]).exits(1).says(&["RE loud", "first", "  30000\n"]).stdout;
    assert!(!said.contains('\u{1b}') && !said.contains("not checked") && said.matches(" …\n").count() == 2);
}

#[test]
fn an_input_takes_its_problems_reference_and_a_stored_one_its_answer() {
    let lab = Lab::with_sum();
    lab.script("sum", ADD).write("in.txt", "5 5\n").write("cases/sum/2.out", "41\n");
    lab.run(&["run", "sum", "--input", "cases/sum/2.in"]).exits(1).says(&["expected 41, got 42"]);
    lab.run(&["run", "sum", "--input", "in.txt"]).exits(0).says(&["output  10", "not checked"]);
    lab.script("reference/sum/right", "echo 11");
    lab.run(&["run", "sum", "--input", "in.txt"]).exits(1).says(&["expected 11, got 10", "reference/sum/right"]);
    lab.run(&["run", "sum", "--input", "absent"]).exits(2).says(&["absent: cannot read it"]);
    lab.run(&["run", "sum", "--input", "cases"]).exits(2).says(&["is a folder"]);
    lab.run(&["run", "sum", "--input", "in.txt", "--json", "in.txt"]).exits(2).says(&["would replace it"]);
    lab.run(&["run", "sum", "--input", "in.txt", "--junit", "a.xml"]).exits(2).says(&["cannot be used with"]);
}

#[test]
fn verbose_shows_what_passing_cases_printed() {
    let lab = Lab::with_sum();
    lab.script("sum", ADD);
    lab.run(&["run", "sum", "-v"]).exits(0).says(&["AC sum on 2\n  output  42\n  stderr  adding 20\n"]);
    assert!(!lab.run(&["run", "sum"]).stdout.contains("adding"));
}

#[test]
fn flags_reach_the_programs_compiler_alone_and_debug_finds_luck() {
    let lab = Lab::with_sum();
    let source = "#include <stdio.h>\n#include <n.h>\nint main(void) { volatile int most = 2147483647;\nmost += N; printf(\"%d\\n\", N * M); }\n";
    lab.write("a.c", source).write("lib/n.h", "#define N 3\n").write("in.txt", "").write("brute.py", "print(6)\n");
    let flags = ["--flag", "-Ilib", "--flag=-DM=2"];
    let given = [&["run", "a.c", "--input", "in.txt", "--reference", "brute.py", "--debug"][..], &flags].concat();
    lab.run(&given).exits(0).says(&["AC a.c", "a.c:4 computes 2147483647 + 3"]);
    let stored = [&["run", "a.c", "--no-explain"][..], &flags].concat();
    lab.run(&stored).exits(1).says(&["expected 3, got 6", "--flag=-DM=2"]);
}

/// The generator ignores its size, and never makes fewer than four values.
fn stress_lab() -> Lab {
    let lab = Lab::new();
    let draw = "x=$1; next() { x=$(((x * 1103515245 + 12345) % 2147483648)); v=$((x / 65536)); }";
    let list =
        "next; n=$((4 + v % 9)); echo $n; l=; for i in $(seq $n); do next; l=\"$l $((1 + v % 99))\"; done; echo $l";
    lab.script("gen", &format!("{draw}\n{list}"));
    lab.script("brute", "read n; read l; t=0; for v in $l; do t=$((t + v)); done; echo $t");
    lab.script("fast", "read n; read l; t=0; for v in $l; do t=$((t + v % 64)); done; echo $t");
    lab
}

#[test]
fn stress_needs_no_folder_and_shrinks_by_the_generators_shape() {
    let lab = stress_lab();
    let stress = ["stress", "fast", "--reference", "brute", "--generator", "gen"];
    let found = lab.judge(&[&stress[..], &["--save", "found"]].concat()).exits(1).json();
    assert_eq!(found["counterexample"]["inferred"], true);
    assert_eq!([lab.read("found/counterexample.in"), lab.read("found/counterexample.out")], ["1\n64\n", "64\n"]);

    lab.script("modulo", "read o <\"$2\"; read a <\"$3\"; [ $((o % 64)) = $((a % 64)) ]");
    lab.run(&[&stress[..], &["--checker", "modulo", "--tries", "5"]].concat())
        .exits(0)
        .says(&["No failure found in 5"]);
}

#[test]
fn stress_says_what_is_wrong_with_its_tools() {
    let lab = stress_lab();
    lab.script("same", "echo 1; echo 1").script("broken", "echo no seed >&2; exit 4");
    let with =
        |generator| lab.run(&["stress", "fast", "--reference", "brute", "--generator", generator, "--tries", "20"]);
    with("same").exits(0).says(&["the same input every time"]);
    with("broken").exits(2).says(&["the generator exited with status 4", "no seed"]);
    with("absent").exits(2).says(&["absent: cannot read it"]);
    lab.run(&["stress", "fast", "--generator", "gen"]).exits(2).says(&["with --reference"]);
}

#[test]
fn a_checker_needs_no_reference_and_may_print_its_reason() {
    let lab = stress_lab();
    let total = "{ read n; read l; } <\"$1\"; t=0; for v in $l; do t=$((t + v)); done; read o <\"$2\"";
    lab.script("check", &format!("{total}; [ $o = $t ] || {{ echo the total is $t; exit 1; }}"));
    let stress = |program| lab.run(&["stress", program, "--generator", "gen", "--checker", "check", "--tries", "5"]);
    stress("fast").exits(1).says(&["ANSWER is an empty file", "input   1\n          64\n", "the total is 64"]);
    stress("brute").exits(0).says(&["No failure found in 5"]);
}

#[test]
fn a_given_input_is_shrunk_with_no_folder() {
    let lab = stress_lab();
    lab.write("big.txt", "7\n3 10 90 4 18 2 55\n");
    lab.run(&["stress", "fast", "--reference", "brute", "--from", "big.txt", "--save", "found"]).exits(1);
    assert_eq!(lab.read("found/counterexample.in"), "1\n64\n");
}
