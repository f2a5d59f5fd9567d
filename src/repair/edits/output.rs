//! Strings and formats, changed by how the output differs from the answer.

use std::collections::BTreeSet;

use super::misprints::Misprint;
use super::proposals::{Clues, Proposals};
use crate::files::text::pattern;
use crate::repair::edit::{Splice, clash, spliced};
use crate::syntax::parts::{Part, Role};

/// Where the text of a literal lies in it.
fn inside(literal: &str) -> Option<std::ops::Range<usize>> {
    let start = literal.find(['"', '\''])? + 1;
    Some(start..literal.len() - 1)
        .filter(|inside| inside.start <= inside.end && literal.ends_with(['"', '\'']) && !literal.contains("\"\"\""))
}

pub fn add(all: &mut Proposals<'_>, clues: Clues<'_>) {
    let source = all.source;
    let is_text = |part: &Part<'_>| {
        part.role() == Role::Text && part.is_value() && part.parent_role() != Role::Simple && part.statement().is_some()
    };
    let borrowed = BTreeSet::from_iter(
        clues.donors.iter().copied().chain([source]).flat_map(|donor| donor.parts().filter(is_text).map(Part::text)),
    );
    // A word that no solver and no part of the program has could only be a case's own answer.
    let own = source.tree.text.to_lowercase();
    let is_known = |word: regex::Match<'_>| {
        clues.vocabulary.contains(word.as_str()) || own.contains(&word.as_str().to_lowercase())
    };
    let is_wording = |misprint: &&Misprint| {
        let right = misprint.right.replace("\\n", " ").replace("\\t", " ");
        pattern!(r"\w+").find_iter(&right).all(is_known)
    };
    let misprints = Vec::from_iter(clues.misprints.iter().filter(is_wording));
    for part in source.parts().filter(is_text) {
        let Some(within) = inside(part.text()) else { continue };
        let text = &part.text()[within.clone()];
        let put = |all: &mut Proposals<'_>, doubt: u32, new: String| {
            all.replace(doubt, part, spliced(part.text(), 0..part.text().len(), [&Splice::new(within.clone(), new)]));
        };
        let mut together: Vec<Splice> = Vec::new();
        for misprint in &misprints {
            let places = misprint.places(text);
            let best = places.iter().map(|(agreement, _)| *agreement).max().unwrap_or(0);
            let places = Vec::from_iter(
                places.into_iter().filter(|(agreement, _)| *agreement == best).map(|(_, splice)| splice),
            );
            places
                .iter()
                .take(4)
                .for_each(|splice| put(all, if best > 0 { 2 } else { 14 }, spliced(text, 0..text.len(), [splice])));
            for splice in places.into_iter().filter(|_| best > 1) {
                if together.iter().all(|known| !clash(&known.span, &splice.span)) {
                    together.push(splice);
                }
            }
        }
        put(all, 1, spliced(text, 0..text.len(), &together));
        reformatted(text).into_iter().for_each(|(doubt, new)| put(all, doubt, new));
        let fields = |text: &str| text.matches(['%', '{']).count();
        for other in borrowed.iter().filter(|other| fields(other) == fields(text)) {
            let likeness = strsim::sorensen_dice(&other.to_lowercase(), &part.text().to_lowercase());
            all.replace(18 - (likeness * 14.0) as u32, part, *other);
            let ending = Some("\\n").filter(|ending| text.ends_with(ending) && !other.contains(ending));
            ending
                .zip(inside(other))
                .into_iter()
                .for_each(|(ending, its)| put(all, 17, format!("{}{ending}", &other[its])));
        }
    }
}

/// The text with one of the usual slips of a format undone.
fn reformatted(text: &str) -> Vec<(u32, String)> {
    let mut found = vec![
        (13, format!("{text}\\n")),
        (15, format!("{text} ")),
        (19, format!(" {text}")),
        (19, format!("\\n{text}")),
    ];
    let ends = ["\\n", " "].into_iter().flat_map(|end| [text.strip_suffix(end), text.strip_prefix(end)]).flatten();
    found.extend(ends.map(|shorter| (13, shorter.to_owned())));
    let field = pattern!(r"(%|:)(\d*)(?:\.(\d*))?(l*[dfc])");
    for digits in ["0", "1", "2", "3", "4", "6"] {
        let rounded = |found: &regex::Captures<'_>| {
            if found[4].ends_with('f') {
                format!("{}{}.{digits}{}", &found[1], &found[2], &found[4])
            } else {
                found[0].to_owned()
            }
        };
        found.push((10, field.replace_all(text, rounded).into_owned()));
    }
    for (from, to) in [
        ("%d", "%f"),
        ("%f", "%d"),
        ("%f", "%lf"),
        ("%lf", "%f"),
        ("%d", "%c"),
        ("%c", "%d"),
        ("%d", "%lld"),
        ("%d", "%ld"),
        ("%c", " %c"),
        ("%c", "%s"),
        ("%s", "%c"),
        (",", " "),
        (",", ""),
        ("\\n", ""),
        ("/n", "\\n"),
    ] {
        found.push((12, text.replace(from, to)));
        found.extend(
            text.match_indices(from).map(|(at, _)| (20, format!("{}{to}{}", &text[..at], &text[at + from.len()..]))),
        );
    }
    found
}
