//! A problem's checkers and its interactor, built, and the tests that they make of its cases.

use crate::judge::spec::{AfterInput, CaseSpec, Check, Data, Dialogue, Judge, Mode, Reference, Run};
use crate::model::{Case, Digest, Driver, Problem, Protocol, Tool, WantedStatus};
use crate::toolchain::Runnable;

#[derive(Default)]
pub struct Judges {
    pub(super) checkers: Vec<BuiltTool>,
    pub(super) interactor: Option<BuiltTool>,
    /// For a dialogue, in which it decides whether the end of input is typed.
    pub(super) reference: Option<Reference>,
}

pub(super) struct BuiltTool {
    pub tool: Tool,
    pub build: Runnable,
}

impl Judges {
    /// All that the problem and the case say of how a program is run and checked.
    pub fn case_spec<'a>(
        &'a self,
        problem: &'a Problem,
        case: &'a Case,
        input: Data<'a>,
        answer: Data<'a>,
    ) -> CaseSpec<'a> {
        let own = case.particulars();
        if let Some(test) = &own.test {
            let run = Run { mode: Mode::Test(test), arguments: &[], input, files: &[] };
            return CaseSpec { name: &case.name, run, answer, checks: Vec::new(), worth: &case.worth };
        }
        let judge = |tool: &'a BuiltTool| {
            let mut judge = tool.as_judge(problem);
            if let (Protocol::Kattis(_), Some(files)) = (judge.protocol, own.score_files) {
                judge.protocol = Protocol::Kattis(files);
            }
            judge.arguments.extend(&own.tool_arguments);
            judge
        };
        let (files, passes) = (problem.working_files(), problem.tools.passes);
        let mode = match (&self.interactor, &problem.assembly.driver) {
            (Some(interactor), _) => Mode::Interactive(judge(interactor)),
            _ if let Some(prompts) = problem.dialogue() => {
                let ends = self.reference.as_ref().map_or(AfterInput::Ends, AfterInput::AsReference);
                Mode::Dialogue(Dialogue { prompts, after: if own.waits { AfterInput::AsksAgain } else { ends } })
            }
            (None, Some(Driver::Calls { .. })) => Mode::Call(files, None),
            _ if own.answer_names.names.is_empty() => Mode::Batch(files),
            _ => Mode::Answers(&own.answer_names, files),
        };
        let mode = if passes.get() > 1 { Mode::Passes(passes, Box::new(mode)) } else { mode };
        let checkers = self.checkers.iter().enumerate();
        let checkers = checkers.filter(|(index, _)| own.only_checker.is_none_or(|only| only == *index));
        let compared = problem.is_compared().then(|| Check::Output(case.comparison(problem)));
        let status = (own.status != WantedStatus::Success).then_some(Check::Status(own.status));
        let written =
            own.written.iter().map(|file| Check::File(file, problem.contents.answers, case.comparison(problem)));
        let checks = status.into_iter().chain(own.stderr.as_deref().map(Check::Stderr)).chain(written);
        CaseSpec {
            name: &case.name,
            run: Run { mode, arguments: &own.arguments, input, files: &own.files },
            answer,
            checks: checks.chain(compared).chain(checkers.map(|(_, tool)| Check::Checker(judge(tool)))).collect(),
            worth: &case.worth,
        }
    }

    /// The `checking_hash` of a problem.
    pub fn shared_hash(&self, problem: &Problem) -> Digest {
        let judges = self.checkers.iter().chain(&self.interactor).map(|tool| tool.as_judge(problem));
        crate::judge::of_checking(&problem.comparison, judges, problem.working_files())
    }
}

impl BuiltTool {
    fn as_judge(&self, problem: &Problem) -> Judge<'_> {
        let (arguments, time, memory) =
            (self.tool.arguments.iter().collect(), problem.tools.time, problem.tools.memory);
        Judge { build: &self.build, protocol: self.tool.protocol, arguments, time, memory, feedback: &[] }
    }
}
