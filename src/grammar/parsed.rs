//! A whole grammar, ready to be run.

use super::roles::Roles;
use super::syntax::{Action, Command, Expr};
use super::value::{Operator, Value};

pub struct Grammar {
    pub(super) commands: Vec<Command>,
    /// The variables' names, by number.
    pub(super) names: Vec<String>,
    pub(super) roles: Roles,
}

impl Grammar {
    pub(super) fn new(commands: Vec<Command>, names: Vec<String>) -> Self {
        Self { roles: Roles::of(&commands), commands, names }
    }

    /// The bounds of its numbers that are constants, as text.
    pub fn bounds(&self) -> Vec<String> {
        let mut bounds = Vec::new();
        let mut visit = |command: &Command| {
            if let Action::Integer(range, _) | Action::Float { range, .. } = &command.action {
                bounds.extend(range.iter().filter_map(constant).map(|bound| bound.to_string()));
            }
        };
        for command in &self.commands {
            visit(command);
            command.each_inside(&mut visit);
        }
        bounds
    }
}

fn constant(expression: &Expr) -> Option<Value> {
    match expression {
        Expr::Literal(value) => Some(value.clone()),
        Expr::Negate(inner) => Value::Small(0).apply(Operator::Subtract, &constant(inner)?).ok(),
        Expr::Binary(operator, sides) => constant(&sides[0])?.apply(*operator, &constant(&sides[1])?).ok(),
        Expr::Variable(_) | Expr::Length(_) => None,
    }
}
