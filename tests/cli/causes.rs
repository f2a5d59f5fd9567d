//! The cause of a failure, at the student's own line.

use serde_json::Value;

use crate::lab::{Lab, Ran, SUM_C, column, lacks_tool};

/// One case, `2 3`, and a short time limit.
fn lab() -> Lab {
    let lab = Lab::new();
    lab.case("cases/sum/1", "2 3\n", "5\n").write("cases/sum/problem.toml", "public = ['1']\ntime_limit = '0.3s'");
    lab
}

/// `body` is on line 3 and after, and has `a` and `b`.
fn c_with(body: &str) -> String {
    format!("#include <stdio.h>\n#include <stdlib.h>\nint main(void) {{ int a, b; scanf(\"%d %d\", &a, &b); {body} }}")
}

fn causes(ran: &Ran) -> Vec<Value> {
    let first = |work: &Value| work["cases"][0]["cause"].clone();
    ran.json()["submissions"].as_array().unwrap().iter().map(first).collect()
}

/// Each row is a file, its source, and its cause as `KIND:LINE: TEXT`, or the start of that.
fn check(rows: &[(&str, String, &str)]) {
    let lab = lab();
    for (name, source, _) in rows {
        lab.write(name, source);
    }
    let arguments: Vec<&str> = ["run", "-p", "sum"].into_iter().chain(rows.iter().map(|row| row.0)).collect();
    let ran = lab.judge(&arguments);
    for (work, cause) in ran.json()["submissions"].as_array().unwrap().iter().zip(causes(&ran)) {
        let (name, _, expected) = rows.iter().find(|row| work["name"] == row.0).unwrap();
        let text = |field: &str| cause[field].as_str().unwrap_or_default();
        let found = format!("{}:{}: {}", text("kind"), cause["line"], text("text"));
        assert!(found.starts_with(expected) && text("file") == *name, "{name} has {found}");
    }
    assert_eq!(causes(&ran).len(), rows.len());
}

#[test]
fn faults_in_c_are_told_in_plain_words_for_wrong_answers_too() {
    if lacks_tool("addr2line") {
        return;
    }
    let copy = "char s[4], *volatile t = \"longer than the next variable\";\nsprintf(s, \"%s!\", t); puts(s);";
    check(&[
        (
            "index.c",
            c_with("int t[5] = {0};\nprintf(\"x%d\", t[a + b]);"),
            "out-of-bounds:4: Line 4 reads `t[5]`, but `t` has 5 elements.",
        ),
        (
            "block.c",
            c_with("int *p = malloc(8);\np[a] = 1; puts(\"0\");"),
            "out-of-bounds:4: Line 4 writes past the end of a block of 8 bytes. The block was allocated on line 3.",
        ),
        ("copy.c", c_with(copy), "out-of-bounds:4: Line 4 writes past the end of `s`, which has 4 bytes."),
        ("freed.c", c_with("int *p = malloc(8); free(p);\nprintf(\"x%d\", *p);"), "use-after-free:4"),
        ("null.c", c_with("int *volatile p = 0;\nreturn *p;"), "null-pointer:4"),
        ("zero.c", c_with("\nprintf(\"%d\", b / (a - 2));"), "division-by-zero:4"),
        ("big.c", c_with("\nprintf(\"%d\", a * 2000000000);"), "overflow:4: Line 4 computes 2 * 2000000000"),
        ("loop.c", c_with("volatile long n = 0;\nwhile (n < 9e9) {\nn++; }"), "loop:4"),
        ("eof.c", c_with("long n = 0;\nwhile (a && n++ < 1e8) {\nscanf(\"%d\", &a); }"), "waits-for-input:4"),
        (
            "slow.c",
            c_with("volatile long n = 0; while (n < 9e9) { scanf(\"%d\", &a); for (int i = 0; i < 1e9; i++) n++; }"),
            "loop:3",
        ),
        (
            "macro.c",
            c_with("int s[9] = {0}, t[2] = {0};\n#define T t[b]\nprintf(\"x%d\", s[a] + T);"),
            "out-of-bounds:5: Line 5 uses element 3 of an array",
        ),
        (
            "status.c",
            c_with("if (!a) return 2;\nif (b) exit(-1);\nreturn 0;"),
            "exit-status:4: Line 4 ends the program with status 255.",
        ),
    ]);
}

