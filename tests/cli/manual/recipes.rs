//! The settings that the manual gives to copy tell a right program from a wrong one.

use super::{fence, read};
use crate::lab::{Lab, Ran, lacks_tool};

/// The first fenced block below a heading of a page.
fn recipe(page: &str, heading: &str) -> String {
    let text = read(page);
    let (_, below) = text.split_once(&format!("\n## {heading}\n")).unwrap_or_else(|| panic!("{page} lacks {heading}"));
    fence().captures(below).unwrap()[3].to_owned()
}

/// Grades a class in which each student hands in one of these sources under that name.
fn verdicts(lab: &Lab, name: &str, sources: &[String]) -> String {
    for (student, source) in sources.iter().enumerate() {
        lab.write(&format!("class/s{student}/{name}"), source);
    }
    lab.judge(&["grade", "class", "--no-explain"]).exits(0).verdicts()
}

#[test]
fn a_courses_jar_serves_the_students_programs() {
    if lacks_tool("javac") || lacks_tool("jar") {
        return;
    }
    let lab = Lab::with_sum();
    lab.write("cases/sum/problem.toml", recipe("docs/projects.md", "A course's library"));
    lab.write(
        "In.java",
        "package course; public class In { static java.util.Scanner in = new java.util.Scanner(System.in);\n\
         public static int next() { return in.nextInt(); } }",
    );
    Ran::of(&mut lab.command_of("javac", &["-d", "classes", "In.java"])).exits(0);
    Ran::of(&mut lab.command_of("jar", &["cf", "cases/sum/algs4.jar", "-C", "classes", "."])).exits(0);
    let sources = ["+", "-"].map(|sign| {
        format!(
            "import course.In;\npublic class Sum {{ public static void main(String[] arguments) {{\n\
             System.out.println(In.next() {sign} In.next()); }} }}\n"
        )
    });
    assert_eq!(verdicts(&lab, "Sum.java", &sources), "AC WA");
}

#[test]
fn r_is_added_as_a_language() {
    if lacks_tool("Rscript") {
        return;
    }
    let lab = Lab::with_sum();
    lab.write("ojgrade.toml", recipe("docs/languages.md", "R"));
    // `median` is in a package that needs the machine's linear algebra libraries.
    let sources = ["2 * median(x)", "prod(x)", "sum(x"]
        .map(|value| format!("x <- scan(file(\"stdin\"), quiet = TRUE)\ncat({value}, \"\\n\")\n"));
    assert_eq!(verdicts(&lab, "my sum.R", &sources), "AC WA RE");
}

#[test]
fn sql_is_added_as_a_language() {
    if lacks_tool("sqlite3") {
        return;
    }
    let lab = Lab::new();
    lab.write("ojgrade.toml", recipe("docs/languages.md", "SQL"));
    let tables = "CREATE TABLE marks (id, score);\nINSERT INTO marks VALUES ('s01', 90), ('s02', 50);";
    lab.case("cases/passed/1", tables, "s01|90\n");
    let sources = ["score > 50;\n", "score > 50", "score >= 50;\n", "grade > 50;\n"]
        .map(|end| format!("SELECT * FROM marks WHERE {end}"));
    assert_eq!(verdicts(&lab, "my query.sql", &sources), "AC AC WA RE");
}
