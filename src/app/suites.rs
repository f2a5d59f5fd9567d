//! Has the reference tell the tests of each suite, which are cases from then on.

use crate::discover;
use crate::files::cache::Cache;
use crate::language::Languages;
use crate::model::{Listing, Problem, Result, Tier};
use crate::prepare;
use crate::sandbox::{Runner, Sandbox};
use crate::toolchain::Builder;

/// Only the teacher's own code runs here, as confined as the machine allows.
pub fn list_tests(problems: &mut [Problem], languages: &Languages) -> Result<()> {
    let pending = |problem: &Problem| problem.suites.iter().position(|suite| matches!(suite.listing, Listing::Pending));
    if problems.iter().all(|problem| pending(problem).is_none()) {
        return Ok(());
    }
    let cache = Cache::open()?;
    let mut runner = Runner::new(&Sandbox::probe(Tier::Full, &[cache.root().to_owned()])?.0);
    let builder = Builder::new(languages, &cache, Vec::new());
    for problem in problems {
        while let Some(case) =
            pending(problem).and_then(|suite| problem.cases.iter().find(|case| case.suite() == Some(suite)))
        {
            let (suite, tests) =
                (case.suite().unwrap_or_default(), prepare::list_tests(problem, case, &builder, &cache, &mut runner));
            discover::set_tests(problem, suite, tests)
                .map_err(|error| error.within(problem.origin.folder.display()))?;
        }
    }
    Ok(())
}
