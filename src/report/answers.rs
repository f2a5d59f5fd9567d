//! What `ojgrade answers` did.

use std::io;
use std::path::Path;

use super::style;
use crate::files::text;
use crate::model::{Result, counted};

/// The longest that a list in the terminal gets.
const SHOWN: usize = 20;

#[derive(Default, serde::Serialize)]
pub struct Tally {
    pub written: Vec<String>,
    pub replaced: Vec<String>,
    /// Stored answers that differ from the reference's, and were left alone.
    pub differing: Vec<String>,
    pub agreeing: usize,
    pub errors: Vec<String>,
}

impl Tally {
    /// To the terminal, and as JSON where that is asked for.
    pub fn report(&self, json: Option<&Path>) -> Result<()> {
        for path in self.differing.iter().take(SHOWN) {
            style::warning(format!(
                "{path} differs from the reference's output, and is left alone; --overwrite replaces it"
            ));
        }
        self.errors.iter().take(SHOWN).for_each(style::error);
        if let Some(target) = json {
            super::save(target, |out| {
                serde_json::to_writer_pretty(&mut *out, self).map_err(io::Error::from).and_then(|()| writeln!(out))
            })?;
            if super::is_stdout(target) {
                return Ok(());
            }
        }
        super::print(|out| {
            for (verb, paths) in [("wrote", &self.written), ("replaced", &self.replaced)] {
                paths.iter().take(SHOWN).try_for_each(|path| writeln!(out, "{verb} {}", text::visible(path)))?;
            }
            let (written, replaced, differing) =
                (counted(self.written.len(), "answer"), self.replaced.len(), self.differing.len());
            writeln!(
                out,
                "{written} written, {replaced} replaced, {} already right, {differing} left differing",
                self.agreeing
            )
        })
    }
}
