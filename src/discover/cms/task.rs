//! The keys of task.yaml, in English or Italian.

use std::num::NonZeroUsize;

use serde::Deserialize;
use serde_json::Value;

use crate::model::Channel;

#[derive(Default, Deserialize)]
pub struct Task {
    #[serde(alias = "nome_breve")]
    pub name: Option<String>,
    #[serde(alias = "nome")]
    pub title: Option<String>,
    #[serde(alias = "timeout")]
    pub time_limit: Option<f64>,
    #[serde(alias = "memlimit")]
    pub memory_limit: Option<f64>,
    pub n_input: Option<usize>,
    #[serde(default = "input_txt")]
    pub infile: Option<String>,
    #[serde(default = "output_txt")]
    pub outfile: Option<String>,

    pub total_value: Option<f64>,
    pub output_only: Option<bool>,
    pub task_type: Option<String>,
    pub num_processes: Option<NonZeroUsize>,
    pub user_io: Option<Channel>,
    pub output_only_testcases: Option<Value>,
    pub output_optional_testcases: Option<Value>,
    pub score_type: Option<String>,
    pub score_type_parameters: Option<Value>,
}

fn input_txt() -> Option<String> {
    Some("input.txt".to_owned())
}

fn output_txt() -> Option<String> {
    Some("output.txt".to_owned())
}
