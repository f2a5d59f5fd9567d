//! Kattis/ICPC problem packages, legacy and 2025-09, with DOMjudge's extras.

mod answers;
mod cases;
mod domjudge;
mod generators;
mod graded;
mod metadata;
mod node;
mod package;
mod programs;
mod submissions;
mod subtasks;

use self::cases::Data;
use self::metadata::{Metadata, Version};
use self::package::Package;
use super::folder::ProblemFolder;
use super::package::Manifest;

use crate::model::{Content, Group, PassRule, Points, Problem, Result, Scoring};

/// The folders whose files are read or run. A statement may well be a link to somewhere else.
const USED: [&str; 7] = [
    "data",
    "submissions",
    "include",
    "output_validator",
    "output_validators",
    "input_validators",
    "input_format_validators",
];

/// The group that makes a problem pass or fail as a whole.
const WHOLE: &str = "all";

pub fn load(source: &mut ProblemFolder<'_>, problem: &mut Problem) -> Result<()> {
    let manifest = Manifest::new(source, "problem.yaml");
    let metadata = Metadata::read(&manifest)?;
    let package =
        Package { folder: source.folder, files: &source.files, languages: source.languages, manifest, metadata };
    USED.iter().try_for_each(|folder| package.check_links(&source.folder.join(folder)))?;
    if !package.children(&source.folder.join("static_validator")).is_empty() {
        return Err(package.manifest.unsupported("a static validator"));
    }
    (problem.contents.inputs, problem.contents.answers) = (Content::Bytes, Content::Bytes);
    let is_domjudge = domjudge::is_its_package(&package);
    programs::tools(&package, problem, is_domjudge, source.warnings)?;
    problem.assembly.includes = programs::includes(&package);

    let mut data = Data::read(&package, source.warnings)?;
    generators::complete(&package, &mut data, source.unpacker, source.warnings)?;
    data.add_cases(&package, problem)?;
    package.metadata.apply(&package.manifest, problem, source.warnings)?;
    domjudge::apply(source, &package, problem)?;
    let has_graders = package.metadata.version == Version::Legacy || data.has_grader_settings();
    match (package.metadata.scored, has_graders) {
        (true, true) => graded::score(&package, &data, problem)?,
        (true, false) => subtasks::score(&package, &data, problem)?,
        (false, true) => {
            graded::score(&package, &data, problem)?;
            pass_or_fail(problem);
        }
        (false, false) => pass_or_fail(problem),
    }
    if package.metadata.takes_answers {
        answers::take_answers(problem);
    }
    package.manifest.states(problem, &["points"]);
    if !is_domjudge {
        problem.assembly.flags = programs::flags();
    }
    problem.solvers = submissions::find(&package, problem, source.warnings)?;
    generators::match_solutions(problem);
    problem.origin.layout = match (package.metadata.version, is_domjudge) {
        (Version::Legacy, false) => "Kattis legacy",
        (Version::Legacy, true) => "Kattis legacy (DOMjudge)",
        (Version::Current, false) => "Kattis 2025-09",
        (Version::Current, true) => "Kattis 2025-09 (DOMjudge)",
    };
    Ok(())
}

/// Scores 100 or 0. The package's own groups stay only where they can forgive a failed case.
fn pass_or_fail(problem: &mut Problem) {
    if problem.groups.iter().all(|group| group.passes_when == PassRule::All && !group.ignored) {
        problem.groups.clear();
        problem.cases.iter_mut().for_each(|case| case.worth.group = None);
    }
    problem.max_score = Points(100.0);
    for case in &mut problem.cases {
        case.worth.group.get_or_insert_with(|| WHOLE.to_owned());
        (case.worth.points, case.worth.reject_points) = (problem.max_score, None);
    }
    for group in &mut problem.groups {
        group.parent.get_or_insert_with(|| WHOLE.to_owned());
        (group.points, group.scoring) = (Points(0.0), Scoring::Sum);
    }
    if !problem.groups.is_empty() {
        problem.cases.iter_mut().for_each(|case| case.worth.points = Points(0.0));
    }
    let whole = Group { name: WHOLE.to_owned(), points: problem.max_score, scoring: Scoring::All, ..Group::default() };
    problem.groups.insert(0, whole);
}
