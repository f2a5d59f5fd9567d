//! Comparisons and rubric checks, as the keys that state them.

use toml::{Table, Value};

use crate::discover;
use crate::model::{Comparison, Construct, Demand, LetterCase, Order, Parts, RubricCheck, Spacing, Whitespace};

/// Leaves out what is absent or empty.
pub fn set(table: &mut Table, key: &str, value: Option<impl Into<Value>>) {
    let is_empty =
        |value: &Value| value.as_array().is_some_and(Vec::is_empty) || value.as_table().is_some_and(Table::is_empty);
    table.extend(value.map(Into::into).filter(|value| !is_empty(value)).map(|value| (key.to_owned(), value)));
}

pub fn comparison(rules: &Comparison) -> Table {
    let mut table = Table::new();
    if let Some((checker, arguments)) =
        discover::built_in_checker_for(rules).filter(|_| *rules != Comparison::default())
    {
        set(&mut table, "checker", Some(checker));
        set(&mut table, "checker_args", Some(arguments));
        return table;
    }
    let mode = match (rules.selection.parts, rules.order, rules.spacing) {
        (Parts::Numbers, ..) => "numbers",
        (Parts::AnswerLines, ..) => "contains",
        (_, Order::AnyOfLines, _) => "unordered",
        (_, Order::AnyOfTokens, _) => "unordered_tokens",
        (.., Spacing::Exact) => "exact",
        (.., Spacing::Lines | Spacing::WholeLines) => "lines",
        (.., Spacing::Tokens | Spacing::FilledLines | Spacing::TokenLines) => "tokens",
    };
    set(&mut table, "mode", Some(mode));
    set(&mut table, "ignore_case", (rules.case != LetterCase::Matters).then_some(true));
    set(&mut table, "ignore_whitespace", (rules.selection.whitespace == Whitespace::Ignored).then_some(true));
    set(&mut table, "extract", rules.selection.extract.as_ref().map(|pattern| pattern.text()));
    set(&mut table, "abs_tolerance", rules.tolerance.and_then(|tolerance| tolerance.absolute));
    set(&mut table, "rel_tolerance", rules.tolerance.and_then(|tolerance| tolerance.relative));
    table
}

pub fn check(RubricCheck { name, points, gate, demand }: &RubricCheck) -> Table {
    let mut table = Table::new();
    set(&mut table, "name", Some(name.as_str()));
    set(&mut table, "points", Some(points.0));
    set(&mut table, "gate", gate.then_some(true));
    match demand {
        Demand::Source { forbid, require } => {
            for (key, constructs) in [("forbid", forbid), ("require", require)] {
                set(&mut table, key, Some(constructs.iter().map(Construct::word).collect::<Vec<_>>()));
            }
        }
        Demand::Memory => set(&mut table, "memory", Some(true)),
        Demand::Warnings(most) => set(&mut table, "warnings", i64::try_from(*most).ok()),
        Demand::Command(words) => set(&mut table, "command", Some(words.clone())),
        Demand::Manual => set(&mut table, "manual", Some(true)),
    }
    table
}
