//! Late work, the teacher's marks, and what the gradebooks get of them.

use serde_json::Value;

use crate::docs::assert_fits_schema;
use crate::lab::{Lab, Ran, column};

const RIGHT: &str = "read a b; echo $((a + b))";
const STYLE: &str = "[[check]]\nname = 'style'\npoints = 10\nmanual = true\n";
const DAILY: &str = "[late]\ndue = '2026-03-02 23:59'\ngrace = '15m'\npenalty = 10\nper = 'day'\n";

/// A class whose programs are all right, graded into results.json.
fn graded(students: &[&str], problem: &str, config: &str) -> Lab {
    let lab = Lab::with_sum();
    lab.write("cases/sum/problem.toml", problem).write("ojgrade.toml", config);
    for student in students {
        lab.script(&format!("class/{student}/sum.sh"), RIGHT);
    }
    lab.run(&["grade", "class", "--json", "results.json"]).exits(0);
    lab
}

fn report(lab: &Lab, marks: impl AsRef<[u8]>) -> Ran {
    lab.write("marks.csv", marks).judge(&["report", "results.json", "--marks", "marks.csv"])
}

fn totals(ran: Ran) -> String {
    let results = ran.exits(0).json();
    let students = results["students"].as_array().unwrap().iter();
    let each = students.map(|student| student["total"].as_f64().map_or("-".to_owned(), |total| total.to_string()));
    each.collect::<Vec<_>>().join(" ")
}

#[test]
fn periods_count_from_the_deadline_once_the_grace_is_over() {
    let lab = graded(&["a", "b", "c", "d", "e", "f", "g", "h"], "", DAILY);
    let marks = "student,submitted,due\na,2026-03-03 00:14:59\nb,2026-03-03 00:15\nc,2026-03-03 23:59:59\nd,2026-03-04 00:00\n\
                 e,2026-04-01 09:00\nf,2026-03-05 23:59,2026-03-05\ng,2026-03-07 12:00:30,2026-03-06 12:00:00\n";
    let ran = report(&lab, marks).says(&["neither a time nor a late flag (h)"]);
    assert_eq!(ran.stderr.matches("neither a time").count(), 1);
    assert_fits_schema(&ran);
    assert_eq!(totals(ran), "100 90 90 80 0 100 90 100");

    // An extension is in the zone of the deadline.
    lab.write("ojgrade.toml", "[late]\ndue = 2026-03-02T12:00:00+09:00\npenalty = 2.5\nper = 'hour'\n");
    lab.write(
        "marks.csv",
        "student,submitted,due\na,2026-03-02T03:00:00Z\nb,2026-03-02T04:00:01Z\nc,2026-03-03T03:30Z,2026-03-03 12:00\n",
    );
    assert_eq!(totals(lab.judge(&["grade", "class", "--marks", "marks.csv"])), "100 95 97.5 100 100 100 100 100");

    for (table, said) in [
        ("due = '03/02/2026'\npenalty = 1", "may be 2026-02-03 or 2026-03-02"),
        ("due = '2026-03-02'\npenalty = 110", "from 0 to 100"),
        ("due = '2026-03-02'\npenalty = 1\ngrace = '15'", "not a length of time"),
        ("due = '2026-03-02'\npenalty = 1\nper = 'days'", "did you mean `day`"),
    ] {
        lab.write("ojgrade.toml", format!("[late]\n{table}\n"))
            .run(&["grade", "class"])
            .exits(2)
            .says(&["ojgrade.toml", said]);
    }
}

#[test]
fn a_late_flag_settles_only_a_penalty_that_needs_no_time() {
    let lab = Lab::with_sum();
    lab.script("class/aa_11_900_sum.sh", RIGHT)
        .script("class/bb_LATE_12_901_sum.sh", RIGHT)
        .write("ojgrade.toml", DAILY);
    lab.run(&["grade", "class", "--csv", "grades.csv"])
        .exits(0)
        .says(&["does not say by how much (12)", "`submitted`"]);
    let sheet = lab.read("grades.csv");
    assert!(sheet.contains("\n12,100,,late,") && sheet.contains("`submitted`"), "{sheet}");
    lab.write("ojgrade.toml", "[late]\ndue = '2026-03-02 23:59'\npenalty = 20\n");
    assert_eq!(totals(lab.judge(&["grade", "class"])), "100 80");
    lab.write("marks.csv", "student,due\n12,2026-03-04\n");
    assert_eq!(totals(lab.judge(&["grade", "class", "--marks", "marks.csv"])), "100 -");
}

