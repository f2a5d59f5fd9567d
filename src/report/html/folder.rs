//! The pages' files: what they are called, and which of them are ours to replace or remove.

use std::collections::{HashMap, HashSet};
use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use askama::Template;

use super::feedback;
use super::page::{CLASS_TITLE, DETAILS, FEEDBACK, INDEX, STUDENTS};
use crate::files::{atomic, text, walk};
use crate::model::{Author, Command, Digest, Error, Extent, IoContext, Result, Results};

const LONGEST_STEM: usize = 100;

/// The folder of a report. Pages are known by their paths below it.
pub struct ReportFolder(pub PathBuf);

/// A page for Moodle's archive.
pub enum Packed {
    /// By its path below the folder.
    Written(String),
    Text(String),
}

/// How a page begins. It depends on the page's place, so that a copy that somebody keeps does not pass for ours.
fn mark(page: &str) -> String {
    format!("<!DOCTYPE html>\n<!-- ojgrade {} -->\n", Digest::of(page.as_bytes()))
}

/// How the line after the mark tells what a page is about, and the next one, in the index, all that the pages cover.
const PROBLEMS: &str = "<!-- problems";
const EXTENT: &str = "<!-- extent";

fn problem_hashes(results: &Results) -> impl Iterator<Item = String> {
    results.problems.iter().map(|problem| Digest::of(problem.name.as_bytes()).to_string())
}

impl ReportFolder {
    /// Whether pages are written to this path below a report's folder, or to a folder above it.
    pub fn claims(below: &Path) -> bool {
        below.iter().next().is_none_or(|first| [INDEX, FEEDBACK, DETAILS, STUDENTS].iter().any(|own| first == *own))
    }

    /// The pages of `run` and `verify` go into a subfolder of one that holds a class's.
    pub fn for_command(mut self, command: Command) -> Self {
        if command != Command::Grade && self.holds_a_class() {
            self.0.push(if command == Command::Run { "run" } else { "verify" });
        }
        self
    }

    fn holds_a_class(&self) -> bool {
        self.read(INDEX).is_some_and(|index| index.contains(&format!("{CLASS_TITLE}</title>")))
    }

    /// What the pages that are there cover. Where the index does not tell, the students' pages tell most of it.
    pub fn extent(&self) -> Option<Extent> {
        let comment = |page: String, line: usize, lead: &str| {
            Some(page.lines().nth(line)?.strip_prefix(lead)?.strip_suffix("-->")?.to_owned())
        };
        let stated = self.read(INDEX).and_then(|index| serde_json::from_str(&comment(index, 3, EXTENT)?).ok());
        stated.or_else(|| {
            let files = walk::children(&self.0.join(STUDENTS)).ok()?;
            let page = files.iter().find_map(|file| self.read(&format!("{STUDENTS}/{}", file.file_name()?.to_str()?)));
            let hashes = comment(page?, 2, PROBLEMS)?;
            let problems = hashes.split_whitespace().filter_map(|hash| serde_json::from_value(hash.into()).ok());
            Some(Extent { problems: problems.collect(), ..Extent::new(Command::Grade, []) })
        })
    }

    /// Fails if a file that is not ours stands where the index, or a page about one of these students, has to go.
    pub fn check_free_for(&self, students: &[Author]) -> Result<()> {
        self.check_free(INDEX)?;
        if students.iter().any(|student| student.moodle_number.is_some()) {
            self.check_free(FEEDBACK)?;
        }
        let names = file_names(students.iter().map(|student| student.id.as_str()));
        let mut pages = names.iter().flat_map(|name| [DETAILS, STUDENTS].map(|section| format!("{section}/{name}")));
        pages.try_for_each(|page| self.check_free(&page))
    }

    fn read(&self, page: &str) -> Option<String> {
        self.is_ours(page).then(|| fs::read_to_string(self.0.join(page)).ok())?
    }

    pub fn put(&self, page: &str, results: &Results, content: &impl Template) -> Result<()> {
        atomic::write_with(&self.0.join(page), |out| {
            writeln!(out, "{}{PROBLEMS} {} -->", mark(page), Vec::from_iter(problem_hashes(results)).join(" "))?;
            if page == INDEX {
                writeln!(out, "{EXTENT} {} -->", serde_json::to_string(&Extent::of(results))?)?;
            }
            Template::write_into(content, out)
        })
    }

    /// Packs pages, each under its name for Moodle. Without any, an earlier run's archive goes.
    pub fn put_feedback(&self, pages: &[(String, Packed)]) -> Result<()> {
        let path = self.0.join(FEEDBACK);
        if pages.is_empty() {
            return if self.is_ours(FEEDBACK) { fs::remove_file(&path).cannot("remove it", &path) } else { Ok(()) };
        }
        let read = pages.iter().map(|(name, page)| match page {
            Packed::Written(page) => Ok((name.clone(), fs::read(self.0.join(page))?)),
            Packed::Text(text) => Ok((name.clone(), text.clone().into_bytes())),
        });
        atomic::write_with(&path, |out| feedback::write(read, out))
    }

    pub fn check_free(&self, page: &str) -> Result<()> {
        let path = self.0.join(page);
        if path.symlink_metadata().is_err() || self.is_ours(page) {
            return Ok(());
        }
        Err(Error::at(&path, "was not written by ojgrade, and the report would replace it")
            .fix("move it, or give --html another folder"))
    }

    /// Removes the pages that earlier runs left in a subfolder.
    pub fn remove_all_but(&self, section: &str, kept: &[String]) -> Result<()> {
        let folder = self.0.join(section);
        if !folder.is_dir() {
            return Ok(());
        }
        let kept: HashSet<&str> = kept.iter().map(String::as_str).collect();
        for path in walk::children(&folder)? {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            if !kept.contains(&*name) && self.is_ours(&format!("{section}/{name}")) {
                fs::remove_file(&path).cannot("remove it", &path)?;
            }
        }
        Ok(())
    }

    fn is_ours(&self, page: &str) -> bool {
        let (path, mark) = (self.0.join(page), mark(page));
        if !path.symlink_metadata().is_ok_and(|file| file.is_file()) {
            return false;
        }
        if page == FEEDBACK {
            return fs::read(&path).is_ok_and(|archive| feedback::is_marked(&archive));
        }
        let mut start = vec![0; mark.len()];
        File::open(&path).and_then(|mut file| file.read_exact(&mut start)).is_ok() && start == mark.as_bytes()
    }
}

/// A name for each id that needs no quoting in a link, and is unique also where upper and lower case are the same.
///
/// An id that had to be changed gets its hash, not its place in the class, so a name never passes to someone else.
pub fn file_names<'a>(ids: impl Iterator<Item = &'a str> + Clone) -> Vec<String> {
    let mut alike: HashMap<String, usize> = HashMap::new();
    ids.clone().for_each(|id| *alike.entry(id.to_lowercase()).or_default() += 1);
    let mut repeats: HashMap<String, usize> = HashMap::new();
    ids.map(|id| {
        let safe = id.replace(|c: char| !c.is_alphanumeric() && !"-_.@".contains(c), "_");
        let mut stem = text::lossless(text::head(safe.trim_matches(['.', '-', '_']).as_bytes(), LONGEST_STEM));
        if stem != id || stem.is_empty() || alike[&id.to_lowercase()] > 1 {
            stem += &format!("+{:.8}", Digest::of(id.as_bytes()).to_string());
        }
        match repeats.entry(stem.to_lowercase()).and_modify(|count| *count += 1).or_insert(1) {
            1 => format!("{stem}.html"),
            count => format!("{stem}+{count}.html"),
        }
    })
    .collect()
}
