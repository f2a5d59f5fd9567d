//! The words of hints, which results store beside their kinds.

use std::fmt;

use super::{Habit, Hint, HintDetail, HintKind};

impl fmt::Display for HintKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Nothing => "it printed nothing",
            Self::Whitespace => "only the whitespace differs",
            Self::LetterCase => "only the letter case differs",
            Self::Character => "the output only looks like the answer",
            Self::NegativeZero => "only the sign of a zero differs",
            Self::Precision => "only the precision of the numbers differs",
            Self::Overflow => "it looks like 32-bit overflow; use 64-bit integers",
            Self::Order => "only the order differs",
            Self::Prefix => "the values are right, but the #t prefix (#1, #2, …) is missing",
            Self::StopsEarly => "the output is right so far, but stops early",
            Self::ExtraText => "the answer is there among extra text",
            Self::ExtraNumbers => "the right numbers are there among others; every number counts, even one in a prompt",
            Self::Prompts => "only the prompts differ; they are compared too, word for word",
            Self::ConstantOutput => "the output is the same for every input",
            Self::RightButReadsOn => "the output is right, but the program then reads past the end of the input",
            Self::RightButStatus => "the output is right, but the exit status is not 0",
            Self::RightButCrashes => "the output is right, but the program then fails",
            Self::RightButRunsOn => "the output is right, but the program had not ended when it was stopped",
            Self::SeveralScanners => "each `new Scanner(System.in)` takes input that the next one then misses",
            Self::AsksAgain => "it asks again, and the input has no more lines",
            Self::AsksWhileLoading => "it asks for input while it loads",
            Self::FailsOnReference => "these tests fail on a right solution, and so earn nothing",
            Self::PrintsValue => "it prints the value, but has to return it",
            Self::ReturnsOutput => "it returns the text, but has to print it",
            Self::OpensFile => "it opens a file for its input",
            Self::StackOverflow => "stack overflow",
            Self::Exception => "it crashes",
            Self::Encoding => "the case is not in UTF-8",
        })
    }
}

impl HintKind {
    /// The end of its hint that tells of the problem's settings.
    fn advice(self, detail: &HintDetail) -> &'static str {
        match (self, detail) {
            (Self::OpensFile, _) => "; a problem that reads a file sets input_file",
            (Self::RightButReadsOn, _) => "; a problem that wants it to ask again sets `dialogue` and `waits`",
            (Self::AsksAgain, _) => {
                ". A problem that wants that sets `dialogue = true`, and `waits = true` on the case"
            }
            (Self::RightButStatus, HintDetail::Habit(Habit::VoidMain)) => {
                ". A problem allows any status with `status = \"any\"`, and `void main` with `dialect = \"msvc\"`"
            }
            (Self::RightButStatus, _) => ". A problem allows any status with `status = \"any\"`",
            _ => "",
        }
    }

    /// A stored hint of this kind, without what only the teacher can act on.
    pub fn without_advice(self, hint: &str) -> Option<&str> {
        let details = [HintDetail::Habit(Habit::VoidMain), HintDetail::Nothing];
        let bare = details.iter().find_map(|detail| hint.strip_suffix(self.advice(detail)));
        (self != Self::Encoding).then_some(bare.unwrap_or(hint))
    }
}

impl fmt::Display for Hint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.kind, &self.detail) {
            (HintKind::Exception, HintDetail::Thrown(what, place)) => write!(f, "{what} at {place}"),
            (kind, HintDetail::Thrown(what, place)) => write!(f, "{kind} ({what} at {place})"),
            (HintKind::Encoding, HintDetail::Name(advice)) => f.write_str(advice),
            (kind @ HintKind::OpensFile, HintDetail::Name(name)) => write!(f, "{kind}, {name}"),
            (kind @ HintKind::AsksWhileLoading, HintDetail::Name(guard)) => {
                write!(f, "{kind}; put that code under `{guard}`")
            }
            (kind, HintDetail::Name(name)) => write!(f, "{kind}: {name}"),
            (kind, _) => kind.fmt(f),
        }?;
        f.write_str(match (self.kind, &self.detail) {
            (HintKind::StackOverflow, _) => ": the recursion is too deep or never ends, or a local array is too large",
            (HintKind::SeveralScanners, _) => "; make one Scanner, and use it for every read",
            (HintKind::OpensFile, _) => ", but the input is on standard input",
            (HintKind::RightButReadsOn, _) => ". Nobody is there to press Enter",
            (HintKind::RightButStatus, HintDetail::Habit(Habit::VoidMain)) => {
                ": `void main` leaves it to chance, so write `int main` and return 0"
            }
            (HintKind::RightButStatus, _) => ", which means failure",
            (HintKind::ExtraText, HintDetail::AnswerAsks) => "; print only the text that the task asks for",
            (HintKind::ExtraText, _) => "; print no prompts of your own, and send debug lines to standard error",
            (HintKind::NegativeZero, _) => ": a negative zero, such as -0.00, is not the same text as 0.00",
            _ => "",
        })?;
        f.write_str(self.kind.advice(&self.detail))
    }
}
