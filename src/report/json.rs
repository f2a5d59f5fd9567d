//! The results file.

use std::io::{self, Write};

use super::Options;
use crate::model::Results;

pub fn write(results: &Results, _: &Options, out: &mut dyn Write) -> io::Result<()> {
    serde_json::to_writer_pretty(&mut *out, results)?;
    writeln!(out)
}
