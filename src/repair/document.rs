//! A source that is edited, or borrowed from.

use crate::language::Language;
use crate::language::mending::Mending;
use crate::syntax::parts::{Part, Role, Tree};
use crate::syntax::variables::Variables;

/// A longer source has too many edits to try.
const LONGEST: usize = 64 << 10;
const MOST_PARTS: usize = 3000;

pub struct Document {
    pub tree: Tree,
    pub variables: Variables,
    pub mending: &'static Mending,
}

impl Document {
    pub fn of(language: &Language, text: &str) -> Option<Self> {
        let mending = language.rules().mending(language).filter(|_| text.len() <= LONGEST)?;
        let tree =
            Tree::of(&language.parse(text), mending.roles).filter(|tree| tree.root().all().count() <= MOST_PARTS)?;
        Some(Self { variables: Variables::of(&tree, mending.switches().is_some()), tree, mending })
    }

    pub fn has_braces(&self) -> bool {
        self.mending.switches().is_some()
    }

    pub fn parts(&self) -> impl Iterator<Item = Part<'_>> + Clone {
        self.tree.root().all()
    }

    pub fn functions(&self) -> impl Iterator<Item = Part<'_>> {
        self.parts().filter(|part| part.role() == Role::Function)
    }

    /// Those that run, as the declarations of a class or a file do not.
    pub fn statements(&self) -> impl Iterator<Item = Part<'_>> + Clone {
        self.parts().filter(|part| part.is_statement() && (!self.has_braces() || part.within(Role::Function).is_some()))
    }

    pub fn is_logical(&self, part: Part<'_>) -> bool {
        matches!(part.role(), Role::Binary | Role::Unary)
            && self.mending.logic.iter().any(|word| word.trim() == part.operator())
    }

    /// Whether it is the whole condition of a statement, or an operand of `and`, `or` or `not`.
    pub fn is_condition(&self, part: Part<'_>) -> bool {
        let outer = std::iter::once(part).chain(part.ancestors()).find(|outer| outer.parent_role() != Role::Brackets);
        let is_tested = |outer: Part<'_>| {
            outer.slot() == crate::syntax::parts::Slot::Condition
                || outer.parent().is_some_and(|parent| self.is_logical(parent))
        };
        part.is_value() && part.role() != Role::Brackets && outer.is_some_and(is_tested)
    }
}
