//! What the desk answers at each address.

use std::cell::OnceCell;
use std::path::Path;

use oxhttp::model::StatusCode;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::class::Class;
use super::groups::{self, Group};
use super::message::{Answer, Question};
use super::store::{Edit, Store};
use super::{assets, document, notebook, state, work};
use crate::files::{paths, text};
use crate::grade::{BankComment, RowCells};
use crate::model::{Error, Result};

pub struct Desk<'a> {
    class: Class<'a>,
    store: Store,
    publishing: Publishing<'a>,
    groups: Vec<Group>,
    /// All that each student wrote, in small letters.
    texts: OnceCell<Vec<String>>,
}

/// How the grades and the students' pages get written.
pub struct Publishing<'a> {
    /// As the user knows them.
    pub targets: Vec<String>,
    /// The roster is an LMS's, which has a column to fill in.
    pub has_gradebook: bool,
    /// Returns what there is to say of it.
    pub write: &'a dyn Fn(&Release) -> Result<String>,
}

/// What the marker chooses on the last screen.
#[derive(Deserialize)]
pub struct Release {
    pub missing_is_zero: bool,
    pub column: Option<String>,
}

#[derive(Deserialize)]
struct Change {
    /// Of the marks that the page shows.
    revision: u64,
    comment: Option<Edit<BankComment>>,
    #[serde(default)]
    rows: Vec<RowChange>,
}

#[derive(Deserialize)]
struct RowChange {
    student: usize,
    from: Option<RowCells>,
    to: Option<RowCells>,
}

impl<'a> Desk<'a> {
    pub fn new(class: Class<'a>, store: Store, publishing: Publishing<'a>) -> Self {
        Self { groups: groups::find(&class), class, store, publishing, texts: OnceCell::new() }
    }

    pub fn answer(&mut self, question: &Question) -> Answer {
        let answer = match &question.body {
            Some(body) => self.post(&question.path, body),
            None => self.get(&question.path),
        };
        answer.unwrap_or_else(Answer::not_found)
    }

    fn get(&mut self, path: &str) -> Option<Answer> {
        let mut words = path.split('/');
        let (noun, numbers) = (words.next()?, words.map(|word| word.parse().ok()).collect::<Option<Vec<usize>>>()?);
        let file = |student: usize, number: usize| self.class.students.get(student)?.files.get(number);
        let value = match (noun, &numbers[..]) {
            ("class", []) => self.overview(),
            ("marks", &[revision]) => {
                self.store.refresh(&mut self.class.results);
                self.marks((revision as u64 == self.store.revision).then(Vec::new))
            }
            ("work", &[student]) if student < self.class.students.len() => work::of(&self.class, student),
            ("group", &[group]) => self.groups.get(group)?.detail(&self.class),
            ("blocks", &[student, number]) => {
                file(student, number)?;
                self.class.disguise(student).all(json!(document::blocks(&self.class, student, number)))
            }
            ("file", &[student, number]) => {
                let (file, refusal) = (file(student, number)?, |why| Answer::refusal(StatusCode::NOT_FOUND, why));
                let media_type = document::media_type(file).unwrap_or("application/octet-stream");
                return Some(self.class.read(file).map_or_else(refusal, |bytes| Answer::of(media_type, bytes)));
            }
            _ => return assets::find(path),
        };
        Some(Answer::json(&value))
    }

    fn post(&mut self, path: &str, body: &[u8]) -> Option<Answer> {
        let outcome = match path {
            "change" => parsed(body).and_then(|change| self.change(change)),
            "search" => parsed(body).map(|words: String| self.search(&words)),
            "publish" => parsed(body).and_then(|release| (self.publishing.write)(&release)).map(|said| {
                // Warnings name students.
                json!(if self.class.anonymous { "" } else { &said })
            }),
            _ => return None,
        };
        Some(match outcome {
            Ok(value) => Answer::json(&value),
            Err(error) => Answer::refusal(StatusCode::CONFLICT, error.one_line()),
        })
    }

