//! A problem, whatever layout it came from.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use serde::Serialize;

use super::{
    CaseName, Comparison, Group, Include, LanguageId, Millis, Particulars, Points, Program, Size, Solver, TimeLimit,
    Tools, ValidatorKind, Worth,
};

#[derive(Clone, Debug)]
pub struct Problem {
    pub name: String,
    pub title: Option<String>,
    pub aliases: Vec<String>,
    pub folder: PathBuf,
    /// The layout's name, for display only.
    pub layout: &'static str,
    /// It is in somebody else's format or in an archive, so nothing may be written into it.
    pub read_only: bool,
    pub limits: Limits,
    /// Multipliers of the time limit.
    pub time_factors: BTreeMap<LanguageId, f64>,
    /// Cases after this many time-outs are skipped.
    pub max_timeouts: Option<usize>,
    pub comparison: Comparison,
    pub tools: Tools,
    pub includes: Vec<Include>,
    pub inputs: Content,
    pub answers: Content,
    /// The input is also in this file of the working folder.
    pub input_file: Option<PathBuf>,
    /// The output is read from this file of the working folder.
    pub output_file: Option<PathBuf>,
    /// Zero where a package puts no bound on the score.
    pub max_score: Points,
    /// A parent comes before its children.
    pub groups: Vec<Group>,
    /// In case order.
    pub cases: Vec<Case>,
    /// The cases that were not asked for. A derived time limit still depends on them.
    pub set_aside: Vec<Case>,
    pub solvers: Vec<Solver>,
    /// The primary reference, where the problem names one.
    pub reference: Option<Program>,
    /// Its format defines the answers as the reference's output.
    pub answers_by_reference: bool,
    /// Where each setting came from, by its key in problem.toml.
    pub origins: BTreeMap<&'static str, String>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Limits {
    pub time: TimeLimit,
    pub memory: Size,
    /// By default 64 MiB or twice the answer, whichever is more.
    pub output: Option<Size>,
    /// By default the language's own number.
    pub processes: Option<u32>,
}

/// How stored inputs or answers are read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum Content {
    /// Text as people save it: marks, UTF-16 and line ends are put right.
    Text,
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

    pub fn comparison<'a>(&'a self, problem: &'a Problem) -> &'a Comparison {
        self.particulars().comparison.as_ref().unwrap_or(&problem.comparison)
    }
}

impl Problem {
    /// A problem with no cases and the built-in defaults.
    pub fn new(name: &str, folder: &Path, layout: &'static str) -> Self {
        Self {
            name: name.to_owned(),
            title: None,
            aliases: Vec::new(),
            folder: folder.to_owned(),
            layout,
            read_only: false,
            limits: Limits {
                time: TimeLimit::Fixed(Millis(5e3)),
                memory: Size::mib(1024),
                output: None,
                processes: None,
            },
            time_factors: BTreeMap::new(),
            max_timeouts: None,
            comparison: Comparison::default(),
            tools: Tools::default(),
            includes: Vec::new(),
            inputs: Content::Text,
            answers: Content::Text,
            input_file: None,
            output_file: None,
            max_score: Points(100.0),
            groups: Vec::new(),
            cases: Vec::new(),
            set_aside: Vec::new(),
            solvers: Vec::new(),
            reference: None,
            answers_by_reference: false,
            origins: BTreeMap::new(),
        }
    }

    /// Whether a program needs more of its working folder than to be in it.
    pub fn uses_files(&self) -> bool {
        self.input_file.is_some() || self.output_file.is_some()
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
        let judging = self.tools.checkers.iter().chain(&self.tools.interactor).map(|tool| &tool.program);
        judging
            .chain(self.tools.validators.iter().filter_map(|validator| match &validator.kind {
                ValidatorKind::Program(program, _) | ValidatorKind::EitherStatus(program) => Some(program),
                ValidatorKind::Grammar(..) => None,
            }))
            .chain(&self.tools.generator)
    }

    pub fn time_factor(&self, language: &LanguageId) -> f64 {
        self.time_factors.get(language).copied().unwrap_or(1.0)
    }
}
