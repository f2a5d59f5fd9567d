//! The pages of `--html`, as files and in a real browser.

use std::fs;
use std::io::Read;
use std::process::Stdio;
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process};
use serde_json::{Value, json};

use crate::browsers::chromium;
use crate::lab::{Lab, lacks_tool};
use crate::pack::zip;

const GRADE: [&str; 4] = ["grade", "class", "--html", "report"];
const SUM: &str = "print(sum(map(int, input().split())))\n";
const ECHO: &str = "import sys\nline = input()\nprint(line)\nprint('heard', line, file=sys.stderr)\n";
const MARKUP: &str = "<script>document.title='taken'</script>";

/// One public case, and one whose name, input and answer are easy to look for.
fn lab() -> Lab {
    let lab = Lab::new();
    lab.case("cases/sum/sample/1", "20 22\n", "42\n").case("cases/sum/vault/unseen", "700001 700002\n", "1400003\n");
    lab
}

fn files(lab: &Lab, folder: &str) -> Vec<String> {
    let entries = fs::read_dir(lab.path(folder)).unwrap();
    let mut names: Vec<_> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

#[test]
fn a_students_page_tells_nothing_of_hidden_cases_or_of_others() {
    if lacks_tool("python3") {
        return;
    }
    let lab = lab();
    lab.write("class/s-echo/sum.py", ECHO).write("class/s-right/sum.py", SUM);
    lab.write("roster.csv", "id\ns-right\ns-absent\n");
    lab.run(&[&GRADE[..], &["--roster", "roster.csv"]].concat()).exits(0);
    assert_eq!(files(&lab, "report/students"), ["s-absent.html", "s-echo.html", "s-right.html"]);

    let (own, teachers) = (lab.read("report/students/s-echo.html"), lab.read("report/details/s-echo.html"));
    for secret in ["vault", "unseen", "700001", "1400003", "heard 7", "roster", "index.html"] {
        assert!(teachers.contains(secret), "the teacher's page lacks {secret}");
        assert!(!own.contains(secret), "the student's page has {secret}");
    }
    assert!(!own.contains("s-right") && !own.contains("s-absent"));
    for told in ["sample/1", "heard 20 22", "hidden case 2", "line = input()"] {
        assert!(own.contains(told), "the student's page lacks {told}");
    }
    let row = own.split("hidden case 2").nth(1).unwrap().split("</tr>").next().unwrap();
    assert!(row.contains(">WA<") && row.contains("s</td>") && !row.contains("iB"), "{row}");
}

#[test]
fn only_pages_that_ojgrade_wrote_are_replaced_or_removed() {
    if lacks_tool("python3") {
        return;
    }
    let lab = lab();
    for id in ["s1", "S1", "s 2#?", "s3"] {
        lab.write(&format!("class/{id}/sum.py"), SUM);
    }
    lab.run(&GRADE).exits(0);
    let mut names: Vec<_> = files(&lab, "report/students").iter().map(|name| name.to_lowercase()).collect();
    names.sort();
    names.dedup();
    assert!(names.len() == 4 && !names.concat().contains([' ', '#', '?']), "{names:?}");

    lab.write("report/students/kept.html", lab.read("report/students/s3.html"));
    for id in ["S1", "s 2#?"] {
        fs::remove_dir_all(lab.path(&format!("class/{id}"))).unwrap();
    }
    lab.run(&GRADE).exits(0);
    assert_eq!(files(&lab, "report/students"), ["kept.html", "s1.html", "s3.html"]);
    assert_eq!(files(&lab, "report/details"), ["s1.html", "s3.html"]);

    lab.write("report/index.html", "mine");
    lab.run(&GRADE).exits(2).says(&["report/index.html", "was not written by ojgrade"]);
    assert_eq!(lab.read("report/index.html"), "mine");
}

#[test]
fn a_judge_error_is_explained_to_the_teacher_alone() {
    if lacks_tool("python3") {
        return;
    }
    let lab = lab();
    lab.write("cases/sum/problem.toml", "[compare]\nchecker = 'check'\n").write("class/s1/sum.py", SUM);
    lab.script("cases/sum/check", "echo FAIL jury has 1400003 >&2; exit 3");
    lab.run(&GRADE).exits(2);
    let (own, teachers) = (lab.read("report/students/s1.html"), lab.read("report/details/s1.html"));
    assert!(teachers.contains("jury has 1400003"));
    assert!(own.contains("judge error") && !own.contains("jury"));
}

#[test]
fn an_interrupted_run_leaves_the_students_pages_alone() {
    if lacks_tool("python3") {
        return;
    }
    let lab = lab();
    lab.write("class/s1/sum.py", SUM).run(&GRADE).exits(0);
    let before = lab.read("report/students/s1.html");
    fs::remove_dir_all(lab.path("class/s1")).unwrap();
    lab.write("class/s2/sum.py", format!("import time\nopen({:?}, 'w')\ntime.sleep(4)\n", lab.path("started")));
    let mut command = lab.command(&[&GRADE[..], &["--time-limit", "9s", "--sandbox", "off"]].concat());
    let mut grader = command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
    while !lab.path("started").exists() {
        assert!(grader.try_wait().unwrap().is_none());
        std::thread::sleep(Duration::from_millis(10));
    }
    kill_process(Pid::from_child(&grader), Signal::INT).unwrap();
    let warnings = String::from_utf8(grader.wait_with_output().unwrap().stderr).unwrap();
    assert!(warnings.contains("report/students are not written"), "{warnings}");
    assert_eq!(files(&lab, "report/students"), ["s1.html"]);
    assert_eq!(lab.read("report/students/s1.html"), before);
    assert!(warnings.contains("to regrade") && !lab.read("report/index.html").contains("incomplete"));
}

#[test]
fn run_and_verify_write_only_the_teachers_pages() {
    if lacks_tool("python3") {
        return;
    }
    let lab = lab();
    lab.write("reference/sum/sum.py", SUM).write("echo.py", ECHO);
    lab.run(&["run", "echo.py", "--html", "ran"]).exits(1);
    lab.run(&["verify", "--html", "verified"]).exits(0);
    for (folder, source) in [("ran", "line = input()"), ("verified", "print(sum(")] {
        assert_eq!(files(&lab, folder), ["details", "index.html"]);
        let page = format!("details/{}", files(&lab, &format!("{folder}/details"))[0]);
        assert!(lab.read(&format!("{folder}/index.html")).contains(&page));
        assert!(lab.read(&format!("{folder}/{page}")).contains(source));
    }
}

#[test]
fn a_source_that_changed_after_it_was_judged_is_not_shown() {
    if lacks_tool("python3") {
        return;
    }
    let lab = lab();
    // Unconfined, a program can change its own source.
    lab.write("sum.py", format!("{SUM}open({:?}, 'w').write('# rewritten')\n", lab.path("sum.py")));
    lab.run(&["run", "sum.py", "--sandbox", "off", "--html", "report"]).exits(0);
    let page = lab.read("report/details/sum.py.html");
    assert!(page.contains("Not shown: it has changed") && !page.contains("rewritten"));
}

#[test]
fn no_lesser_run_replaces_the_pages_of_a_class() {
    let lab = lab();
    lab.case("cases/twice/1", "21\n", "42\n")
        .script("class/s1/sum.sh", "echo 42")
        .script("class/s1/twice.sh", "echo 42");
    lab.script("reference/twice/twice.sh", "echo 42").run(&GRADE).exits(0);
    let pages =
        || ["students/s1.html", "details/s1.html", "index.html"].map(|page| lab.read(&format!("report/{page}")));
    let before = pages();

    lab.run(&["run", "class/s1/twice.sh", "--html", "report"]).exits(0).says(&["these go to report/run"]);
    lab.run(&["verify", "-p", "twice", "--html", "report"]).exits(0);
    assert_eq!(pages(), before);
    assert_eq!(files(&lab, "report"), ["details", "index.html", "run", "students", "verify"]);

    for part in [["--case", "sample/1"], ["-p", "twice"], ["--shard", "1/2"]] {
        lab.run(&[&GRADE[..], &part].concat()).exits(2).says(&["report/students are not written"]);
        lab.run(&[&["grade", "class", "--json", "part.json"], &part[..]].concat());
        lab.run(&["report", "part.json", "--html", "report"]).says(&["report/students are not written"]);
        assert_eq!(pages(), before, "{part:?}");
        fs::remove_file(lab.path("part.json")).unwrap();
    }
    lab.run(&["grade", "class", "-p", "twice", "--html", "other"]).exits(0);
    assert_eq!(files(&lab, "other/students"), ["s1.html"]);
}

#[test]
fn pages_show_the_sources_in_an_archive_for_as_long_as_it_is_there() {
    let lab = lab();
    let script = |name: &str| format!("#!/bin/sh\necho 42 # by {name}\n");
    let inner = zip(&[("sum.sh", script("s2"))]);
    lab.write("class.zip", zip(&[("all/s1/sum.sh", script("s1").as_bytes()), ("all/s2/work.zip", &inner)]));
    lab.run(&["grade", "class.zip", "--json", "r.json", "--html", "graded"]).exits(0);
    assert!(
        lab.read("r.json").contains("\"class.zip/all/s2/work.zip/sum.sh\"") && !lab.read("r.json").contains("unpacked")
    );
    lab.run(&["report", "r.json", "--html", "again"]).exits(0);
    for (folder, id) in [("graded", "s1"), ("graded", "s2"), ("again", "s1"), ("again", "s2")] {
        assert!(lab.read(&format!("{folder}/students/{id}.html")).contains(&format!("# by {id}")), "{folder} {id}");
    }
    lab.write("class.zip", "damaged").run(&["report", "r.json", "--html", "again"]).exits(0);
    assert!(lab.read("again/students/s2.html").contains("Not shown: it has changed or gone"));
}

#[test]
fn a_students_page_shows_their_helper_files_and_none_of_the_teachers() {
    let lab = lab();
    lab.write("cases/sum/problem.toml", "provide = ['driver.c']\n").write(
        "cases/sum/driver.c",
        "#include <stdio.h>\nint add(int, int); // by the teacher\nint main(void) { printf(\"%d\\n\", add(20, 22)); }\n",
    );
    lab.write("class/s1/sum.c", "#include \"plus.h\"\nint add(int a, int b) { return PLUS(a, b); }\n");
    lab.write("class/s1/plus.h", "#define PLUS(a, b) (a + b) // in a helper\n");
    lab.run(&[&GRADE[..], &["--json", "r.json"]].concat()).exits(0);
    let page = lab.read("report/students/s1.html");
    assert!(page.contains("in a helper") && page.contains("return</i> PLUS") && !page.contains("by the teacher"));
    assert!(!lab.path("report/feedback.zip").exists(), "Moodle knows none of this class");

    // Older results do not say whose a file is, and list a problem's own among them.
    let mut results: Value = serde_json::from_str(&lab.read("r.json")).unwrap();
    for source in results["submissions"][0]["sources"].as_array_mut().unwrap() {
        source.as_object_mut().unwrap().remove("own");
    }
    lab.write("r.json", results.to_string()).run(&["report", "r.json", "--html", "report"]).exits(0);
    let page = lab.read("report/students/s1.html");
    assert!(page.contains("return</i> PLUS") && !page.contains("in a helper"));
}

#[test]
fn the_pages_show_how_a_total_adds_up_and_what_waits_for_the_teacher() {
    if lacks_tool("python3") {
        return;
    }
    let lab = lab();
    lab.write("ojgrade.toml", "[class]\nname = 'Lab 1'\n[late]\ndue = '2026-03-02 23:59'\npenalty = 10\n").write(
        "cases/sum/problem.toml",
        "[[check]]\nname = 'by hand'\npoints = 10\ngate = true\nforbid = ['sum']\n\
        [[check]]\nname = 'style'\npoints = 5\nmanual = true\n",
    );
    lab.write("class/s1/sum.py", SUM).write("class/s2/sum_a.py", SUM).write("class/s2/sum_b.py", ECHO);
    lab.write("roster.csv", "id,name\ns1,First\ns2,Second\n");
    lab.run(&[&GRADE[..], &["--roster", "roster.csv", "--json", "r.json"]].concat());
    let has =
        |page: &str, phrases: &[&str]| phrases.iter().for_each(|it| assert!(page.contains(it), "no {it} in {page}"));
    let results: Value = serde_json::from_str(&lab.read("r.json")).unwrap();
    let (index, day) = (lab.read("report/index.html"), results["graded_on"].as_str().unwrap());
    let (opening, table) = index.split_once("median total").unwrap();
    has(opening, &["<h1>Lab 1", day, "REVIEW", "Second", "[[override]]", "for <code>style</code>", "--marks"]);
    has(table, &["no mark yet for <code>style</code>", "sum: fails <code>by hand</code>"]);
    let told = ["Lab 1", day, "No total", "must not use `sum`", "sum.py:1", "This check is a gate", "no mark yet"];
    has(&lab.read("report/students/s1.html"), &told);

    fs::remove_dir_all(lab.path("class/s2")).unwrap();
    lab.write("class/s2/sum.py", "a, b = map(int, input().split())\nprint(a + b)\n");
    lab.write("marks.csv", "student,check,points,submitted,comment\ns2,style,4,2026-03-03 10:00,Tidy\ns2,,2,,A bonus\ns2,,,,<b>Well done\n");
    lab.run(&[&GRADE[..], &["--marks", "marks.csv"]].concat());
    let sum = ["4 / 5", "Tidy", "114 / 115", "-11.4", "+2", "A bonus", "Total 104.6 / 115", "b&#62;Well done"];
    has(&lab.read("report/students/s2.html"), &sum);
    has(&lab.read("report/index.html"), &["<b>104.6</b>", "late by 10 hours"]);
    assert!(!lab.read("report/index.html").contains("fails <code>style"));
}

/// Each entry's name and content.
fn feedback(lab: &Lab) -> Vec<(String, String)> {
    let mut archive = zip::ZipArchive::new(fs::File::open(lab.path("report/feedback.zip")).unwrap()).unwrap();
    let places = 0..archive.len();
    let read = |place| {
        let (mut entry, mut page) = (archive.by_index(place).unwrap(), String::new());
        entry.read_to_string(&mut page).unwrap();
        (String::from_utf8(entry.name_raw().to_vec()).unwrap(), page)
    };
    places.map(read).collect()
}

#[test]
fn feedback_for_moodle_holds_each_participants_page_and_replaces_only_itself() {
    let lab = lab();
    lab.script("class/Team 1_12_assignsubmission_file/sum.sh", "echo 42 # by the team");
    lab.script("class/Stranger_99_assignsubmission_file/sum.sh", "echo 42");
    lab.write(
        "sheet.csv",
        "Identifier,Full name,Status,Group,Grade,Maximum Grade\nParticipant 10,.S_1 É,,Team 1,,10.00\n\
        Participant 11,S2,,Team 1,,10.00\nParticipant 12,S3,,Team 2,,10.00\n",
    );
    let grade = [&GRADE[..], &["--roster", "sheet.csv"]].concat();
    lab.run(&[&grade[..], &["--json", "r.json"]].concat()).exits(0);
    let wanted = feedback(&lab);
    let [(name, page)] = &wanted[..] else { panic!("{wanted:?}") };
    assert!(
        name == "Team 1_12_assignsubmission_file_feedback.html" && page.contains("by the team") && !page.contains("S2")
    );
    assert!(!lab.read("report/students/12.html").contains("by the team"), "the group's number is not a participant's");
    lab.write("marks.csv", "student,comment\n11,for you alone\n");
    lab.run(&["report", "r.json", "--html", "marked", "--marks", "marks.csv"]).says(&["has no page for Team 1"]);
    assert!(!lab.path("marked/feedback.zip").exists());

    lab.run(&[&grade[..], &["--case", "sample/1"]].concat()).says(&["report/students are not written"]);
    assert_eq!(feedback(&lab), wanted);
    lab.run(&["report", "r.json", "--html", "report"]).exits(0);
    assert_eq!(feedback(&lab), wanted);

    let path = lab.path("report/feedback.zip");
    let file = fs::File::options().read(true).write(true).open(&path).unwrap();
    let mut edited = zip::ZipWriter::new_append(file).unwrap();
    edited.start_file("mine.txt", zip::write::SimpleFileOptions::default()).unwrap();
    edited.finish().unwrap();
    lab.run(&grade).exits(2).says(&["report/feedback.zip", "was not written by ojgrade"]);
    assert_eq!(feedback(&lab).len(), 2);

    let lab = self::lab();
    lab.script("class/S_1 É_10_assignsubmission_file/sum.sh", "echo 42");
    lab.write(
        "sheet.csv",
        "Identifier,Full name,Grade,Maximum Grade\nParticipant 10,.S_1 É,,10\nParticipant 11,S2,,10\n",
    );
    lab.run(&grade).exits(0);
    let wanted = [("S 1 É", 10), ("S2", 11)].map(|(name, number)| {
        (
            format!("{name}_{number}_assignsubmission_file_feedback.html"),
            lab.read(&format!("report/students/{number}.html")),
        )
    });
    assert_eq!(feedback(&lab), wanted);
}

/// Runs the body of an async function on the index, with a frame named `frame` at hand, and gives what it returns.
fn in_browser(lab: &Lab, script: &str) -> Value {
    let probe = format!(
        "<iframe name='frame'></iframe><script type='module'>
        const found = await (async () => {{ {script} }})();
        document.body.textContent = '@@' + JSON.stringify(found).replaceAll('<', '\\\\u003c').replaceAll('>', '\\\\u003e') + '@@';
        </script>"
    );
    let page = lab.read("report/index.html").replace("default-src 'none'", "default-src 'none'; frame-src file:");
    lab.write("report/probe.html", page + &probe);
    let ran = chromium(lab, &["--allow-file-access-from-files", "--dump-dom"], "report/probe.html");
    serde_json::from_str(ran.stdout.split("@@").nth(1).unwrap()).unwrap_or_else(|error| panic!("{error}: {ran:?}"))
}

#[test]
fn in_a_browser_the_table_sorts_links_lead_to_the_diff_and_markup_stays_text() {
    if lacks_tool("python3") || lacks_tool("chromium") {
        return;
    }
    let lab = lab();
    let printer = format!("print(\"{MARKUP}\")\nprint('\\x1b[2J')\n");
    lab.write("class/s2/sum.py", SUM).write("class/s9/sum.py", "print(42)\n").write("class/s10/sum.py", &printer);
    lab.write("roster.csv", format!("id,name\ns1,\ns2,\ns9,\ns10,{MARKUP}\n"));
    let ran = lab.run(&[&GRADE[..], &["--roster", "roster.csv"]].concat()).exits(0).says(&["\\x1b[2J"]);
    assert!(!ran.stdout.contains('\x1b'));

    let found = in_browser(
        &lab,
        "const texts = (page, selector) => [...page.querySelectorAll(selector)].map((node) => node.textContent);
        const sort = (title) => {
            [...document.querySelectorAll('button')].find((button) => button.textContent == title).click();
            return texts(document, '#class th a').join(' ');
        };
        const follow = (link) => new Promise((done) => {
            const frame = document.querySelector('iframe');
            frame.onload = () => done(frame.contentDocument);
            link.target = 'frame';
            link.click();
        });
        const orders = [sort('Total'), sort('Total'), sort('Student')];
        const name = texts(document, '#class tbody tr:last-child th small');
        const details = await follow(document.querySelector('.heat td a[href*=s10]'));
        const seen = {
            title: details.title,
            scripts: details.scripts.length,
            diff: texts(details, ':target .diff td'),
            source: texts(details, '.source')[0],
        };
        const own = await follow(Object.assign(document.createElement('a'), { href: 'students/s10.html' }));
        return { orders, name, seen, titles: [document.title, own.title], heat: texts(document, '.heat tbody td').join('') };",
    );
    assert_eq!(found["orders"], json!(["s10 s9 s2 s1", "s2 s9 s10 s1", "s1 s2 s9 s10"]));
    assert_eq!(found["name"], json!([MARKUP]));
    assert_eq!(found["titles"], json!(["Class report", "s10: sum"]));
    assert_eq!(found["heat"], "···WWW");
    let diff = ["42", MARKUP, "no line", "\\x1b[2J"];
    assert_eq!(found["seen"], json!({ "title": "s10: sum", "scripts": 0, "diff": diff, "source": printer }));
}
