//! The exception or the panic that ended a run, as a cause.

use crate::files::text;
use crate::language::{self, OwnFiles, Thrown};
use crate::model::{Diagnosis, FaultKind, RECURSES};
use crate::sandbox::Ends;

pub(super) fn thrown(errors: &Ends, own: &OwnFiles) -> Option<Thrown> {
    [errors.end(), &errors.start].into_iter().find_map(|part| language::read_fault(&String::from_utf8_lossy(part), own))
}

/// The exception that ended a run, at the innermost line of the program's own.
pub fn uncaught(errors: &Ends, own: &OwnFiles) -> Option<Diagnosis> {
    thrown(errors, own).map(described)
}

/// The same, from the message of a suite's test.
pub fn in_test(message: &str, own: &OwnFiles) -> Option<Diagnosis> {
    let place = message.lines().filter(|line| line.starts_with("at ")).find_map(|line| own.place_in(line))?;
    Some(described(Thrown::exception(message.lines().next()?, Some(place))))
}

fn described(Thrown { name, message, place }: Thrown) -> Diagnosis {
    let (exception, message) = (name.map(|name| text::clip(name.as_bytes(), 80)), text::clip(message.as_bytes(), 200));
    let says = match &exception {
        Some(name) if message.is_empty() => format!("raises {name}."),
        Some(name) => format!("raises {name}: {message}"),
        None => format!("panics: {message}"),
    };
    let is_too_deep = language::any_phrase(|phrases| phrases.too_deep, |words| says.contains(words));
    let (kind, says) = if is_too_deep { (FaultKind::StackOverflow, RECURSES) } else { (FaultKind::Exception, &*says) };
    Diagnosis { exception, ..Diagnosis::new(kind, place, says) }
}
