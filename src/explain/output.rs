//! Names the kind of mistake in a wrong output. No hint quotes the answer, which may be hidden.

use super::characters;
use crate::compare::{self, Comparator};
use crate::files::text::pattern;
use crate::model::{Comparison, Hint, HintDetail, HintKind, Leniency, LetterCase, Order, Parts, Selection, Whitespace};

pub fn agrees(rules: &Comparison, mut answer: &[u8], mut output: &[u8]) -> bool {
    matches!(Comparator::default().compare(rules, &mut answer, &mut output), Ok(None))
}

/// `answer` and `output` are whole, and do not agree under `rules`. They do under each of `accepting`.
pub fn of_difference(rules: &Comparison, answer: &str, output: &str, accepting: &[Leniency]) -> Option<Hint> {
    let looks_right = || agrees(rules, characters::as_seen(answer).as_bytes(), characters::as_seen(output).as_bytes());
    if let Some(odd) = characters::odd_one(answer, output).filter(|_| looks_right()) {
        return Some(HintKind::Character.with(HintDetail::Name(odd)));
    }
    let hint =
        if rules.selection.drops_text() { of_selected(rules, answer, output) } else { of_whole(rules, answer, output) };
    let asks = pattern!(r"(?i)\b(enter|input|please)\b|[?>]").is_match(answer);
    let kind = hint.or((asks && accepting.contains(&Leniency::WithoutPrompts)).then_some(HintKind::Prompts))?;
    Some(kind.with(if asks { HintDetail::AnswerAsks } else { HintDetail::Nothing }))
}

/// Where prompts and other text are allowed, only what was compared may be blamed.
fn of_selected(rules: &Comparison, answer: &str, output: &str) -> Option<HintKind> {
    let mut comparator = Comparator::default();
    let passes = |rules: Comparison| agrees(&rules, answer.as_bytes(), output.as_bytes());
    let unspaced = Selection { whitespace: Whitespace::Ignored, ..rules.selection.clone() };
    if output.trim().is_empty() {
        return Some(HintKind::Nothing);
    } else if passes(Comparison { case: LetterCase::Ignored, ..rules.clone() }) {
        return Some(HintKind::LetterCase);
    } else if passes(Comparison { selection: unspaced, ..rules.clone() }) {
        return Some(HintKind::Whitespace);
    } else if rules.selection.parts == Parts::AnswerLines {
        return None;
    }
    let [answer, output] =
        [answer, output].map(|text| String::from_utf8(comparator.selected(rules, text.as_bytes()).ok()?).ok());
    let (answer, output) = (answer?, output?);
    let is_among_others = || {
        let mut numbers = output.lines();
        answer.lines().all(|wanted| numbers.any(|number| compare::tokens_agree(rules, wanted, number)))
    };
    let hint = of_whole(rules, &answer, &output).filter(|hint| {
        [HintKind::NegativeZero, HintKind::Precision, HintKind::Overflow, HintKind::Order].contains(hint)
    });
    hint.or_else(|| {
        (rules.selection.parts == Parts::Numbers && !answer.is_empty() && is_among_others())
            .then_some(HintKind::ExtraNumbers)
    })
}

fn of_whole(rules: &Comparison, answer: &str, output: &str) -> Option<HintKind> {
    let [expected, actual] = [answer, output].map(|text| text.split_ascii_whitespace().collect::<Vec<_>>());
    let differ_only = |alike: fn(&str, &str) -> bool| {
        expected.len() == actual.len()
            && expected.iter().zip(&actual).all(|(a, b)| compare::tokens_agree(rules, a, b) || alike(a, b))
    };
    Some(if differ_only(|_, _| false) {
        HintKind::Whitespace
    } else if expected.is_empty() || rules.first_token_only {
        return None;
    } else if actual.is_empty() {
        HintKind::Nothing
    } else if differ_only(|a, b| a.to_lowercase() == b.to_lowercase()) {
        HintKind::LetterCase
    } else if differ_only(is_other_zero) {
        HintKind::NegativeZero
    } else if differ_only(is_rounding) {
        HintKind::Precision
    } else if differ_only(is_wrapped) {
        HintKind::Overflow
    } else if lacks_prefix(answer, &actual) {
        HintKind::Prefix
    } else if expected.concat() == actual.concat()
        && (actual.len() < expected.len() || digit_runs(answer).eq(digit_runs(output)))
    {
        HintKind::Whitespace
    } else if expected.starts_with(&actual) {
        HintKind::StopsEarly
    } else if rules.order == Order::Matters && !expected.iter().all(is_yes_or_no) && is_reordered(answer, output) {
        HintKind::Order
    } else if is_among_text(answer, output) {
        HintKind::ExtraText
    } else {
        return None;
    })
}

