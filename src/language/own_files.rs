//! The files of a build that its author wrote, under the names that compilers and runtimes give them.

use std::path::PathBuf;

use crate::files::text::pattern;
use crate::model::Place;

/// Where a report's paths lead into a runtime or a library, whose files may share a name with the program's.
const NOT_OWN: [&str; 8] =
    ["/usr/", "/rustc/", "/lib/python", "-packages/", "node:", "node_modules/", "libsanitizer/", "/.ojgrade/"];

/// Each file's name in the build, the name that its author knows it by, and its number of lines.
#[derive(Clone, Debug, Default)]
pub struct OwnFiles(pub(super) Vec<(PathBuf, String, usize)>);

impl OwnFiles {
    /// The author's name for the file that `text` ends in, whether by a whole path or by its last name.
    pub fn name_of(&self, text: &str) -> Option<&str> {
        let ends_in = |name: &str| {
            text.strip_suffix(name)
                .is_some_and(|before| before.is_empty() || before.ends_with(['/', '(', ' ', '\t', '"']))
        };
        let named =
            self.0.iter().filter_map(|(name, known, _)| Some((name.to_str()?, name.file_name()?.to_str()?, known)));
        let alike = named.filter(|(_, last, _)| ends_in(last) && !NOT_OWN.iter().any(|mark| text.contains(mark)));
        alike.max_by_key(|(name, ..)| (ends_in(name), name.len())).map(|(.., known)| known.as_str())
    }

    /// The place that one line of a trace or of a compiler's report names, in whichever runtime's form.
    pub fn place_in(&self, line: &str) -> Option<Place> {
        // The JVM's own frames start with their module and a slash.
        let is_the_jvms = pattern!(r"^\tat (?:java|jdk|kotlin)\.").is_match(line);
        let mut places = pattern!(r#"\.\w+(:|", line |\()(\d+)"#).captures_iter(line).filter(|_| !is_the_jvms);
        places.find_map(|found| {
            let (file, line) = (self.name_of(&line[..found.get(1)?.start()])?, found[2].parse().ok()?);
            // A program can forge a trace, and pass a hidden case's value off as a line.
            self.0
                .iter()
                .any(|(_, known, lines)| known == file && line <= *lines)
                .then(|| Place { file: file.to_owned(), line })
        })
    }

    /// Their names in the build, without their folders.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.iter().filter_map(|(name, ..)| name.file_name()?.to_str())
    }

    /// The first place in a trace.
    pub fn first_in(&self, trace: &str) -> Option<Place> {
        trace.lines().find_map(|line| self.place_in(line))
    }

    #[cfg(test)]
    pub fn named(name: &str) -> Self {
        Self(vec![(name.into(), name.to_owned(), 99)])
    }
}
