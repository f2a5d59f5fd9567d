//! Splitting a run, and what a merge refuses.

use super::{SUM_SH, class, edit, list, sharded};
use crate::docs::assert_fits_schema;
use crate::lab::{Lab, column};

#[test]
fn shards_are_even_and_keep_a_submission_together() {
    let lab = class();
    lab.script("class/s02/sum.sh", "echo 3").script("class/s03/sum.sh", "echo 42");
    let shard = |which| lab.judge(&["grade", "class", "--shard", which]).exits(0);
    assert_eq!(column(&shard("2/3").json()["submissions"], "name"), "s02/sum.sh");
    let half = shard("2/2");
    assert_fits_schema(&half);
    let results = half.json();
    let cases: Vec<String> = list(&results["submissions"]).iter().map(|work| column(&work["cases"], "name")).collect();
    assert_eq!((cases.join(", ").as_str(), &results["complete"]), ("2, 1 2", &false.into()));
    for wrong in ["0/2", "3/2", "2", "1/0"] {
        lab.run(&["grade", "class", "--shard", wrong]).exits(2).says(&["write I/N"]);
    }
}

#[test]
fn a_missing_or_repeated_shard_is_named() {
    let lab = class();
    sharded(&lab, &["grade", "class"], 3).exits(0);
    lab.write("copy.json", lab.read("2.json"));
    let lacking = lab.judge(&["report", "1.json", "2.json", "--csv", "grades.csv"]).exits(2);
    let results = lacking.says(&["shard 3/3 is missing"]).json();
    assert!(results["complete"] == false && results["submissions"][0]["score"].is_null());
    assert!(!lab.path("grades.csv").exists());
    let repeated = lab.run(&["report", "1.json", "2.json", "copy.json", "3.json"]);
    repeated.exits(2).says(&["copy.json", "shard 2/3 is repeated", "2.json"]);
    edit(&lab, "3.json", "cut.json", |results| results["shard"]["finished"] = false.into());
    lab.run(&["report", "1.json", "2.json", "cut.json"]).exits(2).says(&["shard 3/3 (cut.json) was cut short"]);
    lab.run(&["grade", "class", "--json", "all.json"]);
    lab.run(&["report", "1.json", "all.json"]).exits(2).says(&["all.json", "holds a whole run"]);
    lab.run(&["grade", "class", "--baseline", "1.json"]).exits(2).says(&["1.json", "cannot be a baseline"]);
}

#[test]
fn a_mismatched_shard_is_named() {
    for (file, content, what) in [
        ("cases/sum/problem.toml", "time_limit = \"2s\"", "other limits for sum"),
        ("cases/sum/problem.toml", "memory_limit = \"99MiB\"", "other limits for sum"),
        ("cases/sum/problem.toml", "[compare]\nmode = \"exact\"", "another comparison"),
        ("cases/sum/problem.toml", "points = 3", "other cases"),
        ("cases/sum/1.in", "2 1\n", "other cases (1)"),
        ("cases/sum/2.out", "41\n", "other cases (2)"),
        ("class/s01/sum.sh", "#!/bin/sh\necho 3\n", "another version of s01/sum.sh"),
        ("class/s02/sum.sh", "#!/bin/sh\necho 3\n", "other submissions"),
    ] {
        let lab = class();
        lab.run(&["grade", "class", "--shard", "1/2", "--json", "1.json"]).exits(0);
        lab.write(file, content).run(&["grade", "class", "--shard", "2/2", "--json", "2.json"]).exits(0);
        lab.run(&["report", "1.json", "2.json"]).exits(2).says(&[
            "2.json",
            "shard 2/2 does not belong with 1.json",
            what,
        ]);
    }
}

#[test]
fn one_shards_changes_do_not_stand_for_the_whole() {
    let lab = Lab::with_sum();
    lab.script("sum.sh", SUM_SH).run(&["run", "sum.sh", "--json", "old.json"]).exits(0);
    lab.script("sum.sh", "echo 3");
    assert!(sharded(&lab, &["run", "sum.sh", "--baseline", "old.json"], 2).exits(1).json()["changes"].is_null());
    lab.run(&["report", "1.json", "2.json", "--baseline", "old.json"]).exits(1).says(&["sum.sh on 2: AC -> WA"]);
}

#[test]
fn part_of_a_known_bad_solver_is_no_regression() {
    let lab = Lab::with_sum();
    lab.script("reference/sum/wrong_answer/zero.sh", "echo 0").run(&["verify", "--json", "old.json"]).exits(0);
    for shard in ["1/2", "2/2"] {
        lab.run(&["verify", "--shard", shard, "--baseline", "old.json"]).exits(0).says(&["no change"]);
    }
}
