//! Where an expression needs brackets.

use crate::syntax::parts::{Part, Role, Slot};

/// How tightly an expression holds together.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Tightness {
    Loose,
    Or,
    And,
    Not,
    Comparison,
    Shift,
    Sum,
    Product,
    Prefix,
    Power,
    Atom,
}

pub const COMPARISONS: [&str; 6] = ["<", "<=", ">", ">=", "==", "!="];

pub fn of_operator(operator: &str) -> Tightness {
    match operator {
        "||" | "or" => Tightness::Or,
        "&&" | "and" => Tightness::And,
        "<<" | ">>" => Tightness::Shift,
        "+" | "-" => Tightness::Sum,
        "*" | "/" | "//" | "%" => Tightness::Product,
        "**" => Tightness::Power,
        // Languages disagree on these.
        "&" | "|" | "^" => Tightness::Loose,
        _ => Tightness::Comparison,
    }
}

pub fn of(part: Part<'_>) -> Tightness {
    match part.role() {
        Role::Binary => of_operator(part.operator()),
        Role::Unary if part.operator() == "not" => Tightness::Not,
        Role::Unary => Tightness::Prefix,
        Role::Assignment | Role::Expression if part.operator() != "new" => Tightness::Loose,
        Role::Collection if !part.text().starts_with(['(', '[', '{']) => Tightness::Loose,
        Role::Number if part.text().starts_with('-') => Tightness::Prefix,
        _ => Tightness::Atom,
    }
}

/// The text as an operand that has to be at least so tight.
pub fn at_least(needed: Tightness, text: &str, own: Tightness) -> String {
    if own < needed { format!("({text})") } else { text.to_owned() }
}

/// The text as it can stand in the place of `part`.
pub fn in_place_of(part: Part<'_>, text: &str, own: Tightness) -> String {
    let Some(parent) = part.parent() else { return text.to_owned() };
    let is_first = parent.children().next() == Some(part);
    let needs_brackets = match (parent.role(), of(parent)) {
        (Role::Binary, Tightness::Loose) => own < Tightness::Sum,
        (Role::Binary, outer @ (Tightness::Or | Tightness::And)) => own < outer,
        (Role::Binary, outer) => own < outer || (own == outer && (!is_first || outer == Tightness::Comparison)),
        (Role::Unary | Role::Update, outer) => own < outer,
        (Role::Index | Role::Member | Role::Call, _) => is_first && own < Tightness::Atom,
        (Role::Expression, _) => own == Tightness::Loose && part.slot() != Slot::Body,
        _ => false,
    };
    // `a - -b` must not become `a--b`.
    let would_join = parent.role() == Role::Binary && !is_first && text.starts_with(parent.operator());
    if needs_brackets || would_join { format!("({text})") } else { text.to_owned() }
}
