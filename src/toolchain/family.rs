//! What a table cannot say about a language: how its files refer to each other, and which of them starts the program.

use std::path::{Path, PathBuf};

use crate::files::paths;
use crate::files::text::pattern;
pub use crate::model::Family;
use crate::syntax::{Grammar, Import, has_main, imports};

impl Family {
    /// The files that the source `name` may be asking for, relative to the same folder as `name`.
    pub fn references(self, name: &Path, source: &str) -> Vec<PathBuf> {
        let files_of = |import: Import| match import {
            Import::File(file) if self == Self::C => vec![file],
            Import::File(file) => ["", ".js", "/index.js"].map(|ending| format!("{file}{ending}")).into(),
            Import::Header(_) => Vec::new(),
            Import::Module(module) => {
                let parts: Vec<&str> = module.split('.').filter(|part| !part.is_empty()).collect();
                let stems = (1..=parts.len()).map(|count| parts[..count].join("/"));
                stems.flat_map(|stem| [format!("{stem}.py"), format!("{stem}/__init__.py")]).collect()
            }
        };
        let wanted: Vec<String> = match self {
            Self::Rust => rust_modules(name, source),
            Self::Ruby => ruby_files(source),
            // Most sources include only the standard headers, which a plain search tells far sooner than a parse.
            Self::C if !source.lines().any(|line| line.contains("include") && line.contains('"')) => Vec::new(),
            _ => self.grammar().into_iter().flat_map(|grammar| imports(grammar, source)).flat_map(files_of).collect(),
        };
        let folder = name.parent().unwrap_or(Path::new(""));
        let mut files: Vec<PathBuf> = wanted.iter().map(|file| paths::tidy(&folder.join(file))).collect();
        if self == Self::Python {
            files.extend(wanted.iter().map(PathBuf::from));
        }
        files.sort();
        files.dedup();
        files
    }

    pub fn grammar(self) -> Option<Grammar> {
        match self {
            Self::C => Some(Grammar::Cpp),
            Self::Java => Some(Grammar::Java),
            Self::Python => Some(Grammar::Python),
            Self::Javascript => Some(Grammar::JavaScript),
            Self::Rust | Self::Kotlin | Self::Go | Self::Csharp | Self::Ruby | Self::Executable | Self::Other => None,
        }
    }

    /// Whether a source can use what another defines without naming that file.
    pub fn links_by_name(self) -> bool {
        matches!(self, Self::C | Self::Java | Self::Kotlin | Self::Go)
    }

    /// The smallest program there is.
    pub fn empty_program(self) -> Option<&'static str> {
        match self {
            Self::C => Some("int main(void) { return 0; }\n"),
            Self::Rust => Some("fn main() {}\n"),
            Self::Java => Some("public class Main { public static void main(String[] args) {} }\n"),
            Self::Kotlin => Some("fun main(args: Array<String>) {}\n"),
            Self::Go => Some("package main\n\nfunc main() {}\n"),
            Self::Csharp => Some("class Program { static void Main() {} }\n"),
            Self::Python | Self::Javascript | Self::Ruby => Some("\n"),
            Self::Executable | Self::Other => None,
        }
    }

    /// Whether a source holds an entry point. Scripts can start anywhere.
    pub fn starts(self, source: &str) -> Option<bool> {
        let keyword = match self {
            Self::C => None,
            Self::Rust => Some("fn"),
            Self::Java => Some("void"),
            Self::Kotlin => Some("fun"),
            Self::Go => Some("func"),
            Self::Csharp => return Some(super::csharp::main_class(source).is_some()),
            Self::Python | Self::Javascript | Self::Ruby | Self::Executable | Self::Other => return None,
        };
        Some(has_main(self.grammar(), source, keyword))
    }
}

fn rust_modules(name: &Path, source: &str) -> Vec<String> {
    // Nearly every source has none, and a plain search is far cheaper than compiling the pattern.
    if !["mod ", "include!", "#[path"].iter().any(|word| source.contains(word)) {
        return Vec::new();
    }
    let own = paths::stem(name);
    let found = pattern!(r#"\bmod\s+(\w+)\s*;|(?:include!\s*\(|#\[path\s*=)\s*"([^"\n]+)""#).captures_iter(source);
    let files = found.flat_map(|found| match found.get(1).map(|module| module.as_str()) {
        Some(module) => [format!("{module}.rs"), format!("{module}/mod.rs")]
            .into_iter()
            .flat_map(|file| [format!("{own}/{file}"), file])
            .collect(),
        None => vec![found[2].to_owned()],
    });
    files.collect()
}

fn ruby_files(source: &str) -> Vec<String> {
    let required = pattern!(r#"(?m)^[^#\n]*?\b(?:require_relative|require|load)\b[ (]*["']([^"'\n]+?)(?:\.rb)?["']"#);
    required.captures_iter(source).map(|found| format!("{}.rb", &found[1])).collect()
}
