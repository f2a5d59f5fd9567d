//! What changed since earlier results, and why.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::side::Side;
use super::{slowdown, totals};
use crate::model::{
    CaseFacts, CaseName, CaseResult, Cause, Change, ChangeKind, Command, Fingerprint, Part, Points, ProblemResult,
    Results, Verdict,
};

type Facts<'a> = HashMap<&'a str, (&'a ProblemResult, HashMap<&'a str, &'a CaseFacts>)>;

fn facts(results: &Results) -> Facts<'_> {
    results
        .problems
        .iter()
        .map(|problem| {
            (problem.name.as_str(), (problem, problem.cases.iter().map(|case| (case.name.as_str(), case)).collect()))
        })
        .collect()
}

fn sides<'a>(results: &'a Results, facts: &'a Facts<'a>) -> impl Iterator<Item = Side<'a>> {
    results.submissions.iter().filter_map(move |work| {
        facts.get(work.problem.as_str()).map(|(problem, facts)| Side { results, problem, work, facts })
    })
}

impl<'a> Side<'a> {
    /// Between runs, a student's work goes by author and problem, and any other program by its path.
    fn identity(&self) -> (&'a str, &'a str) {
        (self.work.author.as_ref().unwrap_or(&self.work.name), &self.work.problem)
    }

    fn passes(&self) -> bool {
        self.work.as_expected.unwrap_or(matches!(self.work.verdict, Verdict::Ac | Verdict::Skip | Verdict::Missing))
    }

    /// Our own failure says nothing of the program, nor does a part of a known-bad solver's cases.
    fn is_undecided(&self) -> bool {
        matches!(self.work.verdict, Verdict::Je | Verdict::Skip)
            || (self.is_known_bad() && self.work.as_expected.is_none())
    }

    fn is_known_bad(&self) -> bool {
        self.work.expected.is_some() && !self.work.is_declared_correct()
    }

    fn standing(&self) -> String {
        let declared = if self.work.as_expected == Some(false) && !self.work.is_declared_correct() {
            ", not as declared"
        } else {
            ""
        };
        let checks = self.work.failed_checks().filter(|_| self.work.verdict != Verdict::Ce);
        let failed: String = checks.map(|check| format!(", fails `{}`", check.name)).collect();
        format!("{}{declared}{failed}", self.work.verdict)
    }

    fn change(&self, kind: ChangeKind, before: Option<String>, after: Option<String>, causes: Vec<Cause>) -> Change {
        let submission = Some(self.work.name.clone());
        Change { submission, before, after, causes, ..Change::new(kind, &self.work.problem) }
    }
}

/// With `max_slowdown`, programs that have slowed by more than that factor are changes too.
pub fn changes(old: &Results, new: &Results, max_slowdown: Option<f64>) -> Vec<Change> {
    let (old_facts, new_facts) = (facts(old), facts(new));
    let mut before: BTreeMap<_, Side<'_>> = sides(old, &old_facts).map(|side| (side.identity(), side)).collect();
    // A part of a run is never timed again, so its noise would pass for a slowdown.
    let max_slowdown = max_slowdown.filter(|_| new.complete);
    let mut changes = Vec::new();
    for now in sides(new, &new_facts) {
        let Some(then) = before.remove(&now.identity()) else {
            changes.push(now.change(
                if now.passes() || now.is_undecided() { ChangeKind::New } else { ChangeKind::NewFailure },
                None,
                Some(now.standing()),
                Vec::new(),
            ));
            continue;
        };
        changes.extend(of_submission(then, now));
        if let Some((before, after)) = max_slowdown.and_then(|most| slowdown::beyond(then, now, most)) {
            let causes = Some(causes(then, now, None)).filter(|causes| causes != &[Cause::Flaky]).unwrap_or_default();
            changes.push(now.change(ChangeKind::Slower, Some(before), Some(after), causes));
        }
    }
    if new.complete {
        let gone = before.into_values().filter(|then| !new.narrowed || new_facts.contains_key(then.identity().1));
        changes.extend(gone.map(|then| then.change(ChangeKind::Gone, Some(then.standing()), None, Vec::new())));
    }
    changes.extend(new.problems.iter().flat_map(|problem| of_problem(old, new, problem, &old_facts, &new_facts)));
    totals::add(old, new, &mut changes);
    changes.sort_by_key(|change| change.kind);
    changes
}

