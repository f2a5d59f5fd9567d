//! Work that a compiler would repeat for every program, done once on a source of our own.
//!
//! A build only ever reads a prelude, or gets a copy, so nothing passes from one student's build to another's.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::fs::File;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::command::{Words, launch};
use super::entry::{Draft, Entry};
use super::family::Family;
use super::once::Once;
use super::outside::{Outside, listed_headers};
use super::probe::Toolchain;
use super::{Language, Sources, class_data, compiler};
use crate::files::cache::Cache;
use crate::files::text;
use crate::model::{IoContext, Program, Result};
use crate::sandbox::{Launch, Outcome, Runner, Scratch};

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    /// `bits/stdc++.h`, precompiled.
    Header,
    /// A class-data archive, from which `javac` starts sooner.
    ClassData,
    /// Go's standard library, which it would compile again in every empty home folder.
    GoCache,
}

const HEADER: &str = "bits/stdc++.h";
const ARCHIVE: &str = "javac.jsa";
const JAVA: &str = "import java.io.*; import java.util.*;
public class Main {
    public static void main(String[] args) throws IOException {
        List<String> lines = new ArrayList<>();
        lines.add(new BufferedReader(new InputStreamReader(System.in)).readLine());
        lines.sort((a, b) -> a.length() - b.length());
        for (String line : lines) System.out.println(line + new Scanner(line).nextInt());
    }
}";
const GO: &str = r#"package main
import (_ "bufio"; _ "bytes"; _ "container/heap"; _ "container/list"; _ "fmt"; _ "math"; _ "math/big"; _ "sort"; _ "strings")
func main() {}"#;

impl Kind {
    fn of(language: &Language, source: &str) -> Option<Self> {
        match language.family {
            Family::C if language.id.as_str() == "cpp" && includes_header_first(language, source) => Some(Self::Header),
            Family::Java if language.build.first().is_some_and(|tool| tool == "javac") => Some(Self::ClassData),
            Family::Go => Some(Self::GoCache),
            _ => None,
        }
    }

    /// How many programs it takes for the making to pay.
    fn pays_from(self) -> usize {
        match self {
            Self::Header | Self::ClassData => 8,
            Self::GoCache => 0,
        }
    }
}

/// Anything before the header, even a `#define`, could change what it means.
fn includes_header_first(language: &Language, source: &str) -> bool {
    let Some(at) = source.find(HEADER) else { return false };
    let start = source[at..].find('\n').map_or(source, |length| &source[..=at + length]);
    language.parse(start).words().concat().starts_with(&format!("#include<{HEADER}>"))
}

pub struct Preludes<'a> {
    cache: &'a Cache,
    /// Each with the number of its cases.
    expected: Vec<(&'a Program, usize)>,
    made: Once<Option<Entry>>,
}

