//! Which of the problems' files are hidden, and the refusal of settings that would give one to a program or a student.

use std::collections::{HashMap, HashSet};
use std::ffi::OsStr;
use std::io::Read;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use super::{naming, plain, tree};
use crate::files::text::{self, pattern};
use crate::files::{paths, walk};
use crate::model::{Case, Content, Driver, Error, Framework, NamedFile, Problem, Result};

/// How much of an input is searched for the names of its case's files.
const SEARCHED: u64 = 64 << 10;

/// A file, by whichever path or link it is reached.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct FileId(u64, u64);

impl FileId {
    fn of(path: &Path) -> Option<Self> {
        path.metadata().ok().filter(|file| file.is_file()).map(|file| Self(file.dev(), file.ino()))
    }
}

/// How closely the settings name a file: 1 for the file itself, 2 for the folder around it, and so on. Where a public
/// and a hidden case both have a file, it belongs to the one that names it more closely, and in a tie it is public.
type Depth = usize;
/// Of what is a case or a solution by its nature, whatever else names it.
const BY_NATURE: Depth = 0;
/// A depth, and to break a tie, how many parts of the file's name its case does not mention.
type Distance = (Depth, usize);

fn unmentioned(depth: Depth) -> Distance {
    (depth, usize::MAX)
}

#[derive(Clone, Copy, PartialEq)]
enum Owner {
    /// It is a hidden case's input or answer.
    Case,
    /// It is among the `files` of a hidden case or suite.
    Files,
    /// It would be a hidden case's input, had the settings not named it.
    UnfoundCase,
    Solution,
    Tool,
    Settings,
}

/// The files that no student may see.
pub struct HiddenFiles(HashMap<FileId, (Distance, Owner)>);

/// What one case, or all tests of one suite, put beside the program.
struct Gift<'a> {
    case: &'a Case,
    /// As a message names it.
    giver: String,
    files: Vec<(&'a NamedFile, Distance)>,
}

fn depth(file: &NamedFile) -> Depth {
    file.name.iter().count()
}

fn answers(case: &Case) -> impl Iterator<Item = &PathBuf> {
    case.answer.iter().chain(case.particulars().written.iter().map(|file| &file.path))
}

fn gifts(problem: &Problem) -> Vec<Gift<'_>> {
    let mut suites = HashSet::new();
    let all = || problem.cases.iter().chain(&problem.set_aside);
    // A public suite may have hidden tests.
    let public: HashSet<usize> = all().filter(|case| case.public).filter_map(Case::suite).collect();
    let cases = all().filter(|case| match case.suite() {
        Some(own) => case.public == public.contains(&own) && suites.insert(own),
        None => !case.particulars().files.is_empty(),
    });
    cases.map(|case| Gift::of(case, problem)).collect()
}

impl<'a> Gift<'a> {
    /// A file that the arguments, the input or the suite's commands mention is named as closely as can be.
    fn of(case: &'a Case, problem: &'a Problem) -> Self {
        let suite = case.suite().map(|suite| &problem.suites[suite]);
        let files = suite.map_or(&case.particulars().files, |suite| &suite.files);
        let mut said = case.particulars().arguments.clone();
        if let Some(Framework::Command { build, run }) = suite.map(|suite| &suite.framework) {
            said.extend(build.iter().flatten().chain(run).cloned());
        }
        if files.iter().any(|file| depth(file) > 1) {
            let mut start = Vec::new();
            text::open(&case.input, Content::Text).map(|input| input.take(SEARCHED).read_to_end(&mut start)).ok();
            said.push(text::lossless(&start));
        }
        let words = said.iter().flat_map(|text| pattern!(r"[\w./-]+").find_iter(text));
        let words = words.map(|word| word.as_str()).chain(said.iter().map(String::as_str));
        // A value may be joined to its option, as in `-fdata.txt`.
        let words = words.flat_map(|word| [word, word.get(2..).filter(|_| word.starts_with('-')).unwrap_or(word)]);
        let mentioned: HashSet<&Path> = words.map(|word| Path::new(word.trim_start_matches("./"))).collect();
        // A program may put a name together, from a folder, a stem and an ending.
        let parts: HashSet<&OsStr> = mentioned.iter().flat_map(|word| word.iter()).collect();
        let stems: HashSet<&OsStr> =
            said.iter().flat_map(|text| text.lines()).map(|line| line.trim().as_ref()).collect();
        let is_unsaid = |part: &&OsStr| {
            !parts.contains(part) && !Path::new(part).file_stem().is_some_and(|stem| stems.contains(stem))
        };
        let distance = |file: &NamedFile| match mentioned.contains(&*file.name) {
            true => (1, 0),
            false => (depth(file), file.name.iter().skip(1).filter(is_unsaid).count()),
        };
        Self {
            case,
            giver: suite.map_or_else(|| format!("case {}", case.name), |suite| format!("suite {}", suite.name)),
            files: files.iter().map(|file| (file, distance(file))).collect(),
        }
    }
}

