//! The flags that find problems and override their settings, and what they find.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use clap::Args;

use crate::analyse::Standing;
use crate::discover::{self, Amount, Beside, Config, Discovery, Overrides, Search};
use crate::files::archive::Unpacker;
use crate::files::paths;
use crate::model::{Error, Result, Results, Size, Solver, Submission, TimeLimit, Work, closest};
use crate::report::style;
use crate::sandbox::interrupt;

#[derive(Args, Clone)]
#[command(next_help_heading = "Problems")]
pub struct ProblemFlags {
    /// One problem or a tree of them, as a folder or an archive [default: ./cases, else .]
    #[arg(long, value_name = "DIR")]
    cases: Option<PathBuf>,
    /// A solver, or a tree of them, in place of the problems' own
    #[arg(long, value_name = "PATH")]
    reference: Option<PathBuf>,
    /// Only this problem; repeatable
    #[arg(short, long = "problem", value_name = "NAME")]
    pub problems: Vec<String>,
    /// Only the cases that match; repeatable
    #[arg(long = "case", value_name = "GLOB")]
    case_globs: Vec<String>,
    /// CPU time for a case, such as 1.5s, or 3x for three times the reference's
    #[arg(long, value_name = "TIME")]
    time_limit: Option<TimeLimit>,
    /// Memory for a case, such as 256MiB
    #[arg(long, value_name = "SIZE")]
    memory_limit: Option<Size>,
    /// Accept numbers within this absolute or relative error, such as 1e-6
    #[arg(long, value_name = "ERROR")]
    tolerance: Option<Amount>,
    /// The cases that students may see; repeatable
    #[arg(long, value_name = "GLOB")]
    public: Vec<String>,
    /// Read this file in place of the ojgrade.toml in the cases folder or its parent
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
}

pub struct Workspace {
    pub root: PathBuf,
    /// Holds whatever was unpacked, until the command ends.
    pub unpacker: Rc<Unpacker>,
    pub config: Config,
    pub discovery: Discovery,
    /// Only some of the cases were asked for.
    pub filtered: bool,
    pub rerun_flags: Vec<String>,
}

/// The folder of problems that is meant when none is named.
pub fn default_root() -> PathBuf {
    if Path::new("cases").is_dir() { "cases" } else { "." }.into()
}

/// Lends `work` an unpacker, which is emptied afterwards. An error names the archives, and not their temporary folders.
pub fn unpacking<T>(work: impl FnOnce(&Rc<Unpacker>) -> Result<T>) -> Result<T> {
    // Once there is something to remove, Ctrl-C must not end the process at once.
    let unpacker = Rc::new(Unpacker::new(|| interrupt::catch().is_ok() && interrupt::requested()));
    work(&unpacker).map_err(|error| error.reworded(|text| unpacker.rename(text)))
}

impl Workspace {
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

    /// Fails if any of the submissions is for a package that was refused.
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

impl ProblemFlags {
    /// Where cases, references and settings are looked for, whether or not they are there.
    pub fn places(&self) -> [PathBuf; 3] {
        let root = self.cases.clone().unwrap_or_else(default_root);
        let beside = |given: &Option<PathBuf>, name| given.clone().unwrap_or_else(|| root.join("..").join(name));
        [root.clone(), beside(&self.reference, "reference"), beside(&self.config, "ojgrade.toml")]
    }

    /// Finds the problems and prints what there is to warn of. Nothing in `class` is read as configuration.
    pub fn open(&self, unpacker: &Rc<Unpacker>, beside: Beside, class: Option<&Path>) -> Result<Workspace> {
        let root = self.cases.clone().unwrap_or_else(default_root);
        if class.is_some_and(|class| paths::absolute(class) == paths::absolute(&root)) {
            let fix = "keep the cases in a folder of their own, and name it with --cases";
            return Err(Error::at(&root, "holds the students' work, so it cannot be the folder of cases too").fix(fix));
        }

        let (folder, contents) = discover::open(&root, class, unpacker)?;
        let packed = || (folder != root).then(|| Config::packed_in(&folder)).flatten();
        let config = Config::load(self.config.clone().or_else(packed).as_deref(), &root)?;
        let overrides = Overrides {
            time_limit: self.time_limit,
            memory_limit: self.memory_limit,
            tolerance: self.tolerance,
            public: self.public.clone(),
        };
        let search = Search {
            unpacker,
            root: &folder,
            config: &config,
            overrides: &overrides,
            reference: self.reference.as_deref(),
            beside,
            selected: &self.problems,
        };
        let mut discovery = discover::discover(&search, contents)?;
        self.filter_cases(&mut discovery)?;
        discovery.warnings.iter().for_each(|warning| style::warning(unpacker.rename(warning)));
        Ok(Workspace {
            unpacker: Rc::clone(unpacker),
            root,
            config,
            discovery,
            filtered: !self.case_globs.is_empty(),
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
        let paths = [("--cases", &self.cases), ("--reference", &self.reference), ("--config", &self.config)];
        let paths = paths.map(|(flag, path)| {
            (
                flag,
                path.as_deref()
                    .map(paths::relative)
                    .map(|path| if path.starts_with('-') { format!("./{path}") } else { path }),
            )
        });
        let time = self.time_limit.map(|limit| match limit {
            TimeLimit::Fixed(time) => format!("{}s", time.0 / 1e3),
            TimeLimit::Derived { factor, .. } => format!("{factor}x"),
        });
        let memory = self.memory_limit.map(|size| format!("{}MiB", size.0 as f64 / Size::mib(1).0 as f64));
        let limits = [
            ("--time-limit", time),
            ("--memory-limit", memory),
            ("--tolerance", self.tolerance.map(|amount| format!("{:e}", amount.get()))),
        ];
        paths.into_iter().chain(limits).filter_map(|(flag, value)| Some([flag.to_owned(), value?])).flatten().collect()
    }
}
