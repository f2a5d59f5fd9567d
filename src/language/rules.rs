//! What a row of settings cannot say of a language. Every method has the answer for one that needs nothing special.

use std::collections::HashSet;
use std::fmt::Debug;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use regex::Regex;

use super::cells::Cells;
use super::own_files::OwnFiles;
use super::row::{Language, Linking};
use super::staged::{Staged, Staging};
use super::tool::{Ask, Tool, Toolchain};
use super::warm::{Bench, FreeStart, Prelude, ResidentBuild, Start};
use crate::files::paths;
use crate::files::text::pattern;
use crate::model::{BuildError, Driver, Habit, NamedFile, Place, Profile, Program, Result};
use crate::sandbox::{Forking, LastSignal, Launch, Outcome};
use crate::syntax::{Definition, Reader};

/// The files that a program may draw on.
#[derive(Clone, Copy)]
pub struct Pool<'a> {
    pub program: &'a Program,
    /// The file of a name, unless it is barred from the program.
    pub get: &'a dyn Fn(&Path) -> Option<NamedFile>,
}

/// The teacher's code that calls a program.
pub struct Caller<'a> {
    pub words: &'a HashSet<String>,
    pub has_entry: bool,
}

/// A program's own description of its project, with that project's files.
pub struct Manifest<'a> {
    pub text: &'a str,
    pub files: &'a [NamedFile],
}

/// How far a manifest takes a program beyond the sources that it names.
pub enum Reach {
    Sources,
    /// To the files beside its main file.
    Folder,
    /// To all the files that this accepts.
    Project(fn(&Path) -> bool),
}

/// What a source is to a notebook beside it, where it is no program of its own.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Companion {
    /// The notebook imports it, or imports a module that does.
    Module,
    /// Jupyter, Colab or an editor made it of the notebook.
    Export,
}

/// How a language's driver takes a case's calls.
#[derive(Clone, Copy, PartialEq)]
pub enum CallForm {
    /// As they are written, since literal calls are code of its own.
    Code,
    /// Literal calls as a tree, and any other input as its own code.
    TreeOrCode,
    Tree,
}

/// A line that is not in the language that its reader knows, such as a notebook's line for the shell.
pub struct Unread<'a> {
    pub line: usize,
    pub text: &'a str,
    /// It may bring in any code at all.
    pub runs_code: bool,
}

/// An exception or a panic that ended a run.
pub struct Thrown {
    /// Without its package. A panic has none.
    pub name: Option<String>,
    pub message: String,
    /// The innermost line of the program's own.
    pub place: Option<Place>,
}

/// What a runtime prints in certain straits.
#[derive(Default)]
pub struct Phrases {
    pub too_deep: &'static [&'static str],
    pub read_past_end: &'static [&'static str],
    pub no_file: &'static [&'static str],
    pub no_display: &'static [&'static str],
    /// How the stack begins that it prints when it is stopped.
    pub stack_dump: &'static [&'static str],
}

pub trait Rules: Sync + Debug {
    /// What `family` calls it in the settings.
    fn family(&self) -> &'static str;

    /// What people call it.
    fn title(&self) -> &'static str;

    /// Its rows of the table of languages, as ojgrade.toml would have them.
    fn rows(&self) -> &'static str;

    // What a source says.

