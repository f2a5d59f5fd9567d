//! What students may have of the problems.

use std::path::{Path, PathBuf};

use crate::discover::{Discovery, HiddenFiles};
use crate::files::{paths, walk};
use crate::language::Languages;
use crate::model::{
    Assembly, Case, Comparison, Contents, Error, Framework, LanguageId, LanguageTable, Limits, Listing, Millis,
    NamedFile, OtherNames, Result, RubricCheck, Suite, Tool, WorkingFiles,
};
use crate::schedule::ProblemState;
use crate::staging::stage;

const HEADER_ENDINGS: [&str; 8] = ["h", "hpp", "hh", "hxx", "inc", "tpp", "ipp", "def"];

/// Whether students get the checkers and the interactors.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Judges {
    Withheld,
    Included,
}

pub struct AssignmentView<'a> {
    /// The rows of ojgrade.toml. Their `headers` are single files.
    pub languages: Vec<(LanguageId, LanguageTable)>,
    pub problems: Vec<ProblemView<'a>>,
}

pub struct ProblemView<'a> {
    pub name: &'a str,
    pub names: &'a OtherNames,
    pub limits: &'a Limits,
    pub time_limit: Millis,
    pub contents: Contents,
    pub working_files: &'a WorkingFiles,
    pub dialogue: Option<crate::model::Prompts>,
    pub assembly: Assembly,
    pub comparison: &'a Comparison,
    /// The built-in comparison has a say.
    pub is_compared: bool,
    pub interactor: Option<JudgeView<'a>>,
    pub checker: Option<JudgeView<'a>>,
    /// It has a checker that students do not get.
    pub lacks_checker: bool,
    pub cases: Vec<PublicCase<'a>>,
    /// Each with its tests.
    pub suites: Vec<(&'a Suite, Vec<&'a Case>)>,
    pub rubric: &'a [RubricCheck],
}

pub struct PublicCase<'a> {
    pub case: &'a Case,
    pub input: &'a Path,
    pub answer: &'a Path,
    /// The reference reads on after the last line, which a kit cannot find out.
    pub needs_end_of_input: bool,
    /// The literal of a call's value. The answer is then only what it prints.
    pub returns: Option<String>,
}

pub struct JudgeView<'a> {
    pub tool: &'a Tool,
    /// Those that it is built from.
    pub files: Vec<NamedFile>,
}

impl<'a> AssignmentView<'a> {
    pub(super) fn new(
        discovery: &Discovery,
        languages: &[(LanguageId, LanguageTable)],
        states: &'a [ProblemState<'a>],
        judges: Judges,
    ) -> Result<Self> {
        let hidden = discovery.hidden_files();
        let private: Vec<&PathBuf> = discovery.problems.iter().flat_map(|problem| &problem.assembly.private).collect();
        let is_private = |file: &Path| hidden.holds(file) || private.iter().any(|folder| file.starts_with(folder));
        let problem = |state: &'a ProblemState<'a>| {
            hidden.check_public(state.problem)?;
            ProblemView::new(state, judges, &hidden, &is_private)
        };
        Ok(Self {
            languages: with_public_headers(languages, &is_private)?,
            problems: states.iter().map(problem).collect::<Result<_>>()?,
        })
    }
}

