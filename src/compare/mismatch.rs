//! What a comparison finds.

use std::path::Path;

use crate::model::Diff;

/// How an output differs from the answer.
#[derive(Debug)]
pub struct Mismatch {
    /// The line of the output that `complaint` is about, if it is about one.
    pub line: Option<u64>,
    pub complaint: String,
    pub diff: Option<Diff>,
}

impl Mismatch {
    /// `file` is the written file that was compared, if it was not the output. A bare line would read as the source's.
    pub fn message(&self, file: Option<&Path>) -> String {
        let place = match (file.map(Path::display), self.line) {
            (Some(file), Some(line)) => format!("{file}: line {line}: "),
            (Some(file), None) => format!("{file}: "),
            (None, Some(line)) => format!("output line {line}: "),
            (None, None) => String::new(),
        };
        place + &self.complaint
    }
}
