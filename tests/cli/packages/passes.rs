//! Multi-pass problems, and what a Kattis validator says to whom.

use super::judge;
use crate::lab::{Lab, column};

const CURRENT: &str = "problem_format_version: 2025-09\nlimits:\n  time_limit: 1\n";

/// The first pass turns a number into letters, and the second has to turn them back.
fn encoding(kind: &str, ask: &str) -> Lab {
    let lab = Lab::new();
    lab.write("task/problem.yaml", format!("{CURRENT}type: {kind}\n"));
    lab.write("task/data/sample/1.in", "encode 12\n").write("task/data/sample/1.ans", "12\n");
    let validator = r#"read said
if [ ! -e $3/state ]; then
  case $said in *[0-9]*) echo digits >>$3/judgemessage.txt; exit 43;; esac
  echo "first was $said" >>$3/judgemessage.txt; touch $3/state; echo "decode $said" >$3/nextpass.in; exit 42
fi
[ "$said" = again ] && cp $1 $3/nextpass.in && exit 42
[ "$said" = "$(cat $2)" ] && exit 42
echo "wanted $(cat $2)" >>$3/judgemessage.txt; echo "not the number" >$3/teammessage.txt; exit 43"#;
    lab.script("task/output_validator/check.sh", &format!("{ask}\n{validator}"));
    lab
}

fn program(encode: &str, decode: &str) -> String {
    format!("read what word; if [ $what = encode ]; then {encode}; else {decode}; fi")
}

#[test]
fn each_pass_gets_the_validators_input_and_nothing_else() {
    for lab in [encoding("multi-pass", ""), encoding("[multi-pass, interactive]", "cat $1")] {
        let encode = "echo $word | tr 0-9 a-j";
        let places = "kept $HOME/kept $TMPDIR/kept /dev/shm/ojgrade-kept";
        let programs = [
            program(encode, "echo $word | tr a-j 0-9"),
            program("echo $word", "echo $word"),
            program(encode, "echo 13"),
            program(encode, "exit 3"),
            program(
                &format!("for f in {places}; do echo $word >$f; done; echo x"),
                &format!("cat {places} | head -1; echo"),
            ),
            program(encode, "echo again"),
        ];
        let ran = judge(&lab, &programs.each_ref().map(String::as_str));
        assert_eq!(ran.verdicts(), "AC WA WA RE WA JE");
        let message = |index: usize| column(&ran.json()["submissions"][index]["cases"], "message");
        assert_eq!(message(1), "in pass 1: digits");
        assert_eq!(message(2), "in pass 2: first was bc\nwanted 12\nto the team: not the number");
        assert_eq!(message(3), "in pass 2: exited with status 3");
        assert!(message(5).contains("asks for pass 3 of 2"), "{}", message(5));
    }
}

#[test]
fn a_student_reads_the_teams_message_and_never_the_jurys() {
    let lab = encoding("multi-pass", "");
    lab.script("class/s1/task.sh", &program("echo x", "echo 13")).script("class/s2/task.sh", "echo 1");
    lab.run(&["grade", "class", "--cases", "task", "--html", "pages"]).exits(0);
    lab.script("one/s1/task.sh", &program("echo x", "echo 13"));
    lab.run(&["grade", "one", "--cases", "task", "--gradescope", "scope"]).exits(0);
    let all_in = |folder: &str| -> String {
        let files = walkdir::WalkDir::new(lab.path(folder)).into_iter().flatten();
        files.filter_map(|file| std::fs::read_to_string(file.path()).ok()).collect()
    };
    for told in ["pages/students", "scope"].map(all_in) {
        assert!(told.contains("in pass 2: not the number"), "{told}");
        assert!(!told.contains("wanted 12") && !told.contains("digits"), "{told}");
    }
    assert!(all_in("pages/students").contains("in pass 1: wrong answer"));
    assert!(all_in("pages/details").contains("wanted 12"));
}
