//! How checkers and interactors are called, and what they mean by the way that they end.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use super::spec::Judge;
use crate::files::text;
use crate::model::{Error, Millis, PointScale, Points, Protocol, Result, ScoreFiles, Verdict};
use crate::sandbox::{Breach, Exit, Outcome};

pub const INPUT: &str = "input";
pub const OUTPUT: &str = "output";
pub const ANSWER: &str = "answer";
pub const FEEDBACK: &str = "feedback/";
const NEXT_INPUT: &str = "feedback/nextpass.in";
const LONGEST_MESSAGE: usize = 600;
/// Runtimes exit with 1 or 2 when they crash, which would read as a verdict.
const CRASH_MARKS: [&str; 6] = [
    "Traceback (most recent call last):",
    "Exception in thread \"",
    "\ngoroutine ",
    "\nNode.js v",
    "Syntax error: ",
    "syntax error near ",
];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ToolKind {
    Checker,
    Interactor,
}

/// What a checker or an interactor says of a run.
pub struct Ruling {
    pub verdict: Verdict,
    /// Unless it is simply all or nothing.
    pub score: Option<Points>,
    pub message: Option<String>,
    /// What a student may be told, where `message` is the jury's.
    pub student_message: Option<String>,
    pub next_pass: Option<NextPass>,
}

/// A judge's wish to have the program run once more.
pub struct NextPass {
    pub input: File,
    pub feedback: Vec<(PathBuf, Vec<u8>)>,
}

pub fn arguments(protocol: Protocol, kind: ToolKind) -> &'static [&'static str] {
    match (protocol, kind) {
        (Protocol::Kattis(_), _) => &[INPUT, ANSWER, FEEDBACK],
        (Protocol::Cms, _) => &[INPUT, ANSWER, OUTPUT],
        (Protocol::CmsManager(_), _) => &[],
        (Protocol::Status, ToolKind::Interactor) => &[INPUT, ANSWER],
        (Protocol::Testlib(_) | Protocol::TestlibTrimmed | Protocol::Status, _) => &[INPUT, OUTPUT, ANSWER],
    }
}

/// An error is the tool's failure, and so a judge error. `most` is the case's points.
pub fn ruling(judge: &Judge<'_>, kind: ToolKind, outcome: &Outcome, most: Points) -> Result<Ruling> {
    let errors = text::lossless(&outcome.errors.start);
    let read = || {
        let status = ended_well(outcome)?;
        let crashed = status != 0 && has_crashed(judge, outcome);
        match judge.protocol {
            Protocol::Kattis(files) => kattis(status, files, outcome, most),
            Protocol::Cms | Protocol::CmsManager(_) => cms(status, outcome, &errors, most),
            Protocol::Testlib(_) | Protocol::Status if crashed && !errors.starts_with("wrong ") => {
                Err("crashed".to_owned())
            }
            // A checker that is written in a minute gives its reason with `print`.
            Protocol::Testlib(_) if status == 1 && kind == ToolKind::Checker && errors.trim().is_empty() => {
                Ok(plain(false, &text::lossless(&outcome.output)))
            }
            Protocol::Testlib(scale) => testlib(status, scale, &errors, most),
            Protocol::TestlibTrimmed => testlib(status, PointScale::Share, &errors, most),
            Protocol::Status if status > 1 => Err(format!("exited with status {status}, which is no verdict")),
            Protocol::Status => Ok(plain(status == 0, &(text::lossless(&outcome.output) + &errors))),
        }
    };
    let kind = match (judge.protocol, kind) {
        (Protocol::CmsManager(_), _) => "manager",
        (_, ToolKind::Checker) => "checker",
        (_, ToolKind::Interactor) => "interactor",
    };
    read().map_err(|fault| failure(&format!("the {kind} {fault}"), outcome))
}

/// A runtime's report of a crash names a place in the tool's own source. The tool's words, and what it quotes, do not.
fn has_crashed(judge: &Judge<'_>, outcome: &Outcome) -> bool {
    let mentions = |phrase: &str| outcome.errors.mentions(phrase);
    let names = |file: &str| mentions(&format!("{file}:")) || mentions(&format!("{file}\", line "));
    CRASH_MARKS.into_iter().any(mentions) && judge.build.own_files.names().any(names)
}

