//! A temporary folder in which a workload is laid out and run.

use std::fs;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::Duration;

use tempfile::TempDir;

pub const SUM_C: &str =
    "#include <stdio.h>\nint main(void) { long a, b; scanf(\"%ld %ld\", &a, &b); printf(\"%ld\\n\", a + b); }\n";

pub const SUM_JAVA: &str = r#"import java.util.Scanner;
public class Main {
    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        long a = in.nextLong(), b = in.nextLong();
        System.out.printf("%d%n", a + b);
    }
}"#;

pub fn threads() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

pub struct Yard(TempDir);

impl Yard {
    pub fn new() -> Self {
        Self(TempDir::with_prefix("ojgrade-bench-").unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
    }

    /// Moves the cache aside, which takes no time that a race would count.
    pub fn forget_cache(&self) {
        let bin = TempDir::with_prefix_in(".old-", self.path("")).unwrap().keep();
        fs::rename(self.path(".cache"), bin.join("cache")).ok();
    }

    /// Cases `0`, `1` and so on of adding two numbers.
    pub fn sum_cases(&self, folder: &str, count: usize) {
        for case in 0..count {
            self.write(&format!("{folder}/{case}.in"), format!("{case} 7\n"));
            self.write(&format!("{folder}/{case}.out"), format!("{}\n", case + 7));
        }
    }

    /// Writes `name.c` and builds it as `name`.
    pub fn compile(&self, name: &str, source: &str) {
        self.write(&format!("{name}.c"), source);
        self.shell(&format!("cc -O2 -w -o {name} {name}.c"), 0);
    }

    pub fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.path("")).env("OJGRADE_CACHE_DIR", self.path(".cache")).stdin(Stdio::null());
        // Cargo's library path would slow the start of every unconfined program.
        command.env_remove("LD_LIBRARY_PATH");
        command
    }

    pub fn ojgrade_command(&self, arguments: &str) -> Command {
        let mut command = self.command(env!("CARGO_BIN_EXE_ojgrade"));
        command.args(arguments.split(' '));
        command
    }

    /// Runs ojgrade fully confined, and checks what it says.
    pub fn ojgrade(&self, arguments: &str, says: &str) -> String {
        let output = self.ojgrade_command(arguments).args(["--sandbox", "require"]).output().unwrap();
        let stdout = String::from_utf8_lossy(&output.stdout).into_owned();
        assert!(stdout.contains(says), "no {says:?} in {stdout}{}", String::from_utf8_lossy(&output.stderr));
        stdout
    }

    /// Runs a shell command, and checks its status.
    pub fn shell(&self, line: &str, status: i32) -> String {
        let output = self.command("sh").args(["-c", line]).output().unwrap();
        let printed = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
        assert_eq!(output.status.code(), Some(status), "{line}: {printed}");
        printed
    }

    /// The peak memory of the grader itself, in MiB, from a run of its own.
    pub fn peak_mib(&self, arguments: &str) -> f64 {
        let mut child = self.ojgrade_command(arguments).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        let mut peak = 0.0;
        while child.try_wait().unwrap().is_none() {
            let status = fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap_or_default();
            let line = status.lines().find_map(|line| line.strip_prefix("VmHWM:"));
            peak = line.and_then(|line| line.split_whitespace().next()?.parse().ok()).unwrap_or(peak);
            std::thread::sleep(Duration::from_millis(1));
        }
        peak / 1024.0
    }
}
