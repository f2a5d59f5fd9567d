//! The tests of the OSTEP projects.

use crate::lab::{Lab, column};

#[test]
fn each_line_runs_in_a_shell_and_its_output_errors_status_and_file_count() {
    let lab = Lab::new();
    let tests = [
        ("./wcat tests/1.in", "one\n", "", "0"),
        ("./wcat", "", "usage\n", "1"),
        ("echo piped | ./wcat /dev/stdin; ./wcat made > tests-out/3.other", "piped\n", "", "0"),
        ("./wcat made", "stale\n", "stale\n", "0"),
    ];
    for ((run, out, err, rc), number) in tests.into_iter().zip(1..) {
        for (ending, text) in [("run", run), ("out", out), ("err", err), ("rc", rc), ("desc", "what\nit is")] {
            lab.write(&format!("cases/wcat/tests/{number}.{ending}"), text);
        }
    }
    lab.write("cases/wcat/tests/1.in", "one\n").write("cases/wcat/tests/3.other", "x\n");
    lab.write("cases/wcat/tests/3.pre", "echo x > made");
    lab.write("cases/wcat/tests/4.pre", "echo y > made; cat made > tests/4.out 2> tests/4.err");
    let right = "#include <stdio.h>\nint main(int n, char **a) {\n  if (n < 2) return fputs(\"usage\\n\", stderr), 1;\n\
        FILE *f = fopen(a[1], \"r\");\n  for (int c; (c = getc(f)) != EOF;) putchar(c);\n}\n";
    let copies = "#include <stdlib.h>\nint main(void) { return !!system(\"cat tests/1.out\"); }";
    lab.write("a/right.c", right).write("b/quiet.c", right.replace("usage\\n", "usage")).write("c/copies.c", copies);
    lab.write("d/null.c", right.replace("a[1]", "\"absent\""));
    let ran = lab
        .judge(&["run", "a/right.c", "b/quiet.c", "c/copies.c", "d/null.c", "--no-explain"])
        .says(&["what it is", "SIGSEGV"]);
    let verdicts = [0, 1, 2, 3].map(|index| column(&ran.json()["submissions"][index]["cases"], "verdict"));
    assert_eq!(verdicts, ["AC AC AC AC", "AC WA AC AC", "RE WA RE RE", "RE AC RE RE"]);
}
