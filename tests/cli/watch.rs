//! `run --watch`, and the other conveniences of a terminal: completions, the manual page and examples in the help.

use std::fs::{self, File};
use std::process::Child;
use std::thread::sleep;
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, kill_process};
use serde_json::Value;

use crate::lab::{Lab, Ran, column};

/// A grader whose log, report and cache all lie in the folder of cases that it watches.
struct Watching<'a> {
    lab: &'a Lab,
    grader: Child,
    log: String,
    seen: usize,
}

impl<'a> Watching<'a> {
    fn start(lab: &'a Lab, program: &str) -> Self {
        Self::of(lab, &["run", "--watch", program, "--json", "cases/out/all.json"], "cases")
    }

    fn of(lab: &'a Lab, arguments: &[&str], folder: &str) -> Self {
        let name = format!("{folder}/log");
        let (log, mut command) = (File::create(lab.path(&name)).unwrap(), lab.command(arguments));
        command.env("OJGRADE_CACHE_DIR", lab.path(folder).join(".cache")).stdout(log.try_clone().unwrap()).stderr(log);
        Self { lab, grader: command.spawn().unwrap(), log: name, seen: 0 }
    }

    /// What is printed up to the end of the next round that says `phrase`.
    #[track_caller]
    fn until(&mut self, phrase: &str) -> String {
        let deadline = Instant::now() + Duration::from_secs(60);
        loop {
            let new = self.lab.read(&self.log).split_off(self.seen);
            if new.contains(phrase) && new.ends_with("Ctrl-C stops\n") {
                self.seen += new.len();
                return new;
            }
            assert!(Instant::now() < deadline, "no {phrase:?} in\n{new}");
            sleep(Duration::from_millis(20));
        }
    }

    fn verdicts(&self) -> String {
        let results: Value = serde_json::from_str(&self.lab.read("cases/out/all.json")).unwrap();
        column(&results["submissions"][0]["cases"], "verdict")
    }

    /// Saves as editors do, by renaming a copy.
    fn save(&self, name: &str, content: &str) {
        fs::rename(self.lab.write(".copy", content).path(".copy"), self.lab.path(name)).unwrap();
    }
}

impl Drop for Watching<'_> {
    fn drop(&mut self) {
        self.grader.kill().ok();
        self.grader.wait().ok();
    }
}

#[test]
fn every_save_is_judged_with_the_last_failures_first_and_no_error_ends_it() {
    let lab = Lab::with_sum();
    let source = "#include <stdio.h>\n#include \"lib/sum.h\"\nint main(void) { int a, b; scanf(\"%d %d\", &a, &b); printf(\"%d\\n\", SUM); }\n";
    lab.write("sum.c", source).write("lib/sum.h", "#define SUM 3\n");
    let mut watching = Watching::start(&lab, "sum.c");
    let round = watching.until("expected 42, got 3");
    assert!(round.lines().next().unwrap().contains("sum.c is WA on case 2"), "{round}");
    assert_eq!(watching.verdicts(), "AC WA");

    watching.save("lib/sum.h", "#define SUM 4\n");
    let round = watching.until("1 case still failing");
    let (first, whole) = round.split_once("still failing").unwrap();
    assert!(first.contains("expected 42, got 4") && !first.contains("expected 3,"), "{round}");
    assert!(whole.contains("expected 3, got 4"), "{round}");
    assert_eq!(watching.verdicts(), "WA WA");

    watching.save("lib/sum.h", "#define SUM undeclared\n");
    watching.until("undeclared");
    watching.save("lib/sum.h", "#define SUM a + b\n");
    watching.until("the last failures pass");
    assert_eq!(watching.verdicts(), "AC AC");

    fs::remove_file(lab.path("sum.c")).unwrap();
    watching.until("cannot read it");
    watching.save("sum.c", source);
    watching.until("AC");
    watching.save("cases/sum/problem.toml", "time_limit = [");
    watching.until("problem.toml");
    watching.save("cases/sum/problem.toml", "");
    watching.until("AC");
    watching.save("cases/sum/1.out", "7\n");
    watching.until("expected 7, got 3");
    assert_eq!(watching.verdicts(), "WA AC");

    lab.write("notes.txt", "").write("cases/sum/.1.in.swp", "");
    sleep(Duration::from_millis(600));
    assert_eq!(&lab.read("cases/log")[watching.seen..], "", "nothing that a run reads has changed");
    kill_process(Pid::from_child(&watching.grader), Signal::INT).unwrap();
    assert_eq!(watching.grader.wait().unwrap().code(), Some(130));
}

#[test]
fn the_header_is_precompiled_for_the_next_save() {
    if crate::lab::lacks_tool("g++") {
        return;
    }
    let lab = Lab::new();
    lab.case("cases/p/1", "", "").write("a.cpp", "#include <bits/stdc++.h>\nint main() {}\n");
    // The oldest standard has the smallest header.
    Watching::of(&lab, &["run", "a.cpp", "--watch", "--flag=-std=gnu++98"], ".").until("AC");
    let mut cached = walkdir::WalkDir::new(lab.path(".cache")).into_iter().flatten();
    assert!(cached.any(|file| file.file_name() == "stdc++.h.gch"));
}

