//! From a marks file to totals, without running a program.

use serde_json::{Value, json};

use super::{DecisionKind, Markable, Marks, Policy, all, change_policy, template};
use crate::model::{Command, Error, LatePolicy, Moment, Results, Verdict};

/// One student, `s1`, with the problem `sum`: three cases of 20 points in a group, a gate of 10 and a manual check of 5.
fn judged(scoring: &str, verdicts: [&str; 3], gate: Value) -> Results {
    let names = ["1", "2", "secret/3"];
    let facts = names.map(
        |name| json!({ "name": name, "public": name != "secret/3", "input_preview": "", "group": "all", "points": 20 }),
    );
    let score = |verdict: &str| (verdict != "JE").then_some(if verdict == "AC" { 20.0 } else { 0.0 });
    let cases = names.iter().zip(verdicts).map(|(name, verdict)| {
        json!({ "name": name, "verdict": verdict, "score": score(verdict), "cpu_ms": 1, "wall_ms": 1, "memory_kib": 1, "cached": false })
    });
    let check =
        |name, points, gate: bool| json!({ "name": name, "points": points, "gate": gate, "manual": !gate, "rule": "" });
    let mut results: Results = serde_json::from_value(json!({
        "schema": 1, "command": "grade", "complete": true, "sandbox": "full",
        "late": { "due": "2026-03-02T23:59:59", "grace_seconds": 0, "penalty": 10, "per": "day" },
        "problems": [{
            "name": "sum", "memory_limit_kib": 1, "max_score": 75, "cases": facts,
            "groups": [{ "name": "all", "points": 60, "scoring": scoring, "requires": [] }],
            "checks": [check("no sort", 10, true), check("style", 5, false)],
        }],
        "students": [{ "id": "s1", "submitted": "2026-03-02T10:00:00" }],
        "submissions": [{
            "name": "s1/sum.py", "author": "s1", "problem": "sum", "role": "submission", "verdict": "AC", "max_score": 75,
            "cases": cases.collect::<Vec<_>>(), "checks": [gate, { "name": "style", "max_score": 5 }],
        }],
    }))
    .unwrap();
    let (problem, work) = (&results.problems[0], &mut results.submissions[0]);
    crate::judge::Scheme::new(&problem.groups, problem.cases.iter().map(|case| &case.worth)).conclude(work);
    work.checks.retain(|_| work.verdict != Verdict::Je);
    work.cases_score = work.score;
    work.add_up_checks(&problem.checks, Command::Grade);
    results
}

fn gate(passed: Option<bool>, open: Option<&str>) -> Value {
    json!({ "name": "no sort", "passed": passed, "open": open, "max_score": 10, "message": "sum.py:3 is in doubt" })
}

fn plain(verdicts: [&str; 3]) -> Results {
    judged("sum", verdicts, gate(Some(true), None))
}

fn read(results: &Results, files: &[&str]) -> Result<Marks, Error> {
    let folder = tempfile::tempdir().unwrap();
    files
        .iter()
        .zip(1..)
        .for_each(|(text, number)| std::fs::write(folder.path().join(format!("{number}.csv")), text).unwrap());
    Marks::read(folder.path(), &Markable::of(results))
}

fn total(results: &Results) -> Option<f64> {
    all(results, Policy::default())[0].total().map(|total| total.0)
}

/// The results with 5 for the style and with `rows`. Marks without those rows have to take back all that they did.
#[track_caller]
fn marked(results: &Results, rows: &str) -> Results {
    let apply = |results: &Results, rows: &str| {
        let mut stored: Results = serde_json::from_value(json!(results)).unwrap();
        read(results, &["student,check,points\ns1,style,5\n", rows]).unwrap().apply(&mut stored);
        stored
    };
    let marked = apply(results, rows);
    assert_eq!(json!(apply(&marked, rows)), json!(marked));
    assert_eq!(json!(apply(&marked, "student")), json!(apply(results, "student")));
    marked
}

fn kinds(results: &Results) -> Vec<DecisionKind> {
    all(results, Policy::default())[0].decisions().iter().map(|decision| decision.kind).collect()
}

