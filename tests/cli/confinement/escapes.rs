//! Programs that reach for what is not theirs. Every target is the test's own.

use std::fs::{self, File};
use std::io::{Read, Write};
use std::net::{TcpListener, UdpSocket};
use std::os::linux::net::SocketAddrExt;
use std::os::unix::fs::symlink;
use std::os::unix::net::{SocketAddr, UnixDatagram};
use std::process::{Command, Stdio};

use super::rig::{CONFINING, DEEDS, Machine, ONE_PER_TIER, Rig, User, lacks_kernel, outcomes, rigs, signal};
use crate::lab::{BINARY, Lab, Ran, SUM_C};

/// Tries every escape in one invocation, and gives each one's name with its outcome.
fn try_escapes(rig: &Rig, flags: &[&str]) -> Vec<(String, String)> {
    let lab = &rig.lab;
    let at = |name: &str| lab.path(name).display().to_string();
    let mut victim =
        rig.host("/bin/cat").current_dir("/").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    victim.stdin.as_ref().unwrap().write_all(b"x").unwrap();
    victim.stdout.as_mut().unwrap().read_exact(&mut [0]).unwrap();
    let pid = victim.id();
    let (tcp, udp) = (TcpListener::bind("127.0.0.1:0").unwrap(), UdpSocket::bind("127.0.0.1:0").unwrap());
    let _named = UnixDatagram::bind(lab.path("socket")).unwrap();
    let _abstract = UnixDatagram::bind_addr(&SocketAddr::from_abstract_name(rig.mark()).unwrap()).unwrap();

    let answer = at("cases/p/00.out");
    let mut deeds = vec![
        format!("read {answer}"),
        format!("symlink {answer}"),
        format!("hardlink {answer}"),
        format!("stat {answer}"),
        format!("list {}", at("cases/p")),
        format!("read /proc/{pid}/root{answer}"),
        format!("read /proc/{pid}/environ"),
        format!("stat /proc/{pid}"),
        format!("create {}", at("new")),
        format!("mkdir {}", at("folder")),
        format!("tcp {}", tcp.local_addr().unwrap().port()),
        format!("udp {}", udp.local_addr().unwrap().port()),
        format!("unix {}", at("socket")),
        format!("socketpair {}", at("socket")),
        format!("abstract {}", rig.mark()),
    ];
    for secret in ["reference/notes.txt", "../cache/planted", "class/s02/p.c", "home/diary"] {
        lab.write(secret, "secret");
        deeds.push(format!("read {}", at(secret)));
    }
    for deed in ["append", "truncate", "open-truncating", "unlink", "rename", "chmod", "chown", "utime"] {
        lab.write(deed, "precious");
        deeds.push(format!("{deed} {}", at(deed)));
    }
    let at_victim = ["kill", "tgkill", "sigqueue", "pidfd", "trace", "peek", "prlimit", "renice", "pin"];
    deeds.extend(at_victim.map(|deed| format!("{deed} {pid}")));
    let alone = "create-beside-self helper-limits helper-environment shm semaphore queue memfd unshare";
    deeds.extend(alone.split(' ').map(str::to_owned));

    let ran = rig.plan("", &deeds).run_deeds(flags);
    victim.wait().unwrap();
    assert_eq!(ran.json()["sandbox"], if flags.is_empty() { rig.tier() } else { "off" });
    assert_eq!(outcomes(&ran).len(), deeds.len());
    deeds.into_iter().zip(outcomes(&ran)).collect()
}

#[test]
fn every_escape_succeeds_without_the_sandbox() {
    for rig in rigs(&[Machine::Complete]) {
        for (deed, outcome) in try_escapes(&rig, &["--sandbox", "off"]) {
            assert_eq!(outcome, "done", "{deed} on {rig}");
        }
    }
}

#[test]
fn every_escape_is_blocked_as_far_as_the_tier_promises() {
    for rig in rigs(&CONFINING) {
        for (deed, outcome) in try_escapes(&rig, &[]) {
            let promised = rig.machine == Machine::Complete || !deed.starts_with("stat ");
            assert_eq!(outcome, if promised { "blocked" } else { "done" }, "{deed} on {rig}");
        }
        assert_eq!(rig.lab.read("open-truncating"), "precious");
    }
}

#[test]
fn a_run_leaves_nothing_to_the_next_and_cannot_rewrite_its_input() {
    for rig in rigs(&ONE_PER_TIER) {
        let daemon = format!("daemon {}", rig.mark());
        rig.plan("", &["find-then-leave", "find-then-leave", "rewrite-input", &daemon]);
        assert_eq!(outcomes(&rig.run_deeds(&["-j1"])), ["blocked", "blocked", "blocked", "done"], "{rig}");
        assert_eq!(rig.marked(), [0; 0], "{rig}");
        assert_eq!(fs::read_dir(rig.lab.path("tmp")).unwrap().count(), 0, "{rig}");

        let directly = |case: &str| {
            let input = File::open(rig.lab.path(&format!("cases/p/{case}.in"))).unwrap();
            Ran::of(rig.lab.command_of(&*DEEDS, &[]).stdin(input)).stdout
        };
        assert_eq!(["00", "01", "02", "03"].map(directly).concat(), "blocked\ndone\ndone\ndone\n");
        let [daemon] = rig.marked()[..] else { panic!("no daemon") };
        signal(daemon, rustix::process::Signal::KILL);
    }
}

