//! The kinds of assignment that courses set.

mod as_in_a_shell;
mod calls;
mod cases;
mod combined;
mod comparing;
mod dialogues;
mod examples;
mod languages;
mod notebooks;
mod projects;
mod provided;
mod submitted;
mod suites;
mod taken_tests;
mod values;
