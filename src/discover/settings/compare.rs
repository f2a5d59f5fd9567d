//! `[compare]`: how an output is held against the answer.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::values::Amount;
use crate::discover::tools::ProtocolName;
use crate::model::{
    Comparison, Error, LetterCase, Numbers, Order, Parts, Pattern, PointScale, Problem, Result, Spacing, Tolerance,
    Whitespace,
};

#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Compare {
    /// How the two texts are read: `"tokens"`, `"lines"`, `"exact"`, `"unordered"`, `"unordered_tokens"`, `"numbers"`
    /// or `"contains"`. Default: `"tokens"`.
    pub mode: Option<Mode>,
    /// Letter case makes no difference. Default: `false`.
    pub ignore_case: Option<bool>,
    /// No whitespace counts at all, so `1, 2` equals `1,2`, and `1 2` equals `12`. Default: `false`.
    pub ignore_whitespace: Option<bool>,
    /// A regular expression. Only its matches in both texts are compared, or their groups if it has any.
    pub extract: Option<Extract>,
    /// With `dialogue`, the answer is the whole screen, with the prompts and the typed text. Default: `false`.
    pub prompts: Option<bool>,
    /// Numbers may differ by this much, either absolutely or relative to the answer.
    pub tolerance: Option<Amount>,
    /// Numbers may differ by this amount.
    pub abs_tolerance: Option<Amount>,
    /// Numbers may differ by this share of the answer.
    pub rel_tolerance: Option<Amount>,
    /// A program that decides whether an output is right, or a built-in one such as `"std::rcmp6"`.
    pub checker: Option<PathBuf>,
    /// A program that talks with the student's while it runs.
    pub interactor: Option<PathBuf>,
    /// How the checker and the interactor are called: `"testlib"`, `"kattis"` or `"cms"`. Default: `"testlib"`.
    pub protocol: Option<ProtocolName>,
    /// Further arguments, which follow the protocol's own.
    pub checker_args: Option<Vec<String>>,
    /// What testlib's `points N` means: a `"share"` from 0 to 1, a `"percent"`, or `"absolute"` points. Default:
    /// `"share"`.
    pub checker_points: Option<PointScale>,
}

#[derive(Clone, Copy, Debug, Deserialize, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Mode {
    /// The same words and numbers in the same order, with any whitespace between them.
    Tokens,
    /// The same lines, apart from blanks at the ends of lines and blank lines at the end.
    Lines,
    /// The same bytes.
    Exact,
    /// The same lines in any order, each compared by its tokens.
    Unordered,
    /// The same tokens in any order.
    UnorderedTokens,
    /// The same numbers in the same order, whatever text stands around them.
    Numbers,
    /// The answer's lines, in order, each anywhere in the output.
    Contains,
}

/// An empty one takes back that of the defaults.
#[derive(Clone, Debug, Deserialize, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(with = "String"))]
#[serde(try_from = "String", into = "String")]
pub struct Extract(pub Option<Pattern>);

impl From<Extract> for String {
    fn from(Extract(pattern): Extract) -> Self {
        pattern.map(|pattern| pattern.text().to_owned()).unwrap_or_default()
    }
}

impl TryFrom<String> for Extract {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        (!text.is_empty()).then(|| Pattern::new(&text)).transpose().map(Self).map_err(|error| {
            // The lines before the last draw the pattern, which the error of the settings file shows already.
            let error = error.to_string();
            let cause = error.lines().last().unwrap_or_default().trim_start_matches("error: ");
            format!("`extract` is not a regular expression: {cause}; put \\ before a sign that stands for itself")
        })
    }
}

impl Mode {
    fn rules(self) -> (Spacing, Order, Parts) {
        match self {
            Self::Tokens => (Spacing::Tokens, Order::Matters, Parts::All),
            Self::Lines => (Spacing::Lines, Order::Matters, Parts::All),
            Self::Exact => (Spacing::Exact, Order::Matters, Parts::All),
            Self::Unordered => (Spacing::Tokens, Order::AnyOfLines, Parts::All),
            Self::UnorderedTokens => (Spacing::Tokens, Order::AnyOfTokens, Parts::All),
            Self::Numbers => (Spacing::Tokens, Order::Matters, Parts::Numbers),
            Self::Contains => (Spacing::Tokens, Order::Matters, Parts::AnswerLines),
        }
    }
}

