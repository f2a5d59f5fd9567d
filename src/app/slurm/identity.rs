//! One hash of all that decides a command's results, so that shards of other files or flags are never taken for its own.

use std::collections::BTreeSet;
use std::ffi::OsString;

use crate::app::identity::{of_problem, of_program};
use crate::app::workspace::Workspace;
use crate::files::cache::Cache;
use crate::model::{Digest, Submission};

pub fn of(arguments: &[OsString], workspace: &Workspace, submissions: &[Submission]) -> Digest {
    let problems = &workspace.discovery.problems;
    let handed_in = workspace.unpacker.rename(&format!("{submissions:?}"));
    let judged = BTreeSet::from_iter(submissions.iter().map(|submission| submission.problem));
    let works =
        submissions.iter().map(|work| of_program(workspace, work.work.program()?, &problems[work.problem].assembly));
    let judged = judged.into_iter().map(|index| of_problem(workspace, &problems[index]));
    Cache::key(&(arguments, handed_in, Vec::from_iter(works), Vec::from_iter(judged)))
}
