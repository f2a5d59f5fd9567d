//! A quicker link for a plain C program. The usual one takes longer than all the rest of a small build.
//!
//! Where a linker puts things can decide what a stray write hits, and which of two symbols wins. So a program that
//! could notice is linked as usual, and the quick link only ever confirms a pass.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use crate::files::text;
use crate::language::staged::{PROGRAM, Staging};
use crate::language::warm::Bench;
use crate::model::Result;
use crate::sandbox::{Launch, Outcome};
use crate::syntax::Definition;

const GCC: &str = "/usr/bin/gcc";
const GOLD: &str = "/usr/bin/ld.gold";
const SPECS: &str = ".ojgrade-link.specs";
/// The libraries come by their paths, so no folder is searched. Gold would list each one, and some several times.
const NO_SEARCH: &str = "*link_libgcc:\n-nostdlib\n\n";
/// Gold needs only a few parts of each library, and reads those sooner than it maps the whole.
const FLAGS: [&str; 3] = ["-nodefaultlibs", "-fno-use-linker-plugin", "-Wl,--no-map-whole-files"];
const LIBRARY_FLAGS: [&str; 2] = ["-lm", "-lpthread"];
const MATH_HEADERS: [&str; 3] = ["math.h", "complex.h", "fenv.h"];

/// The files that the usual link finds by their names.
struct Libraries {
    math: PathBuf,
    support: PathBuf,
    threads: PathBuf,
    c: PathBuf,
}

/// Runs the build `plain` with gold as its linker, if that is installed and no flag bears on the link.
pub fn build(sources: &Staging, plain: &Launch, bench: &mut dyn Bench) -> Result<Option<Outcome>> {
    static FOUND: OnceLock<Option<Libraries>> = OnceLock::new();
    let Some((tool, words)) = plain.command.split_first() else { return Ok(None) };
    let suits = cfg!(target_arch = "x86_64")
        && tool == GCC
        && words.iter().all(|word| word.to_str().is_some_and(is_plain))
        && Path::new(GOLD).is_file()
        && !sources.files.keys().any(|name| sources.language.uses(name) && has_static_data(sources, name));
    let Some(found) = suits.then(|| FOUND.get_or_init(|| Libraries::find(sources, plain, bench)).as_ref()).flatten()
    else {
        return Ok(None);
    };

    let has = |flag: &str| words.iter().any(|word| word == flag);
    let libraries = [
        (has("-lm") && sources.mentions(&MATH_HEADERS)).then_some(&found.math),
        Some(&found.support),
        (has("-pthread") || has("-lpthread")).then_some(&found.threads),
        Some(&found.c),
        Some(&found.support),
    ];
    let mut launch = plain.clone();
    launch.command.retain(|word| !LIBRARY_FLAGS.iter().any(|flag| word == flag));
    launch.command.extend(FLAGS.into_iter().chain([&*format!("-specs=./{SPECS}")]).map(OsString::from));
    launch.command.extend(libraries.into_iter().flatten().map(OsString::from));
    let mut among = sources.clone();
    among.add_source(SPECS, format!("{NO_SEARCH}*linker:\n{GOLD}\n\n"));
    let outcome = bench.run(&launch, &among)?;
    // A warning often means that the program reads what it never wrote.
    let printed = text::lossless(&outcome.errors.start);
    let is_doubtful = printed.lines().any(|line| line.contains("warning:") && !line.contains("unused"));
    Ok((!is_doubtful).then_some(outcome))
}

fn has_static_data(sources: &Staging, name: &Path) -> bool {
    let text = sources.text(name);
    text.contains("static")
        || sources.language.parse(&text).definitions().iter().any(|(_, kind)| *kind == Definition::Global)
}

/// Whether a word of a build command leaves the link as it usually is.
fn is_plain(word: &str) -> bool {
    let starts = |prefixes: &[&str]| prefixes.iter().any(|prefix| word.starts_with(prefix));
    ["-o", PROGRAM, "-pthread", "-w", "-g", "-ansi"].contains(&word)
        || LIBRARY_FLAGS.contains(&word)
        || (starts(&["-std=", "-O", "-D", "-U", "-I", "-iquote.", "-W", "-pedantic"])
            && !starts(&["-Wl,", "-Wa,", "-Wp,"]))
        || (word.ends_with(".c") && !starts(&["-", "@"]))
}

impl Libraries {
    fn find(sources: &Staging, build: &Launch, bench: &mut dyn Bench) -> Option<Self> {
        let launch = Launch { command: [GCC, "-print-search-dirs"].map(OsString::from).into(), ..build.clone() };
        let told = text::lossless(&bench.run(&launch, sources).ok()?.output);
        let folders = told.lines().find_map(|line| line.strip_prefix("libraries: ="))?;
        let find = |name: &str| {
            let files = |folder: PathBuf| ["so", "a"].map(|kind| folder.join(format!("lib{name}.{kind}")));
            std::env::split_paths(folders).flat_map(files).find(|file| file.is_file())
        };
        Some(Self { math: find("m")?, support: find("gcc")?, threads: find("pthread")?, c: find("c")? })
    }
}
