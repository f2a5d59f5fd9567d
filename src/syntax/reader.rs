//! What the `forbid` and `require` checks have to know of a language.

use super::probes::Watch;
use super::source::Grammar;
use super::walk::Visit;

pub struct Reader {
    pub grammar: Grammar,
    /// Notes what one node means, and has its children visited.
    pub visit: Visit,
    /// The code that its probes call.
    pub tracer: fn(&Watch<'_>) -> String,
    pub linking: Linking,
    /// The module whose members go by their bare names in every source.
    pub implied: &'static [&'static str],
    /// Whether a name that the program does not define is a module, a class or a namespace, and so no variable.
    pub is_library: fn(&str) -> bool,
    /// A library's function may be an overload of the program's own.
    pub overloads_library: bool,
    /// A variable does not hide a method of its name.
    pub separates_methods: bool,
    /// The words that make a loop in a text that is run as code.
    pub loop_words: &'static [&'static str],
    /// The words that make a function there.
    pub function_words: &'static [&'static str],
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Linking {
    /// A source sees what the others define, a method sees its class's members, and the program starts at `main`.
    ByName,
    /// A source sees only what it imports, and the program starts at the top of a file.
    ByImport,
}

/// A literal that Python and JavaScript read alike.
pub fn literal(value: &impl serde::Serialize) -> String {
    serde_json::to_string(value).unwrap_or_default()
}
