//! Code of our own that is started in a program's place: it calls the program's functions, or runs a suite's tests.

mod frameworks;
mod install;

pub use frameworks::{Installed, TestFramework};
pub use install::{adapt, install};
