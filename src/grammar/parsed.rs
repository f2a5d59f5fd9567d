//! A whole grammar, ready to be run.

use super::roles::Roles;
use super::syntax::Command;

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
}
