//! What `list` shows: each problem's cases and settings, and where each setting came from.

use std::io::{self, Write};

use serde::Serialize;

use super::figures::{self, Detail};
use crate::files::archive::Unpacker;
use crate::files::paths;
use crate::model::{Content, Group, Points, Problem, Protocol, TimeLimit, Tool, counted, listed};
use crate::report::style::{BOLD, DIM, paint};
use crate::report::table::Align::Left;
use crate::report::table::{Cell, Table};

#[derive(Serialize)]
struct Setting {
    key: &'static str,
    value: String,
    origin: String,
}

fn settings(problem: &Problem, unpacker: &Unpacker) -> Vec<Setting> {
    let (limits, tools) = (&problem.limits, &problem.tools);

    let described = |tool: &Tool| {
        let protocol = match tool.protocol {
            Protocol::Testlib(_) | Protocol::TestlibTrimmed => "testlib",
            Protocol::Kattis(_) => "kattis",
            Protocol::Cms => "cms",
            Protocol::CmsManager(_) => "cms manager",
            Protocol::Status => "exit status",
        };
        format!("{} ({protocol})", paths::readable(paths::below(&tool.program.path, &problem.origin.folder)))
    };
    let text = |value: Option<&dyn std::fmt::Display>| value.map(ToString::to_string);
    let factors = problem.limits.time_factors.iter().map(|(language, factor)| format!("{language} x{factor}"));
    let assembly = &problem.assembly;
    let project = assembly.project.clone().unwrap_or_default();
    let mut provided: Vec<String> =
        assembly.provided.iter().filter_map(|file| file.name.iter().next()).map(paths::readable).collect();
    provided.dedup();
    let changed = assembly
        .languages
        .iter()
        .map(|(id, row)| format!("{id} {}", row.flags.clone().unwrap_or_default().join(" ")).trim_end().to_owned());
    let values = [
        ("aliases", Some(problem.names.aliases.join(", "))),
        ("time_limit", text(Some(&limits.time))),
        ("time_factor", Some(listed(factors, 20))),
        ("memory_limit", text(Some(&limits.memory))),
        ("output_limit", limits.output.map(|size| size.to_string())),
        ("processes", limits.processes.map(|count| count.to_string())),
        ("max_timeouts", problem.limits.max_timeouts.map(|count| count.to_string())),
        ("compare", text(Some(&problem.comparison)).filter(|_| problem.is_compared())),
        ("checker", Some(listed(problem.checkers().iter().map(described), 20))),
        ("interactor", problem.interactor().map(described)),
        ("dialogue", problem.dialogue().map(|prompts| format!("prompts are {prompts:?}").to_lowercase())),
        ("validator", Some(listed(tools.validators.iter().map(|validator| &validator.name), 20))),
        ("generator", tools.generator.as_ref().map(|generator| paths::file_name(&generator.path))),
        ("provide", Some(provided.join(", "))),
        ("libraries", Some(crate::model::listed(assembly.libraries.iter().map(|path| paths::file_name(path)), 20))),
        ("submit", Some(assembly.submit.join(", "))),
        ("build", project.build.map(|words| words.join(" "))),
        ("run", project.run.map(|words| words.join(" "))),
        ("language", Some(listed(changed, 20))),
        ("binary", (problem.contents.inputs == Content::Bytes).then(|| "inputs are passed untouched".to_owned())),
        ("input_file", problem.working_files().input.as_ref().map(paths::readable)),
        ("output_file", problem.working_files().output.as_ref().map(paths::readable)),
        (
            "points",
            figures::bound(problem.max_score).map_or_else(|| Some("no maximum".to_owned()), |most| text(Some(&most))),
        ),
        ("public", Some(counted(problem.cases.iter().filter(|case| case.public).count(), "case"))),
    ];
    let origin = |key| match problem.origin.settings.get(key) {
        Some(origin) => unpacker.rename(origin),
        None if ["checker", "interactor", "validator"].contains(&key) => "the package".to_owned(),
        None => "default".to_owned(),
    };
    values
        .into_iter()
        .filter_map(|(key, value)| {
            Some(Setting {
                key,
                value: unpacker.rename(&value.filter(|value| !value.is_empty())?),
                origin: origin(key),
            })
        })
        .collect()
}

