//! The confined server's loop: take an order, spawn, watch, report.

use std::io;
use std::os::fd::OwnedFd;
use std::thread;
use std::time::Instant;

use super::clock::Clock;
use super::fork_server::ForkServer;
use super::spawn::Spawner;
use super::step::Step;
use super::tree;
use super::waiting::Lookout;
use super::watch::Watcher;
use super::workplace::Workplace;
use crate::sandbox::Breach;
use crate::sandbox::protocol::{Channel, Order, Reply, Spawn};

pub struct Server<'a> {
    pub channel: &'a mut Channel,
    pub workplace: Workplace,
    pub spawner: Spawner,
    pub watcher: Watcher,
    pub fork_server: Option<ForkServer>,
}

struct Run {
    order: Box<Spawn>,
    stdio: Vec<OwnedFd>,
}

impl Run {
    fn may_fork(&self) -> bool {
        self.order.bounds.processes != 1
    }
}

impl Server<'_> {
    /// Returns only with an error, which the grader's leaving is too.
    pub fn serve(mut self) -> io::Result<()> {
        let mut next = self.next_run()?;
        loop {
            next = if next.may_fork() { self.serve_alike(next) } else { self.serve_without_forks(next) }?;
        }
    }

    /// Installing a filter takes a twentieth of a tiny run's time, and a filter cannot be taken off again. But it binds
    /// only one thread and what that spawns, so a row of runs that may not fork gets a thread and one filter.
    fn serve_without_forks(&mut self, first: Run) -> io::Result<Run> {
        thread::scope(|scope| {
            let serve = || {
                self.spawner.forbid_forks().step("install the seccomp filter")?;
                self.serve_alike(first)
            };
            let thread = thread::Builder::new().spawn_scoped(scope, serve).step("start a thread")?;
            thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        })
    }

    /// Carries out `run` and those like it that follow, and returns the first of the other kind.
    fn serve_alike(&mut self, mut run: Run) -> io::Result<Run> {
        let kind = run.may_fork();
        while run.may_fork() == kind {
            self.carry_out(run)?;
            run = self.next_run()?;
        }
        Ok(run)
    }

    fn next_run(&mut self) -> io::Result<Run> {
        loop {
            match self.channel.receive()? {
                (Order::Stop | Order::Lap(_), _) => {}
                (Order::Scratch(size), _) => {
                    self.channel.send(&Reply::Ready, &[self.workplace.reserve_scratch(size)?])?;
                }
                (Order::Run(order), stdio) => return Ok(Run { order, stdio }),
            }
        }
    }

    fn carry_out(&mut self, Run { order, mut stdio }: Run) -> io::Result<()> {
        let lookout = match (stdio.pop_if(|_| order.at_terminal), stdio.first()) {
            (Some(signs), Some(terminal)) => Some(Lookout::new(terminal.try_clone()?, signs)),
            _ => None,
        };
        let opened_by_name = if order.at_terminal { stdio.get(..1) } else { stdio.get(3..) };
        let place = self.workplace.prepare(&order, opened_by_name.unwrap_or_default())?;
        let started = Instant::now();
        let mut usage = match self.fork_server.as_mut().map(|server| server.fork(&order, &stdio, &place)) {
            Some(Ok(fork)) => self.watcher.watch_fork(
                fork,
                Clock::new(started, &order, stdio, lookout),
                &order.bounds,
                self.channel,
            )?,
            unforked => {
                let has_failed = unforked.is_some();
                drop(unforked);
                // A fork server that has failed is given up, at no cost to the run.
                if has_failed {
                    self.fork_server = None;
                    tree::kill_descendants(&mut tree::Reaped::default());
                }
                let program = self.spawner.spawn(&order, &stdio, &place)?;
                self.watcher.watch(program, Clock::new(started, &order, stdio, lookout), &order.bounds, self.channel)?
            }
        };
        if self.workplace.is_full_after_run() {
            usage.breach.get_or_insert(Breach::Scratch);
        }
        self.channel.send(&Reply::Ended(usage), &[])
    }
}