impl Compare {
    /// Whether it says anything of the built-in comparison.
    pub fn has_rules(&self) -> bool {
        let switches = self.ignore_case.or(self.ignore_whitespace);
        let bounds = self.tolerance.or(self.abs_tolerance).or(self.rel_tolerance);
        self.mode.is_some() || self.extract.is_some() || switches.is_some() || bounds.is_some()
    }

    pub fn apply(&self, rules: &mut Comparison) {
        if let Some(mode) = self.mode {
            (rules.spacing, rules.order, rules.selection.parts) = mode.rules();
        }
        if let Some(ignore) = self.ignore_case {
            rules.case = if ignore { LetterCase::Ignored } else { LetterCase::Matters };
        }
        if let Some(ignore) = self.ignore_whitespace {
            rules.selection.whitespace = if ignore { Whitespace::Ignored } else { Whitespace::Separates };
        }
        if let Some(Extract(pattern)) = &self.extract {
            rules.selection.extract.clone_from(pattern);
        }
        let bound = |own: Option<Amount>| own.or(self.tolerance).map(Amount::get);
        let (absolute, relative) = (bound(self.abs_tolerance), bound(self.rel_tolerance));
        if absolute.or(relative).is_some() {
            let numbers = rules.tolerance.map_or(Numbers::ExactIntegers, |tolerance| tolerance.numbers);
            rules.tolerance = Some(Tolerance { absolute, relative, numbers });
        }
    }
}

/// Refuses rules that cannot work together. `own` is the problem's own table.
pub(super) fn check(problem: &Problem, own: &Compare) -> Result<()> {
    let refuse = |cause: &str, fix: &str| Err(Error::at(&problem.origin.folder, cause).fix(fix));
    let rules = &problem.comparison;
    if rules.order != Order::Matters && rules.tolerance.is_some() {
        return refuse("an unordered comparison cannot have a tolerance", "drop one of the two, or use a checker");
    }

    // The defaults may say anything: they are also for the problems that have no checker.
    let mut stated = Comparison::default();
    own.apply(&mut stated);
    let compares = problem.is_compared() || problem.cases.iter().any(|case| !case.particulars().written.is_empty());
    if let Some(key) = selecting_key(&stated).filter(|_| !compares) {
        return refuse(
            &format!("`{key}` has no effect where a checker or an interactor decides"),
            "remove one of the two",
        );
    }
    if !compares {
        return Ok(());
    }
    if rules.first_token_only
        && let Some(key) = selecting_key(rules)
    {
        return refuse(&format!("`{key}` cannot go with a `checker` that reads one token"), "remove one of the two");
    }
    let mut all = problem.cases.iter().filter_map(|case| case.particulars().comparison.as_ref()).chain([rules]);
    all.find_map(rival_of_ignored_whitespace)
        .map_or(Ok(()), |(rival, fix)| refuse(&format!("`ignore_whitespace` cannot go with {rival}"), fix))
}

fn selecting_key(rules: &Comparison) -> Option<&'static str> {
    match rules.selection.parts {
        Parts::Numbers => Some("mode = \"numbers\""),
        Parts::AnswerLines => Some("mode = \"contains\""),
        Parts::All if rules.selection.extract.is_some() => Some("extract"),
        Parts::All => (rules.selection.whitespace == Whitespace::Ignored).then_some("ignore_whitespace"),
    }
}

/// The setting that needs the whitespace which is ignored, and the fix.
fn rival_of_ignored_whitespace(rules: &Comparison) -> Option<(&'static str, &'static str)> {
    const EITHER: &str = "choose another `mode`, or set `ignore_whitespace = false`";
    match (rules.spacing, rules.order) {
        _ if rules.selection.whitespace == Whitespace::Separates || rules.selection.parts != Parts::All => None,
        (Spacing::Exact, _) => Some(("`mode = \"exact\"`, in which whitespace counts", EITHER)),
        (Spacing::Lines, _) => Some(("`mode = \"lines\"`, in which whitespace counts", EITHER)),
        (_, Order::AnyOfTokens) => Some(("`mode = \"unordered_tokens\"`, in which whitespace separates", EITHER)),
        _ => rules.tolerance.map(|_| {
            ("a tolerance, since numbers would run together", "use `mode = \"numbers\"`, or drop one of the two")
        }),
    }
}
