//! A language's commands as a script, a library, a manifest or a problem's own `build` and `run` change them.

use std::path::Path;
use std::sync::Arc;

use super::executable::{self, Interpreter};
use super::family::Family;
use super::probe::Toolchain;
use super::sources::files::Manifest;
use super::{BuildError, Language, Languages, Sources, Toolchains, drivers, profile, sanitizer};
use crate::model::{Error, ProgramKind, Project};

/// Tools that a line for the shell may call. One that is absent is the machine's fault, so it is looked for first.
const BUILD_TOOLS: [&str; 10] = ["make", "cmake", "ninja", "meson", "gcc", "g++", "clang", "clang++", "mvn", "ant"];
const PROJECT_PROCESSES: u32 = 64;
const CARGO_BUILD: &str = r#"cargo rustc --offline --release --quiet --target-dir .target --bin program -- -Cstrip=debuginfo "$@" &&
    cp .target/release/program program"#;

/// The language as it applies to these sources: a script is run by its interpreter.
pub(super) fn for_sources(
    sources: &Sources<'_>,
    languages: &Languages,
    toolchains: &Toolchains<'_>,
) -> Result<(Language, Arc<Toolchain>), BuildError> {
    let mut language = Language::clone(&sources.language);
    if sources.is_scripted() {
        // The shell runs a script that has no #! line, and executes anything else.
        let through_shell = |script: &str| ["/bin/sh", "-c", "exec \"$0\" \"$@\"", script].map(String::from).to_vec();
        language.run = through_shell("{main}");
        language.build =
            if sources.files.contains_key(Path::new("build")) { through_shell("./build") } else { Vec::new() };
        let toolchain = toolchains.find(&language)?;
        return Ok((language, toolchain));
    }

    if sources.unbuffered {
        language.environment.insert("PYTHONUNBUFFERED".to_owned(), "1".to_owned());
    }
    adapt(&mut language, sources, languages);
    let has_own_run = sources.project.as_ref().is_some_and(|project| project.run.is_some());
    let script = sources.files.get(&sources.main).filter(|_| language.family == Family::Executable && !has_own_run);
    if script.is_some() {
        language.out_of_memory = languages.all().flat_map(|known| known.out_of_memory.clone()).collect();
        language.crash = languages.all().flat_map(|known| known.crash.clone()).collect();
        language.uncaught = languages.all().flat_map(|known| known.uncaught.clone()).collect();
        language.environment.extend(
            languages
                .all()
                .filter(|known| known.family == Family::Javascript)
                .flat_map(|known| known.environment.clone()),
        );
    }
    match script.and_then(|script| executable::interpreter(&sources.main, script)) {
        Some(Interpreter::Named(name, arguments)) => {
            language.run.splice(..0, [name].into_iter().chain(arguments));
        }
        Some(Interpreter::Shell) => language.run.insert(0, "/bin/bash".to_owned()),
        Some(Interpreter::System(words)) => {
            let through_env =
                words.get(1).filter(|name| words[0].ends_with("/env") && !name.starts_with('-') && !name.contains('='));
            let installed = |name: &String| {
                ["/usr/local/bin", "/usr/bin", "/bin"].iter().any(|folder| Path::new(folder).join(name).exists())
            };
            if let Some(name) = through_env.or(words.first()).filter(|name| !installed(name)) {
                let error =
                    Error::new(format!("its #! line asks for `{name}`, which is not installed for the whole system"));
                return Err(BuildError::Unavailable(error.fix("install it, or add the language to ojgrade.toml")));
            }
        }
        None => {}
    }
    let toolchain = toolchains.find(&language)?;
    let has_cargo = || std::env::split_paths(&toolchain.search_path()).any(|folder| folder.join("cargo").is_file());
    if [&language.build, &language.run]
        .iter()
        .any(|command| command.get(3).is_some_and(|tool| tool == "cargo") && command[0] == "/bin/sh")
        && !has_cargo()
    {
        return Err(BuildError::Unavailable(
            Error::new("`cargo` is not installed beside `rustc`").fix("install Rust from https://rustup.rs"),
        ));
    }
    sanitizer::check_machine(&language).map_err(BuildError::Unavailable)?;
    drivers::adapt(&mut language, &sources.driver, &toolchain)?;
    profile::apply(&mut language, sources, &toolchain)?;
    Ok((language, toolchain))
}

