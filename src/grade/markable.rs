//! What marks can be about, and whose and what each row of the marks is.

use std::collections::HashSet;

use super::marks_sheet::{Entry, SET_PASSED, SET_SCORE, SetScore};
use crate::model::{
    Author, CheckFacts, Error, LatePolicy, Points, Problem, Result, Results, RubricCheck, closest, listed,
};

/// A student's id and a problem, for all work that was handed in.
pub type HandedIn<'a> = HashSet<(&'a str, &'a str)>;

/// It is known before anything is judged, so that a slip shows early.
pub struct Markable<'a> {
    pub students: &'a [Author],
    pub problems: Vec<MarkableProblem<'a>>,
    /// The names of the problems that `-p` leaves out. Rows about those are passed over.
    pub left_out: Vec<String>,
    /// Results under `--case` do not list all cases.
    pub lacks_cases: bool,
    /// Nothing while it is still open which work counts.
    pub handed_in: Option<HandedIn<'a>>,
    pub late: Option<&'a LatePolicy>,
}

pub struct MarkableProblem<'a> {
    name: &'a str,
    /// 0 where the score has no maximum.
    max_score: Points,
    checks: Vec<CheckFacts>,
    /// Each with its points.
    cases: Vec<(&'a str, Points)>,
}

impl<'a> From<&'a Problem> for MarkableProblem<'a> {
    fn from(problem: &'a Problem) -> Self {
        let cases = problem.cases.iter().chain(&problem.set_aside);
        Self {
            name: &problem.name,
            max_score: problem.max_with_checks(),
            checks: problem.rubric.iter().map(RubricCheck::facts).collect(),
            cases: cases.map(|case| (case.name.as_str(), case.worth.points)).collect(),
        }
    }
}

/// What became of a row.
#[derive(PartialEq)]
pub(super) enum Resolved {
    Counts,
    /// It is about a problem or a case that is left out, so that only its times count.
    LeftOut,
    /// It names no problem, and what it is about may be part of one that is left out.
    MaybeLeftOut,
}

impl<'a> Markable<'a> {
    pub fn of(results: &'a Results) -> Self {
        let works = results.submissions.iter().filter(|work| work.was_uploaded());
        let problems = results.problems.iter().map(|problem| MarkableProblem {
            name: &problem.name,
            max_score: problem.max_score,
            checks: problem.checks.clone(),
            cases: problem.cases.iter().map(|case| (case.name.as_str(), case.worth.points)).collect(),
        });
        Self {
            students: &results.authors,
            problems: problems.collect(),
            left_out: results.left_out.clone(),
            lacks_cases: results.filtered,
            handed_in: Some(works.filter_map(|work| Some((work.author.as_deref()?, work.problem.as_str()))).collect()),
            late: results.late.as_ref(),
        }
    }

    pub(super) fn student(&self, written: &str) -> Result<String> {
        let ids = self.students.iter().map(|student| student.id.as_str());
        let goes_by =
            |student: &&Author| student.name.as_ref().is_some_and(|name| name.to_lowercase() == written.to_lowercase());
        look_up("student", written, ids.collect()).map(str::to_owned).map_err(|error| {
            match listed(self.students.iter().filter(goes_by).map(|student| &student.id), 3) {
                ids if ids.is_empty() => error,
                ids => error.fix(format!("write their id, {ids}")),
            }
        })
    }

