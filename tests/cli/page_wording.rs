//! What pages put first, and whether their figures and inputs can be followed.

use serde_json::{Value, json};

use crate::lab::{Lab, lacks_tool};
use crate::student_pages::{assert_has, section};

const GRADE: [&str; 4] = ["grade", "class", "--html", "report"];
const RIGHT: &str = "read a b; echo $((a + b))";

fn lab_with(settings: &str) -> Lab {
    let lab = Lab::new();
    lab.case("cases/sum/sample/1", "1 2\n", "3\n").case("cases/sum/2", "20 22\n", "42\n");
    lab.write("cases/sum/problem.toml", settings);
    lab
}

fn page(lab: &Lab, id: &str) -> String {
    lab.read(&format!("report/students/{id}.html")).split_once("<body>").unwrap().1.to_owned()
}

#[test]
fn a_fix_marks_its_lines_and_its_gaps_beside_a_failing_input() {
    let lab = lab_with("");
    lab.write("class/s1/sum.sh", "#!/bin/sh\nread a b\nc=$a\nc=$c\necho $c\n");
    lab.run(&["grade", "class", "--json", "r.json"]).exits(0);
    let mut results: Value = serde_json::from_str(&lab.read("r.json")).unwrap();
    let edit = |line: usize, before: &str| json!({ "file": "sum.sh", "line": line, "before": before, "after": "<mended>", "kind": "operator", "change": "left → right" });
    results["submissions"][0]["fix"] =
        json!({ "edits": [edit(2, ""), edit(3, "c=$a\nc=$c"), edit(6, "")], "checked_inputs": 200 });
    lab.write("r.json", results.to_string()).run(&["report", "r.json", "--html", "report"]).exits(0);

    let own = page(&lab, "s1");
    let first = ["Changes in 3 places", "sum.sh, just before line 2", "sum.sh, lines 3 to 4", "\nsample/1\n", "1 2"];
    assert_has(&section(&own, "Fix this first"), &first);
    assert_has(&own, &["l2\" class=\"gap-above", "l3\" class=\"fix", "l4\" class=\"fix", "l5\" class=\"gap-below"]);
    assert!(["mended", "operator", "left"].iter().all(|word| !own.contains(word)), "{own}");
    let diff = ["<del>c=$a</del><del>c=$c</del><ins>&#60;mended&#62;</ins>", "<code>left</code> should be"];
    assert_has(&lab.read("report/details/s1.html"), &diff);
    assert_has(&lab.read("report/index.html"), &["3 edits from passing"]);
}

#[test]
fn a_warning_in_code_that_never_runs_is_not_first() {
    if lacks_tool("gcc") {
        return;
    }
    let lab = lab_with("");
    let source = "#include <stdio.h>\nvoid unused(void) { printf(\"%d\", 1.5); }\nint main(void) { puts(\"7\"); }\n";
    lab.write("class/s1/sum.c", source).run(&GRADE).exits(0);
    let (own, first) = (page(&lab, "s1"), section(&page(&lab, "s1"), "Fix this first"));
    assert!(own.contains("The compiler warns") && !first.contains("warns") && !first.contains("line 2"), "{own}");
}

#[test]
fn a_case_that_is_worth_nothing_is_not_first() {
    let lab = lab_with("[[case]]\nname = 'sample/1'\npoints = 0\n");
    lab.script("class/s1/sum.sh", "echo 0").script("class/s2/sum.sh", "echo 42").run(&GRADE).exits(0);
    assert_has(&section(&page(&lab, "s1"), "Fix this first"), &["It fails hidden case", "See the case"]);
    assert!(!page(&lab, "s2").contains("Fix this first"));
}

#[test]
fn a_blank_input_and_a_made_inputs_arguments_can_be_typed_again() {
    let lab = lab_with("[[case]]\nname = '*'\nargs = ['-n', 'a b']\n");
    lab.script("reference/sum/sum.sh", RIGHT).script("class/s1/sum.sh", "echo 3");
    lab.run(&[&GRADE[..], &["--shrink"]].concat()).exits(0);
    assert_has(page(&lab, "s1").split_once("failing input").unwrap().1, &["<samp>-n &#39;a b&#39;"]);

    let lab = lab_with("");
    lab.case("cases/sum/sample/1", " \t\n\n", "0\n").script("class/s1/sum.sh", "echo 42");
    lab.run(&GRADE).says(&[r"printf ' \t\n\n'"]);
    assert_has(&page(&lab, "s1"), &[r"printf &#39; \t\n\n&#39;"]);
}

#[test]
fn advice_on_the_settings_is_for_the_teacher_alone() {
    let lab = lab_with("");
    lab.script("class/s1/sum.sh", &format!("{RIGHT}; exit 1"));
    lab.run(&[&GRADE[..], &["--gradescope", "out.json"]].concat()).exits(0);
    for told in [page(&lab, "s1"), lab.read("out.json")] {
        assert!(told.contains("which means failure") && !told.contains("allows any status"), "{told}");
    }
    assert_has(&lab.read("report/details/s1.html"), &["allows any status"]);
}

#[test]
fn a_late_total_shows_its_rule_and_its_percent_and_its_rows_add_up() {
    let lab = lab_with("points = 128\n");
    lab.case("cases/sum/3", "0 0\n", "0\n").script("class/s1/sum.sh", "echo 3");
    lab.write("ojgrade.toml", "[late]\ndue = '2026-03-02 23:59'\npenalty = 20\nper = 'day'\n");
    lab.write("marks.csv", "student,submitted\ns1,2026-03-03 10:00\n");
    lab.run(&[&GRADE[..], &["--marks", "marks.csv"]].concat()).exits(0);
    let sum = ["42.67 / 128", "due 2026-03-02 23:59", "-20% a day", "-8.53", "rounding", "-0.01", "34.13 / 128"];
    assert_has(&section(&page(&lab, "s1"), "How the total adds up"), &sum);
    assert_has(&page(&lab, "s1"), &["26.67%"]);
}

#[test]
fn work_that_awaits_a_mark_shows_its_score_so_far() {
    let lab = lab_with("[[check]]\nname = 'style'\npoints = 5\nmanual = true\n");
    lab.script("class/s1/sum.sh", RIGHT).script("class/s2/sum.sh", "echo 3").write("roster.csv", "id\ns1\ns2\ns3\n");
    lab.run(&[&GRADE[..], &["--roster", "roster.csv"]].concat());
    assert_has(&page(&lab, "s2"), &["No total", "50 / 105 so far"]);
    let index = lab.read("report/index.html");
    assert_has(&index, &["<dt>median total so far</dt><dd>75<", "100 <small>so far"]);
    assert!(!section(&index, "<main>").contains('`'), "{index}");
}

#[test]
fn the_terminals_table_of_many_problems_fits() {
    let lab = Lab::new();
    for number in 1..=12 {
        lab.case(&format!("cases/exercise_{number}/1"), "1 2\n", "3\n");
        lab.script(&format!("class/s1/exercise_{number}.sh"), RIGHT);
    }
    let told = lab.run(&["grade", "class"]).exits(0).says(&["exercise_12", "total", "1200"]).stdout;
    let table = Vec::from_iter(told.lines().take_while(|line| !line.starts_with("1 student")));
    assert!(table.iter().all(|line| line.len() <= 100) && table.concat().matches("AC 100").count() == 12, "{told}");
}
