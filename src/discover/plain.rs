//! Our own layout and plain folders: inputs and answers, paired by name.

use std::path::{Path, PathBuf};

use super::folder::ProblemFolder;
use super::naming::{self, Naming, Side};
use super::scoring;
use crate::files::{paths, settings, text};
use crate::model::{Case, Content, Error, Group, Points, Problem, Result, Scoring, listed};

/// The layout of a folder that has no marker file and follows no other judge's naming.
pub const NAME: &str = "plain";

pub fn load(source: &mut ProblemFolder<'_>, problem: &mut Problem) -> Result<()> {
    settings::refuse_misnamed(&source.folder.join("problem.toml"), &source.files)?;
    let mut case_files = naming::case_files(source.folder, &source.files);
    // Beside other cases, input.txt and output.txt are what is left of trying a program by hand.
    if case_files.iter().any(|(_, case_file)| case_file.side == Side::Input && case_file.naming != Naming::Swea) {
        case_files.retain(|(_, case_file)| case_file.naming != Naming::Swea);
    }
    let mut namings =
        case_files.iter().filter(|(_, case_file)| case_file.side == Side::Input).map(|(_, case_file)| case_file.naming);
    let naming = namings.next().filter(|first| namings.all(|other| other == *first)).unwrap_or(Naming::Extension);
    let mut files: Vec<(String, Side, PathBuf)> = case_files
        .into_iter()
        .map(|(path, case_file)| {
            (
                paths::readable(paths::below(case_file.folder, source.folder).join(case_file.name)),
                case_file.side,
                path.to_owned(),
            )
        })
        .collect();
    let folded = |name: &str| name.bytes().map(|byte| byte.to_ascii_lowercase()).collect::<Vec<_>>();
    files.sort_by_cached_key(|(name, side, _)| (folded(name), *side));

    let mut orphans = Vec::new();
    for alike in files.chunk_by(|a, b| a.0.eq_ignore_ascii_case(&b.0)) {
        let (inputs, answers) = alike.split_at(alike.partition_point(|(_, side, _)| *side == Side::Input));
        for (index, (name, _, input)) in inputs.iter().enumerate() {
            if let Some((_, _, twin)) = inputs[..index].iter().find(|(other, ..)| other == name) {
                return Err(Error::at(input, format!("is a second input for the case of {}", twin.display()))
                    .fix("rename or remove one"));
            }
            // Letter case counts only where it is all that tells two inputs apart.
            let own: Vec<&Path> = answers
                .iter()
                .filter(|(other, ..)| inputs.len() == 1 || other == name)
                .map(|(.., path)| path.as_path())
                .collect();
            let answer = one_answer(&own, source.warnings)?;
            problem.cases.push(Case {
                name: name.as_str().into(),
                input: input.clone(),
                answer,
                public: is_sample(name) || (naming == Naming::AtCoder && names_a_sample(name)),
                ..Case::default()
            });
        }
        if inputs.is_empty() {
            orphans.extend(
                answers
                    .iter()
                    .map(|(.., path)| path)
                    .filter(|path| !path.ends_with("a.out") && !source.declared_answers.contains(path))
                    .map(paths::readable),
            );
        }
    }
    if !orphans.is_empty() {
        source.warnings.push(format!("{}: an answer with no input, and so not used", listed(orphans, 5)));
    }
    problem.cases.sort_by(|a, b| paths::natural_order(&a.name, &b.name));
    scoring::share_equally(problem);
    if naming == Naming::Coci {
        group_by_subtask(problem);
    }
    if problem.origin.layout == NAME {
        problem.origin.layout = layout_name(naming, problem);
    }
    Ok(())
}

fn layout_name(naming: Naming, problem: &Problem) -> &'static str {
    let is_download =
        |case: &Case| case.input.ends_with("sample-1.in") && paths::absolute(&case.input).ends_with("test/sample-1.in");
    match naming {
        Naming::Extension if problem.cases.iter().any(is_download) => "online-judge-tools",
        Naming::Extension | Naming::Prefix | Naming::Inp => NAME,
        Naming::AtCoder => "AtCoder",
        Naming::HackerRank => "HackerRank",
        Naming::Usaco => "USACO",
        Naming::Coci => "COCI",
        Naming::Swea => "SWEA",
    }
}

/// The files do not state points, so the subtasks share them equally, each all or nothing. Samples score nothing.
fn group_by_subtask(problem: &mut Problem) {
    if problem.cases.iter().all(|case| case.public) {
        return;
    }
    problem.cases.sort_by_key(|case| !case.public);
    for case in &mut problem.cases {
        let has_letters = case.name.ends_with(|last: char| last.is_ascii_lowercase());
        let name =
            case.name.rsplit_once('/').filter(|_| has_letters || case.public).map_or(&*case.name, |(group, _)| group);
        if problem.groups.iter().rev().all(|group| group.name != name) {
            let scoring = if case.public { Scoring::Sum } else { Scoring::All };
            problem.groups.push(Group { name: name.to_owned(), scoring, ..Group::default() });
        }
        case.worth.group = Some(name.to_owned());
    }
    let subtasks: Vec<_> = problem.groups.iter_mut().filter(|group| group.scoring == Scoring::All).collect();
    let share = Points(problem.max_score.0 / subtasks.len() as f64);
    subtasks.into_iter().for_each(|group| group.points = share);
    scoring::share_within_groups(problem);
}

/// AtCoder numbers its samples in many ways, such as `00_sample_01` and `subtask0-example1`.
fn names_a_sample(name: &str) -> bool {
    name.to_ascii_lowercase()
        .split(|letter: char| !letter.is_ascii_alphabetic())
        .any(|word| ["sample", "example"].contains(&word))
}

/// Whether a case's name starts with `sample` or `example`, past any folder that all cases are in.
pub fn is_sample(name: &str) -> bool {
    let starts = |part: &str, word: &str| part.get(..word.len()).is_some_and(|start| start.eq_ignore_ascii_case(word));
    let mut parts = name.split('/').skip_while(|part| ["test", "tests", "data"].contains(part));
    parts.next().is_some_and(|part| starts(part, "sample") || starts(part, "example"))
}

fn one_answer(answers: &[&Path], warnings: &mut Vec<String>) -> Result<Option<PathBuf>> {
    let Some((&first, others)) = answers.split_first() else { return Ok(None) };
    let hash = |path| text::hash_of(path, Content::Text);
    for other in others {
        if hash(first)? != hash(other)? {
            let cause = format!("differs from {}, which answers the same input", other.display());
            return Err(Error::at(first, cause).fix("remove the wrong one"));
        }
        warnings.push(format!("{} and {} are two answers to one input; they agree", first.display(), other.display()));
    }
    Ok(Some(first.to_owned()))
}