    fn overview(&mut self) -> Value {
        self.store.refresh(&mut self.class.results);
        let results = &self.class.results;
        let problems = results.problems.iter().map(|problem| {
            json!({ "name": problem.name, "max": problem.max_score, "cases": problem.cases.len(), "checks": problem.checks })
        });
        json!({
            "assignment": results.assignment,
            "marker": self.store.marker,
            "ownFile": paths::relative(&self.store.own_file),
            "hasDeadline": results.late.is_some(),
            "targets": self.publishing.targets,
            "hasGradebook": self.publishing.has_gradebook,
            "problems": Vec::from_iter(problems),
            "groups": Vec::from_iter(self.groups.iter().map(Group::summary)),
            "marks": self.marks(None),
        })
    }

    /// With the state of `only` these students, or else of all.
    fn marks(&self, only: Option<Vec<usize>>) -> Value {
        let students = only.unwrap_or_else(|| (0..self.class.students.len()).collect());
        let unreadable = self.store.trouble.as_ref().map(|error| format!("Nothing can be saved: {}", error.one_line()));
        let held = self.store.open_in_spreadsheet().map(|file| {
            format!("A spreadsheet has {} open. Close it: saving there would undo what you mark here.", file.display())
        });
        json!({
            "revision": self.store.revision,
            "trouble": unreadable.or(held),
            "bank": Vec::from_iter(self.store.marks.bank.comments.iter().map(|(_, comment)| comment)),
            "students": Vec::from_iter(students.into_iter().map(|student| state::student(&self.class, &self.store, student))),
        })
    }

    fn change(&mut self, Change { revision, comment, rows }: Change) -> Result<Value> {
        let mut students = Vec::from_iter(rows.iter().map(|row| row.student));
        students.dedup();
        if students.iter().any(|&student| student >= self.class.students.len()) {
            return Err(Error::new("the class has no such student"));
        }
        let rows = Vec::from_iter(rows.into_iter().map(|RowChange { student, from, to }| {
            let [from, to] = [from, to].map(|cells| cells.map(|cells| self.undisguised(student, cells)));
            (self.class.grade(student).id.to_owned(), Edit { from, to })
        }));
        self.store.change(comment.as_ref(), &rows, &mut self.class.results).map_err(|error| {
            students
                .iter()
                .fold(error, |error, &student| error.reworded(|words| self.class.disguise(student).text(words)))
        })?;
        let is_all = self.store.revision != revision + 1 || comment.is_some_and(|edit| edit.from.is_some());
        Ok(self.marks((!is_all).then_some(students)))
    }

    /// The cells as the file will give them back, with a file's real name.
    fn undisguised(&self, student: usize, cells: RowCells) -> RowCells {
        let mut cells: RowCells =
            cells.into_iter().map(|(name, words)| (name, paths::readable(words.trim()))).collect();
        cells.retain(|_, words| !words.is_empty());
        if let Some(shown) = cells.get_mut("file") {
            let (disguise, id) = (self.class.disguise(student), self.class.grade(student).id);
            let own = self.class.students[student].files.iter().map(|file| &file.name);
            let marked = self.store.marks.of_student(id).iter().filter_map(|entry| entry.cells.get("file"));
            if let Some(name) = own.chain(marked).find(|name| disguise.file(name) == *shown) {
                shown.clone_from(name);
            }
        }
        cells
    }

    /// The students whose files hold these words.
    fn search(&self, words: &str) -> Value {
        let all_of = |student: usize| {
            let files = self.class.students[student].files.iter().filter(|file| document::media_type(file).is_none());
            let texts = files.filter_map(|file| {
                let whole = text::decode(&self.class.read(file).ok()?).into_owned();
                Some(notebook::code_of(Path::new(&file.name), &whole).unwrap_or(whole))
                    .filter(|text| !text.contains('\0'))
            });
            self.class.disguise(student).text(&Vec::from_iter(texts).join("\n")).to_lowercase()
        };
        let (texts, words) =
            (self.texts.get_or_init(|| (0..self.class.students.len()).map(all_of).collect()), words.to_lowercase());
        Value::from_iter((0..texts.len()).filter(|&student| texts[student].contains(&words)))
    }
}

fn parsed<T: DeserializeOwned>(body: &[u8]) -> Result<T> {
    serde_json::from_slice(body).map_err(|error| Error::new(format!("the desk cannot read this request: {error}")))
}
