//! Makes sure that a reference gives the same answer again, before that answer fails anybody.

use std::time::{Duration, Instant};

use crate::judge::{self, Detail, TestSpec, Worker};
use crate::language::Staging;
use crate::model::{Error, Result, Verdict};

/// A coin is caught in all but one of 4,096 tries.
const RUNS_IF_RANDOM: usize = 12;
const RANDOM: [&str; 4] = ["rand", "shuffle", "uuid", "secrets"];
const CLOCK: [&str; 6] = ["time(", "time.", "clock", "now(", "currenttime", "date"];
/// A generator that is seeded with the time gives the same numbers for this long.
const CLOCK_STEP: Duration = Duration::from_secs(1);

/// `spec` holds the reference's earlier output as its answer, which was at hand by `answered`. The words of its
/// `sources` only decide how hard it is tried.
pub(super) fn check(
    name: &str,
    sources: &Staging,
    spec: &TestSpec<'_>,
    answered: Instant,
    worker: &mut Worker,
) -> Result<()> {
    let text = sources.files.keys().map(|file| sources.text(file).to_lowercase()).collect::<String>();
    let mentions = |words: &[&str]| words.iter().any(|word| text.contains(word));
    let is_random = mentions(&RANDOM);
    if is_random && mentions(&CLOCK) {
        std::thread::sleep(CLOCK_STEP.saturating_sub(answered.elapsed()));
    }
    for _ in 0..if is_random { RUNS_IF_RANDOM } else { 1 } {
        let result = judge::judge(worker, spec, Detail::Verdict).result;
        let how = result.message.as_deref().unwrap_or(result.verdict.meaning());
        match result.verdict {
            Verdict::Wa | Verdict::Re => {
                let cause = format!("the output of the reference {name} changes from run to run on {}", result.name);
                let fix = "make it give one answer, or add a checker that accepts every right one";
                return Err(Error::new(format!("{cause} ({how})")).fix(fix));
            }
            Verdict::Je => return Err(Error::new(format!("cannot run the reference {name} again: {how}"))),
            _ => {}
        }
    }
    Ok(())
}
