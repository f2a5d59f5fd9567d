//! Which runs are forked, and a runner's helpers that fork them.

use std::path::PathBuf;
use std::time::Duration;

use super::connection::Helper;
use super::protocol::{ForkSetup, Spawn};
use super::{Bounds, Forking, Launch, Request, Tracing};
use crate::model::{Digest, Size, Tier};

/// Each holds an interpreter with its packages in memory.
const MOST_KINDS: usize = 4;
/// A fork server's limits only have to leave room for those of its runs, which it cannot raise.
pub(super) const FOREVER: Duration = Duration::from_secs(1 << 30);
const ANY_SIZE: Size = Size(1 << 60);

/// The most recently used comes last.
#[derive(Default)]
pub(super) struct ForkingHelpers(Vec<Kind>);

/// Runs that one interpreter can serve.
struct Kind {
    key: Digest,
    /// Its packages have been found not to bear forking.
    is_unfit: bool,
    helper: Option<Helper>,
}

impl ForkingHelpers {
    /// The place of the helper that will fork this run. Unless many are expected, the first run of a kind is left to
    /// start afresh, since it may be the only one.
    pub fn place_for(&mut self, request: &Request<'_>, tier: Tier, secrets: &[PathBuf]) -> Option<&mut Option<Helper>> {
        let (launch, forking) = (request.launch, forkable(request, tier)?);

        let key = Digest::of_value(&(
            (&forking.interpreter, &forking.environment, &forking.packages),
            (launch.toolchain.iter().map(|root| root.as_os_str()).collect::<Vec<_>>(), forking.programs.as_os_str()),
            // The stack's limit shapes a process's memory when it starts.
            request.bounds.stack,
        ));
        let known = self.0.iter().position(|kind| kind.key == key).map(|place| self.0.remove(place));
        let may_be_alone = known.is_none() && !forking.expects_many;
        self.0.drain(..self.0.len().saturating_sub(MOST_KINDS - 1));
        self.0.push(known.unwrap_or(Kind { key, is_unfit: false, helper: None }));
        let kind = self.0.last_mut().filter(|kind| !may_be_alone && !kind.is_unfit)?;

        if kind.helper.is_none() {
            let interpreter = Launch {
                command: forking.interpreter.clone(),
                environment: forking.environment.clone(),
                folder: Some(forking.programs.clone()),
                ..Launch::default()
            };
            let bounds = Bounds { cpu: FOREVER, output: ANY_SIZE, processes: 2, ..request.bounds };
            let interpreter = Spawn::of(&Request::new(&interpreter, bounds));
            let setup = ForkSetup { server: forking.server.clone(), interpreter, packages: forking.packages.clone() };
            let started = Helper::start((tier, Tracing::Denied), launch.toolchain.clone(), secrets, Some(setup));
            kind.helper = started.ok().filter(|helper| helper.modules.is_some());
            kind.is_unfit = kind.helper.is_none();
        }
        let is_shadowed = kind.helper.as_ref()?.modules.iter().flatten().any(|name| forking.own_modules.contains(name));
        (!is_shadowed).then_some(&mut kind.helper)
    }
}

/// A fork has the usual streams, is a single process, and has to be confined so that it cannot reach the fork server.
fn forkable<'a>(request: &Request<'a>, tier: Tier) -> Option<&'a Forking> {
    let Request { launch, bounds, stdout, stderr, fifos, .. } = request;
    let is_usual = stdout.is_none() && stderr.is_none() && fifos.is_empty() && bounds.last_signal.is_none();
    let is_confined = tier != Tier::Off && bounds.processes == 1 && launch.tracing == Tracing::Denied;
    launch.forking.as_deref().filter(|forking| {
        is_usual
            && is_confined
            && launch.folder.as_ref().is_some_and(|folder| folder.starts_with(&forking.programs))
            && launch.command.starts_with(&forking.interpreter)
            && launch.environment.starts_with(&forking.environment)
    })
}
