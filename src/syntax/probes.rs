//! Probes are put into a copy of a source, and tell what its runs really do.
//!
//! They are plain code in the source's own language, so they work under any build, driver or test framework.

use std::collections::BTreeSet;
use std::ops::Range;

use serde::{Deserialize, Serialize};

/// The file in a run's home folder that the probes write to. The tracers in `readers` name it too.
pub const TRACE_FILE: &str = ".ojgrade-trace";
/// What a probe reports of a value or a text that it cannot see into.
pub const UNCLEAR: &str = "?";

/// Text to put around pieces of a source. `{id}` stands for the probe's number in the whole program, and `{source}` for
/// that of its source.
pub struct Probe(pub Vec<Wrap>);

pub struct Wrap {
    pub span: Range<usize>,
    pub before: String,
    pub after: &'static str,
}

/// What a tracer, the code that the probes call, has to know.
pub struct Watch<'w> {
    pub source: usize,
    /// How many probes the program has.
    pub probes: usize,
    /// The names that are worth a report.
    pub words: &'w BTreeSet<&'w str>,
    /// The probes of the functions that have such a name.
    pub namesakes: &'w [usize],
    /// The probes of the functions that may be recursive.
    pub cyclic: &'w [usize],
}

/// What a probe, by its number, has seen.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Event {
    Ran(usize),
    /// Its function was entered while it was still running.
    Reentered(usize),
    /// A value of this name, which the program did not define.
    Outside(usize, String),
    /// This word, in a text that was run as code.
    Text(usize, String),
}

impl Event {
    /// One line of a trace file.
    pub fn read(line: &str) -> Option<Self> {
        let mut words = line.split(' ');
        match (words.next()?, words.next()?.parse().ok()?, words.next()) {
            ("ran", probe, None) => Some(Self::Ran(probe)),
            ("reentered", probe, None) => Some(Self::Reentered(probe)),
            ("outside", probe, Some(word)) => Some(Self::Outside(probe, word.to_owned())),
            ("text", probe, Some(word)) => Some(Self::Text(probe, word.to_owned())),
            _ => None,
        }
    }
}

/// The probes come with their numbers, and one that surrounds another has the lower number.
pub fn insert<'p>(
    text: &str,
    source: usize,
    (tracer_at, tracer): (usize, String),
    probes: impl Iterator<Item = (usize, &'p Probe)>,
) -> String {
    // At one offset, what ends there is closed from the inside out before anything is opened from the outside in.
    let mut edits = vec![(tracer_at, true, 0, tracer)];
    for (id, wrap) in probes.flat_map(|(id, probe)| probe.0.iter().map(move |wrap| (id, wrap))) {
        let fill = |code: &str| code.replace("{id}", &id.to_string()).replace("{source}", &source.to_string());
        edits.push((wrap.span.start, true, id + 1, fill(&wrap.before)));
        edits.push((wrap.span.end, false, usize::MAX - id, fill(wrap.after)));
    }
    edits.sort();
    let (mut probed, mut copied) = (String::new(), 0);
    for (at, _, _, code) in &edits {
        probed.extend([text.get(copied..*at).unwrap_or_default(), code]);
        copied = *at;
    }
    probed + text.get(copied..).unwrap_or_default()
}
