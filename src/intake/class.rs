//! What the intake makes of a class.

use super::attempts::{Picked, Student};
use super::starter::Starter;
use crate::model::{Author, Submission, Unmatched};

#[derive(Default)]
pub struct Class {
    pub authors: Vec<Author>,
    /// One for each student and problem.
    pub submissions: Vec<Submission>,
    pub unmatched: Vec<Unmatched>,
    pub warnings: Vec<String>,
    /// Some of the work is for a problem that is not selected.
    pub narrowed: bool,
    /// What else those who handed in go by, such as the ids that they would have without a roster.
    pub other_ids: Vec<String>,
    /// The students whose best work only judging can tell, by their places. Until then, their last stands for it.
    pub undecided: Vec<(usize, Student)>,
    pub starter: Starter,
}

impl Class {
    pub(super) fn add(&mut self, student: Student) {
        let Picked { author, submissions, unmatched } = student.picked(&student.last());
        self.undecided.extend(student.has_choice().then_some((self.authors.len(), student)));
        self.authors.push(author);
        self.submissions.extend(submissions);
        self.unmatched.extend(unmatched);
    }

    pub fn replace(&mut self, place: usize, Picked { author, submissions, unmatched }: Picked) {
        self.submissions.splice(place * submissions.len()..(place + 1) * submissions.len(), submissions);
        self.unmatched.retain(|file| file.author.as_ref() != Some(&author.id));
        self.unmatched.extend(unmatched);
        self.authors[place] = author;
    }
}
