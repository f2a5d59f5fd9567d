//! The tier that works on this machine, and one worker's way of running programs in it.

use std::fs::File;
use std::io;
use std::os::fd::{AsFd, OwnedFd};

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use rustix::fs::Mode;

use super::connection::{Helper, lost};
use super::forking::ForkingHelpers;
use super::protocol::{Order, Spawn};
use super::request::PROGRAM_FOLDER;
use super::{Bounds, Launch, Outcome, Request, Running, Scratch, view};
use crate::model::{Error, Result, Size, Tier};

/// A tier that is known to work here, and what it has to hide.
pub struct Sandbox {
    tier: Tier,
    secrets: Vec<PathBuf>,
    /// The helper that passed the probe, for the first runner to take.
    spare: Mutex<Option<Helper>>,
}

/// Why a tier does not work on this machine.
pub struct Refusal {
    pub tier: Tier,
    pub reason: Error,
}

impl Sandbox {
    /// Finds the best tier up to `best` by running a program in each. `secrets` stay hidden wherever they lie.
    pub fn probe(best: Tier, secrets: &[PathBuf]) -> Result<(Arc<Self>, Vec<Refusal>)> {
        let secrets = view::secrets(secrets);
        let mut refusals = Vec::new();
        for tier in [Tier::Full, Tier::Partial, Tier::Off].into_iter().filter(|tier| *tier <= best) {
            let sandbox = Arc::new(Self { tier, secrets: secrets.clone(), spare: Mutex::new(None) });
            match Runner::new(&sandbox).try_out() {
                Ok(()) => return Ok((sandbox, refusals)),
                Err(reason) => refusals.push(Refusal { tier, reason }),
            }
        }
        let reason = refusals.pop().map_or_else(|| Error::new("no tier was tried"), |refusal| refusal.reason);
        Err(reason.within("cannot run programs on this machine"))
    }

    pub fn tier(&self) -> Tier {
        self.tier
    }

    /// A helper's view is fixed, so a toolchain that it has not met takes a new helper, which keeps the old ones too.
    fn helper_for(&self, launch: &Launch, present: Option<Helper>) -> Result<Helper> {
        let tier = if launch.in_place.is_some() { Tier::Off } else { self.tier };
        let secrets = &self.secrets;
        let needed = || launch.toolchain.iter().filter(|root| tier != Tier::Off && !view::is_system(root, secrets));
        let spare = || self.spare.lock().ok()?.take();
        let mut toolchains = Vec::new();
        if let Some(helper) = present.or_else(spare) {
            if (helper.tier, helper.tracing) == (tier, launch.tracing)
                && needed().all(|root| helper.toolchains.contains(root))
            {
                return Ok(helper);
            }
            toolchains.clone_from(&helper.toolchains);
        }
        toolchains.extend(needed().cloned());
        Helper::start((tier, launch.tracing), toolchains, secrets, None)
    }

    /// The path at which a run finds the program folder `folder`.
    pub fn inside<'a>(&self, folder: &'a Path) -> &'a Path {
        if self.tier == Tier::Full { Path::new(PROGRAM_FOLDER) } else { folder }
    }
}

pub struct Runner {
    sandbox: Arc<Sandbox>,
    helper: Option<Helper>,
    forking: ForkingHelpers,
    start: Start,
}

/// How the present or the last run starts.
#[derive(Clone, Copy, PartialEq)]
enum Start {
    Fresh,
    Forked,
    /// Whether or not it could be forked.
    FreshOnRequest,
}

impl Runner {
    /// The helper starts with the first run.
    pub fn new(sandbox: &Arc<Sandbox>) -> Self {
        Self { sandbox: Arc::clone(sandbox), helper: None, forking: ForkingHelpers::default(), start: Start::Fresh }
    }

    pub fn sandbox(&self) -> &Arc<Sandbox> {
        &self.sandbox
    }

    /// Runs to the end, keeping only the start of the output.
    pub fn run(&mut self, request: Request<'_>) -> Result<Outcome> {
        self.start(request)?.finish()
    }

    /// Does `work`, which makes one run. If that was a fork and its result `is_doubtful`, it does it again afresh.
    pub fn confirming<T>(&mut self, mut work: impl FnMut(&mut Self) -> T, is_doubtful: impl Fn(&T) -> bool) -> T {
        self.start = Start::Fresh;
        let first = work(self);
        if self.start != Start::Forked || !is_doubtful(&first) {
            return first;
        }
        drop(first);
        self.start = Start::FreshOnRequest;
        let second = work(self);
        self.start = Start::Fresh;
        second
    }

