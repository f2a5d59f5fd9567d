//! The kinds of value that settings take, read as people write them.

use std::fmt::Display;
use std::str::FromStr;

use encoding_rs::Encoding;
use serde::{Deserialize, Deserializer, Serialize, de};

use crate::model::{Size, TimeLimit, WantedStatus};

/// A value with a unit. A bare number gets the same advice as any other slip.
#[derive(Clone, Copy, Debug)]
pub struct Written<T>(pub T);

impl<'de, T: FromStr<Err: Display>> Deserialize<'de> for Written<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        word(&toml::Value::deserialize(deserializer)?).parse().map(Self).map_err(de::Error::custom)
    }
}

pub(super) fn word(value: &toml::Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

/// A list of names. One alone needs no brackets, and a number no quotes.
#[derive(Clone, Debug, Serialize)]
pub struct Words(pub Vec<String>);

impl<'de> Deserialize<'de> for Words {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let value = toml::Value::deserialize(deserializer)?;
        let items = value.as_array().map_or(std::slice::from_ref(&value), Vec::as_slice);
        let names = items.iter().all(|item| item.is_str() || item.is_integer());
        names
            .then(|| Self(items.iter().map(word).collect()))
            .ok_or_else(|| de::Error::custom("expected a list of names"))
    }
}

/// A finite number from zero up.
#[derive(Clone, Copy, Debug, Deserialize, Serialize)]
#[serde(try_from = "f64")]
pub struct Amount(f64);

impl Amount {
    pub fn get(self) -> f64 {
        self.0
    }
}

impl TryFrom<f64> for Amount {
    type Error = String;

    fn try_from(number: f64) -> Result<Self, String> {
        (number.is_finite() && number >= 0.0)
            .then_some(Self(number))
            .ok_or_else(|| format!("{number} is not a number from 0 up"))
    }
}

impl FromStr for Amount {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        text.parse::<f64>().map_err(|_| format!("`{text}` is not a number; write one such as 1e-6"))?.try_into()
    }
}

/// An encoding, by its name on the web or its Windows code page.
#[derive(Clone, Copy, Debug)]
pub struct Charset(pub &'static Encoding);

impl FromStr for Charset {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        let label = name.to_lowercase().replace("latin-1", "latin1");
        let page =
            || codepage::to_encoding_no_replacement(label.trim_start_matches(['c', 'p', 'm', 's', '-']).parse().ok()?);
        let known = Encoding::for_label_no_replacement(label.as_bytes()).or_else(page);
        known.map(Self).ok_or_else(|| {
            format!("`{name}` is not an encoding; write one such as \"gbk\", \"cp949\", \"cp1251\" or \"shift_jis\"")
        })
    }
}

/// The words of a command line, in which a number needs no quotes.
#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(try_from = "toml::Value")]
pub struct Arguments(pub Vec<String>);

impl TryFrom<toml::Value> for Arguments {
    type Error = &'static str;

    fn try_from(value: toml::Value) -> Result<Self, Self::Error> {
        let is_word = |item: &toml::Value| item.is_integer() || item.as_str().is_some_and(|text| !text.contains('\0'));
        let items = value.as_array().filter(|items| items.iter().all(is_word));
        items
            .map(|items| Self(items.iter().map(word).collect()))
            .ok_or("expected a list with one text for each word, as in [\"-n\", \"3\"]")
    }
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(try_from = "toml::Value")]
pub struct Status(pub WantedStatus);

impl TryFrom<toml::Value> for Status {
    type Error = &'static str;

    fn try_from(value: toml::Value) -> Result<Self, Self::Error> {
        match (word(&value).as_str(), word(&value).parse()) {
            ("any", _) => Ok(Self(WantedStatus::Any)),
            (_, Ok(0)) => Ok(Self(WantedStatus::Success)),
            (_, Ok(status)) => Ok(Self(WantedStatus::Failure(status))),
            (_, Err(_)) => Err("`status` is a number from 0 to 255, or \"any\""),
        }
    }
}

/// Writes a value as its key takes it, without the rounding that reports have.
macro_rules! spelt {
    ($($kind:ty: |$value:pat_param| $text:expr;)*) => {$(
        impl Serialize for $kind {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                let $value = self;
                $text.serialize(serializer)
            }
        }
    )*};
}

spelt! {
    Written<Size>: |Self(size)| format!("{}MiB", size.0 as f64 / Size::mib(1).0 as f64);
    Written<Charset>: |Self(Charset(encoding))| encoding.name();
    Written<TimeLimit>: |Self(limit)| match limit {
        TimeLimit::Fixed(time) => format!("{}s", time.0 / 1e3),
        TimeLimit::Derived { factor, .. } => format!("{factor}x"),
    };
    Status: |Self(status)| match *status {
        WantedStatus::Success => toml::Value::from(0),
        WantedStatus::Failure(status) => i64::from(status).into(),
        WantedStatus::Any => "any".into(),
    };
}
