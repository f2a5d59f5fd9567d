//! What a comparison finds.

use crate::model::Diff;

/// How an output differs from the answer.
#[derive(Debug)]
pub struct Mismatch {
    pub message: String,
    pub diff: Option<Diff>,
}
