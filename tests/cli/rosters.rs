//! Group work, and rosters as Canvas and Moodle export them.

use crate::intake::{RIGHT, WRONG, grade, grades};
use crate::lab::{Lab, Ran, column};

fn with_roster(lab: &Lab, roster: &str) -> Ran {
    grade(lab.write("roster.csv", roster), &["class", "--roster", "roster.csv", "--missing", "zero"])
}

#[test]
fn a_canvas_groups_upload_counts_for_each_member_and_never_gives_one_a_zero() {
    let lab = Lab::with_sum();
    lab.write("class/owls_LATE_11_900_sum.sh", RIGHT).write("class/ccstudent_13_901_sum.sh", WRONG);
    let roster = |heading: &str, group: &str| {
        format!(
            "LastName,FirstName,ID,SIS Login ID,{heading}\nAa,Student,11,s1,{group}\nBb,Student,12,s2,{group}\n\
             Cc,Student,13,s3,\nDd,Student,14,s4,\n"
        )
    };
    for group in ["Owls", "7"] {
        let ran = with_roster(&lab, &roster("group", group)).exits(0).says(&["group work of 11, 12"]);
        assert_eq!(grades(&ran), "11:AC 12:AC 13:WA 14:MISSING");
        assert_eq!(column(&ran.json()["students"], "late"), "true true false null");
    }
    let ran = with_roster(&lab, &roster("Section", "A"))
        .exits(1)
        .says(&["seems to hold group work (owls)", "`group` column"]);
    assert_eq!(grades(&ran), "11:AC 12:REVIEW 13:WA 14:REVIEW");
    assert_eq!(ran.json()["students"][1]["total"], serde_json::Value::Null);
    assert_eq!(ran.json()["students"][1]["name"], "Student Bb");
}

#[test]
fn a_rosters_groups_share_one_upload_unless_they_are_sections() {
    let lab = Lab::with_sum();
    lab.write("class/s1/sum.sh", RIGHT).write("class/s3/sum.sh", WRONG).write("class/s4/sum.sh", RIGHT);
    let ran = with_roster(&lab, "id,team,submitted\ns1,A,\ns2,A,2026-03-02 08:00\ns3,B,\ns4,B,\ns5,B,\n");
    assert_eq!(grades(&ran), "s1:AC s2:AC s3:WA s4:AC s5:REVIEW");
    assert_eq!(ran.json()["students"][0]["submitted"], "2026-03-02T08:00:00");
    let ran = with_roster(&lab, "id,group\ns1,A\ns2,A\ns3,A\ns4,A\n").says(&["not taken for teams"]);
    assert_eq!(grades(&ran), "s1:AC s2:MISSING s3:WA s4:AC");
}

#[test]
fn a_moodle_worksheet_is_read_by_its_shape_with_groups_drafts_and_times() {
    let lab = Lab::with_sum();
    lab.write("class/Team 1_33_assignsubmission_file/sum.sh", RIGHT)
        .write("class/Team AB_56_assignsubmission_file/sum.sh", WRONG);
    let sheet = |[header, who, done, draft, time]: [&str; 5]| {
        let row = |number, status: &str, group: &str, time: &str| {
            format!(
                "{who}{number},Student {number},s{number}@example.org,{status},{group},,\"10,00\",Si,\"{time}\",-,\n"
            )
        };
        let rows = [
            row(31, done, "Team 1", time),
            row(32, done, "Team 1", time),
            row(33, draft, "Team A/B", time),
            row(34, "x", "Team 3", "-"),
        ];
        format!("{header}\n{}", rows.concat())
    };
    let english = [
        "Identifier,Full name,Email address,Status,Group,Grade,Maximum Grade,Grade can be changed,\
         Last modified (submission),Last modified (grade),Feedback comments",
        "Participant ",
        "\"Submitted for grading - Extension granted until: Wednesday, 4 March 2026, 9:00 AM\"",
        "Draft (not submitted)",
        "Monday, 2 March 2026, 11:58 PM",
    ];
    let italian = [
        "Identificativo,Nome completo,Indirizzo,Stato,Gruppo,Voto,Voto massimo,Modificabile,Consegna,Valutazione,Commenti",
        "Partecipante ",
        "Consegnato",
        "Bozza (non consegnato)",
        "lunedì, 2 marzo 2026, 23:58",
    ];
    for (words, extension) in [(english, "2026-03-04T09:00:59"), (italian, "null")] {
        let ran = with_roster(&lab, &sheet(words)).exits(0);
        assert_eq!(grades(&ran), "31:AC 32:AC 33:WA 34:MISSING");
        let students = &ran.json()["students"];
        assert_eq!(column(students, "name"), "Student 31 Student 32 Student 33 Student 34");
        assert_eq!(students[1]["submitted"], "2026-03-02T23:58:00");
        assert_eq!(column(students, "due"), format!("{extension} {extension} null null"));
        assert_eq!(students[2]["notes"][0], "only a draft, which was never submitted");
        lab.run(&["grade", "class", "--sandbox", "off", "--roster", "roster.csv", "--gradebook", "-"])
            .says(&["Team 1,10,\"10,00\""]);
    }
    lab.write("roster.csv", sheet(english)).write("marks.csv", "student,due\n31,2026-03-05 10:00\n");
    let marked = grade(&lab, &["class", "--roster", "roster.csv", "--marks", "marks.csv"]);
    assert_eq!(column(&marked.json()["students"], "due"), "2026-03-05T10:00:59 2026-03-04T09:00:59 null null");
    lab.write("saved.json", &marked.stdout).write("marks.csv", "student,due\n");
    let unmarked = lab.judge(&["report", "saved.json", "--marks", "marks.csv"]).json();
    assert_eq!(column(&unmarked["students"], "due"), "2026-03-04T09:00:59 2026-03-04T09:00:59 null null");
    let ran = with_roster(&lab, "id,name\ns1,Student 31\n").says(&["seems to hold group work"]);
    assert!(grades(&ran).starts_with("s1:REVIEW"));
}

#[test]
fn a_canvas_quiz_has_one_student_for_each_user_id() {
    let lab = Lab::with_sum();
    lab.write("class/studenta101_question_77_9001_sum.sh", RIGHT)
        .write("class/b-c_student102_question_77_9002_sum-1.sh", WRONG);
    lab.write("class/studentc_103_9003_question_1_2_sum.sh", RIGHT);
    assert_eq!(grades(&grade(&lab, &["class"]).exits(0)), "101:AC 102:WA 103:AC");
    let ran = with_roster(
        &lab,
        "Student,ID,Section\n\"Student, A\",101,A\n\"B-c, Student\",102,A\n\"Student, C\",103,A\nD,104,A\n",
    );
    assert_eq!(grades(&ran), "101:AC 102:WA 103:AC 104:MISSING");
}
