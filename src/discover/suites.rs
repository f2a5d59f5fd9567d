//! Makes cases of a suite's tests.

use std::collections::HashMap;
use std::sync::Arc;

use super::globs::globs;
use super::points;
use crate::files::archive::Unpacker;
use crate::files::{paths, text};
use crate::language;
use crate::model::{
    Case, Error, Listed, ListedTest, Listing, Problem, Result, Suite, SuiteTest, TestName, TestPlan, listed,
};
use crate::model::{Demand, Framework, NamedFile, RubricCheck};

/// Puts the tests alone in place of each file that may also hold the solution. What is marked by hand becomes a check.
pub(super) fn take_tests(problem: &mut Problem, suite: &mut Suite, unpacker: &Unpacker) -> Result<()> {
    for file in &mut suite.files {
        let Some(taken) = language::take_tests(&suite.framework, &file.name, &file.path)? else { continue };
        let path = unpacker.spill(&file.path, &paths::readable(&taken.name), &taken.text)?;
        // Students hand in a file of the same name.
        problem.names.aliases.push(paths::stem(&file.name));
        let original = std::mem::replace(file, NamedFile { name: taken.name, path });
        suite.originals.push(original.path);
        suite.taken.extend(taken.tests);
        let marked = |(name, points)| RubricCheck { name, points, gate: false, demand: Demand::Manual };
        problem.rubric.extend(taken.marked.into_iter().map(marked));
    }
    if suite.framework.takes_only_tests() && suite.taken.is_empty() {
        return Err(Error::new("its `files` hold no tests").fix("name your own copy of the file that students hand in"));
    }
    if suite.framework == Framework::Nbgrader && suite.originals.len() > 1 {
        return Err(Error::new("it has several notebooks").fix("make a problem of each"));
    }
    Ok(())
}

/// Adds a suite with its tests, or with one case that stands for them until they are known.
pub(super) fn add(
    problem: &mut Problem,
    suite: Suite,
    public: bool,
    is_isolated: bool,
    tests: Option<Vec<TestName>>,
) -> Result<()> {
    let (index, name) = (problem.suites.len(), format!("{}/*", suite.name));
    let mut case = Case { name: name.into(), input: "/dev/null".into(), public, ..Case::default() };
    case.particulars_mut().test = Some(SuiteTest::unknown(index, suite.framework.clone(), is_isolated));
    problem.cases.push(case);
    problem.suites.push(suite);
    let listed = tests.map(|tests| Listed { tests: tests.into_iter().map(ListedTest::from).collect(), is_isolated });
    listed.map_or(Ok(()), |listed| replace(problem, index, listed))
}

/// Gives a pending suite the tests that it has on the reference, or the reason why they are not known.
pub fn set_tests(problem: &mut Problem, suite: usize, tests: Result<Listed>) -> Result<()> {
    match tests {
        Ok(tests) => replace(problem, suite, tests)?,
        Err(error) => problem.suites[suite].listing = Listing::Failed(error),
    }
    let is_last = !problem.suites.iter().any(|suite| matches!(suite.listing, Listing::Pending));
    if is_last { points::distribute(problem) } else { Ok(()) }
}

/// A test goes by its own name, or with its class where another has that too.
fn replace(problem: &mut Problem, index: usize, Listed { mut tests, is_isolated }: Listed) -> Result<()> {
    let Some(place) = problem.cases.iter().position(|case| case.suite() == Some(index)) else { return Ok(()) };
    let (suite, pattern) = (&mut problem.suites[index], problem.cases[place].clone());
    let is_weighted = tests.iter().any(|test| test.weight.is_some());
    let mut uses: HashMap<String, usize> = HashMap::new();
    for test in &mut tests {
        *uses.entry(test.name.name.clone()).or_default() += 1;
        test.weight = is_weighted.then(|| test.weight.unwrap_or(0.0).max(0.0));
        test.hidden &= pattern.public;
    }
    let plan = Arc::new(TestPlan { framework: suite.framework.clone(), tests, is_isolated });
    let mut namesakes: HashMap<String, usize> = HashMap::new();
    let case = |(place, ListedTest { name: test, hidden, .. }): (usize, &ListedTest)| {
        let is_shared = uses[&test.name] > 1 && !test.class.is_empty();
        let own = text::visible(&if is_shared { format!("{}.{}", test.class, test.name) } else { test.name.clone() })
            .to_string();
        let count = *namesakes.entry(own.clone()).and_modify(|count| *count += 1).or_insert(1);
        let name = if count > 1 { format!("{}/{own} ({count})", suite.name) } else { format!("{}/{own}", suite.name) };
        let mut case = Case { name: name.into(), public: pattern.public && !hidden, ..pattern.clone() };
        case.particulars_mut().test = Some(SuiteTest { suite: index, plan: Arc::clone(&plan), place });
        case
    };
    let mut cases: Vec<Case> = plan.tests.iter().enumerate().map(case).collect();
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
