//! A class of git clones, and a course of labs.

use std::os::unix::fs::symlink;

use crate::lab::{Lab, Ran, column, lacks_tool};
use crate::pack;

const RIGHT: &str = "#!/bin/sh\nread a b; echo $((a + b))\n";
const HALF: &str = "#!/bin/sh\necho 3\n";
const STARTER: &str = "#!/bin/sh\necho todo\n";
const LATE: &str = "[late]\ndue = '2026-03-02 23:59'\nzone = 'UTC'\npenalty = 20\n";

fn git(lab: &Lab, clone: &str, day: u8, arguments: &[&str]) -> String {
    let mut command = lab.command_of("git", &["-C", clone, "-c", "user.name=s", "-c", "user.email=s@example.org"]);
    command.args(arguments).env("GIT_COMMITTER_DATE", format!("2026-03-{day:02}T12:00:00+09:00"));
    Ran::of(command.env("GIT_CONFIG_GLOBAL", "/dev/null")).exits(0).stdout.trim().to_owned()
}

/// Each commit is a day of March, a file and its text. Gives their ids.
fn clone(lab: &Lab, student: &str, commits: &[(u8, &str, &str)]) -> Vec<String> {
    let folder = format!("class/lab-{student}");
    let commit = |&(day, file, text): &(u8, &str, &str)| {
        lab.write(&format!("{folder}/{file}"), text);
        if !lab.path(&format!("{folder}/.git")).exists() {
            git(lab, &folder, day, &["init", "-q"]);
        }
        git(lab, &folder, day, &["add", "."]);
        git(lab, &folder, day, &["commit", "-qm", "work"]);
        git(lab, &folder, day, &["rev-parse", "HEAD"])
    };
    commits.iter().map(commit).collect()
}

#[test]
fn commits_are_attempts_under_each_choice() {
    if lacks_tool("git") {
        return;
    }
    let lab = Lab::with_sum();
    let first = clone(&lab, "s1", &[(1, "sum.sh", STARTER), (2, "sum.sh", HALF), (4, "sum.sh", RIGHT)]);
    let second = clone(&lab, "s2", &[(1, "sum.sh", RIGHT), (5, "README.md", "notes")]);
    clone(&lab, "s3", &[(1, "sum.sh", STARTER), (5, "README.md", "notes")]);
    let fourth = clone(&lab, "s4", &[(1, "sum.sh", RIGHT), (2, "sum.sh", HALF)]);
    clone(&lab, "s5", &[(1, "sum.sh", STARTER), (3, "sum.sh", RIGHT), (6, "sum.sh", STARTER)]);
    git(&lab, "class/lab-s1", 1, &["gc", "-q"]);
    lab.write("template/sum.sh", STARTER.replace('\n', "\r\n"));
    let grade = |choose: &str, flags: &[&str]| {
        lab.write("ojgrade.toml", format!("[class]\nstarter = 'template'\n{choose}\n{LATE}"));
        lab.judge(&[&["grade", "class"], flags].concat())
    };
    let last = grade("", &[]);
    assert_eq!(
        (last.verdicts().as_str(), totals(&last).as_str()),
        ("AC AC MISSING WA AC", "80.0 100.0 null 50.0 80.0")
    );
    assert_eq!(totals(&grade("choose = 'best'", &[])), "80.0 100.0 null 100.0 80.0");

    let timely = grade("choose = 'on-time'", &["--csv", "grades.csv", "--sources", "sources"]);
    assert_eq!(totals(&timely), "50.0 100.0 null 50.0 80.0");
    assert!(column(&timely.json()["students"], "commit").starts_with(&format!("{} {} null", first[1], second[0])));
    assert!(lab.read("grades.csv").contains(&first[1]));
    assert_eq!((lab.read("sources/s1/sum.sh").as_str(), lab.path("sources/s3").exists()), (HALF, false));
    lab.run(&["grade", "class", "--sources", "sources"]).exits(2).says(&["is not an empty folder"]);
    // A later command finds the graded source again.
    lab.write("results.json", &timely.stdout).run(&["report", "results.json", "--html", "pages"]);
    let page = lab.read("pages/students/s1.html");
    assert!(page.contains(&first[1]) && page.contains("echo") && !page.contains("a + b"), "{page}");
    let graded = timely.json()["submissions"][0]["path"].as_str().unwrap().to_owned();
    assert_eq!(lab.judge(&["run", &graded]).cases("verdict"), "AC WA");

    lab.write("marks.csv", "student,due\ns1,+2d\n");
    assert!(totals(&grade("choose = 'on-time'", &["--marks", "marks.csv"])).starts_with("100.0 "));

    let inspected = lab.run(&["inspect", "class", "--student", "s1", "--marks", "marks.csv"]).exits(0);
    inspected.says(&[&format!("the commit {}", &first[2][..12])]);
    let shards = ["1/2", "2/2"].map(|shard| grade("choose = 'on-time'", &["--marks", "marks.csv", "--shard", shard]));
    lab.write("1.json", &shards[0].stdout).write("2.json", &shards[1].stdout);
    let merged = lab.judge(&["report", "1.json", "2.json", "--marks", "marks.csv"]);
    assert!(totals(&merged).starts_with("100.0 ") && !merged.stderr.contains("old deadlines"), "{}", merged.stderr);

    lab.write("roster.csv", format!("id,commit\ns1,\ns2,\ns3,\ns4,{}\ns5,abcdef1\n", &fourth[0][..8]));
    lab.write("class/lab-s2/sum.sh", HALF);
    let pinned =
        grade("", &["--roster", "roster.csv"]).says(&["differs from the last commit in sum.sh", "no commit abcdef1"]);
    assert_eq!(pinned.verdicts(), "AC REVIEW MISSING AC REVIEW");
    // Without a deadline, the working tree is graded.
    assert_eq!(lab.write("ojgrade.toml", "").judge(&["grade", "class"]).verdicts(), "AC WA WA WA WA");
}

