//! Carries out a grammar's commands over a tape, which reads the data or writes it.

use std::collections::HashMap;
use std::sync::Arc;

use super::eval::{Memory, Origins};
use super::fault::{Place, Step, Stop};
use super::parsed::Grammar;
use super::pattern::Pattern;
use super::syntax::{Action, Command, CommandId, Expr, Extent, Loop, Notation, PatternSource, Test, Variable};
use super::value::Value;

/// Commands that one run may carry out, besides [`STEPS_PER_BYTE`] for each byte of the data.
pub const STEPS: u64 = if cfg!(fuzzing) { 5_000 } else { 30_000_000 };
pub const STEPS_PER_BYTE: u64 = 50;

pub struct FloatForm {
    pub decimals: Option<[usize; 2]>,
    pub notation: Notation,
}

/// The data's side of each command. Each value comes with its own origin.
pub trait Tape {
    /// It writes, and may be asked to try a stretch again.
    const RETRIES: bool = false;

    fn literal(&mut self, bytes: &[u8]) -> Step;
    fn end(&mut self) -> Step {
        Ok(())
    }
    /// `bound_by` is what the upper bound was computed from.
    fn integer(&mut self, command_id: CommandId, range: [Value; 2], bound_by: Origins) -> Step<(Value, Origins)>;
    fn float(&mut self, command_id: CommandId, range: [Value; 2], form: &FloatForm) -> Step<Value>;
    fn text(&mut self, command_id: CommandId, pattern: &Pattern, length: Option<(usize, Origins)>) -> Step<Value>;
    /// The next byte, if any. A tape that writes has none to show, and says instead what it `wants` a test to come to.
    fn peek(&self) -> Option<Option<u8>> {
        None
    }
    fn wants(&mut self, _command_id: CommandId, _round: Option<usize>) -> bool {
        false
    }
    /// After a round of a `WHILE`: what its test has to come to for the round to stand, if that matters.
    fn wants_another_round(&self) -> Option<bool> {
        None
    }
    fn branched(&mut self, _command_id: CommandId, _taken: bool) {}
    fn enter_loop(&mut self, command_id: CommandId, count: Option<usize>, governors: Origins);
    fn begin_round(&mut self, round: usize);
    fn leave_loop(&mut self);
    /// Whether to take back the round that has just failed for the `tries`-th time.
    fn try_again(&mut self, _tries: usize) -> bool {
        false
    }
}

pub struct Machine<'g, T> {
    grammar: &'g Grammar,
    memory: Memory<'g>,
    /// Regular expressions that came from variables.
    compiled: HashMap<Arc<Vec<u8>>, Arc<Pattern>>,
    pub tape: T,
    /// Of the command being carried out.
    pub place: Place,
}

impl<'g, T: Tape> Machine<'g, T> {
    pub fn new(grammar: &'g Grammar, tape: T, steps: u64) -> Self {
        Self {
            grammar,
            memory: Memory::new(&grammar.names, T::RETRIES, steps),
            compiled: HashMap::new(),
            tape,
            place: Place::default(),
        }
    }

    pub fn run(&mut self) -> Step {
        self.block(&self.grammar.commands)
    }

    fn block(&mut self, commands: &[Command]) -> Step {
        commands.iter().try_for_each(|command| self.command(command))
    }