impl HiddenFiles {
    pub fn of<'a>(problems: impl Iterator<Item = &'a Problem>) -> Self {
        let (mut hidden, mut public) = (HashMap::<FileId, (Distance, Owner)>::new(), Vec::new());
        let mut note = |path: &Path, distance: Distance, owner: Option<Owner>| match (FileId::of(path), owner) {
            (Some(id), None) => public.push((id, distance)),
            (Some(id), Some(owner)) if hidden.get(&id).is_none_or(|(known, _)| distance < *known) => {
                hidden.insert(id, (distance, owner));
            }
            _ => {}
        };
        for problem in problems {
            for case in problem.cases.iter().chain(&problem.set_aside) {
                let owner = (!case.public).then_some(Owner::Case);
                answers(case).chain([&case.input]).for_each(|path| note(path, unmentioned(BY_NATURE), owner));
            }
            let mut shown = Vec::from_iter(&problem.assembly.provided);
            for gift in gifts(problem) {
                let owner = (!gift.case.public).then_some(Owner::Files);
                gift.files.iter().for_each(|(file, distance)| note(&file.path, *distance, owner));
                shown
                    .extend(gift.files.iter().map(|(file, _)| *file).filter(|file| owner.is_none() && depth(file) > 1));
            }
            for (file, depth) in shown.into_iter().filter_map(|file| Some((file, unfound_case(file, problem)?))) {
                note(&file.path, unmentioned(depth), Some(Owner::UnfoundCase));
            }
            // A file in a program's folder, such as a header, may be handed out by its own name.
            let solvers = problem.reference.iter().chain(problem.solvers.iter().map(|solver| &solver.program));
            let solutions = solvers.map(|program| program.path.clone());
            let solutions = solutions.chain(problem.suites.iter().flat_map(|suite| suite.originals.clone()));
            let solutions = solutions.chain(tree::reference_for(&problem.origin.folder, &problem.name));
            let tools = problem.tool_programs().map(|program| (program.path.clone(), 1, Owner::Tool));
            for (path, depth, owner) in solutions.map(|path| (path, BY_NATURE, Owner::Solution)).chain(tools) {
                note(&path, unmentioned(depth), Some(owner));
                for file in walk::files(&path, None).unwrap_or_default() {
                    note(&file, unmentioned(paths::below(&file, &path).iter().count().max(1)), Some(owner));
                }
            }
            note(&problem.origin.folder.join("problem.toml"), unmentioned(BY_NATURE), Some(Owner::Settings));
        }
        for (id, distance) in public {
            if hidden.get(&id).is_some_and(|(known, _)| distance <= *known) {
                hidden.remove(&id);
            }
        }
        Self(hidden)
    }

    fn entry(&self, path: &Path) -> Option<(Depth, Owner)> {
        self.0.get(&FileId::of(path)?).map(|&((depth, _), owner)| (depth, owner))
    }

    pub fn holds(&self, path: &Path) -> bool {
        self.entry(path).is_some()
    }

    /// Whose a file of a checker or an interactor is, if handing that out would give more away than the tool.
    pub fn owner_beyond_tools(&self, path: &Path) -> Option<&'static str> {
        self.entry(path).filter(|(_, owner)| *owner != Owner::Tool).map(|(_, owner)| owner.name())
    }

    fn check_provided(&self, problem: &Problem) -> Result<()> {
        let setup = match &problem.assembly.driver {
            Some(Driver::Calls { setup, .. }) => setup.as_deref().map(NamedFile::plain),
            _ => None,
        };
        let provided = problem.assembly.provided.iter().map(|file| ("provide", file));
        for (key, file) in provided.chain(setup.iter().map(|file| ("setup", file))) {
            let is_shown = |(known, owner): &(_, _)| depth(file) > *known || (*owner == Owner::Files && key != "setup");
            if let Some((_, owner)) = self.entry(&file.path).filter(is_shown) {
                let fix = "provide only the files that students may see";
                return Err(refusal(problem, &format!("`{key}` would show students"), file, owner).fix(fix));
            }
        }
        for library in &problem.assembly.libraries {
            for path in walk::files(library, None)? {
                if let Some((_, owner)) = self.entry(&path) {
                    let refused = refusal(problem, "`libraries` would show students", &NamedFile::plain(&path), owner);
                    return Err(refused.fix("keep the libraries in a folder of their own"));
                }
            }
        }
        Ok(())
    }

    /// Refuses a public case or suite that holds a hidden file: a kit would copy it, and a program could print it.
    pub fn check_public(&self, problem: &Problem) -> Result<()> {
        self.check_provided(problem)?;
        for gift in gifts(problem) {
            if gift.case.public {
                for (file, _) in &gift.files {
                    if let Some((_, owner)) = self.entry(&file.path) {
                        let act = format!("the `files` of the public {} would show students", gift.giver);
                        return Err(refusal(problem, &act, file, owner).fix(NARROW_FILES));
                    }
                }
            } else if gift.case.suite().is_some()
                && !gift.files.is_empty()
                && !gift.files.iter().any(|(file, _)| self.holds(&file.path))
            {
                let cause = format!("every file of the hidden {} is also a public case's or suite's", gift.giver);
                return Err(Error::at(&problem.origin.folder, cause).fix("move its tests into a file of their own"));
            }
        }
        Ok(())
    }
}

