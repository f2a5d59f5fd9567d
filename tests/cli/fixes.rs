//! `--fix`: the edit that it finds, and the edits that it must not take for a fix.

use serde_json::Value;

use crate::lab::{Lab, Ran, column, lacks_tool};

const REFERENCE: &str = "#include <stdio.h>\nint main(void) {\n    int n, x, sum = 0;\n    scanf(\"%d\", &n);\n    \
    for (int i = 0; i < n; i++) {\n        scanf(\"%d\", &x);\n        if (x > 0) sum += x;\n    }\n    \
    printf(\"Sum: %d\\n\", sum);\n}\n";

/// The sum of the positive numbers.
fn lab() -> Lab {
    let lab = Lab::new();
    lab.write("reference/sum/sum.c", REFERENCE).write("cases/sum/problem.toml", "time_limit = '500ms'\n");
    lab.case("cases/sum/1", "3\n1 2 3\n", "Sum: 6\n").case("cases/sum/2", "5\n4 -2 9 0 7\n", "Sum: 20\n");
    lab.case("cases/sum/3", "2\n-8 1\n", "Sum: 1\n");
    lab
}

/// Each edit as `line kind: after`.
fn edits(work: &Value) -> String {
    let edit = |edit: &Value| {
        format!("{} {}: {}", edit["line"], edit["kind"].as_str().unwrap(), edit["after"].as_str().unwrap().trim())
    };
    Vec::from_iter(work["fix"]["edits"].as_array().into_iter().flatten().map(edit)).join(" | ")
}

fn applied(source: &str, fix: &Value) -> String {
    let mut lines = Vec::from_iter(source.lines());
    for edit in fix["edits"].as_array().unwrap().iter().rev() {
        let [before, after] = ["before", "after"].map(|side| Vec::from_iter(edit[side].as_str().unwrap().lines()));
        let start = edit["line"].as_u64().unwrap() as usize - 1;
        assert_eq!(Vec::from_iter(lines.splice(start..start + before.len(), after)), before);
    }
    lines.join("\n")
}

#[test]
fn a_class_gets_its_smallest_fixes_and_they_work_when_applied() {
    let lab = lab();
    let own = REFERENCE.replace("sum", "total").replace('x', "value");
    let sources = [
        own.replace("i < n", "i < n - 1"),
        own.replace("Sum:", "sum:").replace("i = 0", "i = 1").replace('\n', "\r\n"),
        own.replace("        if (value > 0) total += value;\n", ""),
        // It passes every case with a 0 in place of the 1, and only further inputs show the rest.
        own.replace("total = 0", "total = 1").replace("value > 0", "value > 0 && value != 5"),
        own.replace("; i++", ";"),
        own.clone(),
    ];
    for (number, source) in sources.iter().enumerate() {
        lab.write(&format!("class/s{number}/sum.c"), source);
    }
    let plain = lab.judge(&["grade", "class", "--no-explain"]).json();
    let results = lab.judge(&["grade", "class", "--no-explain", "--fix"]).json();
    let works = results["submissions"].as_array().unwrap();
    assert_eq!(edits(&works[0]), "5 loop-ends-early: for (int i = 0; i < n; i++) {");
    assert_eq!(
        edits(&works[1]),
        "5 loop-ends-early: for (int i = 1; i <= n; i++) { | 9 text: printf(\"Sum: %d\\n\", total);"
    );
    assert_eq!(edits(&works[2]), "7 missing-statement: if (value > 0) total += value;");
    assert_eq!(works[3]["fix"]["edits"].as_array().unwrap().len(), 2);
    assert!(works[5].get("fix").is_none());
    for (number, work) in works.iter().enumerate().take(5) {
        let judged =
            |work: &Value| (work["score"].clone(), ["verdict", "cpu_ms"].map(|field| column(&work["cases"], field)));
        assert_eq!(judged(work), judged(&plain["submissions"][number]));
        assert_eq!(work["fix"]["checked_inputs"], 200, "{}", work["name"]);
        lab.write(&format!("mended/s{number}/sum.c"), applied(&sources[number], &work["fix"]));
    }
    assert_eq!(lab.judge(&["grade", "mended"]).verdicts(), "AC AC AC AC AC");
    // Another machine has no cache, and other jobs.
    let alone = lab.judge(&["run", "class/s1/sum.c", "--fix", "--fresh", "-j1"]).json();
    assert_eq!(alone["submissions"][0]["fix"], works[1]["fix"]);
}

#[test]
fn a_slip_in_each_part_of_a_condition_and_a_branch_too_many_are_named_as_such() {
    let lab = Lab::new();
    let program = |first: &str, last: &str| {
        format!(
            "#include <stdio.h>\nint main(void) {{\n    int a, b, c;\n    scanf(\"%d %d %d\", &a, &b, &c);\n    \
            if ({first}) puts(\"yes\");\n    else {last}puts(\"no\");\n}}\n"
        )
    };
    let right = "a + b > c && a + c > b && b + c > a";
    lab.write("reference/sides/a.c", program(right, ""));
    for (name, input, answer) in
        [("1", "3 4 5", "yes"), ("2", "1 1 9", "no"), ("3", "9 2 3", "no"), ("4", "2 8 1", "no")]
    {
        lab.case(&format!("cases/sides/{name}"), input, answer);
    }
    lab.write("class/s1/sides.c", program(&right.replace("&&", "||"), ""));
    lab.write("class/s2/sides.c", program(right, "if (a + b <= c && a + c <= b) "));
    let results = lab.judge(&["grade", "class", "--no-explain", "--fix"]).json();
    assert_eq!(edits(&results["submissions"][0]), format!("5 operator: if ({right}) puts(\"yes\");"));
    assert_eq!(edits(&results["submissions"][1]), "6 condition: else puts(\"no\");");
}

