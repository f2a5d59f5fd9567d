//! Searches that have only cases and a reference: `grammar`, `stress`, `--shrink` and `strengthen`.

use serde_json::{Value, json};

use crate::lab::{Lab, column, lacks_tool};

/// Prints the largest of `n` numbers. `test` decides whether `x` replaces `best`.
fn largest(start: &str, test: &str) -> String {
    format!(
        "#include <stdio.h>\nint main(void) {{\nint n, x, best = {start};\nscanf(\"%d\", &n);\nwhile (n--) {{\nscanf(\"%d\", &x);\nif ({test}) best = x;\n}}\nprintf(\"%d\\n\", best);\n}}\n"
    )
}

/// No case has only negative numbers.
fn lab() -> Lab {
    let lab = Lab::new();
    lab.case("cases/max/1", "3\n5 -9 2\n", "5\n").case("cases/max/2", "5\n-1 8 8 -30 20\n", "20\n");
    lab.case("cases/max/3", "2\n7 4\n", "7\n").write("cases/max/problem.toml", "public = ['1']");
    lab.write("reference/max/max.c", largest("-999", "x > best"));
    lab
}

#[test]
fn the_printed_grammar_can_be_kept() {
    let lab = lab();
    let printed =
        lab.run(&["grammar"]).exits(0).says(&["INT(1, 5, n) NEWLINE\nREP(n, SPACE) INT(-100, 100) END NEWLINE"]);
    lab.write("cases/max/input.ctd", printed.stdout).write("cases/max/problem.toml", "grammar = 'input.ctd'");
    lab.run(&["verify"]).exits(0);
    let example =
        &lab.write("max.c", largest("0", "x > best")).judge(&["stress", "max.c"]).exits(1).json()["counterexample"];
    assert_eq!((&example["valid"], &example["inferred"]), (&json!(true), &json!(false)));
}

#[test]
fn stress_needs_only_cases_and_says_that_its_input_is_inferred() {
    let lab = lab();
    lab.write("max.c", largest("0", "x > best")).write("right/max.c", largest("-101", "x >= best"));
    let found = |jobs| lab.judge(&["stress", "max.c", "-j", jobs]).exits(1).json()["counterexample"].clone();
    let example = found("1");
    assert_eq!(
        (&example["input"], &example["inferred"], &found("3")["input"]),
        (&json!("1\n-1\n"), &json!(true), &json!("1\n-1\n"))
    );
    lab.run(&["stress", "max.c"]).says(&["inferred from the cases"]);
    lab.run(&["stress", "right/max.c", "--tries", "40"]).exits(0);
}

#[test]
fn no_input_counts_on_which_the_reference_is_unclean_or_another_solver_differs() {
    let lab = lab();
    lab.write("max.c", largest("0", "x > best"));
    let unclean = largest("-999", "x > best").replace("printf", "volatile int t[1] = {0}; x = t[best < 0];\nprintf");
    lab.write("reference/max/max.c", unclean).run(&["stress", "max.c", "--tries", "40"]).exits(0);
    lab.write("reference/max/max.c", largest("-999", "x > best"))
        .write("reference/max/other.c", largest("0", "x >= best"));
    lab.run(&["stress", "max.c", "--tries", "40"]).exits(0);
}

#[test]
fn a_student_who_fails_only_hidden_cases_gets_an_input_of_their_own() {
    let lab = lab();
    lab.write("class/s01/max.c", largest("-999", "x > best && x < 10"));
    let ran = lab.judge(&["grade", "class", "--shrink", "--html", "out"]);
    let example = &ran.json()["submissions"][0]["counterexample"];
    assert_eq!((&example["input"], &example["public"]), (&json!("1\n10\n"), &json!(true)));
    let page = lab.read("out/students/s01.html");
    assert!(page.contains("inferred from the cases") && !page.contains("8 -30"), "{page}");
}

#[test]
fn strengthen_finds_the_hole_and_the_new_cases_close_it() {
    let lab = lab();
    lab.write("class/s01/max.c", largest("0", "x > best")).write("class/s02/max.c", largest("-101", "x >= best"));
    lab.write("class/s00/max.c", largest("0", "0"));
    let holes = |more: &[&str], status| -> Value {
        let arguments = [&["strengthen", "class", "--tries", "40"], more].concat();
        lab.judge(&arguments).exits(status).json()["problems"][0]["holes"].clone()
    };
    let found = holes(&["-j", "1", "--save", "new"], 1);
    assert_eq!((column(&found["cases"], "fails").as_str(), &found["inferred"]), (r#"["s01/max.c"]"#, &json!(true)));
    assert!(
        found["caught"].as_u64() > Some(2) && found["inseparable"].to_string().contains("if (x >= best) best = x;")
    );
    assert_eq!(json!(lab.read("new/1.in")), found["cases"][0]["input"]);
    assert_eq!(lab.judge(&["grade", "class"]).verdicts(), "WA AC AC");

    assert_eq!(holes(&["-j", "3", "--add"], 1), found);
    assert_eq!(lab.judge(&["grade", "class"]).verdicts(), "WA WA AC");
}

#[test]
fn nearly_all_of_a_class_can_rule_an_input_out_but_a_majority_cannot() {
    let lab = lab();
    for number in 1..=5 {
        lab.write(&format!("class/s0{number}/max.c"), largest("0", &format!("x > best + {number} * 0")));
    }
    let arguments = ["strengthen", "class", "--tries", "30"];
    lab.run(&arguments).exits(0).says(&["nearly all of 5 programs", "the reference is wrong", "The time limit is 5"]);
    lab.write("class/s06/max.c", largest("-101", "x > best")).run(&arguments).exits(1).says(&["s01/max.c, s02/max.c"]);
}

#[test]
fn functions_are_searched_from_their_calls_and_a_surviving_mutant_is_a_diff() {
    if lacks_tool("python3") {
        return;
    }
    let lab = Lab::new();
    lab.case("cases/f/1", "f([3, 1, 7], 5)", "2")
        .case("cases/f/2", "f([9], 2)", "0")
        .write("cases/f/problem.toml", "call = true");
    lab.write("reference/f/f.py", "def f(values, most):\n    return len([x for x in values if x < most])");
    lab.run(&["strengthen", "--tries", "30"]).exits(1).says(&[
        "catch 1 of 2 wrong mutants (50%)",
        "if x <= most]",
        "f([",
    ]);
}
