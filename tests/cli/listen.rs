//! `listen`, with requests as Competitive Companion sends them.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Stdio};

use serde_json::{Value, json};

use crate::lab::{Lab, column};

const JSON: &str = "Host: localhost\r\nContent-Type: application/json";

struct Listener {
    process: Child,
    host: String,
}

impl Listener {
    fn start(lab: &Lab) -> Self {
        let mut command = lab.command(&["listen", "cases", "--port", "0"]);
        let mut process = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let mut address = String::new();
        BufReader::new(process.stdout.as_mut().unwrap()).read_line(&mut address).unwrap();
        let port = address.trim().strip_prefix("http://127.0.0.1:").unwrap().trim_end_matches('/');
        Self { process, host: format!("127.0.0.1:{port}") }
    }

    fn post(&self, headers: &str, body: &Value) -> u16 {
        let (mut connection, body) = (TcpStream::connect(&self.host).unwrap(), body.to_string());
        let head = format!("POST / HTTP/1.1\r\n{headers}\r\nConnection: close\r\nContent-Length: {}", body.len());
        connection.write_all(format!("{head}\r\n\r\n{body}").as_bytes()).unwrap();
        let mut reply = String::new();
        connection.read_to_string(&mut reply).ok();
        reply[9..12].parse().unwrap()
    }
}

impl Drop for Listener {
    fn drop(&mut self) {
        self.process.kill().and_then(|()| self.process.wait()).ok();
    }
}

fn problem(name: &str, answer: &str) -> Value {
    json!({
        "name": name, "group": "Round 1", "interactive": false, "timeLimit": 1500, "memoryLimit": 64,
        "input": {"type": "file", "fileName": "echo.in"}, "output": {"type": "stdout"},
        "tests": [{"input": "1\n", "output": answer}],
    })
}

fn folders(lab: &Lab, parent: &str) -> Vec<String> {
    let entries = lab.path(parent).read_dir().unwrap();
    let mut names = Vec::from_iter(entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()));
    names.sort();
    names
}

#[test]
fn each_problem_gets_a_new_folder_inside_the_given_one() {
    let lab = Lab::new();
    let listener = Listener::start(&lab);
    let from_extension = format!("{JSON}\r\nOrigin: moz-extension://0f");
    for name in ["A. \"Echo\"", "../../up", "/"] {
        assert_eq!(listener.post(&from_extension, &problem(name, "1\n")), 200);
    }
    let ran = lab.script("a.sh", "cat echo.in").judge(&["run", "a.sh"]).exits(0);
    let submissions = &ran.json()["submissions"];
    assert_eq!([column(submissions, "problem"), column(submissions, "time_limit_ms")], ["a-echo", "1500"]);

    assert_eq!(listener.post(JSON, &problem("A. Echo", "2\n")), 200);
    assert_eq!(lab.read("cases/a-echo/sample-1.out"), "1\n");
    assert_eq!(folders(&lab, "cases"), ["a-echo", "a-echo-2", "problem", "up"]);
    assert_eq!(folders(&lab, ""), ["a.sh", "cases"]);
    lab.run(&["listen", "--port", listener.host.split_once(':').unwrap().1]).exits(2).says(&["cannot listen"]);
}

#[test]
fn a_problem_is_written_once_and_so_that_a_right_program_passes() {
    let lab = Lab::new();
    let (listener, mut sent) = (Listener::start(&lab), problem("B: Echo", "1\n"));
    sent["input"] = json!({"type": "regex", "pattern": "echo_.*input[.]txt"});
    sent["output"] = json!({"type": "file", "fileName": "echo_output.txt"});
    sent["memoryLimit"] = json!(1);
    for body in [&sent, &sent, &problem("C. Other", "2\n")] {
        assert_eq!(listener.post(JSON, body), 200);
    }
    assert_eq!(folders(&lab, "cases"), ["b-echo", "c-other"]);
    assert!(lab.read("cases/b-echo/problem.toml").contains("8MiB"));
    assert_eq!(lab.script("b.sh", "cat").judge(&["run", "b.sh", "--memory-limit", "1GiB"]).verdicts(), "AC");
}

#[test]
fn an_interactive_problem_keeps_its_limits_and_its_programs_and_stops_no_other() {
    let lab = Lab::new();
    let (listener, mut sent) = (Listener::start(&lab), problem("B. Guess", "1\n"));
    (sent["interactive"], sent["input"]) = (json!(true), json!({"type": "stdin"}));
    for body in [&problem("A. Echo", "1\n"), &sent] {
        assert_eq!(listener.post(JSON, body), 200);
    }
    lab.script("a.sh", "cat echo.in").run(&["run", "a.sh"]).exits(0);
    lab.script("b.sh", "echo 1").run(&["run", "b.sh"]).exits(2).says(&["b-guess", "no cases"]);
    lab.write("cases/b-guess/1.in", "1\n").script("talk.sh", "read guess; [ \"$guess\" = \"$(cat \"$1\")\" ]");
    let ran = lab.judge(&["run", "b.sh", "--interactor", "talk.sh"]).exits(0);
    assert_eq!(column(&ran.json()["submissions"], "time_limit_ms"), "1500");
}

#[test]
fn a_web_page_cannot_send_one() {
    let lab = Lab::new();
    let listener = Listener::start(&lab);
    for (headers, status) in [
        (format!("{JSON}\r\nOrigin: https://example.org"), 403),
        (format!("{JSON}\r\nOrigin: null"), 403),
        (JSON.replace("localhost", "example.org"), 403),
        (JSON.replace("application/json", "text/plain"), 400),
    ] {
        assert_eq!(listener.post(&headers, &problem("A", "1")), status, "{headers}");
    }
    assert_eq!(listener.post(JSON, &json!({"name": "A"})), 400);
    assert!(folders(&lab, "cases").is_empty());
}