#[test]
fn an_absent_marks_file_becomes_a_template_and_is_never_replaced() {
    let lab = graded(&["s01", "s02"], STYLE, "");
    lab.write("roster.csv", "id\ns01\ns02\ns03\n");
    let grade = ["grade", "class", "--roster", "roster.csv", "--marks", "marks.csv", "--html", "pages", "--csv"];
    lab.run(&[&grade[..], &["grades.csv"]].concat()).exits(2).says(&["marks.csv", "2 rows to fill in"]);
    let template = "student,problem,check,points,submitted,due,comment\ns01,sum,style,,,,\ns02,sum,style,,,,\n";
    assert!(!lab.path("grades.csv").exists() && !lab.path("pages").exists());
    lab.run(&[&grade[..], &["./marks.csv"]].concat()).exits(2).says(&["would replace it"]);
    lab.run(&["report", "results.json", "--marks", "marks.csv", "--json", "marks.csv"]).exits(2);
    lab.run(&[&grade[..], &["grades.csv"]].concat()).exits(0).says(&["no mark yet for `style` (s01, s02)"]);
    lab.run(&["report", "results.json", "--marks", "other.csv"]).exits(2);
    assert_eq!([lab.read("marks.csv"), lab.read("other.csv")], [template; 2]);
}

#[test]
fn a_sheet_replaces_the_marks_that_results_hold() {
    let lab = graded(&["s01", "s02"], STYLE, DAILY);
    let first = "student,check,points,submitted,comment\ns01,style,10,2026-03-03 10:00,neat\ns01,,-4,,copied a helper\n\
                 s02,style,0\ns02,,-500\ns02,,,,come and see me\n";
    let marked = report(&lab, first);
    assert_fits_schema(&marked);
    assert_eq!(column(&marked.json()["submissions"], "score"), "110.0 100.0");
    assert_eq!(marked.json()["students"][1]["comments"][0], "come and see me");
    lab.write("results.json", &marked.stdout);
    assert_eq!([totals(marked), totals(lab.judge(&["report", "results.json"]))], ["95 0"; 2]);
    let again = report(&lab, "student,check,points\ns01,style,5\n");
    assert!(!again.stdout.contains("neat") && !again.stdout.contains("see me"));
    assert_eq!(totals(again), "105 -");
}

#[test]
fn marks_are_read_as_spreadsheets_save_them() {
    let lab = graded(&["007"], STYLE, DAILY);
    let utf16 = |text: &str| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<u8>>();
    let sheets = [
        "student,check,points,submitted\n007,style,7.5,2026-03-03 13:05\n".into(),
        "\u{feff}Lab 1;;;\r\n\r\nStudent;Check;Points;Submitted;\r\n7;Style;7,50;03.03.26 13:05;\r\n;;;;\r\n".into(),
        "submitted,student,check,points\n3/3/2026 1:05:00 PM,'007,style,\"7,5\"\n".into(),
        utf16("student\tcheck\tpoints\tsubmitted\tdue\n7\tstyle\t+7.5\t3/14/26 13:05\t13-Mar-2026\n"),
    ];
    for sheet in sheets {
        assert_eq!(totals(report(&lab, sheet)), "96.75");
    }
}

#[test]
fn a_slip_in_the_marks_is_refused_with_its_row() {
    let lab =
        graded(&["s01", "s02"], &format!("{STYLE}[[check]]\nname = 'runs'\npoints = 1\ncommand = ['true']\n"), DAILY);
    for (row, said) in [
        ("s011,,,1", "did you mean `s01`?"),
        ("s01,summ,,1", "did you mean `sum`?"),
        ("s01,sum,stlye,1", "did you mean `style`?"),
        ("s01,sum,runs,2", "from 0 to 1"),
        ("s01,sum,style,11", "from 0 to 10"),
        ("s02,sum,style,4", "row 2 gives s02 another mark"),
        ("s01,,,NaN", "not a number"),
        ("s01,,,\"1,000\"", "decimals or thousands"),
        ("s01,,,,3/4/2026 10:00", "may be 2026-03-04 or 2026-04-03"),
        ("s01,,,,2026-03-04", "lacks the time of day"),
        ("s01,,,,,,good, but slow", "under no heading"),
        ("s01,,,,,,\"good\r\ns02,,,-5", "close its double quote"),
        (",,,3", "no student"),
    ] {
        let sheet = format!("student,problem,check,points,submitted,due,comment\r\ns02,sum,style,3\r\n\r\n{row}\r\n");
        report(&lab, sheet).exits(2).says(&["marks.csv: row 4: ", said]);
    }
    report(&lab, "student,point\ns01,3\n").exits(2).says(&["did you mean `points`?"]);
    report(&lab, "student,points,comment\ns01,7,5\n").exits(2).says(&["`7,5` is split"]);
}

