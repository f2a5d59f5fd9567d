//! From a folder of students' work to submissions.

mod folder;
mod select;

use std::path::{Path, PathBuf};

use crate::discover::{Config, Discovery};
use crate::model::{Error, NamedFile, Result, Submission, Unmatched};

/// All that one student handed in.
pub struct Upload {
    pub author: String,
    /// What the files' names are relative to, as a path below the class.
    pub base: PathBuf,
    pub files: Vec<NamedFile>,
    /// What could not be read, by name, and why.
    pub broken: Vec<(PathBuf, String)>,
}

#[derive(Default)]
pub struct Class {
    /// One for each student and problem.
    pub submissions: Vec<Submission>,
    pub unmatched: Vec<Unmatched>,
    pub warnings: Vec<String>,
}

pub fn take_in(class: &Path, discovery: &Discovery, config: &Config) -> Result<Class> {
    let uploads = folder::uploads(class, discovery, config)?;
    if uploads.is_empty() {
        return Err(Error::at(class, "holds no students' work")
            .fix("give a folder with one subfolder, or one file, for each student"));
    }
    let mut taken = Class::default();
    for choice in &config.overrides {
        discovery.matcher.named(&choice.problem).map_err(|error| error.within("[[override]]"))?;
        if !uploads.iter().any(|upload| upload.author == choice.student) {
            taken
                .warnings
                .push(format!("an [[override]] names the student {}, who is not in this class", choice.student));
        }
    }
    for upload in &uploads {
        select::Selection::new(upload, class, discovery, config).add_to(&mut taken);
    }
    Ok(taken)
}