    fn reader(&self, _: &Language) -> Option<&'static Reader> {
        None
    }

    fn unread_lines<'a>(&self, _source: &'a str) -> Vec<Unread<'a>> {
        Vec::new()
    }

    fn linking(&self) -> Linking {
        Linking::ByModule
    }

    /// The smallest program there is. Without one, nothing is known of the language's text.
    fn empty_program(&self) -> Option<&'static str> {
        Some("\n")
    }

    fn starts(&self, _source: &str) -> Option<bool> {
        None
    }

    fn references(&self, _name: &Path, _source: &str) -> Vec<PathBuf> {
        Vec::new()
    }

    /// One file name for each thing that a teacher's source imports and no installation has.
    fn modules(&self, _: &Language, _name: &Path, _source: &str, _submit: &[String]) -> Vec<PathBuf> {
        Vec::new()
    }

    /// What another file could use of a source.
    fn definitions(&self, language: &Language, source: &str) -> Vec<(String, Definition)> {
        if self.linking().is_by_name() {
            return language
                .parse(source)
                .definitions()
                .into_iter()
                .map(|(name, kind)| (name.to_owned(), kind))
                .collect();
        }
        let defining = pattern!(
            r"(?m)^(?:(?:export|default|pub|async) +)*(?:def|class|module|function|fn|struct|enum|const) +(\w+)(?: *= *require)?"
        );
        let own = defining.captures_iter(source).filter(|found| !found[0].ends_with("require"));
        let own = own.chain(pattern!(r"(?m)^(?:module\.)?exports\.(\w+) *=").captures_iter(source));
        own.map(|found| (found[1].to_owned(), Definition::Other)).collect()
    }

    /// The names that a source may be taking from another.
    fn used_names<'a>(&self, language: &Language, source: &'a str) -> Vec<&'a str> {
        language.parse(source).words()
    }

    /// Whether a file is, or would stand in for, a part of a test framework or a test that needs one.
    fn needs_framework(&self, _name: &Path, _source: &str) -> bool {
        false
    }

    /// Whether the compiler takes this character outside comments and literals.
    fn accepts(&self, _: char) -> bool {
        self.empty_program().is_none()
    }

    // Which files make a program.

    /// The files that the staged file `name` brings along.
    fn wanted(&self, staging: &Staging, name: &Path, _: Pool<'_>) -> Vec<PathBuf> {
        staging.language.references(name, &staging.text(name))
    }

    /// Whether a source that is named on the command line takes what it lacks from any source beside it.
    fn takes_siblings(&self) -> bool {
        false
    }

    /// The language of a file that only seems to be in this one.
    fn other_language(&self, _name: &Path, _source: &dyn Fn() -> String) -> Option<&'static str> {
        None
    }

    /// The name that its tools need a file to have. They go by the extension, in lower case.
    fn name_for(&self, language: &Language, name: PathBuf) -> PathBuf {
        if language.is_source(&name) { name.with_extension(paths::extension(&name)) } else { name }
    }

    /// The name that a source's own text demands of its file.
    fn proper_name(&self, _name: &Path, _source: &str) -> Option<String> {
        None
    }

    /// The source in a file that is no plain text to turn into UTF-8, or what is wrong with it.
    fn extract(&self, _name: &Path, _bytes: &[u8]) -> Option<Result<Vec<u8>, String>> {
        None
    }

    fn companion(&self, _: &Language, _file: &NamedFile, _of: &NamedFile, _among: &[NamedFile]) -> Option<Companion> {
        None
    }

    /// Where the cells lie in a file that was a notebook.
    fn cells(&self, _: &Staged) -> Cells {
        Cells::default()
    }

    /// The text that a linter is to read, where that is not the staged one. It has the same lines.
    fn for_linter(&self, _: &Staged) -> Option<String> {
        None
    }

    /// The files that are built, where those are not the staged ones.
    fn for_build(&self, _: &Staging) -> Option<Staging> {
        None
    }

    /// Whether a file of the teacher's is code for it.
    fn is_code(&self, language: &Language, name: &Path) -> bool {
        language.uses(name)
    }

    /// A source that stands for the one at `way`.
    fn forwarding(&self, _way: &Path) -> Option<String> {
        None
    }

    fn manifest_name(&self) -> Option<&'static str> {
        None
    }

    /// The file that a manifest says that the program starts in.
    fn declared_main(&self, _manifest: &str) -> Option<String> {
        None
    }

    fn reach(&self, _: &Staging, _: &Manifest<'_>) -> Reach {
        Reach::Sources
    }

    // How they are built and started.

    /// Where `flags` go in a compiler's command. A linker wants libraries after the sources.
    fn add_flags(&self, build: &mut Vec<String>, flags: Vec<String>) {
        build.extend(flags);
    }

    /// Whether a flag such as `-I` is followed by a path.
    fn has_path_flags(&self) -> bool {
        true
    }

    /// Lets the teacher's code call the program's.
    fn yield_to(&self, _: &Caller<'_>, _: &mut Staging) {}

    /// Adds what its tools need to take the files as they are meant.
    fn finish(&self, _: &mut Staging) {}

    /// Puts a course's jars or modules on the paths of the commands.
    fn add_libraries(&self, _commands: &mut Language, _libraries: &[PathBuf]) {}

    fn serves(&self, _: &Driver) -> bool {
        false
    }

    /// Whether tests with this source start processes, and so can judge a program in any language.
    fn starts_programs(&self, _: &Driver, _source: &str) -> bool {
        false
    }

    /// How its solutions for a site are called, if they can be.
    fn on_site(&self, _: &Language) -> Option<&'static dyn super::sites::OnSite> {
        None
    }

    fn call_form(&self) -> CallForm {
        CallForm::Tree
    }

    /// Whether its truth values are the numbers 1 and 0.
    fn counts_truths(&self, _: &crate::model::LanguageId) -> bool {
        false
    }

    /// The line under which code runs only when its file is the program.
    fn main_guard(&self) -> Option<&'static str> {
        None
    }

    /// Adds a driver that it serves, and has the commands start that.
    fn drive(&self, _: &Driver, _: &mut Staging) {}

    /// What can be saved of a suite that does not compile with a program.
    fn salvage(&self, _: &Staging, _errors: &str) -> Salvage {
        Salvage::default()
    }

    /// Fits the commands to what this machine has.
    fn equip(&self, _commands: &mut Language, _: &Staging, _: &Toolchain) -> Result<()> {
        Ok(())
    }

    /// The part of each run's start that the program is not charged for.
    fn free_start(&self, _: &Staging) -> Option<FreeStart> {
        None
    }

    /// What its notebooks may need, with its folder on this machine.
    fn notebook_shell(&self, _: &Language, _: &Toolchain) -> Option<(&'static str, Result<PathBuf>)> {
        None
    }

    /// Its test frameworks, each with its files on this machine.
    fn frameworks(&self, _: &Language, _: &Toolchain) -> Vec<(&'static str, Result<Vec<PathBuf>>)> {
        Vec::new()
    }

    /// The real program behind one of its tools, which `ask` runs. `name` has no version in it.
    fn describe(&self, _name: &str, _found: &Path, _: Ask<'_>) -> Result<Option<Tool>, BuildError> {
        Ok(None)
    }

    /// Variables that every build and run gets, in whatever language, since a script may call this one.
    fn environment(&self) -> &'static [(&'static str, &'static str)] {
        &[]
    }

    /// Adds to a compiler's command what only these sources need.
    fn tune(&self, _build: &mut Launch, _: &Staging, _: &Toolchain) {}

    /// The class to run, among the files that the build left, or what is wrong with the program that there is none.
    fn main_class(&self, _: &Staging, _built: &[NamedFile]) -> Result<Option<String>, BuildError> {
        Ok(None)
    }

    // Its warm start.

    /// What a build of this source can share with others.
    fn prelude(&self, _: &Language, _source: &str) -> Option<&'static Prelude> {
        None
    }

    /// How a compiler that stays can do the build `plain`.
    fn resident_build(&self, _: &Staging, _plain: &Launch) -> Option<ResidentBuild> {
        None
    }

    /// What shortens the start of each of the program's runs, and the language that makes it.
    fn run_prelude(&self, _: &Staging, _commands: &Language) -> Option<(&'static Prelude, Language)> {
        None
    }

    /// The driver by which one process can run the program on many cases, if nothing of one case can reach the next.
    fn resident_runs(&self, _: &Staging, _built: &[NamedFile]) -> Option<&'static Prelude> {
        None
    }

    fn has_quick_build(&self, _: &Staging) -> bool {
        false
    }

    /// Makes the build `plain` by a shortcut, whose program may only confirm passes.
    fn build_quickly(&self, _: &Staging, _plain: &Launch, _: &mut dyn Bench) -> Result<Option<Outcome>> {
        Ok(None)
    }

    /// How a run can be a fork of a runtime that has already started.
    fn forking(&self, _: &Staging, _: &Start<'_>) -> Option<Arc<Forking>> {
        None
    }

    // Its faults.

    /// How its programs are edited in search of a fix.
    fn mending(&self, _: &Language) -> Option<&'static super::mending::Mending> {
        None
    }

    /// The flags of a profile, if it has that. It may change the commands for it.
    fn instrument(&self, _: &mut Language, _: Profile, _: &Toolchain) -> Result<Option<Vec<&'static str>>> {
        Ok(None)
    }

    /// The compilers that take a profile's flags at the end of their command.
    fn compilers(&self) -> &'static [&'static str] {
        &[]
    }

    /// What a Makefile or a script may call in order to compile it.
    fn stand_ins(&self) -> Vec<&'static str> {
        self.compilers().to_vec()
    }

    /// What in a source could keep a fault from the tools of a profile.
    fn silencer(&self, _: Profile) -> Option<&'static Regex> {
        None
    }

    fn has_sanitizers(&self) -> bool {
        false
    }

    /// A compiler's error or warning, with the groups `place` and `text`.
    fn error_form(&self) -> Option<&'static Regex> {
        None
    }

    fn warning_form(&self) -> Option<&'static Regex> {
        None
    }

    /// Why a build may have failed, beyond what its errors say.
    fn compile_hint(&self, _: &Staging, _errors: &str) -> Option<String> {
        None
    }

    fn habit(&self, _: &Staging) -> Option<Habit> {
        None
    }

    /// Whether it starts threads by calls that only return a refusal.
    fn starts_tasks_silently(&self, _: &Staging) -> bool {
        false
    }

    fn read_fault(&self, _errors: &str, _: &OwnFiles) -> Option<Thrown> {
        None
    }

    fn phrases(&self) -> Phrases {
        Phrases::default()
    }

    /// Makes a run print its stack on the signal that is returned.
    fn dump_stack(&self, _: &mut Launch) -> Option<LastSignal> {
        None
    }
}

