//! Finds the problems that a command works on, under the settings that it overrides.

use std::path::{Path, PathBuf};

use super::guard::Guard;
use crate::analyse::Standing;
use crate::discover::{self, Beside, Config, Discovery, Exclusions, Overrides, Search};
use crate::files::archive::Unpacker;
use crate::files::{paths, temporary};
use crate::model::{Case, Error, GivenInput, Result, Results, Size, Solver, Submission, TimeLimit, Work, closest};
use crate::report::style;
use crate::sandbox::interrupt;

pub struct ProblemOptions {
    pub cases: Option<PathBuf>,
    pub reference: Option<PathBuf>,
    pub config: Option<PathBuf>,
    /// Only these problems, and the cases that match these globs. None means all.
    pub problems: Vec<String>,
    pub case_globs: Vec<String>,
    pub overrides: Overrides,
    /// Those that the command names to be judged.
    pub programs: Vec<PathBuf>,
}

pub struct Workspace<'a> {
    pub root: PathBuf,
    /// Holds whatever was unpacked, until the command ends.
    pub unpacker: &'a Unpacker,
    pub config: Config,
    pub discovery: Discovery,
    /// Only some of the cases were asked for.
    pub filtered: bool,
    /// It stands in for all the cases.
    pub input: Option<GivenInput>,
    pub rerun_flags: Vec<String>,
}

/// The folder of problems that is meant when none is named.
pub fn default_root() -> PathBuf {
    if Path::new("cases").is_dir() { "cases" } else { "." }.into()
}

/// Lends `work` an unpacker, which is emptied afterwards. An error names the archives, and not their temporary folders.
pub fn unpacking<T>(work: impl FnOnce(&Unpacker) -> Result<T>) -> Result<T> {
    temporary::remove_abandoned();
    // Once there is something to remove, Ctrl-C must not end the process at once.
    let unpacker = Unpacker::new(|| interrupt::catch().is_ok() && interrupt::requested(), interrupt::remove_at_exit);
    work(&unpacker).map_err(|error| error.reworded(|text| unpacker.rename(text)))
}

impl Workspace<'_> {
    /// Gives whatever was unpacked its name in its archive, wherever results mention it.
    pub fn name_archives(&self, results: &mut Results) {
        let of_problems =
            results.problems.iter_mut().flat_map(|problem| problem.reference.iter_mut().chain(&mut problem.faults));
        let of_submissions = results.submissions.iter_mut().flat_map(|work| {
            let cases = work.cases.iter_mut().flat_map(|case| &mut case.message);
            let sources = work.sources.iter_mut().map(|source| &mut source.path);
            cases.chain(sources).chain(&mut work.message).chain(&mut work.path)
        });
        for text in of_problems.chain(of_submissions).chain(&mut results.warnings) {
            *text = self.unpacker.rename(text);
        }
    }

    /// Fails if the command would write to what it has found to read. `class` holds students' work.
    pub fn check_outputs(&self, guard: &Guard, options: &ProblemOptions, class: Option<&Path>) -> Result<()> {
        let (Config { file, extended, class: table, languages, .. }, problems) =
            (&self.config, &self.discovery.problems);
        let named = [file, &table.roster, &table.marks].into_iter().flatten().chain(extended).chain([&self.root]);
        guard.spare(named.map(PathBuf::as_path))?;
        guard.spare_problems(problems)?;
        let solvers = problems.iter().flat_map(|problem| &problem.solvers).map(|solver| solver.program.path.as_path());
        let own: Vec<&Path> = problems.iter().map(|problem| problem.origin.folder.as_path()).chain(solvers).collect();
        let folders = own.iter().copied().chain(options.inputs()).chain(class).chain([self.root.as_path()]);
        guard.spare_sources_in(folders, languages)?;
        class.map_or(Ok(()), |class| guard.spare_students(class, &own, languages))
    }

    /// Fails if any of the submissions is for a problem that was refused.
    pub fn check_judgeable(&self, submissions: &[Submission]) -> Result<()> {
        let asked_for =
            |(problem, _): &&(usize, Error)| submissions.iter().any(|submission| submission.problem == *problem);
        self.discovery.refused.iter().find(asked_for).map_or(Ok(()), |(_, refusal)| Err(refusal.clone()))
    }

    /// The problems' own solvers, as programs to judge.
    pub fn solvers(&self) -> Vec<Submission> {
        let solvers = self
            .discovery
            .problems
            .iter()
            .enumerate()
            .flat_map(|(problem, its)| its.solvers.iter().map(move |solver| (problem, solver)));
        let submission = |(problem, solver): (usize, &Solver)| Submission {
            name: self.unpacker.shown(&solver.program.path),
            author: None,
            problem,
            work: Work::Program(solver.program.clone()),
            expectation: Some(solver.expectation.clone()),
        };
        solvers.map(submission).collect()
    }

    /// Prints why packages were left out, for a command that was meant to cover them all.
    pub fn report_refusals(&self) -> Standing {
        self.discovery.refused.iter().for_each(|(_, refusal)| style::error(self.unpacker.rename(&refusal.to_string())));
        if self.discovery.refused.is_empty() { Standing::Yes } else { Standing::Error }
    }
}

