//! `--watch`: sleeps until something that a run reads is saved.

use std::collections::BTreeSet;
use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::{Duration, Instant};

use notify::event::{AccessKind, AccessMode, ModifyKind};
use notify::{Event, EventKind, RecommendedWatcher, RecursiveMode, Watcher};

use super::workspace::{ProblemOptions, Workspace};
use crate::analyse::Standing;
use crate::discover;
use crate::files::cache::Cache;
use crate::files::{paths, walk};
use crate::model::{Assembly, Driver, Error, Program, Result};
use crate::report::style;
use crate::sandbox::interrupt;
use crate::staging::stage;

/// One save is several events, as when an editor writes a copy and renames it.
const QUIET: Duration = Duration::from_millis(50);
/// A header that is missing is among no program's files yet.
const HEADERS: [&str; 4] = ["h", "hh", "hpp", "hxx"];

enum Wake {
    Change(notify::Result<Event>),
    Interrupt,
}

/// What one run reads.
pub struct Watch {
    watcher: RecommendedWatcher,
    folders: BTreeSet<PathBuf>,
    /// Files, and folders with all that is in them. They need not exist.
    inputs: BTreeSet<PathBuf>,
    /// Folders, each with an extension that marks a source there.
    beside: BTreeSet<(PathBuf, String)>,
    outputs: Vec<PathBuf>,
}

/// Calls `round` at once and after each save, until Ctrl-C. `outputs` are the reports that it writes.
pub fn repeat(outputs: &[&Path], mut round: impl FnMut(&mut Watch) -> Result<Standing>) -> Result<Standing> {
    let (sender, wakes) = mpsc::channel();
    interrupt::catch()?;
    let on_interrupt = sender.clone();
    std::thread::spawn(move || {
        interrupt::wait();
        on_interrupt.send(Wake::Interrupt).ok()
    });
    while !interrupt::requested() {
        // A new one each time, since a folder that was replaced has lost its watch.
        let mut watch = Watch::new(sender.clone(), outputs)?;
        let outcome = round(&mut watch);
        if interrupt::requested() {
            break;
        }
        if let Err(error) = outcome {
            style::error(error);
        }
        style::note("watching for changes; Ctrl-C stops");
        watch.wait(&wakes);
    }
    Ok(Standing::Error)
}

/// The name that events give a path: through no linked folder, whether or not it exists.
fn place(path: &Path) -> PathBuf {
    let path = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    let resolved = |folder: &Path| Some(folder.canonicalize().ok()?.join(path.strip_prefix(folder).ok()?));
    paths::tidy(&path.ancestors().skip(1).find_map(resolved).unwrap_or_else(|| path.clone()))
}

/// A link counts, and so does what it points to.
fn places(path: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    path.canonicalize().into_iter().chain([place(path)])
}

/// Standard output or error has been sent to this file.
fn is_our_log(path: &Path) -> bool {
    let identity = |path: &Path| fs::metadata(path).ok().map(|file| (file.dev(), file.ino()));
    identity(path)
        .is_some_and(|file| ["/dev/stdout", "/dev/stderr"].iter().any(|log| identity(Path::new(log)) == Some(file)))
}

/// Editors' swap files and backups, and files of ours that are being written.
fn is_transient(name: &std::ffi::OsStr) -> bool {
    let text = name.to_string_lossy();
    let scratch = text.starts_with(['.', '#']) || text.ends_with('~') || text.starts_with("ojgrade-");
    text != ".timelimit" && !text.ends_with(".prob") && (scratch || walk::is_never_work(name))
}

impl Watch {
    fn new(sender: Sender<Wake>, outputs: &[&Path]) -> Result<Self> {
        let watcher = notify::recommended_watcher(move |event: notify::Result<Event>| {
            let only_looks = event.as_ref().is_ok_and(|event| match event.kind {
                EventKind::Access(kind) => kind != AccessKind::Close(AccessMode::Write),
                kind => matches!(kind, EventKind::Modify(ModifyKind::Metadata(_))),
            });
            if !only_looks {
                sender.send(Wake::Change(event)).ok();
            }
        });
        let watcher = watcher.map_err(|error| {
            Error::new(format!("cannot watch files: {error}")).fix("close other programs that watch files")
        })?;
        let cache = Cache::location();
        let outputs = outputs.iter().copied().chain(cache.as_deref()).flat_map(places).collect();
        Ok(Self { watcher, folders: BTreeSet::new(), inputs: BTreeSet::new(), beside: BTreeSet::new(), outputs })
    }

