//! The bank of comments, which rows of the marks use by their ids.

use std::collections::HashMap;
use std::path::Path;

use super::marks_sheet::{Entry, headings, read_points};
use crate::intake::sheet::{self, Table};
use crate::model::{Error, Points, Result};

pub const BANK_FILE: &str = "comments.csv";
pub const BANK_COLUMNS: [&str; 5] = ["id", "problem", "check", "points", "text"];

#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct BankComment {
    pub id: String,
    pub problem: Option<String>,
    pub check: Option<String>,
    pub points: Option<Points>,
    pub text: String,
}

#[derive(Default)]
pub struct Bank {
    /// Each with the number of its row.
    pub comments: Vec<(usize, BankComment)>,
    by_id: HashMap<String, usize>,
}

/// The rows of a bank. A file of that name may be something else of the teacher's.
pub fn bank_table(file: &Path, bytes: &[u8]) -> Option<Table> {
    let is_header = |row: &Vec<String>| {
        let names = headings(row);
        let has = |column: &str| names.iter().any(|name| name == column);
        has("id") && has("text") && !has("student")
    };
    sheet::table(file, bytes, is_header).ok()?
}

impl Bank {
    pub fn read(file: &Path, bytes: &[u8]) -> Result<Self> {
        let (mut bank, Some(table)) = (Self::default(), bank_table(file, bytes)) else { return Ok(Self::default()) };
        let header = headings(&table.records[0].cells);
        if let Some(lacking) = ["check", "points"].into_iter().find(|column| !header.iter().any(|name| name == column))
        {
            return Err(Error::at(file, format!("has no column `{lacking}`"))
                .fix(format!("give it the header {}", BANK_COLUMNS.join(","))));
        }
        for record in table.records.iter().filter(|record| headings(&record.cells) != header) {
            let at_row = |error: Error| error.within(format!("{}: row {}", file.display(), record.number));
            let cell = |name: &str| {
                let cell = record.cells.get(header.iter().position(|heading| heading == name)?)?;
                Some(sheet::prose(cell)).filter(|cell| !cell.is_empty())
            };
            if record.cells.iter().skip(header.len()).any(|cell| !cell.trim().is_empty()) {
                return Err(at_row(
                    Error::new("a cell is under no heading")
                        .fix("put a cell that holds a comma in double quotes, or write a decimal point"),
                ));
            }
            let [Some(id), problem, check, points, text] = BANK_COLUMNS.map(cell) else { continue };
            let points = points.as_deref().map(read_points).transpose().map_err(at_row)?;
            let points = points.filter(|points| points.0 != 0.0);
            let comment = BankComment { id, problem, check, points, text: text.unwrap_or_default() };
            match bank.find(&comment.id) {
                Some((_, known)) if *known == comment => {}
                Some((row, _)) => {
                    let cause = format!("row {row} has another comment with the id `{}`", comment.id);
                    return Err(at_row(Error::new(cause).fix("keep one of the two")));
                }
                None => {
                    bank.by_id.insert(comment.id.to_lowercase(), bank.comments.len());
                    bank.comments.push((record.number, comment));
                }
            }
        }
        Ok(bank)
    }

    pub fn find(&self, id: &str) -> Option<&(usize, BankComment)> {
        self.by_id.get(&id.to_lowercase()).map(|&place| &self.comments[place])
    }

    /// What a row says by itself, and then the comment that it uses.
    pub(super) fn expand(&self, mut row: Entry) -> Result<Vec<Entry>> {
        let Some(id) = row.comment_id.take() else { return Ok(vec![row]) };
        let (_, comment) = self.find(&id).ok_or_else(|| {
            Error::new(format!("there is no comment `{id}`")).fix(format!(
                "give it a row in {BANK_FILE} beside this file, under the header {}",
                BANK_COLUMNS.join(",")
            ))
        })?;
        let used = Entry {
            problem: comment.problem.clone().or(row.problem.clone()),
            check: comment.check.clone(),
            comment: Some(comment.text.clone()),
            comment_id: Some(comment.id.clone()),
            comment_points: comment.points,
            case: None,
            points: None,
            set_score: None,
            set_passed: None,
            submitted: None,
            due: None,
            ..row.clone()
        };
        Ok((!row.is_blank()).then_some(row).into_iter().chain([used]).collect())
    }
}
