//! A problem, whatever layout it came from.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use encoding_rs::Encoding;
use serde::Serialize;

use super::{
    AnswerSource, Assembly, CaseName, Checking, Comparison, Error, Group, LanguageId, Millis, Particulars, Points,
    Program, Result, RubricCheck, Size, Solver, Suite, TimeLimit, Tool, Tools, ValidatorKind, Worth,
};

#[derive(Clone, Debug)]
pub struct Problem {
    pub name: String,
    pub names: OtherNames,
    pub origin: Origin,
    pub limits: Limits,
    pub assembly: Assembly,
    pub exchange: Exchange,
    pub contents: Contents,
    pub comparison: Comparison,
    pub tools: Tools,
    /// Zero where a package puts no bound on the score.
    pub max_score: Points,
    /// A parent comes before its children.
    pub groups: Vec<Group>,
    /// In case order.
    pub cases: Vec<Case>,
    /// The cases that were not asked for. A derived time limit still depends on them.
    pub set_aside: Vec<Case>,
    pub suites: Vec<Suite>,
    /// Their points come on top of `max_score`.
    pub rubric: Vec<RubricCheck>,
    pub solvers: Vec<Solver>,
    /// The primary reference, where the problem names one.
    pub reference: Option<Program>,
}

#[derive(Clone, Debug, Default)]
pub struct OtherNames {
    pub title: Option<String>,
    pub aliases: Vec<String>,
}

/// Where a problem came from.
#[derive(Clone, Debug)]
pub struct Origin {
    pub folder: PathBuf,
    /// The layout's name, for display only.
    pub layout: &'static str,
    pub kind: OriginKind,
    /// Where each setting came from, by its key in problem.toml.
    pub settings: BTreeMap<&'static str, String>,
    /// The files and folders that its settings name, which are neither cases nor solvers. The paths are absolute.
    pub named: Vec<PathBuf>,
    /// The globs that choose its public cases, where the settings have any.
    pub public: Vec<String>,
}

