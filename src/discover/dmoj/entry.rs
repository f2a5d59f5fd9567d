//! The keys of init.yml that describe cases.

use serde::Deserialize;
use serde_json::Value;

/// The top level, a batch or a case. What one leaves out, it inherits.
#[derive(Clone, Default, Deserialize)]
pub struct Entry {
    #[serde(rename = "in")]
    pub input: Option<String>,
    pub out: Option<String>,
    pub points: Option<f64>,
    pub checker: Option<Value>,
    pub generator: Option<Value>,
    pub binary_data: Option<bool>,
    pub output_limit_length: Option<f64>,
    pub batched: Option<Vec<Entry>>,
    pub dependencies: Option<Vec<usize>>,
}

impl Entry {
    pub fn below(self, parent: &Self) -> Self {
        Self {
            input: self.input.or_else(|| parent.input.clone()),
            out: self.out.or_else(|| parent.out.clone()),
            points: self.points.or(parent.points),
            checker: self.checker.or_else(|| parent.checker.clone()),
            generator: self.generator.or_else(|| parent.generator.clone()),
            binary_data: self.binary_data.or(parent.binary_data),
            output_limit_length: self.output_limit_length.or(parent.output_limit_length),
            ..self
        }
    }
}
