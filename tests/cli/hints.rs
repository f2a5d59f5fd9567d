//! Hints name the kind of a mistake, and stay silent when unsure.

use crate::lab::{Lab, SUM_C, lacks_tool};

#[test]
fn a_wrong_output_gets_the_hint_for_its_kind_or_none() {
    let rows = [
        ("YES", "yes", "letter case"),
        ("1 2", "12", "whitespace"),
        ("1\n2", "2\n1", "order"),
        ("0.333333", "0.33", "precision"),
        ("3", "Enter n: 3", "among extra text"),
        ("#1 4", "size = 5\n#1 4", "among extra text"),
        ("1\n2", "1", "stops early"),
        ("1", "", "printed nothing"),
        ("#1 4\n#2 5", "4\n5", "#t prefix"),
        ("4000000000", "-294967296", "32-bit"),
        ("Total: 5", "Total : 5", "whitespace"),
        ("caf\u{e9}", "cafe\u{301}", "has a combining accent (U+0301)"),
        ("cafe\u{301}", "caf\u{e9}", "lacks a combining accent (U+0301)"),
        ("3", "3\0", "a NUL (U+0000)"),
        ("it's", "it\u{2019}s", "a curly quote (U+2019)"),
        ("0.00", "-0.00", "negative zero"),
        ("(0.0, 1.5)", "(-0.0, 1.5)", "negative zero"),
        ("Enter n: 3", "Please give a number> 3", "only the prompts differ"),
        ("Enter n: 3", "My own prompt:\nEnter n: 3", "only the text that the task asks for"),
        ("Enter n: 3", "Please give a number> 4", "null"),
        ("Sum: 3", "Product: 3", "null"),
        ("12", "1 2", "null"),
        ("1.50", "01.50", "null"),
        ("3", "4\0", "null"),
        ("3", "4", "null"),
        ("YES\nNO", "NO\nYES", "null"),
        ("1000000.5", "1000001.5", "null"),
        ("3", "1\n2\n3", "null"),
        ("3", "Enter n: 13", "null"),
        ("YES", "NO\nYES", "null"),
        ("0.35", "0.36", "null"),
        ("4000000000", "7", "null"),
    ];
    let lab = Lab::new();
    for (index, (answer, output, _)) in rows.iter().enumerate() {
        lab.case(&format!("cases/echo/{index}"), format!("{output}\n"), format!("{answer}\n"));
    }
    let results = lab.script("echo.sh", "cat").judge(&["run", "echo.sh"]).exits(1).json();
    for (index, (_, output, hint)) in rows.iter().enumerate() {
        let case = &results["submissions"][0]["cases"][index];
        assert!(case["verdict"] == "WA" && case["hint"].to_string().contains(hint), "{output}: {case}");
    }
}

