//! A problem's checkers and its interactor, built, and the tests that they make of its cases.

use std::path::Path;

use crate::judge::spec::{CaseSpec, Check, Data, Judge, Mode, Run};
use crate::model::{Case, Digest, Problem, Protocol, SuiteTest, Tool, WantedStatus};
use crate::toolchain::Runnable;

#[derive(Default)]
pub struct Judges {
    pub(super) checkers: Vec<BuiltTool>,
    pub(super) interactor: Option<BuiltTool>,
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
        let (passes, answer_names) = (problem.tools.passes, &own.answer_names);
        if let Some(SuiteTest { name: test, .. }) = &own.test {
            let run = Run { mode: Mode::Test(test), arguments: &[], input, files: &[], passes, answer_names };
            return CaseSpec { name: &case.name, run, answer, checks: vec![Check::Report(test)], worth: &case.worth };
        }
        let judge = |BuiltTool { tool, build }: &'a BuiltTool| Judge {
            build,
            protocol: match (tool.protocol, own.score_files) {
                (Protocol::Kattis(_), Some(files)) => Protocol::Kattis(files),
                (protocol, _) => protocol,
            },
            arguments: tool.arguments.iter().chain(&own.tool_arguments).collect(),
            time: problem.tools.time,
            memory: problem.tools.memory,
            feedback: &[],
        };
        let mode = self.interactor.as_ref().map(judge).map_or(Mode::Batch(problem.working_files()), Mode::Interactive);
        let checkers = self.checkers.iter().enumerate();
        let checkers = checkers.filter(|(index, _)| own.only_checker.is_none_or(|only| only == *index));
        let compared = problem.is_compared().then(|| Check::Output(case.comparison(problem)));
        let status = (own.status != WantedStatus::Success).then_some(Check::Status(own.status));
        let written =
            own.written.iter().map(|file| Check::File(file, problem.contents.answers, case.comparison(problem)));
        let checks = status.into_iter().chain(own.stderr.as_deref().map(Check::Stderr)).chain(written);
        CaseSpec {
            name: &case.name,
            run: Run { mode, arguments: &own.arguments, input, files: &own.files, passes, answer_names },
            answer,
            checks: checks.chain(compared).chain(checkers.map(|(_, tool)| Check::Checker(judge(tool)))).collect(),
            worth: &case.worth,
        }
    }

    /// The `checking_hash` of a problem. Stored results hold it, so what goes into it stays as it is.
    pub fn shared_hash(&self, problem: &Problem) -> Digest {
        let tools = self.checkers.iter().chain(&self.interactor);
        let tools: Vec<_> =
            tools.map(|BuiltTool { tool, build }| (build.source_hash, tool.protocol, &tool.arguments)).collect();
        let files = problem.working_files();
        let files = [&files.input, &files.output].map(|name| name.as_deref().map(Path::as_os_str));
        Digest::of_value(&(&problem.comparison, Digest::of_value(&tools), files))
    }
}
