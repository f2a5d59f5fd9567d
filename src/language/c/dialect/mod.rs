//! Makes GCC and Clang accept what Visual Studio courses teach. Every line of a source keeps its number.

use std::path::PathBuf;

use regex::{Captures, Regex};

use crate::files::text::pattern;
use crate::language::row::Language;
use crate::language::staged::{SUPPORT, Staging};
use crate::model::{Dialect, Habit};

/// The first is included before every source.
const HEADERS: [(&[&str], &str); 6] = [
    (&["msvc.h"], include_str!("msvc.h")),
    (&["msvc_scanf.h"], include_str!("msvc_scanf.h")),
    (&["conio.h", "Conio.h"], include_str!("conio.h")),
    (&["windows.h", "Windows.h", "WINDOWS.H"], include_str!("windows.h")),
    (&["stdafx.h", "StdAfx.h", "Stdafx.h", "pch.h", "framework.h", "targetver.h", "SDKDDKVer.h"], ""),
    (&["tchar.h", "process.h", "io.h", "crtdbg.h"], ""),
];

pub fn compiler_flags(language: &Language) -> Vec<String> {
    let folder = format!("{SUPPORT}/msvc");
    let flags = ["-idirafter".to_owned(), folder.clone(), "-include".to_owned(), format!("{folder}/msvc.h")];
    if language.dialect == Dialect::Msvc { flags.into() } else { Vec::new() }
}

/// Rewrites what no header can mend, and adds the headers.
pub fn install(sources: &mut Staging) {
    if sources.language.dialect != Dialect::Msvc || sources.has_own_build() {
        return;
    }
    let language = &Language::clone(&sources.language);
    let names: Vec<PathBuf> = sources.files.keys().filter(|name| language.uses(name)).cloned().collect();
    let drops_lines = names.iter().any(|name| flush().is_match(&sources.text(name)));
    let mut renames = String::new();
    for name in names {
        let text = translated(language, &sources.text(&name), drops_lines);
        // A program's own `itoa` is not ours.
        for (own, _) in language.parse(&text).definitions() {
            let mut ours = HEADERS.iter().flat_map(|(_, header)| header.lines());
            if ours.any(|line| line.starts_with("MSVC ") && line.contains(&format!(" {own}("))) {
                renames += &format!("#define {own} own_{own}\n");
            }
        }
        sources.set_text(&name, text);
    }
    for (names, header) in HEADERS {
        for name in names {
            let text = if *name == "msvc.h" { format!("{header}{renames}") } else { header.to_owned() };
            sources.add_support(&format!("msvc/{name}"), text);
        }
    }
}

fn flush() -> &'static Regex {
    pattern!(r"(std::|::)?\b(fflush|rewind)[ \t]*\([ \t]*stdin[ \t]*\)")
}

fn translated(language: &Language, source: &str, drops_lines: bool) -> String {
    let in_code = |text: &str, pattern: &Regex, replacement: &str| {
        if !pattern.is_match(text) {
            return text.to_owned();
        }
        let inert = language.parse(text).comments_and_literals();
        let replace = |found: &Captures<'_>| {
            let start = found.get(0).map_or(0, |whole| whole.start());
            let mut new = String::new();
            found.expand(if inert.iter().any(|range| range.contains(&start)) { "$0" } else { replacement }, &mut new);
            new
        };
        pattern.replace_all(text, replace).into_owned()
    };
    let console =
        pattern!(r#"(std::|::)?\bsystem[ \t]*\([ \t]*"(?i:\s*@?(pause|cls|color|title|chcp|mode))\b[^"\n]*"[ \t]*\)"#);
    let mut text = in_code(source, console, "msvc_nothing()");
    text = in_code(&text, flush(), "msvc_drop_line()");
    // A key that is waited for and thrown away is a pause, which no input provides for.
    text =
        in_code(&text, pattern!(r"(?m)(^[ \t]*|[;{}][ \t]*)_?getche?[ \t]*\([ \t]*\)[ \t]*;"), "${1}msvc_nothing();");
    text = in_code(&text, pattern!(r"\b([0-9]+|0[xX][0-9a-fA-F]+)([uU]?)[iI]64\b"), "${1}${2}LL");
    if drops_lines {
        // Otherwise `cin` would read ahead into a buffer of its own.
        text = in_code(&text, pattern!(r"\bsync_with_stdio[ \t]*\([ \t]*\w+[ \t]*\)"), "sync_with_stdio(true)");
    }
    let size = |found: &Captures<'_>| match found.get(2).map(|bits| bits.as_str()) {
        Some(bits) => format!("%{}{}{}", &found[1], if bits == "64" { "ll" } else { "" }, &found[3]),
        None => found[0].to_owned(),
    };
    text = pattern!(r"%%|%([-+ #0-9.*]*)I(64|32)([diouxX])").replace_all(&text, size).into_owned();
    let void_main = pattern!(r"\bvoid(\s+(?:__cdecl\s+|__attribute__\(\(weak\)\) )?)(?:_t)?main(\s*\()");
    let renamed = in_code(&text, void_main, "void${1}void_main$2");
    if renamed == text {
        return text;
    }
    // One that yields to a provided `main` needs nothing to call it.
    if renamed.contains("((weak)) void_main") {
        return renamed;
    }
    let words = language.parse(&renamed).words();
    let parameters = words.rsplit(|word| *word == "void_main").next().unwrap_or_default();
    let parameters = parameters.split(|word| *word == ")").next().unwrap_or_default();
    let list = if parameters.contains(&"const") { "(const char **)words" } else { "words" };
    let given = match parameters.iter().filter(|word| **word == ",").count() {
        0 => String::new(),
        1 => format!("count, {list}"),
        _ => format!("count, {list}, {list} + count + 1"),
    };
    format!(
        "{renamed}\nint main(int count, char **words) {{ (void)count; (void)words; void_main({given}); return 0; }}\n"
    )
}

/// Names what the compiler's `errors` refuse, if it is something that only Visual Studio has.
pub fn refused_feature(staging: &Staging, errors: &str, habit: Option<Habit>) -> Option<String> {
    if staging.language.dialect == Dialect::Msvc || staging.has_own_build() {
        return None;
    }
    let refused = pattern!(
        r"(?x)(?:error:|undefined\ reference)[^\n]*?(?:
                \b((?:[fs]?scanf|s?printf|gets|fopen|strcpy|strcat)_s|_?itoa|_?getch|__int64)\b
                | \b((?i:conio|windows|stdafx|pch|tchar)\.h)\b
                | main.\ must\ return)"
    );
    let found = refused.captures(errors)?;
    let name = found.get(1).or(found.get(2)).map_or("void main", |name| name.as_str());
    // The lack of a `main` that returns `int` may as well be one that returns `long`.
    (name != "void main" || habit == Some(Habit::VoidMain)).then(|| {
        format!("`{name}` needs Visual Studio; use standard C or C++, unless the problem sets `dialect = \"msvc\"`")
    })
}
