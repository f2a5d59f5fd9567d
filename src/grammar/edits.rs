//! The steps by which a valid input can be made smaller and stay valid.

use std::collections::{BTreeMap, BTreeSet};

use super::decimal::Decimal;
use super::fault::Fault;
use super::machine::{Machine, STEPS};
use super::parsed::Grammar;
use super::reader::Reader;
use super::replay::{Edit, Replay};
use super::steps::{steps_towards, stretches};
use super::syntax::CommandId;
use super::trace::{Item, Kind, Repetition, Trace};

/// Up to this count, a row and a column need not have the same number to be dropped together.
const MOST_CROSSED: usize = 16;

/// A valid input, with the structure that its grammar finds in it.
pub struct Shrinkable<'g> {
    grammar: &'g Grammar,
    data: Vec<u8>,
    trace: Trace,
    /// For each value: whether it governs a loop or a string's length.
    is_count: Vec<bool>,
}

impl<'g> Shrinkable<'g> {
    pub const PASSES: usize = 5;

    pub fn new(grammar: &'g Grammar, data: Vec<u8>) -> Result<Self, Fault> {
        let trace = grammar.read(Reader::new(&data, true))?.trace.unwrap_or_default();
        let mut is_count = vec![false; trace.values.len()];
        let of_strings = trace.values.iter().filter(|datum| datum.kind == Kind::Text).map(|datum| datum.bound_by);
        let governors = trace.loops.iter().map(|repetition| repetition.governors).chain(of_strings);
        governors.flat_map(|origins| origins.values()).for_each(|value| is_count[value] = true);
        Ok(Self { grammar, data, trace, is_count })
    }

    pub fn data(&self) -> &[u8] {
        &self.data
    }

