//! Confinement, limits and interrupts.

mod escapes;
mod forks;
mod interrupts;
mod languages;
mod limits;
mod residents;
pub mod rig;
mod sanitizers;
mod tiers;
mod timing;
