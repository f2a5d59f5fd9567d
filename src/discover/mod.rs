//! From folders to problems. Runs nothing, and past here no code knows the layout.

mod cms;
mod config;
mod cph;
mod dmoj;
mod editors;
mod exclude;
mod extend;
mod folder;
mod globs;
mod kattis;
mod late;
mod layout;
mod library_checker;
mod matching;
mod namesakes;
mod naming;
pub mod numbered;
mod opened_sample;
mod ostep;
mod package;
mod packed;
mod pairing;
mod plain;
mod points;
mod polygon;
mod readmes;
mod scoring;
mod search;
mod secrets;
mod settings;
mod solvers;
mod standard;
mod statements;
mod suites;
mod testcase_ac;
mod tools;
mod tree;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

pub use config::{Choose, ClassTable, Config, Override};
pub use cph::FOLDER as CPH_FOLDER;
pub use editors::has_saved_tests;
pub use exclude::Exclusions;
pub use globs::{globs, package_glob};
pub use matching::{Match, Matcher};
pub use naming::{COUNTEREXAMPLE, answer_places};
pub use packed::{Contents, open};
pub use plain::is_sample;
pub use search::{Beside, Search};
pub use secrets::HiddenFiles;
pub use settings::{Amount, Overrides, written as keys};
pub use solvers::entry_files;
pub use suites::set_tests;
pub use tools::{built_in_checker_for, with_testlib};

use self::folder::ProblemFolder;
use self::settings::{Layers, Settings};
use self::tree::Found;
use crate::files::archive::Unpacker;
use crate::files::{paths, walk};
use crate::language::Languages;
use crate::model::{Case, Driver, Error, OriginKind, Problem, Result, listed};

pub struct Discovery {
    /// The selected problems.
    pub problems: Vec<Problem>,
    /// Those of them that cannot be judged, and why. They have no cases.
    pub refused: Vec<(usize, Error)>,
    /// Knows the names of all problems, selected or not.
    pub matcher: Matcher,
    /// Sources under the root that belong to no problem.
    pub strays: Vec<PathBuf>,
    /// The sources that an editor saved tests for, by their absolute paths, each with its problem.
    pub owners: Vec<(PathBuf, usize)>,
    /// The problems that are not selected.
    others: Vec<Problem>,
    /// Their `submit` globs.
    pub others_submit: Vec<String>,
    pub warnings: Vec<String>,
}

impl Discovery {
    pub fn hidden_files(&self) -> HiddenFiles {
        HiddenFiles::of(self.problems.iter().chain(&self.others))
    }

    /// Refuses a hidden file among those of a public case or suite, whichever problem it is of.
    pub fn check_public_files(&self) -> Result<()> {
        if !self.problems.iter().any(secrets::gives_files) {
            return Ok(());
        }
        let hidden = self.hidden_files();
        self.problems.iter().try_for_each(|problem| hidden.check_public(problem))
    }
}