    fn command(&mut self, command: &Command) -> Step {
        let (command_id, memory) = (command.id, &mut self.memory);
        self.place = command.place;
        memory.spend(1)?;
        match &command.action {
            Action::Literal(Expr::Literal(Value::Text(bytes))) => self.tape.literal(bytes),
            Action::Literal(text) => self.tape.literal(&memory.text(text)?),
            Action::End => self.tape.end(),
            Action::Integer([least, most], variable) => {
                let range = [memory.integer(least)?, memory.integer(most)?];
                let (value, origins) = self.tape.integer(command_id, range, memory.evaluate(most)?.1)?;
                self.keep(variable.as_ref(), value, origins)
            }
            Action::Float { range, decimals, variable, notation } => {
                let (range, form) = (self.float_range(range)?, self.float_form(decimals.as_ref(), *notation)?);
                let value = self.tape.float(command_id, range, &form)?;
                self.keep(variable.as_ref(), value, Origins::default())
            }
            Action::Text { pattern, variable, length } => {
                let length = length.as_ref().and_then(|length| memory.evaluate(length).ok());
                let length =
                    length.and_then(|(length, origins)| Some((usize::try_from(length.saturated()).ok()?, origins)));
                let pattern = self.pattern(pattern)?;
                let value = self.tape.text(command_id, &pattern, length)?;
                self.keep(variable.as_ref(), value, Origins::default())
            }
            Action::Assert(Test::AtEnd) if T::RETRIES => self.tape.end(),
            Action::Assert(test) => self
                .decide(test, |_| true)?
                .then_some(())
                .ok_or_else(|| Stop::Invalid("the assertion does not hold".to_owned())),
            Action::Set(assignments) => assignments.iter().try_for_each(|(variable, expr)| {
                let (value, origins) = memory.evaluate(expr)?;
                memory.set(variable, value, origins)
            }),
            Action::Unset(names) => {
                names.iter().for_each(|&name| memory.unset(name));
                Ok(())
            }
            Action::Loop(repetition) => self.repeat(command, repetition),
            Action::If(test, [then, otherwise]) => {
                let taken = self.decide(test, |tape| tape.wants(command_id, None))?;
                if looks_ahead(test) {
                    self.tape.branched(command_id, taken);
                }
                self.block(if taken { then } else { otherwise })
            }
        }
    }

    fn pattern(&mut self, source: &PatternSource) -> Step<Arc<Pattern>> {
        const STEPS_TO_COMPILE: u64 = 1000;
        let text = match source {
            PatternSource::Fixed(pattern) => return Ok(Arc::clone(pattern)),
            PatternSource::Computed(expr) => self.memory.text(expr)?,
        };
        if !self.compiled.contains_key(&text) {
            self.memory.spend(STEPS_TO_COMPILE * (1 + self.compiled.len() as u64))?;
            self.compiled.insert(Arc::clone(&text), Pattern::new(&text).map_err(Stop::Wrong)?.into());
        }
        Ok(Arc::clone(&self.compiled[&text]))
    }

    fn keep(&mut self, variable: Option<&Variable>, value: Value, origins: Origins) -> Step {
        self.memory.spend(value.words())?;
        variable.map_or(Ok(()), |variable| self.memory.set(variable, value, origins))
    }

    fn float_range(&mut self, [least, most]: &[Expr; 2]) -> Step<[Value; 2]> {
        let range = [self.memory.value(least)?, self.memory.value(most)?];
        self.memory.spend(range[0].words() + range[1].words())?;
        if range.iter().any(|bound| matches!(bound, Value::Text(_))) {
            Err(Stop::Wrong("a bound has to be a number".to_owned()))
        } else {
            Ok(range)
        }
    }

    fn float_form(&mut self, decimals: Option<&[Expr; 2]>, notation: Notation) -> Step<FloatForm> {
        let Some([least, most]) = decimals else { return Ok(FloatForm { decimals: None, notation }) };
        let [least, most] = [self.memory.integer(least)?, self.memory.integer(most)?]
            .map(|count| usize::try_from(count.saturated()).ok());
        let decimals = least
            .zip(most)
            .filter(|(least, most)| least <= most)
            .ok_or_else(|| Stop::Wrong("the numbers of decimals are no range from 0 up".to_owned()))?;
        Ok(FloatForm { decimals: Some(decimals.into()), notation })
    }

