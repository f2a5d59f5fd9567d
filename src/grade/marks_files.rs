//! The files that hold a class's marks, as they were at one moment.

use std::fs;
use std::path::{Path, PathBuf};

use super::bank::BANK_FILE;
use super::marks_sheet::marks_table;
use crate::files::{paths, walk};
use crate::model::{IoContext, Result, listed};

#[derive(Clone, Default, PartialEq)]
pub struct MarksFiles {
    /// In the order of their names.
    pub sheets: Vec<(PathBuf, Vec<u8>)>,
    pub bank_path: PathBuf,
    pub bank: Option<Vec<u8>>,
    pub(super) warnings: Vec<String>,
}

impl MarksFiles {
    /// `path` is a file, or a folder of them. Where it is not there, there are no marks yet.
    pub fn read(path: &Path) -> Result<Self> {
        let bank_path = if path.is_dir() { path.join(BANK_FILE) } else { path.with_file_name(BANK_FILE) };
        let bank = bank_path.is_file().then(|| fs::read(&bank_path).cannot("read it", &bank_path)).transpose()?;
        let (mut files, mut warnings) = (Vec::from_iter(path.symlink_metadata().map(|_| path.to_owned())), Vec::new());
        if path.is_dir() {
            let has_bank = bank.as_ref().is_some_and(|bytes| !matches!(marks_table(&bank_path, bytes), Ok(Some(_))));
            files = walk::children(path)?;
            files.retain(|file| !(paths::file_name(file).starts_with("~$") || (has_bank && *file == bank_path)));
            let is_other = |file: &mut PathBuf| file.is_dir() || !matches!(&*paths::extension(file), "csv" | "tsv");
            let others = listed(Vec::from_iter(files.extract_if(.., is_other).map(|file| paths::file_name(&file))), 6);
            if !others.is_empty() {
                warnings
                    .push(format!("{}: only the .csv and .tsv files in it are read, and not {others}", path.display()));
            }
        }
        let sheets = files.into_iter().map(|file| Ok((file.clone(), fs::read(&file).cannot("read it", &file)?)));
        Ok(Self { sheets: sheets.collect::<Result<_>>()?, bank_path, bank, warnings })
    }

    pub fn sheet(&self, file: &Path) -> Option<&[u8]> {
        self.sheets.iter().find(|(path, _)| path == file).map(|(_, bytes)| bytes.as_slice())
    }

    pub fn put_sheet(&mut self, file: &Path, bytes: Vec<u8>) {
        self.sheets.retain(|(path, _)| path != file);
        self.sheets.push((file.to_owned(), bytes));
        self.sheets.sort_by(|a, b| a.0.as_os_str().cmp(b.0.as_os_str()));
    }
}
