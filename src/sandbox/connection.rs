//! The grader's end of one helper process.

use std::io;
use std::os::fd::OwnedFd;
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};

use rustix::net::Shutdown;

use super::protocol::{Channel, ForkSetup, Order, Reply, Setup};
use super::view::View;
use super::{Scratch, Tracing, helper};
use crate::model::{Error, Result, Size, Tier};

pub(super) struct Helper {
    pub channel: Channel,
    process: Option<Child>,
    pub tier: Tier,
    pub tracing: Tracing,
    pub toolchains: Vec<PathBuf>,
    /// If it forks its runs, the modules that they find already loaded or looked for.
    pub modules: Option<Vec<String>>,
}

pub(super) fn lost(error: io::Error) -> Error {
    match error.kind() {
        io::ErrorKind::UnexpectedEof | io::ErrorKind::BrokenPipe | io::ErrorKind::ConnectionReset => {
            Error::new("the sandbox's helper process died").fix("run again")
        }
        _ => Error::new(format!("the sandbox failed: {error}")),
    }
}

impl Helper {
    pub fn start(
        (tier, tracing): (Tier, Tracing),
        toolchains: Vec<PathBuf>,
        secrets: &[PathBuf],
        forks: Option<ForkSetup>,
    ) -> Result<Self> {
        let (channel, theirs) = Channel::pair().map_err(lost)?;
        let process = Command::new("/proc/self/exe")
            .arg0(helper::NAME)
            .env_clear()
            .stdin(theirs)
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .map_err(lost)?;
        let temporary = std::path::absolute(std::env::temp_dir()).map_err(lost)?.into();
        let setup = Setup { tier, tracing, view: View::new(&toolchains, secrets), temporary, forks };
        let mut helper = Self { channel, process: Some(process), tier, tracing, toolchains, modules: None };
        helper.channel.send(&setup, &[]).map_err(lost)?;
        if let (Reply::Forking(modules), _) = helper.reply()? {
            helper.modules = Some(modules);
        }
        Ok(helper)
    }

    pub fn reply(&mut self) -> Result<(Reply, Vec<OwnedFd>)> {
        match self.channel.receive().map_err(lost)? {
            (Reply::Failed(reason), _) => Err(Error::new(reason)),
            reply => Ok(reply),
        }
    }

    pub fn scratch(&mut self, size: Size) -> Result<Scratch> {
        self.channel.send(&Order::Scratch(size), &[]).map_err(lost)?;
        self.reply()?.1.pop().map(Scratch::new).ok_or_else(|| Error::new("the sandbox gave no scratch folder"))
    }
}

impl Drop for Helper {
    /// The helper cleans up and exits when its socket closes.
    fn drop(&mut self) {
        rustix::net::shutdown(&self.channel, Shutdown::Both).ok();
        let Some(mut process) = self.process.take() else { return };
        if self.tier == Tier::Full {
            // Namespaces take the kernel some milliseconds to tear down, and leave nothing to wait for.
            std::thread::Builder::new().spawn(move || process.wait()).ok();
        } else {
            process.wait().ok();
        }
    }
}
