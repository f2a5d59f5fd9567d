//! However a run is made, it comes to the same.

use fastrand::Rng;

use super::{SUM_SH, outcome, reran, sharded};
use crate::lab::Lab;

/// An input is a word with one letter for each program, which tells it how to behave.
fn program(place: usize) -> String {
    let before = "?".repeat(place);
    format!(
        "read w; case $w in {before}w*) echo no;; {before}r*) exit 1;; {before}t*) ulimit -t 5; while :; do :; done;; *) echo ok;; esac"
    )
}

/// Writes a random problem, and returns its number of cases.
fn problem(lab: &Lab, random: &mut Rng, name: &str) -> usize {
    // With no time-outs to be had, the limit is one that load cannot reach.
    let (timeouts, grouped) = (random.bool(), random.u8(..4) > 0);
    let mut settings = format!("time_limit = \"{}\"\n", if timeouts { "60ms" } else { "5s" });
    if timeouts {
        settings += &format!("max_timeouts = {}\n", random.usize(1..3));
    }
    let (letters, mut cases) = (if timeouts { "aaaaaaaaaawt" } else { "aaaaaawr" }, 0);
    for group in 0..random.usize(1..4) {
        if grouped {
            let scoring = random.choice(["sum", "all", "min"]).unwrap();
            settings +=
                &format!("[[group]]\nname = \"g{group}\"\npoints = {}\nscoring = \"{scoring}\"\n", random.u8(1..50));
            if group > 0 && random.bool() {
                settings += &format!("requires = [\"g{}\"]\n", random.usize(..group));
            }
        }
        for case in 0..random.usize(1..4) {
            let word: String = (0..3).map(|_| char::from(*random.choice(letters.as_bytes()).unwrap())).collect();
            lab.case(&format!("cases/{name}/g{group}/{case}"), word + "\n", "ok\n");
            cases += 1;
        }
    }
    lab.write(&format!("cases/{name}/problem.toml"), settings);
    cases
}

#[test]
fn fresh_cached_and_sharded_runs_agree() {
    let mut seen = String::new();
    for seed in 0..4 {
        let (lab, mut random) = (Lab::new(), Rng::with_seed(seed));
        problem(&lab, &mut random, "one");
        problem(&lab, &mut random, "two");
        for (place, folder) in ["", "wrong_answer/", "rejected/"].into_iter().enumerate() {
            lab.script(&format!("class/s{place}/one.sh"), &program(place));
            lab.script(&format!("reference/one/{folder}solver.sh"), &program(place));
        }
        lab.script("class/s1/two.sh", &program(1)).write("class/s2/two.c", "not C");
        lab.script("reference/two/right.sh", "echo ok");
        let command: &[&str] = match seed % 4 {
            0 | 1 => &["grade", "class"],
            2 => &["verify"],
            _ => random.choice([&["verify", "--all-cases"][..], &["grade", "class", "--case", "*0"]]).unwrap(),
        };
        let merged = outcome(&sharded(&lab, command, random.usize(2..7)));
        let fresh = outcome(&lab.judge(&[command, &["--fresh"]].concat()));
        let cached = lab.judge(command);
        assert_eq!(merged, fresh, "seed {seed}");
        assert_eq!((outcome(&cached), reran(&cached).as_str()), (fresh.clone(), ""), "seed {seed}");
        seen += &fresh.to_string();
    }
    for kind in ["\"TLE\"", "\"CE\"", "\"MISSING\"", "not run after", "requires", "already decided"] {
        assert!(seen.contains(kind), "no seed gives {kind}");
    }
}

#[test]
fn more_shards_than_runs_agree_too() {
    let (lab, mut random) = (Lab::new(), Rng::with_seed(11));
    let cases = problem(&lab, &mut random, "one");
    lab.script("class/s0/one.sh", &program(0)).script("reference/one/rejected/bad.sh", &program(1));
    for command in [&["grade", "class"][..], &["verify"], &["run", "class/s0/one.sh"]] {
        assert_eq!(outcome(&sharded(&lab, command, cases + 2)), outcome(&lab.judge(command)), "{command:?}");
    }
}

#[test]
fn shards_find_the_faults_and_warnings_of_a_whole_verify() {
    let lab = Lab::with_sum();
    lab.case("cases/sum/3", "1 2\n", "3\n").case("cases/unsolved/1", "20 1\n", "21\n");
    for name in ["sum", "unsolved"] {
        lab.write(&format!("cases/{name}/problem.toml"), "validator = \"small.sh\"");
        lab.script(&format!("cases/{name}/small.sh"), "read a b; [ $a -lt 10 ]");
    }
    lab.script("reference/sum/right.sh", SUM_SH);
    let (merged, whole) = (sharded(&lab, &["verify"], 3), lab.judge(&["verify"]).exits(1));
    assert_eq!((outcome(&merged), &merged.stderr), (outcome(&whole), &whole.stderr));
    merged.says(&["the input 2 is not valid", "no solver to verify", "duplicate inputs"]);
}
