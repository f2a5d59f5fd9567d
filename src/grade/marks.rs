//! The teacher's marks: whose and what each row of the file is, and how it enters the results.

use std::collections::HashMap;
use std::path::Path;

use super::marks_sheet::{self, COLUMNS, Entry, NAME_COLUMN, in_row};
use crate::model::{
    Adjustment, Author, CheckFacts, Error, LatePolicy, Lateness, Result, Results, Verdict, WithoutMarks, closest,
    listed,
};

/// What marks can be about. It is known before anything is judged, so that a slip shows early.
pub struct Markable<'a> {
    pub students: &'a [Author],
    /// Each problem, with its checks.
    pub rubrics: Vec<(&'a str, Vec<CheckFacts>)>,
    /// A student's id and a problem, for all work that was handed in.
    pub handed_in: Vec<(&'a str, &'a str)>,
    pub late: Option<LatePolicy>,
}

pub struct Marks {
    /// By the student's id. Every name in them is spelt as the results spell it.
    entries: HashMap<String, Vec<Entry>>,
    pub warnings: Vec<String>,
}

impl<'a> Markable<'a> {
    pub fn of(results: &'a Results) -> Self {
        let works = results.submissions.iter().filter(|work| work.verdict != Verdict::Missing);
        Self {
            students: &results.authors,
            rubrics: results.problems.iter().map(|problem| (problem.name.as_str(), problem.checks.clone())).collect(),
            handed_in: works.filter_map(|work| Some((work.author.as_deref()?, work.problem.as_str()))).collect(),
            late: results.late,
        }
    }

    /// The header, a row for each mark to give, and one for any other student whose time is needed.
    pub fn template(&self) -> Vec<Vec<&str>> {
        let named = self.students.iter().any(|student| student.name.is_some());
        let mut rows = vec![COLUMNS.into_iter().chain(named.then_some(NAME_COLUMN)).collect()];
        for student in self.students {
            let handed_in = self.rubrics.iter().filter(|(problem, _)| self.handed_in.contains(&(&student.id, problem)));
            let mut marks: Vec<(&str, &str)> = handed_in
                .flat_map(|(problem, checks)| {
                    checks.iter().filter(|check| check.manual).map(|check| (*problem, check.name.as_str()))
                })
                .collect();
            let submitted = student.without_marks.map_or(student.submitted, |before| before.submitted);
            let lateness = self.late.map(|late| late.lateness(submitted, student.late, None));
            if marks.is_empty() && lateness == Some(Lateness::NeedsTime) {
                marks.push(("", ""));
            }
            let name = named.then(|| student.name.as_deref().unwrap_or_default());
            rows.extend(marks.into_iter().map(|(problem, check)| {
                [&student.id, problem, check, "", "", "", ""].into_iter().chain(name).collect()
            }));
        }
        rows
    }

