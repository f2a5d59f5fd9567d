//! The machine around a build or a run: the outside files that they depend on, and its own failures.

use std::fs::{self, File};
use std::os::unix::process::CommandExt;
use std::process::Command;

use crate::lab::{BINARY, Lab, Ran, SUM_C, find_tool, lacks, lacks_tool};

fn build_c_with(lab: &Lab, start: &str, more: &str) {
    lab.write("ojgrade.toml", format!("[language.c]\nbuild = [{start}, '-o', '{{program}}', '{{sources}}']\n{more}"));
}

#[test]
fn a_changed_outside_header_is_rebuilt_whatever_the_stored_result() {
    // Without `paths`, only the compiler's own list can tell.
    for (sandbox, is_in_paths) in [("off", false), ("auto", true)] {
        let lab = Lab::with_sum();
        let folder = lab.path("my lib").display().to_string();
        let paths = if is_in_paths { format!("paths = ['{folder}']") } else { String::new() };
        build_c_with(&lab, &format!("'gcc', '-I{folder}'"), &paths);
        lab.write("sum/extra.c", "#include <extra.h>\nint extra = EXTRA;\n").write("sum/other.c", "int other;\n");
        lab.write("sum/main.c", format!("extern int extra;\n{}", SUM_C.replace("a + b", "a + b + extra")));
        let verdict = || lab.judge(&["run", "sum", "--sandbox", sandbox]).verdicts();
        lab.write("my lib/unused.h", "");
        assert_eq!(verdict(), "CE");
        for (value, expected) in [("undeclared", "CE"), ("0", "AC"), ("1", "WA"), ("0", "AC")] {
            lab.write("my lib/extra.h", format!("#define EXTRA {value}\n"));
            assert_eq!(verdict(), expected, "{value} under {sandbox}");
        }
    }
}

#[test]
fn a_changed_file_in_paths_is_not_judged_from_the_cache() {
    let lab = Lab::with_sum();
    let folder = lab.path("data").display().to_string();
    lab.write("ojgrade.toml", format!("[language.executable]\npaths = ['{folder}']\n"));
    lab.script("reference/sum/sum.sh", &format!("read a b; read c < {folder}/a/b/extra; echo $((a + b + c))"));
    lab.write("data/a/b/extra", "0\n").run(&["verify"]).exits(0);
    lab.write("data/a/b/extra", "10\n").run(&["verify"]).exits(1);
}

#[test]
fn python_imports_the_users_packages_and_notices_when_they_change() {
    if lacks_tool("python3") {
        return;
    }
    let lab = Lab::with_sum();
    let base = ("PYTHONUSERBASE", lab.path(".local"));
    // A virtual environment leaves the user's packages out.
    let outside = Ran::of(&mut lab.command_of("python3", &["-c", "import sys; print(sys.base_prefix)"])).stdout;
    let python = format!("{}/bin/python3", outside.trim());
    lab.write("ojgrade.toml", format!("[language.python]\nrun = [{python:?}, '-B', '{{main}}']\n"));
    let site = Ran::of(lab.command_of(&python, &["-m", "site", "--user-site"]).envs([base.clone()])).exits(0);
    lab.write("reference/sum/sum.py", "import adder\nprint(adder.add(*map(int, input().split())))\n");
    let verify = || Ran::of(lab.command(&["verify", "--json", "-"]).envs([base.clone()])).verdicts();
    assert_eq!(verify(), "RE");
    for (body, expected) in [("a + b", "AC"), ("a + b + 1", "WA")] {
        lab.write(&format!("{}/adder/__init__.py", site.stdout.trim()), format!("def add(a, b): return {body}\n"));
        assert_eq!(verify(), expected);
    }
}

#[test]
fn a_killed_compiler_is_tried_again_and_never_stored() {
    let lab = Lab::with_sum();
    let faults = lab.path("faults").display().to_string();
    // Each build of the student's file takes the next line of `faults`, and runs it first.
    let body = format!(
        "case \"$*\" in *sum.c*) fault=$(head -n 1 {faults}); sed -i 1d {faults}; eval \"$fault\";; esac\nexec gcc \"$@\""
    );
    lab.script("compiler", &body);
    build_c_with(&lab, &format!("'{}'", lab.path("compiler").display()), "");
    let judge = |faults: &[&str], flags: &[&str]| {
        lab.write("faults", faults.join("\n"));
        lab.judge(&[&["run", "sum.c", "--sandbox", "off"], flags].concat())
    };
    let (itself, its_child) = ("kill -KILL $$", "exec gcc -wrapper 'sh,-c,kill -KILL $$' \"$@\"");
    lab.write("sum.c", SUM_C);
    let ran = judge(&[itself, "exit 143", its_child], &[]).exits(2).says(&["the machine failed the build"]);
    assert_eq!(ran.verdicts(), "JE");
    assert!(ran.json()["submissions"][0]["score"].is_null());
    assert_eq!(judge(&[its_child], &[]).verdicts(), "AC");

    // A failure that looks like the program's is stored, until `--fresh`.
    lab.write("sum.c", format!("{SUM_C}\n"));
    assert_eq!(judge(&["exit 1"], &[]).verdicts(), "CE");
    assert_eq!(judge(&[], &[]).verdicts(), "CE");
    assert_eq!(judge(&[], &["--fresh"]).verdicts(), "AC");
    assert_eq!(judge(&["exit 1"], &[]).verdicts(), "AC");

    lab.write("sum.c", "#error Killed signal terminated program cc1: Resource temporarily unavailable\n");
    assert_eq!(judge(&[], &[]).verdicts(), "CE");
}

