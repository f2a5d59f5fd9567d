//! Finding failing inputs, and shrinking them.

use serde_json::Value;

use crate::docs::assert_fits_schema;
use crate::lab::{Lab, Ran};

const GRAMMAR: &str = "INT(1, 60, n) NEWLINE REP(n, SPACE) INT(0, 99) END NEWLINE\n";
const VALIDATOR: &str = r#"read n; read all; set -- $all; [ "$n" -ge 1 ] && [ $# = "$n" ] && ! read more"#;
const GENERATOR: &str =
    "n=$(($2 + 5)); echo $n; for i in $(seq $n); do printf '%s ' $(($1 / i % 9 * 11)); done | sed 's/ $//'; echo";
const RIGHT: &str = "read n; read all; t=0; for x in $all; do t=$((t + x)); done; echo $t";
/// Leaves out a value of 7 or more that equals the one before it.
const FAULTY: &str =
    "read n; read all; t=0; for x in $all; do [ $x = \"$p\" -a $x -ge 7 ] || t=$((t + x)); p=$x; done; echo $t";
const SMALLEST: &str = "2\n7 7\n";

/// Sums a list. `settings` names which of its grammar, validator and generator it has.
fn problem(settings: &str) -> Lab {
    let lab = Lab::new();
    lab.case("cases/total/sample/1", "2\n1 2\n", "3\n")
        .write("cases/total/problem.toml", settings)
        .write("cases/total/input.ctd", GRAMMAR);
    lab.script("cases/total/validate", VALIDATOR).script("cases/total/generate", GENERATOR);
    lab.script("reference/total/right.sh", RIGHT).script("faulty.sh", FAULTY);
    lab
}

fn with_grammar() -> Lab {
    problem("grammar = 'input.ctd'\n")
}

fn stress(lab: &Lab, more: &[&str]) -> Ran {
    lab.judge(&[&["stress", "faulty.sh", "--budget", "5min"], more].concat())
}

fn found(ran: Ran) -> Value {
    ran.exits(1).json()["counterexample"].clone()
}

#[test]
fn a_grammar_finds_the_smallest_failure_and_the_same_one_at_any_job_count() {
    let lab = with_grammar();
    let [one, many] = ["1", "5"].map(|jobs| stress(&lab, &["--seed", "3", "-j", jobs]).exits(1).json());
    assert_eq!(
        (&one["counterexample"]["input"], &one["counterexample"]["expected"]),
        (&SMALLEST.into(), &"14\n".into())
    );
    for field in ["/counterexample/input", "/counterexample/start_bytes", "/tried"] {
        assert_eq!(one.pointer(field), many.pointer(field));
    }
    lab.run(&["stress", "reference/total/right.sh", "--tries", "30"]).exits(0).says(&["No failure found in"]);
}

#[test]
fn a_counterexample_can_be_saved_and_made_a_case() {
    let lab = with_grammar();
    lab.run(&["stress", "faulty.sh", "--budget", "5min", "--save", "out", "--add"])
        .exits(1)
        .says(&["WA on this input", "7 7"]);
    assert_eq!(
        (lab.read("out/counterexample.in").as_str(), lab.read("out/counterexample.out").as_str()),
        (SMALLEST, "14\n")
    );
    assert_eq!(lab.judge(&["run", "faulty.sh"]).cases("verdict"), "AC WA");
    lab.run(&["stress", "faulty.sh", "--budget", "5min", "--add"]).exits(1).says(&["already the case stress/found-"]);
    lab.run(&["verify"]).exits(0);
}

#[test]
fn shrinking_from_a_file_keeps_the_kind_of_failure_and_refuses_an_invalid_start() {
    let lab = with_grammar();
    lab.script("faulty.sh", "read n; [ $n -lt 3 ] && echo -1 || exit 4").write("big.in", "5\r\n9 8 7 6 5");
    let example = found(stress(&lab, &["--from", "big.in"]));
    assert_eq!((&example["input"], &example["result"]["verdict"]), (&"3\n0 0 0\n".into(), &"RE".into()));
    lab.write("bad.in", "2\n1 100\n")
        .run(&["stress", "faulty.sh", "--from", "bad.in"])
        .exits(2)
        .says(&["bad.in", "line 2, column 3"]);
    assert_eq!(found(lab.judge(&["stress", "faulty.sh", "--from", "big.in", "--budget", "1ms"]))["minimal"], false);
}

