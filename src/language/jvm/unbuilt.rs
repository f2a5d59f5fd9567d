//! Lets a suite compile with a program that lacks something, at the cost of the methods that use it.

use std::ops::Range;
use std::path::Path;

use super::classes;
use crate::files::text::pattern;
use crate::language::rules::Salvage;
use crate::language::staged::{Owner, Staging};

struct Fault<'a> {
    file: &'a Path,
    line: usize,
    /// In characters, where the compiler's mark can be read.
    column: Option<usize>,
    words: &'a str,
    /// The symbol that is missing, and the class in which it was looked for.
    missing: Option<(&'a str, Option<&'a str>)>,
}

fn faults(errors: &str) -> impl Iterator<Item = Fault<'_>> {
    let form = pattern!(
        r"(?mx)^(?:\./)?(?<file>.+\.java):(?<line>\d+):\ error:\ (?<words>.*)(?:\n.*\n(?<indent>[\ \t]*)\^)?
        (?:\n\ +symbol:\ +\w+\ (?<symbol>.*)(?:\n\ +location:\ (?:.*\ of\ type\ |\w+\ )(?:\w+\.)*(?<class>\w+))?)?"
    );
    form.captures_iter(errors).filter_map(|found| {
        let part = |name| found.name(name).map(|part| part.as_str());
        Some(Fault {
            file: Path::new(part("file")?),
            line: part("line")?.parse().ok()?,
            column: part("indent").map(str::len),
            words: part("words")?,
            missing: part("symbol").map(|symbol| (symbol, part("class"))),
        })
    })
}

pub fn salvage(staging: &Staging, errors: &str) -> Salvage {
    let own = Vec::from_iter(staging.own().flat_map(|(name, _)| classes::qualified_types(&staging.text(name))));
    let (mut mended, mut salvage) = (staging.clone(), Salvage::default());
    let mut faults = Vec::from_iter(faults(errors));
    faults.retain(|fault| staging.files.get(fault.file).is_some_and(|file| file.owner == Owner::Teacher));
    for (name, text) in staging.teachers_sources() {
        let mut edits = Vec::from_iter(
            faults.iter().filter(|fault| fault.file == name).filter_map(|fault| edit(staging, &text, fault)),
        );
        edits.sort_by_key(|(range, _)| std::cmp::Reverse(range.start));
        edits.dedup_by_key(|(range, _)| range.start);
        let mut changed = text.to_string();
        for (range, stub) in edits {
            // Lines keep their numbers.
            changed.replace_range(range.clone(), &(stub + &"\n".repeat(text[range].matches('\n').count())));
        }
        if changed != text {
            mended.set_text(name, changed);
            salvage.staging = Some(mended.clone());
        }
    }
    for (symbol, class) in faults.iter().filter_map(|fault| fault.missing) {
        let class = class.filter(|class| own.iter().any(|own| own.rsplit('.').next() == Some(class)));
        salvage.lacks.extend(class.map(|class| format!("{class}.{symbol}")));
    }
    salvage
}

/// The body of the outermost method that holds the fault, or its import, with what takes its place.
fn edit(staging: &Staging, text: &str, fault: &Fault<'_>) -> Option<(Range<usize>, String)> {
    let mut lines = text.split_inclusive('\n');
    let start: usize = lines.by_ref().take(fault.line.checked_sub(1)?).map(str::len).sum();
    let line = lines.next()?;
    let at = start + fault.column.and_then(|column| Some(line.char_indices().nth(column)?.0)).unwrap_or(line.len() / 2);
    let source = staging.language.parse(text);
    let mut nodes = source.nodes(|node| node.kind() != "method_declaration");
    let node = nodes.find(|node| {
        matches!(node.kind(), "method_declaration" | "import_declaration") && node.byte_range().contains(&at)
    })?;
    if node.kind() == "import_declaration" {
        return Some((node.byte_range(), String::new()));
    }
    let body = node.child_by_field_name("body")?.byte_range();
    let why = match fault.missing {
        Some((symbol, Some(class))) => format!("{class} has no {symbol}"),
        Some((symbol, None)) => format!("there is no {symbol}"),
        None => fault.words.to_owned(),
    };
    let why = why.replace('\\', r"\\").replace('"', "\\\"");
    let stub = format!("{{ throw ojgrade.OjgradeReport.unbuilt(\"the test does not compile with it: {why}\"); }}");
    body.contains(&at).then_some((body, stub))
}
