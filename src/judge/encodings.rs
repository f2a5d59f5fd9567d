//! The other ways to read a case whose files are not Unicode.
//!
//! Sources are built as UTF-8, so a program's own words come out in that, while what it echoes comes out as it went in.
//! A program is right if it is right with the files as they are, or with either or both turned into UTF-8.

use encoding_rs::Encoding;

use super::spec::{CaseSpec, Data};
use crate::files::{paths, text};
use crate::model::Content;

pub struct Readings<'a> {
    /// The case as it may also be read. The one that is all in UTF-8 comes last, if it is among them.
    pub others: Vec<CaseSpec<'a>>,
    /// For a failure that may come from a wrong guess at the encoding.
    pub advice: Option<String>,
}

/// Nothing, if the case is all Unicode.
pub fn of<'a>(case: &CaseSpec<'a>) -> Option<Readings<'a>> {
    let legacy = |data: Data<'_>, is_text: bool| is_text.then(|| text::legacy_sample(data.path)).flatten();
    let (input, answer) = (case.run.input, case.answer);
    let answer_is_text = answer.content != Content::Bytes || case.comparison().is_some_and(|rules| !rules.binary);
    let samples = [legacy(input, input.content != Content::Bytes), legacy(answer, answer_is_text)];
    let file = [answer, input].into_iter().zip(samples.iter().rev()).find(|(_, sample)| sample.is_some())?.0.path;

    let stated = [input, answer]
        .iter()
        .find_map(|data| if let Content::Encoded(encoding) = data.content { Some(encoding) } else { None });
    let encoding: &Encoding = stated
        .unwrap_or_else(|| text::legacy_encoding(&samples.iter().flatten().flatten().copied().collect::<Vec<u8>>()));
    let ways = |data: Data<'_>, is_legacy: bool| match data.content {
        own if !is_legacy => vec![own],
        Content::Encoded(_) => vec![Content::Text, data.content],
        own => vec![own, Content::Encoded(encoding)],
    };
    let mut others = Vec::new();
    for input_content in ways(input, samples[0].is_some()) {
        for answer_content in ways(answer, samples[1].is_some()) {
            let mut other = case.clone();
            (other.run.input.content, other.answer.content) = (input_content, answer_content);
            others.extend(((input_content, answer_content) != (input.content, answer.content)).then_some(other));
        }
    }
    let advice = stated.is_none().then(|| {
        format!(
            "{} is not UTF-8, and was taken for {}; if that is wrong, set `encoding` in problem.toml",
            paths::file_name(file),
            encoding.name()
        )
    });
    Some(Readings { others, advice })
}