    /// Watches a file or a folder, from the folder around it too, so that it may be replaced or be missing for now.
    pub fn add(&mut self, path: &Path) {
        for path in places(path) {
            if self.inputs.iter().any(|input| path.starts_with(input)) {
                // Its folder is watched already, but its name may be one that is passed over there.
                self.inputs.insert(path);
                continue;
            }
            let around = path.ancestors().skip(1).find(|folder| folder.is_dir());
            let around = around.filter(|folder| self.folders.insert(folder.to_path_buf()));
            let whole = path.is_dir().then_some((path.as_path(), RecursiveMode::Recursive));
            for (folder, mode) in around.map(|folder| (folder, RecursiveMode::NonRecursive)).into_iter().chain(whole) {
                if let Err(error) = self.watcher.watch(folder, mode) {
                    style::warning(format!("changes in {} may be missed: {error}", paths::relative(folder)));
                }
            }
            self.inputs.insert(path);
        }
    }

    /// Watches what the flags name. This comes before anything is read, so that no save is missed and a broken file
    /// can be mended.
    pub fn add_named(&mut self, options: &ProblemOptions, reads_cases: bool) {
        let [cases, others @ ..] = options.places();
        let named = others.into_iter().chain(options.programs.iter().chain(options.tools()).cloned());
        named.chain([if reads_cases { cases } else { "ojgrade.toml".into() }]).for_each(|path| self.add(&path));
        for program in options.programs.iter().filter(|_| reads_cases) {
            self.add(&paths::folder_of(program).join(discover::CPH_FOLDER));
        }
    }

    /// Watches what those files have led to.
    pub fn add_found(&mut self, programs: &[&Path], options: &ProblemOptions, workspace: &Workspace) {
        programs.iter().for_each(|path| self.add_program(path, workspace));
        for tool in options.tools().chain(&options.reference).filter(|path| path.is_file()) {
            self.add_sources(tool, &Assembly::default(), workspace);
        }
        let own = workspace.discovery.problems.iter().flat_map(|problem| &problem.assembly.languages);
        let headers = workspace.config.language_rows.iter().chain(own).flat_map(|(_, row)| &row.headers);
        // `-I.` would have every file of the current folder watched, and its sources are already.
        let libraries =
            headers.filter(|path| !path.starts_with("/usr") && !paths::absolute(Path::new(".")).starts_with(path));
        libraries.chain(&workspace.config.file).chain(&workspace.config.extended).for_each(|path| self.add(path));
    }

    /// Watches a program with its headers and modules, any source that appears beside them, and what problems add to it.
    fn add_program(&mut self, path: &Path, workspace: &Workspace) {
        self.add(path);
        self.add_sources(path, &Assembly::default(), workspace);
        for problem in &workspace.discovery.problems {
            let own = Some(problem.assembly.clone()).filter(|own| !own.is_plain() || !own.languages.is_empty());
            for assembly in own.into_iter().chain(problem.suites.iter().map(|suite| problem.assembly.with_suite(suite)))
            {
                assembly
                    .provided
                    .iter()
                    .map(|file| &file.path)
                    .chain(&assembly.libraries)
                    .for_each(|path| self.add(path));
                if let Some(Driver::Calls { setup: Some(setup), .. }) = &assembly.driver {
                    self.add(setup);
                }
                self.add_sources(path, &assembly, workspace);
            }
        }
    }

    fn add_sources(&mut self, path: &Path, assembly: &Assembly, workspace: &Workspace) {
        let Ok(sources) = stage(&Program::at(path), assembly, &workspace.config.languages) else { return };
        for origin in &sources.origins() {
            let file = Path::new(&origin.path);
            self.add(file);
            let folder = paths::folder_of(&place(file)).to_owned();
            let extensions = sources.language.extensions.iter().map(String::as_str).chain(HEADERS);
            self.beside.extend(extensions.map(|extension| (folder.clone(), extension.to_owned())));
        }
    }

    fn concerns(&self, path: &Path) -> bool {
        let is_written = |output: &PathBuf| path.starts_with(output) || output.starts_with(path);
        if self.outputs.iter().any(is_written) || is_our_log(path) {
            return false;
        }
        let is_read = |input: &PathBuf| {
            input.starts_with(path) || path.strip_prefix(input).is_ok_and(|rest| !rest.iter().any(is_transient))
        };
        let is_source = self.beside.contains(&(paths::folder_of(path).to_owned(), paths::extension(path)));
        self.inputs.iter().any(is_read) || (is_source && !path.file_name().is_some_and(is_transient))
    }

    /// Returns once a save is over, or on Ctrl-C.
    fn wait(&self, wakes: &Receiver<Wake>) {
        let mut settled: Option<Instant> = None;
        loop {
            let wake = match settled {
                None => wakes.recv().ok(),
                Some(settled) => wakes.recv_timeout(settled.saturating_duration_since(Instant::now())).ok(),
            };
            match wake {
                None | Some(Wake::Interrupt) => return,
                Some(Wake::Change(Err(error))) => style::warning(format!("changes may be missed: {error}")),
                Some(Wake::Change(Ok(event))) => {
                    if event.need_rescan() || event.paths.iter().any(|path| self.concerns(path)) {
                        settled = Some(Instant::now() + QUIET);
                    }
                }
            }
        }
    }
}
