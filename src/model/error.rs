//! The one error type: a place, a cause and, where there is one, a fix.

use std::fmt::Display;
use std::io::{self, ErrorKind};
use std::path::Path;

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Clone, Debug, thiserror::Error)]
#[error("{cause}{}", fix.as_ref().map(|fix| format!("\n  fix: {fix}")).unwrap_or_default())]
pub struct Error {
    cause: String,
    fix: Option<String>,
}

impl Error {
    pub fn new(cause: impl Display) -> Self {
        Self { cause: cause.to_string(), fix: None }
    }

    pub fn at(place: &Path, cause: impl Display) -> Self {
        let place = if place == Path::new(".") { Path::new("the current folder") } else { place };
        Self::new(format!("{}: {cause}", place.display()))
    }

    pub fn fix(self, fix: impl Display) -> Self {
        Self { fix: Some(fix.to_string()), ..self }
    }

    /// Puts a fix for a likelier slip in front of the one that it has.
    pub fn fix_first(self, fix: impl Display) -> Self {
        let otherwise = self.fix.as_ref().map(|old| format!("; otherwise {old}")).unwrap_or_default();
        self.fix(format!("{fix}{otherwise}"))
    }

    /// Puts `context` in front of the cause and keeps the fix.
    pub fn within(self, context: impl Display) -> Self {
        Self { cause: format!("{context}: {}", self.cause), ..self }
    }

    /// The same error, with `change` applied to its cause and its fix.
    pub fn reworded(&self, change: impl Fn(&str) -> String) -> Self {
        Self { cause: change(&self.cause), fix: self.fix.as_deref().map(change) }
    }

    /// `action` completes "cannot ...".
    pub fn io(place: &Path, action: &str, error: &io::Error) -> Self {
        let text = error.to_string();
        let reason = text.split(" (os error").next().unwrap_or(&text);
        let fix = match error.kind() {
            ErrorKind::NotFound => Some("check the path"),
            ErrorKind::PermissionDenied | ErrorKind::ReadOnlyFilesystem => Some("check its permissions"),
            ErrorKind::StorageFull | ErrorKind::QuotaExceeded => Some("free some disk space and run again"),
            _ if reason.contains("levels of symbolic links") => Some("remove the link that loops"),
            _ => None,
        };
        Self { fix: fix.map(String::from), ..Self::at(place, format!("cannot {action}: {reason}")) }
    }

    /// The cause and the fix on one line, for a table or a result.
    pub fn one_line(&self) -> String {
        match &self.fix {
            Some(fix) => format!("{}; {fix}", self.cause),
            None => self.cause.clone(),
        }
    }
}

/// Names the file in an I/O error.
pub trait IoContext<T> {
    fn cannot(self, action: &str, place: &Path) -> Result<T>;
}

impl<T, E: Into<io::Error>> IoContext<T> for Result<T, E> {
    fn cannot(self, action: &str, place: &Path) -> Result<T> {
        self.map_err(|error| Error::io(place, action, &error.into()))
    }
}

/// The choice that `word` is most likely a slip for.
pub fn closest<'a>(word: &str, choices: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let scored = choices.into_iter().map(|choice| (strsim::jaro_winkler(&word.to_lowercase(), choice), choice));
    scored.filter(|(score, _)| *score > 0.8).max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, choice)| choice)
}

/// "1 case", "2 cases".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// The first few of `items`, and how many more there are.
pub fn listed<T: Display>(items: impl IntoIterator<Item = T>, most: usize) -> String {
    let mut items = items.into_iter();
    let shown: Vec<String> = items.by_ref().take(most).map(|item| item.to_string()).collect();
    match items.count() {
        0 => shown.join(", "),
        more => format!("{} and {more} more", shown.join(", ")),
    }
}
