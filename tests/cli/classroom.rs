//! Rosters, spreadsheets, gradebooks, class insight and Gradescope.

use std::path::Path;

use serde_json::Value;

use crate::docs::assert_fits_schema;
use crate::lab::{BINARY, CHECKOUT, Lab, Ran, column, lacks, lacks_tool};

const RIGHT: &str = "read a b; echo $((a + b))";
/// Passes the first case of `sum` and fails the second.
const HALF: &str = "echo 3";

fn class(students: &[(&str, &str)]) -> Lab {
    let lab = Lab::with_sum();
    for (student, script) in students {
        lab.script(&format!("class/{student}/sum.sh"), script);
    }
    lab
}

fn utf16(text: &str) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()
}

#[test]
fn a_roster_is_read_as_spreadsheets_save_it() {
    let lab = class(&[("007", RIGHT), ("hw1-012", HALF), ("학생 다", RIGHT)]);
    let plain = "학번,이름\n007,학생 가\n012,학생 나\n013,학생 다\n014,학생 라\n";
    let rosters: [Vec<u8>; 7] = [
        plain.into(),
        format!("\u{feff}{}", plain.replace(',', ";").replace('\n', "\r\n")).into(),
        utf16(&plain.replace(',', "\t")),
        encoding_rs::EUC_KR.encode(plain).0.into_owned(),
        format!("Class list, spring,\nName:,section 1\n\n{plain},\n").into(),
        format!("sep=;\n{}", plain.replace(',', " ; ").replace("007 ", "\"=\"\"007\"\"\"")).into(),
        plain.replace('\n', "\r").into(),
    ];
    for roster in rosters {
        let ran =
            lab.write("roster.csv", roster).run(&["grade", "class", "--roster", "roster.csv", "--csv", "-"]).exits(0);
        let expected = "\u{feff}student,sum,total,late,notes,name\n007,100,100,,,학생 가\n012,50,50,,,학생 나\n013,100,100,,,학생 다\n014,,,,sum: MISSING,학생 라\n";
        assert_eq!(ran.stdout, expected);
    }
}

#[test]
fn a_roster_that_cannot_be_trusted_is_refused_before_grading() {
    let lab = class(&[("s01", RIGHT)]);
    for (roster, complaint) in [
        ("s01\ns02\n", "no header row"),
        ("id\n", "lists no students"),
        ("id,name\ns01,student a\ns01,student b\n", "lists s01 twice"),
        ("id\n2.02401E+11\n", "lost its digits"),
        ("PK\x03\x04", "save it as CSV"),
    ] {
        lab.write("roster.csv", roster)
            .run(&["grade", "class", "--roster", "roster.csv"])
            .exits(2)
            .says(&["roster.csv", complaint]);
    }
    lab.write("roster.csv", "id\ns01\n")
        .run(&["grade", "class", "--roster", "roster.csv", "--csv", "roster.csv"])
        .exits(2);
    assert_eq!(lab.read("roster.csv"), "id\ns01\n");
}

#[test]
fn only_a_real_score_or_a_request_puts_a_number_in_a_cell() {
    let lab = class(&[("s01", RIGHT), ("s03", RIGHT), ("=cmd", HALF)]);
    lab.case("cases/twice/1", "2\n", "4\n").script("class/s03/sum-2.sh", HALF).script("class/s03/twice.sh", "echo 4");
    lab.write("class/s04/sum.rare", "").script("class/s04/twice.sh", "echo 4");
    lab.write("ojgrade.toml", "[language.rare]\nextensions = ['rare']\nrun = ['no-such-tool']\n")
        .write("roster.csv", "id\ns01\ns02\ns03\ns04\n");
    let numbers = |missing: &str| {
        let ran = lab
            .run(&["grade", "class", "--roster", "roster.csv", "--csv", "-", "--missing", missing])
            .exits(2)
            .says(&["not on the roster, so graded", "REVIEW", "JE"]);
        ran.stdout.lines().skip(1).map(|line| line.split(',').take(4).collect::<Vec<_>>().join(",")).collect::<Vec<_>>()
    };
    assert_eq!(numbers("blank"), ["s01,100,,100", "s02,,,", "s03,,100,", "s04,,100,", "'=cmd,50,,50"]);
    assert_eq!(numbers("zero"), ["s01,100,0,100", "s02,0,0,0", "s03,,100,", "s04,,100,", "'=cmd,50,0,50"]);
}

#[test]
fn work_that_fits_two_students_of_one_name_is_nobodys_zero() {
    let lab = class(&[("student a", RIGHT)]);
    lab.write("roster.csv", "id,name\n1,Student A\n2,Student A\n3,Student B\n");
    let ran = lab.judge(&["grade", "class", "--roster", "roster.csv"]).exits(1);
    assert_eq!(ran.verdicts(), "REVIEW REVIEW MISSING AC");
    assert_fits_schema(&ran);
}

