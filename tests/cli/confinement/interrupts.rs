//! However the grader or a helper ends, nothing of a run is left.

use std::fs;
use std::process::{Child, Stdio};

use rustix::process::Signal;

use super::rig::{CONFINING, Machine, ONE_PER_TIER, Rig, outcomes, rigs, signal};
use crate::lab::{column, eventually};

/// Returns once the second of three cases is running, as two processes that would last for nine seconds.
fn start(rig: &Rig) -> Child {
    rig.plan("", &["nothing", &format!("linger {}", rig.mark()), "nothing"]);
    let mut command = rig.command(&["run", "deeds", "-j1", "--json", "results.json"]);
    let grader = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    eventually("the program runs", 60, || rig.marked().len() == 2);
    grader
}

fn results(rig: &Rig) -> serde_json::Value {
    serde_json::from_str(&rig.lab.read("results.json")).unwrap()
}

fn is_clean(rig: &Rig) -> bool {
    rig.marked().is_empty() && fs::read_dir(rig.lab.path("tmp")).unwrap().count() == 0
}

fn children(pid: i32) -> Vec<i32> {
    let threads = fs::read_dir(format!("/proc/{pid}/task")).unwrap().flatten();
    let lists: String = threads.flat_map(|thread| fs::read_to_string(thread.path().join("children"))).collect();
    lists.split_whitespace().map(|child| child.parse().unwrap()).collect()
}

#[test]
fn an_interrupt_reports_what_there_is_and_leaves_nothing() {
    for request in [Signal::INT, Signal::TERM] {
        for rig in rigs(&ONE_PER_TIER) {
            let grader = start(&rig);
            signal(grader.id() as i32, request);
            eventually(&format!("the program is stopped on {rig}"), 5, || rig.marked().is_empty());
            let output = grader.wait_with_output().unwrap();
            assert_eq!(output.status.code(), Some(130), "{rig}");
            assert!(is_clean(&rig), "{rig}");
            assert!(String::from_utf8_lossy(&output.stdout).contains("deeds"), "{rig}");
            let results = results(&rig);
            assert_eq!(results["complete"], false);
            assert!(results["submissions"][0]["score"].is_null());
            assert_eq!(column(&results["submissions"][0]["cases"], "verdict"), "AC SKIP SKIP", "{rig}");
        }
    }
}

#[test]
fn no_program_outlives_a_killed_grader() {
    for rig in rigs(&ONE_PER_TIER) {
        let mut grader = start(&rig);
        grader.kill().unwrap();
        grader.wait().unwrap();
        eventually(&format!("nothing is left on {rig}"), 5, || is_clean(&rig));
    }
}

#[test]
fn a_killed_helper_is_a_judge_error_and_is_replaced() {
    for rig in rigs(&ONE_PER_TIER) {
        let grader = start(&rig);
        let servers: Vec<i32> = children(grader.id() as i32).into_iter().flat_map(children).collect();
        signal(servers[0], Signal::KILL);
        assert_eq!(grader.wait_with_output().unwrap().status.code(), Some(2), "{rig}");
        assert_eq!(column(&results(&rig)["submissions"][0]["cases"], "verdict"), "AC JE AC", "{rig}");
        assert!(is_clean(&rig), "{rig}");
    }
}

#[test]
fn a_program_cannot_kill_its_helper() {
    for rig in rigs(&CONFINING) {
        rig.plan("", &["kill-helper", "nothing"]);
        assert_eq!(outcomes(&rig.run_deeds(&["-j1"])), ["blocked", "done"], "{rig}");
        if rig.machine == Machine::Complete {
            let ran = rig.run_deeds(&["-j1", "--fresh", "--sandbox", "off"]);
            assert_eq!(ran.cases("verdict"), "JE AC", "{rig}");
        }
    }
}
