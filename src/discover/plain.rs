//! Our own layout and plain folders: inputs and answers, paired by name.

use std::io::Read;
use std::path::{Path, PathBuf};

use super::layout::Site;
use super::naming::{self, Side};
use super::scoring;
use crate::files::{paths, settings, text};
use crate::model::{Case, Content, Error, IoContext, Problem, Result, listed};

pub fn load(site: &mut Site<'_>, problem: &mut Problem) -> Result<()> {
    settings::refuse_misnamed(&site.folder.join("problem.toml"), &site.files)?;
    let named =
        |path: PathBuf| naming::classify(paths::below(&path, site.folder)).map(|(side, name)| (name, side, path));
    let mut files: Vec<(String, Side, PathBuf)> =
        std::mem::take(&mut site.files).into_iter().filter_map(named).collect();
    let folded = |name: &str| name.bytes().map(|byte| byte.to_ascii_lowercase()).collect::<Vec<_>>();
    files.sort_by_cached_key(|(name, side, _)| (folded(name), *side));

    let mut orphans = Vec::new();
    for alike in files.chunk_by(|a, b| a.0.eq_ignore_ascii_case(&b.0)) {
        let (inputs, answers) = alike.split_at(alike.partition_point(|(_, side, _)| *side == Side::Input));
        for (index, (name, _, input)) in inputs.iter().enumerate() {
            if let Some((_, _, twin)) = inputs[..index].iter().find(|(other, ..)| other == name) {
                return Err(Error::at(input, format!("is a second input for the case of {}", twin.display()))
                    .fix("rename or remove one"));
            }
            // Letter case counts only where it is all that tells two inputs apart.
            let own: Vec<&Path> = answers
                .iter()
                .filter(|(other, ..)| inputs.len() == 1 || other == name)
                .map(|(.., path)| path.as_path())
                .collect();
            let answer = one_answer(&own, site.warnings)?;
            problem.cases.push(Case {
                name: name.clone(),
                input: input.clone(),
                answer,
                public: is_sample(name),
                ..Case::default()
            });
        }
        if inputs.is_empty() {
            orphans.extend(
                answers.iter().map(|(.., path)| path).filter(|path| !path.ends_with("a.out")).map(paths::readable),
            );
        }
    }
    if !orphans.is_empty() {
        site.warnings.push(format!("{}: an answer with no input, and so not used", listed(orphans, 5)));
    }
    problem.cases.sort_by(|a, b| paths::natural_order(&a.name, &b.name));
    scoring::share_equally(problem);
    Ok(())
}

/// Whether a case's name starts with `sample` or `example`, past any folder that all cases are in.
pub fn is_sample(name: &str) -> bool {
    let starts = |part: &str, word: &str| part.get(..word.len()).is_some_and(|start| start.eq_ignore_ascii_case(word));
    let mut parts = name.split('/').skip_while(|part| ["test", "tests", "data"].contains(part));
    parts.next().is_some_and(|part| starts(part, "sample") || starts(part, "example"))
}

fn one_answer(answers: &[&Path], warnings: &mut Vec<String>) -> Result<Option<PathBuf>> {
    let Some((&first, others)) = answers.split_first() else { return Ok(None) };
    let hash = |path: &Path| -> Result<blake3::Hash> {
        let reader: Box<dyn Read> = text::open(path, Content::Text)?;
        Ok(blake3::Hasher::new().update_reader(reader).cannot("read it", path)?.finalize())
    };
    for other in others {
        if hash(first)? != hash(other)? {
            let cause = format!("differs from {}, which answers the same input", other.display());
            return Err(Error::at(first, cause).fix("remove the wrong one"));
        }
        warnings.push(format!("{} and {} are two answers to one input; they agree", first.display(), other.display()));
    }
    Ok(Some(first.to_owned()))
}
