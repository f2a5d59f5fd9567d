//! One hash of all that decides a command's results, so that shards of other files or flags are never taken for its own.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::Path;

use crate::app::workspace::Workspace;
use crate::files::cache::Cache;
use crate::files::text;
use crate::model::{Assembly, Content, Digest, Problem, Program, Submission, ValidatorKind};
use crate::prepare::PreparedCase;
use crate::toolchain::{Sources, provided_hash};

pub fn of(arguments: &[OsString], workspace: &Workspace, submissions: &[Submission]) -> Digest {
    let (problems, languages) = (&workspace.discovery.problems, &workspace.config.languages);
    // The debug form has every setting, also those added later. Archives are unpacked elsewhere each time.
    let describe =
        |value: &dyn std::fmt::Debug| Digest::of(workspace.unpacker.rename(&format!("{value:?}")).as_bytes());
    let settings: Vec<Digest> = (problems.iter().map(|problem| describe(problem)))
        .chain(submissions.iter().map(|submission| describe(submission)))
        .chain([describe(languages)])
        .collect();

    let source = |program: &Program, assembly: &Assembly| {
        Sources::gather(program, assembly, languages).ok().map(|sources| sources.digest())
    };
    let mut contents: Vec<Option<Digest>> = Vec::new();
    for submission in submissions {
        contents
            .extend(submission.work.program().map(|program| source(program, &problems[submission.problem].assembly)));
    }
    for index in submissions.iter().map(|submission| submission.problem).collect::<BTreeSet<_>>() {
        let problem = &problems[index];
        let solvers = problem.solvers.iter().map(|solver| &solver.program).chain(&problem.reference);
        contents.extend(solvers.map(|program| source(program, &problem.assembly)));
        let mut generators: Vec<&Program> = problem
            .cases_to_prepare()
            .filter_map(|case| Some(&case.particulars().recipe.as_ref()?.generator))
            .collect();
        generators.dedup();
        contents.extend(problem.tool_programs().chain(generators).map(|program| source(program, &Assembly::default())));
        let mut answerers: Vec<&Program> = problem.cases_to_prepare().filter_map(|case| case.answerer()).collect();
        answerers.dedup();
        contents.extend(answerers.into_iter().map(|program| source(program, &problem.assembly)));
        let recipes = problem.cases_to_prepare().filter_map(|case| case.particulars().recipe.as_ref());
        contents.extend(recipes.map(|recipe| Some(recipe.digest())));
        contents.push(provided_hash(problem));
        contents.extend(grammars(problem).map(content));
        let fingerprint = |case| PreparedCase::survey(problem, case).fingerprint(problem, case, None).key();
        contents.extend(problem.cases_to_prepare().map(fingerprint).map(Some));
    }
    Cache::key(&(arguments, settings, contents))
}

fn grammars(problem: &Problem) -> impl Iterator<Item = &Path> {
    problem.tools.validators.iter().filter_map(|validator| match &validator.kind {
        ValidatorKind::Grammar(path, _) => Some(path.as_path()),
        _ => None,
    })
}

/// A file that cannot be read is for the tasks to report.
fn content(path: &Path) -> Option<Digest> {
    text::hash_of(path, Content::Bytes).ok()
}
