//! The explanation of one failed case, with the answer and the output side by side.

use askama::Template;

use crate::compare::window::{self, Row};
use crate::model::{Diff, Verdict, listed};
use crate::report::view::RunView;

#[derive(Template)]
#[template(path = "failure.html")]
pub struct Failure<'a> {
    pub run: &'a RunView<'a>,
    input: &'a str,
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
    pub fn new(run: &'a RunView<'a>) -> Self {
        let pairs = run.diff.map(side_by_side).unwrap_or_default();
        Self { run, input: run.input, files: listed(run.files, 20), pairs }
    }

    /// Does so if it fits in so many bytes, and tells how many it takes.
    pub fn show_whole_input(&mut self, room: usize) -> usize {
        let Some(whole) = self.run.longer_input.filter(|whole| whole.len() <= room) else { return 0 };
        self.input = whole;
        whole.len()
    }

    pub fn typed_input(&self) -> String {
        let plain = || if self.input.is_empty() { "(no input)" } else { self.input }.to_owned();
        crate::report::view::spelt_out(self.input).unwrap_or_else(plain)
    }

    fn is_input_cut(&self) -> bool {
        self.input.ends_with('…') && (self.input.len() as u64) < self.run.input_size.0
    }

    /// What the program wrote or was told, each under its title.
    fn texts(&self) -> Vec<(&'static str, &str)> {
        let output = match self.run.verdict {
            Verdict::Re => "What it had printed before it crashed",
            Verdict::Tle | Verdict::Mle | Verdict::Ole => "What it had printed before it was stopped",
            _ => "Output",
        };
        let texts = [
            (output, self.run.output),
            ("The conversation, as your terminal would show it", self.run.screen),
            ("Interaction: < to the program, > from it, as they came in a second run", self.run.transcript),
            ("Standard error", self.run.stderr),
        ];
        let present = texts.into_iter().filter_map(|(title, text)| Some((title, text?.trim_end())));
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
