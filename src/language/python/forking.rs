//! What an interpreter may load for a Python program before that program runs.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{imports, notebook};
use crate::files::paths;
use crate::language::staged::{SUPPORT, Staging};
use crate::language::warm::Start;
use crate::model::{Driver, Framework};
use crate::sandbox::Forking;
use crate::syntax::TRACE_FILE;

/// Notes what the interpreter's start has cost, which compiling the script must not add to, and then runs that.
const BOOT: &str = "import sys, time
with open('/proc/self/statm', 'rb') as statm: START = time.process_time(), int(statm.read().split()[1])
type(lambda: 0)(compile(sys.argv.pop(1), '<fork server>', 'exec'), globals())()";
/// The options that a fork takes over unchanged.
const OPTIONS: [&str; 4] = ["-B", "-u", "-O", "-OO"];
/// With these, a program could tell that it was forked: by its CPU clock, its stack or its frozen objects.
#[rustfmt::skip]
const TELLING: [&str; 13] = [
    "process_time", "thread_time", "getrusage", "os.times", "CPUTIME", "settrace", "setprofile", "traceback", "inspect",
    "f_back", "_getframe", "faulthandler", "gc.freeze",
];

/// Objects have other addresses in a fork, and those decide their order in a set.
const BY_ADDRESS: [&str; 3] = ["set(", " id(", "hash("];

/// What pytest loads from the standard library only as it starts.
const FOR_PYTEST: [&str; 2] = ["email.parser", "pdb"];

/// From this many runs in all, each job is likely to have several.
const MANY_RUNS: usize = 64;

/// Nothing unless `launch` is plainly the interpreter and a script in the folder `inside`.
pub fn of(sources: &Staging, start: &Start<'_>) -> Option<Arc<Forking>> {
    let Start { launch, toolchain, inside, programs, expects_runs } = start;
    let (python, rest) = launch.command.split_first()?;
    let tool = toolchain.tools.values().find(|tool| tool.path == *python && !tool.packages.is_empty())?;
    let options = rest.iter().take_while(|word| OPTIONS.iter().any(|option| *word == option)).count();
    let script = Path::new(rest.get(options)?).strip_prefix(inside).ok()?;
    // All forks hash alike, and some variables change what happens after a script or where it finds its modules.
    let bears = |(name, value): &(OsString, OsString)| match name == "PYTHONHASHSEED" {
        true => value == "random",
        false => ["PYTHONINSPECT", "PYTHONSAFEPATH", "PYTHONPATH"].iter().any(|known| name == known),
    };
    if launch.environment.iter().any(bears) || !sources.files.contains_key(script) {
        return None;
    }

    let own = || sources.files.iter().filter(|(name, _)| !name.starts_with(SUPPORT));
    let could_tell = |text: &str| {
        // The tracer of `forbid` and `require` reads frames, but only the program's.
        let has = |word: &&str| {
            text.contains(word) && text.lines().any(|line| line.contains(word) && !line.contains(TRACE_FILE))
        };
        TELLING.iter().any(has) || (has(&"class ") && BY_ADDRESS.iter().any(has))
    };
    if own().any(|(name, file)| sources.language.is_source(name) && could_tell(&file.text())) {
        return None;
    }
    let own_modules: BTreeSet<String> =
        own().flat_map(|(name, _)| name.iter()).map(|part| paths::stem(Path::new(part))).collect();
    let is_installed = |module: &String| {
        let places = tool.packages.iter().map(|folder| folder.join(module.split('.').collect::<PathBuf>()));
        !module.starts_with('.')
            && places
                .flat_map(|place| [place.join("__init__.py"), place.with_extension("py")])
                .any(|file| file.is_file())
    };
    // A module of the program's own may do anything, so what follows it is left to the run.
    let is_foreign = |module: &String| !own_modules.contains(module.split('.').next().unwrap_or_default());
    let of_file = |name: &Path| {
        let text = sources.text(name);
        let leading = if text.contains("import") { imports::leading(&text) } else { Vec::new() };
        leading.into_iter().take_while(is_foreign).filter(is_installed)
    };
    // The driver of calls loads the program at once. A suite does other things first, and may never load it.
    let loaded = [script]
        .into_iter()
        .chain((!matches!(sources.driver, Some(Driver::Tests { .. }))).then_some(sources.main.as_path()));
    let mut packages: BTreeSet<String> = loaded.collect::<BTreeSet<_>>().into_iter().flat_map(of_file).collect();
    if matches!(sources.driver, Some(Driver::Tests { framework: Framework::Pytest, .. })) {
        packages.extend(FOR_PYTEST.map(String::from));
    }
    if notebook::needs_ipython(sources) {
        packages.extend(notebook::IPYTHON_MODULES.map(String::from).into_iter().filter(is_installed));
    }
    Some(Arc::new(Forking {
        interpreter: launch.command[..=options].to_vec(),
        environment: launch.environment.clone(),
        programs: programs.to_path_buf(),
        server: ["-c", BOOT, include_str!("fork_server.py")].map(String::from).into(),
        packages: packages.into_iter().collect(),
        own_modules,
        expects_many: expects_runs(MANY_RUNS),
    }))
}
