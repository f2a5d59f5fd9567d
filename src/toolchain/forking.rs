//! What an interpreter may load for a Python program before that program runs.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::Sources;
use super::family::Family;
use super::probe::Toolchain;
use super::sources::files::DRIVER_FOLDER;
use crate::files::paths;
use crate::sandbox::{Forking, Launch};
use crate::syntax::leading_imports;

/// The options that a fork takes over unchanged.
const OPTIONS: [&str; 4] = ["-B", "-u", "-O", "-OO"];
/// With these, a program could tell that it was forked: by its CPU clock, its stack or its frozen objects.
#[rustfmt::skip]
const TELLING: [&str; 11] = [
    "process_time", "thread_time", "getrusage", "os.times", "CPUTIME", "settrace", "setprofile", "print_stack",
    "inspect.stack", "faulthandler", "gc.freeze",
];

/// Objects have other addresses in a fork, and those decide their order in a set.
const BY_ADDRESS: [&str; 3] = ["set(", " id(", "hash("];

/// From this many runs in all, each job is likely to have several.
const MANY_RUNS: usize = 64;

/// Nothing unless `launch` is plainly the interpreter and a script in the folder `inside`.
pub fn of(
    sources: &Sources<'_>,
    toolchain: &Toolchain,
    launch: &Launch,
    inside: &Path,
    cache: &Path,
    expects_runs: impl FnOnce(usize) -> bool,
) -> Option<Arc<Forking>> {
    let (python, rest) = launch.command.split_first().filter(|_| sources.language.family == Family::Python)?;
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

    let own = || sources.files.iter().filter(|(name, _)| !name.starts_with(DRIVER_FOLDER));
    let could_tell = |bytes: &[u8]| {
        let has = |word: &&str| memchr::memmem::find(bytes, word.as_bytes()).is_some();
        TELLING.iter().any(has) || (has(&"class ") && BY_ADDRESS.iter().any(has))
    };
    if own().any(|(name, bytes)| sources.language.is_source(name) && could_tell(bytes)) {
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
        let leading = if text.contains("import") { leading_imports(&text) } else { Vec::new() };
        leading.into_iter().take_while(is_foreign).filter(is_installed)
    };
    // The driver of calls loads the program at once. A suite does other things first, and may never load it.
    let loaded = [script].into_iter().chain(sources.driver.framework.is_none().then_some(sources.main.as_path()));
    let packages: BTreeSet<String> = loaded.collect::<BTreeSet<_>>().into_iter().flat_map(of_file).collect();
    Some(Arc::new(Forking {
        interpreter: launch.command[..=options].to_vec(),
        environment: launch.environment.clone(),
        programs: cache.to_owned(),
        packages: packages.into_iter().collect(),
        own_modules,
        expects_many: expects_runs(MANY_RUNS),
    }))
}