impl<'a> ProblemView<'a> {
    fn new(
        state: &'a ProblemState<'a>,
        judges: Judges,
        hidden: &HiddenFiles,
        is_private: &impl Fn(&Path) -> bool,
    ) -> Result<Self> {
        let problem = state.problem;
        let unprepared = || Error::at(&problem.origin.folder, "its cases could not be prepared");
        let lies_with_hidden = |case: &Case| {
            case.particulars()
                .test
                .iter()
                .any(|test| test.plan.hides(test.listed().file.as_deref().unwrap_or(Path::new(""))))
        };
        let public =
            problem.cases.iter().zip(&state.prepared_cases).filter(|(case, _)| case.public && !lies_with_hidden(case));
        let cases = public.map(|(case, prepared)| {
            if let Some(Listing::Failed(error)) = case.suite().map(|suite| &problem.suites[suite].listing) {
                return Err(error.clone());
            }
            let prepared = prepared.get().ok_or_else(unprepared)?;
            let needs_end_of_input = prepared.notes().needs_end_of_input;
            let (answer, value) = prepared.answer_and_value(problem, case)?;
            let returns = value.map(|value| crate::files::text::read(value.path)).transpose()?;
            Ok(PublicCase { case, needs_end_of_input, input: prepared.input(case), answer: answer.path, returns })
        });
        let cases: Vec<PublicCase<'_>> = cases.collect::<Result<_>>()?;
        let tests = |index| cases.iter().map(|public| public.case).filter(move |case| case.suite() == Some(index));
        let suites = problem.suites.iter().enumerate().map(|(index, suite)| (suite, Vec::from_iter(tests(index))));

        // A problem that has only suites takes its build from the first, which may be a hidden one.
        let mut project = problem.assembly.project.clone();
        let is_of_suite = |own: &mut Vec<String>| {
            let is_its = |suite: &Suite| matches!(&suite.framework, Framework::Command { build: Some(build), .. } if build == own);
            !problem.origin.settings.contains_key("build") && problem.suites.iter().any(is_its)
        };
        project.iter_mut().for_each(|project| _ = project.build.take_if(is_of_suite));
        let assembly = Assembly {
            provided: problem.assembly.provided.clone(),
            libraries: problem.assembly.libraries.clone(),
            flags: problem.assembly.flags.clone(),
            languages: with_public_headers(&problem.assembly.languages, is_private)?,
            submit: problem.assembly.submit.clone(),
            project,
            driver: problem.assembly.driver.clone(),
            ..Assembly::default()
        };
        let judge = |tool: Option<&'a Tool>| {
            tool.filter(|_| judges == Judges::Included).map(|tool| JudgeView::new(tool, hidden)).transpose()
        };
        Ok(Self {
            name: &problem.name,
            names: &problem.names,
            limits: &problem.limits,
            time_limit: state.time_limit.get().ok_or_else(unprepared)?.clone()?,
            contents: problem.contents,
            working_files: problem.working_files(),
            dialogue: problem.dialogue(),
            assembly,
            comparison: cases.first().map_or(&problem.comparison, |public| public.case.comparison(problem)),
            is_compared: problem.is_compared(),
            interactor: judge(problem.interactor())?,
            checker: judge(problem.checkers().first())?,
            lacks_checker: judges == Judges::Withheld && !problem.checkers().is_empty(),
            suites: suites.filter(|(_, tests)| !tests.is_empty()).collect(),
            cases,
            rubric: &problem.rubric,
        })
    }
}

impl<'a> JudgeView<'a> {
    fn new(tool: &'a Tool, hidden: &HiddenFiles) -> Result<Self> {
        let (program, languages) = (&tool.program, Languages::built_in());
        let origins = stage(program, &Default::default(), &languages).map_err(|error| error.to_error())?.origins();
        let own = origins.into_iter().map(|file| NamedFile { name: file.name.into(), path: PathBuf::from(file.path) });
        let files: Vec<NamedFile> =
            own.chain(program.extra_files.iter().cloned()).filter(|file| paths::stays_inside(&file.name)).collect();
        match files.iter().find_map(|file| Some((&file.path, hidden.owner_beyond_tools(&file.path)?))) {
            Some((file, owner)) => {
                let cause = format!("would show students {}, which belongs to {owner}", paths::relative(file));
                Err(Error::at(&program.path, cause).fix("make it do without that file, or leave out --with-checker"))
            }
            None => Ok(Self { tool, files }),
        }
    }
}

/// The rows, with each folder of headers replaced by those of its headers that are nobody's secret.
fn with_public_headers(
    rows: &[(LanguageId, LanguageTable)],
    is_private: &impl Fn(&Path) -> bool,
) -> Result<Vec<(LanguageId, LanguageTable)>> {
    let is_public = |file: &PathBuf| HEADER_ENDINGS.contains(&paths::extension(file).as_str()) && !is_private(file);
    let mut rows = rows.to_vec();
    for (_, row) in &mut rows {
        row.headers.retain(|path| !path.starts_with("/usr"));
        for folder in Vec::from_iter(row.headers.extract_if(.., |path| path.is_dir())) {
            row.headers.extend(walk::files(&folder, None)?.into_iter().filter(is_public));
        }
    }
    Ok(rows)
}
