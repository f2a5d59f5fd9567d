//! Integers of any size, exact decimals, and strings.

use std::cmp::Ordering;
use std::fmt;
use std::sync::Arc;

use num_bigint::BigInt;
use num_rational::BigRational;
use num_traits::{Signed, ToPrimitive, Zero};

/// No number may need more bits than this, which is about 150,000 digits.
const MOST_BITS: u64 = if cfg!(fuzzing) { 2_000 } else { 500_000 };

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Value {
    Small(i64),
    /// Never one that would fit the other.
    Big(Arc<BigInt>),
    Float(Arc<BigRational>),
    Text(Arc<Vec<u8>>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Power,
}

fn too_large() -> String {
    format!("a number is larger than the limit of {MOST_BITS} bits")
}

impl From<BigInt> for Value {
    fn from(number: BigInt) -> Self {
        number.to_i64().map_or_else(|| Self::Big(Arc::new(number)), Self::Small)
    }
}

impl From<i128> for Value {
    fn from(number: i128) -> Self {
        i64::try_from(number).map_or_else(|_| BigInt::from(number).into(), Self::Small)
    }
}

impl Value {
    pub fn text(bytes: &[u8]) -> Self {
        Self::Text(Arc::new(bytes.to_vec()))
    }

    /// From an optional minus sign and digits.
    pub fn parse_integer(digits: &[u8]) -> Result<Self, String> {
        let small = std::str::from_utf8(digits).ok().and_then(|text| text.parse().ok()).map(Self::Small);
        small
            .or_else(|| {
                (digits.len() as u64 <= MOST_BITS / 3).then(|| BigInt::parse_bytes(digits, 10))?.map(Self::from)
            })
            .ok_or_else(too_large)
    }

    /// From a well-formed decimal, which may have an exponent.
    pub fn parse_float(text: &[u8]) -> Result<Self, String> {
        let text = String::from_utf8_lossy(text);
        let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((&text, "0"));
        let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
        let exponent = i64::from(exponent.parse::<i32>().map_err(|_| too_large())?) - fraction.len() as i64;
        let digits = Self::parse_integer([whole, fraction].concat().as_bytes())?.integer().ok_or_else(too_large)?;
        let scale = (exponent.unsigned_abs() <= MOST_BITS / 3)
            .then(|| BigInt::from(10).pow(exponent.unsigned_abs() as u32))
            .ok_or_else(too_large)?;
        Ok(Self::Float(Arc::new(if exponent < 0 {
            BigRational::new(digits, scale)
        } else {
            BigRational::from_integer(digits * scale)
        })))
    }

    pub fn integer(&self) -> Option<BigInt> {
        match self {
            Self::Small(number) => Some((*number).into()),
            Self::Big(number) => Some((**number).clone()),
            Self::Float(_) | Self::Text(_) => None,
        }
    }

    pub fn is_integer(&self) -> bool {
        matches!(self, Self::Small(_) | Self::Big(_))
    }

    pub fn rational(&self) -> Option<BigRational> {
        if let Self::Float(number) = self {
            Some((**number).clone())
        } else {
            self.integer().map(BigRational::from_integer)
        }
    }

    /// An integer, brought within a range in which sums and differences cannot overflow.
    pub fn saturated(&self) -> i128 {
        const MOST: i128 = 1 << 120;
        match self {
            Self::Small(number) => (*number).into(),
            Self::Big(number) => {
                number.to_i128().unwrap_or(if number.is_negative() { -MOST } else { MOST }).clamp(-MOST, MOST)
            }
            Self::Float(_) | Self::Text(_) => 0,
        }
    }

    pub fn compare(&self, other: &Self) -> Result<Ordering, String> {
        match (self, other) {
            (Self::Small(a), Self::Small(b)) => Ok(a.cmp(b)),
            (Self::Text(a), Self::Text(b)) => Ok(a.cmp(b)),
            _ => {
                let (a, b) =
                    self.rational().zip(other.rational()).ok_or("a string can be compared only with a string")?;
                Ok((a.numer() * b.denom()).cmp(&(b.numer() * a.denom())))
            }
        }
    }

    /// The same for numbers that are equal, whether they are integers or floats.
    pub fn canonical(&self) -> Self {
        match self {
            Self::Float(number) if number.is_integer() => number.to_integer().into(),
            other => other.clone(),
        }
    }

    /// Roughly how many machine words it fills, which is what arithmetic on it costs.
    pub fn words(&self) -> u64 {
        match self {
            Self::Small(_) => 0,
            Self::Big(number) => number.bits() / 64,
            Self::Float(number) => (number.numer().bits() + number.denom().bits()) / 64,
            Self::Text(bytes) => bytes.len() as u64 / 64,
        }
    }

    pub fn apply(&self, operator: Operator, other: &Self) -> Result<Self, String> {
        if let (Self::Small(a), Self::Small(b)) = (self, other) {
            let quick = match operator {
                Operator::Add => a.checked_add(*b),
                Operator::Subtract => a.checked_sub(*b),
                Operator::Multiply => a.checked_mul(*b),
                Operator::Divide => a.checked_div(*b),
                Operator::Remainder => a.checked_rem(*b),
                Operator::Power => u32::try_from(*b).ok().and_then(|b| a.checked_pow(b)),
            };
            if let Some(result) = quick {
                return Ok(Self::Small(result));
            }
        }
        let (a, b) = self.rational().zip(other.rational()).ok_or("there is no arithmetic on strings")?;
        let whole = self.is_integer() && other.is_integer();
        let bits = |number: &BigRational| number.numer().bits().max(number.denom().bits());
        let result = match operator {
            Operator::Divide | Operator::Remainder if b.is_zero() => return Err("division by zero".to_owned()),
            Operator::Add if whole => (a.numer() + b.numer()).into(),
            Operator::Subtract if whole => (a.numer() - b.numer()).into(),
            Operator::Multiply if whole => (a.numer() * b.numer()).into(),
            Operator::Divide if whole => (a.numer() / b.numer()).into(),
            Operator::Remainder if whole => (a.numer() % b.numer()).into(),
            Operator::Remainder => return Err("% needs integers".to_owned()),
            Operator::Add => a + b,
            Operator::Subtract => a - b,
            Operator::Multiply => a * b,
            Operator::Divide => a / b,
            Operator::Power if !other.is_integer() || b.is_negative() => {
                return Err("an exponent has to be an integer from 0 up".to_owned());
            }
            Operator::Power => a.pow(
                b.numer().to_i32().filter(|&power| power as u64 * (bits(&a) - 1) <= MOST_BITS).ok_or_else(too_large)?,
            ),
        };
        if bits(&result) > MOST_BITS {
            return Err(too_large());
        }
        Ok(if whole { result.numer().clone().into() } else { Self::Float(Arc::new(result)) })
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Small(number) => number.fmt(f),
            Self::Big(number) => number.fmt(f),
            Self::Float(number) => write!(f, "{:?}", number.to_f64().unwrap_or(f64::NAN)),
            Self::Text(bytes) => write!(f, "\"{}\"", bytes.escape_ascii()),
        }
    }
}
