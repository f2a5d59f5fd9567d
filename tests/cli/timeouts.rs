//! The advice on what time-outs cost.

use serde_json::{Value, json};

use crate::lab::Lab;

const RIGHT: &str = "read a b; echo $((a + b))";

/// Real results of six cases, with the times that the default limit of five seconds would have given.
fn class_with_loops() -> (Lab, Value) {
    let lab = Lab::new();
    for case in 1..=6 {
        lab.case(&format!("cases/sum/{case}"), format!("{case} 1\n"), format!("{}\n", case + 1));
    }
    lab.script("reference/sum/sum.sh", RIGHT).script("class/s1/sum.sh", RIGHT).script("class/s2/sum.sh", "exit 1");
    let mut results = lab.judge(&["grade", "class", "--no-explain"]).json();
    for work in results["submissions"].as_array_mut().unwrap() {
        for case in work["cases"].as_array_mut().unwrap() {
            let (verdict, time) = if case["verdict"] == "AC" { ("AC", 100) } else { ("TLE", 7500) };
            assert!(case["reference_cpu_ms"].is_number());
            (case["verdict"], case["reference_cpu_ms"]) = (json!(verdict), json!(20));
            (case["cpu_ms"], case["wall_ms"]) = (json!(time), json!(time));
        }
    }
    results["submissions"][1]["verdict"] = json!("TLE");
    (lab, results)
}

#[test]
fn the_teacher_is_told_what_time_outs_cost_and_what_would_cut_it() {
    let (lab, results) = class_with_loops();
    // `change` gets the student's place, the case's, and the case.
    let advice = |change: &dyn Fn(usize, usize, &mut Value)| {
        let mut results = results.clone();
        for (student, work) in results["submissions"].as_array_mut().unwrap().iter_mut().enumerate() {
            let cases = work["cases"].as_array_mut().unwrap().iter_mut();
            cases.enumerate().for_each(|(place, case)| change(student, place, case));
        }
        let told = lab.write("results.json", results.to_string()).run(&["report", "results.json"]);
        let told = told.says(&["2 students"]).stdout;
        told.lines()
            .skip_while(|line| !line.starts_with("slow:"))
            .take_while(|line| !line.is_empty())
            .collect::<Vec<_>>()
            .join("\n")
    };

    assert_eq!(
        advice(&|_, _, _| {}),
        "slow: in sum, 6 time-outs of 1 student took 45 s, which is 99% of the time of all runs
  `time_limit = \"1s\"` in problem.toml would cut that to about 9 s; the reference takes 20 ms, and the slowest run that passed took 100 ms
  `max_timeouts = 2` in problem.toml would cut that to about 15 s, by skipping a program's later cases; no score would change"
    );

    let passing_in = |time: u32| {
        advice(&|student, _, case| {
            if student == 0 {
                case["cpu_ms"] = json!(time)
            }
        })
    };
    assert!(passing_in(1200).contains("time_limit = \"3s\""));
    assert!(!passing_in(4000).contains("time_limit") && passing_in(4000).contains("max_timeouts"));
    assert!(advice(&|_, _, case| case["reference_cpu_ms"] = json!(600)).contains("time_limit = \"2s\""));
    assert!(advice(&|_, _, case| case["reference_cpu_ms"] = Value::Null).contains("a lower `time_limit`"));
    let passing_last = advice(&|_, place, case| {
        if place == 5 {
            case["verdict"] = json!("AC")
        }
    });
    assert!(passing_last.contains("1 student would lose cases that they passed"), "{passing_last}");

    assert_eq!(advice(&|_, _, case| case["cached"] = json!(true)), "");
    assert_eq!(advice(&|_, _, case| case["wall_ms"] = json!(1500)), "");
    assert_eq!(
        advice(&|student, _, case| if student == 0 {
            case["wall_ms"] = json!(60_000)
        }),
        ""
    );
}
