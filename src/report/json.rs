//! The results file.

use std::io::{self, Write};
use std::path::Path;

use crate::analyse::arithmetic;
use crate::files::text;
use crate::grade::Grade;
use crate::model::{Error, IoContext, Result, Results, SCHEMA};

pub fn write(results: &Results, _: &[Grade<'_>], out: &mut dyn Write) -> io::Result<()> {
    serde_json::to_writer_pretty(&mut *out, results)?;
    writeln!(out)
}

pub fn read(path: &Path) -> Result<Results> {
    #[derive(serde::Deserialize)]
    struct Version {
        schema: u32,
    }
    const WANTED: &str = "give a file that --json of run, grade or verify wrote";
    let bytes = std::fs::read(path).cannot("read it", path);
    let bytes = bytes.map_err(|error| if path.is_file() { error } else { error.fix(WANTED) })?;
    let text = text::decode(&bytes);
    let unreadable = |error| Error::at(path, format!("is not a results file: {error}")).fix(WANTED);
    let Version { schema } = serde_json::from_str(&text).map_err(unreadable)?;
    if schema > SCHEMA {
        let cause = format!("has results schema {schema}, which is newer than the {SCHEMA} that this ojgrade reads");
        return Err(Error::at(path, cause).fix("upgrade ojgrade"));
    }
    let results: Results = serde_json::from_str(&text).map_err(unreadable)?;
    match results.contradiction().or_else(|| arithmetic::miscount(&results)) {
        Some(what) => Err(Error::at(path, format!("is damaged: {what}"))
            .fix("write it again with --json; to change a grade, use --marks")),
        None => Ok(results),
    }
}

#[cfg(test)]
mod tests {
    use schemars::generate::SchemaSettings;
    use schemars::transform::RecursiveTransform;
    use serde_json::Value;

    use crate::model::Results;

    /// A field with a default came after the first release, so older files lack it.
    fn allow_for_older_files(schema: &mut schemars::Schema) {
        let fields = schema.get("properties").cloned().unwrap_or_default();
        if let Some(Value::Array(required)) = schema.get_mut("required") {
            required.retain(|name| fields[name.as_str().unwrap()].get("default").is_none());
        }
        schema.remove("default");
        // Formats such as `uint64` are no part of JSON Schema, and strict validators refuse them.
        schema.remove("format");
    }

    #[test]
    fn the_published_schema_is_that_of_the_types() {
        let settings = SchemaSettings::draft2020_12().for_serialize();
        let generator = settings.with_transform(RecursiveTransform(allow_for_older_files)).into_generator();
        let mut schema = generator.into_root_schema_for::<Results>();
        schema.insert("title".into(), "ojgrade results".into());
        let derived = serde_json::to_string_pretty(&schema).unwrap() + "\n";
        let path = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/results.schema.json");
        if std::env::var_os("UPDATE_SCHEMA").is_some() {
            std::fs::write(path, &derived).unwrap();
        }
        let published = std::fs::read_to_string(path).unwrap();
        assert!(published == derived, "{path} is out of date: run `UPDATE_SCHEMA=1 cargo test --bin ojgrade schema`");
    }
}
