//! Each remedy that `grade` prints is followed, as it is printed, to a total.

use crate::intake::{RIGHT, WRONG, grades};
use crate::lab::{Lab, Ran, column};

fn totals(ran: &Ran) -> String {
    column(&ran.json()["students"], "total").replace(".0", "")
}

/// The lines after each one that holds `lead`, up to an empty line.
fn printed_after(ran: &Ran, lead: &str) -> String {
    let blocks = ran.stdout.split(lead).skip(1).map(|rest| rest.lines().skip(1).take_while(|line| !line.is_empty()));
    blocks.flatten().map(|line| format!("{line}\n")).collect()
}

#[test]
fn every_review_judge_error_and_open_check_is_settled_by_the_lines_that_are_printed() {
    let lab = Lab::with_sum();
    lab.case("cases/add/1", "1 2\n", "3\n");
    lab.write("cases/add/problem.toml", "[[check]]\nname = 'no sort'\npoints = 10\ngate = true\nforbid = ['sorted']\n");
    let settings = "[language.toy]\nextensions = ['toy']\nrun = ['no-such-interpreter', '{source}']\n";
    lab.write("ojgrade.toml", settings);
    for (file, content) in [
        ("a/hw.rar", "Rar!"),
        ("b, second/hw.zip", "PK\x03\x04"),
        ("c/sum.pdf", "%PDF"),
        ("d/sum.py.txt", "print(3)"),
        // No parser reads a shell script.
        ("e/add.sh", RIGHT),
        ("f/sum.sh", RIGHT),
        ("f/scratch.sh", WRONG),
        ("g/sum.sh", RIGHT),
        ("g/sum_zzz.sh", WRONG),
        ("h/ex1.sh", RIGHT),
        ("h/ex2.sh", WRONG),
        ("i/sum.toy", "x"),
    ] {
        lab.write(&format!("class/{file}"), content);
    }
    let first = lab.run(&["grade", "class", "--html", "pages"]).exits(2);
    let overrides = printed_after(&first, "add to ojgrade.toml:");
    assert_eq!(overrides.lines().filter(|line| line.contains("file =")).collect::<Vec<_>>(), ["  file = \"sum.sh\""]);
    let page = lab.read("pages/index.html");
    let boxes: Vec<&str> = page.split("<pre tabindex=\"0\"><code>").skip(1).collect();
    assert!(
        boxes.len() > 8 && boxes.iter().all(|lines| lines.starts_with("[[override]]") || lines.starts_with("set_"))
    );

    lab.write("ojgrade.toml", format!("{settings}{overrides}"));
    let second = lab.run(&["grade", "class", "--json", "results.json"]).exits(2);
    let own = "student;points;comment\nf;2;a bonus\n";
    lab.write("marks/own.csv", format!("{own}{}", printed_after(&second, "to the end of the --marks file")));
    let settled = "0 0 0 0 110 102 100 0 0";
    assert_eq!(totals(&lab.judge(&["grade", "class", "--marks", "marks"]).exits(0)), settled);
    let reported = lab.judge(&["report", "results.json", "--marks", "marks"]).exits(0);
    crate::docs::assert_fits_schema(&reported);
    assert_eq!(totals(&reported), settled);

    lab.write("results.json", &reported.stdout).write("marks/own.csv", own);
    let undone = lab.judge(&["report", "results.json", "--marks", "marks"]).exits(2);
    assert_eq!(totals(&undone), "null null null null null null 100 null null");
    assert_eq!(grades(&undone), grades(&lab.judge(&["grade", "class"])));
}

#[test]
fn what_the_teacher_set_shows_in_every_sum_and_names_no_hidden_case() {
    let lab = Lab::with_sum();
    lab.case("cases/sum/secret/durian", "5 5\n", "10\n").case("cases/max/1", "1 2\n", "2\n");
    lab.write("cases/sum/problem.toml", "points = 90\n[[check]]\nname = 'lint'\npoints = 10\ncommand = ['false']\n");
    lab.script("class/s1/sum.sh", "echo 3").write("class/s1/max.pdf", "%PDF");
    lab.write(
        "marks.csv",
        "student,problem,case_name,check,points,set_score,comment\ns1,sum,secret/durian,,25,,nearly\ns1,sum,,lint,4\ns1,max,,,,61,read it\n",
    );
    let flags = ["grade", "class", "--marks", "marks.csv"];
    let ran =
        lab.run(&[&flags[..], &["--html", "pages", "--gradescope", "out.json", "--csv", "out.csv"]].concat()).exits(0);
    let (page, autograded) = (lab.read("pages/students/s1.html"), lab.read("out.json"));
    for text in [&ran.stdout, &lab.read("pages/index.html"), &lab.read("out.csv"), &page, &autograded] {
        for words in
            ["25 / 30 for hidden case 3: nearly", "4 / 10 for the check lint", "set this score: read it", "120"]
        {
            assert!(text.contains(words), "no {words} in {text}");
        }
    }
    assert!(!page.contains("durian") && !autograded.contains("durian") && !page.contains("at least one case"));
    let file: serde_json::Value = serde_json::from_str(&autograded).unwrap();
    assert_eq!(file["tests"].as_array().unwrap().iter().filter_map(|test| test["score"].as_f64()).sum::<f64>(), 120.0);

    let part = lab.judge(&[&flags[..], &["-p", "max"]].concat()).exits(0);
    lab.write("part.json", &part.stdout);
    assert_eq!([totals(&part), totals(&lab.judge(&["report", "part.json", "--marks", "marks.csv"]))], ["61"; 2]);
}
