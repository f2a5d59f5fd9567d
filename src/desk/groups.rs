//! Students who can be marked in one stroke, each with their own line.

use std::collections::{BTreeMap, HashMap};

use serde_json::{Value, json};

use super::class::Class;
use super::document::{self, CodeLine};
use super::state;
use crate::analyse::mistake::{self, Mistake};
use crate::model::{Digest, Place};
use crate::report::html::highlight_class;
use crate::syntax::Highlight;

/// How many lines a member is shown with on each side of their own.
const CONTEXT: usize = 2;
/// One who has no line of their own is shown with the start of their program.
const MOST_LINES: usize = 60;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
#[serde(rename_all = "lowercase")]
enum Likeness {
    Fix,
    Cause,
    /// But for comments and empty lines.
    Code,
}

pub struct Group {
    problem: usize,
    likeness: Likeness,
    title: String,
    members: Vec<(usize, Option<Place>)>,
}

/// A line without its comments, unless that leaves nothing.
fn bare(line: &CodeLine) -> Option<String> {
    let code = line.pieces.iter().filter(|(kind, _)| *kind != Some(highlight_class(&Highlight::Comment)));
    let code: String = code.map(|(_, piece)| piece.as_str()).collect();
    Some(code.trim_end().to_owned()).filter(|code| !code.is_empty())
}

/// For each problem, the largest first.
pub fn find(class: &Class<'_>) -> Vec<Group> {
    let students = 0..class.students.len();
    let places: HashMap<&str, usize> = students.clone().map(|student| (class.grade(student).id, student)).collect();
    let mut groups = Vec::new();
    for (problem, facts) in class.results.problems.iter().enumerate() {
        for common in mistake::commonest(&class.results, facts) {
            let likeness = if matches!(common.mistake, Mistake::Slip(..)) { Likeness::Fix } else { Likeness::Cause };
            let members = common.members.iter().filter_map(|one| Some((*places.get(one.student)?, one.place.clone())));
            groups.push(Group { problem, likeness, title: common.to_string(), members: members.collect() });
        }
        let mut by_code: BTreeMap<Digest, Vec<_>> = BTreeMap::new();
        for student in students.clone() {
            let lines = document::code_lines(class, student, &facts.name);
            let code = Vec::from_iter(lines.iter().filter_map(|(_, line)| bare(line)));
            // A report that comes with the code is each student's own.
            let is_all_code = class.students[student].files.iter().all(|file| {
                file.judged.as_ref().is_none_or(|(its, _)| *its != facts.name)
                    || lines.iter().any(|(place, _)| place.file == file.name)
            });
            if !code.is_empty() && is_all_code {
                by_code.entry(Digest::of_value(&code)).or_default().push((student, None));
            }
        }
        let title = "the same code, but for comments and empty lines";
        groups.extend(by_code.into_values().map(|members| Group {
            problem,
            likeness: Likeness::Code,
            title: title.to_owned(),
            members,
        }));
    }
    groups.retain(|group| group.members.len() > 1);
    groups.iter_mut().for_each(|group| group.members.sort());
    groups.sort_by_key(|group| (group.problem, group.likeness, std::cmp::Reverse(group.members.len())));
    groups
}

impl Group {
    pub fn summary(&self) -> Value {
        let members = Vec::from_iter(self.members.iter().map(|(student, _)| student));
        json!({ "problem": self.problem, "kind": self.likeness, "title": self.title, "members": members })
    }

    /// Each member's `places` are the lines that a comment can land on, in an order that they all share.
    pub fn detail(&self, class: &Class<'_>) -> Value {
        let problem = &class.results.problems[self.problem].name;
        let members = self.members.iter().enumerate().map(|(number, (student, own))| {
            let mut lines = document::code_lines(class, *student, problem);
            let places = if self.likeness == Likeness::Code {
                lines.retain(|(_, line)| bare(line).is_some());
                let places = Vec::from_iter(lines.iter().map(|(place, _)| state::place(place)));
                lines.retain(|_| number == 0);
                places
            } else {
                let is_near = |place: &Place, own: &Place| {
                    (&place.file, place.cell) == (&own.file, own.cell) && place.line.abs_diff(own.line) <= CONTEXT
                };
                lines.retain(|(place, line)| own.as_ref().map_or(bare(line).is_some(), |own| is_near(place, own)));
                lines.truncate(MOST_LINES);
                own.iter().map(state::place).collect()
            };
            let lines =
                Vec::from_iter(lines.iter().map(|(place, line)| json!({ "at": state::place(place), "line": line })));
            let grade = class.grade(*student);
            let fix =
                grade.submission(problem).and_then(|work| work.fix.as_ref()).filter(|_| self.likeness == Likeness::Fix);
            let after = Vec::from_iter(fix.iter().flat_map(|fix| &fix.edits).map(|edit| edit.after.trim()));
            class
                .disguise(*student)
                .all(json!({ "student": student, "places": places, "lines": lines, "after": after }))
        });
        Value::from_iter(members)
    }
}
