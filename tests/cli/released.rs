//! What the first release read and wrote keeps its meaning.
//!
//! That release wrote every JSON and CSV file directly in `released/`, from `released/workspace`, which uses each of its
//! keys. None of them is ever written again: a failure here means that stored files or scripts would break.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::docs::assert_json_fits_schema;
use crate::lab::{CHECKOUT, Lab, Ran, column};

const GRADE: [&str; 4] = ["grade", "class", "--roster", "roster.csv"];
const VERIFY: [&str; 5] = ["verify", "-p", "sum", "-p", "talk"];

/// Fields whose value depends on the machine, is wording, or is a hash of something that only ojgrade sees.
const MAY_DIFFER: [&str; 15] = [
    "sandbox",
    "toolchain",
    "cached",
    "cpu_ms",
    "wall_ms",
    "reference_cpu_ms",
    "memory_kib",
    "message",
    "hint",
    "stderr",
    "transcript",
    "settings",
    "toolchain_hash",
    "checking_hash",
    "output_hash",
];

const COURSE: [&str; 6] = ["grade", "class", "--roster", "roster.csv", "--marks", "marks.csv"];

fn frozen(name: &str) -> PathBuf {
    Path::new(CHECKOUT).join("tests/cli/released").join(name)
}

fn frozen_json(name: &str) -> Value {
    serde_json::from_slice(&fs::read(frozen(name)).unwrap()).unwrap()
}

fn copy_of(folder: &str) -> Lab {
    let (lab, root) = (Lab::new(), frozen(folder));
    for file in walkdir::WalkDir::new(&root).into_iter().map(Result::unwrap).filter(|file| file.file_type().is_file()) {
        lab.write(file.path().strip_prefix(&root).unwrap().to_str().unwrap(), fs::read(file.path()).unwrap());
    }
    lab
}

/// A copy of the workspace, with the results of the first release in `old/`.
fn workspace() -> Lab {
    let lab = copy_of("workspace");
    for name in ["grade.json", "verify.json", "shard-1.json", "shard-2.json"] {
        lab.write(&format!("old/{name}"), fs::read(frozen(name)).unwrap());
    }
    lab
}

/// Every field of `old` is in `new`, with the same value unless it is `free`. There may be more.
#[track_caller]
fn assert_keeps(old: &Value, new: &Value, free: &[&str], at: &str) {
    match (old, new) {
        (Value::Object(old), Value::Object(new)) => {
            for (key, value) in old {
                let kept = new.get(key).unwrap_or_else(|| panic!("{at}/{key} is gone"));
                if !free.contains(&key.as_str()) {
                    assert_keeps(value, kept, free, &format!("{at}/{key}"));
                }
            }
        }
        (Value::Array(old), Value::Array(new)) if old.len() == new.len() => {
            for (index, (old, new)) in old.iter().zip(new).enumerate() {
                assert_keeps(old, new, free, &format!("{at}/{index}"));
            }
        }
        _ => assert_eq!(new, old, "{at}"),
    }
}

#[test]
fn the_workspace_is_judged_as_it_was_and_a_baseline_shows_no_change() {
    let lab = workspace();
    assert_keeps(&frozen_json("list.json"), &lab.judge(&["list"]).exits(0).json(), &MAY_DIFFER, "list.json");
    for (command, file) in [(&GRADE[..], "grade.json"), (&VERIFY, "verify.json")] {
        let results = lab.judge(&[command, &["--baseline", &format!("old/{file}")]].concat()).exits(0).json();
        assert_keeps(&frozen_json(file), &results, &MAY_DIFFER, file);
        assert_eq!(results["changes"], Value::Array(Vec::new()), "{file}");
    }
}

#[test]
fn a_change_since_the_old_results_has_its_own_cause_and_no_other() {
    let lab = workspace();
    lab.write("class/s01/rows.toy", "echo 0\n").write("cases/words/1.out", "4\n");
    let ran = lab.judge(&[&GRADE[..], &["-p", "rows", "-p", "words", "--baseline", "old/grade.json"]].concat());
    let results = ran.exits(0).json();
    let causes = |name: &str| {
        let mut changes = results["changes"].as_array().unwrap().iter();
        let change = changes.find(|change| change["kind"] == "regressed" && change["submission"] == name).unwrap();
        // The old results were made in the full sandbox, which this machine may lack.
        let causes = change["causes"].as_array().unwrap().iter().filter_map(Value::as_str);
        causes.filter(|cause| *cause != "sandbox").collect::<Vec<_>>().join(" ")
    };
    assert_eq!([causes("s01/rows.toy"), causes("s01/words.toy")], ["program", "answer"]);
}

