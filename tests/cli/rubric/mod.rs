//! `[[check]]`: what a program's source uses, its memory, its warnings, and linters.

mod builds;
mod memory;
mod source;

use crate::lab::{Lab, Ran, SUM_C, column, lacks_tool};

fn with_checks(checks: &[&str]) -> Lab {
    let lab = Lab::with_sum();
    let tables =
        checks.iter().zip(1..).map(|(keys, number)| format!("[[check]]\nname = 'c{number}'\npoints = 10\n{keys}\n"));
    lab.write("cases/sum/problem.toml", format!("public = ['1']\n{}", tables.collect::<String>()));
    lab
}

/// Each submission's score, and whether its checks passed.
fn outcome(ran: &Ran) -> Vec<String> {
    let each = |work: &serde_json::Value| format!("{}: {}", work["score"], column(&work["checks"], "passed"));
    ran.json()["submissions"].as_array().unwrap().iter().map(each).collect()
}

#[test]
fn checks_add_points_to_a_program_that_passes_a_case_and_a_gate_takes_all() {
    if lacks_tool("python3") {
        return;
    }
    let lab = with_checks(&["forbid = ['@loop']", "forbid = 'eval'\nrequire = ['int']\ngate = true"]);
    let read = "a, b = input().split()\n";
    lab.write("class/s01/sum.py", format!("{read}print(int(a) + int(b))  # for eval(x)"));
    lab.write("class/s02/sum.py", "print(sum(\n  int(x) for x in input().split()))")
        .write("class/s03/sum.py", format!("{read}print(eval(a + '+' + b))"));
    lab.write("class/s04/sum.py", "int(1)").write("class/s05/sum.py", "def");
    let ran = lab.judge(&["grade", "class"]).says(&["sum.py:1 has a loop", "sum.py:2 calls `eval`"]);
    assert_eq!(
        outcome(&ran),
        ["120.0: true true", "110.0: false true", "0.0: true false", "0.0: true true", "0.0: null null"]
    );
    assert_eq!(
        (ran.verdicts().as_str(), &ran.json()["submissions"][0]["max_score"]),
        ("AC AC AC WA CE", &120.0.into())
    );
    for shard in ["1/3", "2/3", "3/3"] {
        lab.run(&["grade", "class", "--shard", shard, "--json", &format!("{}.json", &shard[..1])]);
    }
    assert_eq!(outcome(&lab.judge(&["report", "1.json", "2.json", "3.json"])), outcome(&ran));

    lab.run(&["run", "class/s01/sum.py", "--json", "old.json"]).exits(0);
    lab.write("class/s01/sum.py", lab.read("class/s02/sum.py"));
    lab.run(&["run", "class/s01/sum.py"]).exits(1).says(&[
        "FAILED",
        "sum.py:1 has a loop",
        "1 check failed, score 110/120",
    ]);
    lab.run(&["run", "class/s01/sum.py", "--baseline", "old.json", "--junit", "-"])
        .exits(1)
        .says(&["check: c1", "<failure"]);
    lab.run(&["verify", "--reference", "class/s01/sum.py"]).exits(1).says(&["it fails the check `c1`"]);
}

#[test]
fn memory_faults_and_warnings_name_their_line_and_keep_hidden_cases_hidden() {
    let lab = with_checks(&["memory = true", "warnings = 0"]);
    let with = |line: &str| {
        format!(
            "#include <stdio.h>\n#include <stdlib.h>\nint main(void) {{ int a, b; scanf(\"%d %d\", &a, &b);\n{line}\nprintf(\"%d\\n\", a + b); }}"
        )
    };
    lab.write("class/s01/sum.c", SUM_C)
        .write("class/s02/sum.c", with("int unused; volatile int t[5] = {0}; b += t[a] * 0;"));
    lab.write("class/s03/sum.c", with("char *p = malloc(9); p[0] = 0; p = 0;"));
    let ran = lab.judge(&["grade", "class", "--html", "out"]);
    assert_eq!(
        (ran.verdicts().as_str(), outcome(&ran)),
        ("AC AC AC", ["120.0: true true", "100.0: false false", "110.0: false true"].map(String::from).into())
    );
    ran.says(&[
        "out of bounds at sum.c:4, on 2: Line 4 reads `t[20]`",
        "a memory leak at sum.c:4, on 1",
        "sum.c:4: unused variable",
    ]);
    assert!(!lab.read("out/students/s02.html").contains("t[20]"));
}

