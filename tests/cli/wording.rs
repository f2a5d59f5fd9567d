//! What the terminal says where the usual words would mislead.

use crate::lab::{Lab, Ran, lacks_tool};

#[test]
fn a_score_without_a_bound_is_not_out_of_zero() {
    let lab = Lab::new();
    lab.write("p/problem.yaml", "type: scoring\nvalidation: custom score\n")
        .write("p/data/secret/1.in", "1\n")
        .write("p/data/secret/1.ans", "1\n")
        .script("p/output_validators/check/run", "cat > \"$3/score.txt\"; exit 42")
        .script("seven.sh", "echo 7");
    lab.run(&["run", "seven.sh", "--cases", "p", "--time-limit", "5s"]).exits(0).says(&["score 7,"]);
    lab.run(&["list", "--cases", "p"]).exits(0).says(&["no maximum"]);
}

#[test]
fn the_rerun_of_work_in_an_archive_runs_as_it_is_printed() {
    if lacks_tool("tar") {
        return;
    }
    let lab = Lab::with_sum();
    lab.script("class/s01/sum.sh", "echo 3").script("class/s02/sum.sh", "echo 42");
    Ran::of(&mut lab.command_of("tar", &["cf", "class.tar", "class"])).exits(0);
    let graded = lab.run(&["grade", "class.tar"]).exits(0).stdout;
    let rerun = graded.lines().find_map(|line| line.strip_prefix("  rerun   ojgrade ")).unwrap();
    let words: Vec<&str> = rerun.split(' ').collect();
    lab.run(&words).exits(1).says(&["WA class.tar/class/s01/sum.sh on 2", rerun]);
    lab.script("right.sh", "read a b; echo $((a + b))");
    lab.run(&["stress", words[1], "--reference", "right.sh"]).exits(1).says(&["expected"]);
    let absent = lab.run(&["run", "class.tar/class/s03/sum.sh"]).exits(2);
    absent.says(&["error: class.tar/class/s03/sum.sh: cannot read it"]);
}

#[test]
fn a_key_in_the_wrong_table_is_told_where_it_belongs() {
    for (file, text, advice) in [
        ("cases/sum/problem.toml", "[compare]\ntime_limit = '1s'", "move it above the first [table]"),
        ("cases/sum/problem.toml", "tolerance = 1e-6", "below a line that says [compare]"),
        ("cases/sum/problem.toml", "[compare]\ntolerence = 1e-6", "did you mean `tolerance`?"),
        ("ojgrade.toml", "time_limit = '1s'", "below a line that says [defaults]"),
        ("ojgrade.toml", "[defaults]\nignore_case = true", "below a line that says [defaults.compare]"),
        ("ojgrade.toml", "[defaults]\nexclude = ['old']", "move it above the first [table]"),
    ] {
        Lab::with_sum().write(file, text).run(&["list"]).exits(2).says(&[file, advice]);
    }
}
