//! The docs' transcripts, and the schema of the results.

use std::path::Path;

use serde_json::{Value, json};

use crate::lab::{BINARY, CHECKOUT, Lab, Ran};

/// Times, sizes and versions differ from run to run, so each stands for any. So does the padding that they cause.
fn with_wildcards(transcript: &str) -> String {
    let measured = r"[\d.]+ (ms|s|KiB|MiB)\b|\((gcc|rustc) [\d.]+\)|'main' \(\d+\)|sandbox (full|partial|off)";
    let text = regex::Regex::new(measured).unwrap().replace_all(transcript, "[..]");
    let text = regex::Regex::new(r"(\S) {2,}").unwrap().replace_all(&text, "$1[..]").into_owned();
    regex::Regex::new(r"(\[\.\.\]){2,}").unwrap().replace_all(&text, "[..]").into_owned()
}

/// Runs the page's `console` blocks, one after the other, in a fresh demo workspace.
fn check_transcripts(page: &str) {
    let lab = Lab::with_bundled_builds();
    lab.run(&["init", "--demo", "page.in"]).exits(0);
    let text = std::fs::read_to_string(Path::new(CHECKOUT).join(page)).unwrap();
    assert!(text.contains("```console"));
    // A failing status is part of what the transcripts show, but not of how they read.
    let text = regex::Regex::new(r"(?m)^(\$ .*?) +# exits (\d+)$").unwrap().replace_all(&text, "$1\n? $2");
    lab.write("page.md", with_wildcards(&text));
    // Progress and warnings depend on the machine, and a transcript shows standard output.
    lab.script("quiet", &format!("exec '{BINARY}' \"$@\" 2>/dev/null"));
    let cases = trycmd::TestCases::new();
    cases.register_bin("ojgrade", lab.path("quiet")).env("OJGRADE_CACHE_DIR", lab.cache().to_str().unwrap());
    cases.env("GITHUB_ACTIONS", "").case(lab.path("page.md")).run();
}

#[test]
fn every_transcript_is_what_ojgrade_prints() {
    let pages = std::fs::read_dir(Path::new(CHECKOUT).join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let pages = pages.chain([Path::new(CHECKOUT).join("README.md")]);
    let has_transcript = |page: &Path| std::fs::read_to_string(page).is_ok_and(|text| text.contains("```console"));
    let pages: Vec<_> = pages.filter(|page| has_transcript(page)).collect();
    assert!(pages.len() >= 2);
    pages.iter().for_each(|page| check_transcripts(page.to_str().unwrap()));
}

/// Forbids the fields that the schema does not describe, which a reader has to allow.
fn close(schema: &mut Value) {
    schema.as_array_mut().into_iter().flatten().for_each(close);
    if let Some(object) = schema.as_object_mut() {
        object.values_mut().for_each(close);
        if object.contains_key("properties") {
            object.insert("additionalProperties".into(), json!(false));
        }
    }
}

#[track_caller]
pub fn assert_fits_schema(ran: &Ran) {
    assert_json_fits_schema(&ran.json());
}

#[track_caller]
pub fn assert_json_fits_schema(results: &Value) {
    let mut schema: Value = serde_json::from_str(include_str!("../../docs/results.schema.json")).unwrap();
    close(&mut schema);
    let (mut schemas, mut compiler) = (boon::Schemas::new(), boon::Compiler::new());
    compiler.add_resource("urn:results", schema).unwrap();
    let index = compiler.compile("urn:results", &mut schemas).unwrap();
    schemas.validate(results, index).unwrap_or_else(|error| panic!("{error:#}"));
    assert!(schemas.validate(&json!({ "schema": 1 }), index).is_err());
}

#[test]
fn real_results_fit_the_schema() {
    let lab = Lab::with_sum();
    lab.case("cases/parts/easy/1", "1 2\n", "3\n")
        .write("cases/parts/problem.toml", "[[group]]\nname = \"easy\"\npoints = 5\n");
    lab.script("reference/sum/right.sh", "read a b; echo $((a + b))")
        .script("reference/sum/wrong_answer/three.sh", "echo 3");
    lab.script("class/s01/sum.sh", "echo 3; echo oops >&2").script("class/s01/parts.sh", "echo 3");
    lab.write("class/s02/sum.c", "not C").script("class/s03/what.sh", "true");
    assert_fits_schema(&lab.judge(&["grade", "class"]).exits(1));
    assert_fits_schema(&lab.judge(&["verify", "-p", "sum"]).exits(0));
    assert_fits_schema(&lab.judge(&["run", "class/s01/sum.sh", "--case", "2"]).exits(1));
}

#[test]
fn modules_use_only_those_above_them_in_the_architecture() {
    let table = regex::Regex::new(r"(?m)^\| `(\w+)` \|").unwrap();
    let order: Vec<&str> = table
        .captures_iter(include_str!("../../docs/architecture.md"))
        .map(|row| row.get(1).unwrap().as_str())
        .collect();
    let declared =
        include_str!("../../src/main.rs").lines().filter_map(|line| line.strip_prefix("mod ")?.strip_suffix(';'));
    assert_eq!(declared.collect::<std::collections::BTreeSet<_>>(), order.iter().copied().collect());
    for (place, module) in order.iter().enumerate() {
        for file in walkdir::WalkDir::new(Path::new(CHECKOUT).join("src").join(module)) {
            let path = file.unwrap().into_path();
            let source = std::fs::read_to_string(&path).unwrap_or_default();
            for below in &order[place + 1..] {
                assert!(!source.contains(&format!("crate::{below}")), "{} uses {below}", path.display());
            }
        }
    }
}
