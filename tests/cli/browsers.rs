//! The pages of `--html` in Chromium and in Firefox: on a phone, on a desktop and on paper.

use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::os::unix::fs::MetadataExt;
use std::process::{Child, Stdio};
use std::time::Duration;

use serde_json::{Value, json};

use crate::lab::{Lab, Ran, eventually, lacks_tool};

/// More problems, and in the first more cases, than fit across a sheet.
const PROBLEMS: [&str; 8] = ["anagram", "bracket", "collatz", "divisor", "euclid", "fraction", "gravity", "hexagon"];
const CASES: usize = 45;

fn graded_class() -> Lab {
    let lab = Lab::new();
    for problem in PROBLEMS {
        lab.case(&format!("cases/{problem}/sample/1"), "1\n", "the answer is 42\n");
        lab.script(&format!("class/s1/{problem}.sh"), "echo the answer is 42");
    }
    lab.case("cases/anagram/sample/2", "2\n", "the answer is 42\n");
    for case in 1..=CASES {
        lab.case(&format!("cases/anagram/secret/k{case:02}"), format!("{case}\n"), "the answer is 42\n");
    }
    lab.write("roster.csv", "id,name\ns1,Élan\ns2,Søren\ns3,Third\n");
    for problem in PROBLEMS {
        lab.script(&format!("class/s2/{problem}.sh"), "echo The Answer is 42");
    }
    lab.script("class/s2/anagram.sh", &format!("read n; echo the answer is 41; echo heard-$n.{} >&2", "x".repeat(200)));
    lab.run(&["grade", "class", "--roster", "roster.csv", "--html", "report"]).exits(0);
    let pages = json!({ "index": lab.read("report/index.html"), "student": lab.read("report/students/s2.html") });
    let (pages, script) = (pages.to_string().replace('<', "\\u003c"), include_str!("browsers/probe.js"));
    lab.write(
        "probe.html",
        format!(
            "<!DOCTYPE html><meta charset=utf-8><script id=pages type=application/json>{pages}</script>\
            <script type=module>{script}</script>"
        ),
    );
    lab
}

fn check_screens(found: &str) {
    let all: Value = serde_json::from_str(found).unwrap_or_else(|error| panic!("{error}: {found}"));
    let (screens, revisited) = (all["screens"].as_array().expect(found), &all["revisited"]);
    assert_eq!([&revisited["order"], &revisited["found"]], ["s3 s2 s1", "s2"], "{found}");
    assert!(revisited["top"].as_u64().unwrap() < 600, "the class is on the first screen: {found}");
    assert_eq!(screens.len(), 2);
    for screen in screens {
        assert_eq!(screen["overflow"], json!([0, 0]), "{found}");
        assert_eq!(screen["inView"], json!([2, 2]), "the name and the total, at both ends of the table: {found}");
        assert!(screen["narrowestDiff"].as_u64().unwrap() >= 220, "{found}");
        assert_eq!(screen["filtered"], json!([["s1", "s1"], ["s2", "s2"], ["", ""]]), "{found}");
        assert_eq!(screen["rowsLeft"], 0);
    }
}

/// What is cut off at a sheet's edge is absent from its text.
fn check_paper(lab: &Lab, pdf: &str) {
    let text = Ran::of(&mut lab.command_of("pdftotext", &["-raw", pdf, "-"])).exits(0).stdout;
    let (table, heat) = text.split_once("accepted W").unwrap_or_else(|| panic!("no legend in {text}"));
    for wanted in PROBLEMS.into_iter().chain(["Class report", "Results", "Total", "Third"]) {
        assert!(table.contains(wanted), "no {wanted} in {table}");
    }
    let heat: String = heat.split_whitespace().collect();
    for case in 1..=CASES {
        assert!(heat.contains(&format!("k{case:02}")), "no case {case} in {heat}");
    }
    assert!(heat.matches('W').count() > CASES && heat.contains("hexagon"), "{heat}");
}

pub fn chromium(lab: &Lab, arguments: &[&str], page: &str) -> Ran {
    let flags = "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking \
        --disable-component-update --disable-sync --enable-logging=stderr --virtual-time-budget=20000";
    let profile = tempfile::tempdir_in(lab.path("")).unwrap();
    let mut browser = lab.command_of("chromium", &flags.split(' ').collect::<Vec<_>>());
    let is_root = fs::metadata(lab.path("")).unwrap().uid() == 0;
    browser.arg(format!("--user-data-dir={}", profile.path().display())).args(is_root.then_some("--no-sandbox"));
    let ran = Ran::of(browser.args(arguments).arg(lab.path(page))).exits(0);
    assert!(!ran.stderr.contains(":CONSOLE"), "{}", ran.stderr);
    ran
}

