//! What a failure suggests, where that is sure.

use serde::{Deserialize, Serialize};

use super::Place;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum HintKind {
    Nothing,
    Whitespace,
    LetterCase,
    Character,
    NegativeZero,
    Precision,
    Overflow,
    Order,
    Prefix,
    StopsEarly,
    ExtraText,
    ExtraNumbers,
    Prompts,
    ConstantOutput,
    RightButReadsOn,
    RightButStatus,
    RightButCrashes,
    RightButRunsOn,
    SeveralScanners,
    AsksAgain,
    AsksWhileLoading,
    PrintsValue,
    ReturnsOutput,
    FailsOnReference,
    OpensFile,
    StackOverflow,
    Exception,
    Encoding,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Hint {
    pub kind: HintKind,
    pub detail: HintDetail,
}

#[derive(Clone, Debug, PartialEq)]
pub enum HintDetail {
    Nothing,
    /// The name of what was thrown, and where.
    Thrown(String, Place),
    /// A file, a character or an encoding.
    Name(String),
    Habit(Habit),
    /// The answer has prompts of its own.
    AnswerAsks,
}

/// A way of writing that works at a keyboard, and fails under a grader.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Habit {
    VoidMain,
    SeveralScanners,
}

impl HintKind {
    pub fn with(self, detail: HintDetail) -> Hint {
        Hint { kind: self, detail }
    }
}

impl From<HintKind> for Hint {
    fn from(kind: HintKind) -> Self {
        kind.with(HintDetail::Nothing)
    }
}
