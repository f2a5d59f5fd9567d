//! Which of several candidates or attempts counts, and when it was handed in.

use crate::intake::{RIGHT, grade, grades};
use crate::lab::{Lab, column};
use crate::pack::zip;

const HALF: &str = "#!/bin/sh\necho 3\n";

fn choose(lab: &Lab, how: &str, more: &str) {
    lab.write("ojgrade.toml", format!("[class]\nchoose = \"{how}\"\n{more}"));
}

#[test]
fn several_candidates_are_reviewed_unless_choose_settles_them() {
    let lab = Lab::with_sum();
    lab.write("class/s1/sum_v2.sh", RIGHT).write("class/s1/sum_v10.sh", HALF);
    lab.write("class/s2/sum.sh", RIGHT).write("class/s2/sum (1).sh", format!("{RIGHT}\n"));
    let ran = grade(&lab, &["class"]).exits(1).says(&[r#"file = \"sum_v10.sh\""#]);
    assert_eq!(grades(&ran), "s1:REVIEW s2:REVIEW");

    choose(&lab, "last", "");
    let ran = grade(&lab, &["class"]).exits(0).says(&["sum_v10.sh is chosen as the last, after sum_v2.sh"]);
    assert_eq!(grades(&ran), "s1:WA s2:AC");
    lab.write("last.json", &ran.stdout);

    choose(&lab, "best", "");
    let ran = grade(&lab, &["class", "--baseline", "last.json"]).exits(0);
    let json = ran.says(&["s1/sum_v2.sh is chosen as the best of s1/sum_v2.sh (100), s1/sum_v10.sh (50)"]).json();
    assert_eq!(column(&json["submissions"], "name"), "s1/sum_v2.sh s2/sum (1).sh");
    assert_eq!(column(&json["unmatched"], "file"), "s1/sum_v10.sh s2/sum.sh");
    assert_eq!(column(&json["changes"], "submission"), "s1/sum_v2.sh s1/sum_v2.sh");
    for [flag, value] in [["--shard", "1/2"], ["--slurm", "2"], ["--case", "1"]] {
        grade(&lab, &["class", flag, value]).exits(2).says(&[&format!("cannot be used with {flag}")]);
    }
    choose(&lab, "first", "");
    grade(&lab, &["class"]).exits(2).says(&["ojgrade.toml", "best"]);
}

#[test]
fn the_best_attempt_is_the_best_after_lateness_and_its_time_counts() {
    let lab = Lab::with_sum();
    let entries = [
        ("HW_s1_attempt_2026-03-02-10-00-00_hw.zip", zip(&[("sum.sh", HALF)])),
        ("HW_s1_attempt_2026-03-04-10-00-00_hw.zip", zip(&[("sum.sh", RIGHT)])),
        ("HW_s2_attempt_2026-03-02-10-00-00_sum.sh", HALF.into()),
        ("HW_s2_attempt_2026-03-03-10-00-00_sum.sh", RIGHT.into()),
        ("HW_s3_attempt_2026-03-01-10-00-00_sum.sh", RIGHT.into()),
        ("HW_s3_attempt_2026-03-02-10-00-00_sum.sh", RIGHT.into()),
        ("HW_s4_attempt_2026-03-02-10-00-00_sum.sh", RIGHT.into()),
        ("HW_s4_attempt_2026-03-05-10-00-00_notes.txt", "It adds.".into()),
    ];
    lab.write("class.zip", zip(&entries));
    let late = "[late]\ndue = \"2026-03-02 23:59\"\npenalty = 30\nper = \"day\"\n";
    let totals = |how, more: &[&str]| {
        choose(&lab, how, late);
        let students = &grade(&lab, &[&["class.zip"], more].concat()).json()["students"];
        (
            column(students, "total").replace(".0", ""),
            column(students, "submitted").replace("2026-03-", "").replace("T10:00:00", ""),
        )
    };
    assert_eq!(totals("last", &[]), ("40 70 100 100".into(), "04 03 02 02".into()));
    assert_eq!(totals("best", &[]), ("50 70 100 100".into(), "02 03 02 02".into()));
    assert_eq!(totals("on-time", &[]), ("50 50 100 100".into(), "02 02 02 02".into()));
    lab.write("marks.csv", "student,due\ns1,2026-03-04 23:59\n");
    assert_eq!(totals("on-time", &["--marks", "marks.csv"]).0, "100 50 100 100");
    assert_eq!(totals("best", &["--marks", "marks.csv"]), ("100 70 100 100".into(), "04 03 02 02".into()));
    assert_eq!(totals("review", &[]).0, "null null 100 100");
}

#[test]
fn the_best_counts_checks_and_is_unknown_while_one_cannot_be_judged() {
    let lab = Lab::with_sum();
    let checks = "[[check]]\nname = \"own\"\npoints = 10\nforbid = [\"sum\"]\n[[check]]\nname = \"style\"\npoints = 5\nmanual = true\n";
    lab.write("cases/sum/problem.toml", checks);
    lab.write("class/s1/a.py", "a, b = map(int, input().split())\nprint(a + b)\n");
    lab.write("class/s1/b.py", "print(sum(map(int, input().split())))\n");
    lab.write("class/s2/a.toy", "").write("class/s2/b.py", "print(3)\n");
    choose(&lab, "best", "[language.toy]\nextensions = [\"toy\"]\nrun = [\"no-such-interpreter\", \"{source}\"]\n");
    let ran = grade(&lab, &["class"])
        .says(&["s1/a.py is chosen as the best of s1/a.py (110), s1/b.py (100)", "cannot tell which is best"]);
    assert_eq!(grades(&ran), "s1:AC s2:JE");
}

#[test]
fn times_come_from_what_the_download_or_the_roster_states() {
    let lab = Lab::with_sum();
    let times = |arguments: &[&str]| column(&grade(&lab, arguments).json()["students"], "submitted");
    let receipt = "Name: A (s1)\r\nAssignment: HW\r\nDate Submitted: Monday, March 2, 2026 1:02:03 PM EST\r\n";
    lab.write("bb/HW_s1_attempt_2026-03-01-10-00-00.txt", receipt)
        .write("bb/HW_s1_attempt_2026-03-01-10-00-00_sum.sh", RIGHT);
    assert_eq!(times(&["bb"]), "2026-03-02T13:02:03");

    lab.write("d2l/31-5 – A a – Mar 2, 2026 926 PM/sum.sh", RIGHT)
        .write("d2l/32-5 — B b — Mar 3, 2026 1205 AM — sum.sh", RIGHT);
    assert_eq!(times(&["d2l"]), "2026-03-02T21:26:00 2026-03-03T00:05:00");

    let metadata = "submission_1:\n  :submitters:\n  - :sid: s1\n  - :sid: s2\n  :created_at: 2026-03-03 04:05:06.123456000 Z\n  \
        :history:\n  - :created_at: 2026-01-01 00:00:00 Z\n    utc: 2026-01-01 00:00:00 Z\n\
        submission_2:\n  :submitters:\n  - :sid: s3\n  :created_at: !ruby/object:ActiveSupport::TimeWithZone\n    \
        utc: &1 2026-03-04 00:00:01.000000000 Z\n    time: *1\n";
    lab.write("gs/submission_metadata.yml", metadata)
        .write("gs/submission_1/sum.sh", RIGHT)
        .write("gs/submission_2/sum.sh", RIGHT);
    assert_eq!(times(&["gs"]), "2026-03-03T04:05:06+00:00 2026-03-03T04:05:06+00:00 2026-03-04T00:00:01+00:00");

    for id in ["s1", "s2", "s3", "s4", "s5"] {
        lab.write(&format!("class/{id}/sum.sh"), RIGHT);
    }
    let roster = "id;submitted\ns1;2026-03-02 08:00\ns2;3/2/2026 08:00\ns3;\n\
        s4;martes, 3 de febrero de 2026, 1:30 p. m.\ns5;2026년 3월 2일, 월요일, 오후 11:59\n";
    lab.write("roster.csv", roster);
    let ran = grade(&lab, &["class", "--roster", "roster.csv"]).says(&["cannot be read for s2"]);
    assert_eq!(
        column(&ran.json()["students"], "submitted"),
        "2026-03-02T08:00:00 null null 2026-02-03T13:30:00 2026-03-02T23:59:00"
    );
}