#[test]
fn the_standard_library_of_cpp_names_the_students_line() {
    if lacks_tool("g++") || lacks_tool("addr2line") {
        return;
    }
    let with = |body: &str| format!("#include <vector>\nint main(int n, char **) {{ std::vector<int> v(1);\n{body} }}");
    check(&[
        ("index.cpp", with("v[n] = 1;"), "out-of-bounds:3: Line 3 uses `v[n]` outside its container"),
        ("at.cpp", with("v.at(n) = 1;"), "exception:3: Line 3 throws std::out_of_range"),
    ]);
}

#[test]
fn a_value_that_was_never_set_is_found_and_its_warning_is_shown() {
    if lacks_tool("valgrind") {
        return;
    }
    let lab = lab();
    lab.write("sum.c", c_with("int s; while (a--) s += b;\nprintf(\"x%d\", s);"));
    lab.run(&["run", "sum.c"]).says(&["sum.c:4 uses a value that was never set", "may be used uninitialized"]);
    lab.write("sum.c", c_with("puts(\"x\");\nchar s; while (a--) s += b;\nprintf(\"%c\", s);"));
    lab.run(&["run", "sum.c"]).says(&["The program prints a value that was never set"]);
}

#[test]
fn exceptions_and_endless_loops_have_a_line_in_each_language() {
    let java = |name: &str, body: &str| format!("class {name} {{ public static void main(String[] a) {{\n{body} }} }}");
    let rows = [
        ("python3", "raise.py", "import json\njson.loads('')".into(), "exception:2: Line 2 raises JSONDecodeError"),
        ("python3", "status.py", "import sys\nsys.exit(3)".into(), "exit-status:2"),
        (
            "python3",
            "calls.py",
            "def f(n):\n    return n < 2 or f(n - 1) + f(n - 2)\nwhile input():\n    f(36)".into(),
            "loop:2: Line 2 is part of a recursion",
        ),
        ("python3", "deep.py", "def f():\n    f()\nf()".into(), "stack-overflow:2"),
        ("python3", "loop.py", "n = 0\nwhile n < 1e8:\n    n += 1".into(), "loop:2"),
        ("javac", "Raise.java", java("Raise", "Integer.parseInt(\"x\");"), "exception:2: Line 2 raises NumberFormat"),
        (
            "javac",
            "Loop.java",
            java("Loop", "long n = 0, x = 1; while (n++ < 4e9 && x != 0)\nx = x * 3 | 1;"),
            "loop:2",
        ),
        ("node", "raise.js", "let a = null;\na.x;".into(), "exception:2: Line 2 raises TypeError"),
        ("ruby", "raise.rb", "a = nil\na + 1".into(), "exception:2: Line 2 raises NoMethodError"),
        ("rustc", "raise.rs", "fn main() {\n\"x\".parse::<u8>().unwrap(); }".into(), "exception:2: Line 2 panics"),
        ("go", "raise.go", "package main\nfunc main() { var a []int\n_ = a[1] }".into(), "exception:3: Line 3 panics"),
        (
            "mcs",
            "raise.cs",
            "class P { static void Main() {\nint.Parse(\"x\"); } }".into(),
            "exception:2: Line 2 raises",
        ),
    ];
    let present = rows.into_iter().filter(|row| !lacks_tool(row.0));
    let rows: Vec<_> = present.map(|(_, name, source, cause)| (name, source, cause)).collect();
    if !rows.is_empty() {
        check(&rows);
    }
}

#[test]
fn a_cause_changes_no_result_and_follows_the_source() {
    let lab = lab();

    lab.write("class/s01/sum.c", c_with("int t[5] = {0};\nprintf(\"x%d\", t[a + b]);"));
    let plain = lab.judge(&["grade", "class", "--no-explain"]);
    let explained = lab.judge(&["grade", "class"]);
    assert_eq!((&causes(&plain)[0], &causes(&explained)[0]["line"]), (&Value::Null, &4.into()));
    for field in ["verdict", "score", "cpu_ms", "memory_kib", "message"] {
        assert_eq!(plain.cases(field), explained.cases(field));
    }
    assert_eq!(causes(&lab.judge(&["grade", "class"])), causes(&explained));

    lab.write("class/s01/sum.c", c_with("int t[5] = {0};\n\nprintf(\"x%d\", t[a + b]);"));
    assert_eq!(causes(&lab.judge(&["grade", "class"]))[0]["line"], 5);
}

