//! A plain comparator that holds both texts in memory, and the property test that holds the fast one against it.

use std::io::{self, Read};

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::stream::LONG_TOKEN;
use super::{Comparator, plain_selection};
use crate::model::{Comparison, LetterCase, Numbers, Order, Parts, Pattern, Selection, Spacing, Tolerance, Whitespace};

const SPACES: [char; 6] = [' ', '\t', '\n', '\r', '\x0b', '\x0c'];

fn tokens(text: &str) -> Vec<&str> {
    text.split(SPACES).filter(|token| !token.is_empty()).collect()
}

/// What stands between the tokens, with a mark for each token.
fn skeleton(text: &str) -> String {
    let mut marks: Vec<char> = text.chars().map(|c| if SPACES.contains(&c) { c } else { 'T' }).collect();
    marks.dedup_by(|a, b| (*a, *b) == ('T', 'T'));
    marks.into_iter().collect()
}

fn layouts_agree(spacing: Spacing, answer: &str, output: &str) -> bool {
    let (answer, output) = (skeleton(answer), skeleton(output));
    let lines = |text: &str| -> Vec<String> {
        text.trim_end_matches(SPACES).split('\n').map(|line| line.trim_end_matches(SPACES).to_owned()).collect()
    };
    let counts = |text: &str| -> Vec<usize> { lines(text).iter().map(|line| tokens(line).len()).collect() };
    let filled = |text: &str| -> Vec<usize> { counts(text).into_iter().filter(|&count| count > 0).collect() };
    match spacing {
        Spacing::Tokens => true,
        Spacing::FilledLines => filled(&answer) == filled(&output),
        Spacing::TokenLines => counts(&answer) == counts(&output),
        Spacing::Lines => lines(&answer) == lines(&output),
        Spacing::WholeLines => {
            let (answer, output) = (answer.replace("\r\n", "\n"), output.replace("\r\n", "\n"));
            let mut given = output.split('\n');
            answer.split_terminator('\n').all(|line| given.next().unwrap_or("") == line)
                && given.all(|line| tokens(line).is_empty())
        }
        Spacing::Exact => answer == output,
    }
}

fn tokens_agree(rules: &Comparison, expected: &str, actual: &str) -> bool {
    let number = |token: &str| token.parse::<f64>().ok().filter(|value| value.is_finite() && token.len() < LONG_TOKEN);
    if let (Some(tolerance), Some(x), Some(y)) = (rules.tolerance, number(expected), number(actual)) {
        if let (Numbers::ExactIntegers, Ok(x), Ok(y)) =
            (tolerance.numbers, expected.parse::<i128>(), actual.parse::<i128>())
        {
            return x == y;
        }
        return (x - y).abs()
            <= tolerance.absolute.unwrap_or(-1.0).max(tolerance.relative.map_or(-1.0, |share| share * x.abs()));
    }
    expected == actual || (rules.case != LetterCase::Matters && expected.eq_ignore_ascii_case(actual))
}

fn accepts(rules: &Comparison, answer: &str, output: &str) -> bool {
    let [answer, output] = &[answer, output].map(|text| plain_selection::matches(rules, text));
    let numbers_agree = |expected: &str, actual: &str| {
        plain_selection::same_value(expected, actual) || tokens_agree(rules, expected, actual)
    };
    match rules.selection.parts {
        Parts::Numbers => {
            let [expected, actual] = [answer, output].map(|text| plain_selection::numbers(text));
            expected.len() == actual.len()
                && expected.into_iter().zip(actual).all(|(x, y)| numbers_agree(&answer[x], &output[y]))
        }
        Parts::AnswerLines => plain_selection::contains(rules, answer, output),
        Parts::All if rules.selection.whitespace == Whitespace::Ignored => {
            let is_dropped = |c| SPACES.contains(&c) && (c != '\n' || rules.order == Order::Matters);
            let [answer, output] =
                [answer, output].map(|text| plain_selection::folded(rules, text).replace(is_dropped, ""));
            accepts_whole(rules, &answer, &output)
        }
        Parts::All => accepts_whole(rules, answer, output),
    }
}

fn accepts_whole(rules: &Comparison, answer: &str, output: &str) -> bool {
    let sorted = |text: &str| {
        let text = if rules.case == LetterCase::Matters { text.to_owned() } else { text.to_ascii_lowercase() };
        let units = if rules.order == Order::AnyOfLines { text.split('\n').collect() } else { tokens(&text) };
        let mut units: Vec<String> =
            units.iter().map(|unit| tokens(unit).join(" ")).filter(|unit| !unit.is_empty()).collect();
        units.sort();
        units
    };
    if rules.order != Order::Matters {
        return sorted(answer) == sorted(output);
    }
    let (mut expected, actual) = (tokens(answer), tokens(output));
    if rules.first_token_only {
        expected.truncate(1);
    }
    expected.len() == actual.len()
        && expected.iter().zip(&actual).all(|(expected, actual)| tokens_agree(rules, expected, actual))
        && layouts_agree(rules.spacing, answer, output)
}

