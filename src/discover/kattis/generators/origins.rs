//! Where a listed case gets its input, its answer and its settings from.

use std::path::{Path, PathBuf};

use super::command::{Command, STEM};
use super::listing::Listed;
use crate::discover::kattis::cases::{CASE_KEYS, Parts, Sheet};
use crate::discover::kattis::node::Node;
use crate::discover::kattis::package::Package;
use crate::discover::kattis::programs;
use crate::files::archive::Unpacker;
use crate::files::paths;
use crate::model::{AnswerSource, Error, NamedFile, Program, Recipe, Result};

pub struct Origins<'a> {
    pub package: &'a Package<'a>,
    /// Of generators.yaml.
    pub path: &'a Path,
    /// The generators that it puts together from several files.
    pub generators: &'a Node,
    pub unpacker: &'a Unpacker,
}

impl Origins<'_> {
    /// Nothing, for a sample that is only shown.
    pub fn parts(&self, case: &Listed<'_>) -> Result<Option<Parts>> {
        let (package, entry) = (self.package, case.entry);
        let copied = |ending: &str| -> Result<Option<PathBuf>> {
            let place = entry.copy.as_ref().map(|stem| self.place(&format!("generators/{stem}.{ending}")));
            Ok(place.transpose()?.filter(|path| path.is_file()))
        };
        let given = |ending: &str, text: &Option<String>| {
            let Some(text) = text else { return copied(ending) };
            let end = if text.is_empty() || text.ends_with('\n') { "" } else { "\n" };
            self.unpacker.spill(self.path, &format!("{}.{ending}", case.original), format!("{text}{end}")).map(Some)
        };
        let mut parts = Parts::stored(package, self.place(&format!("data/{}.in", case.original))?)?;
        if let Some(keys) = &entry.case_settings {
            parts.own = Some(Sheet::within(package, self.path, keys)?);
        } else if let Some(path) = copied("yaml")? {
            parts.own = Some(Sheet::read(package, &path)?);
        }
        parts.answer = given("ans", &entry.answer)?;
        match (given("in", &entry.input)?, &entry.generate) {
            (Some(_), Some(_)) if parts.answer.is_none() => {
                let cause = "a generator that gives only the answer is not supported";
                return Err(Error::new(cause).fix("store the case in data, or let the generator write its input too"));
            }
            (Some(input), _) => parts.input = input,
            (None, Some(command)) => parts.recipe = Some(self.recipe(command, case, parts.own.is_some())?),
            (None, None) if parts.input.is_file() => {}
            (None, None) => {
                let is_shown = entry.is_displayed || copied("in.statement")?.or(copied("interaction")?).is_some();
                return match &entry.copy {
                    _ if is_shown && case.original.starts_with("sample/") => Ok(None),
                    Some(stem) => Err(lacks(&format!("generators/{stem}.in"))),
                    None => Err(Error::new("it has no input").fix("give it `generate`, `copy` or `in`")),
                };
            }
        }
        parts.answer_source = Some(match case.inherited.solution.filter(|_| parts.answer.is_none()) {
            _ if package.metadata.interactive || package.metadata.passes.get() > 1 => AnswerSource::Empty,
            Some(_) if package.metadata.takes_answers => {
                return Err(Error::new("a `solution` in a submit-answer problem is not supported")
                    .fix("give the case its `ans`"));
            }
            Some(name) => {
                let path = self.program_at(name.trim().trim_start_matches('/'))?;
                AnswerSource::Program(Box::new(programs::example(package, &path)))
            }
            None => AnswerSource::Reference,
        });
        Ok(Some(parts))
    }

    /// Settings that the entry gives replace any that the generator writes.
    fn recipe(&self, command: &str, case: &Listed<'_>, has_settings: bool) -> Result<Recipe> {
        let Command { generator, arguments, retries } = Command::read(&self.package.metadata.expand(command), case)?;
        let file = |ending: &str| Path::new(STEM).with_extension(ending);
        Ok(Recipe {
            generator: self.generator(&generator)?,
            arguments,
            retries,
            files: vec![file("in")],
            answer_file: Some(file("ans")),
            late_settings: (!has_settings).then(|| (file("yaml"), &CASE_KEYS[..])),
        })
    }

    fn generator(&self, name: &str) -> Result<Program> {
        let inside = |name: &str| self.program_at(&format!("generators/{name}"));
        let files = self.generators.get(name).map(Node::words).unwrap_or_default();
        let files: Vec<PathBuf> = files.iter().map(|name| inside(name)).collect::<Result<_>>()?;
        let Some((first, rest)) = files.split_first() else { return Ok(programs::tool(self.package, &inside(name)?)) };
        let flattened = rest.iter().flat_map(|path| {
            let folder = paths::folder_of(path);
            self.package
                .below(path)
                .map(|(_, file)| NamedFile { name: paths::below(file, folder).to_owned(), path: file.clone() })
        });
        Ok(Program { extra_files: flattened.collect(), ..programs::tool(self.package, first) })
    }

    /// `name` starts from the package's folder, and may pass through `..`.
    fn place(&self, name: &str) -> Result<PathBuf> {
        self.package.manifest.place(&paths::tidy(Path::new(name)).to_string_lossy())
    }

    fn program_at(&self, name: &str) -> Result<PathBuf> {
        let path = Some(self.place(name)?).filter(|path| path.exists()).ok_or_else(|| lacks(name))?;
        self.package.check_links(&path)?;
        Ok(path)
    }
}

fn lacks(name: &str) -> Error {
    Error::new(format!("the package lacks `{name}`")).fix("add it, or correct the name")
}
