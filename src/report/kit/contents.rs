//! The files of a kit, before they are written.

use std::collections::BTreeMap;
use std::io::{Cursor, Read};
use std::path::{Path, PathBuf};

use toml::{Table, Value};

use crate::files::{paths, text};
use crate::model::{Content, Error, LanguageId, LanguageTable, NamedFile, Result};

pub const NOTE_NAME: &str = "README.txt";
pub const README: &str = "\
This folder holds the public cases and checks of your assignment. To try your program on them, run this here:

    ojgrade run PATH-OF-YOUR-FILE-OR-FOLDER

`ojgrade list` shows the problems and their limits. Your grade may also rest on cases that are not here.

ojgrade runs on Linux, and on Windows inside WSL2. If you lack it, get its wheel (a file that ends in .whl) from your
teacher, and install that with either of these. `ojgrade doctor` then shows whether your compiler is found.

    uv tool install PATH-OF-THE-WHEEL
    pipx install PATH-OF-THE-WHEEL
";

pub enum Source {
    Text(String),
    Copy(PathBuf),
}

impl Source {
    pub fn open(&self) -> Result<Box<dyn Read + '_>> {
        match self {
            Self::Text(text) => Ok(Box::new(Cursor::new(text))),
            Self::Copy(path) => Ok(text::open(path, Content::Bytes)?),
        }
    }
}

pub struct Kit {
    files: BTreeMap<PathBuf, Source>,
}

impl Kit {
    /// `languages` are the rows of ojgrade.toml.
    pub fn new(languages: &[(LanguageId, LanguageTable)]) -> Result<Self> {
        let mut kit = Self { files: BTreeMap::new() };
        kit.files.insert(NOTE_NAME.into(), Source::Text(README.to_owned()));
        let rows = kit.languages(Path::new(""), languages)?;
        // Even an empty one keeps the settings of a folder above from applying.
        kit.write_settings(
            "ojgrade.toml".into(),
            &Table::from_iter((!rows.is_empty()).then(|| ("language".to_owned(), rows.into()))),
        );
        Ok(kit)
    }

    pub fn finish(self) -> BTreeMap<PathBuf, Source> {
        self.files
    }

    pub(super) fn write_settings(&mut self, name: PathBuf, settings: &Table) {
        self.write(name, settings.to_string());
    }

    pub(super) fn write(&mut self, name: PathBuf, text: String) {
        self.files.insert(name, Source::Text(text));
    }

    pub(super) fn copy(&mut self, name: PathBuf, source: &Path) {
        self.files.insert(name, Source::Copy(source.to_owned()));
    }

    /// Copies files into `folder` below `home`, and gives the paths from `home` that stand for them all.
    pub(super) fn place(&mut self, home: &Path, folder: &str, files: &[NamedFile]) -> Vec<String> {
        files.iter().for_each(|file| self.copy(home.join(folder).join(&file.name), &file.path));
        let mut tops: Vec<String> = files
            .iter()
            .filter_map(|file| Some(format!("{folder}/{}", paths::readable(file.name.iter().next()?))))
            .collect();
        tops.sort();
        tops.dedup();
        tops
    }

    /// The rows as one table, later ones laid over earlier ones, with the headers and libraries that their flags name.
    pub(super) fn languages(&mut self, home: &Path, rows: &[(LanguageId, LanguageTable)]) -> Result<Table> {
        let mut tables: BTreeMap<String, Table> = BTreeMap::new();
        for (id, row) in rows {
            let mut own = row.clone();
            own.environment.iter_mut().for_each(|variables| _ = variables.remove("LD_LIBRARY_PATH"));
            for flag in
                own.flags.iter_mut().flatten().filter(|flag| flag.starts_with('/') && !flag.starts_with("/usr/"))
            {
                *flag = self.bring(home, Path::new(flag), row);
            }
            let table = tables.entry(id.to_string()).or_default();
            for (key, value) in Table::try_from(own).map_err(Error::new)? {
                match (table.get_mut(&key), value) {
                    (Some(Value::Array(flags)), Value::Array(more)) if key == "flags" => flags.extend(more),
                    (Some(Value::Table(variables)), Value::Table(more)) => variables.extend(more),
                    (_, value) => _ = table.insert(key, value),
                }
            }
        }
        Ok(tables.into_iter().map(|(id, table)| (id, table.into())).collect())
    }

    /// Copies what a build may see of `path`, and gives its place from `home`.
    fn bring(&mut self, home: &Path, path: &Path, row: &LanguageTable) -> String {
        let (folder, mut found) = (format!("support/{}", self.files.len()), false);
        for file in row.headers.iter().chain(&row.libraries).filter(|file| file.starts_with(path)) {
            self.copy(home.join(&folder).join(paths::below(file, paths::folder_of(path))), file);
            found = true;
        }
        if found { format!("{folder}/{}", paths::file_name(path)) } else { ".".to_owned() }
    }
}
