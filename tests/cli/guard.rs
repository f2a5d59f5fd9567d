//! No command writes where something would be lost.

use std::collections::BTreeMap;
use std::fs;
use std::os::unix::fs::symlink;
use std::path::PathBuf;

use rustix::fs::XattrFlags;

use crate::lab::{Lab, Ran, column};

const RIGHT: &str = "read a b; echo $((a + b))";
const WORKSHEET: &str = "Identifier,Full name,Grade,Maximum Grade,Feedback comments\nParticipant 1,s1,,10,\n";

/// Every file and link in the lab, with its content.
fn snapshot(lab: &Lab) -> BTreeMap<PathBuf, Option<Vec<u8>>> {
    let entries = walkdir::WalkDir::new(lab.path("")).into_iter().map(|entry| entry.unwrap().into_path());
    entries.map(|path| (path.clone(), fs::read(path).ok())).collect()
}

fn words(line: &str) -> Vec<&str> {
    line.split(' ').collect()
}

#[test]
fn no_output_flag_reaches_any_input() {
    let lab = Lab::with_sum();
    lab.script("class/s1/sum.sh", RIGHT).script("reference/sum/right.sh", RIGHT).script("mine/sum.sh", RIGHT);
    lab.run(&words("grade class --json old.json")).exits(0);
    lab.write("ojgrade.toml", "[class]\nroster = 'sheet.csv'\nmarks = 'marks.csv'\n").write("sheet.csv", WORKSHEET);
    lab.write("marks.csv", "student,points\n1,2\n").run(&words("grade class --json saved.json")).exits(0);
    // An empty file has nothing to be known by, but for being read.
    for empty in ["cases/sum/problem.toml", "cases/sum/3.in", "class/s1/helper.py", "notes/empty.txt"] {
        lab.write(empty, "");
    }
    lab.write("notes/mine.txt", "mine").write("given.txt", "1 2\n");
    symlink("../marks.csv", lab.path("notes/link.csv")).unwrap();
    symlink("cases/sum", lab.path("alias")).unwrap();
    symlink("cases/sum/3.out", lab.path("dangling")).unwrap();
    fs::hard_link(lab.path("cases/sum/3.in"), lab.path("notes/twin")).unwrap();

    let of_problems = "cases cases/sum cases/sum/1.in cases/sum/1.out cases/sum/3.in cases/sum/problem.toml \
        reference/sum/right.sh ojgrade.toml alias/3.in notes/twin absent/../cases/sum/3.in";
    let of_anyone = "sheet.csv marks.csv ./marks.csv/ notes/link.csv notes/mine.txt mine/sum.sh class/s1/sum.sh";
    let judging = ["--json", "--junit", "--markdown", "--csv", "--gradescope", "--html"];
    let classroom = [&judging[..], &["--gradebook"]].concat();
    let commands: [(&str, &[&str], &[&str]); 9] = [
        ("grade class --baseline old.json", &classroom, &[of_problems, "old.json class class/s1 class/s1/helper.py"]),
        ("run mine/sum.sh --baseline old.json", &judging, &[of_problems, "old.json"]),
        ("run mine/sum.sh --input notes/empty.txt", &["--json"], &[of_problems, "notes/empty.txt"]),
        ("verify --baseline old.json", &judging, &[of_problems, "old.json"]),
        ("report saved.json --baseline old.json", &classroom, &["saved.json old.json ojgrade.toml cases/sum/1.out"]),
        ("list", &["--json"], &[of_problems, "old.json cases/sum/3.out dangling"]),
        ("answers", &["--json"], &[of_problems, "old.json cases/sum/3.out dangling"]),
        ("stress mine/sum.sh --from given.txt", &["--json"], &[of_problems, "old.json given.txt"]),
        ("strengthen class", &["--json"], &[of_problems, "old.json class/s1/new.json"]),
    ];
    fs::remove_dir_all(lab.cache()).unwrap();
    let before = snapshot(&lab);
    for (command, flags, inputs) in commands {
        for input in inputs.iter().chain([&of_anyone]).flat_map(|inputs| inputs.split_whitespace()) {
            for flag in flags {
                let ran = lab.run(&[&words(command)[..], &[flag, input]].concat());
                let is_named = ran.stderr.contains(&format!("error: {input}: ")) && ran.stderr.contains(flag);
                assert!(ran.code == 2 && is_named, "{command} {flag} {input}: {ran:?}");
            }
        }
    }
    for twice in
        ["--json new --csv ./new", "--json alias/new --junit cases/sum/new", "--json new/index.html --html new"]
    {
        lab.run(&words(&format!("grade class {twice}"))).exits(2).says(&["is named for two reports"]);
    }
    lab.run(&words("grade class --marks new.csv --csv new.csv")).exits(2).says(&["is read by this command"]);
    lab.run(&words("grade class --marks notes --csv notes/new.csv")).exits(2).says(&["lies in notes"]);
    assert!(snapshot(&lab) == before);
    assert!(!lab.cache().join("builds").exists(), "work was done before the refusal");

    lab.write("found/counterexample.in", "1 2\n");
    lab.run(&words("stress mine/sum.sh --from found/counterexample.in --save found")).exits(2).says(&["is read by"]);
}

