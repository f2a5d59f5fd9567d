//! Several kinds of assignment in one problem.

use super::suites::lacks_pytest;
use crate::lab::{Lab, SUM_C, lacks_tool};

#[test]
fn cases_run_the_main_file_while_a_suite_takes_the_module() {
    if lacks_pytest() {
        return;
    }
    let lab = Lab::new();
    let suite = "[[suite]]\nname = 'u'\nframework = 'pytest'\nfiles = ['test_half.py']\ntests = [{ class = 'test_half.T', name = 'test_it', selector = 'test_half.py::T::test_it' }]";
    lab.case("cases/half/1", "4\n", "2\n").write("cases/half/given.py", "");
    lab.write("cases/half/problem.toml", format!("provide = ['given.py']\n{suite}"));
    let tests = "import unittest\nfrom half import half\nclass T(unittest.TestCase):\n  def test_it(self):\n    with self.subTest():\n      self.assertEqual(half(3), 1)\nif __name__ == '__main__': unittest.main()\n";
    lab.write("cases/half/test_half.py", tests);
    for (student, module, body) in [("s1", "half", "n // 2"), ("s2", "mine", "2")] {
        lab.write(&format!("class/{student}/{module}.py"), format!("def half(n): return {body}\n"));
        lab.write(
            &format!("class/{student}/main.py"),
            format!("from {module} import half\nprint(half(int(input())))\n"),
        );
    }
    let ran = lab.judge(&["grade", "class"]).says(&["2 != 1", "at test_half.py:6"]);
    assert_eq!(ran.verdicts(), "AC WA");
    assert_eq!(ran.json()["submissions"][1]["cases"][0]["verdict"], "AC");
}

#[test]
fn a_folder_is_built_without_the_students_tests_where_there_is_a_suite() {
    let lab = Lab::with_sum();
    lab.write(
        "cases/sum/problem.toml",
        "[[suite]]\nname = 'u'\nfiles = ['t.sh']\ncommand = ['sh', 't.sh', '{report}']",
    );
    lab.write("cases/sum/t.sh", "echo \"<testcase name='a'/>\" > $1").write("reference/sum/sum.c", SUM_C);
    lab.write("work/sum.c", SUM_C).write("work/test_sum.c", "int main(void) { return 1; }");
    assert_eq!(lab.judge(&["run", "work"]).cases("verdict"), "AC AC AC");
}

#[test]
fn work_in_a_copy_of_the_driver_is_not_missing_and_cases_with_other_arguments_are_no_twins() {
    let lab = Lab::new();
    let cases = "[[case]]\nname = 'a'\nargs = ['a']\noutput = '1'\n[[case]]\nname = 'b'\nargs = ['b']\noutput = '1'";
    let (driver, one) = ("int main(void) { printf(\"%d\", one()); }\n", "int one(void) { return 1; }\n");
    lab.write(
        "cases/one/problem.toml",
        format!("provide = ['driver.c']\n[language.c]\nflags = ['-include', 'one.h']\n{cases}"),
    );
    lab.write("cases/one/one.h", "#include <stdio.h>\nint one(void);\n");
    lab.write("cases/one/driver.c", driver).write("reference/one/one.c", one);
    lab.write("class/s1/driver.c", format!("{one}{driver}"));
    assert_eq!(lab.judge(&["grade", "class"]).says(&["only driver.c, which the provided"]).verdicts(), "REVIEW");
    assert_eq!(lab.judge(&["run", "class/s1"]).says(&["undefined reference"]).verdicts(), "CE");
    assert!(!lab.run(&["verify"]).exits(0).stderr.contains("duplicate"));
}

#[test]
fn calls_take_pythons_own_flags_and_only_the_language_of_their_setup() {
    if lacks_tool("python3") {
        return;
    }
    let lab = Lab::new();
    lab.case("cases/p/1", "sys.flags.isolated\n", "1\n").write("cases/p/first.py", "import sys\n");
    lab.write("cases/p/problem.toml", "call = true\nsetup = 'first.py'\n[language.python]\nflags = ['-I']");
    lab.write("p.py", "").write("p.js", "");
    assert_eq!(lab.judge(&["run", "p.py", "p.js"]).says(&["solved in Python, not in javascript"]).verdicts(), "AC CE");
}

#[test]
fn a_small_failing_input_is_tried_with_its_own_arguments_and_never_shows_hidden_ones() {
    let lab = Lab::new();
    let cases = "grammar = 'in.ctd'\n[[case]]\nname = 'sample/1'\nargs = ['open']\ninput = \"5\\n\"\n\
        [[case]]\nname = 'other'\nargs = ['SECRET']\ninput = \"77\\n\"";
    let echo =
        |test: &str| format!("#include <stdio.h>\nint main(int n, char **w) {{ puts({test} ? \"no\" : w[1]); }}");
    lab.write("cases/p/problem.toml", cases).write("cases/p/in.ctd", "INT(1, 99) NEWLINE\n");
    lab.write("reference/p/p.c", echo("0"));
    lab.write("class/s1/p.c", echo("1")).write("class/s2/p.c", echo("*w[1] == 'S'"));
    let results = lab.judge(&["grade", "class", "--shrink", "--html", "out"]).json();
    let expected = |student: usize| results["submissions"][student]["counterexample"]["expected"].clone();
    assert_eq!([expected(0), expected(1)], ["open\n", "SECRET\n"]);
    assert!(["s1", "s2"].iter().all(|id| !lab.read(&format!("out/students/{id}.html")).contains("SECRET")));
}

#[test]
fn misnamed_files_are_not_missing_work_where_a_problem_has_submit() {
    let lab = Lab::with_sum();
    lab.case("cases/twice/1", "", "").write("cases/twice/problem.toml", "submit = ['twice.c']");
    lab.write("class/s1/q1.c", SUM_C).write("class/s1/q2.c", SUM_C).write("class/s2/sum.c", SUM_C);
    assert_eq!(lab.judge(&["grade", "class"]).verdicts(), "REVIEW REVIEW AC MISSING");
}
