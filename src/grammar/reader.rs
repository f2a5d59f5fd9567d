//! The tape that reads data, byte by byte and without going back.

use std::cmp::Ordering;

use super::eval::Origins;
use super::fault::{Place, Step, Stop};
use super::machine::{FloatForm, Tape};
use super::pattern::Pattern;
use super::syntax::{CommandId, Notation};
use super::trace::{Datum, Item, Kind, Repetition, Trace, simplest};
use super::value::Value;

pub struct Reader<'d> {
    data: &'d [u8],
    at: usize,
    pub trace: Option<Trace>,
    /// The loops being read, outermost first, each with where its data starts.
    open: Vec<(usize, usize)>,
}

impl<'d> Reader<'d> {
    pub fn new(data: &'d [u8], traced: bool) -> Self {
        Self { data, at: 0, trace: traced.then(Trace::default), open: Vec::new() }
    }

    pub fn length(&self) -> usize {
        self.data.len()
    }

    pub fn place(&self) -> Place {
        Place { line: 1, column: 1 }.after(&self.data[..self.at])
    }

    fn rest(&self) -> &'d [u8] {
        &self.data[self.at..]
    }

    fn expected<T>(&self, what: &str) -> Step<T> {
        let word = self.rest().iter().take(20).take_while(|byte| !byte.is_ascii_whitespace()).count();
        Err(Stop::Invalid(format!(
            "expected {what}, got {}",
            described(&self.rest()[..word.max(1).min(self.rest().len())])
        )))
    }

    /// Where the digits from `from` end, if there are some and they have no leading zero.
    fn digits(&self, from: usize) -> Option<usize> {
        let count = self.rest().iter().skip(from).take_while(|byte| byte.is_ascii_digit()).count();
        (count == 1 || (count > 1 && self.rest()[from] != b'0')).then_some(from + count)
    }

    fn within(value: &Value, [least, most]: &[Value; 2]) -> Step {
        let outside = value.compare(least).map_err(Stop::Wrong)? == Ordering::Less
            || value.compare(most).map_err(Stop::Wrong)? == Ordering::Greater;
        let short = |value: &Value| value.to_string().chars().take(40).collect::<String>();
        if outside {
            Err(Stop::Invalid(format!("{} is not from {} to {}", short(value), short(least), short(most))))
        } else {
            Ok(())
        }
    }

    /// The items of the present round, or of the top.
    fn items(&mut self) -> Option<&mut Vec<Item>> {
        let trace = self.trace.as_mut()?;
        Some(self.open.last().and_then(|&(open, _)| trace.loops[open].rounds.last_mut()).unwrap_or(&mut trace.top))
    }

    fn note(&mut self, item: Item) {
        if let Some(items) = self.items() {
            items.push(item);
        }
    }

    /// Passes a value of `length` bytes.
    fn pass(&mut self, command_id: CommandId, length: usize, kind: Kind, bound_by: Origins) -> Origins {
        let span = self.at..self.at + length;
        self.at = span.end;
        let Some(trace) = &mut self.trace else { return Origins::default() };
        let number = trace.values.len();
        trace.values.push(Datum { command_id, span, kind, bound_by });
        self.note(Item::Value(number));
        Origins::of(number)
    }
}

fn described(bytes: &[u8]) -> String {
    match bytes {
        b"" => "the end of the input".to_owned(),
        b" " => "a space".to_owned(),
        b"\n" => "the end of the line".to_owned(),
        b"\r" => "a carriage return".to_owned(),
        _ => format!("`{}`", bytes.escape_ascii()),
    }
}

