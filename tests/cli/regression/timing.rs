//! Slowdowns, repeats, programs side by side, and tight limits.

use super::{SUM_SH, burner, edit};
use crate::docs::assert_fits_schema;
use crate::lab::Lab;

fn with_burners(ms: &str) -> Lab {
    let lab = Lab::new();
    lab.case("cases/sum/1", "1 2\n", "3\n").write("reference/sum/a.c", burner("20")).write("sum.c", burner(ms));
    lab
}

const GATE: [&str; 4] = ["--baseline", "old.json", "--max-slowdown", "2"];

#[test]
fn a_gross_slowdown_fails_but_a_slower_machine_does_not() {
    let lab = with_burners("20");
    let gated = || lab.run(&[&["run", "sum.c"], &GATE[..]].concat());
    lab.run(&["run", "sum.c", "--json", "old.json"]).exits(0);
    edit(&lab, "old.json", "old.json", |results| {
        let case = &mut results["submissions"][0]["cases"][0];
        (case["cpu_ms"], case["reference_cpu_ms"]) = (2.0.into(), 2.0.into());
    });
    gated().exits(0).says(&["no change"]);
    lab.write("sum.c", burner("120"));
    gated().exits(1).says(&["1 slower", "times slower against the reference (the program changed)"]);
    lab.run(&["run", "sum.c", "--baseline", "old.json", "--json", "new.json"]).exits(0);
    lab.run(&[&["report", "new.json"], &GATE[..]].concat()).exits(1).says(&["may be noise: sum.c"]);
    lab.run(&[&["run", "sum.c", "--shard", "1/1"], &GATE[..]].concat()).exits(0);
    lab.run(&["run", "sum.c", "--baseline", "old.json", "--max-slowdown", "0.5"]).exits(2).says(&["from 1 up"]);
}

#[test]
fn the_reference_is_held_to_its_own_earlier_time() {
    let lab = with_burners("0");
    lab.run(&["verify", "--json", "old.json"]).exits(0);
    lab.write("reference/sum/a.c", burner("120"));
    lab.run(&[&["verify"], &GATE[..]].concat()).exits(1).says(&["times slower (the program changed)"]);
}

#[test]
fn one_slow_run_is_noise() {
    let lab = with_burners("20");
    let command = ["run", "sum.c", "--sandbox", "off"];
    // A slow run of a quickly linked build is made again with the usual linker, so there are two hiccups.
    let [first, second] = ["hiccup", "again"].map(|name| lab.path(name));
    lab.write("sum.c", burner(&format!("remove({first:?}) && remove({second:?}) ? 20 : 200")));
    lab.run(&[&command[..], &["--json", "old.json"]].concat()).exits(0);
    let ran = lab.write("hiccup", "").write("again", "").judge(&[command, GATE].concat()).exits(0);
    assert!(!lab.path("hiccup").exists());
    assert_eq!(ran.json()["submissions"][0]["cases"][0]["repeats"]["runs"], 5);
}

#[test]
fn repeats_give_a_spread_and_expose_an_output_that_varies() {
    let lab = Lab::with_sum();
    lab.write("cases/sum/problem.toml", "[compare]\nchecker = \"any.sh\"").script("cases/sum/any.sh", "exit 0");
    lab.script("steady.sh", SUM_SH).script("varying.sh", "od -An -N16 -tx1 /dev/urandom");
    let ran = lab.judge(&["run", "steady.sh", "varying.sh", "--repeat", "3"]);
    assert_fits_schema(&ran);
    let results = ran.says(&["varying.sh: its output varies from run to run on 1, 2"]).json();
    for (place, varies) in [false, true].into_iter().enumerate() {
        let repeats = &results["submissions"][place]["cases"][0]["repeats"];
        assert!(repeats["runs"] == 3 && repeats["varies"] == varies, "{repeats}");
        assert!(["min_cpu_ms", "median_cpu_ms", "max_cpu_ms"].map(|time| repeats[time].as_f64().unwrap()).is_sorted());
    }
    lab.run(&["run", "steady.sh", "--repeat", "3"]).exits(0).says(&["median", " of 3, "]);
}

#[test]
fn several_programs_stand_side_by_side() {
    let lab = Lab::with_sum();
    let ran = lab.script("a.sh", SUM_SH).script("b.sh", "echo 3").run(&["run", "a.sh", "b.sh"]).exits(1);
    let words = |line: &str| {
        let kept = line.split_whitespace().filter(|word| ["sum", "a.sh", "b.sh", "AC", "WA"].contains(word));
        kept.collect::<Vec<_>>().join(" ")
    };
    let lines: Vec<String> = ran.stdout.lines().map(words).collect();
    assert!(lines.windows(3).any(|rows| rows == ["sum a.sh b.sh", "AC AC", "AC WA"]), "{}", ran.stdout);
}

#[test]
fn verify_warns_of_duplicate_inputs_and_a_tight_limit() {
    let lab = Lab::new();
    lab.case("cases/sum/1", "1 2\n", "3\n").write("reference/sum/a.c", burner("a == 1 ? 0 : 220"));
    assert_eq!(lab.run(&["verify"]).exits(0).stderr, "");
    lab.case("cases/sum/2", "2 2\n", "4\n").case("cases/sum/3", "1 2\n", "3\n");
    let ran = lab.run(&["verify", "--time-limit", "400ms"]).exits(0);
    ran.says(&["sum: duplicate inputs: 3 = 1", "the time limit of 400 ms is too close to the", "reference/sum/a.c"]);
}
