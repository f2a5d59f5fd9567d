//! The plain namings of other judges.

use crate::lab::{Lab, column};

#[test]
fn each_naming_is_detected_and_judged() {
    let rows: [(&str, &[&str], &str, &str); 7] = [
        ("online-judge-tools", &["test/sample-1.in", "test/sample-1.out"], "test/sample-1", "true"),
        (
            "AtCoder",
            &["in/00_sample_1.txt", "out/00_sample_1.txt", "in/big", "out/big"],
            "00_sample_1 big",
            "true false",
        ),
        ("AtCoder", &["in/1.in", "out/1.out"], "1", "false"),
        ("HackerRank", &["input/input00.txt", "output/output00.txt"], "00", "false"),
        ("USACO", &["I.10", "O.10", "I.2", "O.2"], "2 10", "false false"),
        ("COCI", &["t.in.1a", "t.out.1a", "t.dummy.in.1", "t.dummy.out.1"], "sample/1 1/a", "true false"),
        ("SWEA", &["input.txt", "output.txt", "sample_input.txt", "sample_output.txt"], "input sample", "false true"),
    ];
    for (layout, files, names, public) in rows {
        let lab = Lab::new();
        files.iter().fold(&lab, |lab, file| lab.write(&format!("cases/p/{file}"), "a\n"));
        let problems = &lab.judge(&["list"]).exits(0).json()["problems"];
        assert_eq!([column(problems, "name"), column(problems, "layout")], ["p", layout]);
        assert_eq!(["name", "public"].map(|field| column(&problems[0]["cases"], field)), [names, public]);
        lab.script("right", "cat").script("wrong", "echo b");
        assert_eq!(lab.judge(&["run", "right", "wrong"]).exits(1).verdicts(), "AC WA");
    }
}

#[test]
fn a_coci_subtask_is_all_or_nothing_and_samples_score_nothing() {
    let lab = Lab::new();
    for (task, case, text) in [("t.dummy", "1", "a"), ("t", "1a", "a"), ("t", "1b", "b"), ("t", "2a", "a")] {
        lab.write(&format!("cases/{task}.in.{case}"), text).write(&format!("cases/{task}.out.{case}"), text);
    }
    assert_eq!(lab.judge(&["run", "-c", "echo a"]).exits(1).json()["submissions"][0]["score"], 50.0);
}

#[test]
fn scratch_files_are_neither_cases_nor_problems() {
    let lab = Lab::with_sum();
    let files = ["input.txt", "output.txt", "sum/input.txt", "sum/output.txt", "notes/input.txt", "mail/in/letter"];
    files.iter().fold(&lab, |lab, file| lab.write(&format!("cases/{file}"), "a\n"));
    let problems = &lab.judge(&["list"]).exits(0).json()["problems"];
    assert_eq!([column(problems, "name"), column(&problems[0]["cases"], "name")], ["sum", "1 2"]);
}

#[test]
fn new_answers_follow_the_naming() {
    let rows = [
        ["in/1.txt", "out/1.txt", "in/intro.txt", "out/intro.txt"],
        ["input/input00.txt", "output/output00.txt", "input/input01.txt", "output/output01.txt"],
        ["I.1", "O.1", "I.2", "O.2"],
        ["t.in.1a", "t.out.1a", "t.in.1b", "t.out.1b"],
    ];
    let lab = Lab::new();
    for (problem, files) in rows.iter().enumerate() {
        files[..3].iter().fold(&lab, |lab, file| lab.write(&format!("cases/p{problem}/{file}"), "a\n"));
        lab.script(&format!("reference/p{problem}/solve"), "cat");
    }
    lab.run(&["answers"]).exits(0).says(&["4 answers written"]);
    for (problem, files) in rows.iter().enumerate() {
        assert_eq!(lab.read(&format!("cases/p{problem}/{}", files[3])), "a\n");
    }
}

#[test]
fn a_problem_may_be_named_like_a_part_where_the_references_say_so() {
    let found = |cases: &[&str], solvers: &[&str], root: &str| {
        let lab = Lab::new();
        cases.iter().fold(&lab, |lab, case| lab.case(&format!("cases/{case}"), "a\n", "a\n"));
        solvers.iter().fold(&lab, |lab, folder| lab.write(&format!("reference/{folder}/main.py"), "print('a')\n"));
        column(&lab.judge(&["list", "--cases", root]).exits(0).json()["problems"], "name")
    };
    let three = ["hidden", "sum", "total"];
    assert_eq!(found(&["hidden/1", "sum/1", "total/1"], &three, "cases"), "hidden sum total");
    assert_eq!(found(&["hidden/1", "sum/1"], &three, "cases/hidden"), "hidden");
    assert_eq!(found(&["hidden/sample/1", "hidden/secret/1", "sum/1"], &three, "cases"), "hidden sum");
    assert_eq!(found(&["Data/1", "input/1", "test/1"], &["Data", "input", "test"], "cases"), "Data input test");
    assert_eq!(found(&["w1/hidden/1", "w1/sum/1"], &["w1/hidden", "w1/sum"], "cases"), "hidden sum");
    assert_eq!(found(&["w1/hidden/1", "w1/sum/1"], &three, "cases"), "hidden sum");

    assert_eq!(found(&["hidden/1", "sum/1", "total/1"], &[], "cases"), "work");
    // Solvers that are named after the groups that they pass, and a solver's own unit tests.
    assert_eq!(found(&["p/sample/1", "p/small/1", "p/large/1"], &["p/small", "p/large"], "cases"), "p");
    assert_eq!(found(&["p/test/1", "p/large/1"], &["p", "p/test"], "cases"), "p");
}

#[test]
fn a_problem_named_like_a_part_is_graded_by_its_own_reference() {
    let lab = Lab::new();
    for name in ["hidden", "sum", "total"] {
        let program = format!("echo {name}");
        lab.write(&format!("cases/{name}/1.in"), "").script(&format!("reference/{name}/right.sh"), &program);
        lab.script(&format!("class/s01/{name}.sh"), &program);
    }
    assert_eq!(lab.judge(&["grade", "class"]).exits(0).verdicts(), "AC AC AC");
}
