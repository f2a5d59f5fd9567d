//! The fingerprint of a test. Every struct is taken apart in full, so a new field does not compile until it is in here.

use std::ffi::OsStr;
use std::path::Path;

use super::spec::{AfterInput, CaseSpec, Check, Data, Dialogue, Judge, Mode, Reference, Run, TestSpec};
use crate::files::text;
use crate::model::{
    AnswerNames, Comparison, Content, Digest, Fingerprint, NamedFile, Part, PointScale, Protocol, Result, RunLimits,
    ScoreFiles, WorkingFiles,
};

impl TestSpec<'_> {
    pub fn fingerprint(&self) -> Result<Fingerprint> {
        let Self { build, limits, case } = self;
        Ok(case
            .fingerprint_for(build.identity, limits)?
            .with(Part::Source, build.source_hash)
            .with(Part::Provided, Digest::of_value(&build.provided_hash))
            .with(Part::Toolchain, build.toolchain_hash)
            .with(Part::Outside, build.outside_hash))
    }
}

/// What all of a problem's cases share of their checking. Stored results hold it, so what goes into it stays as it is.
pub fn of_checking<'a>(rules: &Comparison, judges: impl Iterator<Item = Judge<'a>>, files: &WorkingFiles) -> Digest {
    let judges = judges.map(|Judge { build, protocol, arguments, time: _, memory: _, feedback: _ }| {
        (build.source_hash, protocol, arguments)
    });
    Digest::of_value(&(rules, Digest::of_value(&Vec::from_iter(judges)), names_of(files)))
}

fn names_of(WorkingFiles { input, output }: &WorkingFiles) -> [Option<&OsStr>; 2] {
    [input, output].map(|name| name.as_deref().map(Path::as_os_str))
}

impl Mode<'_> {
    /// The names of its working files, and whom the program talks to. It adds the rest to `checks`.
    fn parts(&self, checks: &mut Vec<Digest>) -> ([Option<&OsStr>; 2], Option<Digest>) {
        match self {
            Self::Batch(files) | Self::Call(files, _) => (names_of(files), None),
            Self::Interactive(judge) => ([None, None], Some(judge.digest())),
            Self::Dialogue(Dialogue { prompts, after }) => {
                let after = match after {
                    AfterInput::AsksAgain => ("asks again", None),
                    AfterInput::Ends => ("ends", None),
                    // What it remembers follows from its program.
                    AfterInput::AsReference(Reference { program, reads_on: _ }) => {
                        ("as the reference", program.as_ref().ok().map(|(build, _)| build.source_hash))
                    }
                };
                ([None, None], Some(Digest::of_value(&("dialogue", prompts, after))))
            }
            Self::Test(test) => {
                // The rest of the plan follows from the suite's files, which are in the build.
                checks.extend(test.plan.is_isolated.then(|| Digest::of(b"isolated")));
                checks.extend(test.listed().doubt.as_ref().map(Digest::of_value));
                checks.extend(test.plan.tests.iter().any(|test| test.hidden).then(|| Digest::of(b"partly hidden")));
                let test = &test.listed().name;
                checks.push(Digest::of_value(&("report", test)));
                ([None, None], Some(Digest::of_value(test)))
            }
            Self::Answers(names, files) => {
                checks.push(Digest::of_value(&(1_usize, names)));
                (names_of(files), None)
            }
            Self::Passes(most, each) => {
                checks.push(Digest::of_value(&(most, AnswerNames::default())));
                each.parts(checks)
            }
        }
    }
}

impl CaseSpec<'_> {
    /// For the builds that `identity` stands for.
    pub fn fingerprint_for(&self, identity: Digest, limits: &RunLimits) -> Result<Fingerprint> {
        let judges: Vec<Digest> = self.checkers().chain(self.interactor()).map(|judge| judge.build.identity).collect();
        Ok(self
            .fingerprint()?
            .with(Part::Builds, Digest::of_value(&(identity, judges)))
            .with(Part::Limits, Digest::of_value(limits)))
    }

    /// The same on every machine. A case keeps its results under another name.
    pub fn fingerprint(&self) -> Result<Fingerprint> {
        let Self { name: _, run: Run { mode, arguments, input, files }, answer, checks, worth } = self;
        let placed = |NamedFile { name, path }: &NamedFile| {
            Ok((name.clone().into_os_string(), text::hash_of(path, Content::Bytes)?))
        };
        let files: Vec<_> = files.iter().map(placed).collect::<Result<_>>()?;
        let mut checks: Vec<Digest> = checks.iter().map(Check::digest).collect::<Result<_>>()?;
        let (working_files, interactor) = mode.parts(&mut checks);
        // A share of the points carries over to other points. A score that a checker names outright does not.
        let outright = self.checkers().chain(self.interactor()).any(Judge::names_scores);
        let encodings = [input, answer].map(|Data { path: _, content, size: _, hash: _ }| match content {
            Content::Encoded(encoding) => Some(*encoding),
            // The hash is of what is read.
            Content::Text | Content::Bytes => None,
        });
        Ok(Fingerprint::default()
            .with(Part::Input, input.hash)
            .with(
                Part::Answer,
                self.value().map_or(answer.hash, |value| Some(Digest::of_value(&(answer.hash, value.hash)))),
            )
            .with(Part::Setup, Digest::of_value(&(arguments, files, working_files[0], encodings[0])))
            .with(Part::Checks, Digest::of_value(&(checks, interactor, working_files[1], encodings[1])))
            .with(Part::Worth, Digest::of_value(&(worth.points.0 > 0.0, outright.then_some(worth.points)))))
    }
}

