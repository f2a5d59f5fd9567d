//! Other judges' standard checkers, as built-in comparisons. They need no source and no process.

use crate::model::{Comparison, Error, LetterCase, Numbers, Order, Result, Spacing, Tolerance};

/// testlib allows this much on top of each tolerance.
const TESTLIB_SLACK: f64 = 1e-15;

/// One of testlib's standard checkers, named as in `wcmp`, `std::wcmp` or `std::wcmp.cpp`.
///
/// Its integer checkers take only the one plain spelling of a number, so comparing the text is the same thing.
pub fn testlib(name: &str) -> Option<Comparison> {
    let tokens = Comparison { skips_mark: true, ..Comparison::default() };
    let one = Comparison { first_token_only: true, ..tokens.clone() };
    let within = |error: f64, relative: bool| {
        let error = error + TESTLIB_SLACK;
        Some(Tolerance { absolute: Some(error), relative: relative.then_some(error), numbers: Numbers::Doubles })
    };
    Some(match name.trim_start_matches("std::").trim_end_matches(".cpp") {
        "wcmp" | "ncmp" => tokens,
        "uncmp" => Comparison { order: Order::AnyOfTokens, ..tokens },
        "icmp" | "hcmp" => one,
        "lcmp" => Comparison { spacing: Spacing::TokenLines, ..tokens },
        "fcmp" => Comparison { spacing: Spacing::WholeLines, ..tokens },
        "rcmp4" => Comparison { tolerance: within(1e-4, true), ..tokens },
        "rcmp6" => Comparison { tolerance: within(1e-6, true), ..tokens },
        "rcmp9" => Comparison { tolerance: within(1e-9, true), ..tokens },
        "dcmp" => Comparison { tolerance: within(1e-6, true), ..one },
        "rcmp" | "acmp" => Comparison { tolerance: within(1.5e-6, false), ..one },
        "rncmp" => Comparison { tolerance: within(1.5e-5, false), ..tokens },
        "yesno" => Comparison { case: LetterCase::IgnoredInAscii, ..one },
        "nyesno" => Comparison { case: LetterCase::IgnoredInAscii, ..tokens },
        _ => return None,
    })
}

/// Kattis's default output validator with its flags. Of two tolerances of a kind, the later wins.
pub fn kattis(flags: &[String]) -> Result<Comparison> {
    let mut rules = Comparison { case: LetterCase::IgnoredInAscii, ..Comparison::default() };
    let mut flags = flags.iter().map(String::as_str);
    while let Some(flag) = flags.next() {
        match flag {
            "case_sensitive" => rules.case = LetterCase::Matters,
            "space_change_sensitive" => rules.spacing = Spacing::Exact,
            "float_tolerance" | "float_absolute_tolerance" | "float_relative_tolerance" => {
                let error = flags
                    .next()
                    .and_then(|word| word.parse().ok())
                    .filter(|error: &f64| *error >= 0.0 && error.is_finite());
                let error = Some(error.ok_or_else(|| Error::new(format!("the flag {flag} needs a number after it")))?);
                let tolerance = rules.tolerance.get_or_insert(Tolerance {
                    absolute: None,
                    relative: None,
                    numbers: Numbers::Doubles,
                });
                if flag != "float_relative_tolerance" {
                    tolerance.absolute = error;
                }
                if flag != "float_absolute_tolerance" {
                    tolerance.relative = error;
                }
            }
            _ => {
                let fix = "use case_sensitive, space_change_sensitive, or float_tolerance, float_absolute_tolerance or float_relative_tolerance with a number";
                return Err(Error::new(format!("the default output validator has no flag `{flag}`")).fix(fix));
            }
        }
    }
    Ok(rules)
}
