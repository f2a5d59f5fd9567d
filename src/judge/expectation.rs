//! Holds a solver's results against what it is declared to be.

use globset::GlobSet;

use crate::discover::package_glob;
use crate::model::{CaseResult, Expectation, Group, Points, Rule, Scope, SubmissionResult, Verdict};

/// Notes in the result whether the solver is as declared, and why not. `partial` says that only some cases were run.
pub fn record(expectation: &Expectation, groups: &[Group], result: &mut SubmissionResult, partial: bool) {
    let declared = |rule: &Rule| matches!(rule, Rule::Overall(verdicts) if verdicts.contains(&Verdict::Ce));
    let (as_expected, breach) = match result.verdict {
        Verdict::Je => (false, None),
        Verdict::Ce => (expectation.rules.iter().any(declared), None),
        _ => {
            let breach = Holding { groups, result, partial }.first_breach(&expectation.rules);
            (breach.is_none(), breach)
        }
    };
    result.expected = Some(expectation.label.clone());
    result.as_expected = Some(as_expected);
    // What a known-bad solver is there to show may lie in the cases that were not run.
    let is_open = partial && as_expected && result.verdict != Verdict::Ce && !expectation.is_correct();
    if is_open && (Holding { groups, result, partial: false }).first_breach(&expectation.rules).is_some() {
        (result.as_expected, result.message) = (None, Some("undecided on these cases".to_owned()));
    }
    result.message = breach.or(result.message.take());
}

/// Where a run was cut short, its cases can show that a solver is not as declared, but never that it is.
pub fn record_breach(expectation: &Expectation, groups: &[Group], result: &mut SubmissionResult) {
    if let Some(breach) = (Holding { groups, result, partial: true }).first_breach(&expectation.rules) {
        (result.as_expected, result.message) = (Some(false), Some(breach));
    }
}

struct Holding<'a> {
    groups: &'a [Group],
    result: &'a SubmissionResult,
    partial: bool,
}

impl Holding<'_> {
    fn first_breach(&self, rules: &[Rule]) -> Option<String> {
        rules.iter().find_map(|rule| self.breach(rule))
    }

    /// Those of the outermost groups that match, else those of the cases that do.
    fn scores(&self, scope: &GlobSet) -> Vec<Points> {
        let is_outermost = |group: &Group| !group.parent.as_ref().is_some_and(|parent| scope.is_match(parent));
        let groups = self.groups.iter().zip(&self.result.groups);
        let groups: Vec<Points> = groups
            .filter(|(group, _)| scope.is_match(&group.name) && is_outermost(group))
            .map(|(_, tally)| tally.score)
            .collect();
        let cases = self.result.cases.iter().filter(|case| scope.is_match(case.name.as_str()));
        if groups.is_empty() { cases.filter_map(|case| case.score).collect() } else { groups }
    }

    fn breach(&self, rule: &Rule) -> Option<String> {
        let result = self.result;
        let either =
            |verdicts: &[Verdict]| verdicts.iter().map(|verdict| verdict.code()).collect::<Vec<_>>().join(" or ");
        let within = |scope: &Scope| scope.as_ref().map(|scope| format!(" in {scope}")).unwrap_or_default();
        match rule {
            Rule::Every(scope, permitted) => {
                let case = ran(scope, result).into_iter().find(|case| !permitted.contains(&case.verdict))?;
                Some(format!("{} is {}, not {}", case.name, case.verdict, either(permitted)))
            }
            Rule::AnyOf(lists) => {
                lists.iter().map(|rules| self.first_breach(rules)).collect::<Option<Vec<_>>>()?.into_iter().next()
            }
            // The other rules need all the cases.
            _ if self.partial => None,
            Rule::Some(scope, required) => {
                let lacking = if required == &Verdict::FAILURES {
                    "no case fails".to_owned()
                } else {
                    format!("no case is {}", either(required))
                };
                (!ran(scope, result).iter().any(|case| required.contains(&case.verdict)))
                    .then(|| lacking + &within(scope))
            }
            Rule::Overall(verdicts) => (!verdicts.contains(&result.verdict))
                .then(|| format!("it is {}, not {}", result.verdict, either(verdicts))),
            Rule::Score(scope, least, most) => {
                let scores = in_scope(scope).map_or_else(|| Vec::from_iter(result.score), |set| self.scores(&set));
                let score = scores.into_iter().find(|score| !score.reaches(*least) || !most.reaches(*score))?;
                let wanted = match least.0 {
                    f64::NEG_INFINITY => format!("less than {most}"),
                    _ if least == most => least.to_string(),
                    _ => format!("{least} to {most}"),
                };
                Some(format!("it scores {score}{}, not {wanted}", within(scope)))
            }
            Rule::GroupsPass => {
                let mut outermost = self
                    .groups
                    .iter()
                    .zip(&result.groups)
                    .filter(|(group, _)| group.parent.is_none() && !group.ignored);
                outermost
                    .find(|(_, tally)| !tally.passed)
                    .map(|(group, _)| format!("the group {} does not pass", group.name))
            }
            Rule::Message(scope, text) => {
                let says = |case: &&CaseResult| case.message.as_ref().is_some_and(|message| message.contains(text));
                (!ran(scope, result).iter().any(says))
                    .then(|| format!("no checker message{} holds `{text}`", within(scope)))
            }
        }
    }
}

fn in_scope(scope: &Scope) -> Option<GlobSet> {
    scope.as_ref().map(|glob| package_glob(glob).unwrap_or_default())
}

fn ran<'a>(scope: &Scope, result: &'a SubmissionResult) -> Vec<&'a CaseResult> {
    let scope = in_scope(scope);
    result
        .cases
        .iter()
        .filter(|case| {
            case.verdict != Verdict::Skip && scope.as_ref().is_none_or(|scope| scope.is_match(case.name.as_str()))
        })
        .collect()
}