/// A space inside a number makes it another value.
fn digit_runs(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_ascii_digit()).filter(|run| !run.is_empty())
}

/// The same text but for a minus before a zero.
fn is_other_zero(expected: &str, actual: &str) -> bool {
    let unsigned =
        |token: &str| pattern!(r"(^|[^\w.])-(0(?:\.0+)?(?:$|[^\w.]|\.$))").replace_all(token, "$1$2").into_owned();
    unsigned(expected) == unsigned(actual)
}

/// The two numbers are equal as far as the shorter one's decimals go.
fn is_rounding(expected: &str, actual: &str) -> bool {
    let read = |token: &str| {
        let plain = token.bytes().all(|byte| byte.is_ascii_digit() || b"-.".contains(&byte));
        let decimals = token.split_once('.').map_or(0, |(_, decimals)| decimals.len());
        token.parse::<f64>().ok().filter(|value| plain && value.abs() < 1e15).zip(i32::try_from(decimals).ok())
    };
    let Some(((a, a_decimals), (b, b_decimals))) = read(expected).zip(read(actual)) else { return false };
    let (decimals, gap) = (a_decimals.min(b_decimals), (a - b).abs());
    if gap == 0.0 && a_decimals == b_decimals {
        // Only a sign or leading zeros differ.
        return false;
    }
    if decimals == 0 {
        // A whole number near a fraction is more likely a wrong formula.
        return a_decimals != b_decimals && gap == 0.0;
    }
    (a_decimals != b_decimals && gap <= 0.500_001 * 10f64.powi(-decimals)) || gap <= (1e-6 * a.abs()).min(0.1)
}

fn is_wrapped(expected: &str, actual: &str) -> bool {
    let Some((expected, actual)) = expected.parse::<i128>().ok().zip(actual.parse::<i128>().ok()) else { return false };
    // Any multiple of 2^32 wraps to 0, which is also what a program prints that computes nothing.
    i32::try_from(expected).is_err()
        && actual != 0
        && [i128::from(expected as i32), i128::from(expected as u32)].contains(&actual)
}

fn lacks_prefix(answer: &str, actual: &[&str]) -> bool {
    let is_prefix = |token: &&str| token.strip_prefix('#').is_some_and(|number| number.parse::<u32>().is_ok());
    let tokens = answer.split_ascii_whitespace();
    let without_marks = tokens.clone().map(|token| if is_prefix(&token) { &token[1..] } else { token });
    tokens.filter(|token| !is_prefix(token)).eq(actual.iter().copied()) || without_marks.eq(actual.iter().copied())
}

/// Two such answers that are both wrong look like two that have changed places.
fn is_yes_or_no(token: &&str) -> bool {
    ["yes", "no", "true", "false", "0", "1"].iter().any(|word| token.eq_ignore_ascii_case(word))
}

fn filled_lines(text: &str) -> Vec<Vec<&str>> {
    text.lines().map(|line| line.split_ascii_whitespace().collect::<Vec<_>>()).filter(|line| !line.is_empty()).collect()
}

/// The same lines in another order, or the same tokens on each line.
fn is_reordered(answer: &str, output: &str) -> bool {
    let sorted = |arrange: fn(&mut [Vec<&str>])| {
        let [mut expected, mut actual] = [answer, output].map(filled_lines);
        arrange(&mut expected);
        arrange(&mut actual);
        expected == actual
    };
    sorted(|lines| lines.sort_unstable()) || sorted(|lines| lines.iter_mut().for_each(|line| line.sort_unstable()))
}

/// Each line of the answer is a line of the output, or ends one after a prompt, and every other line has words in it.
fn is_among_text(answer: &str, output: &str) -> bool {
    let mut wanted = answer.lines().map(str::trim).filter(|line| !line.is_empty()).peekable();
    let has_words = |text: &str| text.contains(char::is_alphabetic);
    // Further lines in the form of the answer's are further answers.
    let is_like_answer = |line: &str| line.split(' ').next() == answer.split_ascii_whitespace().next();
    for line in output.lines().map(str::trim).filter(|line| !line.is_empty()) {
        let is_prompt = |before: &str| has_words(before) && before.trim_end().ends_with([':', '?', '=', '>']);
        let found = wanted.next_if(|next| line == *next || line.strip_suffix(next).is_some_and(is_prompt));
        // A bare word may as well be one more answer, such as a second YES.
        let is_remark = has_words(line) && line.contains([' ', ':', '=', '?']) && !is_like_answer(line);
        if found.is_none() && !is_remark {
            return false;
        }
    }
    wanted.peek().is_none()
}
