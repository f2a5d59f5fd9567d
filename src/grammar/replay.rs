//! The tape that writes earlier data again, with one edit. Whatever the edit leaves out of range is brought back in,
//! and whatever it leaves short is filled with the simplest values.

use std::ops::Range;

use super::decimal::Decimal;
use super::draw;
use super::eval::Origins;
use super::fault::{Step, Stop};
use super::generate::{MOST_BYTES, append, clamped, no_room};
use super::machine::{FloatForm, Tape};
use super::pattern::{Filling, Pattern};
use super::syntax::CommandId;
use super::trace::{Datum, Item, Kind, Trace, simplest};
use super::value::Value;

/// Bytes that an edit may add, besides doubling the data.
const MOST_GROWTH: usize = 256;

#[derive(Clone, Debug)]
pub enum Edit {
    /// Lowers the count `counter`, and drops the same elements from every loop and string that it governs. Loops
    /// inside the first such one drop theirs from `inner_start`. With `renumber`, values that the count bounds, such
    /// as the ends of edges, go on naming the same elements.
    Drop {
        counter: usize,
        elements: Range<usize>,
        inner_start: usize,
        renumber: bool,
    },
    /// Drops rounds of one loop that has no count.
    Cut {
        repetition: usize,
        rounds: Range<usize>,
    },
    /// Takes these bytes out.
    Excise(Range<usize>),
    /// Drops one round of a loop, an edge, and makes one vertex of its two ends: `gone` becomes `kept`, and the count
    /// `counter` that bounds them falls by one. `element` is the place of `gone` in other loops of that count.
    Contract {
        counter: usize,
        repetition: usize,
        round: usize,
        element: usize,
        gone: i128,
        kept: i128,
    },
    /// Makes these values as simple as they can be, the counts among them aside.
    Clear(Range<usize>),
    Set {
        value: usize,
        to: i128,
    },
    /// Changes all equal values together: those of one command, or of any.
    Replace {
        command_id: Option<CommandId>,
        from: i128,
        to: i128,
    },
    /// Moves all of a command's values by the same amount, which keeps their differences.
    Shift {
        command_id: CommandId,
        by: i128,
    },
    /// Gives these floats, whose numbers ascend, one value.
    SetFloats {
        values: Vec<usize>,
        to: Decimal,
    },
    /// Replaces a stretch of a string by as many plainest characters, or by nothing.
    Splice {
        value: usize,
        bytes: Range<usize>,
        keep_length: bool,
    },
}

impl Edit {
    /// Whether the two move the same values, and differ only in how far.
    pub fn has_aim_of(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Set { value: a, .. }, Self::Set { value: b, .. }) => a == b,
            (Self::Replace { command_id: a, from: x, .. }, Self::Replace { command_id: b, from: y, .. }) => {
                (a, x) == (b, y)
            }
            (Self::Shift { command_id: a, .. }, Self::Shift { command_id: b, .. }) => a == b,
            (Self::SetFloats { values: a, .. }, Self::SetFloats { values: b, .. }) => a == b,
            _ => false,
        }
    }
}

pub struct Replay<'a> {
    old: &'a [u8],
    trace: &'a Trace,
    is_count: &'a [bool],
    edit: &'a Edit,
    pub data: Vec<u8>,
    /// What is left of the present round, or of the top.
    items: &'a [Item],
    open: Vec<Open<'a>>,
}

struct Open<'a> {
    after: &'a [Item],
    rounds: &'a [Vec<Item>],
    dropped: Range<usize>,
}

impl<'a> Replay<'a> {
    pub fn new(old: &'a [u8], trace: &'a Trace, is_count: &'a [bool], edit: &'a Edit) -> Self {
        Self { old, trace, is_count, edit, data: Vec::with_capacity(old.len()), items: &trace.top, open: Vec::new() }
    }

    fn next(&mut self, command_id: CommandId) -> Option<Item> {
        let place = self.items.iter().position(|&item| self.trace.command_of(item) == command_id)?;
        let item = self.items[place];
        self.items = &self.items[place + 1..];
        Some(item)
    }

    /// The value that this command read here, unless there was none or it is to be cleared.
    fn next_value(&mut self, command_id: CommandId) -> Option<(usize, &'a Datum, &'a [u8])> {
        let Item::Value(number) = self.next(command_id)? else { return None };
        let datum = &self.trace.values[number];
        let cleared = matches!(self.edit, Edit::Clear(values) if values.contains(&number) && !self.is_count[number]);
        (!cleared).then(|| (number, datum, &self.old[datum.span.clone()]))
    }

    /// The elements that the edit drops from something `length` long, if a count that it lowers governs that.
    fn dropped(&self, governors: Origins, length: usize) -> Range<usize> {
        let (counter, elements, inner_start) = match self.edit {
            Edit::Drop { counter, elements, inner_start, .. } => (counter, elements.clone(), inner_start),
            Edit::Contract { counter, element, .. } => (counter, *element..element + 1, element),
            _ => return 0..0,
        };
        let start = if self.open.iter().any(|open| !open.dropped.is_empty()) { *inner_start } else { elements.start };
        if governors.holds(*counter) { start.min(length)..(start + elements.len()).min(length) } else { 0..0 }
    }

