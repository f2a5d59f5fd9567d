//! A program that is ready to run.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::entry::Link;
use crate::language::{self, OwnFiles, PROGRAM, Rules};
use crate::model::{Coverage, Digest, Habit, LanguageId, NamedFile, ProgramKind, Size, Warning};
use crate::sandbox::{Bounds, LastSignal, Launch, Tracing};

/// The most stack that the JVM accepts.
const LARGEST_MANAGED_STACK: Size = Size::mib(1024);

#[derive(Clone, Debug)]
pub struct Runnable {
    /// Its command may still hold the placeholders that depend on the memory limit.
    pub(super) launch: Launch,
    /// The same for a process that runs it on one case after another.
    pub(super) resident: Option<Launch>,
    /// Where a run finds its folder.
    pub(super) inside: PathBuf,
    /// Everything that went into it: sources, commands, toolchain and outside files.
    pub identity: Digest,
    pub language: LanguageId,
    pub kind: ProgramKind,
    pub source_hash: Digest,
    /// Of the teacher's files in it, if there are any.
    pub provided_hash: Option<Digest>,
    /// What every run finds in its working folder: the provided files, or all that a project's build left.
    pub files: Vec<NamedFile>,
    /// Of the toolchain's version and the language's commands.
    pub toolchain_hash: Digest,
    /// Of the files outside its sources that its build or its runs depend on.
    pub outside_hash: Digest,
    pub processes: u32,
    pub extra_memory: Size,
    pub out_of_memory: Vec<String>,
    /// What its runtime prints of an exception that ends a thread but leaves the exit status 0.
    pub uncaught: Vec<String>,
    /// What its runtime prints when an exception or a panic ends it.
    pub crash: Vec<String>,
    pub own_files: OwnFiles,
    pub rules: &'static dyn Rules,
    /// Set where it is to print its stack when it is stopped.
    pub last_signal: Option<LastSignal>,
    /// The compiler's, in a profile that asks for them.
    pub warnings: Vec<Warning>,
    pub coverage: Coverage,
    pub(super) link: Link,
    /// A file such as `input.txt` that its sources always open.
    pub opens: Option<String>,
    pub habit: Option<Habit>,
}

impl Runnable {
    /// Whether it was made by a shortcut, so that its passes count and its failures do not.
    pub fn only_confirms(&self) -> bool {
        self.link == Link::Quick
    }

    /// Whether a run that starts `path` starts something that this build made.
    pub fn has_made(&self, path: &Path) -> bool {
        let mut made = self.files.iter().map(|file| file.name.as_path()).chain([Path::new(PROGRAM)]);
        made.any(|name| path.ends_with(name))
    }

    /// The user's own shell command, with the user's environment, in the current folder.
    pub fn command(line: &str) -> Self {
        let launch = Launch {
            command: ["/bin/sh", "-c", line, "sh"].map(OsString::from).into(),
            environment: std::env::vars_os().collect(),
            in_place: Some(crate::files::paths::absolute(Path::new("."))),
            ..Launch::default()
        };
        let identity = Digest::of(line.as_bytes());
        Self {
            launch,
            resident: None,
            inside: PathBuf::new(),
            identity,
            language: "command".into(),
            kind: ProgramKind::Standalone,
            source_hash: identity,
            provided_hash: None,
            files: Vec::new(),
            toolchain_hash: identity,
            outside_hash: identity,
            uncaught: Vec::new(),
            crash: Vec::new(),
            processes: 64,
            extra_memory: Size(0),
            out_of_memory: Vec::new(),

            own_files: OwnFiles::default(),
            rules: language::family(None),
            last_signal: None,
            warnings: Vec::new(),
            coverage: Coverage::Nothing,
            link: Link::Usual,
            opens: None,
            habit: None,
        }
    }

    /// Files that are handed in as the outputs. They are never launched.
    pub(super) fn answers(language: LanguageId, files: Vec<NamedFile>, hash: Digest) -> Self {
        Self { kind: ProgramKind::Answers, language, files, identity: hash, source_hash: hash, ..Self::command("") }
    }

    /// How to start it under a memory limit, which managed runtimes have to be told.
    pub fn launch(&self, memory: Size) -> Launch {
        under_memory_limit(&self.launch, memory)
    }

    pub fn with_variable(&self, name: &str, value: String) -> Self {
        let mut changed = Self { resident: None, ..self.clone() };
        changed.launch.environment.push((name.into(), value.into()));
        changed
    }

    /// Whether one process can run it on many cases. Such a run may only confirm a pass.
    pub fn can_stay(&self) -> bool {
        self.resident.is_some()
    }

    pub fn resident_launch(&self, memory: Size) -> Option<Launch> {
        self.resident.as_ref().map(|launch| under_memory_limit(launch, memory))
    }

    /// With room for a sanitizer, if it has one: for its shadow memory, the margins around every object, the freed
    /// memory that it holds back, and the processes that look for leaks and name lines.
    pub fn widened(&self, bounds: Bounds) -> Bounds {
        if self.launch.tracing == Tracing::Denied {
            return bounds;
        }
        let [memory, stack] = [bounds.memory, bounds.stack].map(|size| Size(size.0.saturating_mul(3)));
        Bounds { memory: memory + Size::mib(128), stack, processes: bounds.processes.saturating_add(2), ..bounds }
    }

    /// Text that the program printed, with its own files under their plain names.
    pub fn without_own_folder(&self, text: &str) -> String {
        let text = crate::sandbox::without_scratch_folder(text);
        if self.inside.as_os_str().is_empty() { text } else { text.replace(&format!("{}/", self.inside.display()), "") }
    }
}

pub(super) fn under_memory_limit(plain: &Launch, memory: Size) -> Launch {
    let mut launch = plain.clone();
    let mib = (memory.0 >> 20).max(8);
    // A runtime has to run out of its own stack before it runs out of the real one.
    let stack = memory.min(LARGEST_MANAGED_STACK).kib().saturating_sub(512).max(256);
    let values = [("{memory_mib}", mib), ("{heap_start_mib}", mib.min(256)), ("{stack_kib}", stack)];
    for word in launch.command.iter_mut().filter(|_| plain.in_place.is_none()) {
        if let Some(text) = word.to_str().filter(|text| text.contains('{')) {
            *word = values
                .iter()
                .fold(text.to_owned(), |text, (name, value)| text.replace(name, &value.to_string()))
                .into();
        }
    }
    launch
}
