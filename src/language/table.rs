//! The table of languages.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use super::FAMILIES;
use super::executable::{self, is_script};
use super::row::Language;
use super::rules::Companion;
use crate::files::paths;
use crate::model::{Assembly, Dialect, Error, LanguageId, LanguageTable, NamedFile, Result, closest, listed};

#[derive(Clone, Debug)]
pub struct Languages(Vec<Language>);

impl Languages {
    pub fn built_in() -> Self {
        let rows: BTreeMap<LanguageId, LanguageTable> =
            toml::from_str(&FAMILIES.map(|rules| rules.rows()).concat()).expect("the built-in table parses");
        let mut languages = Self(Vec::new());
        for (id, row) in rows {
            languages.change(&id, row).expect("the built-in table is complete");
        }
        languages
    }

    /// Changes a language, or adds one. A changed or added language has first claim on its extensions.
    pub fn change(&mut self, id: &LanguageId, row: LanguageTable) -> Result<()> {
        let names = || FAMILIES.iter().map(|rules| rules.family());
        if let Some(family) = row.family.as_ref().filter(|family| !names().any(|name| name == family.as_str())) {
            return Err(Error::new(format!("[language.{id}]: unknown `family` `{family}`"))
                .fix(format!("use one of {}", listed(names(), 20))));
        }
        let suggestion = self.get(id).err();
        let known = self.0.iter().position(|language| language.id == *id);
        let mut language = known.map_or_else(|| Language::new(id), |index| self.0.remove(index));
        // A user's complete row for a language that came to be built in later owes nothing to ours.
        if row.run.is_some() && row.extensions.is_some() && language.last_resort == language.extensions {
            language = Language::new(id);
        }
        let is_new = row.run.is_some() || row.extensions.is_some();
        language
            .change(row)
            .map_err(|error| suggestion.filter(|_| !is_new).unwrap_or(error).within(format!("[language.{id}]")))?;
        self.0.insert(0, language);
        Ok(())
    }

    /// The table as a problem has it.
    pub fn of_problem(&self, assembly: &Assembly) -> Result<Cow<'_, Self>> {
        let mut languages = Cow::Borrowed(self);
        for (id, row) in &assembly.languages {
            if row.dialect == Some(Dialect::Msvc) && assembly.has_own_build() {
                let error =
                    Error::new(format!("`dialect` in [language.{id}] cannot apply to the problem's own `build`"));
                return Err(error.fix("remove one of the two"));
            }
            let changed = languages.to_mut();
            changed.change(id, row.clone())?;
            self.confine_new_tools(&mut changed.0[0]);
        }
        Ok(languages)
    }

    /// Marks the tools of `language` that this table does not name.
    pub fn confine_new_tools(&self, language: &mut Language) {
        let is_new = |name: &&String| !self.all().flat_map(Language::tools).any(|known| known == *name);
        language.confined_tools = language.tools().filter(is_new).cloned().collect();
    }

    pub fn all(&self) -> impl Iterator<Item = &Language> {
        self.0.iter().rev()
    }

    pub fn get(&self, id: &LanguageId) -> Result<&Language> {
        self.0.iter().find(|language| language.id == *id).ok_or_else(|| {
            let fix = match closest(id.as_str(), self.all().map(|language| language.id.as_str())) {
                Some(meant) => format!("did you mean `{meant}`?"),
                None => format!("add [language.{id}] with `extensions` and `run` to ojgrade.toml"),
            };
            Error::new(format!("there is no language `{id}`")).fix(fix)
        })
    }

    pub fn by_extension(&self, path: &Path) -> Option<&Language> {
        self.0.iter().find(|language| language.is_source(path))
    }

    /// Whether a file is a program only when no other is. With a `#!` line it is one anyway.
    pub fn is_last_resort(&self, file: &NamedFile) -> bool {
        self.by_extension(&file.name)
            .is_some_and(|language| language.last_resort.contains(&paths::extension(&file.name)))
            && !is_script(&file.path)
    }

    fn companion(&self, file: &NamedFile, notebook: &NamedFile, among: &[NamedFile]) -> Option<Companion> {
        let language = self.by_extension(&notebook.name)?;
        language.rules().companion(language, file, notebook, among)
    }

    /// Whether a file is only the export or a module of one of `programs`. A notebook may also be there just to try out
    /// a module, so one with the better name stands.
    pub fn gives_way(
        &self,
        file: &NamedFile,
        programs: &[NamedFile],
        among: &[NamedFile],
        is_named: impl Fn(&NamedFile) -> bool,
    ) -> bool {
        let rank =
            |file: &NamedFile| (is_named(file), ["main", "solution"].contains(&paths::stem(&file.name).as_str()));
        programs.iter().any(|notebook| match self.companion(file, notebook, among) {
            Some(Companion::Module) => rank(notebook) >= rank(file),
            companion => companion.is_some(),
        })
    }

    /// Without the sources of last resort, if there is any other source that does not give way to them.
    pub fn preferred(&self, all: Vec<NamedFile>) -> Vec<NamedFile> {
        let is_usual = |file: &NamedFile| self.by_extension(&file.name).is_some() && !self.is_last_resort(file);
        let has_usual = all.iter().any(|file| is_usual(file) && !self.gives_way(file, &all, &all, |_| false));
        let is_export =
            |file: &NamedFile| all.iter().any(|of| self.companion(file, of, &[]) == Some(Companion::Export));
        let is_kept = |file: &&NamedFile| if has_usual { !self.is_last_resort(file) } else { !is_export(file) };
        all.iter().filter(is_kept).cloned().collect()
    }

    /// That of a script or a compiled program.
    pub fn executable(&self) -> &Language {
        self.0.iter().find(|language| language.id.as_str() == executable::ID).expect("no row is ever removed")
    }

    /// Those that `--flag` is for where no program tells.
    pub fn flagged_by_default(&self) -> impl Iterator<Item = &Language> {
        self.all().filter(|language| language.rules().has_sanitizers())
    }

    /// A known extension outranks a `#!` line.
    pub fn of_file(&self, path: &Path) -> Option<&Language> {
        self.by_extension(path).or_else(|| {
            let mut start = [0; 4];
            path.is_file().then(|| File::open(path).ok())??.read_exact(&mut start).ok()?;
            let runs = start.starts_with(b"#!") || &start == b"\x7fELF";
            Some(self.executable()).filter(|_| runs)
        })
    }
}
