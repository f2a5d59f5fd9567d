//! What a program is given, and the ways that it can end.

use std::fs;

use super::{SUM_SH, one_case, utf16};
use crate::lab::{Lab, SUM_C};

#[test]
fn input_is_the_same_however_it_was_saved() {
    let lab = Lab::new();
    let inputs: [&[u8]; 5] = [b"1\n2\n", b"1\r\n2\r\n", b"\xef\xbb\xbf1\n2\n", &utf16("1\r\n2\r\n"), b"1\n2"];
    for (index, input) in inputs.iter().enumerate() {
        lab.case(&format!("cases/p/{index}"), input, " 31 0a 32 0a\n");
    }
    lab.script("dump", "exec od -An -tx1");
    assert_eq!(lab.judge(&["run", "dump"]).cases("verdict"), "AC AC AC AC AC");
    lab.write("cases/p/problem.toml", "binary = true\n");
    assert_eq!(lab.judge(&["run", "dump"]).cases("verdict"), "AC WA WA WA WA");
}

#[test]
fn binary_compares_exactly_whatever_rules_for_text_it_inherits() {
    let lab = Lab::new();
    for (index, output) in ["a 1.0\n", "a  1.0\n", "A 1.0\n", "a 1.01\n"].iter().enumerate() {
        lab.case(&format!("cases/p/{index}"), output, "a 1.0\n");
    }
    for (defaults, own, verdicts) in [
        ("ignore_case = true", "", "AC WA WA WA"),
        ("tolerance = 0.1", "", "AC WA WA WA"),
        ("ignore_whitespace = true", "", "AC WA WA WA"),
        ("mode = 'tokens'\nignore_case = true", "", "AC AC AC WA"),
        ("ignore_case = true", "mode = 'tokens'", "AC AC AC WA"),
        ("", "ignore_case = true", "AC WA AC WA"),
        ("", "tolerance = 0.1", "AC AC WA AC"),
    ] {
        lab.write("ojgrade.toml", format!("[defaults.compare]\n{defaults}\n"));
        lab.write("cases/p/problem.toml", format!("binary = true\n[compare]\n{own}\n"));
        assert_eq!(lab.judge(&["run", "/bin/cat"]).cases("verdict"), verdicts, "{defaults:?} under {own:?}");
    }
}

#[test]
fn exact_mode_passes_input_untouched() {
    let lab = one_case("\u{feff}1\r\n2", "\u{feff}1\r\n2");
    lab.write("cases/p/problem.toml", "[compare]\nmode = 'exact'\n").run(&["run", "/bin/cat"]).exits(0);
}

#[test]
fn a_large_output_and_an_unread_input_do_not_hang() {
    let lab = one_case("12345\n".repeat(500_000), "y\n".repeat(500_000));
    lab.script("p", "yes | head -n 500000").run(&["run", "p"]).exits(0);
}

#[test]
fn each_ending_has_its_verdict_and_words() {
    let lab = Lab::new();
    let source = r#"#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
int main(void) {
  alarm(9);
  switch (getchar()) {
    case '1': for (int i = 0; i < 50000000; i++) puts("again"); break;
    case '2': for (volatile int i = 0;; i = 0);
    case '3': sleep(8); break;
    case '4': { volatile char *all = malloc(200 << 20); for (int i = 0; i < 200 << 20; i += 4096) all[i] = 1; break; }
    case '5': fputs("last words\n", stderr); *(volatile int *)0 = 1; break;
    case '6': puts("7"); return 3;
  }
  puts("7");
}"#;
    for case in 1..=6 {
        lab.case(&format!("cases/p/{case}"), format!("{case}\n"), "7\n");
    }
    lab.write("cases/p/problem.toml", "time_limit = '500ms'\nmemory_limit = '32MiB'\noutput_limit = '1MiB'\n");
    let ran = lab.write("p.c", source).judge(&["run", "p.c"]).exits(1);
    assert_eq!(ran.cases("verdict"), "OLE TLE TLE MLE RE RE");
    assert_eq!(ran.verdicts(), "OLE");
    ran.says(&["idle", "SIGSEGV", "last words", "exited with status 3"]);
}