#[test]
fn the_old_results_fit_the_schema_and_give_every_report() {
    let lab = workspace();
    for file in ["grade.json", "verify.json", "shard-1.json", "shard-2.json"] {
        assert_json_fits_schema(&frozen_json(file));
    }
    for file in ["grade.json", "verify.json"] {
        let [junit, markdown, pages] = ["xml", "md", "pages"].map(|kind| format!("{file}.{kind}"));
        let reports = ["--junit", &junit, "--markdown", &markdown, "--html", &pages];
        let ran = lab.judge(&[&["report", &format!("old/{file}")], &reports[..]].concat());
        assert_keeps(&frozen_json(file), &ran.exits(0).json(), &[], file);
    }
    let grades = lab.run(&["report", "old/grade.json", "--csv", "-"]).exits(0).stdout;
    let columns = |text: &str| {
        let rows = csv::Reader::from_reader(text.as_bytes()).into_deserialize::<BTreeMap<String, String>>();
        rows.map(|row| Value::from_iter(row.unwrap())).collect::<Value>()
    };
    assert_keeps(
        &columns(&fs::read_to_string(frozen("grades.csv")).unwrap()),
        &columns(&grades),
        &["notes"],
        "grades.csv",
    );
    let merged = lab.judge(&["report", "old/shard-2.json", "old/shard-1.json"]).exits(0);
    assert_eq!(column(&merged.json()["submissions"], "score"), "60.0 25.0 5.0");
}

/// The second release wrote `results.json`, `grades.csv` and `kit` in `released/course`, with `COURSE` and `kit kit`.
#[test]
fn the_course_with_marks_calls_and_a_suite_keeps_its_grades() {
    if crate::lab::lacks_tool("pytest") {
        return;
    }
    let (lab, old) = (copy_of("course"), frozen_json("course/results.json"));
    assert_json_fits_schema(&old);
    assert_keeps(&old, &lab.judge(&["report", "results.json"]).exits(0).json(), &[], "results.json");
    let totals = column(&old["students"], "total");
    assert_eq!(
        column(&lab.judge(&["report", "results.json", "--marks", "marks.csv"]).json()["students"], "total"),
        totals
    );
    let new =
        lab.judge(&[&COURSE[..], &["--baseline", "results.json", "--csv", "grades.csv"]].concat()).exits(0).json();
    assert_eq!((column(&new["students"], "total"), &new["changes"]), (totals, &Value::Array(Vec::new())));
    for field in ["verdict", "score", "max_score"] {
        assert_eq!(column(&new["submissions"], field), column(&old["submissions"], field));
    }
    let in_kit =
        Ran::of(lab.command(&["run", "../class/s01/area.py", "../class/s01/stack.py"]).current_dir(lab.path("kit")));
    in_kit.exits(0);
}

/// Each line of `commands.txt` is an exit status, and the arguments that gave it. They run in order.
#[test]
fn the_commands_end_as_they_did() {
    let lab = workspace();
    // Every command looks at each file under a language's `paths`.
    lab.write("ojgrade.toml", lab.read("ojgrade.toml").replace("/usr/share", "/usr/bin"));
    for line in fs::read_to_string(frozen("commands.txt")).unwrap().lines() {
        let words: Vec<&str> = line.split(' ').collect();
        let Ran { code, stdout, stderr } = lab.run(&words[1..]);
        assert_eq!(code.to_string(), words[0], "{line}\n{stdout}\n{stderr}");
    }
    for file in ["run.xml", "run.md", "pages/index.html", "pages/students/s01.html", "found/counterexample.out"] {
        assert!(lab.path("out").join(file).is_file(), "{file}");
    }
    assert!(lab.read("out/upload.csv").contains("s01,101,s01,s01,A,50"));
}

/// Each line of `flags.txt` is a command, and all the flags that it had.
#[test]
fn every_command_still_has_every_flag() {
    let lab = Lab::new();
    for line in fs::read_to_string(frozen("flags.txt")).unwrap().lines() {
        let (command, flags) = line.split_once(' ').unwrap();
        let help = lab.run(&[command, "--help"]).exits(0).stdout;
        let listed: Vec<&str> =
            help.lines().flat_map(|line| line.split_whitespace().take_while(|word| word.starts_with('-'))).collect();
        for flag in flags.split(' ') {
            assert!(listed.iter().any(|word| word.trim_end_matches(',') == flag), "{command} lacks {flag}");
        }
    }
}
