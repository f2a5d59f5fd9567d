//! The example submissions, and what each is declared to do.

use std::collections::BTreeSet;
use std::path::Path;

use super::metadata::Version;
use super::node::Node;
use super::package::Package;
use super::{domjudge, programs};
use crate::discover::globs::package_glob;
use crate::files::paths;
use crate::files::settings::read_yaml;
use crate::model::{Error, Expectation, Pacing, Points, Problem, Result, Rule, Scope, Solver, Verdict};

/// Each folder with its permitted and its required verdicts.
type Table = [(&'static str, &'static str, &'static str)];

const LEGACY: &Table = &[
    ("wrong_answer", "AC WA", "WA"),
    ("time_limit_exceeded", "AC WA TLE", "TLE"),
    ("run_time_error", "AC WA TLE RTE", "RTE"),
];
const CURRENT: &Table = &[
    ("accepted", "AC", "AC"),
    ("wrong_answer", "AC WA", "WA"),
    ("time_limit_exceeded", "AC TLE", "TLE"),
    ("run_time_error", "AC RTE", "RTE"),
    ("rejected", "AC WA TLE RTE", "WA TLE RTE"),
    ("brute_force", "AC TLE RTE", "TLE RTE"),
];

const PACE_KEY: &str = "use_for_time_limit";
/// The keys of submissions.yaml that are not globs of cases.
const KEYS: [&str; 8] =
    ["permitted", "required", "score", "message", "language", "entrypoint", PACE_KEY, "model_solution"];

/// The format has four verdicts, and each of ours falls under at least one.
fn verdicts(codes: &Node) -> Result<Vec<Verdict>> {
    let ours = |code: &String| match code.as_str() {
        "AC" => Ok(&[Verdict::Ac, Verdict::Pc][..]),
        "WA" => Ok(&[Verdict::Wa][..]),
        // Some judges cut off a flood of output, and let the program run on until its time is up.
        "TLE" => Ok(&[Verdict::Tle, Verdict::Ole][..]),
        "RTE" => Ok(&[Verdict::Re, Verdict::Mle, Verdict::Ole][..]),
        _ => Err(Error::new(format!("`{code}` is not a verdict")).fix("use AC, WA, TLE or RTE")),
    };
    let mut all = Vec::new();
    for verdict in codes.words().iter().map(ours).collect::<Result<Vec<_>>>()?.concat() {
        all.extend((!all.contains(&verdict)).then_some(verdict));
    }
    Ok(all)
}

/// A folder's row, as submissions.yaml would state it.
fn row(table: &Table, folder: &str) -> Option<Vec<(String, Node)>> {
    let (_, permitted, required) = table.iter().find(|(name, ..)| *name == folder)?;
    let entry = |key: &str, codes: &str| (key.to_owned(), Node::Text(codes.to_owned()));
    Some(vec![entry("permitted", permitted), entry("required", required)])
}

/// The accepted ones come first.
pub fn find(package: &Package<'_>, problem: &Problem, warnings: &mut Vec<String>) -> Result<Vec<Solver>> {
    let root = package.folder.join("submissions");
    let path = root.join("submissions.yaml");
    let current = package.metadata.version == Version::Current;
    let declarations: Node = if current && path.is_file() { read_yaml(&path)? } else { Node::default() };
    let mut solvers = Vec::new();
    for folder in package.children(&root).into_iter().filter(|folder| !programs::is_switched_off(folder)) {
        let label = paths::file_name(&folder);
        for source in package.children(&folder).iter().filter(|source| programs::is_program(source)) {
            let mut solver = Solver {
                program: programs::example(package, source),
                expectation: Expectation::new(&label, Vec::new()),
                sets_pace: Pacing::Never,
            };
            let declared = if current {
                let name = paths::below(source, &root);
                declare(&mut solver, name, &declarations, problem).map_err(|error| error.within(path.display()))?
            } else {
                declare_legacy(&mut solver, problem)?
            };
            match if declared { Ok(None) } else { by_other_custom(package, problem, source, &label) } {
                Ok(None) if !declared => continue,
                Ok(rules) => solver.expectation.rules.extend(rules.into_iter().flatten()),
                // A mistake in an example's comment is no reason to refuse to grade.
                Err(error) => {
                    warnings.push(format!("{}, so it is left out", error.one_line()));
                    continue;
                }
            }
            solvers.push(solver);
        }
    }
    solvers.sort_by_key(|solver| !solver.expectation.is_correct());
    Ok(solvers)
}

/// The rules for a folder that neither version's table has.
fn by_other_custom(package: &Package<'_>, problem: &Problem, source: &Path, folder: &str) -> Result<Option<Vec<Rule>>> {
    if let Some(rule) = domjudge::declared(package, source)? {
        return Ok(Some(vec![rule]));
    }
    // 2025-09 gives a group no verdict of its own.
    let passes = (package.metadata.version == Version::Legacy).then_some(Rule::GroupsPass);
    Ok(match folder {
        "partially_accepted" => Some(passes.into_iter().chain(short_of_all(problem)).collect()),
        "rejected" => Some(vec![Rule::Some(None, Verdict::FAILURES.to_vec())]),
        _ => domjudge::verdicts(folder).map(|verdicts| vec![Rule::Overall(verdicts.to_vec())]),
    })
}

fn short_of_all(problem: &Problem) -> Option<Rule> {
    let most = problem.max_score.0;
    (most > 0.0).then(|| Rule::Score(None, Points(f64::NEG_INFINITY), Points(most - 1e-7 * most.max(1.0))))
}

/// Real packages go by the verdict of the whole, and the specification by a table. Either will do.
fn declare_legacy(solver: &mut Solver, problem: &Problem) -> Result<bool> {
    let expectation = &mut solver.expectation;
    expectation.stops_early = true;
    let choices = if expectation.is_correct() {
        solver.sets_pace = Pacing::Always;
        let full = Rule::Score(None, problem.max_score, Points(f64::INFINITY));
        vec![Expectation::correct().rules, vec![Rule::GroupsPass, full]]
    } else if let Some(row) = row(LEGACY, &expectation.label).map(Node::Map) {
        let required = row.get("required").map(verdicts).transpose()?.unwrap_or_default();
        vec![vec![Rule::Overall(required)], rules(&row, &None)?]
    } else {
        return Ok(false);
    };
    expectation.rules.push(Rule::AnyOf(choices));
    Ok(true)
}

/// Applies the folder's row and every entry of submissions.yaml that matches. Returns whether any gives a rule.
fn declare(solver: &mut Solver, name: &Path, declarations: &Node, problem: &Problem) -> Result<bool> {
    let mut defaults = row(CURRENT, &solver.expectation.label).unwrap_or_default();
    let mut entries = Vec::new();
    for (pattern, entry) in declarations.entries() {
        let matcher = package_glob(pattern)?;
        if pattern.trim_end_matches('/') == solver.expectation.label {
            defaults.retain(|(key, _)| entry.get(key).is_none());
        }
        if matcher.is_match(name) {
            entries.push(entry);
        }
    }
    let defaults = Node::Map(defaults);
    let (all, mut pace, mut paced_cases) = (&mut solver.expectation.rules, None, BTreeSet::new());
    for entry in std::iter::once(&defaults).chain(entries) {
        all.extend(rules(entry, &None)?);
        for (scope, inner) in entry.entries().iter().filter(|(key, _)| !KEYS.contains(&key.as_str())) {
            let (glob, own) = (package_glob(scope)?, rules(inner, &Some(scope.clone()))?);
            if stated_pace(inner)
                .unwrap_or_else(|| stated_pace(entry) != Some(false) && own.iter().any(forbids_timeouts))
            {
                let names = problem.cases.iter().map(|case| &case.name);
                paced_cases.extend(names.filter(|name| glob.is_match(name.as_str())).cloned());
            }
            all.extend(own);
        }
        let text = |key| entry.get(key).and_then(Node::text);
        solver.program.language = text("language").map(programs::language_of_code).or(solver.program.language.take());
        solver.program.entry = text("entrypoint").map(str::to_owned).or(solver.program.entry.take());
        pace = stated_pace(entry).or(pace);
    }
    let is_always = |rule: &Rule| matches!(rule, Rule::Every(None, _)) && forbids_timeouts(rule);
    solver.sets_pace = match pace.unwrap_or_else(|| all.iter().any(is_always)) {
        true => Pacing::Always,
        false if paced_cases.is_empty() => Pacing::Never,
        false => Pacing::On(paced_cases),
    };
    let declared = !all.is_empty();
    let must_pass = |rule: &Rule| matches!(rule, Rule::Every(None, permitted) if permitted.contains(&Verdict::Ac) && permitted.iter().all(|verdict| matches!(verdict, Verdict::Ac | Verdict::Pc)));
    // A package can loosen the rules of `accepted`, and a solver that may fail is no reference.
    if !all.iter().any(must_pass) && solver.expectation.is_correct() {
        solver.expectation.label = "mixed".to_owned();
    }
    Ok(declared)
}

/// Whether the time limit has to allow for a solver, where `entry` says so outright.
fn stated_pace(entry: &Node) -> Option<bool> {
    entry.get(PACE_KEY).and_then(Node::text).filter(|word| *word != "true").map(|word| word == "lower")
}

fn forbids_timeouts(rule: &Rule) -> bool {
    matches!(rule, Rule::Every(_, permitted) if !permitted.contains(&Verdict::Tle))
}

fn rules(entry: &Node, scope: &Scope) -> Result<Vec<Rule>> {
    let mut rules = Vec::new();
    for (key, value) in entry.entries() {
        rules.push(match key.as_str() {
            "permitted" => Rule::Every(scope.clone(), verdicts(value)?),
            "required" => Rule::Some(scope.clone(), verdicts(value)?),
            PACE_KEY => match value.text() {
                Some("lower") => Rule::Every(scope.clone(), verdicts(&Node::Text("AC WA RTE".to_owned()))?),
                Some("upper") => Rule::Some(scope.clone(), vec![Verdict::Tle]),
                _ => continue,
            },
            "message" => Rule::Message(scope.clone(), value.text().unwrap_or_default().to_owned()),
            "score" => match value.words().iter().map(|word| word.parse().map(Points)).collect::<Vec<_>>()[..] {
                [Ok(score)] => Rule::Score(scope.clone(), score, score),
                [Ok(least), Ok(most)] => Rule::Score(scope.clone(), least, most),
                _ => return Err(Error::new("`score` has to be a number, or a list of two")),
            },
            _ => continue,
        });
    }
    Ok(rules)
}