impl Check<'_> {
    fn digest(&self) -> Result<Digest> {
        Ok(match self {
            Self::Output(rules) => Digest::of_value(&("output", rules)),
            Self::Status(wanted) => Digest::of_value(&("status", wanted)),
            Self::Stderr(text) => Digest::of_value(&("stderr", text)),
            Self::File(NamedFile { name, path }, content, rules) => {
                Digest::of_value(&("file", name.as_os_str(), text::hash_of(path, *content)?, content, rules))
            }
            Self::Checker(judge) => judge.digest(),
        })
    }
}

impl Judge<'_> {
    fn digest(&self) -> Digest {
        // The feedback comes about only while a test is judged.
        let Self { build, protocol, arguments, time, memory, feedback: _ } = self;
        Digest::of_value(&(build.source_hash, protocol, arguments, time, memory))
    }

    fn names_scores(&self) -> bool {
        matches!(
            self.protocol,
            Protocol::Kattis(ScoreFiles::Bounded | ScoreFiles::Unbounded) | Protocol::Testlib(PointScale::Absolute)
        )
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;
    use std::num::NonZeroUsize;

    use super::*;
    use crate::model::{
        Cause, Millis, Parts, Pattern, Points, Prompts, Selection, Size, Spacing, SuiteTest, WantedStatus, Whitespace,
        Worth,
    };
    use crate::toolchain::Runnable;

    #[test]
    fn every_field_of_a_test_is_in_its_fingerprint_under_the_right_cause() {
        let (hash, other) = (Some(Digest::of(b"one")), Digest::of(b"other"));
        let (program, tool) = (Runnable::command("program"), Runnable::command("tool"));
        let changed = |change: fn(&mut Runnable, Digest)| {
            let mut build = program.clone();
            change(&mut build, other);
            build
        };
        let source = changed(|build, hash| build.source_hash = hash);
        let provided = changed(|build, hash| build.provided_hash = Some(hash));
        let toolchain = changed(|build, hash| build.toolchain_hash = hash);
        let outside = changed(|build, hash| build.outside_hash = hash);
        let rebuilt = changed(|build, hash| build.identity = hash);

        let folder = tempfile::tempdir().unwrap();
        let file = |name: &str, content: &str| {
            std::fs::write(folder.path().join(content), content).unwrap();
            [NamedFile { name: name.into(), path: folder.path().join(content) }]
        };
        let (files, renamed, rewritten) = (file("a", "1"), file("b", "1"), file("a", "2"));
        let (name, words) = ("1".into(), ["word".to_owned()]);
        let [nothing, worth, more] = [0.0, 1.0, 2.0].map(|points| Worth { points: Points(points), ..Worth::default() });
        let (tokens, lines) = (Comparison::default(), Comparison::spaced(Spacing::Lines));
        let selecting = |extract: Option<&str>, parts, whitespace| Comparison {
            selection: Selection { extract: extract.map(|text| Pattern::new(text).unwrap()), parts, whitespace },
            ..Comparison::default()
        };
        let selections = [
            selecting(Some("a"), Parts::All, Whitespace::Separates),
            selecting(Some("b"), Parts::All, Whitespace::Separates),
            selecting(None, Parts::Numbers, Whitespace::Separates),
            selecting(None, Parts::All, Whitespace::Ignored),
        ];
        let (streams, test) = (WorkingFiles::default(), SuiteTest::unknown(0, crate::model::Framework::Pytest, false));
        let reads = WorkingFiles { input: Some("f".into()), output: None };
        let writes = WorkingFiles { input: None, output: Some("f".into()) };
        let protocol = Protocol::Kattis(ScoreFiles::Bounded);
        let judge =
            Judge { build: &tool, protocol, arguments: Vec::new(), time: Millis(1.0), memory: Size(1), feedback: &[] };
        let named = AnswerNames { names: words.to_vec(), is_only_case: false };
        let data = Data { hash, ..Data::empty() };
        let base = TestSpec {
            build: &program,
            limits: RunLimits { time: Millis(1.0), memory: Size(1), output: None, processes: None },
            case: CaseSpec {
                name: &name,
                run: Run { mode: Mode::Batch(&streams), arguments: &[], input: data, files: &files },
                answer: data,
                checks: vec![Check::Output(&tokens), Check::Checker(judge.clone())],
                worth: &worth,
            },
        };

        let dialogue = |prompts, after| Mode::Dialogue(Dialogue { prompts, after });
        let before = base.fingerprint().unwrap();
        let mut keys = HashSet::from([before.key()]);
        macro_rules! changes {
            ($($cause:ident: $spec:ident.$($field:ident).+ $([$index:literal])? = $value:expr;)*) => {$(
                let mut $spec = base.clone();
                $spec.$($field).+ $([$index])? = $value;
                let after = $spec.fingerprint().unwrap();
                let change = stringify!($($field).+ = $value);
                assert!(keys.insert(after.key()), "{change}");
                assert_eq!(before.differences(&after)[0].cause(), Cause::$cause, "{change}");
            )*};
        }
        changes! {
                    Program: spec.build = &source;
                    Provided: spec.build = &provided;
            Toolchain: spec.build = &toolchain;
                    Dependencies: spec.build = &outside;
                    Toolchain: spec.build = &rebuilt;
                    Limits: spec.limits.time = Millis(2.0);
                    Limits: spec.limits.memory = Size(2);
                    Limits: spec.limits.output = Some(Size(2));
                    Limits: spec.limits.processes = Some(2);
                    Input: spec.case.run.mode = Mode::Batch(&reads);
                    Checking: spec.case.run.mode = Mode::Batch(&writes);
                    Checking: spec.case.run.mode = Mode::Interactive(judge.clone());
                    Input: spec.case.run.arguments = &words;
                    Input: spec.case.run.input.hash = Some(other);
                    Input: spec.case.run.input.content = Content::Encoded(encoding_rs::GBK);
                    Input: spec.case.run.files = &renamed;
                    Input: spec.case.run.files = &rewritten;
                    Answer: spec.case.answer.hash = Some(other);
                    Answer: spec.case.run.mode = Mode::Call(&streams, Some(data));
                    Checking: spec.case.answer.content = Content::Encoded(encoding_rs::GBK);
                    Checking: spec.case.checks[0] = Check::Output(&lines);
            Checking: spec.case.checks[0] = Check::Output(&selections[0]);
            Checking: spec.case.checks[0] = Check::Output(&selections[1]);
            Checking: spec.case.checks[0] = Check::Output(&selections[2]);
            Checking: spec.case.checks[0] = Check::Output(&selections[3]);
                    Checking: spec.case.checks[1] = Check::Checker(Judge { build: &source, ..judge.clone() });
                    Checking: spec.case.checks[1] = Check::Checker(Judge { protocol: Protocol::Cms, ..judge.clone() });
                    Checking: spec.case.checks[1] = Check::Checker(Judge { arguments: vec![&words[0]], ..judge.clone() });
                    Checking: spec.case.checks[1] = Check::Checker(Judge { time: Millis(2.0), ..judge.clone() });
                    Checking: spec.case.checks[1] = Check::Checker(Judge { memory: Size(2), ..judge.clone() });
                    Checking: spec.case.run.mode = Mode::Test(&test);
        Checking: spec.case.checks[0] = Check::Status(WantedStatus::Any);
        Checking: spec.case.checks[0] = Check::Status(WantedStatus::Failure(1));
        Checking: spec.case.checks[0] = Check::Stderr("one");
        Checking: spec.case.checks[0] = Check::Stderr("other");
        Checking: spec.case.checks[0] = Check::File(&files[0], Content::Text, &tokens);
        Checking: spec.case.checks[0] = Check::File(&files[0], Content::Text, &lines);
        Checking: spec.case.checks[0] = Check::File(&renamed[0], Content::Text, &tokens);
        Checking: spec.case.checks[0] = Check::File(&rewritten[0], Content::Text, &tokens);
        Checking: spec.case.run.mode = Mode::Passes(NonZeroUsize::MAX, Box::new(Mode::Batch(&streams)));
            Checking: spec.case.run.mode = Mode::Answers(&named, &streams);
        Checking: spec.case.run.mode = dialogue(Prompts::Ignored, AfterInput::Ends);
        Checking: spec.case.run.mode = dialogue(Prompts::Compared, AfterInput::Ends);
        Checking: spec.case.run.mode = dialogue(Prompts::Ignored, AfterInput::AsksAgain);
        Scoring: spec.case.worth = &nothing;
                    Scoring: spec.case.worth = &more;
                }
    }
}
