//! What some numbers say of all that there may be.

use std::collections::{BTreeMap, BTreeSet};

/// What would happen by chance more often than this is no evidence.
pub const CHANCE: f64 = 0.05;

/// The least power of ten that is not below it.
fn round_up(value: i64) -> i64 {
    (0..=18).map(|power| 10i64.pow(power)).find(|&round| round >= value).unwrap_or(value)
}

/// A range of few values that were all seen, and often, lists the choices that there are.
pub fn is_enumeration(values: &[i64]) -> bool {
    let distinct: BTreeSet<i64> = values.iter().copied().collect();
    let span = distinct.last().zip(distinct.first()).map_or(0, |(most, least)| most - least + 1);
    (2..=16).contains(&span) && distinct.len() as i64 == span && values.len() as i64 >= 3 * span
}

/// Out to round numbers, which is less than tenfold. Signs are kept, and what fitted in 32 bits still does.
pub fn widened(values: &[i64]) -> (i64, i64) {
    let (least, most) = (values.iter().copied().min().unwrap_or(0), values.iter().copied().max().unwrap_or(0));
    if is_enumeration(values) {
        return (least, most);
    }
    let outwards = |value: i64| if (1_000_000_000..=1 << 31).contains(&value) { value } else { round_up(value) };
    let inwards = |value: i64| round_up(value + 1) / 10;
    let top = if most < 0 { -inwards(-most) } else { outwards(most.max(2)) };
    let bottom = match least {
        0 => 0,
        1.. => inwards(least),
        _ if (-least..=least.saturating_mul(-10)).contains(&top) => -top,
        _ => -outwards(-least),
    };
    (bottom, top)
}

#[derive(Clone, Copy)]
pub struct Order {
    /// 1 if the values rise, and -1 if they fall.
    pub direction: i64,
    /// The least step from one to the next: 0 or 1.
    pub step: i64,
}

/// Lists that come again are evidence only once.
pub fn order(lists: &BTreeSet<Vec<i64>>) -> Option<Order> {
    let steps = || lists.iter().flat_map(|list| list.windows(2)).map(|pair| (pair[1] - pair[0]).signum());
    let direction = [1, -1].into_iter().find(|&direction| steps().all(|step| step != -direction))?;
    let orders = |list: &Vec<i64>| (1..=list.iter().collect::<BTreeSet<_>>().len().min(20)).product::<usize>() as f64;
    let chance: f64 = lists.iter().map(|list| 1.0 / orders(list)).product();
    (chance < CHANCE).then(|| Order { direction, step: steps().all(|step| step != 0).into() })
}

/// Whether no list has a value twice, although ties were to be expected among so few values.
pub fn are_distinct(lists: &BTreeSet<Vec<i64>>) -> bool {
    let chance = |list: &Vec<i64>| {
        let span = (list.iter().max()? - list.iter().min()? + 1) as f64;
        let all = lists.iter().flatten().take(1000).collect::<BTreeSet<_>>().len() as f64;
        Some((0..list.len()).map(|taken| 1.0 - taken as f64 / span.max(all.min(2.0 * span))).product::<f64>())
    };
    lists.iter().all(|list| list.iter().collect::<BTreeSet<_>>().len() == list.len())
        && lists.iter().take(100).filter_map(chance).product::<f64>() < CHANCE
}

/// If each value is the number of an earlier vertex, as in a list of parents, whether those start at 0 or 1.
pub fn first_of_parents(lists: &BTreeSet<Vec<i64>>) -> Option<i64> {
    let (first, most) = (*lists.iter().flatten().min()?, *lists.iter().flatten().max()?);
    let each = || lists.iter().flat_map(|list| list.iter().zip(first..));
    let chance = || each().map(|(_, last)| ((last + 1 - first) as f64 / (most + 1 - first) as f64).min(1.0));
    let fits = (0..=1).contains(&first) && most >= 3 && each().all(|(value, last)| *value <= last);
    (fits && chance().product::<f64>() < CHANCE).then_some(first)
}

/// Values that every large group has just once or twice, or not at all: the start of a maze, the ends of a tunnel.
/// Each comes with how often, and whether it may be absent.
pub fn marks<T: Ord + Copy>(groups: &[Vec<T>]) -> Vec<(T, usize, bool)> {
    let mut counts: BTreeMap<T, BTreeMap<usize, usize>> = BTreeMap::new();
    for (place, group) in groups.iter().enumerate() {
        group.iter().for_each(|value| *counts.entry(*value).or_default().entry(place).or_default() += 1);
    }
    let rare = counts.iter().filter_map(|(value, by_group)| {
        let times = by_group.values().copied().next().filter(|times| *times <= 2)?;
        let is_optional = by_group.len() < groups.len();
        let large = by_group.keys().filter(|group| groups[**group].len() >= 8).count();
        let is_sure = by_group.values().all(|other| *other == times) && large >= if is_optional { 6 } else { 2 };
        is_sure.then_some((*value, times, is_optional))
    });
    if counts.len() <= 16 { rare.collect() } else { Vec::new() }
}

/// The commonest value, if each of many grids has it, as a board has an empty cell to start from.
pub fn background(grids: &[Vec<i64>]) -> Option<i64> {
    let mut counts: BTreeMap<i64, usize> = BTreeMap::new();
    grids.iter().flatten().for_each(|value| *counts.entry(*value).or_default() += 1);
    let (&value, _) = counts.iter().max_by_key(|(_, count)| **count)?;
    (grids.len() >= 20 && counts.len() <= 16 && grids.iter().all(|grid| grid.contains(&value))).then_some(value)
}

/// Whether these edges between the vertices up to `last` close no cycle.
pub fn is_forest(edges: &[(i64, i64)], last: usize) -> bool {
    let mut root: Vec<usize> = (0..=last).collect();
    edges.iter().all(|&(from, to)| {
        let [from, to] = [from, to].map(|vertex| {
            let mut vertex = (vertex as usize).min(last);
            while root[vertex] != vertex {
                root[vertex] = root[root[vertex]];
                vertex = root[vertex];
            }
            vertex
        });
        root[from] = to;
        from != to
    })
}