/// Whether this user can have namespaces of their own.
fn lacks_namespaces() -> bool {
    let works = Command::new("unshare").args(["-Urm", "true"]).output().is_ok_and(|output| output.status.success());
    lacks("user namespaces and prlimit", works && find_tool("prlimit").is_some())
}

/// Judges under `ulimit -u`, as a user whose other processes do not count towards it.
fn judge_with_tasks(lab: &Lab, most: u32, programs: &[&str]) -> Ran {
    let mut command = lab.command_of("unshare", &["-Uc", "prlimit"]);
    if rustix::process::geteuid().is_root() {
        let user = 2_000_000 + std::process::id();
        for entry in walkdir::WalkDir::new(lab.cache().parent().unwrap()) {
            std::os::unix::fs::lchown(entry.unwrap().path(), Some(user), Some(user)).unwrap();
        }
        command = lab.command_of("prlimit", &[]);
        command.uid(user).gid(user).env("HOME", lab.path("home")).env("PATH", "/usr/bin:/bin");
    }
    // That user may not be able to reach the binary by its path.
    command.stdin(File::open(BINARY).unwrap()).arg(format!("--nproc={most}"));
    Ran::of(command.args(["/proc/self/fd/0", "run", "-j", "1", "--case", "1", "--json", "-"]).args(programs))
}

#[test]
fn a_thread_or_a_process_that_the_machine_refuses_is_no_verdict() {
    if lacks_namespaces() {
        return;
    }
    let lab = Lab::with_sum();
    let threads = "#include <pthread.h>\n#include <stdio.h>\n#include <unistd.h>
        void *rest(void *none) { sleep(5); return none; }
        int main(void) { pthread_t thread; for (int i = 0; i < 60; i++) if (pthread_create(&thread, 0, rest, 0)) return 1; puts(\"3\"); }";
    lab.write("threads.c", threads).write("crash.c", "int main(void) { return 1; }");
    lab.write(
        "forks.c",
        "#include <stdio.h>\n#include <unistd.h>\nint main(void) { fork(); perror(\"fork\"); return 1; }",
    );
    lab.script("children.sh", "for i in $(seq 50); do sleep 5 & done; echo 3");
    let programs = ["threads.c", "children.sh", "crash.c", "forks.c"];
    let ran = judge_with_tasks(&lab, 30, &programs).says(&["ulimit -u"]);
    assert_eq!(ran.verdicts(), "JE JE RE RE", "{ran:?}");
    assert_eq!(judge_with_tasks(&lab, 150, &programs).verdicts(), "AC AC RE RE");

    build_c_with(&lab, "'prlimit', '--nproc=1', 'sh', '-c', 'cc \"$@\"; exit', 'sh'", "");
    assert_eq!(judge_with_tasks(&lab, 150, &["crash.c"]).says(&["the machine failed the build"]).verdicts(), "JE");
}

#[test]
fn memory_that_the_machine_refuses_is_no_verdict() {
    if lacks("prlimit", find_tool("prlimit").is_some()) {
        return;
    }
    let lab = Lab::with_sum();
    lab.write("large.py", "held = bytearray(700 << 20)\nprint(3)").write("crash.py", "raise SystemExit(1)");
    lab.write("thread.py", "import threading\nthreading.Thread(target=print, args=[3]).start()");
    let judge = |limit: &str, programs: &[&str]| {
        let flags = [limit, BINARY, "run", "-j1", "--case", "1", "--memory-limit", "900MiB", "--json", "-"];
        Ran::of(lab.command_of("prlimit", &flags).args(programs))
    };
    assert_eq!(judge("--data=600000000", &["large.py"]).says(&["`-v` and `-d`"]).verdicts(), "JE");
    assert_eq!(judge("--data=945000000", &["thread.py", "crash.py", "large.py"]).verdicts(), "JE RE AC");
}

#[test]
fn a_cache_on_a_noexec_mount_is_named() {
    if lacks_namespaces() {
        return;
    }
    let lab = Lab::with_sum();
    let mount = lab.write("sum.c", SUM_C).path("mount");
    fs::create_dir(&mount).unwrap();
    let script = "mount -t tmpfs -o noexec tmpfs mount && exec \"$0\" run sum.c --json -";
    let mut command = lab.command_of("unshare", &["-Urm", "sh", "-c", script, BINARY]);
    let ran = Ran::of(command.env("OJGRADE_CACHE_DIR", mount.join("deep/cache"))).exits(2);
    let named = format!("{}, which is mounted noexec", mount.display());
    assert_eq!(ran.says(&[&named, "OJGRADE_CACHE_DIR"]).verdicts(), "JE");
}
