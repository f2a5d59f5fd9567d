//! A small graded class, and a desk that serves it.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Stdio};

use serde_json::{Value, json};

use crate::lab::{BINARY, Lab};

pub const STYLE: &str = "[[check]]\nname = \"style\"\npoints = 10\nmanual = true\n";
pub const RIGHT: &str = "read a b\necho $((a + b))";

/// `s1` and `s2` have the same code, on different lines. `s3` fails a case.
pub fn class() -> Lab {
    let lab = Lab::with_sum();
    lab.write("cases/sum/problem.toml", STYLE).script("class/s1/sum.sh", RIGHT);
    lab.script("class/s2/sum.sh", &format!("\n\n{RIGHT}")).script("class/s3/sum.sh", "echo 3");
    lab
}

pub fn grade(lab: &Lab) {
    lab.run(&["grade", "class", "--json", "results.json"]).says(&["s1"]);
}

/// The totals that `report` gives with no desk running.
pub fn totals(lab: &Lab, marks: &str) -> String {
    crate::lab::column(&lab.judge(&["report", "results.json", "--marks", marks]).json()["students"], "total")
}

pub struct Desk {
    pub process: Child,
    pub address: String,
}

pub struct Reply {
    pub status: u16,
    pub head: String,
    pub body: String,
}

impl Desk {
    pub fn start(lab: &Lab, flags: &[&str]) -> Self {
        // A write beyond a limit on the size of files then fails, as one to a full disk does.
        let shell = ["-c", "trap '' XFSZ; exec \"$0\" mark results.json \"$@\"", BINARY];
        let mut command = lab.command_of("sh", &[&shell, flags].concat());
        let mut process = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let mut address = String::new();
        BufReader::new(process.stdout.as_mut().unwrap()).read_line(&mut address).unwrap();
        assert!(address.starts_with("http://127.0.0.1:"), "{address:?}");
        Self { process, address: address.trim().to_owned() }
    }

    /// The host with its port, and the secret with its slash.
    pub fn parts(&self) -> (&str, &str) {
        self.address["http://".len()..].split_once('/').unwrap()
    }

    /// `start` is the request's first line, without its version.
    pub fn send(&self, start: &str, headers: &str, body: &str) -> Reply {
        let mut connection = TcpStream::connect(self.parts().0).unwrap();
        let length = body.len();
        let request =
            format!("{start} HTTP/1.1\r\n{headers}\r\nConnection: close\r\nContent-Length: {length}\r\n\r\n{body}");
        connection.write_all(request.as_bytes()).unwrap();
        let mut reply = Vec::new();
        connection.read_to_end(&mut reply).ok();
        let reply = String::from_utf8_lossy(&reply);
        let (head, body) = reply.split_once("\r\n\r\n").unwrap();
        Reply { status: head[9..12].parse().unwrap(), head: head.to_owned(), body: body.to_owned() }
    }

    pub fn ask(&self, method: &str, path: &str, body: &str) -> Reply {
        let (host, secret) = self.parts();
        self.send(&format!("{method} /{secret}{path}"), &format!("Host: {host}"), body)
    }

    #[track_caller]
    pub fn get(&self, path: &str) -> Value {
        let reply = self.ask("GET", path, "");
        serde_json::from_str(&reply.body).unwrap_or_else(|_| panic!("{}", reply.body))
    }

    pub fn edit(&self, student: usize, from: Value, to: Value) -> Reply {
        let change = json!({ "revision": 0, "rows": [{ "student": student, "from": from, "to": to }] });
        self.ask("POST", "change", &change.to_string())
    }

    pub fn totals(&self) -> String {
        crate::lab::column(&self.get("class")["marks"]["students"], "total")
    }
}

impl Reply {
    #[track_caller]
    pub fn is(self, status: u16, says: &str) -> Self {
        assert!(self.status == status && self.body.contains(says), "{}\n{}", self.head, self.body);
        self
    }
}

impl Drop for Desk {
    fn drop(&mut self) {
        self.process.kill().and_then(|()| self.process.wait()).ok();
    }
}
