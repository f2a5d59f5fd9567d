//! What to tell the author of a TOML line that cannot be read.

use std::path::Path;

use serde::de::DeserializeOwned;

use crate::model::closest;

/// Keys of other graders, whose spelling does not lead to ours.
const SYNONYMS: [(&str, &[&str]); 4] = [
    ("output", &["expected", "expected_output", "answer", "stdout"]),
    ("input", &["stdin"]),
    ("points", &["score", "weight", "marks"]),
    ("due", &["deadline"]),
];

/// These are about the class, and no problem's.
const OF_WORKSPACE: [&str; 9] =
    ["late", "class", "override", "defaults", "extend", "exclude", "due", "penalty", "roster"];

/// The cause and the fix, for the parser's `message` about a line of a file that should be a `T`.
pub fn advise<T: DeserializeOwned>(file: &Path, message: &str, line: &str) -> (String, String) {
    // Serde lists the word that it met and then the words that it knows, each in backticks.
    let mut words = message.split('`').skip(1).step_by(2);
    let (word, known) = (words.next().unwrap_or_default(), Vec::from_iter(words));
    if message.starts_with("unknown variant") {
        (format!("unknown value `{word}`"), choice(word, &known))
    } else if message.starts_with("unknown field") {
        let is_elsewhere = file.ends_with("problem.toml") && OF_WORKSPACE.contains(&word);
        let other_file = is_elsewhere.then(|| "this belongs in ojgrade.toml, beside the cases folder".to_owned());
        let fix = other_file.or_else(|| right_place::<T>(line)).unwrap_or_else(|| choice(word, &known));
        (format!("unknown key `{word}`"), fix)
    } else {
        (message.trim().replace('\n', "; "), right_form(message, line))
    }
}

fn choice(word: &str, known: &[&str]) -> String {
    let synonym = SYNONYMS.iter().find(|(ours, others)| known.contains(ours) && others.contains(&word));
    match synonym.map(|(ours, _)| *ours).or_else(|| closest(word, known.iter().copied())) {
        Some(meant) => format!("did you mean `{meant}`?"),
        None => format!("use one of {}", known.join(", ")),
    }
}

/// Where a key or a heading belongs, if it is unknown only where it stands.
fn right_place<T: DeserializeOwned>(line: &str) -> Option<String> {
    let name = line.trim_start_matches('[');
    if name.len() < line.len() {
        let moved = format!("{}defaults.{name}", &line[..line.len() - name.len()]);
        // A table may well lack its keys here.
        let is_known =
            toml::from_str::<T>(&moved).err().is_none_or(|error| error.message().starts_with("missing field"));
        return is_known.then(|| format!("for every problem, write {moved}"));
    }
    let fits = |heading: &&str| toml::from_str::<T>(&format!("{heading}\n{line}")).is_ok();
    Some(match ["", "[compare]", "[defaults]", "[defaults.compare]", "[late]", "[class]"].into_iter().find(fits)? {
        "" => "this key belongs at the top of the file; move it above the first [table]".to_owned(),
        heading => format!("this key belongs below a line that says {heading}"),
    })
}

fn right_form(message: &str, line: &str) -> String {
    let heading = line.split('#').next().unwrap_or_default().trim();
    let name = heading.trim_matches(['[', ']']);
    let (is_heading, is_quoted) = (line.starts_with('['), line.contains(['"', '\'']));
    let wants_list = message.ends_with("expected a sequence") || message.starts_with("expected a list");
    let fix = if line.contains(['“', '”', '‘', '’']) {
        "replace the curly quotes with straight ones"
    } else if line.contains(['\u{a0}', '\u{3000}', '\u{200b}', '\u{feff}']) {
        "the line holds an invisible character, such as a no-break space; type it again"
    } else if message.starts_with("duplicate key") {
        "keep only one of the two"
    } else if is_heading && wants_list {
        return format!("there may be several such tables, so write [[{name}]]");
    } else if line.starts_with("[language.") {
        "use a name of letters, digits, `-` and `_`; `ojgrade doctor` lists the built-in languages"
    } else if wants_list {
        "write a list in square brackets, with each word in quotes of its own"
    } else if message.starts_with("invalid type: string") && !message.contains("expected struct") {
        "a number, `true` and `false` are written without quotes"
    } else if is_heading || is_quoted {
        "correct that line"
    } else {
        "correct that line; text and amounts with a unit go in double quotes"
    };
    fix.to_owned()
}
