//! Finding, building, running and comparing, and the commands that do so.

mod bad_input;
mod building;
mod bundled;
mod commands;
mod comparing;
mod discovery;
mod precompiled;
mod running;
mod same_score;
mod settings;
mod shortcuts;
mod slips;

use crate::lab::{Lab, Ran};

/// The body of a script that prints the sum of two integers.
const SUM_SH: &str = "read a b; echo $((a + b))";

/// "한글" in CP949.
const CP949: &[u8] = b"\xc7\xd1\xb1\xdb";

/// With the problem `cases/p`, whose only case has this input and answer.
fn one_case(input: impl AsRef<[u8]>, answer: impl AsRef<[u8]>) -> Lab {
    let lab = Lab::new();
    lab.case("cases/p/1", input, answer);
    lab
}

/// Judges the programs with the grader under `LC_ALL=C`.
fn judge_in_c_locale(lab: &Lab, arguments: &[&str]) -> Ran {
    Ran::of(lab.command(&[&["run", "--json", "-"], arguments].concat()).env("LC_ALL", "C"))
}

/// As PowerShell saves text.
fn utf16(text: &str) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()
}
