//! Stored results, baselines, repeats, shards and `report`.

mod baselines;
mod cache;
mod equivalence;
mod reuse;
mod saved;
mod shards;
mod timing;

use serde_json::{Value, json};

use crate::lab::{Lab, Ran};

const SUM_SH: &str = "read a b; echo $((a + b))";

/// The sum problem, with one student who solves it.
fn class() -> Lab {
    let lab = Lab::with_sum();
    lab.script("class/s01/sum.sh", SUM_SH);
    lab
}

/// Sums, after using this much of its own CPU clock, which no load can change. `ms` is a C expression.
fn burner(ms: &str) -> String {
    format!(
        "#include <stdio.h>\n#include <time.h>\nint main(void) {{ long a, b; scanf(\"%ld %ld\", &a, &b);\n\
         long until = ({ms}) * (CLOCKS_PER_SEC / 1000); while (clock() < until); printf(\"%ld\\n\", a + b); }}\n"
    )
}

fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap()
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or("-")
}

/// The runs that were really made, as `submission:case`.
#[track_caller]
fn reran(ran: &Ran) -> String {
    let results = ran.json();
    let runs = list(&results["submissions"]).iter().flat_map(|work| {
        let made = list(&work["cases"]).iter().filter(|case| case["cached"] == false && case["verdict"] != "SKIP");
        made.map(move |case| format!("{}:{}", text(&work["name"]), text(&case["name"])))
    });
    runs.collect::<Vec<_>>().join(" ")
}

/// The exit status, and every verdict and score.
#[track_caller]
fn outcome(ran: &Ran) -> Value {
    let results = ran.json();
    let of_case = |case: &Value| {
        // The message of a time-out holds a measured time.
        json!([case["name"], case["verdict"], case["score"], (case["verdict"] != "TLE").then_some(&case["message"])])
    };
    let of_work = |work: &Value| {
        let cases: Vec<Value> = list(&work["cases"]).iter().map(of_case).collect();
        json!([work["name"], work["verdict"], work["score"], work["as_expected"], work["groups"], cases])
    };
    let faults: Vec<&Value> = list(&results["problems"]).iter().map(|problem| &problem["faults"]).collect();
    let works: Vec<Value> = list(&results["submissions"]).iter().map(of_work).collect();
    json!([ran.code, results["complete"], results["students"], faults, works])
}

/// Runs every shard into `1.json` and on, and merges them.
fn sharded(lab: &Lab, command: &[&str], count: usize) -> Ran {
    let files: Vec<String> = (1..=count).map(|index| format!("{index}.json")).collect();
    for (index, file) in (1..).zip(&files) {
        let ran = lab.run(&[command, &["--shard", &format!("{index}/{count}"), "--json", file]].concat());
        assert!(ran.code < 2, "{ran:?}");
    }
    lab.judge(&["report"].into_iter().chain(files.iter().rev().map(String::as_str)).collect::<Vec<_>>())
}

fn edit(lab: &Lab, from: &str, to: &str, change: impl FnOnce(&mut Value)) {
    let mut results = serde_json::from_str(&lab.read(from)).unwrap();
    change(&mut results);
    lab.write(to, results.to_string());
}
