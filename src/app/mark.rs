//! `ojgrade mark`.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command as Process, Stdio};

use super::origin;
use crate::analyse::Standing;
use crate::desk::{Class, Desk, Publishing, Release, Server, StarterLines, Store};
use crate::files::archive::Unpacker;
use crate::files::paths;
use crate::grade;
use crate::intake::{Roster, RosterKind};
use crate::model::{Command, Error, IoContext, Result, Results};
use crate::report::{self, json, style};
use crate::sandbox::interrupt;

pub struct MarkOptions {
    pub results: PathBuf,
    pub marks: Option<PathBuf>,
    pub roster: Option<PathBuf>,
    pub anonymous: bool,
    pub port: Option<u16>,
    pub marker: Option<String>,
}

pub fn mark(options: &MarkOptions, unpacker: &Unpacker) -> Result<Standing> {
    let mut results = read(&options.results)?;
    let folder = origin::folder(&results, &options.results, unpacker);
    unpacker.look_from(folder.clone());
    let settings = origin::settings(&results, unpacker)?;
    if let Some(settings) = &settings {
        grade::change_policy(&mut results, settings.late.clone()).into_iter().for_each(style::note);
    }
    let class = settings.as_ref().map(|settings| &settings.class);
    let recorded = |name: &Option<String>| name.as_ref().map(|name| PathBuf::from(paths::relative(&folder.join(name))));
    let marks = options.marks.clone().or(class.and_then(|class| class.marks.clone())).or(recorded(&results.marks_file));
    let roster = options.roster.clone().or(class.and_then(|class| class.roster.clone()));
    let roster = roster.or(recorded(&results.roster_file).filter(|file| file.is_file()));
    let roster = roster.as_deref().map(Roster::read).transpose()?;
    let starter = settings.as_ref().map(|settings| crate::intake::Starter::files(settings, unpacker)).transpose()?;
    let starter = StarterLines::read(&starter.unwrap_or_default())?;

    let (marks, own_file) = places(marks, options)?;
    let marker = options.marker.clone().unwrap_or_else(|| "teacher".to_owned());
    let store = Store::open(marks.clone(), own_file.clone(), marker, &mut results)?;
    store.marks.warnings.iter().for_each(style::warning);

    let gradebook = roster.as_ref().filter(|roster| !matches!(roster.kind, RosterKind::Plain));
    let outputs = [("--csv", "grades.csv"), ("--html", "report")].into_iter();
    let outputs = outputs.chain(gradebook.map(|_| ("--gradebook", "upload.csv")));
    let outputs = Vec::from_iter(outputs.map(|(flag, name)| (flag, options.results.with_file_name(name))));
    let write = |release: &Release| publish(&options.results, &marks, gradebook, &outputs, release);
    let targets = outputs.iter().map(|(_, path)| paths::relative(path)).collect();
    let publishing = Publishing { targets, has_gradebook: gradebook.is_some(), write: &write };
    let class = Class::new(results, options.anonymous, starter, unpacker);
    let mut desk = Desk::new(class, store, publishing);

    interrupt::catch()?;
    let server = Server::start(options.port)?;
    report::print(|out| writeln!(out, "{}", server.address))?;
    style::note(format!(
        "open this address in a browser; each mark goes to {} at once; Ctrl-C ends",
        own_file.display()
    ));
    server.serve(interrupt::requested, |question| desk.answer(question));
    Ok(Standing::Yes)
}

fn read(file: &Path) -> Result<Results> {
    let results = json::read(file)?;
    let (cause, fix) = match results.command {
        Command::Grade if !results.complete || results.shard.is_some() => {
            ("holds incomplete results", "grade to the end, or merge the shards with `ojgrade report --json`")
        }
        Command::Grade if results.filtered => ("holds only some cases, and so no scores", "grade without --case"),
        Command::Grade if !results.authors.is_empty() => return Ok(results),
        _ => ("holds no class, so there is nobody to mark", "give the results of `ojgrade grade --json`"),
    };
    Err(Error::at(file, cause).fix(fix))
}

