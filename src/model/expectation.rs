//! How a problem's own solver is declared to fare.

use serde::{Deserialize, Serialize};

use super::{Points, Verdict};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Expectation {
    /// What the problem calls it, such as `wrong_answer`.
    pub label: String,
    /// All of these must hold.
    pub rules: Vec<Rule>,
    /// The home judge stops where the score is decided, and the rules speak only of what it ran.
    pub stops_early: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Rule {
    /// Every case in scope has one of these verdicts.
    Every(Scope, Vec<Verdict>),
    /// At least one case in scope has one of these verdicts.
    Some(Scope, Vec<Verdict>),
    /// The verdict of the whole, which is that of the first failing case, is one of these. Only this rule admits `CE`.
    Overall(Vec<Verdict>),
    /// The score of the whole, or of each group that matches a glob, is in this inclusive range.
    Score(Scope, Points, Points),
    /// The outermost groups pass by their own rule, whatever their cases did.
    GroupsPass,
    /// The checker's message for some case in scope holds this text.
    Message(Scope, String),
    /// All the rules of at least one of these lists hold.
    AnyOf(Vec<Vec<Rule>>),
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

    /// Whether a failure of this kind is what it is declared to show, as far as its rules name one.
    pub fn allows_for(&self, verdict: Verdict) -> bool {
        fn allows(rule: &Rule, verdict: Verdict) -> bool {
            match rule {
                Rule::Some(_, verdicts) | Rule::Overall(verdicts) => verdicts.contains(&verdict),
                Rule::AnyOf(lists) => lists.iter().flatten().any(|rule| allows(rule, verdict)),
                _ => false,
            }
        }
        self.rules.iter().any(|rule| allows(rule, verdict))
    }

    /// Whether it is declared correct, which makes it fit to be the reference.
    pub fn is_correct(&self) -> bool {
        self.label == Self::CORRECT
    }
}