    fn student(&self, written: &str) -> Result<String> {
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

    /// Spells the entry's names as the results do, and holds a mark to its check.
    fn resolve(&self, entry: &mut Entry) -> Result<()> {
        entry.student = self.student(&entry.student)?;
        if let Some(problem) = &mut entry.problem {
            *problem = look_up("problem", problem, self.rubrics.iter().map(|(name, _)| *name).collect())?.to_owned();
        }
        let Some(written) = &entry.check else { return Ok(()) };
        let rubrics =
            self.rubrics.iter().filter(|(name, _)| entry.problem.as_ref().is_none_or(|problem| problem == name));
        let checks: Vec<(&str, &CheckFacts)> =
            rubrics.flat_map(|(problem, checks)| checks.iter().map(|check| (*problem, check))).collect();
        let name = look_up("check", written, checks.iter().map(|(_, check)| check.name.as_str()).collect())?;
        let fitting: Vec<_> = checks.iter().filter(|(_, check)| check.name == name).collect();
        let [&(problem, check)] = fitting[..] else {
            let problems = listed(fitting.iter().map(|(problem, _)| problem), 6);
            return Err(Error::new(format!("several problems have the check `{name}`"))
                .fix(format!("give `problem` one of {problems}")));
        };
        let instead = "to add points to the total, or to take some, leave `check` empty";
        if !check.manual {
            return Err(Error::new(format!("the check `{name}` is not marked by hand")).fix(instead));
        }
        if let Some(points) = entry.points.filter(|points| points.0 < 0.0 || !check.points.reaches(*points)) {
            return Err(
                Error::new(format!("`{name}` takes a mark from 0 to {}, not {points}", check.points)).fix(instead)
            );
        }
        (entry.problem, entry.check) = (Some(problem.to_owned()), Some(name.to_owned()));
        Ok(())
    }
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
        if is_number { name.trim_start_matches('0').to_owned() } else { name.to_lowercase() }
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

/// What two rows about one student both state, and differently.
fn conflict(one: &Entry, other: &Entry) -> Option<&'static str> {
    fn differ<T: PartialEq>(a: Option<T>, b: Option<T>) -> bool {
        a.zip(b).is_some_and(|(a, b)| a != b)
    }
    let same_check = one.check.is_some() && (&one.problem, &one.check) == (&other.problem, &other.check);
    let clashes = [
        (same_check && differ(one.points, other.points), "mark"),
        (differ(one.submitted, other.submitted), "`submitted`"),
        (differ(one.due, other.due), "`due`"),
    ];
    clashes.into_iter().find(|(clashes, _)| *clashes).map(|(_, what)| what)
}

impl Marks {
    pub fn read(path: &Path, markable: &Markable<'_>) -> Result<Self> {
        let (mut entries, mut warnings) = (HashMap::<String, Vec<Entry>>::new(), Vec::new());
        let (mut workless, mut idle) = (Vec::new(), Vec::new());
        for mut entry in marks_sheet::read(path, &mut warnings)? {
            markable.resolve(&mut entry).map_err(|error| in_row(path, entry.row, error))?;
            let earlier = entries.entry(entry.student.clone()).or_default();
            if let Some((row, what)) = earlier.iter().find_map(|other| Some((other.row, conflict(other, &entry)?))) {
                let error =
                    Error::new(format!("row {row} gives {} another {what}", entry.student)).fix("keep one of the two");
                return Err(in_row(path, entry.row, error));
            }
            let marked = entry.problem.as_deref().filter(|_| entry.check.is_some() && entry.points.is_some());
            if marked.is_some_and(|problem| !markable.handed_in.contains(&(&entry.student, problem))) {
                workless.push(entry.row);
            }
            idle.extend(entry.due.filter(|_| markable.late.is_none()).and(Some(entry.row)));
            earlier.push(entry);
        }
        let pointless = [
            (workless, "a mark counts for nothing where no work was handed in"),
            (idle, "`due` changes nothing, since the class was graded without [late] in ojgrade.toml"),
        ];
        for (rows, what) in pointless.into_iter().filter(|(rows, _)| !rows.is_empty()) {
            warnings.push(format!("{}: row {}: {what}", path.display(), listed(rows, 6)));
        }
        Ok(Self { entries, warnings })
    }

    fn of_student(&self, id: &str) -> &[Entry] {
        self.entries.get(id).map_or(&[], Vec::as_slice)
    }

    /// Gives a student their extension and their time of submission.
    pub fn apply_times(&self, author: &mut Author) {
        let entries = self.of_student(&author.id);
        let stated = author.without_marks.unwrap_or(WithoutMarks { submitted: author.submitted, due: author.due });
        let (submitted, due) =
            (entries.iter().find_map(|entry| entry.submitted), entries.iter().find_map(|entry| entry.due));
        (author.submitted, author.due) = (submitted.or(stated.submitted), due.or(stated.due));
        author.without_marks = submitted.or(due).and(Some(stated));
    }

    /// Replaces whatever marks the results hold.
    pub fn apply(&self, results: &mut Results) {
        for author in &mut results.authors {
            self.apply_times(author);
            let entries = self.of_student(&author.id);
            (author.adjustments, author.comments) = (Vec::new(), Vec::new());
            for entry in entries.iter().filter(|entry| entry.check.is_none()) {
                let (problem, comment) = (entry.problem.clone(), entry.comment.clone());
                match entry.points {
                    Some(points) => author.adjustments.push(Adjustment { points, problem, comment }),
                    None => author
                        .comments
                        .extend(comment.map(|text| problem.map(|name| format!("{name}: {text}")).unwrap_or(text))),
                }
            }
        }
        for work in &mut results.submissions {
            let problem = results.problems.iter().find(|problem| problem.name == work.problem);
            let Some((id, problem)) = work.author.as_deref().zip(problem) else { continue };
            for (check, _) in work.checks.iter_mut().zip(&problem.checks).filter(|(_, facts)| facts.manual) {
                let is_for_it = |entry: &&Entry| {
                    entry.problem.as_ref() == Some(&problem.name) && entry.check.as_ref() == Some(&check.name)
                };
                let entries: Vec<&Entry> = self.of_student(id).iter().filter(is_for_it).collect();
                let comments: Vec<&str> = entries.iter().filter_map(|entry| entry.comment.as_deref()).collect();
                check.score = entries.iter().find_map(|entry| entry.points);
                // A mark below the maximum is no failure.
                check.passed = check.score.map(|_| true);
                check.message = (!comments.is_empty()).then(|| comments.join("\n"));
            }
            work.add_up_checks(&problem.checks, results.command);
        }
    }
}
