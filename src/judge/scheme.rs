//! Adds up case results to a submission's verdict and score.

use std::collections::HashMap;

use crate::explain;
use crate::model::{CaseResult, Group, GroupResult, PassRule, Points, Scoring, SubmissionResult, Verdict, Worth};

/// A problem's groups as a tree, with names resolved.
pub struct Scheme {
    pub(super) groups: Vec<Node>,
    /// For each case: its group, and what it is worth.
    pub(super) cases: Vec<(Option<usize>, Points)>,
    /// What belongs to no group.
    top: Vec<Member>,
}

pub(super) struct Node {
    pub group: Group,
    pub parent: Option<usize>,
    pub requires: Vec<usize>,
    /// In case order.
    members: Vec<Member>,
}

#[derive(Clone, Copy, PartialEq)]
enum Member {
    Case(usize),
    Group(usize),
}

#[derive(Clone, Copy)]
struct Tally {
    passed: bool,
    score: Points,
    most: Points,
}

impl Scheme {
    /// A group's parent comes before it.
    pub fn new<'a>(groups: &[Group], cases: impl Iterator<Item = &'a Worth>) -> Self {
        let places: HashMap<&str, usize> =
            groups.iter().enumerate().map(|(index, group)| (group.name.as_str(), index)).collect();
        let place = |name: &String| places.get(name.as_str()).copied();
        let node = |(index, group): (usize, &Group)| Node {
            group: group.clone(),
            parent: group.parent.as_ref().and_then(place).filter(|&parent| parent < index),
            requires: group.requires.iter().filter_map(place).collect(),
            members: Vec::new(),
        };
        let cases = cases.map(|worth| (worth.group.as_ref().and_then(place), worth.points)).collect();
        let mut scheme = Self { groups: groups.iter().enumerate().map(node).collect(), cases, top: Vec::new() };
        for case in 0..scheme.cases.len() {
            let (mut member, mut holder) = (Member::Case(case), scheme.cases[case].0);
            // A group joins its parent with its first case.
            loop {
                let Some(group) = holder else { break scheme.top.push(member) };
                scheme.groups[group].members.push(member);
                if scheme.groups[group].members.len() > 1 {
                    break;
                }
                (member, holder) = (Member::Group(group), scheme.groups[group].parent);
            }
        }
        scheme
    }

    /// The groups that hold a case, innermost first.
    pub(super) fn around(&self, case: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(self.cases[case].0, |&group| self.groups[group].parent)
    }

    /// Sets the verdict, the score and the groups from the cases. A skipped case without a score is unfinished work.
    pub fn conclude(&self, submission: &mut SubmissionResult) {
        explain::of_all_cases(&mut submission.cases);
        let cases = &submission.cases;
        let unfinished = cases.iter().any(|case| case.score.is_none());
        let unjudged =
            [Verdict::Je, Verdict::Review].iter().find_map(|open| cases.iter().find(|case| case.verdict == *open));
        let decisive = unjudged.or_else(|| submission.failures().next());
        let verdict = decisive.map_or(if unfinished { Verdict::Skip } else { Verdict::Ac }, |case| case.verdict);
        submission.message = unjudged.and_then(|case| case.message.clone());
        submission.verdict = verdict;
        (submission.score, submission.groups) = (None, Vec::new());
        if !unfinished {
            let (score, groups) = self.score(&submission.cases);
            (submission.score, submission.groups) = (Some(score), groups);
        }
    }

    fn score(&self, cases: &[CaseResult]) -> (Points, Vec<GroupResult>) {
        let barred = self.barred(cases);
        let mut tallies = vec![Tally { passed: true, score: Points(0.0), most: Points(0.0) }; self.groups.len()];
        let of_member = |tallies: &[Tally], member: &Member| match *member {
            Member::Case(case) => Some(Tally {
                passed: cases[case].verdict == Verdict::Ac,
                score: cases[case].score.unwrap_or_default(),
                most: self.cases[case].1,
            }),
            Member::Group(group) => Some(tallies[group]).filter(|_| !self.groups[group].group.ignored),
        };
        for (index, node) in self.groups.iter().enumerate().rev() {
            let members: Vec<Tally> = node.members.iter().filter_map(|member| of_member(&tallies, member)).collect();
            let nothing = Tally { passed: false, score: Points(0.0), most: node.group.points };
            tallies[index] = if barred[index] { nothing } else { tally(&node.group, members) };
        }
        let total = self.top.iter().filter_map(|member| of_member(&tallies, member)).map(|tally| tally.score).sum();
        let result = |(node, tally): (&Node, &Tally)| GroupResult {
            name: node.group.name.clone(),
            passed: tally.passed,
            score: tally.score,
            max_score: tally.most,
        };
        (without_dust(total), self.groups.iter().zip(&tallies).map(result).collect())
    }

    /// For each group: whether a group that it requires, directly or not, has a case that did not pass.
    fn barred(&self, cases: &[CaseResult]) -> Vec<bool> {
        let (mut flawed, mut barred) = (vec![false; self.groups.len()], vec![false; self.groups.len()]);
        let failed = cases.iter().enumerate().filter(|(_, case)| case.verdict != Verdict::Ac);
        failed.flat_map(|(case, _)| self.around(case)).for_each(|group| flawed[group] = true);
        while let Some(group) = (0..barred.len())
            .find(|&group| !barred[group] && self.groups[group].requires.iter().any(|&required| flawed[required]))
        {
            (barred[group], flawed[group]) = (true, true);
        }
        barred
    }
}

fn tally(group: &Group, mut members: Vec<Tally>) -> Tally {
    if let Some(failure) = members.iter().position(|member| !member.passed).filter(|_| group.stop_at_failure) {
        members.truncate(failure + 1);
    }
    let all_passed = members.iter().all(|member| member.passed);
    let scores = members.iter().map(|member| member.score.0);
    let shares = members.iter().map(|member| if member.most.0 > 0.0 { member.score.0 / member.most.0 } else { 0.0 });
    let score = match group.scoring {
        _ if members.is_empty() => 0.0,
        Scoring::Sum => scores.sum(),
        Scoring::All if all_passed => group.points.0,
        Scoring::All => 0.0,
        Scoring::Min => scores.fold(f64::INFINITY, f64::min),
        Scoring::Max => scores.fold(f64::NEG_INFINITY, f64::max),
        Scoring::Average => scores.sum::<f64>() / members.len() as f64,
        Scoring::Product => group.points.0 * shares.product::<f64>(),
    };
    let passed = match group.passes_when {
        PassRule::All => all_passed,
        PassRule::Any => all_passed || members.iter().any(|member| member.passed),
        PassRule::Always => true,
    };
    Tally { passed, score: without_dust(Points(score)), most: group.points }
}

/// Thirty-five shares of 100 have to add up to 100, and not to a hair less.
fn without_dust(score: Points) -> Points {
    Some(Points((score.0 * 1e4).round() / 1e4 + 0.0)).filter(|round| (round.0 - score.0).abs() < 1e-9).unwrap_or(score)
}
