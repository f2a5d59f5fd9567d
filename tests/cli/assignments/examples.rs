//! Each example assignment, crossed with the cache, baselines, shards and every report.

use std::fs;
use std::path::Path;

use serde_json::{Value, json};

use super::suites::{lacks_junit, lacks_pytest};
use crate::docs::assert_fits_schema;
use crate::lab::{CHECKOUT, Lab, Ran, column, lacks_tool};

const GRADE: [&str; 2] = ["grade", "class"];

struct Example {
    kind: &'static str,
    /// Of s01, s02 and s03.
    verdicts: &'static str,
    /// A test or a provided file, which stays valid with one more line end.
    teachers_file: &'static str,
    /// What only hidden cases hold, beside their names.
    secrets: &'static [&'static str],
}

fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap()
}

fn cases(results: &Value) -> impl Iterator<Item = &Value> {
    list(&results["submissions"]).iter().flat_map(|work| list(&work["cases"]))
}

fn marks(results: &Value) -> Vec<Value> {
    let scores = list(&results["submissions"]).iter().map(|work| json!([work["name"], work["score"]]));
    scores.chain(cases(results).map(|case| json!([case["name"], case["verdict"], case["score"]]))).collect()
}

/// Without tags, since markup may stand in the middle of a phrase.
fn text_of(page: &str) -> String {
    let text = regex::Regex::new(r"(?s)<style>.*?</style>|<[^>]*>").unwrap().replace_all(page, "");
    let entities = [("&#34;", "\""), ("&#39;", "'"), ("&#60;", "<"), ("&#62;", ">"), ("&#38;", "&")];
    entities.iter().fold(text.into_owned(), |text, (entity, sign)| text.replace(entity, sign))
}

fn copy(lab: &Lab, from: &str, to: &str) {
    fs::create_dir_all(lab.path(to)).unwrap();
    Ran::of(&mut lab.command_of("cp", &["-RT", from, to])).exits(0);
}

impl Example {
    fn holds(&self) {
        let lab = Lab::new();
        lab.run(&["init", "--kind", self.kind, "."]).exits(0);
        if self.kind == "stdin" {
            assert!(!lab.path("class").exists());
            copy(&lab, &format!("{CHECKOUT}/examples/assignments/stdin/class"), "class");
        }
        lab.run(&["verify"]).exits(0);

        // The shards come first, so that they do the judging and the whole run has to find it in the cache.
        for (shard, file) in [("1/2", "1.json"), ("2/2", "2.json")] {
            lab.run(&[&GRADE[..], &["--shard", shard, "--json", file]].concat()).exits(0);
        }
        let merged = lab.judge(&["report", "2.json", "1.json"]).exits(0);
        assert_eq!(merged.verdicts(), self.verdicts);
        let reports = ["--junit", "junit.xml", "--markdown", "summary.md", "--csv", "grades.csv", "--html", "pages"];
        let whole = lab.judge(&[&GRADE[..], &reports].concat()).exits(0);
        let results = whole.json();
        [&merged, &whole].into_iter().for_each(assert_fits_schema);
        assert_eq!(marks(&merged.json()), marks(&results));
        assert!(cases(&results).all(|case| case["cached"] == true), "{}", whole.stdout);

        self.reports_agree(&lab, &results);
        self.hidden_cases_stay_hidden(&lab, &results);

        lab.write("old.json", &whole.stdout);
        let against_baseline = || lab.run(&[&GRADE[..], &["--baseline", "old.json"]].concat());
        against_baseline().exits(0).says(&["no change"]);
        copy(&lab, "class/s02", "class/s01");
        against_baseline().says(&["s01", "AC -> "]);

        for student in ["class/s01", "class/s03"] {
            fs::remove_dir_all(lab.path(student)).unwrap();
        }
        lab.write(self.teachers_file, lab.read(self.teachers_file) + "\n");
        let changed = lab.judge(&GRADE).exits(0);
        assert!(cases(&changed.json()).any(|case| case["cached"] == false), "{}", changed.stdout);
    }

    fn reports_agree(&self, lab: &Lab, results: &Value) {
        let (junit, markdown) = (lab.read("junit.xml"), lab.read("summary.md"));
        let junit = roxmltree::Document::parse(&junit).unwrap();
        let count = |tag: &str| junit.descendants().filter(|node| node.has_tag_name(tag)).count();
        let unbuilt = list(&results["submissions"]).iter().filter(|work| work["verdict"] == "CE").count();
        let failed = cases(results).filter(|case| case["verdict"] != "AC").count();
        assert_eq!(
            ["testcase", "failure", "error"].map(count),
            [cases(results).count() + unbuilt, failed + unbuilt, 0]
        );

        let rows: Vec<_> = csv::Reader::from_path(lab.path("grades.csv")).unwrap().records().flatten().collect();
        assert_eq!(rows.len(), 3);
        for ((student, work), row) in ["s01", "s02", "s03"].into_iter().zip(list(&results["submissions"])).zip(rows) {
            let is_score = |cell: &str| cell.parse::<f64>().is_ok_and(|cell| is_near(cell, &work["score"]));
            assert!(&row[0] == student && row.iter().any(is_score), "{row:?}");
            assert!(markdown.contains(student), "{markdown}");
        }
    }

