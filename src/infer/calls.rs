//! The shape of expressions that call a function with literal arguments.

use std::collections::BTreeMap;
use std::fmt;

use super::characters;
use super::lines::is_number;
use super::script::{Commands, Variable, Variables, indented, literal, quoted};
use super::values::{self, Sample, Setting};
use crate::files::text::pattern;

const DEEPEST: usize = 6;

enum Literal<'a> {
    Number(&'a str),
    /// Without its quotes.
    Text(&'a str),
    List(Vec<Self>),
    Tuple(Vec<Self>),
    /// Such as `True`, or a constant of the problem's.
    Name(&'a str),
}

fn take<'a>(rest: &mut &'a str, pattern: &regex::Regex) -> Option<&'a str> {
    let (taken, after) = rest.split_at(pattern.find(rest)?.end());
    *rest = after.trim_start();
    Some(taken)
}

/// The elements up to `closing`, and whether a comma follows the last.
fn elements<'a>(rest: &mut &'a str, closing: char, depth: usize) -> Option<(Vec<Literal<'a>>, bool)> {
    let (mut found, mut has_comma) = (Vec::new(), true);
    while !rest.starts_with(closing) {
        (has_comma && depth < DEEPEST).then_some(())?;
        found.push(match take(rest, pattern!(r#"^(?:[\[(]|"[^"\\\n]*"|'[^'"\\\n]*'|-?[\w.]+)"#))? {
            "[" => Literal::List(elements(rest, ']', depth + 1)?.0),
            "(" => {
                Literal::Tuple(elements(rest, ')', depth + 1).filter(|(inner, comma)| inner.len() != 1 || *comma)?.0)
            }
            text if text.starts_with(['"', '\'']) => Literal::Text(&text[1..text.len() - 1]),
            number if is_number(number) => Literal::Number(number),
            name => Literal::Name(name),
        });
        has_comma = take(rest, pattern!("^,")).is_some();
    }
    *rest = rest[1..].trim_start();
    Some((found, has_comma))
}

fn parse(expression: &str) -> Option<(&str, Vec<Literal<'_>>)> {
    let rest = &mut expression.trim();
    let opening = take(rest, pattern!(r"^(?:[\w.]+\((?:\)\.)?)*[\w.]+\("))?;
    let (arguments, _) = elements(rest, ')', 0)?;
    (format!("){rest}") == closing(opening)).then_some((opening, arguments))
}

/// The call with the literals may be an object's, or stand within others, as in `sorted(Solution().f(`.
fn closing(opening: &str) -> String {
    ")".repeat(opening.matches('(').count() - opening.matches(')').count())
}

fn joined(elements: &[Literal<'_>]) -> String {
    elements.iter().map(ToString::to_string).collect::<Vec<_>>().join(", ")
}

/// A tuple always ends in a comma, so that one of a single element needs no rule of its own.
impl fmt::Display for Literal<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(text) | Self::Name(text) => f.write_str(text),
            Self::Text(text) => write!(f, "\"{text}\""),
            Self::List(inner) => write!(f, "[{}]", joined(inner)),
            Self::Tuple(inner) => write!(f, "({}{})", joined(inner), if inner.is_empty() { "" } else { "," }),
        }
    }
}

/// The expression as the grammar writes it.
pub fn rewritten(expression: &str) -> Option<String> {
    parse(expression).map(|(opening, arguments)| format!("{opening}{}{}\n", joined(&arguments), closing(opening)))
}

