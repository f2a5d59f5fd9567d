//! The settings that need the stored cases: further cases, suites, points, groups, and which cases are public.

use std::path::{Path, PathBuf};

use super::case_tables::{self, CaseTable};
use super::keys::{Overrides, Settings};
use crate::discover::globs::globs;
use crate::discover::{points, scoring};
use crate::files::archive::Unpacker;
use crate::files::paths;
use crate::model::{Case, Error, Points, Problem, Recipe, Result};

/// The problem's own settings, and the defaults below them.
#[derive(Clone, Copy)]
pub struct Layers<'a> {
    pub defaults: &'a Settings,
    pub own: &'a Settings,
}

impl<'a> Layers<'a> {
    /// The lowest first.
    pub fn iter(self) -> impl DoubleEndedIterator<Item = &'a Settings> + Clone {
        [self.defaults, self.own].into_iter()
    }

    /// Where the answers to declared cases may be stored, with no input beside them.
    pub fn answer_places(self, folder: &Path) -> Vec<PathBuf> {
        self.iter().flat_map(|layer| &layer.case).flat_map(|table| table.answer_places(folder)).collect()
    }

    pub fn arrange_cases(self, problem: &mut Problem, overrides: &Overrides, unpacker: &Unpacker) -> Result<()> {
        let (stored, states_scoring) = (problem.cases.len(), problem.origin.settings.contains_key("points"));
        self.declare_cases(problem, unpacker)?;
        if problem.cases.is_empty() && self.own.check.iter().any(|check| check.manual) {
            return self.leave_to_marks(problem);
        }
        let stands_in = problem.cases.is_empty() && overrides.brings_inputs;
        if let Some(generator) = problem.tools.generator.clone().filter(|_| stands_in) {
            let input = problem.origin.folder.join("generated.in");
            let mut case = Case { name: "generated".into(), input, public: true, ..Case::default() };
            let arguments = vec!["1".to_owned(); 2];
            case.particulars_mut().recipe = Some(Recipe { generator, arguments, ..Recipe::default() });
            problem.cases.push(case);
            scoring::share_equally(problem);
            return Ok(());
        }
        if problem.cases.is_empty() {
            let fix = "add inputs as NAME.in, with answers as NAME.out, or a [[case]] or a [[suite]] in problem.toml";
            return Err(Error::at(&problem.origin.folder, "this problem has no cases").fix(fix));
        }
        let is_scored = states_scoring || !problem.groups.is_empty();
        // A package that states its scoring outranks the defaults.
        let layers: Vec<&Settings> = self.iter().rev().take(if states_scoring { 1 } else { 2 }).collect();
        let mut file = self
            .iter()
            .rfind(|layer| !layer.case.is_empty() || !layer.suite.is_empty())
            .unwrap_or(self.own)
            .file
            .path();
        let groups =
            layers.iter().find_map(|layer| Some((layer, layer.group.as_ref().filter(|groups| !groups.is_empty())?)));
        if let Some((layer, groups)) = groups {
            let total = self.own.points.or(layer.points).map(|amount| Points(amount.get()));
            file = layer.file.path();
            scoring::declare(problem, groups, total).map_err(|error| error.within(file.display()))?;
            problem
                .origin
                .settings
                .extend(["points", points::DECLARED_GROUPS].map(|key| (key, paths::file_name(file))));
        } else if let Some((layer, points)) = layers.iter().find_map(|layer| Some((layer, layer.points?))) {
            scoring::rescale(problem, Points(points.get()));
            problem.origin.settings.insert("points", paths::file_name(layer.file.path()));
        }
        if problem.cases.len() > stored || problem.cases.iter().any(|case| case.particulars().points.is_some()) {
            if is_scored && groups.is_none() {
                let cause = "the problem's layout states its scoring, so a new case, a suite or a case's `points` has no place in it";
                return Err(Error::at(file, cause).fix("declare the scoring with [[group]]"));
            }
            points::distribute(problem).map_err(|error| error.within(file.display()))?;
        }
        self.mark_public(problem, overrides)
    }

    /// A problem without cases is worth only its checks.
    fn leave_to_marks(self, problem: &mut Problem) -> Result<()> {
        let has_points = self.own.points.is_some_and(|points| points.get() != 0.0);
        if has_points || self.own.check.iter().any(|check| !check.manual) {
            return Err(Error::at(
                self.own.file.path(),
                "this problem has no cases, so only manual checks give points",
            )
            .fix("add cases, or remove its own `points` and the checks that are not `manual`"));
        }
        problem.max_score = Points(0.0);
        Ok(())
    }

    /// A problem's own check replaces a default one of the same name.
    pub fn apply_rubric(self, problem: &mut Problem) -> Result<()> {
        for layer in self.iter() {
            for (index, table) in layer.check.iter().enumerate() {
                let place = format!("{}: [[check]] `{}`", layer.file.path().display(), table.name);
                if layer.check[..index].iter().any(|other| other.name.trim().eq_ignore_ascii_case(table.name.trim())) {
                    return Err(Error::new("two checks have this name").fix("rename one").within(place));
                }
                let check = table.check().map_err(|error| error.within(place))?;
                problem.rubric.retain(|other| !other.name.eq_ignore_ascii_case(&check.name));
                problem.rubric.push(check);
            }
        }
        if problem.cases.is_empty() {
            // The default checks of programs are not for a report.
            problem.rubric.retain(|check| check.demand == crate::model::Demand::Manual);
        }
        Ok(())
    }

    fn declare_cases(self, problem: &mut Problem, unpacker: &Unpacker) -> Result<()> {
        let suites = || self.iter().flat_map(|layer| layer.suite.iter().map(move |suite| (layer, suite)));
        let is_plain = |table: &&CaseTable| !suites().any(|(_, suite)| table.is_of_suite(&suite.name));
        let tables = |layer: &'a Settings| layer.case.iter().filter(is_plain).collect::<Vec<_>>();
        self.iter().rev().try_for_each(|layer| case_tables::declare(&tables(layer), problem, &layer.file, unpacker))?;
        for layer in self.iter().filter(|layer| layer.args.is_some() || layer.status.is_some()) {
            for own in problem.cases.iter_mut().map(|case| case.particulars_mut()) {
                layer.args.iter().for_each(|arguments| own.arguments.clone_from(&arguments.0));
                own.status = layer.status.map_or(own.status, |status| status.0);
            }
        }
        self.iter().try_for_each(|layer| case_tables::apply(&tables(layer), problem, &layer.file, unpacker))?;
        let all: Vec<&CaseTable> = self.iter().flat_map(|layer| &layer.case).collect();
        suites().try_for_each(|(layer, suite)| suite.declare(problem, &all, &layer.file, unpacker))
    }

    /// A suite is public as a whole, or not at all.
    fn mark_public(self, problem: &mut Problem, overrides: &Overrides) -> Result<()> {
        let flags =
            Some((&overrides.public, "the command line".to_owned())).filter(|(patterns, _)| !patterns.is_empty());
        let files =
            self.iter().rev().find_map(|layer| Some((&layer.public.as_ref()?.0, paths::readable(layer.file.path()))));
        let Some((patterns, origin)) = flags.or(files) else { return Ok(()) };
        let public = globs(patterns).map_err(|error| error.within(&origin))?;
        for case in &mut problem.cases {
            case.public = match case.suite() {
                Some(suite) => case.public || public.is_match(format!("{}/*", problem.suites[suite].name)),
                None => public.is_match(case.name.as_str()),
            };
        }
        problem.origin.public.clone_from(patterns);
        problem.origin.settings.insert("public", paths::file_name(Path::new(&origin)));
        Ok(())
    }
}
