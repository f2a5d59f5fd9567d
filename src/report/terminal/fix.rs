//! A program's fix, as a diff.

use std::io::{self, Write};

use crate::files::text;
use crate::model::{SubmissionResult, Unfixed, counted};
use crate::report::style::{BAD, BOLD, DIM, GOOD, paint};

pub fn write(submission: &SubmissionResult, names: &str, out: &mut dyn Write) -> io::Result<()> {
    let Some(fix) = &submission.fix else {
        return match submission.unfixed {
            Some(Unfixed::NotFound) => {
                writeln!(out, "No fix of up to three edits was found for {}.\n", paint(BOLD, names))
            }
            Some(Unfixed::Language) => {
                writeln!(
                    out,
                    "--fix cannot edit {}: it takes C, C++, Python and Java, in sources of up to about 300 lines, but no C++ for LeetCode.\n",
                    paint(BOLD, names)
                )
            }
            Some(Unfixed::Unprovable) | None => Ok(()),
        };
    };
    let proof = format!(
        "(it then passes every case, and agrees with the reference on {})",
        counted(fix.checked_inputs, "generated input")
    );
    writeln!(out, "{} {} {}", paint(GOOD.bold(), "FIX"), paint(BOLD, names), paint(DIM, proof))?;
    for edit in &fix.edits {
        writeln!(out, "  {}: {}", paint(BOLD, edit.place()), edit.kind)?;
        let lines = |sign: char, style, text: &'_ str| {
            Vec::from_iter(text.lines().map(|line| (sign, style, line.replace('\t', "    "))))
        };
        let lines = [lines('-', BAD, &edit.before), lines('+', GOOD, &edit.after)].concat();
        let margin = lines.iter().map(|(.., line)| line.len() - line.trim_start_matches(' ').len()).min().unwrap_or(0);
        for (sign, style, line) in lines {
            writeln!(out, "  {}", paint(style, format!("{sign} {}", text::clip(&line.as_bytes()[margin..], 200))))?;
        }
    }
    writeln!(out)
}
