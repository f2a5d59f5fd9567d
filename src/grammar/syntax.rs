//! A parsed grammar.

use std::cmp::Ordering;
use std::sync::Arc;

use super::fault::Place;
use super::pattern::Pattern;
use super::value::{Operator, Value};

/// A variable's number.
pub type Name = usize;
/// A command's number, in the order of the text.
pub type CommandId = usize;

#[derive(Clone, Debug)]
pub struct Variable {
    pub name: Name,
    pub indices: Vec<Expr>,
}

#[derive(Clone, Debug)]
pub enum Expr {
    Literal(Value),
    Variable(Variable),
    Negate(Box<Expr>),
    Binary(Operator, Box<[Expr; 2]>),
    Length(Box<Expr>),
}

#[derive(Debug)]
pub enum Test {
    /// It holds for these orderings of the two.
    Compare(&'static [Ordering], [Expr; 2]),
    Not(Box<Test>),
    And(Box<[Test; 2]>),
    Or(Box<[Test; 2]>),
    AtEnd,
    NextIsOneOf(Expr),
    InArray(Expr, Name),
    Unique(Vec<Name>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Notation {
    Either,
    Fixed,
    Scientific,
}

pub struct Command {
    pub id: CommandId,
    pub place: Place,
    pub action: Action,
}

pub enum Action {
    /// `SPACE`, `NEWLINE` and `STRING`.
    Literal(Expr),
    End,
    Integer([Expr; 2], Option<Variable>),
    Float {
        range: [Expr; 2],
        decimals: Option<[Expr; 2]>,
        variable: Option<Variable>,
        notation: Notation,
    },
    /// `length` is what a following `ASSERT(STRLEN(variable) == ...)` demands.
    Text {
        pattern: PatternSource,
        variable: Option<Variable>,
        length: Option<Expr>,
    },
    Assert(Test),
    Set(Vec<(Variable, Expr)>),
    Unset(Vec<Name>),
    Loop(Loop),
    If(Test, [Vec<Command>; 2]),
}

pub enum PatternSource {
    Fixed(Arc<Pattern>),
    Computed(Expr),
}

pub struct Loop {
    pub index: Option<Variable>,
    pub extent: Extent,
    pub separator: Option<Box<Command>>,
    pub body: Vec<Command>,
}

pub enum Extent {
    Count(Expr),
    While(Test),
}

impl Expr {
    /// Visits the variables whose values it is made of, which leaves out their indices.
    pub fn each_variable<'a>(&'a self, visit: &mut impl FnMut(&'a Variable)) {
        match self {
            Self::Literal(_) => {}
            Self::Variable(variable) => visit(variable),
            Self::Negate(inner) | Self::Length(inner) => inner.each_variable(visit),
            Self::Binary(_, sides) => sides.iter().for_each(|side| side.each_variable(visit)),
        }
    }
}

impl Test {
    /// Visits its parts that are not made of other tests.
    pub fn each_leaf<'a>(&'a self, visit: &mut impl FnMut(&'a Self)) {
        match self {
            Self::Not(inner) => inner.each_leaf(visit),
            Self::And(sides) | Self::Or(sides) => sides.iter().for_each(|side| side.each_leaf(visit)),
            leaf => visit(leaf),
        }
    }

    /// The length that it demands outright of the string `name`.
    pub fn demanded_length(&self, name: Name) -> Option<&Expr> {
        let is_its_length = |side: &Expr| matches!(side, Expr::Length(inner) if matches!(&**inner, Expr::Variable(variable) if variable.name == name));
        match self {
            Self::Compare([Ordering::Equal], [a, b]) => {
                [(a, b), (b, a)].into_iter().find(|(side, _)| is_its_length(side)).map(|(_, other)| other)
            }
            Self::And(sides) => sides.iter().find_map(|side| side.demanded_length(name)),
            _ => None,
        }
    }
}

impl Extent {
    pub fn each_variable<'a>(&'a self, visit: &mut impl FnMut(&'a Variable)) {
        match self {
            Self::Count(count) => count.each_variable(visit),
            Self::While(test) => test.each_leaf(&mut |leaf| {
                if let Test::Compare(_, sides) = leaf {
                    sides.iter().for_each(|side| side.each_variable(visit));
                }
            }),
        }
    }
}

impl Command {
    /// The lists of commands inside it.
    pub fn blocks(&self) -> &[Vec<Self>] {
        match &self.action {
            Action::Loop(inner) => std::slice::from_ref(&inner.body),
            Action::If(_, branches) => branches,
            _ => &[],
        }
    }

    /// Visits the commands inside it at any depth, in the order of the text.
    pub fn each_inside<'a>(&'a self, visit: &mut impl FnMut(&'a Self)) {
        for command in self.blocks().iter().flatten() {
            visit(command);
            command.each_inside(visit);
        }
    }

    pub fn takes_data(&self) -> bool {
        matches!(self.action, Action::Literal(_) | Action::Integer(..) | Action::Float { .. } | Action::Text { .. })
    }

    /// The variable that gets the value which it reads.
    pub fn reads_into(&self) -> Option<Name> {
        match &self.action {
            Action::Integer(_, variable) | Action::Float { variable, .. } | Action::Text { variable, .. } => {
                variable.as_ref().map(|variable| variable.name)
            }
            _ => None,
        }
    }
}
