//! `--marks`: reads the teacher's file or folder, or starts it.

use std::fs::{self, File};
use std::path::Path;

use crate::files::paths;
use crate::grade::{self, Markable, Marks, Policy};
use crate::model::{Error, IoContext, Result, Results, counted};
use crate::report::{self, csv};

/// Nothing, if they are not there yet. The caller prints their warnings.
pub fn read(path: &Path, markable: &Markable<'_>) -> Result<Option<Marks>> {
    if report::is_stdout(path) {
        return Err(Error::new("--marks takes a file, not `-`").fix("name one, such as marks.csv"));
    }
    path.symlink_metadata().is_ok().then(|| Marks::read(path, markable)).transpose()
}

/// Writes a template for marks that are not there. That is an error all the same, since their name may be a slip.
/// `report` and the desk need the results, so they go to `json`, unless they would replace some that may have marks.
pub fn start<T>(path: &Path, results: &mut Results, json: Option<(&Path, Policy)>) -> Result<T> {
    let is_folder = path.as_os_str().as_encoded_bytes().ends_with(b"/");
    let file = if is_folder { path.join("marks.csv") } else { path.to_owned() };
    if is_folder {
        fs::create_dir(path).cannot("create it", path)?;
    }
    let rows: Vec<Vec<String>> =
        grade::template(results).iter().map(|row| row.iter().map(|cell| csv::inert(cell)).collect()).collect();
    File::create_new(&file).and_then(|mut out| csv::write_rows(&rows, &mut out)).cannot("write it", &file)?;
    let cause = format!(
        "did not exist, so ojgrade wrote it with {} to fill in, and wrote no grades",
        counted(rows.len() - 1, "row")
    );
    let mut desk = String::new();
    if let Some((json, policy)) = json.filter(|(json, _)| !report::is_stdout(json) && json.symlink_metadata().is_err())
    {
        results.marks_file = Some(paths::relative(path));
        grade::record(results, policy);
        report::save(json, |out| report::json::write(results, &[], out))?;
        let json = paths::readable(json);
        desk = format!(", or mark with `ojgrade mark {}`", shlex::try_quote(&json).unwrap_or_default());
    }
    Err(Error::at(&file, cause)
        .fix(format!("fill it in and run this command again{desk}; if you meant another file, delete this one")))
}
