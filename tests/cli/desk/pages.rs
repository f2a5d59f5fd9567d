//! A marker at the desk, in a real browser.

use rustix::process::{Pid, Resource, Rlimit, getrlimit, prlimit};
use serde_json::json;

use super::browser::Browser;
use super::served::{Desk, RIGHT, STYLE, class, grade, totals};
use crate::lab::{Lab, lacks_tool};

const RUNS: &str = "document.title = 'it ran'";

/// `s1` and `s2` crash alike, on different lines. `s4` has to be reviewed.
fn mixed_class() -> Lab {
    let lab = Lab::with_sum();
    let (read, crash) = ("a, b = map(int, input().split())\n", "print(a + b if a < 9 else a // 0)\n");
    lab.write("cases/sum/problem.toml", STYLE).write("starter/sum.py", read);
    lab.write("ojgrade.toml", "[class]\nstarter = \"starter\"\n[late]\ndue = \"2026-03-02 23:59\"\npenalty = 10\n");
    lab.write("roster.csv", "id,submitted\ns1,2026-03-01 10:00\ns2,2026-03-01 10:00\ns3,2026-03-03 10:00\ns4,2026-03-01 10:00\ns5,2026-03-01 10:00\n");
    lab.write("class/s1/sum.py", [read, crash].concat()).write("class/s2/sum.py", [read, "c = 0\n", crash].concat());
    lab.script("class/s3/sum.sh", RIGHT).script("class/s4/sum_a.sh", RIGHT).script("class/s4/sum_b.sh", "echo 3");
    lab.write("class/s5/sum.py", [read, "d = 0\ne = 0\n", crash].concat());

    let svg = format!("<svg xmlns='http://www.w3.org/2000/svg' width='7' height='7' onload=\"top.{RUNS}\"/>");
    let html = format!("<img src=x onerror=\"{RUNS}\"><script>{RUNS}</script>");
    let outputs = [json!({ "data": { "image/svg+xml": svg } }), json!({ "data": { "text/html": html } })];
    let cells = json!([{ "cell_type": "markdown", "source": "# Plots" }, { "cell_type": "code", "source": ["x = 1"], "outputs": outputs }]);
    lab.write("class/s1/slides.odp", "\0\0\0\x01");
    lab.write("class/s1/drawing.svg", svg).write("class/s1/page.html", &html).write("class/s1/paper.pdf", "%PDF-1.4\n");
    lab.write("class/s1/notes.md", format!("# Notes\n\n![mine](drawing.svg) [link](javascript:alert(1))\n\n{html}"));
    lab.write("class/s1/plots.ipynb", json!({ "nbformat": 4, "metadata": {}, "cells": cells }).to_string());
    lab.run(&["grade", "class", "--roster", "roster.csv", "--json", "results.json"]).exits(1);
    lab
}

fn shows_all_and_runs_nothing(page: &mut Browser) {
    page.sees("#who", "s1").sees(".line.cursor", "a // 0").sees(".note", "zero").sees("#failures", "20 22");
    assert_eq!(page.text(".line.starter"), "1a, b = map(int, input().split())");
    let has_picture = "document.querySelector('#paper img')?.naturalWidth === 7";
    page.click(".files button", "notes.md").sees(".prose h1", "Notes").until(has_picture);
    assert_eq!(page.value("document.querySelectorAll('#paper :is(a, script, [onerror])').length"), 0);
    page.click(".prose p", "link").sees("#aim", "line 3");
    page.click(".files button", "plots.ipynb").sees(".cell", "cell 2").sees(".output", "<script>").until(has_picture);
    page.click(".files button", "page.html").sees(".line", "<script>");
    page.click(".files button", "slides.odp").sees("#paper button", "Download it");
    page.click(".files button", "drawing.svg").until(has_picture);
    page.click(".files button", "paper.pdf").until("document.querySelector('iframe').src.startsWith('blob:')");
    assert_eq!(page.value("document.title"), "sum: marking desk");
    page.click(".files button", "sum.py");
}

fn marks_a_group(page: &mut Browser, lab: &Lab) {
    page.press("g").sees("#members h2", "3 students").sees(".member", "s5").click(".member label", "s5");
    page.press("c")
        .write("=1/0 is no sum")
        .press("Tab")
        .write("-2")
        .press("Enter")
        .sees(".chip", "not confirmed")
        .saved();
    assert!(lab.read("comments.csv").ends_with(",sum,style,-2,'=1/0 is no sum\n"), "{}", lab.read("comments.csv"));
    let places = regex::Regex::new(r"(?m)^(s\d),sum,,,c\w+,(sum.py,\d)").unwrap();
    let marks = lab.read("marks.csv");
    assert_eq!(
        Vec::from_iter(places.captures_iter(&marks).map(|row| row.extract().1)),
        [["s1", "sum.py,2"], ["s2", "sum.py,3"]]
    );
    assert_eq!(totals(lab, "marks.csv"), "null null null null null");
    page.press("Enter").sees("#progress", "2 of 4 marked").saved();
}

