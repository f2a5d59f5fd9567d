//! A language's commands as a problem's own `build` and `run`, its libraries and a driver change them.

use super::hosted;
use crate::files::{paths, text};
use crate::language::{FAMILIES, Language, Languages, Linking, Staging, profile};
use crate::model::{Assembly, BuildError, Driver, Framework, ProgramKind, Project, TestName};
use crate::sandbox::Launch;

/// Tools that a line for the shell may call. One that is absent is the machine's fault, so it is looked for first.
const BUILD_TOOLS: [&str; 10] = ["make", "cmake", "ninja", "meson", "gcc", "g++", "clang", "clang++", "mvn", "ant"];

pub fn settle(staging: &mut Staging, assembly: &Assembly, languages: &Languages) -> Result<(), BuildError> {
    let rules = staging.language.rules();
    if let (Some(Driver::Tests { framework: Framework::Command { run, .. }, .. }), Some(project)) =
        (&staging.driver, &mut staging.project)
    {
        project.run = Some(filled_by_shell(run));
    }
    match (staging.kind, &staging.project) {
        _ if assembly.is_of_tests && assembly.driver.is_none() => staging.commands.build.clear(),
        (ProgramKind::Library, Some(Project { build: Some(_), .. })) => staging.commands.build.clear(),
        (ProgramKind::Standalone, Some(project)) => follow(&mut staging.commands, project, languages),
        _ => {}
    }
    staging.runs_in_copy = staging.kind == ProgramKind::Standalone && staging.project.is_some();
    if staging.runs_in_copy || rules.linking() == Linking::Nothing {
        // It may be in any language.
        let all = |phrases: fn(&Language) -> &Vec<String>| languages.all().flat_map(phrases).cloned().collect();
        let commands = &mut staging.commands;
        (commands.out_of_memory, commands.crash) = (all(|known| &known.out_of_memory), all(|known| &known.crash));
        commands.uncaught = all(|known| &known.uncaught);
    }
    rules.finish(staging);
    if let Some((host, driver)) = hosted::host_of(assembly, languages).zip(assembly.driver.as_ref()) {
        hosted::drive(host, driver, staging);
    } else if let Some(driver) = assembly
        .driver
        .as_ref()
        .filter(|driver| !matches!(driver, Driver::Tests { framework: Framework::Command { .. }, .. }))
    {
        // Calls are in the language of their `setup`.
        let setup = if let Driver::Calls { setup, .. } = driver { setup.as_deref() } else { None };
        let of_setup = setup.and_then(|setup| languages.by_extension(setup)).map(|language| language.rules().family());
        let able = FAMILIES
            .into_iter()
            .filter(|rules| rules.serves(driver) && of_setup.is_none_or(|family| family == rules.family()));
        if !able.clone().any(|able| able.family() == rules.family()) {
            let wanted = able.map(|rules| rules.title()).collect::<Vec<_>>().join(" or ");
            return Err(BuildError::Compile(format!(
                "this problem is solved in {wanted}, not in {}",
                staging.language.id
            )));
        }
        if let Some((site, on_site)) = assembly.site.zip(rules.on_site(&staging.language)) {
            on_site.furnish(site, staging);
        }
        rules.drive(driver, staging);
        setup.map(text::read).transpose()?.into_iter().for_each(|code| drop(staging.add_support("setup", code)));
    }
    if !assembly.libraries.is_empty() {
        staging.commands.paths.extend(assembly.libraries.iter().map(paths::readable));
        rules.add_libraries(&mut staging.commands, &assembly.libraries);
    }
    profile::add_stand_ins(staging);
    Ok(())
}

fn follow(commands: &mut Language, project: &Project, languages: &Languages) {
    commands.former_tools = commands.tools().cloned().collect();
    // The shell finds a file of the project's, and the Cargo that lies beside rustc.
    let launchable = |command: &Vec<String>| {
        let is_indirect =
            command.first().is_some_and(|word| word == "cargo" || (word.contains('/') && !word.starts_with('/')));
        if is_indirect { Language::through_shell(command) } else { command.clone() }
    };
    if let Some(build) = &project.build {
        commands.build = launchable(build);
        let words = build.iter().flat_map(|word| word.split([' ', '\n', ';', '&', '(']));
        commands.needs.extend(words.filter(|word| BUILD_TOOLS.contains(word)).map(str::to_owned));
        if commands.needs.iter().any(|tool| tool == "cmake") && !build.iter().any(|word| word.contains("Ninja")) {
            commands.needs.push("make".to_owned());
        }
    }
    if let Some(run) = &project.run {
        (commands.run, commands.processes) = (launchable(run), commands.processes.max(Language::MANY_PROCESSES));
    }
    commands.install = format!("it, which the problem's `build` or `run` needs, along with {}", commands.install);
    languages.confine_new_tools(commands);
}

/// Tells a suite what it cannot hear from a driver: to run `only` these tests, if any, and the name of its `report`.
pub fn direct_suite(launch: &mut Launch, framework: &Framework, only: &[&TestName], report: &str) {
    match framework {
        Framework::Command { .. } | Framework::GoogleTest => {}
        Framework::Catch2 => {
            let selectors = Vec::from_iter(only.iter().map(|test| test.selector.as_str())).join(",");
            launch.command.extend(["--out", "/dev/null"].map(Into::into));
            return launch.command.extend((!only.is_empty()).then(|| selectors.into()));
        }
        _ => return,
    }
    let mut variables = vec![("OJGRADE_REPORT", report.to_owned())];
    if let [test] = only {
        variables.extend([("OJGRADE_TEST", test.selector.clone()), ("OJGRADE_CLASS", test.class.clone())]);
    }
    let filter = Vec::from_iter(only.iter().map(|test| format!("{}.{}", test.class, test.name))).join(":");
    variables.extend((!only.is_empty()).then_some(("GTEST_FILTER", filter)));
    launch.environment.extend(variables.into_iter().map(|(name, value)| (name.into(), value.into())));
}

/// A suite's command, with a shell to fill in the report's place and the test, which only a run knows.
fn filled_by_shell(command: &[String]) -> Vec<String> {
    let word = |word: &String| {
        let values = [
            ("{report}", "'\"$HOME/$OJGRADE_REPORT\"'"),
            ("{test}", "'\"$OJGRADE_TEST\"'"),
            ("{class}", "'\"$OJGRADE_CLASS\"'"),
        ];
        let quoted = format!("'{}'", word.replace('\'', r"'\''"));
        let filled = values.iter().fold(quoted, |word, (name, value)| word.replace(name, value));
        let selects = word.contains("{test}") || word.contains("{class}");
        if selects { format!("${{OJGRADE_TEST:+{filled}}}") } else { filled }
    };
    let script = format!("exec {}", command.iter().map(word).collect::<Vec<_>>().join(" "));
    vec!["/bin/sh".to_owned(), "-c".to_owned(), script]
}
