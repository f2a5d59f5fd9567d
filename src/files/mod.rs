//! Files as people save them, files written safely, and the cache.

pub mod archive;
pub mod atomic;
pub mod cache;
mod extract;
pub mod git;
pub mod journal;
pub mod label;
pub mod paths;
pub mod settings;
pub mod temporary;
pub mod text;
mod toml_slips;
pub mod upkeep;
pub mod walk;
