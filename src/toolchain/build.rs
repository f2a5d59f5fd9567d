//! Builds sources in the sandbox, and keeps the result in the cache.

use std::collections::{BTreeMap, HashMap};
use std::ffi::OsString;
use std::fs::{self, File, Permissions};
use std::io::{self, Read};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::executable::{self, Interpreter};
use super::family::Family;
use super::probe::Toolchain;
use super::{Language, Languages, Runnable, Sources, Toolchains, java};
use crate::files::cache::{Cache, Shelf};
use crate::files::{journal, paths, text};
use crate::model::{Digest, Error, IoContext, Millis, Result, Size};
use crate::sandbox::{Bounds, Breach, Exit, Launch, Outcome, Request, Runner, Scratch};

const BUILD_TIME: Duration = Duration::from_secs(60);
const BUILD_MEMORY: Size = Size::mib(2048);
/// The name of a compiler's output.
const PROGRAM: &str = "program";
/// In a cache entry: the folder that runs see, and the record of what it holds.
const FILES: &str = "files";
const MANIFEST: &str = "manifest";
const SHOWN_LINES: usize = 30;

#[derive(Clone, Debug)]
pub enum BuildError {
    /// The program's fault, in the compiler's words.
    Compile(String),
    /// Its toolchain is not installed.
    Unavailable(Error),
    /// Our fault, or the machine's.
    Ours(Error),
}

impl From<Error> for BuildError {
    fn from(error: Error) -> Self {
        Self::Ours(error)
    }
}

#[derive(Clone, Default, Serialize, Deserialize)]
struct Manifest {
    /// Each file's hash, so that a damaged entry is rebuilt instead of being judged.
    files: BTreeMap<PathBuf, Digest>,
    main_class: Option<String>,
    compile_error: Option<String>,
}

type Slot = Arc<OnceLock<Result<Manifest>>>;

pub struct Builder<'a> {
    pub languages: &'a Languages,
    pub toolchains: Toolchains<'a>,
    cache: &'a Cache,
    /// Identical sources are built once, however many hand them in.
    built: Mutex<HashMap<Digest, Slot>>,
}

impl<'a> Builder<'a> {
    pub fn new(languages: &'a Languages, cache: &'a Cache) -> Self {
        Self { languages, toolchains: Toolchains::new(cache), cache, built: Mutex::default() }
    }

    pub fn build(&self, sources: &Sources<'_>, runner: &mut Runner) -> Result<Runnable, BuildError> {
        let (language, toolchain) = self.toolchain_for(sources)?;
        let source_hash = sources.digest();
        // An unconfined compiler may have read what a confined one cannot, so the tier is part of the key.
        let identity = Cache::key(&(source_hash, &language, toolchain.identity, runner.sandbox().tier()));
        let entry = self.cache.path(Shelf::Builds, identity);
        let slot = Arc::clone(self.built.lock().unwrap_or_else(PoisonError::into_inner).entry(identity).or_default());
        let make =
            || self.stored(&entry).map_or_else(|| self.compile(sources, &language, &toolchain, identity, runner), Ok);
        let manifest = slot.get_or_init(make).clone()?;
        if let Some(error) = manifest.compile_error {
            return Err(BuildError::Compile(error));
        }

        let folder = entry.join(FILES);
        let inside = runner.sandbox().inside(&folder).to_owned();
        let words = Words { sources, folder: &inside, main_class: manifest.main_class.as_deref(), source: None };
        let launch = Launch { folder: Some(folder), ..launch(&language, &toolchain, words.fill(&language.run)) };
        Ok(Runnable {
            launch,
            inside,
            identity,
            language: language.id,
            source_hash,
            toolchain: Some(toolchain.version.clone()).filter(|version| !version.is_empty()),
            processes: language.processes,
            extra_memory: language.extra_memory,
            out_of_memory: language.out_of_memory,
        })
    }

