//! problem.toml, ojgrade.toml and the flags that override them.

use super::{SUM_SH, one_case, utf16};
use crate::lab::{Lab, column};

fn limits(lab: &Lab, flags: &[&str]) -> String {
    let problems = &lab.judge(&[&["list"], flags].concat()).exits(0).json()["problems"];
    format!("{} {}", column(problems, "time_limit_ms"), column(problems, "memory_limit_kib"))
}

#[test]
fn a_flag_outranks_the_problem_which_outranks_the_defaults() {
    let lab = Lab::with_sum();
    assert_eq!(limits(&lab, &[]), "5000 1048576");
    lab.write("ojgrade.toml", "[defaults]\ntime_limit = '2s'\nmemory_limit = '64MiB'\n");
    assert_eq!(limits(&lab, &[]), "2000 65536");
    lab.write("cases/sum/problem.toml", utf16("time_limit = '3s'\r\n"));
    assert_eq!(limits(&lab, &[]), "3000 65536");
    lab.run(&["list"]).says(&["problem.toml", "ojgrade.toml"]);
    assert_eq!(limits(&lab, &["--time-limit", "1.5s", "--memory-limit", "256MiB"]), "1500 262144");
    lab.write("other.toml", "[defaults]\nmemory_limit = '32MiB'\n");
    assert_eq!(limits(&lab, &["--config", "other.toml"]), "3000 32768");
}

#[test]
fn the_tolerance_in_force_is_that_of_the_strongest_source() {
    let lab = one_case("\n", "1.0\n");
    let verdict = |flags: &[&str]| lab.judge(&[&["run", "-c", "echo 1.05"], flags].concat()).verdicts();
    lab.write("ojgrade.toml", "[defaults.compare]\nabs_tolerance = 0.1\n");
    assert_eq!(verdict(&[]), "AC");
    assert_eq!(verdict(&["--tolerance", "1e-6"]), "WA");
    lab.write("cases/p/problem.toml", "[compare]\ntolerance = 1e-6\n");
    assert_eq!(verdict(&[]), "WA");
    assert_eq!(verdict(&["--tolerance", "0.1"]), "AC");
}

#[test]
fn points_are_shared_equally_and_withheld_under_a_case_filter() {
    let lab = Lab::with_sum();
    lab.write("cases/sum/problem.toml", "title = 'Sums'\npoints = 30\npublic = ['2']\n").script("half", "echo 3");
    let results = lab.judge(&["run", "half"]).exits(1).json();
    assert_eq!(results["submissions"][0]["score"], 15.0);
    assert_eq!(results["problems"][0]["title"], "Sums");
    assert_eq!(column(&results["problems"][0]["cases"], "public"), "false true");
    let ran = lab.judge(&["run", "half", "--case", "1"]).exits(0);
    assert_eq!(ran.cases("name"), "1");
    assert!(ran.json()["submissions"][0]["score"].is_null());
}

#[test]
fn a_malformed_setting_is_named_with_its_file() {
    let lab = Lab::with_sum();
    lab.script("sum", SUM_SH);
    let rows = [
        ("time_limt = '1s'", "time_limit"),
        ("time_limit = 'soon'", "soon"),
        ("time_limit = '0s'", "0s"),
        ("time_limit = '1s", "time_limit"),
        ("memory_limit = '-1MiB'", "-1MiB"),
        ("points = -1", "points"),
        ("reference = 'gone.c'", "gone.c"),
        ("[compare]\nmode = 'token'", "tokens"),
        ("[compare]\ntolerance = nan", "tolerance"),
    ];
    for (text, phrase) in rows {
        lab.write("cases/sum/problem.toml", text).run(&["run", "sum"]).exits(2).says(&["problem.toml", phrase]);
    }
    lab.write("cases/sum/problem.toml", "");
    for (text, phrase) in [("[default]", "defaults"), ("[language.new]\nextensions = ['new']", "run")] {
        lab.write("ojgrade.toml", text).run(&["run", "sum"]).exits(2).says(&["ojgrade.toml", phrase]);
    }
}

#[test]
fn a_misnamed_settings_file_is_never_passed_over() {
    for name in ["cases/sum/problem.TOML", "cases/sum/problem.toml.txt", "Ojgrade.toml", "cases/ojgrade.toml.txt"] {
        Lab::with_sum().write(name, "").run(&["list"]).exits(2).says(&[name, "rename it"]);
    }
}
