//! The cases of generators/generators.yaml in a Kattis package.

use super::{RIGHT, WRONG, judge, reads_as_people_save_it, refuses};
use crate::lab::{Lab, Ran, column, lacks_tool};

const FILE: &str = "generators/generators.yaml";

/// Its generator `say.sh` prints its arguments.
fn package(listing: &str) -> Lab {
    let lab = Lab::new();
    lab.write("task/problem.yaml", "problem_format_version: 2025-09\nlimits: {time_limit: 5}\nconstants: {top: 7}\n");
    lab.script("task/generators/say.sh", "echo \"$@\"").script("task/submissions/accepted/a.sh", RIGHT);
    lab.write(&format!("task/{FILE}"), listing);
    lab
}

fn secret(members: &str) -> String {
    format!("data: {{secret: {{data: {members}}}}}\n")
}

fn verify(lab: &Lab) -> Ran {
    lab.judge(&["verify", "--cases", "task"])
}

fn facts(ran: &Ran, field: &str) -> String {
    column(&ran.json()["problems"][0]["cases"], field).replace('\n', "")
}

#[test]
fn listed_cases_are_generated_and_judged_and_the_package_stays_as_it_was() {
    let listing = "\
solution: /submissions/accepted/a.sh
data:
  sample:
    data:
      - '': {in: 1.50, ans: '1.50'}
      - shown: {in.statement: x, in.download: {link: in.statement}}
  secret:
    include: [sample]
    data:
      - ~: say.sh 3 '#a  b' {{top}} {name}
      - kept: {copy: manual/kept}
      - run: {generate: 'say.sh {count}', count: 9..=10}
      - some: {generate: 'say.sh {count}', count: [20, -1]}
      - inner: {include: [kept], data: {x: say.sh x}}
  invalid_input:
    data:
      - '': {in: no, count: 2}
";
    let lab = package(listing);
    lab.write("task/generators/manual/kept.in", "k\n");
    let ran = judge(&lab, &[RIGHT, WRONG]);
    assert_eq!(ran.verdicts(), "AC WA");
    assert_eq!(
        facts(&ran, "name").replace("secret/", ""),
        "sample/01 01 03 04-kept 05-run-09 06-run-10 07-some-20 08-some--1 1-inner/04-kept 1-inner/x"
    );
    assert_eq!(facts(&ran, "input_preview"), "1.50 1.50 3 #a  b 7 testcase k 9 10 20 -1 k x");
    assert!(facts(&ran, "public").starts_with("true false false"));
    assert!(!lab.path("task/data").exists());
    reads_as_people_save_it(&lab, &format!("task/{FILE}"), listing);
}

#[test]
fn a_seed_is_the_one_that_bapctools_gives_and_a_retry_takes_the_next() {
    let members =
        "{a: 'say.sh {seed}', b: {generate: 'say.sh n={seed:2}', count: 2, random_salt: own}, c: 'picky.sh {seed}'}";
    let lab = package(&format!("random_salt: salt\nretries: 3\n{}", secret(members)));
    lab.script("task/generators/picky.sh", "[ $1 = 1570071242 ] && echo $1");
    assert_eq!(facts(&verify(&lab).exits(0), "input_preview"), "2016148278 n=492225413 n=505331278 1570071242");
    lab.write(&format!("task/{FILE}"), format!("random_salt: salt\nretries: 2\n{}", secret(members)));
    verify(&lab).exits(2).says(&["cannot make secret/c: the generator exited with status 1"]);
}

#[test]
fn an_answer_is_the_one_stated_else_the_generators_else_the_solutions() {
    let members =
        "{a: {generate: both.sh, ans: stated}, b: both.sh, c: {in: c, solution: /generators/other.sh}, d: {in: d}}";
    let lab = package(&format!("solution: /submissions/accepted/b.sh\n{}", secret(members)));
    lab.script("task/generators/both.sh", "echo noise; echo input > testcase.in; echo written > testcase.ans");
    lab.script("task/generators/other.sh", "echo other $(cat)").script("task/submissions/accepted/b.sh", "echo named");
    // The second time, all comes from the cache.
    for _ in 0..2 {
        let ran = lab.judge(&[
            "run",
            "--cases",
            "task",
            "--all-cases",
            "-c",
            "sed 's/input/written/; s/^c/other c/; s/^d/named/'",
        ]);
        assert_eq!([ran.cases("verdict"), facts(&ran, "input_preview")], ["WA AC AC AC", "input input c d"]);
    }
    lab.script("task/generators/other.sh", "exit 3");
    assert_eq!(verify(&lab).says(&["other.sh exited with status 3"]).cases("verdict"), "WA WA JE WA");
}

#[test]
fn an_interactive_case_needs_no_answer() {
    let lab = package(&format!("solution: /submissions/accepted/a.sh\n{}", secret("{a: say.sh 3}")));
    lab.write("task/problem.yaml", "problem_format_version: 2025-09\ntype: interactive\nlimits: {time_limit: 5}\n");
    lab.script("task/output_validator/v.sh", "cat $1; read word; [ $word = 3 -a ! -s $2 ] && exit 42; exit 43");
    assert_eq!(judge(&lab, &["head -1", "head -1 | tr 3 9"]).verdicts(), "AC WA");
}

