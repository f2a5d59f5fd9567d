//! Layouts of lines, and reading inputs by them.

use crate::files::text::pattern;

/// The values of a wider record are data, and never counts or bounds.
pub const WIDEST_HEADER: usize = 6;

pub struct Line<'a> {
    pub text: &'a str,
    pub words: Vec<&'a str>,
    /// How many of its words are numbers.
    pub numbers: usize,
}

static BLANK: Line<'static> = Line { text: "", words: Vec::new(), numbers: 0 };

pub fn is_number(word: &str) -> bool {
    pattern!(r"^(?:0|-?[1-9]\d{0,17}|-?(?:0|[1-9]\d{0,11})\.\d{1,12})$").is_match(word)
}

pub fn split(input: &str) -> Vec<Line<'_>> {
    let each = input.trim_end().lines().map(|line| {
        let words: Vec<&str> = line.split_whitespace().collect();
        Line { text: line.trim(), numbers: words.iter().filter(|word| is_number(word)).count(), words }
    });
    each.collect()
}

impl Line<'_> {
    pub fn is_numeric(&self) -> bool {
        self.numbers == self.words.len()
    }
}

/// An earlier number, by its place in a [`Cursor`]'s scope, plus `offset`.
#[derive(Clone, Copy, PartialEq)]
pub struct Count {
    pub place: usize,
    pub offset: i64,
}

#[derive(Clone, PartialEq)]
pub enum Form {
    /// For each word, whether it is a number.
    Record(Vec<bool>),
    /// So many words, and then as many as the count says.
    List {
        head: usize,
        count: Count,
    },
    /// One word of that length.
    Word(Count),
    /// Several words, of that length with their spaces.
    Phrase(Count),
    /// Any number of numbers.
    Numbers,
    /// A word that decides what follows it.
    Command,
    Text,
}

#[derive(Clone, PartialEq)]
pub enum Extent {
    Count(Count),
    Fixed(usize),
    ToEnd,
    /// Up to this line.
    Sentinel(String),
}

#[derive(Clone, PartialEq)]
pub enum Part {
    Line(Form),
    Loop(Extent, Vec<Part>),
}

/// A place in one input.
#[derive(Clone)]
pub struct Cursor<'a> {
    pub rest: &'a [Line<'a>],
    /// The words read so far that later parts can refer to, if they are integers.
    pub scope: Vec<Option<i64>>,
}

impl Form {
    /// How many of its words join the scope.
    pub fn header(&self) -> usize {
        match self {
            Self::Record(columns) if columns.len() <= WIDEST_HEADER => columns.len(),
            Self::List { head, .. } => *head,
            _ => 0,
        }
    }
}

impl<'a> Cursor<'a> {
    pub fn line(&self) -> &'a Line<'a> {
        self.rest.first().unwrap_or(&BLANK)
    }

    pub fn count(&self, count: Count) -> Option<usize> {
        usize::try_from((*self.scope.get(count.place)?)? + count.offset).ok()
    }

    /// Moves past a part, if it fits. Returns what it leaves unexplained, in rough bits.
    pub fn read(&mut self, part: &Part) -> Option<usize> {
        match part {
            Part::Line(form) => self.read_line(form),
            Part::Loop(extent, body) => self.read_loop(extent, body, &mut |_| {}),
        }
    }

    fn read_line(&mut self, form: &Form) -> Option<usize> {
        let (line, is_absent) = (self.line(), self.rest.is_empty());
        self.rest = self.rest.get(1..).unwrap_or_default();
        self.scope.extend(line.words.get(..form.header())?.iter().map(|word| word.parse::<i32>().ok().map(i64::from)));
        let length = line.words.len();
        match form {
            Form::List { head, count } => (self.count(*count)? + head == length).then_some(0),
            _ if is_absent => None,
            Form::Record(columns) if columns.len() != length => None,
            Form::Record(columns) if line.is_numeric() => Some(3 * columns.iter().filter(|number| !**number).count()),
            Form::Record(columns) => {
                columns.iter().zip(&line.words).all(|(number, word)| !number || is_number(word)).then_some(0)
            }
            Form::Word(count) => (length == 1 && self.count(*count)? == line.text.len()).then_some(0),
            Form::Phrase(count) => (!line.is_numeric() && self.count(*count)? == line.text.len()).then_some(1),
            Form::Numbers => line.is_numeric().then_some(4),
            Form::Command => (1..=WIDEST_HEADER).contains(&length).then_some(5),
            Form::Text => Some(if line.is_numeric() { 12 } else { 6 }),
        }
    }

    /// `visit` sees the start of each round.
    pub fn read_loop(&mut self, extent: &Extent, body: &[Part], visit: &mut impl FnMut(&Self)) -> Option<usize> {
        // A count that is off by one is more often chance than design.
        let is_off = matches!(extent, Extent::Count(count) if count.offset != 0);
        let (mut doubt, outer) = (if is_off { 3 } else { 0 }, self.scope.len());
        for round in 0.. {
            let goes_on = match extent {
                Extent::Count(count) => round < self.count(*count)?,
                Extent::Fixed(rounds) => round < *rounds,
                Extent::ToEnd => !self.rest.is_empty(),
                Extent::Sentinel(mark) => self.rest.first()?.text != mark,
            };
            if !goes_on {
                break;
            }
            let left = self.rest.len();
            visit(self);
            doubt += body.iter().map(|part| self.read(part)).sum::<Option<usize>>()?;
            (self.rest.len() < left).then_some(())?;
            self.scope.truncate(outer);
        }
        Some(match extent {
            Extent::ToEnd => doubt + 4,
            Extent::Sentinel(_) => {
                self.rest = &self.rest[1..];
                doubt + 3
            }
            _ => doubt,
        })
    }
}
