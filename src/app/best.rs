//! `choose = "best"`: judges each candidate of each attempt, and keeps those with the highest score.

use super::session::{Distribution, JudgingOptions, Session};
use super::workspace::Workspace;
use crate::discover::Choose;
use crate::intake::{Class, Pick, Picked, Student};
use crate::model::{
    Author, Command, Error, LatePolicy, Points, Result, Results, Submission, SubmissionResult, Verdict, Work, listed,
    rounded,
};

/// Refuses the flags under which one command never sees all of a student's scores.
pub fn check(workspace: &Workspace, options: &JudgingOptions) -> Result<()> {
    let flag = match options.distribution {
        _ if workspace.config.class.choose != Some(Choose::Best) => return Ok(()),
        _ if workspace.filtered => "--case",
        Distribution::Here(None) => return Ok(()),
        Distribution::Here(Some(_)) => "--shard",
        Distribution::Slurm { .. } | Distribution::SlurmTask { .. } => "--slurm",
    };
    Err(Error::new(format!("`choose = \"best\"` cannot be used with {flag}, since it compares whole scores"))
        .fix(format!("leave out {flag}, or set `choose = \"last\"`")))
}

/// What one candidate came to.
#[derive(Clone)]
enum Outcome {
    Score(f64),
    /// The teacher would have to look at it.
    Review,
    /// The judge failed, and says why.
    Unknown(String),
}

/// A student's outcomes, by attempt, problem and candidate.
type Outcomes = Vec<Vec<Vec<Outcome>>>;

/// Settles the class's undecided students. `with_marks` adds to a student what the teacher's marks say of their times.
pub fn choose(class: &mut Class, session: &Session<'_>, with_marks: impl Fn(&mut Author)) -> Result<()> {
    let students = std::mem::take(&mut class.undecided);
    let candidates = students.iter().flat_map(|(_, student)| &student.attempts).flat_map(|attempt| &attempt.candidates);
    let submissions: Vec<Submission> = candidates.flatten().map(|candidate| candidate.submission.clone()).collect();
    if submissions.is_empty() {
        return Ok(());
    }
    session.workspace.check_judgeable(&submissions)?;
    let results = session.judge_here(&submissions, |_| {})?;
    if !results.complete {
        // The interrupt ends the judging that follows too, so no grade comes of the stand-ins.
        return Ok(());
    }
    let mut judged = results.submissions.iter().map(|work| outcome(work, &results));
    let late = session.workspace.config.late.as_ref();
    for (place, student) in &students {
        let outcomes: Outcomes = (student.attempts.iter())
            .map(|attempt| attempt.candidates.iter().map(|all| judged.by_ref().take(all.len()).collect()).collect())
            .collect();
        class.replace(*place, best(student, &outcomes, late, &with_marks));
    }
    Ok(())
}

/// Marks by hand are given to the chosen work, so they have no say in the choice.
fn outcome(work: &SubmissionResult, results: &Results) -> Outcome {
    let mut work = work.clone();
    work.add_up_checks(results.problem(&work.problem).map_or(&[], |problem| &problem.checks), Command::Run);
    match (work.verdict, work.score) {
        (Verdict::Review, _) => Outcome::Review,
        (Verdict::Missing, _) => Outcome::Score(0.0),
        (_, Some(score)) => Outcome::Score(score.0),
        (_, None) => {
            let cause = work.message.as_ref().or(work.failures().find_map(|case| case.message.as_ref()));
            Outcome::Unknown(format!("{}: {}", work.name, cause.map_or("it has no score", String::as_str)))
        }
    }
}

/// The place of the highest score. A tie, to the hundredth that grades have, goes to the last.
fn highest(scores: impl Iterator<Item = Option<f64>>) -> Option<usize> {
    let known = scores.enumerate().filter_map(|(place, score)| Some((place, (score? * 100.0).round() + 0.0)));
    known.max_by(|a, b| a.1.total_cmp(&b.1)).map(|(place, _)| place)
}

impl Outcome {
    fn score(&self) -> Option<f64> {
        if let Self::Score(score) = self { Some(*score) } else { None }
    }
}

fn best(
    student: &Student,
    outcomes: &Outcomes,
    late: Option<&LatePolicy>,
    with_marks: &impl Fn(&mut Author),
) -> Picked {
    let pick = |attempt: usize| {
        let best = |all: &Vec<Outcome>| highest(all.iter().map(Outcome::score)).unwrap_or(all.len() - 1);
        Pick { attempt, candidates: outcomes[attempt].iter().map(best).collect() }
    };
    let total = |attempt: usize| {
        let pick = pick(attempt);
        let score: f64 =
            outcomes[attempt].iter().zip(&pick.candidates).map(|(all, &one)| all[one].score()).sum::<Option<_>>()?;
        let mut author = student.picked(&pick).author;
        with_marks(&mut author);
        let lateness = late.map(|late| late.lateness(&author));
        Some(score - lateness.and_then(|lateness| lateness.penalty(Points(score))).map_or(0.0, |penalty| penalty.0))
    };
    let totals: Vec<Option<f64>> = (0..outcomes.len()).map(total).collect();
    let last = totals.len() - 1;
    // While the latest attempt has no score, no earlier one is known to be better.
    let chosen = pick(totals[last].and(highest(totals.iter().copied())).unwrap_or(last));
    let mut picked = student.picked(&chosen);
    let (attempt, shown) =
        (&student.attempts[chosen.attempt], |score: Option<f64>| score.map_or("no score".to_owned(), rounded));

    let mut is_known = totals[last].is_some();
    for (problem, submission) in picked.submissions.iter_mut().enumerate() {
        let all = || outcomes.iter().flat_map(|attempt| &attempt[problem]);
        let fault = all().find_map(|outcome| if let Outcome::Unknown(fault) = outcome { Some(fault) } else { None });
        if let Some(fault) = fault.filter(|_| all().count() > 1) {
            let reason = format!("cannot tell which is best, since one cannot be judged: {fault}");
            (submission.work, is_known) = (Work::Settled(Verdict::Je, Some(reason)), false);
        } else if attempt.candidates[problem].len() > 1 {
            let each = attempt.candidates[problem].iter().zip(&outcomes[chosen.attempt][problem]);
            let each = each.map(|(one, outcome)| format!("{} ({})", one.submission.name, shown(outcome.score())));
            picked.author.notes.push(format!("{} is chosen as the best of {}", submission.name, listed(each, 6)));
        }
    }
    if last > 0 && is_known {
        let each = student.attempts.iter().zip(&totals).map(|(one, total)| format!("{} ({})", one.name, shown(*total)));
        picked.author.notes.push(format!(
            "the attempt of {} is chosen as the best of {}",
            attempt.name,
            listed(each, 10)
        ));
    }
    picked
}
