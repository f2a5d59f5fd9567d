//! A problem as Competitive Companion sends it, and the folder that it becomes.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::files::text::pattern;
use crate::files::{atomic, paths};
use crate::model::{Error, Millis, Result, Size, counted};

/// In characters, so that a name fits any file system.
const LONGEST_NAME: usize = 60;
/// In MiB. Judges that allow less do not count what the C library takes, as ojgrade does.
const LEAST_MEMORY: f64 = 8.0;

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
    r#type: StreamKind,
    file_name: Option<PathBuf>,
}

#[derive(Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
enum StreamKind {
    File,
    Regex,
    #[serde(other)]
    Standard,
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
    /// Writes a new folder in `parent`, unless the problem is there already, and returns a line that says which.
    pub fn save(&self, parent: &Path) -> Result<String> {
        let (samples, keys) = (self.samples(), self.keys());
        let has_it = |folder: &Path| {
            let has =
                |(name, text): &(String, String)| fs::read(folder.join(name)).is_ok_and(|own| own == text.as_bytes());
            folder.is_dir() && samples.iter().all(has)
        };
        let folder = match place(parent, &self.folder_name(), has_it)? {
            Place::New(folder) => folder,
            Place::Known(folder) => return Ok(format!("{}: it is there already", paths::relative(&folder))),
        };
        samples.iter().try_for_each(|(name, text)| atomic::write(&folder.join(name), text.as_bytes()))?;
        let file = folder.join("problem.toml");
        atomic::write(&file, toml::to_string(&keys).map_err(|error| Error::at(&file, error))?.as_bytes())?;
        let summary = match self.tests.len() {
            _ if self.interactive => "it is interactive, so write inputs there and run with --interactor".to_owned(),
            0 => "it has no samples, so write cases there".to_owned(),
            count => counted(count, "sample"),
        };
        Ok(format!("{}: {summary}", paths::relative(&folder)))
    }

    /// The name and the text of each of their files.
    fn samples(&self) -> Vec<(String, String)> {
        let files = |(Sample { input, output }, number): (&Sample, usize)| {
            let file = |ending: &str, text: String| (format!("sample-{number}.{ending}"), text);
            if self.interactive {
                // It shows one exchange, which a right program need not repeat.
                vec![file("txt", format!("{input}\n{output}"))]
            } else {
                vec![file("in", input.clone()), file("out", output.clone())]
            }
        };
        self.tests.iter().zip(1..).flat_map(files).collect()
    }

    /// Only letters, digits and hyphens, so it cannot lead anywhere else.
    fn folder_name(&self) -> String {
        let name: String = self.name.to_lowercase().chars().take(LONGEST_NAME).collect();
        let words = Vec::from_iter(name.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()));
        if words.is_empty() { "problem".to_owned() } else { words.join("-") }
    }

    /// What would not load is left out.
    fn keys(&self) -> Keys<'_> {
        let letter = pattern!(r"^(?:Problem )?([A-Z][0-9]?)(?:[.:]| -) ").captures(&self.name);
        // Where the input is found by a pattern, the contestant runs the program and names both files.
        let is_run_at_home = self.input.as_ref().is_some_and(|input| input.r#type == StreamKind::Regex);
        let memory = self.memory_limit.filter(|size| *size > 0.0).map(|size| size.max(LEAST_MEMORY));
        Keys {
            title: &self.name,
            aliases: letter.map(|found| [found[1].to_lowercase()]),
            time_limit: self.time_limit.map(|time| format!("{time}ms")).filter(|it| it.parse::<Millis>().is_ok()),
            memory_limit: memory.map(|size| format!("{size}MiB")).filter(|it| it.parse::<Size>().is_ok()),
            input_file: self.input.as_ref().and_then(Stream::file),
            output_file: self.output.as_ref().and_then(Stream::file).filter(|_| !is_run_at_home),
        }
    }
}

impl Stream {
    fn file(&self) -> Option<&Path> {
        self.file_name.as_deref().filter(|name| self.r#type == StreamKind::File && paths::stays_inside(name))
    }
}

enum Place {
    New(PathBuf),
    /// A second folder of one problem would leave a program's name with two to choose from.
    Known(PathBuf),
}

/// A name that is taken by something else, even by a link, gets a number.
fn place(parent: &Path, name: &str, has_it: impl Fn(&Path) -> bool) -> Result<Place> {
    let (mut folder, mut number) = (parent.join(name), 1_u64);
    loop {
        match fs::create_dir(&folder) {
            Ok(()) => return Ok(Place::New(folder)),
            Err(_) if has_it(&folder) => return Ok(Place::Known(folder)),
            Err(error) if error.kind() == ErrorKind::AlreadyExists => number += 1,
            Err(error) => return Err(Error::io(&folder, "make the folder", &error)),
        }
        folder = parent.join(format!("{name}-{number}"));
    }
}
