//! Searches for the layout of lines that says the most about the inputs in the fewest words.

use std::collections::HashMap;

use super::lines::{Count, Cursor, Extent, Form, Line, Part, WIDEST_HEADER, is_number};

/// At the top, in a loop, and in a loop in that: the most parts, and how many guesses are carried on from each.
const LEVELS: [(usize, usize); 3] = [(12, 8), (5, 6), (2, 4)];
/// The search reads the smallest inputs, up to so many lines. The others only confirm what it finds.
const SEARCHED_LINES: usize = 1500;
/// It stops when it has read so many lines.
const MOST_WORK: usize = 5_000_000;
/// Up to so many lines that every input has may each mean something else.
const MOST_SEPARATE: usize = 6;

#[derive(Clone)]
struct Guess<'a> {
    parts: Vec<Part>,
    cursors: Vec<Cursor<'a>>,
    /// In tenths of a bit, for the layout itself and for what it leaves unexplained.
    cost: usize,
}

struct Search<'a> {
    all: Vec<Cursor<'a>>,
    best: Option<Guess<'a>>,
    work: usize,
}

/// `inputs` has the smallest first.
pub fn find<'a>(inputs: &'a [Vec<Line<'a>>]) -> Option<Vec<Part>> {
    let all: Vec<Cursor<'a>> = inputs.iter().map(|rest| Cursor { rest, scope: Vec::new() }).collect();
    let totals = all.iter().scan(0, |total, cursor| Some(std::mem::replace(total, *total + cursor.rest.len())));
    let searched = all[..totals.take_while(|before| *before < SEARCHED_LINES).count()].to_vec();
    let mut search = Search { all, best: None, work: 0 };
    search.guesses(searched, 0);
    search.best.map(|best| best.parts)
}

impl<'a> Search<'a> {
    /// The likeliest ways in which the inputs go on from `cursors`.
    fn guesses(&mut self, cursors: Vec<Cursor<'a>>, depth: usize) -> Vec<Vec<Part>> {
        let Some(&(most_parts, carried)) = LEVELS.get(depth) else { return Vec::new() };
        let (mut open, mut found) = (vec![Guess { parts: Vec::new(), cursors, cost: 0 }], Vec::new());
        for _ in 0..most_parts {
            let mut longer = Vec::new();
            for guess in &open {
                let parts = self.next_parts(&guess.cursors, depth);
                longer.extend(parts.into_iter().filter_map(|part| self.after(guess, part)));
            }
            if depth == 0 {
                longer.iter().for_each(|guess| self.consider(guess));
                longer.retain(|guess| guess.left() > 0 && self.best.as_ref().is_none_or(|best| guess.cost < best.cost));
            }
            longer.sort_by_key(|guess| guess.cost + 30 * guess.left());
            longer.truncate(carried);
            found.extend(longer.iter().map(|guess| guess.parts.clone()));
            open = longer;
        }
        found
    }

