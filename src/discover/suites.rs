//! Makes cases of a suite's tests.

use std::collections::HashMap;

use super::globs::globs;
use super::points;
use crate::files::text;
use crate::model::{Case, Error, Listing, Problem, Result, Suite, SuiteTest, TestName, listed};

/// Adds a suite with its tests, or with one case that stands for them until they are known.
pub(super) fn add(problem: &mut Problem, suite: Suite, public: bool, tests: Option<Vec<TestName>>) -> Result<()> {
    let (index, name) = (problem.suites.len(), format!("{}/*", suite.name));
    let mut case = Case { name: name.into(), input: "/dev/null".into(), public, ..Case::default() };
    case.particulars_mut().test = Some(SuiteTest { suite: index, name: TestName::default() });
    problem.cases.push(case);
    problem.suites.push(suite);
    tests.map_or(Ok(()), |tests| replace(problem, index, tests))
}

/// Gives a pending suite the tests that it has on the reference, or the reason why they are not known.
pub fn set_tests(problem: &mut Problem, suite: usize, tests: Result<Vec<TestName>>) -> Result<()> {
    match tests {
        Ok(tests) => replace(problem, suite, tests)?,
        Err(error) => problem.suites[suite].listing = Listing::Failed(error),
    }
    points::distribute(problem)
}

/// A test goes by its own name, or with its class where another has that too.
fn replace(problem: &mut Problem, index: usize, tests: Vec<TestName>) -> Result<()> {
    let Some(place) = problem.cases.iter().position(|case| case.suite() == Some(index)) else { return Ok(()) };
    let (suite, pattern) = (&mut problem.suites[index], problem.cases[place].clone());
    let mut uses: HashMap<String, usize> = HashMap::new();
    tests.iter().for_each(|test| *uses.entry(test.name.clone()).or_default() += 1);
    let case = |test: TestName| {
        let own = if uses[&test.name] > 1 { format!("{}.{}", test.class, test.name) } else { test.name.clone() };
        let mut case = Case { name: format!("{}/{}", suite.name, text::visible(&own)).into(), ..pattern.clone() };
        case.particulars_mut().test = Some(SuiteTest { suite: index, name: test });
        case
    };
    let mut cases: Vec<Case> = tests.into_iter().map(case).collect();
    for note in &suite.notes {
        let matcher = globs(std::slice::from_ref(&note.glob))?;
        if !cases.iter().any(|case| matcher.is_match(case.name.as_str())) {
            let names = listed(cases.iter().map(|case| &case.name), 20);
            return Err(
                Error::new(format!("[[case]] `{}` matches no test", note.glob)).fix(format!("use one of {names}"))
            );
        }
        for own in cases.iter_mut().filter(|case| matcher.is_match(case.name.as_str())).map(Case::particulars_mut) {
            (own.label, own.points) = (note.label.clone().or(own.label.take()), note.points.or(own.points));
        }
    }
    problem.cases.splice(place..=place, cases);
    suite.listing = Listing::Done;
    Ok(())
}
