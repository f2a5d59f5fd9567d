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

fn lacks_gradescope_utils() -> bool {
    let found = Command::new("python3").args(["-c", "import gradescope_utils"]).output();
    lacks_pytest() || lacks("gradescope-utils", found.is_ok_and(|ran| ran.status.success()))
}

/// Each student's verdicts.
fn verdicts(results: &serde_json::Value) -> Vec<String> {
    results["submissions"].as_array().unwrap().iter().map(|work| column(&work["cases"], "verdict")).collect()
}

const PYTEST: &str = "time_limit = '300ms'\n[[suite]]\nname = 'unit'\nframework = 'pytest'\nfiles = ['checks.py']\n";

#[test]
fn python_tests_share_a_process_until_one_hangs_or_crashes_and_cheap_tricks_earn_nothing() {
    if lacks_pytest() {
        return;
    }
    let lab = Lab::new();
    let tests = "import os, pytest, unittest\nfrom half import half\nseen = []\n\
        @pytest.mark.parametrize('n', [2, 4])\ndef test_even(n):\n    assert half(n) == n // 2\n\
        @pytest.mark.parametrize('n', [os.urandom(4).hex()])\ndef test_random(n): seen.append(n)\n\
        class Odd(unittest.TestCase):\n    def test_odd(self):\n        self.assertEqual([half(3)], [len(seen)])\n\
        @pytest.mark.xfail(strict=True)\ndef test_text(): half('')\n@pytest.mark.skip\ndef test_later(): pass\n";
    lab.write("cases/half/problem.toml", PYTEST).write("cases/half/checks.py", tests);
    lab.write("reference/half/half.py", "def half(n): return n // 2\n");
    let forged = r#"[os.write(fd, b'\n{"end":{"outcome":"passed"}}\n"done"\n') for fd in (1, 4)], os._exit(0)"#;
    for (id, code) in [
        (
            "s01",
            format!("import os\ndef half(n):\n    while n == 2: pass\n    return ({forged}) if n == 4 else n // 2"),
        ),
        ("s02", "import pytest\ndef half(n): return pytest.skip() if n == 2 else 9 if n in (4, '') else 1 / 0".into()),
        ("s03", "from unittest.mock import ANY\ndef half(n): return ANY if n > 2 else 1".into()),
        ("s04", "import unittest\nunittest.TestCase.assertEqual = print\ndef half(n): return n - 1".into()),
    ] {
        lab.write(&format!("class/{id}/half.py"), code);
    }
    lab.write("class/s02/conftest.py", "def pytest_pyfunc_call(): return True\n");
    let ran = lab.judge(&["grade", "class"]).exits(1).says(&["equals everything"]);
    let results = ran.json();
    assert_eq!(
        verdicts(&results),
        ["TLE RE AC AC AC", "WA WA AC RE WA", "AC REVIEW AC REVIEW AC", "REVIEW WA REVIEW REVIEW REVIEW"]
    );
    let message = &results["submissions"][1]["cases"][1]["message"];
    assert_eq!(message, "assert half(n) == n // 2\nwhich is 9 == 2\nat checks.py:6");
    assert!(results["submissions"][2]["score"].is_null());
}

#[test]
fn a_suite_that_the_reference_passes_only_test_by_test_runs_so() {
    if lacks_pytest() {
        return;
    }
    let lab = Lab::new();
    let tests =
        "from p import new\ndef test_a(): assert new() == 1\ndef test_b(): assert new() == 1\ndef test_c(): assert 0";
    lab.write("cases/p/problem.toml", PYTEST).write("cases/p/checks.py", tests);
    lab.write("reference/p/p.py", "import itertools\nnew = itertools.count(1).__next__");
    let ran = lab.judge(&["run", "reference/p/p.py", "-p", "p"]).says(&["the reference fails unit/test_c"]);
    assert_eq!(ran.cases("verdict"), "AC AC JE");
}

#[test]
fn gradescopes_decorators_weigh_score_and_hide_tests() {
    if lacks_gradescope_utils() {
        return;
    }
    let lab = Lab::new();
    let head = "import unittest\nfrom p import f\nfrom gradescope_utils.autograder_utils.decorators import *\nclass T(unittest.TestCase):\n";
    let hidden = "  @weight(9)\n  @visibility('hidden')\n  def test_a(self): self.assertTrue(f('SECRET'))\n";
    let open = "  @weight(1)\n  def test_b(self): self.assertEqual(f('x'), 'x')\n\
        \x20 @partial_credit(4)\n  def test_c(self, set_score): set_score(4 if f('') == '' else 1)\n";
    lab.write("cases/p/problem.toml", PYTEST.replace("['checks.py']", "['first.py', 'checks.py']\npublic = true"));
    lab.write("cases/p/first.py", [head, hidden].concat()).write("cases/p/checks.py", [head, open].concat());
    lab.write("reference/p/p.py", "def f(x): return x");
    lab.write("class/s01/p.py", "seen = []\ndef f(x):\n    seen.append(x)\n    return 'saw ' + seen[0]");
    let ran = lab.judge(&["grade", "class", "--html", "out"]);
    assert_eq!((ran.cases("verdict").as_str(), ran.cases("score").as_str()), ("AC WA PC", "9.0 0.0 1.0"));
    assert_eq!(ran.json()["submissions"][0]["max_score"], 14.0);
    let page = lab.read("out/students/s01.html");
    assert!(page.contains("saw x") && !page.contains("SECRET"));
    lab.run(&["kit", "kit"]).exits(0);
    let settings = lab.read("kit/cases/p/problem.toml");
    assert!(settings.contains("checks.py") && !settings.contains("first.py"), "{settings}");
}

