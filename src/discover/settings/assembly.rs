//! The settings that say how a solution is built and started.

use super::cases::Layers;
use crate::model::{Driver, Error, Problem, ProgramKind, Result};

impl Layers<'_> {
    pub fn apply_assembly(self, problem: &mut Problem) -> Result<()> {
        let calls = self.iter().rev().find_map(|layer| Some((layer, layer.call?))).filter(|(_, call)| *call);
        let setup = self.iter().rfind(|layer| layer.setup.is_some());
        match (calls, setup) {
            (Some((layer, _)), _) if problem.interactor().is_some() || problem.working_files().input.is_some() => {
                let cause = "`call` takes each input as code, so it cannot go with `interactor` or `input_file`";
                return Err(Error::at(layer.file.path(), cause).fix("remove one of them"));
            }
            (Some(_), _) => {
                let setup = setup.map(|layer| layer.path("setup", &layer.setup)).transpose()?.flatten();
                (problem.assembly.kind, problem.assembly.driver) =
                    (ProgramKind::Library, Some(Driver::Calls { setup }));
            }
            (None, Some(layer)) if std::ptr::eq(layer, self.own) => {
                return Err(
                    Error::at(layer.file.path(), "`setup` is for calls").fix("add `call = true`, or use `provide`")
                );
            }
            (None, _) => {}
        }
        if problem.cases.iter().all(|case| case.suite().is_some()) {
            problem.assembly.kind = ProgramKind::Library;
        }
        Ok(())
    }
}
