//! What is run again, and what is not.

use super::{SUM_SH, burner, class, outcome, reran};
use crate::lab::{Lab, Ran, SUM_C, column, lacks};

const BOTH: &str = "s01/sum.sh:1 s01/sum.sh:2";

fn grade(lab: &Lab) -> Ran {
    lab.judge(&["grade", "class"]).exits(0)
}

#[test]
fn a_changed_program_input_or_answer_reruns_only_itself() {
    let lab = class();
    lab.script("class/s02/sum.sh", "echo 3");
    assert_eq!(reran(&grade(&lab)), format!("{BOTH} s02/sum.sh:1 s02/sum.sh:2"));
    assert_eq!(reran(&grade(&lab)), "");
    lab.script("class/s02/sum.sh", "echo 42");
    assert_eq!(reran(&grade(&lab)), "s02/sum.sh:1 s02/sum.sh:2");
    lab.write("cases/sum/1.in", "40 2\n");
    let ran = grade(&lab);
    assert_eq!((reran(&ran).as_str(), ran.verdicts().as_str()), ("s01/sum.sh:1 s02/sum.sh:1", "WA WA"));
    lab.write("cases/sum/1.out", "42\n");
    let ran = grade(&lab);
    assert_eq!((reran(&ran).as_str(), ran.verdicts().as_str()), ("s01/sum.sh:1 s02/sum.sh:1", "AC AC"));
}

#[test]
fn a_changed_header_reruns_its_program() {
    let lab = class();
    let main = "#include <stdio.h>\n#include \"value.h\"\nint main(void) { puts(VALUE); }\n";
    lab.write("class/s02/sum.c", main).write("class/s02/value.h", "#define VALUE \"3\"\n");
    grade(&lab);
    lab.write("class/s02/value.h", "#define VALUE \"42\"\n");
    let ran = grade(&lab);
    assert_eq!(reran(&ran), "s02/sum.c:1 s02/sum.c:2");
    assert_eq!(column(&ran.json()["submissions"][1]["cases"], "verdict"), "WA AC");
}

#[test]
fn each_setting_reruns_only_its_own_problem() {
    let lab = class();
    lab.case("cases/other/1", "", "x\n").script("class/s01/other.sh", "echo x").write("cases/sum/problem.toml", "");
    lab.script("cases/sum/check.sh", "exit 0");
    grade(&lab);
    for setting in [
        "time_limit = \"4s\"",
        "memory_limit = \"200MiB\"",
        "output_limit = \"1MiB\"",
        "processes = 7",
        "input_file = \"input.txt\"",
        "[language.executable]\ntime_factor = 2",
        "[compare]\nmode = \"exact\"",
        "[compare]\nignore_case = true",
        "[compare]\ntolerance = 1e-3",
        "[compare]\nchecker = \"check.sh\"",
    ] {
        lab.write("cases/sum/problem.toml", setting);
        assert_eq!(reran(&grade(&lab)), BOTH, "{setting}");
    }
    lab.script("cases/sum/check.sh", "exit 1");
    let ran = grade(&lab);
    assert_eq!((reran(&ran).as_str(), ran.verdicts().as_str()), (BOTH, "AC WA"));
    for harmless in ["title = \"Sum\"", "points = 7", "max_timeouts = 2", "[language.python]\ntime_factor = 2"] {
        lab.write("cases/sum/problem.toml", harmless);
        assert_eq!(reran(&grade(&lab)), "", "{harmless}");
    }
}

#[test]
fn a_toolchains_version_or_flags_rerun_only_its_language() {
    let lab = class();
    let language = |flag: &str| {
        let version = lab.path("version.sh");
        format!(
            "[language.toy]\nextensions = [\"toy\"]\nrun = [\"sh\", \"{flag}\", \"{{main}}\"]\nversion = [{version:?}]\n"
        )
    };
    lab.write("class/s02/sum.toy", SUM_SH).write("ojgrade.toml", language("-e")).script("version.sh", "echo 1.0");
    lab.run(&["grade", "class", "--json", "old.json"]).exits(0);
    assert_eq!(reran(&grade(&lab)), "");
    lab.script("version.sh", "echo 1.1");
    assert_eq!(reran(&grade(&lab)), "s02/sum.toy:1 s02/sum.toy:2");
    lab.write("ojgrade.toml", language("-n"));
    assert_eq!(reran(&grade(&lab)), "s02/sum.toy:1 s02/sum.toy:2");
    lab.run(&["grade", "class", "--baseline", "old.json"]).says(&["s02/sum.toy: 100 -> 0 (the toolchain changed)"]);
}

