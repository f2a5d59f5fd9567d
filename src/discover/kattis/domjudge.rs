//! What DOMjudge adds: domjudge-problem.ini, .timelimit, and verdicts declared in sources.

use std::path::Path;

use super::metadata::Version;
use super::package::Package;
use crate::discover::folder::ProblemFolder;
use crate::discover::package::Manifest;
use crate::files::settings::read_bounded;
use crate::model::{Error, Points, Problem, Result, Rule, Verdict};

const INI: &str = "domjudge-problem.ini";
const TIME_LIMIT: &str = ".timelimit";

pub fn is_its_package(package: &Package<'_>) -> bool {
    [INI, TIME_LIMIT].iter().any(|name| package.folder.join(name).is_file())
}
pub fn apply(source: &ProblemFolder<'_>, package: &Package<'_>, problem: &mut Problem) -> Result<()> {
    let read = |name| -> Result<Option<(Manifest, String)>> {
        let manifest = Manifest::new(source, name);
        let path = Some(manifest.place(name)?).filter(|path| path.is_file());
        path.map(|path| Ok((manifest, read_bounded(&path)?))).transpose()
    };
    let (ini, file) = (read(INI)?, read(TIME_LIMIT)?);
    let mut limits: Vec<(&Manifest, &str)> = file.iter().map(|(manifest, text)| (manifest, text.trim())).collect();
    if let Some((manifest, text)) = &ini {
        // A validator that nothing declares is taken for a checker, which is no stand-in for `special_run`.
        let metadata = &package.metadata;
        let is_declared = metadata.version == Version::Current || metadata.custom_validator || metadata.interactive;
        let (compares, runs) = (problem.has_judges(), problem.has_judges() && is_declared);
        for (key, value) in text.lines().filter_map(|line| line.split_once('=')) {
            match (key.trim(), unquoted(value)) {
                (_, "") => {}
                ("timelimit", seconds) => limits.push((manifest, seconds)),
                ("name", title) => problem.names.title = problem.names.title.take().or(Some(title.to_owned())),
                (key, _) if (key == "special_run" && !runs) || (key == "special_compare" && !compares) => {
                    return Err(manifest.unsupported(format!("`{key}`, which names a program on a DOMjudge server,")));
                }
                _ => {}
            }
        }
    }
    let mut stated = package.metadata.states_time_limit().then_some(problem.limits.time);
    for (manifest, text) in limits {
        let seconds = text.parse().map_err(|_| manifest.error(format!("`{text}` is not a number of seconds")))?;
        manifest.set_time_limit(problem, seconds)?;
        if let Some(other) = stated.replace(problem.limits.time).filter(|other| *other != problem.limits.time) {
            let cause = format!("the time limit is {} here, but {other} elsewhere in the package", problem.limits.time);
            return Err(manifest.error(cause).fix("state it once"));
        }
    }
    Ok(())
}

fn unquoted(value: &str) -> &str {
    let value = value.trim();
    let quoted = ['"', '\''].into_iter().find_map(|quote| Some(value.strip_prefix(quote)?.rsplit_once(quote)?.0));
    quoted.unwrap_or_else(|| value.split(';').next().unwrap_or_default().trim())
}

/// Our verdicts for one of DOMjudge's, which may be a folder's name.
pub fn verdicts(name: &str) -> Option<&'static [Verdict]> {
    Some(match name.trim().to_ascii_lowercase().replace('-', "_").as_str() {
        "correct" | "accepted" => &[Verdict::Ac, Verdict::Pc],
        "wrong_answer" | "no_output" => &[Verdict::Wa],
        "timelimit" | "time_limit_exceeded" => &[Verdict::Tle],
        "run_error" | "run_time_error" => &[Verdict::Re, Verdict::Mle],
        "compiler_error" => &[Verdict::Ce],
        "output_limit" => &[Verdict::Ole],
        _ => return None,
    })
}

/// The rule that a program's sources declare, if any. One that cannot be read is an error.
pub fn declared(package: &Package<'_>, program: &Path) -> Result<Option<Rule>> {
    for (_, file) in package.below(program) {
        let source = read_bounded(file)?.to_ascii_uppercase();
        let tagged = ["@EXPECTED_RESULTS@:", "@EXPECTED_SCORE@:"].iter().find_map(|tag| source.split_once(tag));
        let Some((_, rest)) = tagged else { continue };
        let list = rest.lines().next().unwrap_or_default().trim().trim_end_matches("*/").trim();
        if let Ok(score) = list.parse() {
            return Ok(Some(Rule::Score(None, Points(score), Points(score))));
        }
        let all: Option<Vec<_>> = list.split(',').map(verdicts).collect();
        let all = all.ok_or_else(|| Error::at(file, format!("`{list}` is not a list of DOMjudge's verdicts")))?;
        return Ok(Some(Rule::Overall(all.concat())));
    }
    Ok(None)
}
