//! One of the two things that are compared.

use std::collections::HashMap;

use crate::model::{CaseFacts, ProblemResult, Results, SubmissionResult};

/// One submission in one set of results, with what it was judged on.
#[derive(Clone, Copy)]
pub struct Side<'a> {
    pub results: &'a Results,
    pub problem: &'a ProblemResult,
    pub work: &'a SubmissionResult,
    pub facts: &'a HashMap<&'a str, &'a CaseFacts>,
}