#[test]
fn each_language_is_mended_as_a_program_and_as_calls() {
    if lacks_tool("python3") || lacks_tool("javac") || lacks_tool("g++") {
        return;
    }
    let lab = lab();
    lab.write("cases/count/problem.toml", "call = true\n");
    lab.write("reference/count/count.py", "def count(xs, least):\n    return sum(x >= least for x in xs)\n");
    lab.case("cases/count/1", "count([1, 5, 3], 3)", "2").case("cases/count/2", "count([9, 2, 2, 7, 0], 2)", "4");
    let java = "class Count {\n  static int count(int[] xs, int least) {\n    int n = 0;\n    for (int x : xs) if (x > least) n++;\n    return n;\n  }\n}\n";
    lab.write("class/s1/count/Count.java", java);
    lab.write("class/s2/count.py", "def count(xs, least):\n    n = 0\n    for x in xs:\n        if x >= least:\n            n += 1\n        return n\n");
    lab.write(
        "class/s2/sum.py",
        "input()\nxs = [int(x) for x in input().split()]\nprint('Sum:', sum(x for x in xs if x > 1))\n",
    );
    lab.write("class/s3/count.c", "int count(int *xs, int size, int least) {\n  int n = 1;\n  while (size--) n += xs[size] >= least;\n  return n;\n}\n");
    lab.write("class/s3/sum.cpp", REFERENCE.replace("+= x", "= x"));
    let results = lab.judge(&["grade", "class", "--no-explain", "--fix"]).json();
    let found =
        results["submissions"].as_array().unwrap().iter().filter(|work| work["verdict"] != "MISSING").map(edits);
    assert_eq!(
        Vec::from_iter(found),
        [
            "4 boundary: for (int x : xs) if (x >= least) n++;",
            "6 misplaced: return n",
            "3 boundary: print('Sum:', sum(x for x in xs if x >= 1))",
            "2 constant: int n = 0;",
            "7 operator: if (x > 0) sum += x;",
        ]
    );
}

#[test]
fn what_cannot_be_proved_or_is_no_edit_names_no_line() {
    if lacks_tool("python3") {
        return;
    }
    let lab = Lab::new();
    lab.case("cases/answer/1", "", "1060\n").write("reference/answer/a.py", "print(1060)\n");
    lab.write("class/s1/answer.py", "total = 0\nprint(1059)\n");
    // The reference's whole code before its own would make this right.
    let reference = "def unique(xs):\n    seen = []\n    for x in xs:\n        if x not in seen:\n            seen.append(x)\n    return seen\n";
    lab.write("cases/unique/problem.toml", "call = true\n").write("reference/unique/a.py", reference);
    lab.case("cases/unique/1", "unique([3, 1, 3, 2])", "[3, 1, 2]").case("cases/unique/2", "unique([5, 5])", "[5]");
    let sums = "def unique(xs):\n    a = 1 + 2 + 3 + 4 + 5\n    b = a * 2 + 3 * 4 + 5\n    return a * b + 2 * 3 * 4\n";
    lab.write("class/s1/unique.py", sums);
    lab.case("cases/unsolved/1", "4\n", "5\n").write("class/s1/unsolved.py", "print(int(input()) - 1)\n");
    let ran = lab
        .judge(&["grade", "class", "--no-explain", "--fix"])
        .says(&["cannot prove a fix for unsolved", "no reference"]);
    assert_eq!(column(&ran.json()["submissions"], "unfixed"), "not-found not-found unprovable");
}

#[test]
fn run_prints_the_diff_but_not_in_a_kit_and_a_dialogue_is_mended_too() {
    let lab = lab();
    lab.write("sum.c", REFERENCE.replace("x > 0", "x < 0"));
    let diff = ["sum.c:7", "- if (x < 0) sum += x;", "+ if (x > 0) sum += x;", "200 generated inputs"];
    lab.run(&["run", "sum.c", "--fix"]).exits(1).says(&diff);
    lab.run(&["kit", "kit", "--public", "*"]).exits(0);
    let arguments = ["run", "../sum.c", "--fix", "--reference", "../reference/sum/sum.c"];
    let ran = Ran::of(lab.command(&arguments).args(["--json", "-"]).current_dir(lab.path("kit")));
    assert!(ran.says(&["this is a kit"]).json()["submissions"][0].get("fix").is_none());
    lab.write("cases/sum/problem.toml", "dialogue = true\n");
    lab.run(&["run", "sum.c", "--fix"]).exits(1).says(&diff);
}

#[test]
fn a_fix_names_only_the_lines_that_change_and_a_missing_call_is_no_missing_statement() {
    if lacks_tool("python3") {
        return;
    }
    let right = "word = input()\nn = 0\nfor c in word.lower():\n    if c in \"aeiou\":\n        n += 1\nprint(n)\n";
    let asks = right.replace("input()", "input(\"Word: \")").replace("(n)", "(\"Vowels:\", n)").replace("0\n", "0\n\n");
    let lab = Lab::new();
    lab.write("reference/v/v.py", right).case("cases/v/1", "Apple\n", "2\n").case("cases/v/2", "sky\n", "0\n");
    lab.write("class/s1.py", &asks).write("class/s2.py", right.replace(".lower()", ""));
    let works = lab.judge(&["grade", "class", "--fix", "--no-explain"]).exits(0).json()["submissions"].take();
    assert_eq!(column(&works[0]["fix"]["edits"], "line"), "1 7");
    assert_eq!(applied(&asks, &works[0]["fix"]), right.replace("0\n", "0\n\n").trim_end());
    assert_eq!(column(&works[1]["fix"]["edits"], "change"), "→ .lower()");
    assert_ne!(column(&works[1]["fix"]["edits"], "kind"), "missing-statement");
}