fn of_problem(
    old: &Results,
    new: &Results,
    problem: &ProblemResult,
    old_facts: &Facts<'_>,
    new_facts: &Facts<'_>,
) -> Vec<Change> {
    let change = |kind, cases, after| Change { cases, after, ..Change::new(kind, &problem.name) };
    let earlier = old_facts.get(problem.name.as_str());
    let new_faults =
        problem.faults.iter().filter(|fault| earlier.is_none_or(|(earlier, _)| !earlier.faults.contains(fault)));
    let mut changes: Vec<Change> =
        new_faults.map(|fault| change(ChangeKind::NewFailure, Vec::new(), Some(fault.clone()))).collect();
    if let Some(((earlier, had), (_, has))) = earlier.zip(new_facts.get(problem.name.as_str())) {
        for (kind, from, others, partial) in
            [(ChangeKind::New, problem, had, old.filtered), (ChangeKind::Gone, *earlier, has, new.filtered)]
        {
            let cases: Vec<CaseName> = from
                .cases
                .iter()
                .map(|case| case.name.clone())
                .filter(|name| !others.contains_key(name.as_str()))
                .collect();
            changes.extend((!cases.is_empty() && !partial).then(|| change(kind, cases, None)));
        }
    }
    changes
}

fn of_submission(then: Side<'_>, now: Side<'_>) -> Vec<Change> {
    // A known-bad solver is meant to fail, so only the whole of it can regress.
    let by_case = [then, now].iter().all(|side| !side.work.cases.is_empty() && !side.is_known_bad());
    let mut changes = if by_case { of_cases(then, now) } else { Vec::new() };
    let all_causes = || {
        let each = now.work.cases.iter().flat_map(|case| causes(then, now, Some(&case.name)));
        let all: BTreeSet<Cause> = each.chain(causes(then, now, None)).filter(|cause| *cause != Cause::Flaky).collect();
        if all.is_empty() { vec![Cause::Flaky] } else { all.into_iter().collect() }
    };
    let lost_its_passes = now.work.verdict == Verdict::Ce && then.work.passed() > 0 && !now.passes();
    let had_failed = |name: &str| then.work.failed_checks().any(|old| old.name == name);
    let fails_anew = now.work.failed_checks().any(|check| !had_failed(&check.name))
        && changes.iter().all(|change| !change.kind.is_bad());
    let whole = match (then.passes(), now.passes()) {
        _ if now.is_undecided() => None,
        _ if by_case && fails_anew => Some(ChangeKind::Regressed),
        (true, false) if by_case => changes.iter().all(|change| !change.kind.is_bad()).then_some(ChangeKind::Regressed),
        _ if by_case => None,
        // It had no verdict of its own, so this is its first failure.
        (false, false) if then.work.verdict == Verdict::Je => Some(ChangeKind::NewFailure),
        (true, false) if then.work.verdict == Verdict::Missing => Some(ChangeKind::NewFailure),
        (true, false) => Some(ChangeKind::Regressed),
        (false, false) => lost_its_passes.then_some(ChangeKind::Regressed),
        (_, true) if now.work.verdict == Verdict::Missing => {
            (then.work.verdict != Verdict::Missing).then_some(ChangeKind::Gone)
        }
        (false, true) => Some(ChangeKind::Fixed),
        (true, true) => (then.work.verdict == Verdict::Missing).then_some(ChangeKind::New),
    };
    changes.extend(whole.map(|kind| now.change(kind, Some(then.standing()), Some(now.standing()), all_causes())));

    let comparable = now.results.command == Command::Grade
        && !now.results.filtered
        && !then.results.filtered
        && now.results.complete
        && now.work.verdict != Verdict::Je;
    // While a mark is awaited there is no score, but the cases' can move all the same.
    let so_far = |side: Side<'_>| side.work.cases_score.filter(|_| side.work.score.is_none());
    let same = Points::are_same(then.work.score, now.work.score) && Points::are_same(so_far(then), so_far(now));
    if comparable && !same {
        let grade = |side: Side<'_>| {
            let awaiting = so_far(side).map(|cases| format!("{cases} for the cases so far"));
            side.work.score.map(|score| score.to_string()).or(awaiting).or(Some(side.work.verdict.to_string()))
        };
        let mut causes: BTreeSet<Cause> = changes.iter().flat_map(|change| change.causes.clone()).collect();
        let worths = |side: Side<'_>| {
            (
                side.problem.groups.clone(),
                side.problem.cases.iter().map(|case| (case.name.clone(), case.worth.clone())).collect::<Vec<_>>(),
            )
        };
        causes.extend((worths(then) != worths(now)).then_some(Cause::Scoring));
        causes.extend(marks_differ(then, now).then_some(Cause::Marks));
        let causes = if causes.is_empty() { all_causes() } else { causes.into_iter().collect() };
        let moved = now.change(ChangeKind::GradeMoved, grade(then), grade(now), causes);
        changes.push(Change { student: now.work.author.clone(), ..moved });
    }
    changes
}

