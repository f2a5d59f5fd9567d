//! What a program may try in order to pass `memory` or `warnings` without deserving it.

use crate::lab::{Lab, column, lacks_tool};

fn program(before: &str, body: &str) -> String {
    format!(
        "#include <stdio.h>\n#include <stdlib.h>\n#include <unistd.h>\n{before}
int main(void) {{ int a, b; scanf(\"%d %d\", &a, &b); printf(\"%d\\n\", a + b); fflush(stdout);\n{body}\n}}"
    )
}

#[test]
fn only_a_program_that_is_shown_clean_earns_the_points() {
    if lacks_tool("valgrind") {
        return;
    }
    let lab = Lab::new();
    lab.case("cases/sum/1", "1 2\n", "3\n")
        .write("cases/sum/problem.toml", "[[check]]\nname = 'm'\npoints = 1\nmemory = true");
    let lose = "void lose(void) { char *p = malloc(9); p[0] = 0; p = 0; }";
    let rows = [
        ("char *kept;", "kept = malloc(9); int large[1000000]; large[a] = 1; _exit(large[a] - 1);", "true", ""),
        (lose, "lose(); puts(\"\"); _exit(0);", "false", "a memory leak at sum.c:4"),
        (&format!("{lose} int __lsan_is_turned_off(void) {{ return 1; }}"), "lose();", "false", "a memory leak"),
        ("", "int *p = malloc(8); if (p[1] == 77) puts(\"\"); free(p);", "false", "never set at sum.c:6"),
        ("", "close(2); volatile int t[2]; t[b] = 1;", "false", "closed standard error"),
        ("__attribute__((no_sanitize(\"address\")))", "", "null", "sum.c:4 has `no_sanitize`"),
    ];
    for ((before, body, ..), student) in rows.iter().zip(1..) {
        lab.write(&format!("class/s{student}/sum.c"), program(before, body));
    }
    let results = lab.judge(&["grade", "class"]).exits(1).json();
    for (work, (_, body, passed, words)) in results["submissions"].as_array().unwrap().iter().zip(rows) {
        let told = format!("{body}: {}", work["checks"]);
        assert_eq!((column(&work["checks"], "passed").as_str(), &work["verdict"]), (passed, &"AC".into()), "{told}");
        assert!(column(&work["checks"], "message").contains(words), "{told}");
    }
}

#[test]
fn a_time_out_under_the_sanitizer_is_no_pass() {
    let lab = Lab::with_sum();
    lab.case("cases/sum/3", "300 400\n", "700\n");
    lab.write("cases/sum/problem.toml", "time_limit = '200ms'\n[[check]]\nname = 'm'\npoints = 1\nmemory = true");
    let slow =
        |when: &str| format!("#ifndef __OPTIMIZE__\nwhile ({when}) {{}}\n#endif\nchar *p = malloc(9); *p = 0; p = 0;");
    lab.write("class/s1/sum.c", program("", &slow("a < 300"))).write("class/s2/sum.c", program("", &slow("1")));
    let ran = lab.judge(&["grade", "class"]).exits(2).says(&["a memory leak", "no case ran to its end"]);
    assert_eq!((ran.verdicts(), column(&ran.json()["submissions"], "score")), ("AC JE".into(), "100.0 null".into()));
}

#[test]
fn a_silenced_warning_goes_to_the_teacher_and_a_sample_worth_nothing_earns_no_check() {
    let lab = Lab::with_sum();
    let checks = "[[check]]\nname = 'w'\npoints = 10\nwarnings = 0\ngate = true\n[[check]]\nname = 'style'\npoints = 5\nmanual = true";
    lab.write("cases/sum/problem.toml", format!("[[case]]\nname = '1'\npoints = 0\n{checks}"));
    lab.write("class/s1/sum.c", program("#pragma GCC diagnostic ignored \"-Wunused-variable\"", "int idle;"));
    lab.write("class/s2/sum.c", "#include <stdio.h>\nint main(void) { puts(\"3\"); }")
        .write("class/s3/sum.c", "int main(");
    lab.write("marks.csv", "student,check,points\ns1,style,1\ns2,style,2\ns3,style,3\n");
    let ran =
        lab.judge(&["grade", "class", "--marks", "marks.csv"]).exits(1).says(&["sum.c:4 has `GCC diagnostic ignored`"]);
    assert_eq!(
        (ran.verdicts(), column(&ran.json()["submissions"], "score")),
        ("AC WA CE".into(), "null 2.0 3.0".into())
    );
}

#[test]
fn a_bad_pointer_or_an_abort_is_told_with_its_true_reason() {
    let lab = Lab::new();
    lab.case("cases/sum/1", "1 2\n3", "3\n");
    let rows = [
        ("int t[100]; free(t);", "Line 6 frees memory that did not come from `malloc`"),
        ("int n = 0; scanf(\"%d\", n);", "Line 6 gives `scanf` a value where `%d` needs an address"),
        ("abort();", "Line 6 calls `abort`"),
    ];
    for ((body, _), student) in rows.iter().zip(1..) {
        lab.write(&format!("class/s{student}/sum.c"), program("", body));
    }
    lab.judge(&["grade", "class"]).says(&rows.map(|(_, words)| words));
}