#[test]
fn the_input_and_the_reference_are_watched() {
    let lab = Lab::new();
    lab.script("a", "cat").script("brute", "cat").write("data/in.txt", "1\n");
    let mut watching =
        Watching::of(&lab, &["run", "a", "--watch", "--input", "data/in.txt", "--reference", "brute"], ".");
    watching.until("output  1");
    watching.save("data/in.txt", "2\n");
    watching.until("output  2");
    watching.save("brute", "#!/bin/sh\necho 3\n");
    watching.until("expected 3, got 2");
}

#[test]
fn the_generator_and_the_checker_are_watched() {
    let lab = Lab::new();
    lab.script("a", "echo 1").script("brute", "cat").script("gen", "echo 1").script("check", "cmp -s $2 $3");
    let tools = ["--reference", "brute", "--generator", "gen", "--checker", "check"];
    let mut watching =
        Watching::of(&lab, &[&["stress", "a", "--watch", "--tries", "2", "--save", "."][..], &tools].concat(), ".");
    watching.until("No failure found");
    watching.save("gen", "#!/bin/sh\necho 2\n");
    watching.until("WA on this input");
    watching.save("check", "#!/bin/sh\n");
    watching.until("No failure found");
}

#[test]
fn the_tests_that_cph_saves_are_watched() {
    let (lab, file) = (Lab::new(), ".cph/.a_0f.prob");
    let saved = |output: &str| format!(r#"{{"tests": [{{"input": "1", "output": "{output}"}}]}}"#);
    lab.script("a", "cat").write(file, saved("2"));
    let mut watching = Watching::of(&lab, &["run", "a", "--watch"], ".");
    watching.until("expected 2, got 1");
    watching.save(file, &saved("3"));
    watching.until("expected 3, got 1");
}

#[test]
fn watching_is_refused_for_shards_and_clusters() {
    for flag in ["--shard=1/2", "--slurm=2"] {
        Lab::new().run(&["run", "--watch", "sum.c", flag]).exits(2).says(&["cannot be used with"]);
    }
}

#[test]
fn bash_completes_a_flag() {
    let lab = Lab::new();
    lab.write("script", lab.run(&["completions", "bash"]).exits(0).stdout);
    let ask = ". ./script; COMP_WORDS=(ojgrade run --wat); COMP_CWORD=2; _ojgrade ojgrade --wat run; echo $COMPREPLY";
    assert_eq!(Ran::of(&mut lab.command_of("bash", &["-c", ask])).stdout, "--watch\n");
}

#[test]
fn every_command_has_an_example_in_its_help_and_a_section_in_the_manual() {
    let lab = Lab::new();
    let manual = lab.run(&["man"]).exits(0).says(&["\\-\\-watch", "OJGRADE CACHE CLEAN"]).stdout;
    let (mut pending, mut count) = (vec!["ojgrade".to_owned()], 0);
    while let Some(command) = pending.pop() {
        let help = lab.run(&command.split(' ').skip(1).chain(["--help"]).collect::<Vec<_>>()).exits(0).stdout;
        assert!(help.split_once("\nExample").is_some_and(|(_, examples)| examples.contains(&command)), "{help}");
        assert!(count == 0 || manual.contains(&format!(".SH \"{}\"", command.to_uppercase())), "{command}");
        let listed = help.lines().skip_while(|line| *line != "Commands:").skip(1).take_while(|line| !line.is_empty());
        let names = listed.filter_map(|line| line.strip_prefix("  ")?.split(' ').next());
        pending.extend(names.filter(|name| !["", "help"].contains(name)).map(|name| format!("{command} {name}")));
        count += 1;
    }
    assert!(count >= 14, "only {count} commands were found");
}

#[test]
fn a_provided_file_and_a_header_that_only_it_includes_are_watched() {
    let lab = Lab::new();
    lab.case("cases/p/1", "", "3\n").write("cases/p/problem.toml", "provide = ['../../given/driver.c']");
    let driver = |term: &str| {
        format!(
            "#include <stdio.h>\n#include \"lib/b.h\"\nint a(void);\nint main(void) {{ printf(\"%d\", a() + {term}); }}\n"
        )
    };
    lab.write("given/driver.c", driver("0"))
        .write("p.c", "int a(void) { return 1; }")
        .write("lib/b.h", "#define B 1\n");
    let mut watching = Watching::start(&lab, "p.c");
    watching.until("expected 3, got 1");
    watching.save("given/driver.c", &driver("B"));
    watching.until("expected 3, got 2");
    watching.save("lib/b.h", "#define B 3\n");
    watching.until("expected 3, got 4");
}
