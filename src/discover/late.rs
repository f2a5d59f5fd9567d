//! `[late]` in ojgrade.toml.

use serde::de::Error;
use serde::{Deserialize, Deserializer};

use crate::model::{LatePolicy, Moment, Period, Zone, seconds_in};

#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct LateTable {
    /// The deadline, such as `"2026-03-02 23:59"`. That runs through 23:59:59, and a date alone runs through its day.
    #[serde(default, deserialize_with = "deadline")]
    #[cfg_attr(test, schemars(with = "String"))]
    due: Option<Moment>,
    /// The time zone of every time that has no offset, such as `"America/New_York"`. Days are then days on that clock.
    /// Default: none, so times with an offset and times without one cannot be compared.
    zone: Option<Zone>,
    /// How long after the deadline work is still on time, such as `"15m"`, `"2h"` or `"1d"`. For later work, periods
    /// count from `due`. Default: none.
    #[serde(default, deserialize_with = "seconds")]
    #[cfg_attr(test, schemars(with = "String"))]
    grace: u32,
    /// The percentage of the student's score that is taken away. Penalties add up to at most 100%.
    #[serde(default, deserialize_with = "percent")]
    #[cfg_attr(test, schemars(range(min = 0, max = 100)))]
    penalty: Option<f64>,
    /// `"day"` or `"hour"`: the penalty is taken for each one that has begun. Default: once.
    per: Option<Period>,
}

impl TryFrom<LateTable> for LatePolicy {
    /// The key that is missing.
    type Error = &'static str;

    fn try_from(LateTable { due, zone, grace, penalty, per }: LateTable) -> Result<Self, Self::Error> {
        Ok(Self { due: due.ok_or("due")?, zone, grace_seconds: grace, penalty: penalty.ok_or("penalty")?, per })
    }
}

/// TOML has dates of its own, so the quotes are optional.
fn deadline<'de, D: Deserializer<'de>>(from: D) -> Result<Option<Moment>, D::Error> {
    let text = match toml::Value::deserialize(from)? {
        toml::Value::String(text) => text,
        toml::Value::Datetime(written) => written.to_string(),
        other => other.to_string(),
    };
    Moment::deadline(&text).map(Some).map_err(D::Error::custom)
}

fn seconds<'de, D: Deserializer<'de>>(from: D) -> Result<u32, D::Error> {
    let text = String::deserialize(from)?;
    seconds_in(&text)
        .ok_or_else(|| D::Error::custom(format!("`{text}` is not a length of time, such as \"15m\", \"2h\" or \"1d\"")))
}

fn percent<'de, D: Deserializer<'de>>(from: D) -> Result<Option<f64>, D::Error> {
    let percent = f64::deserialize(from).ok().filter(|percent| (0.0..=100.0).contains(percent));
    percent
        .map(Some)
        .ok_or_else(|| D::Error::custom("the penalty is a percentage: a number from 0 to 100, without quotes"))
}
