//! One student's grade and work, as far as a reader may know them.

use std::collections::HashMap;
use std::path::Path;

use super::case::{CaseView, Reader, RunView};
use super::check::CheckView;
use super::fix::Spot;
use crate::grade::{Grade, Step};
use crate::model::{
    CaseFacts, Counterexample, FirstError, GroupResult, LanguageId, Millis, Points, ProblemResult, Results, Scoring,
    SourceFile, SubmissionResult, Verdict, Visibility, Warning, listed,
};
use crate::model::{Fix, Lateness, LineComment, rounded};
use crate::report::so_far;

pub struct GradeView<'a> {
    pub reader: Reader,
    pub id: &'a str,
    pub name: Option<&'a str>,
    pub assignment: String,
    pub graded_on: Option<jiff::civil::Date>,
    pub complete: bool,
    pub late: bool,
    pub commit: Option<&'a str>,
    pub remarks_on_time: Vec<String>,
    pub notes: &'a [String],
    pub total: Option<Points>,
    pub max_total: Points,
    /// The total, or what is earned while marks are awaited.
    pub so_far: Option<Points>,
    pub percent: Option<Points>,
    /// What the steps lack of the total, once each is rounded.
    pub rounding: Option<Step>,
    pub why_blank: Vec<String>,
    /// One for each of `works`, and then the corrections.
    pub steps: Vec<Step>,
    pub comments: &'a [String],
    pub works: Vec<WorkView<'a>>,
}

pub struct WorkView<'a> {
    pub problem: &'a str,
    pub verdict: Verdict,
    pub score: Option<Points>,
    pub max_score: Points,
    /// The score, or what is earned while marks are awaited.
    pub so_far: Option<Points>,
    /// Where its fix lies.
    pub spots: Vec<Spot>,
    /// Never for a student.
    pub fix: Option<&'a Fix>,
    /// The teacher gave the whole score, so the cases and the checks do not add up to it.
    pub is_set: bool,
    /// Where there are checks: the score of the cases alone.
    pub cases_score: Option<Points>,
    pub cases_max_score: Points,
    pub time_limit: Option<Millis>,
    pub toolchain: Option<&'a str>,
    pub declared: Option<&'a str>,
    pub message: Option<&'a str>,
    pub hint: Option<&'a str>,
    /// Which of the student's own tests fail on the reference.
    pub on_reference: Option<&'a str>,
    pub first_error: Option<&'a FirstError>,
    pub warnings: &'a [Warning],
    pub line_comments: Vec<&'a LineComment>,
    pub checks: Vec<CheckView<'a>>,
    pub groups: Vec<GroupView>,
    /// The cases' scores add up to that of them all. Otherwise those of the groups that have cases do.
    pub cases_add_up: bool,
    pub cases: Vec<CaseView<'a>>,
    /// When the last of its problem's cases is shown.
    pub visibility: Visibility,
    pub example: Option<ExampleView<'a>>,
    pub language: Option<&'a LanguageId>,
    pub sources: Vec<&'a SourceFile>,
}

pub struct GroupView {
    pub title: String,
    pub passed: bool,
    pub score: Points,
    pub max_score: Points,
    /// When the last of its cases is shown. There is none for a group that holds only groups.
    pub visibility: Option<Visibility>,
}

/// A small input on which the program fails.
pub struct ExampleView<'a> {
    pub run: RunView<'a>,
    pub answer: &'a str,
    pub minimal: bool,
    pub inferred: bool,
    pub valid: bool,
}

impl<'a> GradeView<'a> {
    pub fn for_teacher(results: &'a Results, grade: &Grade<'a>) -> Self {
        Self::new(results, grade, Reader::Teacher)
    }

