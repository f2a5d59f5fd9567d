//! One problem, and what has been prepared for it so far.

use std::sync::OnceLock;

use crate::judge::Scheme;
use crate::model::{Digest, Error, Millis, Problem, Result, TimeLimit};
use crate::prepare::{self, Judges, PreparedCase, ProblemPrograms};

pub struct ProblemState<'a> {
    pub problem: &'a Problem,
    pub scheme: Scheme,
    pub provided_hash: Option<Digest>,
    pub programs: OnceLock<ProblemPrograms>,
    /// One for each case to prepare.
    pub prepared_cases: Vec<OnceLock<PreparedCase>>,
    pub time_limit: OnceLock<Result<Millis>>,
}

impl<'a> ProblemState<'a> {
    pub fn new(problem: &'a Problem) -> Self {
        let time_limit = match problem.limits.time {
            TimeLimit::Fixed(limit) => OnceLock::from(Ok(limit)),
            TimeLimit::Derived { .. } => OnceLock::new(),
        };
        let scheme = Scheme::new(&problem.groups, problem.cases.iter().map(|case| &case.worth));
        Self {
            problem,
            scheme,
            provided_hash: crate::staging::provided_hash(problem),
            programs: OnceLock::new(),
            prepared_cases: problem.cases_to_prepare().map(|_| OnceLock::new()).collect(),
            time_limit,
        }
    }

    pub fn prepared(&self) -> impl Iterator<Item = &PreparedCase> + Clone {
        self.prepared_cases.iter().filter_map(OnceLock::get)
    }

    /// To be called once every case is prepared.
    pub fn derive_time_limit(&self) {
        if let Some(programs) = self.programs.get() {
            self.time_limit.get_or_init(|| prepare::time_limit(self.problem, programs, self.prepared()));
        }
    }

    pub fn judges(&self) -> Result<&Judges> {
        self.programs.get().map_or(Err(Error::new("the problem is not ready")), |programs| {
            programs.judges.as_ref().map_err(Error::clone)
        })
    }

    pub fn can_judge(&self, case: usize) -> bool {
        self.time_limit.get().is_some() && self.prepared_cases[case].get().is_some()
    }
}
