//! Turns a language's commands into something to launch, and runs its tools.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::io::Read;
use std::path::{Path, PathBuf};

use super::compiler;
use super::entry::Draft;
use super::outside::listed_headers;
use super::runnable::under_memory_limit;
use crate::language::{Bench, FAMILIES, Language, Staging, Toolchain, sanitizer};
use crate::model::{Result, Size};
use crate::sandbox::{Launch, Outcome, Runner, Tracing};

/// The fixed environment, and the real tool in place of its name.
pub fn launch(language: &Language, toolchain: &Toolchain, command: Vec<String>) -> Launch {
    let tool =
        command.first().and_then(|name| toolchain.tools.get(name)).map(|tool| tool.path.clone().into_os_string());
    let command = tool
        .clone()
        .into_iter()
        .chain(command.into_iter().skip(usize::from(tool.is_some())).map(OsString::from))
        .collect();
    let mut environment: BTreeMap<OsString, OsString> =
        [("PATH".into(), toolchain.search_path()), ("LANG".into(), "C.UTF-8".into())].into();
    let mut folders: Vec<_> = toolchain.folders().cloned().chain(language.paths.iter().map(PathBuf::from)).collect();
    folders.extend(language.headers.iter().chain(&language.libraries).cloned());
    for user in
        toolchain.tools.values().filter_map(|tool| tool.user_packages.clone()).filter(|user| user.folder.is_dir())
    {
        environment.insert(user.variable.0.into(), user.variable.1.into());
        folders.push(user.folder);
    }
    let fixed = FAMILIES.iter().flat_map(|rules| rules.environment()).copied().chain(sanitizer::environment(language));
    environment.extend(fixed.map(|(name, value)| (name.into(), value.into())));
    environment.extend(language.environment.iter().map(|(name, value)| (name.into(), value.into())));
    Launch {
        command,
        environment: environment.into_iter().collect(),
        toolchain: folders,
        tracing: if sanitizer::watches_memory(language) { Tracing::OwnThreads } else { Tracing::Denied },
        ..Launch::default()
    }
}

/// Gives what a build makes, if a running compiler can do it.
type Running<'a> = &'a dyn Fn(&Staging, &Launch, &Runner) -> Option<Vec<(PathBuf, Vec<u8>)>>;

pub struct Workbench<'a> {
    pub running: Option<Running<'a>>,
    pub language: &'a Language,
    pub toolchain: &'a Toolchain,
    pub runner: &'a mut Runner,
    /// Takes what is kept.
    pub draft: &'a mut Draft,
    /// The outside headers that its runs have read.
    pub headers: BTreeSet<PathBuf>,
}

impl Bench for Workbench<'_> {
    fn launch(&self, command: Vec<String>) -> Launch {
        under_memory_limit(&launch(self.language, self.toolchain, command), Size::mib(256))
    }

    fn run(&mut self, launch: &Launch, among: &Staging) -> Result<Outcome> {
        compiler::run(self.runner, launch, among, None).inspect(|outcome| self.headers.extend(listed_headers(outcome)))
    }

    fn keep(&mut self, name: &Path, content: &mut dyn Read) -> Option<()> {
        self.draft.add(name, content).ok()
    }

    fn made_from(&mut self, language: &Language, staging: &Staging) -> Option<Vec<(PathBuf, Vec<u8>)>> {
        let plain = build_launches(staging, language, self.toolchain).pop()?;
        if let Some(made) = self.running.and_then(|running| running(staging, &plain, self.runner)) {
            return Some(made);
        }
        let scratch = self.run(&plain, staging).ok().filter(|outcome| outcome.usage.succeeded())?.scratch?;
        let read = |name: PathBuf| {
            let mut content = Vec::new();
            scratch.take(&name)?.read_to_end(&mut content).ok()?;
            Some((name, content))
        };
        scratch.files().into_iter().filter(|name| !staging.files.contains_key(name)).map(read).collect()
    }
}

/// One for each source if the command takes them one by one.
pub fn build_launches(staging: &Staging, commands: &Language, toolchain: &Toolchain) -> Vec<Launch> {
    let is_for_each = commands.build.iter().any(|word| word.contains("{source}"));
    let rounds = if is_for_each { staging.compiled().into_iter().map(Some).collect() } else { vec![None] };
    let of_round = |source| {
        let mut launch = launch(commands, toolchain, staging.fill(&commands.build, Path::new(""), source, None));
        commands.rules().tune(&mut launch, staging, toolchain);
        launch
    };
    rounds.into_iter().filter(|_| !commands.build.is_empty()).map(of_round).collect()
}
