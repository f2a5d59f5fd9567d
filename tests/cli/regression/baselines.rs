//! What changed, and why.

use std::fs;

use super::{SUM_SH, class, edit, list, reran, text};
use crate::docs::assert_fits_schema;
use crate::lab::{Lab, Ran};

/// Each as `kind submission cases causes`.
#[track_caller]
fn changes(ran: &Ran) -> Vec<String> {
    let line = |change: &serde_json::Value| {
        let rest = list(&change["cases"]).iter().chain(list(&change["causes"]));
        [&change["kind"], &change["submission"]].into_iter().chain(rest).map(text).collect::<Vec<_>>().join(" ")
    };
    list(&ran.json()["changes"]).iter().map(line).collect()
}

fn since(lab: &Lab, command: &[&str]) -> Ran {
    lab.judge(&[command, &["--baseline", "old.json"]].concat())
}

#[test]
fn a_corrected_test_reruns_alone_and_tells_whose_grade_moved() {
    let lab = class();
    lab.write("cases/sum/2.out", "41\n").script("class/s02/sum.sh", "echo 41").script("class/s03/sum.sh", "echo 3");
    lab.run(&["grade", "class", "--json", "old.json"]).exits(0);
    lab.write("cases/sum/2.out", "42\n");
    let ran = since(&lab, &["grade", "class"]).exits(0);
    assert_fits_schema(&ran);
    assert_eq!(reran(&ran), "s01/sum.sh:2 s02/sum.sh:2 s03/sum.sh:2");
    assert_eq!(changes(&ran).len(), 4);
    let again = ["grade", "class", "--baseline", "old.json", "--json", "new.json"];
    lab.run(&again).exits(0).says(&[
        "1 regressed, 2 grades moved, 1 fixed",
        "s01/sum.sh: 50 -> 100 (the answer changed)",
        "s02/sum.sh: 50 -> 0 (the answer changed)",
    ]);
    lab.run(&["grade", "class", "--baseline", "new.json"]).exits(0).says(&["Since the baseline: no change"]);
}

#[test]
fn a_regression_names_its_cause() {
    for (file, content, change) in [
        ("sum.sh", "#!/bin/sh\necho 3\n", "2 program"),
        ("cases/sum/2.in", "1 1\n", "2 input"),
        ("cases/sum/1.out", "4\n", "1 answer"),
        ("cases/sum/problem.toml", "output_limit = \"1KiB\"", "1 2 limits"),
        ("cases/sum/problem.toml", "[compare]\nmode = \"exact\"", "1 2 checking"),
    ] {
        let lab = Lab::with_sum();
        lab.script("sum.sh", "read a b; printf '%2000s' $((a + b))");
        lab.run(&["run", "sum.sh", "--json", "old.json"]).exits(0);
        lab.write(file, content);
        assert_eq!(changes(&since(&lab, &["run", "sum.sh"]).exits(1)), [format!("regressed sum.sh {change}")]);
    }
}

#[test]
fn a_failure_with_nothing_changed_is_flaky() {
    let lab = Lab::with_sum();
    lab.script("sum.sh", &format!("[ -e {:?} ] || exit 1; {SUM_SH}", lab.path("mood"))).write("mood", "");
    let command = ["run", "sum.sh", "--sandbox", "off"];
    lab.run(&[&command[..], &["--json", "old.json"]].concat()).exits(0);
    fs::remove_file(lab.path("mood")).unwrap();
    assert_eq!(changes(&since(&lab, &command).exits(1)), ["regressed sum.sh 1 2 flaky"]);
    edit(&lab, "old.json", "old.json", |results| results["sandbox"] = "full".into());
    assert_eq!(changes(&since(&lab, &command).exits(1)), ["regressed sum.sh 1 2 sandbox"]);
}

