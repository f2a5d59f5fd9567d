//! The policy for late work, and what it makes of one student's times.

use std::fmt;

use jiff::SignedDuration;
use serde::{Deserialize, Serialize};

use super::{Author, Moment, Points, Zone, counted, rounded};

const DAY: u64 = 86_400;

/// What late work costs.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct LatePolicy {
    /// The last second that is on time.
    pub due: Moment,
    /// Of every time that has no offset. Days are days on its clock.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub zone: Option<Zone>,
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
    /// The penalty cannot be told, and so neither can the total.
    Unknown(TimeDoubt),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TimeDoubt {
    /// The work is flagged as late, and the penalty depends on how late.
    OnlyFlagged,
    UnreadableTime,
    UnreadableDeadline,
    /// Only one of the two times has an offset, and there is no zone for the other.
    NoZone,
}

/// A length of time such as `15m` or `+2d`, in seconds.
pub fn seconds_in(text: &str) -> Option<u32> {
    let length = text.parse::<jiff::Span>().ok()?.to_duration(jiff::SpanRelativeTo::days_are_24_hours()).ok()?;
    u32::try_from(length.as_secs()).ok()
}

impl LatePolicy {
    /// A student's own deadline, or else the class's. Without a zone, their own takes the offset of the class's.
    pub fn deadline(&self, own: Option<Moment>) -> Moment {
        let offset = self.due.offset.filter(|_| self.zone.is_none());
        own.map_or(self.due, |own| Moment { offset: own.offset.or(offset), ..own })
    }

    /// The seconds by which a deadline is later than the class's.
    pub fn later_by(&self, own: Moment) -> i64 {
        self.on_the_clock(self.deadline(Some(own))).seconds_after(self.on_the_clock(self.due))
    }

    /// A student's own deadline, unless it is an extension that the class's has overtaken.
    pub fn own(&self, due: Option<Moment>, never_shortens: bool) -> Option<Moment> {
        due.filter(|due| !never_shortens || self.later_by(*due) > 0)
    }

    /// The deadline of a student who gets `seconds` more on the clock.
    pub fn extended(&self, own: Option<Moment>, seconds: u32) -> Moment {
        let due = self.on_the_clock(self.deadline(own));
        Moment { clock: due.clock.saturating_add(SignedDuration::from_secs(seconds.into())), ..due }
    }

    pub fn on_the_clock(&self, moment: Moment) -> Moment {
        self.zone.as_ref().map_or(moment, |zone| zone.on_the_clock(moment))
    }

    /// A time outranks the download's flag.
    pub fn lateness(&self, student: &Author) -> Lateness {
        let costs = self.penalty > 0.0;
        if student.due.is_none() && student.unreadable.due.is_some() && costs {
            return Lateness::Unknown(TimeDoubt::UnreadableDeadline);
        }
        if let Some(submitted) = student.submitted {
            return self.between(self.deadline(self.own(student.due, student.never_shortens)), submitted);
        }
        let has_more_time = student.due.is_some() || student.flagged_under.is_some_and(|old| self.later_by(old) < 0);
        let is_flat = self.per.is_none() || self.penalty >= 100.0;
        match student.late {
            Some(true) if !costs || (is_flat && self.grace_seconds == 0 && !has_more_time) => {
                Lateness::Late { seconds: None, percent: self.penalty }
            }
            _ if student.unreadable.submitted.is_some() && costs => Lateness::Unknown(TimeDoubt::UnreadableTime),
            Some(true) => Lateness::Unknown(TimeDoubt::OnlyFlagged),
            Some(false) => Lateness::OnTime,
            None => Lateness::Unstated,
        }
    }

