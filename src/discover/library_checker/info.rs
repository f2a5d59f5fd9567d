//! Reading info.toml.

use std::collections::BTreeMap;

use serde::Deserialize;
use toml::Value;

use crate::discover::package::Manifest;
use crate::model::{Expectation, Result, Rule, Verdict};

#[derive(Deserialize)]
pub struct Info {
    pub title: Option<String>,
    pub timelimit: Option<f64>,
    pub checker: Option<String>,
    pub verifier: Option<String>,
    pub tests: Vec<Tests>,
    #[serde(default)]
    pub solutions: Vec<Solution>,
    #[serde(default)]
    params: BTreeMap<String, Value>,
}

/// The cases that come from one file of `gen/`.
#[derive(Deserialize)]
pub struct Tests {
    pub name: String,
    pub number: usize,
}

#[derive(Deserialize)]
pub struct Solution {
    pub name: String,
    /// It is linked with the grader.
    #[serde(default)]
    pub function: bool,
    #[serde(default)]
    expect: String,
    #[serde(default)]
    allow_wa: bool,
    #[serde(default)]
    allow_re: bool,
    #[serde(default)]
    allow_tle: bool,
}

impl Info {
    /// The text of `params.h`.
    pub fn params_header(&self, manifest: &Manifest) -> Result<String> {
        let line = |(name, value): (&String, &Value)| match value {
            Value::Integer(number) => Ok(format!("#define {name} (long long){number}\n")),
            Value::Float(number) => Ok(format!("#define {name} {number:?}\n")),
            Value::String(text) => Ok(format!("#define {name} \"{text}\"\n")),
            other => {
                Err(manifest.error(format!("the parameter {name} is {other}")).fix("give it a number or a string"))
            }
        };
        self.params.iter().map(line).collect()
    }
}

impl Solution {
    pub fn expectation(&self, manifest: &Manifest) -> Result<Expectation> {
        let failures: [(&str, bool, &[Verdict]); 3] = [
            ("WA", self.allow_wa, &[Verdict::Wa, Verdict::Pc]),
            ("RE", self.allow_re, &[Verdict::Re, Verdict::Mle, Verdict::Ole]),
            ("TLE", self.allow_tle, &[Verdict::Tle]),
        ];
        let (mut labels, mut allowed, mut rules) = (Vec::new(), vec![Verdict::Ac], Vec::new());
        for (name, is_allowed, verdicts) in failures {
            if name == self.expect {
                labels.insert(0, format!("expect {name}"));
                rules.push(Rule::Some(None, verdicts.to_vec()));
            } else if is_allowed {
                labels.push(format!("allow {name}"));
            } else {
                continue;
            }
            allowed.extend(verdicts);
        }
        if rules.is_empty() && !["", "AC"].contains(&self.expect.as_str()) {
            let cause = format!("`expect` of {} is `{}`", self.name, self.expect);
            return Err(manifest.error(cause).fix("use WA, RE or TLE"));
        }
        rules.push(Rule::Every(None, allowed));
        Ok(if labels.is_empty() { Expectation::correct() } else { Expectation::new(&labels.join(", "), rules) })
    }
}
