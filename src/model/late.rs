//! The policy for late work, and what it makes of one time of submission.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::{Moment, Points, counted, rounded};

/// What late work costs.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct LatePolicy {
    /// The last second that is on time.
    pub due: Moment,
    pub grace_seconds: u32,
    /// In percent of the student's score.
    pub penalty: f64,
    /// The penalty is taken for each of these that has begun. Null: it is taken once.
    pub per: Option<Period>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Period {
    Day,
    Hour,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Lateness {
    /// There is neither a time nor a flag, and so no penalty.
    Unstated,
    OnTime,
    /// The seconds are counted from the deadline, and are unknown where there is only a flag.
    Late {
        seconds: Option<u64>,
        percent: f64,
    },
    /// It is flagged as late, and the penalty depends on how late.
    NeedsTime,
}

impl LatePolicy {
    /// A time outranks the download's `flag`. An `extension` is one student's own deadline.
    pub fn lateness(&self, submitted: Option<Moment>, flag: Option<bool>, extension: Option<Moment>) -> Lateness {
        let due = extension.map_or(self.due, |own| Moment { offset: own.offset.or(self.due.offset), ..own });
        let Some(submitted) = submitted else {
            let is_flat = self.per.is_none() || self.penalty >= 100.0;
            let is_settled = self.penalty == 0.0 || (is_flat && self.grace_seconds == 0 && extension.is_none());
            return match flag {
                None => Lateness::Unstated,
                Some(false) => Lateness::OnTime,
                Some(true) if is_settled => Lateness::Late { seconds: None, percent: self.penalty },
                Some(true) => Lateness::NeedsTime,
            };
        };
        let seconds = u64::try_from(submitted.seconds_after(due)).unwrap_or(0);
        if seconds <= u64::from(self.grace_seconds) {
            return Lateness::OnTime;
        }
        let periods = self.per.map_or(1, |per| seconds.div_ceil(if per == Period::Day { 86_400 } else { 3600 }));
        Lateness::Late { seconds: Some(seconds), percent: (self.penalty * periods as f64).min(100.0) }
    }
}

impl Lateness {
    /// What it takes from `score`, if that can be known.
    pub fn penalty(self, score: Points) -> Option<Points> {
        match self {
            Self::Unstated | Self::OnTime => Some(Points(0.0)),
            Self::Late { percent, .. } => Some(Points(score.0.max(0.0) * percent / 100.0)),
            Self::NeedsTime => None,
        }
    }
}

impl fmt::Display for Lateness {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Unstated => f.write_str("no time of submission"),
            Self::OnTime => f.write_str("on time"),
            Self::NeedsTime => f.write_str("late, by an unknown time"),
            Self::Late { seconds: None, percent } => write!(f, "late (-{}%)", rounded(percent)),
            Self::Late { seconds: Some(seconds), percent } => {
                let minutes = seconds.div_ceil(60) as usize;
                let units = [(minutes / 1440, "day"), (minutes / 60 % 24, "hour"), (minutes % 60, "minute")];
                let words = units.into_iter().filter(|(count, _)| *count > 0).map(|(count, unit)| counted(count, unit));
                write!(f, "late by {} (-{}%)", words.collect::<Vec<_>>().join(" "), rounded(percent))
            }
        }
    }
}
