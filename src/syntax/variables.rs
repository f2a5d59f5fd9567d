//! The variables of a [`Tree`], with what they hold and where they can be used.

use std::ops::Range;

use super::parts::{Part, Role, Slot, Tree};
use crate::files::text::pattern;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Sort {
    /// The language does not say.
    Unknown,
    Whole,
    Real,
    Letter,
    /// An array of these, or a pointer to one.
    Many(Box<Sort>),
    Named(String),
}

pub struct Variable {
    pub name: String,
    pub sort: Sort,
    /// The part that first names it.
    pub declared: usize,
    pub scope: Range<usize>,
}

pub struct Variables {
    pub all: Vec<Variable>,
    /// For each part, the variable that it names.
    named: Vec<Option<usize>>,
}

impl Sort {
    fn of(declared: &str, depth: usize) -> Self {
        let base = match pattern!(r"[\[\]*&]|\b(?:const|final|struct)\b|\s+$").replace_all(declared, "").trim() {
            "auto" | "var" => Self::Unknown,
            name if name.contains('<') => Self::Named(name.replace(' ', "")),
            name if pattern!(r"\b(?:float|double)\b").is_match(name) => Self::Real,
            name if pattern!(r"\bchar\b").is_match(name) => Self::Letter,
            name if pattern!(r"\b(?:u?int\d*(?:_t)?|long|ll|short|unsigned|size_t|Integer)\b").is_match(name) => {
                Self::Whole
            }
            name => Self::Named(name.to_owned()),
        };
        (0..depth + declared.matches(['*', '[']).count()).fold(base, |sort, _| Self::Many(Box::new(sort)))
    }

    pub fn is_number(&self) -> bool {
        matches!(self, Self::Whole | Self::Real | Self::Letter | Self::Unknown)
    }

    /// Whether one may stand where the other did, if at a loss.
    pub fn suits(&self, other: &Self) -> bool {
        self == other || *self == Self::Unknown || *other == Self::Unknown || (self.is_number() && other.is_number())
    }
}

/// The name in a declarator, and how many levels of array or pointer it has. A function's has none.
fn declared(mut part: Part<'_>) -> Option<(Part<'_>, usize)> {
    let mut depth = 0;
    while part.child(Slot::Declared).is_some() || part.operator() == "&" {
        if part.role() != Role::Declarator && part.code().contains('(') && !part.code().contains('[') {
            return None;
        }
        depth += usize::from(matches!(part.operator(), "*" | "["));
        depth += part.children().filter(|bounds| bounds.code().starts_with("[]")).count();
        part = part.child(Slot::Declared).or(part.children().next())?;
    }
    (part.role() == Role::Name).then_some((part, depth))
}

impl Variables {
    /// `are_declared` is false for a language in which assigning to a name makes it a variable.
    pub fn of(tree: &Tree, are_declared: bool) -> Self {
        let mut variables = Self { all: Vec::new(), named: Vec::new() };
        for part in tree.root().all() {
            if are_declared { variables.declare(part) } else { variables.bind(part, tree) }
        }
        let named = |part: Part<'_>| {
            let is_use = part.role() == Role::Name && part.slot() != Slot::Label;
            let means = |variable: &Variable| {
                variable.declared == part.id
                    || (variable.name == part.text() && variable.scope.contains(&part.span().start))
            };
            let meant = variables.all.iter().enumerate().filter(|(_, variable)| is_use && means(variable));
            meant
                .min_by_key(|(_, variable)| (variable.declared != part.id, variable.scope.len()))
                .map(|(index, _)| index)
        };
        variables.named = tree.root().all().map(named).collect();
        variables
    }

    fn declare(&mut self, part: Part<'_>) {
        let Some(kind) = part.child(Slot::Type).filter(|_| part.role() != Role::Function) else { return };
        let home = match part.role() {
            Role::Parameter => part.ancestors().find(|home| matches!(home.role(), Role::Function | Role::Declaration)),
            Role::Declaration => part.parent(),
            Role::Loop => Some(part),
            _ => None,
        };
        let Some(home) = home.filter(|home| home.role() != Role::Declaration) else { return };
        for declarator in part.children().filter(|child| child.slot() == Slot::Declared) {
            let Some((name, depth)) = declared(declarator) else { continue };
            let (sort, scope) = (Sort::of(kind.code(), depth), declarator.span().end..home.span().end);
            self.all.push(Variable { name: name.text().to_owned(), sort, declared: name.id, scope });
        }
    }

    fn bind(&mut self, part: Part<'_>, tree: &Tree) {
        let Some(parent) = part.parent().filter(|_| part.role() == Role::Name) else { return };
        let is_pattern = |part: &Part<'_>| matches!(part.role(), Role::Name | Role::Collection);
        let target = std::iter::once(part).chain(part.ancestors()).take_while(is_pattern).last().unwrap_or(part);
        let is_parameter = !part.is_value() && !matches!(part.slot(), Slot::Callee | Slot::Label | Slot::Value);
        let scope = match target.parent().filter(|_| target.slot() == Slot::Left) {
            Some(binder) if binder.role() == Role::Binder => binder.parent(),
            Some(binder) if matches!(binder.role(), Role::Assignment | Role::Loop) => part.within(Role::Function),
            _ if is_parameter && parent.slot() != Slot::Type => part.within(Role::Function),
            _ => return,
        };
        let scope = scope.map_or(0..tree.text.len() + 1, |scope| scope.span().start..scope.span().end + 1);
        if !self.all.iter().any(|known| known.name == part.text() && known.scope == scope) {
            self.all.push(Variable { name: part.text().to_owned(), sort: Sort::Unknown, declared: part.id, scope });
        }
    }

    pub fn named_by(&self, part: Part<'_>) -> Option<usize> {
        self.named[part.id]
    }

    /// Those that can be used at an offset, each with its number.
    pub fn at<'v>(&'v self, tree: &'v Tree, offset: usize) -> impl Iterator<Item = (usize, &'v Variable)> {
        let is_there = move |variable: &Variable| {
            let first = tree.part(variable.declared);
            let is_further_out = || {
                first.within(Role::Function).is_none()
                    && tree.around(&(offset..offset)).within(Role::Function).is_some()
            };
            variable.scope.contains(&offset)
                && (first.span().end <= offset || first.within(Role::Binder).is_some() || is_further_out())
        };
        self.all.iter().enumerate().filter(move |(_, variable)| is_there(variable))
    }

    /// What an expression holds, as far as its text tells.
    pub fn sort_of(&self, part: Part<'_>) -> Sort {
        let mut inner = part.children().map(|child| self.sort_of(child));
        match part.role() {
            Role::Name => self.named_by(part).map_or(Sort::Unknown, |index| self.all[index].sort.clone()),
            Role::Number if part.text().contains('.') => Sort::Real,
            Role::Number => Sort::Whole,
            Role::Character => Sort::Letter,
            Role::Text => Sort::Named("String".to_owned()),
            Role::Collection => Sort::Many(Box::new(Sort::Unknown)),
            Role::Index => match inner.next() {
                Some(Sort::Many(item)) => *item,
                _ => Sort::Unknown,
            },
            Role::Unary if part.operator() == "&" => Sort::Many(Box::new(inner.next().unwrap_or(Sort::Unknown))),
            Role::Brackets | Role::Update => inner.next().unwrap_or(Sort::Unknown),
            Role::Binary if ["+", "-", "*", "/", "%"].contains(&part.operator()) => {
                inner.reduce(|one, other| if one == Sort::Whole { other } else { one }).unwrap_or(Sort::Unknown)
            }
            _ => Sort::Unknown,
        }
    }
}
