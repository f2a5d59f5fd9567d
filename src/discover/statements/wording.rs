//! What a statement's words say about the answers that count. In doubt, more is accepted or nothing is judged.

use std::collections::BTreeSet;

use super::examples::{Example, items};
use super::undecided::Undecided;
use crate::files::text::pattern;
use crate::model::Order;
use crate::value::Value;

/// How a result is held against an example's.
pub fn order(text: &str, examples: &[Example]) -> Result<Order, Undecided> {
    let all = |is: fn(&Value) -> bool| examples.iter().all(|example| is(&example.result));
    if pattern!(r"\bAPI\b|(?i)interactive problem|custom (?:judge|testing)").is_match(text) {
        return Err(Undecided::SitesOwn);
    }
    if all(|result| matches!(result, Value::Bool(_))) {
        return Ok(Order::Matters);
    }
    let takes_any = pattern!(
        r"(?i)\b(?:return|output|print)(?: the \w+ (?:to|of))?\s+any\b|\bany (?:valid|correct) answer|(?:아무거나|아무 것이나).{0,20}(?:return|반환)"
    );
    let has_steps = examples.iter().any(|example| example.steps().is_some());
    if takes_any.is_match(text) || (has_steps && pattern!("(?i)random|any order").is_match(text)) {
        return Err(Undecided::SeveralAnswers);
    }
    if has_steps || all(|result| matches!(result, Value::Number(_))) {
        return Ok(Order::Matters);
    }
    let names_others = pattern!(
        r"(?i)\balso (?:be )?(?:an? |considered )?(?:accept|correct|valid (?:answer|solution|output))|\b(?:an)?other (?:valid|possible|accept\w+|correct) (?:answer|solution|output|order|string|arr)|\b(?:would|will) (?:\w+ )?be accepted|\b(?:multiple|many|several) (?:\w+ )?(?:answers|solutions)[^.]*\bany\b|\b(?:find|construct|build|representing) any\b|\banother possible\b|\bare also valid\b"
    );
    let is_list = all(|result| items(result).is_some());
    let has_tolerance = examples.iter().any(|example| super::examples::has_fraction(&example.result));
    match (frees_order(text), is_list) {
        (true, true) if shows_other_items(text, examples) || is_pair_of_lists(examples) => {
            Err(Undecided::SeveralAnswers)
        }
        (true, true) => Ok(any_order(text, examples)),
        (true, false) => Err(Undecided::SeveralAnswers),
        _ if names_others.is_match(text) && !has_tolerance => Err(Undecided::SeveralAnswers),
        (false, true) if asks_for_a_set(text) => Ok(any_order(text, examples)),
        _ => Ok(Order::Matters),
    }
}

fn frees_order(text: &str) -> bool {
    let free = pattern!(
        r"(?i)\bany order|\border\b.*(?:not|n't) (?:matter|important)|(?:not|n't) matter.*\border\b|순서.{0,6}(?:상관 ?없|무관)"
    );
    let of_result = pattern!("(?i)return|answer|output|result|반환");
    text.split(['.', '\n']).any(|sentence| free.is_match(sentence) && of_result.is_match(sentence))
}

/// Whether a list that is "also accepted" is more than an example's result in another order.
fn shows_other_items(text: &str, examples: &[Example]) -> bool {
    let words = |list: &str| {
        let mut words = Vec::from_iter(pattern!(r"\w+").find_iter(list).map(|word| word.as_str().to_owned()));
        words.sort();
        words
    };
    let results = Vec::from_iter(examples.iter().map(|example| words(&example.result.to_string())));
    let accepting = text.lines().filter(|line| pattern!(r"\balso\b.*\b(?:accepted|valid|correct)\b").is_match(line));
    let mut lists =
        accepting.flat_map(|line| pattern!(r"\[(?:[^\[\]]|\[[^\[\]]*\])*,(?:[^\[\]]|\[[^\[\]]*\])*\]").find_iter(line));
    lists.any(|list| !results.contains(&words(list.as_str())))
}

/// Two lists may each have their own meaning, so that only their items are in any order.
fn is_pair_of_lists(examples: &[Example]) -> bool {
    let is_pair = |example: &Example| matches!(items(&example.result), Some([first, _]) if items(first).is_some());
    examples.len() > 1 && examples.iter().all(is_pair)
}

/// Many statements ask for all things of a kind and name no order. The site then takes any.
fn asks_for_a_set(text: &str) -> bool {
    let task = task(text);
    let asks = pattern!(r"(?i)\b(?:return|find|generate)\b[^.]{0,40}\b(?:all|coordinates)\b");
    let orders =
        pattern!(r"(?i)\b(?:order|sorted|queries)\b|\b(?:ans|answer|res|result|output)\[i\]|\bafter (?:all|\w+ing)\b");
    asks.is_match(task) && !orders.is_match(task)
}

fn task(text: &str) -> &str {
    text.split("Example").next().unwrap_or(text)
}

/// The lists within are in any order too, unless they are things that have one, or two in an example differ by nothing
/// else.
fn any_order(text: &str, examples: &[Example]) -> Order {
    let asks_for_sequences = pattern!(
        r"(?i)\b(?:return|find|generate)\b[^.]{0,50}\b(?:coordinates|points|cells|paths|(?:sub)?sequences|partition\w+|permutations|queens)\b"
    );
    let names_sets = pattern!(r"(?i)\b(?:subsets|combinations|triplets|connections|edges in any)\b");
    let has_inner_order = asks_for_sequences.is_match(task(text)) && !names_sets.is_match(task(text));
    let shows_inner_order = |example: &Example| {
        let inner = Vec::from_iter(items(&example.result).unwrap_or_default().iter().filter_map(items));
        let written = |list: &&[Value]| Vec::from_iter(list.iter().map(Value::to_string));
        let distinct = BTreeSet::from_iter(inner.iter().map(written));
        let sorted = BTreeSet::from_iter(distinct.iter().cloned().map(|mut list| {
            list.sort();
            list
        }));
        sorted.len() < distinct.len()
    };
    if has_inner_order || examples.iter().any(shows_inner_order) { Order::AnyOfTokens } else { Order::AnyOfItems }
}
