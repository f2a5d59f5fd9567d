//! The program that is being mended: its sources, and its stagings with other texts.

use std::ops::Range;
use std::path::{Path, PathBuf};

use super::closeness::common;
use super::document::Document;
use super::edit::tokens;
use super::patch::{Hunk, with_hunks};
use crate::files::text;
use crate::language::mending::Mending;
use crate::language::{Owner, Staging, is_notebook};
use crate::model::{Assembly, BuildError, Program, Result};
use crate::staging::stage;
use crate::syntax::parts::{Part, Role, Tree};
use crate::toolchain::Builder;

/// So many new words are never most of a solution.
const SHORT_EDIT: usize = 8;

pub struct Subject<'a> {
    pub program: &'a Program,
    pub builder: &'a Builder<'a>,
    pub staging: Staging,
    pub mending: &'static Mending,
    pub files: Vec<File>,
}

/// One of its author's sources.
pub struct File {
    /// In the build, and as its author knows it.
    pub name: PathBuf,
    pub known: String,
    /// Its place among all the author's files.
    pub number: usize,
    pub document: Document,
    /// The lines that staging has changed or added, from 0. They are not the author's to change.
    fixed: Vec<usize>,
}

impl<'a> Subject<'a> {
    /// Nothing, if its language cannot be edited.
    pub fn of(program: &'a Program, assembly: &Assembly, builder: &'a Builder<'a>) -> Result<Option<Self>> {
        let staging = stage(program, assembly, builder.languages).map_err(|error| error.to_error())?;
        let (language, mut files) = (&staging.language, Vec::new());
        let Some(mending) = language.rules().mending(language) else { return Ok(None) };
        if assembly.site.zip(language.rules().on_site(language)).is_some_and(|(site, rules)| rules.moves_lines(site)) {
            return Ok(None);
        }
        for (number, (name, origin)) in
            staging.own().enumerate().filter(|(_, (name, origin))| origin.own && staging.is_code(name))
        {
            let Some(document) =
                str::from_utf8(&staging.files[name].bytes).ok().and_then(|text| Document::of(language, text))
            else {
                continue;
            };
            let (path, cells) = (Path::new(&origin.path), language.rules().cells(&staging.files[name]));
            let handed_in =
                if is_notebook(path) { document.tree.text.clone() } else { text::with_line_feeds(&text::read(path)?) };
            let mut as_written = handed_in.split('\n');
            let is_fixed = |(row, line): &(usize, &str)| {
                let is_text = cells.is_between(row + 1) || crate::language::as_written(line) != *line;
                as_written.next().unwrap_or_default() != *line || is_text
            };
            let fixed = document.tree.text.split('\n').enumerate().filter(is_fixed).map(|(row, _)| row).collect();
            files.push(File { name: name.clone(), known: origin.name.clone(), number, document, fixed });
        }
        Ok((!files.is_empty()).then_some(Self { program, builder, staging, mending, files }))
    }

    pub fn trees(&self) -> Vec<&Tree> {
        self.files.iter().map(|file| &file.document.tree).collect()
    }

    pub fn texts(&self) -> Vec<&str> {
        self.files.iter().map(|file| file.document.tree.text.as_str()).collect()
    }

    /// With these texts of its files, and the driver that runs variants, if it can have one.
    pub fn with_driver(&self, texts: impl Iterator<Item = String>) -> Option<Staging> {
        let mut staging = self.staging.clone();
        self.files.iter().zip(texts).for_each(|(file, text)| staging.set_text(&file.name, text));
        (self.mending.add_driver)(&mut staging).then_some(staging)
    }