#[test]
fn a_class_is_marked_from_the_first_student_to_the_gradebook() {
    if lacks_tool("chromium") || lacks_tool("python3") {
        return;
    }
    let lab = mixed_class();
    let (desk, page) = (Desk::start(&lab, &[]), &mut Browser::start(&lab.path("")));
    page.open(&desk.address);
    shows_all_and_runs_nothing(page);
    marks_a_group(page, &lab);

    // A comment, a mark and the next student, in three keys.
    page.press("Escape").sees("#who", "s1").press(".").sees("#who", "s3");
    page.press("1 #9 Enter").sees("#who", "s5").saved();
    assert_eq!(desk.totals(), "58.0 58.0 96.3 null null");
    page.press("c").write("no SUM").sees(".offer", "=1/0 is no sum").press("ArrowDown Enter").sees("#total", "58");
    page.press("u").sees("#total", "So far").press("j k 1").sees("#paper .chip", "=1/0 is no sum").saved();
    page.click(".offer .icon", "")
        .sees("#aim", "4 students")
        .press("Tab")
        .write("-3")
        .press("Enter")
        .sees("#total", "57");

    page.press("Enter")
        .sees("#who", "s4")
        .sees(".decision", "REVIEW")
        .click(".decision input", "")
        .write("40")
        .press("Enter");
    page.sees("#total", "40").press("/").write("$((a").sees("#roll-rows", "s3").press("Enter").sees("#who", "s3");
    assert!(!page.text("#roll-rows").contains("s1"));
    page.click("summary", "extension")
        .click("[aria-label=Extension]", "")
        .write("+2d")
        .press("Enter")
        .sees("#total", "106");

    page.click("#screens button", "Finish").sees("#finish td", "6.75 / 10").sees("#finish", "Every mark is given");
    page.click("#finish button", "Write").sees("#outcome", "Written: grades.csv, report");
    assert_eq!(totals(&lab, "marks.csv"), "57.0 57.0 106.0 40.0 57.0");
    assert!(lab.read("grades.csv").contains("s3,106,106"), "{}", lab.read("grades.csv"));
    let own = lab.read("report/students/s2.html");
    let below = own.split("<code").find(|line| line.contains("id=\"p1f1l3\"")).unwrap();
    assert!(below.contains("<b>Your teacher (-3 for style):</b> =1/0 is no sum"), "{below}");
}

#[test]
fn a_second_marker_confirms_renews_and_decides_in_their_own_file() {
    if lacks_tool("chromium") {
        return;
    }
    let lab = class();
    lab.write(
        "cases/sum/problem.toml",
        format!("{STYLE}[[check]]\nname = \"lint\"\npoints = 5\ncommand = [\"no-such-linter\"]\n"),
    );
    grade(&lab);
    let others =
        "student,check,points,comment_id,provisional,work_hash\ns1,,,names,yes,\ns2,style,4,,,wold\ns3,style,2,,,\n";
    lab.write("marks/ta1.csv", others)
        .write("marks/comments.csv", "id,problem,check,points,text\nnames,sum,style,-1,Name it.\n");
    let (desk, page) = (Desk::start(&lab, &["--as", "ta2"]), &mut Browser::start(&lab.path("")));
    page.open(&desk.address);
    page.sees(".chip", "by ta1 · not confirmed").sees(".decision", "JE").click(".decision button", "lint passes");
    page.press("Enter").sees(".decision", "the work has changed").click(".decision button", "It fails");
    page.press("Enter")
        .saved()
        .click("#roll-rows button", "s3")
        .sees("#who", "s3")
        .click(".decision button", "lint passes");
    page.press("#3")
        .sees(".decision", "ta1 gives 2 (ta1.csv, row 4), and ta2 gives 3")
        .sees("#total", "So far")
        .saved();
    assert_eq!([desk.totals(), totals(&lab, "marks")], ["114.0 104.0 null"; 2]);

    // In a group with the same code, a line is each member's own.
    page.click("#screens button", "Groups")
        .sees("#members h2", "the same code")
        .sees(".line", "read a b")
        .press("j j 1")
        .sees(".chip", "line 4");
    assert_eq!(page.saved().text("#members .chip.doubt small"), " line 4 · not confirmed");
    assert_eq!(lab.read("marks/ta1.csv"), others);
}

#[test]
fn nothing_called_saved_is_lost_to_a_second_tab_a_full_disk_or_a_killed_desk() {
    if lacks_tool("chromium") {
        return;
    }
    let lab = class();
    grade(&lab);
    let (mut desk, page) = (Desk::start(&lab, &["--anonymous"]), &mut Browser::start(&lab.path("")));
    page.open(&desk.address);
    assert!(!regex::Regex::new(r"\bs[123]\b").unwrap().is_match(&page.text("body")));
    let first =
        page.sees("#who", "Student 1").press("m").write("4").until("document.activeElement.value === '4'").tab.clone();
    page.open(&desk.address);
    page.press("#7").sees("#status", "Saved: style 7").tab = first;
    page.press("Enter")
        .sees("#alerts", "Not saved: this mark was changed in another tab")
        .sees(".check.chosen", "7 / 10");
    page.click("#alerts button", "Discard").press("n").sees("#who", "Student 2");

    let (before, pid) = (lab.read("marks.csv"), Pid::from_child(&desk.process));
    let limit =
        |current| prlimit(Some(pid), Resource::Fsize, Rlimit { current, ..getrlimit(Resource::Fsize) }).unwrap();
    limit(Some(before.len() as u64));
    page.press("#5 Enter")
        .sees("#alerts", "Not saved: marks.csv: cannot write it")
        .sees("#status", "2 changes not saved");
    assert_eq!(lab.read("marks.csv"), before);
    limit(getrlimit(Resource::Fsize).current);
    page.click("#alerts button", "Try again").saved().sees("#progress", "2 of 3 marked").sees("#who", "Student 3");

    desk.process.kill().and_then(|()| desk.process.wait()).unwrap();
    page.press("#1").sees("#alerts", "Not saved: the desk does not answer").sees("#alerts", "style 1 for Student 3");
    let marks = lab.read("marks.csv");
    assert_eq!(Vec::from_iter(marks.lines().map(|row| row.split(',').nth(3).unwrap())), ["points", "7", "5"]);
    assert_eq!(totals(&lab, "marks.csv").matches("null").count(), 1);
}
