//! The programs that come with a problem and are not solvers.

use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::path::PathBuf;

use serde::Serialize;

use super::{Digest, LanguageId, Millis, NamedFile, Program, Size};

/// A problem's tools, but for its interactor.
#[derive(Clone, Debug)]
pub struct Tools {
    pub checking: Checking,
    /// How many runs of a program its judge may ask for on one case.
    pub passes: NonZeroUsize,
    pub validators: Vec<Validator>,
    /// For `stress`. It is called with a seed and a size, and prints an input.
    pub generator: Option<Program>,
    /// For one run of any of them.
    pub time: Millis,
    pub memory: Size,
}

impl Default for Tools {
    fn default() -> Self {
        Self {
            checking: Checking::Usual,
            passes: NonZeroUsize::MIN,
            validators: Vec::new(),
            generator: None,
            time: Millis(10e3),
            memory: Size::mib(2048),
        }
    }
}

/// What decides whether an output is right. In an interactive problem, the output is what the interactor wrote.
#[derive(Clone, Debug)]
pub enum Checking {
    /// The built-in comparison, or an interactor alone.
    Usual,
    /// The built-in comparison, even after an interactor.
    Comparison,
    /// All of them have to accept.
    Checkers(Vec<Tool>),
    /// There is no answer, and the output is only shown.
    Nothing,
}

impl Checking {
    pub fn by(checkers: impl IntoIterator<Item = Tool>) -> Self {
        Some(Vec::from_iter(checkers)).filter(|all| !all.is_empty()).map_or(Self::Usual, Self::Checkers)
    }
}

/// A checker or an interactor.
#[derive(Clone, Debug)]
pub struct Tool {
    pub program: Program,
    pub protocol: Protocol,
    /// They follow the protocol's own, and come before the case's.
    pub arguments: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum Protocol {
    /// `INPUT OUTPUT ANSWER`. The verdict is in the exit status and at the start of standard error.
    Testlib(PointScale),
    /// As testlib's, but the output and the answer lose the blanks that end their lines, and all that ends the last.
    TestlibTrimmed,
    /// `INPUT ANSWER FEEDBACK_DIR/`, with the output on standard input. 42 accepts and 43 rejects.
    Kattis(ScoreFiles),
    /// `INPUT ANSWER OUTPUT`. It prints a share of the points, from 0 to 1.
    Cms,
    /// `INPUT OUTPUT ANSWER`, or `INPUT ANSWER` for an interactor. 0 accepts and 1 rejects.
    Status,
    /// An interactor that has the input on standard input, and two named pipes to each copy of the program. It reports
    /// as [`Protocol::Cms`] does.
    CmsManager(Communication),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Communication {
    /// How many copies of the program run at once. They share the time limit.
    pub copies: NonZeroUsize,
    pub channel: Channel,
}

/// How a program reaches its manager.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, serde::Deserialize)]
pub enum Channel {
    /// By the two paths that are its first arguments.
    #[serde(rename = "fifo_io")]
    NamedPipes,
    #[serde(rename = "std_io")]
    StandardStreams,
}

/// What the number in testlib's `points N` means.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, serde::Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum PointScale {
    /// Of the case's points, from 0 to 1.
    #[default]
    Share,
    Percent,
    /// The case's score itself.
    Absolute,
}

/// What a Kattis validator's `score.txt` and `score_multiplier.txt` may say.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum ScoreFiles {
    /// Either is a judge error.
    Forbidden,
    /// They count for nothing, as on a sample.
    Ignored,
    /// An accepted case needs `score.txt`, which is its score however large, and it is `AC` whatever that is.
    Unbounded,
    /// An accepted case may have one of the two, up to its points. Less than all is `PC`.
    Bounded,
}

/// Checks an input, which it reads from standard input.
#[derive(Clone, Debug)]
pub struct Validator {
    /// By which a case gives it arguments.
    pub name: String,
    pub kind: ValidatorKind,
}

#[derive(Clone, Debug)]
pub enum ValidatorKind {
    /// It exits with this status for a valid input: 42 for Kattis, 0 for testlib.
    Program(Program, i32),
    /// A program of either convention: 0 and 42 both mean valid.
    EitherStatus(Program),
    /// A checktestdata file, and the values for `{{name}}` in it.
    Grammar(PathBuf, BTreeMap<String, String>),
}

/// Files that are built with every submission in some languages, such as a grader that holds `main`.
#[derive(Clone, Debug, Default)]
pub struct Include {
    /// None means every language that no other include names.
    pub languages: Vec<LanguageId>,
    /// They win over the submission's own.
    pub files: Vec<NamedFile>,
    /// The stem that the submission's main file has to have.
    pub submission_stem: Option<String>,
    /// The included file that starts the program. In Java, its stem is the class to run.
    pub entry: Option<PathBuf>,
    /// Values for `{{name}}` in the files.
    pub constants: BTreeMap<String, String>,
    /// As [`Program::unbuffered`], for the submission.
    pub unbuffered: bool,
    /// Every run also finds the files in its working folder.
    pub in_working_folder: bool,
}

/// How to make an input that is not stored.
#[derive(Clone, Debug, Default)]
pub struct Recipe {
    pub generator: Program,
    pub arguments: Vec<String>,
    /// The arguments to try next, in turn, for as long as the generator fails.
    pub retries: Vec<Vec<String>>,
    /// The input is the first of these files that the generator writes, else its standard output.
    pub files: Vec<PathBuf>,
    /// If the generator writes this file, it is the answer.
    pub answer_file: Option<PathBuf>,
    /// A YAML file that it may write, and the keys that must not be in it, as they would come too late to be read.
    pub late_settings: Option<(PathBuf, &'static [&'static str])>,
}

impl Recipe {
    /// Of all that decides what it makes, but for the generator.
    pub fn digest(&self) -> Digest {
        let Self { generator: _, arguments, retries, files, answer_file, late_settings } = self;
        let files: Vec<_> = files.iter().map(|name| name.as_os_str()).collect();
        let late = late_settings.as_ref().map(|(name, keys)| (name.as_os_str(), keys));
        Digest::of_value(&(arguments, retries, files, answer_file.as_ref().map(|name| name.as_os_str()), late))
    }
}

/// What gives a case its answer where neither a file nor its generator does.
#[derive(Clone, Debug, Default)]
pub enum AnswerSource {
    #[default]
    Reference,
    /// It is empty, since the problem's judges need none.
    Empty,
    /// What this program prints. It is built like a solver, and has a tool's limits.
    Program(Box<Program>),
}
