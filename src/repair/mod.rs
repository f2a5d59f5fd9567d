//! Searches for the smallest edit that makes a failing program right, and proves it.

mod budget;
mod closeness;
mod document;
mod driver;
mod edit;
mod edits;
mod patch;
mod proof;
mod samples;
mod search;
mod slips;
mod subject;
mod switchboard;
mod trials;
mod workshop;

pub use workshop::{Materials, Workshop};
