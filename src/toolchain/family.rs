//! What a table cannot say about a language: how its files refer to each other, and which of them starts the program.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::files::paths;
use crate::files::text::pattern;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Family {
    C,
    Rust,
    Java,
    Kotlin,
    Python,
    Javascript,
    Go,
    Executable,
    Other,
}

/// The first group of each match of a fixed pattern.
macro_rules! captured {
    ($pattern:literal, $text:expr) => {{ pattern!($pattern).captures_iter($text).filter_map(|found| Some(found.get(1)?.as_str())).collect::<Vec<&str>>() }};
}

impl Family {
    /// The files that the source `name` may be asking for, relative to the same folder as `name`.
    pub fn references(self, name: &Path, source: &str) -> Vec<PathBuf> {
        let folder = name.parent().unwrap_or(Path::new(""));
        // Nearly every source refers to nothing, and a plain search for the keyword is far cheaper than a pattern.
        let lines = |keywords: &[&str]| -> String {
            source
                .lines()
                .filter(|line| keywords.iter().any(|word| line.contains(word)))
                .flat_map(|line| [line, "\n"])
                .collect()
        };
        let with = |stems: Vec<&str>, endings: &[&str]| -> Vec<String> {
            stems.iter().flat_map(|stem| endings.iter().map(move |ending| format!("{stem}{ending}"))).collect()
        };
        let wanted = match self {
            Self::C => {
                let text = lines(&["include"]);
                with(captured!(r#"(?m)^\s*#\s*include\s*"([^"\n]+)""#, &text), &[""])
            }
            Self::Rust => {
                let (text, own) = (lines(&["mod ", "include!", "path"]), paths::stem(name));
                let mut files = with(captured!(r"\bmod\s+(\w+)\s*;", &text), &[".rs", "/mod.rs"]);
                files.extend(files.clone().iter().map(|file| format!("{own}/{file}")));
                files.extend(with(captured!(r#"(?:include!\s*\(|#\[path\s*=)\s*"([^"\n]+)""#, &text), &[""]));
                files
            }
            Self::Python => python_modules(&lines(&["import"])),
            Self::Javascript => {
                let text = lines(&["./"]);
                with(
                    captured!(r#"(?:require\s*\(|from|import\s*\(?)\s*['"](\.\.?/[^'"\n]+)['"]"#, &text),
                    &["", ".js", "/index.js"],
                )
            }
            Self::Java => with(
                super::lexer::words(source).into_iter().filter(|word| word.starts_with(char::is_uppercase)).collect(),
                &[".java"],
            ),
            Self::Kotlin | Self::Go | Self::Executable | Self::Other => Vec::new(),
        };
        let mut files: Vec<PathBuf> = wanted.iter().map(|file| paths::tidy(&folder.join(file))).collect();
        if self == Self::Python {
            files.extend(wanted.iter().map(PathBuf::from));
        }
        files.sort();
        files.dedup();
        files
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
            Self::Python | Self::Javascript => Some("\n"),
            Self::Executable | Self::Other => None,
        }
    }

    /// Whether a source holds an entry point. Scripts can start anywhere.
    pub fn starts(self, source: &str) -> Option<bool> {
        let code = || super::lexer::words(source);
        let before_main =
            |words: &[&str]| Some(code().windows(3).any(|w| words.contains(&w[0]) && w[1] == "main" && w[2] == "("));
        match self {
            Self::C => Some(code().windows(2).any(|w| w == ["main", "("])),
            Self::Rust => Some(!captured!(r"\bfn\s+(main)\s*\(", source).is_empty()),
            Self::Java => before_main(&["void"]),
            Self::Kotlin => before_main(&["fun"]),
            Self::Go => before_main(&["func"]),
            Self::Python | Self::Javascript | Self::Executable | Self::Other => None,
        }
    }
}

fn python_modules(imports: &str) -> Vec<String> {
    let mut files = Vec::new();
    for statement in captured!(r"(?m)(?:^|[;:])\s*((?:from|import)\s[^#;\n]*)", imports) {
        let words: Vec<&str> =
            statement.split([' ', '\t', '\r', ',', '(', ')']).filter(|word| !word.is_empty()).collect();
        let modules: Vec<String> = match words.as_slice() {
            ["from", package, _, names @ ..] => names.iter().map(|name| format!("{package}.{name}")).collect(),
            words => words.iter().skip(1).map(|&name| name.to_owned()).collect(),
        };
        for module in modules {
            let mut stem = String::new();
            for part in module.split('.').filter(|part| !part.is_empty()) {
                files.extend([format!("{stem}{part}.py"), format!("{stem}{part}/__init__.py")]);
                stem += &format!("{part}/");
            }
        }
    }
    files
}
