//! Legacy scoring: every folder is a group, under the default grader's flags.

use super::cases::{Data, Setting, outwards, parent};
use super::package::Package;
use crate::model::{Group, PassRule, Points, Problem, Result, ScoreFiles, Scoring, Worth};

fn group_name(folder: &str) -> String {
    if folder.is_empty() { "data" } else { folder }.to_owned()
}

pub fn score(package: &Package<'_>, data: &Data, problem: &mut Problem) -> Result<()> {
    let mut folders: Vec<String> = Vec::new();
    for case in &mut problem.cases {
        let new: Vec<_> = outwards(&case.name).skip(1).filter(|name| !folders.iter().any(|old| old == name)).collect();
        folders.extend(new.into_iter().rev().map(str::to_owned));
        let folder = parent(&case.name).unwrap_or_default();
        let points = |key| data.inherited(folder, key).map(Setting::points).transpose();
        case.worth = Worth {
            group: Some(group_name(folder)),
            points: Points(points("accept_score")?.unwrap_or(1.0)),
            reject_points: points("reject_score")?.filter(|points| *points > 0.0).map(Points),
        };
        if package.metadata.validator_scores {
            let files = if package.metadata.scored { ScoreFiles::Unbounded } else { ScoreFiles::Ignored };
            case.particulars.get_or_insert_default().score_files = Some(files);
        }
    }
    problem.groups = folders.iter().map(|folder| group(package, data, folder)).collect::<Result<_>>()?;
    for (index, folder) in folders.iter().enumerate().rev() {
        problem.groups[index].points = if package.metadata.validator_scores {
            top_of_range(data, folder)?
        } else {
            best(&problem.groups[index], problem)
        };
    }
    problem.max_score = problem.groups.first().map(|root| root.points).unwrap_or_default();
    Ok(())
}

fn group(package: &Package<'_>, data: &Data, folder: &str) -> Result<Group> {
    if data.inherited(folder, "grading").is_some_and(|grading| grading.value.text() != Some("default")) {
        return Err(package.manifest.unsupported("a custom grader"));
    }
    let flags = |folder| data.inherited(folder, "grader_flags");
    let on_reject = data.inherited(folder, "on_reject");
    let mut group = Group {
        name: group_name(folder),
        parent: parent(folder).map(group_name),
        stop_at_failure: on_reject.map_or(Ok(true), |rule| rule.choice(&[("break", true), ("continue", false)]))?,
        ignored: folder == "sample"
            && flags("").is_some_and(|root| root.value.words().iter().any(|flag| flag == "ignore_sample")),
        ..Group::default()
    };
    let Some(flags) = flags(folder) else { return Ok(group) };
    let (mut always, mut any) = (false, false);
    for flag in flags.value.words() {
        match flag.as_str() {
            "sum" => group.scoring = Scoring::Sum,
            "avg" => group.scoring = Scoring::Average,
            "min" => group.scoring = Scoring::Min,
            "max" => group.scoring = Scoring::Max,
            // `no_errors` is an older name of `worst_error`.
            "worst_error" | "no_errors" | "first_error" | "always_accept" => always = flag == "always_accept",
            "accept_if_any_accepted" => any = true,
            "ignore_sample" => {}
            _ => return Err(flags.error(format!("has `{flag}`, which the default grader does not know"))),
        }
    }
    group.passes_when = match (always, any) {
        (true, _) => PassRule::Always,
        (_, true) => PassRule::Any,
        _ => PassRule::All,
    };
    Ok(group)
}

/// What a group scores when every case passes. Its subgroups already have their points.
fn best(group: &Group, problem: &Problem) -> Points {
    let name = Some(&group.name);
    let cases = problem.cases.iter().filter(|case| case.worth.group.as_ref() == name).map(|case| case.worth.points.0);
    let inner = problem.groups.iter().filter(|inner| inner.parent.as_ref() == name && !inner.ignored);
    let members = cases.chain(inner.map(|inner| inner.points.0));
    let best = match group.scoring {
        Scoring::Min => members.reduce(f64::min),
        Scoring::Max => members.reduce(f64::max),
        Scoring::Average => Some(members.clone().sum::<f64>() / members.count().max(1) as f64),
        _ => Some(members.sum()),
    };
    Points(best.unwrap_or(0.0))
}

/// Zero where the range has no top.
fn top_of_range(data: &Data, folder: &str) -> Result<Points> {
    let Some(range) = data.inherited(folder, "range") else { return Ok(Points(0.0)) };
    match range.value.words().iter().map(|word| word.parse::<f64>()).collect::<Vec<_>>()[..] {
        [Ok(_), Ok(top)] => Ok(Points(if top.is_finite() { top.max(0.0) } else { 0.0 })),
        _ => Err(range.error("has to be two numbers")),
    }
}
