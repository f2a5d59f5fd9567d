//! The marks files, which are all that the desk keeps. It changes only the marker's own file and the bank, and only
//! rows that are as the page last saw them.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use super::draft::Draft;
use crate::files::paths;
use crate::grade::{self, BankComment, Entry, Markable, Marks, MarksFiles, RowCells};
use crate::model::{Error, IoContext, Result, Results};

/// Those of a new file. Others are added when a row needs them.
const FIRST_COLUMNS: [&str; 10] =
    ["student", "problem", "check", "points", "comment_id", "file", "line", "comment", "marker", "work_hash"];
/// A student has at most one of each of these for one check or case, or problem.
const SINGLE_COLUMNS: [&str; 5] = ["points", "set_score", "set_passed", "due", "submitted"];
const LONGEST_CELL: usize = 10_000;

pub struct Store {
    /// A file, or a folder of them.
    pub path: PathBuf,
    pub own_file: PathBuf,
    pub marker: String,
    files: MarksFiles,
    /// As of the last time that the files could be read.
    pub marks: Marks,
    /// Why they cannot be read now.
    pub trouble: Option<Error>,
    /// Grows with every change, whoever made it.
    pub revision: u64,
}

/// With nothing before, it adds. With nothing after, it removes.
#[derive(serde::Deserialize)]
pub struct Edit<T> {
    pub from: Option<T>,
    pub to: Option<T>,
}

fn overtaken(what: &str) -> Error {
    Error::new(format!("{what} was changed in another tab or program")).fix("look at it as it is now, and try again")
}

impl Store {
    pub fn open(path: PathBuf, own_file: PathBuf, marker: String, results: &mut Results) -> Result<Self> {
        let files = MarksFiles::read(&path)?;
        let marks = Marks::of(&files, &Markable::of(results))?;
        marks.apply(results);
        Ok(Self { path, own_file, marker, files, marks, trouble: None, revision: 0 })
    }

    /// Takes in what others have written.
    pub fn refresh(&mut self, results: &mut Results) {
        let taken = MarksFiles::read(&self.path).and_then(|files| {
            if files != self.files {
                let marks = Marks::of(&files, &Markable::of(results))?;
                marks.apply(results);
                self.adopt(files, marks);
            }
            Ok(())
        });
        self.trouble = taken.err();
    }

    fn adopt(&mut self, files: MarksFiles, marks: Marks) {
        (self.files, self.marks, self.revision) = (files, marks, self.revision + 1);
    }

    pub fn is_own(&self, entry: &Entry) -> bool {
        entry.place.file.as_os_str() == self.own_file.as_os_str()
    }

    /// A file that a spreadsheet has open, going by the lock files of LibreOffice and Excel.
    pub fn open_in_spreadsheet(&self) -> Option<&Path> {
        [&self.own_file, &self.files.bank_path].into_iter().map(PathBuf::as_path).find(|file| {
            let name = paths::file_name(file);
            [format!(".~lock.{name}#"), format!("~${name}")].iter().any(|lock| file.with_file_name(lock).exists())
        })
    }

