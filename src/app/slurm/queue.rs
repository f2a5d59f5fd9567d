//! Talks to Slurm through `sbatch`, `squeue` and `scancel`.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs::File;
use std::io::{self, ErrorKind, Read, Seek};
use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};
use std::time::Duration;
use std::{env, fmt};

use super::folder::Folder;
use crate::model::{Digest, Error, Result, listed};
use crate::sandbox::{interrupt, machine};

pub const TICK: Duration = Duration::from_millis(20);
/// How many ticks one of Slurm's commands is still waited for after an interrupt.
const PATIENCE: u32 = 25;

/// One command's job. It goes by name, which is known before it is submitted and never comes to mean another job.
pub struct Queue {
    name: String,
}

/// How many tasks are in each of Slurm's states.
pub struct Tasks(BTreeMap<String, usize>);

impl Tasks {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl fmt::Display for Tasks {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&listed(self.0.iter().map(|(state, count)| format!("{count} {state}")), usize::MAX))
    }
}

/// What becomes of a command that is still running when an interrupt has waited long enough.
#[derive(PartialEq)]
enum IfLate {
    Kill,
    LetFinish,
}

impl Queue {
    pub fn of(folder_name: &str) -> Result<Self> {
        let here =
            env::current_dir().map_err(|error| Error::new(format!("cannot find the current folder: {error}")))?;
        Ok(Self { name: format!("ojgrade-{}", Digest::of_value(&(here.as_os_str(), folder_name))) })
    }

    /// Each task runs this binary with `arguments`, in the current folder. Returns the job's number.
    pub fn submit(&self, shards: &[usize], cpus: usize, folder: &Folder, arguments: &[OsString]) -> Result<String> {
        let binary = env::current_exe().map_err(|error| Error::new(format!("cannot find ojgrade itself: {error}")))?;
        let ranges: Vec<String> =
            shards.chunk_by(|a, b| a + 1 == *b).map(|run| format!("{}-{}", run[0], run[run.len() - 1])).collect();
        let (log, script) = (folder.log("%a"), folder.script()?);
        let mut sbatch = Command::new("sbatch");
        sbatch.env_remove("SBATCH_WAIT").args(["--parsable", "--nodes=1", "--ntasks=1", "--job-name", &self.name]);
        sbatch.arg(format!("--array={}", ranges.join(","))).arg(format!("--cpus-per-task={cpus}"));
        sbatch.arg("--output").arg(&log).arg("--error").arg(&log).arg(&script).arg(binary).args(arguments);
        let fix = "check N and -j against the site's limits, and set SBATCH_PARTITION, SBATCH_ACCOUNT and the like";
        let answer = call(&mut sbatch, fix, IfLate::Kill).inspect_err(|_| {
            std::fs::remove_file(&script).ok();
        })?;
        Ok(answer.trim().split(';').next().unwrap_or_default().to_owned())
    }

    /// The tasks that have not ended.
    pub fn tasks(&self) -> Result<Tasks> {
        let mut squeue = self.about_job("squeue");
        squeue.args(["--all", "--array", "--noheader", "--format=state=%T"]);
        let answer = call(&mut squeue, "check that `squeue` works here", IfLate::Kill)?;
        let mut tasks = BTreeMap::new();
        for state in answer.lines().filter_map(|line| line.strip_prefix("state=")) {
            *tasks.entry(state.trim().to_lowercase()).or_default() += 1;
        }
        Ok(Tasks(tasks))
    }

    pub fn cancel(&self) -> Result<()> {
        let fix = format!("if the job is still in the queue, run `scancel --name={}`", self.name);
        call(&mut self.about_job("scancel"), &fix, IfLate::LetFinish).map(drop)
    }

    fn about_job(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.arg(format!("--name={}", self.name)).arg(format!("--user={}", machine::user_id()));
        if let Some(clusters) = env::var_os("SBATCH_CLUSTERS") {
            command.arg("--clusters").arg(clusters);
        }
        // The user's own default filters could hide the job.
        let own = format!("{}_", program.to_uppercase());
        for (name, _) in env::vars_os().filter(|(name, _)| name.to_string_lossy().starts_with(&own)) {
            command.env_remove(name);
        }
        command
    }
}

/// The command's output, or its complaint with `fix`.
fn call(command: &mut Command, fix: &str, if_late: IfLate) -> Result<String> {
    let program = command.get_program().to_string_lossy().into_owned();
    let failed = |error: io::Error| Error::new(format!("cannot run {program}: {error}")).fix(fix);
    // Files, unlike pipes, need no reader while this thread watches for an interrupt.
    let (out, errors) = (tempfile::tempfile().map_err(failed)?, tempfile::tempfile().map_err(failed)?);
    command.stdin(Stdio::null()).stdout(out.try_clone().map_err(failed)?).stderr(errors.try_clone().map_err(failed)?);
    // A group of its own keeps a second Ctrl-C from scancel.
    let mut child = command.process_group(0).spawn().map_err(|error| match error.kind() {
        ErrorKind::NotFound => {
            Error::new(format!("--slurm needs Slurm's sbatch, squeue and scancel; {program} is not on PATH"))
                .fix("run this on a cluster's login node, or leave out --slurm")
        }
        _ => failed(error),
    })?;
    let mut late = 0;
    while late < PATIENCE {
        match child.try_wait().map_err(failed)? {
            Some(status) if status.success() => return text_of(out).map_err(failed),
            Some(_) => {
                let complaint = text_of(errors).map_err(failed)?;
                return Err(Error::new(format!("{program} failed: {}", complaint.trim())).fix(fix));
            }
            None => std::thread::sleep(TICK),
        }
        late += u32::from(interrupt::requested());
    }
    if if_late == IfLate::Kill {
        child.kill().map_err(failed)?;
    }
    Err(Error::new(format!("{program} has not answered yet")).fix(fix))
}

fn text_of(mut file: File) -> io::Result<String> {
    let mut bytes = Vec::new();
    file.rewind()?;
    file.read_to_end(&mut bytes)?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}
