//! JUnit, Markdown and GitHub's annotations.

use crate::lab::{Lab, Ran};

/// Wrong on the second case, with every kind of byte and markup in what it prints.
const RUDE: &str = r"read a b; [ $a = 1 ] && echo 3 || printf '</failure>]]>\000\033[31m\377\357\277\277&\n```\n'; echo '::error::forged' >&2";

fn count(xml: &roxmltree::Document<'_>, tag: &str) -> usize {
    xml.descendants().filter(|node| node.has_tag_name(tag)).count()
}

#[test]
fn junit_is_valid_whatever_was_printed_and_tells_failures_from_errors() {
    let lab = Lab::with_sum();
    lab.write("cases/sum/3.in", "no answer\n").script("a<&\"\u{1}.sh", RUDE).write("broken.c", "not C");
    let ran = lab.run(&["run", "a<&\"\u{1}.sh", "broken.c", "--junit", "-"]).exits(2);
    let xml = roxmltree::Document::parse(&ran.stdout).unwrap();
    assert_eq!(["testsuite", "testcase", "failure", "error"].map(|tag| count(&xml, tag)), [2, 4, 2, 1]);
    let failure = xml.descendants().find(|node| node.has_tag_name("failure")).unwrap();
    assert_eq!(failure.attribute("type"), Some("WA"));
    assert!(failure.text().unwrap().contains(r"</failure>]]>\0\x1b[31m\xFF"), "{}", ran.stdout);
}

#[test]
fn under_verify_a_known_bad_solver_passes_by_failing() {
    let lab = Lab::with_sum();
    lab.script("reference/sum/right.sh", "read a b; echo $((a + b))")
        .script("reference/sum/wrong_answer/bad.sh", "echo 3");
    let failures = |status| {
        count(
            &roxmltree::Document::parse(&lab.run(&["verify", "--junit", "-"]).exits(status).stdout).unwrap(),
            "failure",
        )
    };
    assert_eq!(failures(0), 0);
    lab.script("reference/sum/run_time_error/never.sh", "echo 3");
    assert_eq!(failures(1), 1);
}

#[test]
fn markdown_keeps_names_and_output_as_text() {
    let lab = Lab::with_sum();
    let summary = lab.script("a|<b>*.sh", RUDE).run(&["run", "a|<b>*.sh", "--markdown", "-"]).exits(1).stdout;
    assert!(
        summary.starts_with("## ojgrade run: failed")
            && summary.contains(r"| a\|&lt;b&gt;\*.sh | sum | **WA** | 1/2 | 50 |"),
        "{summary}"
    );
    assert!(
        summary.lines().filter(|line| line.contains('<') || line.contains("```")).all(|line| line.starts_with("    ")),
        "{summary}"
    );
}

#[test]
fn annotations_name_the_file_and_a_program_cannot_forge_one() {
    let lab = Lab::with_sum();
    lab.script("src/a,b.sh", &format!("{RUDE}; echo '::error::again' >&2"));
    let under_github =
        |more: &[&str]| Ran::of(lab.command(&[&["run", "src/a,b.sh"], more].concat()).env("GITHUB_ACTIONS", "true"));
    let log = under_github(&[]).exits(1).stdout;
    let token = log.lines().next().unwrap().strip_prefix("::stop-commands::").unwrap();
    let (shielded, live) = log.split_once(&format!("\n::{token}::\n")).unwrap();
    assert!(shielded.contains("::error::again"));
    assert!(live.lines().count() == 1 && live.starts_with("::error file=src/a%2Cb.sh,title="), "{live}");
    assert_eq!(under_github(&["--json", "-"]).says(&["::error file="]).verdicts(), "WA");
    assert!(!lab.run(&["run", "src/a,b.sh"]).stdout.contains("::error file"));
}

#[test]
fn under_a_baseline_junit_fails_only_for_what_fails_the_run() {
    let lab = Lab::with_sum();
    lab.script("reference/sum/right.sh", "read a b; echo $((a + b))").script("reference/sum/three.sh", "echo 3");
    lab.script("reference/sum/wrong_answer/not.sh", "read a b; echo $((a + b))");
    lab.write("cases/sum/input.ctd", "INT(0, 9) SPACE INT(0, 9) NEWLINE\n");
    lab.write("cases/sum/problem.toml", "grammar = 'input.ctd'\n");
    lab.run(&["verify", "--json", "old.json"]).exits(1);
    let counts = |status| {
        let ran = lab.run(&["verify", "--baseline", "old.json", "--junit", "-"]).exits(status);
        let xml = roxmltree::Document::parse(&ran.stdout).unwrap();
        let failures = count(&xml, "failure");
        assert_eq!(xml.root_element().attribute("failures"), Some(failures.to_string().as_str()));
        (failures, ran.stdout.matches("<skipped message=\"fails in the baseline too").count())
    };
    assert_eq!(counts(0), (0, 3));
    lab.script("reference/sum/three.sh", "echo 4");
    assert_eq!(counts(1), (1, 3));
}

#[test]
fn of_many_failures_the_ten_that_matter_most_are_annotated_and_all_are_counted() {
    let lab = Lab::with_sum();
    let names: Vec<String> = (10..22).map(|number| format!("{number}.sh")).collect();
    names.iter().fold(&lab, |lab, name| lab.script(name, "echo 3"));
    let names: Vec<&str> = names.iter().map(String::as_str).collect();
    lab.script("z.sh", "read a b; echo $((a + b))");
    lab.run(&[&["run", "--no-explain", "z.sh", "--json", "all.json"], &names[..]].concat()).exits(1);
    lab.run(&["run", "z.sh", "--json", "one.json"]).exits(0);
    let levels = |baseline| {
        let arguments = [&["run", "--no-explain", "--baseline", baseline], &names[..], &["z.sh"]].concat();
        let log = Ran::of(lab.command(&arguments).env("GITHUB_ACTIONS", "true")).exits(1).stdout;
        ["::error ", "::warning ", "::notice "]
            .map(|level| log.lines().filter(|line| line.starts_with(level)).map(String::from).collect::<Vec<_>>())
    };
    lab.script("z.sh", "echo 3");
    let [errors, warnings, notices] = levels("one.json");
    assert_eq!([errors.len(), warnings.len(), notices.len()], [10, 0, 1]);
    assert!(errors[0].starts_with("::error file=z.sh,") && notices[0].contains("::13 errors"), "{errors:?}");
    let [errors, warnings, notices] = levels("all.json");
    assert_eq!([errors.len(), warnings.len(), notices.len()], [1, 10, 1]);
    assert!(notices[0].contains("::12 warnings"), "{notices:?}");
}
