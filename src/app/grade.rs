//! `ojgrade grade`.

use std::io::Read;
use std::path::Path;
use std::time::Instant;

use super::reports::GradebookOptions;
use super::session::{JudgingOptions, Session};
use super::sources::SourcesFolder;
use super::workspace::Workspace;
use super::{best, class, demo, judging, marks};
use crate::analyse::{Standing, insight};
use crate::discover::{Beside, Choose};
use crate::explain;
use crate::files::archive::Unpacker;
use crate::files::{paths, text};
use crate::grade::Marks;
use crate::intake::{Class, Request, Roster};
use crate::model::{
    Command, Error, Extent, Insight, Problem, Purpose, Result, Results, Submission, Verdict, Work, counted,
};
use crate::report::{self, style, terminal};

pub fn grade(
    path: &Path,
    sources: Option<&Path>,
    gradebook: &GradebookOptions,
    options: &JudgingOptions,
    unpacker: &Unpacker,
) -> Result<Standing> {
    let started = Instant::now();
    let sources = sources.map(|folder| SourcesFolder::new(folder, path)).transpose()?;
    let Intake { workspace, mut class, marks, gradebook, roster } = take_in(path, gradebook, options, unpacker)?;
    let (baseline, opened) = (options.baseline()?, gradebook.open(roster.as_ref())?);
    let engine = options.engine.start(&workspace, gradebook.inputs().chain([path]).map(Path::to_owned))?;
    let is_harmless = |submission: &Submission| demo::is_harmless(&submission.work, &workspace.config.languages);
    if !(class.undecided.is_empty() && class.submissions.iter().all(is_harmless)) {
        options.engine.admit_students(&engine)?;
    }
    let session = Session { purpose: Purpose::Grade, workspace: &workspace, engine: &engine, options };
    let late = workspace.config.late.as_ref();
    best::choose(&mut class, &session, |author| marks.iter().for_each(|marks| marks.apply_times(author, late)))?;
    judging::judge(&session, class.submissions, baseline.as_ref(), |results| {
        (results.authors, results.unmatched) = (class.authors, class.unmatched);
        results.warnings.extend(class.warnings);
        (results.assignment, results.late) = (workspace.config.class.name.clone(), late.cloned());
        (results.class, results.left_out) = (Some(paths::relative(path)), workspace.discovery.matcher.left_out());
        results.graded_on = Some(jiff::ZonedDateTime::now().date());
        (results.roster_file, results.narrowed) = (gradebook.roster.as_deref().map(paths::relative), class.narrowed);
        match (gradebook.marks.as_deref(), &marks) {
            (Some(_), _) if results.shard.is_some() => {
                // `report` has to know by which deadlines the attempts were chosen.
                for marks in marks.iter().filter(|_| workspace.config.class.choose == Some(Choose::OnTime)) {
                    results.authors.iter_mut().for_each(|author| marks.apply_times(author, late));
                }
                style::note("a shard takes no marks; give --marks to `ojgrade report`")
            }
            (Some(file), Some(marks)) => {
                marks.apply(results);
                results.marks_file = Some(paths::relative(file));
            }
            // Only judging shows what there is to decide, and so which rows the template needs.
            (Some(file), None) if results.complete => {
                return marks::start(file, results, options.reports.json.as_deref().zip(Some(options.reports.policy)));
            }
            _ => {}
        }
        if let Some(sources) = sources.as_ref().filter(|_| results.complete) {
            sources.write(results, &class.starter, unpacker)?;
        }
        // Only now are the grades known.
        baseline.iter().for_each(|baseline| baseline.compare(results, options.reports.policy));
        if results.complete {
            results.insights = insights(results, &session)?;
        }
        Ok(options.reports.write(results, unpacker, opened.as_ref(), Some(started)))
    })
}

/// Shows who and what was matched. It refuses all that grading would, so that a slip shows early.
pub fn dry_run(
    path: &Path,
    gradebook: &GradebookOptions,
    options: &JudgingOptions,
    unpacker: &Unpacker,
) -> Result<Standing> {
    let Intake { workspace, mut class, marks, gradebook, .. } = take_in(path, gradebook, options, unpacker)?;
    options.baseline()?;
    class.warnings.iter().for_each(style::warning);
    for (place, _) in &class.undecided {
        class.authors[*place].notes.push("the last is shown; grading will choose the best".to_owned());
    }
    let late = workspace.config.late.as_ref();
    class.authors.iter_mut().for_each(|author| marks.iter().for_each(|marks| marks.apply_times(author, late)));
    if let (None, Some(file)) = (marks, &gradebook.marks) {
        style::note(format!("{} is not there; grading will write it for you to fill in", file.display()));
    }
    let works = || class.submissions.iter().map(|submission| &submission.work);
    let doubtful = works().filter(|work| matches!(work, Work::Settled(Verdict::Review, _))).count();
    let programs = counted(works().filter_map(Work::program).count(), "program");
    report::print(|out| {
        terminal::intake::write_matches(&class.authors, &class.submissions, &workspace.discovery.problems, late, out)?;
        terminal::intake::write_not_graded(&class.unmatched, options.reports.detail, out)?;
        let students = counted(class.authors.len(), "student");
        writeln!(out, "{students}: {programs} to judge, {doubtful} to review (nothing was run)")
    })?;
    Ok(if doubtful == 0 { Standing::Yes } else { Standing::No })
}

