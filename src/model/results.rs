//! The results file. Every report is made from this; docs/results.schema.json is derived from these types
//! and their comments.

use std::collections::BTreeMap;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{
    Author, CaseName, CaseResult, Change, CheckFacts, CheckResult, Counterexample, Digest, Expectation, FirstError,
    Group, GroupResult, Insight, LanguageId, LatePolicy, Millis, Points, Ruling, ShardNotes, SourceFile, Tier,
    Unmatched, Verdict, Warning, Worth,
};

/// The version of the results format that this release writes.
pub const SCHEMA: u32 = 1;

/// What `run`, `grade`, `verify` and `report` write with `--json`. Later releases may add fields.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Results {
    #[cfg_attr(test, schemars(extend("const" = SCHEMA)))]
    pub schema: u32,
    pub command: Command,
    /// False after an interrupt or `--fail-fast`, for a single shard, and for a merge that lacks one.
    pub complete: bool,
    pub sandbox: Tier,
    /// Only some cases were asked for with `--case`, so there are no scores.
    #[serde(default)]
    pub filtered: bool,
    /// Under `run --input`: the input that stood in for the cases.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub input: Option<GivenInput>,
    /// The flags that a command needs to find the same problems under the same limits.
    #[serde(default)]
    pub rerun_flags: Vec<String>,
    /// `-p` left out problems. Under `grade`, they are ones that the class has handed in.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub narrowed: bool,
    /// Under `grade`, the names of all the problems that `-p` left out.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub left_out: Vec<String>,
    /// The folder that the command ran in. The other paths start from it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub working_folder: Option<String>,
    /// Under `grade`, the folder or the archive that holds the class's work.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub class: Option<String>,
    /// The ojgrade.toml that was read.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub settings_file: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub roster_file: Option<String>,
    /// The file or folder whose marks these results hold.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub marks_file: Option<String>,
    /// The assignment's name, from `[class]` in ojgrade.toml.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub assignment: Option<String>,
    /// Under `grade`, the day on which the class was judged.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, schemars(with = "Option<String>"))]
    pub graded_on: Option<jiff::civil::Date>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub late: Option<LatePolicy>,
    pub problems: Vec<ProblemResult>,
    pub submissions: Vec<SubmissionResult>,
    /// Under `grade`, the students in the order of their submissions.
    #[serde(default, rename = "students")]
    pub authors: Vec<Author>,
    #[serde(default)]
    pub insights: Vec<Insight>,
    /// Files of the class that were not graded.
    #[serde(default)]
    pub unmatched: Vec<Unmatched>,
    #[serde(default)]
    pub warnings: Vec<String>,
    /// What differs from the baseline, if one was given.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub changes: Option<Vec<Change>>,
    /// Only in a shard, whose submissions hold only its own cases.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub shard: Option<ShardNotes>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct GivenInput {
    pub name: String,
    /// False where there was nothing to hold the output against, so that `AC` only says that the program ended well.
    pub checked: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Command {
    Run,
    Grade,
    Verify,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct ProblemResult {
    pub name: String,
    #[serde(default)]
    pub title: Option<String>,
    /// Null if it had to be derived and could not be.
    #[serde(serialize_with = "whole_if_possible")]
    pub time_limit_ms: Option<Millis>,
    pub memory_limit_kib: u64,
    pub max_score: Points,
    #[serde(default)]
    pub max_timeouts: Option<usize>,
    #[serde(default)]
    pub output_limit_bytes: Option<u64>,
    #[serde(default)]
    pub processes: Option<u32>,
    #[serde(default)]
    pub time_factors: BTreeMap<LanguageId, f64>,
    /// Of all that decides whether an output is right: the comparison, the checkers and the interactor.
    #[serde(default)]
    pub checking_hash: Option<Digest>,
    /// Of the primary reference's sources.
    #[serde(default)]
    pub reference_hash: Option<Digest>,
    /// The primary reference.
    #[serde(default)]
    pub reference: Option<String>,
    /// Its format defines the answers as the reference's output, so that lacking others is no fault.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub answers_by_reference: bool,
    /// What `verify` finds wrong with the problem itself.
    #[serde(default)]
    pub faults: Vec<String>,
    pub groups: Vec<Group>,
    /// The rubric. `max_score` includes its points.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub checks: Vec<CheckFacts>,
    pub cases: Vec<CaseFacts>,
}

/// One case of a problem.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct CaseFacts {
    pub name: CaseName,
    pub public: bool,
    // Boxed, since most cases have none and a problem may have very many.
    #[serde(flatten, deserialize_with = "always_some")]
    pub extras: Option<Box<CaseExtras>>,
    pub input_hash: Option<Digest>,
    pub answer_hash: Option<Digest>,
    /// Of how a program gets this case: its arguments, its files and their encoding.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub setup_hash: Option<Digest>,
    /// Of all that decides whether a run of this case is right.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub checking_hash: Option<Digest>,
    /// The start of the input. It ends in `…` if there is more.
    pub input_preview: String,
    #[serde(default)]
    pub input_bytes: u64,
    /// The answer is the reference's output, not a stored file.
    #[serde(default)]
    pub answer_from_reference: bool,
    #[serde(flatten)]
    pub worth: Worth,
}