#[test]
fn a_report_replaces_its_own_kind_and_no_other() {
    let lab = Lab::with_sum();
    lab.script("class/s1_1_assignsubmission_file/sum.sh", RIGHT).script("reference/sum/right.sh", RIGHT);
    lab.write("sheet.csv", WORKSHEET);
    let grade = |flag: &'static str| ("grade class --roster sheet.csv", flag);
    let reports = ["--json", "--junit", "--markdown", "--csv", "--gradescope", "--gradebook"].map(grade);
    let reports = [&reports[..], &[("list", "--json"), ("answers", "--json")]].concat();
    let write = |(command, flag): (&str, &str), place: usize| lab.run(&words(&format!("{command} {flag} {place}.txt")));
    for (place, report) in reports.iter().enumerate() {
        write(*report, place).exits(0);
        write(*report, place).exits(0);
        // A copy has its content and nothing more.
        let content = lab.read(&format!("{place}.txt"));
        fs::remove_file(lab.path(&format!("{place}.txt"))).unwrap();
        lab.write(&format!("{place}.txt"), content);
        for other in reports.iter().filter(|other| *other != report) {
            write(*other, place).exits(2).says(&["is not what"]);
        }
        write(*report, place).exits(0);
    }
    lab.run(&words("verify --json 0.txt")).exits(2).says(&["holds a class's grades"]);
    lab.write("3.txt", lab.read("3.txt").replace("notes", "notes,mine"))
        .write("5.txt", WORKSHEET.replace(",\n", ",Good\n"));
    for place in [3, 5] {
        write(reports[place], place).exits(2).says(&["is not what"]);
    }
    lab.write("empty", "").run(&words("verify --markdown empty --json /dev/null --junit /dev/null")).exits(0);
}

#[test]
fn a_lesser_run_replaces_no_report_of_a_whole_one() {
    let lab = Lab::with_sum();
    lab.case("cases/twice/1", "21\n", "42\n").script("class/s1/twice.sh", "echo 42").script("class/s1/sum.sh", RIGHT);
    lab.script("class/s2/sum.sh", "echo 0").script("class/s3/sum.sh", RIGHT);
    lab.write("sheet.csv", WORKSHEET).write("marks.csv", "student,points\n1,2\n");
    let grade = |more: &str| lab.run(&words(&format!("grade class --roster sheet.csv {more}")));
    let reports =
        ["--json r.json", "--csv r.csv", "--junit r.xml", "--markdown r.md", "--html pages", "--gradebook up.csv"];
    grade(&format!("--marks marks.csv {}", reports.join(" "))).exits(0).says(&["Allow updating records"]);
    let before = snapshot(&lab);
    for report in reports {
        for part in ["-p sum --assignment Grade", "--case 1", "--shard 1/2"] {
            let part = if report.contains("gradebook") { part } else { part.trim_end_matches(" --assignment Grade") };
            grade(&format!("--marks marks.csv {part} {report}")).exits(2).says(&["to regrade"]);
        }
        grade(&format!("--marks marks.csv --fail-fast -j 1 {report}")).says(&["warning: "]);
    }
    // The other formats tell of marks only by their labels, which not every file system keeps.
    let has_labels = rustix::fs::setxattr(lab.path("marks.csv"), "user.probe", b"", XattrFlags::empty()).is_ok();
    for report in
        reports.iter().filter(|report| has_labels || ["json", "csv", "pages"].iter().any(|end| report.ends_with(end)))
    {
        grade(report).exits(2).says(&["holds your marks", "[class]"]);
    }
    assert!(snapshot(&lab) == before);

    grade("-p sum --gradebook new.csv").exits(2).says(&["would fill the whole column", "--assignment"]);
    grade("-p sum --gradebook new.csv --assignment twice").exits(2).says(&["--assignment \"Grade\""]);
    grade("-p sum --gradebook named.csv --assignment sum").exits(0);
    grade("-p sum --json part.json").exits(0);
    lab.run(&words("report part.json --roster sheet.csv --gradebook new.csv")).exits(2).says(&["--assignment"]);
    grade("-p sum --gradebook new.csv --assignment Grade").exits(0);
    if has_labels {
        grade("-p sum --gradebook new.csv --assignment Grade").exits(0);
    }
    fs::remove_file(lab.path("class/s1/twice.sh")).unwrap();
    grade("-p sum --gradebook other.csv").exits(0);
}

