//! The schema of the results, and the rules in docs/architecture.md.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use crate::lab::{CHECKOUT, Lab, Ran};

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

/// The layouts of other judges have their own words for languages, which `discover` translates.
#[test]
fn only_the_language_module_names_a_language() {
    let naming = r#"tree_sitter_\w+|language::(c|python|jvm|javascript|go|rust|csharp|ruby)\b|"(cpp|rust|java|kotlin|python3?|javascript|node|go|csharp|ruby|executable)""#;
    let (naming, source) = (regex::Regex::new(naming).unwrap(), Path::new(CHECKOUT).join("src"));
    let exempt = [
        "language",
        "discover/cms",
        "discover/dmoj",
        "discover/kattis",
        "discover/library_checker",
        "discover/polygon",
        "discover/testcase_ac",
        "discover/editors.rs",
        "discover/naming.rs",
    ];
    for path in walkdir::WalkDir::new(&source).into_iter().map(|file| file.unwrap().into_path()) {
        if path.extension() == Some("rs".as_ref()) && !exempt.iter().any(|part| path.starts_with(source.join(part))) {
            let text = std::fs::read_to_string(&path).unwrap();
            assert_eq!(naming.find(&text).map(|found| found.as_str()), None, "{}", path.display());
        }
    }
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
    assert_eq!(declared.collect::<BTreeSet<_>>(), order.iter().copied().collect());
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

#[test]
fn what_is_written_for_students_is_made_only_from_their_view() {
    let whole = regex::Regex::new(
        r"\b(Results|ProblemResult|SubmissionResult|CaseResult|CaseFacts|CheckResult|Counterexample|Grade|Problem|ProblemState|Discovery|for_teacher)\b",
    );
    let (whole, report) = (whole.unwrap(), Path::new(CHECKOUT).join("src/report"));
    let pages = ["work", "failure", "first_fix", "notes", "score", "listing"].map(|name| format!("html/{name}.rs"));
    for name in pages.iter().map(String::as_str).chain(["gradescope.rs", "feedback_comment.rs", "kit"]) {
        for file in walkdir::WalkDir::new(report.join(name)).into_iter().map(|file| file.unwrap().into_path()) {
            let source = std::fs::read_to_string(&file).unwrap_or_default();
            let mut code = source.lines().filter(|line| !line.trim_start().starts_with("//"));
            assert_eq!(code.find(|line| whole.is_match(line)), None, "in {}", file.display());
        }
    }
}

/// The file that defines what `path` names, where that starts with `crate`, `self`, `super` or a module of `file`.
fn definition<'a>(sources: &'a BTreeMap<PathBuf, String>, file: &Path, path: &str) -> Option<&'a PathBuf> {
    let file_of = |module: &Path| {
        [module.with_extension("rs"), module.join("mod.rs")].iter().find_map(|file| sources.get_key_value(file))
    };
    let mut module = if file.ends_with("mod.rs") { file.parent()?.to_owned() } else { file.with_extension("") };
    for word in path.split("::") {
        match word {
            "crate" => module = Path::new(CHECKOUT).join("src"),
            "super" => module = module.parent()?.to_owned(),
            "self" => {}
            _ if file_of(&module.join(word)).is_some() => module.push(word),
            // A `mod.rs` may only pass it on from a file below.
            _ => {
                let forms = ["struct", "enum", "fn", "const", "static", "type", "trait"].map(|kind| [kind, word]);
                let defines = |line: &str| {
                    let words: Vec<&str> = line.split([' ', '(', '<', ':', ';']).take(4).collect();
                    words.windows(2).any(|pair| forms.iter().any(|form| pair == form))
                };
                let below = sources.iter().filter(|(file, _)| file.starts_with(&module));
                let mut candidates = file_of(&module).into_iter().chain(below);
                return candidates
                    .find(|(_, source)| {
                        source.contains(word)
                            && source.lines().filter(|line| !line.starts_with([' ', '/', '}'])).any(defines)
                    })
                    .map(|(file, _)| file);
            }
        }
    }
    file_of(&module).map(|(file, _)| file)
}

#[test]
fn no_files_import_each_other_in_a_circle() {
    let files =
        walkdir::WalkDir::new(Path::new(CHECKOUT).join("src")).into_iter().map(|file| file.unwrap().into_path());
    let read = |file: PathBuf| Some((file.clone(), std::fs::read_to_string(file).ok()?));
    let sources: BTreeMap<_, _> =
        files.filter(|file| file.extension() == Some("rs".as_ref())).filter_map(read).collect();
    let uses = regex::Regex::new(r"(?m)^use ([a-z_:]*::)\{?([^;]*);").unwrap();
    let mut imports: BTreeMap<&PathBuf, BTreeSet<&PathBuf>> = BTreeMap::new();
    for (file, source) in &sources {
        let mut paths = Vec::new();
        for (_, [start, list]) in uses.captures_iter(source).map(|found| found.extract()) {
            paths.extend(
                list.split([',', '}']).filter_map(|item| Some(format!("{start}{}", item.split_whitespace().next()?))),
            );
        }
        // A file calls into its own modules without importing them.
        let modules =
            source.lines().filter_map(|line| line.trim_start_matches("pub ").strip_prefix("mod ")?.strip_suffix(';'));
        let calls = |name: &&str| {
            let names = |word: &str| word.starts_with(&format!("{name}::"));
            let is_apart = |c: char| !c.is_alphanumeric() && !"_:".contains(c);
            source.lines().any(|line| line.starts_with(' ') && line.split(is_apart).any(names))
        };
        paths.extend(modules.filter(calls).map(String::from));
        imports.insert(
            file,
            paths.iter().filter_map(|path| definition(&sources, file, path)).filter(|other| *other != file).collect(),
        );
    }
    // Paths are slow to compare.
    let by_name: BTreeMap<_, _> = imports.iter().map(|(file, others)| (file.as_os_str(), others)).collect();
    let reaches = |start: &PathBuf, goal: &PathBuf| {
        let (mut seen, mut waiting) = (BTreeSet::new(), vec![start.as_os_str()]);
        while let Some(file) = waiting.pop() {
            waiting.extend(by_name[file].iter().map(|other| other.as_os_str()).filter(|&other| seen.insert(other)));
        }
        seen.contains(goal.as_os_str())
    };
    let mut circles = String::new();
    for (file, others) in &imports {
        for other in others.iter().filter(|other| reaches(other, file)) {
            circles += &format!("{} imports {}\n", file.display(), other.display());
        }
    }
    assert!(circles.is_empty(), "these imports go round in a circle:\n{circles}");
}
