//! `[[suite]]`, with the real frameworks.

use std::path::Path;
use std::process::Command;

use crate::lab::{Lab, column, lacks, lacks_tool};

pub fn lacks_pytest() -> bool {
    lacks(
        "pytest",
        Command::new("python3").args(["-c", "import pytest"]).output().is_ok_and(|ran| ran.status.success()),
    )
}

pub fn lacks_junit() -> bool {
    lacks_tool("javac")
        || lacks(
            "junit4 and junit5",
            ["junit4.jar", "junit-jupiter-api.jar"].iter().all(|jar| Path::new("/usr/share/java").join(jar).exists()),
        )
}

/// Each student's verdicts.
fn verdicts(results: &serde_json::Value) -> Vec<String> {
    results["submissions"].as_array().unwrap().iter().map(|work| column(&work["cases"], "verdict")).collect()
}

#[test]
fn a_python_test_that_hangs_or_crashes_costs_only_itself_and_cheap_tricks_earn_nothing() {
    if lacks_pytest() {
        return;
    }
    let lab = Lab::new();
    lab.write(
        "cases/half/problem.toml",
        "time_limit = '2s'\n[[suite]]\nname = 'unit'\nframework = 'pytest'\nfiles = ['checks.py']",
    );
    let tests = "import pytest, unittest\nfrom half import *\n\
        @pytest.mark.parametrize('n', [2, 4])\ndef test_even(n):\n    assert half(n) == n // 2, 'not the half'\n\
        class Odd(unittest.TestCase):\n    def test_odd(self):\n        self.assertEqual(half(3), 1)\n\
        @pytest.mark.skip\ndef test_later(): pass\n";
    lab.write("cases/half/checks.py", tests).write("reference/half/half.py", "def half(n): return n // 2\n");
    lab.write(
        "class/s01/half.py",
        "import os\ndef half(n):\n    while n == 2: pass\n    return os._exit(0) if n == 4 else 1\n",
    );
    lab.write("class/s02/half.py", "import pytest\ndef half(n): return pytest.skip() if n == 2 else 9 if n == 4 else 1 / 0\ndef test_mine(): pass\n");
    lab.write("class/s02/conftest.py", "def pytest_pyfunc_call(): return True\n")
        .write("class/s02/test_half.py", "def test_odd(): pass\n");
    let ran = lab.judge(&["grade", "class"]).says(&["not the half", "ZeroDivisionError", "at half.py:2"]);
    assert_eq!(ran.cases("name"), "unit/test_even[2] unit/test_even[4] unit/test_odd");
    assert_eq!(verdicts(&ran.json()), ["TLE RE AC", "WA WA RE"]);
}

#[test]
fn a_suite_without_its_framework_or_its_reference_is_a_judge_error() {
    if lacks_tool("python3") {
        return;
    }
    let lab = Lab::new();
    lab.write("cases/p/problem.toml", "[[suite]]\nname = 'unit'\nframework = 'pytest'\nfiles = ['test_p.py']");
    lab.write("cases/p/test_p.py", "def test_it(): pass\n").write("p.py", "");
    assert_eq!(lab.judge(&["run", "p.py"]).exits(2).says(&["no reference to tell its tests"]).verdicts(), "JE");
    assert!(lab.command_of("python3", &["-m", "venv", "--without-pip", "bare"]).status().unwrap().success());
    let path = format!("{}:/usr/bin:/bin", lab.path("bare/bin").display());
    let ran = crate::lab::Ran::of(lab.command(&["run", "p.py", "--reference", "p.py"]).env("PATH", path));
    ran.exits(2).says(&["JE", "pytest is not installed", "pip install pytest"]);
}

#[test]
fn junit_4_tests_are_cases_and_a_hidden_suite_stays_out_of_compile_errors() {
    if lacks_junit() {
        return;
    }
    let lab = Lab::new();
    lab.write("cases/half/problem.toml", "[[suite]]\nname = 'unit'\nframework = 'junit'\nfiles = ['HalfTest.java']");
    let tests = "package maths; import org.junit.*; public class HalfTest {\n\
        @Test public void even() { Assert.assertEquals(\"SECRET\", 2, Half.of(4)); }\n\
        @Test public void odd() { Assert.assertEquals(1, Half.of(3)); } }";
    let half = |body: &str| format!("package maths; public class Half {{ {body} }}");
    lab.write("cases/half/HalfTest.java", tests)
        .write("reference/half/Half.java", half("static int of(int n) { return n / 2; }"));
    lab.write("class/s01/Half.java", half("static int of(int n) { if (n == 3) System.exit(0); return 7; }"));
    lab.write("class/s02/Half.java", half(""));
    let ran = lab
        .judge(&["grade", "class", "--html", "out"])
        .says(&["SECRET expected:<2> but was:<7>", "cannot find symbol"]);
    assert_eq!(verdicts(&ran.json()), ["WA RE", "CE CE"]);
    assert!(["s01", "s02"].iter().all(|id| !lab.read(&format!("out/students/{id}.html")).contains("SECRET")));
}

#[test]
fn any_command_that_writes_junit_xml_is_a_suite() {
    if lacks_tool("g++") || lacks("GoogleTest", Path::new("/usr/include/gtest/gtest.h").exists()) {
        return;
    }
    let lab = Lab::new();
    let settings = "[[suite]]\nname = 'unit'\nfiles = ['tests.cpp']\ncommand = ['./tests', '--gtest_output=xml:{report}']\n\
        build = ['g++', '-o', 'tests', 'tests.cpp', 'half.cpp', '-lgtest', '-lgtest_main']";
    let tests = "#include <gtest/gtest.h>\nint half(int);\nTEST(Half, Zero) { EXPECT_EQ(half(0), 0); }\n\
        TEST(Half, Even) { EXPECT_EQ(half(4), 2); }\nTEST(Half, Odd) { EXPECT_EQ(half(3), 1); }\n";
    lab.write("cases/half/problem.toml", settings).write("cases/half/tests.cpp", tests);
    lab.write("reference/half/half.cpp", "int half(int n) { return n / 2; }");
    lab.write("class/s01/Half.cpp", "int half(int n) { return n ? 1 : *(volatile int *)0; }\nint main() {}");
    lab.write("class/s01/draft.cpp", "");
    let ran = lab.judge(&["grade", "class"]).says(&["Expected equality"]);
    assert_eq!(
        (ran.cases("name").as_str(), ran.cases("verdict").as_str()),
        ("unit/Zero unit/Even unit/Odd", "RE WA AC")
    );
}

#[test]
fn a_command_is_told_which_test_to_run() {
    let lab = Lab::new();
    let settings =
        "[[suite]]\nname = 'u'\nfiles = ['t.sh']\ncommand = ['sh', 't.sh', '{program}', '{report}', \"it's {test}\"]";
    let script = "cd /; for t in 'a b' c; do [ -z \"$3\" ] || [ \"$3\" = \"it's $t\" ] || continue\n\
        $1 \"$t\" || kill -SEGV $$; echo \"<testcase name='$t'/>\"; done | sed '1s/^/<x>/; $s,$,</x>,' > $2";
    lab.write("cases/p/problem.toml", settings).write("cases/p/t.sh", script);
    lab.write("reference/p/p.c", "int main() {}").write("p.c", "int main(int n, char **w) { return *w[1] == 'a'; }");
    let ran = lab.judge(&["run", "p.c"]);
    assert_eq!((ran.cases("name").as_str(), ran.cases("verdict").as_str()), ("u/a b u/c", "RE AC"));
}