#[test]
fn a_program_gets_the_hint_for_its_fault_or_none() {
    if lacks_tool("python3") || lacks_tool("javac") {
        return;
    }
    let java = "class Main {\npublic static void main(String[] a) {\nSystem.out.println(a[1]); } }";
    let rows = [
        ("same.py", "print(7)", "same for every input"),
        ("varies.py", "print(input()[0])", "null"),
        ("index.py", "def f():\n    return [][0]\nf()", "IndexError at index.py:2"),
        ("deep.py", "def f(): f()\nf()", "stack overflow"),
        ("deep.c", "int f(volatile int n) { return f(n + 1) + n; }\nint main() { return f(0); }", "stack overflow"),
        ("deep.rs", "fn f(n: &u8) { f(std::hint::black_box(&{ *n })) }\nfn main() { f(&0) }", "stack overflow"),
        ("Deep.java", "class Deep { public static void main(String[] a) { main(a); } }", "stack overflow"),
        (
            "Heap.java",
            "class Heap { public static void main(String[] a) { a = new String[1 << 28]; } }",
            "OutOfMemoryError",
        ),
        (
            "heap.c",
            "char a[1 << 27];\nint main() { for (volatile char *p = a; p < a + sizeof a; p++) *p = 1; }",
            "null",
        ),
        ("quoted.c", "int main() {\nputs(\u{201c}3\u{201d}); }", "quoted.c:2 has a curly"),
        ("file.py", "open('input.txt')", "input_file"),
        ("comment.py", "# open('input.txt')\nprint(input()[0])", "null"),
        ("file.c", "#include <stdio.h>\nint main() { freopen(\"input.txt\", \"r\", stdin); }", "input_file"),
        ("unused.c", "void f() { freopen(\"input.txt\", \"r\", 0); }\nint main() { putchar(getchar()); }", "null"),
        ("Main.java", java, "ArrayIndexOutOfBoundsException at Main.java:3"),
        ("panic.rs", "fn main() {\nVec::<u8>::new().pop().unwrap(); }", "panic (unwrap()) at panic.rs:2"),
        ("pasted.c", "// \u{201c}\nint main() {\n\u{a0}return 0; }", "pasted.c:3 has a no-break space (U+00A0)"),
        ("broken.c", "char *s = \"\u{a0}\"; oops", "null"),
    ];
    let lab = Lab::with_sum();
    lab.case("cases/sum/3", "4 5\n", "9\n").write("cases/sum/problem.toml", "memory_limit = \"64MiB\"\n");
    for (name, source, hint) in rows {
        let results = lab.write(name, source).judge(&["run", name, "--no-explain"]).exits(1).json();
        let work = &results["submissions"][0];
        let holder = if work["verdict"] == "CE" { work } else { &work["cases"][0] };
        assert!(holder["hint"].to_string().contains(hint), "{name}: {holder}");
    }
    lab.run(&["run", "pasted.c"]).says(&["pasted.c:3 has a"]);
}

#[test]
fn a_run_that_fails_after_or_without_its_output_is_told_why() {
    if lacks_tool("python3") || lacks_tool("javac") || lacks_tool("g++") {
        return;
    }
    let python = "print(sum(map(int, input().split())))\n";
    let java = |name: &str, main: &str| {
        let read = "static int read() { return new java.util.Scanner(System.in).nextInt(); }";
        format!("class {name} {{ {read}\npublic static void main(String[] a) {{ {main} }} }}")
    };
    let void_main = SUM_C.replace("int main", "void main");
    let rows: [(&str, String, &[&str]); 10] = [
        ("enter.py", format!("{python}input()"), &["the output is right", "past the end of the input", "enter.py:2"]),
        ("crash.py", format!("{python}1 / 0"), &["the output is right", "ZeroDivisionError"]),
        ("status.py", format!("{python}exit(3)"), &["the output is right", "`status = "]),
        ("wrong.py", "print(7)\nexit(3)".into(), &["null"]),
        ("void.c", void_main, &["the output is right", "`status = ", "`dialect = "]),
        ("secure.c", SUM_C.replace("scanf", "scanf_s"), &["`scanf_s`", "`dialect = "]),
        ("conio.c", format!("#include <conio.h>\n{SUM_C}"), &["`conio.h`", "`dialect = "]),
        ("typo.c", SUM_C.replace("scanf", "scan_s"), &["null"]),
        ("Twice.java", java("Twice", "System.out.println(read() + read());"), &["make one Scanner"]),
        (
            "Once.java",
            java(
                "Once",
                "System.in.markSupported(); skip(); read(); } static void skip() { try { System.in.readAllBytes(); } catch (Exception e) {}",
            ),
            &["NoSuchElementException at"],
        ),
    ];
    let lab = Lab::new();
    lab.case("cases/sum/1", "1 2\n", "3\n");
    let names: Vec<&str> = rows.iter().map(|(name, ..)| *name).collect();
    for (name, source, _) in &rows {
        lab.write(name, source);
    }
    let results = lab.judge(&[&["run", "--no-explain"], &names[..]].concat()).exits(1).json();
    for (work, (name, _, phrases)) in results["submissions"].as_array().unwrap().iter().zip(&rows) {
        let holder = if work["verdict"] == "CE" { work } else { &work["cases"][0] };
        assert!(phrases.iter().all(|phrase| holder["hint"].to_string().contains(phrase)), "{name}: {holder}");
    }

    lab.write("lacks.cpp", "int f(int a) {\na++;\n}\nint main() { f(1); }");
    lab.run(&["run", "lacks.cpp"]).exits(1).says(&["lacks.cpp:3: no return statement"]);
}