pub fn write(problems: &[Problem], unpacker: &Unpacker, detail: Detail, out: &mut dyn Write) -> io::Result<()> {
    for problem in problems {
        let title = problem.names.title.as_ref().map(|title| format!(": {title}")).unwrap_or_default();
        let place = format!("({}, {} layout)", unpacker.shown(&problem.origin.folder), problem.origin.layout);
        writeln!(out, "{} {}", paint(BOLD, format!("{}{title}", problem.name)), paint(DIM, place))?;
        let mut table = Table::new([("", Left), ("", Left), ("", Left)]);
        for setting in settings(problem, unpacker) {
            table.row([Cell::new(setting.key), Cell::new(setting.value), Cell::styled(DIM, setting.origin)]);
        }
        table.write(out, "  ")?;

        let mut table = Table::new([("", Left), ("", Left), ("", Left)]);
        for group in &problem.groups {
            let requires = if group.requires.is_empty() {
                String::new()
            } else {
                format!(", requires {}", group.requires.join(", "))
            };
            let rule = format!("{:?}", group.scoring).to_lowercase();
            table.row([
                Cell::new("group"),
                Cell::new(&group.name),
                Cell::styled(DIM, format!("{} points, {rule}{requires}", group.points)),
            ]);
        }
        for check in &problem.rubric {
            let gate = if check.gate { ", a gate" } else { "" };
            table.row([
                Cell::new("check"),
                Cell::new(&check.name),
                Cell::styled(DIM, format!("{} points{gate}: {}", check.points, check.demand)),
            ]);
        }
        for solver in &problem.solvers {
            let primary = if problem.reference.as_ref() == Some(&solver.program) { ", the reference" } else { "" };
            let declared = format!("{}{primary}", solver.expectation.label);
            table.row([
                Cell::new("solver"),
                Cell::new(unpacker.shown(&solver.program.path)),
                Cell::styled(DIM, declared),
            ]);
        }
        for case in problem.cases.iter().filter(|_| detail == Detail::All) {
            let notes = [
                case.public.then_some("public"),
                (case.answer.is_none() && case.suite().is_none()).then_some("no stored answer"),
            ];
            table.row([
                Cell::new("case"),
                Cell::new(&case.name),
                Cell::styled(DIM, listed(notes.into_iter().flatten(), 2)),
            ]);
        }
        table.write(out, "  ")?;
        let unanswered = problem.cases.iter().filter(|case| case.answer.is_none() && case.suite().is_none()).count();
        let unanswered = if unanswered > 0 { format!(" ({unanswered} with no stored answer)") } else { String::new() };
        let names = listed(problem.cases.iter().map(|case| &case.name), 12);
        writeln!(out, "  {}{unanswered}: {}\n", counted(problem.cases.len(), "case"), paint(DIM, names))?;
    }
    Ok(())
}

#[derive(Serialize)]
struct Listed<'a> {
    name: &'a str,
    title: Option<&'a str>,
    layout: &'a str,
    folder: String,
    /// Null while it is still to be derived.
    time_limit_ms: Option<u64>,
    memory_limit_kib: u64,
    max_score: Points,
    settings: Vec<Setting>,
    groups: &'a [Group],
    solvers: Vec<serde_json::Value>,
    cases: Vec<serde_json::Value>,
}

pub fn write_json(problems: &[Problem], unpacker: &Unpacker, out: &mut dyn Write) -> io::Result<()> {
    use serde_json::json;
    let listed = problems.iter().map(|problem| Listed {
        name: &problem.name,
        title: problem.names.title.as_deref(),
        layout: problem.origin.layout,
        folder: unpacker.shown(&problem.origin.folder),
        time_limit_ms: if let TimeLimit::Fixed(limit) = problem.limits.time {
            Some(limit.0.round() as u64)
        } else {
            None
        },
        memory_limit_kib: problem.limits.memory.kib(),
        max_score: problem.max_with_checks(),
        settings: settings(problem, unpacker),
        groups: &problem.groups,
        solvers: problem
            .solvers
            .iter()
            .map(|solver| json!({ "name": unpacker.shown(&solver.program.path), "expected": solver.expectation.label }))
            .collect(),
        cases: problem
            .cases
            .iter()
            .map(|case| json!({ "name": case.name, "public": case.public, "stored_answer": case.answer.is_some() }))
            .collect(),
    });
    serde_json::to_writer_pretty(
        &mut *out,
        &json!({ "schema": crate::model::SCHEMA, "command": "list", "problems": listed.collect::<Vec<_>>() }),
    )?;
    writeln!(out)
}
