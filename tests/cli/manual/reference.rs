//! docs/reference.md has every key and flag and no other, and the schemas accept the TOML that ojgrade does.

use std::collections::BTreeSet;

use regex::Regex;
use serde_json::Value;

use super::{fence, files, pages, read};
use crate::lab::Lab;

/// The text below a heading of the reference, up to the next one of any level.
fn section(heading: &str) -> String {
    let page = read("docs/reference.md");
    let found = page.split("\n##").find(|text| text.lines().next().unwrap().trim_matches(['#', ' ', '`']) == heading);
    found.unwrap_or_else(|| panic!("docs/reference.md has no heading {heading}")).to_owned()
}

fn matches(pattern: &str, text: &str) -> BTreeSet<String> {
    Regex::new(pattern).unwrap().captures_iter(text).map(|found| found[1].to_owned()).collect()
}

fn schema(stem: &str) -> Value {
    serde_json::from_str(&read(format!("docs/{stem}.schema.json"))).unwrap()
}

/// `path` is that of the table in TOML, with a dot at its end.
fn assert_keys_are_listed(table: &Value, path: &str, heading: &str) {
    let (listed, mut plain) = (matches(r"(?m)^\| `(\w+)` \|", &section(heading)), BTreeSet::new());
    for (key, value) in table["properties"].as_object().unwrap() {
        assert!(value["description"].is_string(), "{path}{key} has no doc comment");
        let inner = [
            (value, format!("[{path}{key}]")),
            (&value["items"], format!("[[{path}{key}]]")),
            (&value["additionalProperties"], format!("[{path}{key}.NAME]")),
        ];
        // `[defaults]` holds the keys of problem.toml.
        let inner = inner.iter().find(|(table, _)| table["properties"].is_object() && key != "defaults");
        inner.inspect(|(table, heading)| assert_keys_are_listed(table, &format!("{path}{key}."), heading));
        plain.extend((inner.is_none() || listed.contains(key)).then(|| key.clone()));
    }
    assert_eq!(listed, plain, "the keys under {heading} in docs/reference.md are not those of the schema");
}

#[test]
fn the_reference_lists_exactly_the_keys() {
    for stem in ["problem", "ojgrade"] {
        assert_keys_are_listed(&schema(stem), "", &format!("{stem}.toml"));
    }
}

#[test]
fn the_reference_lists_exactly_the_commands_and_their_flags() {
    let lab = Lab::new();
    let commands = matches(r"(?m)^  ([a-z]+)  ", &lab.run(&["--help"]).exits(0).stdout.replace("  help ", ""));
    assert_eq!(matches(r"(?m)^### `ojgrade (\w+)`", &read("docs/reference.md")), commands);
    assert!(commands.len() > 10);
    for command in commands {
        let mut text = section(&format!("ojgrade {command}"));
        for group in matches(r"\(#(\w+)-flags\)", &text) {
            text += &section(&format!("{}{} flags", group[..1].to_uppercase(), &group[1..]));
        }
        let listed = matches(r"(?m)^\| `((?:-\w`, `)?--[\w-]+)", &text);
        let mut real = matches(r"(?m)^ {2,6}((?:-\w, )?--[\w-]+)", &lab.run(&[&command, "--help"]).exits(0).stdout);
        real.remove("-h, --help");
        let listed = BTreeSet::from_iter(listed.iter().map(|flag| flag.replace('`', "")));
        assert_eq!(listed, real, "the flags of `{command}` in docs/reference.md are not those of its --help");
    }
}

/// Gives a check of a text against the schema of that name.
fn validator(stem: &str) -> impl Fn(&str) -> Result<(), String> + use<> {
    let (mut schemas, mut compiler) = (boon::Schemas::new(), boon::Compiler::new());
    compiler.add_resource("urn:settings", schema(stem)).unwrap();
    let index = compiler.compile("urn:settings", &mut schemas).unwrap();
    move |text| {
        let table: toml::Table = toml::from_str(text).map_err(|error| error.to_string())?;
        schemas.validate(&serde_json::to_value(table).unwrap(), index).map_err(|error| format!("{error:#}"))
    }
}

#[test]
fn the_schemas_accept_the_projects_toml_and_refuse_mistakes() {
    let (problem, workspace) = (validator("problem"), validator("ojgrade"));
    let mut checked = 0;
    for file in files(&["cases", "examples", "tests"]) {
        let result = match file.file_name().unwrap().to_str().unwrap() {
            "problem.toml" => problem(&read(&file)),
            "ojgrade.toml" => workspace(&read(&file)),
            _ => continue,
        };
        result.unwrap_or_else(|error| panic!("{}: {error}", file.display()));
        checked += 1;
    }
    for page in pages() {
        for block in fence().captures_iter(&read(&page)).filter(|block| &block[1] == "toml") {
            let result = problem(&block[3]).or_else(|first| workspace(&block[3]).map_err(|second| first + &second));
            result.unwrap_or_else(|error| panic!("{}: {error}", page.display()));
            checked += 1;
        }
    }
    assert!(checked > 40, "only {checked} were found");
    for file in ["c/mod.rs", "jvm/mod.rs", "python/mod.rs", "go.rs"] {
        let source = read(format!("src/language/{file}"));
        let rows = source.split_once("ROWS: &str = r#\"").unwrap().1.split_once("\"#;").unwrap().0;
        workspace(&rows.replace("\n[", "\n[language.")).unwrap();
    }
    for wrong in ["time_limt = '1s'", "time_limit = 1", "status = 256", "[compare]\nmode = 'token'", "[[case]]"] {
        assert!(problem(wrong).is_err() && workspace(&format!("[defaults]\n{wrong}")).is_err(), "{wrong}");
    }
    assert!(workspace("[late]\ndue = '2026-03-02'\npenalty = 101").is_err());
}
