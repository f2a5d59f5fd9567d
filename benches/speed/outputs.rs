//! Large outputs, where all the time is the comparison's.

use crate::peers;
use crate::race::{Race, at_least, at_most};
use crate::yard::Yard;

/// Prints 100 MB of short lines as fast as it can. `END` ends each line, and `LAST` is the last one.
const PRINTER: &str = r#"
#include <stdio.h>
#include <unistd.h>
static char block[1 << 17];
int main(void) {
    int length = 0;
    for (int line = 0; line < 10000; line++) length += sprintf(block + length, "%09d" END, line * 7919);
    for (int round = 0; round < 1000; round++) write(1, block, length);
    printf(LAST END);
}
"#;

pub fn large() {
    let yard = Yard::new();
    for (name, end, last) in [("right", "\\n", "1"), ("wrong", "\\n", "2"), ("crlf", "\\r\\n", "1")] {
        yard.compile(name, &format!("#define END \"{end}\"\n#define LAST \"{last}\"\n{PRINTER}"));
    }
    yard.write("big/1.in", "\n");
    yard.shell("./right > big/1.out", 0);
    let judge = |name: &str, says: &str| drop(yard.ojgrade(&format!("run {name}.c --cases big --fresh"), says));
    ["right", "wrong", "crlf"].iter().for_each(|name| judge(name, ""));
    let times = Race::new("100 MB of output", 15)
        .with("piped into cmp", || drop(yard.shell("./right | cmp - big/1.out", 0)))
        .with("ojgrade, right", || judge("right", "AC 1 of 1"))
        .with("ojgrade, last line wrong", || judge("wrong", "line 10000001: expected 1, got 2"))
        .with("ojgrade, CRLF", || judge("crlf", "AC 1 of 1"))
        .with_peer("oj test, right", peers::oj(&yard, "right", "big", "", true))
        .run();
    at_most("the slower of right and wrong over cmp", times[1].max(times[2]) / times[0], 1.2);
    at_most("CRLF over cmp", times[3] / times[0], 3.0);
    let peaks = ["right", "wrong", "crlf"].map(|name| yard.peak_mib(&format!("run {name}.c --cases big --fresh")));
    at_most("the grader's MiB", peaks.into_iter().fold(0.0, f64::max), 32.0);
}

/// Prints a ready block of 10,000 numbers 200 times, so that formatting them is not what is measured.
const FLOATS: &str = r#"
#include <stdio.h>
#include <unistd.h>
static char block[1 << 18];
int main(void) {
    int length = 0;
    for (int line = 0; line < 10000; line++) length += sprintf(block + length, FORMAT "\n", 1 + line / 7.0);
    for (int round = 0; round < 200; round++) write(1, block, length);
}
"#;

pub fn floats() {
    let yard = Yard::new();
    for (name, digits) in [("fine", 9), ("coarse", 7)] {
        yard.compile(name, &format!("#define FORMAT \"%.{digits}f\"\n{FLOATS}"));
    }
    yard.write("floats/1.in", "\n");
    yard.shell("./fine > floats/1.out", 0);
    let judge = || drop(yard.ojgrade("run coarse.c --cases floats --tolerance 1e-6 --fresh", "AC 1 of 1"));
    judge();
    let race = Race::new("2 million floats under a tolerance, each written otherwise than its answer", 9)
        .with("ojgrade", judge);
    if let [own, oj] = race.with_peer("oj test -e", peers::oj(&yard, "coarse", "floats", "-e 1e-6", true)).run()[..] {
        at_least("oj over ojgrade", oj / own, 10.0);
    }
}
