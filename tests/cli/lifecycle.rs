//! What a command leaves behind, and how soon it stops.

use std::fs::{self, File};
use std::process::{Child, Stdio};
use std::time::{Duration, Instant};

use rustix::fs::{CWD, Mode, mkfifoat};
use rustix::process::{Pid, Signal, kill_process};

use crate::lab::{BINARY, Lab, Ran};
use crate::pack::zip;

/// A grader that is killed if its test fails.
struct Grader(Child);

impl Drop for Grader {
    fn drop(&mut self) {
        self.0.kill().and_then(|()| self.0.wait()).ok();
    }
}

impl Grader {
    /// `hang_up` is how `env` sets SIGHUP up, which the tests may have inherited either way.
    fn start(lab: &Lab, hang_up: &str, arguments: &[&str]) -> Self {
        let mut command = lab.command_of("env", &[&[hang_up, BINARY], arguments].concat());
        Self(command.env("TMPDIR", lab.path("tmp")).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap())
    }

    /// It has graded the class, and waits for ever for somebody to read its second report.
    fn stuck_in_a_report(lab: &Lab, hang_up: &str, name: &str) -> Self {
        mkfifoat(CWD, lab.path(name), Mode::RWXU).unwrap();
        let first = format!("{name}.json");
        let grader =
            Self::start(lab, hang_up, &["grade", "class.zip", "--sandbox", "off", "--json", &first, "--csv", name]);
        until("the first report is written", || lab.path(&first).exists());
        grader
    }

    fn signal(&self, signal: Signal) {
        kill_process(Pid::from_child(&self.0), signal).unwrap();
    }

    fn status(mut self) -> Option<i32> {
        until("the grader ends", || self.0.try_wait().unwrap().is_some());
        self.0.wait().unwrap().code()
    }
}

const USUAL: &str = "--default-signal=HUP";

fn until(what: &str, mut holds: impl FnMut() -> bool) {
    let started = Instant::now();
    while !holds() {
        assert!(started.elapsed() < Duration::from_secs(10), "never so: {what}");
        std::thread::sleep(Duration::from_millis(5));
    }
}

fn lab() -> Lab {
    let lab = Lab::with_sum();
    lab.write("class.zip", zip(&[("s1/sum.sh", "#!/bin/sh\necho 3\n"), ("s2/notes.txt", "")]));
    fs::create_dir(lab.path("tmp")).unwrap();
    lab
}

fn unpacked(lab: &Lab) -> usize {
    let entries = fs::read_dir(lab.path("tmp")).unwrap().flatten();
    entries.filter(|entry| entry.file_name().to_string_lossy().starts_with("ojgrade-unpacked-")).count()
}

#[test]
fn a_signal_stops_unpacking_hashing_and_reporting_that_would_not_end() {
    let lab = lab();
    mkfifoat(CWD, lab.path("stalled.zip"), Mode::RWXU).unwrap();
    let unpacking = Grader::start(&lab, USUAL, &["grade", "stalled.zip"]);
    until("it unpacks", || unpacked(&lab) == 1);
    unpacking.signal(Signal::INT);

    let reporting = Grader::stuck_in_a_report(&lab, USUAL, "pipe");
    reporting.signal(Signal::TERM);

    // It is all one hole, so it takes no room.
    let old = r#"{"schema": 1, "command": "run"}"#;
    lab.case("vast/1", "", "").script("quiet", "true").write("old.json", old);
    File::create(lab.path("vast/1.in")).unwrap().set_len(1 << 40).unwrap();
    let hashing = Grader::start(&lab, USUAL, &["run", "quiet", "--cases", "vast", "--json", "old.json"]);
    let open_files = || {
        fs::read_dir(format!("/proc/{}/fd", hashing.0.id()))
            .unwrap()
            .flatten()
            .flat_map(|file| fs::read_link(file.path()))
    };
    until("it hashes", || open_files().any(|file| file.ends_with("vast/1.in")));
    hashing.signal(Signal::INT);

    assert_eq!([unpacking, reporting, hashing].map(Grader::status), [Some(130); 3]);
    until("nothing is left", || unpacked(&lab) == 0);
    assert_eq!(lab.read("old.json"), old);
}

#[test]
fn an_unpacked_class_goes_at_a_hang_up_and_with_the_next_command_after_a_kill() {
    let lab = lab();
    let killed = Grader::stuck_in_a_report(&lab, USUAL, "killed");
    let hung_up = Grader::stuck_in_a_report(&lab, USUAL, "hung-up");
    let under_nohup = Grader::stuck_in_a_report(&lab, "--ignore-signal=HUP", "grades");
    assert_eq!(unpacked(&lab), 3);

    under_nohup.signal(Signal::HUP);
    hung_up.signal(Signal::HUP);
    assert_eq!(hung_up.status(), Some(130));
    until("its folder is gone", || unpacked(&lab) == 2);
    killed.signal(Signal::KILL);
    assert_eq!((killed.status(), unpacked(&lab)), (None, 2));
    Ran::of(lab.command(&["list"]).env("TMPDIR", lab.path("tmp"))).exits(0);
    assert_eq!(unpacked(&lab), 1);

    assert!(lab.read("grades").contains("s1,50,50"));
    assert_eq!((under_nohup.status(), unpacked(&lab)), (Some(1), 0));
}

#[test]
fn the_answers_of_an_interactive_problem_are_left_alone() {
    let lab = Lab::with_sum();
    lab.write("cases/sum/1.out", "stale\n").script("reference/sum/sum.sh", "read a b; echo $((a + b))");
    lab.case("cases/guess/1", "7\n", "secret\n").write("cases/guess/2.in", "8\n");
    lab.write("cases/guess/problem.toml", "[compare]\ninteractor = 'talk'\n");
    lab.script("cases/guess/talk", r#"cat "$1"; read reply"#).script("reference/guess/guess.sh", "read n; echo $n");
    lab.run(&["answers", "--overwrite"]).exits(0).says(&["guess is interactive", "0 answers written, 1 replaced"]);
    assert_eq!([lab.read("cases/guess/1.out"), lab.read("cases/sum/1.out")], ["secret\n", "3\n"]);
    assert!(!lab.path("cases/guess/2.out").exists());
}