impl ProblemOptions {
    /// A program outside the current folder is judged on the tests that its editor saved, if no others are named.
    fn root(&self) -> PathBuf {
        let is_elsewhere = |program: &&PathBuf| {
            self.problems.is_empty()
                && !Path::new("cases").is_dir()
                && !paths::absolute(program).starts_with(paths::absolute(Path::new(".")))
                && discover::has_saved_tests(program)
        };
        let home = || self.programs.first().filter(is_elsewhere).map(|program| paths::folder_of(program).to_owned());
        self.cases.clone().or_else(home).unwrap_or_else(default_root)
    }

    /// The tools that the flags name.
    pub fn tools(&self) -> impl Iterator<Item = &PathBuf> {
        let Overrides { checker, generator, validator, interactor, .. } = &self.overrides;
        [checker, generator, validator, interactor].into_iter().flatten()
    }

    /// Every file and folder that the command line names to be read.
    pub fn inputs(&self) -> impl Iterator<Item = &Path> {
        let flags = [&self.cases, &self.reference, &self.config].into_iter().flatten();
        flags.chain(self.tools()).chain(&self.programs).map(PathBuf::as_path)
    }

    /// Whether a flag names the problem.
    pub fn names_problem(&self) -> bool {
        self.cases.is_some() || !self.problems.is_empty()
    }

    fn config_near(&self, root: &Path, class: Option<&Path>) -> Result<Config> {
        let judged: Vec<&Path> = self.programs.iter().map(PathBuf::as_path).chain(class).collect();
        Config::load(self.config.as_deref(), root, &judged)
    }

    fn search<'a>(&'a self, root: &'a Path, config: &'a Config, beside: Beside, unpacker: &'a Unpacker) -> Search<'a> {
        let Self { overrides, programs, problems: selected, .. } = self;
        Search { unpacker, root, config, overrides, reference: self.reference.as_deref(), beside, programs, selected }
    }

