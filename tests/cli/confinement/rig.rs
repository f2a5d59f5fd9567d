//! A lab on a chosen kind of machine, as a chosen user.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use crate::lab::{BINARY, CHECKOUT, Lab, Ran, lacks};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Machine {
    Complete,
    NoNamespaces,
    /// As Ubuntu 24.04: no namespaces, and Landlock 4.
    OldLandlock,
    Bare,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum User {
    Own,
    Nobody,
}

pub const CONFINING: [Machine; 3] = [Machine::Complete, Machine::NoNamespaces, Machine::OldLandlock];
pub const ONE_PER_TIER: [Machine; 3] = [Machine::Complete, Machine::NoNamespaces, Machine::Bare];

static HOST: LazyLock<PathBuf> = LazyLock::new(|| compile("host"));
pub static DEEDS: LazyLock<PathBuf> = LazyLock::new(|| compile("deeds"));

fn compile(name: &str) -> PathBuf {
    let program = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
    let fresh = program.with_extension(std::process::id().to_string());
    let source = format!("{CHECKOUT}/tests/cli/confinement/{name}.c");
    Ran::of(Command::new("gcc").args([&source, "-pthread", "-o"]).arg(&fresh)).exits(0);
    fs::rename(fresh, &program).unwrap();
    program
}

pub fn users() -> Vec<User> {
    if rustix::process::geteuid().is_root() { vec![User::Own, User::Nobody] } else { vec![User::Own] }
}

/// Asks the kernel and not ojgrade, so that a broken probe cannot skip the tests.
pub fn lacks_kernel() -> bool {
    static ABLE: LazyLock<bool> = LazyLock::new(|| {
        use landlock::{AccessFs, CompatLevel, Compatible, Ruleset, RulesetAttr};
        let rules = Ruleset::default().set_compatibility(CompatLevel::HardRequirement).handle_access(AccessFs::Execute);
        let unshares = |user| {
            let mut command = Rig::new(Machine::Complete, user).host("/usr/bin/unshare");
            command.current_dir("/").args(["-Urmpf", "--mount-proc", "true"]).output().unwrap().status.success()
        };
        rules.is_ok() && users().into_iter().all(unshares)
    });
    lacks("user namespaces and Landlock", *ABLE)
}

/// A rig for each of the machines and each user, or none if the kernel cannot play them.
pub fn rigs(machines: &[Machine]) -> Vec<Rig> {
    let pairs = machines.iter().flat_map(|&machine| users().into_iter().map(move |user| (machine, user)));
    if lacks_kernel() { Vec::new() } else { pairs.map(|(machine, user)| Rig::new(machine, user)).collect() }
}

pub struct Rig {
    pub lab: Lab,
    pub machine: Machine,
    pub user: User,
}

impl std::fmt::Display for Rig {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(out, "{:?} as {:?}", self.machine, self.user)
    }
}

impl Rig {
    pub fn new(machine: Machine, user: User) -> Self {
        let lab = Lab::new();
        fs::create_dir(lab.path("tmp")).unwrap();
        Self { lab, machine, user }
    }

    pub fn tier(&self) -> &'static str {
        match self.machine {
            Machine::Complete => "full",
            Machine::NoNamespaces | Machine::OldLandlock => "partial",
            Machine::Bare => "off",
        }
    }

    pub fn host(&self, program: impl AsRef<Path>) -> Command {
        let machine = match self.machine {
            Machine::Complete => "",
            Machine::NoNamespaces => "n",
            Machine::OldLandlock => "n4",
            Machine::Bare => "nl",
        };
        let user = if self.user == User::Nobody { "u" } else { "" };
        let mut command = self.lab.command_of(&*HOST, &[&format!("{machine}{user}")]);
        command.arg(program.as_ref()).env("TMPDIR", self.lab.path("tmp"));
        if self.user == User::Nobody {
            command.env("HOME", self.lab.path("home")).env("PATH", "/usr/bin:/bin");
        }
        command
    }

    /// Hands the lab to the user, so that file permissions protect nothing in it.
    pub fn command(&self, arguments: &[&str]) -> Command {
        if self.user == User::Nobody {
            for entry in walkdir::WalkDir::new(self.lab.cache().parent().unwrap()) {
                std::os::unix::fs::lchown(entry.unwrap().path(), Some(65534), Some(65534)).unwrap();
            }
        }
        let mut command = self.host(BINARY);
        command.args(arguments);
        command
    }

    pub fn judge(&self, arguments: &[&str]) -> Ran {
        Ran::of(self.command(arguments).args(["--json", "-"]))
    }

    /// Writes the program `deeds`, and a problem with a case for each deed, whose answer is "done".
    pub fn plan(&self, settings: &str, deeds: &[impl AsRef<str>]) -> &Self {
        if !self.lab.path("deeds").exists() {
            fs::copy(&*DEEDS, self.lab.path("deeds")).unwrap();
        }
        self.lab.write("cases/p/problem.toml", settings);
        for (index, deed) in deeds.iter().enumerate() {
            self.lab.case(&format!("cases/p/{index:02}"), format!("{}\n", deed.as_ref()), "done\n");
        }
        self
    }

    pub fn run_deeds(&self, flags: &[&str]) -> Ran {
        self.judge(&[&["run", "deeds"], flags].concat())
    }

    /// A process name that only this rig's programs take.
    pub fn mark(&self) -> String {
        let root = self.lab.cache().parent().unwrap().to_str().unwrap().to_owned();
        format!("deed-{}", root.rsplit('-').next().unwrap())
    }

    /// The living processes that have the mark as their name.
    pub fn marked(&self) -> Vec<i32> {
        let name = format!("({}) ", self.mark());
        let lives = |pid: &i32| {
            let stat = fs::read_to_string(format!("/proc/{pid}/stat")).unwrap_or_default();
            stat.split_once(&name).is_some_and(|(_, rest)| !rest.starts_with('Z'))
        };
        let entries = fs::read_dir("/proc").unwrap().flatten();
        entries.filter_map(|entry| entry.file_name().to_str()?.parse().ok()).filter(lives).collect()
    }
}

/// What each deed printed, or its verdict if it did not get that far.
pub fn outcomes(ran: &Ran) -> Vec<String> {
    let outcome = |case: &serde_json::Value| match case["verdict"].as_str().unwrap() {
        "AC" => "done".to_owned(),
        "WA" => case["diff"]["actual"].as_str().unwrap().to_owned(),
        other => other.to_owned(),
    };
    let cases: Vec<_> = ran.json()["submissions"][0]["cases"].as_array().unwrap().iter().map(outcome).collect();
    assert!(!cases.is_empty(), "{ran:?}");
    cases
}

pub fn signal(pid: i32, signal: rustix::process::Signal) {
    rustix::process::kill_process(rustix::process::Pid::from_raw(pid).unwrap(), signal).unwrap();
}
