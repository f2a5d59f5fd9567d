//! Java's running compiler, and the JVM that stays for a program: neither shows in a verdict, or lets anything through.

use super::rig::{Machine, Rig, User, lacks_kernel};
use crate::lab::{Lab, Ran, column, lacks_tool};

/// On the input `?` it prints `ok` only in a JVM that stays. On any other it does `body`.
fn program(members: &str, body: &str) -> String {
    format!(
        r#"import java.io.*; import java.util.*;
        public class Main {{ {members}
            static void ok(boolean is) {{ System.out.println(is ? "ok" : "no"); }}
            public static void main(String[] args) throws Exception {{
                if (System.in.read() == '?') {{ ok(System.getProperty("sun.java.command").startsWith("ojgrade")); return; }}
                {body}
            }}
        }}"#
    )
}

/// The verdicts of the case that asks where it runs and of two others, and the program's members and body.
#[rustfmt::skip]
const AWKWARD: [(&str, &str, &str); 16] = [
    ("AC AC AC", "static int runs;", r#"ok(runs++ == 0 && args[0].equals("a b"));"#),
    ("AC AC AC", "", "try { ok(true); System.exit(0); } finally { ok(false); }"),
    ("AC RE RE", "", "ok(true); System.exit(3);"),
    ("AC AC AC", "", "System.in.close(); ok(true); System.out.close(); ok(false);"),
    ("AC WA WA", "", "System.out.write('o'); System.out.write('k');"),
    ("AC WA WA", "", r#"new PrintWriter(System.out).println("ok");"#),
    ("AC AC AC", "enum E { A }", "Map<String, E> map = new HashMap<>(); map.put(args[0], E.A); ok(map.size() == 1);"),
    // The JVM that stays has small hash codes.
    ("AC WA WA", "", "ok(new Object().hashCode() < 9999);"),
    ("WA WA WA", "", "ok(Main.class.hashCode() < 9999);"),
    ("AC AC AC", "static int sum(int n) { return n == 0 ? 0 : 1 + sum(n - 1); }", "ok(sum(100000) > 0);"),
    ("AC MLE MLE", "static void sink() { sink(); }", "sink(); ok(true);"),
    ("AC MLE MLE", "", "ok(new long[20 << 20].length > 0);"),
    ("WA AC AC", "", "new Thread() { public void run() { ok(true); } }.start();"),
    ("WA AC AC", "", r#"ok(System.setProperty("seen", "yes") == null);"#),
    ("WA AC AC", "", r#"ok(new File("left").createNewFile());"#),
    ("WA AC AC", "", r#"ok(Locale.getDefault() != Locale.GERMANY); Locale.setDefault(Locale.GERMANY);"#),
];

fn verdicts(ran: &Ran) -> Vec<String> {
    ran.json()["submissions"].as_array().unwrap().iter().map(|work| column(&work["cases"], "verdict")).collect()
}

#[test]
fn awkward_programs_do_the_same_in_a_jvm_that_stays_and_afresh() {
    if lacks_tool("javac") {
        return;
    }
    let lab = Lab::new();
    lab.write("cases/p/problem.toml", "memory_limit = '64MiB'\ntime_limit = '9s'\nargs = ['a b']\n");
    lab.case("cases/p/1", "?\n", "ok\n").case("cases/p/2", "a\n", "ok\n").case("cases/p/3", "b\n", "ok\n");
    let names = Vec::from_iter((0..AWKWARD.len()).map(|index| format!("p{index:02}/Main.java")));
    for (name, (_, members, body)) in names.iter().zip(AWKWARD) {
        lab.write(name, program(members, body));
    }
    let command = Vec::from_iter(["run", "-j1", "--no-explain"].into_iter().chain(names.iter().map(String::as_str)));
    let staying = lab.judge(&command);
    assert_eq!(verdicts(&staying), AWKWARD.map(|(verdicts, ..)| verdicts));

    // A single case always runs afresh.
    let afresh = lab.judge(&[&command[..], &["--fresh", "--case", "3"]].concat()).json();
    for (index, staying) in staying.json()["submissions"].as_array().unwrap().iter().enumerate() {
        let [staying, afresh] = [&staying["cases"][2], &afresh["submissions"][index]["cases"][0]];
        assert!(["verdict", "diff", "message"].iter().all(|key| staying[key] == afresh[key]), "{staying}\n{afresh}");
    }
}

#[test]
fn nothing_passes_between_students_or_outlasts_the_grader() {
    if lacks_tool("javac") || lacks_kernel() {
        return;
    }
    let rig = Rig::new(Machine::NoNamespaces, User::Own);
    let lab = &rig.lab;
    lab.write("cases/p/problem.toml", "time_limit = '9s'\n").case("cases/p/1", "?\n", "ok\n");
    (2..=6).for_each(|case| _ = lab.case(&format!("cases/p/{case}"), "a\n", "ok\n"));
    lab.write("a/Main.java", program("", "ok(Secret.IS);") + "class Secret { static boolean IS = true; }");
    lab.write("b/Main.java", program("", "ok(Secret.IS);"));
    let answer = lab.path("cases/p/2.out");
    lab.write("c/Main.java", program("", &format!("ok(new FileReader({answer:?}).read() > 0);")));
    let ran = rig.judge(&["run", "-j1", "--no-explain", "a/Main.java", "b/Main.java", "c/Main.java"]);
    assert_eq!(ran.verdicts(), "AC CE WA");
    assert_eq!(verdicts(&ran)[2], "WA RE RE RE RE RE");
    let uses_cache = |process: std::fs::DirEntry| {
        let command = std::fs::read(process.path().join("cmdline")).unwrap_or_default();
        String::from_utf8_lossy(&command).contains(lab.cache().to_str().unwrap())
    };
    assert!(!std::fs::read_dir("/proc").unwrap().flatten().any(uses_cache));
}
