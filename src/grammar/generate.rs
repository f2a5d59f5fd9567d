//! The tape that writes a random input. A round of a loop that breaks an assertion is tried again, and so is
//! one that ends its loop sooner or later than planned.

use std::collections::HashMap;

use fastrand::Rng;

use super::draw::{self, Drawer};
use super::eval::Origins;
use super::fault::{Step, Stop};
use super::machine::{FloatForm, Machine, Tape};
use super::parsed::Grammar;
use super::pattern::{Filling, Pattern};
use super::roles::Roles;
use super::syntax::CommandId;
use super::value::Value;

/// Counts are kept down so that an input has about this many values at most.
const MOST_VALUES: f64 = 300_000.0;
pub const MOST_BYTES: usize = 32 << 20;
const STEPS: u64 = super::machine::STEPS / 5;
const TRIES_PER_ROUND: usize = 100;
/// After so many tries, a round stands although its loop does not end as planned.
const TRIES_TO_STEER: usize = 30;
/// For the whole input, besides one for each byte that stands. Past this, the seed is given up.
const MOST_RETRIES: usize = 2000;

pub fn generate(grammar: &Grammar, seed: u64, size: u64) -> Option<Vec<u8>> {
    let writer = Writer {
        rng: Rng::with_seed(seed),
        size: size.max(1),
        roles: &grammar.roles,
        data: Vec::new(),
        drawers: HashMap::new(),
        latest: None,
        rounds: Vec::new(),
        retries: 0,
    };
    let mut machine = Machine::new(grammar, writer, STEPS);
    machine.run().ok().map(|()| machine.tape.data)
}

struct Writer<'g> {
    rng: Rng,
    size: u64,
    roles: &'g Roles,
    data: Vec<u8>,
    drawers: HashMap<CommandId, Drawer>,
    /// The value that was drawn last, with its command.
    latest: Option<(CommandId, i128)>,
    /// The loops being written, outermost first.
    rounds: Vec<Round>,
    retries: usize,
}

struct Round {
    command_id: CommandId,
    number: usize,
    planned: usize,
    /// Where its data starts.
    start: usize,
    /// What had been drawn last by then.
    latest: Option<(CommandId, i128)>,
    /// How often it has been taken back.
    tries: usize,
}

impl Round {
    fn is_last(&self) -> bool {
        self.number + 1 >= self.planned
    }
}

impl<'g> Writer<'g> {
    /// A count from `least` up: mostly small, now and then as large as the size allows.
    fn count(&mut self, least: i128, most: i128, depth: u32) -> i128 {
        let around: f64 = self.rounds.iter().map(|round| round.planned.max(1) as f64).product();
        let room = (MOST_VALUES / around).powf(1.0 / f64::from(depth)) as u64;
        let reach = i128::from(self.size.min(room.max(1))).min(most - least);
        least
            + match self.rng.u32(..8) {
                0 => 0,
                1 | 2 => reach,
                3 | 4 => self.rng.i128(0..=reach.min(4)),
                _ => self.rng.i128(0..=reach),
            }
    }

    /// If this command reads a sentinel, and its loop is to end now: the constant that the value is compared with,
    /// and how many tries have failed.
    fn ending(&self, command_id: CommandId) -> Option<(Option<&'g Value>, usize)> {
        self.rounds.iter().filter(|round| round.is_last()).find_map(|round| {
            Some((self.roles.sentinels.get(&round.command_id)?.marks.get(&command_id)?.as_ref(), round.tries))
        })
    }

    /// A number that may end a loop. A test turns at its constant or beside it, and sentinels tend to be bounds.
    fn sentinel(&mut self, mark: i128, tries: usize, least: i128, most: i128) -> i128 {
        let guesses = [mark, mark - 1, mark + 1, least, most];
        let guess = guesses.get(tries).copied().unwrap_or_else(|| guesses[self.rng.usize(..guesses.len())]);
        guess.clamp(least, most)
    }

    fn may_retry(&self) -> bool {
        self.retries < MOST_RETRIES + self.data.len()
    }

    fn drawn(&mut self, command_id: CommandId, least: i128, most: i128) -> i128 {
        let ahead = self.rounds.last().map_or(0, |round| round.planned.saturating_sub(round.number));
        let drawer = self
            .drawers
            .entry(command_id)
            .or_insert_with(|| Drawer::new(&mut self.rng, self.size, self.roles.unique.contains(&command_id)));
        let other = self.latest.filter(|&(by, _)| by != command_id).map(|(_, value)| value);
        self.latest.insert((command_id, drawer.draw(&mut self.rng, least, most, ahead, other))).1
    }
}

pub fn no_room() -> Stop {
    Stop::Invalid("no value fits".to_owned())
}

/// Adds bytes to data that is being written.
pub fn append(data: &mut Vec<u8>, bytes: &[u8]) -> Step {
    data.extend_from_slice(bytes);
    if data.len() > MOST_BYTES { Err(Stop::Exhausted) } else { Ok(()) }
}

/// A wanted integer, brought into its range. That range may lie beyond what the drawing reaches.
pub fn clamped(wanted: Value, [least, most]: [Value; 2]) -> Step<Value> {
    let below = |a: &Value, b: &Value| a.compare(b).is_ok_and(std::cmp::Ordering::is_lt);
    if below(&most, &least) {
        return Err(no_room());
    }
    Ok(if below(&wanted, &least) {
        least
    } else if below(&most, &wanted) {
        most
    } else {
        wanted
    })
}

