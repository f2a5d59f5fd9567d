//! `ojgrade stress`.

use std::path::{Path, PathBuf};

use std::rc::Rc;

use clap::Args;

use super::engine::EngineFlags;
use super::run;
use super::workspace::ProblemFlags;
use crate::analyse::Standing;
use crate::discover::Beside;
use crate::files::archive::Unpacker;
use crate::files::{atomic, paths, text};
use crate::model::{Digest, Error, Millis, Problem, Program, Result, Size, Verdict, counted};
use crate::report::terminal::{Detail, counterexample, failure};
use crate::report::{self, style};
use crate::sandbox::interrupt;
use crate::schedule::{self, Plan};
use crate::stress::{Catch, Coverage, Finding, Goal, Hunt, Hunter};
use crate::toolchain::Builder;

/// Search for an input on which a program fails, and shrink it to the smallest valid one
#[derive(Args)]
#[command(
    after_help = "Examples:\n  ojgrade stress Main.java -p tetris\n  ojgrade stress tetris.cpp --from big.in --save found"
)]
pub struct Stress {
    /// A source file, a folder of sources, an executable or a #! script
    program: PathBuf,
    /// The same seed finds the same input, at any -j
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// The most inputs to generate
    #[arg(long, value_name = "N", default_value_t = 3000)]
    tries: u64,
    /// The most time for searching, and again for shrinking
    #[arg(long, value_name = "TIME", default_value = "20s")]
    budget: Millis,
    /// Shrink this input instead of searching
    #[arg(long, value_name = "INPUT")]
    from: Option<PathBuf>,
    /// Write counterexample.in and counterexample.out into this folder
    #[arg(long, value_name = "DIR")]
    save: Option<PathBuf>,
    /// Make the input a new case of the problem
    #[arg(long)]
    add: bool,
    /// Write what was found as JSON; `-` is standard output
    #[arg(long, value_name = "FILE")]
    json: Option<PathBuf>,
    #[command(flatten)]
    problems: ProblemFlags,
    #[command(flatten)]
    engine: EngineFlags,
}

impl Stress {
    pub fn execute(self, unpacker: &Rc<Unpacker>) -> Result<Standing> {
        let workspace = self.problems.open(unpacker, Beside::Ignored, None)?;
        let submissions = [run::submission(&self.program, &workspace)?];
        workspace.check_judgeable(&submissions)?;
        let problem = &workspace.discovery.problems[submissions[0].problem];
        if self.add
            && (problem.is_read_only() || !problem.cases.iter().all(|case| paths::extension(&case.input) == "in"))
        {
            return Err(Error::at(
                &problem.origin.folder,
                "is not in ojgrade's own layout, so no case can be added to it",
            )
            .fix("use --save"));
        }
        let engine = self.engine.start(&workspace, [])?;
        let builder = Builder::new(&workspace.config.languages, &engine.cache, Vec::new());
        // The stored cases come first: they settle the time limit, and may already hold a failure.
        let plan = Plan {
            submissions: &submissions,
            on_failure: schedule::OnFailure::Stop,
            jobs: 1,
            ..engine.plan(&workspace, &builder, crate::model::Purpose::Measure)
        };
        let (mut results, _) = schedule::judge_all(&plan, &|_| {})?;
        workspace.name_archives(&mut results);
        let judged = &results.submissions[0];
        if matches!(judged.verdict, Verdict::Ce | Verdict::Je) {
            report::print(|out| failure::write(&results, judged, &[], Detail::Brief, out))?;
            return Ok(Standing::of(&results));
        }

        let goal = self.from.as_deref().map_or(Goal::AnyFailure, Goal::From);
        let hunt = Hunt { seed: self.seed, tries: self.tries, budget: self.budget.duration(), goal };
        let catch = Hunter::new(problem, plan.preparation, &engine.sandbox, engine.jobs)?.hunt(
            &Program::at(&self.program),
            judged,
            hunt,
        )?;
        self.show(&catch, problem, judged.failures().next().map(|case| case.name.as_str()))?;
        let Some(finding) = &catch.finding else {
            return Ok(if judged.verdict == Verdict::Ac || self.from.is_some() { Standing::Yes } else { Standing::No });
        };
        if let Some(folder) = &self.save {
            write_case(finding, &folder.join("counterexample"))?;
        }
        if self.add && !interrupt::requested() {
            add(finding, problem)?;
        }
        Ok(Standing::No)
    }