#[test]
fn a_makefile_cannot_hide_from_the_checks_and_provided_code_is_not_the_students() {
    if lacks_tool("make") {
        return;
    }
    let lab = with_checks(&["memory = true", "warnings = 0", "forbid = ['@loop', 'scanf']"]);
    let settings = lab.read("cases/sum/problem.toml");
    lab.write("cases/sum/problem.toml", format!("build = ['make']\nrun = ['./sum']\nprovide = ['main.c']\n{settings}"));
    lab.write("cases/sum/main.c", "#include <stdio.h>\nint add(int, int);\nint main() { int a, b, idle; while (scanf(\"%d %d\", &a, &b) > 0) printf(\"%d\\n\", add(a, b)); }");
    lab.write("class/s01/Makefile", "sum:\n\tgcc -o sum main.c add.c 2>/dev/null\n");
    lab.write(
        "class/s01/add.c",
        "#include <stdlib.h>\nint add(int a, int b) {\n int idle, *p = malloc(4); return *p = a + b; }",
    );
    let ran = lab
        .judge(&["grade", "class"])
        .says(&["a memory leak at add.c:3", "1 warning, where at most 0 may be:\\nadd.c:3"]);
    assert_eq!(outcome(&ran), ["110.0: false false true"]);
}

#[test]
fn a_linter_passes_on_exit_0_and_a_check_that_cannot_be_made_is_a_judge_error() {
    let lab = with_checks(&["command = ['sh', '-c', '! grep -Hn TODO \"$@\"', 'sh', '{sources}']"]);
    let sum = "read a b; echo $((a + b))";
    lab.write("clean.c", SUM_C).write("dirty.c", format!("{SUM_C}// TODO")).script("sum.sh", sum);
    assert_eq!(
        outcome(&lab.judge(&["run", "clean.c", "dirty.c"]).exits(1).says(&["dirty.c:3:// TODO"])),
        ["110.0: true", "100.0: false"]
    );
    for (keys, phrase) in [
        ("command = ['no-such-linter']", "`no-such-linter` does not run"),
        ("forbid = ['@loop']", "no parser"),
        ("memory = true", "no sanitizer"),
    ] {
        let ran = with_checks(&[keys]).script("sum.sh", sum).judge(&["run", "sum.sh"]).exits(2).says(&[phrase]);
        assert_eq!((ran.verdicts().as_str(), outcome(&ran)), ("JE", vec!["null: null".to_owned()]));
    }
}

#[test]
fn a_python_linter_runs_confined() {
    if lacks_tool("flake8") {
        return;
    }
    let lab = with_checks(&["command = ['flake8', '{sources}']"]);
    lab.write("sum.py", "import os\nprint(sum(map(int, input().split())))\n");
    lab.run(&["run", "sum.py"]).exits(1).says(&["sum.py:1:1: F401"]);
}

#[test]
fn bad_checks_are_refused() {
    let rows = [
        ("", "exactly one of"),
        ("memory = true\nwarnings = 0", "exactly one of"),
        ("forbid = ['@loops']", "one of @loop, @recursion"),
        ("forbid = ['a']\nrequire = ['a']", "both forbids and requires"),
        ("manual = true\ngate = true", "cannot be a `gate`"),
        ("manual = true\n[[check]]\nname = 'C1'\nmemory = true", "two checks have this name"),
    ];
    for (keys, phrase) in rows {
        with_checks(&[keys]).run(&["list"]).exits(2).says(&["problem.toml: [[check]]", phrase, "fix:"]);
    }
}