    fn between(&self, due: Moment, submitted: Moment) -> Lateness {
        let exact = |moment| self.zone.as_ref().map_or(moment, |zone| zone.with_offset(moment));
        if exact(due).offset.is_some() != exact(submitted).offset.is_some() {
            return Lateness::Unknown(TimeDoubt::NoZone);
        }
        let elapsed = u64::try_from(exact(submitted).seconds_after(exact(due))).unwrap_or(0);
        // A day in which the clocks change is still one day. In the hour that comes twice, the clock may show less.
        let shown = u64::try_from(self.on_the_clock(submitted).seconds_after(self.on_the_clock(due))).ok();
        let shown = shown.filter(|shown| *shown > 0 && elapsed > 0).unwrap_or(elapsed);
        let grace = u64::from(self.grace_seconds);
        if (if grace >= DAY { shown } else { elapsed }) <= grace {
            return Lateness::OnTime;
        }
        let (seconds, periods) = match self.per {
            None => (elapsed, 1),
            Some(Period::Hour) => (elapsed, elapsed.div_ceil(3600)),
            Some(Period::Day) => (shown, shown.div_ceil(DAY)),
        };
        Lateness::Late { seconds: Some(seconds), percent: (self.penalty * periods as f64).min(100.0) }
    }
}

impl Lateness {
    /// What it takes from `score`, if that can be known.
    pub fn penalty(self, score: Points) -> Option<Points> {
        match self {
            Self::Unstated | Self::OnTime => Some(Points(0.0)),
            Self::Late { percent, .. } => Some(Points(score.0.max(0.0) * percent / 100.0)),
            Self::Unknown(_) => None,
        }
    }
}

fn in_words(seconds: u64) -> String {
    let minutes = seconds.div_ceil(60) as usize;
    let units = [(minutes / 1440, "day"), (minutes / 60 % 24, "hour"), (minutes % 60, "minute")];
    let words = units.into_iter().filter(|(count, _)| *count > 0).map(|(count, unit)| counted(count, unit));
    words.collect::<Vec<_>>().join(" ")
}

impl fmt::Display for Lateness {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Unstated => f.write_str("no time of submission"),
            Self::OnTime => f.write_str("on time"),
            Self::Unknown(TimeDoubt::OnlyFlagged) => f.write_str("late, by an unknown time"),
            Self::Unknown(_) => f.write_str("not known to be on time"),
            Self::Late { seconds: None, percent } => write!(f, "late (-{}%)", rounded(percent)),
            Self::Late { seconds: Some(seconds), percent } => {
                write!(f, "late by {} (-{}%)", in_words(seconds), rounded(percent))
            }
        }
    }
}

