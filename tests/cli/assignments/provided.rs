//! `provide`, `submit`, and a language's fields for one problem.

use crate::lab::{Lab, column, lacks_tool};

const DRIVER_C: &str = "#include <stdio.h>\n#include \"add.h\"\nint main(void) { int a, b; if (scanf(\"%d %d\", &a, &b) == 2) printf(\"%d\\n\", add(a, b)); }\n";
const ADD_C: &str = "#include \"add.h\"\nint add(int a, int b) { return a + b; }\n";

fn with_settings(settings: &str) -> Lab {
    let lab = Lab::new();
    lab.case("cases/sum/1", "1 2\n", "3\n").write("cases/sum/problem.toml", settings);
    lab
}

#[test]
fn the_teachers_main_and_header_win_over_the_students() {
    let lab = with_settings("provide = ['driver.c', 'add.h']\n[language.c]\nflags = ['-Wall', '-Werror']\n");
    lab.write("cases/sum/driver.c", DRIVER_C).write("cases/sum/add.h", "int add(int, int);\n");
    lab.write("class/s1/lab/src/add.c", format!("{ADD_C}int main(void) {{ }}\n"))
        .write("class/s1/lab/src/add.h", "#error old\n")
        .write("class/s1/lab/Driver.c", "int main(void) { return 1; }\n")
        .write("class/s1/lab/add_old.c", "int add(int a, int b) { broken }\n");
    lab.write("class/s2/add.c", "#include <stdio.h>\nint main(void) { puts(\"3\"); }\n");
    lab.write("class/s3/mine.c", "int plus(int, int);\nint add(int a, int b) { return plus(a, b); }\n")
        .write("class/s3/plus.c", "int plus(int a, int b) { return a + b; }\n");
    lab.write("class/s4/sum.py", "print(3)\n");
    lab.write("class/s5/src/add.c", ADD_C.replace("add.h", "../inc/add.h")).write("class/s5/inc/add.h", "#error old\n");
    let ran = lab.judge(&["grade", "class"]).says(&["undefined reference to `add'", "is solved in c"]);
    assert_eq!(ran.verdicts(), "AC CE AC CE AC", "{}", ran.stdout);

    lab.write("own/add.c", ADD_C).write("own/empty.c", "int unrelated;\n").write("own/bad.c", ADD_C.replace('+', "-"));
    assert_eq!(lab.judge(&["run", "own/add.c", "own/bad.c", "own/empty.c"]).verdicts(), "AC WA CE");
}

#[test]
fn a_module_is_built_under_the_name_that_the_driver_imports() {
    let lab = with_settings("provide = ['check.py', 'data']\n");
    let driver = "import sys\nfrom adder import add\nprint(add(*map(int, input().split())) + int(open('data/zero.txt').read()))\n";
    let right = "def add(a, b):\n    return a + b\n";
    lab.write("cases/sum/check.py", driver).write("cases/sum/data/zero.txt", "0");
    lab.write("class/s1/adder-1.py", right);
    lab.write("class/s2/w/adder.py", right)
        .write("class/s2/w/test_adder.py", "broken(")
        .write("class/s2/w/demo.py", "import adder\n");
    lab.write("class/s3/adder.py", "def plus(a, b):\n    return a + b\n").write("class/s3/CHECK.py", "print(3)\n");
    let ran = lab.judge(&["grade", "class"]).says(&["cannot import name 'add'", "is replaced by the provided file"]);
    assert_eq!(ran.verdicts(), "AC AC RE");

    lab.write("reference/sum/solution.py", right).write("reference/sum/adder.py", right);
    lab.write("reference/sum/wrong_answer/minus.py", right.replace('+', "-"));
    let before = lab.judge(&["verify"]).exits(0);
    assert_eq!(before.verdicts(), "AC AC WA");
    lab.write("before.json", &before.stdout).write("cases/sum/data/zero.txt", "1");
    let after = lab.judge(&["verify", "--baseline", "before.json"]).exits(1).json();
    assert_eq!(after["changes"][0]["causes"], serde_json::json!(["provided"]));
    assert_eq!(column(&after["submissions"], "source_hash"), column(&before.json()["submissions"], "source_hash"));
}

