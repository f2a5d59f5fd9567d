//! Names the mistake that an edit undoes, in terms that do not depend on what the variables are called.

use super::document::Document;
use super::edit::{Splice, difference, spliced, tokens};
use super::patch::{Hunk, Patch};
use crate::model::Slip;
use crate::syntax::parts::{Part, Role, Slot};

const MOST_SHOWN: usize = 14;

/// With what it takes out and puts in, where every variable is `_`.
pub fn slip_of(source: &Document, patch: &Patch, hunk: &Hunk<'_>) -> (Slip, String) {
    let (tree, piece) = (&source.tree, &hunk.pieces[0]);
    let Splice { span, text } = &piece.splice;
    let [taken, put] = difference(&tree.code[span.clone()], text);
    let is_variable = |word: &str| source.variables.all.iter().any(|variable| variable.name == word);
    let shown = |words: &[&str]| {
        let general = words.iter().take(MOST_SHOWN).map(|&word| if is_variable(word) { "_" } else { word });
        spaced(general.chain((words.len() > MOST_SHOWN).then_some("…")))
    };
    // The innermost part that holds the tokens which change.
    let start = taken.first().map_or(span.start, |first| first.as_ptr().addr() - tree.code.as_ptr().addr());
    let part = tree.around(
        &taken.last().map_or(span.clone(), |last| start..last.as_ptr().addr() - tree.code.as_ptr().addr() + last.len()),
    );
    let siblings =
        Vec::from_iter(patch.pieces.iter().filter(|other| other.edits == piece.edits && other.file == piece.file));
    let words = |texts: Vec<&str>| {
        let is_layout = |word: &&str| ["{", "}", ";", "pass", "else", ":"].contains(word);
        let mut words =
            Vec::from_iter(texts.into_iter().flat_map(tokens).filter(|word| !is_layout(word)).map(str::to_owned));
        words.sort();
        words
    };
    let old = words(siblings.iter().map(|other| &tree.code[other.splice.span.clone()]).collect());
    let is_moved = old == words(siblings.iter().map(|other| other.splice.text.as_str()).collect())
        && (siblings.len() > 1 || tree.code[span.clone()].contains('\n') || text.contains('\n'))
        && put != ["else"]
        && taken != ["else"];
    let is_statement = tree.around(span).is_statement() || tree.around(span).role() == Role::Block;
    let slip = match (&taken[..], &put[..]) {
        _ if is_moved => {
            return (
                Slip::Misplaced,
                shown(&Vec::from_iter(
                    old.iter()
                        .map(String::as_str)
                        .filter(|word| word.starts_with(char::is_alphabetic) && !is_variable(word)),
                )),
            );
        }
        _ if span.is_empty() => Slip::MissingStatement,
        _ if let Some(slip) = off_by_one(source, part, &piece.splice, (&taken, &put)) => return (slip, String::new()),
        ([old], [new]) if part.role() == Role::Text => {
            let [old, new] = [old, new].map(|text| text.trim_matches(['"', '\'']));
            let [old, new] = difference(old, new).map(|words| words.join(" "));
            return (Slip::Text, if old == new { "spaces".to_owned() } else { format!("{old} → {new}") });
        }
        ([_], [_]) if part.role() == Role::Name && is_variable(put[0]) => return (Slip::Variable, String::new()),
        _ if part.role() == Role::Type => Slip::NarrowType,
        ([], ["(", "double", ")"]) => return (Slip::WholeDivision, String::new()),
        ([old], [new]) if new.strip_suffix(".0") == Some(old) => return (Slip::WholeDivision, String::new()),
        (["if", .., ")"], []) | (["elif", ..], ["else"]) if tree.around(span).role() == Role::If => {
            return (Slip::Condition, "a plain `else` is meant".to_owned());
        }
        ([], ["=", ..]) => return (Slip::Unset, String::new()),
        ([_], [new]) if part.is_literal() && !is_variable(new) => Slip::Constant,
        ([_], [_]) if matches!(part.role(), Role::Binary | Role::Assignment | Role::Update) => Slip::Operator,
        ([], [first, _, ..])
            if is_statement
                && (*first == "if"
                    || put.contains(&";")
                    || text.lines().count() > tree.code[span.clone()].lines().count()) =>
        {
            Slip::MissingStatement
        }
        ([_, ..], [] | ["pass" | ";"]) if text.len() <= 4 && is_statement && taken != ["else"] => Slip::ExtraStatement,
        _ if part.parent().is_some_and(|array| array.slot() == Slot::Declared && array.operator() == "[") => {
            return (Slip::ShortArray, String::new());
        }
        _ if std::iter::once(part).chain(part.ancestors()).any(|outer| outer.slot() == Slot::Condition) => {
            Slip::Condition
        }
        _ if is_statement => Slip::Statement,
        _ => Slip::Expression,
    };
    (slip, format!("{} → {}", shown(&taken), shown(&put)).trim().to_owned())
}

