//! Puts many edits into one build, each behind a switch, so that trying one costs a run and no compiler.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use super::budget::Budget;
use super::document::Document;
use super::edit::{Edit, Splice, clash, tokens};
use super::sites::{Host, Site, sites_of};
use super::subject::Subject;
use super::switches::Writer;
use crate::files::text::pattern;
use crate::model::{BuildError, Result};
use crate::sandbox::Runner;
use crate::toolchain::TrialBuild;

/// Each build drops the edits that the compiler complains of.
const MOST_BUILDS: usize = 6;

/// An edit, with each of its sites and the text that it gives that.
type Placed = (Vec<(Site, String)>, Edit);

pub struct Switchboard {
    pub build: TrialBuild,
    pub variants: Vec<Variant>,
    /// What parts the codes of variants that run together.
    pub between: &'static str,
}

pub struct Variant {
    pub edit: Edit,
    /// How the driver is told of it.
    pub code: String,
    /// The driver's numbers for the places that it changes.
    pub places: Vec<u32>,
    claims: Vec<Range<usize>>,
}

impl Variant {
    pub fn goes_with(&self, other: &Self) -> bool {
        self.edit.file != other.edit.file
            || !self.claims.iter().any(|one| other.claims.iter().any(|other| clash(one, other)))
    }
}

/// A compiler tells of each of these only once, and a linker not at which line.
fn unknown_names(said: &str) -> BTreeSet<&str> {
    let unknown = pattern!(r"(\w+)['’] (?:undeclared|was not declared)|undefined reference to [`'‘](\w+)");
    unknown.captures_iter(said).filter_map(|found| Some(found.get(1).or(found.get(2))?.as_str())).collect()
}

/// Whether an edit has one of the names, where the source has no variable of that name and the edit declares none.
fn brings_in(names: &BTreeSet<&str>, edit: &Edit, sources: &[Document]) -> bool {
    let source = &sources[edit.file];
    let is_variable = |name: &str| source.variables.all.iter().any(|variable| variable.name == name);
    let is_type = |word: &str| word.starts_with(char::is_alphabetic) && !["return", "else", "do"].contains(&word);
    edit.splices.iter().filter(|_| !names.is_empty()).any(|splice| {
        let words = tokens(&splice.text);
        names
            .iter()
            .filter(|name| !is_variable(name))
            .any(|name| words.iter().position(|word| word == name).is_some_and(|at| at == 0 || !is_type(words[at - 1])))
    })
}

impl Switchboard {
    /// Nothing, if the program cannot be built so. `sources` are its files as they are edited so far.
    pub fn build(
        subject: &Subject<'_>,
        sources: &[Document],
        edits: Vec<Edit>,
        budget: &Budget,
        runner: &mut Runner,
    ) -> Result<Option<Self>> {
        let Some(switches) = subject.mending.switches() else { return Self::of_texts(subject, sources, edits, runner) };
        let mut placed =
            Vec::from_iter(edits.into_iter().filter_map(|edit| Some((sites_of(&sources[edit.file], &edit)?, edit))));
        for _ in 0..MOST_BUILDS {
            let mut sites: BTreeMap<&Site, Vec<(usize, &str)>> = BTreeMap::new();
            for (index, (site, text)) in
                placed.iter().enumerate().flat_map(|(index, (own, _))| own.iter().map(move |own| (index, own)))
            {
                sites.entry(site).or_default().push((index, text));
            }
            let written = Vec::from_iter(
                (0..sources.len()).map(|file| Writer::write(subject, &sources[file], file, &sites, switches)),
            );
            let Some(staging) = subject.with_driver(written.iter().map(|file| file.text.clone())) else {
                return Ok(None);
            };
            let costs = subject.mending.costs;
            let said = match subject.builder.build_for_trial(&staging, runner) {
                Ok(build) => {
                    budget.charge(costs.build + costs.edit * placed.len() as u64);
                    let mut codes = vec![(Vec::new(), Vec::new()); placed.len()];
                    for (place, choices) in (0..).zip(sites.values()) {
                        for (choice, (index, _)) in (1..).zip(choices) {
                            codes[*index].0.push(format!("{place} {choice}"));
                            codes[*index].1.push(place);
                        }
                    }
                    let variant = |((own, edit), (code, places)): (Placed, (Vec<String>, _))| Variant {
                        edit,
                        code: code.join(" "),
                        places,
                        claims: own.iter().map(|((_, start, end, _), _)| *start..*end).collect(),
                    };
                    return Ok(Some(Self {
                        build,
                        between: " ",
                        variants: placed.into_iter().zip(codes).map(variant).collect(),
                    }));
                }
                Err(BuildError::Compile(said)) => said,
                Err(error) => return Err(error.to_error()),
            };
            budget.charge((costs.build + costs.edit * placed.len() as u64) / 2);
            let errors = pattern!(
                r"(?m)^(?:\./)?([^:\n]+):(\d+)[:\d]*\s+(?:(?:fatal )?error|required from here|note: in expansion)"
            );
            let blamed = errors.captures_iter(&said).filter_map(|error| {
                let file = subject.files.iter().position(|file| file.name.as_os_str() == &error[1])?;
                written[file].blame(error[2].parse().ok()?)
            });
            let (mut blamed, count) = (BTreeSet::from_iter(blamed.flatten().copied()), placed.len());
            let unknown = unknown_names(&said);
            blamed.extend((0..count).filter(|&index| brings_in(&unknown, &placed[index].1, sources)));
            if count == 0 || budget.is_over(Budget::ALL) {
                break;
            }
            // An error that is at no edit comes from their number, or from a statement that they add.
            let is_kept = |index: usize, own: &[(Site, String)]| match blamed.is_empty() {
                true => index < count / 2 && own.iter().all(|((.., host), _)| *host != Host::Gap),
                false => !blamed.contains(&index),
            };
            placed = placed
                .into_iter()
                .enumerate()
                .filter(|(index, (own, _))| is_kept(*index, own))
                .map(|(_, kept)| kept)
                .collect();
        }
        Ok(None)
    }

    fn of_texts(
        subject: &Subject<'_>,
        sources: &[Document],
        edits: Vec<Edit>,
        runner: &mut Runner,
    ) -> Result<Option<Self>> {
        let Some(staging) = subject.with_driver(sources.iter().map(|source| source.tree.text.clone())) else {
            return Ok(None);
        };
        let build = subject.builder.build_for_trial(&staging, runner).map_err(|error| error.to_error())?;
        let variant = |edit: Edit| {
            let (tree, number) = (&sources[edit.file].tree, subject.files[edit.file].number);
            let changes = edit
                .splices
                .iter()
                .map(|Splice { span, text }| serde_json::json!([number, span.start, span.end, text]).to_string());
            let statement = tree.around(&(edit.anchor..(edit.anchor + 1).min(tree.text.len()))).statement();
            let line = tree.line_at(statement.map_or(edit.anchor, |statement| statement.span().start));
            let (code, claims) =
                (Vec::from_iter(changes).join(","), edit.splices.iter().map(|splice| splice.span.clone()).collect());
            Variant { code, places: vec![(number << 20 | line) as u32], claims, edit }
        };
        Ok(Some(Self { build, between: ",", variants: edits.into_iter().map(variant).collect() }))
    }
}
