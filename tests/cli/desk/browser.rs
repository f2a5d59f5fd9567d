//! Chromium, driven over its pipe with real key presses. The benchmark uses this too.

use std::io::{BufRead, BufReader, Write};
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::{Value, json};

pub struct Browser {
    process: Child,
    replies: BufReader<ChildStdout>,
    asked: u64,
    /// The tab that is being driven.
    pub tab: String,
}

impl Browser {
    pub fn start(folder: &Path) -> Self {
        let line = "exec chromium --headless --disable-gpu --disable-quic --no-first-run --disable-background-networking \
            --disable-component-update --disable-sync --window-size=1366,768 --remote-debugging-pipe \
            --user-data-dir=\"$PWD/.browser\" \"$@\" 3<&0 4>&1 </dev/null >/dev/null 2>&1";
        let is_root = std::fs::metadata(folder).unwrap().uid() == 0;
        let mut command = Command::new("sh");
        command.args(["-c", line, "sh"]).current_dir(folder);
        let mut process = command
            .args(is_root.then_some("--no-sandbox"))
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        Self { replies: BufReader::new(process.stdout.take().unwrap()), process, asked: 0, tab: String::new() }
    }

    /// An exception in the page fails the test.
    #[track_caller]
    fn ask(&mut self, method: &str, parameters: Value) -> Value {
        self.asked += 1;
        let mut message = json!({ "id": self.asked, "method": method, "params": parameters });
        if !method.starts_with("Target.") {
            message["sessionId"] = json!(self.tab);
        }
        write!(self.process.stdin.as_mut().unwrap(), "{message}\0").unwrap();
        loop {
            let mut bytes = Vec::new();
            self.replies.read_until(0, &mut bytes).unwrap();
            let mut reply: Value =
                serde_json::from_slice(bytes.strip_suffix(&[0]).expect("Chromium has ended")).unwrap();
            assert_ne!(reply["method"], "Runtime.exceptionThrown", "{reply}");
            if reply["id"] == self.asked {
                return reply["result"].take();
            }
        }
    }

    /// In a new tab.
    pub fn open(&mut self, address: &str) {
        let target = self.ask("Target.createTarget", json!({ "url": "about:blank" }))["targetId"].take();
        let session = self.ask("Target.attachToTarget", json!({ "targetId": target, "flatten": true }));
        session["sessionId"].as_str().unwrap().clone_into(&mut self.tab);
        self.ask("Runtime.enable", json!({}));
        self.ask("Emulation.setFocusEmulationEnabled", json!({ "enabled": true }));
        self.ask("Page.navigate", json!({ "url": address }));
        self.sees("#total", "/");
        // Until a page has been painted, Chromium drops its keys.
        self.until("performance.getEntriesByName('first-contentful-paint').length > 0");
        self.value("new Promise((painted) => requestAnimationFrame(() => requestAnimationFrame(painted)))");
    }

    pub fn value(&mut self, script: &str) -> Value {
        self.ask("Runtime.evaluate", json!({ "expression": script, "returnByValue": true, "awaitPromise": true }))["result"]["value"].take()
    }

    /// Of all that the selector finds.
    pub fn text(&mut self, selector: &str) -> String {
        let script =
            format!("[...document.querySelectorAll({selector:?})].map((found) => found.textContent).join('|')");
        self.value(&script).as_str().unwrap_or_default().to_owned()
    }

    #[track_caller]
    pub fn until(&mut self, script: &str) -> &mut Self {
        let started = Instant::now();
        while self.value(script) != true {
            assert!(started.elapsed() < Duration::from_secs(60), "never so: {script}\n{}", self.text("body"));
            std::thread::sleep(Duration::from_millis(10));
        }
        self
    }

    #[track_caller]
    pub fn sees(&mut self, selector: &str, words: &str) -> &mut Self {
        self.until(&format!(
            "[...document.querySelectorAll({selector:?})].some((one) => one.textContent.includes({words:?}))"
        ))
    }

    #[track_caller]
    pub fn saved(&mut self) -> &mut Self {
        self.until("document.getElementById('status').className === 'saved'")
    }

    /// The first that has these words.
    #[track_caller]
    pub fn click(&mut self, selector: &str, words: &str) -> &mut Self {
        let found =
            format!("[...document.querySelectorAll({selector:?})].find((one) => one.textContent.includes({words:?}))");
        self.until(&format!(
            "((one) => (one?.matches('input:not([type])') ? one.select() : one?.click(), Boolean(one)))({found})"
        ))
    }

    /// Keys by their names, with spaces between them. `#4` is Shift and 4.
    pub fn press(&mut self, keys: &str) -> &mut Self {
        for name in keys.split(' ') {
            let key = name.trim_start_matches('#');
            let code = if key.parse::<u8>().is_ok() { format!("Digit{key}") } else { key.to_owned() };
            let (number, text) = match key {
                "Tab" => (9, ""),
                "Enter" => (13, "\r"),
                _ => (0, if key.len() == 1 { key } else { "" }),
            };
            for kind in ["keyDown", "keyUp"] {
                let modifiers = if key == name { 0 } else { 8 };
                let event = json!({ "type": kind, "key": key, "code": code, "text": text, "windowsVirtualKeyCode": number, "modifiers": modifiers });
                self.ask("Input.dispatchKeyEvent", event);
            }
        }
        self
    }

    pub fn write(&mut self, text: &str) -> &mut Self {
        self.ask("Input.insertText", json!({ "text": text }));
        self
    }
}

impl Drop for Browser {
    /// It ends, with all its processes, when its pipe does.
    fn drop(&mut self) {
        drop(self.process.stdin.take());
        self.process.wait().ok();
    }
}