/// `cause`, and the last words of the tool.
pub fn failure(cause: &str, outcome: &Outcome) -> Error {
    let errors = text::lossless(text::tail(outcome.errors.end().trim_ascii(), LONGEST_MESSAGE));
    Error::new(if errors.is_empty() { cause.to_owned() } else { format!("{cause}: {errors}") })
}

/// A tool's exit status, else how it failed to reach one.
pub fn ended_well(outcome: &Outcome) -> Result<i32, String> {
    match (outcome.usage.breach, outcome.usage.exit) {
        (Some(Breach::Cpu | Breach::Idle | Breach::Starved), _) => {
            Err(format!("did not finish in {}", Millis::from(outcome.usage.wall)))
        }
        (Some(Breach::Memory | Breach::Stack), _) => Err("ran out of memory".to_owned()),
        (Some(Breach::Output | Breach::Scratch), _) => Err("wrote too much".to_owned()),
        (Some(Breach::Denied), _) => Err("was refused a thread, a process or memory by the machine".to_owned()),
        (Some(Breach::Processes), _) => Err("started too many processes".to_owned()),
        (None, signal @ Exit::Signal(_)) => Err(format!("crashed ({signal})")),
        (None, Exit::Status(status)) => Ok(status),
    }
}

pub fn message_of(text: &str) -> Option<String> {
    Some(text::clip(text.trim().as_bytes(), LONGEST_MESSAGE)).filter(|message| !message.is_empty())
}

fn plain(accepted: bool, message: &str) -> Ruling {
    let verdict = if accepted { Verdict::Ac } else { Verdict::Wa };
    Ruling { verdict, score: None, message: message_of(message), student_message: None, next_pass: None }
}

/// `share` is of the case's points.
fn shared(share: f64, most: Points, message: &str) -> Result<Ruling, String> {
    match share {
        _ if !(0.0..=1.0 + 1e-9).contains(&share) => {
            Err(format!("gives {share} times the case's points, which is not from 0 to 1"))
        }
        _ if share == 0.0 || share >= 1.0 - 1e-9 => Ok(plain(share > 0.0, message)),
        _ => Ok(Ruling { verdict: Verdict::Pc, score: Some(Points(most.0 * share)), ..plain(true, message) }),
    }
}

/// A case that is worth nothing has no share to take.
fn absolute(score: f64, most: Points, message: &str) -> Result<Ruling, String> {
    if most.0 > 0.0 { shared(score / most.0, most, message) } else { Ok(plain(true, message)) }
}

fn number(word: &str) -> Option<f64> {
    word.trim().parse().ok().filter(|number: &f64| number.is_finite())
}

/// `_pc(N)` exits with N, so the start of the message has to be read before the status.
fn testlib(status: i32, scale: PointScale, errors: &str, most: Points) -> Result<Ruling, String> {
    let after = |prefix: &str| errors.lines().find_map(|line| line.strip_prefix(prefix));
    if errors.starts_with("wrong ") {
        return Ok(plain(false, errors));
    }
    let percent = after("partially correct (").and_then(|rest| rest.split(')').next()?.parse::<i32>().ok());
    if let Some(percent) =
        percent.filter(|percent| [0, 50].iter().any(|offset| percent.wrapping_add(*offset) & 0xFF == status))
    {
        return shared(f64::from(percent) / 100.0, most, errors);
    }
    match status {
        _ if status == 3 || errors.starts_with("FAIL") => Err("reports its own failure".to_owned()),
        0 => Ok(plain(true, errors)),
        1 | 2 | 4 | 8 => Ok(plain(false, errors)),
        7 => {
            let fraction = after("partial ").and_then(|rest| rest.split_whitespace().next()?.split_once('/'));
            if let Some((part, whole)) = fraction.and_then(|(part, whole)| number(part).zip(number(whole))) {
                return shared(part / whole, most, errors);
            }
            let points = after("points ")
                .and_then(|rest| number(rest.split_whitespace().next()?))
                .ok_or("gives points without a number")?;
            match scale {
                PointScale::Share => {
                    shared(points, most, errors).map_err(|fault| fault + " (`checker_points` sets another scale)")
                }
                PointScale::Percent => shared(points / 100.0, most, errors),
                PointScale::Absolute => absolute(points, most, errors),
            }
        }
        _ => Err(format!("exited with status {status}, which is no testlib verdict")),
    }
}

