//! A named time zone.

use std::fmt;

use jiff::tz::{TimeZone, TimeZoneDatabase};
use serde::{Deserialize, Serialize};

use super::{Moment, closest};

/// A time zone, such as `America/New_York`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(with = "String"))]
#[serde(into = "String", try_from = "String")]
pub struct Zone(TimeZone);

impl Zone {
    /// `moment`, with the offset that it has here if it states none. A time that comes twice is the first.
    pub fn with_offset(&self, moment: Moment) -> Moment {
        let own = || self.0.to_zoned_datetime(moment.clock).ok().map(|time| time.offset());
        Moment { offset: moment.offset.or_else(own), ..moment }
    }

    /// What the clocks here show at `moment`.
    pub fn on_the_clock(&self, moment: Moment) -> Moment {
        let instant = moment.offset.and_then(|offset| offset.to_timestamp(moment.clock).ok());
        instant.map_or(moment, |instant| self.0.to_datetime(instant).into())
    }
}

impl TryFrom<String> for Zone {
    type Error = String;

    /// The zones are built in, so that every machine gives the same penalty, also one without `tzdata`.
    fn try_from(name: String) -> Result<Self, String> {
        let zones = TimeZoneDatabase::bundled();
        // `EST` is a zone too, but one without summer time, which is rarely what its writer means.
        let is_place = name.contains('/') || name.trim().eq_ignore_ascii_case("utc");
        zones.get(name.trim()).ok().filter(|_| is_place).map(Self).ok_or_else(|| {
            let names: Vec<String> = zones.available().map(|name| name.to_string()).collect();
            let city = |name: &str| name.rsplit('/').next().unwrap_or_default().to_lowercase();
            let cities: Vec<String> = names.iter().filter(|name| name.contains('/')).map(|name| city(name)).collect();
            let meant = closest(&city(&name), cities.iter().map(String::as_str)).filter(|_| city(&name).len() > 4);
            let meant = meant.and_then(|meant| names.iter().find(|name| name.contains('/') && city(name) == meant));
            let example = meant.map_or("America/New_York", String::as_str);
            format!("`{name}` is not a time zone's name, such as \"{example}\" or \"UTC\"")
        })
    }
}

impl From<Zone> for String {
    fn from(zone: Zone) -> Self {
        zone.to_string()
    }
}

impl fmt::Display for Zone {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.0.iana_name().unwrap_or("UTC"))
    }
}
