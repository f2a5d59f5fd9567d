//! Time limits. The programs burn a set amount of CPU time, so the machine's speed does not matter.

use super::rig::{Machine, Rig, User};
use crate::lab::{BINARY, Ran};

fn rig() -> Rig {
    Rig::new(Machine::Complete, User::Own)
}

#[test]
fn a_narrow_overrun_is_retimed_and_an_endless_loop_is_not() {
    let ran = rig().plan("time_limit = '400ms'", &["burn 430", "burn 9000", "nothing"]).run_deeds(&["-j2"]);
    assert_eq!(ran.cases("verdict"), "TLE TLE AC");
    assert_eq!(ran.cases("retimed"), "true null null");
}

#[test]
fn max_timeouts_skips_the_same_cases_at_any_job_count() {
    let deeds = ["burn 9000", "nothing", "burn 9000", "nothing", "burn 9000"];
    for jobs in ["-j1", "-j2", "-j8"] {
        let ran = rig().plan("time_limit = '50ms'\nmax_timeouts = 2", &deeds).run_deeds(&[jobs]);
        assert_eq!(ran.cases("verdict"), "TLE AC TLE SKIP SKIP", "{jobs}");
    }
}

#[test]
fn a_limit_can_be_a_multiple_of_the_references_time() {
    let rig = rig();
    let ran = rig.plan("time_limit = '3x'", &["burn 350", "nothing"]).run_deeds(&["--reference", "deeds"]).exits(0);
    assert_eq!(ran.json()["problems"][0]["time_limit_ms"], 2000);
}

#[test]
fn a_time_factor_multiplies_the_limit_of_its_language_only() {
    for (language, verdict) in [("executable", "AC"), ("python", "TLE")] {
        let settings = format!("time_limit = '100ms'\n[language.{language}]\ntime_factor = 5");
        assert_eq!(rig().plan(&settings, &["burn 200"]).run_deeds(&[]).verdicts(), verdict);
    }
}

#[test]
fn waiting_for_a_cpu_is_not_held_against_a_program() {
    // Thirty runs share one CPU, so each takes longer than the wall limit of 1.4 s.
    let rig = rig();
    rig.plan("time_limit = '200ms'", &["burn 70", "burn-in-turn 3"].repeat(15));
    let allowed = rustix::thread::sched_getaffinity(None).unwrap();
    let cpu = (0..).find(|&cpu| allowed.is_set(cpu)).unwrap().to_string();
    let arguments = ["-c", &cpu, BINARY, "run", "deeds", "-j30", "--json", "-"];
    let ran = Ran::of(&mut rig.lab.command_of("taskset", &arguments));
    assert_eq!(ran.cases("verdict"), ["AC"; 30].join(" "));
}
