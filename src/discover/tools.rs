//! The keys of problem.toml that name a problem's own programs.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::standard;
use crate::files::paths;
use crate::model::{
    Comparison, Error, LetterCase, NamedFile, PointScale, Program, Protocol, Result, ScoreFiles, Spacing, Tool,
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

/// A tool, with the nearest testlib.h: beside it, or up to three folders above.
pub fn with_testlib(path: PathBuf) -> Program {
    let absolute = paths::absolute(&path);
    let header = absolute.ancestors().take(5).map(|folder| folder.join("testlib.h")).find(|header| header.is_file());
    Program { extra_files: header.as_deref().map(NamedFile::plain).into_iter().collect(), ..Program::at(path) }
}
