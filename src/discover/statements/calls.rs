//! Writes examples as literal calls of one solution.

use std::cmp::Reverse;

use super::examples::{Example, items};
use super::undecided::Undecided;
use crate::files::text::pattern;
use crate::language::sites::{Function, OnSite, Shape};
use crate::model::Site;
use crate::syntax::Source;
use crate::value::{Script, Sequence, Value};

pub struct Call {
    pub script: String,
    pub returns: Value,
}

pub fn of(examples: &[Example], site: Site, rules: &dyn OnSite, source: &Source<'_>) -> Result<Vec<Call>, Undecided> {
    let functions = rules.functions(site, source);
    let call = |example: &Example| {
        let call = match example.steps() {
            Some(steps) => of_steps(steps, &example.result, rules, source)?,
            None => match entry(&functions, site, example) {
                // A source that is broken or blank fails on any call, and has to be seen to.
                Err(_) if !source.is_understood() || source.words().is_empty() => {
                    Call { script: "solution()\n".to_owned(), returns: example.result.clone() }
                }
                function => of_function(example, function?, site, rules, source)?,
            },
        };
        call.script.parse::<Script>().map_err(|_| Undecided::NoLiterals)?;
        Ok(call)
    };
    examples.iter().map(call).collect()
}

/// The function that the site calls. LeetCode's statement does not name it, but does name its parameters.
fn entry<'a>(functions: &'a [Function], site: Site, example: &Example) -> Result<&'a Function, Undecided> {
    let count = example.arguments.len();
    let fits = |function: &&Function| {
        function.parameters.get(count..).is_some_and(|rest| rest.iter().all(|parameter| parameter.has_default))
    };
    let has_names = |function: &Function| {
        function.parameters.iter().zip(&example.arguments).all(|(parameter, (name, _))| parameter.name == *name)
    };
    let is_helper = |function: &Function| {
        // A local variable may have a method's name.
        let mention = if function.is_method { pattern!(r"(?:\.|::)(\w+)|(\w+)\s*\(") } else { pattern!(r"(\w+)") };
        let uses = |other: &Function| {
            mention.captures_iter(&other.body).any(|found| found.extract::<1>().1 == [&function.name])
        };
        functions.iter().any(|other| other.name != function.name && uses(other))
    };
    let mut fitting = functions.iter().filter(fits);
    let found = match site {
        Site::Programmers => fitting.rfind(|function| function.name == "solution"),
        Site::LeetCode => {
            let rank = |function: &Function| (!is_helper(function), has_names(function));
            let likely = Vec::from_iter(fitting.filter(|function| has_names(function) || !is_helper(function)));
            let best = likely.iter().copied().max_by_key(|function| (rank(function), Reverse(function.name.len())));
            // A second attempt adds a number or a tag to the name. Any other rival may be the real one.
            best.filter(|best| {
                let is_attempt = |tail: &str| !tail.starts_with(char::is_alphabetic);
                let yields = |other: &Function| other.name.strip_prefix(&best.name).is_some_and(is_attempt);
                likely.iter().all(|other| rank(other) < rank(best) || yields(other))
            })
        }
    };
    found.ok_or(Undecided::NoFunction)
}

fn of_function(
    example: &Example,
    function: &Function,
    site: Site,
    rules: &dyn OnSite,
    source: &Source<'_>,
) -> Result<Call, Undecided> {
    // Without declared types, a list may stand for nodes of any kind.
    let may_take_nodes =
        site == Site::LeetCode && pattern!(r"\.(?:val|next|left|right)\b|Node\b").is_match(source.text);
    let mut arguments = Vec::new();
    for (parameter, (_, value)) in function.parameters.iter().zip(&example.arguments) {
        arguments.push(match (parameter.shape, items(value).is_some()) {
            (Shape::Unstated, true) if may_take_nodes => return Err(Undecided::SitesOwn),
            (Shape::Unstated, _) | (Shape::Single, false) | (Shape::Array, true) => value.to_string(),
            (Shape::LinkedList, true) => format!("list_node_of({value})"),
            (Shape::LinkedLists, true) => format!("list_nodes_of({value})"),
            (Shape::Tree, true) => format!("tree_node_of({value})"),
            _ => return Err(Undecided::SitesOwn),
        });
    }
    let callee = format!("{}{}", if function.is_method { "Solution()." } else { "" }, function.name);
    let wanted = &example.result;
    let read = |shape, value: String| match (shape, items(wanted).is_some()) {
        (Shape::Unstated, true) if may_take_nodes => Err(Undecided::SitesOwn),
        (Shape::Unstated | Shape::Single | Shape::Array, _) => Ok(as_written(value, wanted, rules)),
        (Shape::LinkedList, true) => Ok(format!("values_of_list({value})")),
        (Shape::Tree, true) => Ok(format!("values_of_tree({value})")),
        _ => Err(Undecided::SitesOwn),
    };
    let script = match (function.result, arguments.first_mut()) {
        // A function without a result changes its first argument.
        (Shape::Nothing, Some(first)) if site == Site::LeetCode && items(wanted).is_some() => {
            let first = std::mem::replace(first, "changed_".to_owned());
            let last = read(function.parameters[0].shape, "changed_".to_owned())?;
            format!("changed_ = {first}\n{callee}({})\n{last}", arguments.join(", "))
        }
        (Shape::Nothing, _) => format!("{callee}({})", arguments.join(", ")),
        (shape, _) => read(shape, format!("{callee}({})", arguments.join(", ")))?,
    };
    Ok(Call { script: script + "\n", returns: wanted.clone() })
}

/// A site writes a tuple as a list, and 1 as `true` where it wants a truth value.
fn as_written(value: String, wanted: &Value, rules: &dyn OnSite) -> String {
    match wanted {
        Value::Bool(_) if rules.has_loose_results() => format!("as_truth({value})"),
        Value::Sequence(..) if rules.has_loose_results() => format!("as_json({value})"),
        _ => value,
    }
}

/// Makes an object, calls its methods, and lists the results of those that have one.
fn of_steps(
    (names, arguments): (&[Value], &[Value]),
    results: &Value,
    rules: &dyn OnSite,
    source: &Source<'_>,
) -> Result<Call, Undecided> {
    let results = items(results).filter(|results| results.len() == names.len() && arguments.len() == names.len());
    let results = results.ok_or(Undecided::NoLiterals)?;
    if pattern!(r"\b(?:TreeNode|NestedInteger|Iterator)\b|Definition for").is_match(source.text) {
        return Err(Undecided::SitesOwn);
    }
    let (mut script, mut kept, mut wanted) = (String::new(), Vec::new(), Vec::new());
    for (step, ((name, given), result)) in names.iter().zip(arguments).zip(results).enumerate() {
        let (Value::Text(name), Some(given)) = (name, items(given)) else { return Err(Undecided::NoLiterals) };
        if !pattern!(r"\w+").find_iter(source.text).any(|word| word.as_str() == name) {
            return Err(Undecided::NoFunction);
        }
        let given = Vec::from_iter(given.iter().filter(|value| !matches!(value, Value::None)).map(Value::to_string));
        let call = format!("{name}({})", given.join(", "));
        script += &match result {
            _ if step == 0 => format!("object_ = {call}\n"),
            Value::None => format!("object_.{call}\n"),
            _ => {
                kept.push(format!("result_{step}"));
                wanted.push(result.clone());
                format!("result_{step} = {}\n", as_written(format!("object_.{call}"), result, rules))
            }
        };
    }
    Ok(Call { script: format!("{script}[{}]\n", kept.join(", ")), returns: Value::Sequence(Sequence::List, wanted) })
}
