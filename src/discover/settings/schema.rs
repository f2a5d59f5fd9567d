//! Derives the JSON Schemas of problem.toml and ojgrade.toml in docs/. A key's doc comment is its description there.

use std::borrow::Cow;
use std::collections::BTreeSet;

use schemars::generate::SchemaSettings;
use schemars::transform::RecursiveTransform;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde_json::Value;

use super::Settings;
use super::case_tables::Name;
use super::values::{Amount, Arguments, Charset, Status, Words, Written};
use crate::discover::{config, extend};
use crate::model::{Size, TimeLimit};

/// These values are read by hand, so their shapes cannot be derived.
macro_rules! shapes {
    ($($value:ty => $shape:tt,)*) => {$(
        impl JsonSchema for $value {
            fn schema_name() -> Cow<'static, str> {
                stringify!($value).into()
            }

            fn json_schema(_: &mut SchemaGenerator) -> Schema {
                json_schema!($shape)
            }
        }
    )*};
}

shapes! {
    Written<TimeLimit> => { "type": "string", "examples": ["2s", "500ms", "3x"] },
    Written<Size> => { "type": "string", "examples": ["256MiB", "1GiB"] },
    Written<Charset> => { "type": ["string", "integer"], "examples": ["gbk", "cp949", "cp1251", "shift_jis"] },
    Amount => { "type": "number", "minimum": 0 },
    Name => { "type": ["string", "number"] },
    Words => { "type": ["array", "string", "integer"], "items": { "type": ["string", "integer"] } },
    Arguments => { "type": "array", "items": { "type": ["string", "integer"] } },
    Status => { "anyOf": [{ "type": "integer", "minimum": 0, "maximum": 255 }, { "const": "any" }] },
}

/// TOML has no null, so an optional key is only one that may be left out.
fn for_toml(schema: &mut Schema) {
    for list in ["type", "enum", "anyOf"] {
        if let Some(Value::Array(items)) = schema.get_mut(list) {
            items.retain(|item| !item.is_null() && item != "null" && item["type"] != "null");
        }
    }
    if let Some(Value::Array(types)) = schema.get("type")
        && let [only] = types.as_slice()
    {
        schema.insert("type".into(), only.clone());
    }
    // The lines of a doc comment are one paragraph.
    if let Some(Value::String(text)) = schema.get_mut("description") {
        *text = text.replace('\n', " ");
    }
    // The descriptions give the defaults. Formats such as `uint32` are no part of JSON Schema.
    schema.remove("default");
    schema.remove("format");
}

fn assert_published<T: JsonSchema>(stem: &str, description: &str) {
    // Editors' TOML support knows no later draft.
    let settings = SchemaSettings::draft07().with(|settings| settings.inline_subschemas = true);
    let mut schema = settings.with_transform(RecursiveTransform(for_toml)).into_generator().into_root_schema_for::<T>();
    schema.insert("title".into(), format!("{stem}.toml").into());
    schema.insert("description".into(), description.into());
    let derived = serde_json::to_string_pretty(&schema).unwrap() + "\n";
    let path = format!("{}/docs/{stem}.schema.json", env!("CARGO_MANIFEST_DIR"));
    if std::env::var_os("UPDATE_SCHEMA").is_some() {
        std::fs::write(&path, &derived).unwrap();
    }
    let published = std::fs::read_to_string(&path).unwrap();
    assert!(published == derived, "{path} is out of date: run `UPDATE_SCHEMA=1 cargo test --bin ojgrade schema`");
}

#[test]
fn the_published_schemas_are_those_of_the_types() {
    assert_published::<Settings>("problem", "The settings of one problem for ojgrade.");
    assert_published::<config::File>("ojgrade", "The settings of a whole workspace for ojgrade.");
}

/// The keys below `schema` that take any text, written as `extend` lists them.
fn texts(schema: &Value, key: &str, found: &mut Vec<String>) {
    let takes_text =
        schema["type"] == "string" || schema["type"].as_array().is_some_and(|all| all.contains(&"string".into()));
    if takes_text && schema.get("enum").or(schema.get("const")).is_none() {
        found.push(key.trim_start_matches('.').to_owned());
    }
    let choices = ["anyOf", "oneOf", "allOf"].into_iter().filter_map(|list| schema[list].as_array()).flatten();
    choices.chain(schema.get("items")).for_each(|inner| texts(inner, key, found));
    let named = schema["properties"].as_object().into_iter().flatten().map(|(name, inner)| (name.as_str(), inner));
    for (name, inner) in named.chain(schema.get("additionalProperties").map(|inner| ("*", inner))) {
        texts(inner, &format!("{key}.{name}"), found);
    }
}

#[test]
fn extend_knows_of_every_key_in_the_schema_whether_it_holds_a_path() {
    // These hold no path from the file's folder, are never taken over, or have their own treatment there.
    const OTHERS: &str = "
        class.marks class.name defaults.aliases defaults.args defaults.build defaults.case.args defaults.case.input
        defaults.case.label defaults.case.name defaults.case.output defaults.case.returns defaults.case.stderr
        defaults.check.command defaults.check.forbid defaults.check.name defaults.check.require
        defaults.compare.checker_args defaults.compare.extract defaults.encoding defaults.group.name
        defaults.group.requires defaults.input_file defaults.memory_limit defaults.output_file defaults.output_limit
        defaults.public defaults.run defaults.submit defaults.suite.build defaults.suite.command defaults.suite.name
        defaults.suite.submitted defaults.suite.tests.class defaults.suite.tests.name defaults.suite.tests.selector
        defaults.time_limit defaults.title exclude extend language.*.build language.*.companions language.*.crash
        language.*.environment.* language.*.extensions language.*.extra_memory language.*.family language.*.flags
        language.*.install language.*.last_resort language.*.needs language.*.out_of_memory language.*.run
        language.*.uncaught language.*.version late.due late.grace late.zone override.file override.problem
        override.student";
    let (schema, mut keys) = (include_str!("../../../docs/ojgrade.schema.json"), Vec::new());
    texts(&serde_json::from_str(schema).unwrap(), "", &mut keys);
    // A problem's languages have the same keys, and refuse `paths`.
    keys.retain(|key| !key.starts_with("defaults.language."));
    let known = BTreeSet::from_iter(OTHERS.split_whitespace().chain(extend::PATHS));
    let keys = BTreeSet::from_iter(keys.iter().map(String::as_str));
    let odd = Vec::from_iter(keys.symmetric_difference(&known));
    assert!(odd.is_empty(), "each key belongs in `extend::PATHS` or in `OTHERS`, and nothing else does: {odd:?}");
}
