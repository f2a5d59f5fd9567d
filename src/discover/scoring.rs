//! Gives each case its place in the scoring.

use serde::Deserialize;

use crate::model::{Error, Group, Points, Problem, Result, Scoring, Visibility, Worth, closest, listed};

/// A `[[group]]` of problem.toml.
#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct GroupTable {
    /// The subfolder that holds its cases, or the name of a suite.
    name: String,
    /// What the group is worth. Only `sample` and a suite that has its own can do without.
    points: Option<f64>,
    /// With `"sum"`, each case earns its share. With `"all"`, every case has to pass. With `"min"`, the worst case
    /// decides. Default: `"sum"`.
    scoring: Option<Rule>,
    /// When Gradescope shows its cases: `"visible"`, `"after_due_date"`, `"after_published"` or `"hidden"`. Default:
    /// `"visible"` for public cases, else `"after_published"`.
    visibility: Option<Visibility>,
    /// The groups that have to pass before this one earns anything.
    #[serde(default)]
    requires: Vec<String>,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
enum Rule {
    Sum,
    All,
    Min,
}

/// All cases share the problem's points equally.
pub fn share_equally(problem: &mut Problem) {
    let points = Points(problem.max_score.0 / problem.cases.len() as f64);
    problem.groups.clear();
    problem.cases.iter_mut().for_each(|case| case.worth = Worth { points, ..Worth::default() });
}

/// The problem scores only if every case passes. They make up one group of this name.
pub fn all_or_nothing(problem: &mut Problem, name: &str) {
    problem.cases.iter_mut().for_each(|case| case.worth.group = Some(name.to_owned()));
    let (name, points) = (name.to_owned(), problem.max_score);
    problem.groups = vec![Group { name, points, scoring: Scoring::All, ..Group::default() }];
    share_within_groups(problem);
}

/// Multiplies everything so that the maximum is `points`.
pub fn rescale(problem: &mut Problem, points: Points) {
    let factor = if problem.max_score.0 > 0.0 { points.0 / problem.max_score.0 } else { 0.0 };
    let cases = problem
        .cases
        .iter_mut()
        .flat_map(|case| [Some(&mut case.worth.points), case.worth.reject_points.as_mut()])
        .flatten();
    cases.chain(problem.groups.iter_mut().map(|group| &mut group.points)).for_each(|points| points.0 *= factor);
    problem.max_score = points;
}

/// Gives the cases of each group their part of its points: all of them where the least counts, else an equal share.
pub fn share_within_groups(problem: &mut Problem) {
    for group in &problem.groups {
        let mut members: Vec<_> =
            problem.cases.iter_mut().filter(|case| case.worth.group.as_ref() == Some(&group.name)).collect();
        let shares = if matches!(group.scoring, Scoring::Sum | Scoring::All) { members.len() } else { 1 };
        members.iter_mut().for_each(|case| case.worth.points = Points(group.points.0 / shares as f64));
    }
}

/// Scores by the declared groups. Cases run group by group, each group after those that it requires.
pub fn declare(problem: &mut Problem, tables: &[GroupTable], total: Option<Points>) -> Result<()> {
    let mut tables = tables.to_vec();
    for suite in &problem.suites {
        let (name, points) = (suite.name.clone(), suite.points.map(|points| points.0));
        match tables.iter_mut().find(|table| table.name.trim_matches('/') == name) {
            Some(table) if table.points.zip(points).is_some_and(|(own, suites)| own != suites) => {
                return Err(
                    Error::new(format!("the group and the suite {name} state different `points`")).fix("remove one")
                );
            }
            Some(table) => table.points = table.points.or(points),
            None => tables.push(GroupTable { name, points, scoring: None, visibility: None, requires: Vec::new() }),
        }
    }
    let mut groups: Vec<Group> = tables.iter().map(group_of).collect::<Result<_>>()?;
    let holder = |groups: &[Group], case: &str| {
        let holds = |group: &&Group| case.strip_prefix(&group.name).is_some_and(|rest| rest.starts_with('/'));
        groups.iter().filter(holds).max_by_key(|group| group.name.len()).map(|group| group.name.clone())
    };
    for sample in ["samples", "sample"] {
        let undeclared = |case: &str| case.starts_with(&format!("{sample}/")) && holder(&groups, case).is_none();
        if problem.cases.iter().any(|case| undeclared(&case.name)) {
            groups.insert(0, Group { name: sample.to_owned(), ..Group::default() });
        }
    }
    for case in &mut problem.cases {
        let homeless = || {
            Error::new(format!("the case {} is in no [[group]]", case.name))
                .fix("declare its folder as a group, or move it into one")
        };
        case.worth = Worth { group: Some(holder(&groups, &case.name).ok_or_else(homeless)?), ..Worth::default() };
    }
    for (index, group) in groups.iter().enumerate() {
        if groups[..index].iter().any(|other| other.name == group.name) {
            return Err(Error::new(format!("the group {} is declared twice", group.name)).fix("remove one"));
        }
        if !problem.cases.iter().any(|case| case.worth.group.as_ref() == Some(&group.name)) {
            return Err(Error::new(format!("the group {} has no cases", group.name))
                .fix("put cases in a folder of that name, or remove the group"));
        }
    }
    problem.max_score = groups.iter().map(|group| group.points).sum();
    if let Some(total) = total.filter(|total| !total.same_as(problem.max_score)) {
        let cause = format!("`points` is {total}, but the groups add up to {}", problem.max_score);
        return Err(Error::new(cause).fix("remove `points`, or make them agree"));
    }
    problem.groups = after_requirements(groups)?;
    problem
        .cases
        .sort_by_key(|case| problem.groups.iter().position(|group| case.worth.group.as_ref() == Some(&group.name)));
    share_within_groups(problem);
    Ok(())
}