    /// The language as it applies to these sources: a script is run by its interpreter.
    fn toolchain_for(&self, sources: &Sources<'_>) -> Result<(Language, Arc<Toolchain>), BuildError> {
        let mut language = sources.language.clone();
        if sources.is_scripted() {
            // The shell runs a script that has no #! line, and executes anything else.
            let through_shell =
                |script: &str| ["/bin/sh", "-c", "exec \"$0\" \"$@\"", script].map(String::from).to_vec();
            language.run = through_shell("{main}");
            language.build =
                if sources.files.contains_key(Path::new("build")) { through_shell("./build") } else { Vec::new() };
            let toolchain = self.toolchains.of(&language).map_err(BuildError::Unavailable)?;
            return Ok((language, toolchain));
        }
        let script = sources.files.get(&sources.main).filter(|_| language.family == Family::Executable);
        if script.is_some() {
            language.out_of_memory = self.languages.all().flat_map(|known| known.out_of_memory.clone()).collect();
            language.environment.extend(
                self.languages
                    .all()
                    .filter(|known| known.family == Family::Javascript)
                    .flat_map(|known| known.environment.clone()),
            );
        }
        match script.and_then(|script| executable::interpreter(script)) {
            Some(Interpreter::Named(name, arguments)) => {
                language.run.splice(..0, [name].into_iter().chain(arguments));
            }
            Some(Interpreter::System(words)) => {
                let through_env = words
                    .get(1)
                    .filter(|name| words[0].ends_with("/env") && !name.starts_with('-') && !name.contains('='));
                let installed = |name: &String| {
                    ["/usr/local/bin", "/usr/bin", "/bin"].iter().any(|folder| Path::new(folder).join(name).exists())
                };
                if let Some(name) = through_env.or(words.first()).filter(|name| !installed(name)) {
                    let error = Error::new(format!(
                        "its #! line asks for `{name}`, which is not installed for the whole system"
                    ));
                    return Err(BuildError::Unavailable(error.fix("install it, or add the language to ojgrade.toml")));
                }
            }
            None => {}
        }
        let toolchain = self.toolchains.of(&language).map_err(BuildError::Unavailable)?;
        Ok((language, toolchain))
    }

    /// The cache entry's manifest, if the entry is whole.
    fn stored(&self, entry: &Path) -> Option<Manifest> {
        let read = || {
            let manifest: Manifest = journal::unseal(&fs::read(entry.join(MANIFEST)).ok()?)?;
            let intact = |(name, hash): (&PathBuf, &Digest)| {
                fs::read(entry.join(FILES).join(name)).is_ok_and(|bytes| Digest::of(&bytes) == *hash)
            };
            manifest.files.iter().all(intact).then_some(manifest)
        };
        let existed = entry.exists();
        read().or_else(|| existed.then(|| self.cache.discard(entry)).and(None))
    }

    fn compile(
        &self,
        sources: &Sources<'_>,
        language: &Language,
        toolchain: &Toolchain,
        key: Digest,
        runner: &mut Runner,
    ) -> Result<Manifest> {
        let mut manifest = Manifest::default();
        let mut files = sources.files.clone();
        let each = language.build.iter().any(|word| word.contains("{source}"));
        let rounds: Vec<Option<&Path>> =
            if each { sources.compiled().into_iter().map(Some).collect() } else { vec![None] };
        for source in rounds.into_iter().filter(|_| !language.build.is_empty()) {
            let words = Words { sources, folder: Path::new(""), main_class: None, source };
            let launch = launch(language, toolchain, words.fill(&language.build));
            let furnish =
                |scratch: &Scratch| files.iter().try_for_each(|(name, bytes)| scratch.put(name, bytes.as_slice()));
            let outcome = runner.run(Request {
                furnish: Some(&furnish),
                ..Request::new(&launch, Bounds::for_tool(BUILD_TIME, BUILD_MEMORY))
            })?;
            if !outcome.usage.succeeded() {
                manifest.compile_error = Some(complaint(&outcome, toolchain)?);
                self.check_toolchain(language, toolchain, runner)?;
                break;
            }
            files.extend(products(&outcome)?);
        }
        if language.family == Family::Java && manifest.compile_error.is_none() {
            let classes = files.iter().filter(|(name, _)| paths::extension(name) == "class");
            let (stem, main_source) = (paths::stem(&sources.main), sources.text(&sources.main));
            let declared = java::declared_types(&main_source).into_iter().map(|(name, _)| name);
            let preferred: Vec<&str> = sources
                .entry
                .as_deref()
                .into_iter()
                .chain([stem.as_str(), "Main", "Solution"])
                .chain(declared)
                .collect();
            match java::main_class(classes.map(|(name, bytes)| (name.as_path(), bytes.clone())), &preferred) {
                Ok(class) => manifest.main_class = Some(class),
                Err(error) => manifest.compile_error = Some(error),
            }
        }
        if manifest.compile_error.is_some() {
            files.clear();
        }
        manifest.files = files.iter().map(|(name, bytes)| (name.clone(), Digest::of(bytes))).collect();
        let draft = self.cache.draft()?;
        write_entry(draft.path(), &files, &manifest).cannot("write to the cache", self.cache.root())?;
        let entry = self.cache.publish(draft, Shelf::Builds, key)?;
        Ok(self.stored(&entry).unwrap_or(manifest))
    }