    /// `stored_failure` is a case that it fails although it agrees with the reference there.
    fn show(&self, catch: &Catch, problem: &Problem, stored_failure: Option<&str>) -> Result<()> {
        let example = catch.finding.as_ref().map(|finding| &finding.example);
        let coverage = &catch.coverage;
        if let Some(target) = &self.json {
            let json = serde_json::json!({
                "schema": crate::model::SCHEMA,
                "command": "stress",
                "problem": problem.name,
                "seed": self.seed,
                "tried": coverage.tried,
                "largest_bytes": coverage.largest_bytes,
                "abandoned": coverage.abandoned,
                "out_of_time": coverage.out_of_time,
                "counterexample": example,
            });
            report::save(target, |out| writeln!(out, "{json:#}"))?;
        }
        if let (None, None, Some(case)) = (example, &self.from, stored_failure) {
            style::warning(format!(
                "it fails the stored case {case}, but not when the reference gives the answer; `ojgrade verify` checks that case"
            ));
        }
        if example.is_none() {
            warn_if_thin(coverage);
        }
        if self.json.as_deref().is_some_and(report::is_stdout) {
            return Ok(());
        }
        report::print(|out| match (example, &self.from) {
            (Some(example), _) => counterexample::write(example, out),
            (None, Some(input)) => writeln!(
                out,
                "No failure on {}, so there is nothing to shrink.",
                text::visible(&paths::readable(input))
            ),
            (None, None) => writeln!(
                out,
                "No failure found in {} of up to {} (seed {}). {}",
                counted(coverage.tried as usize, "different input"),
                Size(coverage.largest_bytes),
                self.seed,
                match coverage.out_of_time {
                    true if interrupt::requested() => "The search was interrupted.",
                    true => "The time ran out; a longer --budget reaches larger inputs.",
                    false => "Every try was made; --tries allows more.",
                }
            ),
        })
    }
}

/// The inputs that are given up are mostly the large ones, so a third of all is enough to leave only small ones.
fn warn_if_thin(Coverage { draws, abandoned, complaint, .. }: &Coverage) {
    if abandoned * 3 <= *draws {
        return;
    }
    let fix = match complaint {
        Some(complaint) => format!("Correct the generator or the grammar; the last input was refused so: {complaint}"),
        None => "Add a `generator`, or move the grammar's ASSERT into the loop that reads its values".to_owned(),
    };
    style::warning(format!("{abandoned} of {draws} tries gave no valid input, so this search shows little. {fix}"));
}

fn write_case(finding: &Finding, stem: &Path) -> Result<()> {
    let (input, answer) = (stem.with_added_extension("in"), stem.with_added_extension("out"));
    atomic::write(&answer, &finding.answer).and_then(|()| atomic::write(&input, &finding.input))?;
    style::note(format!("wrote {} and its answer", paths::relative(&input)));
    Ok(())
}

/// Where groups are declared every case needs one, and the last is the most general.
fn add(finding: &Finding, problem: &Problem) -> Result<()> {
    if !finding.example.valid {
        return Err(Error::new("an unchecked input is not added as a case")
            .fix("give the problem a `grammar` or a `validator`, or use --save"));
    }
    let hash = Digest::of(&finding.input);
    if let Some(twin) = problem
        .cases
        .iter()
        .chain(&problem.set_aside)
        .find(|case| text::hash_of(&case.input, problem.contents.inputs).is_ok_and(|own| own == hash))
    {
        style::note(format!("it is already the case {}", twin.name));
        return Ok(());
    }
    let folder = problem.origin.folder.join(problem.groups.last().map_or("stress", |group| &group.name));
    write_case(finding, &folder.join(format!("found-{}", &hash.to_string()[..8])))
}
