//! The sources of a program, and whose they are.

use std::path::PathBuf;

/// One source of a program.
pub struct Code {
    pub path: PathBuf,
    pub text: String,
    pub origin: Origin,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Origin {
    /// The student's, and the program starts in it.
    Started,
    /// The student's, and a driver loads it.
    Loaded,
    /// Any other of the student's.
    Own,
    /// It is read only for what it calls and defines.
    Teachers,
}

impl Code {
    pub fn is_own(&self) -> bool {
        self.origin != Origin::Teachers
    }
}
