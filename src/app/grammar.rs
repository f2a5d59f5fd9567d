//! `ojgrade grammar`.

use super::workspace::ProblemOptions;
use crate::analyse::Standing;
use crate::discover::Beside;
use crate::files::archive::Unpacker;
use crate::model::{Error, Result, listed};
use crate::report::{self, style};
use crate::stress::Examples;

pub fn grammar(options: &ProblemOptions, unpacker: &Unpacker) -> Result<Standing> {
    let workspace = options.open(unpacker, Beside::Ignored, None)?;
    let problems: Vec<_> = workspace.discovery.problems.iter().filter(|problem| !problem.cases.is_empty()).collect();
    let [problem] = problems[..] else {
        let names = listed(problems.iter().map(|problem| &problem.name), 10);
        return Err(Error::at(&workspace.root, format!("has several problems: {names}")).fix("choose one with -p"));
    };
    let Some(shape) = Examples::of(problem).and_then(|examples| examples.shape) else {
        style::note(format!(
            "no one shape fits the inputs of {}; searches will change its cases a little instead",
            problem.name
        ));
        return Ok(Standing::No);
    };
    let heading = "# Inferred from the cases. Correct it, save it, and name it as `grammar` in problem.toml.";
    report::print(|out| write!(out, "{heading}\n{}", shape.source)).map(|()| Standing::Yes)
}
