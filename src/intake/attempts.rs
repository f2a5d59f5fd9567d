//! A student's attempts, the candidates in each, and the submissions that one pick among them makes.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::request::Request;
use super::select::Choice;
use super::student_files::StudentFiles;
use super::upload::Upload;
use crate::discover::{Choose, Match};
use crate::files::{git, paths};
use crate::language::is_build_file;
use crate::model::{
    Author, Moment, NamedFile, Neighbours, ObjectId, ProgramKind, Submission, Unmatched, Verdict, Work, listed,
};

pub struct Student {
    pub author: Author,
    /// Oldest first. There is at least one.
    pub attempts: Vec<Attempt>,
}

/// The work as it stood at some time, with what earlier attempts supply.
pub struct Attempt {
    /// Its time, as the download's names have it.
    pub name: String,
    commit: Option<ObjectId>,
    /// At least one for each problem, the last one last.
    pub candidates: Vec<Vec<Candidate>>,
    /// What to say of each file, unless it is judged.
    files: Vec<(PathBuf, Unmatched)>,
}

#[derive(Clone)]
pub struct Candidate {
    pub submission: Submission,
    /// The names of the files that it is made of.
    parts: HashSet<PathBuf>,
    /// When the newest of those was handed in.
    submitted: Option<Moment>,
    notes: Vec<String>,
}

/// One of a student's attempts, and one of its candidates for each problem.
pub struct Pick {
    pub attempt: usize,
    pub candidates: Vec<usize>,
}

/// What a pick makes of a student.
pub struct Picked {
    pub author: Author,
    pub submissions: Vec<Submission>,
    pub unmatched: Vec<Unmatched>,
}

impl Student {
    pub fn new(upload: &Upload, request: &Request) -> Self {
        let (id, latest) = (&upload.author.id, StudentFiles::new(upload, request));
        let earlier: Vec<_> = upload.earlier.iter().map(|upload| StudentFiles::new(upload, request)).collect();
        let problems = || 0..request.discovery.problems.len();
        let choose = request.config.class.choose;
        let choice = |problem| match latest.choose(problem) {
            Ok(files) if choose == Some(Choose::Review) => latest.unless_changed(problem, files, &earlier),
            choice => choice,
        };
        let last: Vec<_> = problems().map(|problem| latest.candidates_of(id, problem, choice(problem))).collect();
        let attempt = |files: &StudentFiles<'_>| {
            let candidates = |problem| match latest.override_for(problem) {
                Some(_) => last[problem].clone(),
                None => files.candidates_of(id, problem, files.choose(problem)),
            };
            files.as_attempt(id, problems().map(candidates).collect())
        };
        let mut attempts: Vec<Attempt> = earlier.iter().filter(|_| choose == Some(Choose::Best)).map(attempt).collect();
        attempts.push(latest.as_attempt(id, last));
        Self { author: upload.author.clone(), attempts }
    }

    /// The names of the files that could be judged. Where that is in doubt, they are all that could be work.
    pub fn judged_files(upload: &Upload, request: &Request) -> HashSet<PathBuf> {
        let attempt = Self::new(upload, request).attempts.pop();
        let candidates = || attempt.iter().flat_map(|attempt| attempt.candidates.iter().flatten());
        let is_in_doubt = candidates().any(|one| matches!(one.submission.work, Work::Settled(Verdict::Review, _)));
        let all = upload.files.iter().map(|file| &file.name).chain(upload.broken.iter().map(|(name, _)| name));
        let doubted =
            all.filter(|name| is_in_doubt && !upload.untouched.contains(*name) && !comes_with_a_repository(name));
        candidates().flat_map(|one| &one.parts).chain(doubted).cloned().collect()
    }

    /// Whether there is more than one way to pick.
    pub fn has_choice(&self) -> bool {
        self.attempts.len() > 1 || self.attempts[0].candidates.iter().any(|candidates| candidates.len() > 1)
    }

    pub fn last(&self) -> Pick {
        let attempt = self.attempts.len() - 1;
        Pick { attempt, candidates: self.attempts[attempt].candidates.iter().map(|each| each.len() - 1).collect() }
    }

    pub fn picked(&self, pick: &Pick) -> Picked {
        let attempt = &self.attempts[pick.attempt];
        let chosen: Vec<&Candidate> =
            attempt.candidates.iter().zip(&pick.candidates).map(|(all, &one)| &all[one]).collect();
        let mut author = Author { commit: attempt.commit.clone(), ..self.author.clone() };
        author.notes.extend(chosen.iter().flat_map(|candidate| candidate.notes.clone()));
        // A later attempt that adds nothing to what is judged makes nobody late.
        let times = chosen.iter().filter_map(|candidate| candidate.submitted);
        author.submitted = times.max_by(|a, b| a.seconds_after(*b).cmp(&0)).or(author.submitted);
        let unused = attempt.files.iter().filter(|(name, _)| !chosen.iter().any(|one| one.parts.contains(name)));
        Picked {
            author,
            submissions: chosen.iter().map(|candidate| candidate.submission.clone()).collect(),
            unmatched: unused.map(|(_, unmatched)| unmatched.clone()).collect(),
        }
    }
}