/// All that is known before anything is judged.
struct Intake<'a> {
    workspace: Workspace<'a>,
    class: Class,
    /// If they are there yet.
    marks: Option<Marks>,
    /// With what `[class]` adds to the flags.
    gradebook: GradebookOptions,
    roster: Option<Roster>,
}

fn take_in<'a>(
    path: &Path,
    flags: &GradebookOptions,
    options: &JudgingOptions,
    unpacker: &'a Unpacker,
) -> Result<Intake<'a>> {
    let reports = &options.reports;
    let guard =
        reports.guard(flags.target.as_deref(), flags.inputs().chain([path]).chain(options.problems.inputs()))?;
    let workspace = options.problems.open(unpacker, Beside::Ignored, Some(path))?;
    let Workspace { discovery, config, .. } = &workspace;
    // An autograder sees one student, and neither the class's roster nor its marks.
    let gradebook = if reports.gradescope.is_some() { flags.clone() } else { flags.or_those_of(&config.class) };
    workspace.check_outputs(&guard, &options.problems, Some(path))?;
    discovery.check_public_files()?;
    discovery.problems.iter().try_for_each(check_drawings)?;
    let roster = gradebook.roster()?;
    let opened = gradebook.open(roster.as_ref())?;
    best::check(&workspace, options)?;
    let own_files = reports.targets().chain(gradebook.inputs()).chain(gradebook.target.as_deref());
    let own_files = &Vec::from_iter(own_files.chain(reports.baseline.as_ref().map(|baseline| baseline.path.as_path())));
    let request = Request { class: path, roster: roster.as_ref(), own_files, discovery, config, unpacker };
    let (mut class, marks) = class::take_in(&request, gradebook.marks.as_deref())?;
    class.warnings.extend(config.unread_above().map(|file| {
        format!(
            "{} is not read; to take its settings over, name it in `extend` in this ojgrade.toml",
            paths::relative(&file)
        )
    }));
    let students = class::handed_in(&class, &discovery.problems).into_iter().map(|(id, _)| id);
    let coming = Extent {
        narrowed: class.narrowed,
        students: Extent::hashes(students.chain(class.other_ids.iter().map(String::as_str))),
        has_marks: gradebook.marks.is_some(),
        has_roster: roster.is_some(),
        ..options.extent(Command::Grade, &workspace)
    };
    gradebook.check(&guard, opened.as_ref().map(|(_, gradebook)| gradebook), &coming)?;
    reports.check_pages(Command::Grade, &class.authors)?;
    marks.iter().flat_map(|marks| &marks.warnings).for_each(style::warning);
    Ok(Intake { workspace, class, marks, gradebook, roster })
}

/// The default comparison would pass any layout of a drawing. A package's comparison is its format's.
fn check_drawings(problem: &Problem) -> Result<()> {
    const MOST_CASES: usize = 20;
    const MOST_BYTES: u64 = 4 << 10;
    let is_default = !problem.is_read_only()
        && problem.is_compared()
        && problem.comparison == Default::default()
        && !problem.origin.settings.contains_key("compare");
    let is_drawing = |answer: &Path| {
        let mut start = Vec::new();
        text::open(answer, problem.contents.answers).map(|file| file.take(MOST_BYTES).read_to_end(&mut start)).ok();
        explain::is_drawing(&String::from_utf8_lossy(&start))
    };
    let answers = problem.cases.iter().filter_map(|case| case.answer.as_deref());
    if is_default && answers.take(MOST_CASES).any(is_drawing) {
        return Err(Error::at(
            &problem.origin.folder,
            "its answers are drawings, and no setting says whether their layout counts",
        )
        .fix("under [compare] in problem.toml, write `mode = \"lines\"` if it does, and `mode = \"tokens\"` if not"));
    }
    Ok(())
}

/// Known-bad solvers are run only where students share a mistake that one of them might explain.
fn insights(results: &Results, session: &Session<'_>) -> Result<Vec<Insight>> {
    let workspace = session.workspace;
    let insights = insight::find(results, &[]);
    let mut solvers = workspace.solvers();
    solvers.retain(|solver| {
        let name = &workspace.discovery.problems[solver.problem].name;
        let declared = solver.expectation.as_ref().filter(|expectation| !expectation.is_correct());
        let sharing = |student: &String| {
            results.submissions.iter().find(|work| work.problem == *name && work.author.as_ref() == Some(student))
        };
        insights.iter().any(|insight| match (insight, declared) {
            (Insight::SameMistake { problem, students, .. }, Some(declared)) if problem == name => students
                .first()
                .and_then(sharing)
                .is_some_and(|work| work.failures().any(|case| declared.allows_for(case.verdict))),
            _ => false,
        })
    });
    if solvers.is_empty() {
        return Ok(insights);
    }
    // They have to skip just what a student's program would.
    solvers.iter_mut().for_each(|solver| solver.expectation = None);
    Ok(insight::find(results, &session.judge_here(&solvers, |_| {})?.submissions))
}