    pub(super) fn new(results: &'a Results, grade: &Grade<'a>, reader: Reader) -> Self {
        let problems = || listed(grade.submissions.iter().map(|work| &work.problem), 4);
        let mut steps = grade.steps();
        let is_late = matches!(grade.lateness(), Some(Lateness::Late { .. } | Lateness::Unknown(_)));
        let penalty = steps.get_mut(grade.submissions.len()).filter(|_| is_late);
        if let Some((step, policy)) = penalty.zip(results.late.as_ref()) {
            let times = step.comment.take().map(|times| format!("{times}; ")).unwrap_or_default();
            step.comment = Some(format!("{times}the class's rule: {policy}"));
        }
        Self {
            reader,
            so_far: so_far::total(grade),
            percent: grade.scaled_to(100.0).map(Points),
            rounding: grade.total().and_then(|total| rounding(&steps, total)),
            id: grade.id,
            name: grade.name(),
            assignment: results.assignment.clone().unwrap_or_else(problems),
            graded_on: results.graded_on,
            complete: results.complete,
            late: grade.is_late(),
            commit: grade.commit(),
            remarks_on_time: grade.remarks_on_time().collect(),
            notes: if reader == Reader::Teacher { grade.notes() } else { &[] },
            total: grade.total(),
            max_total: grade.max_total(),
            why_blank: grade.why_blank(),
            steps,
            comments: grade.comments(),
            works: grade.submissions.iter().map(|work| WorkView::new(results, grade, work, reader)).collect(),
        }
    }

    /// Whether two students with the same work have the same of all that can be given to one alone.
    pub fn has_marks_of(&self, other: &Self) -> bool {
        let own = |grade: &Self| {
            let checks = grade.works.iter().flat_map(|work| &work.checks);
            let marks = Vec::from_iter(checks.map(|check| (check.score, check.message)));
            (grade.steps.clone(), grade.comments, grade.remarks_on_time.clone(), marks)
        };
        own(self) == own(other)
    }

    /// What comes after the problems' scores in the total.
    pub fn corrections(&self) -> &[Step] {
        &self.steps[self.works.len()..]
    }
}

impl<'a> WorkView<'a> {
    fn new(results: &'a Results, grade: &Grade<'a>, work: &'a SubmissionResult, reader: Reader) -> Self {
        let (problem, for_teacher) = (results.problem(&work.problem), reader == Reader::Teacher);
        let (known, groups, rubric) =
            problem.map(|problem| (&*problem.cases, &*problem.groups, &*problem.checks)).unwrap_or_default();
        let visibility = |facts: Option<&CaseFacts>| {
            facts.zip(problem).map_or(Visibility::AfterPublished, |(facts, problem)| visibility(facts, problem))
        };
        let by_name: HashMap<&str, &CaseFacts> = known.iter().map(|facts| (facts.name.as_str(), facts)).collect();
        let cases = work.cases.iter().zip(1..).map(|(case, number)| {
            let facts = by_name.get(case.name.as_str()).copied();
            CaseView::new(case, facts, number, visibility(facts), reader)
        });
        // A group is often named after its cases. Those that are worth nothing are numbered last, as pages omit them.
        let mut numbered = Vec::from_iter(&work.groups);
        numbered.sort_by_key(|group| group.max_score.0 <= 0.0);
        let group = |group: &GroupResult| {
            let members = || known.iter().filter(|facts| facts.worth.group.as_ref() == Some(&group.name));
            let number = 1 + numbered.iter().take_while(|other| other.name != group.name).count();
            let is_named = for_teacher || members().any(|facts| facts.public);
            GroupView {
                title: if is_named { group.name.clone() } else { format!("group {number}") },
                passed: group.passed,
                score: group.score,
                max_score: group.max_score,
                visibility: members().map(Some).map(visibility).max(),
            }
        };
        let message = work.message.as_deref().and_then(|message| match work.verdict {
            _ if for_teacher => Some(message),
            // The build whose errors these are holds no file of a suite.
            Verdict::Ce => Some(message),
            // Why files were not taken may name classmates, and the further lines are the teacher's remedy.
            Verdict::Review | Verdict::Missing if results.authors.len() <= 1 && work.cases.is_empty() => {
                message.lines().next()
            }
            // Any other message may quote a hidden case.
            _ => None,
        });
        // What a problem adds to every build, such as its grader, is not the student's to read.
        let is_own = |file: &SourceFile| {
            file.own || work.path.as_ref().is_some_and(|path| Path::new(&file.path).starts_with(path))
        };
        let is_about_it = |comment: &&LineComment| match &comment.problem {
            Some(problem) => *problem == work.problem,
            None => work.sources.iter().any(|file| file.name == comment.file),
        };
        let example = work.counterexample.as_deref().filter(|example| example.public || for_teacher);
        Self {
            problem: &work.problem,
            verdict: work.verdict,
            score: grade.score(work),
            so_far: so_far::score(grade, work),
            spots: work.fix.iter().flat_map(|fix| Spot::all(fix)).collect(),
            fix: work.fix.as_ref().filter(|_| for_teacher).map(|fix| -> &Fix { fix }),
            is_set: work.set_score().is_some(),
            max_score: work.max_score,
            cases_score: work.cases_score,
            cases_max_score: work.cases_max_score(),
            time_limit: work.time_limit_ms,
            toolchain: work.toolchain.as_deref(),
            declared: work.expected.as_deref(),
            message,
            hint: work.hint.as_deref(),
            on_reference: work
                .cases
                .iter()
                .find(|case| case.hint_kind == Some(crate::model::HintKind::FailsOnReference))
                .and_then(|case| case.hint.as_deref()),
            first_error: work.first_error.as_deref(),
            warnings: &work.warnings,
            line_comments: grade.line_comments().iter().filter(is_about_it).collect(),
            checks: work.checks.iter().zip(rubric).map(|(check, facts)| CheckView::new(check, facts, reader)).collect(),
            groups: work.groups.iter().map(group).collect(),
            cases_add_up: groups
                .iter()
                .all(|group| group.scoring == Scoring::Sum && group.requires.is_empty() && group.parent.is_none()),
            cases: cases.collect(),
            visibility: known.iter().map(Some).map(visibility).max().unwrap_or(Visibility::Visible),
            example: example.map(|example| ExampleView::new(example, reader)),
            language: work.language.as_ref(),
            sources: work.sources.iter().filter(|file| for_teacher || is_own(file)).collect(),
        }
    }

