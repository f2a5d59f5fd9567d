//! `report` on saved results.

use serde_json::Value;

use super::{class, edit, sharded};
use crate::lab::Lab;

/// Written by the first release. Every later one has to open it, so it is never regenerated.
const FIRST_RELEASE: &str = include_str!("results-schema-1.json");

#[test]
fn results_of_the_first_release_open() {
    let lab = Lab::new();
    lab.write("old.json", FIRST_RELEASE);
    let ran = lab.run(&["report", "old.json", "--baseline", "old.json", "--csv", "all.csv", "--html", "pages"]);
    ran.exits(0).says(&["s02", "no change"]);
    let ran = lab.judge(&["report", "old.json"]).exits(0);
    assert_eq!(ran.verdicts(), "AC WA CE");
    assert_eq!(crate::lab::column(&ran.json()["submissions"], "score"), "100.0 40.0 0.0");
}

#[test]
fn every_report_is_made_again_the_same() {
    let lab = class();
    lab.script("class/s01/sum.sh", "echo 3; echo oops >&2");
    let formats = ["json", "junit", "markdown", "csv", "gradescope", "html"];
    let render = |command: [&str; 2], folder: &str| {
        let flags: Vec<String> = formats.iter().map(|format| format!("--{format}={folder}/{format}")).collect();
        lab.run(&command.into_iter().chain(flags.iter().map(String::as_str)).collect::<Vec<_>>()).exits(0);
        let files = formats.map(|format| if format == "html" { "html/index.html" } else { format });
        files.map(|file| lab.read(&format!("{folder}/{file}")))
    };
    assert_eq!(render(["grade", "class"], "first"), render(["report", "first/json"], "again"));
}

#[test]
fn a_newer_schema_and_other_files_are_refused() {
    let lab = Lab::new();
    lab.write("old.json", FIRST_RELEASE).write("newer.json", r#"{"schema": 2, "submissions": "of another shape"}"#);
    lab.write("cut.json", &FIRST_RELEASE[..900]).write("empty.json", "").write("other.json", "[1]");
    edit(&lab, "old.json", "short.json", |results| drop(results["problems"][0]["cases"].as_array_mut().unwrap().pop()));
    edit(&lab, "old.json", "renamed.json", |results| results["problems"][0]["name"] = "other".into());
    edit(&lab, "old.json", "mistyped.json", |results| results["problems"][0]["cases"][0]["label"] = 5.into());
    for (file, pointer, value) in [
        ("high.json", "/submissions/0/score", 3000),
        ("raised.json", "/submissions/1/score", 100),
        ("negative.json", "/submissions/0/score", -5),
        ("case.json", "/submissions/0/cases/0/score", 3000),
        ("maximum.json", "/submissions/0/max_score", 3000),
    ] {
        edit(&lab, "old.json", file, |results| *results.pointer_mut(pointer).unwrap() = value.into());
    }
    edit(&lab, "old.json", "evidence.json", |results| results["submissions"][1]["cases"][0]["stderr"] = 5.into());
    edit(&lab, "old.json", "twice.json", |results| results["submissions"][1] = results["submissions"][0].clone());
    for (file, cause) in [
        ("high.json", "a score of 3000 out of 100"),
        ("raised.json", "which its cases and checks cannot give"),
        ("negative.json", "a score of -5"),
        ("case.json", "a score of 3000"),
        ("maximum.json", "is out of 3000"),
        ("evidence.json", "is not a results file"),
        ("twice.json", "s01 does not have one submission for each problem"),
        ("newer.json", "schema 2, which is newer"),
        ("cut.json", "is not a results file"),
        ("empty.json", "is not a results file"),
        ("other.json", "is not a results file"),
        ("mistyped.json", "is not a results file"),
        ("absent.json", "cannot read it"),
        ("short.json", "the cases of s01/sum.sh are not those of sum"),
        ("renamed.json", "the problem sum, which is not listed"),
    ] {
        lab.run(&["report", file]).exits(2).says(&[file, cause]);
        lab.run(&["report", "old.json", "--baseline", file]).exits(2).says(&[file, cause]);
    }
}

#[test]
fn results_open_as_an_editor_saves_them() {
    let lab = Lab::new();
    let text = format!("\u{feff}{}", FIRST_RELEASE.replace('\n', "\r\n"));
    lab.write("bom.json", &text).write("wide.json", text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    for file in ["bom.json", "wide.json"] {
        assert_eq!(lab.judge(&["report", file]).exits(0).verdicts(), "AC WA CE");
    }
}

/// Every value in a document, as a pointer.
fn pointers(value: &Value, at: &str) -> Vec<String> {
    let children: Vec<(String, &Value)> = match value {
        Value::Array(items) => items.iter().enumerate().map(|(index, item)| (format!("{at}/{index}"), item)).collect(),
        Value::Object(fields) => fields.iter().map(|(name, field)| (format!("{at}/{name}"), field)).collect(),
        _ => Vec::new(),
    };
    children.iter().flat_map(|(at, child)| pointers(child, at)).chain([at.to_owned()]).collect()
}

#[test]
fn edited_results_never_cause_a_panic() {
    let (lab, mut random) = (class(), fastrand::Rng::with_seed(6));
    lab.script("class/s01/sum.sh", "echo 3").write("old.json", FIRST_RELEASE);
    sharded(&lab, &["grade", "class"], 2).exits(0);
    for round in 0..150 {
        let (file, others): (_, &[&str]) = if round % 2 == 0 { ("old.json", &[]) } else { ("2.json", &["1.json"]) };
        edit(&lab, file, "edited.json", |results| {
            for _ in 0..3 {
                let pointer = random.choice(pointers(results, "")).unwrap();
                match results.pointer_mut(&pointer).unwrap() {
                    Value::Array(items) => items.truncate(random.usize(..2)),
                    Value::Bool(flag) => *flag = !*flag,
                    Value::String(text) => text.truncate(0),
                    number @ Value::Number(_) if number.is_f64() => *number = random.choice([0.0, -1.0, 1e308]).into(),
                    number @ Value::Number(_) => *number = random.choice([0, 7, u64::MAX]).into(),
                    _ => {}
                }
            }
        });
        let flags = ["-v", "--baseline", "old.json", "--max-slowdown", "2", "--csv", "all.csv", "--html", "pages"];
        let for_ci = ["--junit", "all.xml", "--markdown", "all.md"];
        let ran = lab.run(&[&["report", "edited.json"], others, &flags, &for_ci].concat());
        assert!((0..=2).contains(&ran.code), "{ran:?}");
    }
}