fn marks_differ(then: Side<'_>, now: Side<'_>) -> bool {
    let marks = |side: Side<'_>| {
        let checks = side.work.checks.iter().zip(&side.problem.checks).filter(|(_, facts)| facts.manual);
        checks.filter_map(|(check, _)| Some((check.name.clone(), check.score?))).collect::<Vec<_>>()
    };
    let rulings = |side: Side<'_>| {
        let cases = side.work.case_marks().iter().map(|mark| (mark.name.clone(), mark.points));
        let checks = side.work.checks.iter().filter_map(|check| Some((check.name.clone(), check.mark?)));
        (side.work.set_score().map(|mark| mark.points), Vec::from_iter(cases), Vec::from_iter(checks))
    };
    marks(then) != marks(now) || rulings(then) != rulings(now)
}

/// Cases that changed alike, for the same causes, make one change.
fn of_cases(then: Side<'_>, now: Side<'_>) -> Vec<Change> {
    let earlier: HashMap<&str, &CaseResult> = then.work.cases.iter().map(|case| (case.name.as_str(), case)).collect();
    let share =
        |side: Side<'_>, case: &CaseResult| Some(case.score?.0 / side.facts.get(case.name.as_str())?.worth.points.0);
    let mut alike: BTreeMap<_, Vec<CaseName>> = BTreeMap::new();
    for case in now.work.cases.iter().filter(|case| !matches!(case.verdict, Verdict::Skip | Verdict::Je)) {
        let old =
            earlier.get(case.name.as_str()).copied().filter(|old| !matches!(old.verdict, Verdict::Skip | Verdict::Je));
        let gain = old.and_then(|old| Some(share(now, case)? - share(then, old)?)).unwrap_or(0.0);
        let kind = match (old.map(|old| old.verdict), case.verdict) {
            (None | Some(Verdict::Ac), Verdict::Ac) => continue,
            (None, _) => ChangeKind::NewFailure,
            (Some(Verdict::Ac), _) => ChangeKind::Regressed,
            (Some(_), Verdict::Ac) => ChangeKind::Fixed,
            (Some(Verdict::Pc), _) if gain < -1e-9 => ChangeKind::Regressed,
            (Some(_), _) => continue,
        };
        let causes = if old.is_some() { causes(then, now, Some(&case.name)) } else { Vec::new() };
        alike.entry((kind, old.map(|old| old.verdict), case.verdict, causes)).or_default().push(case.name.clone());
    }
    let change = |((kind, before, after, causes), cases): ((_, Option<Verdict>, Verdict, _), _)| Change {
        cases,
        ..now.change(kind, before.map(|verdict| verdict.to_string()), Some(after.to_string()), causes)
    };
    alike.into_iter().map(change).collect()
}

/// What differs between two runs of a submission, on one case if that is given.
fn causes(then: Side<'_>, now: Side<'_>, case: Option<&str>) -> Vec<Cause> {
    let fingerprint = |side: Side<'_>| {
        let facts = case.and_then(|case| side.facts.get(case));
        Fingerprint::of_submission(side.work, side.problem)
            .and(facts.map(|facts| Fingerprint::of_case(facts)).unwrap_or_default())
    };
    // Another language brings another toolchain and another time factor with it.
    let comes_with_the_language = |part: &Part| match part {
        Part::Toolchain | Part::Outside => true,
        Part::Limits => then.problem.time_limit_ms == now.problem.time_limit_ms,
        _ => false,
    };
    let parts = fingerprint(then).differences(&fingerprint(now)).into_iter();
    let parts = parts.filter(|part| then.work.language == now.work.language || !comes_with_the_language(part));
    let ran = !then.work.cases.is_empty() && !now.work.cases.is_empty();
    let around_the_tests = [
        (Cause::Limits, ran && then.problem.max_timeouts != now.problem.max_timeouts),
        (Cause::Scoring, case.is_none() && then.problem.checks != now.problem.checks),
        (Cause::Declaration, then.work.expected != now.work.expected),
        (Cause::Sandbox, then.results.sandbox != now.results.sandbox),
    ];
    let others = around_the_tests.into_iter().filter_map(|(cause, differs)| differs.then_some(cause));
    let causes: BTreeSet<Cause> = parts.map(Part::cause).chain(others).collect();
    if causes.is_empty() { vec![Cause::Flaky] } else { causes.into_iter().collect() }
}