impl Origin {
    /// Whether a setting names this absolute path, or a folder above it.
    pub fn names(&self, path: &Path) -> bool {
        self.named.iter().any(|named| path.starts_with(named))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OriginKind {
    /// A folder of the user's own, which ojgrade may add answers and cases to.
    Own,
    /// In somebody else's format, or in an archive.
    Package,
    /// A package whose format defines the answers as the reference's output.
    AnsweredByReference,
}

/// How a program gets its case, and how it gives its result.
#[derive(Clone, Debug)]
pub enum Exchange {
    Batch(WorkingFiles),
    /// It talks to this interactor.
    Interactive(Box<Tool>),
    /// Each line of the input is typed at a terminal, when the program waits for it.
    Dialogue(Prompts),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum Prompts {
    Ignored,
    /// The answer is the whole screen, with what was typed.
    Compared,
}

/// Files of the working folder that stand beside the standard streams.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct WorkingFiles {
    /// The input is also in this file.
    pub input: Option<PathBuf>,
    /// The output is read from this file.
    pub output: Option<PathBuf>,
}

#[derive(Clone, Copy, Debug)]
pub struct Contents {
    pub inputs: Content,
    pub answers: Content,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Limits {
    pub time: TimeLimit,
    /// Multipliers of the time limit.
    pub time_factors: BTreeMap<LanguageId, f64>,
    /// Cases after this many time-outs are skipped.
    pub max_timeouts: Option<usize>,
    pub memory: Size,
    /// By default 64 MiB or twice the answer, whichever is more.
    pub output: Option<Size>,
    /// By default the language's own number.
    pub processes: Option<u32>,
}

/// The limits of one run.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct RunLimits {
    /// With the language's factor in it.
    pub time: Millis,
    pub memory: Size,
    pub output: Option<Size>,
    pub processes: Option<u32>,
}

/// How stored inputs or answers are read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum Content {
    /// Text as people save it: marks, UTF-16 and line ends are put right.
    Text,
    /// The same, and turned into UTF-8 from this encoding unless it is Unicode already.
    Encoded(&'static Encoding),
    /// Untouched.
    Bytes,
}

#[derive(Clone, Debug, Default)]
pub struct Case {
    pub name: CaseName,
    pub input: PathBuf,
    /// Without one, the reference gives the answer.
    pub answer: Option<PathBuf>,
    /// Students may see it.
    pub public: bool,
    pub worth: Worth,
    pub particulars: Option<Box<Particulars>>,
}

impl Case {
    pub fn particulars(&self) -> &Particulars {
        static NONE: LazyLock<Particulars> = LazyLock::new(Particulars::default);
        self.particulars.as_deref().unwrap_or(&NONE)
    }

    pub fn particulars_mut(&mut self) -> &mut Particulars {
        self.particulars.get_or_insert_default()
    }

    /// The program that gives its answer, where that is not the reference.
    pub fn answerer(&self) -> Option<&Program> {
        if let AnswerSource::Program(program) = &self.particulars().answer_source { Some(program) } else { None }
    }

    /// The suite whose one run it shares with other cases.
    pub fn shared_run(&self) -> Option<usize> {
        self.particulars().test.as_ref().filter(|test| !test.plan.is_isolated).map(|test| test.suite)
    }

    /// The index of the suite that it is a test of.
    pub fn suite(&self) -> Option<usize> {
        self.particulars().test.as_ref().map(|test| test.suite)
    }

    pub fn comparison<'a>(&'a self, problem: &'a Problem) -> &'a Comparison {
        self.particulars().comparison.as_ref().unwrap_or(&problem.comparison)
    }
}

impl Problem {
    /// A problem with no cases and the built-in defaults.
    pub fn new(name: &str, folder: &Path, layout: &'static str) -> Self {
        Self {
            name: name.to_owned(),
            names: OtherNames::default(),
            origin: Origin {
                folder: folder.to_owned(),
                layout,
                kind: OriginKind::Own,
                settings: BTreeMap::new(),
                named: Vec::new(),
                public: Vec::new(),
            },
            limits: Limits {
                time: TimeLimit::Fixed(Millis(5e3)),
                time_factors: BTreeMap::new(),
                max_timeouts: None,
                memory: Size::mib(1024),
                output: None,
                processes: None,
            },
            assembly: Assembly::default(),
            exchange: Exchange::Batch(WorkingFiles::default()),
            contents: Contents { inputs: Content::Text, answers: Content::Text },
            comparison: Comparison::default(),
            tools: Tools::default(),
            max_score: Points(100.0),
            groups: Vec::new(),
            cases: Vec::new(),
            set_aside: Vec::new(),
            suites: Vec::new(),
            rubric: Vec::new(),
            solvers: Vec::new(),
            reference: None,
        }
    }

    /// The most that its cases and its checks give.
    pub fn max_with_checks(&self) -> Points {
        self.rubric.iter().map(|check| check.points).chain([self.max_score]).sum()
    }

    pub fn is_read_only(&self) -> bool {
        self.origin.kind != OriginKind::Own
    }

    pub fn interactor(&self) -> Option<&Tool> {
        if let Exchange::Interactive(tool) = &self.exchange { Some(tool) } else { None }
    }

    pub fn dialogue(&self) -> Option<Prompts> {
        if let Exchange::Dialogue(prompts) = self.exchange { Some(prompts) } else { None }
    }

    pub fn checkers(&self) -> &[Tool] {
        if let Checking::Checkers(tools) = &self.tools.checking { tools } else { &[] }
    }

    /// Whether a call's value is checked apart from what it prints, once that value is known.
    pub fn judges_value(&self, case: &Case) -> bool {
        let is_whole = self.checkers().is_empty() && !case.comparison(self).selection.drops_text();
        matches!(self.assembly.driver, Some(super::Driver::Calls { .. }))
            && case.suite().is_none()
            && (case.particulars().returns.is_some() || (is_whole && self.working_files().output.is_none()))
    }

    /// Whether the built-in comparison has a say.
    pub fn is_compared(&self) -> bool {
        match self.tools.checking {
            Checking::Usual => self.interactor().is_none(),
            Checking::Comparison => true,
            Checking::Checkers(_) | Checking::Nothing => false,
        }
    }

    /// Whether one of its own programs has a say in a verdict. In a dialogue, the reference may.
    pub fn has_judges(&self) -> bool {
        self.interactor().is_some() || self.dialogue().is_some() || !self.checkers().is_empty()
    }

    pub fn working_files(&self) -> &WorkingFiles {
        static NONE: WorkingFiles = WorkingFiles { input: None, output: None };
        if let Exchange::Batch(files) = &self.exchange { files } else { &NONE }
    }

    /// Without an interactor, one that was set before is dropped.
    pub fn set_interactor(&mut self, interactor: Option<Tool>) -> Result<()> {
        self.set_exchange(interactor, self.working_files().clone())
    }

    pub fn set_working_files(&mut self, input: Option<PathBuf>, output: Option<PathBuf>) -> Result<()> {
        self.set_exchange(self.interactor().cloned(), WorkingFiles { input, output })
    }

    fn set_exchange(&mut self, interactor: Option<Tool>, files: WorkingFiles) -> Result<()> {
        if interactor.is_some() && files != WorkingFiles::default() {
            let cause = "an interactive problem cannot use `input_file` or `output_file`";
            return Err(Error::at(&self.origin.folder, cause).fix("remove them"));
        }
        self.exchange = interactor.map_or(Exchange::Batch(files), |tool| Exchange::Interactive(Box::new(tool)));
        Ok(())
    }

    /// Whether a program needs more of its working folder than to be in it.
    pub fn uses_files(&self) -> bool {
        let has_files = |case: &Case| !case.particulars().files.is_empty() || !case.particulars().written.is_empty();
        *self.working_files() != WorkingFiles::default()
            || self.cases.iter().any(has_files)
            || !self.assembly.provided.is_empty()
    }

    /// Whether the case runs the student's tests on a solver, and none of the student's program.
    pub fn takes_tests(&self, case: &Case) -> bool {
        case.suite().is_some_and(|suite| !self.suites[suite].submitted.is_empty())
    }

    /// Leaves out the cases that only a student's tests can be judged on.
    pub fn keep_cases_of_programs(&mut self) {
        let of_tests = Vec::from_iter(self.suites.iter().map(|suite| !suite.submitted.is_empty()));
        self.keep_cases(|case| case.suite().is_none_or(|suite| !of_tests[suite]));
    }

    /// Whether students hand in nothing but tests.
    pub fn takes_only_tests(&self) -> bool {
        !self.cases.is_empty() && self.cases.iter().all(|case| self.takes_tests(case))
    }

    /// Whether it has manual checks and no cases, so that nothing is built.
    pub fn is_marked_by_hand(&self) -> bool {
        self.cases.is_empty() && self.set_aside.is_empty() && !self.rubric.is_empty()
    }

    pub fn keep_cases(&mut self, wanted: impl Fn(&Case) -> bool) {
        self.set_aside.extend(self.cases.extract_if(.., |case| !wanted(case)));
    }

    /// The cases that have to be prepared: those to judge, then any others that the time limit depends on.
    pub fn case_to_prepare(&self, index: usize) -> Option<&Case> {
        let derived = matches!(self.limits.time, TimeLimit::Derived { .. }) && !self.cases.is_empty();
        self.cases.get(index).or_else(|| self.set_aside.get(index - self.cases.len()).filter(|_| derived))
    }

    pub fn cases_to_prepare(&self) -> impl Iterator<Item = &Case> {
        (0..).map_while(|index| self.case_to_prepare(index))
    }

    /// Its programs that are not solvers.
    pub fn tool_programs(&self) -> impl Iterator<Item = &Program> {
        let judging = self.checkers().iter().chain(self.interactor()).map(|tool| &tool.program);
        judging
            .chain(self.tools.validators.iter().filter_map(|validator| match &validator.kind {
                ValidatorKind::Program(program, _) | ValidatorKind::EitherStatus(program) => Some(program),
                ValidatorKind::Grammar(..) => None,
            }))
            .chain(&self.tools.generator)
    }

    /// All its programs, each once. One that solves it comes with its assembly.
    pub fn programs(&self) -> Vec<(&Program, Option<&Assembly>)> {
        let solving = self.solvers.iter().map(|solver| &solver.program).chain(&self.reference);
        let solving = solving
            .chain(self.cases_to_prepare().filter_map(Case::answerer))
            .map(|program| (program, Some(&self.assembly)));
        let generators =
            self.cases_to_prepare().filter_map(|case| Some(&case.particulars().recipe.as_ref()?.generator));
        let mut seen = std::collections::HashSet::new();
        solving
            .chain(self.tool_programs().chain(generators).map(|program| (program, None)))
            .filter(|(program, _)| seen.insert(*program))
            .collect()
    }

    /// The limits of a run in `language`, where the time limit has come to `time`.
    pub fn run_limits(&self, time: Millis, language: &LanguageId) -> RunLimits {
        let Limits { memory, output, processes, .. } = self.limits;
        RunLimits { time: time.times(self.time_factor(language)), memory, output, processes }
    }

    pub fn time_factor(&self, language: &LanguageId) -> f64 {
        self.limits.time_factors.get(language).copied().unwrap_or(1.0)
    }
}
