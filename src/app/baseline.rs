//! The earlier results that new ones are compared with.

use std::path::PathBuf;

use crate::analyse::baseline;
use crate::grade::{self, Policy};
use crate::model::{Error, Result, Results};
use crate::report::json;

pub struct BaselineOptions {
    pub path: PathBuf,
    pub max_slowdown: Option<f64>,
}

pub struct Baseline {
    results: Results,
    max_slowdown: Option<f64>,
}

impl Baseline {
    pub fn load(BaselineOptions { path, max_slowdown }: &BaselineOptions) -> Result<Self> {
        let mut results = json::read(path)?;
        if !results.complete {
            return Err(Error::at(path, "holds incomplete results, which cannot be a baseline")
                .fix("use those of a whole run, or merge the shards with `ojgrade report`"));
        }
        // The totals stand as they were given. Only results that hold none get them now.
        if results.authors.iter().all(|author| author.total.is_none() && author.penalty.is_none()) {
            grade::record(&mut results, Policy::default());
        }
        Ok(Self { results, max_slowdown: *max_slowdown })
    }

    pub fn compare(&self, results: &mut Results, policy: Policy) {
        grade::record(results, policy);
        results.changes = Some(baseline::changes(&self.results, results, self.max_slowdown));
    }
}
