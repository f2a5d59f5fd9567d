//! Sanitizers work confined, and what they are allowed reaches nothing outside the run.

use super::rig::{CONFINING, Machine, Rig, User, lacks_kernel};

const PROGRAM: &str = r#"#include <stdio.h>
#include <stdlib.h>
#include <sys/ptrace.h>
#include <unistd.h>
void *volatile *volatile held;
int main(void) {
    int deed;
    scanf("%d", &deed);
    held = calloc(1 << 20, sizeof *held);
    if (deed == 1) for (int i = 0; i < 700000; i++) held[i] = calloc(1, 24);
    if (deed == 2) held[1 << 20] = 0;
    if (deed == 3) for (int i = 0; i < 9; i++) held[0] = malloc(9);
    if (deed == 4) deed += 2147483645;
    if (deed == 5 && ptrace(PTRACE_ATTACH, getppid(), 0, 0) == 0) return 1;
    if (deed == 6) for (int i = 0; i < 1 << 17; i++) *(volatile char *)(held[i] = malloc(4000)) = 1;
    if (deed == 7) {
        int gate[2];
        pipe(gate);
        if (!fork()) { setsid(); ptrace(PTRACE_ATTACH, getppid(), 0, 0); write(gate[1], "", 1); sleep(9); _exit(0); }
        read(gate[0], &deed, 1);
        sleep(9);
    }
    puts(deed ? "done" : "");
}"#;

#[test]
fn a_finding_is_a_crash_with_its_report_and_a_correct_program_passes() {
    if lacks_kernel() {
        return;
    }
    for machine in CONFINING {
        let rig = Rig::new(machine, User::Own);
        let settings = "memory_limit = \"32MiB\"\n[language.c]\nflags = [\"-fsanitize=address,undefined\", \"-O0\"]\n";
        rig.lab.write("p.c", PROGRAM).write("cases/p/problem.toml", settings);
        for deed in 1..=6 {
            rig.lab.case(&format!("cases/p/{deed}"), format!("{deed}\n"), "done\n");
        }
        let ran = rig.judge(&["run", "p.c", "--time-limit", "10s", "--no-explain"]);
        assert_eq!(ran.cases("verdict"), "AC RE RE RE AC MLE", "{rig}: {ran:?}");
        assert_eq!(ran.json()["sandbox"], rig.tier());
        ran.says(&[
            "heap-buffer-overflow",
            "in main p.c:11",
            "detected memory leaks",
            "p.c:12",
            "signed integer overflow",
        ]);
        if machine == Machine::NoNamespaces {
            // A program that its own child holds stopped is still ended.
            rig.lab.case("cases/p/7", "7\n", "done\n");
            assert_eq!(rig.judge(&["run", "p.c", "--case", "7", "--time-limit", "100ms"]).cases("verdict"), "TLE");
        }
    }
}
