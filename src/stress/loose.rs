//! Shrinking without a grammar: guesses at an input's structure from its lines and words, and leaves it to the
//! validator to turn down the wrong guesses.

use std::ops::Range;

use super::subject::Subject;
use crate::files::text;
use crate::grammar::{steps_towards, stretches};

/// A number on a line with more words than this is taken for data, not for a count.
const MOST_WORDS_BESIDE_A_COUNT: usize = 4;

type Line = Vec<Vec<u8>>;

pub struct Loose {
    text: Vec<u8>,
    lines: Vec<Line>,
}

#[derive(Clone)]
pub enum Step {
    /// Lowers the count at this line and word, and drops these of the elements that it may count: words or characters
    /// of the lines below that have just so many, or lines from `rows_from` on, or both.
    Drop {
        at: (usize, usize),
        elements: Range<usize>,
        columns: bool,
        rows_from: Option<usize>,
    },
    Lines(Range<usize>),
    /// Without its first test, a file that starts with their number.
    Tests(Range<usize>),
    Words(usize, Range<usize>),
    Characters((usize, usize), Range<usize>),
    /// Changes a number: at one place, or wherever it stands.
    Lower {
        at: Option<(usize, usize)>,
        from: i128,
        to: i128,
    },
}

fn number(word: &[u8]) -> Option<i128> {
    std::str::from_utf8(word).ok()?.parse::<i64>().ok().map(i128::from)
}

impl Loose {
    pub fn new(text: &[u8]) -> Self {
        let words = |line: &[u8]| {
            line.split(|&byte| byte == b' ').filter(|word| !word.is_empty()).map(<[u8]>::to_vec).collect()
        };
        Self {
            text: text.to_vec(),
            lines: text.strip_suffix(b"\n").unwrap_or(text).split(|&byte| byte == b'\n').map(words).collect(),
        }
    }

    fn words(&self) -> impl Iterator<Item = ((usize, usize), &[u8])> {
        self.lines
            .iter()
            .enumerate()
            .flat_map(|(row, line)| line.iter().enumerate().map(move |(column, word)| ((row, column), word.as_slice())))
    }

    fn drops(&self) -> impl Iterator<Item = Step> {
        let counts = self.words().filter(|((row, _), _)| self.lines[*row].len() <= MOST_WORDS_BESIDE_A_COUNT);
        let counts = counts.filter_map(|(at, word)| {
            Some((at, usize::try_from(number(word)?).ok().filter(|&count| count <= self.text.len())?))
        });
        counts.flat_map(move |(at, count)| {
            // Its rows may follow it at once, or end the input, and be one fewer, as the edges of a tree are.
            let starts = [Some(at.0 + 1), self.lines.len().checked_sub(count).filter(|&start| start > at.0 + 1)];
            let starts: Vec<usize> =
                starts.into_iter().flatten().filter(|start| start + count <= self.lines.len() + 1).collect();
            let ways: Vec<_> = [(true, None)]
                .into_iter()
                .chain(starts.into_iter().flat_map(|start| [(false, Some(start)), (true, Some(start))]))
                .collect();
            stretches(count, count).flat_map(move |elements| {
                ways.clone().into_iter().map(move |(columns, rows_from)| Step::Drop {
                    at,
                    elements: elements.clone(),
                    columns,
                    rows_from,
                })
            })
        })
    }

    fn weight(&self) -> (usize, u128) {
        (self.text.len(), self.words().filter_map(|(_, word)| number(word)).map(i128::unsigned_abs).sum())
    }
}

impl Subject for Loose {
    type Step = Step;
    const PASSES: usize = 3;

    fn input(&self) -> &[u8] {
        &self.text
    }

    fn steps(&self, pass: usize) -> impl Iterator<Item = Step> + Send {
        const LONGEST_TEST: usize = 12;
        let count = self.lines.len();
        let steps: Box<dyn Iterator<Item = Step> + Send> = match pass {
            0 => Box::new(self.drops().chain((1..count).flat_map(move |start| {
                (start + 1..=count.min(start + LONGEST_TEST)).map(move |end| Step::Tests(start..end))
            }))),
            1 => {
                let words = self.lines.iter().enumerate().flat_map(|(row, line)| {
                    stretches(line.len(), line.len()).map(move |words| Step::Words(row, words))
                });
                let texts = self.words().filter(|(_, word)| number(word).is_none());
                let characters = texts.flat_map(|(at, word)| {
                    let own = text::characters(word);
                    stretches(own.len(), own.len()).filter_map(move |dropped| {
                        let dropped = own.get(dropped)?;
                        Some(Step::Characters(at, dropped.first()?.start..dropped.last()?.end))
                    })
                });
                Box::new(stretches(count, count).map(Step::Lines).chain(words).chain(characters))
            }
            _ => {
                let numbers = self.words().filter_map(|(at, word)| Some((at, number(word)?)));
                let lower = |(at, from): (_, i128)| {
                    [None, Some(at)].into_iter().flat_map(move |at| {
                        [0, from.signum()].into_iter().chain(steps_towards(from, 0)).map(move |to| Step::Lower {
                            at,
                            from,
                            to,
                        })
                    })
                };
                Box::new(numbers.flat_map(lower))
            }
        };
        steps
    }

    fn after(&self, step: &Step) -> Option<Self> {
        let mut lines = self.lines.clone();
        let lower_by = |word: &mut Vec<u8>, by: usize| {
            number(word)
                .map(|count| std::mem::replace(word, (count - by as i128).to_string().into_bytes()))
                .and_then(|old| number(&old))
        };
        match step.clone() {
            Step::Drop { at: (row, column), elements, columns, rows_from } => {
                let count = usize::try_from(lower_by(&mut lines[row][column], elements.len())?).ok()?;
                let end = rows_from.map_or(lines.len(), |start| (start + count).min(lines.len()));
                for line in lines[row + 1..end].iter_mut().filter(|_| columns) {
                    match line.as_mut_slice() {
                        words if words.len() == count => drop(line.drain(elements.clone())),
                        [word] => {
                            let own = text::characters(word);
                            if let Some([first, .., last] | [first @ last]) =
                                own.get(elements.clone()).filter(|_| own.len() == count)
                            {
                                word.drain(first.start..last.end);
                            }
                        }
                        _ => {}
                    }
                }
                if let Some(start) = rows_from {
                    lines.drain((start + elements.start).min(end)..(start + elements.end).min(end));
                }
            }
            Step::Lines(rows) => drop(lines.drain(rows)),
            Step::Tests(rows) => {
                lower_by(lines[0].first_mut()?, 1)?;
                lines.drain(rows);
            }
            Step::Words(row, words) => drop(lines[row].drain(words)),
            Step::Characters((row, column), bytes) => drop(lines[row][column].drain(bytes)),
            Step::Lower { at, from, to } => {
                let places =
                    self.words().filter(|(place, word)| at.is_none_or(|at| at == *place) && number(word) == Some(from));
                places.for_each(|((row, column), _)| lines[row][column] = to.to_string().into_bytes());
            }
        }
        let text: Vec<u8> = lines.iter().flat_map(|line| line.join(&b' ').into_iter().chain(*b"\n")).collect();
        Some(Self::new(&text)).filter(|smaller| smaller.weight() < self.weight())
    }
}
