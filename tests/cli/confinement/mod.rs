//! Confinement, limits and interrupts.

mod escapes;
mod interrupts;
mod languages;
mod limits;
mod rig;
mod tiers;
mod timing;
