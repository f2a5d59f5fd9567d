//! Keeps a `main` that the student left from clashing with the provided one. Every line keeps its number.

use std::path::{Path, PathBuf};

use super::staged::{Owner, Staging};
use crate::files::text::pattern;
use crate::model::{Driver, Framework, ProgramKind};

/// `main` follows `keyword`, or else stands outside all braces. `replacement` gets each file and a name that is free.
pub fn rename(
    staging: &mut Staging,
    keyword: Option<&str>,
    replacement: impl Fn(&Staging, &Path, String) -> Option<String>,
) {
    let own = staging.files.iter().filter(|(name, file)| staging.language.uses(name) && file.owner != Owner::Teacher);
    let is_linked = staging.kind == ProgramKind::Standalone
        || matches!(staging.driver, Some(Driver::Tests { framework: Framework::GoogleTest | Framework::Catch2, .. }));
    let own: Vec<PathBuf> = own.map(|(name, _)| name.clone()).filter(|_| is_linked).collect();
    for (index, name) in own.iter().enumerate() {
        let Some(replacement) = replacement(staging, name, format!("unused_main_{index}")) else { continue };
        let mut text = staging.text(name).into_owned();
        let (mut places, mut depth) = (Vec::new(), 0_usize);
        for (start, code) in staging.language.parse(&text).code() {
            for found in pattern!(r"[{}]|\bmain\s*\(").find_iter(code) {
                let at = start + found.start();
                match found.as_str() {
                    "{" => depth += 1,
                    "}" => depth = depth.saturating_sub(1),
                    _ if keyword.map_or(depth == 0, |keyword| text[..at].trim_end().ends_with(keyword)) => {
                        places.push(at)
                    }
                    _ => {}
                }
            }
        }
        if !places.is_empty() {
            places.into_iter().rev().for_each(|at| text.replace_range(at..at + "main".len(), &replacement));
            staging.set_text(name, text);
        }
    }
}
