//! Confinement, limits and interrupts.

mod escapes;
mod forks;
mod interrupts;
mod languages;
mod limits;
pub mod rig;
mod sanitizers;
mod tiers;
mod timing;