impl Tape for Reader<'_> {
    fn literal(&mut self, bytes: &[u8]) -> Step {
        if !self.rest().starts_with(bytes) {
            return self.expected(&described(bytes));
        }
        self.at += bytes.len();
        Ok(())
    }

    fn end(&mut self) -> Step {
        if self.rest().is_empty() { Ok(()) } else { self.expected(&described(b"")) }
    }

    fn integer(&mut self, command_id: CommandId, range: [Value; 2], bound_by: Origins) -> Step<(Value, Origins)> {
        let length =
            self.digits(usize::from(self.rest().starts_with(b"-"))).filter(|_| !self.rest().starts_with(b"-0"));
        let Some(length) = length else { return self.expected("an integer, with no + or leading zero") };
        let value = Value::parse_integer(&self.rest()[..length]).map_err(Stop::Invalid)?;
        Self::within(&value, &range)?;
        let [least, most] = range.map(|bound| bound.saturated());
        let kind = Kind::Integer { value: value.saturated(), simplest: simplest(least, most), least };
        Ok((value, self.pass(command_id, length, kind, bound_by)))
    }

    fn float(&mut self, command_id: CommandId, range: [Value; 2], form: &FloatForm) -> Step<Value> {
        let (rest, sign) = (self.rest(), usize::from(self.rest().starts_with(b"-")));
        let Some(whole) = self.digits(sign) else { return self.expected("a number, with no + or leading zero") };
        let point = rest.get(whole) == Some(&b'.');
        let decimals = rest.iter().skip(whole + 1).take_while(|byte| point && byte.is_ascii_digit()).count();
        let mantissa = whole + usize::from(point) + decimals;
        let has_exponent = matches!(rest.get(mantissa), Some(b'e' | b'E')) && form.notation != Notation::Fixed;
        let length = if has_exponent {
            self.digits(mantissa + 1 + usize::from(matches!(rest.get(mantissa + 1), Some(b'+' | b'-'))))
        } else {
            Some(mantissa)
        };
        let Some(length) = length.filter(|_| !point || decimals > 0) else {
            return self.expected("a well-formed number");
        };
        if form.notation == Notation::Scientific && !has_exponent {
            return self.expected("a number with an exponent");
        }
        if let Some([least, most]) = form.decimals {
            if !(least..=most).contains(&decimals) {
                return self.expected(&format!("a number with {least} to {most} decimals"));
            }
            if has_exponent && point && (whole != sign + 1 || rest[sign] == b'0') {
                return self.expected("one digit from 1 to 9 before the point");
            }
        }
        let value = Value::parse_float(&rest[..length]).map_err(Stop::Invalid)?;
        Self::within(&value, &range)?;
        self.pass(command_id, length, Kind::Float, Origins::default());
        Ok(value)
    }

    fn text(&mut self, command_id: CommandId, pattern: &Pattern, length: Option<(usize, Origins)>) -> Step<Value> {
        let Some(matched) = pattern.matched(self.rest()) else {
            return self.expected("text that matches the regular expression");
        };
        let value = Value::text(&self.rest()[..matched]);
        self.pass(command_id, matched, Kind::Text, length.map(|(_, origins)| origins).unwrap_or_default());
        Ok(value)
    }

    fn peek(&self) -> Option<Option<u8>> {
        Some(self.rest().first().copied())
    }

    fn branched(&mut self, command_id: CommandId, taken: bool) {
        self.note(Item::Branch(command_id, taken));
    }

    fn enter_loop(&mut self, command_id: CommandId, count: Option<usize>, governors: Origins) {
        let Some(trace) = &mut self.trace else { return };
        let number = trace.loops.len();
        trace.loops.push(Repetition { command_id, governors, open_ended: count.is_none(), rounds: Vec::new() });
        self.note(Item::Loop(number));
        self.open.push((number, self.at));
    }

    fn begin_round(&mut self, _: usize) {
        if let Some((trace, &(open, _))) = self.trace.as_mut().zip(self.open.last()) {
            trace.loops[open].rounds.push(Vec::new());
        }
    }

    fn leave_loop(&mut self) {
        let Some((trace, (number, start))) = self.trace.as_mut().zip(self.open.pop()) else { return };
        // A `WHILE` that only computes is no part of the data's structure, and what it tests is no count.
        let last_value_is_older = trace.values.last().is_none_or(|datum| datum.span.start < start);
        if trace.loops[number].open_ended && start == self.at && last_value_is_older {
            trace.loops.truncate(number);
            self.items().and_then(Vec::pop);
        }
    }
}