    pub fn edited(&self, hunks: &[Hunk<'_>]) -> impl Iterator<Item = String> {
        let of_file = |(index, file): (usize, &File)| {
            with_hunks(&file.document.tree.text, hunks.iter().filter(|hunk| hunk.file == index))
        };
        self.files.iter().enumerate().map(of_file)
    }

    /// As it is staged for `assembly`, had its author written these lines.
    pub fn staged_with(&self, assembly: &Assembly, hunks: &[Hunk<'_>]) -> Result<Staging, BuildError> {
        let mut staging = stage(self.program, assembly, self.builder.languages)?;
        for (index, file) in self.files.iter().enumerate() {
            let text = with_hunks(&staging.own_text(&file.known), hunks.iter().filter(|hunk| hunk.file == index));
            staging.replace_own_text(&file.known, text);
        }
        Ok(staging)
    }

    /// Whether the lines are all its author's, and what they change is no signature that a driver was made for.
    pub fn may_change(&self, hunk: &Hunk<'_>) -> bool {
        let (file, rows): (_, Range<usize>) =
            (&self.files[hunk.file], hunk.line - 1..hunk.line - 1 + hunk.before.len());
        let has_glue = self.staging.driver.is_some()
            && self
                .staging
                .files
                .iter()
                .any(|(name, own)| own.owner == Owner::Ojgrade && self.staging.is_code(name) && own.is_passive);
        let is_signature = |piece: &super::patch::Piece| {
            file.document.tree.around(&piece.splice.span).statement().is_none() && !piece.splice.span.is_empty()
        };
        let outdates_glue = has_glue && self.mending.switches().is_some() && hunk.pieces.iter().any(is_signature);
        !outdates_glue && file.fixed.iter().all(|row| !rows.contains(row))
    }

    /// The words of all its statements.
    pub fn length(&self) -> usize {
        let is_outermost = |part: &Part<'_>| {
            part.ancestors().take_while(|outer| outer.role() != Role::Function).all(|outer| !outer.is_statement())
        };
        let statements = self.files.iter().flat_map(|file| file.document.statements());
        statements.filter(is_outermost).map(|part| words(part.code()).len()).sum()
    }

    /// Whether the result is less the author's program than another, such as a solver of this length.
    pub fn is_rewritten_by(&self, hunks: &[Hunk<'_>], solver: usize) -> bool {
        let edited = Vec::from_iter(self.edited(hunks).filter_map(|text| Document::of(&self.staging.language, &text)));
        let unreached_before: usize = self.files.iter().map(|file| unreached(&file.document)).sum();
        let cut_off = edited.iter().map(unreached).sum::<usize>().saturating_sub(unreached_before);
        let whole = self.length();
        let count = |lines: &[String]| lines.iter().map(|line| words(line).len()).sum::<usize>();
        // A line is kept as far as one of the new ones is mostly the same. Any two programs share some words.
        let kept_of = |line: &String, hunk: &Hunk<'_>| {
            let (own, new) = (words(line), hunks.iter().flat_map(|hunk| &hunk.after));
            let shared = new.map(|new| common(&own, &words(new))).max().unwrap_or(0);
            if hunk.before.len() == 1 || 3 * shared >= 2 * own.len() { shared } else { 0 }
        };
        let kept: usize = hunks.iter().flat_map(|hunk| hunk.before.iter().map(move |line| kept_of(line, hunk))).sum();
        let taken = hunks.iter().map(|hunk| count(&hunk.before)).sum::<usize>() - kept;
        let put = hunks.iter().map(|hunk| count(&hunk.after)).sum::<usize>().saturating_sub(kept);
        let lost = taken + cut_off;
        2 * lost > whole || put > whole - lost || put > (solver / 2).max(SHORT_EDIT)
    }
}

fn words(text: &str) -> Vec<&str> {
    tokens(text).into_iter().filter(|word| !["(", ")", "{", "}", "[", "]", ";", ":", ",", "."].contains(word)).collect()
}

/// The words of the statements that follow a `return` or the like in their block.
fn unreached(source: &Document) -> usize {
    let jumps = source
        .statements()
        .filter(|part| matches!(part.role(), Role::Return | Role::Jump) && part.parent_role() == Role::Block);
    jumps
        .flat_map(|jump| std::iter::successors(jump.next(), |part| part.next()))
        .map(|part| words(part.code()).len())
        .sum()
}
