//! Solutions that open the sample beside them by its name, as is usual at SW Expert Academy.

use std::path::{Path, PathBuf};

use crate::files::text::pattern;
use crate::files::{paths, settings};
use crate::model::{Exchange, Problem};

/// Puts each case's input in the file that one of `programs`, or a solver, opens, unless a setting names another.
pub fn serve(problem: &mut Problem, programs: &[PathBuf]) {
    if problem.uses_files() || problem.assembly.driver.is_some() || !problem.suites.is_empty() {
        return;
    }
    let mut sources = programs.iter().chain(problem.solvers.iter().map(|solver| &solver.program.path));
    let opened = sources.find_map(|source| opened_by(source, problem));
    if let (Some(name), Exchange::Batch(files)) = (opened, &mut problem.exchange) {
        files.input = Some(name);
        problem.origin.settings.insert("input_file", "the source that opens it".to_owned());
    }
}

/// The name as the source has it, which may have the folders of an editor's project before it.
fn opened_by(source: &Path, problem: &Problem) -> Option<PathBuf> {
    let folder = paths::absolute(paths::folder_of(source));
    if !super::naming::is_solution(source) || !paths::absolute(&problem.origin.folder).starts_with(&folder) {
        return None;
    }
    let is_sample = |name: &&Path| {
        let beside = folder.join(name.file_name().unwrap_or_default());
        let is_a_case = |path: &Path| problem.cases.iter().any(|case| paths::absolute(&case.input) == path);
        let is_scratch = paths::file_name(name).contains("input") && beside.is_file();
        paths::stays_inside(name) && (is_scratch || is_a_case(&beside) || is_a_case(&paths::tidy(&folder.join(name))))
    };
    let text = settings::read_bounded(source).ok()?;
    let is_comment = |line: &str| line.starts_with("//") || (line.starts_with('#') && !line.starts_with("#define"));
    let code = text.lines().filter(|line| !is_comment(line.trim_start()));
    let literals = code.flat_map(|line| pattern!(r#"["']([^"'\\]+\.(?:txt|in))["']"#).captures_iter(line));
    literals.map(|found| Path::new(found.extract::<1>().1[0])).find(is_sample).map(paths::tidy)
}