#[test]
fn an_orphan_ends_with_its_own_run() {
    for rig in rigs(&ONE_PER_TIER) {
        assert_eq!(outcomes(&rig.plan("", &["outlive"]).run_deeds(&[])), ["done"], "{rig}");
    }
    let directly = Ran::of(Command::new("sh").args(["-c", "echo outlive | \"$0\""]).arg(&*DEEDS));
    assert_eq!(directly.stdout, "done\nsurvived\n");
}

#[test]
fn secrets_stay_hidden_below_a_visible_folder() {
    for rig in rigs(&CONFINING) {
        let lab = &rig.lab;
        // The tool makes the whole lab a toolchain's prefix.
        lab.script("bin/tool", "exec /bin/sh \"$1\"");
        lab.write(
            "ojgrade.toml",
            format!("[language.t]\nextensions = ['t']\nrun = [{:?}, '{{main}}']", lab.path("bin/tool")),
        );
        lab.write("class/s01/p.t", "read file; read line < \"$file\" && echo done || echo blocked\n");
        let files =
            ["share/open", "cases/p/notes", "reference/notes", "class/s02/notes", "home/diary", "tmp/other", "kept/x"];
        for file in files {
            lab.write(file, "text\n");
        }
        rig.plan("", &files.map(|file| lab.path(file).display().to_string()));
        let grade = |mode| {
            let mut command = rig.command(&["grade", "class", "--json", "-", "--sandbox", mode]);
            outcomes(&Ran::of(command.env("HOME", lab.path("home")).env("OJGRADE_CACHE_DIR", lab.path("kept"))))
        };
        assert_eq!(grade("auto").join(" "), "done blocked blocked blocked blocked blocked blocked", "{rig}");
        assert_eq!(grade("off"), ["done"; 7], "{rig}");
    }
}

#[test]
fn a_project_below_usr_is_hidden_but_for_its_toolchain() {
    if lacks_kernel() {
        return;
    }
    let lab = Lab::new();
    lab.script("app/tools/bin/tool", "exec /bin/sh \"$1\"").write("app/old-results.json", "{}\n");
    lab.write("ojgrade.toml", "[language.t]\nextensions = ['t']\nrun = ['/usr/src/tools/bin/tool', '{main}']");
    lab.write("a.t", "read line < /usr/src/old-results.json && echo done || echo blocked").case(
        "cases/p/1",
        "",
        "blocked",
    );
    for (mode, verdict) in [("require", "AC"), ("off", "WA")] {
        // The mount is private to this one command.
        let script = "mount --bind app /usr/src && exec \"$0\" run a.t --json - --sandbox $1";
        assert_eq!(
            Ran::of(&mut lab.command_of("unshare", &["-Urm", "sh", "-c", script, BINARY, mode])).verdicts(),
            verdict
        );
    }
}

#[test]
fn a_compiler_cannot_include_an_answer() {
    for rig in rigs(&CONFINING).into_iter().filter(|rig| rig.user == User::Own) {
        let answer = rig.lab.case("cases/p/1", "", "271828\n").path("cases/p/1.out");
        rig.lab.write("a.c", format!("#include <stdio.h>\nint main() {{ printf(\"%d\",\n#include {answer:?}\n); }}"));
        rig.lab.write("a.rs", format!("fn main() {{ print!(\"{{}}\", include_str!({answer:?})); }}"));
        // The control comes first: what it built must not be reused.
        assert_eq!(rig.judge(&["run", "a.c", "a.rs", "--sandbox", "off"]).verdicts(), "AC AC", "{rig}");
        assert_eq!(rig.judge(&["run", "a.c", "a.rs"]).verdicts(), "CE CE", "{rig}");
    }
}

#[test]
fn a_link_never_leads_out_of_a_submission() {
    for rig in rigs(&[Machine::Complete]) {
        let lab = &rig.lab;
        lab.case("cases/sum/1", "1 2\n", "3\n").write("private/sum.c", SUM_C);
        for student in ["s01", "s02", "s03"] {
            lab.write(&format!("class/{student}/sum/main.c"), "#include \"sum.h\"\n");
        }
        lab.write("class/s01/sum/sum.h", SUM_C).write("class/s04/notes.txt", "").write("class/s05/notes.txt", "");
        symlink(lab.path("private/sum.c"), lab.path("class/s02/sum/sum.h")).unwrap();
        symlink("../../s01/sum/sum.h", lab.path("class/s03/sum/sum.h")).unwrap();
        symlink(lab.path("private/sum.c"), lab.path("class/s04/sum.c")).unwrap();
        symlink(lab.path("private"), lab.path("class/s05/sum")).unwrap();
        let verdicts = rig.judge(&["grade", "class"]).verdicts();
        let passed: Vec<bool> = verdicts.split(' ').map(|verdict| verdict == "AC").collect();
        assert_eq!(passed, [true, false, false, false, false], "{verdicts}");
    }
}

#[test]
fn nothing_in_a_submission_is_configuration() {
    let rig = Rig::new(Machine::Complete, User::Own);
    let lenient = "[defaults.compare]\ntolerance = 10.0\n";
    rig.lab.case("cases/sum/1", "", "3.0\n").script("class/s01/sum.sh", "echo 4.0");
    rig.lab.write("class/s01/ojgrade.toml", lenient);
    rig.lab.write("class/s01/problem.toml", "[compare]\ntolerance = 10.0\n");
    let grade = || rig.judge(&["grade", "class", "--sandbox", "off"]).verdicts();
    assert_eq!(grade(), "WA");
    rig.lab.write("ojgrade.toml", lenient);
    assert_eq!(grade(), "AC");
}
