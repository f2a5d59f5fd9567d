//! What one source defines and mentions, in terms that are the same for every language.

use std::collections::HashMap;

use super::probes::Probe;

/// A dotted name, in its parts. A part that is no plain name, such as the result of a call, is empty.
pub type Name<'a> = Vec<&'a str>;

/// The first scope of an outline is the whole file, and its first function is the code outside all others.
pub const TOP: usize = 0;

#[derive(Default)]
pub struct Outline<'a> {
    pub scopes: Vec<Scope>,
    /// By their scope and their name.
    pub bindings: HashMap<(usize, &'a str), Binding<'a>>,
    pub functions: Vec<Function<'a>>,
    pub mentions: Vec<Mention<'a>>,
    pub loops: Vec<Site>,
    pub gotos: Vec<Site>,
    /// The modules whose members go by their bare names.
    pub wildcards: Vec<Name<'a>>,
    pub probes: Vec<Probe>,
    /// That of the statement which a script starts with.
    pub first_probe: Option<usize>,
    /// Where the code that the probes call can be inserted.
    pub tracer_at: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Certainty {
    Possible,
    Sure,
}

/// What surrounds a piece of code. The numbers are indices into its outline.
#[derive(Clone, Copy)]
pub struct Context {
    pub function: usize,
    pub scope: usize,
    /// The nearest probe before it, which tells that it ran.
    pub witness: Option<usize>,
    /// Code under `#ifdef` or `if False`, or after a `return`, is not surely part of its function.
    pub certainty: Certainty,
}

#[derive(Clone, Copy)]
pub struct Site {
    pub line: usize,
    pub context: Context,
}

pub struct Scope {
    pub outer: Option<usize>,
    pub kind: ScopeKind,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ScopeKind {
    File,
    Class,
    Block,
}

/// All that one name stands for in one scope.
#[derive(Default)]
pub struct Binding<'a> {
    /// Overloads, or definitions that replace each other.
    pub functions: Vec<usize>,
    pub variable: Option<Variable>,
    pub import: Option<Name<'a>>,
    /// The scope of a class or a namespace.
    pub members: Option<usize>,
    /// The offset from which it surely holds.
    pub from: usize,
    /// What the name means outside this scope may show through, as where a definition may not have run yet.
    pub is_weak: bool,
    /// No other source sees it.
    pub is_private: bool,
}

#[derive(Clone, Copy)]
pub enum Variable {
    Plain,
    Parameter,
    /// It is no constant, and it outlives every call.
    Global(Site),
    /// The name is that of the file's variable, as after Python's `global`.
    OfFile,
}

pub struct Function<'a> {
    /// Empty, if it has none.
    pub name: &'a str,
    pub kind: FunctionKind,
    /// Known only where it tells overloads apart.
    pub parameters: Option<usize>,
    pub line: usize,
    pub scope: usize,
    /// Tells when it is entered. Some functions can hold no probe.
    pub probe: Option<usize>,
    pub makes_calls: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum FunctionKind {
    Plain,
    /// A subclass may replace it.
    Method,
    /// It is called by another name than its own, as a lambda or a constructor is.
    Indirect,
    /// The language calls it, as it does an operator, and its own code may do the same without any call to be seen.
    Implicit,
    Macro {
        takes_arguments: bool,
    },
}

pub struct Mention<'a> {
    pub name: Name<'a>,
    pub role: Role,
    pub site: Site,
    pub offset: usize,
    /// Tells whether the name stood for something that the program did not define.
    pub probe: Option<usize>,
    pub opening: Option<Opening>,
    /// It may be a variable whose declaration cannot be seen, as in a macro.
    pub may_be_variable: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// With the number of its arguments, where that is known.
    Call(Option<usize>),
    Value,
    /// Only a member of it is used.
    Owner,
    /// A member that is not called, in a language where a method is no value.
    Field,
    Store,
    /// An import that gives a name to what it brings.
    NamedImport,
    /// An import whose uses cannot be told from other names.
    Import,
    Include,
}

/// A way to reach what the source does not name, such as `eval` or `getattr`.
#[derive(Clone, Copy)]
pub struct Opening {
    pub runs_code: bool,
    /// Tells what went through it.
    pub probe: Option<usize>,
}

impl Function<'_> {
    pub fn is_macro(&self) -> bool {
        matches!(self.kind, FunctionKind::Macro { .. })
    }
}

impl<'a> Mention<'a> {
    pub fn last(&self) -> &'a str {
        self.name.last().copied().unwrap_or_default()
    }

    pub fn is_call(&self) -> bool {
        matches!(self.role, Role::Call(_))
    }

    pub fn is_import(&self) -> bool {
        matches!(self.role, Role::NamedImport | Role::Import | Role::Include)
    }
}

impl Context {
    pub fn doubted(self) -> Self {
        Self { certainty: Certainty::Possible, ..self }
    }
}
