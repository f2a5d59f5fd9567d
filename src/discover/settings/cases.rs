//! The settings that need the cases: points, groups, and which cases are public.

use std::path::Path;

use globset::{Glob, GlobSet, GlobSetBuilder};

use super::{Overrides, Settings};
use crate::discover::scoring;
use crate::files::paths;
use crate::model::{Error, Points, Problem, Result};

/// Matches a name, or any folder above it.
pub fn globs(patterns: &[String]) -> Result<GlobSet> {
    let mut set = GlobSetBuilder::new();
    for pattern in patterns {
        let bare = pattern.trim_end_matches('/');
        for glob in [bare.to_owned(), format!("{bare}/**"), globset::escape(bare)] {
            set.add(
                Glob::new(&glob).map_err(|error| Error::new(format!("`{pattern}` is not a glob: {}", error.kind())))?,
            );
        }
    }
    set.build().map_err(Error::new)
}

/// Applies the points, the groups and which cases are public.
pub fn arrange_cases(problem: &mut Problem, defaults: &Settings, own: &Settings, overrides: &Overrides) -> Result<()> {
    // A package that states its scoring outranks the defaults.
    let layers: Vec<&Settings> = [Some(own), (!problem.origin.settings.contains_key("points")).then_some(defaults)]
        .into_iter()
        .flatten()
        .collect();
    if let Some((layer, groups)) =
        layers.iter().find_map(|layer| Some((layer, layer.group.as_ref().filter(|groups| !groups.is_empty())?)))
    {
        let total = own.points.or(layer.points).map(|amount| Points(amount.get()));
        scoring::declare(problem, groups, total).map_err(|error| error.within(layer.file.display()))?;
        problem.origin.settings.insert("points", paths::file_name(&layer.file));
    } else if let Some((layer, points)) = layers.iter().find_map(|layer| Some((layer, layer.points?))) {
        scoring::rescale(problem, Points(points.get()));
        problem.origin.settings.insert("points", paths::file_name(&layer.file));
    }

    let flags = Some((&overrides.public, "the command line".to_owned())).filter(|(patterns, _)| !patterns.is_empty());
    let files =
        [own, defaults].into_iter().find_map(|layer| Some((&layer.public.as_ref()?.0, paths::readable(&layer.file))));
    if let Some((patterns, origin)) = flags.or(files) {
        let public = globs(patterns).map_err(|error| error.within(&origin))?;
        problem.cases.iter_mut().for_each(|case| case.public = public.is_match(case.name.as_str()));
        problem.origin.settings.insert("public", paths::file_name(Path::new(&origin)));
    }
    Ok(())
}
