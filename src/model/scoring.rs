//! How cases add up to a score.

use serde::{Deserialize, Serialize};

use super::Points;

/// Cases and smaller groups that are scored together.
///
/// What belongs to no group is summed into the submission's score.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
#[cfg_attr(test, schemars(!default, extend("required" = ["name", "points", "scoring", "requires"])))]
pub struct Group {
    pub name: String,
    /// The most that it can score.
    pub points: Points,
    pub scoring: Scoring,
    /// Groups that must pass for this one to score.
    pub requires: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub parent: Option<String>,
    /// Nothing after the first failing member counts.
    pub stop_at_failure: bool,
    pub passes_when: PassRule,
    /// Its parent takes no account of it.
    pub ignored: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub visibility: Option<Visibility>,
}

/// When Gradescope shows a test to the student, soonest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Visibility {
    Visible,
    AfterDueDate,
    AfterPublished,
    Hidden,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Scoring {
    #[default]
    Sum,
    /// The group's points if every member passes, else none.
    All,
    Min,
    Max,
    Average,
    /// The group's points times every member's share of its own.
    Product,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum PassRule {
    #[default]
    All,
    Any,
    Always,
}

/// A case's place in the scoring.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
pub struct Worth {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub group: Option<String>,
    /// What it gives its group when it passes.
    pub points: Points,
    /// What it gives its group when it fails.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reject_points: Option<Points>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct GroupResult {
    pub name: String,
    pub passed: bool,
    pub score: Points,
    pub max_score: Points,
}