    /// One problem that has only this case, the flags and the nearest ojgrade.toml. No folder is searched.
    pub fn open_without_folder<'a>(&self, case: Case, unpacker: &'a Unpacker) -> Result<Workspace<'a>> {
        let root = PathBuf::from(".");
        let config = self.config_near(&root, None)?;
        let name = self
            .programs
            .first()
            .map_or_else(|| "command".to_owned(), |program| paths::stem(&paths::absolute(program)));
        let discovery = discover::without_folder(&name, case, &self.search(&root, &config, Beside::Ignored, unpacker))?;
        Ok(Workspace {
            unpacker,
            root,
            config,
            discovery,
            filtered: true,
            input: None,
            rerun_flags: self.rerun_flags(),
        })
    }

    /// Where cases, references and settings are looked for, whether or not they are there.
    pub fn places(&self) -> [PathBuf; 3] {
        let root = self.root();
        let beside = |given: &Option<PathBuf>, name| given.clone().unwrap_or_else(|| root.join("..").join(name));
        [root.clone(), beside(&self.reference, "reference"), beside(&self.config, "ojgrade.toml")]
    }

    /// Finds the problems and prints what there is to warn of. Nothing in `class` is read as configuration.
    pub fn open<'a>(&self, unpacker: &'a Unpacker, beside: Beside, class: Option<&Path>) -> Result<Workspace<'a>> {
        let root = self.root();
        if class.is_some_and(|class| paths::absolute(class) == paths::absolute(&root)) {
            let fix = "keep the cases in a folder of their own, and name it with --cases";
            return Err(Error::at(&root, "holds the students' work, so it cannot be the folder of cases too").fix(fix));
        }

        let (near, nothing) = (self.config_near(&root, class), Exclusions::default());
        let exclude = near.as_ref().map_or(&nothing, |config| &config.exclude);
        let (folder, mut contents) = discover::open(&root, class, exclude, unpacker)?;
        let packed = (self.config.is_none() && folder != root).then(|| Config::packed_in(&folder)).flatten();
        let config = packed.as_deref().map_or(near, |packed| Config::load(Some(packed), &root, &[]))?;
        if packed.is_some() && !config.exclude.is_empty() {
            (_, contents) = discover::open(&folder, class, &config.exclude, unpacker)?;
        }

        let search = self.search(&folder, &config, beside, unpacker);
        let mut discovery = discover::discover(&search, contents)?;
        super::suites::list_tests(&mut discovery.problems, &config.languages)?;
        self.filter_cases(&mut discovery)?;
        discovery.warnings.iter().for_each(|warning| style::warning(unpacker.rename(warning)));
        Ok(Workspace {
            unpacker,
            root,
            config,
            discovery,
            filtered: !self.case_globs.is_empty(),
            input: None,
            rerun_flags: self.rerun_flags(),
        })
    }

    fn filter_cases(&self, discovery: &mut Discovery) -> Result<()> {
        if self.case_globs.is_empty() {
            return Ok(());
        }
        let names = || discovery.problems.iter().flat_map(|problem| &problem.cases).map(|case| case.name.as_str());
        for glob in &self.case_globs {
            let matcher = discover::globs(std::slice::from_ref(glob))?;
            if !names().any(|name| matcher.is_match(name)) {
                let in_folder = names().find(|name| name.ends_with(&format!("/{glob}")));
                let meant = in_folder
                    .or_else(|| closest(glob, names()))
                    .map(|meant| format!("did you mean `{meant}`? "))
                    .unwrap_or_default();
                return Err(Error::new(format!("no case matches `{glob}`"))
                    .fix(format!("{meant}`ojgrade list -v` shows the names")));
            }
        }
        let wanted = discover::globs(&self.case_globs)?;
        discovery
            .problems
            .iter_mut()
            .for_each(|problem| problem.keep_cases(|case| wanted.is_match(case.name.as_str())));
        Ok(())
    }

    fn rerun_flags(&self) -> Vec<String> {
        let paths = [
            ("--cases", &self.cases),
            ("--reference", &self.reference),
            ("--config", &self.config),
            ("--checker", &self.overrides.checker),
            ("--interactor", &self.overrides.interactor),
            ("--validator", &self.overrides.validator),
            ("--input-file", &self.overrides.input_file),
        ];
        let as_value = |path: String| if path.starts_with('-') { format!("./{path}") } else { path };
        let paths = paths.map(|(flag, path)| (flag, path.as_deref().map(paths::relative).map(as_value)));
        let time = self.overrides.time_limit.map(|limit| match limit {
            TimeLimit::Fixed(time) => format!("{}s", time.0 / 1e3),
            TimeLimit::Derived { factor, .. } => format!("{factor}x"),
        });
        let memory = self.overrides.memory_limit.map(|size| format!("{}MiB", size.0 as f64 / Size::mib(1).0 as f64));
        let limits = [
            ("--time-limit", time),
            ("--memory-limit", memory),
            ("--tolerance", self.overrides.tolerance.map(|amount| format!("{:e}", amount.get()))),
        ];
        paths
            .into_iter()
            .chain(limits)
            .filter_map(|(flag, value)| Some([flag.to_owned(), value?]))
            .flatten()
            .chain(self.overrides.flags.iter().map(|flag| format!("--flag={flag}")))
            .collect()
    }
}
