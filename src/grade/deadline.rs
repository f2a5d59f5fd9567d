//! Holds a class's times to the policy for late work.

use super::policy::Policy;
use super::student::all;
use crate::model::{Author, Error, LatePolicy, Lateness, Points, Result, Results, TimeDoubt, listed};

pub const ZONE_FIX: &str =
    "say which clock is meant, with a line such as `zone = \"America/New_York\"` under [late] in ojgrade.toml";

/// Refuses to compare a time that has an offset with one that has none.
pub fn check_clocks<'a>(late: Option<&LatePolicy>, students: impl IntoIterator<Item = &'a Author>) -> Result<()> {
    let Some(late) = late else { return Ok(()) };
    let mut mixed =
        students.into_iter().filter(|student| late.lateness(student) == Lateness::Unknown(TimeDoubt::NoZone));
    let Some((student, submitted)) = mixed.find_map(|student| Some((student, student.submitted?))) else {
        return Ok(());
    };
    let cause = format!(
        "{} handed in at {submitted} and is due at {}, but only one of these times has an offset, and [late] has no `zone`",
        student.id,
        late.deadline(late.own(student.due, student.never_shortens))
    );
    Err(Error::new(cause).fix(ZONE_FIX))
}

/// Works out the deadline of a student whose `due` in the marks is relative.
pub(super) fn extend(author: &mut Author, late: Option<&LatePolicy>) {
    if let Some((seconds, stated)) = author.extension_seconds.zip(author.without_marks) {
        let is_known = stated.due.is_some() || author.unreadable.due.is_none();
        let extended = |late: &LatePolicy| late.extended(late.own(stated.due, stated.never_shortens), seconds);
        author.due = late.filter(|_| is_known).map(extended).or(stated.due);
    }
}

/// Puts results under another policy. Returns what that changes, in words, if it is another.
pub fn change_policy(results: &mut Results, late: Option<LatePolicy>) -> Option<String> {
    if results.late == late {
        return None;
    }
    let totals = |results: &Results| -> Vec<(String, Option<Points>)> {
        all(results, Policy::default()).iter().map(|grade| (grade.id.to_owned(), grade.total())).collect()
    };
    let told = |late: &Option<LatePolicy>| late.as_ref().map_or("absent".to_owned(), |late| format!("`{late}`"));
    let (before, change) = (totals(results), format!("[late] was {}, and is now {}", told(&results.late), told(&late)));
    let old_due = std::mem::replace(&mut results.late, late).map(|old| old.due);
    for author in &mut results.authors {
        author.flagged_under = author.flagged_under.or(old_due).filter(|_| author.late == Some(true));
        extend(author, results.late.as_ref());
    }
    let shown = |total: Option<Points>| total.map_or("none".to_owned(), |total| total.to_string());
    let moved = before.into_iter().zip(totals(results)).filter(|(old, new)| old != new);
    let moved = listed(moved.map(|((id, old), (_, new))| format!("{id} from {} to {}", shown(old), shown(new))), 20);
    Some(if moved.is_empty() {
        format!("{change}; that changes no total")
    } else {
        format!("{change}; that takes {moved}")
    })
}
