//! The flags that compare results with earlier ones.

use std::path::PathBuf;

use clap::Args;

use crate::analyse::baseline;
use crate::model::{Error, Result, Results};
use crate::report::json;

#[derive(Args, Clone)]
#[command(next_help_heading = "Reports")]
pub struct BaselineFlags {
    /// List what changed since these results, and why; only what got worse then fails
    #[arg(long, value_name = "OLD.json")]
    baseline: Option<PathBuf>,
    /// Also fail a program that has become this many times slower, measured against the reference
    #[arg(long, value_name = "FACTOR", requires = "baseline", value_parser = factor)]
    max_slowdown: Option<f64>,
}

fn factor(text: &str) -> Result<f64, String> {
    let factor = text.trim_end_matches('x').parse().ok().filter(|factor: &f64| *factor >= 1.0 && factor.is_finite());
    factor.ok_or_else(|| "give a factor from 1 up, such as 1.5".to_owned())
}

pub struct Baseline {
    results: Results,
    max_slowdown: Option<f64>,
}

impl BaselineFlags {
    pub fn is_given(&self) -> bool {
        self.baseline.is_some()
    }

    /// Read before anything is judged, so that a report may then replace the file.
    pub fn load(&self) -> Result<Option<Baseline>> {
        let Some(path) = &self.baseline else { return Ok(None) };
        let results = json::read(path)?;
        if !results.complete {
            return Err(Error::at(path, "holds incomplete results, which cannot be a baseline")
                .fix("use those of a whole run, or merge the shards with `ojgrade report`"));
        }
        Ok(Some(Baseline { results, max_slowdown: self.max_slowdown }))
    }
}

impl Baseline {
    pub fn compare(&self, results: &mut Results) {
        results.changes = Some(baseline::changes(&self.results, results, self.max_slowdown));
    }
}