    /// An error is always the grader's own.
    pub fn start(&mut self, mut request: Request<'_>) -> Result<Running<'_>> {
        let Self { sandbox, helper, forking, start } = self;
        request.bounds.cpu += request.launch.free_start;
        request.bounds.wall += request.launch.free_start * 2;
        let may_fork = std::mem::replace(start, Start::Fresh) != Start::FreshOnRequest;
        let forker = may_fork.then(|| forking.place_for(&request, sandbox.tier, &sandbox.secrets)).flatten();
        let order = Order::Run(Box::new(Spawn::of(&request)));
        if let Some(seat) = request.terminal {
            let device = || seat.device.try_clone_to_owned().map(Some).map_err(lost);
            (request.stdin, request.stdout) = (device()?, device()?);
        }
        let stdin =
            request.stdin.take().map_or_else(|| File::open("/dev/null").map(OwnedFd::from), Ok).map_err(lost)?;
        let (stdout, stdout_reader) = given_or_piped(request.stdout.take()).map_err(lost)?;
        let (stderr, stderr_reader) = given_or_piped(request.stderr.take()).map_err(lost)?;
        let streams = [&stdin, &stdout, &stderr].map(AsFd::as_fd);
        let further = request.fifos.iter().map(AsFd::as_fd).chain(request.terminal.map(|seat| seat.signs));
        let descriptors: Vec<_> = streams.into_iter().chain(further).collect();
        let hand_over = |place: &mut Option<Helper>, mut helper: Helper| -> Result<Option<Scratch>> {
            let scratch = request.furnish.map(|_| helper.scratch(request.bounds.scratch)).transpose()?;
            request.furnish.zip(scratch.as_ref()).map(|(furnish, scratch)| furnish(scratch)).transpose()?;
            helper.channel.send(&order, &descriptors).map_err(lost)?;
            *place = Some(helper);
            Ok(scratch)
        };
        // A helper that died while it was idle has cost nothing yet: another takes the run.
        if let Some(place) = forker
            && let Some(Ok(scratch)) = place.take().map(|forker| hand_over(place, forker))
        {
            *start = Start::Forked;
            return Ok(Running::new(place, stdout_reader, stderr_reader, scratch, &request));
        }
        let mut attempt = || sandbox.helper_for(request.launch, helper.take()).and_then(|fit| hand_over(helper, fit));
        let scratch = attempt().or_else(|_| attempt())?;
        Ok(Running::new(helper, stdout_reader, stderr_reader, scratch, &request))
    }

    /// Runs a program through every step of the tier, and leaves the helper for the next runner.
    fn try_out(mut self) -> Result<()> {
        let programs = ["/bin/true", "/usr/bin/true", "/bin/sh"];
        let program = programs.into_iter().find(|path| Path::new(path).exists()).unwrap_or(programs[0]);
        let launch = Launch { command: vec![program.into()], folder: Some("/usr".into()), ..Launch::default() };
        let bounds = Bounds { processes: 1, ..Bounds::for_tool(Duration::from_secs(5), Size::mib(256)) };
        let usage = self.run(Request::new(&launch, bounds))?.usage;
        if !usage.succeeded() {
            return Err(Error::new(format!("{program} did not run: {:?}", usage.exit)));
        }
        if let Ok(mut spare) = self.sandbox.spare.lock() {
            *spare = self.helper.take();
        }
        Ok(())
    }
}

fn given_or_piped(given: Option<OwnedFd>) -> io::Result<(OwnedFd, Option<File>)> {
    match given {
        Some(descriptor) => Ok((descriptor, None)),
        None => pipe().map(|(reader, writer)| (writer, Some(reader.into()))),
    }
}

/// A pipe's reading and writing ends, which a run under another user id can also reopen as `/dev/stdout`.
pub fn pipe() -> io::Result<(OwnedFd, OwnedFd)> {
    let (reader, writer) = io::pipe()?;
    rustix::fs::fchmod(&writer, Mode::from_raw_mode(0o666)).ok();
    Ok((reader.into(), writer.into()))
}

/// Whether every writing end of a pipe has been closed.
pub fn has_no_writer(reader: &OwnedFd) -> bool {
    use rustix::event::{PollFd, PollFlags, Timespec, poll};
    let mut watched = [PollFd::new(reader, PollFlags::empty())];
    rustix::io::retry_on_intr(|| poll(&mut watched, Some(&Timespec::default()))).is_ok_and(|ready| ready > 0)
}
