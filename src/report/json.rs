//! The results file.

use std::io::{self, Write};
use std::path::Path;

use super::Options;
use crate::files::text;
use crate::model::{Error, IoContext, Result, Results, SCHEMA};

pub fn write(results: &Results, _: &Options, out: &mut dyn Write) -> io::Result<()> {
    serde_json::to_writer_pretty(&mut *out, results)?;
    writeln!(out)
}

pub fn read(path: &Path) -> Result<Results> {
    #[derive(serde::Deserialize)]
    struct Version {
        schema: u32,
    }
    let bytes = std::fs::read(path).cannot("read it", path)?;
    let text = text::decode(&bytes);
    let unreadable = |error| {
        Error::at(path, format!("is not a results file: {error}"))
            .fix("give a file that --json of run, grade or verify wrote")
    };
    let Version { schema } = serde_json::from_str(&text).map_err(unreadable)?;
    if schema > SCHEMA {
        let cause = format!("has results schema {schema}, which is newer than the {SCHEMA} that this ojgrade reads");
        return Err(Error::at(path, cause).fix("upgrade ojgrade"));
    }
    let results: Results = serde_json::from_str(&text).map_err(unreadable)?;
    match results.contradiction() {
        Some(what) => Err(Error::at(path, format!("is damaged: {what}")).fix("write it again with --json")),
        None => Ok(results),
    }
}
