//! Limits hold for a run's whole process tree.

use super::rig::{Machine, ONE_PER_TIER, outcomes, rigs};
use crate::lab::Lab;

/// Each deed has the verdict under `tight`, and succeeds under `roomy`.
#[track_caller]
fn check(machines: &[Machine], deeds: &[&str], tight: &str, verdict: &str, roomy: &str) {
    for (index, rig) in rigs(machines).iter().enumerate() {
        assert_eq!(outcomes(&rig.plan(tight, deeds).run_deeds(&[])), vec![verdict; deeds.len()], "{rig}");
        if index == 0 {
            assert_eq!(outcomes(&rig.plan(roomy, deeds).run_deeds(&[])), vec!["done"; deeds.len()], "{rig}");
        }
    }
}

#[test]
fn cpu_time_counts_all_threads_and_children() {
    let deeds = ["burn-threads 90", "burn-children 90", "burn-unwaited 90"];
    check(&ONE_PER_TIER, &deeds, "time_limit = '100ms'", "TLE", "");
}

#[test]
fn memory_counts_however_it_is_held() {
    let deeds = ["hold 48", "hold-shared 48", "hold-children 16", "hold-leaderless 48", "hold-orphan 48", "stack 48"];
    check(&ONE_PER_TIER, &deeds, "memory_limit = '32MiB'", "MLE", "");
}

#[test]
fn processes_are_limited() {
    check(&ONE_PER_TIER, &["children 20"], "processes = 8", "RE", "processes = 21");
    check(&ONE_PER_TIER, &["children 1", "vfork 1", "clone 1"], "processes = 1", "blocked", "processes = 2");
}

#[test]
fn programs_that_may_and_may_not_fork_take_turns_on_one_worker() {
    let lab = Lab::new();
    lab.case("cases/echo/1", "", "forked\n").script("script.sh", "echo $(echo forked)");
    let source = "#include <stdio.h>\n#include <unistd.h>\nint main() { int id = fork(); if (id) puts(id > 0 ? \"forked\" : \"no\"); }";
    lab.write("first.c", source).write("second.c", source);
    assert_eq!(lab.judge(&["run", "first.c", "script.sh", "second.c", "-j", "1"]).verdicts(), "WA AC WA");
}

#[test]
fn file_size_is_limited() {
    check(&ONE_PER_TIER, &["file 3"], "output_limit = '1MiB'", "OLE", "output_limit = '4MiB'");
}

#[test]
fn scratch_space_is_limited_in_the_full_tier() {
    check(&[Machine::Complete], &["files 70"], "output_limit = '1MiB'", "OLE", "output_limit = '16MiB'");
}