    fn hidden_cases_stay_hidden(&self, lab: &Lab, results: &Value) {
        let hidden = list(&results["problems"][0]["cases"]).iter().filter(|case| case["public"] != true);
        let field = |name: &'static str| hidden.clone().filter_map(move |case| case[name].as_str());
        let known = Ran::of(&mut lab.command_of("grep", &["-rh", "", "cases"])).stdout
            + &text_of(&lab.read("pages/details/s02.html"))
            + &text_of(&lab.read("pages/details/s03.html"));
        self.secrets.iter().for_each(|secret| assert!(known.contains(secret), "{secret} is in no case"));

        for (student, work) in ["s01", "s02", "s03"].into_iter().zip(list(&results["submissions"])) {
            copy(lab, &format!("class/{student}"), &format!("{student}-alone/{student}"));
            lab.run(&["grade", &format!("{student}-alone"), "--gradescope", "gradescope.json"]).exits(0);
            let upload: Value = serde_json::from_str(&lab.read("gradescope.json")).unwrap();
            assert!(is_near(upload["score"].as_f64().unwrap(), &work["score"]), "{upload}");
            let told = column(&upload["tests"], "name") + &column(&upload["tests"], "output");
            for text in [told, text_of(&lab.read(&format!("pages/students/{student}.html")))] {
                for secret in field("name").chain(self.secrets.iter().copied()) {
                    assert!(!text.contains(secret), "{student} is told {secret}: {text}");
                }
                for label in field("label").filter(|_| work["verdict"] != "CE") {
                    assert!(text.contains(label), "{student} is not told {label}: {text}");
                }
            }
        }
    }
}

fn is_near(written: f64, score: &Value) -> bool {
    (written - score.as_f64().unwrap()).abs() < 0.01
}

#[test]
fn init_offers_every_example_and_no_other() {
    let refusal = Lab::new().run(&["init", "--kind", "?", "."]).exits(2).stderr;
    let offered = refusal.split_once("possible values: ").unwrap().1.split_once(']').unwrap().0;
    let mut offered: Vec<&str> = offered.split(", ").collect();
    let folders = fs::read_dir(Path::new(CHECKOUT).join("examples/assignments")).unwrap();
    let mut examples: Vec<String> = folders.map(|folder| folder.unwrap().file_name().into_string().unwrap()).collect();
    offered.sort();
    examples.sort();
    assert_eq!(offered, examples);
}

#[test]
fn stdin() {
    let secrets = &["2000000000", "4000000000"];
    Example { kind: "stdin", verdicts: "AC WA WA", teachers_file: "cases/sum/sample/1.in", secrets }.holds();
}

#[test]
fn prompts() {
    if !lacks_tool("python3") {
        let secrets = &["-271", "92.67"];
        Example { kind: "prompts", verdicts: "AC WA WA", teachers_file: "cases/mean/sample/1.in", secrets }.holds();
    }
}

#[test]
fn arguments() {
    let secrets = &["nope.txt", "out.txt", "first.txt", "Wednesday"];
    Example { kind: "arguments", verdicts: "AC WA WA", teachers_file: "cases/head/inputs/days.txt", secrets }.holds();
}

#[test]
fn function() {
    if !lacks_tool("python3") {
        let secrets = &["position(1, [])", "[1, 3, 3, 5]", "range(100)"];
        Example { kind: "function", verdicts: "AC WA RE", teachers_file: "cases/search/sample/1.in", secrets }.holds();
    }
}

#[test]
fn pytest() {
    if !lacks_pytest() {
        let secrets = &["test_edges", "test_stacks_share_nothing", "len(second)", "DID NOT RAISE"];
        Example { kind: "pytest", verdicts: "AC WA WA", teachers_file: "cases/stack/test_edges.py", secrets }.holds();
    }
}

#[test]
fn junit() {
    if !lacks_junit() {
        let teachers_file = "cases/account/AccountTest.java";
        Example { kind: "junit", verdicts: "AC WA WA", teachers_file, secrets: &[] }.holds();
    }
}

#[test]
fn driver() {
    let secrets = &["4 4 7 7", "9 5 1"];
    Example { kind: "driver", verdicts: "AC WA CE", teachers_file: "cases/list/driver.c", secrets }.holds();
}

#[test]
fn make() {
    if !lacks_tool("make") {
        let secrets = &["a   b", "first\n\n\nlast"];
        Example { kind: "make", verdicts: "AC WA CE", teachers_file: "cases/wc/sample/1.in", secrets }.holds();
    }
}