#[test]
fn a_set_score_replaces_any_score_and_lateness_still_counts() {
    for results in
        [plain(["AC", "WA", "AC"]), plain(["AC", "JE", "AC"]), judged("sum", ["AC"; 3], gate(None, Some("undecided")))]
    {
        let set = marked(&results, "student,set_score,submitted,comment\ns1,50,2026-03-03 08:00,by hand");
        assert_eq!((total(&set), kinds(&set)), (Some(45.0), Vec::new()));
        let sum = all(&set, Policy::default())[0].steps();
        assert_eq!(sum[0].comment.as_deref(), Some("the teacher set this score: by hand"));
        let absent = marked(&results, "student,set_score\ns1,Missing");
        assert_eq!(
            (total(&absent), absent.submissions[0].verdict, kinds(&absent)),
            (None, Verdict::Missing, Vec::new())
        );
    }
}

#[test]
fn any_check_can_be_decided_or_given_points() {
    let rows = |cells: &str| format!("student,check,set_passed,points\ns1,no sort,{cells}");
    for (passed, open) in [(None, Some("undecided")), (None, None), (Some(false), None), (Some(true), None)] {
        let results = judged("sum", ["AC", "WA", "AC"], gate(passed, open));
        for (cells, expected) in [("yes,", 55.0), ("no,", 0.0), ("TRUE,4", 49.0)] {
            let decided = marked(&results, &rows(cells));
            let work = &decided.submissions[0];
            assert_eq!((total(&decided), work.verdict, kinds(&decided)), (Some(expected), Verdict::Wa, Vec::new()));
            assert!(passed.is_some() || !work.checks[0].told_to_students().unwrap().contains("doubt"));
        }
        // Points do not tell whether a gate is passed.
        assert_eq!(total(&marked(&results, &rows(",4"))), passed.map(|passed| if passed { 49.0 } else { 0.0 }));
    }
}

#[test]
fn a_mark_on_a_case_goes_through_its_group() {
    let row = "student,case_name,points\ns1,2,20";
    let whole = |verdicts| judged("all", verdicts, gate(Some(true), None));
    assert_eq!(total(&marked(&plain(["AC", "WA", "AC"]), "student,case_name,points\ns1,2,7.5")), Some(62.5));
    assert_eq!(total(&marked(&plain(["WA"; 3]), row)), Some(35.0));
    assert_eq!(total(&marked(&whole(["AC", "WA", "AC"]), row)), Some(75.0));
    assert_eq!(total(&marked(&whole(["AC"; 3]), "student,case_name,points\ns1,2,19")), Some(15.0));

    let skipped = marked(&whole(["AC", "WA", "SKIP"]), row);
    assert_eq!((total(&skipped), kinds(&skipped)), (None, vec![DecisionKind::SkippedCases]));
    let unjudged = plain(["AC", "JE", "AC"]);
    assert_eq!(kinds(&marked(&unjudged, row)), [DecisionKind::Check]);
    assert_eq!(total(&marked(&unjudged, &format!("{row}\nstudent,check,set_passed\ns1,no sort,yes"))), Some(75.0));

    let hidden = marked(&plain(["WA"; 3]), "student,case_name,points\ns1,secret/3,5");
    let comment = all(&hidden, Policy::default())[0].steps().remove(0).comment;
    assert_eq!(comment.unwrap(), "the teacher gave 5 / 20 for hidden case 3");
}

#[test]
fn a_relative_deadline_follows_the_policy() {
    for cell in ["+2d", "2d", "'+48h", "=+1d 24h", "+2 days"] {
        let rows = format!("student,submitted,due\ns1,2026-03-05 08:00,{cell}");
        let mut results = marked(&plain(["AC"; 3]), &rows);
        assert_eq!(total(&results), Some(67.5), "{cell}");
        let mut moved = results.late.clone();
        moved.iter_mut().for_each(|late| late.due = Moment::deadline("2026-03-03").unwrap());
        assert!(change_policy(&mut results, moved).unwrap().ends_with("s1 from 67.5 to 75"));
    }
}

#[test]
fn a_late_flag_belongs_to_the_deadline_that_the_class_was_graded_under() {
    let mut results = marked(&plain(["AC"; 3]), "student");
    (results.authors[0].submitted, results.authors[0].late) = (None, Some(true));
    for (due, expected) in
        [("2026-03-02", Some(67.5)), ("2026-03-09", None), ("2026-03-08", None), ("2026-03-01", Some(67.5))]
    {
        let moved =
            results.late.clone().map(|late| LatePolicy { due: Moment::deadline(due).unwrap(), per: None, ..late });
        change_policy(&mut results, moved);
        assert_eq!(total(&results), expected, "{due}");
    }
}