    pub fn passed(&self) -> usize {
        self.cases.iter().filter(|case| case.verdict == Verdict::Ac).count()
    }

    /// Where its fix lies, in a sentence.
    pub fn where_to_look(&self) -> Option<String> {
        let places = Vec::from_iter(self.spots.iter().map(Spot::title));
        let change = if places.len() > 1 { "Changes in these places make" } else { "A change here makes" };
        (!places.is_empty()).then(|| format!("{change} it pass every case: {}.", places.join("; ")))
    }

    pub fn failed_checks(&self) -> impl Iterator<Item = &CheckView<'a>> {
        self.checks.iter().filter(|check| check.has_failed())
    }

    /// The check whose failure makes the score 0.
    pub fn failed_gate(&self) -> Option<&CheckView<'a>> {
        self.failed_checks().find(|check| check.gate)
    }
}

impl<'a> ExampleView<'a> {
    fn new(example: &'a Counterexample, reader: Reader) -> Self {
        Self {
            run: RunView {
                arguments: example.command_line(),
                ..RunView::new(&example.result, &example.input, example.input_bytes, reader)
            },
            answer: &example.expected,
            minimal: example.minimal,
            inferred: example.inferred,
            valid: example.valid,
        }
    }
}

fn rounding(steps: &[Step], total: Points) -> Option<Step> {
    let shown = steps.iter().map(|step| rounded(step.points?.0).parse::<f64>().ok());
    let lack = Some(total.0 - shown.sum::<Option<f64>>()?).filter(|lack| lack.abs() > 0.005)?;
    Some(Step { label: "rounding".to_owned(), points: Some(Points(lack)), out_of: None, comment: None })
}

fn visibility(facts: &CaseFacts, problem: &ProblemResult) -> Visibility {
    let group = problem.groups.iter().find(|group| facts.worth.group.as_ref() == Some(&group.name));
    let usual = if facts.public { Visibility::Visible } else { Visibility::AfterPublished };
    group.and_then(|group| group.visibility).unwrap_or(usual)
}
