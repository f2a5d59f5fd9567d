//! `[[check]]`: the rubric.

use serde::{Deserialize, Serialize};

use super::values::{Amount, Arguments, Words};
use crate::model::{Construct, Demand, Error, Points, Result, RubricCheck};

#[derive(Clone, Debug, Deserialize, Default, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct CheckTable {
    /// What students see the check called.
    pub name: String,
    /// What passing it is worth. This is added to the problem's maximum. Default: 0.
    pub points: Option<Amount>,
    /// Failing this check makes the problem's score 0. Default: `false`.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub gate: bool,
    /// What the source must not use: names of functions, modules or headers, and `@loop`, `@recursion`, `@goto` or
    /// `@global`.
    pub forbid: Option<Words>,
    /// What the source has to use, written as for `forbid`.
    pub require: Option<Words>,
    /// No case may show a memory error, undefined behaviour or a leak. Default: `false`.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub memory: bool,
    /// The most warnings that the compiler may give.
    pub warnings: Option<usize>,
    /// A command that has to exit with 0, such as `["flake8", "{sources}"]`.
    pub command: Option<Arguments>,
    /// You give the mark yourself, in the marks file. Such a check needs `points`, and cannot be a `gate`. Default:
    /// `false`.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub manual: bool,
}

impl CheckTable {
    pub fn check(&self) -> Result<RubricCheck> {
        let constructs = |words: &Option<Words>| {
            let each = words.iter().flat_map(|words| &words.0).map(|word| word.parse::<Construct>());
            each.collect::<Result<Vec<_>, _>>()
                .map_err(|cause| Error::new(cause).fix("correct it in `forbid` or `require`"))
        };
        let (forbid, require) = (constructs(&self.forbid)?, constructs(&self.require)?);
        forbid.iter().chain(&require).try_for_each(refuse_syntax)?;
        if let Some(both) = forbid.iter().find(|construct| require.contains(construct)) {
            return Err(Error::new(format!("it both forbids and requires {both}")).fix("remove one"));
        }
        let demands = [
            (!forbid.is_empty() || !require.is_empty()).then_some(Demand::Source { forbid, require }),
            self.memory.then_some(Demand::Memory),
            self.warnings.map(Demand::Warnings),
            self.command
                .as_ref()
                .filter(|command| !command.0.is_empty())
                .map(|command| Demand::Command(command.0.clone())),
            self.manual.then_some(Demand::Manual),
        ];
        let [demand] = Vec::from_iter(demands.into_iter().flatten()).try_into().map_err(|all: Vec<Demand>| {
            Error::new("it needs exactly one of `forbid` and `require`, `memory`, `warnings`, `command` or `manual`")
                .fix(if all.is_empty() { "add one, such as `manual = true`" } else { "give each its own [[check]]" })
        })?;
        let points = Points(self.points.map_or(0.0, Amount::get));
        if demand == Demand::Manual && (self.gate || points.0 == 0.0) {
            return Err(Error::new("a `manual` check is a mark out of its `points`, and cannot be a `gate`")
                .fix("give it `points`, and no `gate`"));
        }
        if self.name.trim().is_empty() {
            return Err(Error::new("its `name` is empty").fix("name it as students should see it"));
        }
        Ok(RubricCheck { name: self.name.trim().to_owned(), points, gate: self.gate, demand })
    }
}

/// Words of a language, and not names: no source calls or imports them, so every source would pass their `forbid`.
fn refuse_syntax(construct: &Construct) -> Result<()> {
    let Construct::Name(name) = construct else { return Ok(()) };
    let meant = match name.as_str() {
        "for" | "while" | "do" | "loop" | "loops" => Some("@loop"),
        "recursion" => Some("@recursion"),
        "goto" => Some("@goto"),
        "global" => Some("@global"),
        "if" | "else" | "elif" | "switch" | "case" | "break" | "continue" | "return" | "try" | "except" | "in"
        | "new" | "def" | "lambda" | "class" | "struct" | "template" | "import" | "static" | "auto" | "double" => None,
        _ => return Ok(()),
    };
    let fix =
        meant.map_or("look for it with a `command` or a `manual` check".to_owned(), |word| format!("write `{word}`"));
    Err(Error::new(format!("`{name}` is not the name of a function, a module or a header, so it would never be found"))
        .fix(fix))
}
