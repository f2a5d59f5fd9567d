//! A language that ojgrade.toml adds, of which nothing is known but its row.

use std::path::PathBuf;

use super::row::Language;
use super::rules::Rules;

#[derive(Debug)]
pub struct Plain;

impl Rules for Plain {
    fn family(&self) -> &'static str {
        "other"
    }

    fn title(&self) -> &'static str {
        "another language"
    }

    fn rows(&self) -> &'static str {
        ""
    }

    fn empty_program(&self) -> Option<&'static str> {
        None
    }

    fn name_for(&self, _: &Language, name: PathBuf) -> PathBuf {
        name
    }
}
