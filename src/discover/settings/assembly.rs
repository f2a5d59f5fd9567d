//! The settings that say how a solution is built and started.

use std::path::{Path, PathBuf};

use super::cases::Layers;
use crate::discover::{globs::globs, tree};
use crate::files::{paths, text};
use crate::model::{Driver, Error, Framework, Inputs, Problem, ProgramKind, Result};
use crate::value::Script;

/// So many of the smallest inputs tell how a problem's calls are written.
const INPUTS_TRIED: usize = 20;

fn inputs_of(problem: &Problem) -> Inputs {
    let mut inputs = Vec::from_iter(problem.cases.iter().filter(|case| case.suite().is_none()).map(|case| &case.input));
    inputs.sort_by_cached_key(|input| input.metadata().map_or(0, |file| file.len()));
    let is_literal = |input: &&PathBuf| text::read(input).map_or(true, |text| text.parse::<Script>().is_ok());
    if inputs.iter().take(INPUTS_TRIED).any(is_literal) { Inputs::Literal } else { Inputs::Code }
}

impl Layers<'_> {
    pub fn apply_assembly(self, problem: &mut Problem) -> Result<()> {
        self.apply_provided(problem)?;
        self.apply_project(problem)?;
        self.apply_dialogue(problem)?;
        let calls = self.iter().rev().find_map(|layer| Some((layer, layer.call?))).filter(|(_, call)| *call);
        let setup = self.iter().rfind(|layer| layer.setup.is_some());
        match (calls, setup) {
            (Some((layer, _)), _) if problem.interactor().is_some() || problem.working_files().input.is_some() => {
                let cause = "`call` takes each input as code, so it cannot go with `interactor` or `input_file`";
                return Err(Error::at(layer.file.path(), cause).fix("remove one of them"));
            }
            (Some((layer, _)), _) if problem.assembly.project.is_some() => {
                let cause = "`call` loads the submission itself, so it cannot go with `build` or `run`";
                return Err(Error::at(layer.file.path(), cause).fix("remove one of them"));
            }
            (Some(_), _) => {
                let setup = setup.map(|layer| layer.path("setup", &layer.setup)).transpose()?.flatten();
                let inputs = inputs_of(problem);
                (problem.assembly.kind, problem.assembly.driver) =
                    (ProgramKind::Library, Some(Driver::Calls { setup, inputs }));
            }
            (None, _) if problem.assembly.site.is_some() => {}
            (None, _) if let Some(case) = problem.cases.iter().find(|case| case.particulars().returns.is_some()) => {
                let cause = format!("case {} has `returns`, which is for calls", case.name);
                return Err(Error::at(self.own.file.path(), cause).fix("add `call = true`, or use `output`"));
            }
            (None, Some(layer)) if std::ptr::eq(layer, self.own) => {
                return Err(
                    Error::at(layer.file.path(), "`setup` is for calls").fix("add `call = true`, or use `provide`")
                );
            }
            (None, _) => {}
        }
        problem.assembly.suite_files =
            problem.suites.iter().flat_map(|suite| &suite.files).map(|file| file.name.clone()).collect();
        problem.assembly.is_of_tests = problem.cases.iter().all(|case| problem.takes_tests(case));
        if problem.assembly.is_of_tests && problem.assembly.submit.is_empty() {
            problem.assembly.submit = problem.suites.iter().flat_map(|suite| suite.submitted.clone()).collect();
        }
        if problem.cases.iter().all(|case| case.suite().is_some()) {
            problem.assembly.kind = ProgramKind::Library;
            // A suite's own build makes a project of the submission.
            let mut builds = problem.suites.iter().filter_map(|suite| match &suite.framework {
                Framework::Command { build, .. } => build.clone(),
                _ => None,
            });
            if let Some(build) = builds.next().filter(|_| builds.count() + 1 == problem.suites.len()) {
                problem.assembly.project.get_or_insert_default().build.get_or_insert(build);
            }
        }
        Ok(())
    }

    fn apply_provided(self, problem: &mut Problem) -> Result<()> {
        if let Some(layer) = self.iter().rfind(|layer| layer.provide.is_some()) {
            let values: Vec<PathBuf> = layer.provided_paths().collect();
            problem.assembly.provided =
                layer.file.placed("provide", &values).map_err(|error| error.within(layer.file.path().display()))?;
            problem.origin.settings.insert("provide", paths::file_name(layer.file.path()));
        }
        if let Some((layer, libraries)) = self.iter().rev().find_map(|layer| Some((layer, layer.libraries.as_ref()?))) {
            let found =
                libraries.0.iter().map(|path| Ok(paths::absolute(&layer.file.existing("libraries", Path::new(path))?)));
            problem.assembly.libraries =
                found.collect::<Result<_>>().map_err(|error| error.within(layer.file.path().display()))?;
            problem.origin.settings.insert("libraries", paths::file_name(layer.file.path()));
        }
        if let Some((layer, submit)) = self.iter().rev().find_map(|layer| Some((layer, layer.submit.as_ref()?))) {
            globs(&submit.0).map_err(|error| {
                error.fix("write one such as \"*.c\"").within(format!("{}: `submit`", layer.file.path().display()))
            })?;
            let is_provided = |glob: &String| problem.assembly.provided.iter().any(|file| file.name == Path::new(glob));
            if let Some(both) = submit.0.iter().find(|glob| is_provided(glob)) {
                let cause = format!("{both} is in both `submit` and `provide`, so the student's would never be used");
                return Err(Error::at(layer.file.path(), cause).fix("remove it from one of them"));
            }
            problem.assembly.submit.clone_from(&submit.0);
            problem.origin.settings.insert("submit", paths::file_name(layer.file.path()));
        }
        Ok(())
    }

    fn apply_project(self, problem: &mut Problem) -> Result<()> {
        let mut project = problem.assembly.project.take().unwrap_or_default();
        for layer in self.iter() {
            for (key, given, command) in
                [("build", &layer.build, &mut project.build), ("run", &layer.run, &mut project.run)]
            {
                let Some(given) = given else { continue };
                if given.0.first().is_none_or(|tool| tool.is_empty() || (tool.contains(' ') && !tool.contains('/'))) {
                    return Err(Error::at(layer.file.path(), format!("`{key}` does not start with the name of a program"))
                    .fix("give one text for each word, as in [\"make\", \"all\"] or [\"sh\", \"-c\", \"cmake . && make\"]"));
                }
                if given.0.iter().any(|word| ["&&", "||", "|", ";"].contains(&word.as_str())) {
                    return Err(Error::at(layer.file.path(), format!("`{key}` is one command, and no shell reads it"))
                        .fix("start one, as in [\"sh\", \"-c\", \"cmake . && make\"]"));
                }
                *command = Some(given.0.clone());
                problem.origin.settings.insert(key, paths::file_name(layer.file.path()));
            }
        }
        if self.own.build.is_some() && self.own.language.values().any(|row| row.flags.is_some()) {
            return Err(Error::at(
                self.own.file.path(),
                "`flags` are for the language's own build, which `build` replaces",
            )
            .fix("put them in `build`, as in [\"make\", \"CFLAGS=-Wall\"]"));
        }
        problem.assembly.project = (project.build.is_some() || project.run.is_some()).then_some(project);
        let folder = paths::absolute(&problem.origin.folder);
        let own = [folder.clone()].into_iter().chain(tree::reference_for(&problem.origin.folder, &problem.name));
        let with_the_others = |own: PathBuf| {
            own.parent().filter(|up| up.ends_with("cases") || up.ends_with("reference")).unwrap_or(&own).to_owned()
        };
        problem.assembly.private = own.map(|path| with_the_others(paths::absolute(&path))).collect();
        Ok(())
    }
}
