//! The headers that a source includes: where they lie, how the compiler finds them, and the one that is precompiled.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use tree_sitter::Node;

use super::reader::CPP;
use crate::files::{paths, text, walk};
use crate::language::row::Language;
use crate::language::rules::Pool;
use crate::language::staged::{PROGRAM, Staging};
use crate::language::warm::{Pays, Prelude, left_by};
use crate::model::Neighbours;
use crate::sandbox::Launch;
use crate::syntax::{Import, ImportForm, Source};

const HEADER_FOLDERS: [&str; 4] = ["include", "includes", "inc", "headers"];

const ALL: &str = "bits/stdc++.h";

pub const INCLUDES: ImportForm =
    ImportForm { grammar: CPP.grammar, sign: "include", brackets: ("/*", "*/"), read: included };

pub static PRECOMPILED: Prelude = Prelude {
    name: ALL,
    pays: Pays::FromPrograms(8),
    make: |language, bench| {
        let built = bench.build(language, &format!("#include <{ALL}>\n"), &["-c", "-x", "c++-header"])?;
        // The compiler looks for the precompiled file beside the header, and reads the header if it cannot use it.
        bench.keep(Path::new(ALL), &mut format!("#include_next <{ALL}>\n").as_bytes())?;
        bench.keep(Path::new(&format!("{ALL}.gch")), &mut left_by(&built, PROGRAM)?)
    },
    apply: Some(|build, staging, folder| {
        // It has read the system's headers, and not those of the program's that would hide them.
        let searches_own =
            build.command.iter().any(|word| word == "-I.") || build.environment.iter().any(|(name, _)| name == "CPATH");
        build.command.insert(1, format!("-I{}", folder.display()).into());
        !searches_own || staging.files.keys().filter(|name| !name.starts_with(crate::language::SUPPORT)).count() == 1
    }),
};

/// Anything before the header, even a `#define`, could change what it means.
pub fn can_be_precompiled(language: &Language, source: &str) -> bool {
    // A solution for LeetCode gets the header only when it is staged.
    let Some(at) = source.find(ALL) else { return !source.contains('#') && source.contains("class Solution") };
    let start = source[at..].find('\n').map_or(source, |length| &source[..=at + length]);
    language.parse(start).words().concat().starts_with(&format!("#include<{ALL}>"))
}

/// Read from the directive's own token, because the grammar allows none in places where C does, such as an initialiser.
fn included(source: &Source<'_>, node: Node<'_>) -> Vec<Import> {
    let read = || {
        let directive = source.text.get(node.start_byte()..).filter(|_| node.child_count() == 0)?;
        let operand = directive.strip_prefix('#')?.lines().next()?.trim_start().strip_prefix("include")?.trim_start();
        Some(match operand.strip_prefix('"') {
            Some(quoted) => Import::File(quoted.split_once('"')?.0.to_owned()),
            None => Import::Header(operand.strip_prefix('<')?.split_once('>')?.0.to_owned()),
        })
    };
    Vec::from_iter(read())
}

/// The source without what stands under an `#if` or an `#ifdef`.
pub fn unconditional(source: &str) -> String {
    let mut conditions: Vec<bool> = Vec::new();
    let is_sure = |line: &&str| {
        match line.trim_start().strip_prefix('#').map(str::trim_start) {
            Some(directive) if directive.starts_with("if") => conditions.push(!directive.starts_with("ifndef")),
            Some(directive) if directive.starts_with("endif") => drop(conditions.pop()),
            _ => return !conditions.contains(&true),
        }
        false
    };
    source.split_inclusive('\n').filter(is_sure).collect()
}

/// Whether the compiler finds a header in the system's folders, or in one that its command names.
pub fn is_installed(header: &Path, commands: &Language) -> bool {
    let words = commands.build.iter().chain(commands.environment.values()).flat_map(|word| word.split([' ', ':']));
    let named = words.map(|word| word.trim_start_matches("-I")).filter(|word| word.starts_with('/'));
    named.chain(["/usr/include", "/usr/local/include"]).any(|folder| Path::new(folder).join(header).is_file())
}

/// A header's definitions are in the source of the same name, unless that is a program of its own.
pub fn wanted(staging: &Staging, name: &Path, Pool { program, get }: Pool<'_>) -> Vec<PathBuf> {
    let language = &staging.language;
    let mut wanted = language.references(name, &staging.text(name));
    // What is not beside its includer is looked for at the top, which the compiler searches.
    let folder = name.parent().filter(|folder| !folder.as_os_str().is_empty());
    let absent = wanted.iter().filter(|file| folder.is_some() && get(file).is_none());
    wanted.extend(Vec::from_iter(absent.filter_map(|file| Some(file.strip_prefix(folder?).ok()?.to_owned()))));
    let mut twins = wanted.clone();
    let known = match &program.neighbours {
        Neighbours::Only(files) => files.iter().map(|file| file.name.clone()).collect(),
        Neighbours::Nearby => headers_near(&program.path),
    };
    if known.iter().any(|file| !language.is_source(file) && language.uses(file)) {
        for header in elsewhere(staging, name, |header| get(header).is_some()) {
            let Some((_, file)) = locate(&header, name, known.iter()) else { continue };
            wanted.push(file.clone());
            twins.extend(file.file_name().map(|twin| staging.main.with_file_name(twin)));
        }
    }
    let starts = |path: &Path| text::read(path).is_ok_and(|source| language.starts(&source) == Some(true));
    let twins = twins.iter().flat_map(|header| language.extensions.iter().map(|ending| header.with_extension(ending)));
    wanted.extend(twins.filter(|twin| get(twin).is_some_and(|file| !starts(&file.path))));
    wanted
}

