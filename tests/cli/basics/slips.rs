//! The mistakes that new users make, and what they are told.

use super::SUM_SH;
use crate::lab::{Lab, Ran, column};

#[test]
fn a_value_without_its_flag_is_told_the_flag() {
    let lab = Lab::with_sum();
    lab.script("a.sh", SUM_SH).script("b.sh", SUM_SH).script("class/s01.sh", SUM_SH).script("class/s02.sh", SUM_SH);
    for (command, tip) in [
        ("a.sh", "use `ojgrade run a.sh`"),
        ("test a.sh", "`run` judges a program"),
        ("run a.sh -DLOCAL", "use `--flag -DLOCAL`"),
        ("run a.sh -std=c11", "--flag '-std=c11'"),
        ("run a.sh cases/sum", "write --cases cases/sum"),
        ("run a.sh cases/sum/1.in", "write --input cases/sum/1.in"),
        ("run sh a.sh", "--command"),
        ("stress a.sh b.sh", "use `--reference b.sh`"),
        ("verify a.sh", "use `ojgrade run a.sh`"),
        ("verify cases", "use `--cases cases`"),
        ("list sum", "use `-p sum`"),
        ("inspect class", "add --student ID"),
        ("inspect class --student 7", "use one of s01, s02"),
        ("mark class", "a file that --json"),
        ("report results.json", "a file that --json"),
    ] {
        lab.run(&Vec::from_iter(command.split(' '))).exits(2).says(&[tip]);
    }
    Lab::new().run(&["list"]).exits(2).says(&["error: the current folder: holds no cases"]);
}

#[test]
fn a_setting_in_the_wrong_place_or_form_is_told_the_right_one() {
    let (own, shared) = ("cases/sum/problem.toml", "ojgrade.toml");
    for (file, text, fix) in [
        (own, "[check]\nname = 'a'", "write [[check]]"),
        (own, "[late]\npenalty = 1", "belongs in ojgrade.toml"),
        (own, "[language.c++]", "`ojgrade doctor` lists"),
        (own, "[language.c]\nflags = '-Wall -O0'", "a list in square brackets"),
        (own, "call = 'true'", "without quotes"),
        (own, "points = 1\npoints = 2", "keep only one"),
        (own, "[[case]]\nname = 'a'\nexpected = '3'", "did you mean `output`?"),
        (own, "[[check]]\nname = 'a'\npoints = 3", "add one, such as"),
        (shared, "due = '2026-03-02'", "a line that says [late]"),
        (shared, "roster = 'roster.csv'", "a line that says [class]"),
        (shared, "[compare]\nmode = 'lines'", "write [defaults.compare]"),
        (shared, "[[check]]\nname = 'a'", "write [[defaults.check]]"),
        (shared, "[late]\ndue = '2026-03-02'", "`penalty = 10`"),
        (shared, "[late]\npenalty = 10", "in the lab's folder"),
    ] {
        let lab = Lab::with_sum();
        lab.write(file, text).script("class/s01.sh", SUM_SH).run(&["grade", "class"]).exits(2).says(&[fix]);
    }
}

#[test]
fn a_check_for_a_keyword_is_refused_since_every_source_would_pass_it() {
    for (word, fix) in [("while", "write `@loop`"), ("recursion", "write `@recursion`"), ("lambda", "a `command`")] {
        let lab = Lab::with_sum();
        lab.write("cases/sum/problem.toml", format!("[[check]]\nname = 'a'\nforbid = ['sorted', '{word}']"));
        lab.run(&["list"]).exits(2).says(&["would never be found", fix]);
    }
}

/// Under WSL2, all that is on the first drive lies in /mnt/c.
#[test]
fn a_program_is_matched_by_its_own_folders_and_not_by_those_above_the_problems() {
    let lab = Lab::new();
    for name in ["a", "b", "c"] {
        lab.case(&format!("c/round/{name}/1"), "1 2\n", "3\n");
    }
    let run = |program: &str| {
        lab.script(&format!("c/round/{program}"), SUM_SH);
        Ran::of(lab.command(&["run", program, "--json", "-"]).current_dir(lab.path("c/round")))
    };
    run("solution.sh").exits(2).says(&["cannot tell which problem this solves"]);
    for program in ["b.sh", "drafts/b/main.sh", "b/a.sh"] {
        assert_eq!(column(&run(program).exits(0).json()["submissions"], "problem"), "b", "{program}");
    }
}

#[test]
fn the_grading_that_starts_the_marks_file_keeps_its_results_but_replaces_none() {
    let lab = Lab::with_sum();
    lab.write("cases/sum/problem.toml", "[[check]]\nname = 'style'\npoints = 5\nmanual = true");
    lab.script("class/s01.sh", SUM_SH);
    let grade = |marks: &str| lab.run(&["grade", "class", "--marks", marks, "--json", "results.json"]);
    grade("marks.csv").exits(2).says(&["`ojgrade mark results.json`"]);
    lab.write("marks.csv", lab.read("marks.csv").replace("style,", "style,4"));
    lab.run(&["report", "results.json", "--marks", "marks.csv", "--csv", "-"]).exits(0).says(&["s01,104,104"]);
    lab.run(&["report", "results.json"]).exits(0).says(&["as marks.csv had them", "give --marks"]);

    grade("marks.csv").exits(0);
    let marked = lab.read("results.json");
    grade("mark.csv").exits(2);
    assert_eq!(lab.read("results.json"), marked);
}

#[test]
fn init_counts_only_what_it_wrote() {
    let lab = Lab::new();
    lab.run(&["init", "lab"]).exits(0);
    std::fs::remove_file(lab.path("lab/ojgrade.toml")).unwrap();
    lab.run(&["init", "lab"]).exits(0).says(&["Wrote 1 file to lab, which had the others"]);
}
