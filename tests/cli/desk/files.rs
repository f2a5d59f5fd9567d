//! The marks files and the bank, under the desk's hands and without it.

use serde_json::{Value, json};

use super::served::{Desk, RIGHT, STYLE, class, grade, totals};
use crate::docs::assert_fits_schema;
use crate::lab::column;

fn style(points: &str, marker: &str) -> Value {
    json!({ "problem": "sum", "check": "style", "points": points, "marker": marker })
}

#[test]
fn the_teachers_own_rows_and_columns_survive() {
    let lab = class();
    grade(&lab);
    lab.write(
        "marks.csv",
        b"Lab 1\r\n\r\nStudent;problem;check;points;seat\r\ns1;sum;style;;\"caf\xe9\"\r\n\r\n\"s2\";;style;7,5;back",
    );
    let desk = Desk::start(&lab, &[]);
    desk.edit(0, json!(null), style("4", "ta")).is(200, "");
    desk.edit(2, json!(null), json!({ "comment": "=A1; \"so\"" })).is(200, r#"=A1; \"so\""#);
    let top = "\u{feff}Lab 1\r\n\r\nStudent;problem;check;points;seat;marker;comment\r\n";
    let rest = "\r\n\r\n\"s2\";;style;7,5;back;;\r\ns3;;;;;;\"'=A1; \"\"so\"\"\"\r\n";
    assert_eq!(lab.read("marks.csv"), format!("{top}s1;sum;style;4;café;ta;{rest}"));
    desk.edit(0, style("4", "ta"), json!(null)).is(200, "");
    assert_eq!(lab.read("marks.csv"), format!("{top}s1;sum;style;;café;;{rest}"));

    // A spreadsheet changes a mark, and a remedy is pasted below.
    lab.write("marks.csv", lab.read("marks.csv").replace("7,5", "6") + "set_score,student,problem\r\n9,s3,sum\r\n");
    desk.edit(1, json!({ "check": "style", "points": "7,5" }), style("1", "ta")).is(409, "changed in another");
    desk.edit(2, json!({ "problem": "sum", "set_score": "9" }), json!({ "problem": "sum", "set_score": "8" }))
        .is(200, "");
    desk.edit(0, json!(null), json!({ "points": "-1", "marker": "ta" })).is(200, "");
    desk.edit(0, json!(null), style("3", "ta")).is(200, "");
    assert_eq!([desk.totals(), totals(&lab, "marks.csv")], ["102.0 106.0 8.0"; 2]);

    let broken = lab.read("marks.csv").replace(";6;", ";six;");
    lab.write("marks.csv", &broken);
    desk.edit(0, json!(null), json!({ "comment": "More." })).is(409, "`six` is not a number");
    assert_eq!(lab.read("marks.csv"), broken);
}

#[test]
fn markers_who_disagree_and_work_that_changed_leave_the_total_blank() {
    let lab = class();
    grade(&lab);
    let [one, two] = ["ta1", "ta2"].map(|name| Desk::start(&lab, &["--as", name]));
    one.edit(0, json!(null), style("4", "ta1")).is(200, "");
    two.edit(0, style("4", "ta1"), json!(null)).is(409, "");
    two.edit(0, json!(null), style("6", "ta2")).is(200, "ta1 gives 4 (ta1.csv, row 2), and ta2 gives 6");
    let mut seen = style("9", "ta2");
    seen["work_hash"] = two.get("class")["marks"]["students"][1]["works"][0]["hash"].take();
    two.edit(1, json!(null), seen).is(200, "");
    assert_eq!([one.totals(), totals(&lab, "marks")], ["null 109.0 null"; 2]);
    let ran = lab.judge(&["grade", "class", "--marks", "marks"]).exits(1);
    assert_fits_schema(&ran);
    one.edit(0, style("4", "ta1"), style("6", "ta1")).is(200, "");

    lab.script("class/s2/sum.sh", &format!("{RIGHT} # again"));
    grade(&lab);
    assert_eq!(totals(&lab, "marks"), "106.0 null null");
    lab.run(&["report", "results.json", "--marks", "marks"]).exits(1).says(&["the work has changed since `style`"]);
}

#[test]
fn a_checks_mark_is_its_points_or_its_maximum_plus_its_comments() {
    let lab = class();
    grade(&lab);
    let bank = "id,problem,check,points,text\nnames,sum,style,-2,Name it.\nbad,,style,-20,No.\nneat,,,1.5,Neat.\nfine,sum,style,,Fine.\n";
    lab.write("comments.csv", bank);
    let with = |rows: &str| {
        lab.write("marks.csv", format!("student,check,points,comment_id,file,line,provisional\n{rows}"));
        totals(&lab, "marks.csv")
    };
    let twice = "s1,,,names,sum.sh,2\ns1,,,names,sum.sh,2\ns1,,,names,sum.sh,3\n";
    assert_eq!(with(&format!("{twice}s2,style,5,names\ns3,,,bad\ns3,,,neat\n")), "106.0 103.0 51.5");
    assert_eq!(with("s1,,,names,,,yes\ns2,,,names,,,yes\ns2,,,fine\ns3,style,5,,,,yes\n"), "null 108.0 null");
    lab.write("marks.csv", "student,comment_id\ns1,gone\n");
    lab.run(&["report", "results.json", "--marks", "marks.csv"]).exits(2).says(&["row 2", "no comment `gone`"]);

    lab.write("comments.csv", bank.replace("points", "pts"));
    lab.run(&["report", "results.json", "--marks", "marks.csv"]).exits(2).says(&["has no column `points`"]);

    // Before there was a bank, these names were the teacher's to use.
    lab.write("old/comments.csv", "student,check,points,file,line,line,marker\ns1,style,5,a.zip,back row,x,me\n");
    assert_eq!(totals(&lab, "old"), "105.0 null null");
}

#[test]
fn a_problem_may_have_only_manual_checks() {
    let lab = class();
    lab.write("cases/essay/problem.toml", format!("submit = [\"*.md\"]\n{STYLE}"));
    lab.write("class/s1/thoughts.md", "# Mine").write("class/s2/thoughts.docx", "PK");
    std::fs::remove_file(lab.path("class/s3/sum.sh")).unwrap();
    lab.write("class/s3/lab1.c", "#include <stdio.h>\nint main(void) { puts(\"3\"); }\n");
    let ran = lab.judge(&["grade", "class"]).exits(1);
    assert_fits_schema(&ran);
    assert_eq!(ran.verdicts(), "AC AC REVIEW AC MISSING WA");
    assert_eq!(column(&ran.json()["problems"], "max_score"), "10.0 110.0");
    lab.write("results.json", ran.stdout)
        .write("marks.csv", "student,problem,check,points\ns1,essay,style,7\ns1,sum,style,1\n");
    assert_eq!(totals(&lab, "marks.csv"), "108.0 null null");
    lab.run(&["grade", "class", "-p", "essay", "--marks", "marks.csv", "--html", "report"]).exits(1);
    lab.run(&["list"]).exits(0).says(&["essay"]);
    lab.run(&["run", "class/s1/sum.sh", "-p", "essay"]).exits(2).says(&["only manual checks"]);
    Desk::start(&lab, &[]).ask("GET", "work/0", "").is(200, "<h1>Mine</h1>");
}
