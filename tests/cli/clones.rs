//! A class of git clones, and a course of labs.

use std::os::unix::fs::symlink;

use crate::lab::{Lab, Ran, column, lacks_tool};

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
    let totals = |ran: &Ran| column(&ran.json()["students"], "total");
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

    lab.write("roster.csv", format!("id,commit\ns1,\ns2,\ns3,\ns4,{}\ns5,abcdef1\n", &fourth[0][..8]));
    lab.write("class/lab-s2/sum.sh", HALF);
    let pinned =
        grade("", &["--roster", "roster.csv"]).says(&["differs from the last commit in sum.sh", "no commit abcdef1"]);
    assert_eq!(pinned.verdicts(), "AC REVIEW MISSING AC REVIEW");
    // Without a deadline, the working tree is graded.
    assert_eq!(lab.write("ojgrade.toml", "").judge(&["grade", "class"]).verdicts(), "AC WA WA WA WA");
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
