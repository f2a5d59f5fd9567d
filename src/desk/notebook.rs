//! A notebook's cells, with what they showed when it was saved.

use std::path::Path;

use serde_json::Value;

use crate::files::text::{self, pattern};

const LONGEST_OUTPUT: usize = 16 << 10;

pub enum Part {
    /// With its number. All cells count, from 1.
    Code(usize, String),
    Markdown(usize, String),
    Output(String),
    /// As a `data:` address, which only an `img` is given.
    Picture(String),
}

/// A text is stored whole, or as a list of its lines.
fn joined(value: &Value) -> Option<String> {
    value.as_str().map(str::to_owned).or_else(|| Some(value.as_array()?.iter().filter_map(Value::as_str).collect()))
}

/// Nothing, if the file is no notebook.
pub fn parts(name: &Path, whole: &str) -> Option<Vec<Part>> {
    let notebook: Value = crate::language::is_notebook(name).then(|| serde_json::from_str(whole).ok())??;
    let mut parts = Vec::new();
    for (cell, number) in notebook["cells"].as_array()?.iter().zip(1..) {
        let source = joined(&cell["source"]).unwrap_or_default();
        parts.push(match cell["cell_type"].as_str() {
            Some("code") => Part::Code(number, source),
            Some("markdown") => Part::Markdown(number, source),
            _ => Part::Output(source),
        });
        let attached = cell["attachments"].as_object().into_iter().flat_map(|all| all.values());
        parts.extend(attached.filter_map(picture));
        parts.extend(cell["outputs"].as_array().into_iter().flatten().filter_map(output));
    }
    Some(parts)
}

pub fn code_of(name: &Path, whole: &str) -> Option<String> {
    let code = |part| if let Part::Code(_, source) = part { Some(source + "\n") } else { None };
    Some(parts(name, whole)?.into_iter().filter_map(code).collect())
}

fn picture(data: &Value) -> Option<Part> {
    let coded = ["image/png", "image/jpeg", "image/gif"].into_iter().find_map(|kind| {
        Some(format!("data:{kind};base64,{}", joined(&data[kind])?.split_whitespace().collect::<String>()))
    });
    let drawn = || {
        let bytes = joined(&data["image/svg+xml"])?.into_bytes();
        Some(format!("data:image/svg+xml,{}", String::from_iter(bytes.iter().map(|byte| format!("%{byte:02x}")))))
    };
    coded.or_else(drawn).map(Part::Picture)
}

/// HTML is never rendered: the plain text that comes with it is shown, or else its source.
fn output(output: &Value) -> Option<Part> {
    picture(&output["data"]).or_else(|| {
        let error = || Some(format!("{}: {}", output["ename"].as_str()?, output["evalue"].as_str()?));
        let texts = [&output["text"], &output["data"]["text/plain"], &output["data"]["text/html"]];
        let words = texts.into_iter().find_map(joined).or_else(error)?;
        let plain = pattern!(r"\x1b\[[0-9;]*m").replace_all(&words, "");
        Some(Part::Output(text::clip(plain.as_bytes(), LONGEST_OUTPUT)))
    })
}
