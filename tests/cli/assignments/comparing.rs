//! Output with prompts: `numbers`, `contains`, `extract` and `ignore_whitespace`.

use serde_json::Value;

use crate::lab::Lab;

const PRINT: [&str; 3] = ["run", "-c", "read n; exec cat outputs/$n"];

/// Rows of answer, output and verdict. Returns the lab and the cases' results.
#[track_caller]
fn holds(compare: &str, rows: &[(&str, &str, &str)]) -> (Lab, Value) {
    let lab = Lab::new();
    lab.write("cases/p/problem.toml", format!("public = '*'\n[compare]\n{compare}\n"));
    for (index, (answer, output, _)) in rows.iter().enumerate() {
        lab.case(&format!("cases/p/{index}"), format!("{index}\n"), answer).write(&format!("outputs/{index}"), output);
    }
    let cases = lab.judge(&[&PRINT[..], &["--all-cases"]].concat()).json()["submissions"][0]["cases"].take();
    for (index, (answer, output, verdict)) in rows.iter().enumerate() {
        assert_eq!(cases[index]["verdict"], *verdict, "{answer:.80} and {output:.80}: {}", cases[index]);
    }
    (lab, cases)
}

fn windows(case: &Value) -> [&str; 2] {
    ["expected_window", "actual_window"].map(|side| case["diff"][side]["text"].as_str().unwrap())
}

#[test]
fn numbers_are_compared_by_value_wherever_they_stand() {
    let long = "9".repeat(200_000);
    let (lab, cases) = holds(
        "mode = 'numbers'",
        &[
            ("Sum 5, mean 2.5, most 4", "Go\nsum=5.0 mean=2.6 most=4.00", "WA"),
            ("6", "Enter 3 numbers: 6", "WA"),
            ("no number", "no number", "JE"),
            ("5 0.5 1000 0 7", "x=5.0; y=.5; z=1e3; -0.0; +007.", "AC"),
            ("3 5 2 1 0", "3-5 item-2 1,000", "AC"),
            ("5 -5", "wait...5 结果是-5", "AC"),
            ("5", "x = -5", "WA"),
            ("1 2", "12", "WA"),
            ("1 2", "1", "WA"),
            ("9007199254740993", "9007199254740992.0", "WA"),
            (&format!("{long}1"), &format!("n = {long}1."), "AC"),
            (&format!("{long}1"), &format!("{long}2"), "WA"),
        ],
    );
    assert_eq!(cases[0]["message"], "output line 2: expected 2.5 as number 2, got 2.6 (only the numbers are compared)");
    assert_eq!(windows(&cases[0]), ["5.0\n2.5\n4.00\n", "5.0\n2.6\n4.00\n"]);
    assert!(cases[1]["hint"].as_str().unwrap().contains("even one in a prompt"));
    assert!(cases[2]["message"].as_str().unwrap().contains("2.out: this answer to case 2 leaves nothing to compare"));
    let shown = lab.run(&[&PRINT[..], &["--case", "0"]].concat());
    shown.says(&["- 2.5", "+ 2.6", "sum=5.0 mean=2.6"]);
    lab.script("class/s01/p.sh", "echo sum=5.0 mean=2.6").run(&["grade", "class", "--html", "pages"]);
    let page = lab.read("pages/students/s01.html");
    assert!(page.contains("<td>5.0</td>") && page.contains("sum=5.0 mean=2.6"), "{page}");

    let rows = [("Mean: 0.3333.", "Mean: 0.3334.", "AC"), ("Mean: 0.3333.", "Mean: 0.34.", "WA")];
    holds("mode = 'numbers'\ntolerance = 1e-3", &rows);
}

