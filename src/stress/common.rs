//! What all the searches on one problem share, so that each piece of work is done once for a class.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, OnceLock};

use crate::judge::Returned;

use super::examples::Examples;
use super::pool::lock;
use super::secrecy::Secrecy;
use super::witnesses::Witnesses;
use crate::model::{Digest, Result};
use crate::prepare::ProblemPrograms;
use crate::toolchain::Runnable;

/// So many answers are kept, of up to so many bytes.
const MOST_ANSWERS: usize = 20_000;
const LARGEST_ANSWER: usize = 4 << 10;

pub struct Common {
    pub programs: ProblemPrograms,
    pub generator: Option<Runnable>,
    /// Where the problem has no grammar.
    pub examples: Option<Examples>,
    /// Some of the generator's inputs, once a failure has needed them.
    pub samples: OnceLock<Vec<Vec<u8>>>,
    /// Made when it is first needed, since that reads every case.
    pub secrecy: OnceLock<Result<Secrecy>>,
    pub witnesses: Witnesses,
    pub answers: Answers,
}

/// The reference's, by the input and its arguments.
#[derive(Default)]
pub struct Answers(Mutex<HashMap<Digest, Answer>>);

#[derive(Clone, Default)]
pub struct Answer {
    pub text: Vec<u8>,
    /// Where the problem judges a call's value apart.
    pub returned: Option<Arc<Returned>>,
}

impl Answers {
    pub fn get(&self, key: Digest) -> Option<Answer> {
        lock(&self.0).get(&key).cloned()
    }

    pub fn keep(&self, key: Digest, answer: &Answer) {
        let mut answers = lock(&self.0);
        let size = answer.text.len() + answer.returned.as_ref().map_or(0, |returned| returned.literal.len());
        if answers.len() < MOST_ANSWERS && size <= LARGEST_ANSWER {
            answers.insert(key, answer.clone());
        }
    }
}