    /// When this returns well, the change is on the disk. `rows` are by the students' ids.
    pub fn change(
        &mut self,
        comment: Option<&Edit<BankComment>>,
        rows: &[(String, Edit<RowCells>)],
        results: &mut Results,
    ) -> Result<()> {
        // Other desks wait their turn. Not every file system has locks, and `replace` looks once more.
        let _turn = File::open(paths::folder_of(&self.own_file)).inspect(|folder| drop(folder.lock()));
        self.refresh(results);
        self.trouble.clone().map_or(Ok(()), Err)?;
        let cells = rows.iter().filter_map(|(_, edit)| edit.to.as_ref()).flat_map(RowCells::values);
        let text = comment.and_then(|edit| edit.to.as_ref()).map(|comment| &comment.text);
        if cells.chain(text).any(|words| words.chars().count() > LONGEST_CELL) {
            return Err(Error::new(format!("a comment may have at most {LONGEST_CELL} characters")));
        }
        let mut files = self.files.clone();
        if let Some(edit) = comment {
            files.bank = Some(self.edited_bank(edit)?.into_bytes());
        }
        if !rows.is_empty() {
            files.put_sheet(&self.own_file, self.edited_sheet(rows)?.into_bytes());
        }
        // What `grade` would refuse is never written.
        let marks = Marks::of(&files, &Markable::of(results))?;
        // A comment that no row uses yet is harmless, so the bank goes first.
        replace(&files.bank_path, self.files.bank.as_deref(), files.bank.as_deref())?;
        replace(&self.own_file, self.files.sheet(&self.own_file), files.sheet(&self.own_file))?;
        // An open mark names its row, which may have moved.
        let (is_for_all, ids) = (comment.is_some(), HashSet::<_>::from_iter(rows.iter().map(|(id, _)| id)));
        marks.apply_to(results, |author| is_for_all || ids.contains(&author.id) || !author.open_marks.is_empty());
        self.adopt(files, marks);
        Ok(())
    }

    fn edited_bank(&self, Edit { from, to }: &Edit<BankComment>) -> Result<Draft> {
        let file = &self.files.bank_path;
        let mut draft = match self.files.bank.as_deref().filter(|bytes| !bytes.trim_ascii().is_empty()) {
            None => Draft::new(b',', &grade::BANK_COLUMNS),
            Some(bytes) => Draft::of(
                grade::bank_table(file, bytes)
                    .ok_or_else(|| Error::at(file, "is not a bank of comments").fix("give that file another name"))?,
                |_| false,
            ),
        };
        let Some(id) = from.as_ref().or(to.as_ref()).map(|comment| &comment.id) else { return Ok(draft) };
        let known = self.marks.bank.find(id);
        if known.map(|(_, comment)| comment) == to.as_ref() {
            return Ok(draft);
        }
        if known.map(|(_, comment)| comment) != from.as_ref() {
            return Err(overtaken("this comment"));
        }
        let cells = to.clone().map(|BankComment { id, problem, check, points, text }| {
            let cells = [Some(id), problem, check, points.map(|points| points.0.to_string()), Some(text)];
            RowCells::from_iter(
                grade::BANK_COLUMNS.map(str::to_owned).into_iter().zip(cells.map(Option::unwrap_or_default)),
            )
        });
        match (known, cells) {
            (Some((row, _)), Some(cells)) => _ = draft.set(*row, &cells),
            (Some((row, _)), None) => draft.delete(*row),
            (None, cells) => cells.iter().for_each(|cells| draft.append(cells)),
        }
        Ok(draft)
    }

