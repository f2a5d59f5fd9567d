//! A clone's commits as its student's attempts.

mod history;
mod version;

use std::collections::HashSet;

use self::history::{History, Wanted};
use self::version::{Version, Versions};
use super::request::Request;
use super::starter::Starter;
use super::upload::Upload;
use crate::discover::Choose;
use crate::files::git::{Fault, Repository};
use crate::files::paths;
use crate::model::{Result, listed};

/// So many are searched for work, where the branch that is checked out has none.
const MOST_BRANCHES: usize = 20;

fn chooses_by_time(request: &Request) -> bool {
    matches!(request.config.class.choose, Some(Choose::Best | Choose::OnTime))
}

/// Whether the commits are what counts. A time in the roster is that of the working tree, unless one has to be chosen.
pub fn apply(upload: &Upload, request: &Request) -> bool {
    let needs_time = request.config.late.is_some() && (chooses_by_time(request) || upload.author.submitted.is_none());
    let has_pins = request.roster.is_some_and(|roster| roster.commit_column.is_some());
    upload.pin.is_some() || (upload.clone.is_some() && (needs_time || has_pins))
}

/// What counts in place of the `working` tree. A repository that cannot be read leaves its work to the teacher.
pub fn chosen(working: Upload, request: &Request, starter: &Starter, is_on_time: Wanted<'_>) -> Result<Upload> {
    let read = || {
        let absent = || Fault::Repository("is not there, though the roster has a `commit`".to_owned());
        let clone = working.clone.as_deref().ok_or_else(absent)?;
        // Unlike a commit's time, the roster's cannot be forged.
        let stated_time = working.author.submitted.filter(|_| working.pin.is_some() || !chooses_by_time(request));
        let repository = Repository::open(clone)?;
        let mut history =
            History::new(Versions { request, starter, working: &working, clone, repository, stated_time });
        match &working.pin {
            Some(pin) => pinned(&mut history, pin),
            None => of_branch(&mut history, is_on_time),
        }
    };
    match read() {
        Ok(upload) => Ok(upload),
        Err(Fault::Machine(error)) => Err(error),
        Err(Fault::Repository(cause)) => {
            let advice =
                "Clone it again, and check any `commit` in the roster. Without .git, its files are graded as they are.";
            Ok(Upload { withheld: Some(format!("the repository {cause}\n{advice}")), ..working })
        }
    }
}

fn pinned(history: &mut History<'_>, pin: &str) -> Result<Upload, Fault> {
    let commit = history.versions.repository.commit_named(pin)?;
    let mut upload = history.attempt_at(commit.clone())?.upload;
    upload.author.commit = Some(commit.id.clone());
    upload.author.notes.push(format!("the roster pins the commit {pin}"));
    Ok(upload)
}

/// The attempt that `choose` takes of the branch that is checked out.
fn of_branch(history: &mut History<'_>, is_on_time: Wanted<'_>) -> Result<Upload, Fault> {
    let Versions { request, working, stated_time, .. } = history.versions;
    let Some(head) = history.versions.repository.head()? else {
        if working.files.iter().any(|file| !working.untouched.contains(&file.name)) {
            return Err(Fault::Repository("has no commit".to_owned()));
        }
        return Ok(Upload { withheld: work_elsewhere(&mut history.versions)?, ..working.clone() });
    };
    let (choose, has_deadline) = (request.config.class.choose, request.config.late.is_some());
    let timely = if choose == Some(Choose::OnTime) { history.last_on_time(&head, is_on_time)? } else { None };
    let is_superseded = timely.is_some() && !is_on_time(head.time);
    let last = if timely.is_some() { timely } else { history.last_attempt(&head, &|_| true)? };
    let version = last.map_or_else(|| history.attempt_at(head.clone()), Ok)?;
    let is_attempt = version.is_attempt();
    let Version { commit, mut upload, judged } = version;
    let is_late = is_attempt && has_deadline && stated_time.is_none() && !is_on_time(commit.time);
    let notes = &mut upload.author.notes;
    notes.extend(is_superseded.then(|| format!("later commits, up to {}, are after the deadline", head.time)));
    if is_superseded && commit.parents.is_empty() && !commit.is_cut && request.config.class.starter.is_none() {
        notes.push("the clone's first commit is graded; if that is only the starter, set [class] `starter`".to_owned());
    }
    if let Some(written) = commit.first_written.filter(|written| is_late && is_on_time(*written)) {
        notes.push(format!("the commit dates from {written}, and was rebased or amended after the deadline"));
    }
    while choose == Some(Choose::Best)
        && let Some(earlier) = history.next_attempt(&|_| true)?
    {
        upload.earlier.push(earlier.upload);
    }
    upload.earlier.reverse();

    let uncommitted = listed(history.versions.uncommitted(&head, judged)?.iter().map(paths::readable), 6);
    let advice = "or name the `commit` in the roster.";
    let doubt = if !uncommitted.is_empty() {
        Some(format!(
            "the working tree differs from the last commit in {uncommitted}\nCommit or restore that, {advice}"
        ))
    } else if history.met_cut && (is_late || !is_attempt || choose == Some(Choose::Best)) {
        Some(format!(
            "the clone is shallow, and an earlier commit may count\nRun `git fetch --unshallow` in it, {advice}"
        ))
    } else if is_attempt {
        None
    } else {
        work_elsewhere(&mut history.versions)?
    };
    Ok(Upload { withheld: doubt, ..upload })
}

/// Tells of a branch whose last commit is an attempt. Its student must not pass for having handed in nothing.
fn work_elsewhere(versions: &mut Versions<'_>) -> Result<Option<String>, Fault> {
    let mut seen = HashSet::from([versions.repository.head()?.map(|head| head.id.clone())]);
    let branches = versions.repository.branches().into_iter().filter(|(_, id)| seen.insert(Some(id.clone())));
    for (name, id) in branches.take(MOST_BRANCHES) {
        let commit = versions.repository.commit(&id)?;
        let files = versions.repository.files(&commit)?;
        if versions.of(commit, &files)?.is_attempt() {
            let advice = "Check that out, or name it as the `commit` in the roster.";
            return Ok(Some(format!(
                "the branch that is checked out has no work, but the branch `{name}` has some\n{advice}"
            )));
        }
    }
    Ok(None)
}
