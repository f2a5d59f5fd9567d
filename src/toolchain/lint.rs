//! Runs a linter over a program's own sources.

use serde::{Deserialize, Serialize};

use super::bench::launch;
use super::{Builder, compiler};
use crate::files::cache::{Cache, Reuse, Section};
use crate::files::text;
use crate::language::{Language, Staging, on_path};
use crate::model::{Error, IoContext, Result};
use crate::sandbox::{Exit, Runner};

/// How a linter's runtime says that the linter itself is broken.
const BROKEN: [&str; 4] =
    ["Traceback (most recent call last):", "No module named", "Exception in thread \"", "Cannot find module"];

/// What a linter holds against a program, if anything.
#[derive(Serialize, Deserialize)]
struct Complaint(Option<String>);

impl Builder<'_> {
    /// Runs a command, confined, among the program's own sources and the provided files. An error is not the program's.
    pub fn lint(&self, sources: &Staging, command: &[String], runner: &mut Runner) -> Result<Option<String>> {
        let mut among = Staging::empty(&sources.language);
        let own = sources.own().filter(|(name, _)| sources.language.uses(name));
        for (name, _) in own {
            among.files.insert(name.clone(), sources.files[name].clone());
            sources
                .language
                .rules()
                .for_linter(&sources.files[name])
                .into_iter()
                .for_each(|text| among.set_text(name, text));
        }
        let names: Vec<String> = among.files.keys().map(crate::files::paths::readable).collect();
        if names.is_empty() && command.iter().any(|word| word == "{sources}") {
            return Err(Error::new(format!("there is no source for `{}` to read", command[0]))
                .fix("have the work handed in as sources, or leave `{sources}` out of the command"));
        }
        for file in &sources.working_files {
            among.add_source(&file.name, std::fs::read(&file.path).cannot("read it", &file.path)?);
        }
        let language = self.with_linter(&sources.language, &command[0]);
        let toolchain = self.toolchains.of(&language)?;
        let words =
            command.iter().flat_map(|word| if word == "{sources}" { names.clone() } else { vec![word.clone()] });
        let words = Language::through_shell(words);
        let tools: Vec<_> =
            toolchain.tools.values().map(|tool| tool.path.metadata().and_then(|file| file.modified()).ok()).collect();
        let outside = (toolchain.identity, tools, self.outside.folders(&language, &toolchain));
        let with_cells = |complaint: Option<String>| complaint.map(|said| sources.own_files().with_cells(&said));
        let key = Cache::key(&("lint", &words, among.digest_of(|_| true), outside));
        if let Some(Complaint(stored)) = self.cache.load(Section::Outputs, key).filter(|_| self.reuse == Reuse::Stored)
        {
            return Ok(with_cells(stored));
        }
        let outcome = compiler::run(runner, &launch(&language, &toolchain, words), &among, None)?;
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
        Ok(with_cells(complaint))
    }

    /// Many linters are scripts, whatever they read. A version manager's shim does not work in the sandbox,
    /// where the real program is found beside its interpreter.
    fn with_linter(&self, language: &Language, linter: &str) -> Language {
        let mut language = language.clone();
        let is_usable = |name: &&str| !name.contains('/') && on_path(name).is_some();
        let is_shim = on_path(linter).is_some_and(|path| path.parent().is_some_and(|folder| folder.ends_with("shims")));
        let needed = self
            .languages
            .all()
            .filter(|other| other.is_interpreted())
            .filter_map(|other| other.run.first())
            .map(String::as_str)
            .filter(|tool| !tool.contains('{'))
            .chain((!is_shim).then_some(linter));
        language.needs.extend(needed.filter(is_usable).map(str::to_owned));
        self.languages.confine_new_tools(&mut language);
        language
    }
}
