//! Finds the attempts in a clone's history, and writes out as few commits as that takes.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashSet};
use std::path::Path;
use std::rc::Rc;

use super::version::{Version, Versions};
use crate::files::git::{Commit, Fault, Files};
use crate::language::is_build_file;
use crate::model::{Moment, ObjectId};

pub type Wanted<'a> = &'a dyn Fn(Moment) -> bool;

pub struct History<'a> {
    pub versions: Versions<'a>,
    /// A search came to where a shallow clone ends.
    pub met_cut: bool,
    /// The commits still to look at, the latest first, as `git log` has them.
    open: BinaryHeap<(i64, ObjectId)>,
    seen: HashSet<ObjectId>,
    /// Those whose judged files are known to be those of one that was looked at.
    spent: HashSet<ObjectId>,
}

fn instant(commit: &Commit) -> i64 {
    commit.time.seconds_after(Moment { clock: Default::default(), offset: Some(jiff::tz::Offset::UTC) })
}

impl<'a> History<'a> {
    pub fn new(versions: Versions<'a>) -> Self {
        Self { versions, met_cut: false, open: BinaryHeap::new(), seen: HashSet::new(), spent: HashSet::new() }
    }

    /// Branches that were only merged after the deadline each have a last attempt, and the latest of those counts.
    pub fn last_on_time(&mut self, head: &Commit, is_on_time: Wanted<'_>) -> Result<Option<Version>, Fault> {
        let (mut open, mut seen, mut tips) = (vec![head.id.clone()], HashSet::new(), Vec::new());
        while let Some(id) = open.pop() {
            let commit = self.versions.repository.commit(&id)?;
            if is_on_time(commit.time) {
                tips.push(commit);
                continue;
            }
            self.met_cut |= commit.is_cut;
            open.extend(commit.parents.iter().filter(|parent| seen.insert((*parent).clone())).cloned());
        }
        tips.sort_by_key(|tip| Reverse(instant(tip)));
        let mut last: Option<Version> = None;
        for tip in tips {
            let is_later = |commit: &Commit| last.as_ref().is_none_or(|last| instant(commit) > instant(&last.commit));
            if is_later(&tip) {
                last = self.last_attempt(&tip, is_on_time)?.filter(|version| is_later(&version.commit)).or(last);
            }
        }
        Ok(last)
    }

    /// Starts a search at `tip`.
    pub fn last_attempt(&mut self, tip: &Commit, wanted: Wanted<'_>) -> Result<Option<Version>, Fault> {
        (self.open, self.seen, self.spent) = Default::default();
        self.queue(std::slice::from_ref(&tip.id))?;
        self.next_attempt(wanted)
    }

    fn queue(&mut self, ids: &[ObjectId]) -> Result<(), Fault> {
        for id in ids.iter().filter(|id| self.seen.insert((*id).clone())) {
            self.open.push((instant(&*self.versions.repository.commit(id)?), id.clone()));
        }
        Ok(())
    }

    /// The latest of those that are left, among the commits of a `wanted` time.
    pub fn next_attempt(&mut self, wanted: Wanted<'_>) -> Result<Option<Version>, Fault> {
        while let Some((_, id)) = self.open.pop() {
            let commit = self.versions.repository.commit(&id)?;
            self.met_cut |= commit.is_cut;
            self.queue(&commit.parents)?;
            if !self.spent.contains(&id) && wanted(commit.time) {
                let version = self.attempt_at(commit)?;
                if version.is_attempt() && wanted(version.commit.time) {
                    return Ok(Some(version));
                }
            }
        }
        Ok(None)
    }

    /// The commit that brought this one's judged files about. Those after it changed none, and are no attempts.
    pub fn attempt_at(&mut self, commit: Rc<Commit>) -> Result<Version, Fault> {
        let files = self.versions.repository.files(&commit)?;
        let mut version = self.versions.of(commit, &files)?;
        if !version.is_attempt() {
            return Ok(version);
        }
        let line = self.unchanged_line(&version, &files)?;
        // Other files may decide which are judged. That is rare, so the oldest is tried first, and then the line is halved.
        let (mut alike, mut unlike, mut tried) = (0, line.len(), line.len() - 1);
        while tried > alike {
            let files = self.versions.repository.files(&line[tried])?;
            let earlier = self.versions.of(line[tried].clone(), &files)?;
            if earlier.judged == version.judged {
                (alike, version) = (tried, earlier);
            } else {
                unlike = tried;
            }
            tried = alike.midpoint(unlike);
        }
        self.spent.extend(line[..=alike].iter().map(|commit| commit.id.clone()));
        self.met_cut |= version.commit.is_cut;
        Ok(version)
    }

    /// The version's commit and then, parent by parent, those that have its judged files and no source that it lacks.
    fn unchanged_line(&mut self, version: &Version, files: &Files) -> Result<Vec<Rc<Commit>>, Fault> {
        let Versions { request, repository, .. } = &mut self.versions;
        let could_be_built =
            |name: &Path| is_build_file(name) || request.config.languages.all().any(|language| language.uses(name));
        let is_same = |other: &Files| {
            version.judged.iter().all(|name| other.get(name) == files.get(name))
                && other.keys().all(|name| files.contains_key(name) || !could_be_built(name))
        };
        let (mut line, mut met) = (vec![version.commit.clone()], HashSet::from([version.commit.id.clone()]));
        'back: loop {
            let oldest = line[line.len() - 1].clone();
            for parent in oldest.parents.iter().filter(|id| !self.spent.contains(id) && met.insert((*id).clone())) {
                let parent = repository.commit(parent)?;
                if is_same(&repository.files(&parent)?) {
                    line.push(parent);
                    continue 'back;
                }
            }
            return Ok(line);
        }
    }
}
