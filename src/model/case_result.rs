//! How one program fared on one case.

use serde::{Deserialize, Serialize};

use super::{CaseName, Diagnosis, Digest, Hint, HintKind, Leniency, Millis, Points, Verdict};

/// How a program fared on one case.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct CaseResult {
    pub name: CaseName,
    pub verdict: Verdict,
    pub score: Option<Points>,
    pub cpu_ms: Millis,
    pub wall_ms: Millis,
    pub memory_kib: u64,
    pub reference_cpu_ms: Option<Millis>,
    pub cached: bool,
    /// It first ended narrowly over the time limit or was killed from outside, and this is its second run, made alone.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub retimed: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub repeats: Option<Box<Repeats>>,
    pub message: Option<String>,
    pub hint: Option<String>,
    /// The kind of `hint`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub hint_kind: Option<HintKind>,
    pub diff: Option<Box<Diff>>,
    // Boxed, so that the many cases that pass stay small.
    #[serde(flatten, deserialize_with = "super::results::always_some")]
    pub evidence: Option<Box<Evidence>>,
}

/// What a run left behind.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Evidence {
    /// Why it failed. Under `--debug`, a case that passed may have one too.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cause: Option<Diagnosis>,
    /// The status that it failed with, if it ended by itself.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub exit_status: Option<u8>,
    /// The signal that ended it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub signal: Option<i32>,
    /// The end of standard error, for a failure.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub stderr: Option<String>,
    /// Of a wrong output's tokens, as far as its first 64 KiB and its first difference tell. Equal outputs
    /// have equal hashes.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub output_hash: Option<Digest>,
    /// What it printed, cut short: before a crash or a limit ended it, or where no diff shows all that was judged.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub output_preview: Option<String>,
    /// The first and last lines of a failed interaction, as they came in a second run.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub transcript: Option<String>,
    /// The first and last lines of a failed dialogue, as a terminal shows them.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub screen: Option<String>,
    /// What a student may be told in place of `message`, where that has words for the jury alone. It may be empty.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub student_message: Option<String>,
    /// The `[compare]` settings under which this wrong output agrees with the answer.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub accepted_under: Vec<Leniency>,
    /// Under `run -v` and `run --input`, whether it passed or not.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub printed: Option<Printed>,
}

/// What a run printed. A line that is only `…` stands for what was left out.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Printed {
    /// Its first 64 KiB.
    pub stdout: String,
    /// Its first and its last 8 KiB.
    pub stderr: String,
}

/// Several runs of one case.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Repeats {
    pub runs: usize,
    pub median_cpu_ms: Millis,
    pub min_cpu_ms: Millis,
    pub max_cpu_ms: Millis,
    /// They did not all have the same output and verdict.
    pub varies: bool,
}

/// The first difference between an answer and an output, with the text around it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Diff {
    /// In the output, from 1.
    pub line: u64,
    pub expected: String,
    pub actual: String,
    #[serde(default)]
    pub expected_window: Excerpt,
    #[serde(default)]
    pub actual_window: Excerpt,
}

/// A few lines of a longer text. Long lines are cut, with `…` at the cut.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Excerpt {
    pub first_line: u64,
    pub text: String,
    /// More lines follow these.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub continues: bool,
}

impl CaseResult {
    pub fn evidence(&self) -> &Evidence {
        static NONE: Evidence = Evidence {
            cause: None,
            exit_status: None,
            signal: None,
            stderr: None,
            output_hash: None,
            output_preview: None,
            transcript: None,
            screen: None,
            student_message: None,
            accepted_under: Vec::new(),
            printed: None,
        };
        self.evidence.as_deref().unwrap_or(&NONE)
    }

    pub fn told_to_students(&self) -> Option<&str> {
        self.evidence().student_message.as_deref().or(self.message.as_deref()).filter(|message| !message.is_empty())
    }

    pub fn cause(&self) -> Option<&Diagnosis> {
        self.evidence().cause.as_ref()
    }

    /// Where the cause is known, a hint that names the same place says less.
    pub fn hint_beside_cause(&self) -> Option<&str> {
        self.hint.as_deref().filter(|_| self.cause().is_none() || self.hint_kind != Some(HintKind::Exception))
    }

    pub fn set_hint(&mut self, hint: Option<Hint>) {
        (self.hint_kind, self.hint) = hint.map(|hint| (hint.kind, hint.to_string())).unzip();
    }

    /// A case that was not run, or could not be.
    pub fn without_run(name: &CaseName, verdict: Verdict, message: Option<String>) -> Self {
        let score = (!matches!(verdict, Verdict::Je | Verdict::Review)).then_some(Points(0.0));
        Self { name: name.clone(), verdict, score, message, ..Self::default() }
    }
}