#[test]
fn a_crash_shows_what_was_printed_and_the_programs_own_part_of_a_long_trace() {
    if lacks_tool("python3") {
        return;
    }
    let source = "for i in range(30): print('step', i)\nimport copy\nclass A:\n    __reduce_ex__ = 7\ncopy.deepcopy([[[[[[[A()]]]]]]])\n";
    let lab = Lab::with_sum();
    lab.write("deep.py", source).run(&["run", "deep.py"]).exits(1).says(&[
        "step 0",
        "step 29",
        "deep.py\", line 5",
        "copy.deepcopy([[",
        "TypeError",
    ]);
    lab.script("endless.sh", "echo begun; while :; do :; done");
    let ran = lab.judge(&["run", "endless.sh", "--case", "1", "--time-limit", "50ms"]);
    assert_eq!((ran.cases("verdict").as_str(), ran.cases("output_preview").as_str()), ("TLE", "begun\n"));
}

#[test]
fn a_diff_marks_no_line_that_both_texts_have() {
    let (lab, lines) = (Lab::new(), "a\nb\nc\nd\ne\nf\ng\nh\ni\n");
    let rows = [
        (lines.replace("d\n", "extra\nd\n"), vec!["+ extra"]),
        (lines.replace("d\n", ""), vec!["- d"]),
        (lines.replace("c\nd\n", "\nc\nx\n"), vec!["- d", "+ x"]),
    ];
    for (output, marked) in rows {
        let ran = lab.case("cases/echo/1", &output, lines).script("echo.sh", "cat").run(&["run", "echo.sh"]).exits(1);
        let diff = ran.stdout.lines().skip_while(|line| !line.contains("- expected")).skip(1);
        let diff = diff.take_while(|line| line.starts_with("      "));
        let found: Vec<&str> = diff.filter_map(|line| Some(&line[line.find(['+', '-'])?..])).collect();
        assert_eq!(found, marked, "{}", ran.stdout);
    }
}

/// Each student's program prints `format` with the sum in it.
fn class_printing(answer: &str, formats: &[&str]) -> Lab {
    let lab = Lab::new();
    for (input, sum) in [("1 2", "3"), ("20 22", "42")] {
        lab.case(&format!("cases/sum/{sum}"), format!("{input}\n"), format!("{}\n", answer.replace("%s", sum)));
    }
    for (index, format) in formats.iter().enumerate() {
        lab.script(&format!("class/s{index}/sum.sh"), &format!("read a b; printf '{format}\\n' $((a + b))"));
    }
    lab
}

#[test]
fn the_teacher_is_told_a_setting_that_accepts_just_the_students_it_names() {
    let rows: [(&str, [&str; 3], &str); 6] = [
        ("Total: %s", ["Total : %s", "Total:%s", "Total : 1%s"], "ignore_whitespace = true"),
        ("Total: %s", ["total: %s", "TOTAL: %s", "total: 3%.0s"], "ignore_case = true"),
        ("%s.3333", ["%s.33", "%s.333", "%s.5"], "abs_tolerance = 0.01"),
        ("%s", ["Two numbers: %s", "The sum is %s", "Two numbers: 1%s"], "mode = \"contains\""),
        ("Enter 2 numbers> %s", ["Please type: %s", "Enter a and b: %s", "Enter a and b: 1%s"], "extract = "),
        ("Sum: %s", ["Total %s", "It is %s.", "Total 1%s"], "mode = \"numbers\""),
    ];
    for (answer, formats, setting) in rows {
        let lab = class_printing(answer, &formats);
        let told = lab.run(&["grade", "class"]).says(&["2 students fail only through", "(s0, s1)", setting]).stdout;
        let line = told.lines().find(|line| line.contains("under [compare]")).unwrap();
        let settings: Vec<&str> = line.split('`').skip(1).step_by(2).collect();
        lab.write("cases/sum/problem.toml", format!("[compare]\n{}\n", settings.join("\n")));
        assert_eq!(lab.judge(&["grade", "class"]).verdicts(), "AC AC WA", "{line}");
    }
}

