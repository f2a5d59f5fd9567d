//! A class as they come: three languages, a third of the programs failing, and a few of those looping.

use crate::race::{FEW_ROUNDS, Race, at_least};
use crate::yard::{SUM_C, SUM_JAVA, Yard, threads};

const STUDENTS: usize = 27;
const CASES: usize = 8;
const SECONDS: u32 = 1;

/// A file's name, its text and how a comment starts in it.
const LANGUAGES: [(&str, &str, &str); 3] = [
    ("sum.c", SUM_C, "//"),
    ("sum.py", "a, b = map(int, input().split())\nprint(a + b)\n", "#"),
    ("Main.java", SUM_JAVA, "//"),
];

/// For each language: what stands before the printing, and a loop that never ends on the first two cases.
const LOOPS: [(&str, &str); 3] = [
    ("printf(", "while (a < 2) getchar(); "),
    ("print(", "while a < 2: pass\n"),
    ("System.out", "while (a < 2) b++; "),
];

/// Judges the folder `$1`, and prints a verdict for each case.
const BY_HAND: &str = r#"cd "loop/$1"
if [ -e sum.c ]; then gcc -O2 -w -o sum sum.c && run=./sum
elif [ -e Main.java ]; then javac Main.java && run="java Main"
else run="$PYTHON sum.py"; fi
for case in ../../cases/sum/*.in; do
    timeout "$LIMIT" $run < "$case" > output
    case $? in
        0) cmp -s output "${case%in}out" && echo AC || echo WA ;;
        124) echo TLE ;;
        *) echo RE ;;
    esac
done"#;

pub fn class() {
    let yard = Yard::new();
    yard.sum_cases("cases/sum", CASES);
    yard.write("judge.sh", BY_HAND);
    for student in 0..STUDENTS {
        let ((file, source, comment), (printing, endless)) = (LANGUAGES[student % 3], LOOPS[student % 3]);
        let source = match student / 3 {
            4 => source.replace(printing, &format!("{endless}{printing}")),
            1 | 7 => source.replace("a + b", "a + b + a % 2"),
            _ => source.to_owned(),
        };
        for folder in ["class", "loop"] {
            yard.write(&format!("{folder}/s{student}/{file}"), format!("{comment} {student}\n{source}"));
        }
    }
    // A version manager's shim would slow the loop down, and ojgrade passes it by too.
    let python = yard.shell("python3 -c 'import sys; print(sys.executable)'", 0);
    let xargs = format!("ls loop | PYTHON='{}' LIMIT={SECONDS} xargs -P {} -n 1 sh judge.sh", python.trim(), threads());
    let by_hand = || {
        let verdicts = yard.shell(&xargs, 0);
        let count = |wanted: &str| verdicts.lines().filter(|line| *line == wanted).count();
        let (wrong, late) = (6 * CASES / 2, 3 * 2);
        assert_eq!(["AC", "WA", "TLE"].map(count), [STUDENTS * CASES - wrong - late, wrong, late], "{verdicts}");
    };
    let grade = || {
        yard.forget_cache();
        yard.ojgrade(&format!("grade class --time-limit {SECONDS}s"), "27 students: 18 AC, 6 WA, 3 TLE");
    };
    let times = Race::new(format!("{STUDENTS} students in C, Python and Java, {CASES} cases, cold cache"), FEW_ROUNDS)
        .with("ojgrade", grade)
        .with("xargs -P with timeout", by_hand)
        .run();
    at_least("xargs over ojgrade", times[1] / times[0], 1.5);
}