/// What only some cases have.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct CaseExtras {
    /// What a student is told that it is about, whether or not it is public.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub label: Option<String>,
    /// What the program is started with.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub arguments: Vec<String>,
    /// The names of the files that are put in its working folder.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub files: Vec<String>,
    /// Of a public case whose input is longer than the preview: up to 16 KiB of it, cut likewise.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub public_input: Option<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Role {
    #[default]
    Submission,
    Reference,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct SubmissionResult {
    pub name: String,
    pub author: Option<String>,
    pub problem: String,
    pub role: Role,
    pub language: Option<LanguageId>,
    pub source_hash: Option<Digest>,
    /// Of the provided files, the `setup` file and the suites' files, if its problem has any.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub provided_hash: Option<Digest>,
    pub toolchain: Option<String>,
    /// Of the toolchain's full version and the language's commands.
    #[serde(default)]
    pub toolchain_hash: Option<Digest>,
    /// Of the files outside its sources that it depends on, such as a library's headers and installed packages.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub outside_hash: Option<Digest>,
    pub verdict: Verdict,
    /// Null for `JE`, `MISSING` and `REVIEW`, unless the marks settle it, for unfinished work, and under `--case`.
    pub score: Option<Points>,
    pub max_score: Points,
    pub message: Option<String>,
    /// The likely cause of a `CE`. The message starts with it too.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub hint: Option<String>,
    /// The argument of `run` that judges it again: its path, or its command.
    #[serde(default)]
    pub path: Option<String>,
    #[serde(default)]
    pub sources: Vec<SourceFile>,
    /// The limit after its language's factor.
    #[serde(default, serialize_with = "whole_if_possible")]
    pub time_limit_ms: Option<Millis>,
    /// Under `verify`: what it is declared to be, such as `wrong_answer`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub expected: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub as_expected: Option<bool>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub groups: Vec<GroupResult>,
    /// For a program that fails: the compiler's warnings that usually are the bug.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<Warning>,
    /// For a `CE` that is at a line of its own sources.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub first_error: Option<Box<FirstError>>,
    /// One for each of the problem's. `score` and `max_score` include them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub checks: Vec<CheckResult>,
    /// Where there are checks: the score of the cases alone.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cases_score: Option<Points>,
    /// Where the teacher's marks overrule ojgrade. The other fields are as the marks leave them.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub ruling: Option<Box<Ruling>>,
    /// Under `--shrink`: a small input on which it fails.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub counterexample: Option<Box<Counterexample>>,
    /// Under `--fix`: the smallest edit that was found to make it pass, or why there is none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fix: Option<Box<super::Fix>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub unfixed: Option<super::Unfixed>,
    /// Empty if nothing could run.
    pub cases: Vec<CaseResult>,
}

