//! Solutions with their statement in a README.md, as LeetHub and BaekjoonHub save them. The examples become literal calls.
//! Only a solution tells the name and the types of the function to call, so each is a problem of its own.

mod calls;
mod examples;
mod undecided;
mod wording;

use std::path::Path;

pub use undecided::Undecided;

use self::examples::Statement;
use super::folder::ProblemFolder;
use super::scoring;
use crate::files::text;
use crate::language::Languages;
use crate::model::{Case, Driver, Error, Inputs, Numbers, Order, Problem, ProgramKind, Result, Tolerance};

pub const FILE: &str = "README.md";

/// The sites write five decimals.
const TOLERANCE: Tolerance = Tolerance { absolute: Some(1e-5), relative: Some(1e-5), numbers: Numbers::ExactIntegers };

pub fn has_examples(file: &Path) -> bool {
    Statement::read(file).is_some()
}

/// What keeps the statement's examples from judging this source.
pub fn obstacle(statement: &Path, source: &Path, languages: &Languages) -> Option<Undecided> {
    plan(statement, source, languages).err()
}

struct Plan {
    statement: Statement,
    calls: Vec<calls::Call>,
    order: Order,
}

fn plan(statement: &Path, source: &Path, languages: &Languages) -> Result<Plan, Undecided> {
    let statement = Statement::read(statement).ok_or(Undecided::NoLiterals)?;
    let language = languages.by_extension(source).ok_or(Undecided::Language)?;
    let rules = language.rules().on_site(language).ok_or(Undecided::Language)?;
    let examples = statement.examples.as_deref().ok_or(Undecided::NoLiterals)?;
    let order = wording::order(&statement.text, examples)?;
    let text = text::read(source).map_err(|_| Undecided::NoFunction)?;
    let source = language.parse(&text);
    if rules.needs_more(statement.site, &source) {
        return Err(Undecided::Library);
    }
    let calls = calls::of(examples, statement.site, rules, &source)?;
    Ok(Plan { statement, calls, order })
}

pub fn load(folder: &mut ProblemFolder<'_>, problem: &mut Problem) -> Result<()> {
    let [file, source] = &folder.files[..] else { return Ok(()) };
    let Plan { statement, calls, order } = plan(file, source, folder.languages)
        .map_err(|reason| Error::at(source, format!("cannot be decided, since {reason}")))?;
    for (call, number) in calls.iter().zip(1..) {
        let spill = |ending: &str, text: &str| folder.unpacker.spill(file, &format!("{number}.{ending}"), text);
        let (input, answer) = (spill("in", &call.script)?, Some(spill("out", "")?));
        let mut case = Case { name: number.to_string().as_str().into(), input, answer, ..Case::default() };
        case.particulars_mut().returns = Some(call.returns.to_string());
        problem.cases.push(case);
    }
    scoring::share_equally(problem);
    let assembly = &mut problem.assembly;
    (assembly.kind, assembly.site) = (ProgramKind::Library, Some(statement.site));
    assembly.driver = Some(Driver::Calls { setup: None, inputs: Inputs::Literal });
    (problem.comparison.order, problem.comparison.only_value) = (order, true);
    if calls.iter().any(|call| examples::has_fraction(&call.returns)) {
        problem.comparison.tolerance.get_or_insert(TOLERANCE);
    }
    problem.origin.settings.insert("compare", FILE.to_owned());
    Ok(())
}