#[test]
fn contains_finds_whole_words_and_numbers_in_order() {
    let (_, cases) = holds(
        "mode = 'contains'",
        &[
            ("one\ntwo\n", "two\none\nthree\n", "WA"),
            ("valid", "VALID", "WA"),
            ("valid", "It is invalid", "WA"),
            ("5", "15 -5 5.5 .5 5e3 x5", "WA"),
            ("5\n5\n", "5", "WA"),
            (" \n", "anything", "JE"),
            ("5", "15, then 5.", "AC"),
            ("5", "합계는 5입니다", "AC"),
            ("sum is 5\r\n\r\ndone\r\n", "Number? The sum  is 5, all done!", "AC"),
        ],
    );
    assert_eq!(cases[0]["message"], "the output has to contain `two` after `one`; it is only before that");
    assert_eq!(windows(&cases[0]), ["two", "one\nthree\n"]);
    assert_eq!((&cases[1]["hint"], &cases[2]["hint"]), (&"only the letter case differs".into(), &Value::Null));
    holds(
        "mode = 'contains'\nignore_case = true\nignore_whitespace = true\ntolerance = 0.01",
        &[("Mean: 0.333", "? MEAN :\n0.33 ok", "AC"), ("Mean: 0.333", "mean: 0.4", "WA"), ("valid", "invalid", "WA")],
    );
}

#[test]
fn extract_compares_the_matches_or_their_groups() {
    let answer = "Enter 3 numbers > 6 is the median\n";
    let (_, cases) = holds(
        "extract = '(-?\\d+) is the median$'\nignore_case = true",
        &[
            (answer, "Numbers?\n\n7 is the median\n", "WA"),
            (answer, "The median is 6\n", "WA"),
            (answer, "6 is the median\n7 is the median\n", "WA"),
            (answer, "Three numbers: 6 IS THE MEDIAN\r\nBye\r\n", "AC"),
            ("6\n", "6\n", "JE"),
        ],
    );
    assert_eq!(cases[0]["message"], r"output line 3: expected 6, got 7, in what matches `(-?\d+) is the median$`");
    assert_eq!(windows(&cases[0]), ["6\n", "7\n"]);
    assert_eq!(cases[1]["message"], r"nothing in the output matches the pattern `(-?\d+) is the median$`");
    assert!(cases[1]["hint"].is_null() && cases[1]["output_preview"] == "The median is 6\n");
    holds("extract = 'is .*'\nmode = 'numbers'", &[("1 is 2", "3 is about 2.0", "AC"), ("1 is it", "1 is it", "JE")]);
}

#[test]
fn a_pattern_matches_an_answer_in_a_legacy_encoding() {
    let lab = Lab::new();
    lab.case("cases/p/1", "\n", b"\xc7\xd1\xb1\xdb 5\n").write("right", "? 한글 5\n").write("wrong", "한글 6\n");
    lab.write("cases/p/problem.toml", "encoding = 'cp949'\n[compare]\nextract = '한글 (\\d+)'\n");
    assert_eq!(["cat right", "cat wrong"].map(|command| lab.judge(&["run", "-c", command]).verdicts()), ["AC", "WA"]);
}

#[test]
fn ignored_whitespace_is_left_out_of_the_diff_too() {
    let (_, cases) = holds(
        "ignore_whitespace = true\nignore_case = true",
        &[
            ("[1, 2, 3]\n", "[ 1,2,\n4 ]", "WA"),
            ("Ça va, 1 2\n", "çAVA,\r\n12", "AC"),
            ("a b", "a", "WA"),
            ("", "\n", "AC"),
        ],
    );
    assert_eq!(cases[0]["message"], "output line 2: after `[1,2,`, expected `3]`, got `4]` (whitespace is ignored)");
    assert_eq!(windows(&cases[0]), ["[1,2,3]", "[1,2,4]"]);
    holds(
        "ignore_whitespace = true\nmode = 'unordered'",
        &[("a b\nc\n", "c\nab\n", "AC"), ("a b\nc\n", "abc\n", "WA")],
    );
}

#[test]
fn no_hint_blames_what_the_rules_allow() {
    let (_, cases) = holds("mode = 'lines'\nignore_case = true", &[("Yes no\n", "yes  NO\n", "WA")]);
    assert_eq!(cases[0]["hint"], "only the whitespace differs");
    let (_, cases) = holds("mode = 'numbers'", &[("Sum: 1 2", "SUM: 2 1", "WA"), ("5", "Answer: 6", "WA")]);
    assert_eq!((&cases[0]["hint"], &cases[1]["hint"]), (&"only the order differs".into(), &Value::Null));
}

