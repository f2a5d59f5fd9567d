//! Hints name the kind of a mistake, and stay silent when unsure.

use crate::lab::{Lab, lacks_tool};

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
        let results = lab.write(name, source).judge(&["run", name]).exits(1).json();
        let work = &results["submissions"][0];
        let holder = if work["verdict"] == "CE" { work } else { &work["cases"][0] };
        assert!(holder["hint"].to_string().contains(hint), "{name}: {holder}");
    }
    lab.run(&["run", "pasted.c"]).says(&["pasted.c:3 has a"]);
}
