//! A problem as Competitive Companion sends it, and the folder that it becomes.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::files::text::pattern;
use crate::files::{atomic, paths};
use crate::model::{Error, Millis, Result, Size, counted};

/// In characters, so that a name fits any file system.
const LONGEST_NAME: usize = 60;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Received {
    name: String,
    tests: Vec<Sample>,
    #[serde(default)]
    interactive: bool,
    /// In milliseconds.
    time_limit: Option<f64>,
    /// In megabytes.
    memory_limit: Option<f64>,
    input: Option<Stream>,
    output: Option<Stream>,
}

#[derive(Deserialize)]
struct Sample {
    input: String,
    output: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Stream {
    r#type: String,
    file_name: Option<PathBuf>,
}

/// The keys of problem.toml that are written.
#[derive(Serialize)]
struct Keys<'a> {
    title: &'a str,
    aliases: Option<[String; 1]>,
    time_limit: Option<String>,
    memory_limit: Option<String>,
    input_file: Option<&'a Path>,
    output_file: Option<&'a Path>,
}

impl Received {
    /// Writes a new folder in `parent`, and returns a line that says so.
    pub fn save(&self, parent: &Path) -> Result<String> {
        let folder = new_folder(parent, &self.folder_name())?;
        let shown = paths::relative(&folder);
        let samples = self.tests.iter().zip(1..).map(|(sample, number)| (sample, format!("sample-{number}")));
        if self.interactive {
            // They show one exchange, which a right program need not repeat.
            for (Sample { input, output }, name) in samples {
                atomic::write(&folder.join(format!("{name}.txt")), format!("{input}\n{output}").as_bytes())?;
            }
            return Ok(format!("{shown}: it is interactive, so write inputs there and run with --interactor"));
        }
        if self.tests.is_empty() {
            return Ok(format!("{shown}: it has no samples, so write cases there"));
        }
        for (sample, name) in samples {
            atomic::write(&folder.join(format!("{name}.in")), sample.input.as_bytes())?;
            atomic::write(&folder.join(format!("{name}.out")), sample.output.as_bytes())?;
        }
        let file = folder.join("problem.toml");
        atomic::write(&file, toml::to_string(&self.keys()).map_err(|error| Error::at(&file, error))?.as_bytes())?;
        Ok(format!("{shown}: {}", counted(self.tests.len(), "sample")))
    }

    /// Only letters, digits and hyphens, so it cannot lead anywhere else.
    fn folder_name(&self) -> String {
        let name: String = self.name.to_lowercase().chars().take(LONGEST_NAME).collect();
        let words = Vec::from_iter(name.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()));
        if words.is_empty() { "problem".to_owned() } else { words.join("-") }
    }

    /// What would not load is left out.
    fn keys(&self) -> Keys<'_> {
        let letter = pattern!(r"^([A-Z][0-9]?)(?:\.| -) ").captures(&self.name);
        Keys {
            title: &self.name,
            aliases: letter.map(|found| [found[1].to_lowercase()]),
            time_limit: self.time_limit.map(|time| format!("{time}ms")).filter(|it| it.parse::<Millis>().is_ok()),
            memory_limit: self.memory_limit.map(|size| format!("{size}MiB")).filter(|it| it.parse::<Size>().is_ok()),
            input_file: self.input.as_ref().and_then(Stream::file),
            output_file: self.output.as_ref().and_then(Stream::file),
        }
    }
}

impl Stream {
    fn file(&self) -> Option<&Path> {
        self.file_name.as_deref().filter(|name| self.r#type == "file" && paths::stays_inside(name))
    }
}

/// A name that is taken, even by a link, gets a number.
fn new_folder(parent: &Path, name: &str) -> Result<PathBuf> {
    let (mut folder, mut number) = (parent.join(name), 1_u64);
    loop {
        match std::fs::create_dir(&folder) {
            Ok(()) => return Ok(folder),
            Err(error) if error.kind() == ErrorKind::AlreadyExists => number += 1,
            Err(error) => return Err(Error::io(&folder, "make the folder", &error)),
        }
        folder = parent.join(format!("{name}-{number}"));
    }
}