fn adapt(language: &mut Language, sources: &Sources<'_>, languages: &Languages) {
    match &sources.manifest {
        Some(Manifest::Cargo) => {
            language.former_tools = language.tools().cloned().collect();
            let words = ["/bin/sh", "-c", CARGO_BUILD, "cargo"].map(String::from);
            language.build = words
                .into_iter()
                .chain(language.flags.iter().filter(|flag| !flag.starts_with("--edition")).cloned())
                .collect();
            return;
        }
        Some(Manifest::GoModule) => use_go_modules(language, "on"),
        Some(Manifest::Edition(_) | Manifest::EsModule) | None => {}
    }
    match (sources.kind, &sources.project) {
        (ProgramKind::Library, Some(Project { build: Some(_), .. })) => language.build.clear(),
        (ProgramKind::Library, _) if language.family == Family::C => {
            language.build.retain(|word| !word.starts_with("-l") && !word.starts_with("-Wl,"));
            language.build.push("-fsyntax-only".to_owned());
        }
        (ProgramKind::Library, _) if language.family == Family::Rust => {
            language.build.push("--crate-type=lib".to_owned())
        }
        (ProgramKind::Library, _) if language.family == Family::Csharp => {
            language.build.push("-target:library".to_owned())
        }
        (ProgramKind::Standalone, Some(project)) => follow(language, project, languages),
        _ => {}
    }
}

fn use_go_modules(language: &mut Language, when: &str) {
    // Go ignores a go.mod that lies in the temporary folder itself, and that is where a build runs.
    language.former_tools = language.tools().cloned().collect();
    language
        .build
        .splice(..0, ["/bin/sh", "-c", "mkdir .tmp && TMPDIR=\"$PWD/.tmp\" exec \"$0\" \"$@\""].map(String::from));
    language.environment.insert("GO111MODULE".to_owned(), when.to_owned());
    language.environment.extend(["GOPROXY", "GOSUMDB"].map(|name| (name.to_owned(), "off".to_owned())));
}

fn follow(language: &mut Language, project: &Project, languages: &Languages) {
    language.former_tools = language.tools().cloned().collect();
    // The shell finds a file of the project's, and the Cargo that lies beside rustc.
    let launchable = |command: &Vec<String>| {
        let is_indirect =
            command.first().is_some_and(|word| word == "cargo" || (word.contains('/') && !word.starts_with('/')));
        let shell = ["/bin/sh", "-c", "exec \"$0\" \"$@\""].into_iter().filter(|_| is_indirect);
        shell.map(String::from).chain(command.iter().cloned()).collect::<Vec<_>>()
    };
    if let Some(build) = &project.build {
        language.build = launchable(build);
        let words = build.iter().flat_map(|word| word.split([' ', '\n', ';', '&', '(']));
        language.needs.extend(words.filter(|word| BUILD_TOOLS.contains(word)).map(str::to_owned));
        if language.needs.iter().any(|tool| tool == "cmake") && !build.iter().any(|word| word.contains("Ninja")) {
            language.needs.push("make".to_owned());
        }
        if language.family == Family::Go {
            use_go_modules(language, "auto");
        }
        language.environment.insert("CARGO_NET_OFFLINE".to_owned(), "true".to_owned());
    }
    if let Some(run) = &project.run {
        language.run = launchable(run);
        language.processes = language.processes.max(PROJECT_PROCESSES);
    }
    language.install = format!("it, which the problem's `build` or `run` needs, along with {}", language.install);
    language.out_of_memory = languages.all().flat_map(|known| known.out_of_memory.clone()).collect();
    language.crash = languages.all().flat_map(|known| known.crash.clone()).collect();
    language.uncaught = languages.all().flat_map(|known| known.uncaught.clone()).collect();
    languages.confine_new_tools(language);
}
