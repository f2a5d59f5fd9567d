//! Shares out the points of a problem whose cases or suites state some of their own.

use crate::model::{Case, Error, Group, Points, Problem, Result, Scoring, Worth};

/// In `Origin::settings`, where the groups are declared ones.
pub const DECLARED_GROUPS: &str = "group";

/// Cases without points of their own share what is left of their group's, or of the problem's.
pub fn distribute(problem: &mut Problem) -> Result<()> {
    let Problem { cases, groups, suites, max_score, origin, .. } = problem;
    let is_in = |case: &Case, group: &str| case.worth.group.as_deref() == Some(group);
    if origin.settings.contains_key(DECLARED_GROUPS) {
        return groups.iter().try_for_each(|group| {
            let members: Vec<&mut Case> = cases.iter_mut().filter(|case| is_in(case, &group.name)).collect();
            match group.scoring {
                Scoring::Sum | Scoring::All => {
                    share(members, group.points, Points(0.0), &format!("the group {}", group.name))
                }
                _ if members.iter().any(|case| case.particulars().points.is_some()) => {
                    let cause =
                        format!("the group {} scores by its worst case, so its cases cannot have `points`", group.name);
                    Err(Error::new(cause).fix("remove them, or change its `scoring`"))
                }
                _ => {
                    members.into_iter().for_each(|case| case.worth.points = group.points);
                    Ok(())
                }
            }
        });
    }
    for case in cases.iter_mut() {
        case.worth = Worth { group: case.suite().map(|suite| suites[suite].name.clone()), ..Worth::default() };
    }
    // A framework's weights are points, unless nothing else could make up a total that the teacher has stated.
    let weighed = |index: usize| {
        let tests = cases.iter().filter(|case| case.suite() == Some(index));
        tests
            .map(|case| weight(case).map(|weight| case.particulars().points.unwrap_or(Points(weight))))
            .sum::<Option<Points>>()
    };
    let mut own =
        Vec::from_iter(suites.iter().enumerate().map(|(index, suite)| suite.points.or_else(|| weighed(index))));
    let is_open = |case: &&Case| {
        case.particulars().points.is_none() && case.suite().is_none_or(|suite| suites[suite].points.is_none())
    };
    let open = || cases.iter().filter(is_open);
    if open().next().is_some() && open().all(|case| weight(case).is_some()) {
        if origin.settings.contains_key("points") {
            own = suites.iter().map(|suite| suite.points).collect();
        } else {
            let others = cases.iter().filter(|case| case.suite().is_none_or(|suite| own[suite].is_none()));
            *max_score = others.filter_map(|case| case.particulars().points).chain(own.iter().flatten().copied()).sum();
        }
    }
    let set_aside = own.iter().flatten().copied().sum();
    let sharing = cases.iter_mut().filter(|case| case.suite().is_none_or(|suite| own[suite].is_none()));
    share(sharing.collect(), *max_score, set_aside, "the problem")?;
    groups.clear();
    for (suite, points) in suites.iter().zip(own) {
        let members: Vec<&mut Case> = cases.iter_mut().filter(|case| is_in(case, &suite.name)).collect();
        let points = points.unwrap_or_else(|| members.iter().map(|case| case.worth.points).sum());
        share(members, points, Points(0.0), &format!("the suite {}", suite.name))?;
        groups.push(Group { name: suite.name.clone(), points, ..Group::default() });
    }
    Ok(())
}

/// What its framework gives a test.
fn weight(case: &Case) -> Option<f64> {
    case.particulars().test.as_ref()?.listed().weight
}

/// `set_aside` of the `total` goes to others than these cases.
fn share(mut cases: Vec<&mut Case>, total: Points, set_aside: Points, whose: &str) -> Result<()> {
    let stated: Points = cases.iter().filter_map(|case| case.particulars().points).chain([set_aside]).sum();
    let takers = cases.iter().filter(|case| case.particulars().points.is_none()).count();
    if !total.reaches(stated) {
        let cause = format!("{whose} has {total} points, but its cases and suites state {stated}");
        return Err(Error::new(cause).fix(format!("give it `points = {stated}`, or give them fewer")));
    }
    if takers == 0 && !stated.reaches(total) {
        let cause = format!(
            "{whose} has {total} points, but its cases and suites state only {stated}, and no case takes the rest"
        );
        return Err(Error::new(cause).fix(format!("give it `points = {stated}`, or give them more")));
    }
    let weights =
        cases.iter().filter(|case| case.particulars().points.is_none()).map(|case| weight(case).unwrap_or(1.0));
    let (rest, whole) = ((total.0 - stated.0).max(0.0), weights.sum::<f64>());
    for case in &mut cases {
        let part = if whole > 0.0 { rest / whole * weight(case).unwrap_or(1.0) } else { rest / takers.max(1) as f64 };
        case.worth.points = case.particulars().points.unwrap_or(Points(part));
    }
    Ok(())
}
