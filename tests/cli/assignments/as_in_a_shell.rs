//! Right work that the teacher's own shell would run gets its verdict, and `inspect` tells how it is built.

use crate::lab::{Lab, Ran, SUM_C, lacks_tool};

#[test]
fn a_java_driver_asserts_reaches_into_a_package_and_has_the_courses_jar() {
    if lacks_tool("javac") {
        return;
    }
    let lab = Lab::with_sum();
    lab.write(
        "jar/In.java",
        "package course; public class In { public static java.util.Scanner IN = new java.util.Scanner(System.in); }",
    );
    Ran::of(
        &mut lab.command_of("sh", &["-c", "cd jar && javac -d . In.java && jar cf ../cases/sum/course.jar course"]),
    )
    .exits(0);
    let body = "int a = course.In.IN.nextInt(), b = course.In.IN.nextInt(); assert Sum.of(a, b) == a + b; System.out.println(a + b);";
    lab.write("cases/sum/Driver.java", format!("class Driver {{ public static void main(String[] x) {{ {body} }} }}"));
    lab.write("cases/sum/problem.toml", "provide = ['Driver.java']\nlibraries = ['course.jar']\npublic = ['1']");
    lab.write("class/s1/lab1/Sum.java", "package lab1;\nclass Sum { static int of(int a, int b) { return a + b; } }");
    lab.write("class/s2/Sum.java", "class Sum { static int of(int a, int b) { return 0; } }");
    assert_eq!(lab.judge(&["grade", "class"]).verdicts(), "AC RE");
    lab.run(&["kit", "kit"]).exits(0);
    assert!(lab.path("kit/cases/sum/libraries/course.jar").is_file());
}

#[test]
fn python_has_its_folder_its_modules_and_its_own_frames() {
    if lacks_tool("python3") {
        return;
    }
    let lab = Lab::with_sum();
    lab.write("cases/sum/lib/course.py", "def total(): return sum(map(int, input().split()))");
    lab.write("cases/sum/problem.toml", "libraries = ['lib']");
    lab.write("a.py", "import course\nopen(__file__ + '.log', 'w').write('x')\nprint(course.total())");
    lab.write("b.py", "import turtle\nturtle.forward(1)");
    assert_eq!(lab.judge(&["run", "a.py", "b.py"]).says(&["the machine has no display"]).verdicts(), "AC JE");
    lab.write("cases/sum/lib/sum.py", "print(3)")
        .write("cases/sum/problem.toml", "libraries = ['lib']\nreference = 'lib/sum.py'")
        .run(&["run", "a.py"])
        .exits(2)
        .says(&["`libraries` would show"]);

    (1..=3).for_each(|number| _ = lab.case(&format!("depth/{number}"), "", "1"));
    lab.write("c.py", "from inspect import stack\nprint(len(stack()))")
        .write("d.py", "import traceback\nprint(len(traceback.extract_stack()))");
    lab.write("e.py", "import sys\nprint(int(sys._getframe().f_back is None))");
    assert_eq!(lab.judge(&["run", "c.py", "d.py", "e.py", "--cases", "depth", "-j1"]).verdicts(), "AC AC AC");
}

#[test]
fn a_test_opens_and_starts_the_students_file_by_name() {
    if lacks_tool("pytest") {
        return;
    }
    let lab = Lab::new();
    let tests = "import subprocess, sys\ndef test_reads(): assert 'print' in open('hello.py').read()\n\
                 def test_starts(): assert subprocess.check_output([sys.executable, 'hello.py']) == b'hi\\n'";
    lab.write("cases/hello/test_it.py", tests)
        .write("reference/hello/hello.py", "print('hi')")
        .write("hello.py", "print('ho')");
    lab.write("cases/hello/problem.toml", "[[suite]]\nname = 'unit'\nframework = 'pytest'\nfiles = ['test_it.py']");
    assert_eq!(lab.judge(&["run", "hello.py"]).cases("verdict"), "AC WA");
}

#[test]
fn an_added_language_may_be_a_wrapper_and_keeps_its_names() {
    let lab = Lab::with_sum();
    lab.write("ojgrade.toml", "[language.r]\nextensions = ['R']\nrun = ['sh', '{main}']");
    lab.write("p.R", "read a b; [ $(basename $0) = p.R ] && echo $((a + b))").run(&["run", "p.R"]).exits(0);
}

#[test]
fn a_go_module_of_a_newer_go_builds() {
    if lacks_tool("go") {
        return;
    }
    let lab = Lab::with_bundled_builds();
    lab.case("cases/sum/1", "", "3").write("hw/go.mod", "module hw\n\ngo 1.99.1\n\ntoolchain go1.99.2\n");
    lab.write("hw/ops/ops.go", "package ops\nconst Three = 3");
    lab.write("hw/main.go", "package main\nimport (\"fmt\"; \"hw/ops\")\nfunc main() { fmt.Println(ops.Three) }");
    lab.run(&["run", "hw/main.go"]).exits(0);
}

#[test]
fn a_compile_error_and_a_review_point_to_the_plan() {
    let lab = Lab::with_sum();
    lab.write("class/s 1/sum.c", "#include \"add.h\"\nint main() { add(); lost(); }")
        .write("class/s 1/add.h", "void add();");
    lab.write("class/s 1/more.c", "void add() {}")
        .write("class/s 1/draft.c", "int (")
        .write("class/s2/sum.pdf", "%PDF");
    let graded = lab.run(&["grade", "class"]).stdout;
    let mut commands = graded.lines().filter_map(|line| shlex::split(line.split_once("ojgrade inspect")?.1));
    let mut inspect = || Ran::of(lab.command(&["inspect"]).args(commands.next().expect(&graded)));
    let both = [inspect(), inspect()].map(|ran| ran.stdout).concat();
    for phrase in [
        "sum.c needs it",
        "it defines `add`",
        "draft.c  left out: no file that is built",
        "-o program more.c sum.c",
        "REVIEW for sum",
    ] {
        assert!(both.contains(phrase), "no {phrase} in {both}");
    }
    lab.run(&["inspect", "class", "--student", "s 2"]).exits(2).says(&["no student `s 2`"]);
    lab.write("sum.c", SUM_C)
        .run(&["inspect", "sum.c"])
        .exits(0)
        .says(&["the program starts here", "run     BUILD/program"]);
}