#[test]
fn canvas_gets_its_students_back_with_one_column_scaled_and_no_other() {
    let lab = class(&[("101", RIGHT), ("102", HALF)]);
    let export = |grades: [&str; 3]| {
        format!(
            "Student,ID,SIS User ID,SIS Login ID,Section,Quiz (7),Lab 1 (8),Current Score\n,,,,,,Manual Posting,\n    Points Possible,,,,,5.00,15.00,(read only)\n\
             \"A, Student\",101,0001,s01,S,4.50,{},90\n\"B, Student\",102,0002,s02,S,EX,{},\n\"C, Student\",103,0003,s03,S,,{},\n",
            grades[0], grades[1], grades[2]
        )
    };
    lab.write("export.csv", export(["", "1.00", "3.00"]));
    let grade =
        |more: &[&str]| lab.run(&[&["grade", "class", "--roster", "export.csv", "--gradebook", "-"], more].concat());
    let upload = |[a, b, c]: [&str; 3]| {
        format!(
            "Student,ID,SIS User ID,SIS Login ID,Section,Lab 1 (8)\n,,,,,Manual Posting\n    Points Possible,,,,,15.00\n\
             \"A, Student\",101,0001,s01,S,{a}\n\"B, Student\",102,0002,s02,S,{b}\n\"C, Student\",103,0003,s03,S,{c}\n"
        )
    };
    assert_eq!(grade(&["--assignment", "Lab 1"]).exits(0).stdout, upload(["15", "7.5", "3.00"]));
    assert_eq!(grade(&["--assignment", "Lab 1 (8)", "--missing", "zero"]).exits(0).stdout, upload(["15", "7.5", "0"]));
    grade(&[]).exits(2).says(&["Quiz (7), Lab 1 (8)"]);
    grade(&["--assignment", "Lab 2"]).exits(2).says(&["has no assignment `Lab 2`"]);
}

#[test]
fn moodle_gets_its_worksheet_back_in_its_own_number_format() {
    let lab = class(&[("s01", HALF)]);
    let sheet = |grade: &str| {
        format!(
            "Identifier,Full name,Email address,Status,Grade,Maximum Grade,Last modified (grade)\n\
             Participant 31,Student A,s01@example.org,Submitted for grading - 2 days late,{grade},\"25,00\",-\n\
             Participant 32,Student B,s02@example.org,No submission,,\"25,00\",-\n"
        )
    };
    lab.write("sheet.csv", sheet(""))
        .run(&["grade", "class", "--roster", "sheet.csv", "--gradebook", "up.csv", "--csv", "grades.csv"])
        .exits(0);
    assert_eq!(lab.read("up.csv"), sheet("\"12,5\""));
    assert!(lab.read("grades.csv").contains("\n31,50,50,late,"));
}

#[test]
fn incomplete_results_never_replace_grades() {
    let lab = class(&[("s01", "echo 0"), ("s02", RIGHT), ("s03", RIGHT), ("s04", RIGHT)]);
    lab.run(&["grade", "class", "--fail-fast", "-j", "1", "--csv", "grades.csv"]).says(&["grades.csv is not written"]);
    lab.run(&["grade", "class", "--case", "1", "--csv", "grades.csv"]).says(&["no scores under --case"]);
    assert!(!lab.path("grades.csv").exists());
}

#[test]
fn a_run_that_fail_fast_cuts_short_never_succeeds() {
    let lab = class(&[("s01", "echo 0"), ("s02", RIGHT)]);
    lab.run(&["grade", "class", "--fail-fast", "-j", "1"]).exits(1);
    lab.script("reference/sum/a.sh", "echo 0");
    lab.run(&["verify", "--fail-fast", "-j", "1"]).exits(1).says(&["1 not as declared"]);
    lab.run(&["verify", "--json", "known.json"]).exits(1);
    lab.run(&["verify", "--baseline", "known.json"]).exits(0);
    lab.run(&["verify", "--baseline", "known.json", "--fail-fast", "-j", "1"]).exits(1);
}

