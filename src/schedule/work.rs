//! The jobs, and how a worker does each.

use std::sync::Arc;

use super::{Plan, Site};
use crate::judge::{self, Bench, Judged, Task};
use crate::model::{Digest, Error, LanguageId, Program, Result, SourceFile, Submission, Verdict, Work};
use crate::prepare::{self, Kit, Material};
use crate::toolchain::{BuildError, Runnable, Sources};

pub enum Job {
    /// Build a problem's own programs.
    Equip(usize),
    /// Build one of them beforehand, so that they are built side by side.
    BuildTool {
        problem: usize,
        program: Box<Program>,
    },
    Prepare {
        problem: usize,
        case: usize,
    },
    Build(usize),
    Judge {
        lane: usize,
        case: usize,
        program: Arc<Runnable>,
        again: bool,
    },
}

pub enum Done {
    ToolBuilt { problem: usize },
    Equipped { problem: usize, kit: Box<Kit> },
    Prepared { problem: usize, case: usize, material: Material },
    Built { lane: usize, built: Built },
    Judged { lane: usize, case: usize, judged: Judged },
}

pub struct Built {
    /// Its language and the hash of its sources, if they could be read.
    pub identity: Option<(LanguageId, Digest)>,
    pub sources: Vec<SourceFile>,
    pub program: Result<Arc<Runnable>, BuildError>,
}

impl Done {
    pub fn may_be_cut_short(&self) -> bool {
        !matches!(self, Self::Judged { judged, .. } if judged.result.verdict != Verdict::Je)
    }
}

pub fn carry_out(job: Job, plan: &Plan<'_>, sites: &[Site<'_>], bench: &mut Bench) -> Done {
    match job {
        Job::Equip(problem) => Done::Equipped {
            problem,
            kit: Box::new(Kit::assemble(sites[problem].problem, plan.workshop, &mut bench.runner)),
        },
        Job::BuildTool { problem, program } => {
            // The builder remembers the outcome, and whoever needs the tool reports it.
            prepare::build(&program, &[], plan.workshop, &mut bench.runner).ok();
            Done::ToolBuilt { problem }
        }
        Job::Prepare { problem, case } => {
            let site = &sites[problem];
            let (kit, source) = site
                .kit
                .get()
                .zip(site.problem.case_to_prepare(case))
                .expect("a case is prepared only after its problem is equipped");
            Done::Prepared {
                problem,
                case,
                material: Material::prepare(site.problem, source, kit, plan.workshop, bench),
            }
        }
        Job::Build(lane) => Done::Built { lane, built: build(&plan.submissions[lane], plan, bench) },
        Job::Judge { lane, case, program, again } => {
            let site = &sites[plan.submissions[lane].problem];
            let judged = run(site, case, &program, bench);
            let mut judged = judged.unwrap_or_else(|error| Judged::error(&site.problem.cases[case].name, &error));
            judged.result.retimed = again;
            Done::Judged { lane, case, judged }
        }
    }
}

fn build(submission: &Submission, plan: &Plan<'_>, bench: &mut Bench) -> Built {
    let builder = plan.workshop.builder;
    let (mut identity, mut origins) = (None, Vec::new());
    let program = match &submission.work {
        Work::Program(program) => {
            Sources::gather(program, &plan.problems[submission.problem].includes, builder.languages).and_then(
                |sources| {
                    identity = Some((sources.language.id.clone(), sources.digest()));
                    origins.clone_from(&sources.origins);
                    builder.build(&sources, &mut bench.runner)
                },
            )
        }
        Work::Command(line) => Ok(Runnable::command(line)),
        Work::Settled(..) => Err(Error::new("there is nothing to build").into()),
    };
    let identity =
        identity.or_else(|| program.as_ref().ok().map(|program| (program.language.clone(), program.source_hash)));
    Built { identity, sources: origins, program: program.map(Arc::new) }
}

fn run(site: &Site<'_>, case: usize, program: &Runnable, bench: &mut Bench) -> Result<Judged> {
    let (material, limit) =
        site.materials[case].get().zip(site.time_limit.get()).expect("a case is judged only once it is ready");
    let (problem, case) = (site.problem, &site.problem.cases[case]);
    let answer = material.answer(problem, case)?;
    let time_limit = limit.clone()?.times(problem.time_factor(&program.language));
    let task =
        Task { problem, case, jury: site.jury()?, input: material.input(case), program, time_limit, explain: true };
    let mut judged = judge::judge(bench, &task, answer);
    judged.result.reference_cpu_ms = material.reference_cpu;
    Ok(judged)
}
