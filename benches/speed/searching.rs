//! What searching costs when a problem has only cases and a reference.

use std::time::Instant;

use crate::race::{Race, at_most};
use crate::yard::Yard;

/// Reads `n` marks, and prints their median, their longest rising run and the commonest grade.
const REFERENCE: &str = r#"#include <stdio.h>

static void sort(int *marks, int count) {
    for (int i = 1; i < count; i++) {
        int mark = marks[i];
        int j = i;
        while (j > 0 && marks[j - 1] > mark) {
            marks[j] = marks[j - 1];
            j--;
        }
        marks[j] = mark;
    }
}

static int longest_rise(const int *marks, int count) {
    int best = 1, run = 1;
    for (int i = 1; i < count; i++) {
        run = marks[i] > marks[i - 1] ? run + 1 : 1;
        if (run > best)
            best = run;
    }
    return best;
}

static int grade(int mark) {
    if (mark >= 85)
        return 0;
    if (mark >= 70)
        return 1;
    return mark >= 50 ? 2 : 3;
}

int main(void) {
    int count, marks[100], times[4] = {0};
    scanf("%d", &count);
    for (int i = 0; i < count; i++) {
        scanf("%d", &marks[i]);
        times[grade(marks[i])]++;
    }
    int commonest = 0;
    for (int i = 1; i < 4; i++)
        if (times[i] > times[commonest])
            commonest = i;
    printf("%d\n", longest_rise(marks, count));
    sort(marks, count);
    int twice = marks[count / 2] + marks[(count - 1) / 2];
    printf("%.1f\n", twice / 2.0);
    printf("%c\n", 'A' + commonest);
    return 0;
}
"#;
const CASES: [&str; 5] =
    ["3\n90 12 55", "6\n70 70 3 88 41 69", "2\n50 99", "8\n5 9 33 71 72 72 100 8", "4\n85 86 20 21"];
const MISTAKES: [(&str, &str); 5] = [
    ("twice / 2.0", "(double)(twice / 2)"),
    ("marks[i] > marks[i - 1]", "marks[i] >= marks[i - 1]"),
    ("times[i] > times", "times[i] >= times"),
    ("mark >= 50", "mark > 60 + 30"),
    ("j > 0", "j > 1"),
];

/// With a class of 100, in which `fails` says who makes a mistake.
fn yard(fails: impl Fn(usize) -> bool) -> Yard {
    let yard = Yard::new();
    yard.write("reference/marks/marks.c", REFERENCE);
    CASES
        .iter()
        .enumerate()
        .for_each(|(number, input)| yard.write(&format!("cases/marks/{number}.in"), format!("{input}\n")));
    for student in 0..100 {
        let (right, wrong) = if fails(student) { MISTAKES[student / 20] } else { ("", "") };
        // Each is a different program, and not only a different source.
        yard.write(
            &format!("class/s{student}/marks.c"),
            format!("int id = {student};\n{}", REFERENCE.replacen(right, wrong, 1)),
        );
    }
    yard
}

pub fn fixes() {
    let (mixed, passing) = (yard(|student| student % 3 == 1), yard(|_| false));
    let grade = |yard: &Yard, flags: &str| drop(yard.ojgrade(&format!("grade class --json out.json{flags}"), " AC"));
    let race = |title: &str, yard: &Yard, rounds, is_cold: bool| {
        let race = Race::new(format!("100 C programs, {title}"), rounds);
        let race = if is_cold { race.in_cpu_time().warmed_by(|_| yard.forget_cache()) } else { race };
        race.with("grade", || grade(yard, "")).with("grade --fix", || grade(yard, " --fix")).run()
    };
    let times = race("a third fail, cold cache", &mixed, 1, true);
    let fixed = std::fs::read_to_string(mixed.path("out.json")).unwrap().matches("checked_inputs").count();
    println!("  {fixed} of 33 are fixed");
    at_most("seconds of CPU for each that fails", (times[1] - times[0]) / 33.0, 5.0);
    grade(&mixed, " --fix");
    // The margin is the noise of the measurement.
    let times = race("a third fail, unchanged", &mixed, 21, false);
    at_most("with --fix over without", times[1] / times[0], 1.1);
    grade(&passing, "");
    let times = race("all pass, unchanged", &passing, 21, false);
    at_most("with --fix over without", times[1] / times[0], 1.1);
}

pub fn without_a_grammar() {
    let yard = yard(|student| student % 10 < 3);
    let times = Race::new("100 C programs of which 30 fail, cold cache", 3)
        .in_cpu_time()
        .warmed_by(|_| yard.forget_cache())
        .with("grade", || drop(yard.ojgrade("grade class", "70 AC")))
        .with("grade --shrink", || drop(yard.ojgrade("grade class --shrink", "inferred from the cases")))
        .run();
    at_most("with --shrink over without", times[1] / times[0], 3.0);

    yard.forget_cache();
    let started = Instant::now();
    let said = yard.ojgrade("strengthen", "New case 1");
    println!("\nstrengthen on a reference of {} lines\n  {}", REFERENCE.lines().count(), said.lines().next().unwrap());
    at_most("seconds", started.elapsed().as_secs_f64(), 60.0);
}
