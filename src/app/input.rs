//! `run --input`: one input in place of a problem's cases.

use std::fs::File;
use std::io::{self, IsTerminal, Read};
use std::path::{Path, PathBuf};

use super::workspace::{ProblemOptions, Workspace};
use crate::files::archive::Unpacker;
use crate::files::paths;
use crate::model::{
    Case, Checking, Error, GivenInput, IoContext, Particulars, Problem, Result, Size, Submission, Worth,
};
use crate::report::style;

pub enum Input {
    File(PathBuf),
    /// It can be read only once, as from a pipe.
    Stream {
        name: String,
        bytes: Vec<u8>,
    },
}

impl Input {
    /// `-` is standard input.
    pub fn open(path: &Path) -> Result<Self> {
        let (name, mut stream): (String, Box<dyn Read>) = if path == Path::new("-") {
            if io::stdin().is_terminal() {
                style::note("type the input, then Ctrl-D");
            }
            ("standard input".to_owned(), Box::new(io::stdin()))
        } else if path.exists() && !path.is_file() && !path.is_dir() {
            (paths::readable(path), Box::new(File::open(path).cannot("read it", path)?))
        } else {
            return Ok(Self::File(path.to_owned()));
        };
        let mut bytes = Vec::new();
        stream.by_ref().take(LARGEST_STREAM.0 + 1).read_to_end(&mut bytes).cannot("read it", Path::new(&name))?;
        if bytes.len() as u64 > LARGEST_STREAM.0 {
            return Err(Error::new(format!("{name}: has more than {LARGEST_STREAM}")).fix("give the input as a file"));
        }
        Ok(Self::Stream { name, bytes })
    }

    pub fn file(&self) -> Option<&Path> {
        if let Self::File(path) = self { Some(path) } else { None }
    }

    pub fn as_case(&self, unpacker: &Unpacker) -> Result<Case> {
        let (name, input) = match self {
            Self::File(path) if path.is_dir() => {
                return Err(Error::at(path, "is a folder").fix("give --input a file, or the folder to --cases"));
            }
            Self::File(path) => {
                (paths::relative(path), File::open(path).cannot("read it", path).map(|_| path.clone())?)
            }
            Self::Stream { name, bytes } => (name.clone(), unpacker.spill(Path::new(name), "input", bytes)?),
        };
        Ok(Case { name: name.as_str().into(), input, public: true, ..Case::default() })
    }
}

/// A stream is held in memory, and may never end.
const LARGEST_STREAM: Size = Size(256 << 20);

/// Makes `case` the only one of the submissions' problem.
pub fn replace_cases(
    workspace: &mut Workspace,
    case: Case,
    submissions: &[Submission],
    options: &ProblemOptions,
) -> Result<()> {
    workspace.check_judgeable(submissions)?;
    let Some((first, others)) = submissions.split_first() else { return Ok(()) };
    if let Some(other) = others.iter().find(|other| other.problem != first.problem) {
        let cause = format!("{} and {} solve different problems, and --input is for one", first.name, other.name);
        return Err(Error::new(cause).fix("run them one at a time, or choose the problem with -p"));
    }
    let (name, problem) = (case.name.to_string(), &mut workspace.discovery.problems[first.problem]);
    let place = paths::absolute(&case.input);
    let stored = problem.cases.iter().position(|stored| paths::absolute(&stored.input) == place);
    let mut case = match stored {
        Some(index) => problem.cases.remove(index),
        None => like_the_others(case, problem),
    };
    case.worth.group = None;
    let has_reference =
        problem.reference.is_some() || problem.solvers.iter().any(|solver| solver.expectation.is_correct());
    let has_answer = case.answer.is_some() || has_reference;
    if !has_answer {
        // A checker that is asked for by name may need no answer, and one that leads from pass to pass cannot be left out.
        let is_needed = options.overrides.checker.is_some() || problem.tools.passes.get() > 1;
        if is_needed && !problem.checkers().is_empty() {
            case.answer = Some(blank_answer(&case.input, workspace.unpacker)?);
        } else {
            problem.tools.checking = Checking::Nothing;
        }
    }
    let checked = case.answer.is_some() || has_reference || problem.interactor().is_some();
    problem.keep_cases(|_| false);
    (problem.cases, problem.groups) = (vec![case], Vec::new());
    (workspace.filtered, workspace.input) = (true, Some(GivenInput { name, checked }));
    Ok(())
}

/// For a checker, where nothing gives the answer to what comes from `origin`.
pub fn blank_answer(origin: &Path, unpacker: &Unpacker) -> Result<PathBuf> {
    style::note("there is no reference, so the checker's ANSWER is an empty file");
    unpacker.spill(origin, "answer", "")
}

/// It is checked as the problem's last case is, and gets the arguments that all of them have.
fn like_the_others(case: Case, problem: &Problem) -> Case {
    let mut others = problem.cases.iter().filter(|other| other.suite().is_none());
    let Some(last) = others.next_back() else { return case };
    let Particulars { arguments, comparison, tool_arguments, score_files, .. } = last.particulars().clone();
    let is_shared = others.all(|other| other.particulars().arguments == arguments);
    let arguments = if is_shared { arguments } else { Vec::new() };
    let own = Particulars { arguments, comparison, tool_arguments, score_files, ..Particulars::default() };
    Case { worth: Worth { points: last.worth.points, ..Worth::default() }, particulars: Some(Box::new(own)), ..case }
}
