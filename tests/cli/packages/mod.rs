//! Polygon, CMS, DMOJ and Library Checker packages, and what Kattis packages bring beyond their cases.

mod answers;
mod cms;
mod communication;
mod dmoj;
mod flags;
mod generated;
mod kattis_rules;
mod library_checker;
mod passes;
mod polygon;

use crate::lab::{Lab, Ran, column};

/// Prints its input.
const RIGHT: &str = "cat";
/// Prints its input, but for a 3.
const WRONG: &str = "tr 3 9";

/// Judges shell scripts against the package in `task`.
fn judge(lab: &Lab, scripts: &[&str]) -> Ran {
    let names: Vec<String> = (0..scripts.len()).map(|index| format!("programs/{index}.sh")).collect();
    for (name, script) in names.iter().zip(scripts) {
        lab.script(name, script);
    }
    let names = names.iter().map(String::as_str);
    lab.judge(&["run", "--cases", "task"].into_iter().chain(names).collect::<Vec<_>>())
}

fn scores(ran: &Ran) -> String {
    column(&ran.json()["submissions"], "score")
}

#[track_caller]
fn refuses(lab: &Lab, file: &str, content: &str, phrase: &str) {
    lab.write(&format!("task/{file}"), content).run(&["list", "--cases", "task"]).exits(2).says(&[phrase]);
}

/// The settings give the same problem with a mark, with CRLF and in UTF-16.
fn reads_as_people_save_it(lab: &Lab, file: &str, text: &str) {
    let list = |bytes: Vec<u8>| lab.write(file, bytes).run(&["list", "-v", "--cases", "task"]).exits(0).stdout;
    let plain = list(text.into());
    let windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    assert_eq!(list(windows.encode_utf16().flat_map(u16::to_le_bytes).collect()), plain);
    assert_eq!(list(windows.into()), plain);
}
mod ostep;
