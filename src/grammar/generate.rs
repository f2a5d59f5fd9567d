//! The tape that writes a random input. A round of a loop that breaks an assertion is tried again.

use std::collections::{HashMap, HashSet};

use fastrand::Rng;

use super::Grammar;
use super::draw::{self, Drawer};
use super::eval::Origins;
use super::machine::{FloatForm, Machine, Step, Stop, Tape};
use super::pattern::{Filling, Pattern};
use super::syntax::{Action, Command, Name, Site, Test};
use super::value::Value;

/// Counts are kept down so that an input has about this many values at most.
const MOST_VALUES: f64 = 300_000.0;
pub const MOST_BYTES: usize = 32 << 20;
const STEPS: u64 = super::STEPS / 5;
const TRIES_PER_ROUND: usize = 100;
/// For the whole input, besides one for each byte that stands. Past this, the seed is given up.
const MOST_RETRIES: usize = 2000;

pub fn generate(grammar: &Grammar, seed: u64, size: u64) -> Option<Vec<u8>> {
    let mut roles = Roles::default();
    roles.survey(&grammar.commands);
    let writer = Writer {
        rng: Rng::with_seed(seed),
        size: size.max(1),
        roles,
        data: Vec::new(),
        drawers: HashMap::new(),
        rounds: Vec::new(),
        retries: 0,
    };
    let mut machine = Machine::new(grammar, writer, STEPS);
    machine.run().ok().map(|()| machine.tape.data)
}

/// What the grammar does with the value of each command.
#[derive(Default)]
struct Roles {
    /// The commands that read a count, each with how deep the loops after it go.
    counts: HashMap<Site, u32>,
    unique: HashSet<Site>,
    counting_names: HashSet<Name>,
    unique_names: HashSet<Name>,
}

impl Roles {
    /// Goes backwards, so that a variable's use is seen before it is read. Returns how deep the loops go.
    fn survey(&mut self, commands: &[Command]) -> u32 {
        let mut deepest = 0;
        for command in commands.iter().rev() {
            let inner = command.blocks().iter().map(|block| self.survey(block)).max().unwrap_or(0);
            let mut counts = Vec::new();
            match &command.action {
                Action::Loop(repetition) => repetition.extent.each_variable(&mut |variable| counts.push(variable.name)),
                Action::Text { length: Some(length), .. } => {
                    length.each_variable(&mut |variable| counts.push(variable.name))
                }
                Action::Set(assignments) => {
                    let counting =
                        assignments.iter().filter(|(variable, _)| self.counting_names.contains(&variable.name));
                    counting.for_each(|(_, expr)| expr.each_variable(&mut |variable| counts.push(variable.name)));
                }
                Action::Assert(test) => test.each_leaf(&mut |leaf| match leaf {
                    Test::Unique(names) => self.unique_names.extend(names),
                    Test::InArray(_, name) => self.unique_names.extend([name]),
                    _ => {}
                }),
                Action::Integer(_, Some(variable)) => {
                    self.counts
                        .extend(self.counting_names.contains(&variable.name).then_some((command.site, deepest.max(1))));
                    self.unique.extend(self.unique_names.contains(&variable.name).then_some(command.site));
                }
                _ => {}
            }
            self.counting_names.extend(counts);
            deepest = deepest.max(
                inner + u32::from(matches!(command.action, Action::Loop(_) | Action::Text { length: Some(_), .. })),
            );
        }
        deepest
    }
}

struct Writer {
    rng: Rng,
    size: u64,
    roles: Roles,
    data: Vec<u8>,
    drawers: HashMap<Site, Drawer>,
    /// The loops being written, outermost first.
    rounds: Vec<Round>,
    retries: usize,
}

struct Round {
    site: Site,
    number: usize,
    planned: usize,
    /// Where its data starts.
    start: usize,
}

impl Writer {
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

