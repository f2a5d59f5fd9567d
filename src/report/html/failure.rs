//! The explanation of one failed case, with the answer and the output side by side.

use askama::Template;

use super::page::Reader;
use crate::compare::window::{self, Row};
use crate::model::{CaseFacts, CaseResult, Diff, Size, Verdict, listed};

#[derive(Template)]
#[template(path = "failure.html")]
pub struct Failure<'a> {
    case: &'a CaseResult,
    reader: Reader,
    input: &'a str,
    /// Where `input` is only the start.
    whole_input: Option<&'a str>,
    pub input_size: Size,
    /// It is a case that students may be given.
    is_public: bool,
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
    pub fn new(case: &'a CaseResult, input: &'a str, input_bytes: u64, reader: Reader) -> Self {
        Self {
            case,
            reader,
            input,
            whole_input: None,
            input_size: Size(input_bytes),
            is_public: false,
            arguments: String::new(),
            files: String::new(),
            pairs: case.diff.as_deref().map(side_by_side).unwrap_or_default(),
        }
    }

    pub fn of_case(case: &'a CaseResult, facts: &'a CaseFacts, reader: Reader) -> Self {
        let (arguments, files) = (facts.command_line(), listed(&facts.extras().files, 20));
        let whole_input = facts.extras().public_input.as_deref();
        Self {
            arguments,
            files,
            whole_input,
            is_public: facts.public,
            ..Self::new(case, &facts.input_preview, facts.input_bytes, reader)
        }
    }

    /// Does so if it fits in so many bytes, and tells how many it takes.
    pub fn show_whole_input(&mut self, room: usize) -> usize {
        let Some(whole) = self.whole_input.filter(|whole| whole.len() <= room) else { return 0 };
        self.input = whole;
        whole.len()
    }

    fn is_input_cut(&self) -> bool {
        self.input.ends_with('…') && (self.input.len() as u64) < self.input_size.0
    }

    pub fn message(&self) -> &'a str {
        match self.case.verdict {
            Verdict::Ac => "It passes by luck, and may fail on another machine or input.",
            verdict if self.reader == Reader::Student => self.case.told_to_students().unwrap_or(verdict.meaning()),
            verdict => self.case.message.as_deref().unwrap_or(verdict.meaning()),
        }
    }

    pub fn hint(&self) -> Option<&'a str> {
        self.case.hint_beside_cause()
    }

    /// What the program wrote or was told, each under its title.
    fn texts(&self) -> Vec<(&'static str, &str)> {
        let output = match self.case.verdict {
            Verdict::Re => "What it had printed before it crashed",
            Verdict::Tle | Verdict::Mle | Verdict::Ole => "What it had printed before it was stopped",
            _ => "Output",
        };
        let texts = [
            (output, &self.case.evidence().output_preview),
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