impl StudentFiles<'_> {
    /// `files`, unless an earlier attempt had another program for the problem.
    fn unless_changed(&self, problem: usize, files: Vec<NamedFile>, earlier: &[StudentFiles<'_>]) -> Choice {
        let differs = |attempt: &StudentFiles<'_>| {
            attempt.choose(problem).is_ok_and(|old| attempt.hashes(&old[0]) != self.hashes(&files[0]))
        };
        if self.override_for(problem).is_some() || !earlier.iter().any(differs) {
            return Ok(files);
        }
        let reason = format!("several attempts could count: {}", listed(self.upload.history.times.keys(), 6));
        Err(Some(self.ask_for(problem, &files[files.len() - 1], reason)))
    }

    fn candidates_of(&self, id: &str, problem: usize, choice: Choice) -> Vec<Candidate> {
        let choice = self.upload.withheld.clone().map_or(choice, |reason| Err(Some(reason)));
        if self.request.discovery.problems[problem].is_marked_by_hand() && self.upload.withheld.is_none() {
            let (work, files) = self.by_hand(problem);
            let newest = files.iter().filter_map(|file| self.attempt(file)).max();
            let submitted = newest.and_then(|attempt| self.upload.history.times.get(attempt)).copied();
            let name = files.first().map(|file| self.shown(&file.name));
            let name = name.unwrap_or_else(|| format!("{id}/{}", self.request.discovery.problems[problem].name));
            let parts = files.iter().map(|file| file.name.clone()).collect();
            return vec![Candidate {
                submission: submission(id, problem, name, work),
                parts,
                submitted,
                notes: Vec::new(),
            }];
        }
        let files = match choice {
            Ok(files) => files,
            Err(reason) => {
                let verdict = if reason.is_some() { Verdict::Review } else { Verdict::Missing };
                let submitted = self.upload.author.submitted.filter(|_| reason.is_some());
                let name = format!("{id}/{}", self.request.discovery.problems[problem].name);
                let submission = submission(id, problem, name, Work::Settled(verdict, reason));
                return vec![Candidate { submission, parts: HashSet::new(), submitted, notes: Vec::new() }];
            }
        };
        let mut candidates: Vec<Candidate> = files.iter().map(|file| self.candidate(id, problem, file)).collect();
        if let (Some(Choose::Last), [others @ .., last]) = (self.request.config.class.choose, &files[..])
            && !others.is_empty()
        {
            candidates.drain(..others.len());
            let others = listed(others.iter().map(|file| file.name.display()), 3);
            candidates[0].notes.push(format!("{} is chosen as the last, after {others}", last.name.display()));
        }
        candidates
    }

    fn candidate(&self, id: &str, index: usize, file: &NamedFile) -> Candidate {
        let (problem, mut program) = (&self.request.discovery.problems[index], self.program(file));
        if problem.assembly.kind == ProgramKind::Answers {
            program.neighbours = Neighbours::Only(self.answers(index).unwrap_or_default());
        }
        let is_project = problem.assembly.project.is_some();
        if let (Neighbours::Only(files), true) = (&mut program.neighbours, is_project && !is_build_file(&file.name)) {
            // Without a build file to mark it off, a project is all that is not another problem's.
            files.retain(|file| !matches!(self.problem_of(&file.name), Match::Problem(other) if other != index));
        }
        let mut parts: HashSet<PathBuf> = self.parts(&program, &problem.assembly).chain([file.name.clone()]).collect();
        for suite in &problem.suites {
            parts.extend(self.parts(&program, &problem.assembly.with_suite(suite)));
        }
        let newest = self
            .upload
            .files
            .iter()
            .filter(|file| parts.contains(&file.name))
            .filter_map(|file| self.attempt(file))
            .max();
        let submitted = newest.and_then(|attempt| self.upload.history.times.get(attempt)).copied();
        let latest = self.files.iter().filter_map(|(_, file)| self.attempt(file)).max();
        let earlier = self.attempt(file).filter(|attempt| Some(*attempt) < latest);
        let notes =
            Vec::from_iter(earlier.map(|attempt| format!("{} is from the attempt of {attempt}", file.name.display())));
        let folder =
            file.name.parent().filter(|_| is_project && is_build_file(&file.name)).map(|folder| self.shown(folder));
        let name = folder.filter(|folder| !folder.is_empty()).unwrap_or_else(|| self.shown(&file.name));
        let name = name.trim_end_matches('/').to_owned();
        let pointer = self.upload.files.iter().find(|file| parts.contains(&file.name) && git::is_pointer(&file.path));
        let work = pointer.map_or(Work::Program(program), |file| {
            let cause = format!("{} only points to a file in Git LFS", self.shown(&file.name));
            let advice = "Run `git lfs fetch --all` and `git lfs checkout` in the student's clone.";
            Work::Settled(Verdict::Review, Some(format!("{cause}\n{advice}")))
        });
        Candidate { submission: submission(id, index, name, work), parts, submitted, notes }
    }

    fn as_attempt(&self, id: &str, candidates: Vec<Vec<Candidate>>) -> Attempt {
        let Upload { files, broken, history, .. } = self.upload;
        let current =
            self.files.iter().filter_map(|(kind, file)| Some((&file.name, self.why_not(*kind, file)?.to_owned())));
        let superseded = files.iter().filter_map(|file| {
            Some((&file.name, format!("is superseded by a later {}", history.superseded.get(&file.path)?.display())))
        });
        let broken = broken.iter().map(|(name, reason)| (name, reason.clone()));
        let files = broken.chain(current).chain(superseded).map(|(name, reason)| {
            let own = self.files.iter().find(|(_, file)| file.name == *name);
            let path = own.map(|(_, file)| self.request.unpacker.shown(&file.path));
            (name.clone(), Unmatched { author: Some(id.to_owned()), file: self.shown(name), path, reason })
        });
        let name = history.times.keys().next_back().cloned().unwrap_or_default();
        Attempt { name, commit: self.upload.author.commit.clone(), candidates, files: files.collect() }
    }
}

/// What a hosting site writes into a new one.
fn comes_with_a_repository(name: &Path) -> bool {
    ["readme.md", "license"].contains(&paths::readable(name).to_lowercase().as_str())
}

fn submission(id: &str, problem: usize, name: String, work: Work) -> Submission {
    Submission { name, author: Some(id.to_owned()), problem, work, expectation: None }
}