impl Thrown {
    /// `what` is the exception's name, perhaps with its package before it and its message after it.
    pub fn exception(what: &str, place: Option<Place>) -> Self {
        let (name, message) = what.split_once(": ").unwrap_or((what, ""));
        Self { name: name.rsplit('.').next().map(|name| name.trim().to_owned()), message: message.to_owned(), place }
    }

    /// Its name, or the kind of panic where that quotes no value.
    pub fn title(&self) -> String {
        let kind = ["index out of bounds", "divide by zero", "unwrap()", "out of range"]
            .into_iter()
            .find(|kind| self.message.contains(kind));
        self.name.clone().or(kind.map(|kind| format!("panic ({kind})"))).unwrap_or_else(|| "panic".to_owned())
    }

    pub fn panic(message: &str, place: Place) -> Self {
        Self { name: None, message: message.to_owned(), place: Some(place) }
    }
}

/// The files that a source names, from its own folder.
pub(super) fn beside(name: &Path, files: impl IntoIterator<Item = String>) -> Vec<PathBuf> {
    files.into_iter().map(|file| paths::tidy(&name.with_file_name(file))).collect()
}

/// Of a suite that does not compile with a program.
#[derive(Default)]
pub struct Salvage {
    /// The same build without the parts of the tests that were at fault.
    pub staging: Option<Staging>,
    /// What the tests use of the program's classes, and those do not have.
    pub lacks: Vec<String>,
}