#[test]
fn the_setting_survives_the_cache_and_shards_and_is_never_one_that_an_answer_rules_out() {
    let lab = class_printing("Sum: %s", &["Total %s", "It is %s."]);
    let told = ["2 students fail only through", "mode = \"numbers\""];
    for shard in ["1", "2"] {
        lab.run(&["grade", "class", "--shard", &format!("{shard}/2"), "--json", &format!("{shard}.json")]);
    }
    lab.run(&["report", "1.json", "2.json", "--html", "pages"]).says(&told);
    assert!(lab.read("pages/index.html").contains(told[0]));
    lab.run(&["grade", "class"]).says(&told).says(&["4 reused"]);

    lab.case("cases/sum/none", "\n", "nothing\n");
    for student in ["s0", "s1"] {
        lab.script(&format!("class/{student}/sum.sh"), "read a b; [ $a ] && echo Total $((a + b)) || echo nothing");
    }
    assert!(!lab.run(&["grade", "class"]).stdout.contains("[compare]"));
}

#[test]
fn the_teacher_has_to_say_whether_the_layout_of_a_drawing_counts() {
    let lab = Lab::new();
    lab.case("cases/tree/1", "2\n", " *\n***\n").case("cases/tree/2", "2 \n", " *\n***\n");
    lab.script("class/s01/tree.sh", "echo '*'; echo '***'");
    lab.run(&["grade", "class"]).exits(2).says(&["drawings", "mode = \"lines\""]);
    let ran = lab.write("cases/tree/problem.toml", "[compare]\nmode = 'tokens'\n").judge(&["grade", "class"]);
    assert_eq!((ran.verdicts().as_str(), ran.json()["warnings"].to_string().matches("lines").count()), ("AC", 1));
    let ran = lab.write("cases/tree/problem.toml", "[compare]\nmode = 'lines'\n").judge(&["grade", "class"]);
    assert_eq!((ran.verdicts().as_str(), ran.json()["warnings"].to_string().as_str()), ("WA", "[]"));
}

#[test]
fn students_fail_in_the_same_way_only_for_the_same_reason() {
    if lacks_tool("python3") {
        return;
    }
    let lab = Lab::with_sum();
    let programs = [
        ("s01/sum.py", "print([][0])"),
        ("s02/sum.py", "a = input().split()\nprint(a[2])"),
        ("s03/sum.py", "int('<b>')"),
        ("s04/sum.c", "int main() { return a; }"),
        ("s05/sum.c", "\nint main() { return b; }"),
        ("s06/sum.c", "int main() { volatile int *volatile p = 0; return *p; }"),
        ("s07/sum.c", "int main() { volatile int n = 0, m = 5; return m / n; }"),
    ];
    for (name, source) in programs {
        lab.write(&format!("class/{name}"), source);
    }
    let ran = lab.run(&["grade", "class", "--html", "pages"]).says(&[
        "in the same way (s01, s02)",
        "2 students: a crash: IndexError: list index out of range, failing every case (such as s01, sum.py:1)",
        "2 students: it does not compile: ",
    ]);
    assert_eq!(ran.stdout.matches("in the same way").count(), 1, "{}", ran.stdout);
    let page = lab.read("pages/index.html");
    assert!(page.contains("Commonest mistakes") && page.contains("s03</a>, sum.py:1") && !page.contains("'<b>"));
}

#[test]
fn a_method_that_lists_gained_in_java_21_builds_or_is_named_as_such() {
    if lacks_tool("javac") {
        return;
    }
    let lab = Lab::new();
    let source =
        "class A { public static void main(String[] a) { System.out.println(java.util.List.of(1, 2).getLast()); } }";
    lab.case("cases/p/1", "\n", "2\n").write("A.java", source).write("B.java", source.replace("getLast", "getEnd"));
    let ran = lab.judge(&["run", "A.java"]);
    assert!(ran.verdicts() == "AC" || ran.stdout.contains("getLast() only from Java 21"), "{}", ran.stdout);
    assert!(!lab.judge(&["run", "B.java"]).exits(1).stdout.contains("Java 21"));
}
