//! Whether the scores in results that were read from a file can come from their cases and checks.

use crate::judge::Scheme;
use crate::model::{Points, ProblemResult, Results, SubmissionResult, Verdict};

/// The first score that was not earned. The results hold no `contradiction`.
pub fn miscount(results: &Results) -> Option<String> {
    // A shard holds only some of a submission's cases, and the merge adds them up afresh.
    let mut problems = results.problems.iter().filter(|_| results.shard.is_none());
    problems.find_map(|problem| {
        let scheme = Scheme::new(&problem.groups, problem.cases.iter().map(|case| &case.worth));
        let mut works = results.submissions.iter().filter(|work| work.problem == problem.name);
        works.find_map(|work| of_submission(work, problem, &scheme))
    })
}

fn of_submission(work: &SubmissionResult, problem: &ProblemResult, scheme: &Scheme) -> Option<String> {
    let mut again = work.clone();
    // A ruling is held to its bounds alone, since the marks that gave it are not at hand.
    again.without_ruling();
    let is_beyond = |score: &Points| score.0 < 0.0 || (work.max_score.0 > 0.0 && !work.max_score.reaches(*score));
    if let Some(score) = work.score.filter(|score| work.score != again.score && is_beyond(score)) {
        return Some(format!("{} has a score of {score} out of {}", work.name, work.max_score));
    }
    let (score, cases_score, most) = (again.score, again.cases_score, again.max_score);
    if matches!(again.verdict, Verdict::Missing | Verdict::Review) && score.is_some() {
        return Some(format!("{} is {}, and yet has a score", work.name, again.verdict));
    }
    let of_checks: Points = again.checks.iter().filter_map(|check| check.score).sum();
    let of_cases = (!again.cases.is_empty()).then(|| {
        scheme.conclude(&mut again);
        again.score
    });
    let of_cases = of_cases.flatten().unwrap_or_default();
    // A package's checker may score a group's cases without any bound.
    let is_bounded = most.0 > 0.0 && problem.groups.is_empty();
    let is_earned = |score: Points, earned: Points| {
        earned.reaches(score) && score.reaches(Points(of_cases.0.min(0.0))) && (!is_bounded || most.reaches(score))
    };
    let are_cases_bounded = is_bounded || (most.0 > 0.0 && score.is_some_and(|score| most.reaches(score)));
    let each_case =
        again.cases.iter().filter_map(|case| case.score).filter(|score| are_cases_bounded && !most.reaches(*score));
    let sums = [(score, Points(of_cases.0 + of_checks.0)), (cases_score, of_cases)];
    let unearned = sums.into_iter().filter_map(|(score, earned)| score.filter(|score| !is_earned(*score, earned)));
    let wrong = unearned.chain(each_case).next()?;
    Some(format!("{} has a score of {wrong} out of {most}, which its cases and checks cannot give", work.name))
}