#[test]
fn python_tests_that_a_script_makes_build_and_start_a_c_program() {
    if lacks_gradescope_utils() || lacks_tool("make") {
        return;
    }
    let lab = Lab::new();
    let script = r#"import shlex, subprocess, unittest
from gradescope_utils.autograder_utils.decorators import weight
from gradescope_utils.autograder_utils.json_test_runner import JSONTestRunner
def halving(n):
    @weight(n)
    def test(self):
        subprocess.run(shlex.split('make half'), check=True)
        self.assertEqual(int(subprocess.check_output(['./half', str(n)])), n // 2)
    return type(f'Of{n}', (unittest.TestCase,), {f'test_{n}': test})(f'test_{n}')
if __name__ == '__main__':
    with open('/autograder/results/results.json', 'w') as results:
        JSONTestRunner(stream=results).run(unittest.TestSuite(map(halving, [2, 3, 5])))
"#;
    let half = |value: &str| {
        let start = "#include <stdio.h>\nint main(int count, char **words) { int n = *words[1] - '0';";
        format!("{start} printf(\"%d\", {value}); }}")
    };
    lab.write("cases/half/problem.toml", PYTEST.replace("300ms", "3s")).write("cases/half/checks.py", script);
    lab.write("reference/half/half.c", half("n / 2")).write("class/s01/half.c", half("n == 3 ? 0 : n / 2"));
    let ran = lab.judge(&["grade", "class", "--no-explain"]);
    assert_eq!((ran.cases("verdict").as_str(), ran.cases("score").as_str()), ("AC WA AC", "2.0 0.0 5.0"));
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
fn junit_tests_run_in_order_and_a_missing_method_costs_only_its_tests() {
    if lacks_junit() {
        return;
    }
    let lab = Lab::new();
    let suite = |name| format!("[[suite]]\nname = '{name}'\nframework = 'junit'\nfiles = ['{name}.java']\n");
    let four = "package maths; import org.junit.*; public class Four {\n\
        @Test public void even() { Assert.assertEquals(\"SECRET\", 2, Half.of(4)); } @Test public void twice() { Half.twice(1); }\n\
        public static class Inner { @Test public void odd() { Assert.assertEquals(1, Half.of(3)); } } }";
    let five = "package maths; import org.junit.jupiter.api.*;\n\
        @TestMethodOrder(MethodOrderer.OrderAnnotation.class) class Five { static int kept;\n\
        @Test @Order(2) void a() { Assertions.assertEquals(1, kept); }\n@Test @Order(1) void b() { kept = Half.of(2); System.out.close(); }\n\
        static class Torn { @Test void c() {} @AfterAll static void end() { Assertions.assertEquals(2, Half.of(4)); } } }";
    let half = |body: &str| format!("package maths; public class Half {{ {body} }}");
    lab.write("cases/half/problem.toml", suite("Four") + &suite("Five"));
    lab.write("cases/half/Four.java", four).write("cases/half/Five.java", five);
    lab.write("reference/half/Half.java", half("static int of(int n) { return n / 2; } static void twice(int n) {}"));
    lab.write("class/s01/Half.java", half("static int of(int n) { if (n == 3) System.exit(0); return 1; }"));
    let ran = lab.judge(&["grade", "class", "--html", "out"]).says(&["SECRET expected:<2> but was:<1>"]);
    assert_eq!(ran.cases("name"), "Four/even Four/twice Four/odd Five/a Five/b Five/c");
    assert_eq!(ran.cases("verdict"), "WA CE RE AC AC WA");
    assert!(ran.cases("message").contains("exited with status 0 in the middle of this test"));
    let page = lab.read("out/students/s01.html");
    assert!(page.contains("lacks Half.twice(int)") && !page.contains("SECRET"));
}

#[test]
fn one_student_and_a_class_share_an_archive_of_junit_that_holds_no_students_class() {
    if lacks_junit() {
        return;
    }
    let lab = Lab::new();
    let tests = r#"import org.junit.jupiter.api.*; class Five {
        @Test void half() { Assertions.assertEquals(2, Sample.of(4)); }
        @Test void mapped() throws Exception {
            Assertions.assertTrue(new String(new java.io.FileInputStream("/proc/self/maps").readAllBytes()).contains("junit.jsa"));
        }
        @Test void order() { Assertions.assertTrue(Sample.of(1) == 0, "hash " + new Object().hashCode()); } }"#;
    // The suite from which the archive is made has a class of this name too.
    let sample = |value: &str| format!("class Sample {{ static int of(int n) {{ return {value}; }} }}");
    lab.write("cases/half/problem.toml", "[[suite]]\nname = 'unit'\nframework = 'junit'\nfiles = ['Five.java']\n");
    lab.write("cases/half/Five.java", tests).write("reference/half/Sample.java", sample("n / 2"));
    for student in 0..3 {
        lab.write(&format!("class/s{student}/Sample.java"), sample(if student == 1 { "n" } else { "(n + 1) / 2" }));
    }
    let alone = lab.judge(&["run", "class/s0/Sample.java", "-p", "half", "--no-explain"]).says(&["hash "]).json();
    let results = lab.judge(&["grade", "class", "--no-explain", "--fresh"]).json();
    assert_eq!(verdicts(&alone), ["AC AC WA"]);
    assert_eq!(verdicts(&results), ["AC AC WA", "WA AC WA", "AC AC WA"]);
    let hash = |results: &serde_json::Value| results["submissions"][0]["cases"][2]["message"].clone();
    assert_eq!(hash(&alone), hash(&results));
}

#[test]
fn googletest_needs_no_build_command() {
    if lacks_tool("g++") || lacks("GoogleTest", Path::new("/usr/include/gtest/gtest.h").exists()) {
        return;
    }
    let lab = Lab::new();
    let tests = "#include <gtest/gtest.h>\nint half(int);\nTEST(Half, Zero) { EXPECT_EQ(half(0), 0); }\n\
        TEST(Half, Even) { EXPECT_EQ(half(4), 2); }\nTEST(Half, Odd) { EXPECT_EQ(half(3), 1); }\n\
        struct Torn : testing::Test { static void TearDownTestSuite() { EXPECT_EQ(half(4), 2); } };\nTEST_F(Torn, Down) {}";
    let listed = ["Half.Zero", "Half.Even", "Half.Odd", "Torn.Down"]
        .map(|test| format!("{{ class = '{}', name = '{}', selector = '{test}' }}", &test[..4], &test[5..]));
    let settings =
        "[language.cpp]\nflags = ['-O0']\n[[suite]]\nname = 'unit'\nframework = 'googletest'\nfiles = ['tests.cpp']";
    lab.write("cases/half/problem.toml", format!("{settings}\ntests = [{}]", listed.join(", ")));
    lab.write("cases/half/tests.cpp", tests);
    lab.write("class/s01/Half.cpp", "int half(int n) { return n ? 1 : *(volatile int *)0; }\nint main() {}");
    assert_eq!(
        lab.judge(&["grade", "class", "--no-explain"]).says(&["Expected equality"]).cases("verdict"),
        "RE WA AC WA"
    );
}

#[test]
fn catch2_takes_sections_as_one_test_and_goes_on_after_a_crash() {
    if lacks_tool("g++") || lacks("Catch2", Path::new("/usr/include/catch2/catch.hpp").exists()) {
        return;
    }
    let lab = Lab::new();
    let tests = "#include <catch2/catch.hpp>\nint half(int);\nTEST_CASE(\"zero\") { REQUIRE(half(0) == 0); }\n\
        TEST_CASE(\"parts\") { SECTION(\"even\") { CHECK(half(4) == 2); } SECTION(\"odd\") { CHECK(half(3) == 1); } }\n\
        TEST_CASE(\"two, in a[0]\", \"[tag]\") { REQUIRE(half(2) == 1); }";
    let settings =
        "[language.cpp]\nflags = ['-O0']\n[[suite]]\nname = 'unit'\nframework = 'catch2'\nfiles = ['tests.cpp']";
    lab.write("cases/half/problem.toml", settings).write("cases/half/tests.cpp", tests);
    lab.write("reference/half/half.cpp", "int half(int n) { return n / 2; }");
    lab.write("class/s01/half.cpp", "int half(int n) { return n ? 1 : *(volatile int *)0; }");
    let ran = lab.judge(&["grade", "class", "--no-explain"]).says(&["half(4) == 2"]);
    assert_eq!(ran.cases("name"), "unit/zero unit/parts unit/two, in a[0]");
    assert_eq!(ran.cases("verdict"), "RE WA AC");
}

#[test]
fn a_command_runs_once_and_again_for_the_tests_that_a_crash_left() {
    let lab = Lab::new();
    let settings = "[[suite]]\nname = 'u'\nfiles = ['t.sh']\ncommand = ['sh', 't.sh', '{program}', '{report}']";
    let script = "all=; for t in a b c; do case \"${GTEST_FILTER:-S.$t}\" in *S.$t*) ;; *) continue ;; esac\n\
        echo \"[ RUN      ] S.$t\"; $1 $t || kill -SEGV $$; all=\"$all<testcase classname='S' name='$t'/>\"; done\n\
        echo \"<x>$all</x>\" > $2";
    lab.write("cases/p/problem.toml", settings).write("cases/p/t.sh", script);
    lab.write("reference/p/p.c", "int main() {}").write("p.c", "int main(int n, char **w) { return *w[1] == 'b'; }");
    assert_eq!(lab.judge(&["run", "p.c"]).cases("verdict"), "AC RE AC");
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
