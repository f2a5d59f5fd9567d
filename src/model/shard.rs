//! One part of a run that is spread over several machines.

use std::fmt;
use std::ops::Range;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::{Digest, Expectation};

/// `index` of `count`, from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Shard {
    pub index: usize,
    pub count: usize,
}

/// What it takes to put a shard's results back among the others'.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct ShardNotes {
    #[serde(flatten)]
    pub shard: Shard,
    /// All of its own work is done.
    pub finished: bool,
    /// Of the list of all submissions, which every shard of one run has alike.
    pub plan: Digest,
    /// For `ojgrade report`: where the cases of each of its submissions belong in the whole.
    #[serde(rename = "pieces")]
    pub parts: Vec<ShardPart>,
}

/// The part of one submission that a shard judges.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct ShardPart {
    /// Among all submissions.
    pub place: usize,
    pub cases: Range<usize>,
    /// Cases that can no longer change the score are skipped.
    pub skips: bool,
    /// Under `verify`, for a solver that is split.
    pub expectation: Option<Expectation>,
}

impl Shard {
    pub const MOST: usize = 100_000;
}

impl FromStr for Shard {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let numbers =
            text.split_once('/').and_then(|(index, count)| index.trim().parse().ok().zip(count.trim().parse().ok()));
        let shard = numbers
            .map(|(index, count)| Self { index, count })
            .filter(|shard| (1..=shard.count).contains(&shard.index) && shard.count <= Self::MOST);
        shard.ok_or_else(|| format!("`{text}` is not a shard; write I/N with I from 1 to N, as in 2/4"))
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.index, self.count)
    }
}