#[test]
fn another_section_or_an_edit_keeps_grades_from_being_replaced() {
    let lab = Lab::with_sum();
    for upload in ["A/s1_1", "A/s2_2", "B/s3_3", "B/s4_4"] {
        lab.script(&format!("{upload}_assignsubmission_file/sum.sh"), RIGHT);
    }
    lab.write("sheet.csv", WORKSHEET).write("names.csv", "id,name\nx1,s1\nx2,s2\n");
    let grade = |line: &str| lab.run(&words(&format!("grade {line}")));
    grade("A --csv g.csv --json r.json --html pages").exits(0);
    for report in ["--csv g.csv", "--json r.json", "--html pages"] {
        grade(&format!("B {report}")).exits(2).says(&["less than half"]);
    }
    grade("A --roster names.csv --csv g.csv").exits(0);
    if rustix::fs::setxattr(lab.path("names.csv"), "user.probe", b"", XattrFlags::empty()).is_err() {
        return;
    }
    for (flag, file) in [("--csv", "own.csv"), ("--gradebook", "up.csv")] {
        let again = || grade(&format!("A --roster sheet.csv {flag} {file}"));
        again().exits(0);
        let edited = lab.read(file).replace(",10", ",9");
        lab.write(file, &edited);
        again().exits(2).says(&["your edits"]);
        fs::rename(lab.write("saved", &edited).path("saved"), lab.path(file)).unwrap();
        again().exits(2).says(&["your edits"]);
    }
}

#[test]
fn the_settings_name_the_roster_and_the_marks_and_report_finds_all_from_any_folder() {
    let lab = Lab::new();
    lab.case("A/cases/sum/1", "1 2\n", "3\n").script("A/class/s1/sum.sh", "echo 3 # by s1");
    lab.write("A/ojgrade.toml", "[class]\nroster = 'in/roster.csv'\nmarks = 'in/marks.csv'\n");
    lab.write("A/in/roster.csv", "id\ns1\ns2\n").write("A/in/marks.csv", "student,points\ns1,2\n");
    let in_folder = |line: &str| Ran::of(lab.command(&words(line)).current_dir(lab.path("A"))).exits(0);
    in_folder("grade class --json out/results.json");
    let totals = |line: &str| column(&lab.judge(&words(line)).exits(0).json()["students"], "total");
    assert_eq!(totals("grade A/class --cases A/cases"), "102.0 null");

    lab.write("A/in/marks.csv", "student,points\ns1,5\n").write("elsewhere.json", lab.read("A/out/results.json"));
    assert_eq!(totals("report elsewhere.json --html first"), "105.0 null");
    fs::rename(lab.path("A"), lab.path("B")).unwrap();
    assert_eq!(totals("report B/out/results.json --html second"), "105.0 null");
    for pages in ["first", "second"] {
        assert!(lab.read(&format!("{pages}/students/s1.html")).contains("by s1"), "{pages}");
    }
}
