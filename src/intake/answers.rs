//! A student's files for a problem that takes answers in place of a program.

use super::file_kind::FileKind;
use super::student_files::StudentFiles;
use crate::discover::Match;
use crate::files::paths;
use crate::model::{NamedFile, Problem, ProgramKind, listed};

impl StudentFiles<'_> {
    /// At least one file. Else why the teacher has to look, else nothing: nothing was handed in.
    pub fn answers(&self, index: usize) -> Result<Vec<NamedFile>, Option<String>> {
        let problems = &self.request.discovery.problems;
        // The files are named after cases, so only a folder or an archive tells the problem.
        let owner = |file: &NamedFile| match self.problem_of(paths::folder_of(&file.name)) {
            Match::Nothing if problems.len() == 1 => Match::Problem(index),
            owner => owner,
        };
        let usable =
            self.files.iter().filter(|(kind, _)| *kind != FileKind::Generated).map(|(_, file)| (*file).clone());
        let usable: Vec<NamedFile> = usable
            .filter(|file| [Match::Problem(index), Match::Nothing, Match::Ambiguous].contains(&owner(file)))
            .collect();
        let cases = || problems[index].cases.iter().chain(&problems[index].set_aside);
        let mut answers: Vec<NamedFile> =
            cases().flat_map(|case| case.particulars().answer_names.among(&usable)).cloned().collect();
        answers.sort();
        answers.dedup();

        let names = |files: &[&NamedFile]| listed(files.iter().map(|file| file.name.display()), 6);
        let takes_answers = |problem: &&Problem| problem.assembly.kind == ProgramKind::Answers;
        let is_its = |file: &&NamedFile| owner(file) == Match::Problem(index);
        let (its, strays): (Vec<_>, Vec<_>) =
            (usable.iter().filter(is_its).collect(), answers.iter().filter(|file| !is_its(file)).collect());
        let broken = self.upload.broken.first().map(|(name, reason)| format!("{} {reason}", self.shown(name)));
        if let Some(reason) = broken.or_else(|| self.upload.left_out.clone()) {
            Err(Some(reason))
        } else if !strays.is_empty() && problems.iter().filter(takes_answers).count() > 1 {
            Err(Some(format!("no folder tells which problem these answer: {}", names(&strays))))
        } else if answers.is_empty() {
            let usual = cases().find_map(|case| case.particulars().answer_names.names.first());
            let misnamed =
                |usual| format!("no file is named after a case, as {usual} is; there is only {}", names(&its));
            Err(usual.filter(|_| !its.is_empty()).map(misnamed))
        } else {
            Ok(answers)
        }
    }
}
