//! The page's own files, which are part of the binary.

use super::message::Answer;

macro_rules! files {
    ($($name:literal),* $(,)?) => { &[$(($name, include_str!(concat!("page/", $name)))),*] };
}

const FILES: &[(&str, &str)] = files![
    "index.html",
    "desk.css",
    "api.js",
    "bank.js",
    "code.js",
    "composer.js",
    "decisions.js",
    "dom.js",
    "finish.js",
    "groups.js",
    "keys.js",
    "main.js",
    "marking.js",
    "moving.js",
    "roll.js",
    "rubric.js",
    "saving.js",
    "state.js",
    "student.js",
];

pub fn find(path: &str) -> Option<Answer> {
    let (name, text) = FILES.iter().find(|(name, _)| *name == if path.is_empty() { "index.html" } else { path })?;
    let media_type = match name.rsplit('.').next() {
        Some("html") => "text/html; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        _ => "text/javascript; charset=utf-8",
    };
    Some(Answer::of(media_type, *text))
}
