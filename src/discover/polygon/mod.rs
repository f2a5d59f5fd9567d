//! Polygon packages, both full and standard.

mod cases;
mod programs;
mod xml;

use self::cases::TESTSET;
use self::programs::Programs;
use super::folder::ProblemFolder;
use super::package::Manifest;
use crate::files::settings;
use crate::model::{PointScale, Problem, Result, Size};

pub fn load(source: &mut ProblemFolder<'_>, problem: &mut Problem) -> Result<()> {
    let manifest = Manifest::new(source, "problem.xml");
    let text = settings::read_bounded(&manifest.path)?;
    let document = xml::parse(&manifest, &text)?;
    let root = document.root_element();
    let lacks = |what: &str| manifest.error(format!("has no {what}")).fix("export the package from Polygon again");
    let judging = xml::first(root, "judging").ok_or_else(|| lacks("<judging>"))?;
    let testset = xml::all(judging, "testset").into_iter().find(|set| set.attribute("name") == Some(TESTSET));
    let testset = testset.ok_or_else(|| lacks("testset named `tests`"))?;
    if xml::number(&manifest, "run-count", xml::attribute(judging, "run-count"))?.is_some_and(|runs| runs > 1.0) {
        return Err(manifest.unsupported("a run-count above 1"));
    }

    let names = xml::all(root, "names/name");
    let name = names.iter().find(|name| name.attribute("language") == Some("english")).or(names.first());
    problem.names.title = name.and_then(|name| name.attribute("value")).map(String::from);
    problem
        .names
        .aliases
        .extend(xml::attribute(root, "short-name").filter(|name| *name != problem.name).map(String::from));
    let limit = |name: &str| xml::number(&manifest, name, xml::text(testset, name))?.ok_or_else(|| lacks(name));
    manifest.set_time_limit(problem, limit("time-limit")? / 1e3)?;
    problem.limits.memory = manifest.size("memory limit", limit("memory-limit")?, Size(1))?;
    let file = |key, stream| manifest.working_file(judging.attribute(key).filter(|name| *name != stream));
    problem.set_working_files(file("input-file", "stdin")?, file("output-file", "stdout")?)?;
    manifest.states(problem, &["memory_limit", "input_file", "output_file", "compare", "public"]);

    let programs = Programs::new(&manifest, root, source.languages)?;
    let percent = judging.attribute("treat-points-from-checker-as-percent") == Some("true");
    programs.add_tools(problem, if percent { PointScale::Percent } else { PointScale::Absolute })?;
    programs.add_graders(problem)?;
    programs.add_solvers(problem, source.warnings)?;
    cases::add(&manifest, testset, &programs, problem)?;
    cases::score(&manifest, testset, problem)
}