    /// The steps of one pass, the boldest first. The passes go from structure to single values.
    pub fn edits(&self, pass: usize) -> Box<dyn Iterator<Item = Edit> + Send + '_> {
        match pass {
            0 => Box::new(self.excisions().chain(self.drops()).chain(self.cuts())),
            1 => Box::new(
                stretches(self.trace.values.len(), usize::MAX)
                    .filter(|values| values.clone().any(|value| self.can_be_cleared(value)))
                    .map(Edit::Clear),
            ),
            2 => Box::new(self.together().chain(self.floats_together())),
            3 => Box::new(self.crossed_drops().chain(self.contractions())),
            _ => Box::new((0..self.trace.values.len()).flat_map(|value| self.singly(value))),
        }
    }

    /// The input after a step, if that is valid and smaller.
    pub fn apply(&self, edit: &Edit) -> Option<Self> {
        let data = if let Edit::Excise(bytes) = edit {
            [self.data.get(..bytes.start)?, self.data.get(bytes.end..)?].concat()
        } else {
            let replay = Replay::new(&self.data, &self.trace, &self.is_count, edit);
            let mut machine = Machine::new(self.grammar, replay, STEPS);
            machine.run().ok()?;
            machine.tape.data
        };
        let data = Some(data).filter(|data| *data != self.data)?;
        Self::new(self.grammar, data).ok().filter(|edited| edited.weight() < self.weight())
    }

    /// Falls with every step, so that shrinking ends.
    fn weight(&self) -> (usize, u128, usize, u64) {
        let (mut elements, mut magnitude, mut characters) = (0, 0u128, 0);
        for datum in &self.trace.values {
            let text = &self.data[datum.span.clone()];
            elements += if datum.kind == Kind::Text { 1 + text.len() } else { 1 };
            match datum.kind {
                Kind::Integer { value, .. } => magnitude = magnitude.saturating_add(value.unsigned_abs()),
                Kind::Float => {
                    characters += text
                        .iter()
                        .filter(|byte| byte.is_ascii_digit())
                        .fold(0u64, |number, digit| (number * 10 + u64::from(digit - b'0')).min(1 << 40))
                }
                // Letters are plainer than digits, and those than the rest.
                Kind::Text => {
                    characters += text
                        .iter()
                        .map(|&byte| {
                            u64::from(byte)
                                + 256 * u64::from(!byte.is_ascii_lowercase())
                                + 256 * u64::from(!byte.is_ascii_alphanumeric())
                        })
                        .sum::<u64>()
                }
            }
        }
        (
            elements + self.trace.loops.iter().map(|repetition| repetition.rounds.len()).sum::<usize>(),
            magnitude,
            self.data.len(),
            characters,
        )
    }

    /// Each count that can be lowered: its number, its value, and by how much.
    fn counts(&self) -> impl Iterator<Item = (usize, usize, usize)> {
        self.trace.values.iter().enumerate().filter(|(number, _)| self.is_count[*number]).filter_map(
            |(number, datum)| {
                let Kind::Integer { value, simplest, .. } = datum.kind else { return None };
                Some((
                    number,
                    usize::try_from(value).ok()?,
                    usize::try_from(value - simplest).ok().filter(|&spare| spare > 0)?,
                ))
            },
        )
    }

    fn drops(&self) -> impl Iterator<Item = Edit> {
        let bounding: BTreeSet<usize> = self
            .trace
            .values
            .iter()
            .filter(|datum| datum.kind != Kind::Text)
            .flat_map(|datum| datum.bound_by.values())
            .collect();
        self.counts().flat_map(move |(counter, value, spare)| {
            let ways: &[bool] = if bounding.contains(&counter) { &[true, false] } else { &[false] };
            stretches(value, spare).flat_map(move |elements| {
                ways.iter().map(move |&renumber| Edit::Drop {
                    counter,
                    inner_start: elements.start,
                    elements: elements.clone(),
                    renumber,
                })
            })
        })
    }

    fn crossed_drops(&self) -> impl Iterator<Item = Edit> {
        let governs_many = |counter: usize| {
            self.trace.loops.iter().filter(|repetition| repetition.governors.holds(counter)).count()
                + self
                    .trace
                    .values
                    .iter()
                    .filter(|datum| datum.kind == Kind::Text && datum.bound_by.holds(counter))
                    .count()
                > 2
        };
        self.counts().filter(move |&(counter, value, _)| value <= MOST_CROSSED && governs_many(counter)).flat_map(
            |(counter, value, _)| {
                let pairs = (0..value).flat_map(move |row| {
                    (0..value).filter(move |&column| column != row).map(move |column| (row, column))
                });
                pairs.map(move |(row, column)| Edit::Drop {
                    counter,
                    elements: row..row + 1,
                    inner_start: column,
                    renumber: false,
                })
            },
        )
    }

    fn cuts(&self) -> impl Iterator<Item = Edit> {
        let open_ended = self.trace.loops.iter().enumerate().filter(|(_, repetition)| repetition.open_ended);
        open_ended.flat_map(|(repetition, old)| {
            stretches(old.rounds.len(), usize::MAX).map(move |rounds| Edit::Cut { repetition, rounds })
        })
    }

    /// Where a sentinel is first read before its loop, a test of the input starts in one round and ends in the next.
    /// These steps drop whole tests.
    fn excisions(&self) -> impl Iterator<Item = Edit> {
        self.trace.loops.iter().filter_map(|repetition| self.starts_of_tests(repetition)).flat_map(|starts| {
            stretches(starts.len() - 1, usize::MAX)
                .map(move |tests| Edit::Excise(starts[tests.start]..starts[tests.end]))
        })
    }

    /// The last is where the sentinel starts.
    fn starts_of_tests(&self, repetition: &Repetition) -> Option<Vec<usize>> {
        let sentinel = self.grammar.roles.sentinels.get(&repetition.command_id)?;
        let (lead, first, values) = (sentinel.lead?, *sentinel.marks.keys().next()?, &self.trace.values);
        let inside: Vec<usize> = repetition
            .rounds
            .iter()
            .flat_map(|round| values_of(round))
            .filter(|&at| values[at].command_id == first)
            .collect();
        let before = values[..*inside.first()?].iter().rposition(|datum| datum.command_id == lead)?;
        Some([before].into_iter().chain(inside).map(|at| values[at].span.start).collect())
    }

    /// A tree stays one only if a vertex goes together with an edge that it is on.
    fn contractions(&self) -> impl Iterator<Item = Edit> {
        let rounds = self.trace.loops.iter().enumerate().flat_map(|(repetition, old)| {
            old.rounds.iter().enumerate().rev().map(move |(round, items)| (repetition, round, items))
        });
        rounds.filter_map(|(repetition, round, items)| {
            let mut ends = values_of(items).filter(|&number| !self.is_count[number]).filter_map(|number| {
                let datum = &self.trace.values[number];
                let Kind::Integer { value, least, .. } = datum.kind else { return None };
                Some((datum.bound_by.values().find(|&bound| self.is_count[bound])?, value, least))
            });
            let ((counter, u, u_least), (other, v, v_least)) = ends.next().zip(ends.next())?;
            let (gone, kept) = (u.max(v), u.min(v));
            let element = usize::try_from(gone - u_least.min(v_least)).ok().filter(|&element| element < usize::MAX)?;
            (counter == other && u != v).then_some(Edit::Contract { counter, repetition, round, element, gone, kept })
        })
    }

    fn can_be_cleared(&self, number: usize) -> bool {
        !self.is_count[number]
            && !matches!(self.trace.values[number].kind, Kind::Integer { value, simplest, .. } if value == simplest)
    }

    /// Steps that change several values at once, and so keep what they have to do with each other.
    fn together(&self) -> impl Iterator<Item = Edit> {
        // By command and value: how often it occurs, and the simplest that it could be.
        let mut seen: BTreeMap<CommandId, BTreeMap<i128, (usize, i128)>> = BTreeMap::new();
        for (datum, _) in self.trace.values.iter().zip(&self.is_count).filter(|(_, is_count)| !**is_count) {
            if let Kind::Integer { value, simplest, .. } = datum.kind {
                seen.entry(datum.command_id).or_default().entry(value).or_insert((0, simplest)).0 += 1;
            }
        }
        let mut edits = Vec::new();
        for (&command_id, values) in &seen {
            let nearest = values
                .iter()
                .min_by_key(|(value, (_, simplest))| (*value - simplest).abs())
                .filter(|_| values.len() > 1);
            edits.extend(
                nearest
                    .into_iter()
                    .flat_map(|(value, (_, simplest))| steps_towards(0, simplest - value))
                    .map(|by| Edit::Shift { command_id, by }),
            );
            for (&from, &(times, simplest)) in values.iter().rev() {
                let first_elsewhere = seen.range(command_id + 1..).any(|(_, others)| others.contains_key(&from));
                let scopes = [first_elsewhere.then_some(None), (times > 1).then_some(Some(command_id))];
                edits.extend(scopes.into_iter().flatten().flat_map(|command_id| {
                    steps_towards(from, simplest).map(move |to| Edit::Replace { command_id, from, to })
                }));
            }
        }
        edits.into_iter()
    }

    /// Equal floats: those of any command, and then those of each.
    fn floats_together(&self) -> impl Iterator<Item = Edit> {
        let mut equal: BTreeMap<(Decimal, Option<CommandId>), Vec<usize>> = BTreeMap::new();
        for (number, datum) in self.trace.values.iter().enumerate().filter(|(_, datum)| datum.kind == Kind::Float) {
            let Some(value) = Decimal::parse(&self.data[datum.span.clone()]) else { continue };
            for command_id in [None, Some(datum.command_id)] {
                equal.entry((value, command_id)).or_default().push(number);
            }
        }
        let mut groups: Vec<_> = equal.into_iter().map(|((from, _), values)| (from, values)).collect();
        groups.dedup();
        groups
            .into_iter()
            .filter(|(_, values)| values.len() > 1)
            .flat_map(|(from, values)| from.plainer().map(move |to| Edit::SetFloats { values: values.clone(), to }))
    }

    /// The integer that the same command read a little earlier.
    fn predecessor(&self, value: usize) -> Option<i128> {
        const REACH: usize = 8;
        let command_id = self.trace.values[value].command_id;
        let earlier =
            self.trace.values[..value].iter().rev().take(REACH).find(|datum| datum.command_id == command_id)?;
        if let Kind::Integer { value, .. } = earlier.kind { Some(value) } else { None }
    }

    fn singly(&self, value: usize) -> Vec<Edit> {
        let datum = &self.trace.values[value];
        match datum.kind {
            Kind::Integer { value: from, simplest, .. } => {
                // A failure need not grow with the value, so the few smallest are each worth a try.
                // In a sorted list, the least that it can be is at its predecessor or just above.
                let sorted = self.predecessor(value).into_iter().flat_map(|before| [before, before + 1]);
                let smallest = (1..4).map(|step| simplest + step).chain(sorted).filter(|to| to.abs() < from.abs());
                let steps =
                    steps_towards(from, simplest).take(1).chain(smallest).chain(steps_towards(from, simplest).skip(1));
                steps.map(|to| Edit::Set { value, to }).collect()
            }
            Kind::Float => Decimal::parse(&self.data[datum.span.clone()])
                .into_iter()
                .flat_map(Decimal::plainer)
                .map(|to| Edit::SetFloats { values: vec![value], to })
                .collect(),
            Kind::Text => {
                let splices = |keep_length| {
                    stretches(datum.span.len(), usize::MAX).map(move |bytes| Edit::Splice { value, bytes, keep_length })
                };
                splices(false).filter(|_| datum.bound_by.values().next().is_none()).chain(splices(true)).collect()
            }
        }
    }
}

/// The numbers of the values in a round, without those of the loops in it.
fn values_of(round: &[Item]) -> impl Iterator<Item = usize> {
    round.iter().filter_map(|&item| if let Item::Value(number) = item { Some(number) } else { None })
}