impl fmt::Display for LatePolicy {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "due {}", self.due)?;
        self.zone.iter().try_for_each(|zone| write!(f, " in {zone}"))?;
        if self.grace_seconds > 0 {
            write!(f, " with {} of grace", in_words(self.grace_seconds.into()))?;
        }
        let per = self.per.map_or("once", |per| if per == Period::Day { "a day" } else { "an hour" });
        write!(f, ", -{}% {per}", rounded(self.penalty))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::UnreadableTimes;

    const NEW_YORK: Option<&str> = Some("America/New_York");

    fn daily(due: &str, zone: Option<&str>) -> LatePolicy {
        let zone = zone.map(|name| Zone::try_from(name.to_owned()).unwrap());
        LatePolicy {
            due: Moment::deadline(due).unwrap(),
            zone,
            grace_seconds: 0,
            penalty: 10.0,
            per: Some(Period::Day),
        }
    }

    fn at(submitted: &str) -> Author {
        Author { submitted: Some(submitted.parse().unwrap()), ..Author::default() }
    }

    fn percent(policy: &LatePolicy, student: &Author) -> Option<f64> {
        policy.lateness(student).penalty(Points(100.0)).map(|penalty| penalty.0)
    }

    #[test]
    fn times_on_two_clocks_are_compared_only_through_a_zone() {
        for (due, zone, submitted, expected) in [
            ("2026-03-02 23:59", None, "2026-03-03 02:52:07 Z", None),
            ("2026-03-02 23:59-05:00", None, "2026-03-02 10:00", None),
            ("2026-03-02 23:59", NEW_YORK, "2026-03-03 02:52:07 Z", Some(0.0)),
            ("2026-03-02 23:59", NEW_YORK, "2026-03-03 05:00:00 Z", Some(10.0)),
            ("2026-07-02 23:59", NEW_YORK, "2026-07-03 04:00:00 Z", Some(10.0)),
            ("2026-03-03 04:59Z", NEW_YORK, "2026-03-02 23:59:59", Some(0.0)),
            ("2026-03-02 23:59-05:00", None, "2026-03-03 04:59:59Z", Some(0.0)),
            ("2026-03-02 23:59", None, "2026-03-03 00:00", Some(10.0)),
        ] {
            assert_eq!(percent(&daily(due, zone), &at(submitted)), expected, "{due} {submitted}");
        }
    }

    #[test]
    fn a_day_is_a_day_on_the_clock_and_an_hour_is_an_hour() {
        let (autumn, spring) = (daily("2026-10-31 20:00", NEW_YORK), daily("2026-03-07 20:00", NEW_YORK));
        assert_eq!(percent(&autumn, &at("2026-11-02 00:30Z")), Some(10.0));
        assert_eq!(percent(&autumn, &at("2026-11-01 20:01")), Some(20.0));
        assert_eq!(percent(&spring, &at("2026-03-09 00:30Z")), Some(20.0));
        assert_eq!(
            percent(&LatePolicy { grace_seconds: 86_400, ..autumn.clone() }, &at("2026-11-01 19:30")),
            Some(0.0)
        );
        let hourly = LatePolicy { per: Some(Period::Hour), penalty: 1.0, ..autumn };
        assert_eq!(percent(&hourly, &at("2026-11-01 19:30")), Some(25.0));
        // The second 01:10 of that night comes after the first 01:30.
        assert_eq!(percent(&daily("2026-11-01 01:30", NEW_YORK), &at("2026-11-01 01:10-05:00")), Some(10.0));
    }

    #[test]
    fn an_own_deadline_takes_the_zone_or_else_the_offset_of_the_classs() {
        let student = Author { due: Moment::deadline("2026-03-09 23:59").ok(), ..at("2026-03-10 04:30Z") };
        assert_eq!(percent(&daily("2026-03-02 23:59-05:00", None), &student), Some(0.0));
        assert_eq!(percent(&daily("2026-03-02 23:59-05:00", NEW_YORK), &student), Some(10.0));
        assert_eq!(daily("2026-03-08 04:59Z", NEW_YORK).extended(None, 2 * 86_400), student.due.unwrap());
    }

    #[test]
    fn an_extension_never_shortens_and_an_earlier_deadline_does() {
        let student = Author { due: Moment::deadline("2026-03-03").ok(), ..at("2026-03-05 10:00") };
        let extended = Author { never_shortens: true, ..student.clone() };
        assert_eq!(percent(&daily("2026-03-06", None), &student), Some(20.0));
        assert_eq!(percent(&daily("2026-03-06", None), &extended), Some(0.0));
        assert_eq!(percent(&daily("2026-03-02", None), &extended), Some(20.0));
    }

    #[test]
    fn a_time_that_cannot_be_read_is_not_on_time() {
        let (policy, cell) = (daily("2026-03-02", None), Some("3/4/2026 10:00".to_owned()));
        let unreadable = UnreadableTimes { submitted: cell.clone(), due: None };
        let student = Author { unreadable: unreadable.clone(), late: Some(false), ..Author::default() };
        assert_eq!(percent(&policy, &student), None);
        assert_eq!(percent(&policy, &Author { unreadable, ..at("2026-03-02 10:00") }), Some(0.0));
        let student = Author { unreadable: UnreadableTimes { submitted: None, due: cell }, ..at("2026-03-03 10:00") };
        assert_eq!(percent(&policy, &student), None);
    }

    #[test]
    fn a_zone_is_named_by_its_place() {
        let error = |name: &str| Zone::try_from(name.to_owned()).unwrap_err();
        assert!(error("Seoul").contains("\"Asia/Seoul\"") && error("Europe/Berlim").contains("\"Europe/Berlin\""));
        assert!(error("EST").contains("is not a time zone") && error("").contains("is not a time zone"));
        assert_eq!(Zone::try_from("asia/seoul".to_owned()).unwrap().to_string(), "Asia/Seoul");
    }
}
