//! A `submit-answer` problem, for which a file of answers to each case is handed in.

use std::collections::HashMap;

use crate::model::{AnswerNames, Problem, ProgramKind};

/// The samples' answers are published with the problem, so nobody is asked for them.
pub fn take_answers(problem: &mut Problem) {
    problem.assembly.kind = ProgramKind::Answers;
    if problem.cases.iter().any(|case| !case.public) {
        problem.cases.retain(|case| !case.public);
    }
    let last_name = |name: &str| name.rsplit('/').next().unwrap_or(name).to_lowercase();
    let mut uses: HashMap<String, usize> = HashMap::new();
    problem.cases.iter().for_each(|case| *uses.entry(last_name(case.name.as_str())).or_default() += 1);
    let is_only_case = problem.cases.len() == 1;
    for case in &mut problem.cases {
        let name = case.name.as_str();
        let below_top = name.split_once('/').map_or(name, |(_, rest)| rest);
        let is_unique = uses[&last_name(name)] == 1;
        let short =
            [(is_unique || below_top.contains('/')).then(|| below_top.to_owned()), is_unique.then(|| last_name(name))];
        let names =
            [name.to_owned()].into_iter().chain(short.into_iter().flatten()).map(|name| name + ".ans").collect();
        case.particulars_mut().answer_names = AnswerNames { names, is_only_case };
    }
}
