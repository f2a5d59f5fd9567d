//! The helper process: the trusted core of the sandbox, in the order that it runs.
//!
//! The grader executes itself under the name [`NAME`], with a socket as standard input. That process is the *keeper*.
//! It forks the *server*, which confines itself and then spawns and watches one run after another. When the socket
//! closes, as it does however the grader dies, the server ends its run and exits. However the server ends, the keeper
//! kills what is left and removes the scratch folders.

mod ballast;
mod clock;
mod fork_server;
mod landlock;
mod namespaces;
mod seccomp;
mod server;
mod spawn;
mod step;
mod tree;
mod waiting;
mod watch;
mod workplace;

use std::io::{self, Read, Write};
use std::os::fd::AsFd;
use std::path::Path;
use std::process::ExitCode;

use rustix::process::{self, DumpableBehavior, Pid, WaitOptions};

use self::fork_server::ForkServer;
use self::server::Server;
use self::spawn::Spawner;
use self::step::{Step, checked};
use self::watch::Watcher;
use self::workplace::Workplace;
use super::protocol::{Channel, Reply, Setup};
use crate::model::Tier;

pub const NAME: &str = "ojgrade-helper";

/// Runs the helper, if this process was started as one.
pub fn run_if_asked() -> Option<ExitCode> {
    if std::env::args_os().next()? != NAME {
        return None;
    }
    spawn::forget_inheritance();
    let mut channel = Channel::new(io::stdin().as_fd().try_clone_to_owned().ok()?);
    if let Err(error) = keep(&mut channel) {
        channel.send(&Reply::Failed(error.to_string()), &[]).ok();
    }
    Some(ExitCode::SUCCESS)
}

fn keep(channel: &mut Channel) -> io::Result<()> {
    let (setup, _): (Setup, _) = channel.receive()?;
    rustix::thread::set_name(c"ojgrade-helper")?;
    // Out of the terminal's reach: after Ctrl-C, the helper is needed to clean up.
    process::setsid().step("start a session")?;
    process::set_child_subreaper(Some(process::getpid())).step("adopt orphans")?;
    let full = setup.tier == Tier::Full;
    let temporary = Path::new(&setup.temporary);
    let home = (!full).then(|| workplace::make_home(temporary)).transpose()?;
    let identity = namespaces::Identity::current();
    let (mut gate, mut opener) = io::pipe()?;

    let forked = fork(if full { namespaces::FLAGS } else { 0 });
    let kept = forked.step(if full { "create namespaces" } else { "fork" }).and_then(|server| {
        let Some(server) = server else {
            drop(opener);

            if gate.read_exact(&mut [0]).is_ok()
                && let Err(error) = serve(channel, &setup, &identity, home.as_deref())
            {
                channel.send(&Reply::Failed(error.to_string()), &[]).ok();
            }
            std::process::exit(0);
        };
        if full {
            identity.map_for(server).step("map the user id")?;
        }
        opener.write_all(&[0])?;
        // An unconfined program can stop the server, which is as bad as killing it.
        rustix::io::retry_on_intr(|| process::waitpid(Some(server), WaitOptions::UNTRACED))?;
        Ok(())
    });
    tree::kill_descendants(&mut tree::Reaped::default());
    if let Some(home) = &home {
        workplace::remove(home);
    }
    kept
}

/// Returns the child's id in the parent, and nothing in the child.
fn fork(flags: libc::c_int) -> io::Result<Option<Pid>> {
    // SAFETY: with no stack given, `clone` copies the process as `fork` does. The keeper has a single thread, so the
    // copy holds no lock that nobody will release.
    let pid = checked(unsafe {
        libc::syscall(libc::SYS_clone, (flags | libc::SIGCHLD) as usize, 0usize, 0usize, 0usize, 0usize)
    })?;
    Ok(Pid::from_raw(pid as i32))
}

fn serve(channel: &mut Channel, setup: &Setup, identity: &namespaces::Identity, home: Option<&Path>) -> io::Result<()> {
    let ballast = ballast::Ballast::find();
    let mut workplace = match home {
        None => Workplace::mounted(namespaces::enter(identity, &setup.view)?),
        Some(home) => Workplace::below(home, (setup.tier == Tier::Partial).then_some(&setup.view))?,
    };
    // A fork does not inherit this, and an orphan that went to the keeper would escape both the limits and the clean-up.
    process::set_child_subreaper(Some(process::getpid())).step("adopt orphans")?;
    let mut spawner = Spawner::new(setup.tier)?;
    let watcher = Watcher::new(setup.tier)?;
    if setup.tier != Tier::Off {
        process::set_dumpable_behavior(DumpableBehavior::NotDumpable).step("hide from the program")?;
        seccomp::Filter::standing(setup.tier, setup.tracing).install().step("install the seccomp filter")?;
    }
    let started = setup.forks.as_ref().map(|forks| ForkServer::start(forks, &mut spawner, &mut workplace));
    if let Some(Err(_)) = started {
        tree::kill_descendants(&mut tree::Reaped::default());
    }
    let (fork_server, modules) = started.and_then(Result::ok).unzip();
    ballast.shed();
    channel.send(&modules.map_or(Reply::Ready, Reply::Forking), &[])?;

    Server { channel, workplace, spawner, watcher, fork_server }.serve()
}
