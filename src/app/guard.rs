//! Refuses, before any work is done, to write where something would be lost.
//!
//! A report replaces only a report of its kind, never what the command reads, and never a report that covers more.

use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use crate::files::{archive, label, paths, walk};
use crate::language::{Languages, is_script};
use crate::model::{Command, Error, Extent, Loss, Problem, Result};
use crate::report::gradebook::Gradebook;
use crate::report::html::{FEEDBACK, ReportFolder, STUDENTS};
use crate::report::{self, Kind};

/// A new file with one of these endings, among the cases, would be read as a case or a setting.
const CASE_ENDINGS: [&str; 6] = ["in", "out", "ans", "toml", "yaml", "ctd"];

/// All that one command writes.
pub struct Guard(Vec<Output>);

struct Output {
    /// As the user wrote it.
    path: PathBuf,
    kind: Kind,
    place: Place,
}

/// Where a path leads, however it is spelt or linked.
struct Place {
    real: PathBuf,
    /// The device and the inode, if something is there.
    file: Option<(u64, u64)>,
}

fn file_at(path: &Path) -> Option<(u64, u64)> {
    path.metadata().ok().map(|about| (about.dev(), about.ino()))
}

impl Place {
    fn of(path: &Path) -> Self {
        let real = paths::resolved(path);
        Self { file: file_at(&real), real }
    }

    fn is(&self, other: &Self) -> bool {
        self.real == other.real || (self.file.is_some() && self.file == other.file)
    }
}

impl Output {
    fn refusal(&self, cause: impl std::fmt::Display) -> Error {
        let other = if matches!(self.kind, Kind::Pages | Kind::Counterexample) { "folder" } else { "file" };
        Error::at(&self.path, cause).fix(format!("give {} another {other}", self.kind.flag()))
    }

    fn as_input(&self) -> Error {
        self.refusal("is read by this command, and the report would replace it")
    }

    fn holds_something(&self) -> bool {
        self.place.real.metadata().is_ok_and(|about| about.is_file() && about.len() > 0)
    }

    /// Whether writing this report makes or replaces `other`, or a folder above it.
    fn claims(&self, other: &Place) -> bool {
        match other.real.strip_prefix(&self.place.real) {
            Ok(below) if self.kind == Kind::Pages => ReportFolder::claims(below),
            Ok(_) => true,
            Err(_) => self.place.is(other),
        }
    }

    fn check_writable(&self) -> Result<()> {
        let real = &self.place.real;
        if real.exists() && real.is_dir() != (self.kind == Kind::Pages) {
            return Err(self.refusal(if real.is_dir() { "is a folder" } else { "is not a folder" }));
        }
        match real.ancestors().skip(1).find(|above| above.exists()) {
            Some(above) if !above.is_dir() => {
                Err(self.refusal(format!("cannot write it: {} is not a folder", paths::relative(above))))
            }
            _ => Ok(()),
        }
    }
}

impl Guard {
    /// Checks the outputs against each other, against the `inputs` that the command names, and against what is there.
    pub fn new<'a>(
        outputs: impl IntoIterator<Item = (&'a Path, Kind)>,
        inputs: impl IntoIterator<Item = &'a Path>,
    ) -> Result<Self> {
        let (mut guard, mut has_stdout) = (Self(Vec::new()), false);
        for (path, kind) in outputs {
            let output = Output { path: path.to_owned(), kind, place: Place::of(path) };
            let twice = || Error::at(path, "is named for two reports").fix("give each its own file");
            if report::is_stdout(path) || path.metadata().is_ok_and(|about| !about.is_file() && !about.is_dir()) {
                // A device or a pipe holds nothing that could be lost.
                if kind == Kind::Pages {
                    return Err(output.refusal("is not a folder"));
                }
                if report::is_stdout(path) && std::mem::replace(&mut has_stdout, true) {
                    return Err(twice());
                }
            } else if guard.0.iter().any(|other| other.claims(&output.place) || output.claims(&other.place)) {
                return Err(twice());
            } else {
                guard.0.push(output);
            }
        }
        guard.spare(inputs)?;
        for output in &guard.0 {
            output.check_writable()?;
            let holds_grades = matches!(output.kind, Kind::Csv | Kind::Gradebook) && output.holds_something();
            if holds_grades && label::is_edited(&output.place.real) {
                return Err(output.refusal("is not what ojgrade wrote there, and the report would replace your edits"));
            }
            if output.kind != Kind::Gradebook && output.holds_something() && !output.kind.is_in(&output.place.real) {
                return Err(foreign(output));
            }
        }
        Ok(guard)
    }

