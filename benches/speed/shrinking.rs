//! How soon, and how far, `stress` shrinks the failure of each bundled known-bad solver.

use std::time::Instant;

use crate::race::at_most;
use crate::yard::Yard;

pub fn known_bad_solvers() {
    let yard = Yard::new();
    assert!(yard.ojgrade_command("init --demo .").output().unwrap().status.success());
    println!("\nFinding and shrinking each known-bad solver's failure, its build included");
    let mut slowest: f64 = 0.0;
    for solver in yard.shell("ls reference/*/*/*.rs", 0).lines() {
        let started = Instant::now();
        let found: serde_json::Value =
            serde_json::from_str(&yard.ojgrade(&format!("stress {solver} --json -"), "\"minimal\": true")).unwrap();
        let seconds = started.elapsed().as_secs_f64();
        let numbers: Vec<&str> = found["counterexample"]["input"].as_str().unwrap().split_whitespace().collect();
        let size = if solver.contains("tetris") {
            format!("columns: {}", numbers[0])
        } else {
            format!("boards: {}, the first {1} x {1}", numbers[0], numbers[1])
        };
        println!("  {solver:<64} {seconds:>5.2} s  {size}");
        slowest = slowest.max(seconds);
    }
    at_most("the most seconds", slowest, 10.0);
}
