//! Tips for the slips that new users make on the command line, where clap has none or a misleading one.

use std::path::Path;

use clap::error::{ContextKind, ContextValue, ErrorKind};

use crate::files::{paths, text};

pub fn add(mut error: clap::Error) -> clap::Error {
    let words = Vec::from_iter(std::env::args_os().skip(1).map(paths::readable));
    let met = |kind| error.get(kind).map(ToString::to_string).unwrap_or_default();
    let tip = match error.kind() {
        ErrorKind::InvalidSubcommand => for_command(&met(ContextKind::InvalidSubcommand)),
        ErrorKind::UnknownArgument => for_argument(&met(ContextKind::InvalidArg), &words),
        _ => None,
    };
    if let Some(tip) = tip {
        error.remove(ContextKind::SuggestedSubcommand);
        error.insert(ContextKind::Suggested, ContextValue::StyledStrs(vec![tip.into()]));
    }
    error
}

fn for_command(word: &str) -> Option<String> {
    if ["test", "judge", "check"].contains(&word) {
        return Some("`run` judges a program, `grade` a class, and `verify` your own solutions".to_owned());
    }
    Path::new(word).is_file().then(|| format!("to judge it, use `ojgrade run {}`", quoted(word)))
}

/// Of `-DLOCAL`, clap has met only `-D`.
fn for_argument(met: &str, words: &[String]) -> Option<String> {
    let command = words.first()?.as_str();
    let word = quoted(words.iter().find(|word| *word == met).or(words.iter().find(|word| word.starts_with(met)))?);
    let is_for_compiler = ["-D", "-I", "-O", "-W", "-std=", "-fsanitize", "-lm"]
        .iter()
        .any(|start| word.trim_start_matches('\'').starts_with(start));
    let path = Path::new(met);
    Some(match command {
        "run" | "grade" | "verify" | "stress" | "inspect" if is_for_compiler => {
            format!("to give it to the compiler, use `--flag {word}`")
        }
        _ if met.starts_with('-') => return None,
        "stress" if path.is_file() => format!("to compare with it, use `--reference {word}`"),
        "verify" if path.is_file() => format!("to judge one program, use `ojgrade run {word}`"),
        "grade" | "verify" | "stress" | "list" | "answers" | "grammar" if path.is_dir() => {
            format!("if it holds the cases, use `--cases {word}`")
        }
        "verify" | "stress" | "list" | "answers" | "grammar" => format!("if it is a problem's name, use `-p {word}`"),
        _ => return None,
    })
}

fn quoted(word: &str) -> String {
    text::visible(&shlex::try_quote(word).unwrap_or_default()).to_string()
}
