//! One student's work for a problem that is only marked by hand.

use super::file_kind::FileKind;
use super::student_files::StudentFiles;
use crate::discover::Match;
use crate::files::{paths, text};
use crate::model::{Content, NamedFile, SourceFile, Verdict, Work, listed};
use crate::staging::is_submitted;

impl<'a> StudentFiles<'a> {
    /// All that `submit` allows or, without it, all that goes by the problem's name. The files come with it.
    pub fn by_hand(&self, problem: usize) -> (Work, Vec<&'a NamedFile>) {
        let (discovery, languages) = (self.request.discovery, &self.request.config.languages);
        let submit = &discovery.problems[problem].assembly.submit;
        let is_work = |(kind, file): &&(FileKind, &NamedFile)| {
            *kind != FileKind::Generated && !self.upload.untouched.contains(&file.name)
        };
        let all = || self.files.iter().filter(is_work).map(|(_, file)| *file);
        let is_its = |file: &&NamedFile| match self.problem_of(&file.name) {
            Match::Problem(other) if other != problem && discovery.problems[other].is_marked_by_hand() => false,
            _ if !submit.is_empty() => is_submitted(submit, &file.name),
            found => found == Match::Problem(problem),
        };
        let files = Vec::from_iter(all().filter(is_its));
        let source = |file: &&NamedFile| {
            let (name, path) = (paths::readable(&file.name), paths::relative(&file.path));
            text::hash_of(&file.path, Content::Bytes).map(|hash| SourceFile { name, path, hash, own: true })
        };
        // A report under another name, or in an archive that cannot be read, must not pass for missing.
        let might_be_it = |file: &&NamedFile| match self.problem_of(&file.name) {
            Match::Problem(its) => its == problem,
            Match::FilteredOut => false,
            Match::Nothing | Match::Ambiguous => !languages.all().any(|language| language.uses(&file.name)),
        };
        let strays =
            all().filter(might_be_it).map(|file| &file.name).chain(self.upload.broken.iter().map(|(name, _)| name));
        let strays = listed(strays.map(|name| name.display()), 6);
        let work = match files.iter().map(source).collect::<Result<Vec<_>, _>>() {
            Ok(sources) if !sources.is_empty() => Work::Files(sources),
            Ok(_) if strays.is_empty() => {
                let doubt = self.upload.left_out.clone().or(self.upload.doubt.clone());
                Work::Settled(if doubt.is_some() { Verdict::Review } else { Verdict::Missing }, doubt)
            }
            Ok(_) => {
                let advice = "Widen `submit` in its problem.toml, or read the work and give `set_score`.";
                Work::Settled(
                    Verdict::Review,
                    Some(format!("no file is this problem's, but there is {strays}\n{advice}")),
                )
            }
            Err(error) => Work::Settled(Verdict::Review, Some(error.one_line())),
        };
        (work, files)
    }
}