/// Limits are nearly always whole milliseconds, and readers expect `1000`, not `1000.0`.
fn whole_if_possible<S: Serializer>(time: &Option<Millis>, serializer: S) -> Result<S::Ok, S::Error> {
    match time {
        Some(Millis(ms)) if ms.fract() == 0.0 => serializer.serialize_some(&(*ms as u64)),
        other => other.serialize(serializer),
    }
}

/// Left to itself, a flattened `Option` takes a damaged field for an absent one.
pub(super) fn always_some<'de, D: Deserializer<'de>, T: Deserialize<'de>>(
    deserializer: D,
) -> Result<Option<T>, D::Error> {
    T::deserialize(deserializer).map(Some)
}

impl Results {
    /// Whether all was judged that this run had to, which for a shard is only its part.
    pub fn has_finished(&self) -> bool {
        self.complete || self.shard.as_ref().is_some_and(|notes| notes.finished)
    }

    pub fn problem(&self, name: &str) -> Option<&ProblemResult> {
        self.problems.iter().find(|problem| problem.name == name)
    }
}

impl ProblemResult {
    pub fn case(&self, name: &str) -> Option<&CaseFacts> {
        self.cases.iter().find(|case| case.name.as_str() == name)
    }
}

impl CaseFacts {
    pub fn extras(&self) -> &CaseExtras {
        static NONE: CaseExtras =
            CaseExtras { label: None, arguments: Vec::new(), files: Vec::new(), public_input: None };
        self.extras.as_deref().unwrap_or(&NONE)
    }

    /// What it is called to a student, who sees no hidden case's name. `number` is its place, from 1.
    pub fn title_for_students(&self, number: usize) -> String {
        let name = if self.public { self.name.to_string() } else { format!("hidden case {number}") };
        self.labelled(name)
    }

    /// Its arguments, as one would type them.
    pub fn command_line(&self) -> String {
        shlex::try_join(self.extras().arguments.iter().map(String::as_str)).unwrap_or_default()
    }

    pub fn title(&self) -> String {
        self.labelled(self.name.to_string())
    }

    fn labelled(&self, name: String) -> String {
        self.extras().label.as_ref().map(|label| format!("{name} ({label})")).unwrap_or(name)
    }
}

impl SubmissionResult {
    pub fn is_declared_correct(&self) -> bool {
        self.expected.as_deref() == Some(Expectation::CORRECT)
    }

    /// Part of the cases gives no score.
    pub fn drop_scores(&mut self) {
        (self.score, self.groups) = (None, Vec::new());
        self.cases.iter_mut().for_each(|case| case.score = None);
    }

    /// Whether there is anything to tell of it.
    pub fn has_remarks(&self) -> bool {
        let is_lucky = self.cases.iter().any(|case| case.cause().is_some());
        let has_checks_to_tell = self.failed_checks().chain(self.undecided_checks()).next().is_some();
        self.verdict != Verdict::Ac || has_checks_to_tell || !self.warnings.is_empty() || is_lucky
    }

    pub fn passed(&self) -> usize {
        self.cases.iter().filter(|case| case.verdict == Verdict::Ac).count()
    }

    /// The cases that ran, or should have, and did not pass.
    pub fn failures(&self) -> impl Iterator<Item = &CaseResult> {
        self.cases.iter().filter(|case| !matches!(case.verdict, Verdict::Ac | Verdict::Skip))
    }

    fn ran(&self) -> impl Iterator<Item = &CaseResult> {
        self.cases.iter().filter(|case| !matches!(case.verdict, Verdict::Skip | Verdict::Je))
    }

    pub fn slowest(&self) -> Option<&CaseResult> {
        self.ran().max_by(|a, b| a.cpu_ms.0.total_cmp(&b.cpu_ms.0))
    }

    pub fn peak_memory_kib(&self) -> Option<u64> {
        self.ran().map(|case| case.memory_kib).max()
    }
}
