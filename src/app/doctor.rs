//! `ojgrade doctor`.

use std::path::Path;

use rayon::prelude::*;

use super::remedies::remedies;
use super::workspace;
use crate::analyse::Standing;
use crate::discover::Config;
use crate::files::cache::Cache;
use crate::language::{CAUSE_TOOLS, Language, on_path};
use crate::model::{Result, Tier, listed};
use crate::report;
use crate::report::style::{BAD, BOLD, DIM, DOUBT, GOOD, paint};
use crate::report::table::Align::Left;
use crate::report::table::{Cell, Table};
use crate::sandbox::{Runner, Sandbox, machine};
use crate::schedule;
use crate::toolchain::Builder;

pub fn doctor(config: Option<&Path>) -> Result<Standing> {
    let config = Config::load(config, &workspace::default_root(), &[])?;
    let cache = Cache::open()?;
    let (sandbox, refusals) = Sandbox::probe(Tier::Full, &[cache.root().to_owned()])?;
    let tier = sandbox.tier();
    report::print(|out| {
        let (style, means) = match tier {
            Tier::Full => (GOOD, "namespaces and seccomp"),
            Tier::Partial => (DOUBT, "Landlock and seccomp; file names are visible, and scratch space has no quota"),
            Tier::Off => (BAD, "limits and clean-up only; `grade` refuses unless given --sandbox off"),
        };
        writeln!(out, "{} {} ({means})", paint(BOLD, "sandbox:"), paint(style, tier))?;
        for refusal in &refusals {
            writeln!(out, "  {} is not available: {}", refusal.tier, paint(DIM, &refusal.reason))?;
            remedies(refusal.tier)
                .iter()
                .try_for_each(|remedy| writeln!(out, "    {}", remedy.replace('\n', "\n    ")))?;
        }
        let memory = machine::usable_memory().map(|memory| format!(", {memory} of memory free")).unwrap_or_default();
        writeln!(out, "{} {} CPUs{memory}", paint(BOLD, "machine:"), machine::usable_cpus())?;
        let place = if cache.is_temporary() {
            "none that can be written; set OJGRADE_CACHE_DIR".into()
        } else {
            cache.root().to_string_lossy()
        };
        writeln!(out, "{} {}\n", paint(BOLD, "cache:  "), paint(DIM, place))
    })?;

    // The first time, each toolchain builds a program, and some take many seconds over that.
    let builder = Builder::new(&config.languages, &cache, Vec::new());
    let languages: Vec<_> = config.languages.all().filter(|language| !language.extensions.is_empty()).collect();
    let examined: Vec<_> = schedule::pool(machine::usable_cpus())?.install(|| {
        let each = languages.par_iter().with_max_len(1);
        each.map(|language| examine(language, &builder, &mut Runner::new(&sandbox))).collect()
    });
    let any_works = examined.iter().any(Result::is_ok);
    let mut table = Table::new([("language", Left), ("", Left), ("toolchain", Left)]);
    for (language, examined) in languages.iter().zip(examined) {
        let (state, detail) = examined.map_or_else(|fault| fault, |version| (Cell::styled(GOOD, "ok"), version));
        table.row([Cell::new(&language.id), state, Cell::new(detail)]);
    }
    let toolchains = languages.iter().filter_map(|language| Some((language, builder.toolchains.of(language).ok()?)));
    let extras = toolchains.flat_map(|(language, toolchain)| {
        let frameworks = language.rules().frameworks(language, &toolchain).into_iter();
        let shell = language.rules().notebook_shell(language, &toolchain);
        let shell = shell.map(|(name, found)| (name, "notebooks", found.map(|folder| vec![folder])));
        frameworks.map(|(name, found)| (name, "suites", found)).chain(shell)
    });
    for (name, purpose, found) in extras {
        let (state, detail) = match found {
            Ok(found) => (
                Cell::styled(GOOD, "ok"),
                format!("for {purpose} ({})", listed(found.iter().take(1).map(|path| path.display()), 1)),
            ),
            Err(error) => (Cell::styled(DIM, "missing"), error.one_line()),
        };
        table.row([Cell::new(name), state, Cell::new(detail)]);
    }
    let (state, detail) = match builder.check_sanitizers(&mut Runner::new(&sandbox)) {
        Ok(()) => (Cell::styled(GOOD, "ok"), "for causes and `memory` checks in C and C++".to_owned()),
        Err(error) => (
            Cell::styled(DIM, "missing"),
            format!("so C and C++ failures get no cause: {}", error.one_line().lines().next().unwrap_or_default()),
        ),
    };
    table.row([Cell::new("sanitizers"), state, Cell::new(detail)]);
    for (name, gives, package) in CAUSE_TOOLS {
        let (state, detail) = match on_path(name) {
            Some(path) => (Cell::styled(GOOD, "ok"), format!("for causes: {gives} ({})", path.display())),
            None => (Cell::styled(DIM, "missing"), format!("so causes lack {gives}; apt install {package}")),
        };
        table.row([Cell::new(name), state, Cell::new(detail)]);
    }
    report::print(|out| table.write(out, ""))?;
    Ok(if tier > Tier::Off && any_works { Standing::Yes } else { Standing::No })
}

/// The toolchain's version and place, if it builds a program in the sandbox.
fn examine(language: &Language, builder: &Builder<'_>, runner: &mut Runner) -> Result<String, (Cell, String)> {
    let toolchain =
        builder.toolchains.of(language).map_err(|error| (Cell::styled(DIM, "missing"), error.one_line()))?;
    builder
        .check_toolchain(language, &toolchain, runner)
        .map_err(|error| (Cell::styled(BAD, "broken"), error.one_line()))?;
    let main = language.build.first().or(language.run.first()).and_then(|name| toolchain.tools.get(name));
    Ok(format!("{} {}", toolchain.version, main.map(|tool| format!("({})", tool.path.display())).unwrap_or_default()))
}
