//! Errors of system calls, with the step that they came about in.

use std::fmt::Display;
use std::io;

/// Names the step in which an error came about.
pub trait Step<T> {
    fn step(self, doing: impl Display) -> io::Result<T>;
}

impl<T, E: Into<io::Error>> Step<T> for Result<T, E> {
    fn step(self, doing: impl Display) -> io::Result<T> {
        self.map_err(|error| io::Error::other(format!("cannot {doing}: {}", error.into())))
    }
}

/// The result of a raw system call.
pub fn checked(result: impl Into<i64>) -> io::Result<i64> {
    Some(result.into()).filter(|result| *result >= 0).ok_or_else(io::Error::last_os_error)
}
