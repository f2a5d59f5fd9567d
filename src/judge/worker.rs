//! What one thread judges with.

use std::sync::Arc;

use crate::compare::Comparator;
use crate::sandbox::{Runner, Sandbox};

pub struct Worker {
    pub runner: Runner,
    /// For a checker or an interactor. Having its own is why an interactive run never waits on the pool.
    pub(super) second: Runner,
    pub(super) comparator: Comparator,
}

impl Worker {
    pub fn new(sandbox: &Arc<Sandbox>) -> Self {
        Self { runner: Runner::new(sandbox), second: Runner::new(sandbox), comparator: Comparator::default() }
    }
}
