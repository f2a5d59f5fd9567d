//! The kinds of assignment that courses set.

mod calls;
mod cases;
mod combined;
mod comparing;
mod examples;
mod languages;
mod projects;
mod provided;
mod suites;
