//! Reads the JUnit XML that a suite's own command writes.

use std::collections::HashMap;

use roxmltree::{Document, Node};

use super::protocol::{End, Ending};
use crate::model::TestName;

pub struct Entry {
    /// A failure outside any test has only a class.
    pub test: TestName,
    pub end: End,
    /// Its part of the time of all tests.
    pub part: f64,
}

/// Nothing, if it cannot be read. The second test of a name is `NAME (2)`.
pub fn read(text: &str) -> Option<Vec<Entry>> {
    // Frameworks quote a program's control characters, which XML cannot hold.
    let text = text.replace(|c: char| c.is_control() && !c.is_whitespace(), "\u{fffd}");
    let document = Document::parse(&text).ok()?;
    let mut entries = Vec::from_iter(document.descendants().filter(|node| node.has_tag_name("testcase")).map(entry));
    let (whole, mut uses) = (entries.iter().map(|entry| entry.part).sum::<f64>(), HashMap::new());
    for Entry { test, part, .. } in &mut entries {
        *part /= whole;
        let count = uses.entry((test.class.clone(), test.name.clone())).and_modify(|count| *count += 1).or_insert(1);
        if *count > 1 && !test.name.is_empty() {
            test.name = format!("{} ({count})", test.name);
        }
    }
    Some(entries)
}

fn entry(node: Node<'_, '_>) -> Entry {
    let [mut class, name] = ["classname", "name"].map(|key| node.attribute(key).unwrap_or_default().to_owned());
    if name.is_empty() && class.is_empty() {
        class = node.parent().and_then(|suite| suite.attribute("name")).unwrap_or_default().to_owned();
    }
    let is_catch2 =
        class.ends_with(".global")
            || node.prev_siblings().last().and_then(|first| first.next_sibling_element()).is_some_and(|first| {
                first.children().any(|property| property.attribute("name") == Some("random-seed"))
            });
    let selector = if is_catch2 { catch2_selector(&name) } else { name.clone() };
    let child = |tag: &str| node.children().find(|child| child.has_tag_name(tag));
    let message = |fault: Node<'_, '_>| {
        let [short, long] = [fault.attribute("message"), fault.text()].map(|text| text.unwrap_or_default().trim());
        if long.contains(short) { long.to_owned() } else { format!("{short}\n{long}") }
    };
    let was_not_run = child("skipped").is_some() || matches!(node.attribute("status"), Some("notrun" | "disabled"));
    let end = match (child("error"), child("failure")) {
        (Some(error), _) => End::new(Ending::Error, message(error)),
        (None, Some(failure)) => End::new(Ending::Failed, message(failure)),
        (None, None) => End::new(if was_not_run { Ending::Skipped } else { Ending::Passed }, String::new()),
    };
    let seconds = node.attribute("time").and_then(|time| time.parse().ok()).filter(|time| (0.0..1e6).contains(time));
    Entry { test: TestName { class, name, selector }, end, part: seconds.unwrap_or(0.0) + 0.001 }
}

/// Catch2 reports a section as `TEST/SECTION`, but selects only whole tests, by a pattern.
fn catch2_selector(name: &str) -> String {
    let (test, rest) = name.split_once('/').map_or((name, ""), |(test, _)| (test, "*"));
    crate::files::text::pattern!(r#"[\\,\[\]*~"]|^-"#).replace_all(test, r"\$0").into_owned() + rest
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_test_counts_and_can_be_selected() {
        let report = "<testsuite name='S'><testcase name='works'/><testcase name='works'><failure message='no'/></testcase>\
            <testcase classname='t.global' name='a, [b]/part'/><testcase name='' classname=''><failure/></testcase></testsuite>";
        let told =
            |Entry { test, end, .. }| format!("{}|{}|{}|{:?}", test.class, test.name, test.selector, end.outcome);
        assert_eq!(
            Vec::from_iter(read(report).unwrap().into_iter().map(told)),
            ["|works|works|Passed", "|works (2)|works|Failed", r"t.global|a, [b]/part|a\, \[b\]*|Passed", "S|||Failed"]
        );
    }
}