/// The headers that the source `name` includes and that lie neither beside it nor at the top.
fn elsewhere(staging: &Staging, name: &Path, exists: impl Fn(&Path) -> bool) -> Vec<Import> {
    let mut headers = INCLUDES.find(&staging.text(name));
    headers.retain(|header| {
        let is_beside = matches!(header, Import::File(_)) && exists(&paths::tidy(&name.with_file_name(header.name())));
        !is_beside && !exists(Path::new(header.name()))
    });
    headers
}

/// Makes the compiler search the program's own folders for headers, after those that its command names.
///
/// A folder serves `#include <…>` only if a source needs that. Otherwise a student's `time.h` would take the place of
/// the system's, even inside the system's own headers.
pub fn search(build: &mut Launch, staging: &Staging) {
    let (language, files) = (&staging.language, &staging.files);
    let nested = || files.keys().filter(|name| !language.is_source(name) && name.iter().count() > 1);
    let folders_of = |name: &'_ PathBuf| {
        let headers = elsewhere(staging, name, |header| files.contains_key(header));
        Vec::from_iter(headers.iter().filter_map(|header| Some(locate(header, name, nested())?.0)))
    };
    let mut folders: BTreeSet<PathBuf> =
        files.keys().filter(|_| nested().next().is_some()).flat_map(folders_of).collect();
    let needs_angles = |folder: &Path| {
        let is_meant = |header: &str| {
            let file = folder.join(header);
            let is_the_systems = || folder.as_os_str().is_empty() && Path::new("/usr/include").join(header).is_file();
            files.contains_key(&file) && (staging.is_teachers(&file) || !is_the_systems())
        };
        let code = files.iter().filter(|(name, _)| files.len() > 1 && language.uses(name));
        code.flat_map(|(_, file)| INCLUDES.find(&file.text()))
            .any(|header| matches!(&header, Import::Header(name) if is_meant(name)))
    };
    if !language.has_users_build && !staging.has_own_build() {
        let top = build.command.iter_mut().find(|word| *word == "-I.").filter(|_| !needs_angles(Path::new("")));
        top.into_iter().for_each(|word| *word = "-iquote.".into());
        let quoted = folders.extract_if(.., |folder| !needs_angles(folder));
        build.command.extend(quoted.flat_map(|folder| ["-iquote".into(), folder.into()]));
    }
    if !folders.is_empty() {
        let given = build.environment.extract_if(.., |(name, _)| name == "CPATH").next();
        let all = given.iter().flat_map(|(_, value)| std::env::split_paths(value)).chain(folders.iter().cloned());
        build.environment.extend(std::env::join_paths(all).map(|value| ("CPATH".into(), value)));
    }
}

/// The folder to search and the file among `names` that `header` means: the nearest to its `includer`.
///
/// What may be the system's header, such as `<list.h>` or `"math.h"`, is the program's only in a folder for headers.
fn locate<'n>(
    header: &Import,
    includer: &Path,
    names: impl Iterator<Item = &'n PathBuf>,
) -> Option<(PathBuf, &'n PathBuf)> {
    let wanted = Path::new(header.name());
    let found = names.filter(|name| name.ends_with(wanted)).filter_map(|name| {
        let folder = name.ancestors().nth(wanted.iter().count())?;
        let is_for_headers = HEADER_FOLDERS.contains(&paths::file_name(folder).to_lowercase().as_str());
        let is_system = matches!(header, Import::Header(_)) || Path::new("/usr/include").join(wanted).is_file();
        (is_for_headers || !is_system).then_some((paths::shared_depth(name, includer), is_for_headers, folder, name))
    });
    let best = found.min_by_key(|&(depth, is_for_headers, folder, _)| (Reverse((depth, is_for_headers)), folder));
    best.map(|(.., folder, name)| (folder.to_owned(), name))
}

/// The files in the folders for headers beside a source or beside its `src`, named from the source's folder.
fn headers_near(source: &Path) -> Vec<PathBuf> {
    let own = paths::folder_of(source);
    // Above any other folder there may be a whole installation's headers, as in a home folder.
    let is_in_project = ["src", "source", "sources"].iter().any(|name| paths::absolute(own).ends_with(name));
    let places = [""].into_iter().chain(is_in_project.then_some(".."));
    let folders = places.flat_map(|up| HEADER_FOLDERS.map(|name| own.join(up).join(name)));
    let files = folders.flat_map(|folder| walk::files(&folder, None).unwrap_or_default());
    files.map(|path| paths::below(&path, own).to_owned()).collect()
}