#[test]
fn shared_mistakes_and_suspect_tests_are_named_and_change_no_grade() {
    let unsigned = "read a b; echo $((${a#-} + b))";
    let lab = class(&[
        ("s01", RIGHT),
        ("s02", RIGHT),
        ("s03", RIGHT),
        ("s04", unsigned),
        ("s05", unsigned),
        ("s06", "echo 0"),
    ]);
    lab.case("cases/sum/negative", "-1 5\n", "4\n").case("cases/sum/4", "0 1\n", "1\n");
    lab.script("reference/sum/wrong_answer/drops_sign.sh", unsigned)
        .script("reference/sum/wrong_answer/another.sh", HALF);
    let said = lab.run(&["grade", "class"]).exits(0).says(&[
        "2 students fail only negative, in the same way (s04, s05); so does reference/sum/wrong_answer/drops_sign.sh",
    ]);
    assert!(!said.stdout.contains("suspect"));

    lab.write("cases/sum/2.out", "41\n")
        .run(&["grade", "class"])
        .exits(0)
        .says(&["suspect test 2: 3 of 3 otherwise correct"]);
    let ran = lab.judge(&["grade", "class"]);
    assert_eq!(column(&ran.json()["submissions"], "score"), "75.0 75.0 75.0 50.0 50.0 0.0");
    assert_fits_schema(&ran);
}

#[test]
fn the_gradescope_recipe_scores_a_submission_and_hides_what_is_not_public() {
    if lacks_tool("python3") || lacks("an x86-64 machine", cfg!(target_arch = "x86_64")) {
        return;
    }
    let lab = Lab::new();
    lab.case("cases/sum/sample/1", "1 2\n", "3\n").case("cases/sum/small/1", "2 1\n", "3\n").case(
        "cases/sum/large/secret-name",
        "7771 1\n",
        "7772\n",
    );
    let groups = "[[group]]\nname = 'small'\npoints = 4\nvisibility = 'visible'\n[[group]]\nname = 'large'\npoints = 6\nscoring = 'all'\n";
    lab.write("cases/sum/problem.toml", groups).script("autograder/submission/sum.sh", "cat >&2; echo 3");
    let recipe = Path::new(CHECKOUT).join("examples/gradescope");
    let path = format!("{}:{}", Path::new(BINARY).parent().unwrap().display(), std::env::var("PATH").unwrap());
    let shell =
        |steps| Ran::of(lab.command_of("sh", &["-c", steps, recipe.to_str().unwrap()]).env("PATH", &path)).exits(0);
    lab.script("shim", &format!(r#"exec '{BINARY}' "$@""#));
    shell("! OJGRADE=./shim \"$0/pack\"").says(&["./shim is not a binary for x86-64"]);
    // A test build is mostly debugging information, which takes seconds to compress.
    Ran::of(&mut lab.command_of("strip", &["-o", "small", BINARY])).exits(0);
    shell("OJGRADE=./small \"$0/pack\" && cd autograder && python3 -m zipfile -e ../autograder.zip source");
    let autograde = || {
        shell("cd autograder && bash source/run_autograder");
        lab.read("autograder/results/results.json")
    };
    let text = autograde();
    let results: Value = serde_json::from_str(&text).unwrap();
    assert_eq!(results["score"], 4.0);
    assert_eq!(
        column(&results["tests"], "visibility"),
        "visible visible after_published visible visible after_published"
    );
    assert!(!text.contains("777") && !text.contains("secret-name"), "{text}");

    lab.write("autograder/source/ojgrade.toml", "[late]\ndue = '2026-03-02 23:59 -05:00'\npenalty = 25\n");
    lab.write("autograder/submission_metadata.json", r#"{"created_at": "2026-03-02T21:30:00.365935-08:00"}"#);
    let late: Value = serde_json::from_str(&autograde()).unwrap();
    assert_eq!((&late["score"], &late["output"]), (&3.0.into(), &"late by 31 minutes (-25%)".into()));
    assert_eq!(late["tests"][6]["visibility"], "after_published");
    assert!(lab.read("autograder/source/limits").contains("memory=512MiB"));

    lab.script("autograder/submission/sum-again.sh", RIGHT);
    assert!(serde_json::from_str::<Value>(&autograde()).unwrap().get("score").is_none());
}

#[test]
fn a_moodle_groups_number_is_not_taken_for_a_participants() {
    let lab = Lab::with_sum();
    lab.script("class/Team Red_31_assignsubmission_file/sum.sh", RIGHT)
        .script("class/Student B_32_assignsubmission_file/sum.sh", RIGHT);
    lab.write(
        "sheet.csv",
        "Identifier,Full name,Grade,Maximum Grade\nParticipant 31,Student A,,10\nParticipant 32,Student B,,10\n",
    );
    let ran = lab
        .run(&["grade", "class", "--roster", "sheet.csv", "--gradebook", "-"])
        .says(&["not on the roster, so graded"]);
    assert!(ran.stdout.ends_with("Student A,,10\nParticipant 32,Student B,10,10\n"), "{}", ran.stdout);
}
