//! Where a language's `flags` go in its commands.

use super::Language;
use super::family::Family;
use crate::model::HomeFlags;

impl Language {
    /// With its flags in its commands, after the built-in ones and those of a package's own judge.
    pub(super) fn with_flags(mut self, home: [&HomeFlags; 2]) -> Self {
        let is_standard = |flag: &String| flag.starts_with("-std=");
        // The user's choice of a standard holds, even on a compiler that is too old to know the package's.
        let is_chosen = self.flags.iter().any(is_standard) || self.has_users_build;
        let home = home.into_iter().flat_map(|flags| flags.of(&self.id));
        self.flags.splice(..0, home.filter(|flag| !(is_chosen && is_standard(flag))).cloned());
        let flags = self.flags.clone();
        if let Some(main) = self.run.iter().position(|word| word == "{main}") {
            // An interpreter takes them. It gets them to check the syntax too, so that a bad one shows in the build.
            if main > 0 && self.build.first() == self.run.first() {
                self.build.splice(1..1, flags.clone());
            }
            let place = main.max(1);
            self.run.splice(place..place, flags);
        } else if !self.build.is_empty() {
            // rustc refuses a second edition.
            if flags.iter().any(|flag| flag.starts_with("--edition")) {
                self.build.retain(|word| !word.starts_with("--edition="));
            }
            // A linker wants libraries after the sources, and Go wants nothing after them.
            let sources = self.build.iter().position(|word| word == "{sources}").filter(|_| self.family == Family::Go);
            let place = sources.unwrap_or(self.build.len());
            self.build.splice(place..place, flags);
        }
        self
    }
}
