//! Choosing a tier, and saying so.

use super::rig::{Machine, ONE_PER_TIER, Rig, User, rigs};
use crate::lab::{CHECKOUT, Ran};

fn with_class(rig: &Rig) -> &Rig {
    rig.lab
        .case("cases/sum/1", "1 2\n", "3\n")
        .script("class/s01/sum.sh", "echo 3")
        .script("class/s02/sum.sh", "echo 4");
    rig
}

#[test]
fn without_namespaces_it_grades_one_tier_down_and_says_so_once() {
    for rig in rigs(&[Machine::NoNamespaces, Machine::OldLandlock]) {
        let ran = with_class(&rig).judge(&["grade", "class", "-j4"]).exits(0);
        assert_eq!(ran.verdicts(), "AC WA");
        assert_eq!(ran.json()["sandbox"], "partial");
        assert_eq!(ran.stderr.matches("partial").count(), 1, "{}", ran.stderr);
    }
}

#[test]
fn require_accepts_only_the_full_tier() {
    for rig in rigs(&ONE_PER_TIER) {
        let ran = with_class(&rig).judge(&["grade", "class", "--sandbox", "require"]);
        if rig.machine == Machine::Complete {
            assert_eq!(ran.exits(0).json()["sandbox"], "full");
        } else {
            assert_eq!(ran.exits(2).says(&["--sandbox require", "ojgrade doctor"]).stdout, "");
        }
    }
}

#[test]
fn where_nothing_confines_grade_needs_to_be_told() {
    let rig = Rig::new(Machine::Bare, User::Own);
    with_class(&rig).judge(&["grade", "class"]).exits(2).says(&["refusing", "--sandbox off"]);
    assert_eq!(rig.judge(&["grade", "class", "--sandbox", "off"]).exits(0).verdicts(), "AC WA");
    rig.judge(&["run", "class/s01/sum.sh"]).exits(0).says(&["nothing confines"]);
}

#[test]
fn only_the_unchanged_bundled_programs_are_exempt() {
    let rig = Rig::new(Machine::Bare, User::Own);
    let bundled = std::fs::read_to_string(format!("{CHECKOUT}/reference/tetris/profiles.rs")).unwrap();
    rig.lab.case("cases/tetris/1", "1 1\n0\n", "1\n").write("class/s01/tetris.rs", &bundled);
    assert_eq!(rig.judge(&["grade", "class"]).exits(0).verdicts(), "AC");
    rig.lab.write("class/s01/tetris.rs", bundled + "\n");
    rig.judge(&["grade", "class"]).exits(2).says(&["refusing"]);
}

#[test]
fn doctor_shows_the_tier_the_toolchains_and_the_fixes() {
    for rig in rigs(&ONE_PER_TIER) {
        // With C alone on the path, no slow compiler is tried.
        std::fs::create_dir(rig.lab.path("path")).unwrap();
        std::os::unix::fs::symlink("/usr/bin/gcc", rig.lab.path("path/gcc")).unwrap();
        let ran = Ran::of(rig.command(&["doctor"]).env("PATH", rig.lab.path("path")));
        let ran = ran.exits(i32::from(rig.machine == Machine::Bare));
        let ran = ran.says(&[&format!("sandbox: {}", rig.tier()), "gcc ", "missing", "apt install g++"]);
        for fix in ["apparmor_parser", "--security-opt seccomp=unconfined"] {
            assert_eq!(ran.stdout.contains(fix), rig.machine != Machine::Complete, "{}", ran.stdout);
        }
    }
}
