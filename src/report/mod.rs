//! Events and results to what people and programs read, one format to a file. Decides nothing.

mod account;
pub mod answers;
pub mod csv;
mod feedback_comment;
pub mod github;
pub mod gradebook;
pub mod gradescope;
pub mod html;
pub mod json;
pub mod junit;
mod kind;
pub mod kit;
pub mod markdown;
pub mod progress;
mod remedy;
mod so_far;
pub mod style;
pub mod table;
pub mod terminal;
pub mod view;

use std::io::{self, Write};
use std::path::Path;

pub use self::kind::Kind;
use self::view::{GradeView, StudentView};
use crate::files::atomic;
use crate::grade::Grade;
use crate::model::{IoContext, Result, Results};

/// A format that fills one file.
#[derive(Clone, Copy)]
pub enum Format {
    Whole(fn(&Results, &[Grade<'_>], &mut dyn Write) -> io::Result<()>),
    ForStudents(fn(&[StudentView<GradeView<'_>>], &mut dyn Write) -> io::Result<()>),
}

pub fn is_stdout(target: &Path) -> bool {
    target == Path::new("-")
}

/// Writes to a file by atomic rename, or to standard output for `-`.
pub fn save(target: &Path, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    if is_stdout(target) { stream(io::stdout().lock(), fill) } else { atomic::write_with(target, fill) }
}

/// Writes styled text to standard output, with colour only where that is wanted.
pub fn print(fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    stream(anstream::stdout().lock(), fill)
}

/// A reader that has seen enough, as `head` does, is no error.
fn stream(out: impl Write, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    let mut out = io::BufWriter::with_capacity(1 << 16, out);
    match fill(&mut out).and_then(|()| out.flush()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        written => written.cannot("write to it", Path::new("standard output")),
    }
}
