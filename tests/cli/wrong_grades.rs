//! Small cases that must not get a wrong verdict: legacy encodings, a checker's words, threads, a killed reference.

use encoding_rs::{EUC_KR, Encoding, GBK, WINDOWS_1251, WINDOWS_1252};

use crate::lab::{Lab, column, lacks_tool};

fn saved(text: &str, encoding: &'static Encoding) -> Vec<u8> {
    encoding.encode(text).0.into_owned()
}

#[test]
fn a_legacy_answer_is_read_by_the_key_and_named_without_it() {
    for (word, encoding, name) in
        [("是", GBK, "gbk"), ("Да", WINDOWS_1251, "CP1251"), ("£5", WINDOWS_1252, "latin-1"), ("예", EUC_KR, "cp949")]
    {
        let lab = Lab::new();
        lab.case("cases/p/1", saved(word, encoding), saved(word, encoding)).case("cases/p/2", word, word);
        lab.script("says", &format!("echo {word}")).script("echoes", "cat").script("wrong", "echo 否");
        let ran = lab.judge(&["run", "says", "echoes"]);
        assert_eq!(ran.json()["submissions"][1]["verdict"], "AC");
        let advised = ["1.out", "`encoding`"].iter().all(|phrase| ran.cases("hint").contains(phrase));
        assert!(ran.cases("verdict") == "AC AC" || advised, "{}", ran.stdout);

        lab.write("cases/p/problem.toml", format!("encoding = '{name}'"));
        let ran = lab.judge(&["run", "wrong", "says", "echoes"]);
        assert_eq!(ran.verdicts(), "WA AC AC");
        assert!(ran.cases("message").starts_with(&format!("output line 1: expected {word}, got 否")), "{}", ran.stdout);
    }
    let lab = Lab::with_sum();
    lab.write("cases/sum/problem.toml", "encoding = 'klingon'")
        .run(&["list"])
        .exits(2)
        .says(&["problem.toml", "`klingon` is not an encoding"]);
}

#[test]
fn legacy_text_is_right_in_any_order_and_in_any_mix_of_own_and_echoed_words() {
    let lab = Lab::new();
    lab.case("cases/p/1", saved("가\n", EUC_KR), saved("예\n안녕 가\n", EUC_KR));
    lab.write("cases/p/problem.toml", "[compare]\nmode = 'unordered'");
    let compares = "#include <stdio.h>\n#include <string.h>\nint main(void) { char word[9]; scanf(\"%8s\", word);\n\
        printf(\"안녕 %s\\n%s\\n\", word, strcmp(word, \"가\") ? \"아니오\" : \"예\"); }\n";
    lab.write("compares.c", saved(compares, EUC_KR))
        .write("wrong.c", saved(&compares.replace("\"가\"", "\"나\""), EUC_KR));
    lab.script("counts-bytes", "[ $(wc -c) = 3 ] && echo '안녕 가' && echo 예");
    assert_eq!(lab.judge(&["run", "compares.c", "counts-bytes", "wrong.c"]).verdicts(), "AC AC WA");
}

#[test]
fn a_checkers_words_are_never_taken_for_a_crash() {
    let lab = Lab::with_sum();
    lab.script("three", "echo 3").write("cases/sum/problem.toml", "[compare]\nchecker = 'check.sh'");
    let verdict = |checker: &str| lab.script("cases/sum/check.sh", checker).judge(&["run", "three"]).verdicts();
    for words in [
        "wrong answer Syntax error: a bracket is open",
        "Syntax error: no",
        "it printed\nTraceback (most recent call last):",
    ] {
        assert_eq!(verdict(&format!("echo '{words}' >&2; exit 1")), "WA");
    }
    assert_eq!(verdict("if then"), "JE");
}

#[test]
fn an_exception_in_another_thread_is_a_run_time_error() {
    if lacks_tool("javac") || lacks_tool("python3") {
        return;
    }
    let lab = Lab::new();
    lab.case("cases/p/1", "", "1\n")
        .write("a.py", "import threading\nthreading.Thread(target=lambda: 1 // 0).start()\n");
    let main = "new Thread(null, () -> System.out.println(args[3]), \"\", 1 << 26).start();";
    lab.write("Main.java", format!("public class Main {{ public static void main(String[] args) {{ {main} }} }}"));
    let ran = lab.judge(&["run", "Main.java", "a.py"]);
    assert_eq!(ran.verdicts(), "RE RE");
    assert_eq!(ran.cases("hint"), "ArrayIndexOutOfBoundsException at Main.java:1");
}

#[test]
fn a_killed_reference_is_tried_again_and_its_death_is_never_stored() {
    let lab = Lab::new();
    let marks = lab.path("marks").display().to_string();
    lab.write("cases/p/1.in", "1\n").script("class/s01/p.sh", "cat").write("marks", "");
    lab.script("reference/p/right.sh", &format!("echo >> {marks}; [ $(wc -l < {marks}) -gt 3 ] || kill -KILL $$; cat"));
    let grade = || lab.judge(&["grade", "class", "--sandbox", "off"]).verdicts();
    assert_eq!((grade(), lab.read("marks").len()), ("JE".to_owned(), 2));
    assert_eq!((grade(), lab.read("marks").len()), ("AC".to_owned(), 4));
}

#[test]
fn a_baseline_names_the_part_of_a_case_that_changed() {
    let lab = Lab::new();
    lab.write("p/problem.yaml", "problem_format_version: 2025-09\nlimits: {time_limit: 2}").script("first", "echo $1");
    lab.write("p/data/secret/1.in", "\n")
        .write("p/data/secret/1.ans", "a\n")
        .write("p/data/secret/1.yaml", "args: [A]");
    lab.run(&["run", "first", "--cases", "p", "--json", "old.json"]).exits(0);
    for (settings, cause) in
        [("args: [b]", "input"), ("args: [A]\noutput_validator_args: [case_sensitive]", "checking")]
    {
        let ran = lab.write("p/data/secret/1.yaml", settings).judge(&[
            "run",
            "first",
            "--cases",
            "p",
            "--baseline",
            "old.json",
        ]);
        assert_eq!(column(&ran.json()["changes"], "causes"), format!("[\"{cause}\"]"));
    }
}