fn group_of(table: &GroupTable) -> Result<Group> {
    let name = table.name.trim_matches('/').to_owned();
    let points =
        table.points.or((name == "sample").then_some(0.0)).filter(|points| points.is_finite() && *points >= 0.0);
    let points = points.ok_or_else(|| Error::new(format!("the group {name} needs `points`, a number from 0 up")))?;
    let scoring = match table.scoring {
        None | Some(Rule::Sum) => Scoring::Sum,
        Some(Rule::All) => Scoring::All,
        Some(Rule::Min) => Scoring::Min,
    };
    Ok(Group {
        name,
        points: Points(points),
        scoring,
        requires: table.requires.clone(),
        visibility: table.visibility,
        ..Group::default()
    })
}

/// The groups in their order, except that each comes after those that it requires.
pub fn after_requirements(mut waiting: Vec<Group>) -> Result<Vec<Group>> {
    let names = || waiting.iter().map(|group| group.name.as_str());
    for group in &waiting {
        if let Some(unknown) = group.requires.iter().find(|name| !names().any(|known| known == *name)) {
            let fix = closest(unknown, names()).map_or_else(
                || format!("use one of {}", listed(names(), 10)),
                |meant| format!("did you mean `{meant}`?"),
            );
            return Err(
                Error::new(format!("the group {} requires `{unknown}`, which is no group", group.name)).fix(fix)
            );
        }
    }
    let mut ordered: Vec<Group> = Vec::new();
    while !waiting.is_empty() {
        let ready = |group: &Group| group.requires.iter().all(|name| ordered.iter().any(|done| done.name == *name));
        let Some(next) = waiting.iter().position(ready) else {
            let circle = listed(waiting.iter().map(|group| &group.name), 10);
            return Err(
                Error::new(format!("the groups {circle} require each other in a circle")).fix("remove one requirement")
            );
        };
        ordered.push(waiting.remove(next));
    }
    Ok(ordered)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::model::Case;

    /// A problem with these cases, scored by a list of `[[group]]` tables.
    fn declared(cases: &[&str], groups: &str) -> Result<Problem> {
        let mut problem = Problem::new("p", "p".as_ref(), "plain");
        problem.cases = cases.iter().map(|&name| Case { name: name.into(), ..Case::default() }).collect();
        let tables: Vec<GroupTable> = groups.parse::<toml::Value>().unwrap().try_into().unwrap();
        declare(&mut problem, &tables, None).map(|()| problem)
    }

    fn worths(problem: &Problem) -> String {
        problem.cases.iter().map(|case| format!("{}={} ", case.name, case.worth.points)).collect()
    }

    #[test]
    fn a_case_belongs_to_its_innermost_group_and_runs_after_what_that_requires() {
        let groups = "[{name = 'a', points = 6, requires = ['ab']}, {name = 'a/b', points = 8, scoring = 'min'}, \
            {name = 'ab', points = 1}]";
        let mut problem = declared(&["a/1", "a/2", "a/b/1", "a/b/2", "ab/1", "sample/1"], groups).unwrap();
        assert_eq!(worths(&problem), "sample/1=0 a/b/1=8 a/b/2=8 ab/1=1 a/1=3 a/2=3 ");
        assert_eq!(problem.max_score, Points(15.0));
        rescale(&mut problem, Points(30.0));
        assert_eq!(worths(&problem), "sample/1=0 a/b/1=16 a/b/2=16 ab/1=2 a/1=6 a/2=6 ");
    }

    #[test]
    fn groups_that_make_no_sense_are_refused() {
        for (groups, cause) in [
            ("[{name = 'b', points = 1}]", "in no [[group]]"),
            ("[{name = 'a', points = 1}, {name = 'b', points = 1}]", "has no cases"),
            ("[{name = 'a', points = 1}, {name = 'a/', points = 1}]", "declared twice"),
            ("[{name = 'a', points = -1}]", "from 0 up"),
            ("[{name = 'a', points = nan}]", "from 0 up"),
            ("[{name = 'a', points = 1, requires = ['z']}]", "which is no group"),
            ("[{name = 'a', points = 1, requires = ['a']}]", "in a circle"),
        ] {
            let error = declared(&["a/1"], groups).unwrap_err().to_string();
            assert!(error.contains(cause), "{error}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default()
        })]

        #[test]
        fn every_group_comes_once_and_after_those_that_it_requires(
            order in Just(Vec::from_iter(0..6u8)).prop_shuffle(),
            needs in prop::collection::vec((0..6u8, 0..6u8), 0..9),
        ) {
            let group = |&own: &u8| {
                let required = needs.iter().filter(|&&(group, other)| group == own && other < own);
                let requires = required.map(|(_, other)| other.to_string()).collect();
                Group { name: own.to_string(), requires, ..Group::default() }
            };
            let mut done = Vec::new();
            for group in after_requirements(order.iter().map(group).collect()).unwrap() {
                prop_assert!(group.requires.iter().all(|name| done.contains(name)) && !done.contains(&group.name));
                done.push(group.name);
            }
            prop_assert_eq!(done.len(), 6);
        }
    }
}
