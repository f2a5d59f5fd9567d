//! A generator's command, with the seed that BAPCtools would give it.

use sha2::{Digest, Sha512};

use super::listing::Listed;
use crate::files::text::pattern;
use crate::model::{Error, Result};

/// The stem of the files that a generator may write.
pub const STEM: &str = "testcase";
const SEEDS: u32 = 1 << 31;
const MOST_TRIES: u32 = 10_000;

pub struct Command {
    pub generator: String,
    pub arguments: Vec<String>,
    /// The same with each further seed that may be tried.
    pub retries: Vec<Vec<String>>,
}

impl Command {
    /// `text` already has the constants in it.
    pub fn read(text: &str, case: &Listed<'_>) -> Result<Self> {
        let text = case.count.map_or(text.to_owned(), |count| text.replace("{count}", &count.to_string()));
        // YAML cannot hold a NUL unescaped, so it can stand in for `#`, which here starts no comment.
        let words = shlex::split(&text.replace('#', "\0")).unwrap_or_default();
        let Some((generator, words)) = words.split_first() else {
            return Err(Error::new(format!("`{text}` is not a command")).fix("name a generator, and close each quote"));
        };
        let mark = pattern!(r"\{seed(:[0-9]+)?\}");
        let tries = match mark.find_iter(&text).count() {
            0 => 1,
            1 => case.inherited.retries,
            _ => return Err(Error::new(format!("`{text}` has more than one seed")).fix("use {seed} once")),
        };
        if tries > MOST_TRIES {
            return Err(Error::new(format!("more than {MOST_TRIES} `retries` are not supported")).fix("ask for fewer"));
        }
        let first = seed(case.inherited.random_salt, case.count.unwrap_or(1), &text);
        let with_seed = |failures: u32| {
            let seed = ((first + failures) % SEEDS).to_string();
            words.iter().map(|word| mark.replace(word, &seed).replace("{name}", STEM).replace('\0', "#")).collect()
        };
        Ok(Self { generator: generator.clone(), arguments: with_seed(0), retries: (1..tries).map(with_seed).collect() })
    }
}

/// The low 31 bits of a SHA-512, in which the first of a count goes unmentioned.
fn seed(salt: &str, count: i64, command: &str) -> u32 {
    let index = if count == 1 { String::new() } else { format!(":{}", i128::from(count) - 1) };
    let hash = Sha512::digest(format!("{salt}{index}{}", command.trim()));
    hash.iter().fold(0, |low: u32, byte| low << 8 | u32::from(*byte)) % SEEDS
}
