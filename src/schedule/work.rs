//! The jobs, and how a worker does each.

use std::sync::Arc;

use super::store::Store;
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
    Build {
        lane: usize,
        submission: usize,
    },
    Judge {
        lane: usize,
        case: usize,
        program: Arc<Contestant>,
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

/// A submission, built.
pub struct Contestant {
    pub runnable: Runnable,
    problem: usize,
    store: Option<Store>,
}

pub struct Built {
    /// Its language and the hash of its sources, if they could be read.
    pub identity: Option<(LanguageId, Digest)>,
    pub toolchain: (Option<String>, Option<Digest>),
    pub sources: Vec<SourceFile>,
    /// Why it may have failed to compile.
    pub hint: Option<String>,
    pub program: Result<Arc<Contestant>, BuildError>,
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
        Job::Build { lane, submission } => {
            Done::Built { lane, built: build(&plan.submissions[submission], plan, bench) }
        }
        Job::Judge { lane, case, program, again } => {
            let site = &sites[program.problem];
            let judged = run(site, case, &program, again, plan, bench);
            let judged = judged.unwrap_or_else(|error| Judged::error(&site.problem.cases[case].name, &error));
            Done::Judged { lane, case, judged }
        }
    }
}

fn build(submission: &Submission, plan: &Plan<'_>, bench: &mut Bench) -> Built {
    let builder = plan.workshop.builder;
    let (mut identity, mut origins, mut toolchain) = (None, Vec::new(), (None, None));
    let mut hint = None;
    let program = match &submission.work {
        Work::Program(program) => {
            Sources::gather(program, &plan.problems[submission.problem].includes, builder.languages).and_then(
                |sources| {
                    identity = Some((sources.language.id.clone(), sources.digest()));
                    toolchain = builder.describe_toolchain(&sources);
                    origins.clone_from(&sources.origins);
                    builder.build(&sources, &mut bench.runner).inspect_err(|_| hint = sources.pasted_character())
                },
            )
        }
        Work::Command(line) => Ok(Runnable::command(line)),
        Work::Settled(..) => Err(Error::new("there is nothing to build").into()),
    };
    let identity =
        identity.or_else(|| program.as_ref().ok().map(|program| (program.language.clone(), program.source_hash)));
    let contestant = |runnable| {
        Arc::new(Contestant { store: Store::open(plan, submission, &runnable), problem: submission.problem, runnable })
    };
    Built { identity, sources: origins, hint, toolchain, program: program.map(contestant) }
}

fn run(
    site: &Site<'_>,
    case: usize,
    contestant: &Contestant,
    again: bool,
    plan: &Plan<'_>,
    bench: &mut Bench,
) -> Result<Judged> {
    let program = &contestant.runnable;
    let (material, limit) =
        site.materials[case].get().zip(site.time_limit.get()).expect("a case is judged only once it is ready");
    let (problem, case) = (site.problem, &site.problem.cases[case]);
    let answer = material.answer(problem, case)?;
    let time_limit = limit.clone()?.times(problem.time_factor(&program.language));
    let task = Task {
        problem,
        case,
        jury: site.jury()?,
        input: material.input(case),
        program,
        time_limit,
        explain: true,
        hash_output: false,
    };
    let store = contestant.store.as_ref().map(|store| material.key(&task).map(|key| (store, key))).transpose()?;
    let mut judged = store.and_then(|(store, key)| store.get(key, case)).unwrap_or_else(|| {
        let mut judged = judge::judge_repeatedly(bench, &task, answer, plan.repeats);
        judged.result.retimed = again;
        store.inspect(|(store, key)| store.put(*key, case, &judged));
        judged
    });
    judged.result.reference_cpu_ms = material.reference_cpu;
    Ok(judged)
}
