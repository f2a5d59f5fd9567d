//! How much a report covers, so that a lesser one never takes its place.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize, Serializer};

use super::{Author, Command, Digest, Results, Verdict};

/// So many students may leave even the smallest class between two runs.
const MAY_LEAVE: usize = 1;
/// A label has little room, so it holds only the lowest hashes, which are a fair sample of a class.
const SAMPLE: usize = 128;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Extent {
    pub command: Command,
    /// Every case was asked for, and the run came to its end.
    pub whole: bool,
    /// The hashes of the problems' names. There are none where a report does not tell.
    pub problems: BTreeSet<Digest>,
    /// `-p` left out work.
    pub narrowed: bool,
    /// The hashes of the ids of those who handed something in. There are none where a report does not tell.
    #[serde(serialize_with = "sample")]
    pub students: BTreeSet<String>,
    pub has_marks: bool,
    pub has_roster: bool,
    /// A roster has told who is missing, who worked together, or when they handed in.
    pub needs_roster: bool,
}

/// What a report has that its successor would lack.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Loss {
    Class,
    Cases,
    Problems,
    Students,
    Marks,
    Roster,
}

fn sample<S: Serializer>(students: &BTreeSet<String>, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(students.iter().take(SAMPLE))
}

impl Extent {
    pub fn hashes(ids: impl IntoIterator<Item = impl AsRef<str>>) -> BTreeSet<String> {
        ids.into_iter().map(|id| Digest::of(id.as_ref().as_bytes()).to_string()[..8].to_owned()).collect()
    }

    /// A whole run of these problems, without a class.
    pub fn new<'a>(command: Command, problems: impl IntoIterator<Item = &'a str>) -> Self {
        let problems = problems.into_iter().map(|name| Digest::of(name.as_bytes())).collect();
        let (narrowed, students, has_marks, has_roster, needs_roster) = Default::default();
        Self { command, whole: true, problems, narrowed, students, has_marks, has_roster, needs_roster }
    }

    pub fn of(results: &Results) -> Self {
        let handed_in = results.submissions.iter().filter(|work| work.verdict != Verdict::Missing);
        let students = Self::hashes(handed_in.filter_map(|work| work.author.as_ref()));
        let is_told_of = |author: &Author| author.submitted.or(author.due).is_some() || !author.notes.is_empty();
        let has_roster = results.roster_file.is_some();
        Self {
            whole: results.complete && !results.filtered,
            narrowed: results.narrowed,
            has_marks: results.marks_file.is_some() || shows_marks(results),
            has_roster,
            needs_roster: has_roster
                && (students.len() < results.authors.len() || results.authors.iter().any(is_told_of)),
            students,
            ..Self::new(results.command, results.problems.iter().map(|problem| problem.name.as_str()))
        }
    }

    /// What would be lost if a report of this extent replaced one of the `earlier`.
    pub fn loss(&self, earlier: &Self) -> Option<Loss> {
        let is_class = earlier.command == Command::Grade;
        let has_fewer_problems = if earlier.problems.is_empty() {
            is_class && self.narrowed
        } else {
            // A problem may leave a repository for good, but a class's grades for it stay.
            !earlier.problems.is_subset(&self.problems)
                && (self.narrowed || (is_class && self.problems.is_subset(&earlier.problems)))
        };
        let gone = earlier.students.difference(&self.students).count();
        let losses = [
            (is_class && self.command != Command::Grade, Loss::Class),
            (!self.whole, Loss::Cases),
            (has_fewer_problems, Loss::Problems),
            (earlier.has_marks && !self.has_marks, Loss::Marks),
            (earlier.needs_roster && !self.has_roster, Loss::Roster),
            // Where most are gone, this is another section, a download of only the late work, or the like.
            (gone > MAY_LEAVE && gone * 2 > earlier.students.len(), Loss::Students),
        ];
        losses.into_iter().find(|(is_lost, _)| *is_lost && earlier.whole).map(|(_, loss)| loss)
    }
}

/// Results need not name their marks file, since the first release did not.
fn shows_marks(results: &Results) -> bool {
    let has_mark = results.submissions.iter().any(|work| {
        let facts = results.problem(&work.problem).map_or(&[][..], |problem| &problem.checks);
        work.checks.iter().zip(facts).any(|(check, facts)| facts.manual && check.score.is_some())
    });
    let mut authors = results.authors.iter();
    has_mark
        || authors.any(|one| one.without_marks.is_some() || !one.adjustments.is_empty() || !one.comments.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_lesser_run_loses_anything() {
        let ids = |numbers: std::ops::Range<u32>| Extent::hashes(numbers.map(|number| format!("s{number}")));
        let class =
            |problems: &[&str]| Extent { students: ids(0..4), ..Extent::new(Command::Grade, problems.iter().copied()) };
        let of = |numbers| Extent { students: ids(numbers), ..class(&["a", "b"]) };
        let label = serde_json::to_string(&of(0..5000)).unwrap();
        assert!(label.len() < 2000);
        let large: Extent = serde_json::from_str(&label).unwrap();
        let (both, verified) = (class(&["a", "b"]), Extent::new(Command::Verify, ["a", "b"]));
        let one_verified = Extent::new(Command::Verify, ["a"]);
        for (earlier, later, loss) in [
            (&both, both.clone(), None),
            (&both, class(&["a", "b", "c"]), None),
            (&both, class(&["c"]), None),
            (&both, class(&["a"]), Some(Loss::Problems)),
            (&both, Extent { whole: false, ..both.clone() }, Some(Loss::Cases)),
            (&both, Extent { narrowed: true, ..class(&["c"]) }, Some(Loss::Problems)),
            (&both, Extent { narrowed: true, ..class(&["a", "b", "c"]) }, None),
            (&both, of(2..9), None),
            (&both, of(0..1), Some(Loss::Students)),
            (&both, of(4..8), Some(Loss::Students)),
            (&large, of(500..5000), None),
            (&large, of(4000..9000), Some(Loss::Students)),
            (&of(0..0), both.clone(), None),
            (&both, verified.clone(), Some(Loss::Class)),
            (&Extent { has_marks: true, ..both.clone() }, both.clone(), Some(Loss::Marks)),
            (&Extent { needs_roster: true, ..both.clone() }, both.clone(), Some(Loss::Roster)),
            (&Extent { whole: false, ..both.clone() }, class(&["a"]), None),
            (&class(&[]), Extent { narrowed: true, ..class(&["a"]) }, Some(Loss::Problems)),
            (&verified, one_verified.clone(), None),
            (&verified, Extent { narrowed: true, ..one_verified.clone() }, Some(Loss::Problems)),
        ] {
            assert_eq!(later.loss(earlier), loss, "{later:?} over {earlier:?}");
        }
    }
}
