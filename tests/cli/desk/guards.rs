//! Whom the desk answers, and with what.

use serde_json::json;

use super::served::{Desk, RIGHT, class, grade};

#[test]
fn only_the_markers_own_page_is_answered() {
    let lab = class();
    lab.write("private.txt", "not the class's").write("class/s1/plot.svg", "<svg/>").write("class/s1/page.html", "<p>");
    grade(&lab);
    // The file was an ordinary one when the class was graded.
    std::fs::remove_file(lab.path("class/s1/page.html")).unwrap();
    std::os::unix::fs::symlink(lab.path("private.txt"), lab.path("class/s1/page.html")).unwrap();
    let desk = Desk::start(&lab, &[]);
    let (host, secret) = desk.parts();
    let (own, class) = (format!("Host: {host}"), format!("GET /{secret}class"));
    for path in ["", "class", "main.js", "0123456789abcdef0123456789abcdef/class"] {
        desk.send(&format!("GET /{path}"), &own, "").is(403, "whole address");
    }
    desk.send(&class, "Host: desk.example", "").is(403, "127.0.0.1");
    desk.send(&class, &format!("{own}\r\nOrigin: http://127.0.0.1:1"), "").is(403, "own page");
    desk.send(&class, "Host: localhost:8000\r\nOrigin: http://localhost:8000", "").is(200, "style");
    for path in ["../private.txt", "file/0/../../private.txt", "file/0/9", "work/3", "group/9"] {
        desk.ask("GET", path, "").is(404, "nothing");
    }
    desk.ask("GET", "file/0/1", "").is(404, "a link to something outside");
    assert!(desk.ask("GET", "file/0/0", "").is(200, "echo").head.contains("application/octet-stream"));
    desk.ask("GET", "blocks/0/1", "").is(200, "a link to something outside");
    assert!(desk.ask("GET", "file/0/2", "").is(200, "<svg/>").head.contains("content-security-policy: sandbox;"));
    desk.ask("POST", "change", &" ".repeat((4 << 20) + 1)).is(413, "at most 4 MiB");
    desk.ask("POST", "change", "{").is(409, "cannot read");
    desk.edit(0, json!(null), json!({ "problem": "sum", "check": "style", "points": "11" })).is(409, "from 0 to 10");
    desk.edit(0, json!(null), json!({ "student": "s2", "points": "1" })).is(409, "no column");
    desk.edit(7, json!(null), json!({ "points": "1" })).is(409, "no such student");
    assert!(!lab.path("marks.csv").exists());
    let port = host.split_once(':').unwrap().1;
    lab.run(&["mark", "results.json", "--port", port]).exits(2).says(&["cannot listen", "another --port"]);
    lab.run(&["mark", "results.json", "--as", "../x"]).exits(2).says(&["--as cannot name"]);
    lab.run(&["mark", "results.json", "--as", "ta", "--marks", "one.csv"]).exits(2).says(&["needs a folder"]);
}

#[test]
fn an_anonymous_desk_tells_no_name_and_still_writes_the_real_ones() {
    let lab = class();
    lab.write("roster.csv", "id,name,github\ns1,\ns2,\ns3,\nid4711,Fourth Student,handle9\n");
    lab.script("class/handle9/sum_fourth.sh", &format!("# By Fourth Student, id4711\n{RIGHT}"));
    lab.write("class/handle9/notes.txt", "");
    lab.run(&["grade", "class", "--roster", "roster.csv", "--json", "results.json"]);
    let desk = Desk::start(&lab, &["--anonymous"]);
    let hidden = (0..4).find(|student| desk.get(&format!("work/{student}"))["files"][0]["file"] != "sum.sh").unwrap();
    let file = desk.get(&format!("work/{hidden}"))["files"][0]["file"].take();
    let row = json!({ "problem": "sum", "comment": "Here.", "file": file, "line": "2" });
    let told =
        [desk.edit(hidden, json!(null), row.clone()).is(200, "Here.").body, desk.get("class").to_string()].concat();
    let told = (told + &desk.get(&format!("work/{hidden}")).to_string()).to_lowercase();
    assert!(!told.contains("fourth") && !told.contains("4711") && !told.contains("handle9"), "{told}");
    assert!(lab.read("marks.csv").contains("id4711,sum,,,,sum_fourth.sh,2,Here."));
    desk.edit(hidden, row, json!(null)).is(200, "");
    assert_eq!(lab.read("marks.csv").lines().count(), 1);
}
