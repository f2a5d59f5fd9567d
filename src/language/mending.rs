//! What the search for a fix has to know of a language: its small edits, and how to run many of them in one build.

use super::staged::Staging;
use crate::syntax::parts::Roles;

/// Tells a driver to be the program with these edits, in place of answering questions.
pub const VARIANT: &str = "OJGRADE_VARIANT";

/// In a pattern, `@` is the expression that is changed, and `$` and `#` are variables.
pub struct Mending {
    pub roles: &'static Roles,
    pub style: Style,
    /// `and`, `or` and `not`.
    pub logic: [&'static str; 3],
    /// Operators, words and names of functions that are taken for one another.
    pub confusions: &'static [&'static [&'static str]],
    /// What is forgotten around a number.
    pub around_numbers: &'static [&'static str],
    /// The same for any other value.
    pub around_others: &'static [&'static str],
    /// What makes a division exact.
    pub exactly: &'static [&'static str],
    /// Statements that are forgotten, the likeliest first.
    pub forgotten: &'static [&'static str],
    /// Each type that may be too narrow, a wider one, and how a format changes with it.
    pub widenings: &'static [Widening],
    /// Words of the statements that read input.
    pub reading: &'static [&'static str],
    /// The function that prints its one argument.
    pub printing: Option<&'static str>,
    /// The function whose arguments are the bounds of a loop.
    pub counting: Option<&'static str>,
    /// Adds the driver that runs variants, unless this program cannot have one. See `repair::driver` for what it does.
    pub add_driver: fn(&mut Staging) -> bool,
    pub costs: Costs,
}

pub enum Style {
    /// Variants are all in one build, and a number chooses among them.
    Braces(Switches),
    /// The driver compiles each variant's text.
    Indented,
}

pub struct Widening {
    pub from: &'static str,
    pub to: &'static str,
    pub formats: &'static [(&'static str, &'static str)],
}

/// The code by which one build holds many variants.
pub struct Switches {
    pub declarations: &'static str,
    /// The function that notes that a place was reached, and sets `choice` to its number there and returns that.
    pub reach: &'static str,
    pub choice: &'static str,
    /// Counts a step, and is false.
    pub step: &'static str,
    /// Makes any condition a truth value.
    pub truth: &'static str,
    /// Around each choice of an expression whose value is not used, and around all of them.
    pub unused: [&'static str; 2],
    /// Gives a value the type `#` of the variable `$`.
    pub typed: &'static str,
    /// What goes around the statements of a function with this heading.
    pub enclosure: fn(&str) -> Option<[&'static str; 2]>,
    /// The first value for a variable of this type, where the compiler wants each to have one.
    pub first_value: fn(&str) -> Option<&'static str>,
}

/// What the budget is charged for each piece of work. A unit is about a microsecond on a small server.
#[derive(Clone, Copy)]
pub struct Costs {
    pub build: u64,
    /// For each edit in a build.
    pub edit: u64,
    /// For each variant in a question to the driver, and for each of its runs.
    pub variant: u64,
    pub run: u64,
    pub thousand_steps: u64,
    /// For a run in a process of its own.
    pub start: u64,
}

impl Mending {
    pub fn switches(&self) -> Option<&Switches> {
        if let Style::Braces(switches) = &self.style { Some(switches) } else { None }
    }

    /// Whether a process for each generated input would take most of the search's time.
    pub fn starts_slowly(&self) -> bool {
        self.costs.start > 50_000
    }
}
