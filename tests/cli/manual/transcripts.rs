//! Runs each page's `console` blocks in order, with trycmd.
//!
//! A tutorial starts in an empty folder, and any other page in a copy of examples/course. A block whose first line ends
//! with `file=PATH` is saved there when the reader reaches it. `...` stands for any lines, and `# exits N` for a status.

use std::fmt::Write;
use std::path::Path;

use regex::Regex;

use super::{fence, pages, read};
use crate::lab::{BINARY, CHECKOUT, Lab, Ran, lacks_tool};

/// Times, sizes and versions differ from run to run, so each stands for any. Padding varies with them, so both
/// sides are compared without it.
fn with_wildcards(transcript: &str) -> String {
    let measured = r"[\d.]+ (ms|s|KiB|MiB)\b|\((gcc|g\+\+|Python) [\d.]+\)|sandbox (full|partial|off)|\d+ files to";
    let text = Regex::new(measured).unwrap().replace_all(transcript, "[..]");
    Regex::new(r"(\S) +").unwrap().replace_all(&text, "$1 ").into_owned()
}

/// Writes a script for each command and each saved file, and gives the transcript that calls those scripts.
fn script_of(page: &str, lab: &Lab) -> String {
    let (mut script, mut steps) = (String::from("```console\n"), 0);
    let mut step = |command: &str| {
        steps += 1;
        lab.write(&format!("steps/{steps}"), command);
        format!("$ step {steps}")
    };
    for (_, [language, rest, content]) in fence().captures_iter(page).map(|block| block.extract()) {
        if let Some(file) = rest.strip_prefix("file=") {
            let save = format!("mkdir -p \"$(dirname '{file}')\"; cat > '{file}' <<'EOF'\n{content}EOF\n");
            writeln!(script, "{}", step(&save)).unwrap();
        } else if language == "console" {
            for line in content.lines() {
                let line = match line.strip_prefix("$ ").map(|command| (step(command), command.split_once("# exits ")))
                {
                    Some((call, Some((_, status)))) => format!("{call}\n? {status}"),
                    Some((call, None)) => call,
                    None => line.to_owned(),
                };
                writeln!(script, "{line}").unwrap();
            }
        }
    }
    // To trycmd, the newline that ends a command's output is one more, empty line. A page need not show that.
    let script =
        Regex::new(r"(?m)^([^$?`.\n].*)\n+(\$ step|\z)").unwrap().replace_all(&script, "$1\n\n$2").into_owned();
    with_wildcards(&script) + "```\n"
}

fn check(page: &Path) {
    let lab = Lab::new();
    let start = lab.path("reader");
    if page.to_str().unwrap().contains("tutorial") {
        std::fs::create_dir(&start).unwrap();
    } else {
        Ran::of(lab.command_of("cp", &["-r", &format!("{CHECKOUT}/examples/course")]).arg(&start)).exits(0);
    }
    // A step goes on in the folder where the last one ended. Progress and warnings depend on the machine, so a
    // transcript shows standard output alone.
    let (home, bin) = (lab.path(""), Path::new(BINARY).parent().unwrap().display());
    let shell = format!(
        "lab='{}'; PATH='{bin}':$PATH; cd \"$(cat \"$lab/folder\")\"\n\
         . \"$lab/steps/$1\" > \"$lab/output\" 2>/dev/null; status=$?\n\
         pwd > \"$lab/folder\"; sed -E 's/([^ ]) +/\\1 /g' \"$lab/output\"; exit $status",
        home.display()
    );
    let name = page.file_name().unwrap().to_str().unwrap();
    lab.script("step", &shell).write("folder", start.to_str().unwrap()).write(name, script_of(&read(page), &lab));
    let cases = trycmd::TestCases::new();
    cases.register_bin("step", lab.path("step")).env("OJGRADE_CACHE_DIR", lab.cache().to_str().unwrap());
    cases.env("GITHUB_ACTIONS", "").case(lab.path(name)).run();
}

fn check_those(is_meant: impl Fn(&str) -> bool) {
    if lacks_tool("python3") {
        return;
    }
    let has_transcript = |page: &Path| read(page).contains("```console");
    let pages = Vec::from_iter(pages().filter(|page| is_meant(page.to_str().unwrap()) && has_transcript(page)));
    assert!(!pages.is_empty());
    pages.iter().for_each(|page| check(page));
}

#[test]
fn the_tutorials_show_what_ojgrade_prints() {
    if !lacks_tool("g++") {
        check_those(|page| page.contains("tutorial"));
    }
}

#[test]
fn the_other_pages_show_what_ojgrade_prints() {
    check_those(|page| !page.contains("tutorial"));
}
