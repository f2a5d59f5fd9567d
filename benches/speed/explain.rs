//! What finding causes adds to grading a class.

use crate::race::{Race, at_most};
use crate::yard::Yard;

const STUDENTS: usize = 60;
const CASES: usize = 20;
const PROGRAM: &str = r#"#include <stdio.h>
#include <stdlib.h>

static long total(const long *numbers, int count) {
    long sum = 0;
    for (int i = 0; i < count; i++)
        sum += numbers[i];
    return sum;
}

int main(void) {
    int count = 0;
    long *numbers = malloc(2 * sizeof *numbers);
    while (count < 2 && scanf("%ld", &numbers[count]) == 1)
        count++;
    printf("%ld\n", total(numbers, count));
    free(numbers);
    return 0;
}
"#;

/// How many of every twenty failing students make each mistake, with the right text and what they write in its place.
const MISTAKES: [(usize, &str, &str); 7] = [
    (7, "return sum;", "return sum + (sum % 3 == 0);"),
    (5, "%ld\\n", "The sum is %ld\\n"),
    (2, "return sum;", "return sum * 1000000 + numbers[count];"),
    (2, "long sum = 0;", "volatile long unset; long sum = unset + 1;"),
    (2, "return 0;", "free(numbers);"),
    (1, "return sum;", "return sum + 7 / numbers[0] * (sum == 7);"),
    (1, "return sum;", "for (volatile long n = 0; sum == 11 && n < 4e9; n++) {}\n    return sum;"),
];

/// Every program is different, so that each is built.
fn lay_out(yard: &Yard) {
    yard.sum_cases("cases/sum", CASES);
    yard.write("cases/sum/problem.toml", "time_limit = '1s'\n");
    let mut mistakes = MISTAKES.iter().flat_map(|mistake| std::iter::repeat_n(mistake, mistake.0));
    for student in 0..STUDENTS {
        let right = format!("// {student}\n{PROGRAM}");
        let mistake = if student % 3 == 0 { mistakes.next() } else { None };
        let written = mistake.map_or(right.clone(), |(_, good, bad)| right.replace(good, bad));
        yard.write(&format!("mixed/s{student}/sum.c"), written);
        yard.write(&format!("passing/s{student}/sum.c"), right);
    }
}

pub fn class() {
    let yard = Yard::new();
    lay_out(&yard);
    let ratio = |title: &str, rounds, class: &str, says: &str, is_cold: bool| {
        let grade = |flags: &str| drop(yard.ojgrade(&format!("grade {class} --json out.json{flags}"), says));
        if !is_cold {
            grade("");
        }
        let race = Race::new(format!("{STUDENTS} C programs, {CASES} cases, {title}"), rounds);
        // A rerun is too short for the ticks that CPU time is counted in.
        let times = if is_cold { race.in_cpu_time() } else { race }
            .warmed_by(|_| {
                if is_cold {
                    yard.forget_cache()
                }
            })
            .with("--no-explain", || grade(" --no-explain"))
            .with("with causes", || grade(""))
            .run();
        times[1] / times[0]
    };
    let (mixed, passing) = ("40 AC", "60 AC");
    at_most("with causes over without", ratio("a third fail, cold cache", 7, "mixed", mixed, true), 1.5);
    // The margin is the noise of the measurement.
    at_most("with causes over without", ratio("a third fail, unchanged", 41, "mixed", mixed, false), 1.05);
    at_most("with causes over without", ratio("all pass, cold cache", 7, "passing", passing, true), 1.05);
}
