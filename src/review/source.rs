//! The `forbid` and `require` checks. The source decides where it can, and traced runs of the cases decide the rest.

use std::collections::HashSet;
use std::io::Read;

use super::rubric::{Outcome, first_few, unmade};
use super::subject::Subject;
use super::tracing::Tracer;
use crate::files::text::{self, pattern};
use crate::judge::Worker;
use crate::language::{Owner, Staging};
use crate::model::{Assembly, Construct, Driver, Error, IoContext, Place, Result};
use crate::staging::stage;
use crate::syntax::{Code, Coverage, Deed, Finding, Inquiry, Origin, Trace};

/// What is read of each call. A name beyond it only costs a traced run.
const READ_OF_CALL: u64 = 16 << 10;

/// A use of a construct, in words and with its place.
struct Told {
    place: Place,
    words: String,
}

/// What all of a program's builds show of one construct.
#[derive(Default)]
struct Gathered {
    uses: Vec<Told>,
    doubt: Option<String>,
}

pub(super) fn check(rules: (&[Construct], &[Construct]), subject: Subject<'_>, worker: &mut Worker) -> Result<Outcome> {
    let (problem, (forbid, require)) = (subject.problem, rules);
    let mut gathered: Vec<Gathered> = forbid.iter().chain(require).map(|_| Gathered::default()).collect();
    let mut whole = "the program".to_owned();
    // Each suite has a build of its own, in which other code calls the student's.
    for suite in std::iter::once(None).chain((0..problem.suites.len()).map(Some)) {
        let cases: Vec<usize> = (0..problem.cases.len()).filter(|&case| problem.cases[case].suite() == suite).collect();
        if cases.is_empty() || problem.takes_tests(&problem.cases[cases[0]]) {
            continue;
        }
        let assembly =
            suite.map_or(problem.assembly.clone(), |suite| problem.assembly.with_suite(&problem.suites[suite]));
        let sources = stage(subject.program, &assembly, subject.preparation.builder.languages).map_err(unmade)?;
        let language = &sources.language;
        let rules_of_language = language.rules();
        let reader = language
            .rules()
            .reader(language)
            .ok_or_else(|| Error::new(format!("ojgrade has no parser for {}", language.id)))?;
        let ((code, own_names), own) = (code_of(&sources), sources.own_files());
        let called = called_names(subject, &assembly, &cases)?;
        let inquiry = Inquiry::new(reader, &code, &|name| called.contains(name), rules)?;
        let is_open = |trace: &Trace| {
            let (forbidden, required) = inquiry.findings(trace);
            let is_wanted = |(finding, before): (&Finding, &Gathered)| {
                matches!(finding, Finding::Unclear(_)) && before.uses.is_empty()
            };
            let is_broken = forbidden.iter().any(|finding| matches!(finding, Finding::Used(_)));
            !is_broken && forbidden.iter().chain(&required).zip(&gathered).any(is_wanted)
        };
        let mut trace = Trace::default();
        if is_open(&trace) {
            let probed = inquiry.probed().into_iter().map(|(source, text)| (own_names[source].as_str(), text));
            trace = Tracer::new(subject, sources, probed.collect()).follow(&cases, is_open, worker)?;
        }

        let (forbidden, required) = inquiry.findings(&trace);
        for ((finding, construct), all) in
            forbidden.into_iter().chain(required).zip(forbid.iter().chain(require)).zip(&mut gathered)
        {
            let tell = |source: usize, line: usize, what: String| {
                let place = own.place(&own_names[source], line);
                Told { words: format!("{place} {what}"), place }
            };
            match finding {
                Finding::Used(uses) => all
                    .uses
                    .extend(uses.into_iter().map(|found| tell(found.source, found.line, deed(&found.deed, construct)))),
                Finding::Unclear(found) => {
                    let why = if trace.coverage == Coverage::Broken {
                        "the cases could not be traced"
                    } else {
                        "the cases do not tell"
                    };
                    all.doubt.get_or_insert(
                        tell(found.source, found.line, format!("{}, and {why}", suspicion(&found.deed, construct)))
                            .words,
                    );
                }
                Finding::NeverRun(found) => {
                    let what = format!("{}, but no case gets there", deed(&found.deed, construct));
                    all.doubt.get_or_insert(tell(found.source, found.line, what).words);
                }
                Finding::Unused => {}
            }
        }
        for (file, name) in code.iter().zip(&own_names) {
            for unread in rules_of_language.unread_lines(&file.text) {
                for (construct, all) in forbid.iter().zip(&mut gathered) {
                    let named = |word: &str| match construct {
                        Construct::Name(name) => name.rsplit('.').next() == Some(word),
                        Construct::Loop => ["for", "while"].contains(&word),
                        _ => false,
                    };
                    if unread.runs_code || pattern!(r"\w+").find_iter(unread.text).any(|word| named(word.as_str())) {
                        let place = own.place(name, unread.line);
                        all.doubt.get_or_insert(format!("{place} may use {construct} in a line that is not Python"));
                    }
                }
            }
        }
        if let [only] = &own_names[..] {
            whole.clone_from(only);
        }
    }
    Ok(outcome(gathered, rules, &whole))
}

