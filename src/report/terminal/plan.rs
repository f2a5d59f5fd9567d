//! What `inspect` shows: the files of a build, why each is in it or not, and its commands.

use std::io::{self, Write};

use crate::files::{paths, text};
use crate::language::{Owner, Reason, SUPPORT, Staged, Staging};
use crate::model::{BuildError, NamedFile, Unmatched, Verdict};
use crate::report::table::{Align::Left, Cell, Table};
use crate::staging::Omission;
use crate::toolchain::Commands;

pub struct Plan {
    pub staging: Staging,
    pub left_out: Vec<(NamedFile, Omission)>,
    pub commands: Result<Commands, BuildError>,
}

pub fn write(
    (name, problem, suite): (&str, &str, Option<&str>),
    plan: &Result<Plan, BuildError>,
    out: &mut dyn Write,
) -> io::Result<()> {
    let suite = suite.map(|suite| format!(", with the suite {suite}")).unwrap_or_default();
    writeln!(out, "{}", text::visible(&format!("{name} for {problem}{suite}")))?;
    let Plan { staging, left_out, commands } = match plan {
        Ok(plan) => plan,
        Err(error) => return writeln!(out, "  cannot be built: {}\n", text::visible(&error.to_error().one_line())),
    };
    let mut table = Table::new([("file", Left), ("from", Left), ("why", Left)]);
    for (name, file) in staging.files.iter().filter(|(name, _)| !name.starts_with(SUPPORT)) {
        let from = match &file.owner {
            Owner::Author(origin) => &origin.name,
            Owner::Teacher | Owner::Package => "the problem",
            Owner::Ojgrade => "ojgrade",
        };
        let starts = if *name == staging.main && staging.driver.is_none() { "; the program starts here" } else { "" };
        table.row([paths::readable(name), from.to_owned(), why(file) + starts].map(Cell::new));
    }
    for (file, omission) in left_out {
        table.row(["-", &paths::readable(&file.name), why_not(*omission)].map(Cell::new));
    }
    table.write(out, "  ")?;
    let Commands { builds, run } = match commands {
        Ok(commands) => commands,
        Err(error) => return writeln!(out, "  cannot be built: {}\n", text::visible(&error.to_error().one_line())),
    };
    let line = |words: &[String]| {
        text::visible(&shlex::try_join(words.iter().map(String::as_str)).unwrap_or_default()).into_owned()
    };
    builds.iter().try_for_each(|build| writeln!(out, "  build   {}", line(build)))?;
    writeln!(out, "  run     {}", line(run))?;
    let placed = staging.files.iter().filter(|(_, file)| file.is_placed).map(|(name, _)| name);
    let placed = crate::model::listed(
        placed.chain(staging.working_files.iter().map(|file| &file.name)).map(paths::readable),
        10,
    );
    let holds = match placed.as_str() {
        _ if staging.runs_in_copy => "a copy of all that the build left, and ".to_owned(),
        "" => String::new(),
        names => format!("{}, and ", text::visible(names)),
    };
    writeln!(out, "  in      a new folder with {holds}the case's own files\n")
}

fn why(file: &Staged) -> String {
    match &file.reason {
        Reason::Chosen => "it is the file that is judged".to_owned(),
        Reason::InFolder => "it lies in the folder that is judged".to_owned(),
        Reason::NeededBy(name) => format!("{} needs it", name.display()),
        Reason::Defines(name) => format!("it defines `{name}`, which the others lack"),
        Reason::Manifest => "the program's manifest takes it in".to_owned(),
        Reason::Project => "the problem's commands get the whole folder".to_owned(),
        Reason::Provided => "it is provided".to_owned(),
        Reason::Forwarding => "it leads from the student's copy to the provided file".to_owned(),
        Reason::Support => "the tools need it".to_owned(),
    }
}

fn why_not(omission: Omission) -> &'static str {
    match omission {
        Omission::CopyOfProvided => "left out: the provided file takes its place",
        Omission::NotInSubmit => "left out: `submit` does not name it",
        Omission::MadeByBuild => "left out: an earlier build made it",
        Omission::OtherKind => "left out: it is no source in this language",
        Omission::Test => "left out: it is a test",
        Omission::OtherProgram => "left out: it is another program or solution",
        Omission::Unneeded => "left out: no file that is built needs it",
    }
}

pub fn write_unjudged(problem: &str, verdict: Verdict, reason: Option<&str>, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "{verdict} for {}", text::visible(problem))?;
    reason.unwrap_or(verdict.meaning()).lines().try_for_each(|line| writeln!(out, "  {}", text::visible(line)))?;
    writeln!(out)
}

pub fn write_unmatched(files: &[Unmatched], out: &mut dyn Write) -> io::Result<()> {
    files.iter().try_for_each(|Unmatched { file, reason, .. }| {
        writeln!(out, "{}", text::visible(&format!("not graded: {file}: {reason}")))
    })
}
