//! C#, on Mono. No file names another, so a source is found by the types that it declares.

use std::path::{Path, PathBuf};

use super::own_files::OwnFiles;
use super::row::{Language, Linking};
use super::rules::{Rules, Thrown};
use super::staged::Staging;
use super::tool::{Ask, Tool, Toolchain};
use crate::files::paths;
use crate::files::text::pattern;
use crate::model::{BuildError, ProgramKind};
use crate::sandbox::Launch;
use crate::syntax::{Definition, Source};

const TYPE_KEYWORDS: [&str; 4] = ["class", "struct", "interface", "enum"];

const ROWS: &str = r#"
[csharp]
extensions = ["cs"]
last_resort = ["cs"]
family = "csharp"
build = [
    "mcs", "-optimize+", "-debug", "-unsafe", "-langversion:latest", "-codepage:utf8", "-define:ONLINE_JUDGE",
    "-r:System.Numerics", "-out:program.exe", "{sources}",
]
run = ["mono", "--debug", "--gc-params=max-heap-size={memory_mib}m", "{folder}/program.exe"]
version = ["mono", "--version"]
environment = { MONO_DISABLE_SHARED_AREA = "1", MONO_DEBUG = "no-gdb-backtrace" }
extra_memory = "48MiB"
out_of_memory = ["System.OutOfMemoryException", "Garbage collector could not allocate", "\nOutOfMemoryException"]
crash = ["Unhandled Exception:", "FATAL UNHANDLED EXCEPTION"]
install = "Mono (apt install mono-mcs mono-runtime libmono-system-numerics4.0-cil)"
"#;

#[derive(Debug)]
pub struct CSharp;

impl Rules for CSharp {
    fn family(&self) -> &'static str {
        "csharp"
    }

    fn title(&self) -> &'static str {
        "C#"
    }

    fn rows(&self) -> &'static str {
        ROWS
    }

    fn linking(&self) -> Linking {
        Linking::ByClass
    }

    fn empty_program(&self) -> Option<&'static str> {
        Some("class Program { static void Main() {} }\n")
    }

    fn starts(&self, source: &str) -> Option<bool> {
        Some(main_class(source).is_some())
    }

    fn definitions(&self, language: &Language, source: &str) -> Vec<(String, Definition)> {
        let words = language.parse(source).words();
        let whole = declared(&words, true);
        let kind = |name| if whole.contains(&name) { Definition::Type } else { Definition::Part };
        let types = declared(&words, false).into_iter().map(|name| (name, kind(name)));
        types
            .chain(namespaces(&words).map(|name| (name, Definition::Namespace)))
            .map(|(name, kind)| (name.to_owned(), kind))
            .collect()
    }

    fn used_names<'a>(&self, language: &Language, source: &'a str) -> Vec<&'a str> {
        language.parse(source).words().into_iter().chain(interpolated_words(source)).collect()
    }

    fn takes_siblings(&self) -> bool {
        true
    }

    fn finish(&self, staging: &mut Staging) {
        if staging.kind == ProgramKind::Library && !staging.commands.build.is_empty() {
            staging.commands.build.push("-target:library".to_owned());
        }
    }

    fn add_libraries(&self, commands: &mut Language, libraries: &[PathBuf]) {
        let assemblies = Vec::from_iter(libraries.iter().filter(|file| paths::extension(file) == "dll"));
        if commands.build.first().is_some_and(|tool| tool == "mcs") {
            commands.build.extend(assemblies.iter().map(|file| format!("-r:{}", file.display())));
        }
        commands
            .extend_path("MONO_PATH", &Vec::from_iter(assemblies.iter().map(|file| paths::folder_of(file).to_owned())));
    }

    /// `/etc/mono` names the native libraries behind Mono's own classes.
    fn describe(&self, name: &str, found: &Path, _: Ask<'_>) -> Result<Option<Tool>, BuildError> {
        Ok((name == "mono").then(|| Tool { folders: vec!["/etc/mono".into()], ..Tool::at(found) }))
    }

    /// Tells the compiler which `Main` is meant, where there are several.
    fn tune(&self, build: &mut Launch, staging: &Staging, _: &Toolchain) {
        let starting = staging.compiled().into_iter().filter_map(|name| main_class(&staging.text(name))).count();
        let meant = main_class(&staging.text(&staging.main)).filter(|_| starting > 1 && !staging.has_own_build());
        build.command.extend(meant.map(|class| format!("-main:{class}").into()));
    }

    fn read_fault(&self, errors: &str, own: &OwnFiles) -> Option<Thrown> {
        let trace = errors.split_once("Unhandled Exception:\n")?.1;
        Some(Thrown::exception(trace.lines().next()?, Some(own.first_in(trace)?)))
    }
}

fn is_main(words: &[&str], at: usize) -> bool {
    let mut modifiers = words[..at].iter().rev().take_while(|word| ![";", "{", "}"].contains(word));
    words[at..].starts_with(&["Main", "("]) && modifiers.any(|word| *word == "static") && words[at - 1] != "."
}

/// The full name of the type that has `Main`.
fn main_class(source: &str) -> Option<String> {
    let words = Source::parse(None, source).words();
    let (mut scopes, mut opening) = (Vec::new(), None);
    for (at, word) in words.iter().enumerate() {
        match *word {
            "namespace" => opening = words[at + 1..].split(|word| *word == "{").next().map(<[&str]>::concat),
            "class" | "struct" if opening.is_none() => opening = words.get(at + 1).map(|&name| name.to_owned()),
            "{" => scopes.push(opening.take()),
            "}" => drop(scopes.pop()),
            _ if is_main(&words, at) => return Some(scopes.into_iter().flatten().collect::<Vec<_>>().join(".")),
            _ => {}
        }
    }
    None
}

/// The names by which other sources can use this one: of its types, delegates and extension methods. A partial type
/// is left out where `whole_only`, since the rest of it is still to be found.
fn declared<'a>(words: &[&'a str], whole_only: bool) -> Vec<&'a str> {
    let before_parameters = |at: usize| {
        let head = words[at..].split(|word| *word == "(").next()?;
        let generic = head.iter().rposition(|word| *word == "<").filter(|_| head.last() == Some(&">"));
        head[..generic.unwrap_or(head.len())].last().copied()
    };
    let name = |at: usize| match words[at..] {
        [keyword, name, ..] if TYPE_KEYWORDS.contains(&keyword) => {
            (!(whole_only && words[..at].ends_with(&["partial"]))).then_some(name)
        }
        ["delegate", next, ..] if !["(", "{"].contains(&next) => before_parameters(at),
        ["(", "this", next, ..] if !whole_only && next.starts_with(char::is_alphabetic) => {
            before_parameters(words[..at].iter().rposition(|word| *word == "static")?)
        }
        _ => None,
    };
    (0..words.len()).filter_map(name).filter(|name| name.starts_with(|c: char| c.is_alphabetic() || c == '_')).collect()
}

/// The last part of the name of each namespace that is declared.
fn namespaces<'a>(words: &[&'a str]) -> impl Iterator<Item = &'a str> {
    let declarations = words.split(|word| *word == "namespace").skip(1);
    declarations.filter_map(|rest| rest.iter().take_while(|word| !["{", ";"].contains(word)).last().copied())
}

/// The names that follow the start of a string such as `$"{Total(x)}"` on its line, since those may be code.
fn interpolated_words(source: &str) -> impl Iterator<Item = &str> {
    let strings = pattern!(r#"\$@?"[^\n]*"#).find_iter(source);
    strings.flat_map(|found| found.as_str().split(|c: char| !c.is_alphanumeric() && c != '_'))
}
