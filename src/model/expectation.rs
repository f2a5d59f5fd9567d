//! How a problem's own solver is declared to fare.

use super::Verdict;

#[derive(Clone, Debug, PartialEq)]
pub struct Expectation {
    /// What the problem calls it, such as `wrong_answer`.
    pub label: String,
    /// All of these must hold.
    pub rules: Vec<Rule>,
    /// The home judge stops where the score is decided, and the rules speak only of what it ran.
    pub stops_early: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Rule {
    /// Every case in scope has one of these verdicts.
    Every(Scope, Vec<Verdict>),
    /// At least one case in scope has one of these verdicts.
    Some(Scope, Vec<Verdict>),
}

/// The cases that a rule speaks of: all of them, or those that match a glob.
pub type Scope = Option<String>;

impl Expectation {
    /// The label of a correct solver.
    pub const CORRECT: &str = "accepted";

    pub fn new(label: &str, rules: Vec<Rule>) -> Self {
        Self { label: label.to_owned(), rules, stops_early: false }
    }

    pub fn correct() -> Self {
        Self::new(Self::CORRECT, vec![Rule::Every(None, vec![Verdict::Ac])])
    }

    /// Whether it has to pass every case, which makes it fit to be the reference.
    pub fn is_correct(&self) -> bool {
        self.rules.contains(&Rule::Every(None, vec![Verdict::Ac]))
    }
}