#[test]
fn a_case_ends_when_its_program_does_and_leaves_no_child() {
    let lab = one_case("\n", "7\n");
    let nap = format!("9.{}", std::process::id());
    lab.script("p", &format!("(sleep {nap}; echo late) &\necho 7")).run(&["run", "p"]).exits(0);
    let commands = fs::read_dir("/proc").unwrap().flatten().flat_map(|entry| fs::read(entry.path().join("cmdline")));
    assert!(!commands.into_iter().any(|command| command == format!("sleep\0{nap}\0").as_bytes()));
}

#[test]
fn a_small_program_is_not_charged_for_the_memory_of_what_started_the_grader() {
    let lab = Lab::with_sum();
    let held = std::hint::black_box(vec![1u8; 400 << 20]);
    let sizes = lab.write("sum.c", SUM_C).judge(&["run", "sum.c"]).exits(0).cases("memory_kib");
    drop(held);
    // The least that a run can show is the helper's own size, and a debug build's code is spread over more pages.
    let most_kib = if cfg!(debug_assertions) { 8 << 10 } else { 4 << 10 };
    assert!(sizes.split(' ').all(|size| (1..most_kib).contains(&size.parse::<u32>().unwrap())), "{sizes}");
}

#[test]
fn each_run_has_an_empty_folder_and_a_fixed_environment() {
    let lab = Lab::new();
    lab.case("cases/p/1", "\n", "C.UTF-8 0 unset\n").case("cases/p/2", "\n", "C.UTF-8 0 unset\n");
    lab.script("p", "ls -A; touch litter; echo $LANG $PYTHONHASHSEED ${OJGRADE_CACHE_DIR-unset}");
    lab.run(&["run", "p", "-j", "1"]).exits(0);
}

#[test]
fn named_files_stand_in_for_the_standard_streams() {
    let lab = Lab::with_sum();
    lab.script("files", "set -e; read a b < input.txt; echo $((a + b)) > output.txt").script("streams", SUM_SH);
    assert_eq!(lab.judge(&["run", "files", "streams"]).verdicts(), "RE AC");
    lab.write("cases/sum/problem.toml", "input_file = 'input.txt'\noutput_file = 'output.txt'\n");
    assert_eq!(lab.judge(&["run", "files", "streams"]).verdicts(), "AC WA");
}

#[test]
fn prompts_are_a_wrong_answer() {
    let lab = Lab::with_sum();
    lab.script("sum", &format!("echo Enter n:; {SUM_SH}")).run(&["run", "sum"]).exits(1).says(&["WA", "Enter"]);
}

#[test]
fn a_command_runs_in_the_current_folder_and_names_its_problem() {
    let lab = Lab::with_sum();
    lab.case("cases/other/1", "1 2\n", "2\n").write("sum.sh", SUM_SH);
    assert_eq!(lab.judge(&["run", "--command", "cat | sh sum.sh"]).exits(0).cases("verdict"), "AC AC");
    lab.run(&["run", "-c", "echo 2"]).exits(2).says(&["other", "sum", "-p"]);
    lab.run(&["run", "-c", "echo 2", "-p", "other"]).exits(0);
}

#[test]
fn odd_names_never_pass_through_a_shell() {
    let lab = Lab::new();
    lab.case("-it's $HOME 한글/-a 'b' $(c) 글", "1 2\n", "3\n");
    let programs = ["-it's $(touch x) 한글.c", "-o dir's/@flags.c", "-$x 'y'"];
    lab.write(programs[0], SUM_C).write(programs[1], SUM_C).script(programs[2], SUM_SH);
    let ran = lab.run(&[&["run", "--json", "-", "--cases=-it's $HOME 한글", "--"], &programs[..]].concat()).exits(0);
    assert_eq!((ran.verdicts().as_str(), ran.cases("name").as_str()), ("AC AC AC", "-a 'b' $(c) 글"));
}