/// With the starter, under `choose = "on-time"`.
fn on_time() -> Lab {
    let lab = Lab::with_sum();
    let settings = "exclude = ['class/lab-s4/old']\n[class]\nstarter = 'template'\nchoose = 'on-time'";
    lab.write("template/sum.sh", STARTER).write("ojgrade.toml", format!("{settings}\n{LATE}"));
    lab
}

fn totals(ran: &Ran) -> String {
    column(&ran.json()["students"], "total")
}

#[test]
fn the_attempt_is_the_commit_that_last_changed_what_is_judged() {
    if lacks_tool("git") {
        return;
    }
    let lab = on_time();
    // A partner's later note lies on an older base, and is merged after the deadline.
    let base = clone(&lab, "s1", &[(1, "sum.sh", HALF)]).remove(0);
    let work = clone(&lab, "s1", &[(2, "sum.sh", RIGHT)]).remove(0);
    git(&lab, "class/lab-s1", 2, &["checkout", "-qb", "notes", &base]);
    git(lab.write("class/lab-s1/README.md", "notes"), "class/lab-s1", 2, &["add", "."]);
    let mut note =
        lab.command_of("git", &["-C", "class/lab-s1", "-c", "user.name=s", "-c", "user.email=s@example.org"]);
    note.args(["commit", "-qm", "notes"]).env("GIT_CONFIG_GLOBAL", "/dev/null");
    Ran::of(note.env("GIT_COMMITTER_DATE", "2026-03-02T20:00:00Z")).exits(0);
    git(&lab, "class/lab-s1", 4, &["merge", "-q", "--no-edit", &work]);
    // A clock was wrong.
    clone(&lab, "s2", &[(1, "sum.sh", HALF), (4, "sum.sh", RIGHT), (2, "README.md", "notes")]);
    clone(&lab, "s3", &[(1, "README.md", "a new repository"), (4, "sum.sh", RIGHT)]);
    clone(&lab, "s4", &[(1, "old/sum.sh", HALF), (2, "sum.sh", RIGHT)]);
    // These are judged under other names than the commits have.
    let program = "#include <stdio.h>\n#include \"n.h\"\nint main(void) { printf(\"%d\\n\", N); }";
    clone(&lab, "s5", &[(1, "n (1).h", "#define N 0"), (1, "sum.c", program), (2, "n (1).h", "#define N 3")]);
    clone(&lab, "s6", &[(1, "e\u{301}/sum.sh", RIGHT), (4, "README.md", "notes")]);
    // The first run only writes the marks' template.
    let flags = ["grade", "class", "--sources", "sources", "--marks", "marks.csv"];
    lab.run(&flags).exits(2).says(&["run this command again"]);
    assert_eq!(totals(&lab.judge(&flags)), "100.0 50.0 80.0 100.0 50.0 100.0");
    assert_eq!(lab.read("sources/s6/\u{e9}/sum.sh"), RIGHT);
}

