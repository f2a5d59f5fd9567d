//! The earlier results that new ones are compared with.

use std::path::PathBuf;

use crate::analyse::baseline;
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
    /// It is read before anything is judged, so that a report may then replace the file.
    pub fn load(BaselineOptions { path, max_slowdown }: &BaselineOptions) -> Result<Self> {
        let results = json::read(path)?;
        if !results.complete {
            return Err(Error::at(path, "holds incomplete results, which cannot be a baseline")
                .fix("use those of a whole run, or merge the shards with `ojgrade report`"));
        }
        Ok(Self { results, max_slowdown: *max_slowdown })
    }

    pub fn compare(&self, results: &mut Results) {
        results.changes = Some(baseline::changes(&self.results, results, self.max_slowdown));
    }
}
