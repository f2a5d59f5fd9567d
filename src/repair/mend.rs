//! From a failing program to its fix, as the results have it.

use super::budget::Budget;
use super::search::Search;
use super::slips::slip_of;
use super::subject::Subject;
use super::trials::Trials;
use super::workshop::{LARGEST_GUIDE, Workshop};
use crate::judge::Worker;
use crate::judge::spec::Mode;
use crate::model::{Error, Fix, LineEdit, Place, Program, Result, SubmissionResult, Unfixed, Verdict};
use crate::sandbox::interrupt;

/// So many failing cases, other cases and generated inputs steer a search.
const GUIDES: [usize; 3] = [10, 8, 14];

impl Workshop<'_> {
    /// `judged` is how the program has fared on the cases.
    pub fn mend(
        &self,
        program: &Program,
        judged: &SubmissionResult,
        worker: &mut Worker,
    ) -> Result<Result<Fix, Unfixed>> {
        let Some(subject) = Subject::of(program, &self.problem.assembly, self.preparation.builder)? else {
            return Ok(Err(Unfixed::Language));
        };
        let (budget, time) =
            (Budget::default(), judged.time_limit_ms.ok_or_else(|| Error::new("there is no time limit"))?);
        let mut trials = Trials::new(self, &subject, worker, &budget, time);
        let verdict = |index: usize| judged.cases.get(index).map_or(Verdict::Skip, |case| case.verdict);
        let mut order =
            Vec::from_iter((0..self.cases.len()).filter(|&index| !matches!(self.cases[index].run.mode, Mode::Test(_))));
        order.retain(|&index| self.cases[index].run.input.size <= LARGEST_GUIDE && verdict(index) != Verdict::Skip);
        order.sort_by_key(|&index| (verdict(index) == Verdict::Tle, self.cases[index].run.input.size));
        let (failing, passing): (Vec<usize>, Vec<usize>) =
            order.into_iter().partition(|&index| verdict(index) != Verdict::Ac);
        let (mut guides, mut suspects) = (Vec::new(), Vec::new());
        for index in failing.into_iter().take(GUIDES[0]).chain(passing.into_iter().take(GUIDES[1])) {
            let test = trials.add(self.cases[index].clone(), None, self.steps[index])?;
            trials.tests[test].ends = verdict(index) != Verdict::Tle;
            guides.push(test);
            suspects.extend((verdict(index) != Verdict::Ac).then_some(test));
        }
        for index in 0..GUIDES[2] {
            guides.extend(trials.sample(index)?);
        }
        let found = Search::new(&subject, trials, guides, suspects).run()?;
        let Some((patch, checked_inputs)) = found else {
            let is_cut_short = interrupt::requested() || budget.is_forfeit();
            return if is_cut_short {
                Err(Error::new("the process that ran its variants kept ending"))
            } else {
                Ok(Err(Unfixed::NotFound))
            };
        };
        let (patch, own) = (patch.apart(&subject.trees()), subject.staging.own_files());
        let edit = |hunk: &super::patch::Hunk<'_>| {
            let source = &subject.files[hunk.file];
            let (Place { file, cell, line }, (kind, change)) =
                (own.place(&source.known, hunk.line), slip_of(&source.document, &patch, hunk));
            LineEdit { file, cell, line, before: hunk.before.join("\n"), after: hunk.after.join("\n"), kind, change }
        };
        Ok(Ok(Fix { edits: patch.hunks(&subject.trees()).iter().map(edit).collect(), checked_inputs }))
    }
}