#[test]
fn gradebooks_keep_what_is_the_teachers_and_take_what_their_system_takes() {
    let lab = graded(&["101", "102"], "", "");
    lab.write("marks.csv", "student,points,comment\n101,5,a < b & <i>c\n102,-10,\n");
    let upload = |roster: String| {
        let flags = ["--roster", "roster.csv", "--marks", "marks.csv", "--missing", "zero", "--gradebook", "-"];
        lab.write("roster.csv", roster).run(&[&["grade", "class"], &flags[..]].concat()).exits(0)
    };
    let canvas = |first: &str| {
        format!("Student,ID,Section,Lab (8)\nPoints Possible,,,20.00\nA,101,S,{first}\nB,102,S,EX\nC,103,S,EX\n")
    };
    assert_eq!(upload(canvas("")).stdout, canvas("21"));

    for (name, id) in [("A", "101"), ("B", "102")] {
        std::fs::rename(
            lab.path(&format!("class/{id}")),
            lab.path(&format!("class/{name}_{id}_assignsubmission_file")),
        )
        .unwrap();
    }
    let header = "Identifier,Full name,Grade,Maximum Grade,Last modified (grade),Feedback comments";
    let moodle = upload(format!("{header}\nParticipant 101,A,,\"10,000\",-,\nParticipant 102,B,,\"10,000\",-,Mine\n"));
    let filled = moodle.says(&["no grade above the maximum"]).stdout;
    let rows: Vec<_> = csv::Reader::from_reader(filled.as_bytes()).into_records().map(Result::unwrap).collect();
    assert_eq!([&rows[0][2], &rows[1][2]], ["10", "9"]);
    assert!(rows[0][5].contains("adjustment: +5 (a &#60; b &#38; &#60;i&#62;c)"), "{filled}");
    let sum = "sum: 100 / 100<br>adjustment: -10<br>total: 90 / 100<br>grade: 9 / 10";
    assert_eq!(rows[1][5], format!("Mine<br>How the grade adds up:<br>{sum}"));
    assert_eq!(upload(filled.clone()).stdout, filled);
}

#[test]
fn gradescope_gets_entries_that_add_up_to_the_score() {
    for (command, score) in [("true", 100.1), ("false", 2.0)] {
        let gate = format!("{STYLE}[[check]]\nname = 'lint'\npoints = 1\ncommand = ['{command}']\ngate = true\n");
        let lab = graded(&["s01"], &gate, DAILY);
        lab.write("marks.csv", "student,check,points,submitted,comment\ns01,style,8,2026-03-03 10:00,neat\ns01,,2\n");
        let ran = lab.run(&["report", "results.json", "--marks", "marks.csv", "--gradescope", "-"]);
        let file: Value = ran.exits(0).says(&["sum: style", "neat", "late by 10 hours 1 minute"]).json();
        let sum: f64 = file["tests"].as_array().unwrap().iter().filter_map(|test| test["score"].as_f64()).sum();
        assert!(file["score"] == score && (sum - score).abs() < 1e-9, "{file:#}");
    }
}

#[test]
fn moodles_comment_adds_up_and_a_partial_mark_is_no_failure() {
    let adds_up = "sum: 108 / 110<br>- of which cases: 100 / 100<br>- of which style: 8 / 10<br>total: 108 / 110";
    for (command, comment) in
        [("true", adds_up), ("false", "sum: 0 / 110<br>- no points, since it fails the check: lint")]
    {
        let lab = graded(
            &["s01_31_assignsubmission_file"],
            &format!("{STYLE}[[check]]\nname = 'lint'\ncommand = ['{command}']\ngate = true\n"),
            "",
        );
        lab.write(
            "sheet.csv",
            "Identifier,Full name,Grade,Maximum Grade,Feedback comments\nParticipant 31,s01,,110.00,\n",
        );
        assert_eq!(
            report(&lab, "student,check,points\n31,style,8\n").json()["submissions"][0]["checks"][0]["passed"],
            true
        );
        let upload = ["grade", "class", "--marks", "marks.csv", "--roster", "sheet.csv", "--gradebook", "-"];
        lab.run(&upload).exits(0).says(&[comment]);
    }
}
