//! Finds the statement that ended a program with a status other than 0.

use crate::files::text::pattern;
use crate::language::{OwnFiles, Owner, Staging};
use crate::model::{CaseResult, Diagnosis, FaultKind};
use crate::syntax::{Ending, Status};

/// The status that a case failed with, unless a runtime or a sanitizer may have chosen it.
pub fn chosen_status(case: &CaseResult) -> Option<u8> {
    let errors = case.evidence().stderr.as_deref().unwrap_or_default();
    let is_a_report =
        pattern!(r"Sanitizer|runtime error|Traceback|Exception|\wError\b|Error: .*\n\s+at |Could not find")
            .is_match(errors);
    case.evidence().exit_status.filter(|_| !is_a_report)
}

/// Every way in which a program can end itself.
pub struct Endings(Vec<(String, Ending)>, OwnFiles);

impl Endings {
    /// Nothing, if not all of them can be seen.
    pub fn of(sources: &Staging) -> Option<Self> {
        // Before C99, a `main` that reaches its end gives any status.
        if sources.language.build.iter().any(|flag| pattern!(r"-ansi|-std=\w+(?:89|90)").is_match(flag)) {
            return None;
        }
        let mut endings = Vec::new();
        for (name, file) in sources.files.iter().filter(|(name, _)| sources.is_code(name)) {
            // A teacher's code or a driver may end it too.
            let Owner::Author(origin) = &file.owner else { return None };
            endings.extend(
                sources
                    .language
                    .parse(&sources.text(name))
                    .endings()?
                    .into_iter()
                    .map(|ending| (origin.name.clone(), ending)),
            );
        }
        Some(Self(endings, sources.own_files()))
    }

    /// Nothing, unless just one of them can give that status.
    pub fn cause_of(&self, status: u8) -> Option<Diagnosis> {
        let mut able =
            self.0.iter().filter(|(_, ending)| !matches!(ending.status, Status::Fixed(fixed) if fixed != status));
        let (file, ending) = able.next().filter(|_| able.next().is_none())?;
        let says = if ending.status == Status::Void {
            "declares `main` as `void`, so its exit status is left to chance. Declare it as `int`, and return 0."
                .to_owned()
        } else {
            format!("ends the program with status {status}. Any status but 0 says that it failed.")
        };
        Some(Diagnosis::new(FaultKind::ExitStatus, Some(self.1.place(file, ending.line)), says))
    }
}
