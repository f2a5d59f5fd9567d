//! A temporary folder to run ojgrade in, with a cache of its own.

use std::fs;
use std::io::Write;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::LazyLock;
use std::time::{Duration, Instant};

use serde_json::Value;
use tempfile::TempDir;

pub const BINARY: &str = env!("CARGO_BIN_EXE_ojgrade");
pub const CHECKOUT: &str = env!("CARGO_MANIFEST_DIR");

/// Prints the sum of two integers.
pub const SUM_C: &str =
    "#include <stdio.h>\nint main(void) { long a, b; scanf(\"%ld %ld\", &a, &b); printf(\"%ld\\n\", a + b); }\n";

pub struct Lab {
    root: TempDir,
}

#[derive(Debug)]
pub struct Ran {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Lab {
    pub fn new() -> Self {
        let root = TempDir::with_prefix("ojgrade-test-").unwrap();
        fs::create_dir(root.path().join("work")).unwrap();
        Self { root }
    }

    /// With the problem `cases/sum`, whose cases are `1` and `2`.
    pub fn with_sum() -> Self {
        let lab = Self::new();
        lab.case("cases/sum/1", "1 2\n", "3\n").case("cases/sum/2", "20 22\n", "42\n");
        lab
    }

    /// Its cache holds the builds of the bundled solvers and the example class, which are made once for all tests, and
    /// no result.
    pub fn with_bundled_builds() -> Self {
        static SHARED: LazyLock<PathBuf> = LazyLock::new(|| {
            let (lab, cache) = (Lab::new(), Path::new(env!("CARGO_TARGET_TMPDIR")).join("bundled-builds"));
            for command in [&["verify"][..], &["grade", "examples/class"]] {
                let mut command = lab.command(&[command, &["--case", "sample/1"]].concat());
                Ran::of(
                    command.current_dir(CHECKOUT).env("OJGRADE_CACHE_DIR", &cache).env("OJGRADE_CACHE_LIMIT", "64MiB"),
                );
            }
            cache
        });
        let lab = Self::new();
        fs::create_dir(lab.cache()).unwrap();
        Ran::of(Command::new("cp").args(["-a", "builds", "toolchains"]).arg(lab.cache()).current_dir(&*SHARED))
            .exits(0);
        lab
    }

    /// A path in the folder that ojgrade runs in.
    pub fn path(&self, name: &str) -> PathBuf {
        self.root.path().join("work").join(name)
    }

    pub fn cache(&self) -> PathBuf {
        self.root.path().join("cache")
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> &Self {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
        self
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// Writes `name.in` and `name.out`.
    pub fn case(&self, name: &str, input: impl AsRef<[u8]>, answer: impl AsRef<[u8]>) -> &Self {
        self.write(&format!("{name}.in"), input).write(&format!("{name}.out"), answer)
    }

    /// Writes a shell script, which needs no build.
    pub fn script(&self, name: &str, body: &str) -> &Self {
        self.write(name, format!("#!/bin/sh\n{body}\n"));
        fs::set_permissions(self.path(name), fs::Permissions::from_mode(0o755)).unwrap();
        self
    }

    pub fn command(&self, arguments: &[&str]) -> Command {
        self.command_of(BINARY, arguments)
    }

    /// Any program, in the lab's folder and environment.
    pub fn command_of(&self, program: impl AsRef<Path>, arguments: &[&str]) -> Command {
        let mut command = Command::new(program.as_ref());
        command.args(arguments).current_dir(self.path("")).env("OJGRADE_CACHE_DIR", self.cache()).stdin(Stdio::null());
        command.env_remove("GITHUB_ACTIONS").env_remove("CLICOLOR_FORCE");
        command
    }

    pub fn run(&self, arguments: &[&str]) -> Ran {
        Ran::of(&mut self.command(arguments))
    }

    /// Runs with `--json -`.
    pub fn judge(&self, arguments: &[&str]) -> Ran {
        self.run(&[arguments, &["--json", "-"]].concat())
    }
}

impl Ran {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
        assert!(!stderr.contains("panicked at src/"), "{stderr}");
        Self { code: output.status.code().unwrap_or(-1), stdout, stderr }
    }

    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, code, "{}\n{}", self.stdout, self.stderr);
        self
    }

    /// Each phrase is on standard output or standard error.
    #[track_caller]
    pub fn says(self, phrases: &[&str]) -> Self {
        for phrase in phrases {
            assert!(
                self.stdout.contains(phrase) || self.stderr.contains(phrase),
                "no {phrase:?} in\n{}\n{}",
                self.stdout,
                self.stderr
            );
        }
        self
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error}: {}\n{}", self.stdout, self.stderr))
    }

    /// The submissions' verdicts, joined by spaces.
    #[track_caller]
    pub fn verdicts(&self) -> String {
        column(&self.json()["submissions"], "verdict")
    }

    /// One field of each case of the first submission, joined by spaces.
    #[track_caller]
    pub fn cases(&self, field: &str) -> String {
        column(&self.json()["submissions"][0]["cases"], field)
    }
}

/// One field of each object in a list, joined by spaces.
#[track_caller]
pub fn column(list: &Value, field: &str) -> String {
    let text = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    list.as_array().unwrap().iter().map(|item| text(&item[field])).collect::<Vec<_>>().join(" ")
}

/// Says that a test is skipped, past the test runner's capture.
pub fn skip(reason: &str) {
    let test = std::thread::current().name().unwrap_or_default().to_owned();
    writeln!(std::io::stderr(), "skipped {test}: {reason}").ok();
}

/// Whether something that a test needs is absent. In CI that is a failure.
#[track_caller]
pub fn lacks(what: &str, present: bool) -> bool {
    if !present {
        assert!(std::env::var("CI").as_deref() != Ok("true"), "CI has to provide {what}");
        skip(&format!("it needs {what}"));
    }
    !present
}

pub fn find_tool(name: &str) -> Option<PathBuf> {
    std::env::split_paths(&std::env::var_os("PATH")?).map(|folder| folder.join(name)).find(|path| path.is_file())
}

#[track_caller]
pub fn lacks_tool(name: &str) -> bool {
    lacks(name, find_tool(name).is_some())
}

/// Waits for an event. `seconds` only keeps a broken test from hanging.
#[track_caller]
pub fn eventually(what: &str, seconds: u64, holds: impl Fn() -> bool) {
    let started = Instant::now();
    while !holds() {
        assert!(started.elapsed() < Duration::from_secs(seconds), "never so: {what}");
        std::thread::sleep(Duration::from_millis(10));
    }
}