impl<'a> Preludes<'a> {
    pub fn new(cache: &'a Cache, expected: Vec<(&'a Program, usize)>) -> Self {
        Self { cache, expected, made: Once::default() }
    }

    /// Runs the build `plain` with the help of a prelude, if one suits the sources and is at hand or worth making.
    /// Also gives the outside headers that it read, itself or through the prelude.
    pub fn build_with(
        &self,
        sources: &Sources<'_>,
        toolchain: &Toolchain,
        plain: &Launch,
        outside: &Outside<'_>,
        runner: &mut Runner,
    ) -> Result<Option<(Outcome, BTreeSet<PathBuf>)>> {
        let language = &*sources.language;
        let mut kinds = sources.compiled().into_iter().map(|name| Kind::of(language, &sources.text(name)));
        // The precompiled header has read the system's headers, and not those of the program's that would hide them.
        let searches_own =
            plain.command.iter().any(|word| word == "-I.") || plain.environment.iter().any(|(name, _)| name == "CPATH");
        let own_header = searches_own && sources.files.len() > 1;
        let Some(kind) = kinds.next().flatten().filter(|kind| !own_header && kinds.all(|other| other == Some(*kind)))
        else {
            return Ok(None);
        };
        let key = Cache::key(&(
            "prelude",
            language,
            toolchain.identity,
            outside.folders(language, toolchain),
            runner.sandbox().tier(),
        ));
        if kind != Kind::GoCache && self.made.is_under_way(key) {
            return Ok(None);
        }
        let make = |key| {
            let mut draft = self.pays(kind, language).then(|| self.make(kind, language, toolchain, runner))??;
            draft.notes.headers = outside.headers(draft.notes.headers.paths);
            draft.publish(self.cache, key).ok()
        };
        let Some(entry) = self.made.get(key, || Entry::find(self.cache, key, outside).map_or_else(make, Some)) else {
            return Ok(None);
        };

        let folder = runner.sandbox().inside(&entry.folder);
        let inside = folder.display();
        let flag = match kind {
            Kind::Header => Some(format!("-I{inside}")),
            Kind::ClassData => Some(format!("-J-XX:SharedArchiveFile={inside}/{ARCHIVE}")),
            Kind::GoCache => None,
        };
        let mut launch = Launch { folder: Some(entry.folder.clone()), ..plain.clone() };
        launch.command.splice(1..1, flag.map(OsString::from));
        let copy = |scratch: &Scratch| {
            let mut files = WalkDir::new(&entry.folder).into_iter().flatten().filter(|file| file.file_type().is_file());
            files.try_for_each(|file| {
                scratch.put(file.relative_path(), File::open(file.path()).cannot("read it", file.path())?)
            })
        };
        let outcome = compiler::run(runner, &launch, &sources.files, (kind == Kind::GoCache).then_some(&copy))?;
        let read = listed_headers(&outcome).into_iter().filter(|header| !header.starts_with(folder));
        let headers = read.chain(entry.notes.headers.paths.iter().cloned()).collect();
        Ok(Some((outcome, headers)))
    }

    /// Lets `run` start from an archive of the JDK's classes, if one suits the sources and is at hand or worth making.
    pub fn start_sooner(
        &self,
        run: &mut Launch,
        sources: &Sources<'_>,
        (language, toolchain): (&Language, &Toolchain),
        outside: &Outside<'_>,
        runner: &mut Runner,
    ) {
        if !class_data::suits(sources, language) {
            return;
        }
        // An archive serves only the very build of the JVM that made it.
        let key = Cache::key(&("class data", language, toolchain.identity, toolchain.stamps, runner.sandbox().tier()));
        if self.made.is_under_way(key) {
            return;
        }
        let pays = || self.expects_runs(language, class_data::PAYS_FROM);
        let make = |key| {
            pays().then(|| class_data::make(language, toolchain, self.cache, runner))??.publish(self.cache, key).ok()
        };
        if let Some(entry) = self.made.get(key, || Entry::find(self.cache, key, outside).map_or_else(make, Some)) {
            class_data::apply(run, &entry.folder);
        }
    }

    /// It counts no further than `least`, since every Python build of a class asks.
    pub fn expects_runs(&self, language: &Language, least: usize) -> bool {
        let runs = self.expected_in(language).flat_map(|(_, cases)| 0..*cases);
        runs.take(least).count() == least
    }

    fn expected_in(&self, language: &Language) -> impl Iterator<Item = &(&'a Program, usize)> {
        self.expected.iter().filter(|(program, _)| language.is_source(program.name.as_ref().unwrap_or(&program.path)))
    }

    fn pays(&self, kind: Kind, language: &Language) -> bool {
        let users = self.expected_in(language).filter(|(program, _)| {
            text::read(&program.path).is_ok_and(|source| Kind::of(language, &source) == Some(kind))
        });
        users.take(kind.pays_from()).count() == kind.pays_from()
    }

    /// Nothing, if this toolchain cannot make it.
    fn make(&self, kind: Kind, language: &Language, toolchain: &Toolchain, runner: &mut Runner) -> Option<Draft> {
        let (source, flags) = match kind {
            Kind::Header => (format!("#include <{HEADER}>\n"), ["-c", "-x", "c++-header"].map(String::from).to_vec()),
            Kind::ClassData => (JAVA.to_owned(), vec![format!("-J-XX:ArchiveClassesAtExit={ARCHIVE}")]),
            Kind::GoCache => (GO.to_owned(), Vec::new()),
        };
        let sources = Sources::of_text(language, &source)?;
        let mut command =
            Words { sources: &sources, folder: Path::new(""), main_class: None, source: Some(&sources.main) }
                .fill(&language.build);
        command.splice(1..1, flags);
        let outcome = compiler::run(runner, &launch(language, toolchain, command), &sources.files, None)
            .ok()
            .filter(|outcome| outcome.usage.succeeded())?;
        let (scratch, mut draft) = (outcome.scratch.as_ref()?, Draft::new(self.cache).ok()?);
        draft.notes.headers.paths = listed_headers(&outcome);
        match kind {
            Kind::Header => {
                // The compiler looks for the precompiled file beside the header, and reads the header if it cannot use it.
                draft.add(Path::new(HEADER), format!("#include_next <{HEADER}>\n").as_bytes()).ok()?;
                draft.add(Path::new(&format!("{HEADER}.gch")), scratch.take(Path::new(super::command::PROGRAM))?)
            }
            Kind::ClassData => draft.add(Path::new(ARCHIVE), scratch.take(Path::new(ARCHIVE))?),
            Kind::GoCache => draft.take(&outcome, |name| name.starts_with(".cache/go-build")),
        }
        .ok()?;
        Some(draft)
    }
}
