//! Solutions with their statement in a README.md, as LeetHub and BaekjoonHub save them. The examples become cases, mostly
//! literal calls. Only a solution tells the name and the types of the function to call, so each is a problem of its own.

mod calls;
mod examples;
mod undecided;
mod wording;

use std::path::Path;

pub use undecided::Undecided;

use self::examples::{Example, Examples, Statement};
use super::folder::ProblemFolder;
use super::scoring;
use crate::files::text;
use crate::language::Languages;
use crate::model::{Case, Driver, Error, Inputs, Numbers, Order, Problem, ProgramKind, Result, Site, Tolerance};

pub const FILE: &str = "README.md";

/// The sites write five decimals.
const TOLERANCE: Tolerance = Tolerance { absolute: Some(1e-5), relative: Some(1e-5), numbers: Numbers::ExactIntegers };

pub fn has_examples(file: &Path) -> bool {
    Statement::read(file).is_some()
}

/// That of the statement in a folder.
pub fn site_of(folder: &Path) -> Option<Site> {
    Statement::read(&folder.join(FILE)).map(|statement| statement.site)
}

/// What keeps the statement's examples from judging this source.
pub fn obstacle(statement: &Path, source: &Path, languages: &Languages) -> Option<Undecided> {
    plan(statement, source, languages).err()
}

enum Plan {
    Calls(Site, Vec<calls::Call>, Order),
    Runs(Vec<(String, String)>),
}

fn plan(statement: &Path, source: &Path, languages: &Languages) -> Result<Plan, Undecided> {
    let Statement { site, text, examples } = Statement::read(statement).ok_or(Undecided::NoLiterals)?;
    match examples {
        Examples::Calls(examples) => {
            let order = wording::order(&text, &examples)?;
            Ok(Plan::Calls(site, calls_of(source, &examples, site, languages)?, order))
        }
        Examples::Described => Err(Undecided::NoLiterals),
        Examples::Runs(runs) => Ok(Plan::Runs(runs)),
    }
}

fn calls_of(
    source: &Path,
    examples: &[Example],
    site: Site,
    languages: &Languages,
) -> Result<Vec<calls::Call>, Undecided> {
    let language = languages.by_extension(source).ok_or(Undecided::Language)?;
    let rules = language.rules().on_site(language).ok_or(Undecided::Language)?;
    let text = text::read(source).map_err(|_| Undecided::NoFunction)?;
    let source = language.parse(&text);
    if rules.needs_more(site, &source) {
        return Err(Undecided::Library);
    }
    calls::of(examples, site, rules, &source)
}

pub fn load(folder: &mut ProblemFolder<'_>, problem: &mut Problem) -> Result<()> {
    let [file, source] = &folder.files[..] else { return Ok(()) };
    let plan = plan(file, source, folder.languages)
        .map_err(|reason| Error::at(source, format!("cannot be decided, since {reason}")))?;
    let case = |number: usize, input: &str, answer: &str| -> Result<Case> {
        let spill = |ending: &str, text: &str| folder.unpacker.spill(file, &format!("{number}.{ending}"), text);
        let (input, answer) = (spill("in", input)?, Some(spill("out", answer)?));
        Ok(Case { name: number.to_string().as_str().into(), input, answer, ..Case::default() })
    };
    match plan {
        Plan::Runs(runs) => {
            for ((input, answer), number) in runs.iter().zip(1..) {
                problem.cases.push(case(number, input, answer)?);
            }
        }
        Plan::Calls(site, calls, order) => {
            for (call, number) in calls.iter().zip(1..) {
                let mut case = case(number, &call.script, "")?;
                case.particulars_mut().returns = Some(call.returns.to_string());
                problem.cases.push(case);
            }
            judge_values(problem, site, &calls, order);
        }
    }
    scoring::share_equally(problem);
    Ok(())
}

fn judge_values(problem: &mut Problem, site: Site, calls: &[calls::Call], order: Order) {
    let assembly = &mut problem.assembly;
    (assembly.kind, assembly.site) = (ProgramKind::Library, Some(site));
    assembly.driver = Some(Driver::Calls { setup: None, inputs: Inputs::Literal });
    (problem.comparison.order, problem.comparison.only_value) = (order, true);
    if calls.iter().any(|call| examples::has_fraction(&call.returns)) {
        problem.comparison.tolerance.get_or_insert(TOLERANCE);
    }
    problem.origin.settings.insert("compare", FILE.to_owned());
}
