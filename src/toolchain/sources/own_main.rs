//! Keeps a `main` that the student left from clashing with the provided one. Every line keeps its number.

use std::path::Path;

use super::Sources;
use crate::files::text::pattern;
use crate::toolchain::family::Family;

impl Sources<'_> {
    /// A problem's own build may also make the student's program, which needs its `main`.
    fn is_linked_with_tests(&self, name: &Path) -> bool {
        let Some(build) = self.project.as_ref().and_then(|project| project.build.as_ref()) else { return true };
        let has_framework = || {
            let framework = pattern!(r#"#\s*include\s*["<].*\b(gtest|gmock|catch2?|doctest)\b"#);
            self.teachers.iter().any(|file| framework.is_match(&self.text(file)))
        };
        // Under an `#if`, the build has its own way to leave it out.
        let is_tested = || {
            let source = self.text(name);
            !source.contains("#if") && !self.provided.used_of(&self.language, &source).is_empty()
        };
        build.iter().any(|word| pattern!("gtest_main|gmock_main|Catch2Main").is_match(word))
            || (has_framework() && is_tested())
    }

    pub(super) fn disable_own_mains(&mut self) {
        let included = self.referenced();
        let own: Vec<_> = self
            .files
            .keys()
            .filter(|name| self.language.uses(name) && !self.teachers.contains(*name))
            .cloned()
            .collect();
        for (index, name) in own.into_iter().enumerate() {
            let renamed = format!("unused_main_{index}");
            let (keyword, replacement) = match self.language.family {
                // A weak one yields to the provided one, and keeps the right to fall off its end, which -Werror would miss.
                Family::C if self.provided.entry.is_some() && !included.contains(&name) => {
                    (None, "__attribute__((weak)) main")
                }
                // Without a provided one, a framework's library has it, and a linker would not look there.
                Family::C if self.is_linked_with_tests(&name) => (None, renamed.as_str()),
                Family::Go if self.provided.entry.is_some() => (Some("func"), "_"),
                Family::Kotlin if self.provided.entry.is_some() => (Some("fun"), renamed.as_str()),
                _ => continue,
            };
            let mut text = self.text(&name).into_owned();
            let (mut places, mut depth) = (Vec::new(), 0_usize);
            for (start, code) in self.language.parse(&text).code() {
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
                places.into_iter().rev().for_each(|at| text.replace_range(at..at + "main".len(), replacement));
                self.files.insert(name, text.into_bytes());
            }
        }
    }
}