    /// A compiler that fails on everything must not cost anybody a `CE`, so it has to build an empty program too.
    pub fn check_toolchain(&self, language: &Language, toolchain: &Toolchain, runner: &mut Runner) -> Result<()> {
        let empty = language.family.empty_program().filter(|_| !language.build.is_empty());
        let Some((extension, text)) = language.extensions.first().zip(empty) else { return Ok(()) };
        let key = Cache::key(&("works", language, toolchain.identity, runner.sandbox().tier()));
        let slot = Arc::clone(self.built.lock().unwrap_or_else(PoisonError::into_inner).entry(key).or_default());
        let check = || {
            let main = PathBuf::from(format!("Main.{extension}"));
            let sources =
                Sources { language, files: [(main.clone(), text.into())].into(), main: main.clone(), entry: None };
            let words = Words { sources: &sources, folder: Path::new(""), main_class: None, source: Some(&main) };
            let launch = launch(language, toolchain, words.fill(&language.build));
            let furnish = |scratch: &Scratch| scratch.put(&main, text.as_bytes());
            let outcome = runner.run(Request {
                furnish: Some(&furnish),
                ..Request::new(&launch, Bounds::for_tool(BUILD_TIME, BUILD_MEMORY))
            })?;
            if outcome.usage.succeeded() {
                return Ok(Manifest::default());
            }
            let cause = format!(
                "the {} toolchain cannot build even an empty program: {}",
                language.id,
                complaint(&outcome, toolchain)?
            );
            Err(Error::new(cause)
                .fix(format!("check [language.{}] in ojgrade.toml, or install {}", language.id, language.install)))
        };
        slot.get_or_init(check).clone().map(drop)
    }
}

/// The values of a command's placeholders.
struct Words<'a> {
    sources: &'a Sources<'a>,
    /// Where the files are: empty during the build, which runs among them.
    folder: &'a Path,
    main_class: Option<&'a str>,
    source: Option<&'a Path>,
}

impl Words<'_> {
    fn fill(&self, command: &[String]) -> Vec<String> {
        let path = |name: &Path| paths::tidy(&self.folder.join(name)).to_string_lossy().into_owned();
        let values = [
            ("{program}", path(Path::new(PROGRAM))),
            ("{folder}", path(Path::new(""))),
            ("{main_class}", self.main_class.unwrap_or_default().to_owned()),
            ("{source}", self.source.map(path).unwrap_or_default()),
            ("{main}", path(&self.sources.main)),
        ];
        let fill = |word: &String| match word.as_str() {
            "{sources}" => self.sources.compiled().into_iter().map(path).collect(),
            word => vec![values.iter().fold(word.to_owned(), |word, (name, value)| word.replace(name, value))],
        };
        command.iter().flat_map(fill).collect()
    }
}

