//! A problem's own programs, put together as the repository's script does it.

use std::path::{Path, PathBuf};

use super::info::{Info, Solution};
use crate::discover::folder::ProblemFolder;
use crate::discover::package::Manifest;
use crate::files::{paths, walk};
use crate::model::{HomeFlags, NamedFile, Neighbours, Program, Result};

const PARAMS: &str = "params.h";
/// Where the problem's files lie in a build. The common headers are above it, in the folder that is searched.
const HOME: &str = "problem";
/// The script's warnings are left out: as errors, they would fail on any other compiler than its own.
const FLAGS: [&str; 3] = ["-std=c++17", "-UONLINE_JUDGE", "-I."];

pub struct Programs<'a> {
    manifest: &'a Manifest,
    common: Vec<NamedFile>,
    /// The problem's own.
    headers: Vec<NamedFile>,
    params: NamedFile,
}

/// The repository's folder of headers. One that is outside the problem's archive is somebody else's.
pub fn common_folder(source: &ProblemFolder<'_>) -> Option<PathBuf> {
    let folder = paths::absolute(source.folder);
    let is_packed = |path: &Path| source.unpacker.in_archive(path).is_some();
    let above = folder.ancestors().take(4).take_while(|above| is_packed(above) == is_packed(&folder));
    above.map(|above| above.join("common")).find(|common| common.is_dir() && *common != folder)
}

/// A link counts only if it leads to a header too.
fn is_header(file: &Path) -> bool {
    let has_ending = |path: &Path| ["h", "hpp", "hh", "inc"].contains(&paths::extension(path).as_str());
    has_ending(file) && file.canonicalize().is_ok_and(|real| has_ending(&real))
}

impl<'a> Programs<'a> {
    pub fn new(source: &ProblemFolder<'_>, manifest: &'a Manifest, info: &Info, common: &Path) -> Result<Self> {
        let headers = |files: &[PathBuf], from: &Path, to: &str| {
            let named =
                |path: &PathBuf| NamedFile { name: Path::new(to).join(paths::below(path, from)), path: path.clone() };
            files.iter().filter(|file| is_header(file)).map(named).collect::<Vec<_>>()
        };
        let params = NamedFile {
            name: Path::new(HOME).join(PARAMS),
            path: source.unpacker.spill(&manifest.path, PARAMS, &info.params_header(manifest)?)?,
        };
        let mut own = headers(&source.files, source.folder, HOME);
        // The script leaves its own there, which may be out of date.
        own.retain(|file| file.name != params.name);
        Ok(Self { manifest, common: headers(&walk::files(common, None)?, common, ""), headers: own, params })
    }

    fn file(&self, name: &str) -> Result<NamedFile> {
        Ok(NamedFile { path: self.manifest.file(name)?, name: paths::tidy(&Path::new(HOME).join(name)) })
    }

    pub fn program(&self, name: &str) -> Result<Program> {
        let main = self.file(name)?;
        if paths::extension(&main.path) != "cpp" {
            return Ok(Program::at(main.path));
        }
        Ok(Program {
            name: Some(main.name),
            neighbours: Neighbours::Only([&self.headers[..], &self.common].concat()),
            extra_files: vec![self.params.clone()],
            flags: HomeFlags::new(&["cpp"], &FLAGS),
            ..Program::at(main.path)
        })
    }

    pub fn solution(&self, solution: &Solution) -> Result<Program> {
        let mut program = self.program(&format!("sol/{}", solution.name))?;
        if solution.function {
            let folder = Path::new(HOME).join("grader");
            let beside = self.headers.iter().filter(|file| file.name.starts_with(&folder));
            program.extra_files.extend(beside.chain(&self.common).cloned());
            program.extra_files.push(self.file("grader/grader.cpp")?);
            program.flags = program.flags.and("cpp", &[format!("-I{}", folder.display())]);
        }
        Ok(program)
    }
}
