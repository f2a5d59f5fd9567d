//! `submitted`: the student's own tests, scored by the bad solvers that they catch.

use crate::lab::{Lab, column, lacks, lacks_tool};

#[test]
fn tests_earn_the_solvers_that_they_catch_and_tell_nothing_of_them() {
    if lacks_tool("pytest") {
        return;
    }
    let lab = Lab::new();
    let suite = "[[suite]]\nname = 'theirs'\nframework = 'pytest'\nsubmitted = ['test_*.py']\n";
    lab.write("cases/half/problem.toml", suite)
        .write("reference/half/half.py", "def half(n): return n // 2  # PLANTED");
    lab.write("reference/half/wrong_answer/rounds_up.py", "def half(n): return (n + 1) // 2");
    lab.write("reference/half/wrong_answer/zero.py", "def half(n): return 0");
    let test = |name: &str, code: &str| format!("from half import half\ndef test_{name}(): {code}\n");
    lab.write("class/s1/test_a.py", test("even", "assert half(4) == 2"))
        .write("class/s1/test_b.py", test("odd", "assert half(1) == 0"));
    lab.write("class/s2/half.py", "def half(n): return 2")
        .write("class/s2/test_a.py", test("even", "assert half(4) == 2"));
    let leak = "globals()['test_' + open('half.py').read()[-7:]] = lambda: 1 / 0\n";
    lab.write("class/s3/test_a.py", test("mistaken", "assert 0, open('half.py').read()") + leak);
    let coins =
        "import os, pytest\n@pytest.mark.parametrize('n', range(40))\ndef test_coin(n): assert os.urandom(1)[0] % 2\n";
    lab.write("class/s4/test_a.py", coins);
    let ran = lab.judge(&["grade", "class", "--html", "pages"]);
    let verdicts = [0, 1, 2, 3].map(|index| column(&ran.json()["submissions"][index]["cases"], "verdict"));
    assert_eq!(verdicts, ["AC AC", "WA AC", "WA WA", "REVIEW REVIEW"], "{}", ran.stdout);
    let pages = walkdir::WalkDir::new(lab.path("pages/students")).into_iter().flatten();
    let pages: String = pages.filter_map(|page| std::fs::read_to_string(page.path()).ok()).collect();
    assert!(pages.contains("earn nothing: a file that does not load, or a test without a name, test_mistaken"));
    assert!(!pages.contains("rounds_up") && !(pages + &ran.stdout).contains("PLANTED"));

    lab.run(&["verify"]).exits(2).says(&["put tests beside its reference"]);
    lab.write("reference/half/test_own.py", test("even", "assert half(4) == 2"));
    lab.run(&["verify"]).exits(1).says(&["theirs/rounds_up is WA"]);
    lab.write("reference/half/test_own.py", test("odd", "assert half(3) == 1")).run(&["verify"]).exits(0);

    // Beside cases for the student's own solution, which are all that a kit and `verify` have.
    lab.write("cases/half/problem.toml", format!("call = true\npublic = ['*']\n{suite}")).case(
        "cases/half/1",
        "half(5)",
        "2",
    );
    let ran = lab.judge(&["run", "class/s2/half.py"]);
    assert_eq!(column(&ran.json()["submissions"][0]["cases"], "verdict"), "AC WA AC");
    lab.run(&["verify"]).exits(0);
    lab.run(&["kit", "kit"]).exits(0);
    assert!(!lab.read("kit/cases/half/problem.toml").contains("theirs"));
}

#[test]
fn junit_tests_are_built_with_each_solver() {
    if lacks_tool("javac") || lacks("JUnit 4", std::path::Path::new("/usr/share/java/junit4.jar").is_file()) {
        return;
    }
    let lab = Lab::new();
    lab.write("cases/half/problem.toml", "[[suite]]\nname = 'theirs'\nframework = 'junit'\nsubmitted = ['*Test.java']");
    let half = |code: &str| format!("public class Half {{ static int of(int n) {{ return {code}; }} }}");
    lab.write("reference/half/Half.java", half("n / 2")).write("reference/half/wrong_answer/zero.java", half("0"));
    let test = "public class HalfTest { @org.junit.Test public void even() { org.junit.Assert.assertEquals(2, Half.of(4)); } }";
    assert_eq!(lab.write("class/s1/HalfTest.java", test).judge(&["grade", "class"]).verdicts(), "AC");
}
