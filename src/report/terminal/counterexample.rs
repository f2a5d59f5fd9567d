//! Shows the small input on which a program fails.

use std::io::{self, Write};

use super::failure::{clipped, section, write_evidence};
use crate::model::{Counterexample, Size, Start};
use crate::report::style::{self, DOUBT, paint};

const LINES: usize = 30;

pub fn write(example: &Counterexample, out: &mut dyn Write) -> io::Result<()> {
    let (verdict, size) = (example.result.verdict, Size(example.start_bytes));
    let start = match &example.start {
        Start::Generated => "a generated one".to_owned(),
        Start::Case(name) => name.to_string(),
        Start::File(name) => name.clone(),
    };
    let history = match (example.shrunk, example.minimal) {
        (true, true) => format!("shrunk from {start} of {size}"),
        (true, false) => format!("shrunk from {start} of {size}, as far as time allowed"),
        (false, true) => format!("from {start}; it shrinks no further"),
        (false, false) => format!("{start}, not shrunk"),
    };
    writeln!(
        out,
        "{} on this input {}",
        paint(style::of_verdict(verdict).bold(), verdict),
        paint(style::DIM, format!("({history})"))
    )?;
    if !example.valid {
        writeln!(
            out,
            "  {}",
            paint(DOUBT, "The input is unchecked and may not be valid: the problem has no grammar or validator.")
        )?;
    }
    let mut input = clipped(&example.input, LINES);
    if example.input.ends_with('…') || example.input.lines().count() > LINES {
        input.push(paint(style::DIM, format!("({} in all)", Size(example.input_bytes))));
    }
    section("input", input, out)?;
    section("answer", clipped(&example.expected, LINES), out)?;
    section("fault", clipped(example.result.message.as_deref().unwrap_or_default(), LINES), out)?;
    write_evidence(&example.result, out)?;
    writeln!(out)
}
