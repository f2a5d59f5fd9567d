//! Finds patterns across a class. Nothing here changes a grade.

use std::collections::{BTreeMap, BTreeSet};

use super::mistake::{self, Mistake, Signature};
use crate::model::{CaseResult, Digest, Insight, Leniency, ProblemResult, Results, SubmissionResult, Verdict};

fn author(work: &SubmissionResult) -> String {
    work.author.clone().unwrap_or_else(|| work.name.clone())
}

/// `known_bad` are the results of the problems' known-bad solvers, as far as they were run.
pub fn find(results: &Results, known_bad: &[SubmissionResult]) -> Vec<Insight> {
    let mut insights = Vec::new();
    for problem in &results.problems {
        let judged = |work: &&SubmissionResult| {
            work.problem == problem.name && work.cases.len() == problem.cases.len() && work.verdict != Verdict::Je
        };
        let class: Vec<&SubmissionResult> = results.submissions.iter().filter(judged).collect();
        insights.extend(suspect_tests(problem, &class));
        insights.extend(strict_comparisons(problem, &class));
        insights.extend(same_mistakes(problem, &class, &known_bad.iter().filter(judged).collect::<Vec<_>>()));
    }
    insights.sort_by_key(|insight| matches!(insight, Insight::SameMistake { .. }));
    insights
}

fn same_mistakes(
    problem: &ProblemResult,
    class: &[&SubmissionResult],
    known_bad: &[&SubmissionResult],
) -> Vec<Insight> {
    // Programs that one fix mends are alike whatever they print.
    let mut alike: BTreeMap<_, Vec<&SubmissionResult>> = BTreeMap::new();
    for work in class.iter().filter(|work| work.failures().next().is_some()) {
        let signature = work.fix.is_none().then(|| Signature::of(work));
        alike.entry((mistake::slips(work), signature)).or_default().push(work);
    }
    let mut groups = Vec::from_iter(alike.into_iter().filter(|(_, works)| works.len() > 1));
    groups.sort_by_key(|(_, works)| std::cmp::Reverse(works.len()));
    let insight = |((slips, _), works): ((BTreeSet<Mistake>, _), Vec<&SubmissionResult>)| {
        let signatures = Vec::from_iter(works.iter().map(|work| Signature::of(work)));
        let all_fail = |case: &&CaseResult| works.iter().all(|work| work.failures().any(|own| own.name == case.name));
        let is_like = |solver: &&&SubmissionResult| signatures.iter().all(|own| *own == Signature::of(solver));
        Insight::SameMistake {
            problem: problem.name.clone(),
            students: works.iter().map(|work| author(work)).collect(),
            cases: works[0].failures().filter(all_fail).map(|case| case.name.clone()).collect(),
            like: known_bad.iter().find(is_like).map(|solver| solver.name.clone()),
            mistakes: slips.iter().map(Mistake::to_string).collect(),
        }
    };
    groups.into_iter().map(insight).collect()
}

/// The settings that would each accept many students whom no narrower one would.
fn strict_comparisons(problem: &ProblemResult, class: &[&SubmissionResult]) -> Vec<Insight> {
    let many = class.len().div_ceil(20).max(2);
    let (mut insights, mut told) = (Vec::new(), BTreeSet::new());
    for setting in Leniency::ALL {
        let accepts = |case: &CaseResult| case.evidence().accepted_under.contains(&setting);
        // An answer under which some output was accepted has something left to compare.
        let suits_every_answer =
            || (0..problem.cases.len()).all(|case| class.iter().any(|work| accepts(&work.cases[case])));
        let is_accepted = |work: &&&SubmissionResult| {
            work.failures().next().is_some()
                && work.cases.iter().all(|case| case.verdict == Verdict::Ac || accepts(case))
        };
        let students: Vec<String> = class.iter().filter(is_accepted).map(|work| author(work)).collect();
        let further = students.iter().filter(|student| !told.contains(*student)).count();
        if further >= many && (!setting.may_drop_an_answer() || suits_every_answer()) {
            told.extend(students.iter().cloned());
            insights.push(Insight::StrictComparison { problem: problem.name.clone(), students, setting });
        }
    }
    insights
}

/// The largest set of programs that give one and the same wrong output on a case.
fn dissenters<'a>(class: impl Iterator<Item = &'a SubmissionResult>, case: usize) -> Vec<&'a SubmissionResult> {
    let mut by_output: BTreeMap<Digest, Vec<&SubmissionResult>> = BTreeMap::new();
    for work in class.filter(|work| work.cases[case].verdict == Verdict::Wa) {
        if let Some(hash) = work.cases[case].evidence().output_hash {
            by_output.entry(hash).or_default().push(work);
        }
    }
    by_output.into_values().max_by_key(Vec::len).unwrap_or_default()
}

fn suspect_tests(problem: &ProblemResult, class: &[&SubmissionResult]) -> Vec<Insight> {
    let count = problem.cases.len();
    // With two wrong answers in the set nobody is right on all the rest, so other disputed cases are not held against
    // a student, as long as they are few.
    let passes = |case: usize| class.iter().filter(|work| work.cases[case].verdict == Verdict::Ac).count();
    let mut disputed: Vec<bool> =
        (0..count).map(|case| dissenters(class.iter().copied(), case).len() > passes(case)).collect();
    if disputed.iter().filter(|&&disputed| disputed).count() * 2 > count {
        disputed.fill(false);
    }
    let own_failures = |work: &&SubmissionResult| -> Vec<usize> {
        (0..count).filter(|&case| work.cases[case].verdict.is_failure() && !disputed[case]).take(2).collect()
    };
    let failures: Vec<Vec<usize>> = class.iter().map(own_failures).collect();

    let suspect = |case: usize| {
        let otherwise_right = class.iter().zip(&failures).filter(|(work, failed)| {
            failed.iter().all(|&other| other == case) && work.cases[case].verdict != Verdict::Skip
        });
        let pool: Vec<&SubmissionResult> = otherwise_right.map(|(work, _)| *work).collect();
        let students: Vec<String> = dissenters(pool.iter().copied(), case).into_iter().map(author).collect();
        let most = students.len() > 1 && students.len() * 2 > pool.len();
        most.then(|| Insight::SuspectTest {
            problem: problem.name.clone(),
            students,
            case: problem.cases[case].name.clone(),
            out_of: pool.len(),
        })
    };
    (0..count).filter_map(suspect).collect()
}