    fn consider(&mut self, guess: &Guess<'a>) {
        let reads = |cursor: &Cursor<'_>| {
            let mut cursor = cursor.clone();
            guess.parts.iter().all(|part| cursor.read(part).is_some()) && cursor.rest.is_empty()
        };
        if guess.left() == 0
            && self.best.as_ref().is_none_or(|best| guess.cost < best.cost)
            && self.all.iter().all(reads)
        {
            self.best = Some(guess.clone());
        }
    }

    fn after(&mut self, guess: &Guess<'a>, part: Part) -> Option<Guess<'a>> {
        let (mut cursors, mut cost) = (Vec::new(), guess.cost + cost_of(&part));
        for start in guess.cursors.iter().take_while(|_| self.work < MOST_WORK) {
            let mut cursor = start.clone();
            cost += 10 * cursor.read(&part)?;
            cursors.push(cursor);
        }
        let longer = Guess { parts: guess.parts.iter().cloned().chain([part]).collect(), cursors, cost };
        self.work += guess.left() - longer.left();
        (longer.cursors.len() == guess.cursors.len()).then_some(longer)
    }

    fn next_parts(&mut self, cursors: &[Cursor<'a>], depth: usize) -> Vec<Part> {
        let Some(first) = cursors.first().filter(|_| self.work < MOST_WORK) else { return Vec::new() };
        let mut parts: Vec<Part> = forms(cursors).into_iter().map(Part::Line).collect();
        let mut extents: Vec<Extent> = counts(first.scope.len()).map(Extent::Count).collect();
        if depth == 0 {
            let lines = first.rest.len();
            if cursors.iter().any(|cursor| cursor.rest.len() != lines) {
                // Where the first line counts the others, a last line that they share is chance.
                let is_open = !self
                    .all
                    .iter()
                    .all(|input| input.line().text.parse::<usize>().ok() == input.rest.len().checked_sub(1));
                extents.push(Extent::ToEnd);
                extents
                    .extend(first.rest.last().filter(|_| is_open).map(|last| Extent::Sentinel(last.text.to_owned())));
            } else if lines > MOST_SEPARATE {
                extents.push(if cursors.len() == 1 { Extent::ToEnd } else { Extent::Fixed(lines) });
            }
        }
        // Most extents enter the same inputs, and so have the same bodies to choose from.
        let mut bodies = HashMap::new();
        for extent in extents {
            let enters = |cursor: &Cursor<'_>| match &extent {
                Extent::Count(count) => {
                    cursor.count(*count).filter(|rounds| *rounds <= cursor.rest.len()).map(|rounds| rounds > 0)
                }
                Extent::Sentinel(mark) => (cursor.rest.last()?.text == mark).then_some(cursor.rest.len() > 1),
                _ => Some(!cursor.rest.is_empty()),
            };
            let Some(entered) = cursors.iter().map(enters).collect::<Option<Vec<bool>>>() else { continue };
            let inside = cursors.iter().zip(&entered).filter(|(_, enters)| **enters).map(|(cursor, _)| cursor.clone());
            let inside = inside.collect();
            let own: &Vec<_> = bodies.entry(entered).or_insert_with(|| self.guesses(inside, depth + 1));
            parts.extend(own.iter().map(|body| Part::Loop(extent.clone(), body.clone())));
        }
        parts
    }
}

impl Guess<'_> {
    fn left(&self) -> usize {
        self.cursors.iter().map(|cursor| cursor.rest.len()).sum()
    }
}

/// The nearest numbers come first. A tree has one edge fewer than its count, and a polynomial one term more.
fn counts(scope: usize) -> impl Iterator<Item = Count> {
    let places = (0..scope).rev().take(2 * WIDEST_HEADER);
    places.flat_map(|place| [0, -1, 1].map(|offset| Count { place, offset }))
}

fn forms(cursors: &[Cursor<'_>]) -> Vec<Form> {
    let (scope, width) = (cursors[0].scope.len(), cursors[0].line().words.len());
    let is_numeric =
        |column: usize| cursors.iter().all(|own| own.line().words.get(column).is_some_and(|word| is_number(word)));
    let columns: Vec<bool> = (0..width).map(is_numeric).collect();
    let mut forms = vec![Form::Record(columns.clone()), Form::Numbers, Form::Command, Form::Text];
    // A word of digits may be the first of several that are not.
    forms.extend((columns == [true]).then(|| Form::Record(vec![false])));
    forms.extend(counts(scope).filter(|count| count.offset == 0).map(Form::Word));
    forms.extend(counts(scope).filter(|_| cursors.len() > 1).map(Form::Phrase));
    for head in 0..=2 {
        let own = counts(scope + head).filter(|count| head == 0 || count.place >= scope);
        forms.extend(own.map(|count| Form::List { head, count }));
    }
    forms
}

fn cost_of(part: &Part) -> usize {
    let of_count = |count: &Count| if count.offset == 0 { 0 } else { 20 };
    match part {
        Part::Line(Form::Record(columns)) => 40 + 3 * columns.len().min(WIDEST_HEADER),
        // A list of one value says no more than a record does, and is likelier to be chance.
        Part::Line(Form::List { head, count }) => 44 + 3 * head + of_count(count),
        Part::Line(Form::Word(_)) => 42,
        Part::Line(Form::Phrase(count)) => 46 + of_count(count),
        Part::Line(_) => 50,
        Part::Loop(extent, body) => {
            let own = match extent {
                Extent::Count(count) => 40 + of_count(count),
                _ => 50,
            };
            own + body.iter().map(cost_of).sum::<usize>()
        }
    }
}
