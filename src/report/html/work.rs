//! The page about one student's work. What its reader may not see is left out here, and never reaches a template.

use std::collections::HashMap;

use std::path::Path;

use askama::Template;

use super::failure::Failure;
use super::first_fix::FirstFix;
use super::listing::{self, Excerpt, Listing, Note};
use super::notes;
use super::page::{INDEX, Reader, or_dash};
use super::score::{self, Part};
use super::shown::ShownCase;
use crate::files::archive::Unpacker;
use crate::grade::{Grade, Step};
use crate::model::{
    CaseFacts, CaseResult, Counterexample, GroupResult, Place, Points, Results, SourceFile, SubmissionResult, Verdict,
    listed,
};

/// How many bytes of whole inputs a page holds for one problem. Further failures show only their input's start.
const WHOLE_INPUTS: usize = 64 << 10;

#[derive(Template)]
#[template(path = "work.html")]
pub struct WorkPage<'a> {
    id: &'a str,
    name: Option<&'a str>,
    assignment: String,
    graded_on: Option<jiff::civil::Date>,
    late: bool,
    complete: bool,
    index: Option<&'static str>,
    notes: &'a [String],
    total: Option<String>,
    why_blank: Vec<String>,
    steps: Vec<Step>,
    comments: &'a [String],
    works: Vec<Work<'a>>,
}

struct Work<'a> {
    problem: &'a str,
    verdict: Verdict,
    score: String,
    parts: Vec<Part<'a>>,
    facts: Vec<String>,
    message: Option<&'a str>,
    smallest: Option<(&'a Counterexample, Failure<'a>)>,
    groups: Vec<GroupResult>,
    cases: Vec<ShownCase<'a>>,
    sources: Vec<Listing<'a>>,
    /// Those whose line is not shown.
    loose_notes: Vec<Note>,
    first_fix: Option<FirstFix<'a>>,
    lost: f64,
}

impl<'a> WorkPage<'a> {
    pub fn new(results: &'a Results, student: &Grade<'a>, reader: Reader, unpacker: &Unpacker) -> Self {
        let for_teacher = reader == Reader::Teacher;
        let problems = || listed(student.submissions.iter().map(|work| &work.problem), 4);
        Self {
            id: student.id,
            name: student.name(),
            assignment: results.assignment.clone().unwrap_or_else(problems),
            graded_on: results.graded_on,
            late: student.is_late(),
            complete: results.complete,
            index: for_teacher.then_some(INDEX),
            notes: if for_teacher { student.notes() } else { &[] },
            total: student.total().map(|total| out_of(total, student.max_total())),
            why_blank: student.why_blank(),
            steps: student.steps(),
            comments: student.comments(),
            works: student.submissions.iter().map(|work| Work::new(results, student, work, reader, unpacker)).collect(),
        }
    }

    /// The problem that the page opens with, and its place: of those with something to fix, the one that lost most.
    fn leading(&self) -> Option<(usize, &Work<'a>)> {
        (1..)
            .zip(&self.works)
            .filter(|(_, work)| work.first_fix.is_some())
            .min_by(|(_, a), (_, b)| b.lost.total_cmp(&a.lost))
    }

    fn leads(&self, place: &usize) -> bool {
        self.leading().is_some_and(|(leading, _)| leading == *place)
    }
}

