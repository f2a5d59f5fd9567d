//! A fix is one only if an ordinary build of the edited source passes every case, and agrees with the reference.

use super::patch::{Hunk, MOST_EDITS, Patch};
use super::samples::NEEDED;
use super::subject::Subject;
use super::trials::Trials;
use super::workshop::LARGEST_GUIDE;
use crate::judge::spec::Mode;
use crate::judge::{self, Detail, SuiteRuns, TestSpec};
use crate::model::{Assembly, BuildError, Error, Result, Verdict};
use crate::toolchain::TrialBuild;

pub enum Proof {
    /// On so many generated inputs.
    Holds(usize),
    /// With the test that shows it, where that can steer the search.
    Fails(Option<usize>),
}

/// The hunks of a patch, unless it is no fix whatever it does.
pub fn admissible<'p>(subject: &Subject<'_>, trials: &Trials<'_>, patch: &'p Patch) -> Option<Vec<Hunk<'p>>> {
    let hunks = patch.hunks(&subject.trees());
    // Where every input has one answer, no proof can tell computing it from printing it.
    let answer = trials
        .tests
        .first()
        .map(|test| &test.wanted)
        .filter(|first| trials.tests.iter().all(|test| test.wanted == **first));
    let spells_answer = |hunk: &Hunk<'_>| {
        let [before, after] = [&hunk.before, &hunk.after].map(|lines| lines.join("\n").to_lowercase());
        let answer = String::from_utf8_lossy(answer.map_or(&[][..], Vec::as_slice)).to_lowercase();
        let words =
            Vec::from_iter(answer.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty()));
        let added = words.iter().filter(|word| after.matches(**word).count() > before.matches(**word).count());
        2 * added.count() > words.len()
    };
    let is_fix = (1..=MOST_EDITS).contains(&hunks.len())
        && hunks.iter().all(|hunk| subject.may_change(hunk) && !spells_answer(hunk))
        && !subject.is_rewritten_by(&hunks, trials.workshop.shortest_solver);
    is_fix.then_some(hunks)
}

/// Nothing, if it does not compile.
pub fn build(
    subject: &Subject<'_>,
    trials: &mut Trials<'_>,
    assembly: &Assembly,
    hunks: &[Hunk<'_>],
) -> Result<Option<TrialBuild>> {
    trials.budget.charge(subject.mending.costs.build / 2);
    let staging = subject.staged_with(assembly, hunks);
    match staging.and_then(|staging| subject.builder.build_for_trial(&staging, &mut trials.worker.runner)) {
        Err(BuildError::Compile(_)) => Ok(None),
        built => built.map(Some).map_err(|error| error.to_error()),
    }
}

/// `suspects` are the tests that the program failed, which a wrong fix is likeliest to fail too.
pub fn prove(subject: &Subject<'_>, trials: &mut Trials<'_>, patch: &Patch, suspects: &[usize]) -> Result<Proof> {
    let (workshop, limits) = (trials.workshop, trials.limits);
    let Some(hunks) = admissible(subject, trials, patch) else { return Ok(Proof::Fails(None)) };
    let Some(built) = build(subject, trials, &workshop.problem.assembly, &hunks)? else {
        return Ok(Proof::Fails(None));
    };
    let program = &built.runnable;
    let first = suspects.iter().take(if subject.mending.starts_slowly() { 1 } else { 6 });
    if let Some(&test) = first.into_iter().find(|&&test| !trials.judge(program, test).0.passes && trials.counts(test)) {
        return Ok(Proof::Fails(Some(test)));
    }
    for (index, case) in workshop.cases.iter().enumerate().filter(|(_, case)| !matches!(case.run.mode, Mode::Test(_))) {
        let (spec, worker) = (TestSpec { build: program, limits, case: case.clone() }, &mut *trials.worker);
        let result = judge::confirm(worker, &spec, Detail::Verdict)
            .unwrap_or_else(|| judge::judge(worker, &spec, Detail::Verdict))
            .result;
        match result.verdict {
            Verdict::Ac => {}
            Verdict::Je => return Err(Error::new(result.message.unwrap_or_default())),
            verdict => {
                trials.budget.charge(if verdict == Verdict::Tle { (limits.time.0 * 1500.0) as u64 } else { 0 });
                let can_guide = verdict != Verdict::Tle && case.run.input.size <= LARGEST_GUIDE;
                let guide = can_guide.then(|| trials.add(case.clone(), None, workshop.steps[index]));
                return Ok(Proof::Fails(guide.transpose()?));
            }
        }
    }
    let checked = match agreement(subject, trials, &hunks, &built)? {
        Proof::Holds(checked) => checked,
        fails => return Ok(fails),
    };
    for (index, suite) in workshop.problem.suites.iter().enumerate().filter(|(_, suite)| suite.submitted.is_empty()) {
        let Some(built) = build(subject, trials, &workshop.problem.assembly.with_suite(suite), &hunks)? else {
            return Ok(Proof::Fails(None));
        };
        let runs = SuiteRuns::default();
        for case in &workshop.cases {
            let spec = TestSpec { build: &built.runnable, limits, case: case.clone() };
            if let Mode::Test(test) = case.run.mode
                && test.suite == index
                && runs.judge(&mut trials.worker.runner, &spec, test, 0, Detail::Verdict)?.result.verdict != Verdict::Ac
            {
                return Ok(Proof::Fails(None));
            }
        }
    }
    Ok(Proof::Holds(checked))
}

fn agreement(subject: &Subject<'_>, trials: &mut Trials<'_>, hunks: &[Hunk<'_>], built: &TrialBuild) -> Result<Proof> {
    // Where a process is dear, one process may confirm the passes. It has no switches, and counts no steps.
    let staging = subject.mending.starts_slowly().then(|| subject.with_driver(subject.edited(hunks))).flatten();
    let shared = staging.and_then(|staging| subject.builder.build_for_trial(&staging, &mut trials.worker.runner).ok());
    let mut bench = shared.as_ref().map(|shared| trials.bench(&shared.runnable)).filter(|bench| bench.has_driver());
    let (mut checked, mut proof) = (0, None);
    for index in 0.. {
        let Some(test) = (checked < NEEDED).then(|| trials.sample(index)).transpose()?.flatten() else { break };
        let is_confirmed = match &mut bench {
            Some(bench) => trials.runs(bench, &[String::new()], &[test], None)?[0].0.passes,
            None => false,
        };
        if is_confirmed || trials.judge(&built.runnable, test).0.passes {
            checked += 1;
        } else if trials.counts(test) {
            proof = Some(Proof::Fails(Some(test)));
            break;
        }
    }
    let is_enough = checked >= NEEDED || (checked > 0 && trials.workshop.samples.are_all());
    Ok(proof.unwrap_or(if is_enough { Proof::Holds(checked) } else { Proof::Fails(None) }))
}

/// The patch without each edit that it does not need.
pub fn reduced(
    subject: &Subject<'_>,
    trials: &mut Trials<'_>,
    found: (Patch, usize),
    suspects: &[usize],
) -> Result<(Patch, usize)> {
    for smaller in found.0.reductions() {
        if let Proof::Holds(checked) = prove(subject, trials, &smaller, suspects)? {
            return reduced(subject, trials, (smaller, checked), suspects);
        }
    }
    Ok(found)
}
