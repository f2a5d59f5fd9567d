//! The `[compare]` settings that would accept more than a problem's own. They are only ever suggested.

use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

use super::{Comparison, LetterCase, Numbers, Order, Parts, Pattern, Spacing, Tolerance, Whitespace};

/// Keeps each word that is not part of a prompt such as `Enter a number:`.
const WITHOUT_PROMPTS: &str = r"(?i)(?:(?:enter|input|please)\b[^:>?\n]*[:>?]\s*)*(\S*)";

/// A `[compare]` setting. The narrower ones come first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Leniency {
    Tokens,
    IgnoreWhitespace,
    IgnoreCase,
    IgnoreCaseAndWhitespace,
    WithinAMillionth,
    WithinAThousandth,
    WithinAHundredth,
    Contains,
    ContainsIgnoringCaseAndWhitespace,
    WithoutPrompts,
    Numbers,
    NumbersWithinAHundredth,
}

impl Leniency {
    pub const ALL: [Self; 12] = [
        Self::Tokens,
        Self::IgnoreWhitespace,
        Self::IgnoreCase,
        Self::IgnoreCaseAndWhitespace,
        Self::WithinAMillionth,
        Self::WithinAThousandth,
        Self::WithinAHundredth,
        Self::Contains,
        Self::ContainsIgnoringCaseAndWhitespace,
        Self::WithoutPrompts,
        Self::Numbers,
        Self::NumbersWithinAHundredth,
    ];

    /// The lines to put under `[compare]`.
    pub fn settings(self) -> Vec<String> {
        let own = |lines: &[&str]| lines.iter().map(|&line| line.to_owned()).collect();
        match self {
            Self::Tokens => own(&["mode = \"tokens\""]),
            Self::IgnoreWhitespace => own(&["ignore_whitespace = true"]),
            Self::IgnoreCase => own(&["ignore_case = true"]),
            Self::IgnoreCaseAndWhitespace => [Self::IgnoreCase, Self::IgnoreWhitespace].map(Self::settings).concat(),
            Self::WithinAMillionth => own(&["abs_tolerance = 0.000001"]),
            Self::WithinAThousandth => own(&["abs_tolerance = 0.001"]),
            Self::WithinAHundredth => own(&["abs_tolerance = 0.01"]),
            Self::Contains => own(&["mode = \"contains\""]),
            Self::ContainsIgnoringCaseAndWhitespace => {
                [Self::Contains, Self::IgnoreCaseAndWhitespace].map(Self::settings).concat()
            }
            Self::WithoutPrompts => vec![format!("extract = '{WITHOUT_PROMPTS}'")],
            Self::Numbers => own(&["mode = \"numbers\""]),
            Self::NumbersWithinAHundredth => [Self::Numbers, Self::WithinAHundredth].map(Self::settings).concat(),
        }
    }

    /// What it forgives.
    pub fn forgives(self) -> &'static str {
        match self {
            Self::Tokens | Self::IgnoreWhitespace => "spacing",
            Self::IgnoreCase => "letter case",
            Self::IgnoreCaseAndWhitespace => "letter case or spacing",
            Self::WithinAMillionth | Self::WithinAThousandth | Self::WithinAHundredth => "precision",
            Self::Contains => "prompts or other extra text",
            Self::ContainsIgnoringCaseAndWhitespace => "extra text, letter case or spacing",
            Self::WithoutPrompts => "their prompts",
            Self::Numbers => "the words around the numbers",
            Self::NumbersWithinAHundredth => "precision or the words around the numbers",
        }
    }

    /// Whether some answers have nothing left to compare under it, which is an error.
    pub fn may_drop_an_answer(self) -> bool {
        matches!(self, Self::WithoutPrompts | Self::Numbers | Self::NumbersWithinAHundredth)
    }

    /// `rules` with its settings, unless they change nothing or cannot go with those rules.
    pub fn applied_to(self, rules: &Comparison) -> Option<Comparison> {
        static PROMPTS: LazyLock<Option<Pattern>> = LazyLock::new(|| Pattern::new(WITHOUT_PROMPTS).ok());
        let both = |first: Self, second: Self| second.applied_to(&first.applied_to(rules)?);
        let (is_whole, is_ordered) = (rules.selection.parts == Parts::All, rules.order == Order::Matters);
        let is_unspaced = is_whole && rules.selection.whitespace == Whitespace::Ignored;
        let takes_any_spacing = rules.spacing == Spacing::Tokens && is_ordered;
        let within = |absolute: f64| {
            let is_wider = rules.tolerance.and_then(|own| own.absolute).is_none_or(|own| own < absolute);
            let numbers = rules.tolerance.map_or(Numbers::ExactIntegers, |own| own.numbers);
            let tolerance = Some(Tolerance { absolute: Some(absolute), relative: None, numbers });
            (is_wider && is_ordered && !is_unspaced).then(|| Comparison { tolerance, ..rules.clone() })
        };
        let mut new = rules.clone();
        match self {
            _ if rules.first_token_only || rules.binary => return None,
            Self::Tokens if is_whole && is_ordered => new.spacing = Spacing::Tokens,
            Self::IgnoreWhitespace if takes_any_spacing && (rules.tolerance.is_none() || !is_whole) => {
                new.selection.whitespace = Whitespace::Ignored;
            }
            Self::IgnoreCase => new.case = LetterCase::Ignored,
            Self::IgnoreCaseAndWhitespace => return both(Self::IgnoreCase, Self::IgnoreWhitespace),
            Self::WithinAMillionth => return within(1e-6),
            Self::WithinAThousandth => return within(1e-3),
            Self::WithinAHundredth => return within(1e-2),
            // Among a pattern's matches, further text is further answers.
            Self::Contains if !rules.selection.drops_text() && is_ordered => {
                (new.spacing, new.selection.parts) = (Spacing::Tokens, Parts::AnswerLines);
            }
            Self::ContainsIgnoringCaseAndWhitespace => return both(Self::Contains, Self::IgnoreCaseAndWhitespace),
            Self::WithoutPrompts if !rules.selection.drops_text() && takes_any_spacing => {
                new.selection.extract.clone_from(&PROMPTS);
            }
            Self::Numbers if !rules.selection.drops_text() && is_ordered => {
                (new.spacing, new.selection.parts) = (Spacing::Tokens, Parts::Numbers);
            }
            Self::NumbersWithinAHundredth => return both(Self::Numbers, Self::WithinAHundredth),
            _ => return None,
        }
        (new != *rules).then_some(new)
    }
}
