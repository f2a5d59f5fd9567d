//! Asks a language's driver, which stays in one confined process, to run variants of a program.
//!
//! A question starts with three numbers: how many tests it has, whether the places that a run reaches are wanted, and the
//! byte that unset memory is to hold. Each test is three parts: the most steps and the most output, the arguments with a
//! zero byte after each, and the input. Each further part is a variant, and is run on every test in turn.
//!
//! The answer has a part for each run: how it ended, its steps, the lengths of its output and of a call's reply, those
//! two, and the places. A driver that cannot go on answers with the runs before that.
//!
//! With `OJGRADE_VARIANT` set to the most steps, that byte and a variant, the driver is that program on one case.

use std::sync::Arc;
use std::time::Duration;

use crate::files::text;
use crate::model::{Content, Size};
use crate::sandbox::{Bounds, Resident, Sandbox, Scratch, interrupt};
use crate::toolchain::Runnable;

/// Steps end every run long before this, so only a program that sleeps comes to it.
const PATIENCE: Duration = Duration::from_secs(60);
const MEMORY: Size = Size::mib(512);
const MOST_LOSSES: usize = 3;

pub struct Driver {
    sandbox: Arc<Sandbox>,
    program: Runnable,
    process: Option<Resident>,
    losses: usize,
}

pub struct Probe<'a> {
    pub most_steps: u64,
    pub most_output: usize,
    pub arguments: &'a [String],
    pub input: &'a [u8],
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub enum Ending {
    Well,
    #[default]
    Failed,
    OutOfSteps,
}

#[derive(Clone, Default)]
pub struct Run {
    pub ending: Ending,
    pub steps: u64,
    pub printed: Vec<u8>,
    pub reply: Vec<u8>,
    pub places: Vec<u32>,
}

#[derive(Clone, Copy, Default)]
pub struct Manner {
    pub notes_places: bool,
    pub unset_byte: u8,
}

impl Run {
    fn read(part: &[u8]) -> Option<Self> {
        let (ending, rest) = part.split_first()?;
        let numbers = |bytes: &[u8]| Vec::from_iter(bytes.as_chunks().0.iter().map(|bytes| u32::from_be_bytes(*bytes)));
        let (head, rest) = rest.split_at_checked(12)?;
        let [steps, printed, reply] = numbers(head).try_into().ok()?;
        let (printed, rest) = rest.split_at_checked(printed as usize)?;
        let (reply, places) = rest.split_at_checked(reply as usize)?;
        let ending = *[Ending::Well, Ending::Failed, Ending::OutOfSteps].get(usize::from(*ending))?;
        Some(Self {
            ending,
            steps: steps.into(),
            printed: printed.to_vec(),
            reply: reply.to_vec(),
            places: numbers(places),
        })
    }
}

impl Driver {
    pub fn new(sandbox: &Arc<Sandbox>, program: &Runnable) -> Self {
        Self { sandbox: Arc::clone(sandbox), program: program.clone(), process: None, losses: 0 }
    }

    pub fn is_lost(&self) -> bool {
        self.losses >= MOST_LOSSES
    }

    /// For each variant in turn, its run on each probe. What the driver did not come to has failed.
    pub fn run(&mut self, variants: &[String], probes: &[Probe<'_>], manner: Manner) -> Vec<Run> {
        let (mut runs, each) = (Vec::new(), probes.len());
        while runs.len() < variants.len() * each && !self.is_lost() && !interrupt::requested() {
            let rest = &variants[runs.len() / each..];
            let mut question =
                vec![format!("{each} {} {}", u8::from(manner.notes_places), manner.unset_byte).into_bytes()];
            for probe in probes {
                let arguments = probe.arguments.iter().flat_map(|word| word.bytes().chain([0])).collect();
                question.extend([
                    format!("{} {}", probe.most_steps, probe.most_output).into_bytes(),
                    arguments,
                    probe.input.to_vec(),
                ]);
            }
            question.extend(rest.iter().map(|variant| variant.as_bytes().to_vec()));
            let answer = self
                .process
                .take()
                .or_else(|| self.start())
                .and_then(|mut process| Some((process.ask(&question, PATIENCE)?, process)));
            let Some((parts, process)) = answer else {
                self.losses += 1;
                break;
            };
            runs.extend(parts.iter().take(rest.len() * each).map(|part| Run::read(part).unwrap_or_default()));
            if runs.len() == variants.len() * each {
                self.process = Some(process);
            } else {
                self.losses += 1;
                runs.resize((runs.len() / each + 1) * each, Run::default());
            }
        }
        runs.resize(variants.len() * each, Run::default());
        runs
    }

    fn start(&self) -> Option<Resident> {
        let launch = crate::sandbox::Launch { forking: None, ..self.program.launch(MEMORY) };
        let bounds = Bounds {
            processes: 8,
            stack: MEMORY,
            output: Size::mib(64),
            scratch: Size::mib(256),
            ..Bounds::for_tool(PATIENCE, MEMORY + MEMORY)
        };
        let furnish = |scratch: &Scratch| {
            self.program
                .files
                .iter()
                .try_for_each(|file| scratch.put(&file.name, text::open(&file.path, Content::Bytes)?))
        };
        Resident::start(&self.sandbox, &launch, bounds, Some(&furnish))
    }
}