impl Tape for Writer<'_> {
    const RETRIES: bool = true;

    fn literal(&mut self, bytes: &[u8]) -> Step {
        append(&mut self.data, bytes)
    }

    fn end(&mut self) -> Step {
        let too_soon = self.wants_another_round() == Some(true);
        if too_soon { Err(Stop::Invalid("the input ends too soon".to_owned())) } else { Ok(()) }
    }

    fn integer(&mut self, command_id: CommandId, range: [Value; 2], _: Origins) -> Step<(Value, Origins)> {
        let (least, most) = (range[0].saturated(), range[1].saturated());
        let wanted = match (self.ending(command_id), self.roles.counts.get(&command_id)) {
            _ if least > most => least,
            // A count at its upper bound would make the input huge.
            (Some((mark, tries)), Some(_)) => {
                self.sentinel(mark.map_or(0, Value::saturated), tries, least, most.min(least + i128::from(self.size)))
            }
            (Some((mark, tries)), None) => self.sentinel(mark.map_or(0, Value::saturated), tries, least, most),
            (None, Some(&depth)) => self.count(least, most, depth),
            (None, None) => self.drawn(command_id, least, most),
        };
        let value = clamped(wanted.into(), range)?;
        self.literal(value.to_string().as_bytes()).map(|()| (value, Origins::default()))
    }

    fn float(&mut self, command_id: CommandId, range: [Value; 2], form: &FloatForm) -> Step<Value> {
        let [fewest, most] = form.decimals.unwrap_or([0, draw::MOST_DECIMALS]);
        let wanted = self.rng.usize(fewest..=most.min(fewest.saturating_add(9)));
        let (decimals, [least, most]) = draw::fitting(&range, wanted, most).ok_or_else(no_room)?;
        let units = match self.ending(command_id) {
            Some((mark, tries)) => {
                let mark = mark.and_then(|mark| draw::in_units(&[mark.clone(), mark.clone()], decimals));
                self.sentinel(mark.map_or(0, |[units, _]| units), tries, least, most)
            }
            None => self.drawn(command_id, least, most),
        };
        let text = draw::float_text(units, decimals, form);
        self.literal(text.as_bytes()).and_then(|()| Value::parse_float(text.as_bytes()).map_err(Stop::Invalid))
    }

    fn text(&mut self, command_id: CommandId, pattern: &Pattern, length: Option<(usize, Origins)>) -> Step<Value> {
        if let Some((Some(mark @ Value::Text(text)), _)) = self.ending(command_id)
            && pattern.matched(text) == Some(text.len())
        {
            return self.literal(text).map(|()| mark.clone());
        }
        let spare = match length {
            Some((length, _)) => length.saturating_sub(pattern.least_length()).min(MOST_BYTES),
            None => self.count(0, 1 << 20, 1) as usize,
        };
        let alphabet = [2, 2, 3, 100, 100, 100][self.drawn(command_id, 0, 5) as usize];
        let text = pattern.fill(&mut Filling { rng: &mut self.rng, spare, alphabet });
        self.literal(&text).map(|()| Value::text(&text))
    }

    fn wants(&mut self, _: CommandId, round: Option<usize>) -> bool {
        round.zip(self.rounds.last()).map_or_else(|| self.rng.bool(), |(round, plan)| round < plan.planned)
    }

    fn wants_another_round(&self) -> Option<bool> {
        let round = self.rounds.last().filter(|round| self.roles.sentinels.contains_key(&round.command_id))?;
        (round.tries < TRIES_TO_STEER && self.may_retry()).then(|| !round.is_last())
    }

    fn enter_loop(&mut self, command_id: CommandId, count: Option<usize>, _: Origins) {
        let planned = count.unwrap_or_else(|| self.count(1, 1 << 20, 2) as usize);
        self.rounds.push(Round {
            command_id,
            number: 0,
            planned,
            start: self.data.len(),
            latest: self.latest,
            tries: 0,
        });
        self.drawers.iter_mut().filter(|(inner, _)| **inner > command_id).for_each(|(_, drawer)| drawer.restart());
    }

    fn begin_round(&mut self, number: usize) {
        let outermost = self.rounds.len() == 1;
        let Some(round) = self.rounds.last_mut() else { return };
        if round.number != number {
            round.tries = 0;
        }
        (round.number, round.start, round.latest) = (number, self.data.len(), self.latest);
        // The tests of one file should not all be alike.
        if outermost
            && number > 0
            && self.rng.usize(..round.planned.max(2)) < 2
            && round.planned > 1
            && self.roles.counts.keys().any(|&count| count > round.command_id)
        {
            self.drawers.clear();
        }
    }

    fn leave_loop(&mut self) {
        self.rounds.pop();
    }

    fn try_again(&mut self, tries: usize) -> bool {
        let allowed = tries < TRIES_PER_ROUND && self.may_retry();
        let Some(round) = self.rounds.last_mut().filter(|_| allowed) else { return false };
        round.tries = tries + 1;
        self.data.truncate(round.start);
        self.latest = round.latest;
        self.retries += 1;
        // A style gets a few chances, since rare values often have to come in just the right number.
        if tries % 5 == 4 {
            // A path goes on for longer: it is the other end of its edge that has to find a free vertex.
            let first = self.drawers.keys().copied().filter(|&inner| inner > round.command_id).min();
            let chain = first.filter(|_| round.number > 1 && tries < TRIES_PER_ROUND / 2);
            self.drawers.retain(|&inner, drawer| inner < round.command_id || (Some(inner) == chain && drawer.echoes()));
        }
        true
    }
}
