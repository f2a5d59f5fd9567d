//! Whether a source starts a program.

use super::source::{Grammar, Source};

/// Whether the code has `main(`, straight after `keyword` if the language has one.
///
/// It goes by words and not by nodes, so that a `main` with a syntax error, or one that a macro makes, counts too.
pub fn has_main(grammar: Option<Grammar>, text: &str, keyword: Option<&str>) -> bool {
    // Discovery asks this of every file of a class, and nearly all of them can answer without a parse.
    let is_plainly_code = |(at, _): (usize, &str)| {
        let before = &text[..at];
        let line = before.rsplit('\n').next().unwrap_or_default();
        line.ends_with(' ')
            && line.chars().all(|c| c.is_ascii_alphanumeric() || c == '_' || c.is_ascii_whitespace())
            && keyword.is_none_or(|keyword| line.split_whitespace().next_back() == Some(keyword))
            && text[at + "main".len()..].trim_start().starts_with('(')
            && before.rfind("/*") <= before.rfind("*/")
            && !["R\"", "\"\"\"", "`"].iter().any(|opening| before.contains(opening))
    };
    let is_main = |words: &[&str], at: usize| {
        words[at..].starts_with(&["main", "("]) && keyword.is_none_or(|keyword| words[..at].ends_with(&[keyword]))
    };
    text.contains("main")
        && (text.rmatch_indices("main").take(8).any(is_plainly_code) || {
            let words = Source::parse(grammar, text).words();
            (0..words.len()).any(|at| is_main(&words, at))
        })
}
