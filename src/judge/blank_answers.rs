//! Refuses an answer of which the comparison keeps nothing, since nearly any output would agree with it.

use std::path::Path;

use super::spec::{CaseSpec, Check};
use super::worker::Worker;
use crate::compare::Remainder;
use crate::files::text;
use crate::model::{Comparison, Content, Error, IoContext, Parts, Result, WantedStatus};

pub fn check_answers(worker: &mut Worker, case: &CaseSpec<'_>) -> Result<()> {
    let mut remainder = |path: &Path, content: Content, rules: &Comparison| {
        worker.comparator.remainder(rules, &mut text::open(path, content)?).cannot("read it", path)
    };
    // A case about a file or an error may well expect no output.
    let checks_more = |check: &Check<'_>| {
        matches!(check, Check::File(..) | Check::Stderr(_) | Check::Status(WantedStatus::Failure(_)))
    };
    let has_value = case.value().is_some();
    for check in &case.checks {
        let (path, content, rules, may_be_blank) = match check {
            Check::Output(rules) => {
                (case.answer.path, case.answer.content, rules, has_value || case.checks.iter().any(checks_more))
            }
            Check::File(file, content, rules) => (file.path.as_path(), *content, rules, false),
            _ => continue,
        };
        if !rules.selection.drops_text() {
            continue;
        }
        let lack = match remainder(path, content, rules)? {
            Remainder::Something => continue,
            Remainder::Blank if may_be_blank => continue,
            Remainder::Blank => "it is empty",
            Remainder::Nothing if rules.selection.extract.is_none() => "it has no number",
            Remainder::Nothing if rules.selection.parts == Parts::Numbers => "`extract` finds no number in it",
            Remainder::Nothing => "`extract` finds nothing in it",
        };
        let cause = format!("this answer to case {} leaves nothing to compare: {lack}", case.name);
        return Err(Error::at(path, cause).fix("correct the answer, or change [compare]"));
    }
    Ok(())
}
