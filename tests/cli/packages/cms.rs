use super::{RIGHT, WRONG, judge, reads_as_people_save_it, refuses, scores};
use crate::lab::Lab;

const STREAMS: &str = "name: echo\ntime_limit: 2.5\nmemory_limit: 256\nn_input: 4\ninfile: \"\"\noutfile: \"\"\n";

/// A task whose tests and answers are the numbers from 0 to 3.
fn task(settings: &str) -> Lab {
    let lab = Lab::new();
    for number in 0..4 {
        lab.write(&format!("task/input/input{number}.txt"), format!("{number}\n"));
        lab.write(&format!("task/output/output{number}.txt"), format!("{number}\n"));
    }
    lab.write("task/task.yaml", settings);
    lab
}

#[test]
fn files_are_the_default_and_tests_share_the_total() {
    let settings = "nome_breve: echo\ntimeout: 3\nn_input: 4\ntotal_value: 200\nrisultati: 0, 2\n";
    let lab = task(settings);
    let ran = judge(&lab, &["cat input.txt >output.txt", "tr 3 9 <input.txt >output.txt", "cat input.txt"]);
    assert_eq!(scores(&ran), "200.0 150.0 0.0");
    assert_eq!(crate::lab::column(&ran.json()["problems"][0]["cases"], "public"), "false false false false");
    reads_as_people_save_it(&lab, "task/task.yaml", settings);
}

#[test]
fn a_subtask_scores_its_worst_outcome_from_the_checker() {
    let lab = task(STREAMS);
    lab.write("task/gen/GEN", "# sizes\n#ST: 40\n1\n#COPY: a.txt\n\n# ST: 60\n2 # small\n3\n");
    lab.script("task/check/checker", r#"read got <"$3"; if [ $got = 9 ]; then echo 0.5; else echo 1.0; fi"#);
    assert_eq!(scores(&judge(&lab, &[RIGHT, WRONG, "echo 9"])), "100.0 70.0 50.0");

    let parameters = "score_type: GroupMul\nscore_type_parameters: [[20, '00[01]'], [80, '.*']]\n";
    lab.write("task/task.yaml", format!("{STREAMS}{parameters}"));
    assert_eq!(scores(&judge(&lab, &[RIGHT, "tr 1 9", "echo 9"])), "100.0 50.0 10.0");
}

#[test]
fn a_grader_is_built_with_each_solution() {
    let lab = task(STREAMS);
    let grader = "#include <stdio.h>\n#include \"echo.h\"\nint main(void) { putchar(echo(getchar())); }\n";
    lab.write("task/sol/grader.c", grader).write("task/sol/echo.h", "int echo(int);\n");
    lab.write("task/sol/solution.c", "int echo(int c) { return c; }\n");
    lab.write("zero.c", "#include \"echo.h\"\nint echo(int c) { return '0'; }\n");
    assert_eq!(lab.judge(&["verify", "--cases", "task"]).exits(0).verdicts(), "AC");
    assert_eq!(lab.judge(&["run", "zero.c", "--cases", "task"]).cases("verdict"), "AC WA WA WA");
}

#[test]
fn what_cannot_be_judged_is_refused_by_name() {
    let lab = task(STREAMS);
    for (more, phrase) in [
        ("output_only_testcases: '0,1'", "both a program and outputs"),
        ("task_type: Communication", "needs a manager"),
        ("score_type: GroupThreshold\nscore_type_parameters: [[100, 4, 1]]", "GroupThreshold"),
        ("score_type: GroupMin\nscore_type_parameters: [[100, 5]]", "do not fit"),
    ] {
        refuses(&lab, "task.yaml", &format!("{STREAMS}{more}\n"), phrase);
    }
    refuses(&lab, "task.yaml", "n_input: 5\n", "lacks `input/input4.txt`");
    refuses(&lab, "gen/GEN", "1\n2\n", "n_input is 5, but gen/GEN lists 2");
}

#[test]
fn the_older_form_is_read_and_a_refused_task_does_not_close_the_contest() {
    let lab = task(STREAMS);
    std::fs::rename(lab.path("task/task.yaml"), lab.path("echo.yaml")).unwrap();
    std::fs::rename(lab.path("task"), lab.path("echo")).unwrap();
    lab.write("other/task.yaml", "name: other\ntask_type: TwoSteps\n")
        .script("echo.sh", RIGHT)
        .script("other.sh", RIGHT);
    lab.run(&["run", "echo.sh"]).exits(0).says(&["4 of 4", "limit 2.5 s"]);
    lab.run(&["run", "other.sh"]).exits(2).says(&["TwoSteps"]);
    lab.run(&["list"]).exits(2).says(&["CMS layout", "TwoSteps"]);
}

#[test]
fn public_testcases_shows_students_the_outcomes_and_none_of_the_data() {
    let lab = task(&format!("{STREAMS}public_testcases: all\n"));
    lab.write("task/input/input3.txt", "271828\n").write("task/output/output3.txt", "314159\n");
    lab.script("class/s01/echo.sh", RIGHT);
    let shown = |flags: &[&str]| {
        let grade = ["grade", "class", "--cases", "task", "--html", "out", "--gradescope", "one.json"];
        lab.run(&[&grade, flags].concat()).exits(0);
        ["out/students/s01.html", "one.json"].map(|file| lab.read(file))
    };
    for text in shown(&[]) {
        assert!(text.contains("wrong answer") && !text.contains("271828") && !text.contains("314159"), "{text}");
    }
    assert!(shown(&["--public", "input3"]).iter().all(|text| text.contains("314159")));
}
