//! The flags that each format's own judge builds with.

use crate::lab::{Lab, lacks_tool};

/// Prints the year of its standard.
const YEAR: &str =
    "#include <stdio.h>\nint main() { printf(\"%ld\", __cplusplus > 202002 ? 23 : __cplusplus / 100 % 100); }\n";

#[test]
fn a_polygon_program_is_built_in_its_declared_standard_unless_the_user_names_one() {
    if lacks_tool("g++") {
        return;
    }
    let lab = Lab::new();
    let xml = r#"<problem><judging><testset name="tests"><time-limit>5000</time-limit>
        <memory-limit>268435456</memory-limit><tests><test/></tests></testset></judging><assets><solutions>
        <solution tag="accepted"><source path="old.cpp" type="cpp.msys2-mingw64-9-g++17"/></solution>
        <solution tag="accepted"><source path="year.cpp" type="cpp.g++14"/></solution>
        </solutions></assets></problem>"#;
    let old = "#include <iostream>\nchar s[9];\nint main() { std::cin >> (s + 1); std::cout << s + 1; }\n";
    lab.write("task/problem.xml", xml).write("task/tests/01", "14\n").write("task/tests/01.a", "14\n");
    lab.write("task/old.cpp", old).write("task/year.cpp", YEAR);
    assert_eq!(lab.judge(&["verify", "--cases", "task"]).exits(0).verdicts(), "AC AC");
    lab.write("task/old.cpp", YEAR).write("task/tests/01.a", "11\n");
    lab.write("task/problem.toml", "[language.cpp]\nflags = ['-std=c++11']\n");
    lab.run(&["verify", "--cases", "task"]).exits(0);
}

#[test]
fn kattis_builds_cpp23_and_so_does_a_kit_made_from_it() {
    if lacks_tool("g++") {
        return;
    }
    let lab = Lab::new();
    lab.write("task/problem.yaml", "name: Year\n")
        .write("task/problem.toml", "time_limit = '5s'\n")
        .write("year.cpp", YEAR);
    lab.write("task/data/sample/1.in", "\n").write("task/data/sample/1.ans", "23\n");
    lab.write("task/data/secret/1.in", "\n").write("task/data/secret/1.ans", "23\n");
    lab.run(&["run", "year.cpp", "--cases", "task"]).exits(0);
    lab.run(&["kit", "kit", "--cases", "task"]).exits(0);
    lab.run(&["run", "year.cpp", "--cases", "kit/cases"]).exits(0);
}

#[test]
fn cms_defines_eval_and_the_users_flags_come_later() {
    let lab = Lab::new();
    lab.write("task/task.yaml", "name: eval\nn_input: 1\ninfile: ''\noutfile: ''\n");
    lab.write("task/input/input0.txt", "\n").write("task/output/output0.txt", "yes\n");
    lab.write("a.c", "#include <stdio.h>\nint main(void) {\n#ifdef EVAL\nputs(\"yes\");\n#endif\n}\n");
    let verdict = || lab.judge(&["run", "a.c", "--cases", "task", "--no-explain"]).verdicts();
    assert_eq!(verdict(), "AC");
    lab.write("ojgrade.toml", "[language.c]\nflags = ['-UEVAL']\n");
    assert_eq!(verdict(), "WA");
}
