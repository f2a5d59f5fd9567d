//! Neither chance, nor a pause, nor a shortcut of the build changes a score.

use std::process::Stdio;
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process};

use crate::lab::{Lab, SUM_C, eventually, lacks_tool};

#[test]
fn addresses_are_the_same_in_every_run() {
    let lab = Lab::with_sum();
    let source =
        "#include <stdio.h>\n#include <stdlib.h>\nint main(void) { int n; printf(\"%p %p %p\", &n, malloc(1), puts); }";
    lab.write("sum.c", source);
    let printed = || lab.judge(&["run", "sum.c", "--fresh", "--no-explain"]).cases("message");
    let first = printed();
    assert!(first.contains("0x"), "{first}");
    assert_eq!(first, printed());
}

#[test]
fn a_paused_grader_costs_no_time_out() {
    let lab = Lab::new();
    lab.case("cases/long/1", "", "y\n".repeat(100_000));
    lab.write("cases/long/problem.toml", "time_limit = '100ms'\nprocesses = 8");
    let (started, go) = (lab.path("started"), lab.path("go"));
    let wait = format!("while [ ! -e {} ]; do sleep 0.1; done", go.display());
    lab.script("long.sh", &format!(": > {}; {wait}; yes | head -n 100000", started.display()));
    let grader = lab.command(&["run", "long.sh", "--sandbox", "off"]).stdout(Stdio::piped()).spawn().unwrap();
    eventually("the program starts", 60, || started.exists());
    kill_process(Pid::from_child(&grader), Signal::STOP).unwrap();
    lab.write("go", "");
    // That is past the 1.2 s for which a program may sit still.
    std::thread::sleep(Duration::from_secs(2));
    kill_process(Pid::from_child(&grader), Signal::CONT).unwrap();
    let output = grader.wait_with_output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stdout));
}

#[test]
fn an_own_header_does_not_hide_the_systems_and_the_usual_linker_decides() {
    let lab = Lab::with_sum();
    let using = |header: &str| {
        format!("#include <pthread.h>\n#include {header}\n{}", SUM_C.replace("a + b", "a + b + NOTHING"))
    };
    lab.write("class/s1/sum.c", using("\"time.h\"")).write("class/s1/time.h", "#define NOTHING 0\n");
    lab.write("class/s2/src/sum.c", using("\"time.h\"")).write("class/s2/include/time.h", "#define NOTHING 0\n");
    lab.write("class/s3/sum.c", using("<mine.h>")).write("class/s3/include/mine.h", "#define NOTHING 0\n");
    lab.write("class/s4/sum.c", format!("int malloc;\n{SUM_C}"));
    lab.write("class/s5/sum.c", format!("__asm__(\".comm malloc, 8\");\n{SUM_C}"));
    let verdicts = lab.judge(&["grade", "class", "--no-explain"]).verdicts();
    assert!(verdicts.starts_with("AC AC AC"), "{verdicts}");
    lab.write("ojgrade.toml", "[language.c]\nflags = ['-fuse-ld=bfd']");
    assert_eq!(verdicts, lab.judge(&["grade", "class", "--no-explain"]).verdicts());
}

#[test]
fn a_reference_whose_output_changes_fails_nobody() {
    if lacks_tool("python3") {
        return;
    }
    let lab = Lab::new();
    let random = "import random\nprint(random.randint(1, 10**9))";
    let seeded = "#include <stdio.h>\n#include <stdlib.h>\n#include <time.h>\nint main() { srand(time(0)); printf(\"%d\", rand()); }";
    lab.write("reference/dice/a.py", random)
        .write("reference/clock/a.c", seeded)
        .script("reference/fixed/a.sh", "echo 1");
    for problem in ["clock", "dice", "fixed"] {
        lab.write(&format!("cases/{problem}/1.in"), "").write(&format!("class/s1/{problem}.py"), random);
    }
    assert_eq!(lab.judge(&["grade", "class"]).exits(2).says(&["changes from run to run"]).verdicts(), "JE JE WA");
    lab.run(&["answers", "-p", "dice"]).exits(2).says(&["changes from run to run"]);
    assert!(!lab.path("cases/dice/1.out").exists());
}
