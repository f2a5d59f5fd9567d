//! A test as plain data: everything that decides its result, and nothing that does not.

use std::collections::HashMap;
use std::io::Read;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use crate::files::text;
use crate::model::{
    AnswerNames, CaseName, Comparison, Content, Digest, Millis, NamedFile, Protocol, Result, RunLimits, Size,
    SuiteTest, WantedStatus, WorkingFiles, Worth,
};
use crate::toolchain::Runnable;

/// One program on one case.
#[derive(Clone)]
pub struct TestSpec<'a> {
    pub build: &'a Runnable,
    pub limits: RunLimits,
    pub case: CaseSpec<'a>,
}

/// The part of a test that is the same for every program.
#[derive(Clone)]
pub struct CaseSpec<'a> {
    pub name: &'a CaseName,
    pub run: Run<'a>,
    pub answer: Data<'a>,
    /// Made in order on a run that ended well, until one fails.
    pub checks: Vec<Check<'a>>,
    pub worth: &'a Worth,
}

#[derive(Clone)]
pub struct Run<'a> {
    pub mode: Mode<'a>,
    pub arguments: &'a [String],
    pub input: Data<'a>,
    /// Placed in the working folder.
    pub files: &'a [NamedFile],
}

#[derive(Clone)]
pub enum Mode<'a> {
    /// The input is on standard input. The output is standard output, or the file named here.
    Batch(&'a WorkingFiles),
    /// The program talks to this interactor. The output is what the interactor writes to its file.
    Interactive(Judge<'a>),
    /// Each line of the input is typed at a terminal, when the program waits for it.
    Dialogue(Dialogue<'a>),
    /// The input calls the program's functions. With the literal of the value that is wanted, the answer is only what
    /// the call prints. Without it, the answer ends in the value's text.
    Call(&'a WorkingFiles, Option<Data<'a>>),
    /// The build is a suite's. It runs all its tests, and this one is judged.
    Test(&'a SuiteTest),
    /// The output is the file of such a name that was handed in.
    Answers(&'a AnswerNames, &'a WorkingFiles),
    /// A judge may have the program run this often, each time afresh and on an input that the judge gives.
    Passes(NonZeroUsize, Box<Mode<'a>>),
}

#[derive(Clone, Copy)]
pub struct Dialogue<'a> {
    pub prompts: crate::model::Prompts,
    pub after: AfterInput<'a>,
}

/// What a program has to do once the last line is typed.
#[derive(Clone, Copy)]
pub enum AfterInput<'a> {
    AsksAgain,
    Ends,
    /// It ends too, but gets the end of input if this program reads on.
    AsReference(&'a Reference),
}

pub struct Reference {
    pub program: Result<(Runnable, RunLimits)>,
    /// Whether it reads on, for each input that it has been run on to see that.
    pub reads_on: Mutex<HashMap<Digest, bool>>,
}

impl<'a> Mode<'a> {
    pub fn of_each_pass(&self) -> &Self {
        if let Self::Passes(_, each) = self { each } else { self }
    }

    fn working_files(&self) -> Option<&'a WorkingFiles> {
        match self.of_each_pass() {
            Self::Interactive(_) | Self::Dialogue(_) | Self::Test(_) | Self::Passes(..) => None,
            Self::Batch(files) | Self::Call(files, _) | Self::Answers(_, files) => Some(files),
        }
    }
}

#[derive(Clone)]
pub enum Check<'a> {
    /// The output agrees with the answer.
    Output(&'a Comparison),
    /// It exits as wanted. Without this check, any status but 0 is a crash.
    Status(WantedStatus),
    /// Standard error contains this.
    Stderr(&'a str),
    /// It wrote the file of this name, which agrees with the one at this path.
    File(&'a NamedFile, Content, &'a Comparison),
    /// This program accepts the output.
    Checker(Judge<'a>),
}

/// A checker or an interactor, as one case calls it.
#[derive(Clone)]
pub struct Judge<'a> {
    pub build: &'a Runnable,
    pub protocol: Protocol,
    /// They follow the protocol's own.
    pub arguments: Vec<&'a String>,
    pub time: Millis,
    pub memory: Size,
    /// What it left in its feedback folder in the passes before.
    pub feedback: &'a [(PathBuf, Vec<u8>)],
}

/// An input or an answer.
#[derive(Clone, Copy)]
pub struct Data<'a> {
    pub path: &'a Path,
    pub content: Content,
    pub size: Size,
    /// Known wherever a result is stored or reported.
    pub hash: Option<Digest>,
}

impl Data<'_> {
    /// For a case that has no answer, or none yet.
    pub fn empty() -> Self {
        Self { path: Path::new("/dev/null"), content: Content::Bytes, size: Size(0), hash: None }
    }

    pub fn open(&self) -> Result<Box<dyn Read>> {
        text::open(self.path, self.content)
    }
}

impl<'a> CaseSpec<'a> {
    pub fn interactor(&self) -> Option<&Judge<'a>> {
        if let Mode::Interactive(judge) = self.run.mode.of_each_pass() { Some(judge) } else { None }
    }

    pub fn value(&self) -> Option<Data<'a>> {
        if let Mode::Call(_, value) = self.run.mode { value } else { None }
    }

    /// For a call whose two results are known apart.
    pub fn returning(mut self, printed: Data<'a>, value: Data<'a>) -> Self {
        if let Mode::Call(_, wanted) = &mut self.run.mode {
            (self.answer, *wanted) = (printed, Some(value));
        }
        self
    }

    pub fn checkers(&self) -> impl Iterator<Item = &Judge<'a>> {
        self.checks.iter().filter_map(|check| if let Check::Checker(judge) = check { Some(judge) } else { None })
    }

    pub fn comparison(&self) -> Option<&'a Comparison> {
        self.checks.iter().find_map(|check| if let Check::Output(rules) = check { Some(*rules) } else { None })
    }

    pub fn sought_in_stderr(&self) -> Option<&'a str> {
        self.checks.iter().find_map(|check| if let Check::Stderr(text) = check { Some(*text) } else { None })
    }

    /// Whether a check looks at what the run left in its working folder.
    pub fn reads_files(&self) -> bool {
        self.output_file().is_some()
            || matches!(self.run.mode, Mode::Test(_))
            || self.checks.iter().any(|check| matches!(check, Check::File(..)))
    }

    pub fn input_file(&self) -> Option<&'a Path> {
        self.run.mode.working_files()?.input.as_deref()
    }

    pub fn output_file(&self) -> Option<&'a Path> {
        self.run.mode.working_files()?.output.as_deref()
    }
}
