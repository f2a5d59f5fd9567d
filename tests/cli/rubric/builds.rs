//! Every check, with every way of building.

use crate::lab::{Lab, column, find_tool, lacks_tool};

const CHECKS: [&str; 5] = [
    "memory = true",
    "warnings = 0",
    "forbid = ['@loop']",
    "require = ['abs']",
    "command = ['sh', '-c', '! grep TODO \"$@\"', 'sh', '{sources}']",
];
const CLEAN: &str = "#include <stdlib.h>\nint add(int a, int b) { return abs(a) + b; }\n";
/// It gives the right answer, and breaks every rule.
const FAULTY: &str = "#include <stdlib.h>
int add(int a, int b) { // TODO
    int idle;
    volatile int *two = malloc(2 * sizeof(int));
    for (int i = 0; i <= a + 1; i++) two[i] = a;
    free((void *)two);
    return a + b;
}\n";
const MAIN: &str = "#include <stdio.h>
int add(int, int);
int main(void) { int a, b; if (scanf(\"%d %d\", &a, &b) == 2) printf(\"%d\\n\", add(a, b)); }\n";
const TESTS: &str = r#"#include <stdio.h>
int add(int, int);
int main(int count, char **words) {
    const char *failure = add(1, 2) == 3 ? "" : "<failure/>";
    FILE *report = fopen(words[count - 1], "w");
    fprintf(report, "<testsuite><testcase classname='t' name='adds'>%s</testcase></testsuite>", failure);
    return fclose(report);
}"#;

fn lab(settings: &str) -> Lab {
    let lab = Lab::new();
    let checks =
        CHECKS.iter().zip(1..).map(|(keys, number)| format!("[[check]]\nname = 'c{number}'\npoints = 1\n{keys}\n"));
    lab.write("cases/sum/problem.toml", format!("{settings}\n{}", checks.collect::<String>()));
    lab.case("cases/sum/1", "1 2\n", "3\n").write("cases/sum/main.c", MAIN);
    lab
}

/// The students' files have names of their own, so that each has to be renamed for the build.
#[track_caller]
fn holds(lab: &Lab, added: &str) {
    lab.write("class/s01/work.c", format!("{CLEAN}{added}")).write("class/s02/work.c", format!("{FAULTY}{added}"));
    let ran = lab.judge(&["grade", "class"]).exits(0).says(&["out of bounds at work.c:5", "work.c:3: unused variable"]);
    let works = &ran.json()["submissions"];
    assert_eq!(column(&works[0]["checks"], "passed"), "true true true true true", "{}", works[0]["checks"]);
    assert_eq!(column(&works[1]["checks"], "passed"), "false false false false false", "{}", works[1]["checks"]);
    assert_eq!(column(works, "score"), "105.0 100.0");
}

#[test]
fn loose_files() {
    if !lacks_tool("valgrind") {
        holds(&lab(""), MAIN);
    }
}

#[test]
fn provided_files() {
    if !lacks_tool("valgrind") {
        holds(&lab("provide = ['main.c']\n[language.c]\nflags = ['-w']"), "");
    }
}

#[test]
fn a_compiler_as_the_build() {
    if !lacks_tool("valgrind") {
        holds(
            &lab("provide = ['main.c']\nbuild = ['gcc', '-w', '-s', '-o', 'sum', 'main.c', 'add.c']\nrun = ['./sum']"),
            "",
        );
    }
}

#[test]
fn make_with_the_compilers_whole_path_and_a_shell_that_hides_the_exit_status() {
    if lacks_tool("valgrind") || lacks_tool("make") {
        return;
    }
    let lab = lab("provide = ['main.c', 'Makefile']\nbuild = ['make']\nrun = ['sh', '-c', './sum | cat']");
    let gcc = find_tool("gcc").unwrap().canonicalize().unwrap().display().to_string();
    lab.write(
        "cases/sum/Makefile",
        format!("sum:\n\t{gcc} -w -O2 -c add.c 2>/dev/null\n\t{gcc} -s -o sum main.c add.o\n"),
    );
    holds(&lab, "");
}

#[test]
fn cmake() {
    if lacks_tool("valgrind") || lacks_tool("cmake") {
        return;
    }
    let build = "build = ['sh', '-c', 'cmake -B out -DCMAKE_C_COMPILER_FORCED=ON && cmake --build out']";
    let lab = lab(&format!("provide = ['main.c', 'CMakeLists.txt']\n{build}\nrun = ['out/sum']"));
    lab.write(
        "cases/sum/CMakeLists.txt",
        "cmake_minimum_required(VERSION 3.10)\nproject(sum C)\nadd_executable(sum main.c add.c )\n",
    );
    holds(&lab, "");
}

#[test]
fn a_suite_with_its_own_build() {
    if lacks_tool("valgrind") {
        return;
    }
    let build = "build = ['gcc', '-o', 'tests', 'tests.c', 'add.c']\ncommand = ['./tests', '{report}']";
    let lab = lab(&format!("[[suite]]\nname = 'unit'\nfiles = ['tests.c']\n{build}"));
    ["1.in", "1.out", "main.c"].iter().for_each(|name| std::fs::remove_file(lab.path("cases/sum").join(name)).unwrap());
    lab.write("cases/sum/tests.c", TESTS).write("reference/sum/add.c", CLEAN);
    holds(&lab, "");
}

#[test]
fn a_makefile_that_escapes_the_flags_goes_to_the_teacher() {
    if lacks_tool("make") {
        return;
    }
    let lab = Lab::with_sum();
    let settings =
        "provide = ['main.c']\nbuild = ['make']\nrun = ['./sum']\n[[check]]\nname = 'w'\npoints = 1\nwarnings = 0";
    lab.write("cases/sum/problem.toml", settings).write("cases/sum/main.c", MAIN);
    let recipes = [
        "gcc -Wno-unused-variable -o sum main.c add.c",
        "env -u COMPILER_PATH gcc -c add.c && gcc -o sum main.c add.o",
        "env -u COMPILER_PATH gcc -o sum main.c add.c",
    ];
    for (recipe, student) in recipes.iter().zip(1..) {
        lab.write(&format!("class/s{student}/Makefile"), format!("sum:\n\t{recipe}\n"));
        lab.write(&format!("class/s{student}/add.c"), "int add(int a, int b) { int idle; return a + b; }");
    }
    let ran = lab.judge(&["grade", "class"]).exits(1).says(&["compiles add.c without ojgrade's flags"]);
    assert_eq!(column(&ran.json()["submissions"], "score"), "100.0 null null");
    assert_eq!(ran.verdicts(), "AC AC AC");
}

#[test]
fn a_build_without_a_compiler_is_refused_by_name() {
    let lab = Lab::with_sum();
    let settings = "build = ['cp', '/bin/sh', 'shell']\nrun = ['./shell', '-c', 'read a b; echo $((a + b))']";
    lab.write("cases/sum/problem.toml", format!("{settings}\n[[check]]\nname = 'w'\npoints = 1\nwarnings = 0"));
    lab.write("sum.c", CLEAN).run(&["run", "sum.c"]).exits(2).says(&["on the check w", "calls no compiler"]);
}
