//! Comparisons and rubric checks, as the keys that state them.

use crate::discover;
use crate::discover::keys::{Amount, Arguments, CheckTable, Compare, Extract, Mode, Words};
use crate::model::{Comparison, Construct, Demand, LetterCase, Order, Parts, RubricCheck, Spacing, Whitespace};

pub fn amount(number: f64) -> Option<Amount> {
    number.try_into().ok()
}

/// Nothing, if there are none.
pub fn words(words: Vec<String>) -> Option<Words> {
    (!words.is_empty()).then_some(Words(words))
}

pub fn comparison(rules: &Comparison) -> Compare {
    if let Some((checker, arguments)) =
        discover::built_in_checker_for(rules).filter(|_| *rules != Comparison::default())
    {
        return Compare {
            checker: Some(checker.into()),
            checker_args: (!arguments.is_empty()).then_some(arguments),
            ..Compare::default()
        };
    }
    let mode = match (rules.selection.parts, rules.order, rules.spacing) {
        (Parts::Numbers, ..) => Mode::Numbers,
        (Parts::AnswerLines, ..) => Mode::Contains,
        (_, Order::AnyOfLines, _) => Mode::Unordered,
        (_, Order::AnyOfTokens, _) => Mode::UnorderedTokens,
        (.., Spacing::Exact) => Mode::Exact,
        (.., Spacing::Lines | Spacing::WholeLines) => Mode::Lines,
        (.., Spacing::Tokens | Spacing::FilledLines | Spacing::TokenLines) => Mode::Tokens,
    };
    Compare {
        mode: Some(mode),
        ignore_case: (rules.case != LetterCase::Matters).then_some(true),
        ignore_whitespace: (rules.selection.whitespace == Whitespace::Ignored).then_some(true),
        extract: rules.selection.extract.clone().map(|pattern| Extract(Some(pattern))),
        abs_tolerance: rules.tolerance.and_then(|tolerance| amount(tolerance.absolute?)),
        rel_tolerance: rules.tolerance.and_then(|tolerance| amount(tolerance.relative?)),
        ..Compare::default()
    }
}

pub fn check(RubricCheck { name, points, gate, demand }: &RubricCheck) -> CheckTable {
    let table = CheckTable { name: name.clone(), points: amount(points.0), gate: *gate, ..CheckTable::default() };
    let named = |constructs: &[Construct]| words(constructs.iter().map(|one| one.word().to_owned()).collect());
    match demand {
        Demand::Source { forbid, require } => CheckTable { forbid: named(forbid), require: named(require), ..table },
        Demand::Memory => CheckTable { memory: true, ..table },
        Demand::Warnings(most) => CheckTable { warnings: Some(*most), ..table },
        Demand::Command(words) => CheckTable { command: Some(Arguments(words.clone())), ..table },
        Demand::Manual => CheckTable { manual: true, ..table },
    }
}
