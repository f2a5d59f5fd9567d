//! Picks out of a compiler's words the ones that matter.

use crate::files::text;
use crate::language::{FAMILIES, Staging, as_written};
use crate::model::FirstError;

/// Nothing, if it is not at a line of the program's own, as a linker's is not.
pub fn first_error(errors: &str, sources: &Staging) -> Option<FirstError> {
    let found = FAMILIES.iter().find_map(|rules| rules.error_form()?.captures(errors))?;
    let own = sources.own_files();
    let place = own.place_in(&found["place"])?;
    let code = sources
        .own_text(&place.file)
        .lines()
        .nth(own.row_of(&place)?.checked_sub(1)?)
        .map(|code| text::clip(as_written(code).trim().as_bytes(), 200));
    // javac names what it cannot find a few lines further on.
    let symbol = errors[found.get(0)?.end()..].lines().take(4).find_map(|line| line.trim().strip_prefix("symbol:"));
    let text = symbol.map_or(found["text"].to_owned(), |symbol| format!("{}: {}", &found["text"], symbol.trim()));
    Some(FirstError { file: place.file, line: place.line, cell: place.cell, text, code: code.unwrap_or_default() })
}