#[test]
fn work_that_a_clone_does_not_show_is_for_the_teacher() {
    if lacks_tool("git") {
        return;
    }
    let lab = on_time();
    let whole = clone(&lab, "whole", &[(1, "sum.sh", RIGHT), (4, "sum.sh", HALF)]);
    std::fs::rename(lab.path("class/lab-whole"), lab.path("whole")).unwrap();
    git(&lab, ".", 5, &["clone", "-q", "--no-local", "--depth", "1", "whole", "class/lab-s1"]);
    let starter = clone(&lab, "s2", &[(1, "sum.sh", STARTER), (2, "sum.sh", RIGHT)]).remove(0);
    git(&lab, "class/lab-s2", 2, &["checkout", "-qb", "main2", &starter]);
    clone(&lab, "s3", &[(1, "sum.sh", STARTER)]);
    git(&lab, "class/lab-s3", 2, &["update-index", "--add", "--cacheinfo", &format!("160000,{},work", whole[0])]);
    git(&lab, "class/lab-s3", 2, &["commit", "-qm", "work"]);
    let hash = "ab".repeat(32);
    let pointer = format!("version https://git-lfs.github.com/spec/v1\noid sha256:{hash}\nsize 9\n");
    for student in ["s4", "s5"] {
        clone(&lab, student, &[(1, "sum.py", &pointer)]);
    }
    for fetched in ["sum.py".to_owned(), format!(".git/lfs/objects/ab/ab/{hash}")] {
        lab.write(&format!("class/lab-s5/{fetched}"), "print(3)\n");
    }
    clone(&lab, "s6", &[(1, "sum.sh", &format!("\u{feff}{STARTER}"))]);
    // GitHub Classroom's tool adds such a folder.
    std::fs::create_dir(lab.path("all")).unwrap();
    std::fs::rename(lab.path("class"), lab.path("all/lab-submissions")).unwrap();
    let ran = lab.judge(&["grade", "all"]).says(&["--unshallow", "has no work, but", "is a submodule", "Git LFS"]);
    assert_eq!(ran.verdicts(), "REVIEW REVIEW REVIEW REVIEW WA MISSING");
    // Choosing a file does not make the commit the right one.
    let choice = "[[override]]\nstudent = 's1'\nproblem = 'sum'\nfile = 'sum.sh'";
    lab.write("ojgrade.toml", format!("{LATE}{choice}"));
    assert!(lab.judge(&["grade", "all"]).verdicts().starts_with("REVIEW "));
    lab.write("ojgrade.toml", "[class]\nstarter = ''")
        .run(&["grade", "all"])
        .exits(2)
        .says(&["holds the students' work"]);
}

#[test]
fn a_copy_of_one_problems_driver_is_no_work_for_another() {
    let lab = Lab::with_sum();
    let driver = "#include <stdio.h>\nint one(void);\nint main(void) { printf(\"%d\\n\", one()); }";
    lab.case("cases/one/1", "", "1\n").write("cases/one/problem.toml", "provide = ['driver.c']");
    lab.write("cases/one/driver.c", driver).write("class/s1/driver.c", driver);
    lab.write("class/s1/one.c", "int one(void) { return 1; }");
    assert_eq!(lab.judge(&["grade", "class"]).verdicts(), "AC MISSING");
}

