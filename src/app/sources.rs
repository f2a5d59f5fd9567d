//! `grade --sources`: the class as similarity checkers take it.

use std::fs;
use std::path::{Path, PathBuf};

use crate::files::archive::Unpacker;
use crate::files::paths;
use crate::intake::Starter;
use crate::model::{Error, IoContext, Result, Results, Verdict, listed};
use crate::report::style;

pub struct SourcesFolder(PathBuf);

impl SourcesFolder {
    /// Refuses a folder that holds anything, so that nothing is lost and no earlier class is mixed in.
    pub fn new(folder: &Path, class: &Path) -> Result<Self> {
        if paths::resolved(folder).starts_with(paths::resolved(class)) {
            return Err(
                Error::at(folder, "lies among the students' work").fix("give --sources a folder outside the class")
            );
        }
        if folder.exists() && !folder.read_dir().is_ok_and(|mut entries| entries.next().is_none()) {
            return Err(Error::at(folder, "is not an empty folder").fix("remove it, or give --sources a new one"));
        }
        Ok(Self(folder.to_owned()))
    }

    /// A folder for each student. What the starter has would make them all alike, and is left out.
    pub fn write(&self, results: &Results, starter: &Starter, unpacker: &Unpacker) -> Result<()> {
        fs::create_dir_all(&self.0).cannot("make it", &self.0)?;
        for work in &results.submissions {
            let Some(id) = &work.author else { continue };
            let id = id.replace('%', "%25").replace('/', "%2F");
            let folder = self.0.join(id.strip_prefix('.').map_or(id.clone(), |rest| format!("%2E{rest}")));
            for source in
                work.sources.iter().filter(|source| source.own && paths::stays_inside(Path::new(&source.name)))
            {
                let (from, to) = (unpacker.locate(Path::new(&source.path)), folder.join(&source.name));
                if !starter.has(&from) {
                    let content = fs::read(&from).cannot("read it", &from)?;
                    fs::create_dir_all(paths::folder_of(&to))
                        .and_then(|()| fs::write(&to, content))
                        .cannot("write it", &to)?;
                }
            }
        }
        let unsettled = results.submissions.iter().filter(|work| work.verdict == Verdict::Review);
        let mut ids = Vec::from_iter(unsettled.filter_map(|work| work.author.as_ref()));
        ids.dedup();
        if !ids.is_empty() {
            style::note(format!("{} lacks the work that is still to review: {}", self.0.display(), listed(ids, 10)));
        }
        Ok(())
    }
}
