//! The output is a file that was handed in, and nothing is run.

use std::io;
use std::path::Path;

use super::batch;
use crate::files::text;
use crate::judge::checks::{self, Sink};
use crate::judge::execute::Detail;
use crate::judge::result::{Judged, Trial};
use crate::judge::spec::TestSpec;
use crate::judge::worker::Worker;
use crate::model::{AnswerNames, Content, Error, IoContext, NamedFile, ProgramKind, Result, Verdict};
use crate::sandbox::Outcome;

pub fn run(
    worker: &mut Worker,
    spec: &TestSpec<'_>,
    names: &AnswerNames,
    sink: &mut Sink<'_>,
    detail: Detail,
) -> Result<Judged> {
    // The problem's author may have made the answers with a program.
    if spec.build.kind != ProgramKind::Answers {
        return batch::run(worker, spec, sink, detail);
    }
    let (files, most) = (names.among(&spec.build.files), spec.bounds().output);
    let Some((NamedFile { name, path }, others)) = files.split_first() else {
        let outcome = Outcome::of_output(io::empty(), most).cannot("read it", Path::new("the output"))?;
        let mut trial = Trial::of_ending(spec, &outcome)?;
        trial.fail(Verdict::Wa, format!("there is no answer for it; hand it in as {}", names.names[0]));
        return Ok(trial.finish(&outcome, detail));
    };
    for other in others {
        if text::hash_of(&other.path, Content::Text)? != text::hash_of(path, Content::Text)? {
            return Err(Error::new(format!(
                "{} and {} could both be the answer",
                name.display(),
                other.name.display()
            ))
            .fix("remove one"));
        }
    }
    let outcome = Outcome::of_output(text::open(path, Content::Text)?, most).cannot("read it", path)?;
    let mut trial = Trial::of_ending(spec, &outcome)?;
    if trial.passes() {
        let output = sink.take(&mut worker.comparator, &spec.case, &mut text::open(path, Content::Text)?)?;
        checks::make(worker, &mut trial, &outcome, output)?;
    }
    Ok(trial.finish(&outcome, detail))
}