#[test]
fn only_a_regression_or_a_new_failure_fails() {
    let lab = Lab::with_sum();
    let verify = |code| changes(&since(&lab, &["verify"]).exits(code));
    lab.script("reference/sum/a.sh", SUM_SH).script("reference/sum/b.sh", "echo 3");
    lab.script("reference/sum/wrong_answer/c.sh", "echo 0").run(&["verify", "--json", "old.json"]).exits(1);
    assert!(verify(0).is_empty());
    lab.run(&["report", "old.json"]).exits(1);
    lab.run(&["report", "old.json", "--baseline", "old.json"]).exits(0);

    lab.case("cases/sum/3", "2 2\n", "4\n");
    assert_eq!(verify(1), ["new_failure reference/sum/b.sh 3", "new - 3"]);
    fs::remove_file(lab.path("cases/sum/1.in")).unwrap();
    fs::remove_file(lab.path("cases/sum/1.out")).unwrap();
    fs::rename(lab.path("reference/sum/a.sh"), lab.path("reference/sum/d.sh")).unwrap();
    lab.script("reference/sum/b.sh", SUM_SH);
    let harmless = ["new reference/sum/d.sh", "new - 3", "gone reference/sum/a.sh", "gone - 1"];
    assert_eq!(verify(0), [&["fixed reference/sum/b.sh 2 program"], &harmless[..]].concat());

    lab.script("reference/sum/wrong_answer/c.sh", SUM_SH).write("reference/sum/e.c", "int main(void) { not C }");
    assert_eq!(verify(1)[..2], ["regressed reference/sum/wrong_answer/c.sh program", "new_failure reference/sum/e.c"]);
}

#[test]
fn a_solver_that_is_now_declared_correct_has_to_be() {
    let lab = Lab::with_sum();
    lab.script("reference/sum/a.sh", "echo 3").run(&["verify", "--json", "new.json"]).exits(1);
    edit(&lab, "new.json", "old.json", |results| {
        let solver = &mut results["submissions"][0];
        (solver["expected"], solver["as_expected"]) = ("wrong_answer".into(), true.into());
    });
    assert_eq!(changes(&since(&lab, &["verify"]).exits(1)), ["regressed reference/sum/a.sh declaration"]);
}

#[test]
fn late_work_and_new_points_move_grades() {
    let lab = class();
    lab.write("class/s02/README.md", "").run(&["grade", "class", "--json", "old.json"]);
    lab.script("class/s02/sum.sh", SUM_SH).write("cases/sum/problem.toml", "points = 10");
    let found = changes(&since(&lab, &["grade", "class"]).exits(0));
    assert_eq!(found[..2], ["grade_moved s01/sum.sh scoring", "grade_moved s02/sum.sh program scoring"]);
}

#[test]
fn a_judge_error_is_nobodys_regression() {
    let lab = class();
    lab.run(&["grade", "class", "--json", "old.json"]).exits(0);
    lab.write("class/s01/sum.sh", "#!/no/such/shell\n");
    assert_eq!(changes(&since(&lab, &["grade", "class"]).exits(2)), [""; 0]);
}

#[test]
fn a_moved_total_is_told_with_its_reason() {
    let lab = class();
    lab.write("cases/sum/problem.toml", "[[check]]\nname = 'style'\npoints = 10\nmanual = true\n");
    lab.write("ojgrade.toml", "[class]\nmarks = 'marks.csv'\n[late]\ndue = '2026-03-02 23:59'\npenalty = 10\n");
    let marks = |rows: &str| lab.write("marks.csv", format!("student,check,points,submitted,due\n{rows}\n"));
    let unchanged = "s01,style,5,2026-03-03 10:00,";
    marks(unchanged).run(&["grade", "class", "--json", "old.json"]).exits(0);
    for (rows, told) in [
        (unchanged, "Since the baseline: no change"),
        ("s01,style,10,2026-03-03 10:00,", "s01/sum.sh: 105 -> 110, total 94.5 -> 99 (a mark changed)"),
        ("s01,style,5,2026-03-03 10:00,2026-03-04 10:00", "s01: total 94.5 -> 105 (their extension changed)"),
        ("s01,style,5,2026-03-01 10:00,", "s01: total 94.5 -> 105 (the time of submission changed)"),
        ("s01,style,5,2026-03-03 10:00,\ns01,,3,,", "s01: total 94.5 -> 97.5 (an adjustment changed)"),
        ("s01,style,,2026-03-03 10:00,", "105 -> 100 for the cases so far, total 94.5 -> blank (a mark changed)"),
    ] {
        for command in [["grade", "class"], ["report", "old.json"]] {
            marks(rows).run(&[&command[..], &["--baseline", "old.json"]].concat()).says(&[told]);
        }
    }
    marks(unchanged).write("cases/sum/2.out", "41\n");
    let ran = lab.run(&["grade", "class", "--baseline", "old.json"]);
    ran.says(&["1 grade moved", "s01/sum.sh: 105 -> 55, total 94.5 -> 49.5 (the answer changed)"]);
}
