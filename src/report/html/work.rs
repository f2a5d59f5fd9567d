//! The page about one student's work.

use askama::Template;

use super::failure::Failure;
use super::first_fix::FirstFix;
use super::listing::{self, Excerpt, Listing, Note};
use super::notes;
use super::page::{INDEX, or_dash, with_code};
use super::score::{self, Part};
use crate::analyse::mistake::Mistake;
use crate::files::archive::Unpacker;
use crate::model::{Place, Points, Verdict, counted};
use crate::report::view::{CaseView, ExampleView, GradeView, Reader, WorkView};

/// How many bytes of whole inputs a page holds for one problem. Further failures show only their input's start.
const WHOLE_INPUTS: usize = 64 << 10;

#[derive(Template)]
#[template(path = "work.html")]
pub struct WorkPage<'a> {
    grade: &'a GradeView<'a>,
    total: Option<String>,
    works: Vec<Work<'a>>,
}

struct Work<'a> {
    view: &'a WorkView<'a>,
    score: String,
    parts: Vec<Part<'a>>,
    facts: Vec<String>,
    smallest: Option<(&'a ExampleView<'a>, Failure<'a>)>,
    /// The title and the score of each that is worth anything.
    groups: Vec<(&'a str, String)>,
    /// The cases that have an explanation.
    failures: Vec<(&'a CaseView<'a>, Failure<'a>)>,
    sources: Vec<Listing<'a>>,
    /// Those whose line is not shown.
    loose_notes: Vec<Note>,
    first_fix: Option<FirstFix<'a>>,
    /// The places of the first fix.
    marked: Vec<Marked>,
    lost: f64,
}

struct Marked {
    title: String,
    /// The number of its file, and the lines around it.
    excerpt: Option<(usize, Excerpt)>,
    lines: std::ops::Range<usize>,
}

impl<'a> WorkPage<'a> {
    pub fn new(grade: &'a GradeView<'a>, unpacker: &Unpacker) -> Self {
        let works = grade.works.iter().map(|work| Work::new(work, unpacker)).collect();
        Self { grade, total: grade.total.map(|total| out_of(total, grade.max_total)), works }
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
    fn new(work: &'a WorkView<'a>, unpacker: &Unpacker) -> Self {
        let facts = [
            (!work.cases.is_empty()).then(|| format!("{} of {} passed", work.passed(), work.cases.len())),
            work.time_limit.map(|limit| format!("time limit {limit}")),
            work.toolchain.map(str::to_owned),
            work.declared.map(|declared| format!("declared {declared}")),
        ];
        let mut failures: Vec<_> =
            work.cases.iter().filter_map(|case| Some((case, Failure::new(case.run.as_ref()?)))).collect();
        let mut by_size: Vec<_> = failures.iter_mut().map(|(_, failure)| failure).collect();
        by_size.sort_by_key(|failure| failure.run.input_size.0);
        by_size.into_iter().fold(WHOLE_INPUTS, |room, failure| room - failure.show_whole_input(room));
        let mut sources: Vec<_> = work.sources.iter().map(|file| Listing::new(file, work.language, unpacker)).collect();
        let exists = |place: &Place| listing_of(&sources, place).is_some();
        let spots = Vec::from_iter(work.spots.iter().map(|spot| Note::of_spot(spot, exists)));
        let mut notes = Vec::from_iter(spots.iter().flatten().cloned().chain(notes::all(work)));
        notes.extend(work.line_comments.iter().copied().map(Note::of_comment));
        sources.iter_mut().for_each(|listing| listing.add_notes(&notes));
        notes.retain(|note| listing_of(&sources, &note.place).is_none() && !note.title.is_empty());
        let first_fix = FirstFix::choose(work);
        let mark = |title, place: &Place, count| Marked {
            title,
            excerpt: listing_of(&sources, place).and_then(|(file, all)| Some((file, all.around(place, count)?))),
            lines: place.line..place.line.saturating_add(count),
        };
        let marked = match &first_fix {
            Some(FirstFix { is_proved: true, .. }) => {
                let each = work.spots.iter().zip(&spots);
                each.map(|(spot, notes)| mark(spot.title(), &notes[0].place, notes.len())).collect()
            }
            Some(FirstFix { place: Some(at), .. }) => vec![mark(format!("{}, {}", at.file, at.within_file()), at, 1)],
            _ => Vec::new(),
        };
        let groups = work.groups.iter().filter(|group| group.max_score.0 > 0.0);
        Self {
            view: work,
            first_fix,
            marked,
            lost: work.max_score.0 - work.score.or(work.cases_score).map_or(0.0, |score| score.0),
            score: match (work.score, work.so_far) {
                (Some(score), _) => out_of(score, work.max_score),
                (None, Some(score)) => format!("{} so far", out_of(score, work.max_score)),
                (None, None) => "no score".to_owned(),
            },
            parts: score::parts(work),
            facts: facts.into_iter().flatten().collect(),
            smallest: work.example.as_ref().map(|example| (example, Failure::new(&example.run))),
            groups: groups.map(|group| (group.title.as_str(), out_of(group.score, group.max_score))).collect(),
            failures,
            sources,
            loose_notes: notes,
        }
    }

    /// The one whose explanation is unfolded.
    fn is_open(&self, case: &CaseView<'_>) -> bool {
        let first = || self.failures.first().map(|(case, _)| case.number);
        self.first_fix.as_ref().and_then(|fix| fix.case).or_else(first) == Some(case.number)
    }

    /// Whether the first fix tells the gist of the compiler's output.
    fn has_first_error(&self) -> bool {
        self.view.verdict == Verdict::Ce && self.first_fix.as_ref().is_some_and(|fix| fix.place.is_some())
    }

    /// The input to try beside a proved fix, under its title: the smallest, or else that of a case.
    fn to_try(&self) -> Option<(&str, &Failure<'a>)> {
        let fix = self.first_fix.as_ref().filter(|fix| fix.is_proved)?;
        let smallest = self.smallest.as_ref().map(|(_, failure)| ("A small input on which it fails", failure));
        let case = self.failures.iter().find(|(case, _)| Some(case.number) == fix.case);
        smallest.or(case.map(|(case, failure)| (case.title.as_str(), failure)))
    }
}

impl Marked {
    fn holds(&self, line: usize) -> bool {
        self.lines.contains(&line)
    }
}

fn listing_of<'a>(sources: &'a [Listing<'a>], place: &Place) -> Option<(usize, &'a Listing<'a>)> {
    (1..).zip(sources).find(|(_, listing)| listing.shows(place))
}

fn out_of(points: Points, most: Points) -> String {
    if most.0 > 0.0 { format!("{points} / {most}") } else { points.to_string() }
}
