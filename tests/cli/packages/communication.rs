//! CMS's communication tasks.

use super::{judge, scores};
use crate::confinement::rig::{ONE_PER_TIER, rigs};
use crate::lab::Lab;

fn task(lab: &Lab, settings: &str, manager: &str) {
    lab.write("task/task.yaml", format!("name: task\ntime_limit: 0.2\nn_input: 1\n{settings}"));
    lab.write("task/input/input0.txt", "21\n").script("task/check/manager", manager);
}

#[test]
fn a_manager_talks_to_the_standard_streams() {
    // It closes its pipe to end the program's input.
    let manager = r#"exec 3>$2 4<$1; cat >&3; exec 3>&-; read said <&4
case $said in 42) echo 1;; 41) echo 0.5;; fail) exit 1;; *) echo 0; echo translate:wrong >&2;; esac"#;
    let lab = Lab::new();
    task(&lab, "", manager);
    let programs =
        ["echo $(($(cat) * 2))", "echo 41", "true", "kill -SEGV $$", "exec sleep 9", "exec yes", "echo fail"];
    let ran = judge(&lab, &programs);
    assert_eq!([ran.verdicts(), scores(&ran)], ["AC PC WA RE TLE WA JE", "100.0 50.0 0.0 0.0 0.0 0.0 null"]);
}

#[test]
fn copies_of_a_program_share_nothing_but_what_the_manager_passes_on() {
    let manager = r#"exec 3>$2 4<$1 5>$4 6<$3; cat input.txt >&3; read code <&4; echo $code | tr -d 0-9 >&5; read said <&6
if [ "$said" = 21 ]; then echo 1; else echo 0; fi"#;

    let talk = |first: &str, second: &str| {
        format!("exec 3<$1 4>$2; echo noise; read word <&3; if [ $3 = 0 ]; then {first}; else {second}; fi >&4")
    };
    for rig in rigs(&ONE_PER_TIER) {
        let lab = &rig.lab;
        task(lab, "num_processes: 2\nuser_io: fifo_io\n", manager);
        lab.script("right.sh", &talk("echo $word | tr 0-9 a-j", "echo $word | tr a-j 0-9"));
        lab.script("by_file.sh", &talk("echo $word >$TMPDIR/kept; echo x", "cat $TMPDIR/kept || true"));
        lab.script("never_opens.sh", "true").script("second_fails.sh", &talk("echo x", "exit 3"));
        let ran = rig.judge(&["run", "--cases", "task", "right.sh", "by_file.sh", "never_opens.sh", "second_fails.sh"]);
        assert_eq!(ran.verdicts(), "AC WA WA RE", "{rig}: {}", ran.stdout);
    }
}

#[test]
fn a_stub_is_built_with_each_solution_and_opens_the_pipes() {
    let lab = Lab::new();
    task(&lab, "", "exec 3>$2 4<$1; cat >&3; read said <&4; [ $said = 42 ] && echo 1 || echo 0");
    let stub = r#"#include <stdio.h>
int twice(int);
int main(int count, char **pipes) {
    FILE *from = fopen(pipes[1], "r"), *to = fopen(pipes[2], "w");
    int number;
    return fscanf(from, "%d", &number) != 1 || fprintf(to, "%d\n", twice(number)) < 0;
}
"#;
    lab.write("task/sol/stub.c", stub).write("task/sol/solution.c", "int twice(int number) { return 2 * number; }\n");
    assert_eq!(lab.judge(&["verify", "--cases", "task"]).exits(0).verdicts(), "AC");
}