#[test]
fn written_files_and_answers_follow_the_same_rules() {
    let lab = Lab::new();
    let settings =
        "[compare]\nmode = 'numbers'\n[[case]]\nname = 'w'\noutput = ''\nexpect_files = { 'o.txt' = 'total.txt' }\n";
    lab.write("cases/p/problem.toml", settings).write("cases/p/total.txt", "Total: 5\n");
    lab.script("right", "echo total=5.0 > o.txt; echo Saved").script("wrong", "echo 6 > o.txt");
    assert_eq!(lab.judge(&["run", "right"]).verdicts(), "AC");
    lab.run(&["run", "wrong"]).exits(1).says(&["o.txt: line 1: expected 5 as number 1, got 6"]);
    lab.write("cases/p/total.txt", "Total\n");
    lab.run(&["run", "right"]).exits(2).says(&["total.txt", "it has no number"]);

    let lab = Lab::new();
    lab.case("cases/p/1", "\n", "5\n").case("cases/p/2", "\n", "").script("reference/p/p.sh", "echo Sum: 5");
    lab.write("cases/p/problem.toml", "[compare]\nmode = 'contains'\n").run(&["answers", "--overwrite"]).exits(0);
    assert_eq!([lab.read("cases/p/1.out"), lab.read("cases/p/2.out")], ["5\n", "Sum: 5\n"]);
    lab.write("cases/p/3.in", "\n").write("cases/p/problem.toml", "[compare]\nextract = 'Total'\n");
    lab.run(&["run", "-c", "true", "--case", "3"]).exits(2).says(&["the output of reference/p/p.sh", "finds nothing"]);
}

#[test]
fn rules_that_cannot_work_are_refused_by_name() {
    let lab = Lab::with_sum();
    lab.script("cases/sum/check.sh", "true");
    for (compare, phrase) in [
        ("extract = '(\\d+'", "`extract` is not a regular expression: unclosed group"),
        ("ignore_whitespace = true\nmode = 'exact'", "`ignore_whitespace` cannot go with `mode = \"exact\"`"),
        ("ignore_whitespace = true\nmode = 'lines'", "`ignore_whitespace` cannot go with `mode = \"lines\"`"),
        ("ignore_whitespace = true\nmode = 'unordered_tokens'", "cannot go with `mode = \"unordered_tokens\"`"),
        ("ignore_whitespace = true\ntolerance = 0.1", "`ignore_whitespace` cannot go with a tolerance"),
        ("mode = 'numbers'\nchecker = 'check.sh'", "`mode = \"numbers\"` has no effect where a checker"),
    ] {
        lab.write("cases/sum/problem.toml", format!("[compare]\n{compare}\n")).run(&["list"]).exits(2).says(&[phrase]);
    }
    lab.write("ojgrade.toml", "[defaults.compare]\nmode = 'numbers'\nextract = 'x'\n");
    lab.write("cases/sum/problem.toml", "[compare]\nmode = 'tokens'\nextract = ''\n");
    assert_eq!(lab.judge(&["run", "-c", "echo 3"]).cases("verdict"), "AC WA");
}

#[test]
fn numbered_in_and_out_files_are_cases_unless_there_are_others() {
    let lab = Lab::new();
    lab.write("cases/p/in.7.1.txt", "1\n").write("cases/p/out.7.1.txt", "1\n").write("cases/p/in.7.2.txt", "2\n");
    lab.script("reference/p/p.sh", "cat").run(&["answers"]).exits(0);
    assert_eq!(lab.read("cases/p/out.7.2.txt"), "2\n");
    assert_eq!(lab.judge(&["run", "-c", "cat"]).exits(0).cases("name"), "7.1 7.2");
    assert_eq!(lab.case("cases/p/a", "3\n", "3\n").judge(&["run", "-c", "cat"]).cases("name"), "a");
}
