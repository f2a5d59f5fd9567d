//! The explanation of one failed case, with the answer and the output side by side.

use askama::Template;

use crate::compare::window::{self, Row};
use crate::model::{CaseFacts, CaseResult, Diff, Size, listed};

#[derive(Template)]
#[template(path = "failure.html")]
pub struct Failure<'a> {
    case: &'a CaseResult,
    input: &'a str,
    input_size: Size,
    arguments: String,
    files: String,
    pairs: Vec<Pair>,
}

struct Pair {
    differs: bool,
    /// The answer's, then the output's.
    sides: [Option<Line>; 2],
}

struct Line {
    number: u64,
    pieces: Vec<(bool, String)>,
}

impl<'a> Failure<'a> {
    pub fn new(case: &'a CaseResult, input: &'a str, input_bytes: u64) -> Self {
        Self {
            case,
            input,
            input_size: Size(input_bytes),
            arguments: String::new(),
            files: String::new(),
            pairs: case.diff.as_deref().map(side_by_side).unwrap_or_default(),
        }
    }

    pub fn of_case(case: &'a CaseResult, facts: &'a CaseFacts) -> Self {
        let (arguments, files) = (facts.command_line(), listed(&facts.files, 20));
        Self { arguments, files, ..Self::new(case, &facts.input_preview, facts.input_bytes) }
    }

    /// What the program wrote or was told, each under its title.
    fn texts(&self) -> Vec<(&'static str, &str)> {
        let texts = [
            ("Output", &self.case.evidence().output_preview),
            (
                "Interaction: < to the program, > from it, as they came in a second run",
                &self.case.evidence().transcript,
            ),
            ("Standard error", &self.case.evidence().stderr),
        ];
        let present = texts.into_iter().filter_map(|(title, text)| Some((title, text.as_deref()?.trim_end())));
        present.filter(|(_, text)| !text.is_empty()).collect()
    }
}

fn side_by_side(diff: &Diff) -> Vec<Pair> {
    let differs = |row: &Row| row.expected_line.is_none() || row.actual_line.is_none();
    let line = |number: Option<u64>, row: &Row| Some(Line { number: number?, pieces: row.pieces.clone() });
    let mut pairs = Vec::new();
    for rows in window::rows(diff).chunk_by(|a, b| differs(a) == differs(b)) {
        let mut expected = rows.iter().filter_map(|row| line(row.expected_line, row));
        let mut actual = rows.iter().filter_map(|row| line(row.actual_line, row));
        let both = std::iter::repeat_with(|| [expected.next(), actual.next()]);
        let both = both.take_while(|sides| sides.iter().any(Option::is_some));
        pairs.extend(both.map(|sides| Pair { differs: differs(&rows[0]), sides }));
    }
    pairs
}
