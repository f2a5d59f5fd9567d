//! The keys of problem.toml that name a problem's own programs.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::standard;
use crate::files::paths;
use crate::model::{
    Checking, Comparison, Error, Exchange, LetterCase, NamedFile, PointScale, Problem, Program, Protocol, Result,
    ScoreFiles, Spacing, Tool, ValidatorKind,
};

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum ProtocolName {
    #[default]
    Testlib,
    Kattis,
    Cms,
}

impl ProtocolName {
    pub fn tool(self, path: PathBuf, scale: PointScale, arguments: &[String]) -> Tool {
        let protocol = match self {
            Self::Testlib => Protocol::Testlib(scale),
            Self::Kattis => Protocol::Kattis(ScoreFiles::Bounded),
            Self::Cms => Protocol::Cms,
        };
        Tool { program: with_testlib(path), protocol, arguments: arguments.to_vec() }
    }
}

/// The built-in checker that a name such as `std::wcmp` stands for, if it is such a name.
pub fn built_in(checker: &Path, arguments: &[String]) -> Option<Result<Comparison>> {
    let name = checker.to_str()?.strip_prefix("std::")?;
    let unknown = || {
        let fix = "use std:: with one of wcmp, ncmp, uncmp, icmp, hcmp, lcmp, fcmp, rcmp, rcmp4, rcmp6, rcmp9, dcmp, yesno, nyesno or kattis";
        Error::new(format!("there is no built-in checker std::{name}")).fix(fix)
    };
    Some(if name == "kattis" { standard::kattis(arguments) } else { standard::testlib(name).ok_or_else(unknown) })
}

/// The built-in checker and the arguments that stand for just these rules, if there are any.
pub fn built_in_checker_for(rules: &Comparison) -> Option<(String, Vec<String>)> {
    let switches = [
        (rules.case == LetterCase::Matters, "case_sensitive"),
        (rules.spacing != Spacing::Tokens, "space_change_sensitive"),
    ];
    let mut of_kattis: Vec<String> =
        switches.into_iter().filter(|(is_on, _)| *is_on).map(|(_, flag)| flag.to_owned()).collect();
    let bounds = rules.tolerance.into_iter().flat_map(|tolerance| {
        [("float_absolute_tolerance", tolerance.absolute), ("float_relative_tolerance", tolerance.relative)]
    });
    of_kattis.extend(bounds.filter_map(|(flag, bound)| Some([flag.to_owned(), bound?.to_string()])).flatten());
    let of_testlib = "wcmp ncmp uncmp icmp hcmp lcmp fcmp rcmp rcmp4 rcmp6 rcmp9 dcmp yesno nyesno"
        .split(' ')
        .map(|name| (name, Vec::new()));
    let mut all =
        of_testlib.chain([("kattis", of_kattis)]).map(|(name, arguments)| (format!("std::{name}"), arguments));
    all.find(|(name, arguments)| {
        built_in(Path::new(name), arguments).is_some_and(|own| own.is_ok_and(|own| own == *rules))
    })
}

/// The testlib.h in a folder that `-I` names.
pub fn testlib_in(flags: &[String]) -> Option<PathBuf> {
    let apart = flags.windows(2).filter(|pair| pair[0] == "-I").map(|pair| pair[1].as_str());
    let folders = flags.iter().filter_map(|flag| flag.strip_prefix("-I")).filter(|it| !it.is_empty()).chain(apart);
    folders.map(|folder| paths::absolute(&Path::new(folder).join("testlib.h"))).find(|header| header.is_file())
}

/// Gives a header to each of the problem's tools that has none of that name.
pub fn lend(header: &Path, problem: &mut Problem) {
    let header = NamedFile::plain(header);
    let mut programs = Vec::from_iter(&mut problem.tools.generator);
    if let Checking::Checkers(checkers) = &mut problem.tools.checking {
        programs.extend(checkers.iter_mut().map(|tool| &mut tool.program));
    }
    if let Exchange::Interactive(tool) = &mut problem.exchange {
        programs.push(&mut tool.program);
    }
    programs.extend(problem.tools.validators.iter_mut().filter_map(|validator| match &mut validator.kind {
        ValidatorKind::Program(program, _) | ValidatorKind::EitherStatus(program) => Some(program),
        ValidatorKind::Grammar(..) => None,
    }));
    let recipes = problem.cases.iter_mut().filter_map(|case| case.particulars.as_mut()?.recipe.as_mut());
    for program in programs.into_iter().chain(recipes.map(|recipe| &mut recipe.generator)) {
        if program.extra_files.iter().all(|file| file.name != header.name) {
            program.extra_files.push(header.clone());
        }
    }
}

/// A tool, with the nearest testlib.h: beside it, or up to three folders above.
pub fn with_testlib(path: PathBuf) -> Program {
    let absolute = paths::absolute(&path);
    let header = absolute.ancestors().take(5).map(|folder| folder.join("testlib.h")).find(|header| header.is_file());
    Program { extra_files: header.as_deref().map(NamedFile::plain).into_iter().collect(), ..Program::at(path) }
}