/// The student's sources and headers and then the teacher's, and what the student calls the former.
fn code_of(staging: &Staging) -> (Vec<Code>, Vec<String>) {
    let start = if staging.driver.is_some() { Origin::Loaded } else { Origin::Started };
    let code =
        |name: &std::path::PathBuf, origin| Code { path: name.clone(), text: staging.text(name).into_owned(), origin };
    let own = staging.own().filter(|(name, _)| staging.is_code(name));
    let own = own
        .map(|(name, file)| (code(name, if *name == staging.main { start } else { Origin::Own }), file.name.clone()));
    let (mut all, names): (Vec<_>, _) = own.unzip();
    let others = staging
        .files
        .iter()
        .filter(|(name, file)| staging.is_code(name) && matches!(file.owner, Owner::Teacher | Owner::Package));
    all.extend(others.map(|(name, _)| code(name, Origin::Teachers)));
    (all, names)
}

/// One sure breach fails the check, whatever else is in doubt.
fn outcome(mut gathered: Vec<Gathered>, (forbid, require): (&[Construct], &[Construct]), whole: &str) -> Outcome {
    let mut uses: Vec<&Told> = gathered[..forbid.len()].iter().flat_map(|all| &all.uses).collect();
    uses.sort_by_key(|told| (&told.place, &told.words));
    uses.dedup_by_key(|told| &told.words);
    let lacking =
        require.iter().zip(&gathered[forbid.len()..]).filter(|(_, all)| all.uses.is_empty() && all.doubt.is_none());
    let lacks = lacking.map(|(construct, _)| format!("{whole} does not use {construct}"));
    let breaches: Vec<String> = uses.into_iter().map(|told| told.words.clone()).chain(lacks).collect();
    gathered.retain(|all| all.uses.is_empty());
    let doubts: Vec<String> = gathered.into_iter().filter_map(|all| all.doubt).collect();
    if breaches.is_empty() && !doubts.is_empty() {
        return Outcome::Undecided(first_few(&doubts));
    }
    Outcome::unless((!breaches.is_empty()).then(|| first_few(&breaches)))
}

fn deed(deed: &Deed, construct: &Construct) -> String {
    match deed {
        Deed::Loops => "has a loop".to_owned(),
        Deed::Jumps => "has a goto".to_owned(),
        Deed::Shares(name) => format!("has the global variable `{name}`"),
        Deed::Imports => format!("imports or includes {construct}"),
        Deed::Calls => format!("calls {construct}"),
        Deed::Names => format!("uses {construct}"),
        Deed::CallsBack(name) => format!("calls `{name}` recursively"),
        Deed::Recurses(name) if name.is_empty() => "has a function that calls itself".to_owned(),
        Deed::Recurses(name) => format!("defines `{name}`, which calls itself"),
        Deed::Hides(opening) => format!("uses {construct} through `{opening}`"),
    }
}

fn suspicion(deed: &Deed, construct: &Construct) -> String {
    match deed {
        Deed::Hides(opening) => format!("may use {construct} through `{opening}`"),
        _ => format!("may use {construct}"),
    }
}

/// The functions that the cases' calls and their `setup` call by name.
fn called_names(subject: Subject<'_>, assembly: &Assembly, cases: &[usize]) -> Result<HashSet<String>> {
    let Some(Driver::Calls { setup, .. }) = &assembly.driver else { return Ok(HashSet::new()) };
    let mut code = setup.as_deref().map(text::read).transpose()?.unwrap_or_default().into_bytes();
    for &case in cases {
        let input = subject.case(case)?.run.input;
        code.push(b'\n');
        input.open()?.take(READ_OF_CALL).read_to_end(&mut code).cannot("read it", input.path)?;
    }
    let code = String::from_utf8_lossy(&code);
    Ok(pattern!(r"([.\w$]+)\(").captures_iter(&code).map(|found| found[1].to_owned()).collect())
}