#[test]
fn a_generator_finds_and_a_grammar_or_a_validator_guards() {
    for guard in ["grammar = 'input.ctd'", "validator = 'validate'"] {
        let example = found(stress(&problem(&format!("generator = 'generate'\n{guard}\n")), &[]));
        assert_eq!((&example["input"], &example["valid"]), (&SMALLEST.into(), &true.into()), "{guard}");
    }
}

#[test]
fn with_no_guard_the_generators_input_is_shrunk_by_its_shape_or_shown_as_unchecked() {
    let lab = problem("generator = 'generate'\n");
    let example = found(stress(&lab, &[]));
    assert!(example["shrunk"] == true && example["inferred"] == true && example["valid"] == false, "{example}");
    lab.script("cases/total/generate", "echo 6; echo 9 9 9 9 9 9; echo é");
    lab.run(&["stress", "faulty.sh", "--add"]).exits(2).says(&["unchecked and may not be valid", "not added"]);
}

#[test]
fn a_search_that_can_show_nothing_is_an_error() {
    let lab = Lab::new();
    lab.case("cases/total/empty", "", "0\n").script("reference/total/total.sh", "echo 0").script("faulty.sh", "echo 0");
    stress(&lab, &[]).exits(2).says(&["`grammar` or a `generator`"]);
    let lab = with_grammar();
    lab.write("cases/total/input.ctd", "INT(1, 10^18, n) ASSERT(n == 123456789012) NEWLINE");
    stress(&lab, &["--tries", "50"]).exits(2).says(&["too constrained"]);
    lab.write("cases/total/input.ctd", GRAMMAR).script("reference/total/right.sh", "exit 9");
    stress(&lab, &[]).exits(2).says(&["the reference itself fails", "status 9"]);
}

#[test]
fn verify_holds_inputs_against_the_grammar_in_a_kattis_package_too() {
    let lab = with_grammar();
    lab.case("cases/total/wide", "2\n1  2\n", "3\n")
        .run(&["verify"])
        .exits(1)
        .says(&["wide is not valid", "line 2, column 3"]);
    lab.write("cases/total/input.ctd", "INT(1,\n")
        .run(&["verify"])
        .exits(1)
        .says(&["input.ctd", "line 2, column 1 of the grammar"]);
    lab.write("k/problem.yaml", "name: K\n")
        .write("k/input_validators/format.ctd", GRAMMAR)
        .script("k/submissions/accepted/right.sh", RIGHT);
    lab.write("k/data/secret/1.in", "1\n5\n")
        .write("k/data/secret/1.ans", "5\n")
        .run(&["verify", "--cases", "k"])
        .exits(0);
    lab.write("k/data/secret/1.in", "1\n5")
        .run(&["verify", "--cases", "k"])
        .exits(1)
        .says(&["expected the end of the line"]);
}

#[test]
fn a_student_is_shown_a_counterexample_unless_it_is_a_hidden_case() {
    let lab = with_grammar();
    lab.case("cases/total/secret/big", "4\n81 93 93 85\n", "352\n")
        .script("class/s01/total.sh", FAULTY)
        .script("class/s02/total.sh", RIGHT);
    let grade = || lab.judge(&["grade", "class", "--shrink", "--html", "pages"]).exits(0);
    let ran = grade();
    assert_fits_schema(&ran);
    assert_eq!(ran.json()["submissions"][0]["counterexample"]["input"], SMALLEST);
    assert!(ran.json()["submissions"][1].get("counterexample").is_none());
    let page = lab.read("pages/students/s01.html");
    assert!(page.contains(SMALLEST) && !page.contains("93 93"));
    lab.run(&["run", "faulty.sh", "--shrink"]).exits(1).says(&["WA on this input"]);

    lab.case("cases/total/secret/small", SMALLEST, "14\n");
    let other = grade().json()["submissions"][0]["counterexample"]["input"].as_str().unwrap().to_owned();
    let page = lab.read("pages/students/s01.html");
    assert!(other.len() == SMALLEST.len() && page.contains(&other) && !page.contains(SMALLEST), "{other}");
}