#[test]
fn a_roster_pins_by_tag_and_its_time_outranks_the_commits() {
    if lacks_tool("git") {
        return;
    }
    let lab = on_time();
    for student in ["s1", "s2"] {
        let first = clone(&lab, student, &[(1, "sum.sh", RIGHT), (2, "sum.sh", HALF)]).remove(0);
        git(&lab, &format!("class/lab-{student}"), 2, &["tag", "-am", "done", "final", &first]);
    }
    // Without a time, it is that of the commit after which only one file was a program.
    let work = [(1, "b.sh", HALF), (1, "sum.sh", RIGHT), (2, "b.sh", "notes"), (4, "README.md", "notes")];
    let times = "id,commit,submitted\ns1,final,2026-03-02 10:00\ns2,final,2026-03-04 10:00";
    lab.write("roster.csv", format!("{times}\ns3,{},\n", clone(&lab, "s3", &work)[3]));
    assert_eq!(totals(&lab.judge(&["grade", "class", "--roster", "roster.csv"])), "100.0 80.0 100.0");
}

#[test]
fn nothing_in_a_hostile_repository_is_run_and_nothing_outside_it_is_read() {
    if lacks_tool("git") {
        return;
    }
    let lab = Lab::with_sum();
    let trap =
        lab.script("trap", &format!("touch {}", lab.path("sprung").display())).path("trap").display().to_string();
    clone(&lab, "s1", &[(1, ".gitattributes", "* filter=x diff=x"), (1, "sum.sh", RIGHT)]);
    for key in
        ["core.fsmonitor", "core.pager", "core.sshCommand", "filter.x.smudge", "filter.x.clean", "diff.x.textconv"]
    {
        git(&lab, "class/lab-s1", 1, &["config", key, &trap]);
    }
    for hook in ["post-checkout", "reference-transaction", "post-index-change"] {
        lab.script(&format!("class/lab-s1/.git/hooks/{hook}"), &trap);
    }
    lab.write("outside.sh", format!("{RIGHT}# OUTSIDE\n")).write("class/lab-s2/README.md", "");
    symlink(lab.path("outside.sh"), lab.path("class/lab-s2/sum.sh")).unwrap();
    clone(&lab, "s2", &[(1, "README.md", "notes")]);
    // These would hand in the first student's work.
    let theirs = lab.path("class/lab-s1/.git");
    clone(&lab, "s3", &[(1, "sum.sh", HALF)]);
    lab.write("class/lab-s3/.git/objects/info/alternates", theirs.join("objects").display().to_string());
    lab.write("class/lab-s4/.git", format!("gitdir: {}", theirs.display()));
    symlink(&theirs, lab.write("class/lab-s5/notes.txt", "").path("class/lab-s5/.git")).unwrap();
    lab.write("class/lab-s6/huge.dat", vec![0; 65 << 20]);
    clone(&lab, "s6", &[(1, "sum.sh", RIGHT)]);
    let ran = lab.write("ojgrade.toml", LATE).judge(&["grade", "class", "--html", "pages"]);
    assert_eq!(ran.verdicts(), "AC REVIEW REVIEW REVIEW REVIEW AC");
    ran.says(&["leads out of the submission", "alternates", ".git is no folder", "larger than the limit of 64 MiB"]);
    assert!(!lab.path("sprung").exists() && !lab.read("pages/details/s2.html").contains("OUTSIDE"));
}

#[test]
fn what_tools_keep_in_a_students_archive_is_passed_over() {
    let lab = Lab::with_sum();
    let mut zip =
        zip::ZipWriter::new(std::fs::File::create(lab.write("class/s1.zip", "").path("class/s1.zip")).unwrap());
    let options = zip::write::SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
    (0..20_001).for_each(|number| zip.start_file(format!("a/node_modules/{number}.js"), options).unwrap());
    zip.start_file("a/sum.sh", options).unwrap();
    std::io::Write::write_all(&mut zip, RIGHT.as_bytes()).unwrap();
    zip.finish().unwrap();
    assert_eq!(lab.judge(&["grade", "class"]).verdicts(), "AC");
}