#[test]
fn chromium_shows_filters_and_prints_the_pages() {
    if lacks_tool("chromium") || lacks_tool("pdftotext") {
        return;
    }
    let lab = graded_class();
    let dom = chromium(&lab, &["--dump-dom"], "probe.html").stdout;
    check_screens(dom.rsplit("<p id=\"found\">").next().unwrap().split("</p>").next().unwrap());
    chromium(&lab, &["--print-to-pdf=index.pdf"], "report/index.html");
    check_paper(&lab, "index.pdf");
}

/// No service of Firefox's own is asked, and no name is looked up.
const FIREFOX_PREFERENCES: &str = r#"
user_pref("marionette.port", 0);
user_pref("network.dns.disabled", true);
user_pref("network.trr.mode", 5);
user_pref("network.proxy.type", 0);
user_pref("network.captive-portal-service.enabled", false);
user_pref("network.connectivity-service.enabled", false);
user_pref("services.settings.server", "data:,");
user_pref("app.normandy.enabled", false);
user_pref("browser.region.network.url", "");
user_pref("browser.safebrowsing.malware.enabled", false);
user_pref("browser.safebrowsing.phishing.enabled", false);
user_pref("datareporting.policy.dataSubmissionEnabled", false);
user_pref("datareporting.healthreport.uploadEnabled", false);
user_pref("dom.push.connection.enabled", false);
user_pref("extensions.update.enabled", false);
user_pref("media.gmp-manager.updateEnabled", false);
"#;

/// Ends the browser when a test fails, too.
struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        self.0.kill().and_then(|()| self.0.wait()).ok();
    }
}

/// Firefox has no flag that prints, so it is driven by its protocol, Marionette: JSON after its length and a colon.
struct Firefox {
    connection: BufReader<TcpStream>,
    _process: Running,
}

impl Firefox {
    fn start(lab: &Lab) -> Self {
        lab.write("profile/user.js", FIREFOX_PREFERENCES);
        let mut command = lab.command_of("firefox-esr", &["--headless", "--marionette", "--no-remote", "--profile"]);
        command.arg(lab.path("profile")).env("HOME", lab.path("profile")).env("MOZ_DISABLE_NONLOCAL_CONNECTIONS", "1");
        let process = Running(command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap());
        let port = || fs::read_to_string(lab.path("profile/MarionetteActivePort")).ok()?.trim().parse::<u16>().ok();
        eventually("Firefox listens", 120, || port().is_some());
        let connection = TcpStream::connect(("127.0.0.1", port().unwrap())).unwrap();
        connection.set_read_timeout(Some(Duration::from_secs(120))).unwrap();
        let mut firefox = Self { connection: BufReader::new(connection), _process: process };
        firefox.receive();
        firefox.ask("NewSession", json!({ "timeouts": { "implicit": 60_000 } }));
        firefox
    }

    fn receive(&mut self) -> Value {
        let mut length = Vec::new();
        self.connection.read_until(b':', &mut length).unwrap();
        let length = String::from_utf8(length).unwrap().trim_end_matches(':').parse().unwrap();
        serde_json::from_reader(self.connection.by_ref().take(length)).unwrap()
    }

    fn ask(&mut self, command: &str, parameters: Value) -> Value {
        let message = json!([0, 1, format!("WebDriver:{command}"), parameters]).to_string();
        write!(self.connection.get_mut(), "{}:{message}", message.len()).unwrap();
        let mut reply = self.receive();
        assert!(reply[2].is_null(), "{command}: {reply}");
        reply[3]["value"].take()
    }

    fn open(&mut self, lab: &Lab, page: &str) {
        self.ask("Navigate", json!({ "url": format!("file://{}", lab.path(page).display()) }));
    }
}

#[test]
fn firefox_shows_filters_and_prints_the_pages() {
    if lacks_tool("firefox-esr") || lacks_tool("pdftotext") {
        return;
    }
    let lab = graded_class();
    let mut firefox = Firefox::start(&lab);
    firefox.open(&lab, "probe.html");
    firefox.ask("FindElement", json!({ "using": "css selector", "value": "#found" }));
    let found =
        firefox.ask("ExecuteScript", json!({ "script": "return document.getElementById('found').textContent" }));
    check_screens(found.as_str().unwrap());

    let mut print = |page: &str| {
        firefox.open(&lab, page);
        lab.write("printed", firefox.ask("Print", json!({ "shrinkToFit": false })).as_str().unwrap());
        lab.write("printed.pdf", lab.command_of("base64", &["--decode", "printed"]).output().unwrap().stdout);
    };
    print("report/index.html");
    check_paper(&lab, "printed.pdf");
    print("report/students/s2.html");
    let in_closed_sections = ["heard-2.", "Memory"];
    Ran::of(&mut lab.command_of("pdftotext", &["printed.pdf", "-"])).says(&in_closed_sections);
}