    /// Spells the entry's names as the results do, and holds each mark to what it is for.
    pub(super) fn resolve(&self, entry: &mut Entry) -> Result<Resolved> {
        refuse_mixtures(entry)?;
        if let Some(problem) = &mut entry.problem {
            let names = self.problems.iter().map(|known| known.name).chain(self.left_out.iter().map(String::as_str));
            *problem = look_up("problem", problem, names.collect())?.to_owned();
            if self.left_out.contains(problem) {
                return Ok(Resolved::LeftOut);
            }
        }
        let is_open = entry.problem.is_none() && !self.left_out.is_empty();
        let named = entry.problem.clone();
        let problems = || self.problems.iter().filter(|problem| named.as_ref().is_none_or(|name| name == problem.name));
        let (noun, written, parts): (_, _, Vec<Part<'_>>) = match (&mut entry.check, &mut entry.case, entry.set_score) {
            (Some(written), ..) => {
                let checks = problems().flat_map(|problem| {
                    problem.checks.iter().map(move |check| (problem.name, check.name.as_str(), check.points))
                });
                ("check", written, checks.collect())
            }
            (_, Some(written), _) => {
                let cases = problems()
                    .flat_map(|problem| problem.cases.iter().map(move |&(name, most)| (problem.name, name, most)));
                ("case", written, cases.collect())
            }
            (.., Some(score)) => {
                let ([problem], false) = (&problems().collect::<Vec<_>>()[..], is_open) else {
                    let names = problems().map(|problem| problem.name).chain(self.left_out.iter().map(String::as_str));
                    return Err(Error::new(format!("`{SET_SCORE}` is the score of one problem"))
                        .fix(format!("give `problem` one of {}", listed(names, 6))));
                };
                if let SetScore::Points(points) = score {
                    let most = Some(problem.max_score).filter(|most| most.0 > 0.0);
                    hold_within(problem.name, points, most.unwrap_or(Points(points.0.max(0.0))), SET_SCORE)?;
                }
                entry.problem = Some(problem.name.to_owned());
                return Ok(Resolved::Counts);
            }
            _ => return Ok(Resolved::Counts),
        };
        let name = match look_up(noun, written, parts.iter().map(|(_, name, _)| *name).collect()) {
            Err(_) if self.lacks_cases && noun == "case" => return Ok(Resolved::LeftOut),
            Err(_) if is_open => return Ok(Resolved::MaybeLeftOut),
            found => found?,
        };
        let fitting: Vec<_> = parts.iter().filter(|(_, its, _)| *its == name).collect();
        let [&(problem, _, most)] = fitting[..] else {
            let problems = listed(fitting.iter().map(|(problem, ..)| problem), 6);
            return Err(Error::new(format!("several problems have the {noun} `{name}`"))
                .fix(format!("give `problem` one of {problems}")));
        };
        let column = if noun == "case" { "case_name" } else { noun };
        entry.points.map_or(Ok(()), |points| hold_within(name, points, most, column))?;
        let checks = problems().filter(|known| known.name == problem).flat_map(|known| &known.checks);
        if entry.comment_points.is_some() && !checks.into_iter().any(|check| check.name == name && check.manual) {
            return Err(Error::new(format!("its comment has points for `{name}`, which is not marked by hand"))
                .fix("leave that comment's `check` empty, so that it adjusts the total"));
        }
        (*written, entry.problem) = (name.to_owned(), Some(problem.to_owned()));
        Ok(Resolved::Counts)
    }
}

/// A check or a case: its problem, its name and its points.
type Part<'a> = (&'a str, &'a str, Points);

fn hold_within(name: &str, points: Points, most: Points, column: &str) -> Result<()> {
    // Reports show hundredths, so 33.33 and 16.67 are the full marks of a third and a sixth of 100.
    if points.0 >= 0.0 && points.0 < most.0 + 0.00501 {
        return Ok(());
    }
    Err(Error::new(format!("`{name}` takes a mark from 0 to {most}, not {points}"))
        .fix(format!("to add points to the total, or to take some, give `points` and leave `{column}` empty")))
}

/// A row is about one thing: a check, a case, a problem's score or the total.
fn refuse_mixtures(entry: &Entry) -> Result<()> {
    let subjects = [
        ("check", entry.check.is_some()),
        ("case_name", entry.case.is_some()),
        (SET_SCORE, entry.set_score.is_some()),
        ("points", entry.set_score.is_some() && entry.points.is_some()),
    ];
    if let [(one, _), (other, _), ..] = subjects.iter().filter(|(_, is_filled)| *is_filled).collect::<Vec<_>>()[..] {
        return Err(Error::new(format!("it has both `{one}` and `{other}`")).fix("give each its own row"));
    }
    if entry.set_passed.is_some() && entry.check.is_none() {
        return Err(Error::new(format!("`{SET_PASSED}` is about one check")).fix("give its name as `check`"));
    }
    Ok(())
}

/// A spreadsheet may change the capitals of a name, and drops a number's leading zeros.
fn look_up<'a>(noun: &str, written: &str, mut known: Vec<&'a str>) -> Result<&'a str> {
    if let Some(exact) = known.iter().find(|name| **name == written) {
        return Ok(exact);
    }
    known.sort_unstable();
    known.dedup();
    let loose = |name: &str| {
        let is_number = name.bytes().all(|byte| byte.is_ascii_digit());
        let words = name.trim_start_matches('\'').split_whitespace().collect::<Vec<_>>().join(" ");
        if is_number { name.trim_start_matches('0').to_owned() } else { words.to_lowercase() }
    };
    if let [name] = known.iter().filter(|name| loose(name) == loose(written)).collect::<Vec<_>>()[..] {
        return Ok(name);
    }
    let fix = match closest(written, known.iter().copied()) {
        Some(meant) => format!("did you mean `{meant}`?"),
        None if known.is_empty() => format!("there is none to choose from, so leave `{noun}` empty"),
        None => format!("use one of {}", listed(&known, 8)),
    };
    Err(Error::new(format!("unknown {noun} `{written}`")).fix(fix))
}
