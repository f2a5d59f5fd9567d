//! A float as its digits, and the plainer floats that it may shrink to.

use super::draw;
use super::machine::FloatForm;
use super::steps::steps_towards;
use super::value::Value;

/// So many `units` of the last decimal, which is never a zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Decimal {
    units: i128,
    decimals: usize,
}

impl Decimal {
    fn new(mut units: i128, mut decimals: usize) -> Self {
        while decimals > 0 && units % 10 == 0 {
            (units, decimals) = (units / 10, decimals - 1);
        }
        Self { units, decimals }
    }

    /// Digits that do not fit are lost.
    pub fn parse(text: &[u8]) -> Option<Self> {
        const MOST_DIGITS: usize = 36;
        let value = Value::parse_float(text).ok()?;
        let whole = Value::from(value.rational()?.to_integer()).saturated();
        let room = MOST_DIGITS.saturating_sub(whole.unsigned_abs().to_string().len());
        let decimals = room.min(draw::MOST_DECIMALS);
        Some(Self::new(draw::in_units(&[value, Value::from(i128::MAX)], decimals)?[0], decimals))
    }

    /// As its command wants it written.
    pub fn text(self, form: &FloatForm) -> Option<String> {
        let decimals = self.decimals.max(form.decimals.map_or(0, |[fewest, _]| fewest));
        let scale = 10i128.checked_pow(u32::try_from(decimals - self.decimals).ok()?)?;
        Some(draw::float_text(self.units.checked_mul(scale)?, decimals, form))
    }

    /// The boldest first: the plainest numbers, then itself without its sign, with fewer decimals and without its whole
    /// part, and then ever shorter steps towards zero.
    pub fn plainer(self) -> impl Iterator<Item = Self> {
        let Self { units, decimals } = self;
        let scale = move |kept: usize| 10i128.pow((decimals - kept) as u32);
        let plainest = [(0, 0), (1, 0), (-1, 0), (1, 1), (5, 1), (units.abs(), decimals)];
        // Rounding away from zero keeps a value past a threshold.
        let rounded = (0..decimals)
            .flat_map(move |kept| [0, units.signum()].map(|further| (units / scale(kept) + further, kept)));
        let lower = [units % scale(0)].into_iter().chain(steps_towards(units, 0)).map(move |units| (units, decimals));
        plainest.into_iter().chain(rounded).chain(lower).map(|(units, decimals)| Self::new(units, decimals))
    }
}
