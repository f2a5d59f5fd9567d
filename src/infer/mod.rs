//! Guesses the shape of a problem's inputs from its cases, and writes it as a grammar.
//!
//! What holds in every case and is unlikely to be chance is kept. The rest is widened as a teacher would widen it.

mod calls;
mod characters;
mod grids;
mod layout;
mod lines;
mod mutate;
mod numbers;
mod script;
#[cfg(test)]
mod tests;
mod values;
mod writing;

pub use mutate::mutate;

use crate::grammar::Grammar;

/// What a problem's inputs are.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Notation {
    Lines,
    /// Expressions that call a function.
    Calls,
}

pub struct Shape {
    /// The text of a `.ctd` file.
    pub source: String,
    pub grammar: Grammar,
    notation: Notation,
}

impl Shape {
    /// Nothing, unless one shape fits all of them.
    pub fn of(inputs: &[Vec<u8>], notation: Notation) -> Option<Self> {
        let mut texts: Vec<&str> = inputs.iter().map(|input| plain(input)).collect::<Option<_>>()?;
        texts.sort_by_key(|text| (text.len(), *text));
        texts.dedup();
        texts.first()?;
        let source = script::finish(&match notation {
            Notation::Lines => writing::commands(&texts)?,
            Notation::Calls => calls::commands(&texts)?,
        });
        let shape = Self { grammar: Grammar::parse(source.as_bytes()).ok()?, source, notation };
        inputs.iter().all(|input| shape.fit(input).is_some()).then_some(shape)
    }

    /// The input with its spacing as the grammar has it, if that is all that it takes.
    pub fn fit(&self, input: &[u8]) -> Option<Vec<u8>> {
        let text = plain(input)?;
        let rewritten = |line: fn(&str) -> String| text.trim_end().lines().map(|own| line(own) + "\n").collect();
        let forms: Vec<String> = match self.notation {
            Notation::Calls => vec![calls::rewritten(text)?],
            Notation::Lines => vec![
                rewritten(|line| line.trim().to_owned()),
                rewritten(|line| line.split_whitespace().collect::<Vec<_>>().join(" ")),
            ],
        };
        // An empty list leaves an empty last line.
        let mut forms = forms.into_iter().flat_map(|form| [form.clone(), form + "\n"]).map(String::into_bytes);
        forms.find(|form| self.grammar.validate(form).is_ok())
    }
}

/// A grammar's patterns are of single bytes, so only ASCII has a shape.
fn plain(input: &[u8]) -> Option<&str> {
    let is_plain = input.iter().all(|byte| byte.is_ascii_graphic() || byte.is_ascii_whitespace());
    std::str::from_utf8(input).ok().filter(|_| is_plain)
}
