//! Searches for the smallest edit that makes a failing program right, and proves it.

mod budget;
mod closeness;
mod document;
mod driver;
mod edit;
mod edits;
mod mend;
mod patch;
mod proof;
mod round;
mod samples;
mod search;
mod sites;
mod slips;
mod subject;
mod switchboard;
mod switches;
mod trials;
mod workshop;

pub use workshop::{Materials, Workshop};
