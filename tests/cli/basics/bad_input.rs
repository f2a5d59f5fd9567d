//! What cannot be judged gets a clear message and exit status 2.

use std::os::unix::fs::symlink;

use super::SUM_SH;
use crate::lab::{Lab, Ran};

#[test]
fn no_cases_is_an_error_for_every_command() {
    let lab = Lab::new();
    lab.script("class/s01/sum", SUM_SH);
    for command in [&["run", "/bin/cat"][..], &["grade", "class"], &["verify"], &["answers"], &["list"]] {
        lab.run(command).exits(2).says(&["no cases"]);
    }
    lab.run(&["list", "--cases", "nowhere"]).exits(2).says(&["nowhere"]);
}

#[test]
fn an_unreadable_case_or_a_link_loop_is_named() {
    for (link, target) in [("3.in", "gone"), ("5.out", "gone"), ("again", "."), ("4.in", "4.in")] {
        let (lab, link) = (Lab::with_sum(), format!("cases/sum/{link}"));
        lab.write("cases/sum/5.in", "1 1\n");
        symlink(target, lab.path(&link)).unwrap();
        lab.script("sum", SUM_SH).run(&["run", "sum"]).exits(2).says(&[&link]);
    }
}

#[test]
fn what_is_no_program_is_named() {
    let lab = Lab::with_sum();
    lab.write("notes.txt", "hello\n").write("empty/notes.txt", "hello\n");
    for program in ["gone.c", "notes.txt", "empty"] {
        lab.run(&["run", program]).exits(2).says(&[program]);
    }
    lab.run(&["grade", "nobody"]).exits(2).says(&["nobody"]);
}

#[test]
fn a_failing_reference_is_never_the_programs_fault() {
    let lab = Lab::with_sum();
    lab.script("reference/sum/dies", "echo 5; exit 9").script("sum", SUM_SH).run(&["run", "sum"]).exits(0);
    lab.write("cases/sum/3.in", "2 3\n");
    assert_eq!(lab.judge(&["run", "sum"]).exits(2).says(&["dies", "status 9"]).cases("verdict"), "AC AC JE");
    lab.run(&["answers"]).exits(2).says(&["status 9"]);
    assert!(!lab.path("cases/sum/3.out").exists());
}

#[test]
fn a_full_disk_under_a_report_is_an_error() {
    let lab = Lab::with_sum();
    lab.script("sum", SUM_SH).run(&["run", "sum", "--json", "/dev/full"]).exits(2).says(&["/dev/full", "space"]);
    let full = std::fs::File::options().write(true).open("/dev/full").unwrap();
    Ran::of(lab.command(&["run", "sum"]).stdout(full)).exits(2).says(&["space"]);
}

#[test]
fn a_report_replaces_the_old_one_by_renaming() {
    let lab = Lab::with_sum();
    let old = r#"{"schema": 1, "command": "run"}"#;
    lab.script("sum", SUM_SH).write("results.json", old);
    std::fs::hard_link(lab.path("results.json"), lab.path("same-file")).unwrap();
    lab.run(&["run", "sum", "--json", "results.json"]).exits(0);
    assert!(lab.read("results.json").contains("\"AC\""));
    assert_eq!(lab.read("same-file"), old);
}

#[test]
fn a_closed_standard_output_keeps_the_exit_status() {
    let lab = Lab::with_sum();
    for (command, code) in [(&["list", "-v"][..], 0), (&["run", "/bin/cat"], 1), (&["list", "--json", "-"], 0)] {
        let (_, writer) = std::io::pipe().unwrap();
        Ran::of(lab.command(command).stdout(writer)).exits(code);
    }
}
