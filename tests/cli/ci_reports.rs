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
