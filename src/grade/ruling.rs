//! Applies the marks about one submission: to its cases, to its checks and to its score.

use super::marks_sheet::{Entry, SetScore};
use crate::judge::{Scheme, Skipper, Skipping};
use crate::model::{
    CaseMark, CaseResult, CheckFacts, CheckMark, CheckResult, Command, Findings, Open, Points, ProblemResult, Ruling,
    ScoreMark, SubmissionResult, Verdict,
};

/// Replaces whatever marks `work` holds with `entries`, which are those of its author and its problem.
pub fn apply(work: &mut SubmissionResult, problem: &ProblemResult, entries: &[&Entry]) {
    work.without_ruling();
    let of_check = |facts: &CheckFacts| Said::by(entries, |entry| entry.check.as_ref() == Some(&facts.name));
    mark_manual_checks(work, problem, of_check);
    work.add_up_checks(&problem.checks, Command::Grade);

    let score = entries.iter().find_map(|entry| entry.set_score).map(|score| ScoreMark {
        points: if let SetScore::Points(points) = score { Some(nearest(points, work.max_score)) } else { None },
        comment: Said::by(entries, |entry| entry.set_score.is_some()).comment,
    });
    let cases = case_marks(work, problem, entries);
    let touches_checks = problem.checks.iter().any(|facts| !facts.manual && !of_check(facts).is_empty());
    if score.is_none() && (!work.was_uploaded() || (cases.is_empty() && !touches_checks)) {
        return;
    }
    let without_marks = Findings {
        verdict: work.verdict,
        score: work.score,
        cases_score: work.cases_score,
        message: work.message.clone(),
        groups: work.groups.clone(),
        checks: work.checks.clone(),
    };
    let mut ruling = Ruling { score, cases, settles: false, needs_all_cases: false, without_marks };
    if ruling.cases.iter().any(|mark| mark.points.is_some()) && work.was_uploaded() {
        ruling.needs_all_cases = score_cases(work, problem, &ruling.cases) && ruling.score.is_none();
        mark_manual_checks(work, problem, of_check);
    }
    for (check, facts) in work.checks.iter_mut().zip(&problem.checks).filter(|(_, facts)| !facts.manual) {
        overrule(check, facts, of_check(facts));
    }
    if work.verdict == Verdict::Je
        && work.cases_score.is_some()
        && work.cases.iter().all(|case| case.verdict != Verdict::Je)
    {
        // A check that could not be made hid the cases' verdict. `add_up_checks` hides it again if one is left.
        let of_cases = work.failures().next().map_or(Verdict::Ac, |case| case.verdict);
        if !work.cases.is_empty() {
            (work.verdict, work.message) = (of_cases, None);
        }
    }
    let score = ruling.score.clone();
    work.ruling = Some(Box::new(ruling));
    work.add_up_checks(&problem.checks, Command::Grade);
    let settles = score.is_some()
        || (work.score.or(work.cases_score).is_some() && work.unmade_checks(&problem.checks).next().is_none());
    work.ruling.iter_mut().for_each(|ruling| ruling.settles = settles);
    match score.map(|mark| mark.points) {
        Some(Some(points)) => work.score = Some(points),
        Some(None) => (work.verdict, work.score, work.message) = (Verdict::Missing, None, None),
        None => {}
    }
}

/// What all the rows about one thing say. They do not contradict each other.
struct Said {
    points: Option<Points>,
    passed: Option<bool>,
    comment: Option<String>,
    /// What the comments of the bank add up to.
    by_comments: Points,
    /// A row that is not provisional marks it.
    is_confirmed: bool,
}

impl Said {
    fn by(entries: &[&Entry], is_about_it: impl Fn(&Entry) -> bool) -> Self {
        let entries = || entries.iter().filter(|entry| is_about_it(entry));
        let told = |entry: &&Entry| {
            let cost = entry.comment_points.map(|points| format!(" ({})", points.signed()));
            Some(entry.placed_comment()? + &cost.unwrap_or_default())
        };
        let comments: Vec<String> = entries().filter_map(told).collect();
        Self {
            points: entries().find_map(|entry| entry.points),
            passed: entries().find_map(|entry| entry.set_passed),
            comment: (!comments.is_empty()).then(|| comments.join("\n")),
            by_comments: entries().filter_map(|entry| entry.comment_points).sum(),
            is_confirmed: entries().any(|entry| entry.is_mark() && !entry.provisional),
        }
    }

    fn is_empty(&self) -> bool {
        self.points.is_none() && self.passed.is_none() && self.comment.is_none()
    }
}

/// A mark that equals the maximum as reports round it is the maximum.
fn nearest(points: Points, most: Points) -> Points {
    if (points.0 - most.0).abs() < 0.00501 && points.0 > 0.0 { most } else { points }
}

