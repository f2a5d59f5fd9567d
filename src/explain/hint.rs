//! The kinds of hint. Results hold a hint as text, which starts with the words of its kind.

use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Hint {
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
    AsksWhileLoading,
    OpensFile,
    StackOverflow,
}

const WORDS: [(Hint, &str); 22] = [
    (Hint::Nothing, "it printed nothing"),
    (Hint::Whitespace, "only the whitespace differs"),
    (Hint::LetterCase, "only the letter case differs"),
    (Hint::Character, "the output only looks like the answer"),
    (Hint::NegativeZero, "only the sign of a zero differs"),
    (Hint::Precision, "only the precision of the numbers differs"),
    (Hint::Overflow, "it looks like 32-bit overflow; use 64-bit integers"),
    (Hint::Order, "only the order differs"),
    (Hint::Prefix, "the values are right, but the #t prefix (#1, #2, …) is missing"),
    (Hint::StopsEarly, "the output is right so far, but stops early"),
    (Hint::ExtraText, "the answer is there among extra text"),
    (Hint::ExtraNumbers, "the right numbers are there among others; every number counts, even one in a prompt"),
    (Hint::Prompts, "only the prompts differ; they are compared too, word for word"),
    (Hint::ConstantOutput, "the output is the same for every input"),
    (Hint::RightButReadsOn, "the output is right, but the program then reads past the end of the input"),
    (Hint::RightButStatus, "the output is right, but the exit status is not 0"),
    (Hint::RightButCrashes, "the output is right, but the program then fails"),
    (Hint::RightButRunsOn, "the output is right, but the program had not ended when it was stopped"),
    (Hint::SeveralScanners, "each `new Scanner(System.in)` takes input that the next one then misses"),
    // The drivers of calls write this one.
    (Hint::AsksWhileLoading, "it asks for input while it loads"),
    (Hint::OpensFile, "it opens a file for its input"),
    (Hint::StackOverflow, "stack overflow"),
];

impl Hint {
    /// The kind of a stored hint. One that only names an exception, or that is about the problem, has none.
    pub fn of(text: &str) -> Option<Self> {
        WORDS.iter().find(|(_, words)| text.starts_with(words)).map(|(kind, _)| *kind)
    }
}

impl fmt::Display for Hint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        WORDS.iter().filter(|(kind, _)| kind == self).try_for_each(|(_, words)| f.write_str(words))
    }
}