#[test]
fn debug_finds_what_passes_by_luck_and_the_verdict_stands() {
    let lab = lab();
    lab.write("class/s01/sum.c", SUM_C)
        .write("class/s02/sum.c", c_with("volatile int t[5] = {0};\nprintf(\"%d\", a + b + 0 * t[a + b]);"));
    assert_eq!(causes(&lab.judge(&["grade", "class"])), [Value::Null, Value::Null]);
    let ran = lab.judge(&["grade", "class", "--debug"]);
    let kinds = column(&causes(&ran).into(), "kind");
    assert_eq!((ran.verdicts().as_str(), kinds.as_str()), ("AC AC", "null out-of-bounds"));
    for command in [["grade", "class", "--debug"], ["run", "class/s02/sum.c", "--debug"]] {
        lab.run(&command).exits(0).says(&["only by luck", "sum.c:4 reads `t[5]`"]);
    }
}

#[test]
fn no_line_is_named_where_two_may_have_ended_the_program() {
    let lab = lab();
    lab.write("two.c", c_with("if (!a) return 1;\nreturn b - a;"))
        .write("macro.c", c_with("\n#define STOP exit(1)\nif (a) STOP;\nreturn 1;"));
    let ran = lab.judge(&["run", "two.c", "macro.c", "-p", "sum"]);
    assert_eq!((ran.verdicts().as_str(), causes(&ran)), ("RE RE", vec![Value::Null; 2]));
    lab.run(&["run", "two.c", "-p", "sum", "--debug"]).says(&["--case 1 --debug"]);
}

#[test]
fn a_compile_error_is_its_first_error_at_its_line() {
    let lab = lab();
    lab.write("sum.c", c_with("\nreturn first;\nreturn second;"));
    let brief = lab.run(&["run", "sum.c"]).says(&["sum.c:4: ", "4 | return first;"]);
    assert!(!brief.stdout.contains("second"));
    lab.run(&["run", "sum.c", "-v"]).says(&["second"]);
}

#[test]
fn gradescope_tells_only_the_kind_and_the_line_of_a_hidden_cases_cause() {
    if lacks_tool("python3") {
        return;
    }
    let lab = lab();
    lab.case("cases/sum/2", "48151 62342\n", "110493\n");
    lab.write("c/sum.c", c_with("int t[1] = {0};\nprintf(\"x%d\", t[a]);"));
    lab.write("python/sum.py", "a, b = input().split()\nraise type('E' + a, (Exception,), {})(b)");
    for (folder, public, hidden) in [
        ("c", "sum.c:4 reads `t[2]`", "an access out of bounds at sum.c:4"),
        ("python", "sum.py:2 raises E2: 3", "an uncaught exception or a failed assertion at sum.py:2"),
    ] {
        let ran = lab.run(&["run", folder, "-p", "sum", "--gradescope", "-"]).says(&[public, hidden]);
        assert!(["48151", "62342", "110493"].iter().all(|value| !ran.stdout.contains(value)), "{}", ran.stdout);
    }
}

#[test]
fn what_c_had_printed_before_it_crashed_or_hung_is_recovered_from_its_buffer() {
    let lab = lab();
    lab.write("crash.c", c_with("printf(\"read %d\\n\", b); int *volatile p = 0;\nreturn *p;"));
    lab.write("hang.c", c_with("printf(\"got %d\\n\", a);\nfor (volatile long n = 0; n < 4e9; n++) {}"));
    lab.run(&["run", "-p", "sum", "crash.c", "hang.c"]).says(&["read 3", "crash.c:4 uses", "got 2", "hang.c:4 begins"]);
}

#[test]
fn a_hidden_value_cannot_pose_as_a_line() {
    if lacks_tool("python3") {
        return;
    }
    let lab = lab();
    lab.case("cases/sum/2", "48151 1\n", "48152\n");
    lab.write("sum.py", "a = int(input().split()[0])\nexec(compile('\\n' * (a - 1) + '1 / 0', __file__, 'exec'))");
    assert!(!lab.run(&["run", "sum.py", "--gradescope", "-"]).says(&["at sum.py:2"]).stdout.contains("48151"));
}
