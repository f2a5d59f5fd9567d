//! How a total adds up, as the comment that Moodle shows beside the grade. Moodle takes it for HTML.

use askama::filters::{Escaper, Html};

use super::view::{GradeView, StudentView};
use crate::files::text;
use crate::model::Points;

/// What is in front of this in a comment is the teacher's own, and stays.
pub const LEAD: &str = "How the grade adds up:";
const BREAK: &str = "<br>";

/// `before` is the comment that the worksheet came with. `entered` is the grade as Moodle has it, and its maximum.
pub fn html(grade: &StudentView<GradeView<'_>>, before: &str, (entered, maximum): (Points, Points)) -> String {
    let line = |label: &str, amount: String, comment: Option<&str>| {
        format!("{label}: {amount}{}", comment.map(|comment| format!(" ({comment})")).unwrap_or_default())
    };
    let mut lines = vec![LEAD.to_owned()];
    for (place, step) in grade.steps.iter().enumerate() {
        lines.push(line(&step.label, step.amount(), step.comment.as_deref()));
        let Some(work) = grade.works.get(place).filter(|work| !work.checks.is_empty()) else { continue };
        if let Some(gate) = work.failed_gate() {
            lines.push(line("- no points, since it fails the check", gate.name.to_owned(), gate.message));
            continue;
        }
        let cases = format!("{} / {}", work.cases_score.unwrap_or_default(), work.cases_max_score);
        lines.push(line("- of which cases", cases, None));
        for check in work.checks.iter().filter(|check| check.max_score.0 > 0.0 || check.has_failed()) {
            let amount = format!("{} / {}", check.score.unwrap_or_default(), check.max_score);
            lines.push(line(&format!("- of which {}", check.name), amount, check.message));
        }
    }
    lines.extend(grade.rounding.iter().map(|step| line(&step.label, step.amount(), None)));
    lines.extend(grade.total.map(|total| format!("total: {total} / {}", grade.max_total)));
    lines.extend((maximum != grade.max_total).then(|| format!("grade: {entered} / {maximum}")));
    lines.extend(grade.works.iter().filter_map(|work| Some(line(work.problem, work.where_to_look()?, None))));
    lines.extend(grade.comments.iter().cloned());

    let mut ours = String::new();
    Html.write_escaped_str(&mut ours, &text::visible_lines(&lines.join("\n"))).ok();
    let own = before.split(LEAD).next().unwrap_or_default().trim_end().trim_end_matches(BREAK);
    format!("{own}{}{}", if own.is_empty() { "" } else { BREAK }, ours.replace('\n', BREAK))
}
