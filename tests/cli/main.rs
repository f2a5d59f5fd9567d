//! Tests of the real binary, with real compilers.

mod basics;
mod checkers;
mod confinement;
mod docs;
mod kattis;
mod lab;
mod packages;
mod plain_layouts;
