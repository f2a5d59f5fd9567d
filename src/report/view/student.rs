//! The proof that a view was made for a student.

use std::ops::Deref;

use super::case::Reader;
use super::grade::GradeView;
use super::problem::{AssignmentView, Judges};
use crate::discover::Discovery;
use crate::grade::Grade;
use crate::model::{LanguageId, LanguageTable, Result, Results};
use crate::schedule::ProblemState;

/// A grade or an assignment with nothing hidden left in it. Only this file can make one.
pub struct StudentView<T>(T);

impl<'a> StudentView<GradeView<'a>> {
    /// One for each grade, in their order.
    pub fn of_grades(results: &'a Results, grades: &[Grade<'a>]) -> Vec<Self> {
        grades.iter().map(|grade| Self(GradeView::new(results, grade, Reader::Student))).collect()
    }
}

impl<'a> StudentView<GradeView<'a>> {
    /// A member's grade under the name of their group.
    pub fn as_group(results: &'a Results, grade: &Grade<'a>, group: &'a str) -> Self {
        Self(GradeView { id: group, name: None, ..GradeView::new(results, grade, Reader::Student) })
    }
}

impl<'a> StudentView<AssignmentView<'a>> {
    /// `languages` are the rows of ojgrade.toml, and `states` are those of the problems that students are to have.
    pub fn of_assignment(
        discovery: &Discovery,
        languages: &[(LanguageId, LanguageTable)],
        states: &'a [ProblemState<'a>],
        judges: Judges,
    ) -> Result<Self> {
        AssignmentView::new(discovery, languages, states, judges).map(Self)
    }
}

impl<T> Deref for StudentView<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}
