//! Many different programs with a cold cache, where all the time is the compiler's.

use std::cell::{Cell, RefCell};
use std::io::{BufRead, BufReader};

use crate::race::{FEW_ROUNDS, ONE_ROUND, Race, at_least, at_most};
use crate::yard::{Yard, threads};

struct Class {
    programs: usize,
    cases: usize,
    rounds: usize,
}

const SLOW_BUILDS: Class = Class { programs: 60, cases: 3, rounds: FEW_ROUNDS };

const C: &str = r#"#include <stdio.h>
int main(void) {
    long numbers[2 + NUMBER];
    scanf("%ld %ld", &numbers[0], &numbers[1]);
    printf("%ld\n", numbers[0] + numbers[1]);
}"#;

const CPP: &str = "#include <bits/stdc++.h>
using namespace std;
int main() {
    vector<long> numbers(2 + NUMBER);
    cin >> numbers[0] >> numbers[1];
    cout << accumulate(numbers.begin(), numbers.end(), 0L) << endl;
}";

const JAVA: &str = "import java.io.*; import java.util.*;
public class Main {
    public static void main(String[] args) throws IOException {
        StringTokenizer words = new StringTokenizer(new BufferedReader(new InputStreamReader(System.in)).readLine());
        long[] numbers = new long[2 + NUMBER];
        for (int i = 0; i < 2; i++) numbers[i] = Long.parseLong(words.nextToken());
        System.out.println(numbers[0] + numbers[1]);
    }
}";

/// `build` and `run` are shell commands for the folder of one program.
fn race(title: &str, class: Class, file: &str, source: &str, build: &str, run: &str, target: f64) {
    let (Class { programs, cases, rounds }, yard) = (class, Yard::new());
    yard.sum_cases("cases/sum", cases);
    for program in 0..programs {
        for folder in ["class", "loop"] {
            yard.write(&format!("{folder}/s{program}/{file}"), source.replace("NUMBER", &program.to_string()));
        }
    }
    let each = format!(
        "cd loop/@ && {build} && for case in ../../cases/sum/*.in; do {run} < $case | cmp - ${{case%in}}out || exit 255; done"
    );
    let xargs = format!("ls loop | xargs -P {} -I @ sh -c '{each}'", threads());
    let grade = || {
        yard.forget_cache();
        yard.ojgrade("grade class", &format!("{programs} students: {programs} AC"));
    };
    let times = Race::new(format!("{programs} different {title}, {cases} cases, cold cache"), rounds)
        .with("ojgrade", grade)
        .with("xargs -P", || drop(yard.shell(&xargs, 0)))
        .run();
    at_least("xargs over ojgrade", times[1] / times[0], target);
}

pub fn c() {
    let class = Class { programs: 100, cases: 4, rounds: 9 };
    race("small C programs", class, "sum.c", C, "gcc -O2 -o sum sum.c", "./sum", 1.5);
}

pub fn cpp() {
    race(
        "C++ programs that include bits/stdc++.h",
        SLOW_BUILDS,
        "sum.cpp",
        CPP,
        "g++ -std=gnu++20 -O2 -o sum sum.cpp",
        "./sum",
        2.2,
    );
}

pub fn java() {
    let class = Class { cases: 10, rounds: ONE_ROUND, ..SLOW_BUILDS };
    race("Java programs", class, "Main.java", JAVA, "javac Main.java", "java Main", 6.0);
}

/// From a save to its verdict.
pub fn watch() {
    let (yard, saves) = (Yard::new(), Cell::new(0));
    yard.sum_cases("cases", 3);
    let save = || yard.write("sum.cpp", CPP.replace("NUMBER", &saves.replace(saves.get() + 1).to_string()));
    save();
    let (log, writer) = std::io::pipe().unwrap();
    let arguments = "run sum.cpp --cases cases --watch --sandbox require";
    let mut grader =
        yard.ojgrade_command(arguments).stdout(writer.try_clone().unwrap()).stderr(writer).spawn().unwrap();
    let lines = RefCell::new(BufReader::new(log).lines().map_while(Result::ok));
    let until = |phrase: &str| {
        let line = lines.borrow_mut().find(|line| line.contains(phrase) || line.contains("Ctrl-C stops"));
        assert!(line.is_some_and(|line| line.contains(phrase)), "no {phrase:?}");
    };
    until("AC 3 of 3");
    let judge = || {
        save();
        until("AC 3 of 3");
    };
    until("Ctrl-C stops");
    let times = Race::new("--watch on C++ with bits/stdc++.h, from a save to its verdict", 9)
        .with("ojgrade", judge)
        .with("g++ -O2", || drop(yard.shell("g++ -std=gnu++20 -O2 -o sum sum.cpp", 0)))
        .warmed_by(|place| {
            if place == 1 {
                until("Ctrl-C stops")
            }
        })
        .run();
    grader.kill().and_then(|()| grader.wait()).unwrap();
    at_most("ojgrade over g++", times[0] / times[1], 0.33);
}