#[test]
fn a_lab_takes_the_courses_settings_but_never_its_deadline() {
    let lab = Lab::new();
    let course = "exclude = ['*/class/s2']\n[class]\nroster = 'roster.csv'\nmarks = 'none.csv'\n\
        [late]\ndue = '2020-01-01'\npenalty = 20\n[language.c]\nflags = ['-Ilib']\n[defaults]\npoints = 10\n";
    lab.write("ojgrade.toml", course).write("roster.csv", "id,submitted\ns1,2026-03-03 10:00\n");
    lab.write("lib/course.h", "#include <stdio.h>\n").case("lab/cases/sum/1", "1 2\n", "3\n");
    lab.write("lab/class/s1/sum.c", "#include <course.h>\nint main(void) { puts(\"3\"); }")
        .write("lab/class/s2/sum.c", "");
    let grade = |settings: &str| {
        lab.write("lab/ojgrade.toml", settings);
        Ran::of(lab.command(&["grade", "class", "--json", "-"]).current_dir(lab.path("lab")))
    };
    let total =
        |settings: &str| column(&grade(&format!("extend = '../ojgrade.toml'\n{settings}")).json()["students"], "total");
    assert_eq!(total("[late]\ndue = '2026-03-02'"), "8.0");
    assert_eq!(total("[late]\ndue = '2026-03-03'\n[defaults]\npoints = 5"), "5.0");
    assert!(!lab.path("none.csv").exists());
    grade("extend = '../ojgrade.toml'").exits(2).says(&["[late] has no `due`"]);
    grade("extend = 'ojgrade.toml'").exits(2).says(&["leads in a circle"]);
    grade("[class]\nname = 'Lab'").says(&["ojgrade.toml is not read", "`extend`"]);
}

#[test]
fn paths_start_from_their_own_file_through_several_files_and_in_archives() {
    let lab = Lab::new();
    let school =
        "exclude = ['*/*/class.zip/s2']\n[class]\nstarter = 'starter.zip'\n[defaults.compare]\nchecker = 'std::rcmp4'";
    lab.write("ojgrade.toml", school).write("course/ojgrade.toml", "extend = '../ojgrade.toml'");
    lab.write("course/lab/ojgrade.toml", "extend = '../ojgrade.toml'").case(
        "course/lab/cases/sum/1",
        "1 2\n",
        "3.00001\n",
    );
    let class = [("s1/sum.sh", RIGHT), ("s2/sum.sh", RIGHT), ("s3/sum.sh", STARTER)];
    lab.write("course/lab/class.zip", pack::zip(&class)).write("starter.zip", pack::zip(&[("sum.sh", STARTER)]));
    let ran = Ran::of(lab.command(&["grade", "class.zip", "--json", "-"]).current_dir(lab.path("course/lab")));
    assert_eq!(ran.verdicts(), "AC MISSING");
}

#[test]
fn a_dry_run_tells_who_is_late_and_passes_over_the_starters_readme() {
    if lacks_tool("git") {
        return;
    }
    let lab = on_time();
    lab.write("template/README.md", "the task");
    for (student, day) in [("s1", 1), ("s2", 5), ("s3", 5)] {
        clone(&lab, student, &[(day, "README.md", "the task"), (day, "sum.sh", RIGHT)]);
    }
    lab.write("marks.csv", "student,due\ns3,+7d\n");
    let ran = lab.run(&["grade", "class", "--dry-run", "--marks", "marks.csv"]).exits(0);
    let late = ran.stdout.lines().filter_map(|row| row.split_once("sum.sh")?.1.split_whitespace().next());
    assert_eq!(Vec::from_iter(late), ["no", "late", "no"], "{}", ran.stdout);
    assert!(!ran.stdout.contains("README"), "{}", ran.stdout);
}
