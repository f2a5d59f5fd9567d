//! Many tiny cases, where all the time is the grader's own.

use std::fs::File;
use std::process::{Command, Stdio};
use std::sync::atomic::{AtomicUsize, Ordering};

use crate::peers;
use crate::race::{FEW_ROUNDS, Race, at_least, at_most};
use crate::yard::{SUM_C, SUM_JAVA, Yard, threads};

/// Spawns the program on every input, unconfined, and looks at nothing but its status. `Command` uses `posix_spawn`.
fn bare_loop(yard: &Yard, folder: &str, count: usize) {
    let (next, null) = (AtomicUsize::new(0), File::create("/dev/null").unwrap());
    let work = || {
        while let Some(case) = Some(next.fetch_add(1, Ordering::Relaxed)).filter(|case| *case < count) {
            let input = File::open(yard.path(&format!("{folder}/{case}.in"))).unwrap();
            let mut command = Command::new(yard.path("sum"));
            assert!(
                command
                    .env_clear()
                    .stdin(input)
                    .stdout(Stdio::from(null.try_clone().unwrap()))
                    .status()
                    .unwrap()
                    .success()
            );
        }
    };
    std::thread::scope(|scope| (0..threads()).for_each(|_| drop(scope.spawn(work))));
}

fn lay_out(counts: &[usize]) -> Yard {
    let yard = Yard::new();
    yard.compile("sum", SUM_C);
    counts.iter().for_each(|count| yard.sum_cases(&count.to_string(), *count));
    judge(&yard, counts[0]);
    yard
}

fn judge(yard: &Yard, count: usize) {
    yard.ojgrade(&format!("run sum.c --cases {count} --fresh"), &format!("AC {count} of {count}"));
}

pub fn thousand() {
    let yard = lay_out(&[1000]);
    let xargs = format!("seq 0 999 | xargs -P {} -I @ sh -c './sum < 1000/@.in | cmp - 1000/@.out'", threads());
    let times = Race::new("1,000 tiny cases", 21)
        .with("bare posix_spawn loop", || bare_loop(&yard, "1000", 1000))
        .with("ojgrade", || judge(&yard, 1000))
        .with_peer("xargs -P with cmp", Some(|| drop(yard.shell(&xargs, 0))))
        .with_peer("oj test -j", peers::oj(&yard, "sum", "1000", "", true))
        .with_peer("bt run", peers::bt(&yard, "sum.c", "1000"))
        .run();
    at_most("ojgrade over the bare loop", times[1] / times[0], 1.2);
}

pub fn scale() {
    const COUNTS: [usize; 3] = [1000, 10_000, 100_000];
    let yard = lay_out(&COUNTS);
    // A kernel may drop files that lie unread for a minute, and only the larger sets would then come from the disk.
    let read_cases =
        |place: usize| drop(yard.shell(&format!("find {} -type f -exec cat {{}} + >/dev/null", COUNTS[place]), 0));
    // The small run is repeated, so that it is not at the mercy of one moment.
    let times = Race::new("More tiny cases", FEW_ROUNDS)
        .warmed_by(read_cases)
        .with("10 runs of 1,000", || (0..10).for_each(|_| judge(&yard, 1000)))
        .with("10,000", || judge(&yard, 10_000))
        .with("100,000", || judge(&yard, 100_000))
        .run();
    at_most("time per case at 10,000 over that at 1,000", times[1] / times[0], 1.1);
    at_most("time per case at 100,000 over that at 1,000", times[2] / times[0] / 10.0, 1.1);
    at_most("the grader's MiB at 100,000", yard.peak_mib("run sum.c --cases 100000 --fresh"), 100.0);
    at_most("the same with --json", yard.peak_mib("run sum.c --cases 100000 --fresh --json results.json"), 100.0);
}

/// One program passes everything, and one is wrong on every third case.
pub fn reports() {
    const COUNT: usize = 50_000;
    let yard = Yard::new();
    yard.sum_cases("cases", COUNT);
    println!("\n50,000 tiny cases, with every report");
    let programs = [("all pass", "a + b", COUNT), ("a third fail", "a + b + (a % 3 == 2)", COUNT - COUNT / 3)];
    for (what, sum, passed) in programs {
        yard.write("sum.c", SUM_C.replace("a + b", sum));
        let reports = "--json r.json --junit r.xml --markdown r.md --csv r.csv --html pages --gradescope g.json";
        let peak = yard.peak_mib(&format!("run sum.c --cases cases --fresh --sandbox require {reports}"));
        let count = |file: &str, text: &str| std::fs::read_to_string(yard.path(file)).unwrap().matches(text).count();
        assert_eq!(count("g.json", r#""status": "passed""#), passed);
        assert_eq!([count("r.xml", "<testcase "), count("r.xml", "<failure ")], [COUNT, COUNT - passed]);
        at_most(&format!("the grader's MiB where {what}"), peak, 100.0);
    }
}

pub fn java() {
    const COUNT: usize = 100;
    let yard = Yard::new();
    yard.sum_cases("cases", COUNT);
    yard.write("Main.java", SUM_JAVA);
    yard.shell("mkdir classes && javac -d classes Main.java", 0);
    let case = "java -cp classes Main < cases/@.in | cmp - cases/@.out";
    let xargs = format!("seq 0 {} | xargs -P {} -I @ sh -c '{case}'", COUNT - 1, threads());
    let judge = || drop(yard.ojgrade("run Main.java --cases cases --fresh", &format!("AC {COUNT} of {COUNT}")));
    judge();
    let times = Race::new(format!("Java with Scanner and printf, {COUNT} tiny cases"), 5)
        .with("ojgrade", judge)
        .with("xargs -P with cmp", || drop(yard.shell(&xargs, 0)))
        .run();
    at_least("xargs over ojgrade", times[1] / times[0], 8.0);
}

pub fn startup() {
    let yard = lay_out(&[1]);
    let times = Race::new("One case, program already built", 101)
        .with("the program", || bare_loop(&yard, "1", 1))
        .with("ojgrade", || judge(&yard, 1))
        .run();
    let results: serde_json::Value = serde_json::from_str(&yard.ojgrade("run sum.c --cases 1 --json -", "AC")).unwrap();
    at_most("MiB reported for it", results["submissions"][0]["cases"][0]["memory_kib"].as_f64().unwrap() / 1024.0, 4.0);
    at_most("ms over the program's own time", (times[1] - times[0]) * 1e3, 15.0);
}