/// Tokens as people write them, such as `_.lower()`.
fn spaced<'t>(words: impl Iterator<Item = &'t str>) -> String {
    let mut text = String::new();
    for word in words {
        let follows_name = text.ends_with(|last: char| last.is_alphanumeric() || "_)]".contains(last));
        let is_close = [".", ",", ";", ":", ")", "]"].contains(&word)
            || (follows_name && ["(", "["].contains(&word))
            || text.ends_with(['.', '(', '[']);
        text.extend([if is_close || text.is_empty() { "" } else { " " }, word]);
    }
    text
}

/// The sum of the whole numbers that an expression adds, and its other tokens.
fn linear(text: &str) -> (i64, Vec<&str>) {
    let words = Vec::from_iter(tokens(text).into_iter().filter(|word| !["(", ")"].contains(word)));
    let (mut sum, mut rest) = (0_i64, Vec::new());
    for (at, word) in words.iter().enumerate() {
        let is_factor = [at.checked_sub(1), Some(at + 1)]
            .into_iter()
            .flatten()
            .filter_map(|at| words.get(at))
            .any(|other| ["*", "/", "//", "%"].contains(other));
        match word.parse::<i32>().ok().filter(|_| !is_factor) {
            Some(number) => {
                sum +=
                    i64::from(if rest.pop_if(|sign| ["+", "-"].contains(sign)) == Some("-") { -number } else { number })
            }
            None => rest.push(*word),
        }
    }
    (sum, rest)
}

fn off_by_one(source: &Document, part: Part<'_>, splice: &Splice, changed: (&[&str], &[&str])) -> Option<Slip> {
    let tree = &source.tree;
    let outwards = || std::iter::once(part).chain(part.ancestors()).take_while(|outer| !outer.is_statement());
    let header = outwards().find(|outer| outer.parent_role() == Role::Loop);
    let ends = |is_longer: bool| if is_longer { Slip::LoopEndsEarly } else { Slip::LoopEndsLate };
    if let ([old], [new]) = changed
        && ["<", ">"].iter().any(|sign| [*old, *new].iter().all(|own| own.trim_end_matches('=') == *sign))
    {
        return Some(if header.is_some() { ends(new.ends_with('=')) } else { Slip::Boundary });
    }
    let whole = outwards().filter(|outer| outer.holds(&splice.span)).last()?;
    let after = spliced(&tree.code, whole.span(), [splice]);
    let ((old, rest), (new, others)) = (linear(whole.code()), linear(&after));
    let is_more = Some(new > old).filter(|_| rest == others && old.abs_diff(new) == 1)?;
    let starts = |rises: bool| if is_more == rises { Slip::LoopStartsEarly } else { Slip::LoopStartsLate };
    let counting =
        outwards().find(|outer| outer.callee().is_some_and(|name| Some(name.text()) == source.mending.counting));
    let bound = |outer: &Part<'_>| outer.role() == Role::Binary && outer.operator().starts_with(['<', '>']);
    let is_inner = outwards().skip(1).any(|outer| outer.role() == Role::Index);
    Some(match (counting.map(Part::arguments), header.map(Part::slot)) {
        (Some(bounds), _) if !is_inner => {
            let rises = bounds.get(2).is_none_or(|step| !step.code().starts_with('-'));
            if bounds.len() > 1 && bounds[0].holds(&splice.span) { starts(rises) } else { ends(is_more == rises) }
        }
        (_, Some(Slot::Condition)) if let Some(test) = outwards().find(bound).filter(|_| !is_inner) => {
            let is_right = test.operator_span()?.start < part.span().end;
            ends((is_more == is_right) == test.operator().starts_with('<'))
        }
        (_, Some(Slot::Start)) => {
            starts(header?.parent()?.child(Slot::Step).is_none_or(|step| !step.code().contains('-')))
        }
        _ if part.role() == Role::Number && part.parent_role() != Role::Binary => return None,
        _ => Slip::OffByOne,
    })
}