    fn drawn(&mut self, site: Site, least: i128, most: i128) -> i128 {
        let ahead = self.rounds.last().map_or(0, |round| round.planned.saturating_sub(round.number));
        let drawer = self
            .drawers
            .entry(site)
            .or_insert_with(|| Drawer::new(&mut self.rng, self.size, self.roles.unique.contains(&site)));
        drawer.draw(&mut self.rng, least, most, ahead)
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

impl Tape for Writer {
    const RETRIES: bool = true;

    fn literal(&mut self, bytes: &[u8]) -> Step {
        append(&mut self.data, bytes)
    }

    fn integer(&mut self, site: Site, range: [Value; 2], _: Origins) -> Step<(Value, Origins)> {
        let (least, most) = (range[0].saturated(), range[1].saturated());
        let wanted = match self.roles.counts.get(&site) {
            _ if least > most => least,
            Some(&depth) => self.count(least, most, depth),
            None => self.drawn(site, least, most),
        };
        let value = clamped(wanted.into(), range)?;
        self.literal(value.to_string().as_bytes()).map(|()| (value, Origins::default()))
    }

    fn float(&mut self, site: Site, range: [Value; 2], form: &FloatForm) -> Step<Value> {
        let [fewest, most] = form.decimals.unwrap_or([0, draw::MOST_DECIMALS]);
        let wanted = self.rng.usize(fewest..=most.min(fewest.saturating_add(9)));
        let (decimals, [least, most]) = draw::fitting(&range, wanted, most).ok_or_else(no_room)?;
        let text = draw::float_text(self.drawn(site, least, most), decimals, form);
        self.literal(text.as_bytes()).and_then(|()| Value::parse_float(text.as_bytes()).map_err(Stop::Invalid))
    }

    fn text(&mut self, site: Site, pattern: &Pattern, length: Option<(usize, Origins)>) -> Step<Value> {
        let spare = match length {
            Some((length, _)) => length.saturating_sub(pattern.least_length()).min(MOST_BYTES),
            None => self.count(0, 1 << 20, 1) as usize,
        };
        let alphabet = [2, 2, 3, 100, 100, 100][self.drawn(site, 0, 5) as usize];
        let text = pattern.fill(&mut Filling { rng: &mut self.rng, spare, alphabet });
        self.literal(&text).map(|()| Value::text(&text))
    }

    fn wants(&mut self, _: Site, round: Option<usize>) -> bool {
        round.zip(self.rounds.last()).map_or_else(|| self.rng.bool(), |(round, plan)| round < plan.planned)
    }

    fn enter_loop(&mut self, site: Site, count: Option<usize>, _: Origins) {
        let planned = count.unwrap_or_else(|| self.count(1, 1 << 20, 2) as usize);
        self.rounds.push(Round { site, number: 0, planned, start: self.data.len() });
        self.drawers.iter_mut().filter(|(inner, _)| **inner > site).for_each(|(_, drawer)| drawer.restart());
    }

    fn begin_round(&mut self, number: usize) {
        let outermost = self.rounds.len() == 1;
        let Some(round) = self.rounds.last_mut() else { return };
        (round.number, round.start) = (number, self.data.len());
        // The tests of one file should not all be alike.
        if outermost
            && number > 0
            && self.rng.usize(..round.planned.max(2)) < 2
            && round.planned > 1
            && self.roles.counts.keys().any(|&count| count > round.site)
        {
            self.drawers.clear();
        }
    }

    fn leave_loop(&mut self) {
        self.rounds.pop();
    }

    fn try_again(&mut self, tries: usize) -> bool {
        let Some(round) =
            self.rounds.last().filter(|_| tries < TRIES_PER_ROUND && self.retries < MOST_RETRIES + self.data.len())
        else {
            return false;
        };
        self.data.truncate(round.start);
        self.retries += 1;
        // A style gets a few chances, since rare values often have to come in just the right number.
        if tries % 5 == 4 {
            self.drawers.retain(|&inner, _| inner < round.site);
        }
        true
    }
}
