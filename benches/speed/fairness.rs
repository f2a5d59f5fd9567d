//! Whether verdicts hold on an overloaded machine.

use std::sync::atomic::{AtomicBool, Ordering};

use crate::race::at_least;
use crate::yard::{Yard, threads};

const RUNS: usize = 20;
const LIMIT_MS: u64 = 200;

/// Does a fixed amount of work, so that its time is the machine's to stretch.
const WORKER: &str = r#"
#include <stdio.h>
#include <time.h>
int main(void) {
    unsigned long state = 1;
    for (long step = 0; step < STEPS; step++) state = state * 6364136223846793005 + (state >> 33);
    fprintf(stderr, "%ld %lu", (long)(clock() / (CLOCKS_PER_SEC / 1000)), state);
}
"#;

pub fn under_load() {
    const TRIAL_STEPS: u64 = 200_000_000;
    let yard = Yard::new();
    yard.compile("trial", &format!("#define STEPS {TRIAL_STEPS}\n{WORKER}"));
    let trial_ms = |_| yard.shell("./trial", 0).split(' ').next().unwrap().parse::<u64>().unwrap();
    let mut trials: Vec<u64> = (0..5).map(trial_ms).collect();
    trials.sort_unstable();
    for percent in [70, 150] {
        yard.compile(
            &format!("needs{percent}"),
            &format!("#define STEPS {}\n{WORKER}", TRIAL_STEPS * LIMIT_MS * percent / 100 / trials[2]),
        );
    }
    for case in 0..RUNS {
        yard.write(&format!("spin/{case}.in"), "\n");
        yard.write(&format!("spin/{case}.out"), "");
    }

    println!("\nPrograms that need 70% and 150% of {LIMIT_MS} ms, beside four busy loops for each CPU");
    let busy = AtomicBool::new(true);
    let results: Vec<_> = std::thread::scope(|scope| {
        (0..4 * threads()).for_each(|_| {
            drop(scope.spawn(|| {
                while busy.load(Ordering::Relaxed) {
                    std::hint::spin_loop();
                }
            }))
        });
        let judge = |jobs| {
            yard.ojgrade_command(&format!(
                "run needs70 needs150 --cases spin --time-limit {LIMIT_MS}ms -j {jobs} --sandbox require --json -"
            ))
            .output()
        };
        let results = [1, 2, 8].into_iter().map(|jobs| (jobs, judge(jobs))).collect();
        busy.store(false, Ordering::Relaxed);
        results
    });
    for (jobs, output) in results {
        let results: serde_json::Value = serde_json::from_slice(&output.unwrap().stdout).unwrap();
        for (index, verdict) in ["AC", "TLE"].into_iter().enumerate() {
            let right = results["submissions"][index]["cases"]
                .as_array()
                .unwrap()
                .iter()
                .filter(|case| case["verdict"] == verdict);
            at_least(&format!("-j {jobs}, {verdict} of {RUNS}"), right.count() as f64, RUNS as f64);
        }
    }
}