    /// The same for a command whose one output is an optional `--json`.
    pub fn of_json<'a>(json: Option<&'a Path>, kind: Kind, inputs: impl IntoIterator<Item = &'a Path>) -> Result<Self> {
        Self::new(json.map(|path| (path, kind)), inputs)
    }

    /// Refuses to write to any of these paths, whether or not something is there yet.
    pub fn spare<'a>(&self, inputs: impl IntoIterator<Item = &'a Path>) -> Result<()> {
        let here = paths::resolved(Path::new("."));
        for input in inputs.into_iter().map(Place::of) {
            // The pages may go into the current folder, whatever else that is.
            let is_hit = |output: &&Output| output.claims(&input) && (output.kind != Kind::Pages || input.real != here);
            self.0.iter().find(is_hit).map_or(Ok(()), |output| Err(output.as_input()))?;
        }
        Ok(())
    }

    /// Refuses to write into a folder whose every file is read.
    pub fn spare_all_in(&self, folder: &Path) -> Result<()> {
        let real = paths::resolved(folder);
        let is_within = |output: &&Output| output.place.real.starts_with(&real);
        match self.0.iter().find(is_within).filter(|_| !paths::resolved(Path::new(".")).starts_with(&real)) {
            Some(output) => {
                Err(output.refusal(format!("lies in {}, which this command reads", paths::relative(folder))))
            }
            None => Ok(()),
        }
    }

    /// Refuses to write what would be read as a source, a case or a setting in one of these folders.
    pub fn spare_sources_in<'a>(
        &self,
        folders: impl IntoIterator<Item = &'a Path>,
        languages: &Languages,
    ) -> Result<()> {
        let looks_read = |output: &&Output| {
            let name = &output.place.real;
            !matches!(output.kind, Kind::Counterexample | Kind::Pages)
                && (CASE_ENDINGS.contains(&paths::extension(name).as_str()) || languages.by_extension(name).is_some())
        };
        for folder in folders.into_iter().map(paths::resolved) {
            if let Some(output) = self.0.iter().filter(looks_read).find(|own| own.place.real.starts_with(&folder)) {
                return Err(output.refusal("would be read as a source, a case or a setting"));
            }
        }
        Ok(())
    }

    /// Refuses to write to the problems' cases, programs and other files.
    pub fn spare_problems(&self, problems: &[Problem]) -> Result<()> {
        let there: Vec<&Output> = self.0.iter().filter(|output| output.place.file.is_some()).collect();
        for problem in problems.iter().filter(|_| !self.0.is_empty()) {
            let solvers = problem.solvers.iter().map(|solver| &solver.program).chain(&problem.reference);
            self.spare(solvers.chain(problem.tool_programs()).map(|program| program.path.as_path()))?;
            self.spare([problem.origin.folder.as_path()])?;
            problem.origin.named.iter().try_for_each(|named| self.spare_all_in(named))?;
            // There may be very many cases, so each costs one look, and only if a report replaces something.
            let cases = problem.cases.iter().chain(&problem.set_aside).filter(|_| !there.is_empty());
            for file in cases.flat_map(|case| [&case.input].into_iter().chain(&case.answer)).map(|path| file_at(path)) {
                there
                    .iter()
                    .find(|output| output.place.file == file)
                    .map_or(Ok(()), |output| Err(output.as_input()))?;
            }
        }
        Ok(())
    }

    /// An entry of a class that holds a report is passed over, so no report may go into a student's folder.
    /// `own` are the teacher's folders, which may lie there too.
    pub fn spare_students(&self, class: &Path, own: &[&Path], languages: &Languages) -> Result<()> {
        let class = paths::resolved(class);
        for output in &self.0 {
            let below = output.place.real.strip_prefix(&class).ok().and_then(|below| below.iter().next());
            let Some(entry) = below.map(|name| class.join(name)).filter(|entry| entry.is_dir()) else { continue };
            let is_work = |file: &PathBuf| {
                languages.by_extension(file).is_some()
                    || is_script(file)
                    || (archive::stem(file).is_some() && !file.ends_with(FEEDBACK))
            };
            if walk::files(&entry, None).unwrap_or_default().iter().any(is_work)
                && !own.iter().any(|own| paths::resolved(own).starts_with(&entry))
            {
                return Err(output.refusal(format!("lies among the students' work, in {}", paths::relative(&entry))));
            }
        }
        Ok(())
    }

    /// Only the roster tells an earlier gradebook from some other export.
    pub fn check_gradebook(&self, gradebook: &Gradebook<'_>) -> Result<()> {
        let mut there = self.0.iter().filter(|output| output.kind == Kind::Gradebook && output.holds_something());
        there
            .find(|output| !output.kind.is_in(&output.place.real) && !gradebook.succeeds(&output.place.real))
            .map_or(Ok(()), |output| Err(foreign(output)))
    }

    /// Refuses to replace a report that covers more than the coming run will.
    pub fn keep_fuller(&self, coming: &Extent) -> Result<()> {
        self.0.iter().try_for_each(|output| check_extent(&output.path, output.kind, coming))
    }
}

