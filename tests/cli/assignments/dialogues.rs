//! `dialogue`: each line is typed at a terminal, when the program waits for it.

use crate::confinement::rig::{ONE_PER_TIER, rigs};
use crate::lab::{Lab, Ran, column, lacks_tool};

/// Asks until a number is positive, and prints twice that.
const TWICE: &str = "dialogue = true\n\
    [[case]]\nname = 'sample'\ninput = \"-1\\n4\"\noutput = '8'\n\
    [[case]]\nname = 'secret'\ninput = '-77'\noutput = ''\nwaits = true\n";
const ASK: &str = "n=0; while [ $n -le 0 ]; do printf 'n? '; read n || exit 1; done";

fn problem(settings: &str) -> Lab {
    let lab = Lab::new();
    lab.write("cases/p/problem.toml", settings);
    lab
}

/// The verdicts of each program's cases.
fn verdicts(ran: &Ran) -> Vec<String> {
    ran.json()["submissions"].as_array().unwrap().iter().map(|work| column(&work["cases"], "verdict")).collect()
}

#[test]
fn every_language_is_typed_to_when_it_waits() {
    let programs = [
        ("gcc", "a.c", r#"#include <stdio.h>
            int main(void) { int n; do { printf("n? "); scanf("%d", &n); } while (n <= 0); printf("%d\n", 2 * n); }"#),
        ("g++", "a.cpp", r#"#include <cstdio>
            #include <poll.h>
            #include <pthread.h>
            int n;
            void *ask(void *) {
                for (pollfd in{0, POLLIN, 0}; n <= 0; std::scanf("%d", &n)) { std::printf("n? "); std::fflush(stdout); poll(&in, 1, -1); }
                return nullptr;
            }
            int main() { pthread_t t; pthread_create(&t, nullptr, ask, nullptr); pthread_join(t, nullptr); std::printf("%d\n", 2 * n); }"#),
        ("python3", "a.py", "while (n := int(input('n? '))) <= 0: pass\nprint(2 * n)"),
        ("ruby", "a.rb", "n = 0\nwhile n <= 0\n print 'n? '\n IO.select([$stdin])\n n = gets.to_i\nend\nputs 2 * n"),
        ("node", "a.js", "const rl = require('readline').createInterface({ input: process.stdin, output: process.stdout });
            const ask = () => rl.question('n? ', (n) => (n > 0 ? (console.log(2 * n), rl.close()) : setTimeout(ask, 20)));
            ask();"),
        ("javac", "Main.java", r#"public class Main { public static void main(String[] a) {
            var in = new java.util.Scanner(System.in); int n;
            do { System.out.print("n? "); n = in.nextInt(); } while (n <= 0);
            System.out.println(2 * n); } }"#),
        ("go", "a.go", "package main\nimport \"fmt\"\nfunc main() { n := 0; for n <= 0 { fmt.Print(\"n? \"); fmt.Scan(&n) }; fmt.Println(2 * n) }"),
        ("mcs", "a.cs", r#"using System; class A { static void Main() { int n;
            do { Console.Write("n? "); n = int.Parse(Console.ReadLine()); } while (n <= 0); Console.WriteLine(2 * n); } }"#),
        ("rustc", "a.rs", r#"use std::io::*; fn main() { let mut n = 0;
            while n <= 0 { print!("n? "); stdout().flush().unwrap(); n = stdin().lines().next().unwrap().unwrap().parse().unwrap(); }
            println!("{}", 2 * n); }"#),
    ];
    // The whole screen is compared, so a line that is typed early or shown twice fails.
    let screens = TWICE.replace("'8'", r#""n? -1\nn? 4\n8""#).replace("''", r#""n? -77\nn?""#);
    let lab = problem(&format!("{screens}[compare]\nprompts = true\nmode = 'lines'"));
    let mut arguments = vec!["run"];
    for (_, name, source) in programs.into_iter().filter(|(tool, ..)| !lacks_tool(tool)) {
        lab.write(name, source);
        arguments.push(name);
    }
    let ran = lab.judge(&arguments);
    assert_eq!(verdicts(&ran), vec!["AC AC"; arguments.len() - 1], "{}", ran.stdout);
}

#[test]
fn prompts_are_free_but_asking_is_not_and_a_student_sees_only_public_conversations() {
    let lab = problem(TWICE);
    lab.script("class/a/p.sh", &format!("echo Hello; {ASK}; echo $((2 * n))"));
    lab.script("class/b/p.sh", "n=0; while [ $n -le 0 ]; do echo A number; n=$(head -n 1); done; echo $((2 * n))");
    lab.script("class/c/p.sh", &format!("{ASK}; echo $((2 * n)); read more"));
    lab.script("class/d/p.sh", "printf 'n? '; read n; echo $((2 * n))");
    let ran = lab.judge(&["grade", "class", "--html", "out"]);
    assert_eq!(verdicts(&ran), ["AC AC", "AC AC", "WA AC", "WA WA"], "{}", ran.stdout);
    ran.says(&["asks for more input after the last line", "has to ask again", r#""screen": "n? -77\n-154""#]);
    let page = lab.read("out/students/d.html");
    assert!(page.contains("n? -1\n-2") && !page.contains("-77") && !page.contains("-154"), "{page}");

    lab.write("five", "0\n5\n").run(&["run", "class/a/p.sh", "--input", "five"]).says(&["n? 0", "n? 5", "10"]);
    lab.write("cases/p/problem.toml", "[[case]]\nname = '1'\ninput = '-1'\noutput = ''");
    if !lacks_tool("python3") {
        lab.write("a.py", "while int(input('n? ')) <= 0: pass").run(&["run", "a.py"]).says(&["`dialogue = true`"]);
    }
}

#[test]
fn the_reference_gives_answers_and_decides_on_the_end_of_input_even_in_a_kit() {
    let lab = problem("dialogue = true\nreference = 'sum.sh'");
    let sum =
        |prompt: &str, step: &str| format!("s=0; while printf '{prompt}'; read n; do s=$(({step})); done; echo $s");
    lab.script("cases/p/sum.sh", &sum("n? ", "s + n")).write("cases/p/sample.in", "1\n20\n300\n");
    lab.script("right.sh", &sum("Next: ", "s + n")).script("wrong.sh", &sum("", "n > 9 ? s : s + n"));
    let ran = lab.judge(&["run", "right.sh", "wrong.sh", "--shrink"]);
    assert_eq!(ran.verdicts(), "AC WA");
    ran.says(&["counterexample"]);
    lab.run(&["answers"]).exits(0);
    assert_eq!(lab.read("cases/p/sample.out"), "321\n");
    lab.run(&["kit", "kit"]).exits(0);
    assert_eq!(lab.judge(&["run", "right.sh", "wrong.sh", "--cases", "kit/cases"]).verdicts(), "AC WA");

    lab.script("cases/p/sum.sh", ASK).case("cases/p/sample", "-1\n", "");
    assert_eq!(lab.judge(&["run", "right.sh"]).says(&["`waits = true`"]).verdicts(), "JE");
}

#[test]
fn every_tier_has_a_terminal_that_can_be_opened_by_name() {
    for rig in rigs(&ONE_PER_TIER) {
        let source = format!("exec < /dev/stdin; test -t 0 -a -t 1 || exit 1; {ASK}; echo $((2 * n))");
        rig.lab.write("cases/p/problem.toml", TWICE).script("a.sh", &source);
        let ran = rig.judge(&["run", "a.sh"]);
        assert_eq!(verdicts(&ran), ["AC AC"], "{rig}: {}", ran.stdout);
    }
}

#[test]
fn a_program_that_only_sleeps_is_not_judged() {
    let lab = problem(&format!("time_limit = '100ms'\n{TWICE}"));
    let ran = lab.script("a.sh", "sleep 5").judge(&["run", "a.sh", "--case", "sample"]);
    assert_eq!(ran.says(&["cannot tell whether it wants input"]).verdicts(), "JE");
}

#[test]
fn what_cannot_go_with_a_dialogue_is_refused_by_name() {
    for (settings, words) in [
        ("dialogue = true\ncall = true", "cannot go with `call`"),
        ("dialogue = true\ninput_file = 'in'", "cannot go with `input_file`"),
        ("dialogue = true\n[compare]\ninteractor = '../../a.sh'", "cannot go with `interactor`"),
        ("dialogue = true\n[[case]]\nname = '1'\nwaits = true\nstatus = 1", "`waits` cannot go with a `status`"),
        ("[compare]\nprompts = true", "`prompts` is for dialogues"),
        ("[[case]]\nname = '1'\nwaits = true", "`waits` is for dialogues"),
    ] {
        problem(settings).case("cases/p/1", "", "").script("a.sh", "").run(&["run", "a.sh"]).exits(2).says(&[words]);
    }
}