#[test]
fn another_sandbox_tier_reruns_everything() {
    let lab = class();
    if lacks("a sandbox", lab.judge(&["verify", "--reference", "class/s01/sum.sh"]).json()["sandbox"] != "off") {
        return;
    }
    grade(&lab);
    assert_eq!(reran(&lab.judge(&["grade", "class", "--sandbox", "off"])), BOTH);
}

#[test]
fn a_new_case_or_a_late_student_runs_alone_and_all_shares_follow() {
    let lab = class();
    lab.write("cases/sum/problem.toml", "points = 60\n[compare]\nchecker = \"check.sh\"\nprotocol = \"cms\"\n");
    lab.script("cases/sum/check.sh", "read a <$2; read b <$3; if [ $a = $b ]; then echo 1; else echo 0.5; fi");
    lab.script("class/s02/sum.sh", "echo 3");
    let scores = |ran: &Ran| column(&ran.json()["submissions"], "score");
    assert_eq!(scores(&grade(&lab)), "60.0 45.0");
    lab.case("cases/sum/0", "5 5\n", "10\n");
    let ran = grade(&lab);
    assert_eq!((reran(&ran).as_str(), scores(&ran).as_str()), ("s01/sum.sh:0 s02/sum.sh:0", "60.0 40.0"));
    lab.script("class/s00/sum.sh", "echo 0");
    let ran = grade(&lab);
    assert_eq!(reran(&ran), "s00/sum.sh:0 s00/sum.sh:1 s00/sum.sh:2");
    assert_eq!(scores(&ran), "30.0 60.0 40.0");
    assert_eq!(outcome(&ran), outcome(&lab.judge(&["grade", "class", "--fresh"])));
}

#[test]
fn run_and_fresh_reuse_nothing() {
    let lab = class();
    grade(&lab);
    for _ in 0..2 {
        assert_eq!(lab.judge(&["run", "class/s01/sum.sh"]).cases("cached"), "false false");
        assert_eq!(reran(&lab.judge(&["grade", "class", "--fresh"])), BOTH);
    }
}

#[test]
fn a_judge_error_is_not_stored() {
    let lab = class();
    lab.write("cases/sum/problem.toml", "[compare]\nchecker = \"check.sh\"\n");
    lab.script("cases/sum/check.sh", "read a <$3; [ $a = 3 ] || exit 3");
    lab.judge(&["grade", "class"]).exits(2);
    let ran = lab.judge(&["grade", "class"]).exits(2);
    assert_eq!((ran.cases("verdict").as_str(), ran.cases("cached").as_str()), ("AC JE", "true false"));
}

#[test]
fn a_narrow_time_out_is_stored_only_once_it_is_confirmed() {
    let lab = Lab::with_sum();
    lab.write("class/s01/sum.c", burner("205"));
    // The second case runs beside the first, and is then skipped instead of being timed again.
    lab.write("cases/sum/problem.toml", "time_limit = \"200ms\"\nmax_timeouts = 1\n");
    assert_eq!(lab.judge(&["grade", "class", "-j", "2"]).cases("verdict"), "TLE SKIP");
    lab.write("cases/sum/problem.toml", "time_limit = \"200ms\"\n");
    let ran = grade(&lab);
    assert_eq!(
        [ran.cases("verdict"), ran.cases("cached"), ran.cases("retimed")],
        ["TLE TLE", "true false", "true true"]
    );
}

#[test]
fn a_repository_reruns_only_the_solution_that_changed() {
    let lab = Lab::new();
    for name in ["a", "b", "c"] {
        lab.case(&format!("{name}/tests/1"), "1 2\n", "3\n").write(&format!("{name}/main.c"), SUM_C);
    }
    assert_eq!(reran(&lab.judge(&["verify"]).exits(0)), "a/main.c:tests/1 b/main.c:tests/1 c/main.c:tests/1");
    lab.write("b/main.c", SUM_C.replace("a + b", "a - b"));
    let ran = lab.judge(&["verify"]).exits(1);
    assert_eq!((reran(&ran).as_str(), ran.verdicts().as_str()), ("b/main.c:tests/1", "AC WA AC"));
}
