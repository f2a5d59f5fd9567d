//! Reads valgrind's report of a run.

use std::path::Path;

use crate::files::text::pattern;
use crate::language::own_files::OwnFiles;
use crate::model::{Diagnosis, FaultKind};
use crate::sandbox::Ends;

const UNSET: &str = "A local variable, or memory from `malloc`, holds anything until it is given a value.";

/// The ids of the run's processes that the build made. Valgrind also follows a shell that starts them.
fn own_processes<'a>(errors: &'a str, has_made: &dyn Fn(&Path) -> bool) -> Vec<&'a str> {
    let commands =
        pattern!(r"(?m)^(==\d+==) Command: ((?:\\ |\S)+)").captures_iter(errors).map(|found| found.extract());
    commands.filter(|(_, [_, path])| has_made(Path::new(path))).map(|(_, [id, _])| id).collect()
}

/// Whether valgrind followed the program itself to an end of its own.
pub fn watched_to_the_end(errors: &Ends, has_made: &dyn Fn(&Path) -> bool) -> bool {
    let errors = errors.joined();
    let says = |id: &str, words: &str| errors.contains(&format!("{id} {words}"));
    own_processes(&errors, has_made).into_iter().any(|id| says(id, "ERROR SUMMARY") && !says(id, "Process terminating"))
}

pub fn finding(errors: &Ends, files: &OwnFiles, has_made: &dyn Fn(&Path) -> bool) -> Option<Diagnosis> {
    let errors = errors.joined();
    let own = own_processes(&errors, has_made);
    let headings = pattern!(
        r"(?m)(==\d+==) (.*(?:uninitialised|definitely lost in|Invalid (?:read|write|free)|Mismatched free).*)"
    );
    headings.captures_iter(&errors).find_map(|found| {
        // Later stacks tell where the memory came from.
        let below = errors[found.get(0)?.end()..].lines().skip(1);
        let mut stack = below.take_while(|line| pattern!(r"^==\d+== +(?:at|by) 0x").is_match(line));
        let place = stack.find_map(|line| files.place_in(line));
        let has = |words: &str| found[2].contains(words);
        let (kind, says) = match () {
            () if place.is_none() && !own.contains(&&found[1]) => return None,
            // Output is written long after the line that printed it.
            () if has("write(buf)") => {
                let says = format!("prints a value that was never set. {UNSET}");
                return Some(Diagnosis::new(FaultKind::Uninitialised, None, says));
            }
            () if has("uninitialised") => {
                (FaultKind::Uninitialised, format!("uses a value that was never set. {UNSET}"))
            }
            () if has("lost") => (FaultKind::Leak, "allocates memory that is never freed.".to_owned()),
            () if has("free") => (FaultKind::Undefined, "frees memory that is not its to free in this way.".to_owned()),
            () => (FaultKind::OutOfBounds, "uses memory outside the blocks that are allocated.".to_owned()),
        };
        Some(Diagnosis::new(kind, place, says))
    })
}