#[test]
fn only_beside_a_listing_are_the_examples_left_without_constants() {
    let lab = package(&secret("{}"));
    lab.write("task/data/secret/1.in", "").write("task/data/secret/1.ans", "7");
    lab.script("task/submissions/accepted/a.sh", "echo '{{top}}'");
    assert_eq!(verify(&lab).verdicts(), "WA");
    std::fs::remove_file(lab.path(&format!("task/{FILE}"))).unwrap();
    assert_eq!(verify(&lab).verdicts(), "AC");
}

#[test]
fn groups_and_cases_bring_their_settings() {
    let group =
        "{test_group.yaml: {output_validator_args: [float_tolerance, '{{top}}']}, data: {x: {in: '1', ans: '5'}}}";
    let own = "{in: a, ans: A, yaml: {output_validator_args: [case_sensitive]}}";
    let lab = package(&secret(&format!("{{a: {group}, b: {{include: [x]}}, c: {own}}}")));
    assert_eq!(lab.judge(&["run", "--cases", "task", "--all-cases", "-c", RIGHT]).cases("verdict"), "AC WA WA");

    lab.write(&format!("task/{FILE}"), secret("{a: hints.sh hint, b: hints.sh args}"));
    lab.script("task/generators/hints.sh", "echo 1; echo \"$1: [x]\" > testcase.yaml");
    let ran = verify(&lab).exits(2).says(&["`args` in a testcase.yaml that the generator writes is not supported"]);
    assert_eq!(ran.cases("verdict"), "AC JE");
}

#[test]
fn a_generator_may_be_several_files_or_a_folder() {
    if lacks_tool("python3") {
        return;
    }
    let lab =
        package(&format!("generators: {{both: [one.py, lib/word.py]}}\n{}", secret("{a: both, b: folder, c: built}")));
    lab.write("task/generators/one.py", "from word import WORD\nprint(WORD)\n");
    lab.write("task/generators/lib/word.py", "WORD = 'a{{top}}'\n");
    lab.write("task/generators/folder/main.py", "print(open(__file__.replace('main.py', 'b.txt')).read())\n");
    lab.write("task/generators/folder/b.txt", "b");
    lab.script("task/generators/built/build", "printf '#!/bin/sh\\necho c' > run; chmod +x run");
    assert_eq!(facts(&verify(&lab).exits(0), "input_preview"), "a7 b c");
}

#[test]
fn what_data_holds_is_judged_as_it_is() {
    let lab = package(&secret("{a: absent.sh, b: {in: new}, c: {include: [a]}, d: say.sh d}"));
    for name in ["a", "b", "z"] {
        lab.write(&format!("task/data/secret/{name}.in"), name).write(&format!("task/data/secret/{name}.ans"), name);
    }
    verify(&lab).exits(2).says(&["another input or answer for secret/b"]);
    lab.write("task/data/secret/b.in", "new").write("task/data/secret/b.ans", "new");
    let ran = verify(&lab).exits(0).says(&["does not list secret/z"]);
    assert_eq!(facts(&ran, "input_preview"), "a new a d z");
    lab.write(&format!("task/{FILE}"), "data: [another tool's]\n");
    assert_eq!(verify(&lab).exits(0).says(&["only the cases in data are judged"]).cases("verdict"), "AC AC AC");
}

#[test]
fn a_listing_that_cannot_be_followed_is_refused_by_name() {
    let lab = package("");
    lab.write("outside.in", "");
    std::os::unix::fs::symlink(lab.path("outside.in"), lab.path("task/generators/link.in")).unwrap();
    for (members, phrase) in [
        ("{a: absent.sh}", "secret/a: the package lacks `generators/absent.sh`"),
        ("{a: {copy: absent}}", "lacks `generators/absent.in`"),
        ("{a: {copy: ../../outside}}", "not inside the package"),
        ("{a: {copy: link}}", "not inside the package"),
        ("{a: {in: x, solution: /absent.py}}", "lacks `absent.py`"),
        ("{a: {genrate: say.sh}}", "secret/a: it has no input"),
        ("{a: {generate: say.sh, in: x}}", "only the answer is not supported"),
        ("{a: 'say.sh {seed} {seed:1}'}", "more than one seed"),
        ("{a: 'say.sh \"'}", "close each quote"),
        ("{a: {in: x, count: 0..=100}}", "from 1 to 100"),
        ("{a: {in: x, count: 1}, a-1: {in: y}}", "secret/a-1 is the name of both"),
        ("{../a: {in: x}}", "not a usable name"),
        ("{a: {include: [b]}, b: {in: x}}", "`include` has `b`"),
        ("[{a: null, in: x}]", "item 1 of this list"),
    ] {
        refuses(&lab, FILE, &secret(members), phrase);
    }
}