/// The fixed environment, and the real tool in place of its name.
fn launch(language: &Language, toolchain: &Toolchain, command: Vec<String>) -> Launch {
    let tool =
        command.first().and_then(|name| toolchain.tools.get(name)).map(|tool| tool.path.clone().into_os_string());
    let command = tool
        .clone()
        .into_iter()
        .chain(command.into_iter().skip(usize::from(tool.is_some())).map(OsString::from))
        .collect();
    let mut environment: BTreeMap<OsString, OsString> = [
        ("PATH".into(), toolchain.search_path()),
        ("LANG".into(), "C.UTF-8".into()),
        ("PYTHONHASHSEED".into(), "0".into()),
    ]
    .into();
    environment.extend(language.environment.iter().map(|(name, value)| (name.into(), value.into())));
    let folders = toolchain.folders().cloned().chain(language.paths.iter().map(PathBuf::from)).collect();
    Launch { command, environment: environment.into_iter().collect(), toolchain: folders, ..Launch::default() }
}

/// What a build left, less its hidden caches.
fn products(outcome: &Outcome) -> Result<Vec<(PathBuf, Vec<u8>)>> {
    let Some(scratch) = &outcome.scratch else { return Ok(Vec::new()) };
    let names = scratch
        .files()
        .into_iter()
        .filter(|name| !name.as_os_str().as_encoded_bytes().starts_with(b".") && name.to_str().is_some());
    let read = |name: PathBuf| {
        let mut bytes = Vec::new();
        let file = scratch.take(&name).ok_or(io::ErrorKind::NotFound.into());
        file.and_then(|mut file: File| file.read_to_end(&mut bytes)).cannot("take it from the build", &name)?;
        Ok((name, bytes))
    };
    names.map(read).collect()
}

/// Everything is readable and executable by all, because a run may have another user id.
fn write_entry(entry: &Path, files: &BTreeMap<PathBuf, Vec<u8>>, manifest: &Manifest) -> io::Result<()> {
    let root = entry.join(FILES);
    fs::create_dir(&root)?;
    for (name, bytes) in files {
        let path = root.join(name);
        fs::create_dir_all(paths::folder_of(&path))?;
        fs::write(&path, bytes)?;
        for part in path.ancestors().take_while(|part| *part != entry) {
            fs::set_permissions(part, Permissions::from_mode(0o755))?;
        }
    }
    fs::write(entry.join(MANIFEST), journal::seal(manifest))
}

/// The compiler's first errors, or an error of ours if the failure was not the program's.
fn complaint(outcome: &Outcome, toolchain: &Toolchain) -> Result<String> {
    let compiler = &toolchain.version;
    let broken = match (outcome.usage.breach, outcome.usage.exit) {
        (Some(Breach::Starved), _) => {
            return Err(Error::new("the machine is too busy to build").fix("run again with less load"));
        }
        (Some(Breach::Cpu | Breach::Idle), _) => format!("took more than {}", Millis::from(BUILD_TIME)),
        (Some(Breach::Memory | Breach::Stack), _) => format!("took more than {BUILD_MEMORY} of memory"),
        (Some(Breach::Output | Breach::Scratch), _) => "wrote too much".to_owned(),
        (Some(Breach::Processes), _) => "started too many processes".to_owned(),
        (None, Exit::Signal(signal)) => {
            return Err(Error::new(format!("the compiler ({compiler}) was killed by signal {signal}")));
        }
        (None, _) if outcome.errors.mentions("No space left on device") => {
            return Err(
                Error::new("the disk filled up during the build").fix("free some space in the temporary folder")
            );
        }
        (None, Exit::Status(status)) => {
            let printed = text::lossless(&[&outcome.errors.start, text::head(&outcome.output, 8 << 10)].concat());
            let mut lines: Vec<&str> = printed.trim().lines().collect();
            // Warnings that come first would crowd out the error.
            let first_error =
                lines.iter().position(|line| line.contains("error")).filter(|&first| first > SHOWN_LINES / 2);
            lines.drain(..first_error.unwrap_or(0));
            let shown: Vec<String> =
                lines.iter().take(SHOWN_LINES).map(|line| text::clip(line.as_bytes(), 300)).collect();
            return Ok(if shown.is_empty() {
                format!("the compiler failed with status {status}")
            } else {
                shown.join("\n")
            });
        }
    };
    Ok(format!("the build {broken}"))
}
