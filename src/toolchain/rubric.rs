//! Reads a program's own sources for a rubric, and runs a linter over them.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::command::launch;
use super::family::Family;
use super::{Builder, Language, Sources, compiler, locate};
use crate::files::cache::{Cache, Reuse, Section};
use crate::files::text;
use crate::model::{Error, IoContext, Result};
use crate::sandbox::{Exit, Runner};

/// How a linter's runtime says that the linter itself is broken.
const BROKEN: [&str; 4] =
    ["Traceback (most recent call last):", "No module named", "Exception in thread \"", "Cannot find module"];

/// What a linter holds against a program, if anything.
#[derive(Serialize, Deserialize)]
struct Complaint(Option<String>);

impl Sources<'_> {
    /// The text of one of its own files, by the name that its author knows.
    pub fn own_text(&self, known: &str) -> Cow<'_, str> {
        self.own_files().0.iter().find(|(_, name)| name == known).map(|(name, _)| self.text(name)).unwrap_or_default()
    }

    /// The author's names for its own sources.
    pub fn own_sources(&self) -> Vec<String> {
        self.own_files()
            .0
            .into_iter()
            .filter(|(name, _)| self.language.is_source(name))
            .map(|(_, known)| known)
            .collect()
    }

    pub fn replace_own_text(&mut self, known: &str, text: String) {
        let name = self.own_files().0.into_iter().find(|(_, name)| name == known);
        self.files.extend(name.map(|(name, _)| (name, text.into_bytes())));
    }

    /// Its sources and headers by their author's names, unless a teacher's code or a driver runs with them.
    pub fn code_if_all_own(&self) -> Option<Vec<(String, Cow<'_, str>)>> {
        let is_code = |name: &PathBuf| {
            self.language.is_source(name) || (self.language.family == Family::C && self.language.uses(name))
        };
        let own: Vec<_> = self.own_files().0.into_iter().filter(|(name, _)| is_code(name)).collect();
        let is_all = own.len() == self.files.keys().filter(|name| is_code(name)).count();
        is_all.then(|| own.into_iter().map(|(name, known)| (known, self.text(&name))).collect())
    }
}

impl Builder<'_> {
    /// Runs a command, confined, among the program's own sources and the provided files. An error is not the program's.
    pub fn lint(&self, sources: &Sources<'_>, command: &[String], runner: &mut Runner) -> Result<Option<String>> {
        let own = sources.own_files().0.into_iter().map(|(name, _)| name).filter(|name| sources.language.uses(name));
        let mut files: BTreeMap<PathBuf, Vec<u8>> =
            own.filter_map(|name| Some((name.clone(), sources.files.get(&name)?.clone()))).collect();
        let names: Vec<String> = files.keys().map(|name| name.to_string_lossy().into_owned()).collect();
        if names.is_empty() && command.iter().any(|word| word == "{sources}") {
            return Err(Error::new(format!("there is no source for `{}` to read", command[0]))
                .fix("have the work handed in as sources, or leave `{sources}` out of the command"));
        }
        for file in &sources.working_files {
            files.insert(file.name.clone(), std::fs::read(&file.path).cannot("read it", &file.path)?);
        }
        let language = self.with_linter(&sources.language, &command[0]);
        let toolchain = self.toolchains.of(&language)?;
        let words =
            command.iter().flat_map(|word| if word == "{sources}" { names.clone() } else { vec![word.clone()] });
        let words: Vec<String> =
            ["/bin/sh", "-c", "exec \"$0\" \"$@\""].map(String::from).into_iter().chain(words).collect();
        let tools: Vec<_> =
            toolchain.tools.values().map(|tool| tool.path.metadata().and_then(|file| file.modified()).ok()).collect();
        let outside = (toolchain.identity, tools, self.outside.folders(&language, &toolchain));
        let key = Cache::key(&(
            "lint",
            &words,
            &files.iter().map(|(name, bytes)| (name.as_os_str(), bytes)).collect::<Vec<_>>(),
            outside,
        ));
        if let Some(Complaint(stored)) = self.cache.load(Section::Outputs, key).filter(|_| self.reuse == Reuse::Stored)
        {
            return Ok(stored);
        }
        let outcome = compiler::run(runner, &launch(&language, &toolchain, words), &files, None)?;
        let complaint = (!outcome.usage.succeeded()).then(|| compiler::complaint(&outcome, &toolchain)).transpose()?;
        let complaint =
            complaint.map(|text| text.replacen("the compiler failed", &format!("`{}` failed", command[0]), 1));
        let is_broken = matches!(outcome.usage.exit, Exit::Status(126 | 127))
            || BROKEN.iter().any(|phrase| outcome.errors.mentions(phrase));
        if complaint.is_some() && (is_broken || outcome.usage.breach.is_some()) {
            let last_words = text::lossless(text::tail(outcome.errors.end().trim_ascii(), 200));
            let cause = format!(
                "`{}` does not run: {}",
                command[0],
                last_words.lines().last().unwrap_or("it broke its limits")
            );
            return Err(Error::new(cause).fix("install it, or `provide` it"));
        }
        self.cache.store(Section::Outputs, key, &Complaint(complaint.clone()));
        Ok(complaint)
    }

    /// Many linters are Python's or Node's, whatever they read. A version manager's shim does not work in the sandbox,
    /// where the real program is found beside its interpreter.
    fn with_linter(&self, language: &Language, linter: &str) -> Language {
        let mut language = language.clone();
        let is_usable = |name: &&str| !name.contains('/') && locate::on_path(name).is_some();
        let is_shim =
            locate::on_path(linter).is_some_and(|path| path.parent().is_some_and(|folder| folder.ends_with("shims")));
        let needed = ["python3", "node"].into_iter().chain((!is_shim).then_some(linter));
        language.needs.extend(needed.filter(is_usable).map(str::to_owned));
        self.languages.confine_new_tools(&mut language);
        language
    }
}
