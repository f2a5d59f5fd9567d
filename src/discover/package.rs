//! What the readers of other judges' packages share.

use std::fmt::Display;
use std::path::{Path, PathBuf};

use super::folder::ProblemFolder;
use crate::files::paths;
use crate::model::{Error, Millis, Points, Problem, Result, Size, TimeLimit};

/// The file that describes a package. Errors name it, and the paths in it start from its folder.
pub struct Manifest {
    pub path: PathBuf,
    folder: PathBuf,
}

impl Manifest {
    pub fn new(source: &ProblemFolder<'_>, name: &str) -> Self {
        Self { path: source.folder.join(name), folder: source.folder.to_owned() }
    }

    pub fn error(&self, cause: impl Display) -> Error {
        Error::at(&self.path, cause)
    }

    pub fn unsupported(&self, feature: impl Display) -> Error {
        self.error(format!("{feature} is not supported"))
            .fix("leave this problem out by choosing the others with -p; docs/formats.md lists what is read")
    }

    /// Where a named file is or would be. Neither its name nor a link may lead out of the package.
    pub fn place(&self, name: &str) -> Result<PathBuf> {
        let path = self.folder.join(name);
        let real = path.canonicalize().ok().zip(self.folder.canonicalize().ok());
        if !paths::stays_inside(Path::new(name)) || real.is_some_and(|(path, folder)| !path.starts_with(folder)) {
            return Err(self.error(format!("`{name}` is not inside the package")).fix("put the file itself there"));
        }
        Ok(path)
    }

    /// A named file that has to be there.
    pub fn file(&self, name: &str) -> Result<PathBuf> {
        Some(self.place(name)?).filter(|path| path.is_file()).ok_or_else(|| {
            self.error(format!("the package lacks `{name}`")).fix("add the file, or get a complete package")
        })
    }

    /// A file of the judged program's working folder. An empty name means the standard stream.
    pub fn working_file(&self, name: Option<&str>) -> Result<Option<PathBuf>> {
        match name.unwrap_or_default() {
            "" => Ok(None),
            name if paths::stays_inside(Path::new(name)) => Ok(Some(name.into())),
            name => Err(self.error(format!("`{name}` is not inside the working folder")).fix("use a plain file name")),
        }
    }

    pub fn points(&self, number: f64) -> Result<Points> {
        Some(Points(number))
            .filter(|_| number.is_finite() && number >= 0.0)
            .ok_or_else(|| self.error(format!("points have to be from 0 up, not {number}")))
    }

    pub fn set_time_limit(&self, problem: &mut Problem, seconds: f64) -> Result<()> {
        let time = format!("{seconds}s").parse::<Millis>();
        let time = time.map_err(|_| self.error(format!("the time limit, {seconds} s, is not from 1 ms to a day")))?;
        problem.limits.time = TimeLimit::Fixed(time);
        self.states(problem, &["time_limit"]);
        Ok(())
    }

    pub fn size(&self, what: &str, count: f64, unit: Size) -> Result<Size> {
        Size::limit(count, unit).ok_or_else(|| self.error(format!("{count} is not a usable {what}")))
    }

    /// Notes that these settings came from here.
    pub fn states(&self, problem: &mut Problem, keys: &[&'static str]) {
        problem.origin.settings.extend(keys.iter().map(|&key| (key, paths::file_name(&self.path))));
    }
}

/// A pattern that is matched from the start of a name, as Python's `re.match` does.
pub fn pattern(manifest: &Manifest, text: &str) -> Result<regex::Regex> {
    regex::Regex::new(&format!("^(?:{text})"))
        .map_err(|error| manifest.unsupported(format!("the pattern `{text}` ({error})")))
}
