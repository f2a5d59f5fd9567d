//! From the words that stand at one place in the inputs to the commands that read them.

use std::collections::{BTreeMap, BTreeSet};

use super::characters;
use super::lines::is_number;
use super::numbers::{self, CHANCE, Order};
use super::script::{Commands, Variable, Variables, plus, quoted};

#[derive(Clone, Copy)]
pub struct Sample<'a> {
    pub text: &'a str,
    /// Tells the lists apart.
    pub list: usize,
    /// The numbers before it.
    pub scope: &'a [Option<i64>],
}

/// The round of the loop around a part, and its length if that is known.
pub type Around<'a> = Option<(Variable, Option<&'a str>)>;

/// Where the samples stand.
#[derive(Clone, Copy)]
pub struct Setting<'a> {
    /// The variables of the samples' scopes.
    pub scope: &'a [Option<Variable>],
    /// The round of the list that they are in, and its length if that is known by then.
    pub list: Around<'a>,
    /// If it is a count, the least that it can be.
    pub counts_from: Option<i64>,
}

/// An earlier number that it is an index into: its place in the scope, and whether indexes start at 0 or 1.
pub type Index = (usize, i64);

pub fn integers(samples: &[Sample<'_>]) -> Option<Vec<i64>> {
    samples.iter().map(|sample| sample.text.parse().ok().filter(|_| is_number(sample.text))).collect()
}

pub fn by_list<T>(samples: &[Sample<'_>], values: impl IntoIterator<Item = T>) -> Vec<Vec<T>> {
    let mut lists: BTreeMap<usize, Vec<T>> = BTreeMap::new();
    samples.iter().zip(values).for_each(|(sample, value)| lists.entry(sample.list).or_default().push(value));
    lists.into_values().collect()
}

/// The tightest of the earlier numbers that the values never pass, although they would often have passed it.
pub fn index(samples: &[Sample<'_>]) -> Option<Index> {
    let values = integers(samples)?;
    let first = (*values.iter().min()?).min(1);
    let most = *values.iter().max()?;
    let chance = |place: usize| {
        let bounds: Vec<i64> = samples.iter().map(|sample| *sample.scope.get(place)?).collect::<Option<_>>()?;
        let each = || values.iter().zip(&bounds).map(|(value, bound)| (*value, bound - 1 + first));
        let chance: f64 =
            each().map(|(_, last)| ((last + 1 - first) as f64 / (most + 1 - first) as f64).min(1.0)).product();
        let reached: Vec<_> = each().filter(|(value, last)| value == last).collect();
        let is_often = reached.len() >= 2 && (values.len() >= 6 || reached.iter().any(|own| *own != reached[0]));
        let is_sure = chance < CHANCE || (is_often && most >= 3);
        (each().all(|(value, last)| value <= last) && is_sure).then(|| bounds.iter().sum::<i64>())
    };
    let places = (0..samples[0].scope.len()).filter(|_| first >= 0);
    places.filter_map(|place| Some((chance(place)?, place))).min().map(|(_, place)| (place, first))
}

fn named_index(samples: &[Sample<'_>], setting: Setting<'_>) -> Option<(usize, Variable, i64)> {
    index(samples).and_then(|(place, first)| Some((place, setting.scope[place]?, first)))
}

/// An earlier number that they always equal, as the second of two matrices has a row for each column of the first.
fn repeated(samples: &[Sample<'_>], values: &[i64], setting: Setting<'_>) -> Option<Variable> {
    let is_same = |place: &usize| samples.iter().zip(values).all(|(own, value)| own.scope[*place] == Some(*value));
    let varies = values.len() >= 3 && values.iter().any(|value| *value != values[0]);
    (0..samples[0].scope.len()).filter(|_| varies).filter(is_same).find_map(|place| setting.scope[place])
}

/// Whether the values of one column are all among the numbers up to the count in another, as in "the k-th of n".
pub fn are_within(values: &[Sample<'_>], counts: &[Sample<'_>]) -> bool {
    let columns = integers(values).zip(integers(counts));
    columns.is_some_and(|(values, counts)| values.iter().zip(counts).all(|(value, count)| (0..=count).contains(value)))
}

/// Whether each number is the length of the word beside it, and that is no chance.
pub fn are_lengths(numbers: &[Sample<'_>], words: &[Sample<'_>]) -> bool {
    integers(numbers).filter(|_| integers(words).is_none()).is_some_and(|lengths| {
        lengths.iter().zip(words).all(|(length, word)| *length == word.text.len() as i64)
            && lengths.iter().any(|length| *length != lengths[0])
    })
}

/// Whether the first column says what kind of query a record is. Were it one end of an edge, it would differ from the other.
pub fn are_kinds(first: &[Sample<'_>], second: &[Sample<'_>]) -> bool {
    integers(first).zip(integers(second)).is_some_and(|(kinds, others)| {
        let most = kinds.iter().max();
        numbers::is_enumeration(&kinds)
            && kinds.iter().all(|kind| (0..=3).contains(kind))
            && others.iter().max() > most
            && kinds.iter().zip(&others).any(|(kind, other)| kind == other)
    })
}

/// Reads one of them into `name`.
pub fn reading(samples: &[Sample<'_>], setting: Setting<'_>, name: Variable, variables: &mut Variables) -> Commands {
    let texts: Vec<&str> = samples.iter().map(|sample| sample.text).collect();
    let is_binary = setting.counts_from.is_none() && characters::are_binary(&texts);
    match integers(samples).filter(|values| !values.is_empty() && !is_binary) {
        Some(values) => integer(samples, &values, setting, name, variables),
        None if !texts.is_empty() && !is_binary && texts.iter().all(|text| is_number(text)) => {
            Commands::of(float(&texts, name))
        }
        None => Commands::of(format!("REGEX({}, {name}) ", quoted(&characters::word(&texts, "")))),
    }
}

fn float(texts: &[&str], name: Variable) -> String {
    let decimals = || texts.iter().map(|text| text.split_once('.').map_or(0, |(_, decimals)| decimals.len()));
    let (fewest, most) = (decimals().min().unwrap_or(0), decimals().max().unwrap_or(0));
    let values = || texts.iter().filter_map(|text| text.parse::<f64>().ok());
    let ends = [values().fold(f64::MAX, f64::min).floor(), values().fold(f64::MIN, f64::max).ceil()];
    let (bottom, top) = numbers::widened(&ends.map(|end| end as i64));
    let bottom = match bottom {
        0 if values().all(|value| value > 0.0) => format!("0.{:0>most$}", 1),
        _ => bottom.to_string(),
    };
    format!("FLOATP({bottom}, {}, {fewest}, {most}, {name}) ", if ends[1] == 1.0 { 1 } else { top })
}

fn integer(
    samples: &[Sample<'_>],
    values: &[i64],
    setting: Setting<'_>,
    name: Variable,
    variables: &mut Variables,
) -> Commands {
    let seen = (values.iter().copied().min().unwrap_or(0), values.iter().copied().max().unwrap_or(0));
    // A program's arrays may be just as long as the longest case needs.
    let (bottom, top) =
        setting.counts_from.map_or_else(|| numbers::widened(values), |least| (seen.0.min(least), seen.1));
    let (bottom, top) = match named_index(samples, setting).filter(|_| setting.counts_from.is_none()) {
        Some((_, count, first)) => (first, plus(count, first - 1)),
        None => (bottom, top.to_string()),
    };
    let mut commands = Commands::of(format!("INT({bottom}, {top}, {name}) "));
    let Some((round, length)) = setting.list else {
        return repeated(samples, values, setting)
            .map_or(commands, |same| Commands::of(format!("INT({same}, {same}, {name}) ")));
    };
    let lists: BTreeSet<Vec<i64>> = by_list(samples, values.iter().copied()).into_iter().collect();
    let other = variables.fresh();
    if let Some(Order { direction, step }) = numbers::order(&lists) {
        // The values that are still to come need room.
        let room = length.filter(|_| step == 1).map(|length| format!("({length} - 1 - {round})"));
        let with_room =
            |end: &str, sign: char| room.as_ref().map_or(end.to_owned(), |room| format!("{end} {sign} {room}"));
        let (bottom, next) = (bottom.to_string(), plus(name, direction * step));
        let (start, range) = match direction {
            1 => (&bottom, format!("{other}, {}", with_room(&top, '-'))),
            _ => (&top, format!("{}, {other}", with_room(&bottom, '+'))),
        };
        commands.before = format!("SET({other} = {start}) ");
        commands.text = format!("INT({range}, {name}) SET({other} = {next}) ");
    } else if numbers::are_distinct(&lists) {
        commands.text =
            format!("INT({bottom}, {top}, {name}) ASSERT(!INARRAY({name}, {other})) SET({other}[{round}] = {name}) ");
        commands.before = format!("SET({other}[-1] = {}) ", bottom - 1);
        commands.after = format!("UNSET({other}) ");
    } else if let Some(first) = numbers::first_of_parents(&lists) {
        commands.text = format!("INT({first}, {}, {name}) ", plus(round, first));
    }
    commands
}

/// Counts the marks among the values that are read into `name`. Each comes as a grammar writes it.
pub fn tally(marks: &[(String, usize, bool)], name: Variable, variables: &mut Variables) -> Commands {
    let mut commands = Commands::default();
    for (value, times, is_optional) in marks {
        let seen = variables.fresh();
        let or_absent = if *is_optional { format!(" || {seen} == 0") } else { String::new() };
        commands.push(Commands {
            before: format!("SET({seen} = 0) "),
            text: format!("IF({name} == {value}) SET({seen} = {seen} + 1) ASSERT({seen} <= {times}) END "),
            after: format!("ASSERT({seen} == {times}{or_absent}) "),
        });
    }
    commands
}

/// What holds between the first two columns of a record, which are read into `names`.
pub fn relation(
    columns: [&[Sample<'_>]; 2],
    setting: Setting<'_>,
    [a, b]: [Variable; 2],
    variables: &mut Variables,
) -> Commands {
    let Some((left, right)) = integers(columns[0]).zip(integers(columns[1])) else { return Commands::default() };
    let pairs: Vec<(i64, i64)> = left.into_iter().zip(right).collect();
    let distinct: BTreeSet<(i64, i64)> = pairs.iter().copied().collect();
    let never_equal = pairs.iter().all(|(a, b)| a != b);
    let lists = by_list(columns[0], pairs.iter().copied());
    let shared = named_index(&columns.concat(), setting).zip(setting.list);
    let rise = 0.5f64.powi(distinct.len().min(99) as i32) < CHANCE && pairs.iter().all(|(a, b)| a <= b);
    let mut commands = Commands::default();
    if let Some(((place, count, first), (round, _))) = shared.filter(|_| never_equal) {
        let (seen, at) = (variables.fresh(), variables.fresh());
        let counts = by_list(columns[0], columns[0].iter().map(|sample| sample.scope[place].unwrap_or(0) as usize));
        let is_tree =
            |(edges, count): (&Vec<_>, &Vec<usize>)| edges.len() + 1 == count[0] && numbers::is_forest(edges, count[0]);
        let is_simple = |edges: &Vec<(i64, i64)>| {
            edges.iter().map(|&(a, b)| (a.min(b), a.max(b))).collect::<BTreeSet<_>>().len() == edges.len()
        };
        if lists.iter().zip(&counts).all(is_tree) {
            let roots = [a, b].map(|end| format!("WHILE({seen}[{end}] != {end}) SET({end} = {seen}[{end}]) END "));
            let vertex = plus(at, first);
            commands.before = format!("REPI({at}, {count}) SET({seen}[{vertex}] = {vertex}) END ");
            commands.text = format!("{}ASSERT({a} != {b}) SET({seen}[{a}] = {b}) ", roots.concat());
        } else if lists.iter().all(is_simple) {
            let [there, back] = [(a, b), (b, a)].map(|(from, to)| format!("{from} * {count} + {to}"));
            commands.before = format!("SET({seen}[-1] = -1) ");
            commands.text = format!(
                "ASSERT({a} != {b} && !INARRAY({there}, {seen})) SET({seen}[2 * {round}] = {there}, {seen}[2 * {round} + 1] = {back}) "
            );
            commands.after = format!("UNSET({seen}) ");
        } else {
            commands.text = format!("ASSERT({a} != {b}) ");
        }
    }
    if rise {
        commands.text.insert_str(0, &format!("ASSERT({a} {} {b}) ", if never_equal { "<" } else { "<=" }));
    }
    commands
}