    fn edited_sheet(&self, rows: &[(String, Edit<RowCells>)]) -> Result<Draft> {
        let table = self.files.sheet(&self.own_file).map(|bytes| grade::marks_table(&self.own_file, bytes));
        let mut draft = match table.transpose()?.flatten() {
            Some(table) => Draft::of(table, grade::starts_section),
            None => Draft::new(if paths::extension(&self.own_file) == "tsv" { b'\t' } else { b',' }, &FIRST_COLUMNS),
        };
        let (mut touched, is_ours) = (HashSet::new(), |name: &str| grade::all_columns().any(|column| column == name));
        for (id, Edit { from, to }) in rows {
            if let Some(name) = to.iter().flat_map(RowCells::keys).find(|name| !is_ours(name) || *name == "student") {
                return Err(Error::new(format!("the marks have no column `{name}` to fill in")));
            }
            let mut own = self.marks.of_student(id).iter().filter(|entry| self.is_own(entry)).collect::<Vec<_>>();
            own.retain(|entry| !touched.contains(&entry.place.row));
            let with = |cells: &Option<RowCells>| own.iter().find(|entry| Some(&*entry.cells) == cells.as_ref());
            let row = match (from, to) {
                // The page may ask again for what it never heard was saved.
                _ if with(from).is_none() && with(to).is_some() => continue,
                (Some(_), _) => Some(with(from).ok_or_else(|| overtaken("this mark"))?),
                (None, Some(to)) if own.iter().any(|entry| rivals(entry, to)) => return Err(overtaken("this mark")),
                (None, Some(to)) => own.iter().find(|entry| awaits(entry, to)),
                (None, None) => continue,
            };
            let whole = to.clone().map(|mut cells| {
                cells.insert("student".to_owned(), id.clone());
                cells
            });
            let Some(entry) = row else {
                whole.iter().for_each(|cells| draft.append(cells));
                continue;
            };
            let number = entry.place.row;
            touched.insert(number);
            // What a template's row is about stays, and so do the teacher's own cells.
            let values = entry.cells.keys().filter(|name| !matches!(name.as_str(), "problem" | "check"));
            let emptied = RowCells::from_iter(values.map(|name| (name.clone(), String::new())));
            if to.as_ref().is_some_and(|to| draft.set(number, &emptied.clone().into_iter().chain(to.clone()).collect()))
            {
                continue;
            }
            let stays = entry.cells.contains_key("check") || draft.has_other_cells(number, is_ours);
            if !(stays && draft.set(number, &emptied)) {
                draft.delete(number);
            }
            whole.iter().for_each(|cells| draft.append(cells));
        }
        Ok(draft)
    }
}

fn is_about(entry: &Entry, cells: &RowCells) -> bool {
    [("problem", &entry.problem), ("check", &entry.check), ("case_name", &entry.case)]
        .iter()
        .all(|(column, known)| cells.get(*column) == known.as_ref())
}

/// Whether the row already gives what a new one with these `cells` is to give.
fn rivals(entry: &Entry, cells: &RowCells) -> bool {
    SINGLE_COLUMNS.iter().filter(|column| entry.cells.contains_key(**column) && cells.contains_key(**column)).any(
        |column| match *column {
            "due" | "submitted" => true,
            "points" if entry.is_about_total() => false,
            _ => entry.comment_id.is_none() && is_about(entry, cells),
        },
    )
}

/// Whether the row is a template's blank for these `cells`.
fn awaits(entry: &Entry, cells: &RowCells) -> bool {
    entry.is_blank() && is_about(entry, cells) && !cells.contains_key("comment_id")
}

/// Puts `new` in place of `old`, whole or not at all, and waits until the disk has it.
fn replace(file: &Path, old: Option<&[u8]>, new: Option<&[u8]>) -> Result<()> {
    let Some(new) = new.filter(|_| new != old) else { return Ok(()) };
    let target = fs::canonicalize(file).unwrap_or_else(|_| file.to_owned());
    let folder = paths::folder_of(&target);
    let drafted = || -> io::Result<_> {
        let kept = fs::metadata(&target).map(|about| about.permissions()).ok();
        let mut builder = tempfile::Builder::new();
        let mut draft =
            builder.prefix(".ojgrade-").permissions(fs::Permissions::from_mode(0o666)).tempfile_in(folder)?;
        kept.map_or(Ok(()), |permissions| draft.as_file().set_permissions(permissions))?;
        draft.as_file_mut().write_all(new)?;
        draft.as_file().sync_all().map(|()| draft)
    };
    let draft = drafted().cannot("write it", file)?;
    if fs::read(&target).ok().as_deref() != old {
        return Err(overtaken(&paths::file_name(file)));
    }
    draft.persist(&target).cannot("write it", file)?;
    match File::open(folder).and_then(|folder| folder.sync_all()) {
        // Some network file systems cannot do this for a folder.
        Err(error) if matches!(error.kind(), io::ErrorKind::InvalidInput | io::ErrorKind::Unsupported) => Ok(()),
        synced => synced.cannot("write it", file),
    }
}
