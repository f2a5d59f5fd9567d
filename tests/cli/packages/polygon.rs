use super::{RIGHT, WRONG, judge, reads_as_people_save_it, refuses, scores};
use crate::lab::{Lab, column};

const THREE_TESTS: &str = "<tests><test/><test/><test/></tests>";
const WCMP: &str = r#"<checker name="std::wcmp.cpp" type="testlib"/>"#;

fn xml(tests: &str, assets: &str) -> String {
    format!(
        r#"<?xml version="1.0" encoding="utf-8"?>
<problem short-name="echo">
<judging input-file="" output-file=""><testset name="tests">
<time-limit>2500</time-limit><memory-limit>268435456</memory-limit>
<input-path-pattern>tests/%02d</input-path-pattern><answer-path-pattern>tests/%02d.a</answer-path-pattern>
{tests}
</testset></judging>
<files><executables><executable><source path="files/gen.sh"/></executable></executables></files>
<assets>{assets}</assets>
</problem>
"#
    )
}

/// A full package whose tests and answers are the numbers from 1 to `count`.
fn package(count: usize, tests: &str, assets: &str) -> Lab {
    let lab = Lab::new();
    for number in 1..=count {
        let text = format!("{number}\r\n");
        lab.write(&format!("task/tests/0{number}"), &text).write(&format!("task/tests/0{number}.a"), &text);
    }
    lab.write("task/problem.xml", xml(tests, assets));
    lab
}

#[test]
fn without_points_it_is_pass_or_fail_under_the_stated_limits() {
    let lab = package(3, THREE_TESTS, r#"<checker name="std::rcmp4.cpp" type="testlib"/>"#);
    let ran = judge(&lab, &["read n; echo $n.00001", "read n; echo $n.001", WRONG]).exits(1);
    assert_eq!((ran.verdicts(), scores(&ran)), ("AC WA WA".into(), "100.0 0.0 0.0".into()));
    assert_eq!(ran.json()["problems"][0]["time_limit_ms"].as_f64(), Some(2500.0));
    assert_eq!(ran.json()["problems"][0]["memory_limit_kib"], 262144);
    reads_as_people_save_it(&lab, "task/problem.xml", &xml(THREE_TESTS, WCMP));
}

#[test]
fn groups_score_by_their_policy_and_dependencies() {
    let tests = r#"<tests><test group="a" points="5"/><test group="a" points="15"/>
        <test group="b" points="0"/><test group="b" points="30"/><test group="c" points="50"/></tests>
        <groups><group name="a" points-policy="each-test"/><group name="b" points="30" points-policy="complete-group"/>
        <group name="c" points-policy="each-test"><dependencies><dependency group="b"/></dependencies></group></groups>"#;
    let ran = judge(&package(5, tests, WCMP), &[RIGHT, WRONG, "tr 1 9", "tr 5 9"]);
    assert_eq!(scores(&ran), "100.0 20.0 95.0 50.0");
}

#[test]
fn a_checker_gets_the_output_second_and_gives_points() {
    let tests = r#"<tests><test points="10"/><test points="10"/><test points="10"/></tests>"#;
    let lab = package(3, tests, r#"<checker type="testlib"><source path="files/check.sh"/></checker>"#);
    lab.script("task/files/check.sh", r#"read got <"$2"; [ $got != 9 ] && exit 0; echo points 4 near >&2; exit 7"#);
    let ran = judge(&lab, &[RIGHT, WRONG]);
    assert_eq!((ran.verdicts(), scores(&ran)), ("AC PC".into(), "30.0 24.0".into()));
}

#[test]
fn what_an_interactor_writes_goes_to_the_standard_checker() {
    let lab = package(3, THREE_TESTS, &format!(r#"{WCMP}<interactor><source path="files/talk.sh"/></interactor>"#));
    lab.script("task/files/talk.sh", r#"cat "$1"; read reply; echo $reply >"$2""#);
    assert_eq!(judge(&lab, &["read n; echo $n", "read n; echo 1"]).verdicts(), "AC WA");
}

#[test]
fn a_standard_export_gets_its_tests_and_answers_made_outside_the_package() {
    let tests = r#"<tests><test method="manual" sample="true"/><test method="generated" cmd="gen 3"/>
        <test method="generated" cmd="gen many" from-file="first"/><test method="generated" cmd="gen many"/></tests>"#;
    let solutions = r#"<solutions><solution tag="wrong-answer"><source path="solutions/bad.sh"/></solution>
        <solution tag="main"><source path="solutions/good.sh"/></solution>
        <solution tag="accepted"><source path="solutions/other.sh"/></solution>
        <solution tag="accepted"><source path="solutions/old.pas" type="pas.fpc"/></solution>
        <solution tag="do-not-run"><source path="solutions/absent.sh"/></solution></solutions>"#;
    let lab = package(0, tests, &format!("{WCMP}{solutions}"));
    lab.write("task/tests/01", "1\n").write("task/solutions/old.pas", "begin end.\n");
    lab.script("task/files/gen.sh", "echo $1; echo 5 >first; echo 6 >4");
    lab.script("task/solutions/good.sh", RIGHT).script("task/solutions/bad.sh", WRONG);
    lab.script("task/solutions/other.sh", "read n; echo $n");
    let files = || walkdir::WalkDir::new(lab.path("task")).into_iter().count();
    let before = files();
    let ran = lab.judge(&["verify", "--cases", "task", "--skip-unavailable"]).exits(0);
    assert_eq!(ran.verdicts(), "WA AC AC SKIP");
    assert_eq!(column(&ran.json()["problems"][0]["cases"], "input_preview"), "1\n 3\n 5\n 6\n");
    assert_eq!(files(), before);

    // A generator that never repeats itself shows that the second run did not start it.
    lab.script("task/files/gen.sh", "date +%N; date +%N >first; date +%N >4");
    let inputs = || column(&judge(&lab, &[RIGHT]).exits(0).json()["problems"][0]["cases"], "input_preview");
    assert_eq!(inputs(), inputs());
}

#[test]
fn what_cannot_be_judged_or_trusted_is_refused_by_name() {
    let lab = package(3, THREE_TESTS, WCMP);
    let good = xml(THREE_TESTS, WCMP);
    let entities: String =
        (1..12).map(|n| format!("<!ENTITY e{n} \"{}\">", format!("&e{};", n - 1).repeat(10))).collect();
    for (content, phrase) in [
        (good.replace("<judging", r#"<judging run-count="2""#), "run-count above 1"),
        (good.replace("tests/%02d.a", "../%02d.a"), "not inside the package"),
        (good.replace(r#"output-file="""#, r#"output-file="../out""#), "not inside the working folder"),
        (good.replace("<tests>", "<tests><test/>"), "lacks `tests/04`"),
        (good.replace("2500", "soon"), "`soon`, not a number"),
        (format!("<!DOCTYPE problem [<!ENTITY e0 \"x\">{entities}]><problem>&e11;</problem>"), "DOCTYPE"),
        ("<a>".repeat(100_000), "nests deeper"),
    ] {
        refuses(&lab, "problem.xml", &content, phrase);
    }
}
