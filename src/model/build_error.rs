//! Why there is no program to run, by whose fault it is.

use super::Error;

#[derive(Clone, Debug)]
pub enum BuildError {
    /// The program's fault, in the compiler's words.
    Compile(String),
    /// Its toolchain is not installed.
    Unavailable(Error),
    /// Our fault, or the machine's.
    Ours(Error),
}

impl BuildError {
    pub fn to_error(&self) -> Error {
        match self {
            Self::Compile(errors) => Error::new(errors),
            Self::Unavailable(error) | Self::Ours(error) => error.clone(),
        }
    }
}

impl From<Error> for BuildError {
    fn from(error: Error) -> Self {
        Self::Ours(error)
    }
}
