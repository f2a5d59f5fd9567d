//! A problem's own `build` and `run`, and a submission's own manifest.

use crate::lab::{Lab, SUM_C, lacks_tool};

#[test]
fn a_project_is_built_afresh_and_each_run_gets_its_own_copy() {
    if lacks_tool("make") {
        return;
    }
    let lab = Lab::with_sum();
    lab.write("cases/sum/problem.toml", "build = ['make']\nrun = ['./adder']\n");
    let makefile = "adder: src/a.o\r\n\tcc -o adder src/a.o\r\n\ttouch token\r\n";
    let once = SUM_C.replace("long a, b;", "long a, b; if (remove(\"token\")) return 1;");
    for top in ["class/s1/deep/lab", "reference/sum"] {
        lab.write(&format!("{top}/Makefile"), makefile).write(&format!("{top}/src/a.c"), &once);
    }
    lab.write("class/s1/deep/lab/src/a.o", "stale").write("class/s1/deep/lab/adder", b"\xcf\xfa\xed\xfe stale");
    lab.write("class/s2/Makefile", makefile).write("class/s2/src/a.c", "int main( {\n");
    lab.write("class/s3/Makefile", "all:\n").write("class/s3/a.c", SUM_C);
    let ran = lab.judge(&["grade", "class"]).says(&["a.c:1", "did not make ./adder"]);
    assert_eq!(ran.verdicts(), "AC CE CE", "{}", ran.stdout);
    assert_eq!(lab.judge(&["verify"]).exits(0).verdicts(), "AC");
    lab.run(&["run", "class/s1/deep/lab", "class/s1/deep/lab/src/a.c"]).exits(0);

    lab.write("cases/sum/problem.toml", "build = ['no-such-make']\nrun = ['./adder']\n");
    assert_eq!(lab.judge(&["run", "class/s3"]).says(&["`no-such-make` is not installed"]).verdicts(), "JE");
}

#[test]
fn cmake_builds_with_the_teachers_list() {
    if lacks_tool("cmake") {
        return;
    }
    let lab = Lab::with_sum();
    lab.write(
        "cases/sum/problem.toml",
        "provide = 'CMakeLists.txt'\nbuild = ['sh', '-c', 'cmake -B out && cmake --build out']\nrun = ['out/adder']\n",
    );
    lab.write(
        "cases/sum/CMakeLists.txt",
        "cmake_minimum_required(VERSION 3.10)\nproject(adder C)\nadd_executable(adder adder.c)\n",
    );
    lab.write("class/s1/lab/mine.c", SUM_C)
        .write("class/s1/lab/out/CMakeCache.txt", "CMAKE_HOME_DIRECTORY:INTERNAL=/elsewhere\n");
    let ran = lab.judge(&["grade", "class"]);
    assert_eq!(ran.verdicts(), "AC", "{}", ran.stdout);
}

#[test]
fn a_run_command_starts_among_the_students_files() {
    let lab = Lab::new();
    lab.case("cases/sum/1", "", "3\n").write("cases/sum/problem.toml", "run = ['python3', 'tool.py']\n");
    lab.write("class/s1/lab/tool.py", "print(open('own.txt').read())\n").write("class/s1/lab/own.txt", "3");
    lab.write("class/s2/s2.py", "print(3)\n");
    let ran = lab.judge(&["grade", "class"]);
    assert_eq!(ran.verdicts(), "AC AC", "{}", ran.stdout);
}

#[test]
fn manifests_are_honoured_offline() {
    if ["cargo", "go", "node"].into_iter().any(lacks_tool) {
        return;
    }
    let lab = Lab::new();
    lab.case("cases/sum/1", "", "3\n");
    let cargo = "[package]\nname = 'my-sum'\nversion = '0.1.0'\nedition = '2024'\n[dependencies]\nabsent_crate = '1'\n";
    lab.write("class/s1/p/Cargo.toml", cargo)
        .write("class/s1/p/src/lib.rs", "pub fn three() -> i32 { 3 }\n")
        .write("class/s1/p/src/main.rs", "fn main() { println!(\"{}\", my_sum::three()); }\n");
    lab.write("class/s2/Cargo.toml", cargo)
        .write("class/s2/src/main.rs", "fn main() { if let Some(n) = Some(3) && n > 0 { println!(\"{n}\"); } }\n");
    lab.write("class/s3/Cargo.toml", cargo).write("class/s3/src/main.rs", "fn main() { absent_crate::go(); }\n");
    lab.write("class/s4/p/go.mod", "module example.test/sum\n\ngo 1.18.0\n")
        .write("class/s4/p/calc/calc.go", "package calc\n\nfunc Three() int { return 3 }\n")
        .write("class/s4/p/main.go", "package main\n\nimport (\n\t\"fmt\"\n\t\"example.test/sum/calc\"\n)\n\nfunc main() { fmt.Println(calc.Three()) }\n");
    lab.write("class/s5/package.json", r#"{"type": "module", "main": "app.js"}"#)
        .write("class/s5/app.js", "import { three } from './three.js';\nconsole.log(three);\n")
        .write("class/s5/three.js", "export const three = 3;\n")
        .write("class/s5/draft.js", "console.log(4);\n");
    let ran = lab.judge(&["grade", "class"]).says(&["`absent_crate`"]);
    assert_eq!(ran.verdicts(), "AC AC CE AC AC", "{}", ran.stdout);
    lab.run(&["run", "class/s1/p", "class/s1/p/src/main.rs", "class/s4/p", "class/s4/p/main.go", "class/s5"]).exits(0);
}