pub fn commands(expressions: &[&str]) -> Option<String> {
    let mut functions: BTreeMap<&str, Vec<Vec<Literal<'_>>>> = BTreeMap::new();
    for expression in expressions {
        let (opening, arguments) = parse(expression)?;
        functions.entry(opening).or_default().push(arguments);
    }
    let variables = &mut Variables::default();
    let name = variables.fresh();
    let mut text = format!("REGEX({}, {name})\n", quoted(&characters::one_of(functions.keys().copied())));
    for (opening, calls) in &functions {
        let calls: Vec<&[Literal<'_>]> = calls.iter().map(Vec::as_slice).collect();
        let mut arguments = record(&calls, "\n", variables)?;
        arguments.extend(Some(&closing(opening)[1..]).filter(|outer| !outer.is_empty()).map(literal));
        text += &match functions.len() {
            1 => format!("{arguments}\n"),
            _ => format!("IF({name} == {})\n{}END\n", quoted(opening), indented(&arguments)),
        };
    }
    Some(text + "STRING(\")\") NEWLINE\n")
}

/// Nothing, unless all have the same length.
fn record(records: &[&[Literal<'_>]], between: &str, variables: &mut Variables) -> Option<String> {
    let width = records.first()?.len();
    records.iter().all(|record| record.len() == width).then_some(())?;
    let columns = (0..width).map(|place| {
        let column: Vec<_> = records.iter().map(|record| (0, &record[place])).collect();
        value(&column, None, variables).text
    });
    Some(columns.collect::<Vec<_>>().join(&format!("{}{between}", literal(", "))))
}

/// Each literal comes with the number of its list, whose round is `round`.
fn value(literals: &[(usize, &Literal<'_>)], round: Option<Variable>, variables: &mut Variables) -> Commands {
    // By the characters that each kind can begin with. A name is whatever else there is, so it comes last.
    let mut kinds: BTreeMap<&str, Vec<(usize, &Literal<'_>)>> = BTreeMap::new();
    for &(list, literal) in literals {
        let start = match literal {
            Literal::Number(_) => "-0123456789",
            Literal::Text(_) => "\"",
            Literal::List(_) => "[",
            Literal::Tuple(_) => "(",
            Literal::Name(_) => "~",
        };
        kinds.entry(start).or_default().push((list, literal));
    }
    let round = round.filter(|_| kinds.len() == 1);
    // Lists and tuples at one place are the same to the function, so what holds in one kind is evidence for the other.
    if let (Some(lists), Some(tuples)) = (kinds.get("[").cloned(), kinds.get("(").cloned()) {
        kinds.extend([("[", [&lists[..], &tuples[..]].concat()), ("(", [tuples, lists].concat())]);
    }
    let arms = kinds.iter().rev().map(|(start, alike)| (start, of_one_kind(alike, round, variables)));
    let either = arms.reduce(|(_, otherwise), (start, then)| {
        let [then, otherwise] = [then, otherwise].map(|arm| indented(&arm.text));
        (start, Commands::of(format!("IF(MATCH({}))\n{then}ELSE\n{otherwise}END ", quoted(start))))
    });
    either.map_or_else(|| Commands::of("INT(0, 10) ".to_owned()), |(_, commands)| commands)
}

fn of_one_kind(alike: &[(usize, &Literal<'_>)], round: Option<Variable>, variables: &mut Variables) -> Commands {
    let (mut samples, mut lists) = (Vec::new(), Vec::new());
    for &(list, literal) in alike {
        match literal {
            Literal::Number(text) | Literal::Text(text) | Literal::Name(text) => {
                samples.push(Sample { text, list, scope: &[] })
            }
            Literal::List(inner) | Literal::Tuple(inner) => lists.push(inner.as_slice()),
        }
    }
    let mut texts: Vec<&str> = samples.iter().map(|sample| sample.text).collect();
    Commands::of(match alike[0].1 {
        Literal::Number(_) => {
            let setting = Setting { scope: &[], list: round.map(|round| (round, None)), counts_from: None };
            return values::reading(&samples, setting, variables.fresh(), variables);
        }
        Literal::Text(_) => format!("REGEX({}) ", quoted(&format!("\"({})\"", characters::word(&texts, "\"\\")))),
        Literal::Name(_) => {
            texts.sort_unstable();
            texts.dedup();
            format!("REGEX({}) ", quoted(&characters::one_of(texts)))
        }
        Literal::List(_) => sequence(&lists, ["[", "", "]"], variables),
        Literal::Tuple(_) => sequence(&lists, ["(", ",", ")"], variables),
    })
}

/// Short ones that all have one length are records, such as a name and an age.
fn sequence(lists: &[&[Literal<'_>]], [opening, comma, closing]: [&str; 3], variables: &mut Variables) -> String {
    let is_record = (2..=4).contains(&lists[0].len()) && (lists.len() >= 4 || !comma.is_empty());
    if let Some(columns) = is_record.then(|| record(lists, "", variables)).flatten() {
        return format!("{}{columns}{}", literal(opening), literal(&format!("{comma}{closing}")));
    }
    let each =
        lists.iter().enumerate().flat_map(|(list, elements)| elements.iter().map(move |element| (list, element)));
    let round = variables.fresh();
    let mut element = value(&each.collect::<Vec<_>>(), Some(round), variables);
    element.text.extend((!comma.is_empty()).then(|| literal(comma)));
    element.after.extend(lists.iter().all(|list| !list.is_empty()).then(|| format!("ASSERT({round} >= 1) ")));
    let between = if comma.is_empty() { "STRING(\", \")" } else { "SPACE" };
    let repeated = element.looped(&format!("WHILEI({round}, !MATCH({}), {between})", quoted(closing)));
    format!("{}{repeated}{}", literal(opening), literal(closing))
}
