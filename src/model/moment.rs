//! A date and a time of day, as a download, a teacher or a spreadsheet writes them.

use std::fmt;
use std::str::FromStr;
use std::sync::LazyLock;

use jiff::civil::{Date, DateTime, Time};
use jiff::tz::Offset;
use regex::{Captures, Regex};
use serde::{Deserialize, Serialize};

/// A time on the clock, to the second, with its offset from UTC where that is stated.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(with = "String"))]
#[serde(into = "String", try_from = "String")]
pub struct Moment {
    pub clock: DateTime,
    pub offset: Option<Offset>,
}

/// How much of the time of day a text gave.
#[derive(Clone, Copy, PartialEq)]
enum Precision {
    Day,
    Minute,
    Second,
}

static SHAPE: LazyLock<Regex> = LazyLock::new(|| {
    let shape = r"(?x)^
        (?<a>[0-9]{1,4}|[a-z]{3,9}) (?<mark>[-/.\s])\s* (?<b>[0-9]{1,2}|[a-z]{3,9}) [-/.,\s]\s* (?<c>[0-9]{1,4}) \.?
        (?: [t,\s]+ (?<hour>[0-9]{1,2}) : (?<minute>[0-9]{2}) (?: : (?<second>[0-9]{2}) (?:[.,][0-9]+)? )?
            \s* (?<half>am|pm)?
            \s* (?<zone> z | utc | gmt | (?<sign>[-+]) (?<hours>[0-9]{2}) (?: :? (?<minutes>[0-5][0-9]) )? )? )? $";
    Regex::new(shape).expect("the pattern is valid")
});

impl Moment {
    /// Where only one of the two has an offset, both are times on the same clock.
    pub fn seconds_after(self, other: Self) -> i64 {
        let shift = self.offset.zip(other.offset).map_or(0, |(mine, theirs)| mine.seconds() - theirs.seconds());
        self.clock.duration_since(other.clock).as_secs() - i64::from(shift)
    }

    /// The last second of the minute or the day that `text` names.
    pub fn deadline(text: &str) -> Result<Self, String> {
        let (moment, precision) = read(text)?;
        Ok(match precision {
            Precision::Day => Self { clock: moment.clock.date().at(23, 59, 59, 0), ..moment },
            Precision::Minute => moment.end_of_minute(),
            Precision::Second => moment,
        })
    }

    pub fn end_of_minute(self) -> Self {
        Self { clock: self.clock.date().at(self.clock.hour(), self.clock.minute(), 59, 0), ..self }
    }

    fn zone(self) -> String {
        let written = |seconds: i32| {
            format!("{}{:02}:{:02}", if seconds < 0 { '-' } else { '+' }, seconds.abs() / 3600, seconds.abs() / 60 % 60)
        };
        self.offset.map(|offset| written(offset.seconds())).unwrap_or_default()
    }
}

fn read(text: &str) -> Result<(Moment, Precision), String> {
    let unreadable = || format!("`{text}` is not a date and a time, such as 2026-03-02 23:59");
    let lower = text.trim().to_lowercase();
    let parts = SHAPE.captures(&lower).ok_or_else(unreadable)?;
    let date = match dates(&parts)[..] {
        [] => return Err(unreadable()),
        [date] => date,
        [one, other, ..] => return Err(format!("`{text}` may be {one} or {other}")),
    };
    let number = |name: &str| parts.name(name).and_then(|digits| digits.as_str().parse::<i8>().ok());
    let hour = match (number("hour").unwrap_or(0), parts.name("half")) {
        (hour, None) => hour,
        (hour @ 1..=12, Some(half)) => hour % 12 + if half.as_str() == "pm" { 12 } else { 0 },
        _ => return Err(unreadable()),
    };
    let time = Time::new(hour, number("minute").unwrap_or(0), number("second").unwrap_or(0), 0);
    let offset = parts.name("zone").map(|_| {
        let [hours, minutes] = ["hours", "minutes"].map(|name| i32::from(number(name).unwrap_or(0)));
        let sign = if parts.name("sign").is_some_and(|sign| sign.as_str() == "-") { -1 } else { 1 };
        Offset::from_seconds(sign * (hours * 3600 + minutes * 60))
    });
    let precision = match (number("hour"), number("second")) {
        (None, _) => Precision::Day,
        (_, None) => Precision::Minute,
        _ => Precision::Second,
    };
    let clock = date.to_datetime(time.map_err(|_| unreadable())?);
    Ok((Moment { clock, offset: offset.transpose().map_err(|_| unreadable())? }, precision))
}

/// Every day that the three parts of a date may mean.
fn dates(parts: &Captures<'_>) -> Vec<Date> {
    #[rustfmt::skip]
    const MONTHS: [&str; 12] = [
        "january", "february", "march", "april", "may", "june", "july", "august", "september", "october", "november", "december",
    ];
    let date = |year: &str, month: &str, day: &str| {
        let century = [(2, 2000), (4, 0)].into_iter().find(|(digits, _)| *digits == year.len())?.1;
        let named = (1..).zip(MONTHS).find(|(_, name)| name.starts_with(month)).map(|(number, _)| number);
        Date::new(year.parse::<i16>().ok()? + century, named.or(month.parse().ok())?, day.parse().ok()?).ok()
    };
    let (a, b, c) = (&parts["a"], &parts["b"], &parts["c"]);
    // Where dates are written with dots, the month never comes first.
    let (dotted, numeric) = (&parts["mark"] == ".", b.starts_with(|c: char| c.is_ascii_digit()));
    let readings = [
        date(a, b, c).filter(|_| a.len() == 4 || (numeric && !dotted)),
        date(c, b, a),
        date(c, a, b).filter(|_| !dotted),
    ];
    let mut dates: Vec<Date> = readings.into_iter().flatten().collect();
    dates.sort();
    dates.dedup();
    dates
}

impl From<DateTime> for Moment {
    fn from(clock: DateTime) -> Self {
        Self { clock, offset: None }
    }
}

impl FromStr for Moment {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match read(text)? {
            (_, Precision::Day) => Err(format!("`{text}` lacks the time of day")),
            (moment, _) => Ok(moment),
        }
    }
}

impl TryFrom<String> for Moment {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl From<Moment> for String {
    fn from(moment: Moment) -> Self {
        format!("{}{}", moment.clock.strftime("%Y-%m-%dT%H:%M:%S"), moment.zone())
    }
}

impl fmt::Display for Moment {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(format!("{} {}", self.clock.strftime("%Y-%m-%d %H:%M"), self.zone()).trim_end())
    }
}