pub fn discover(search: &Search<'_>, mut contents: Contents) -> Result<Discovery> {
    if let Some(copy) = &search.config.testcase_ac {
        pairing::pair(copy, &mut contents, &search.config.languages)?;
    }
    let (root, Contents { mut found, mut leftovers }) = (search.root, contents);
    let undecided = readmes::sift(&mut found, search);
    if !undecided.is_empty() && (found.is_empty() || !search.programs.is_empty()) {
        return Err(
            Error::new(undecided.join("; ")).fix("write cases for it, with a problem.toml that has `call = true`")
        );
    }
    // Without a reference, tests whose answers were never filled in show nothing.
    let unusable = found.extract_if(.., |found| !editors::is_usable(found, search.reference.is_some()));
    let unanswered: Vec<PathBuf> = unusable.flat_map(|found| found.sources).collect();
    tree::name(root, &mut found, search.unpacker);
    if found.is_empty() && !unanswered.is_empty() {
        let sources = listed(unanswered.iter().map(|source| paths::relative(source)), 3);
        return Err(Error::at(root, format!("holds tests for {sources}, but none with an expected output")).fix(
            "add the outputs, name a correct program with --reference, or see what one prints with `run --input`",
        ));
    }
    leftovers.extend(unanswered);
    if found.is_empty() {
        let fix = "put inputs there as NAME.in, with answers as NAME.out, or name their folder with --cases; `ojgrade init DIR` writes an example. `run --input` and `stress --generator` need no cases";
        return Err(Error::at(root, "holds no cases").fix(fix));
    }

    let mut warnings = undecided;
    let stray_inputs = leftovers.iter().filter(|file| naming::is_input(file)).map(paths::readable);
    if let Some(inputs) = Some(listed(stray_inputs, 3)).filter(|list| !list.is_empty()) {
        warnings.push(format!("{inputs}: not in any problem's folder, and so not used"));
    }
    let paired = found.iter().filter(|found| found.layout.sources == layout::Sources::Paired);
    let paired = BTreeSet::from_iter(paired.flat_map(|found| &found.sources).map(|source| paths::absolute(source)));
    let loaded: Vec<(Found, Result<Problem>, Vec<String>)> = found
        .into_iter()
        .map(|mut found| {
            let mut warnings = Vec::new();
            let mut problem = load(&mut found, search, &mut warnings);
            if let (Ok(problem), layout::Sources::Tested) = (&mut problem, found.layout.sources) {
                problem.solvers.retain(|solver| !paired.contains(&paths::absolute(&solver.program.path)));
            }
            (found, problem, warnings)
        })
        .collect();
    let names = loaded.iter().map(|(found, problem, _)| {
        let written = || Some(Settings::of_problem(&found.folder).ok()?.aliases?.0);
        let aliases = problem.as_ref().ok().map(|problem| problem.names.aliases.clone()).or_else(written);
        (found.name.clone(), aliases.unwrap_or_default())
    });
    let matcher = Matcher::new(names.collect(), search.selected)?;

    // What is wrong with a problem that nobody asked for is not this run's concern.
    let (mut problems, mut refused, mut owners, mut others) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    for (found, problem, own_warnings) in loaded {
        if matcher.is_selected(&found.name) {
            // One package that cannot be judged must not close a whole contest, nor one problem the programs of others.
            let stand_in = |error| {
                refused.push((problems.len(), error));
                Ok(Problem::new(&found.name, &found.folder, found.layout.name))
            };
            let can_wait = found.layout.is_package() || !search.programs.is_empty();
            let problem = if can_wait { problem.or_else(stand_in) } else { problem }?;
            owners.extend(found.sources.iter().map(|source| (paths::absolute(source), problems.len())));
            problems.push(problem);
            warnings.extend(own_warnings);
        } else {
            others.extend(problem);
        }
    }
    if refused.len() == problems.len() {
        return Err(refused.swap_remove(0).1);
    }
    let languages = &search.config.languages;
    if let Some(reference) = search.reference {
        solvers::assign(reference, &mut problems, &matcher, search)?;
    }
    let mut strays = if search.beside == Beside::Solvers && search.selected.is_empty() {
        strays(root, leftovers, &problems, &owners, languages)
    } else {
        Vec::new()
    };
    // A library comes with examples and tools of its own.
    let libraries = search.config.language_rows.iter().flat_map(|(_, row)| &row.headers);
    let holds_problem =
        |folder: &Path| problems.iter().any(|its| paths::absolute(&its.origin.folder).starts_with(folder));
    let libraries: Vec<_> = libraries.filter(|folder| !holds_problem(folder)).collect();
    strays.retain(|file| {
        !search.config.exclude.cover(file, search.unpacker)
            && !libraries.iter().any(|library| paths::absolute(file).starts_with(library))
    });
    let others_submit = others.iter().flat_map(|problem| problem.assembly.submit.clone()).collect();
    Ok(Discovery { problems, refused, matcher, strays, owners, others, others_submit, warnings })
}

/// A problem that has no folder, only the defaults, the flags and this one case.
pub fn without_folder(name: &str, case: Case, search: &Search<'_>) -> Result<Discovery> {
    let (config, own) = (search.config, Settings::default());
    let mut problem = Problem::new(name, search.root, plain::NAME);
    (problem.cases, problem.origin.kind) = (vec![case], OriginKind::Package);
    scoring::share_equally(&mut problem);
    config.defaults.apply(&mut problem, &config.languages)?;
    search.overrides.apply(&mut problem, search.programs, &config.languages)?;
    let layers = Layers { defaults: &config.defaults, own: &own };
    layers.apply_assembly(&mut problem)?;
    settings::apply_encoding(&mut problem, layers);
    settings::check(&problem, layers)?;
    settings::narrow_headers(&mut problem)?;
    let (mut problems, matcher) = (vec![problem], Matcher::new(vec![(name.to_owned(), Vec::new())], &[])?);
    if let Some(reference) = search.reference {
        solvers::assign(reference, &mut problems, &matcher, search)?;
    }
    let (refused, strays, owners, warnings) = Default::default();
    Ok(Discovery {
        problems,
        refused,
        matcher,
        strays,
        owners,
        others: Vec::new(),
        others_submit: Vec::new(),
        warnings,
    })
}

