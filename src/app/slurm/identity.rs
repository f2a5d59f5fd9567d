//! One hash of all that decides a command's results, so that shards of other files or flags are never taken for its own.

use std::collections::BTreeSet;
use std::ffi::OsString;

use crate::app::workspace::Workspace;
use crate::files::cache::Cache;
use crate::files::text;
use crate::model::{Assembly, Content, Digest, Problem, Program, Submission, ValidatorKind};
use crate::prepare::PreparedCase;
use crate::staging::{provided_hash, stage};

pub fn of(arguments: &[OsString], workspace: &Workspace, submissions: &[Submission]) -> Digest {
    let (problems, languages) = (&workspace.discovery.problems, &workspace.config.languages);
    // The debug form has every setting, also those added later. Archives are unpacked elsewhere each time.
    let settings =
        Digest::of(workspace.unpacker.rename(&format!("{:?}", (problems, submissions, languages))).as_bytes());
    let staged =
        |program: &Program, assembly: &Assembly| Some(stage(program, assembly, languages).ok()?.digest_of(|_| true));
    let of_problem = |problem: &Problem| {
        let own = problem.programs().into_iter();
        let mut contents =
            Vec::from_iter(own.map(|(program, assembly)| staged(program, assembly.unwrap_or(&Assembly::default()))));
        contents.push(provided_hash(problem));
        for validator in &problem.tools.validators {
            if let ValidatorKind::Grammar(path, _) = &validator.kind {
                contents.push(text::hash_of(path, Content::Bytes).ok());
            }
        }
        let of_case = |case| {
            (
                PreparedCase::survey(problem, case).fingerprint(problem, case, None).key(),
                case.particulars().recipe.as_ref().map(|recipe| recipe.digest()),
            )
        };
        Digest::of_value(&(contents, Vec::from_iter(problem.cases_to_prepare().map(of_case))))
    };
    let judged = BTreeSet::from_iter(submissions.iter().map(|submission| submission.problem));
    let works =
        submissions.iter().map(|submission| staged(submission.work.program()?, &problems[submission.problem].assembly));
    Cache::key(&(
        arguments,
        settings,
        Vec::from_iter(works),
        Vec::from_iter(judged.into_iter().map(|index| of_problem(&problems[index]))),
    ))
}
