//! Why programs are judged, which decides how much has to be prepared for them.

use super::Command;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    Run(Reader),
    Grade,
    Verify(IfUnavailable),
    /// Only the reference runs, to give the answers.
    Answers,
    /// Only the programs' own verdicts and times are wanted, afresh.
    Measure,
    /// New inputs will be made, which the validators have to accept.
    Stress,
}

/// Who reads the results of `run`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reader {
    Terminal,
    /// A report, a baseline or a merge.
    File,
}

/// What a solver or a validator comes to whose toolchain is not installed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum IfUnavailable {
    Fail,
    Skip,
}

impl Purpose {
    pub fn command(self) -> Command {
        match self {
            Self::Grade => Command::Grade,
            Self::Verify(_) => Command::Verify,
            Self::Run(_) | Self::Answers | Self::Measure | Self::Stress => Command::Run,
        }
    }

    /// Without a results file or a cache to serve, hashing every input and answer is a wasted pass over them.
    pub fn hashes_cases(self) -> bool {
        matches!(self, Self::Run(Reader::File) | Self::Grade | Self::Verify(_))
    }

    /// Whether the reference runs even where only its time is wanted. Under `verify` it is judged like any solver.
    pub fn times_reference(self) -> bool {
        matches!(self, Self::Run(_) | Self::Grade | Self::Answers)
    }

    pub fn validates_inputs(self) -> bool {
        matches!(self, Self::Verify(_) | Self::Stress)
    }

    /// Whether a problem is prepared even if nothing is judged on it.
    pub fn covers_every_problem(self) -> bool {
        matches!(self, Self::Verify(_) | Self::Answers)
    }

    pub fn skips_unavailable(self) -> bool {
        self == Self::Verify(IfUnavailable::Skip)
    }
}

/// Which cases are run again to find what went wrong in them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Explaining {
    Nothing,
    Failures,
    /// Those that passed too, which may have done so by luck.
    Everything,
}