fn kattis(status: i32, files: ScoreFiles, outcome: &Outcome, most: Points) -> Result<Ruling, String> {
    let feedback = |name: &str| {
        let mut bytes = Vec::new();
        outcome.scratch.as_ref()?.take(&Path::new(FEEDBACK).join(name))?.take(64 << 10).read_to_end(&mut bytes).ok()?;
        Some(text::lossless(&bytes))
    };
    if status != 42 && status != 43 {
        return Err(format!("exited with status {status}, where 42 accepts and 43 rejects"));
    }
    let said = |name| feedback(name).as_deref().and_then(message_of);
    let (to_jury, to_team) = (said("judgemessage.txt"), said("teammessage.txt"));
    let told = |ruling: Ruling| Ruling {
        message: match (&to_jury, &to_team) {
            (Some(jury), Some(team)) if jury != team => Some(format!("{jury}\nto the team: {team}")),
            (jury, team) => {
                jury.clone().or(team.clone()).or_else(|| message_of(&text::lossless(&outcome.errors.start)))
            }
        },
        student_message: Some(to_team.clone().unwrap_or_default()),
        ..ruling
    };
    match (next_pass(outcome), status) {
        (Some(next), 42) => Ok(Ruling { next_pass: Some(next?), ..plain(true, "") }),
        (Some(_), _) => Err("rejects the run, and yet asks for another pass".to_owned()),
        (None, _) => kattis_score(status, files, feedback, most).map(told),
    }
}

fn next_pass(outcome: &Outcome) -> Option<Result<NextPass, String>> {
    let scratch = outcome.scratch.as_ref()?;
    let input = scratch.take(Path::new(NEXT_INPUT))?;
    let kept = scratch.files().into_iter().filter(|name| name.starts_with(FEEDBACK) && name != Path::new(NEXT_INPUT));
    let read = |name: PathBuf| {
        let mut bytes = Vec::new();
        let read = scratch.take(&name).and_then(|mut file| file.read_to_end(&mut bytes).ok());
        read.ok_or_else(|| format!("left {}, which cannot be read", name.display())).map(|_| (name, bytes))
    };
    Some(kept.map(read).collect::<Result<_, _>>().map(|feedback| NextPass { input, feedback }))
}

fn kattis_score(
    status: i32,
    files: ScoreFiles,
    feedback: impl Fn(&str) -> Option<String>,
    most: Points,
) -> Result<Ruling, String> {
    let value = |name| feedback(name).map(|text| number(&text).ok_or(format!("wrote no number to {name}"))).transpose();
    if files == ScoreFiles::Ignored {
        return Ok(plain(status == 42, ""));
    }
    // A run that it accepts is never a wrong answer, however little it scores.
    let accepted = |ruling: Ruling| {
        if ruling.verdict == Verdict::Wa {
            Ruling { verdict: Verdict::Pc, score: Some(Points(0.0)), ..ruling }
        } else {
            ruling
        }
    };
    match (status, files, value("score.txt")?, value("score_multiplier.txt")?) {
        (42, ScoreFiles::Unbounded, Some(score), None) => Ok(Ruling { score: Some(Points(score)), ..plain(true, "") }),
        (42, ScoreFiles::Unbounded, ..) => Err("has to write score.txt, and no multiplier, when it accepts".to_owned()),
        (_, _, None, None) => Ok(plain(status == 42, "")),
        (42, ScoreFiles::Bounded, Some(score), None) => absolute(score, most, "").map(accepted),
        (42, ScoreFiles::Bounded, None, Some(share)) => shared(share, most, "").map(accepted),
        (42, ScoreFiles::Bounded, ..) => Err("wrote both a score and a multiplier".to_owned()),
        (42, ..) => Err("wrote a score, but this case is pass or fail".to_owned()),
        _ => Err("wrote a score for a run that it rejects".to_owned()),
    }
}

fn cms(status: i32, outcome: &Outcome, errors: &str, most: Points) -> Result<Ruling, String> {
    if status != 0 {
        return Err(format!("exited with status {status}"));
    }
    let share = text::lossless(&outcome.output).lines().next().and_then(number).ok_or("printed no number")?;
    let message = match errors.lines().next().unwrap_or_default().trim() {
        "translate:success" => "Output is correct",
        "translate:wrong" => "Output isn't correct",
        "translate:partial" => "Output is partially correct",
        message => message,
    };
    shared(share, most, message)
}