#[test]
fn with_no_guard_the_problems_own_case_is_not_called_unchecked() {
    let lab = problem("");
    let ran = lab.case("cases/total/twice", SMALLEST, "14\n").run(&["run", "faulty.sh", "--shrink"]);
    let said = ran.says(&["from twice; it shrinks no further"]).stdout;
    assert!(!said.contains("unchecked") && !said.contains("inferred"));
}

#[test]
fn a_search_that_finds_nothing_says_how_far_it_came() {
    let lab = with_grammar();
    let search = |more: &[&str]| lab.run(&[&["stress", "reference/total/right.sh"], more].concat()).exits(0);
    // The first hundred tries have at most two values.
    search(&["--tries", "60"]).says(&["of up to 8 B", "Every try was made"]);
    search(&["--tries", "999999999", "--budget", "300ms"]).says(&["The time ran out"]);
    let json = lab.judge(&["stress", "reference/total/right.sh", "--tries", "60"]).json();
    assert_eq!((&json["abandoned"], &json["out_of_time"]), (&0.into(), &false.into()));

    lab.write(
        "cases/total/input.ctd",
        "INT(2, 2) NEWLINE INT(0, 99, a) SPACE INT(0, 99, b) NEWLINE ASSERT(a % 4 == 1)",
    );
    search(&["--tries", "60"]).says(&["of 60 tries gave no valid input", "`generator`", "ASSERT"]);
}

#[test]
fn a_list_that_an_assertion_keeps_sorted_shrinks_in_few_runs() {
    let lab = with_grammar();
    let sorted =
        "INT(1, 60, n) NEWLINE REPI(i, n, SPACE) INT(1, 10^9, a[i]) IF(i > 0) ASSERT(a[i] >= a[i - 1]) END END NEWLINE";
    let values: Vec<String> = (1..=25).map(|i| (i * 39_999_983).to_string()).collect();
    lab.write("cases/total/input.ctd", sorted).write("big.in", format!("25\n{}\n", values.join(" ")));
    lab.script("faulty.sh", &format!("echo >>{:?}; {RIGHT}; [ $n -lt 20 ] || echo 0", lab.path("runs")));
    let example = found(stress(&lab, &["--from", "big.in", "--sandbox", "off", "-j", "1"]));
    let runs = lab.read("runs").len();
    assert!(runs < 200, "{runs} runs");
    assert_eq!(
        (&example["input"], &example["minimal"]),
        (&format!("20\n{}\n", ["1"; 20].join(" ")).into(), &true.into())
    );
}

#[test]
fn the_smallest_failing_case_is_shrunk_after_a_few_tries() {
    let lab = with_grammar();
    lab.case("cases/total/secret/a", "5\n1 1 1 1 1\n", "5\n").case("cases/total/secret/b", "3\n4 5 6\n", "15\n");
    lab.script("faulty.sh", &format!("{RIGHT}; [ $n -lt 3 ] || echo 0"));
    let json = stress(&lab, &[]).exits(1).json();
    assert!(json["tried"].as_u64().unwrap() <= 20, "{json}");
    assert_eq!(json["counterexample"]["start"]["case"], "secret/b");
    // Lower values take as many bytes.
    lab.run(&["stress", "faulty.sh"]).exits(1).says(&["0 0 0", "shrunk from secret/b"]);
    lab.write("least.in", "3\n0 0 0\n");
    lab.run(&["stress", "faulty.sh", "--from", "least.in"]).exits(1).says(&["it shrinks no further"]);
}
