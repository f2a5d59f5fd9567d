//! Reads a program's own sources for a rubric, and runs a linter over them.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::command::launch;
use super::family::Family;
use super::{Builder, Language, Sources, compiler, locate};
use crate::files::cache::{Cache, Reuse, Section};
use crate::files::text;
use crate::model::{Construct, Error, IoContext, Result};
use crate::sandbox::{Exit, Runner};
use crate::syntax::{Certainty, Grammar, Outlines};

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

    /// Where the program uses a forbidden construct, and which required ones it lacks. A doubt goes in its favour.
    pub fn breaches(&self, forbid: &[Construct], require: &[Construct]) -> Result<Vec<String>> {
        let language = &self.language;
        let is_plain_c = language.family == Family::C && language.is_source(Path::new("a.c"));
        let grammar = if is_plain_c { Some(Grammar::C) } else { language.family.grammar() };
        let grammar = grammar.ok_or_else(|| Error::new(format!("ojgrade has no parser for {}", language.id)))?;
        let own = self.own_files().0;
        let is_code =
            |name: &PathBuf| language.is_source(name) || (language.family == Family::C && language.uses(name));
        let texts: Vec<_> =
            own.iter().filter(|(name, _)| is_code(name)).map(|(name, known)| (known, self.text(name))).collect();
        let outlines = texts.iter().map(|(name, text)| {
            language.parse(text).outline(grammar).ok_or_else(|| Error::new(format!("{name} is too large to be parsed")))
        });
        let outlines = Outlines(outlines.collect::<Result<_>>()?);
        let mut uses: Vec<_> = forbid.iter().flat_map(|construct| outlines.uses(construct, Certainty::Sure)).collect();
        uses.sort();
        let used = uses.into_iter().map(|found| format!("{}:{} {}", texts[found.source].0, found.line, found.what));
        let lacking = require.iter().filter(|construct| outlines.uses(construct, Certainty::Possible).is_empty());
        let main = texts.first().map_or("it", |(name, _)| name);
        Ok(used
            .chain(lacking.map(|construct| {
                format!("{} does not use {construct}", if texts.len() > 1 { "the program" } else { main })
            }))
            .collect())
    }
}

impl Builder<'_> {
    /// Runs a command, confined, among the program's own sources and the provided files. An error is not the program's.
    pub fn lint(&self, sources: &Sources<'_>, command: &[String], runner: &mut Runner) -> Result<Option<String>> {
        let own = sources.own_files().0.into_iter().map(|(name, _)| name).filter(|name| sources.language.uses(name));
        let mut files: BTreeMap<PathBuf, Vec<u8>> =
            own.filter_map(|name| Some((name.clone(), sources.files.get(&name)?.clone()))).collect();
        let names: Vec<String> = files.keys().map(|name| name.to_string_lossy().into_owned()).collect();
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
