//! The files of a build that its author wrote, under the names that compilers and runtimes give them.

use std::path::PathBuf;

use super::cells::Cells;
use crate::files::text::pattern;
use crate::model::Place;

/// Where a report's paths lead into a runtime or a library, whose files may share a name with the program's.
const NOT_OWN: [&str; 8] =
    ["/usr/", "/rustc/", "/lib/python", "-packages/", "node:", "node_modules/", "libsanitizer/", "/.ojgrade/"];

#[derive(Clone, Debug, Default)]
pub struct OwnFiles(pub(super) Vec<OwnFile>);

#[derive(Clone, Debug)]
pub(super) struct OwnFile {
    /// In the build.
    pub name: PathBuf,
    /// What its author calls it.
    pub known: String,
    pub lines: usize,
    pub cells: Cells,
}

impl OwnFiles {
    /// The author's name for the file that `text` ends in, whether by a whole path or by its last name.
    pub fn name_of(&self, text: &str) -> Option<&str> {
        let ends_in = |name: &str| {
            text.strip_suffix(name)
                .is_some_and(|before| before.is_empty() || before.ends_with(['/', '(', ' ', '\t', '"']))
        };
        let named = self
            .0
            .iter()
            .filter_map(|OwnFile { name, known, .. }| Some((name.to_str()?, name.file_name()?.to_str()?, known)));
        let alike = named.filter(|(_, last, _)| ends_in(last) && !NOT_OWN.iter().any(|mark| text.contains(mark)));
        alike.max_by_key(|(name, ..)| (ends_in(name), name.len())).map(|(.., known)| known.as_str())
    }

    /// The place that one line of a trace or of a compiler's report names, in whichever runtime's form.
    pub fn place_in(&self, line: &str) -> Option<Place> {
        // The JVM's own frames start with their module and a slash.
        let is_the_jvms = pattern!(r"^\tat (?:java|jdk|kotlin)\.").is_match(line);
        let form = pattern!(r#"(?<ending>\.\w+)(?:, cell (?<cell>\d+))?(?::|", line |\()(?<line>\d+)"#);
        form.captures_iter(line).filter(|_| !is_the_jvms).find_map(|found| {
            let (ending, cell) =
                (found.name("ending")?, found.name("cell").and_then(|cell| cell.as_str().parse().ok()));
            let file = match cell {
                Some(_) => self.name_of(&format!("{}.py", &line[..ending.start()])),
                None => self.name_of(&line[..ending.end()]),
            };
            let place = Place { file: file?.to_owned(), cell, line: found["line"].parse().ok()? };
            // A program can forge a trace, and pass a hidden case's value off as a line.
            self.row_of(&place).map(|_| place)
        })
    }

    fn known_as(&self, known: &str) -> Option<&OwnFile> {
        self.0.iter().find(|file| file.known == known)
    }

    /// The place of a row of a staged text, from 1.
    pub fn place(&self, known: &str, row: usize) -> Place {
        self.known_as(known).map_or(&Cells::default(), |file| &file.cells).place(known, row)
    }

    /// The row of its staged text, if there is such a place.
    pub fn row_of(&self, place: &Place) -> Option<usize> {
        let file = self.known_as(&place.file)?;
        file.cells.row_of(place).filter(|row| *row <= file.lines)
    }

    /// What a tool has said of the staged texts, with each place in a notebook as its author knows it.
    pub fn with_cells(&self, said: &str) -> String {
        self.0.iter().filter(|file| !file.cells.0.is_empty()).fold(said.to_owned(), |said, file| {
            let form =
                format!(r"(?m)(^|[\s\x22(])(?:\./)?{}:(\d+)(?::\d+)?", regex::escape(&file.name.to_string_lossy()));
            let Ok(form) = regex::Regex::new(&form) else { return said };
            let known = |found: &regex::Captures<'_>| {
                format!("{}{}", &found[1], file.cells.place(&file.known, found[2].parse().unwrap_or_default()))
            };
            form.replace_all(&said, known).into_owned()
        })
    }

    /// Their names in the build, without their folders.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.iter().filter_map(|file| file.name.file_name()?.to_str())
    }

    /// The first place in a trace.
    pub fn first_in(&self, trace: &str) -> Option<Place> {
        trace.lines().find_map(|line| self.place_in(line))
    }

    #[cfg(test)]
    pub fn named(name: &str) -> Self {
        Self(vec![OwnFile { name: name.into(), known: name.to_owned(), lines: 99, cells: Cells::default() }])
    }
}