/// What the settings would make of a further stored case. Its input and its answer are unset, unless they state them.
pub fn new_case(name: &str, problem: &Problem, config: &Config, unpacker: &Unpacker) -> Result<Case> {
    let (folder, cases) = (&problem.origin.folder, problem.cases.iter().chain(&problem.set_aside));
    let names = cases.filter(|case| case.suite().is_none()).map(|case| case.name.as_str()).chain([name]);
    let mut trial = Problem::new(&problem.name, folder, plain::NAME);
    trial.cases.extend(names.map(|name| Case { name: name.into(), ..Case::default() }));
    scoring::share_equally(&mut trial);
    let layers = Layers { defaults: &config.defaults, own: &Settings::of_problem(folder)? };
    layers.arrange_cases(&mut trial, &Overrides::default(), unpacker)?;
    Ok(trial.cases.into_iter().find(|case| case.name.as_str() == name).unwrap_or_default())
}

/// Whether a folder says that it is a problem.
pub fn is_marked(folder: &Path) -> bool {
    layout::MARKED.iter().flat_map(|layout| layout.markers).any(|marker| folder.join(marker).is_file())
}

/// Settings are laid over each other: the built-in ones, ojgrade.toml, the layout's, problem.toml, the flags.
fn load(found: &mut Found, search: &Search<'_>, warnings: &mut Vec<String>) -> Result<Problem> {
    let (config, folder) = (search.config, found.folder.as_path());
    let own = Settings::of_problem(folder)?;
    let mut problem = Problem::new(&found.name, folder, found.layout.name);
    if found.layout.is_package() || search.unpacker.in_archive(folder).is_some() {
        problem.origin.kind = OriginKind::Package;
    }
    config.defaults.apply(&mut problem, &config.languages)?;
    let layers = Layers { defaults: &config.defaults, own: &own };
    problem.origin.named = layers.iter().flat_map(Settings::named_paths).collect();
    let mut files = std::mem::take(&mut found.files);
    if !problem.origin.named.is_empty() && !found.layout.is_package() {
        files.retain(|file| !problem.origin.names(&paths::absolute(file)));
    }
    let mut source = ProblemFolder {
        folder,
        files,
        declared_answers: layers.answer_places(folder),
        languages: &config.languages,
        warnings,
        unpacker: search.unpacker,
    };
    (found.layout.load)(&mut source, &mut problem)?;
    let is_paired = found.layout.sources == layout::Sources::Paired;
    if is_paired {
        pairing::finish(&mut problem, &found.sources, search);
    } else if !found.sources.is_empty() {
        editors::finish(&mut problem, &found.sources, search, warnings);
    }
    problem.solvers.retain(|solver| !config.exclude.cover(&solver.program.path, search.unpacker));
    own.apply(&mut problem, &config.languages)?;
    search.overrides.apply(&mut problem, search.programs, &config.languages)?;
    if found.layout.name == layout::LIBRARY_CHECKER.name {
        library_checker::check_comparison(&problem)?;
    }
    layers.arrange_cases(&mut problem, search.overrides, search.unpacker)?;
    layers.apply_assembly(&mut problem)?;
    if matches!(problem.assembly.driver, Some(Driver::Calls { .. })) {
        problem.assembly.site = problem.assembly.site.or_else(|| statements::site_of(folder));
    }
    layers.apply_rubric(&mut problem)?;
    settings::apply_encoding(&mut problem, layers);
    settings::check(&problem, layers)?;
    if search.reference.is_none() && !is_paired {
        // A package says which of its programs are solvers.
        let beside = if found.layout.is_package() { Beside::Ignored } else { search.beside };
        solvers::find(&mut problem, beside, search)?;
    }
    opened_sample::serve(&mut problem, search.programs);
    secrets::check_runs(&problem)?;
    settings::narrow_headers(&mut problem)?;
    Ok(problem)
}

fn strays(
    root: &Path,
    mut files: Vec<PathBuf>,
    problems: &[Problem],
    owners: &[(PathBuf, usize)],
    languages: &Languages,
) -> Vec<PathBuf> {
    if paths::absolute(root).ends_with("cases") {
        files.extend(walk::files(&paths::tidy(&root.join("../reference")), None).unwrap_or_default());
    }
    // A source with tests of its own has no claim on its neighbours.
    let is_owner = |path: &Path| owners.iter().any(|(owner, _)| *owner == paths::absolute(path));
    let solvers = problems.iter().flat_map(|problem| &problem.solvers).filter(|solver| !is_owner(&solver.program.path));
    let claimed: Vec<PathBuf> = solvers.map(|solver| paths::absolute(paths::folder_of(&solver.program.path))).collect();
    files.retain(|file| {
        languages.by_extension(file).is_some()
            && !languages.is_last_resort(&crate::model::NamedFile::plain(file))
            && !problems.iter().any(|problem| problem.origin.names(&paths::absolute(file)))
            && !claimed.iter().any(|folder| paths::absolute(file).starts_with(folder))
    });
    files
}
