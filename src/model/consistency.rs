//! What results read from a file have to satisfy, beyond their shape, before anything relies on them.

use super::{Results, Shard, ShardPart, SubmissionResult};

impl Results {
    /// The first way in which these results disagree with themselves.
    pub fn contradiction(&self) -> Option<String> {
        if let Some(notes) = &self.shard {
            let Shard { index, count } = notes.shard;
            if !(1..=count).contains(&index) || count > Shard::MOST {
                return Some(format!("there is no shard {}", notes.shard));
            }
            if notes.parts.len() != self.submissions.len() {
                return Some(format!("shard {} does not hold the submissions that it lists", notes.shard));
            }
        }
        let part = |place: usize| self.shard.as_ref().map(|notes| &notes.parts[place]);
        self.submissions.iter().enumerate().find_map(|(place, work)| self.misfit(work, part(place)))
    }

    /// A submission has no cases, or its problem's in their order: all of them, or those of its part.
    fn misfit(&self, work: &SubmissionResult, part: Option<&ShardPart>) -> Option<String> {
        let Some(problem) = self.problem(&work.problem) else {
            return Some(format!("{} is for the problem {}, which is not listed", work.name, work.problem));
        };
        let due = problem.cases.get(part.map_or(0..problem.cases.len(), |part| part.cases.clone()));
        let names = work.cases.iter().map(|case| &case.name);
        let fits = due.is_some_and(|due| work.cases.is_empty() || names.eq(due.iter().map(|case| &case.name)));
        (!fits).then(|| format!("the cases of {} are not those of {}", work.name, problem.name))
    }
}
