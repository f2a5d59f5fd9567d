//! Which outputs are right, and how a wrong one is shown.

use super::{CP949, one_case, utf16};
use crate::lab::{Lab, Ran};

/// Rows of answer, output and verdict. Each output is a file that the command prints untouched.
#[track_caller]
fn holds(compare: &str, rows: &[(&[u8], &[u8], &str)]) -> Ran {
    let lab = Lab::new();
    lab.write("cases/p/problem.toml", format!("[compare]\n{compare}\n"));
    for (index, (answer, output, _)) in rows.iter().enumerate() {
        lab.case(&format!("cases/p/{index}"), format!("{index}\n"), answer).write(&format!("outputs/{index}"), output);
    }
    let ran = lab.judge(&["run", "-c", "read n; exec cat outputs/$n"]);
    assert_eq!(ran.cases("verdict"), rows.iter().map(|row| row.2).collect::<Vec<_>>().join(" "));
    ran
}

#[test]
fn tokens_ignore_spacing_and_how_the_answer_was_saved() {
    let rows: [(&[u8], &[u8], _); 7] = [
        (b"1 2\n", b"1 2\r\n", "AC"),
        (b"1 2\n", b"1 2", "AC"),
        (b"1 2\n", b"1  2 \n\n", "AC"),
        (b"1 2\n", b"1\n2\n", "AC"),
        (b"\xef\xbb\xbf7\n", b"7\n", "AC"),
        (&utf16("7\r\n"), b"7\n", "AC"),
        (b"", b"", "AC"),
    ];
    holds("", &rows).exits(0);
}

#[test]
fn each_wrong_output_says_how_it_is_wrong() {
    let outputs: [&[u8]; 4] = [b"", b"7 7", b"07", b"7\0"];
    let ran = holds("", &outputs.map(|output| (&b"7\n"[..], output, "WA"))).exits(1);
    let reasons = ["7, but the output is empty", "no more output, got 7", "7, got 07", r"7, got 7\0"];
    assert_eq!(ran.cases("message"), reasons.map(|reason| format!("output line 1: expected {reason}")).join(" "));
}

#[test]
fn letter_case_counts_unless_ignored() {
    holds("", &[(b"YES", b"yes", "WA")]);
    holds("ignore_case = true", &[(b"YES", b"yes", "AC"), (b"YES", b"no", "WA")]);
}

#[test]
fn tolerance_accepts_only_near_numbers() {
    holds(
        "tolerance = 1e-6",
        &[
            (b"2", b"2.0", "AC"),
            (b"2", b"2.0000001", "AC"),
            (b"2", b"2e0", "AC"),
            (b"2", b"2.00001", "WA"),
            (b"5.5", b"-5.5", "WA"),
            (b"5.5", b"nan", "WA"),
            (b"5.5", b"inf", "WA"),
            (b"5.5", b"5,5", "WA"),
            (b"9007199254740993", b"9007199254740992", "WA"),
        ],
    );
    holds("", &[(b"2", b"2.0", "WA")]);
    holds("abs_tolerance = 0.01", &[(b"1000.0", b"1001.0", "WA"), (b"0.001", b"0.002", "AC")]);
    holds("rel_tolerance = 0.01", &[(b"1000.0", b"1001.0", "AC"), (b"0.001", b"0.002", "WA")]);
}

#[test]
fn lines_mode_ignores_only_trailing_blanks() {
    holds(
        "mode = 'lines'",
        &[
            (b"1 2\n3\n", b"1 2 \r\n3\n\n", "AC"),
            (b"1 2\n3\n", b"1  2\n3\n", "WA"),
            (b"1 2\n3\n", b" 1 2\n3\n", "WA"),
            (b"1 2\n3\n", b"1 2 3\n", "WA"),
            (b"1 2\n3\n", b"1 2\n\n3\n", "WA"),
        ],
    );
}

#[test]
fn exact_mode_counts_every_byte() {
    holds("mode = 'exact'", &[(b"1\n", b"1\n", "AC"), (b"1\n", b"1", "WA"), (b"1\r\n", b"1\n", "WA")]);
}

#[test]
fn korean_text_is_shown_in_whole_characters() {
    let line = "가나다라".repeat(200);
    let (answer, output) = (format!("{line}한{line}\n"), format!("{line}할{line}\n"));
    let ran = holds("", &[(answer.as_bytes(), output.as_bytes(), "WA"), ("한글".as_bytes(), b"\xed\x95\xff", "WA")]);
    let diff = ran.json()["submissions"][0]["cases"][0]["diff"].to_string();
    assert!(diff.contains("라한가") && diff.contains("라할가"), "{diff}");
    assert!(!diff.replace("\\n", "").contains(['\u{fffd}', '\\']), "{diff}");
}

#[test]
fn a_line_of_fifty_megabytes_shows_a_short_window() {
    let line = "123456789 ".repeat(5_000_000);
    let lab = one_case("\n", format!("{line}right\n"));
    lab.write("output", format!("{line}wrong\n"));
    let ran = lab.run(&["run", "-c", "cat output"]).exits(1).says(&["WA", "123456789 right", "123456789 wrong"]);
    assert!(ran.stdout.len() < 3000, "{}", ran.stdout.len());
}

#[test]
fn standard_error_is_shown_for_a_failure_or_on_request_and_bounded() {
    let lab = one_case("\n", "7\n");
    let noise = "yes noise | head -c 1000000 >&2; echo last words >&2";
    lab.script("right", &format!("{noise}; echo 7")).script("wrong", &format!("{noise}; echo 8"));
    assert!(!lab.run(&["run", "right"]).exits(0).stdout.contains("noise"));
    assert!(lab.run(&["run", "right", "-v"]).exits(0).says(&["more lines"]).stdout.len() < 5000);
    assert!(lab.run(&["run", "wrong"]).exits(1).says(&["last words"]).stdout.len() < 5000);
}

#[test]
fn a_case_with_no_answer_and_no_reference_is_never_accepted() {
    let lab = Lab::new();
    lab.write("cases/p/1.in", "1\n").script("silent", "true");
    let ran = lab.judge(&["run", "silent"]).exits(2);
    assert_eq!(ran.verdicts(), "JE");
    assert!(ran.json()["submissions"][0]["score"].is_null());
}

#[test]
fn an_answer_in_a_legacy_encoding_accepts_its_own_bytes_and_the_same_text() {
    let answer = [b"1 ", CP949, b"\n"].concat();
    let (same, other) = ("1 한글".as_bytes(), "1 한국".as_bytes());
    for mode in ["mode = 'tokens'", "mode = 'lines'"] {
        holds(mode, &[(&answer, &answer, "AC"), (&answer, same, "AC"), (&answer, other, "WA"), (same, &answer, "WA")]);
    }
    holds("mode = 'exact'", &[(&answer, "1 한글\n".as_bytes(), "WA")]);
}
