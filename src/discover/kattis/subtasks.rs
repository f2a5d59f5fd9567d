//! 2025-09 scoring: `secret`, and perhaps one level of groups in it.

use super::cases::{Data, Setting, outwards};
use super::package::Package;
use crate::model::{Error, Group, Points, Problem, Result, ScoreFiles, Scoring, Worth};

const SAMPLE: &str = "sample";
const SECRET: &str = "secret";

pub fn score(package: &Package<'_>, data: &Data, problem: &mut Problem) -> Result<()> {
    if let Some(sheet) = data.sheets.iter().find(|(name, _)| name.matches('/').count() > 1).map(|(_, sheet)| sheet) {
        return Err(
            Error::at(&sheet.path, "groups do not nest in this format").fix("move the folder up into data/secret")
        );
    }
    let home = |case: &str| {
        let is_group = |folder: &&str| folder.starts_with("secret/") && data.sheets.contains_key(*folder);
        let outer = if case.starts_with("sample/") { SAMPLE } else { SECRET };
        outwards(case).skip(1).find(is_group).unwrap_or(outer).to_owned()
    };
    let homes: Vec<String> = problem.cases.iter().map(|case| home(&case.name)).collect();
    let mut inner: Vec<&str> = homes.iter().map(String::as_str).filter(|name| name.contains('/')).collect();
    inner.dedup();
    if !inner.is_empty() && homes.iter().any(|home| home == SECRET) {
        let fix = "move every case into a folder with a test_group.yaml";
        return Err(package.manifest.error("data/secret holds both groups and other cases").fix(fix));
    }
    if homes.iter().any(|home| home == SAMPLE) {
        problem.groups.push(Group { name: SAMPLE.to_owned(), ignored: true, ..Group::default() });
    }

    let has_validator = problem.has_judges();
    let mut secret_bound = None;
    for name in std::iter::once(SECRET).chain(inner.iter().copied()) {
        let (group, bound) = group(package, data, name, &problem.groups)?;
        let count = homes.iter().filter(|home| *home == name).count();
        if name == SECRET {
            secret_bound = bound;
        }
        if bound.is_none() && (secret_bound.is_some() || group.scoring == Scoring::All || !has_validator) {
            return Err(package
                .manifest
                .error(format!("{name} needs a `max_score`"))
                .fix("set it in its test_group.yaml"));
        }
        let files = match (group.scoring, bound) {
            (Scoring::All, _) => ScoreFiles::Forbidden,
            (_, Some(_)) => ScoreFiles::Bounded,
            (_, None) => ScoreFiles::Unbounded,
        };
        let shares = if group.scoring == Scoring::Sum { count } else { 1 };
        for (case, _) in problem.cases.iter_mut().zip(&homes).filter(|(_, home)| *home == name) {
            case.worth.points = Points(group.points.0 / shares as f64);
            case.particulars.get_or_insert_default().score_files = Some(files);
        }
        problem.groups.push(group);
    }
    for (case, home) in problem.cases.iter_mut().zip(homes) {
        if home == SAMPLE {
            case.particulars.get_or_insert_default().score_files = Some(ScoreFiles::Ignored);
        }
        case.worth = Worth { group: Some(home), ..case.worth };
    }
    problem.max_score = secret_bound.unwrap_or_default();

    let total: Points = problem.groups.iter().filter(|group| group.parent.is_some()).map(|group| group.points).sum();
    let sums = problem.groups.iter().any(|group| group.name == SECRET && group.scoring == Scoring::Sum);
    match secret_bound.filter(|bound| sums && !bound.reaches(total)) {
        Some(bound) => Err(package
            .manifest
            .error(format!("the groups are worth {total}, but data/secret only {bound}"))
            .fix("set `max_score` in data/secret/test_group.yaml")),
        None => Ok(()),
    }
}

/// A group, and the bound on its score if it has one.
fn group(package: &Package<'_>, data: &Data, name: &str, earlier: &[Group]) -> Result<(Group, Option<Points>)> {
    if data.own(name, "static_validation_score").is_some() {
        return Err(package.manifest.unsupported("a static validator"));
    }
    // A draft of the format kept both settings in a map, `scoring`.
    let drafted = |key| {
        let scoring = data.own(name, "scoring")?;
        Some(Setting { key, value: scoring.value.get(key)?, ..scoring })
    };
    let is_secret = name == SECRET;
    let scoring = match data.own(name, "score_aggregation").or_else(|| drafted("aggregation")) {
        Some(rule) => rule.choice(&[("pass-fail", Scoring::All), ("sum", Scoring::Sum), ("min", Scoring::Min)])?,
        None if is_secret => Scoring::Sum,
        None => Scoring::All,
    };
    if drafted("score").is_some() && scoring == Scoring::Sum {
        // The drafts disagree on whether that is each case's score or the group's.
        return Err(package.manifest.unsupported(format!("the draft key `scoring.score` under `sum`, in {name},")));
    }
    let bound = match data.own(name, "max_score").or_else(|| drafted("score")) {
        Some(most) if most.value.text() == Some("unbounded") => None,
        Some(most) => Some(Points(most.points()?)),
        None => is_secret.then_some(Points(100.0)),
    };
    let mut requires = Vec::new();
    if let Some(setting) = data.own(name, "require_pass").or_else(|| drafted("require_pass")) {
        for required in setting.value.words() {
            if required != SECRET && earlier.iter().any(|group| group.name == required) {
                requires.push(required);
            } else if required != SAMPLE {
                return Err(setting.error(format!("names `{required}`, which is not an earlier group")));
            }
        }
    }
    let (parent, points) = ((!is_secret).then(|| SECRET.to_owned()), bound.unwrap_or_default());
    Ok((Group { name: name.to_owned(), points, scoring, requires, parent, ..Group::default() }, bound))
}