fn mark_manual_checks(work: &mut SubmissionResult, problem: &ProblemResult, of_check: impl Fn(&CheckFacts) -> Said) {
    for (check, facts) in work.checks.iter_mut().zip(&problem.checks).filter(|(_, facts)| facts.manual) {
        let Said { points, passed, comment, by_comments, is_confirmed } = of_check(facts);
        let by_outcome = if passed == Some(false) { Points(0.0) } else { facts.points };
        let start = points.map_or(by_outcome, |points| nearest(points, facts.points));
        check.score = is_confirmed.then(|| Points((start.0 + by_comments.0).min(facts.points.0).max(0.0)));
        // A mark below the maximum is no failure.
        (check.passed, check.message) = (check.score.map(|_| true), comment);
    }
}

/// The teacher's word on a check that ojgrade makes.
fn overrule(check: &mut CheckResult, facts: &CheckFacts, Said { points, passed, comment, is_confirmed, .. }: Said) {
    let (points, passed) = (points.filter(|_| is_confirmed), passed.filter(|_| is_confirmed));
    // Points alone do not tell whether a gate is passed.
    let by_points = points.filter(|_| !facts.gate && check.passed.is_none()).map(|points| points.0 > 0.0);
    let Some(outcome) = passed.or(check.passed).or(by_points) else { return };
    let lead = match (passed, points) {
        (_, Some(_)) => Some("The teacher gave these points."),
        (Some(_), _) => Some("The teacher decided this check."),
        _ if comment.is_none() => return,
        _ => None,
    };
    // What a doubt or a fault of ojgrade's says is for the teacher alone, and is now settled.
    let found = |message: Option<&str>| {
        let message = message.filter(|_| check.passed == Some(outcome));
        [message, lead, comment.as_deref()].into_iter().flatten().collect::<Vec<_>>().join("\n")
    };
    let for_students = check.message_for_students.as_deref().map(|message| found(Some(message)));
    (check.message, check.message_for_students) = (Some(found(check.message.as_deref())), for_students);
    let points = points.map(|points| nearest(points, facts.points));
    (check.passed, check.open, check.mark) = (Some(outcome), None, lead.and(Some(CheckMark { passed, points })));
}

fn case_marks(work: &SubmissionResult, problem: &ProblemResult, entries: &[&Entry]) -> Vec<CaseMark> {
    if entries.iter().all(|entry| entry.case.is_none()) {
        return Vec::new();
    }
    let marks = problem.cases.iter().enumerate().filter_map(|(place, facts)| {
        let said = Said::by(entries, |entry| entry.case.as_deref() == Some(facts.name.as_str()));
        (!said.is_empty()).then(|| CaseMark {
            name: facts.name.clone(),
            points: said.points.map(|points| nearest(points, facts.worth.points)),
            comment: said.comment,
            without_marks: work.cases.get(place).and_then(|case| case.score),
        })
    });
    marks.collect()
}

/// Adds the cases up again. One with its full points counts as passed for its group, and one with fewer as failed.
/// Tells whether a case that was skipped now counts.
fn score_cases(work: &mut SubmissionResult, problem: &ProblemResult, marks: &[CaseMark]) -> bool {
    let scheme = Scheme::new(&problem.groups, problem.cases.iter().map(|case| &case.worth));
    let mut skipper = Skipper::new(&scheme, Skipping { max_timeouts: None, decided_groups: true });
    let (mut marked, mut timeouts, mut needs_all_cases) = (SubmissionResult::default(), 0, false);
    for (place, facts) in problem.cases.iter().enumerate() {
        let unrun = if work.verdict == Verdict::Ce { Verdict::Ce } else { Verdict::Je };
        let mut case =
            work.cases.get(place).cloned().unwrap_or_else(|| CaseResult::without_run(&facts.name, unrun, None));
        let is_cut_off = problem.max_timeouts.is_some_and(|most| timeouts >= most);
        timeouts += usize::from(case.verdict == Verdict::Tle);
        if let Some(points) = marks.iter().find(|mark| mark.name == facts.name).and_then(|mark| mark.points) {
            case.verdict = if points.reaches(facts.worth.points) { Verdict::Ac } else { Verdict::Wa };
            case.score = Some(points);
            work.cases.get_mut(place).into_iter().for_each(|case| case.score = Some(points));
        } else if case.verdict == Verdict::Skip && !is_cut_off && skipper.reason(place).is_none() {
            (case.score, needs_all_cases) = (None, true);
        }
        skipper.settle(place, &mut case.clone());
        marked.cases.push(case);
    }
    scheme.conclude(&mut marked);
    if work.checks.is_empty() && marked.score.is_some() {
        // Work that ojgrade could not judge has had no checks.
        let unchecked = |facts: &CheckFacts| CheckResult {
            name: facts.name.clone(),
            max_score: facts.points,
            open: (!facts.manual).then_some(Open::Undecided),
            message: (!facts.manual).then(|| "it was not made, since the cases could not be judged".to_owned()),
            ..CheckResult::default()
        };
        work.checks = problem.checks.iter().map(unchecked).collect();
    }
    (work.score, work.groups) = (marked.score, marked.groups);
    work.cases_score = marked.score.filter(|_| !work.checks.is_empty());
    needs_all_cases
}
