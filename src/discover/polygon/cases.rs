//! A testset's tests and groups.

use roxmltree::Node;

use super::programs::Programs;
use super::xml;
use crate::discover::package::Manifest;
use crate::discover::scoring;
use crate::files::{paths, text};
use crate::model::{Case, Group, Particulars, Points, Problem, Recipe, Result, Scoring, Worth};

/// The testset that is judged.
pub const TESTSET: &str = "tests";

pub fn add(manifest: &Manifest, testset: Node<'_, '_>, programs: &Programs<'_>, problem: &mut Problem) -> Result<()> {
    let tests = xml::all(testset, "tests/test");
    let count = xml::number(manifest, "test-count", xml::text(testset, "test-count"))?;
    if let Some(count) = count.filter(|&count| count != tests.len() as f64) {
        return Err(manifest.error(format!("test-count is {count}, but it lists {}", tests.len())));
    }
    // Older versions of testlib would take these arguments for the name of a report, so only who asks gets them.
    let checker_asks = problem.checkers().iter().any(|checker| {
        let source = text::read(&checker.program.path).unwrap_or_default();
        source.contains("checker.group()") || source.contains("checker.testset()")
    });
    if checker_asks && problem.interactor().is_some() {
        return Err(manifest.unsupported("a checker that asks for the test's group in an interactive problem"));
    }

    for (index, &test) in (1..).zip(&tests) {
        let name = |key, usual| numbered(manifest, xml::text(testset, key).unwrap_or(usual), index);
        let input_name = name("input-path-pattern", "tests/%02d")?;
        let answer = manifest.place(&name("answer-path-pattern", "tests/%02d.a")?)?;
        let input = manifest.place(&input_name)?;
        let group = xml::attribute(test, "group");
        let mut whereabouts = vec!["--testset".to_owned(), TESTSET.to_owned()];
        whereabouts.extend(group.into_iter().flat_map(|group| ["--group", group]).map(String::from));
        let mut particulars = Particulars::default();
        if checker_asks {
            particulars.tool_arguments.clone_from(&whereabouts);
        }
        particulars.validator_arguments.insert(None, whereabouts);
        match xml::attribute(test, "cmd").filter(|_| !input.is_file()) {
            Some(command) => {
                let mut recipe = recipe(manifest, programs, command)?;
                recipe.files.extend(manifest.working_file(test.attribute("from-file"))?);
                // One run that makes several tests writes each under its number.
                if tests.iter().filter(|other| other.attribute("cmd") == Some(command)).nth(1).is_some() {
                    recipe.files.extend((1..=3).map(|width| format!("{index:0width$}").into()));
                }
                particulars.recipe = Some(recipe);
            }
            None => drop(manifest.file(&input_name)?),
        }
        let stem = paths::stem(&input);
        problem.cases.push(Case {
            name: if stem.contains(&index.to_string()) { stem } else { format!("{index:02}") }.into(),
            input,
            answer: Some(answer).filter(|answer| answer.is_file()),
            public: test.attribute("sample") == Some("true"),
            worth: Worth { group: group.map(String::from), points: points(manifest, test)?, reject_points: None },
            particulars: Some(Box::new(particulars)),
        });
    }
    Ok(())
}

/// Fills in a printf pattern such as `tests/%02d`.
fn numbered(manifest: &Manifest, pattern: &str, index: usize) -> Result<String> {
    let filled = pattern.split_once('%').and_then(|(before, rest)| {
        let (width, after) = rest.split_once('d')?;
        let width = usize::from(format!("0{width}").parse::<u8>().ok()?);
        Some(format!("{before}{index:0width$}{after}"))
    });
    filled.ok_or_else(|| manifest.error(format!("the path pattern `{pattern}` has no place for a number, like %02d")))
}

fn recipe(manifest: &Manifest, programs: &Programs<'_>, command: &str) -> Result<Recipe> {
    let words = if command.contains('"') { shlex::split(command) } else { None };
    let mut words = words.unwrap_or_else(|| command.split_whitespace().map(String::from).collect()).into_iter();
    let generator = programs.generator(&words.next().unwrap_or_default())?.ok_or_else(|| {
        manifest.error(format!("the package lacks the generator for `{command}`")).fix("export a full package")
    })?;
    Ok(Recipe { generator, arguments: words.collect(), ..Recipe::default() })
}

fn points(manifest: &Manifest, node: Node<'_, '_>) -> Result<Points> {
    manifest.points(xml::number(manifest, "points", xml::attribute(node, "points"))?.unwrap_or_default())
}

pub fn score(manifest: &Manifest, testset: Node<'_, '_>, problem: &mut Problem) -> Result<()> {
    let mut groups = Vec::new();
    for node in xml::all(testset, "groups/group") {
        let scoring = match node.attribute("points-policy") {
            Some("complete-group") => Scoring::All,
            Some("each-test") | None => Scoring::Sum,
            Some(other) => return Err(manifest.unsupported(format!("the points-policy `{other}`"))),
        };
        let required = xml::all(node, "dependencies/dependency");
        groups.push(Group {
            name: node.attribute("name").unwrap_or_default().to_owned(),
            points: points(manifest, node)?,
            scoring,
            requires: required.iter().filter_map(|node| node.attribute("group")).map(String::from).collect(),
            ..Group::default()
        });
    }
    for name in problem.cases.iter().filter_map(|case| case.worth.group.as_ref()) {
        if !groups.iter().any(|group| group.name == *name) {
            groups.push(Group { name: name.clone(), ..Group::default() });
        }
    }
    // A group's own points repeat the sum of its tests', so they count only where the tests have none.
    for group in &mut groups {
        let members = problem.cases.iter_mut().filter(|case| case.worth.group.as_ref() == Some(&group.name));
        let members: Vec<&mut Case> = members.collect();
        let sum: Points = members.iter().map(|case| case.worth.points).sum();
        if sum.0 > 0.0 || members.is_empty() {
            group.points = sum;
        } else {
            let share = Points(group.points.0 / members.len() as f64);
            members.into_iter().for_each(|case| case.worth.points = share);
        }
    }

    let total: Points = problem.cases.iter().map(|case| case.worth.points).sum();
    if total.0 > 0.0 {
        problem.max_score = total;
        problem.groups = scoring::after_requirements(groups).map_err(|error| error.within(manifest.path.display()))?;
        manifest.states(problem, &["points"]);
    } else {
        scoring::all_or_nothing(problem, TESTSET);
    }
    Ok(())
}
