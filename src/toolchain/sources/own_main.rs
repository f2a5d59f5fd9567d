//! Keeps a `main` that the student left from clashing with the provided one. Every line keeps its number.

use super::Sources;
use crate::files::text::pattern;
use crate::toolchain::family::Family;

impl Sources<'_> {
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
                Family::C if self.project.as_ref().is_none_or(|project| project.build.is_none()) => {
                    (None, renamed.as_str())
                }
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
