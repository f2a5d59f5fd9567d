//! Gives a build the flags of its profile, whether it calls a compiler itself or a Makefile does.

use super::FAMILIES;
use super::row::Language;
use super::staged::{SUPPORT, Staging};
use super::tool::Toolchain;
use crate::model::{Error, Place, Profile, Result, Warning};

/// Takes what the compiler prints, which may be more than a run's outcome keeps.
pub const LOG: &str = ".ojgrade-compiler-log";
/// How the stand-in begins its line in the log for each command that it passes on.
pub const SEEN: &str = "ojgrade saw: ";

pub fn is_fatal(flag: &str) -> bool {
    flag.starts_with("-Werror") || flag == "-pedantic-errors"
}

pub fn is_direct(commands: &Language) -> bool {
    commands.is_built_directly(commands.rules().compilers())
}

/// A Makefile or a script chooses its own compiler and flags, so ours are added by stand-ins for what it may call.
pub fn add_stand_ins(staging: &mut Staging) {
    if staging.profile != Profile::Release && !is_direct(&staging.commands) {
        for name in staging.language.rules().stand_ins() {
            staging.add_support(&format!("bin/{name}"), include_str!("stand_in.sh"));
        }
    }
}

pub fn apply(commands: &mut Language, staging: &Staging, toolchain: &Toolchain) -> Result<()> {
    if staging.profile == Profile::Release {
        return Ok(());
    }
    let flags = commands.rules().instrument(commands, staging.profile, toolchain)?.ok_or_else(|| {
        let lack = if staging.profile == Profile::Warnings { "counts no warnings" } else { "has no sanitizer" };
        Error::new(format!("ojgrade {lack} for {}", commands.id))
    })?;
    let is_direct = is_direct(commands);
    let Some(tool) = commands.build.first_mut() else { return Ok(()) };
    if let Some(found) = toolchain.tools.get(tool) {
        *tool = found.path.to_string_lossy().into_owned();
    }
    let start = if is_direct {
        commands.build.retain(|word| !["-w", "-nowarn", "-s", "-static"].contains(&word.as_str()) && !is_fatal(word));
        commands.build.extend(flags.iter().map(|&flag| flag.to_owned()));
        format!("\"$0\" \"$@\" 2>{LOG}")
    } else {
        commands.environment.insert("OJGRADE_FLAGS".to_owned(), flags.join(" "));
        commands
            .environment
            .extend(staging.has_own_build_file().then(|| ("OJGRADE_OVERRULES".to_owned(), "yes".to_owned())));
        let folder = format!("\"$HOME\"/{SUPPORT}/bin");
        format!("OJGRADE_LOG=\"$HOME\"/{LOG} COMPILER_PATH={folder} PATH={folder}:$PATH \"$0\" \"$@\"")
    };
    let script = format!("{start} || {{ status=$?; grep -v '^{SEEN}' {LOG} >&2; exit $status; }}");
    commands.build.splice(..0, ["/bin/sh".to_owned(), "-c".to_owned(), script]);
    Ok(())
}

/// Those of a build's warnings that are about the program's own sources, each once.
pub fn warnings(log: &str, staging: &Staging) -> Vec<Warning> {
    let forms = FAMILIES.iter().filter(|_| log.contains("warning")).filter_map(|rules| rules.warning_form());
    let own = staging.own_files();
    let warning = |found: regex::Captures<'_>| {
        own.place_in(&found["place"]).map(|Place { file, line, .. }| Warning {
            file,
            line,
            text: found["text"].to_owned(),
        })
    };
    let mut warnings: Vec<Warning> = forms.flat_map(|form| form.captures_iter(log)).filter_map(warning).collect();
    warnings.sort();
    warnings.dedup();
    warnings
}

/// The first thing in a program's own code that could keep a fault from the tools of its profile, and what that is.
pub fn silencer(staging: &Staging) -> Option<(Place, String)> {
    let silencing = staging.language.rules().silencer(staging.profile)?;
    staging.own().filter(|(name, _)| staging.language.uses(name)).find_map(|(name, origin)| {
        let text = staging.text(name);
        // `_Pragma` has its words in a string.
        let is_comment = |range: &std::ops::Range<usize>| text[range.clone()].starts_with('/');
        let comments = std::cell::LazyCell::new(|| staging.language.parse(&text).comments_and_literals());
        let is_live = |at: usize| !comments.iter().any(|range| range.contains(&at) && is_comment(range));
        let found = silencing.find_iter(&text).find(|found| is_live(found.start()))?;
        let line = text[..found.start()].matches('\n').count() + 1;
        Some((Place { file: origin.name.clone(), cell: None, line }, found.as_str().trim().to_owned()))
    })
}
