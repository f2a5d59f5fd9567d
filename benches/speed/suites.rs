//! Unit tests, beside the plain framework.

use crate::race::{ONE_ROUND, Race, at_least, at_most};
use crate::yard::{Yard, threads};

const STUDENTS: usize = 60;
const JUNIT_JARS: [&str; 7] = [
    "junit-platform-console",
    "junit-platform-reporting",
    "junit-platform-launcher",
    "junit-jupiter-engine",
    "junit-jupiter-api",
    "picocli",
    "apiguardian-api",
];

fn with_suite(framework: &str, file: &str, tests: &str) -> Yard {
    let yard = Yard::new();
    yard.write(
        "cases/half/problem.toml",
        format!("[[suite]]\nname = 'unit'\nframework = '{framework}'\nfiles = ['{file}']"),
    );
    yard.write(&format!("cases/half/{file}"), tests);
    yard
}

/// With the command that runs pytest in a student's folder.
fn with_pytest(tests: usize) -> Option<(Yard, String)> {
    let tests = String::from_iter((0..tests).map(|n| format!("def test_{n}():\n    assert half({}) == {n}\n", 2 * n)));
    let yard = with_suite("pytest", "test_half.py", &format!("from half import half\n{tests}"));
    let found = yard.command("python3").args(["-c", "import sys, pytest; print(sys.executable)"]).output().ok();
    let Some(python) = found.filter(|ran| ran.status.success()) else {
        println!("\npytest: left out, as python3 has no pytest");
        return None;
    };
    yard.write("reference/half/half.py", "def half(n):\n    return n // 2\n");
    let python = String::from_utf8_lossy(&python.stdout);
    Some((yard, format!("{} -B -m pytest -q -p no:cacheprovider ../../cases/half/test_half.py", python.trim())))
}

/// Every student's source is another, and `plain` runs in each one's folder.
fn class(title: &str, yard: &Yard, (file, source): (&str, &dyn Fn(usize) -> String), plain: &str, target: f64) {
    (0..STUDENTS).for_each(|student| yard.write(&format!("class/s{student:02}/{file}"), source(student)));
    let xargs = format!("ls class | xargs -P {} -I @ sh -c 'cd class/@ && {plain}'", threads());
    let grade = || {
        yard.forget_cache();
        yard.ojgrade("grade class --json results.json", "");
        let results = std::fs::read_to_string(yard.path("results.json")).unwrap();
        assert!(results.matches("\"AC\"").count() >= STUDENTS * 31);
    };
    let times = Race::new(format!("{STUDENTS} students on a 30-test {title} suite, cold"), ONE_ROUND)
        .with("ojgrade", grade)
        .with("xargs -P", || drop(yard.shell(&xargs, 0)))
        .run();
    at_least("times as fast as xargs", times[1] / times[0], target);
}

pub fn pytest() {
    let Some((yard, plain)) = with_pytest(30) else { return };
    class(
        "pytest",
        &yard,
        ("half.py", &|student| format!("# {student}\ndef half(n):\n    return n // 2\n")),
        &plain,
        2.0,
    );
}

pub fn junit() {
    if !std::path::Path::new("/usr/share/java/junit-platform-console.jar").exists() {
        return println!("\nJUnit: left out, as junit5 is not installed");
    }
    let tests =
        (0..30).map(|n| format!("@Test void test{n}() {{ Assertions.assertEquals({n}, Half.of({})); }}\n", 2 * n));
    let tests = format!("import org.junit.jupiter.api.*;\nclass HalfTest {{\n{}}}\n", String::from_iter(tests));
    let yard = with_suite("junit", "HalfTest.java", &tests);
    let source =
        |student| format!("public class Half {{ int id = {student}; static int of(int n) {{ return n / 2; }} }}\n");
    yard.write("reference/half/Half.java", source(STUDENTS));
    let jars = JUNIT_JARS.map(|name| format!("/usr/share/java/{name}.jar")).join(":");
    let plain = format!(
        "javac -cp {jars} -d ../../out/@ Half.java ../../cases/half/HalfTest.java && \
        java -cp {jars}:../../out/@ org.junit.platform.console.ConsoleLauncher -c HalfTest --fail-if-no-tests"
    );
    class("JUnit", &yard, ("Half.java", &source), &plain, 3.0);
}

pub fn thousand() {
    let Some((yard, plain)) = with_pytest(1000) else { return };
    yard.write("class/s/half.py", "def half(n):\n    return n >> 1\n");
    let judge = || drop(yard.ojgrade("run class/s/half.py -p half", "AC 1000 of 1000"));
    let race = |title: &str| {
        Race::new(title, 5)
            .with("ojgrade", judge)
            .with("pytest", || drop(yard.shell(&format!("cd class/s && {plain}"), 0)))
            .warmed_by(|_| yard.forget_cache())
    };
    for race in [race("One suite of 1,000 tests, cold"), race("The same, in CPU time").in_cpu_time()] {
        let times = race.run();
        at_most("times as long as pytest", times[0] / times[1], 2.0);
    }
}
