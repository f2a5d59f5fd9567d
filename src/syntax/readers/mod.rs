//! All that the `forbid` and `require` checks know of each language: how to outline a source, and how to probe it.

mod c;
mod java;
mod javascript;
mod python;

use super::reader::Reader;
use super::source::Grammar;

impl Grammar {
    pub(super) fn reader(self) -> &'static Reader {
        match self {
            Self::C => &c::C,
            Self::Cpp => &c::CPP,
            Self::Java => &java::JAVA,
            Self::Python => &python::PYTHON,
            Self::JavaScript => &javascript::JAVASCRIPT,
        }
    }
}
