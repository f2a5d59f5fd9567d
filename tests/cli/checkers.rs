//! Checkers, interactors, validators and groups, as problem.toml sets them up.

use crate::docs::assert_fits_schema;
use crate::lab::{Lab, column, lacks_tool};

/// A problem `p` with one case for each input. Each answer is `answer`, and `echo` copies its input.
fn problem(settings: &str, inputs: &[&str]) -> Lab {
    let lab = Lab::new();
    for (index, input) in inputs.iter().enumerate() {
        lab.case(&format!("cases/p/{index}"), format!("{input}\n"), "answer\n");
    }
    lab.write("cases/p/problem.toml", settings).script("echo", "cat");
    lab
}

#[test]
fn a_testlib_checker_is_read_by_its_message_and_status() {
    let endings = [
        "echo ok fine >&2",
        "echo wrong answer too small >&2; exit 1",
        "echo wrong output format >&2; exit 2",
        "echo points 0.25 so so >&2; exit 7",
        "echo 'partially correct (0) none' >&2; exit 0",
        "echo 'partially correct (3) few' >&2; exit 3",
        "echo FAIL jury is worse >&2; exit 3",
        "kill -SEGV $$",
        "echo points 5 >&2; exit 7",
        "exit 42",
    ];
    let lab = problem("[compare]\nchecker = 'check'\n", &endings);
    lab.script("cases/p/check", r#"cmp -s "$1" "$2" && [ "$(cat "$3")" = answer ] && . "./$2""#);
    let ran = lab.judge(&["run", "echo"]).exits(2);
    assert_eq!(ran.cases("verdict"), "AC WA WA PC WA PC JE JE JE JE");
    assert_eq!(ran.cases("score"), "10.0 0.0 0.0 2.5 0.0 0.3 null null null null");
    assert!(ran.json()["submissions"][0]["score"].is_null());
    assert_fits_schema(&ran);
    ran.says(&["too small", "jury is worse", "SIGSEGV", "checker_points"]);
}

#[test]
fn a_kattis_checker_reads_standard_input_and_writes_feedback() {
    let endings = [
        "exit 42",
        "echo no good > $3judgemessage.txt; exit 43",
        "echo 0.5 > $3score_multiplier.txt; exit 42",
        "echo 4 > $3score.txt; exit 42",
        "exit 0",
    ];
    let lab = problem("[compare]\nchecker = 'check'\nprotocol = 'kattis'\nchecker_args = ['extra']\n", &endings);
    lab.script("cases/p/check", r#"[ "$(cat "$2") $4" = "answer extra" ] && eval "$(cat)""#);
    let ran = lab.judge(&["run", "echo"]).exits(2).says(&["no good"]);
    assert_eq!(
        (ran.cases("verdict").as_str(), ran.cases("score").as_str()),
        ("AC WA PC PC JE", "20.0 0.0 10.0 4.0 null")
    );
}

#[test]
fn a_cms_checker_gets_the_answer_before_the_output() {
    let endings = ["echo 1.0", "echo 0; echo translate:wrong >&2", "echo 0.5", "echo many", "echo 1; exit 1"];
    let lab = problem("[compare]\nchecker = 'check'\nprotocol = 'cms'\n", &endings);
    lab.script("cases/p/check", r#"[ "$(cat "$2")" = answer ] && . "./$3""#);
    assert_eq!(lab.judge(&["run", "echo"]).says(&["Output isn't correct"]).cases("verdict"), "AC WA PC JE JE");
}

#[test]
fn a_checker_that_cannot_work_is_never_the_students_fault() {
    let lab = problem("[compare]\nchecker = 'check.c'\n", &["1"]);
    lab.write("cases/p/check.c", "#include \"testlib.h\"\nint main(void) { return VERDICT; }\n");
    assert_eq!(lab.judge(&["run", "echo"]).exits(2).says(&["needs testlib.h"]).verdicts(), "JE");
    lab.write("cases/testlib.h", "#define VERDICT 0\n").run(&["run", "echo"]).exits(0);
    if !lacks_tool("python3") {
        lab.write("cases/p/problem.toml", "[compare]\nchecker = 'check.py'\n")
            .write("cases/p/check.py", "print(1 / 0)\n");
        assert_eq!(lab.judge(&["run", "echo"]).says(&["ZeroDivisionError"]).verdicts(), "JE");
    }
}

#[test]
fn a_checker_that_hangs_is_a_judge_error() {
    let lab = Lab::new();
    lab.write("p/problem.yaml", "validation: custom\nlimits:\n  validation_time: 1\n").write("p/.timelimit", "1");
    lab.write("p/data/secret/1.in", "\n").write("p/data/secret/1.ans", "\n").script("echo", "cat");
    lab.script("p/output_validators/check/run", "sleep 9");
    assert_eq!(lab.judge(&["run", "echo", "--cases", "p"]).says(&["the checker did not finish"]).verdicts(), "JE");
}

#[test]
fn standard_checkers_need_no_source() {
    let table = [
        ("wcmp", "1 a\n", "\u{feff}1\na", "1 A"),
        ("ncmp", "1 2\n", "1\n2", "1 +2"),
        ("uncmp", "1 2 2\n", "2 1 2", "1 1 2"),
        ("icmp", "5 a note\n", "5", "5 5"),
        ("lcmp", "1 2\n3\n", "1   2\n3\n\n", "1\n2 3"),
        ("fcmp", "a b\nc\n", "a b\r\nc", "a b \nc"),
        ("rcmp4", "1000\n", "1000.05", "1000.2"),
        ("rcmp", "1000\n", "1000.000001", "1000.00001"),
        ("nyesno", "YES NO\n", "yes No", "yes yes"),
        ("kattis", "YES\n", "yes", "no"),
    ];
    let lab = Lab::new();
    for (name, answer, right, wrong) in table {
        lab.write(&format!("cases/{name}/problem.toml"), format!("[compare]\nchecker = 'std::{name}'\n"));
        lab.case(&format!("cases/{name}/1"), right, answer).case(&format!("cases/{name}/2"), wrong, answer);
        lab.script(&format!("class/s01/{name}.sh"), "cat");
    }
    for submission in lab.judge(&["grade", "class", "--no-explain"]).json()["submissions"].as_array().unwrap() {
        assert_eq!(column(&submission["cases"], "verdict"), "AC WA", "{submission}");
    }
}

#[test]
fn unordered_lines_may_move_but_not_mix() {
    let lab = Lab::new();
    for (name, output) in [("1", "c d\na  b\na b"), ("2", "a b\nc d\nc d"), ("3", "a d\nc b\na b"), ("4", "a b\nc d")] {
        lab.case(&format!("cases/p/{name}"), output, "a b\na b\nc d\n");
    }
    lab.write("cases/p/problem.toml", "[compare]\nmode = 'unordered'\n").script("echo", "cat");
    assert_eq!(lab.judge(&["run", "echo"]).says(&["a b is missing"]).cases("verdict"), "AC WA WA WA");
}

/// The interactor tells the program its input, which is the program's whole script, and wants `good` back.
fn interactive(protocol: &str, accept: i32, reject: i32) {
    let scripts = [
        "echo good",
        "echo bad; sleep 9",
        "echo bad; read never || exit 5",
        "exit 5",
        "exit 0",
        "read never",
        "echo good; exit 5",
        "echo good; head -c 300000 /dev/zero",
        "echo crash",
    ];
    let lab =
        problem(&format!("time_limit = '300ms'\n[compare]\ninteractor = 'talk'\nprotocol = '{protocol}'\n"), &scripts);
    lab.script("cases/p/talk", &format!(r#"cat "$1"; read reply; case $reply in good) exit {accept};; crash) kill -ABRT $$;; *) echo "wrong answer: $reply" >&2; exit {reject};; esac"#));
    lab.script("obey", r#"read script; eval "$script""#);
    std::fs::remove_file(lab.path("cases/p/0.out")).unwrap();
    for jobs in ["1", "4"] {
        let ran = lab.judge(&["run", "obey", "-j", jobs]).exits(2);
        assert_eq!(ran.cases("verdict"), "AC WA WA RE WA TLE RE AC JE", "{}", ran.stdout);
        assert_eq!(ran.json()["submissions"][0]["cases"][1]["transcript"], "< echo bad; sleep 9\n> bad");
        assert_fits_schema(&ran);
    }
}

#[test]
fn a_testlib_interaction_has_the_right_verdict_whoever_ends_first() {
    interactive("testlib", 0, 1);
}

#[test]
fn a_kattis_interaction_has_the_right_verdict_whoever_ends_first() {
    interactive("kattis", 42, 43);
}

#[test]
fn an_interactor_ends_the_input_by_closing_its_output() {
    let lab = problem("time_limit = '300ms'\n[compare]\ninteractor = 'talk'\n", &["2", "3"]);
    lab.script("cases/p/talk", r#"seq $(cat "$1"); exec >&-; read count; [ "$count" = 2 ]"#);
    assert_eq!(lab.script("count", "wc -l").judge(&["run", "count"]).cases("verdict"), "AC WA");
    assert_eq!(lab.script("crash", "cat >/dev/null; exit 5").judge(&["run", "crash", "--case", "0"]).verdicts(), "RE");
}

#[test]
fn a_long_transcript_is_bounded_and_a_checker_judges_what_the_interactor_wrote() {
    let lab = problem("[compare]\ninteractor = 'talk'\nchecker = 'std::wcmp'\n", &["answer", "other"]);
    lab.script("cases/p/talk", r#"for n in $(seq 500); do echo $n; read n; done; cat "$1" > "$2""#);
    let ran = lab.script("parrot", "while read n; do echo $n; done").judge(&["run", "parrot"]);
    assert_eq!(ran.cases("verdict"), "AC WA");
    let transcript = ran.json()["submissions"][0]["cases"][1]["transcript"].as_str().unwrap().to_owned();
    assert!(
        transcript.lines().count() < 20 && transcript.starts_with("< 1\n> 1") && transcript.ends_with("> 500"),
        "{transcript}"
    );
}

#[test]
fn groups_score_by_their_rule_and_skip_alike_at_any_job_count() {
    let lab = Lab::new();
    let groups = [("needy", "all", "['whole']"), ("each", "sum", "[]"), ("whole", "all", "[]"), ("least", "min", "[]")];
    let tables = groups.map(|(name, rule, requires)| {
        format!("[[group]]\nname = '{name}'\npoints = 30\nscoring = '{rule}'\nrequires = {requires}\n")
    });
    lab.write("cases/p/problem.toml", format!("[compare]\nchecker = 'check'\nprotocol = 'cms'\n{}", tables.concat()));
    for (group, shares) in
        [("sample", "0"), ("each", "1 0 0.5"), ("whole", "1 0.9 1 1"), ("least", "0.5 1 0.2"), ("needy", "1 1")]
    {
        for (index, share) in shares.split(' ').enumerate() {
            lab.case(&format!("cases/p/{group}/{index}"), share, "");
        }
    }
    lab.script("cases/p/check", r#"cat "$3""#).script("echo", "cat");
    for flags in [["-j", "1"], ["-j", "6"], ["--all-cases", "--fresh"]] {
        let ran = lab.judge(&[&["run", "echo"], &flags[..]].concat()).exits(1);
        let rest = if flags[0] == "-j" { "SKIP SKIP SKIP SKIP" } else { "AC AC AC AC" };
        assert_eq!(ran.cases("verdict"), format!("WA AC WA PC AC PC {rest} PC AC PC"));
        assert_eq!(column(&ran.json()["submissions"][0]["groups"], "score"), "0.0 15.0 0.0 0.0 6.0");
        assert_eq!(
            (column(&ran.json()["submissions"], "score"), column(&ran.json()["submissions"], "max_score")),
            ("21.0".into(), "120.0".into())
        );
    }
}

#[test]
fn groups_that_do_not_add_up_are_refused() {
    let lab = Lab::new();
    lab.case("cases/p/a/1", "", "").case("cases/p/b/1", "", "");
    let group = |name: &str, more: &str| format!("[[group]]\nname = '{name}'\npoints = 5\n{more}\n");
    for (settings, complaint) in [
        (group("a", ""), "b/1 is in no [[group]]"),
        (group("a", "") + &group("b", "") + &group("c", ""), "c has no cases"),
        (format!("points = 11\n{}{}", group("a", ""), group("b", "")), "add up to 10"),
        (group("a", "requires = ['b']") + &group("b", "requires = ['a']"), "in a circle"),
        (group("a", "requires = ['z']") + &group("b", ""), "which is no group"),
    ] {
        lab.write("cases/p/problem.toml", settings).run(&["list"]).exits(2).says(&["problem.toml", complaint]);
    }
}

#[test]
fn verify_runs_the_input_validator_and_can_skip_absent_toolchains() {
    let lab = Lab::with_sum();
    lab.write("cases/sum/problem.toml", "validator = 'validate'\n")
        .script("reference/sum/sum.sh", "read a b; echo $((a + b))");
    lab.script("cases/sum/validate", "read a b; [ $a -lt 10 ] || { echo $a is too large >&2; exit 3; }");
    lab.run(&["verify"]).exits(1).says(&["the input 2 is not valid", "20 is too large"]);
    lab.script("cases/sum/validate", "exit 42").run(&["verify"]).exits(0);
    lab.write("ojgrade.toml", "[language.rare]\nextensions = ['rare']\nrun = ['no-such-tool', '{main}']\n")
        .write("reference/sum/a.rare", "");
    lab.run(&["verify"]).exits(2);
    lab.run(&["verify", "--skip-unavailable"]).exits(0).says(&["1 as declared, 1 skipped"]);
}