impl<'a> Work<'a> {
    fn new(
        results: &'a Results,
        student: &Grade<'a>,
        work: &'a SubmissionResult,
        reader: Reader,
        unpacker: &Unpacker,
    ) -> Self {
        let checks = results.problem(&work.problem).map_or(&[][..], |problem| &problem.checks);
        let known = results.problem(&work.problem).map_or(&[][..], |problem| &problem.cases);
        let by_name: HashMap<&str, &CaseFacts> = known.iter().map(|facts| (facts.name.as_str(), facts)).collect();

        // A group is often named after its cases.
        let group = |(group, number): (&GroupResult, usize)| {
            let is_public =
                || known.iter().any(|facts| facts.public && facts.worth.group.as_ref() == Some(&group.name));
            let name =
                if reader == Reader::Teacher || is_public() { group.name.clone() } else { format!("group {number}") };
            GroupResult { name, ..*group }
        };
        let facts = [
            (!work.cases.is_empty()).then(|| format!("{} of {} passed", work.passed(), work.cases.len())),
            work.time_limit_ms.map(|limit| format!("time limit {limit}")),
            work.toolchain.clone(),
            work.expected.as_ref().map(|expected| format!("declared {expected}")),
        ];
        // Any other message is meant for the teacher, and may quote a hidden case.
        let is_told = reader == Reader::Teacher || work.verdict == Verdict::Ce;
        // What a problem adds to every build, such as its grader, is not the student's to read.
        let is_own = |file: &SourceFile| {
            file.own || work.path.as_ref().is_some_and(|path| Path::new(&file.path).starts_with(path))
        };
        let sources = work.sources.iter().filter(|file| reader == Reader::Teacher || is_own(file));
        let smallest = work.counterexample.as_deref().filter(|example| example.public || reader == Reader::Teacher);
        let mut sources: Vec<_> = sources.map(|file| Listing::new(file, work.language.as_ref(), unpacker)).collect();
        let case = |(case, number): (&'a CaseResult, usize)| {
            ShownCase::new(case, by_name.get(case.name.as_str()).copied(), number, &sources, reader)
        };
        let mut cases: Vec<_> = work.cases.iter().zip(1..).map(case).collect();
        let mut failures: Vec<_> = cases.iter_mut().filter_map(|case| case.failure.as_mut()).collect();
        failures.sort_by_key(|failure| failure.input_size.0);
        failures.into_iter().fold(WHOLE_INPUTS, |room, failure| room - failure.show_whole_input(room));
        let mut notes = notes::all(work, &cases, reader);
        sources.iter_mut().for_each(|listing| listing.add_notes(&notes));
        notes.retain(|note| listing_of(&sources, &note.place).is_none());
        Self {
            first_fix: FirstFix::choose(work, &cases, checks, reader),
            lost: work.max_score.0 - work.score.or(work.cases_score).map_or(0.0, |score| score.0),
            problem: &work.problem,
            verdict: work.verdict,
            score: student.score(work).map_or_else(|| "no score".to_owned(), |score| out_of(score, work.max_score)),
            parts: score::parts(work, checks, reader),
            facts: facts.into_iter().flatten().collect(),
            message: work.message.as_deref().filter(|_| is_told),
            smallest: smallest
                .map(|example| (example, Failure::new(&example.result, &example.input, example.input_bytes, reader))),
            groups: work.groups.iter().filter(|group| group.max_score.0 > 0.0).zip(1..).map(group).collect(),
            cases,
            sources,
            loose_notes: notes,
        }
    }

    /// The cases that have an explanation.
    fn failures(&self) -> Vec<(&ShownCase<'a>, &Failure<'a>)> {
        self.cases.iter().filter_map(|case| Some((case, case.failure.as_ref()?))).collect()
    }

    /// The one whose explanation is unfolded.
    fn is_open(&self, case: &ShownCase<'_>) -> bool {
        let first = || self.cases.iter().find(|case| case.failure.is_some()).map(|case| case.number);
        self.first_fix.as_ref().and_then(|fix| fix.case).or_else(first) == Some(case.number)
    }

    /// Whether the first fix tells the gist of the compiler's output.
    fn has_first_error(&self) -> bool {
        self.verdict == Verdict::Ce && self.first_fix.as_ref().is_some_and(|fix| fix.place.is_some())
    }

    /// The lines around a place, and the number of their file.
    fn excerpt(&self, place: &Place) -> Option<(usize, Excerpt)> {
        let (number, listing) = listing_of(&self.sources, place)?;
        Some((number, listing.around(place.line)?))
    }
}

fn listing_of<'a>(sources: &'a [Listing<'a>], place: &Place) -> Option<(usize, &'a Listing<'a>)> {
    (1..).zip(sources).find(|(_, listing)| listing.shows(place))
}

fn out_of(points: Points, most: Points) -> String {
    if most.0 > 0.0 { format!("{points} / {most}") } else { points.to_string() }
}