/// Gives its bytes in pieces of arbitrary sizes.
struct Split<'a>(&'a [u8], fastrand::Rng, usize);

impl Read for Split<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let most = self.1.usize(1..=self.2).min(buffer.len());
        self.0.read(&mut buffer[..most])
    }
}

fn any_rules() -> impl Strategy<Value = Comparison> {
    use Spacing::{Exact, FilledLines, Lines, TokenLines, Tokens, WholeLines};
    let spacing = prop::sample::select(vec![Tokens, FilledLines, TokenLines, Lines, WholeLines, Exact]);
    let numbers = prop::option::of(prop::sample::select(vec![Numbers::ExactIntegers, Numbers::Doubles]));
    let patterns = ["[0-9]+", r"(a)\s*([0-9.]+)|(한)", "^.*e$"].map(|text| Pattern::new(text).unwrap());
    let extract = prop::option::weighted(0.15, prop::sample::select(patterns.to_vec()));
    (spacing, any::<bool>(), numbers, extract, 0..24).prop_map(|(spacing, ignore_case, numbers, extract, special)| {
        let case = if ignore_case { LetterCase::IgnoredInAscii } else { LetterCase::Matters };
        let tolerance = numbers.map(|numbers| Tolerance { absolute: Some(0.01), relative: Some(0.1), numbers });
        let selecting = |parts, whitespace| Comparison {
            case,
            selection: Selection { extract: extract.clone(), parts, whitespace },
            ..Comparison::default()
        };
        let rules = selecting(Parts::All, Whitespace::Separates);
        match special {
            0 => Comparison { order: Order::AnyOfLines, ..rules },
            1 => Comparison { order: Order::AnyOfTokens, ..rules },
            2 => Comparison { first_token_only: true, tolerance, ..rules },
            3..=6 => Comparison { tolerance, ..selecting(Parts::Numbers, Whitespace::Separates) },
            7..=9 => selecting(Parts::AnswerLines, Whitespace::Separates),
            10 => selecting(Parts::AnswerLines, Whitespace::Ignored),
            11..=13 => selecting(Parts::All, Whitespace::Ignored),
            14 => Comparison { order: Order::AnyOfLines, ..selecting(Parts::All, Whitespace::Ignored) },
            _ => Comparison { spacing, tolerance, ..rules },
        }
    })
}

/// An answer, and an output that is the answer after a few small edits. Some are longer than the buffers.
fn any_texts() -> impl Strategy<Value = (String, String)> {
    let piece = || {
        prop::sample::select(vec![
            " ", " ", "\n", "\n", "\n", "\r\n", "\r", "\t", "", "1", "0", "20", ".", "-", "e", "a", "A", "한",
        ])
    };
    let edits = prop::collection::vec((any::<prop::sample::Index>(), piece(), any::<bool>()), 0..3);
    (prop::collection::vec(piece(), 0..12), edits, 0..300).prop_map(|(answer, edits, size)| {
        let mut output = answer.clone();
        for (place, piece, replace) in edits {
            let place = place.index(output.len() + 1);
            output.splice(place..(place + usize::from(replace)).min(output.len()), [piece]);
        }
        let lead = match size {
            0 => "x".repeat(200_000),
            1 => "12 345\r\n".repeat(30_000),
            2 => "y".repeat(LONG_TOKEN - 2),
            3 => " \n".repeat(90_000),
            4 => "7".repeat(LONG_TOKEN + 9),
            _ => String::new(),
        };
        (lead.clone() + &answer.concat(), lead + &output.concat())
    })
}

proptest! {
    #![proptest_config(Config { cases: 4_000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn the_fast_comparator_agrees_with_the_plain_one(rules in any_rules(), (answer, output) in any_texts(), seed: u64) {
        // The plain search takes quadratic time, and texts that are held do not cross the buffers' ends.
        prop_assume!(answer.len() < 1000 || (rules.selection.parts != Parts::AnswerLines && rules.selection.extract.is_none()));
        let split = |text, seed: u64| {
            let most = if answer.len() > 1000 { 70_000 } else { [1, 3, 100][seed as usize % 3] };
            Split(text, fastrand::Rng::with_seed(seed), most)
        };
        let mismatch = Comparator::default().compare(&rules, &mut split(answer.as_bytes(), seed), &mut split(output.as_bytes(), seed / 3))?;
        prop_assert_eq!(mismatch.is_none(), accepts(&rules, &answer, &output));
        if let Some(diff) = mismatch.and_then(|mismatch| mismatch.diff) {
            prop_assert!(super::window::rows(&diff).len() <= 40);
        }
    }
}
