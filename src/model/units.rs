//! Times, sizes and points, with the ways that people write them.

use std::fmt;
use std::str::FromStr;
use std::time::Duration;

use serde::{Deserialize, Serialize};

/// Splits "1.5 s" into a positive number and its lower-case unit.
fn quantity(text: &str) -> Option<(f64, String)> {
    let text = text.trim();
    let digits = text.find(|c: char| !c.is_ascii_digit() && c != '.').unwrap_or(text.len());
    let number: f64 = text[..digits].parse().ok()?;
    (number > 0.0 && number.is_finite()).then(|| (number, text[digits..].trim().to_lowercase()))
}

/// A number with at most two decimals and no trailing zeros.
pub fn rounded(number: f64) -> String {
    let text = format!("{:.2}", number + 0.0);
    text.trim_end_matches('0').trim_end_matches('.').to_owned()
}

/// A measured time or a time limit, in milliseconds.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Millis(pub f64);

impl Millis {
    /// No limit is longer than a day, which keeps all arithmetic on limits in range.
    const LONGEST: f64 = 86_400_000.0;

    pub fn from_seconds(seconds: f64) -> Self {
        Self((seconds * 1e6).round() / 1e3)
    }

    pub fn duration(self) -> Duration {
        Duration::try_from_secs_f64(self.0.min(Self::LONGEST) / 1e3).unwrap_or_default()
    }

    pub fn times(self, factor: f64) -> Self {
        Self(self.0 * factor)
    }

    pub fn max(self, other: Self) -> Self {
        Self(self.0.max(other.0))
    }
}

impl From<Duration> for Millis {
    fn from(duration: Duration) -> Self {
        Self(duration.as_micros() as f64 / 1e3)
    }
}

impl fmt::Display for Millis {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&match self.0 {
            ms if ms >= 999.5 => format!("{} s", rounded(ms / 1e3)),
            ms if ms >= 9.95 => format!("{ms:.0} ms"),
            ms => format!("{ms:.1} ms"),
        })
    }
}

impl FromStr for Millis {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let seconds = quantity(text).and_then(|(number, unit)| match unit.as_str() {
            "ms" => Some(number / 1e3),
            "s" | "sec" | "second" | "seconds" => Some(number),
            "min" => Some(number * 60.0),
            _ => None,
        });
        let time = seconds.map(Self::from_seconds).filter(|time| (1.0..=Self::LONGEST).contains(&time.0));
        time.ok_or_else(|| {
            format!("`{text}` is not a time from 1 ms to a day; write it with a unit, as in \"1.5s\" or \"500ms\"")
        })
    }
}

/// A time limit as it is configured.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TimeLimit {
    Fixed(Millis),
    /// `factor` times the slowest case of the solvers that set the pace, rounded up to a multiple of `step`.
    Derived {
        factor: f64,
        step: Millis,
    },
}

impl FromStr for TimeLimit {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match quantity(text) {
            Some((factor, unit)) if unit == "x" => Ok(Self::Derived { factor, step: Millis(1e3) }),
            _ => text
                .parse()
                .map(Self::Fixed)
                .map_err(|error| format!("{error}, or as a multiple of the reference's, \"3x\"")),
        }
    }
}

impl fmt::Display for TimeLimit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Fixed(time) => time.fmt(f),
            Self::Derived { factor, .. } => f.pad(&format!("{}x the reference", rounded(*factor))),
        }
    }
}

/// An amount of memory or data, in bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Size(pub u64);

impl Size {
    /// Far above any real limit, and low enough that sums of sizes cannot overflow.
    const LARGEST: u64 = 1 << 44;

    pub const fn mib(count: u64) -> Self {
        Self(count << 20)
    }

    pub fn from_kib(count: u64) -> Self {
        Self(count.saturating_mul(1024))
    }

    pub fn kib(self) -> u64 {
        self.0.div_ceil(1024)
    }

    /// `count` of `unit`, if that is a usable limit.
    pub fn limit(count: f64, unit: Self) -> Option<Self> {
        Some(Self((count * unit.0 as f64) as u64)).filter(|size| (1..=Self::LARGEST).contains(&size.0))
    }
}

impl std::ops::Add for Size {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0.saturating_add(other.0))
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (shift, unit) = [(30, "GiB"), (20, "MiB"), (10, "KiB")]
            .into_iter()
            .find(|(shift, _)| self.0 >> shift > 0)
            .unwrap_or((0, "B"));
        let count = self.0 as f64 / (1u64 << shift) as f64;
        f.pad(&format!("{} {unit}", rounded((count * 10.0).round() / 10.0)))
    }
}

impl FromStr for Size {
    type Err = String;

    /// Judges say "256 MB" and mean MiB, so both spellings are powers of two.
    fn from_str(text: &str) -> Result<Self, String> {
        let size = quantity(text).and_then(|(number, unit)| {
            let shift = match unit.as_str() {
                "b" => 0,
                "k" | "kb" | "kib" => 10,
                "m" | "mb" | "mib" => 20,
                "g" | "gb" | "gib" => 30,
                _ => return None,
            };
            Self::limit(number, Self(1 << shift))
        });
        size.ok_or_else(|| format!("`{text}` is not a size; write it with a unit, as in \"256MiB\" or \"1GiB\""))
    }
}

/// Points, exact until they are displayed.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Points(pub f64);

impl Points {
    /// Whether these are at least `goal`, but for floating-point dust.
    pub fn reaches(self, goal: Self) -> bool {
        self.0 >= goal.0 - 1e-9 * goal.0.abs().max(1.0)
    }

    /// As in `+2` or `-0.5`.
    pub fn signed(self) -> String {
        format!("{}{self}", if self.0 > 0.0 { "+" } else { "" })
    }

    pub fn same_as(self, other: Self) -> bool {
        self.reaches(other) && other.reaches(self)
    }
}

impl std::iter::Sum for Points {
    fn sum<I: Iterator<Item = Self>>(points: I) -> Self {
        Self(points.fold(0.0, |sum, points| sum + points.0))
    }
}

impl fmt::Display for Points {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&rounded(self.0))
    }
}