const NARROW_FILES: &str = "name only the files that it needs, or move that one out of the folder";

impl Owner {
    fn name(self) -> &'static str {
        match self {
            Self::Case | Self::Files => "a hidden case or suite",
            Self::UnfoundCase => "a hidden case, to judge by its ending",
            Self::Solution => "the reference or another solver",
            Self::Tool => "a checker, an interactor, a validator or a generator",
            Self::Settings => "the problem's settings",
        }
    }
}

fn refusal(problem: &Problem, act: &str, file: &NamedFile, owner: Owner) -> Error {
    let cause = format!("{act} {}, which belongs to {}", paths::relative(&file.path), owner.name());
    let settings = problem.origin.folder.join("problem.toml");
    Error::at(if settings.is_file() { &settings } else { &problem.origin.folder }, cause)
}

/// What the settings name is left out of the search for cases, so a hidden one among it would pass unnoticed. An input
/// with no answer is one only if a reference could answer it, and is data to whoever names it by itself.
fn unfound_case(file: &NamedFile, problem: &Problem) -> Option<Depth> {
    let (path, name) = (&file.path, file.path.strip_prefix(paths::absolute(&problem.origin.folder)).ok()?);
    if !naming::is_input(path) || !problem.origin.names(path) || plain::is_sample(&paths::readable(name)) {
        return None;
    }
    let is_paired = ["out", "ans"].iter().any(|ending| path.with_extension(ending).is_file());
    let has_reference = problem.reference.is_some() || !problem.solvers.is_empty();
    is_paired.then_some(BY_NATURE).or((has_reference && depth(file) > 1).then_some(1))
}

/// Whether programs get any file of the teacher's. Most problems give none, and need no look at their cases' files.
pub fn gives_files(problem: &Problem) -> bool {
    !problem.assembly.libraries.is_empty()
        || !problem.assembly.is_plain()
        || !problem.suites.is_empty()
        || problem.uses_files()
}

/// Refuses files with which a program could pass without solving the problem.
pub fn check_runs(problem: &Problem) -> Result<()> {
    if !gives_files(problem) {
        return Ok(());
    }
    let hidden = HiddenFiles::of([problem].into_iter());
    hidden.check_provided(problem)?;
    for gift in gifts(problem) {
        let own: Vec<FileId> = answers(gift.case).filter_map(|path| FileId::of(path)).collect();
        // A file that is named by itself is meant, as when the program has to copy it.
        for (file, _) in gift.files.iter().filter(|(file, _)| depth(file) > 1) {
            let act = format!("the `files` of the {} would let a program copy", gift.giver);
            if FileId::of(&file.path).is_some_and(|id| own.contains(&id)) {
                let cause = format!("{act} {}, which is that case's own answer", paths::relative(&file.path));
                return Err(Error::at(&problem.origin.folder, cause).fix(NARROW_FILES));
            }
            match hidden.entry(&file.path) {
                Some((known, owner @ (Owner::Case | Owner::Solution | Owner::Settings))) if depth(file) > known => {
                    return Err(refusal(problem, &act, file, owner).fix(NARROW_FILES));
                }
                _ => {}
            }
        }
    }
    Ok(())
}
