//! The fingerprint of a test. Every struct is taken apart in full, so a new field does not compile until it is in here.

use std::path::Path;

use super::spec::{CaseSpec, Check, Data, Judge, Mode, Run, TestSpec};
use crate::files::text;
use crate::model::{
    Content, Digest, Fingerprint, NamedFile, Part, PointScale, Protocol, Result, ScoreFiles, WorkingFiles,
};

impl TestSpec<'_> {
    pub fn fingerprint(&self) -> Result<Fingerprint> {
        let Self { build, limits, case } = self;
        let judges: Vec<Digest> = case.checkers().chain(case.interactor()).map(|judge| judge.build.identity).collect();
        Ok(case
            .fingerprint()?
            .with(Part::Source, build.source_hash)
            .with(Part::Provided, Digest::of_value(&build.provided_hash))
            .with(Part::Toolchain, build.toolchain_hash)
            .with(Part::Outside, build.outside_hash)
            .with(Part::Builds, Digest::of_value(&(build.identity, judges)))
            .with(Part::Limits, Digest::of_value(limits)))
    }
}

impl CaseSpec<'_> {
    /// The same on every machine. A case keeps its results under another name.
    pub fn fingerprint(&self) -> Result<Fingerprint> {
        let Self { name: _, run: Run { mode, arguments, input, files, passes, answer_names }, answer, checks, worth } =
            self;
        let placed = |NamedFile { name, path }: &NamedFile| {
            Ok((name.clone().into_os_string(), text::hash_of(path, Content::Bytes)?))
        };
        let files: Vec<_> = files.iter().map(placed).collect::<Result<_>>()?;
        let (working_files, interactor) = match mode {
            Mode::Batch(WorkingFiles { input, output }) => {
                ([input, output].map(|name| name.as_deref().map(Path::as_os_str)), None)
            }
            Mode::Interactive(judge) => ([None, None], Some(judge.digest())),
            Mode::Test(test) => ([None, None], Some(Digest::of_value(test))),
        };
        let mut checks: Vec<Digest> = checks.iter().map(Check::digest).collect::<Result<_>>()?;
        // Stored results hold this part, so it stays as it was for a case that has neither.
        if passes.get() > 1 || !answer_names.names.is_empty() {
            checks.push(Digest::of_value(&(passes, answer_names)));
        }
        // A share of the points carries over to other points. A score that a checker names outright does not.
        let outright = self.checkers().chain(self.interactor()).any(Judge::names_scores);
        let encodings = [input, answer].map(|Data { path: _, content, size: _, hash: _ }| match content {
            Content::Encoded(encoding) => Some(*encoding),
            // The hash is of what is read.
            Content::Text | Content::Bytes => None,
        });
        Ok(Fingerprint::default()
            .with(Part::Input, input.hash)
            .with(Part::Answer, answer.hash)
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
            Self::Report(test) => Digest::of_value(&("report", test)),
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
        AnswerNames, Cause, Comparison, Millis, Parts, Pattern, Points, RunLimits, Selection, Size, Spacing, TestName,
        WantedStatus, Whitespace, Worth,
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
        let (streams, test) = (WorkingFiles::default(), TestName::default());
        let reads = WorkingFiles { input: Some("f".into()), output: None };
        let writes = WorkingFiles { input: None, output: Some("f".into()) };
        let protocol = Protocol::Kattis(ScoreFiles::Bounded);
        let judge =
            Judge { build: &tool, protocol, arguments: Vec::new(), time: Millis(1.0), memory: Size(1), feedback: &[] };
        let (unnamed, named) = (AnswerNames::default(), AnswerNames { names: words.to_vec(), is_only_case: false });
        let data = Data { hash, ..Data::empty() };
        let base = TestSpec {
            build: &program,
            limits: RunLimits { time: Millis(1.0), memory: Size(1), output: None, processes: None },
            case: CaseSpec {
                name: &name,
                run: Run {
                    mode: Mode::Batch(&streams),
                    arguments: &[],
                    input: data,
                    files: &files,
                    passes: NonZeroUsize::MIN,
                    answer_names: &unnamed,
                },
                answer: data,
                checks: vec![Check::Output(&tokens), Check::Checker(judge.clone())],
                worth: &worth,
            },
        };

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
        Checking: spec.case.checks[0] = Check::Report(&test);
        Checking: spec.case.checks[0] = Check::Status(WantedStatus::Any);
        Checking: spec.case.checks[0] = Check::Status(WantedStatus::Failure(1));
        Checking: spec.case.checks[0] = Check::Stderr("one");
        Checking: spec.case.checks[0] = Check::Stderr("other");
        Checking: spec.case.checks[0] = Check::File(&files[0], Content::Text, &tokens);
        Checking: spec.case.checks[0] = Check::File(&files[0], Content::Text, &lines);
        Checking: spec.case.checks[0] = Check::File(&renamed[0], Content::Text, &tokens);
        Checking: spec.case.checks[0] = Check::File(&rewritten[0], Content::Text, &tokens);
        Checking: spec.case.run.passes = NonZeroUsize::MAX;
        Checking: spec.case.run.answer_names = &named;
        Scoring: spec.case.worth = &nothing;
                    Scoring: spec.case.worth = &more;
                }
    }
}