#[test]
fn an_earlier_deadline_in_the_marks_counts_and_is_named() {
    for (cell, expected, is_named) in [("2026-03-01", 67.5, true), ("at least 2026-03-01T20:59:00.000000", 75.0, false)]
    {
        let mut results = marked(&plain(["AC"; 3]), &format!("student,due\ns1,{cell}"));
        super::record(&mut results, Policy::default());
        assert_eq!((total(&results), results.warnings.concat().contains("[late] (s1)")), (Some(expected), is_named));
    }
}

#[test]
fn an_id_keeps_an_apostrophe_of_its_own() {
    for (id, cell) in [("'t Hart", "'t Hart"), ("'t Hart 2", "'t Hart 2"), ("@s1", "'@s1"), ("s1", "'s1")] {
        let mut results = plain(["AC"; 3]);
        (results.authors[0].id, results.submissions[0].author) = (id.to_owned(), Some(id.to_owned()));
        read(&results, &[&format!("set_score,student\n7,{cell}")]).unwrap().apply(&mut results);
        assert_eq!(total(&results), Some(7.0), "{id}");
    }
}

#[test]
fn pasted_rows_count_below_any_header() {
    let results = plain(["WA"; 3]);
    for above in ["student;points\ns1;2", "points\tstudent\tcomment\n2\ts1\tx", "student,points,due\ns1,2,"] {
        let sheet = format!("{above}\nstudent,problem,set_score\ns1,sum,7\n");
        assert_eq!(total(&marked(&results, &sheet)), Some(9.0), "{sheet}");
    }
    let in_one_cell = "student,points\ns1,2\n\"student,problem,set_score\",\n\"s1,sum,7\",\n";
    assert_eq!(total(&marked(&results, in_one_cell)), Some(9.0));
}

#[test]
fn rows_about_a_problem_that_is_left_out_give_only_their_times() {
    let results = Results { left_out: vec!["max".to_owned()], ..plain(["AC"; 3]) };
    let rows = "student,problem,check,points,submitted\ns1,max,,-30\ns1,max,tidy,3,2026-03-03 08:00\ns1,,tidy,3";
    assert_eq!(total(&marked(&results, rows)), Some(67.5));
}

#[test]
fn slips_are_refused_but_columns_of_the_teachers_own_are_not() {
    let results = plain(["AC"; 3]);
    let refusal = |files: &[&str]| read(&results, files).err().map(|error| error.to_string()).unwrap_or_default();
    for (sheet, said) in [
        ("student,set_score\ns1,76", "from 0 to 75"),
        ("student,set_score\ns1,-1", "from 0 to 75"),
        ("student,set_score,points\ns1,5,5", "both `set_score` and `points`"),
        ("student,set_passed\ns1,yes", "give its name as `check`"),
        ("student,check,set_passed\ns1,no sort,maybe", "write yes or no"),
        ("student,case_name,points\ns1,secret/4,1", "did you mean `secret/3`?"),
        ("student,case_name,points\ns1,1,21", "from 0 to 20"),
        ("student,set score\ns1,5", "did you mean `set_score`?"),
        ("student,due\ns1,2", "2d or 36h"),
        ("student,due\ns1,-2d", "2d or 36h"),
    ] {
        assert!(refusal(&[sheet]).contains(said), "{sheet}: {}", refusal(&[sheet]));
    }
    assert!(
        refusal(&["student,set_score\ns1,5", "student,set_score\ns1,6"]).contains("1.csv gives s1 another `set_score`")
    );
    assert!(refusal(&["student,points\ns1,5"; 2]).contains("the same adjustment"));
    assert_eq!(refusal(&["student,score,passed,case,section,set\ns1,1,2,3,4,5"]), "");
}

#[test]
fn the_template_has_a_row_for_each_decision() {
    let rows = |results: Results| template(&results).iter().map(|row| row.join(",")).collect::<Vec<_>>().join("\n");
    let header = "student,problem,check,points,submitted,due,comment";
    let undecided = judged("sum", ["AC"; 3], gate(None, Some("undecided")));
    assert_eq!(rows(undecided), format!("{header},set_passed\ns1,sum,style,,,,,\ns1,sum,no sort,,,,,"));
    assert_eq!(rows(plain(["JE"; 3])), format!("{header},set_score\ns1,sum,style,,,,,\ns1,sum,,,,,,"));
}
