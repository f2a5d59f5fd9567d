//! The `[[override]]` that a `REVIEW` offers. It names a file only where something speaks for that file.

use super::student_files::StudentFiles;
use crate::discover::Match;
use crate::files::paths;
use crate::files::text::pattern;
use crate::model::{NamedFile, OVERRIDE_LEAD};

impl StudentFiles<'_> {
    /// `reason`, and how to choose among `files`, which are in their natural order.
    pub fn ask_among(&self, problem: usize, files: &[NamedFile], reason: String) -> String {
        match self.likeliest(problem, files) {
            Some(file) => self.ask_for(problem, file, reason),
            None if files.is_empty() => reason,
            None => format!(
                "{reason}\nTo judge one, give ojgrade.toml an [[override]] with the `student`, the `problem` and that `file`."
            ),
        }
    }

    /// `reason`, and the lines that have `file` judged.
    pub fn ask_for(&self, problem: usize, file: &NamedFile, reason: String) -> String {
        let quoted = |text: &str| toml::Value::from(text).to_string();
        let (student, problem) =
            (quoted(&self.upload.author.id), quoted(&self.request.discovery.problems[problem].name));
        let file = quoted(&paths::readable(&file.name));
        format!("{reason}\n{OVERRIDE_LEAD}\n[[override]]\nstudent = {student}\nproblem = {problem}\nfile = {file}")
    }

    /// The only file that is named after the problem, the last of its numbered versions, or the one with just its name.
    fn likeliest<'f>(&self, problem: usize, files: &'f [NamedFile]) -> Option<&'f NamedFile> {
        let (matcher, name) = (&self.request.discovery.matcher, &self.request.discovery.problems[problem].name);
        if let [only] = files
            && self.problem_of(&only.name) == Match::Problem(problem)
        {
            return Some(only);
        }
        let is_named = |file: &&NamedFile| match matcher.by_name(&file.name) {
            Match::Ambiguous => paths::readable(&file.name).to_lowercase().contains(&name.to_lowercase()),
            found => found == Match::Problem(problem),
        };
        let named: Vec<&NamedFile> = files.iter().filter(is_named).collect();
        let unnumbered = |file: &NamedFile| {
            pattern!(r"(?i)[ _-]*(?:v|version)?\(?\d+\)?").replace_all(&paths::readable(&file.name), "").into_owned()
        };
        if named.windows(2).all(|pair| unnumbered(pair[0]) == unnumbered(pair[1])) {
            return named.last().copied();
        }
        let is_exact =
            |file: &&NamedFile| matcher.named(&paths::stem(&file.name)).is_ok_and(|its| its == Some(problem));
        let mut exact = named.into_iter().filter(is_exact);
        exact.next().filter(|_| exact.next().is_none())
    }
}
