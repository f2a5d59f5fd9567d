//! Finds, from wherever `report` is run, the files that results were made from.

use std::path::{Path, PathBuf};

use crate::discover::Config;
use crate::files::archive::Unpacker;
use crate::files::{paths, text};
use crate::model::{Content, Result, Results};

/// The folder that the results' paths start from. Results that were moved or copied with their files go by the copy.
pub fn folder(results: &Results, results_file: &Path, unpacker: &Unpacker) -> PathBuf {
    let (file, here) = (paths::absolute(results_file), paths::absolute(Path::new(".")));
    let recorded = results.working_folder.as_deref().map(Path::new).filter(|folder| folder.is_dir());
    let holds_the_work = |folder: &&Path| {
        let mut sources = results.submissions.iter().flat_map(|work| &work.sources);
        results.settings_file.as_ref().is_none_or(|settings| unpacker.locate(&folder.join(settings)).is_file())
            && sources.any(|source| {
                let path = unpacker.locate(&folder.join(&source.path));
                path.is_file() && text::hash_of(&path, Content::Bytes).is_ok_and(|hash| hash == source.hash)
            })
    };
    let above = file.ancestors().skip(1).find(|folder| Some(*folder) == recorded || holds_the_work(folder));
    above.or(recorded).unwrap_or(&here).to_owned()
}

/// The ojgrade.toml that the results name, as it is now. `unpacker` has to look from the results' folder.
pub fn settings(results: &Results, unpacker: &Unpacker) -> Result<Option<Config>> {
    let file = results.settings_file.as_deref().map(|name| unpacker.locate(Path::new(name)));
    let near = file.filter(|file| file.is_file()).map(|file| PathBuf::from(paths::relative(&file)));
    let config = near.map(|file| Config::load(Some(&file), paths::folder_of(&file), &[])).transpose()?;
    config.iter().try_for_each(Config::check_deadline).map(|()| config)
}
