//! Problems that take answers in place of a program.

use super::scores;
use crate::lab::Lab;

#[test]
fn a_kattis_submission_is_a_file_for_each_secret_case() {
    let lab = Lab::new();
    lab.write("task/problem.yaml", "problem_format_version: 2025-09\ntype: [scoring, submit-answer]\n");
    for (case, answer) in [("sample/1", "0"), ("secret/1", "one"), ("secret/2", "two")] {
        lab.write(&format!("task/data/{case}.in"), "\n").write(&format!("task/data/{case}.ans"), answer);
    }
    lab.write("task/submissions/accepted/all/1.ans", "one").write("task/submissions/accepted/all/2.ans", "two");
    lab.write("task/submissions/wrong_answer/half/secret/1.out", "one");
    assert_eq!(scores(&lab.judge(&["verify", "--cases", "task"]).exits(0)), "100.0 50.0");

    let from_notepad: Vec<u8> = "\u{feff}two\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    lab.write("class/s1/1.ANS", "one\n").write("class/s1/out/2.txt", from_notepad);
    // Nothing that is handed in is run, whatever it looks like.
    lab.script("class/s2/1.out", "echo one").write("class/s2/2.out", "two");
    lab.write("class/s3/1.ans", "one");
    lab.write("class/s4/1.ans", vec![b' '; 9 << 20]).write("class/s4/2.ans", "two");
    lab.script("class/s5/task.sh", "echo one");
    lab.write("class/s6/1.ans", "one").write("class/s6/old/1.ans", "uno");
    let ran = lab.judge(&["grade", "class", "--cases", "task"]);
    assert_eq!([ran.verdicts(), scores(&ran)], ["AC WA WA OLE REVIEW JE", "100.0 50.0 50.0 50.0 null null"]);
    ran.says(&["hand it in as secret/2.ans", "no file is named after a case", "could both be the answer"]);

    lab.write("class/s3/2.ans", "two").run(&["run", "class/s3", "--cases", "task"]).exits(0).says(&["2 of 2"]);
}

#[test]
fn a_cms_output_only_task_checks_outputs_and_runs_its_own_solution() {
    let lab = Lab::new();
    lab.write("task/task.yaml", "name: task\nn_input: 2\noutput_only: True\ninfile: ''\noutfile: ''\n");
    lab.write("task/input/input0.txt", "0\n").write("task/input/input1.txt", "1\n");
    lab.write("task/output/output0.txt", "0\n").write("task/output/output1.txt", "1\n");
    lab.write("task/sol/solution.py", "print(input())\n");
    lab.script("task/check/checker", "if cmp -s $2 $3; then echo 1; else echo 0.5; fi");
    assert_eq!(lab.judge(&["verify", "--cases", "task"]).exits(0).verdicts(), "AC");
    lab.write("right/output_000.txt", "0\n").write("right/output1.txt", "1\n").write("output_001.txt", "2\n");
    assert_eq!(scores(&lab.judge(&["run", "right", "output_001.txt", "--cases", "task"])), "100.0 25.0");
}
