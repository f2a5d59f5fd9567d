//! What the programs of a Kattis package are given, and which of them count.

use super::{RIGHT, WRONG, judge, refuses};
use crate::lab::{Lab, Ran, column};

const LEGACY: &str = "limits: {time_limit: 5}\n";
const CURRENT: &str = "problem_format_version: 2025-09\nlimits: {time_limit: 5}\n";

/// Each case's input and answer are 3.
fn package(settings: &str, cases: &[&str]) -> Lab {
    let lab = Lab::new();
    lab.write("task/problem.yaml", settings).script("task/submissions/accepted/a.sh", RIGHT);
    for name in cases {
        lab.write(&format!("task/data/{name}.in"), "3\n").write(&format!("task/data/{name}.ans"), "3\n");
    }
    lab
}

fn verify(lab: &Lab) -> Ran {
    lab.judge(&["verify", "--cases", "task"])
}

#[test]
fn included_files_are_in_the_working_folder_under_a_cases_own() {
    let lab = package(&format!("{CURRENT}constants: {{n: 3}}\n"), &["secret/1", "secret/2"]);
    lab.write("task/include/default/deep/word", "{{n}}\n").write("task/data/secret/2.files/deep/word", "own\n");
    lab.write("task/data/secret/2.ans", "own\n");
    assert_eq!(judge(&lab, &["cat deep/word"]).cases("verdict"), "AC AC");
    lab.write("task/include/default/deep/word", "4\n");
    assert_eq!(judge(&lab, &["cat deep/word"]).verdicts(), "WA");
}

#[test]
fn an_input_validator_gets_its_own_files_and_a_cases_arguments_and_files() {
    let lab = package(CURRENT, &["secret/1"]);
    lab.write("task/data/secret/1.yaml", "args: [b]\ninput_validator_args: {named: [a]}\n");
    lab.write("task/data/secret/1.files/word", "good").write("task/input_validators/named/wanted", "a b good");
    lab.script("task/input_validators/named/main.sh", "[ \"$* $(cat word)\" = \"$(cat wanted)\" ] && exit 42");
    lab.script("task/input_validators/other.sh", "[ \"$*\" = b ] && exit 42");
    verify(&lab).exits(0);
    lab.write("task/data/secret/1.files/word", "bad");
    assert_ne!(verify(&lab).says(&["named says"]).code, 0);
}

#[test]
fn legacy_flags_may_name_their_output_validator() {
    let lab = package(LEGACY, &["secret/a/1", "secret/b/1"]);
    let flags = |text: &str| lab.write("task/data/secret/a/testdata.yaml", format!("output_validator_flags: {text}\n"));
    let verdicts = || lab.judge(&["run", "--cases", "task", "--all-cases", "-c", WRONG]).cases("verdict");
    flags("{name: default, flags: float_tolerance 6}");
    assert_eq!(verdicts(), "AC WA");

    lab.write("task/problem.yaml", format!("validation: custom\n{LEGACY}"));
    lab.script("task/output_validators/kind.sh", "[ \"$4\" = harsh ] && exit 43; exit 42");
    lab.script("task/output_validators/strict.sh", "exit 43");
    flags("{name: kind, flags: mild}");
    assert_eq!(verdicts(), "AC WA");
    flags("{name: kind, flags: harsh}");
    assert_eq!(verdicts(), "WA WA");
    refuses(&lab, "data/secret/a/testdata.yaml", "output_validator_flags: {name: x}", "names `x`");
}

#[test]
fn only_domjudge_uses_a_validator_that_is_not_declared() {
    let lab = package(LEGACY, &["secret/1"]);
    lab.script("task/output_validators/v/run", "exit 42");
    assert_eq!(judge(&lab, &[WRONG]).says(&["not used without `validation: custom`"]).verdicts(), "WA");
    lab.write("task/domjudge-problem.ini", "special_compare = v\n");
    assert_eq!(judge(&lab, &[WRONG]).verdicts(), "AC");
    refuses(&lab, "domjudge-problem.ini", "special_run = v\n", "`special_run`");
}

#[test]
fn disabled_programs_and_templates_are_passed_over() {
    let lab = package(CURRENT, &["secret/1"]);
    for name in
        ["submissions/accepted/b.sh.disabled", "submissions/accepted/c.disabled/c.sh", "input_validators/v.sh.template"]
    {
        lab.script(&format!("task/{name}"), "exit 1");
    }
    assert_eq!(verify(&lab).exits(0).verdicts(), "AC");
}

#[test]
fn a_glob_may_have_choices_and_its_star_stays_in_one_folder() {
    let lab = package(CURRENT, &["secret/1", "secret/deep/2"]);
    let rules = "\
'other/{b, c}{,x}.sh': {'secret/{ 1 }{,0}': {required: [WA]}}
other/d.sh: {'secret/*2': {permitted: [AC]}}
";
    lab.write("task/submissions/submissions.yaml", rules);
    for (name, script) in [("b", WRONG), ("cx", RIGHT), ("d", WRONG)] {
        lab.script(&format!("task/submissions/other/{name}.sh"), script);
    }
    assert_eq!(column(&verify(&lab).json()["submissions"], "as_expected"), "true true false true");
}

#[test]
fn the_time_limit_allows_for_an_example_on_the_cases_that_it_has_to_finish() {
    let limits = "limits: {time_resolution: 0.001, time_multipliers: {ac_to_time_limit: 1000}}";
    let lab = package(&format!("problem_format_version: 2025-09\n{limits}\n"), &["sample/1", "secret/1"]);
    std::fs::remove_file(lab.path("task/submissions/accepted/a.sh")).unwrap();
    lab.script("task/submissions/other/b.sh", RIGHT);
    let declared = |rules: &str| verify(lab.write("task/submissions/submissions.yaml", format!("other: {rules}\n")));
    declared("{sample: {permitted: [AC]}}").exits(0);
    declared("{sample: {permitted: [AC], use_for_time_limit: false}}").exits(2).says(&["and it has none"]);
    declared("{sample: {use_for_time_limit: lower}, secret: {use_for_time_limit: upper}}")
        .exits(1)
        .says(&["no case is TLE in secret"]);
}

#[test]
fn a_packages_shell_script_needs_no_first_line_and_a_flood_passes_for_a_time_out() {
    let lab = package("problem_format_version: 2025-09\nlimits: {time_limit: 5, output: 1}\n", &["secret/1"]);
    lab.write("task/input_validators/v.sh", "exit 42\n");
    lab.write("task/submissions/accepted/b/main.sh", ". ${0%/*}/a.sh\n")
        .write("task/submissions/accepted/b/a.sh", "cat\n");
    lab.write("task/submissions/time_limit_exceeded/c.bash", "yes\n");
    assert_eq!(verify(&lab).exits(0).verdicts(), "AC AC OLE");
}
