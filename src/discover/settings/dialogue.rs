//! `dialogue`, `prompts` and `waits`, and what they cannot go with.

use super::cases::Layers;
use crate::files::paths;
use crate::model::{Error, Exchange, Particulars, Problem, Prompts, Result, WantedStatus};

impl Layers<'_> {
    /// Comes after all else that says how a program is run.
    pub(super) fn apply_dialogue(self, problem: &mut Problem) -> Result<()> {
        let any_case = |has: fn(&Particulars) -> bool| problem.cases.iter().any(|case| has(case.particulars()));
        let Some((layer, true)) = self.iter().rev().find_map(|layer| Some((layer, layer.dialogue?))) else {
            let keys = [("prompts", self.own.compare.prompts == Some(true)), ("waits", any_case(|own| own.waits))];
            return keys.into_iter().find(|(_, is_set)| *is_set).map_or(Ok(()), |(key, _)| {
                Err(Error::at(&problem.origin.folder, format!("`{key}` is for dialogues")).fix("add `dialogue = true`"))
            });
        };
        let rivals = [
            ("`dialogue` cannot go with `call`", self.iter().rev().find_map(|layer| layer.call) == Some(true)),
            ("`dialogue` cannot go with `interactor`", problem.interactor().is_some()),
            ("`dialogue` cannot go with `input_file`", problem.working_files().input.is_some()),
            ("`dialogue` cannot go with `output_file`", problem.working_files().output.is_some()),
            ("`dialogue` cannot go with `binary`", self.iter().rev().find_map(|layer| layer.binary) == Some(true)),
            ("`dialogue` cannot go with several passes", problem.tools.passes.get() > 1),
            ("`dialogue` cannot go with handed-in answers", any_case(|own| !own.answer_names.names.is_empty())),
            (
                "`dialogue` cannot go with `stderr = \"\"`, as some languages write their prompts there",
                any_case(|own| own.stderr.as_deref() == Some("")),
            ),
            (
                "`waits` cannot go with a `status` other than 0, as the program does not end",
                any_case(|own| own.waits && matches!(own.status, WantedStatus::Failure(_))),
            ),
        ];
        if let Some((cause, _)) = rivals.into_iter().find(|(_, is_set)| *is_set) {
            return Err(Error::at(&problem.origin.folder, cause).fix("remove one of them"));
        }
        let is_compared = self.iter().rev().find_map(|layer| layer.compare.prompts) == Some(true);
        problem.exchange = Exchange::Dialogue(if is_compared { Prompts::Compared } else { Prompts::Ignored });
        problem.origin.settings.insert("dialogue", paths::file_name(layer.file.path()));
        Ok(())
    }
}
