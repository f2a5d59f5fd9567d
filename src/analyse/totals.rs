//! Whose total has moved since earlier results, and why.

use std::collections::{BTreeSet, HashMap};

use crate::model::{Author, Cause, Change, ChangeKind, Command, Points, Results, Totals, Verdict};

/// Gives each moved score its student's totals, and adds the totals that moved for a reason of their own.
pub fn add(old: &Results, new: &Results, changes: &mut Vec<Change>) {
    let is_graded = |results: &Results| results.command == Command::Grade && results.complete && !results.filtered;
    let names = |results: &Results| BTreeSet::from_iter(results.problems.iter().map(|problem| problem.name.clone()));
    let same_problems = names(old) == names(new);
    // Under -p, a total is that of some problems only.
    if !is_graded(old) || !is_graded(new) || (!same_problems && (old.narrowed || new.narrowed)) {
        return;
    }
    let earlier: HashMap<&str, &Author> = old.authors.iter().map(|author| (author.id.as_str(), author)).collect();
    for now in &new.authors {
        let Some(then) = earlier.get(now.id.as_str()) else { continue };
        let totals = Totals { before: then.total, after: now.total };
        let mut causes = causes(old, then, new, now);
        causes.extend((!same_problems).then_some(Cause::Scoring));
        let mut has_moved_score = false;
        for change in changes.iter_mut().filter(|change| change.student.as_ref() == Some(&now.id)) {
            change.total = Some(totals);
            change.causes.append(&mut causes);
            change.causes.sort();
            change.causes.dedup();
            has_moved_score = true;
        }
        // Our own failure moves nobody's grade.
        let is_unjudged = || {
            let mut works = new.submissions.iter().filter(|work| work.author.as_ref() == Some(&now.id));
            now.total.is_none() && works.any(|work| work.verdict == Verdict::Je)
        };
        if !has_moved_score && !Points::are_same(then.total, now.total) && !is_unjudged() {
            changes.push(Change {
                student: Some(now.id.clone()),
                total: Some(totals),
                causes: if causes.is_empty() { vec![Cause::Policy] } else { causes },
                ..Change::new(ChangeKind::GradeMoved, "")
            });
        }
    }
}

/// What differs in all that comes after the scores.
fn causes(old: &Results, then: &Author, new: &Results, now: &Author) -> Vec<Cause> {
    let is_penalised = [then, now].iter().any(|author| author.penalty.is_none_or(|penalty| penalty.0 != 0.0));
    let adjusted = |author: &Author| author.adjustments.iter().map(|adjustment| adjustment.points).sum::<Points>();
    let causes = [
        (Cause::Adjustment, !adjusted(then).same_as(adjusted(now))),
        (Cause::Extension, is_penalised && then.due != now.due),
        (Cause::Submitted, is_penalised && (then.submitted, then.late) != (now.submitted, now.late)),
        (Cause::Policy, is_penalised && old.late != new.late),
    ];
    causes.into_iter().filter_map(|(cause, differs)| differs.then_some(cause)).collect()
}
