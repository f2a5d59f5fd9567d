//! One hash of all that a problem is: its settings, its cases and its own programs.

use super::workspace::Workspace;
use crate::files::text;
use crate::model::{Assembly, Content, Digest, Problem, Program, ValidatorKind};
use crate::prepare::PreparedCase;
use crate::staging::{provided_hash, stage};

pub fn of_program(workspace: &Workspace, program: &Program, assembly: &Assembly) -> Option<Digest> {
    Some(stage(program, assembly, &workspace.config.languages).ok()?.digest_of(|_| true))
}

pub fn of_problem(workspace: &Workspace, problem: &Problem) -> Digest {
    // The debug form has every setting, also those added later. Archives are unpacked elsewhere each time.
    let settings = workspace.unpacker.rename(&format!("{:?}", (problem, &workspace.config.languages)));
    let own = problem.programs().into_iter();
    let mut contents = Vec::from_iter(
        own.map(|(program, assembly)| of_program(workspace, program, assembly.unwrap_or(&Assembly::default()))),
    );
    contents.push(provided_hash(problem));
    for validator in &problem.tools.validators {
        if let ValidatorKind::Grammar(path, _) = &validator.kind {
            contents.push(text::hash_of(path, Content::Bytes).ok());
        }
    }
    let of_case = |case| {
        let fingerprint = PreparedCase::survey(problem, case).fingerprint(problem, case, None).key();
        (fingerprint, case.particulars().recipe.as_ref().map(|recipe| recipe.digest()))
    };
    Digest::of_value(&(settings, contents, Vec::from_iter(problem.cases.iter().chain(&problem.set_aside).map(of_case))))
}
