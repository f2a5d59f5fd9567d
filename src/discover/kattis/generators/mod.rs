//! BAPCtools' generators/generators.yaml: the cases that it lists and `data` does not hold.

mod command;
mod file;
mod listing;
mod origins;

use std::path::Path;

use self::file::Entry;
use self::listing::Listing;
use self::origins::Origins;
use super::cases::{Data, Sheet};
use super::package::{LISTING, Package};
use crate::files::archive::Unpacker;
use crate::files::settings::read_yaml;
use crate::model::{AnswerSource, Error, OriginKind, Problem, Result, listed};

/// What `data` holds is left as it is.
pub fn complete(package: &Package<'_>, data: &mut Data, unpacker: &Unpacker, warnings: &mut Vec<String>) -> Result<()> {
    let path = package.manifest.place(LISTING)?;
    if !path.is_file() {
        return Ok(());
    }
    let added = read_yaml(&path).and_then(|root: Entry| {
        let listing = Listing::of(&root).map_err(|error| error.within(path.display()))?;
        let origins = Origins { package, path: &path, generators: &root.generators, unpacker };
        Ok(add(&listing, &origins, data))
    });
    match added {
        Ok(remarks) => warnings.extend(remarks?.iter().map(|remark| format!("{}: {remark}", path.display()))),
        // The format leaves this file to each tool, and a package that was exported needs nothing of it.
        Err(error) if data.cases.keys().any(|name| name.starts_with("secret/")) => {
            warnings.push(format!("only the cases in data are judged, because of {}", error.one_line()));
        }
        Err(error) => return Err(error),
    }
    Ok(())
}

/// Returns what is worth a warning.
fn add(listing: &Listing<'_>, origins: &Origins<'_>, data: &mut Data) -> Result<Vec<String>> {
    let Origins { package, path, .. } = *origins;
    let mut remarks = listing.warnings.clone();
    let unlisted = listed(data.cases.keys().filter(|name| !listing.cases.contains_key(*name)), 3);
    if !unlisted.is_empty() {
        remarks.push(format!("it does not list {unlisted}, which data holds; they are judged too"));
    }
    for (folder, group) in &listing.groups {
        let Some((file, keys)) = group.group_settings.as_ref().filter(|(_, keys)| keys.text() != Some("")) else {
            continue;
        };
        if !data.sheets.contains_key(folder) {
            package.check_sheet_name(file).map_err(|error| error.within(path.display()))?;
            data.sheets.insert(folder.clone(), Sheet::within(package, path, keys)?);
        }
    }
    let is_stored = |data: &Data, name: &str| data.cases.get(name).is_some_and(|parts| parts.answer.is_some());
    // Originals come first, so that an included case is the same whether its original is stored or made.
    let (originals, included): (Vec<_>, Vec<_>) =
        listing.cases.iter().partition(|(name, case)| **name == case.original);
    let mut outdated = Vec::new();
    for (name, case) in originals {
        if !is_stored(data, name) {
            let parts =
                origins.parts(case).map_err(|error: Error| error.within(format!("{}: {name}", path.display())))?;
            data.cases.extend(parts.map(|parts| (name.clone(), parts)));
        } else if differs(Some(&data.cases[name].input), &case.entry.input)
            || differs(data.cases[name].answer.as_deref(), &case.entry.answer)
        {
            outdated.push(name);
        }
    }
    for (name, case) in included {
        if let Some(parts) = data.cases.get(&case.original).filter(|_| !is_stored(data, name)) {
            data.cases.insert(name.clone(), parts.clone());
        }
    }
    if !outdated.is_empty() {
        let cause = format!("data holds another input or answer for {}", listed(outdated, 3));
        return Err(Error::at(path, cause).fix("remove those files from data, or correct this file"));
    }
    Ok(remarks)
}

fn differs(stored: Option<&Path>, listed: &Option<String>) -> bool {
    let texts = listed.as_ref().and_then(|listed| Some((listed, crate::files::text::read(stored?).ok()?)));
    texts.is_some_and(|(listed, stored)| !stored.trim_end().lines().eq(listed.trim_end().lines()))
}

/// A `solution` that is an example is built as that is declared. The first correct one becomes the reference, so that
/// one run gives both its answer and its time.
pub fn match_solutions(problem: &mut Problem) {
    for case in problem.cases.iter_mut().filter(|case| case.answer.is_none()) {
        problem.origin.kind = OriginKind::AnsweredByReference;
        let source = &mut case.particulars_mut().answer_source;
        let AnswerSource::Program(program) = source else { continue };
        let Some(solver) = problem.solvers.iter().find(|solver| solver.program.path == program.path) else { continue };
        **program = solver.program.clone();
        if solver.expectation.is_correct()
            && *problem.reference.get_or_insert_with(|| solver.program.clone()) == solver.program
        {
            *source = AnswerSource::Reference;
        }
    }
}
