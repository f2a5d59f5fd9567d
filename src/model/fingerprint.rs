//! All that decides the result of a test, hashed part by part.
//!
//! The whole keys the result cache and a Slurm run. The parts that differ between two fingerprints are the causes of a
//! change in a baseline, and the reasons why two shards do not belong together.

use std::collections::BTreeMap;

use serde::Serialize;

use super::{CaseFacts, Cause, Digest, ProblemResult, RunLimits, Size, SubmissionResult};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub enum Part {
    Source,
    /// The teacher's files that go into the build and the run.
    Provided,
    Input,
    /// How the program gets its case: arguments, files, the encoding.
    Setup,
    Answer,
    Limits,
    Checks,
    /// The checks that the problem's cases share. Older results know no others.
    SharedChecks,
    Toolchain,
    /// Files outside the sources that the build or the run reads.
    Outside,
    /// The case's points, as far as a check is told them.
    Worth,
    /// The builds of the program and its judges, as made on this machine and in this sandbox.
    Builds,
}

/// A part that is absent is not known, and differs from nothing.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Fingerprint(BTreeMap<Part, Digest>);

impl Part {
    pub fn cause(self) -> Cause {
        match self {
            Self::Source => Cause::Program,
            Self::Provided => Cause::Provided,
            Self::Input | Self::Setup => Cause::Input,
            Self::Answer => Cause::Answer,
            Self::Limits => Cause::Limits,
            Self::Checks | Self::SharedChecks => Cause::Checking,
            Self::Toolchain | Self::Builds => Cause::Toolchain,
            Self::Outside => Cause::Dependencies,
            Self::Worth => Cause::Scoring,
        }
    }
}

impl Fingerprint {
    pub fn with(mut self, part: Part, hash: impl Into<Option<Digest>>) -> Self {
        self.0.extend(hash.into().map(|hash| (part, hash)));
        self
    }

    pub fn and(mut self, more: Self) -> Self {
        self.0.extend(more.0);
        self
    }

    pub fn without(mut self, part: Part) -> Self {
        self.0.remove(&part);
        self
    }

    pub fn get(&self, part: Part) -> Option<Digest> {
        self.0.get(&part).copied()
    }

    pub fn key(&self) -> Digest {
        Digest::of_value(self)
    }

    pub fn differences(&self, other: &Self) -> Vec<Part> {
        let differing = self.0.iter().filter(|(part, hash)| other.get(**part).is_some_and(|theirs| theirs != **hash));
        differing.map(|(part, _)| *part).collect()
    }

    /// What results record of a case.
    pub fn of_case(case: &CaseFacts) -> Self {
        Self::default()
            .with(Part::Input, case.input_hash)
            .with(Part::Setup, case.setup_hash)
            .with(Part::Answer, case.answer_hash)
            .with(Part::Checks, case.checking_hash)
    }

    /// What results record of a program, and of the limits that it ran under if it ran.
    pub fn of_submission(work: &SubmissionResult, problem: &ProblemResult) -> Self {
        let limits = work.time_limit_ms.map(|time| RunLimits {
            time,
            memory: Size::from_kib(problem.memory_limit_kib),
            output: problem.output_limit_bytes.map(Size),
            processes: problem.processes,
        });
        let ran = !work.cases.is_empty();
        Self::default()
            .with(Part::Source, Digest::of_value(&work.source_hash))
            .with(Part::Provided, Digest::of_value(&work.provided_hash))
            .with(Part::Toolchain, work.toolchain_hash)
            .with(Part::Outside, work.outside_hash)
            .with(Part::Limits, limits.filter(|_| ran).map(|limits| Digest::of_value(&limits)))
            .with(Part::SharedChecks, problem.checking_hash.filter(|_| ran))
    }
}
