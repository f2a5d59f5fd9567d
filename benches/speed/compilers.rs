//! Many different programs with a cold cache, where all the time is the compiler's.

use crate::race::{FEW_ROUNDS, Race, at_least};
use crate::yard::{Yard, threads};

const PROGRAMS: usize = 60;
const CASES: usize = 3;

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
fn race(title: &str, file: &str, source: &str, build: &str, run: &str, target: f64) {
    let yard = Yard::new();
    yard.sum_cases("cases/sum", CASES);
    for program in 0..PROGRAMS {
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
        yard.ojgrade("grade class", &format!("{PROGRAMS} students: {PROGRAMS} AC"));
    };
    let times = Race::new(format!("{PROGRAMS} different {title}, {CASES} cases, cold cache"), FEW_ROUNDS)
        .with("ojgrade", grade)
        .with("xargs -P", || drop(yard.shell(&xargs, 0)))
        .run();
    at_least("xargs over ojgrade", times[1] / times[0], target);
}

pub fn cpp() {
    race(
        "C++ programs that include bits/stdc++.h",
        "sum.cpp",
        CPP,
        "g++ -std=gnu++20 -O2 -o sum sum.cpp",
        "./sum",
        2.2,
    );
}

pub fn java() {
    race("Java programs", "Main.java", JAVA, "javac Main.java", "java Main", 1.4);
}
