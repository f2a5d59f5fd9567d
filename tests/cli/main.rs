//! Tests of the real binary, with real compilers.

mod basics;
mod confinement;
mod docs;
mod lab;
