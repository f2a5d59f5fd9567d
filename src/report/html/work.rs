//! The page about one student's work. What its reader may not see is left out here, and never reaches a template.

use std::collections::HashMap;
use std::fs;
use std::path::Path;

use askama::Template;

use super::failure::Failure;
use super::page::{INDEX, Reader, or_dash};
use super::score::{self, Part};
use crate::files::archive::Unpacker;
use crate::files::text;
use crate::grade::{Grade, Step};
use crate::model::{
    CaseFacts, CaseResult, Counterexample, Digest, GroupResult, Millis, Points, Results, Size, SourceFile,
    SubmissionResult, Verdict, listed,
};

use crate::toolchain;

const LARGEST_SOURCE: Size = Size::mib(1);
/// Most of a notebook is the pictures that it drew.
const LARGEST_NOTEBOOK: Size = Size::mib(256);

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
    cases: Vec<Case<'a>>,
    sources: Vec<Source<'a>>,
}

struct Case<'a> {
    name: String,
    verdict: Verdict,
    time: Option<Millis>,
    reference: Option<Millis>,
    memory: Option<Size>,
    failure: Option<Failure<'a>>,
}

struct Source<'a> {
    name: &'a str,
    /// Or the reason why it is not shown.
    text: Result<String, &'static str>,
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
        let case = |(case, number): (&'a CaseResult, usize)| {
            Case::new(case, by_name.get(case.name.as_str()).copied(), number, reader)
        };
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
        Self {
            problem: &work.problem,
            verdict: work.verdict,
            score: student.score(work).map_or_else(|| "no score".to_owned(), |score| out_of(score, work.max_score)),
            parts: score::parts(work, checks, reader),
            facts: facts.into_iter().flatten().collect(),
            message: work.message.as_deref().filter(|_| is_told),
            smallest: smallest
                .map(|example| (example, Failure::new(&example.result, &example.input, example.input_bytes))),
            groups: work.groups.iter().filter(|group| group.max_score.0 > 0.0).zip(1..).map(group).collect(),
            cases: work.cases.iter().zip(1..).map(case).collect(),
            sources: sources.map(|file| Source { name: &file.name, text: as_graded(file, unpacker) }).collect(),
        }
    }

    /// The cases that have an explanation, each with its place among all.
    fn failures(&self) -> Vec<(usize, &Case<'a>, &Failure<'a>)> {
        self.cases.iter().zip(1..).filter_map(|(case, number)| Some((number, case, case.failure.as_ref()?))).collect()
    }
}

impl<'a> Case<'a> {
    fn new(case: &'a CaseResult, facts: Option<&'a CaseFacts>, number: usize, reader: Reader) -> Self {
        let ran = !matches!(case.verdict, Verdict::Skip | Verdict::Je);
        let hidden = Self {
            name: facts.map_or_else(|| format!("hidden case {number}"), |facts| facts.title_for_students(number)),
            verdict: case.verdict,
            time: ran.then_some(case.cpu_ms),
            reference: None,
            memory: None,
            failure: None,
        };
        let Some(facts) = facts.filter(|facts| facts.public || reader == Reader::Teacher) else { return hidden };
        let explained = case.verdict.is_failure()
            || case.verdict == Verdict::Ce
            || (case.verdict == Verdict::Je && reader == Reader::Teacher);
        Self {
            name: facts.title(),
            reference: case.reference_cpu_ms,
            memory: ran.then(|| Size::from_kib(case.memory_kib)),
            failure: explained.then(|| Failure::of_case(case, facts)),
            ..hidden
        }
    }
}

fn out_of(points: Points, most: Points) -> String {
    if most.0 > 0.0 { format!("{points} / {most}") } else { points.to_string() }
}

fn as_graded(source: &SourceFile, unpacker: &Unpacker) -> Result<String, &'static str> {
    const CHANGED: &str = "it has changed or gone since it was graded";
    let path = unpacker.locate(Path::new(&source.path));
    let file = fs::metadata(&path).ok().filter(fs::Metadata::is_file).ok_or(CHANGED)?;
    let is_notebook = toolchain::is_notebook(Path::new(&source.name));
    if Size(file.len()) > if is_notebook { LARGEST_NOTEBOOK } else { LARGEST_SOURCE } {
        return Err("it is too large");
    }
    let bytes = fs::read(path).ok().filter(|bytes| Digest::of(bytes) == source.hash).ok_or(CHANGED)?;
    if is_notebook {
        let code =
            toolchain::notebook_code(&text::decode(&bytes)).map_err(|_| "it is not a notebook that can be run")?;
        return Some(code).filter(|code| Size(code.len() as u64) <= LARGEST_SOURCE).ok_or("it is too large");
    }
    Some(text::decode(&bytes).into_owned()).filter(|text| !text.contains('\0')).ok_or("it is not text")
}
