//! What one thread judges with.

use std::sync::Arc;

use super::resident::Residence;
use crate::compare::Comparator;
use crate::sandbox::{Runner, Sandbox};

pub struct Worker {
    pub runner: Runner,
    /// For a checker or an interactor. Having its own is why an interactive run never waits on the pool.
    pub(super) second: Runner,
    /// For the copies of a program after the first, where several run at once.
    pub(super) further: Vec<Runner>,
    pub(super) comparator: Comparator,
    pub(super) residence: Residence,
}

impl Worker {
    pub fn new(sandbox: &Arc<Sandbox>) -> Self {
        Self {
            runner: Runner::new(sandbox),
            second: Runner::new(sandbox),
            further: Vec::new(),
            comparator: Comparator::default(),
            residence: Residence::default(),
        }
    }
}
