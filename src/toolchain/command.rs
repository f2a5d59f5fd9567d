//! Turns a language's command into something to launch.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::probe::Toolchain;
use super::{Language, Sources, sanitizer};
use crate::files::paths;
use crate::sandbox::{Launch, Tracing};

/// The name of a compiler's output.
pub const PROGRAM: &str = "program";

/// The values of a command's placeholders.
pub struct Words<'a> {
    pub sources: &'a Sources<'a>,
    /// Where the files are: empty during the build, which runs among them.
    pub folder: &'a Path,
    pub main_class: Option<&'a str>,
    pub source: Option<&'a Path>,
}

impl Words<'_> {
    pub fn fill(&self, command: &[String]) -> Vec<String> {
        let path = |name: &Path| paths::tidy(&self.folder.join(name)).to_string_lossy().into_owned();
        let values = [
            ("{program}", path(Path::new(PROGRAM))),
            ("{folder}", path(Path::new(""))),
            ("{main_class}", self.main_class.unwrap_or_default().to_owned()),
            ("{source}", self.source.map(path).unwrap_or_default()),
            ("{main}", path(&self.sources.main)),
        ];
        let fill = |word: &String| match word.as_str() {
            "{sources}" => self.sources.compiled().into_iter().map(path).collect(),
            word => vec![values.iter().fold(word.to_owned(), |word, (name, value)| word.replace(name, value))],
        };
        command.iter().flat_map(fill).collect()
    }
}

/// The fixed environment, and the real tool in place of its name.
pub fn launch(language: &Language, toolchain: &Toolchain, command: Vec<String>) -> Launch {
    let tool =
        command.first().and_then(|name| toolchain.tools.get(name)).map(|tool| tool.path.clone().into_os_string());
    let command = tool
        .clone()
        .into_iter()
        .chain(command.into_iter().skip(usize::from(tool.is_some())).map(OsString::from))
        .collect();
    let mut environment: BTreeMap<OsString, OsString> = [
        ("PATH".into(), toolchain.search_path()),
        ("LANG".into(), "C.UTF-8".into()),
        ("PYTHONHASHSEED".into(), "0".into()),
    ]
    .into();
    let mut folders: Vec<_> = toolchain.folders().cloned().chain(language.paths.iter().map(PathBuf::from)).collect();
    folders.extend(language.headers.iter().chain(&language.libraries).cloned());
    // A run has a home folder of its own, so Python has to be told where the user's packages are.
    for (base, site) in
        toolchain.tools.values().filter_map(|tool| tool.user_site.as_ref()).filter(|(_, site)| site.is_dir())
    {
        environment.insert("PYTHONUSERBASE".into(), base.into());
        folders.push(site.clone());
    }
    environment.extend(sanitizer::environment(language).into_iter().map(|(name, value)| (name.into(), value.into())));
    environment.extend(language.environment.iter().map(|(name, value)| (name.into(), value.into())));
    Launch {
        command,
        environment: environment.into_iter().collect(),
        toolchain: folders,
        tracing: if sanitizer::watches_memory(language) { Tracing::OwnThreads } else { Tracing::Denied },
        ..Launch::default()
    }
}