    fn edited(&self, number: usize, datum: &Datum) -> Option<i128> {
        let Kind::Integer { value, least, .. } = datum.kind else { return None };
        match *self.edit {
            Edit::Drop { counter, ref elements, .. } if counter == number => Some(value - elements.len() as i128),
            Edit::Drop { counter, ref elements, renumber: true, .. }
                if datum.bound_by.holds(counter) && !self.is_count[number] =>
            {
                Some(value - (value - least - elements.start as i128).clamp(0, elements.len() as i128))
            }
            Edit::Contract { counter, repetition, .. }
                if counter == number || self.trace.loops[repetition].governors.holds(number) =>
            {
                Some(value - 1)
            }
            Edit::Contract { counter, gone, kept, .. } if datum.bound_by.holds(counter) && !self.is_count[number] => {
                let vertex = if value == gone { kept } else { value };
                Some(vertex - i128::from(vertex > gone))
            }
            Edit::Set { value: target, to } if target == number => Some(to),
            Edit::Replace { command_id, from, to }
                if value == from
                    && command_id.is_none_or(|command_id| command_id == datum.command_id)
                    && !self.is_count[number] =>
            {
                Some(to)
            }
            Edit::Shift { command_id, by } if command_id == datum.command_id => Some(value + by),
            _ => None,
        }
    }
}

impl Tape for Replay<'_> {
    fn literal(&mut self, bytes: &[u8]) -> Step {
        // A loop whose sentinel the edit has changed would go on without end.
        if self.data.len() > 2 * self.old.len() + MOST_GROWTH {
            return Err(Stop::Exhausted);
        }
        append(&mut self.data, bytes)
    }

    fn integer(&mut self, command_id: CommandId, range: [Value; 2], _: Origins) -> Step<(Value, Origins)> {
        let wanted = match self.next_value(command_id) {
            Some((number, datum, text)) => self
                .edited(number, datum)
                .map_or_else(|| Value::parse_integer(text), |value| Ok(value.into()))
                .map_err(Stop::Invalid)?,
            None => Value::Small(0),
        };
        let value = clamped(wanted, range)?;
        self.literal(value.to_string().as_bytes()).map(|()| (value, Origins::default()))
    }

    fn float(&mut self, command_id: CommandId, range: [Value; 2], form: &FloatForm) -> Step<Value> {
        let fewest = form.decimals.map_or(0, |[fewest, _]| fewest);
        let text = match (self.next_value(command_id), self.edit) {
            (Some((number, ..)), Edit::SetFloats { values, to }) if values.binary_search(&number).is_ok() => {
                to.text(form).ok_or_else(no_room)?.into_bytes()
            }
            (Some((.., text)), _) => text.to_vec(),
            (None, _) => {
                let (decimals, [least, most]) =
                    draw::fitting(&range, fewest, draw::MOST_DECIMALS).ok_or_else(no_room)?;
                draw::float_text(simplest(least, most), decimals, form).into_bytes()
            }
        };
        self.literal(&text).and_then(|()| Value::parse_float(&text).map_err(Stop::Invalid))
    }

    fn text(&mut self, command_id: CommandId, pattern: &Pattern, length: Option<(usize, Origins)>) -> Step<Value> {
        let plainest = |length: usize| {
            let spare = length.saturating_sub(pattern.least_length()).min(MOST_BYTES);
            pattern.fill(&mut Filling { rng: &mut fastrand::Rng::with_seed(0), spare, alphabet: 1 })
        };
        let Some((number, datum, old)) = self.next_value(command_id) else {
            let text = plainest(length.map_or(0, |(length, _)| length));
            return self.literal(&text).map(|()| Value::text(&text));
        };
        let mut text = old.to_vec();
        match self.edit {
            Edit::Splice { value, bytes, keep_length } if *value == number => {
                let plain = keep_length.then(|| plainest(old.len())).unwrap_or_default();
                text.splice(bytes.clone(), plain.get(bytes.clone()).unwrap_or_default().iter().copied());
            }
            _ => drop(text.drain(self.dropped(datum.bound_by, old.len()))),
        }
        text.truncate(length.map_or(usize::MAX, |(length, _)| length));
        self.literal(&text).map(|()| Value::text(&text))
    }

    fn wants(&mut self, command_id: CommandId, round: Option<usize>) -> bool {
        match round.zip(self.open.last()) {
            Some((round, open)) => round < open.rounds.len() - open.dropped.len(),
            None => matches!(self.next(command_id), Some(Item::Branch(_, true))),
        }
    }

    fn enter_loop(&mut self, command_id: CommandId, _: Option<usize>, _: Origins) {
        let number =
            self.next(command_id).and_then(|item| if let Item::Loop(number) = item { Some(number) } else { None });
        let old = number.map(|number| &self.trace.loops[number]);
        let dropped = match self.edit {
            Edit::Cut { repetition, rounds } if Some(*repetition) == number => rounds.clone(),
            &Edit::Contract { repetition, round, .. } if Some(repetition) == number => round..round + 1,
            _ => old.map_or(0..0, |old| self.dropped(old.governors, old.rounds.len())),
        };
        self.open.push(Open { after: self.items, rounds: old.map_or(&[], |old| &old.rounds), dropped });
    }

    fn begin_round(&mut self, round: usize) {
        let Some(open) = self.open.last() else { return };
        let old = if round < open.dropped.start { round } else { round + open.dropped.len() };
        self.items = open.rounds.get(old).map_or(&[], Vec::as_slice);
    }

    fn leave_loop(&mut self) {
        self.items = self.open.pop().map_or(&[], |open| open.after);
    }
}
