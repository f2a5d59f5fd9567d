//! A plain class: one subfolder, or one file, for each student.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::Upload;
use crate::discover::{Config, Discovery};
use crate::files::{paths, walk};
use crate::model::{Author, IoContext, NamedFile, Result};

pub fn uploads(class: &Path, discovery: &Discovery, config: &Config) -> Result<Vec<Upload>> {
    let real_class = class.canonicalize().cannot("read it", class)?;
    // The teacher's own files may share the folder.
    let solvers = discovery.problems.iter().flat_map(|problem| &problem.solvers).map(|solver| &solver.program.path);
    let own = discovery.problems.iter().map(|problem| &problem.folder).chain(solvers).chain(&config.file);
    let own: Vec<PathBuf> =
        own.filter_map(|path| path.canonicalize().ok()).filter(|path| path.starts_with(&real_class)).collect();

    let mut uploads: BTreeMap<String, Upload> = BTreeMap::new();
    for path in walk::children(class)? {
        let name = NamedFile::plain(&path).name;
        if own.iter().any(|own| own.starts_with(real_class.join(&name))) {
            continue;
        }
        let (author, base) = if path.is_dir() {
            (paths::file_name(&path), name.clone())
        } else {
            let stem = paths::stem(&path);
            (discovery.matcher.without_problem(&stem).unwrap_or(stem), PathBuf::new())
        };
        let upload = uploads.entry(author.clone()).or_insert_with(|| Upload {
            author: Author { id: author, ..Author::default() },
            base,
            ..Upload::default()
        });
        if path.is_dir() { upload.add_folder(&path) } else { upload.add_file(name, path, &real_class) }
    }
    let mut uploads: Vec<Upload> = uploads.into_values().collect();
    uploads.sort_by(|a, b| paths::natural_order(&a.author.id, &b.author.id));
    Ok(uploads)
}

impl Upload {
    fn add_folder(&mut self, folder: &Path) {
        let real = folder.canonicalize().unwrap_or_default();
        let walk = WalkDir::new(folder).min_depth(1).sort_by_file_name().into_iter();
        for entry in walk.filter_entry(|entry| entry.depth() == 0 || !walk::is_litter(entry.file_name())) {
            match entry {
                Ok(entry) if entry.file_type().is_dir() => {}
                Ok(entry) => self.add_file(entry.relative_path().to_owned(), entry.into_path(), &real),
                Err(error) => {
                    let name = paths::below(error.path().unwrap_or(folder), folder).to_owned();
                    self.broken.push((name, walk::explain(folder, error).one_line()));
                }
            }
        }
    }

    /// A link inside a submission never leads out of it.
    fn add_file(&mut self, name: PathBuf, path: PathBuf, within: &Path) {
        let name = PathBuf::from(paths::readable(name));
        match path.is_symlink().then(|| path.canonicalize()) {
            Some(Ok(real)) if !real.starts_with(within) => {
                self.broken.push((name, "is a link that leads out of the submission".to_owned()))
            }
            Some(Err(_)) => self.broken.push((name, "is a link that leads nowhere".to_owned())),
            _ if path.is_file() => self.files.push(NamedFile { name, path }),
            _ if path.is_dir() => {}
            _ => self.broken.push((name, "is not a regular file".to_owned())),
        }
    }
}
