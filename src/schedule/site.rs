//! One problem, and what has been prepared for it so far.

use std::sync::OnceLock;

use crate::judge::{Jury, Scheme};
use crate::model::{Error, Millis, Problem, Result, TimeLimit};
use crate::prepare::{self, Kit, Material};

pub struct Site<'a> {
    pub problem: &'a Problem,
    pub scheme: Scheme,
    pub kit: OnceLock<Kit>,
    /// One for each case to prepare.
    pub materials: Vec<OnceLock<Material>>,
    pub time_limit: OnceLock<Result<Millis>>,
}

impl<'a> Site<'a> {
    pub fn new(problem: &'a Problem) -> Self {
        let time_limit = match problem.limits.time {
            TimeLimit::Fixed(limit) => OnceLock::from(Ok(limit)),
            TimeLimit::Derived { .. } => OnceLock::new(),
        };
        let scheme = Scheme::new(&problem.groups, problem.cases.iter().map(|case| &case.worth));
        Self {
            problem,
            scheme,
            kit: OnceLock::new(),
            materials: problem.cases_to_prepare().map(|_| OnceLock::new()).collect(),
            time_limit,
        }
    }

    pub fn prepared(&self) -> impl Iterator<Item = &Material> + Clone {
        self.materials.iter().filter_map(OnceLock::get)
    }

    /// To be called once every case is prepared.
    pub fn derive_time_limit(&self) {
        if let Some(kit) = self.kit.get() {
            self.time_limit.get_or_init(|| prepare::time_limit(self.problem, kit, self.prepared()));
        }
    }

    pub fn jury(&self) -> Result<&Jury> {
        self.kit
            .get()
            .map_or(Err(Error::new("the problem is not ready")), |kit| kit.jury.as_ref().map_err(Error::clone))
    }

    pub fn can_judge(&self, case: usize) -> bool {
        self.time_limit.get().is_some() && self.materials[case].get().is_some()
    }
}