#[test]
fn a_provided_entry_point_runs_in_every_language() {
    let rows = [
        (
            "javac",
            "Checks.java",
            "public class Checks { public static void main(String[] a) { System.out.println(Main.add(1, 2)); } }",
            "Main.java",
            "public class Main { static int add(int a, int b) { return a + b; } public static void main(String[] a) {} }",
        ),
        (
            "go",
            "driver.go",
            "package main\nimport \"fmt\"\nfunc main() { fmt.Println(add(1, 2)) }\n",
            "s.go",
            "package main\nimport \"os\"\nfunc add(a, b int) int { return a + b }\nfunc main() { os.Exit(1) }\n",
        ),
        (
            "rustc",
            "main.rs",
            "mod adder;\nfn main() { println!(\"{}\", adder::add(1, 2)); }\n",
            "s.rs",
            "pub fn add(a: i32, b: i32) -> i32 { a + b }\nfn main() {}\n",
        ),
        (
            "mcs",
            "Checks.cs",
            "class Checks { static void Main() { System.Console.WriteLine(Adder.Add(1, 2)); } }",
            "s.cs",
            "class Adder { public static int Add(int a, int b) { return a + b; } static void Main() {} }",
        ),
        ("ruby", "driver.rb", "require_relative 'adder'\nputs add(1, 2)\n", "s.rb", "def add(a, b)\n  a + b\nend\n"),
        (
            "node",
            "check.js",
            "const { add } = require('./adder');\nconsole.log(add(1, 2));\n",
            "s.js",
            "exports.add = (a, b) => a + b;\n",
        ),
        (
            "g++",
            "driver.cpp",
            "#include <cstdio>\n#include \"adder.hpp\"\nint main() { printf(\"%d\", add(1, 2)); }\n",
            "adder.hpp",
            "template <class T> T add(T a, T b) { return a + b; }\nint main() { return 1; }\n",
        ),
    ];
    for (_, driver, code, name, own) in rows.into_iter().filter(|row| !lacks_tool(row.0)) {
        let lab = with_settings(&format!("provide = '{driver}'\n"));
        lab.write(&format!("cases/sum/{driver}"), code).write(&format!("class/s1/lab/{name}"), own);
        let ran = lab.judge(&["grade", "class"]);
        assert_eq!(ran.verdicts(), "AC", "{}", ran.stdout);
    }
}

#[test]
fn submit_settles_which_file_counts() {
    let lab = with_settings("submit = ['final.py']\n");
    lab.write("class/s1/a/Final.py", "print(3)\n").write("class/s1/a/sum.py", "print(4)\n");
    lab.write("class/s2/one.py", "print(3)\n").write("class/s2/two.py", "print(4)\n");
    lab.write("class/s3/renamed.py", "print(3)\n");
    assert_eq!(lab.judge(&["grade", "class"]).says(&["no file matches `submit`"]).verdicts(), "AC REVIEW AC");
    lab.run(&["list"]).says(&["submit", "final.py"]);
}

#[test]
fn flags_reach_headers_but_no_case() {
    let lab = with_settings("[language.c]\nflags = ['-I.', '-DTWO=2']\n");
    lab.write("cases/sum/one.h", "#define ONE 1\n");
    lab.write("good.c", "#include <stdio.h>\n#include <one.h>\nint main(void) { printf(\"%d\", ONE + TWO); }\n");
    lab.write("reads.c", "#include <stdio.h>\nint main(void) { printf(\"%d\",\n#include <1.out>\n); }\n");
    let ran = lab.judge(&["run", "good.c", "reads.c"]);
    if ran.json()["sandbox"] != "off" {
        assert_eq!(ran.verdicts(), "AC CE", "{}", ran.stdout);
    }
    lab.write("cases/sum/problem.toml", "[language.c]\nflags = ['-std=c1066']\n[language.python]\nflags = ['-Z']\n");
    lab.write("good.py", "print(3)\n");
    assert_eq!(lab.judge(&["run", "good.c", "good.py"]).says(&["even an empty program"]).verdicts(), "JE JE");
}

#[test]
fn a_tool_that_a_problem_names_never_runs_outside_the_sandbox() {
    let lab = Lab::with_sum();
    let (tool, mark) = (lab.path("tools/bin/python3"), lab.path("asked"));
    lab.script("tools/bin/python3", &format!("touch {} 2>/dev/null\nread a b\necho $((a + b))", mark.display()));
    lab.write(
        "cases/sum/problem.toml",
        format!("[language.python]\nprocesses = 4\nbuild = []\nrun = ['{}', '{{main}}']\n", tool.display()),
    );
    let ran = lab.write("sum.py", "").judge(&["run", "sum.py"]).exits(0);
    assert_eq!(mark.exists(), ran.json()["sandbox"] == "off");
}

#[test]
fn bad_settings_are_refused_with_their_key() {
    let lab = with_settings("");
    lab.case("cases/sum/more/2", "1 1\n", "2\n").write("cases/sum/a.c", "").write("reference/sum/sum.py", "");
    for (settings, said) in [
        ("provide = ['absent.c']", "`provide` names"),
        ("provide = ['more']", "belongs to a hidden case"),
        ("provide = ['../../reference']", "belongs to the reference"),
        ("provide = 'a.c'\nsubmit = 'a.c'", "in both `submit` and `provide`"),
        ("submit = ['[']", "`submit`"),
        ("build = ['make all']", "one text for each word"),
        ("run = []", "`run` does not start"),
        ("call = true\nbuild = ['make']", "cannot go with `build`"),
        ("[language.c]\nversion = ['id']", "`version` of [language.c]"),
        ("[language.c]\nflags = ['-Iabsent']", "`flags` names"),
    ] {
        lab.write("cases/sum/problem.toml", settings).run(&["list"]).exits(2).says(&["problem.toml", said]);
    }
}
