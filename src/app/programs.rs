//! The programs that a command names, and the problem of each.

use std::path::{Path, PathBuf};

use super::workspace::{ProblemOptions, Workspace};
use crate::discover::{self, Beside, Match, numbered};
use crate::files::archive::Unpacker;
use crate::files::{paths, walk};
use crate::model::{Assembly, BuildError, Case, Error, Problem, Program, Result, Submission, Work, listed};
use crate::staging::stage;

#[derive(Clone, Copy)]
pub struct Programs<'a> {
    /// They hold the paths.
    pub options: &'a ProblemOptions,
    pub command: Option<&'a str>,
}

impl Programs<'_> {
    /// The programs, and the files that the command names, but for those that it may itself write.
    pub fn watched(&self, workspace: &Workspace) -> Vec<&Path> {
        let words = self.command.iter().flat_map(|line| line.split_whitespace().map(Path::new).enumerate());
        let is_source = |word: &Path| workspace.config.languages.by_extension(word).is_some();
        let named = words.filter(|(index, word)| is_source(word) || (*index == 0 && word.components().count() > 1));
        self.options.programs.iter().map(PathBuf::as_path).chain(named.map(|(_, word)| word)).collect()
    }

    /// For a command that brings inputs of its own: whether there is a problem to take the settings from. It has to
    /// be in plain sight, since the current folder may hold anything.
    pub fn may_have_problem(&self) -> bool {
        self.options.names_problem() || Path::new("cases").is_dir() || discover::is_marked(Path::new("."))
    }

    /// For such a command: their problem if they have one, else one that has only `case`.
    pub fn open_or_improvise<'a>(&self, case: &Case, unpacker: &'a Unpacker) -> Result<Workspace<'a>> {
        if self.may_have_problem() {
            let workspace = self.options.open(unpacker, Beside::Ignored, None)?;
            if self.options.names_problem() || self.submissions(&workspace).is_ok() {
                return Ok(workspace);
            }
        }
        self.options.open_without_folder(case.clone(), unpacker)
    }

    pub fn submissions(&self, workspace: &Workspace) -> Result<Vec<Submission>> {
        let command = self.command.iter().map(|&line| {
            let mut found = line.split_whitespace().map(|word| workspace.discovery.matcher.by_name(Path::new(word)));
            let named = found.find(|found| *found != Match::Nothing).unwrap_or(Match::Nothing);
            let (problem, work) = (problem_of(line, named, workspace)?, Work::Command(line.to_owned()));
            Ok(Submission { name: line.to_owned(), author: None, problem, work, expectation: None })
        });
        self.options.programs.iter().map(|path| self.submission(path, workspace)).chain(command).collect()
    }

    fn submission(&self, path: &Path, workspace: &Workspace) -> Result<Submission> {
        let program = Program::at(workspace.unpacker.locate(path));
        let fault = |assembly: &Assembly| match stage(&program, assembly, &workspace.config.languages) {
            Err(BuildError::Ours(error)) => Some(error),
            _ => None,
        };
        // What is no program by itself may be one as some problem puts it together.
        let assemblies = || workspace.discovery.problems.iter().map(|problem| &problem.assembly);
        if let Some(error) =
            fault(&Assembly::default()).filter(|_| assemblies().all(|assembly| fault(assembly).is_some()))
        {
            return Err(self.with_likelier_flag(error, path, workspace));
        }
        let problem = self.problem_at(path, workspace)?;
        Ok(Submission {
            problem,
            name: paths::relative(path),
            author: None,
            work: Work::Program(program),
            expectation: None,
        })
    }

    /// What is no program may be the value of a flag that was left out.
    fn with_likelier_flag(&self, error: Error, path: &Path, workspace: &Workspace) -> Error {
        let (name, all) = (paths::readable(path), &self.options.programs);
        let quoted = shlex::try_quote(&name).unwrap_or_default();
        let is_first = all.first().is_some_and(|first| first == path);
        let is_source = |file: &PathBuf| workspace.config.languages.of_file(file).is_some();
        let is_command = name.contains(' ') || (all.len() > 1 && path.extension().is_none() && !name.contains('/'));
        if is_first && is_command && !workspace.unpacker.locate(path).exists() {
            error.fix_first("name only the source, or give a whole command to --command")
        } else if is_first {
            error
        } else if path.is_file() && !is_source(&path.to_owned()) {
            error.fix_first(format!("if it is an input, write --input {quoted}"))
        } else if path.is_dir() && walk::files(path, None).is_ok_and(|files| !files.iter().any(is_source)) {
            error.fix_first(format!("if it holds the cases, write --cases {quoted}"))
        } else {
            error
        }
    }

    /// Where every problem has a number, a source in a numbered folder of its own solves that one or none.
    fn problem_by_number(&self, source: &Path, workspace: &Workspace) -> Result<Option<usize>> {
        let (folder, discovery) = (paths::file_name(paths::folder_of(source)), &workspace.discovery);
        let is_meant = |problem: &Problem| {
            let home = paths::absolute(&problem.origin.folder);
            source.starts_with(&home) || home == paths::absolute(&workspace.root)
        };
        let numbers: Option<Vec<u32>> = discovery.problems.iter().map(|its| numbered::leading(&its.name)).collect();
        let Some((number, numbers)) = numbered::leading(&folder).zip(numbers) else { return Ok(None) };
        // A title may hold a number too, but any other file's name outranks its folder's.
        let names_one = || discovery.matcher.by_name(Path::new(&paths::file_name(source))) != Match::Nothing;
        if !self.options.problems.is_empty()
            || discovery.problems.iter().any(is_meant)
            || (numbered::titled(&folder).is_none() && names_one())
        {
            return Ok(None);
        }
        let absent = || {
            Error::new(format!("{}: solves problem {number}, and there are no cases for it", paths::relative(source)))
                .fix("put its samples beside it, give an input with --input, or choose another problem with -p")
        };
        let place = numbers.iter().position(|other| *other == number).ok_or_else(absent)?;
        Ok(Some(place).filter(|_| !numbers[place + 1..].contains(&number)))
    }

    fn problem_at(&self, path: &Path, workspace: &Workspace) -> Result<usize> {
        let (name, absolute, discovery) = (paths::relative(path), paths::absolute(path), &workspace.discovery);
        let owners = || discovery.owners.iter();
        let namesake = || owners().find(|(source, _)| source.with_extension("") == absolute.with_extension(""));
        if let Some((_, problem)) = owners().find(|(source, _)| *source == absolute).or_else(namesake) {
            return Ok(*problem);
        }
        if let Some(problem) = self.problem_by_number(&absolute, workspace)? {
            return Ok(problem);
        }
        // An editor's tests are for one source, and a likeness of names is no reason to hold another to them.
        let is_anothers = |problem: usize| self.options.problems.is_empty() && owners().any(|(_, its)| *its == problem);
        let holds_it = |(index, problem): &(usize, &Problem)| {
            !is_anothers(*index) && absolute.starts_with(paths::absolute(&problem.origin.folder))
        };
        let homes = Vec::from_iter(discovery.problems.iter().enumerate().filter(holds_it).map(|(index, _)| index));
        // A folder that holds all the problems too tells none from another, as the `c` of /mnt/c does not.
        let shared = paths::shared_depth(paths::folder_of(&absolute), &paths::absolute(&workspace.root));
        let own = PathBuf::from_iter(absolute.iter().skip(shared));
        let found = match (discovery.matcher.by_name(&own), &homes[..]) {
            (_, [home]) => Match::Problem(*home),
            (Match::Problem(problem), _) if !is_anothers(problem) => Match::Problem(problem),
            (Match::FilteredOut, _) => Match::FilteredOut,
            _ => homes.first().copied().map_or(Match::Nothing, Match::Problem),
        };
        let problem = problem_of(&name, found, workspace);
        if problem
            .as_ref()
            .map_or_else(|_| (0..discovery.problems.len()).all(is_anothers), |problem| is_anothers(*problem))
        {
            return Err(Error::new(format!("{name}: has no cases, and no saved test with an expected output"))
                .fix("add one beside it or in the editor, give an input with --input, or take another source's tests with -p"));
        }
        problem
    }
}

/// A single problem wins over any name.
fn problem_of(name: &str, found: Match, workspace: &Workspace) -> Result<usize> {
    match (found, workspace.discovery.problems.as_slice()) {
        (_, [_]) => Ok(0),
        (Match::Problem(problem), _) => Ok(problem),
        (_, problems) => {
            let choices = listed(problems.iter().map(|problem| &problem.name), 20);
            Err(Error::new(format!("{name}: cannot tell which problem this solves"))
                .fix(format!("choose with -p, or name it after one: {choices}")))
        }
    }
}
