//! Work is counted and never timed, so that a program gets the same fix on any machine.

use std::cell::Cell;

use crate::sandbox::interrupt;

/// For one program, in the units of `Costs`.
const WHOLE: u64 = 7_000_000;

#[derive(Default)]
pub struct Budget {
    spent: Cell<u64>,
    is_forfeit: Cell<bool>,
}

/// A point in the spending.
#[derive(Clone, Copy)]
pub struct Allowance(u64);

impl Budget {
    pub const ALL: Allowance = Allowance(WHOLE);

    pub fn charge(&self, units: u64) {
        self.spent.set(self.spent.get().saturating_add(units));
    }

    /// Ends the search for a reason that may not hold next time.
    pub fn forfeit(&self) {
        self.is_forfeit.set(true);
        self.charge(WHOLE);
    }

    pub fn is_forfeit(&self) -> bool {
        self.is_forfeit.get()
    }

    pub fn left_of(&self, allowance: Allowance) -> u64 {
        if interrupt::requested() { 0 } else { allowance.0.saturating_sub(self.spent.get()) }
    }

    pub fn is_over(&self, allowance: Allowance) -> bool {
        self.left_of(allowance) == 0
    }

    /// So many hundredths of what is left.
    pub fn share(&self, percent: u64) -> Allowance {
        Allowance(self.spent.get() + self.left_of(Self::ALL) * percent / 100)
    }
}