fn foreign(output: &Output) -> Error {
    let flag = output.kind.flag();
    Error::at(&output.path, format!("is not what {flag} of this command writes, and the report would replace it"))
        .fix(format!("give {flag} another file"))
}

/// Fails if the report at `path` covers more than one of the `coming` extent.
pub fn check_extent(path: &Path, kind: Kind, coming: &Extent) -> Result<()> {
    let real = paths::resolved(path);
    let earlier = if kind == Kind::Pages {
        ReportFolder(real).for_command(coming.command).extent()
    } else {
        let is_there =
            !report::is_stdout(path) && real.metadata().is_ok_and(|about| about.is_file() && about.len() > 0);
        is_there.then(|| kind.extent_in(&real, coming.command)).flatten()
    };
    let Some(loss) = earlier.and_then(|earlier| coming.loss(&earlier)) else { return Ok(()) };
    let regrade = |flags| format!("to regrade, run the whole command {flags}: only what has changed is judged again");
    let (cause, fix) = match loss {
        Loss::Class => ("holds a class's grades, and this run has none", "keep it for `ojgrade grade`".to_owned()),
        Loss::Cases => {
            ("holds a whole run, and this is only a part of one", regrade("to its end, without --case or --shard"))
        }
        Loss::Problems => ("covers problems that this run leaves out", regrade("without -p")),
        Loss::Students => ("covers students of whom this run has less than half", regrade("on all the students' work")),
        Loss::Marks => (
            "holds your marks, and this run has none",
            "give --marks, or name them once as `marks` under [class] in ojgrade.toml".to_owned(),
        ),
        Loss::Roster => (
            "was made with a roster, and this run has none",
            "give --roster, or name it once as `roster` under [class] in ojgrade.toml".to_owned(),
        ),
    };
    let fix = format!("{fix}. Or give {} another name, or remove this one", kind.flag());
    let kept = match kind {
        Kind::Pages if coming.command == Command::Grade => {
            format!("its pages and those in {} are not written", path.join(STUDENTS).display())
        }
        _ => "it stays as it is".to_owned(),
    };
    Err(Error::at(path, format!("{cause}, so {kept}")).fix(fix))
}
