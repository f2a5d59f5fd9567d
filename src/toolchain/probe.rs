//! Finds each language's tools and their version: once per run, and from the cache while nothing has changed.

use std::collections::BTreeMap;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::once::Once;
use crate::files::cache::{Cache, Section};
use crate::files::{paths, text};
use crate::language::{self, Language, Tool, Toolchain, on_path};
use crate::model::{BuildError, Content, Digest, Error, Result};

pub struct Toolchains<'a> {
    cache: &'a Cache,
    probed: Once<Result<Arc<Toolchain>, BuildError>>,
}

impl<'a> Toolchains<'a> {
    pub fn new(cache: &'a Cache) -> Self {
        Self { cache, probed: Once::default() }
    }

    /// An error says what to install.
    pub fn of(&self, language: &Language) -> Result<Arc<Toolchain>> {
        self.find(language).map_err(|error| error.to_error())
    }

    pub(super) fn find(&self, language: &Language) -> Result<Arc<Toolchain>, BuildError> {
        // A relative path that a problem names is a file of the program's.
        let is_own =
            |name: &String| language.confined_tools.contains(name) && name.contains('/') && !name.starts_with('/');
        let names: Vec<String> = language.tools().filter(|name| !is_own(name)).cloned().collect();
        let probe = || self.probe(&names, language).map(Arc::new);
        let ask_twice =
            || probe().or_else(|error| if matches!(error, BuildError::Ours(_)) { probe() } else { Err(error) });
        self.probed.get(Digest::of_value(&(&names, &language.version, &language.confined_tools)), ask_twice).map_err(
            |error| match error {
                BuildError::Unavailable(error) => {
                    BuildError::Unavailable(error.fix(format!("install {}", language.install)))
                }
                other => BuildError::Ours(other.to_error().fix("run again with a lower -j, or raise `ulimit -u`")),
            },
        )
    }

    /// The tools `names`, of which the first tells the version unless there is a command for that.
    fn probe(&self, names: &[String], language: &Language) -> Result<Toolchain, BuildError> {
        let (version, confined) = (language.version.as_slice(), &language.confined_tools);
        let find = |name: &String| on_path(name).ok_or_else(|| Error::new(format!("`{name}` is not installed")));
        let found: Vec<PathBuf> = names.iter().map(find).collect::<Result<_>>().map_err(BuildError::Unavailable)?;
        let key = Cache::key(&(names, version, confined, stamps(found.iter().cloned()), steering_stamps()));
        let real_stamps = |tools: &BTreeMap<String, Tool>| stamps(tools.values().map(|tool| tool.path.clone()));
        let remembered = self.cache.load::<Toolchain>(Section::Toolchains, key);
        if let Some(toolchain) = remembered.filter(|toolchain| toolchain.stamps == real_stamps(&toolchain.tools)) {
            return Ok(toolchain);
        }

        let mut tools = BTreeMap::new();
        for (name, path) in names.iter().zip(&found) {
            if !tools.contains_key(name) {
                let tool = if confined.contains(name) { language::unasked(path) } else { language::resolve(path)? };
                tools.insert(name.clone(), tool);
            }
        }
        let started = std::time::Instant::now();
        let teller = version.first().or(names.first()).and_then(|name| tools.get(name));
        let told = match (teller, version) {
            (Some(tool), [_, arguments @ ..]) => language::ask(&tool.path, arguments)?,
            (Some(_), []) if names.first().is_some_and(|name| confined.contains(name)) => String::new(),
            (Some(tool), []) => match language::ask(&tool.path, &["--version"]) {
                // Not every tool knows the flag.
                Err(BuildError::Unavailable(_)) => String::new(),
                told => told?,
            },
            (None, _) => String::new(),
        };
        let version =
            teller.map(|tool| format!("{} {}", paths::file_name(&tool.path), version_number(&told)).trim().to_owned());
        // A wrapper script can change what it runs without changing itself, so it is asked each time unless that is slow.
        let wrapped = teller.is_some_and(|tool| language::is_script(&tool.path)) && started.elapsed().as_millis() < 200;
        // What was not asked for its version is known by its content.
        let unasked = confined.iter().filter_map(|name| text::hash_of(&tools.get(name)?.path, Content::Bytes).ok());
        let told = unasked.fold(told, |told, hash| format!("{told}\n{hash}"));
        let toolchain = Toolchain {
            stamps: real_stamps(&tools),
            tools,
            version: version.unwrap_or_default(),
            identity: Digest::of(stable_part(&told).as_bytes()),
        };
        if !wrapped {
            self.cache.store(Section::Toolchains, key, &toolchain);
        }
        Ok(toolchain)
    }
}

/// What a version command printed, without the JVM's notes on its own options.
fn stable_part(told: &str) -> String {
    told.lines()
        .filter(|line| !line.starts_with("Picked up") && !line.contains("warning:"))
        .collect::<Vec<_>>()
        .join("\n")
}

/// The first dotted number outside brackets.
fn version_number(told: &str) -> String {
    let told = stable_part(told);
    let outside = told.split('(').map(|part| part.rsplit(')').next().unwrap_or(part));
    let words = outside.flat_map(str::split_whitespace).map(|word| word.trim_matches(|c: char| !c.is_ascii_digit()));
    words.into_iter().find(|word| word.contains('.')).unwrap_or_default().to_owned()
}

fn stamps(files: impl Iterator<Item = PathBuf>) -> Digest {
    let stamp =
        |path: &Path| path.metadata().ok().map(|file| (file.ino(), file.len(), file.ctime(), file.ctime_nsec()));
    Digest::of_value(&files.map(|path| (stamp(&path), path.into_os_string())).collect::<Vec<_>>())
}

fn steering_stamps() -> Digest {
    let (variables, files) = language::steering();
    Digest::of_value(&(variables, stamps(files.into_iter())))
}
