//! Draws the values of one command.
//!
//! Uniform values almost never hit what breaks programs: bounds, equal neighbours, a narrow range, a board that is
//! mostly one thing. So each command gets a style, and keeps it for a while.

use fastrand::Rng;
use num_bigint::BigInt;
use num_rational::BigRational;

use super::machine::FloatForm;
use super::syntax::Notation;
use super::trace::simplest;
use super::value::Value;

#[derive(Clone, Copy)]
enum Style {
    Uniform,
    /// The value that another command has just drawn, which makes equal pairs, and paths out of edges.
    Echo,
    /// Of any number of digits, and often round.
    Magnitude,
    /// Within this distance of the simplest value.
    Small(i128),
    /// Within this distance of the first value drawn.
    Narrow(i128),
    /// A small step from the one before.
    Walk,
    Bounds,
    High,
    /// Mostly one value, and one time in so many one of a few others.
    Sparse(u32),
    Ascending,
    /// No value twice.
    Distinct,
}

pub struct Drawer {
    style: Style,
    palette: Vec<i128>,
    last: Option<i128>,
    /// For `Distinct`: the places of a shuffle that have been swapped, and how many values it has dealt.
    swapped: std::collections::HashMap<i128, i128>,
    dealt: i128,
}

impl Drawer {
    /// `unique` says that the grammar demands distinct values of it.
    pub fn new(rng: &mut Rng, size: u64, unique: bool) -> Self {
        let style = match rng.u32(..16) {
            draw if unique && draw < 12 => Style::Distinct,
            0 => Style::Uniform,
            1 => Style::Magnitude,
            2 => Style::Echo,
            3 | 4 => Style::Small(rng.u64(1..=size.clamp(2, 1 << 20)).into()),
            5 | 6 => Style::Narrow(rng.i128(0..=2)),
            7 | 8 => Style::Walk,
            9 => Style::Bounds,
            10 => Style::High,
            11..=13 => Style::Sparse(2 << rng.u32(..4)),
            14 => Style::Ascending,
            _ => Style::Distinct,
        };
        Self { style, palette: Vec::new(), last: None, swapped: Default::default(), dealt: 0 }
    }

    pub fn echoes(&self) -> bool {
        matches!(self.style, Style::Echo)
    }

    /// A new row starts.
    pub fn restart(&mut self) {
        (self.last, self.dealt) = (None, 0);
        self.swapped.clear();
    }

    /// `ahead` is about how many more values the row has. `other` is the value before, if another command drew it.
    pub fn draw(&mut self, rng: &mut Rng, least: i128, most: i128, ahead: usize, other: Option<i128>) -> i128 {
        let plain = simplest(least, most);
        if self.palette.is_empty() {
            let common = if rng.bool() { plain } else { rng.i128(least..=most) };
            self.palette = [common].into_iter().chain((0..rng.usize(1..=4)).map(|_| rng.i128(least..=most))).collect();
        }
        let value = match self.style {
            Style::Uniform => rng.i128(least..=most),
            Style::Magnitude => {
                let digits = rng.u32(1..=(most - least).max(1).ilog10().min(36) + 1);
                let (reach, unit) = (10i128.pow(digits), 10i128.pow(rng.u32(..digits) * u32::from(rng.bool())));
                rng.i128((plain - reach).max(least)..=(plain + reach).min(most)) / unit * unit
            }
            Style::Echo => {
                other.filter(|other| (least..=most).contains(other)).unwrap_or_else(|| rng.i128(least..=most))
            }
            Style::Small(reach) => rng.i128((plain - reach).max(least)..=(plain + reach).min(most)),
            Style::Narrow(reach) => self.palette[1] + rng.i128(0..=reach),
            Style::Walk => self.last.unwrap_or(self.palette[1]) + [-2, -1, -1, 0, 0, 0, 1, 1, 2][rng.usize(..9)],
            Style::Bounds => [least, least, most, most, least + 1, most - 1, plain][rng.usize(..7)],
            Style::High => most - rng.i128(0..=(most - least) / 8) * i128::from(rng.bool()),
            Style::Sparse(rarity) if rng.u32(..rarity) > 0 => self.palette[0],
            Style::Sparse(_) => self.palette[rng.usize(1..self.palette.len())],
            Style::Ascending => {
                let from = self.last.unwrap_or(least).clamp(least, most);
                from + rng.i128(0..=(most - from) / (ahead as i128 + 1) * 2)
            }
            Style::Distinct if self.dealt > most - least => rng.i128(least..=most),
            Style::Distinct => {
                let (place, pick) = (self.dealt, rng.i128(self.dealt..=most - least));
                let at = |place: i128| self.swapped.get(&place).copied().unwrap_or(place);
                let (dealt, kept) = (at(pick), at(place));
                self.swapped.insert(pick, kept);
                self.dealt += 1;
                least + dealt
            }
        };
        *self.last.insert(value.clamp(least, most))
    }
}

pub const MOST_DECIMALS: usize = 30;

/// The fewest decimals from `fewest` to `most` with which some number is in a range, and those numbers.
pub fn fitting(range: &[Value; 2], fewest: usize, most: usize) -> Option<(usize, [i128; 2])> {
    (fewest..=most.min(MOST_DECIMALS)).find_map(|decimals| Some((decimals, in_units(range, decimals)?)))
}

/// The numbers in a range that have so many decimals, as integers in units of the last decimal.
pub fn in_units(range: &[Value; 2], decimals: usize) -> Option<[i128; 2]> {
    let scale = BigRational::from_integer(
        BigInt::from(10).pow(u32::try_from(decimals).ok().filter(|&decimals| decimals as usize <= MOST_DECIMALS)?),
    );
    let bounds = [(range[0].rational()? * &scale).ceil(), (range[1].rational()? * &scale).floor()];
    Some(bounds.map(|bound| Value::from(bound.to_integer()).saturated())).filter(|[least, most]| least <= most)
}

/// A number of `units`, as its command wants it written.
pub fn float_text(units: i128, decimals: usize, form: &FloatForm) -> String {
    let (sign, digits) = (if units < 0 { "-" } else { "" }, units.unsigned_abs().to_string());
    let joined =
        |whole: &str, fraction: &str| format!("{sign}{whole}{}{fraction}", if fraction.is_empty() { "" } else { "." });
    if form.notation == Notation::Scientific {
        let padded = format!("{digits:0<width$}", width = decimals + 1);
        return format!(
            "{}e{}",
            joined(&padded[..1], &padded[1..=decimals]),
            digits.len() as i64 - 1 - decimals as i64
        );
    }
    let padded = format!("{digits:0>width$}", width = decimals + 1);
    let (whole, fraction) = padded.split_at(padded.len() - decimals);
    joined(whole, fraction)
}
