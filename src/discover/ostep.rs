//! The tests of the OSTEP projects: `tests/N.run` is a line for the shell, and `N.out`, `N.err` and `N.rc` are its answers.

use std::path::{Path, PathBuf};

use super::folder::ProblemFolder;
use super::scoring;
use crate::files::archive::Unpacker;
use crate::files::text::{self, pattern};
use crate::files::{paths, walk};
use crate::model::{
    Case, Comparison, Content, Error, NamedFile, Particulars, Problem, Project, Result, Spacing, WantedStatus,
};

pub const MARKER: &str = "tests/1.run";
/// The folder that the tests write into.
const WRITTEN: &str = "tests-out";
/// Runs the line on standard input as the projects' own tester does. `$0` is the name that it calls the program by.
const TESTER: &str = r#"line=$(cat); exec </dev/null
mkdir -p tests tests-out
[ -e "$0" ] || cp program "$0"
[ ! -f tests-out/first ] || source tests-out/first >/dev/null 2>&1
[ ! -f tests-out/before ] || eval $(cat tests-out/before) >/dev/null 2>&1
sums() { cksum <"$1" && cksum <"$2"; }
if [ -f tests-out/remade ]; then
  made=$(sums $(cat tests-out/remade))
  eval $line >tests-out/stdout 2>tests-out/stderr
  status=$?
  [ "$made" = "$(sums tests-out/stdout tests-out/stderr)" ] || echo "not the output and errors that the test's .pre makes"
else
  eval $line 2>tests-out/stderr
  status=$?
fi
[ ! -f tests-out/after ] || eval $(cat tests-out/after) >/dev/null 2>&1
cat tests-out/stderr >&2
((status > 128 && status < 160)) && kill -n $((status - 128)) $$
exit $status"#;

pub fn load(source: &mut ProblemFolder<'_>, problem: &mut Problem) -> Result<()> {
    let tests = source.folder.join("tests");
    let named = |path: PathBuf| NamedFile { name: paths::below(&path, source.folder).to_owned(), path };
    let files = Vec::from_iter(walk::files(&tests, None)?.into_iter().map(named));
    let mut program = None;
    // The tester stops at the first number that is missing.
    for number in (1..).take_while(|number| tests.join(format!("{number}.run")).is_file()) {
        let case = case(&tests, number, &files, source.unpacker)?;
        let line = text::read(&case.input)?;
        program = program.or_else(|| Some(pattern!(r"(?:^|[\s;|&])\./([\w.+-]+)").captures(&line)?[1].to_owned()));
        problem.cases.push(case);
    }
    let program = program.ok_or_else(|| {
        Error::at(&source.folder.join(MARKER), "no test starts a program").fix("call it as in `./wcat tests/1.in`")
    })?;
    let run = ["bash", "-c", TESTER, &program].map(String::from).into();
    problem.assembly.project = Some(Project { build: None, run: Some(run) });
    problem.comparison = Comparison { binary: true, ..Comparison::spaced(Spacing::Exact) };
    problem.contents.answers = Content::Bytes;
    scoring::share_equally(problem);
    Ok(())
}

fn case(tests: &Path, number: usize, files: &[NamedFile], unpacker: &Unpacker) -> Result<Case> {
    let own = |ending: &str| tests.join(format!("{number}.{ending}"));
    let placed =
        |path: PathBuf, name: &str| path.is_file().then(|| NamedFile { name: Path::new(WRITTEN).join(name), path });
    let steps = [(tests.join("pre"), "first"), (own("pre"), "before"), (own("post"), "after")];
    let steps = Vec::from_iter(steps.into_iter().filter_map(|(path, name)| placed(path, name)));
    let lines = steps.iter().map(|step| text::read(&step.path)).chain([text::read(&own("run"))]);
    let lines: String = lines.collect::<Result<Vec<_>>>()?.join("\n");
    // It gets the files that belong to no test, and those that it names, but for its own answers.
    let is_given = |file: &&NamedFile| {
        let is_numbered = file.path.parent() == Some(tests) && pattern!(r"^\d").is_match(&paths::file_name(&file.path));
        let is_named = lines.contains(&paths::readable(&file.name));
        (!is_numbered || is_named) && ["out", "err", "other"].iter().all(|ending| file.path != own(ending))
    };
    let status = match text::read(&own("rc"))?.trim().parse() {
        Ok(0) => WantedStatus::Success,
        Ok(status) => WantedStatus::Failure(status),
        Err(_) => return Err(Error::at(&own("rc"), "holds no exit status").fix("write a number from 0 to 255")),
    };
    let spill = |name: &str, text: &str| unpacker.spill(&own("run"), &format!("{number}.{name}"), text);
    let mut files = Vec::from_iter(files.iter().filter(is_given).cloned().chain(steps));
    // An empty file gives nothing away, even if it is another test's answer.
    for file in files.iter_mut().filter(|file| file.path.metadata().is_ok_and(|file| file.len() == 0)) {
        file.path = spill("nothing", "")?;
    }
    // A test may make its own answers, as for the message of this machine's `ls`. Then only the tester has them.
    let answers = ["out", "err"].map(|ending| format!("tests/{number}.{ending}"));
    let is_remade = text::read(&own("pre")).is_ok_and(|pre| answers.iter().all(|answer| pre.contains(answer)));
    if is_remade {
        files.extend(placed(spill("remade", &answers.join(" "))?, "remade"));
    }
    let written =
        [placed(own("err"), "stderr").filter(|_| !is_remade), placed(own("other"), &format!("{number}.other"))];
    let particulars = Particulars {
        label: text::read(&own("desc")).ok().map(|label| label.split_whitespace().collect::<Vec<_>>().join(" ")),
        files,
        status,
        written: written.into_iter().flatten().collect(),
        ..Particulars::default()
    };
    Ok(Case {
        name: number.to_string().as_str().into(),
        input: own("run"),
        answer: if is_remade { Some(spill("empty", "")?) } else { Some(own("out")).filter(|answer| answer.is_file()) },
        particulars: Some(Box::new(particulars)),
        ..Case::default()
    })
}
