//! Holds a solver's results against what it is declared to be.

use crate::discover::globs;
use crate::model::{CaseResult, Expectation, Rule, Scope, SubmissionResult, Verdict};

/// Notes in the result whether the solver is as declared, and why not. `partial` says that only some cases were run.
pub fn record(expectation: &Expectation, result: &mut SubmissionResult, partial: bool) {
    let ran = !matches!(result.verdict, Verdict::Ce | Verdict::Je);
    let breach = expectation.rules.iter().filter(|_| ran).find_map(|rule| broken(rule, result, partial));
    result.expected = Some(expectation.label.clone());
    result.as_expected = Some(ran && breach.is_none());
    result.message = breach.or(result.message.take());
}

fn broken(rule: &Rule, result: &SubmissionResult, partial: bool) -> Option<String> {
    let either = |verdicts: &[Verdict]| verdicts.iter().map(|verdict| verdict.code()).collect::<Vec<_>>().join(" or ");
    match rule {
        Rule::Every(scope, permitted) => {
            let case = ran(scope, result).into_iter().find(|case| !permitted.contains(&case.verdict))?;
            Some(format!("{} is {}, not {}", case.name, case.verdict, either(permitted)))
        }
        Rule::Some(scope, required) => {
            let met = partial || ran(scope, result).iter().any(|case| required.contains(&case.verdict));
            let lacking = if required == &Verdict::FAILURES {
                "no case fails".to_owned()
            } else {
                format!("no case is {}", either(required))
            };
            (!met).then(|| lacking + &scope.as_ref().map(|scope| format!(" in {scope}")).unwrap_or_default())
        }
    }
}

fn ran<'a>(scope: &Scope, result: &'a SubmissionResult) -> Vec<&'a CaseResult> {
    let scope = scope.as_ref().map(|glob| globs(std::slice::from_ref(glob)).unwrap_or_default());
    result
        .cases
        .iter()
        .filter(|case| case.verdict != Verdict::Skip && scope.as_ref().is_none_or(|scope| scope.is_match(&case.name)))
        .collect()
}