/// The marks, and the file that this marker writes. A folder that is not there is made.
fn places(named: Option<PathBuf>, options: &MarkOptions) -> Result<(PathBuf, PathBuf)> {
    let [file, folder] = ["marks.csv", "marks"].map(|name| options.results.with_file_name(name));
    let is_team = folder.is_dir() || (options.marker.is_some() && !file.exists());
    let marks = named.unwrap_or(if is_team { folder } else { file });
    if report::is_stdout(&marks) {
        return Err(Error::new("--marks takes a file, not `-`").fix("name one, such as marks.csv"));
    }
    let is_sheet = !marks.is_dir() && (marks.exists() || matches!(&*paths::extension(&marks), "csv" | "tsv"));
    let own_name = format!("{}.csv", options.marker.as_deref().unwrap_or("marks"));
    let is_plain = |c: char| c.is_alphanumeric() || "-_. ".contains(c);
    let is_bank = |name: &str| name.eq_ignore_ascii_case(grade::BANK_FILE);
    if !own_name.starts_with(char::is_alphanumeric) || !own_name.chars().all(is_plain) || is_bank(&own_name) {
        return Err(Error::new(format!("--as cannot name the file {own_name}"))
            .fix("give a name of letters and digits, other than `comments`"));
    }
    if !is_sheet {
        fs::create_dir_all(&marks).cannot("create it", &marks)?;
        return Ok((marks.clone(), marks.join(own_name)));
    }
    if options.marker.is_some() || is_bank(&paths::file_name(&marks)) {
        let cause = format!(
            "is one file, but {} needs a folder of marks",
            options.marker.as_ref().map_or("the bank", |_| "--as")
        );
        return Err(
            Error::at(&marks, cause).fix("move it into a folder under a marker's name, and give that as --marks")
        );
    }
    fs::metadata(paths::folder_of(&marks)).cannot("write into it", paths::folder_of(&marks))?;
    Ok((marks.clone(), marks))
}

/// Runs `ojgrade report`, so that the desk writes just what that would, under the same guards. Returns its notes.
fn publish(
    results: &Path,
    marks: &Path,
    gradebook: Option<&Roster>,
    outputs: &[(&str, PathBuf)],
    release: &Release,
) -> Result<String> {
    // Without a file, `report` would start one and stop, or go by marks that the results hold.
    if !marks.exists() {
        fs::write(marks, "student\n").cannot("write it", marks)?;
    }
    let own = Path::new("/proc/self/exe");
    let mut report = Process::new(own);
    report.arg("report").env("NO_COLOR", "1").env_remove("CLICOLOR_FORCE").stdin(Stdio::null()).stdout(Stdio::null());
    let named = outputs.iter().map(|(flag, path)| (*flag, path.as_path()));
    let named = named.chain([("--marks", marks)]);
    for (flag, path) in named.chain(gradebook.map(|roster| ("--roster", roster.path.as_path()))) {
        report.arg(flag).arg(Path::new(".").join(path));
    }
    report.args(release.missing_is_zero.then_some("--missing=zero"));
    report.args(release.column.iter().filter(|_| gradebook.is_some()).map(|column| format!("--assignment={column}")));
    let ran = report.arg("--").arg(results).output().cannot("run it", own)?;
    let said = String::from_utf8_lossy(&ran.stderr);
    // Its status also tells of what is left to decide, which keeps nothing from being written.
    match said.lines().position(|line| line.starts_with("error:")) {
        Some(first) => Err(Error::new(Vec::from_iter(said.lines().skip(first)).join("\n"))),
        None if !matches!(ran.status.code(), Some(0..=2)) => {
            Err(Error::new(format!("`report` ended with {}", ran.status)))
        }
        None => Ok(said.into_owned()),
    }
}
