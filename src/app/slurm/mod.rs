//! `--slurm`: a job array whose tasks are this same command, each on one shard.

mod folder;
mod identity;
mod queue;

use std::ffi::OsString;

use std::thread::sleep;
use std::time::{Duration, Instant};

use self::folder::Folder;

use self::queue::Queue;
use super::session::Session;
use crate::analyse::merge;
use crate::model::{Error, Result, Results, Shard, Submission, Verdict, Work, counted, listed};
use crate::report::style;
use crate::sandbox::interrupt;

/// The pause between questions to Slurm's controller, which serves a whole site, grows from one to the other.
const PAUSES: (Duration, Duration) = (Duration::from_millis(300), Duration::from_secs(15));
/// How long the controller may stay silent, as it does when it restarts.
const OUTAGE: Duration = Duration::from_secs(120);
/// Slurm ends a task by signalling its processes one by one, so a program may die of that before the grader hears.
const SIGNAL_LAG: Duration = Duration::from_millis(250);

/// All that a task does: judges its shard, and leaves the results in the shared folder.
pub fn serve(session: &Session<'_>, submissions: &[Submission], tasks: usize, folder: &str) -> Result<()> {
    let index = std::env::var("SLURM_ARRAY_TASK_ID").unwrap_or_default();
    let shard: Shard = format!("{index}/{tasks}")
        .parse()
        .map_err(|_| Error::new("--slurm-task is for the tasks that --slurm submits").fix("leave it out"))?;

    // The flag that makes this a task follows the command's name.
    let mut arguments = own_arguments();
    arguments.remove(1);
    let name = identity::of(&arguments, session.workspace, submissions).to_string();
    if name != folder {
        return Err(Error::new("the programs, the cases or ojgrade are not those that the job was submitted with")
            .fix("leave them alone while it runs, and keep them on a file system that the nodes share"));
    }
    // A program or a compiler that Slurm kills looks as if it had failed, and that must never be stored.
    let engine = &session.engine.with_temporary_cache()?;
    let results = Session { engine, ..*session }.judge_shard(submissions, Some(shard), cpus(session))?;
    sleep(SIGNAL_LAG);
    if !interrupt::requested() {
        Folder::named(&name).save(shard.index, &results)?;
    }
    Ok(())
}

/// Has Slurm judge the shards that are not there yet, and merges them all.
pub fn judge(count: usize, session: &Session<'_>, submissions: &[Submission]) -> Result<Results> {
    let mut arguments = own_arguments();
    let name = identity::of(&arguments, session.workspace, submissions).to_string();
    arguments.insert(1, format!("--slurm-task={name}").into());
    let (folder, queue) = (Folder::named(&name), Queue::of(&name)?);
    let _claim = folder.claim()?;

    let see_through = || {
        if !queue.tasks()?.is_empty() {
            style::note("this command's earlier job is still in Slurm's queue; waiting for it");
            wait(&queue, &folder, count)?;
        }
        // Nothing tells whether the files that a shell command uses have changed.
        let knowable = !submissions.iter().any(|submission| matches!(submission.work, Work::Command(_)));
        let kept = |index: &usize| knowable && folder.load(*index).is_some_and(|results| is_sound(&results));
        let left: Vec<usize> = (1..=count).filter(|index| !kept(index)).collect();
        if left.is_empty() || interrupt::requested() {
            return Ok(());
        }
        left.iter().try_for_each(|index| folder.discard(*index))?;
        let job = queue.submit(&left, cpus(session), &folder, &arguments)?;
        style::note(format!("submitted {} of {} as Slurm job {job}", left.len(), counted(count, "shard")));
        wait(&queue, &folder, count)
    };
    let postponed = interrupt::postpone_exit();
    let outcome = see_through();
    if !interrupt::requested() {
        outcome.inspect_err(|_| folder.remove_if_unused())?;
    } else if !interrupt::is_hang_up() {
        // A lost connection is no reason to lose the job too.
        queue.cancel().unwrap_or_else(style::warning);
    }
    drop(postponed);
    collect(&folder, count)
}

/// From the command's name on.
fn own_arguments() -> Vec<OsString> {
    std::env::args_os().skip(1).collect()
}

/// The submitting machine's CPUs say nothing of what a task should ask for.
fn cpus(session: &Session<'_>) -> usize {
    session.options.engine.jobs.unwrap_or(1)
}

fn is_sound(results: &Results) -> bool {
    let cases = results.submissions.iter().flat_map(|submission| &submission.cases).map(|case| case.verdict);
    !results.submissions.iter().map(|submission| submission.verdict).chain(cases).any(|verdict| verdict == Verdict::Je)
}

/// Returns when the job has left the queue, or on an interrupt.
fn wait(queue: &Queue, folder: &Folder, count: usize) -> Result<()> {
    let (mut pause, mut answered, mut shown) = (PAUSES.0, Instant::now(), String::new());
    while !interrupt::requested() {
        match queue.tasks() {
            Ok(tasks) if tasks.is_empty() => break,
            Ok(tasks) => {
                answered = Instant::now();
                let line = format!("{} of {} done; in the queue: {tasks}", folder.delivered(), counted(count, "shard"));
                if line != shown {
                    style::note(&line);
                    shown = line;
                }
            }
            Err(error) if answered.elapsed() > OUTAGE => {
                return Err(error.fix("the job goes on; run the same command again to wait for it"));
            }
            Err(_) => {}
        }
        let asked = Instant::now();
        while asked.elapsed() < pause && !interrupt::requested() {
            sleep(queue::TICK);
        }
        pause = pause.mul_f32(1.1).min(PAUSES.1);
    }
    Ok(())
}

fn collect(folder: &Folder, count: usize) -> Result<Results> {
    folder.refresh();
    let (mut shards, mut lost) = (Vec::new(), Vec::new());
    for index in 1..=count {
        match folder.load(index) {
            Some(results) => shards.push((folder.results(index), results)),
            None => lost.push(format!("shard {index}/{count} (log: {})", folder.log(index).display())),
        }
    }
    let loss = Error::new(format!("Slurm lost or cancelled {}", listed(&lost, 10)))
        .fix("run the same command again, which submits only what is left");
    if shards.is_empty() {
        return Err(loss);
    }
    let settled = lost.is_empty() && shards.iter().all(|(_, results)| is_sound(results));
    // Shards that disagree would do so again if they were kept.
    let merged = merge::merge(shards).inspect_err(|_| folder.remove())?;
    if settled {
        folder.remove();
    } else if !lost.is_empty() && !interrupt::requested() {
        style::error(loss);
    }
    Ok(merged.results)
}