    fn repeat(&mut self, command: &Command, Loop { index, extent, separator, body }: &Loop) -> Step {
        let count = match extent {
            Extent::Count(count) => {
                let count = self.memory.integer(count)?;
                Some(
                    usize::try_from(count.saturated())
                        .map_err(|_| Stop::Wrong(format!("it cannot repeat {count} times")))?,
                )
            }
            Extent::While(_) => None,
        };
        let mut governors = Origins::default();
        // What a test reads from the body governs nothing, even if it has a value already.
        let sentinel = self.grammar.roles.sentinels.get(&command.id);
        extent.each_variable(&mut |variable| {
            let own = index.as_ref().is_some_and(|index| index.name == variable.name)
                || sentinel.is_some_and(|sentinel| sentinel.names.contains(&variable.name));
            governors =
                governors.with(self.memory.get(variable).ok().filter(|_| !own).map(|slot| slot.1).unwrap_or_default());
        });

        self.tape.enter_loop(command.id, count, governors);
        let (mut round, mut tries) = (0, 0);
        let outcome = loop {
            self.place = command.place;
            let mark = self.memory.mark();
            let mut go_round = || {
                self.memory.spend(1)?;
                self.keep(index.as_ref(), Value::Small(round as i64), governors)?;
                let more = match extent {
                    Extent::Count(_) => Some(round) < count,
                    Extent::While(test) => self.decide(test, |tape| tape.wants(command.id, Some(round)))?,
                };
                if more {
                    self.tape.begin_round(round);
                    separator.iter().filter(|_| round > 0).try_for_each(|separator| self.command(separator))?;
                    self.block(body)?;
                    if let (Extent::While(test), Some(wanted)) = (extent, self.tape.wants_another_round()) {
                        self.keep(index.as_ref(), Value::Small(round as i64 + 1), governors)?;
                        if self.decide(test, |_| wanted)? != wanted {
                            return Err(Stop::Invalid("the loop does not end as planned".to_owned()));
                        }
                    }
                }
                Ok(more)
            };
            match go_round() {
                Ok(true) => (round, tries) = (round + 1, 0),
                Err(Stop::Invalid(_)) if self.tape.try_again(tries) => {
                    self.memory.undo_to(mark);
                    tries += 1;
                }
                ended => break ended.map(drop),
            }
        };
        self.tape.leave_loop();
        outcome
    }

    /// A test's outcome. Where it looks at data that is still to be written, that is the wanted one if it can be.
    fn decide(&mut self, test: &Test, wanted: impl FnOnce(&mut T) -> bool) -> Step<bool> {
        const MOST_GUESSES: u32 = 16;
        if self.tape.peek().is_some() || !looks_ahead(test) {
            return self.holds(test, &mut 0);
        }
        let wanted = wanted(&mut self.tape);
        for mut guesses in 0..MOST_GUESSES {
            if self.holds(test, &mut guesses)? == wanted {
                return Ok(wanted);
            }
        }
        Ok(!wanted)
    }

    /// Each bit of `guesses` answers one look at unwritten data.
    fn holds(&mut self, test: &Test, guesses: &mut u32) -> Step<bool> {
        let mut guess = || std::mem::replace(guesses, *guesses >> 1) & 1 == 1;
        Ok(match test {
            Test::Compare(orderings, [left, right]) => {
                let (left, right) = (self.memory.value(left)?, self.memory.value(right)?);
                self.memory.spend(left.words() + right.words())?;
                orderings.contains(&left.compare(&right).map_err(Stop::Wrong)?)
            }
            Test::AtEnd => self.tape.peek().map_or_else(guess, |next| next.is_none()),
            Test::NextIsOneOf(bytes) => {
                let bytes = self.memory.text(bytes)?;
                self.tape.peek().map_or_else(&mut guess, |next| next.is_some_and(|byte| bytes.contains(&byte)))
            }
            Test::Not(inner) => !self.holds(inner, guesses)?,
            Test::And(sides) => self.holds(&sides[0], guesses)? && self.holds(&sides[1], guesses)?,
            Test::Or(sides) => self.holds(&sides[0], guesses)? || self.holds(&sides[1], guesses)?,
            Test::InArray(value, name) => {
                let value = self.memory.value(value)?;
                self.memory.in_array(&value, *name)
            }
            Test::Unique(names) => self.memory.check_unique(names).map(|()| true)?,
        })
    }
}

fn looks_ahead(test: &Test) -> bool {
    let mut looks = false;
    test.each_leaf(&mut |leaf| looks |= matches!(leaf, Test::AtEnd | Test::NextIsOneOf(_)));
    looks
}
