//! Compilers that start once, and build one program after another.

use std::collections::HashMap;
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use crate::language::ResidentBuild;
use crate::model::{Digest, Size};
use crate::sandbox::{Bounds, Resident, Sandbox, Scratch, machine};

/// A build that takes longer is left to the plain compiler, whose own limits are far wider.
const PATIENCE: Duration = Duration::from_secs(20);
const MEMORY: Size = Size::mib(768);
/// Each kind has its own flags or libraries, and stays in memory.
const MOST_KINDS: usize = 4;
/// A compiler gets quicker with every build, so a few busy ones beat many.
const CPUS_FOR_EACH: usize = 4;
/// A place whose compiler is lost so often in a row stays empty.
const MOST_LOSSES: usize = 2;

type Made = Vec<(PathBuf, Vec<u8>)>;

#[derive(Default)]
pub struct RunningCompilers(Mutex<HashMap<Digest, Arc<[Mutex<Place>]>>>);

#[derive(Default)]
struct Place {
    compiler: Option<Resident>,
    losses: usize,
}

impl RunningCompilers {
    /// The files that the build makes, if it succeeds.
    pub fn build(&self, build: &ResidentBuild, sandbox: &Arc<Sandbox>) -> Option<Vec<(PathBuf, Vec<u8>)>> {
        self.attempt(build, sandbox)?.ok()
    }

    /// The same, or what the compiler said if it fails. Nothing if no compiler has answered.
    pub fn attempt(&self, build: &ResidentBuild, sandbox: &Arc<Sandbox>) -> Option<Result<Made, String>> {
        let places = self.places(build)?;
        let free = places.iter().find_map(|place| place.try_lock().ok());
        let mut place =
            free.or_else(|| places[build.question.iter().map(Vec::len).sum::<usize>() % places.len()].lock().ok())?;
        if place.losses >= MOST_LOSSES {
            return None;
        }
        let (name, text) = build.driver;
        let furnish = |scratch: &Scratch| scratch.put(Path::new(name), text.as_bytes());
        let start = || Resident::start(sandbox, &build.launch, Bounds::for_tool(PATIENCE, MEMORY), Some(&furnish));
        place.losses += 1;
        let mut compiler = place.compiler.take().or_else(start)?;
        let answer = compiler.ask(&build.question, PATIENCE)?;
        *place = Place { compiler: Some(compiler), losses: 0 };
        match &answer[..] {
            [said] => Some(Err(String::from_utf8_lossy(said).into_owned())),
            _ => files(answer).map(Ok),
        }
    }

    fn places(&self, ResidentBuild { launch, .. }: &ResidentBuild) -> Option<Arc<[Mutex<Place>]>> {
        let folders = Vec::from_iter(launch.toolchain.iter().map(|folder| folder.as_os_str()));
        let key = Digest::of_value(&(&launch.command, &launch.environment, folders));
        let mut kinds = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let empty = || (0..machine::usable_cpus().div_ceil(CPUS_FOR_EACH).max(1)).map(|_| Mutex::default()).collect();
        (kinds.len() < MOST_KINDS || kinds.contains_key(&key))
            .then(|| Arc::clone(kinds.entry(key).or_insert_with(empty)))
    }
}

fn files(answer: Vec<Vec<u8>>) -> Option<Vec<(PathBuf, Vec<u8>)>> {
    let (mut parts, mut files) = (answer.into_iter(), Vec::new());
    while let Some(name) = parts.next() {
        let name = PathBuf::from(String::from_utf8(name).ok()?);
        let stays_inside = name.components().all(|part| matches!(part, Component::Normal(_)));
        files.push((name, parts.next().filter(|_| stays_inside)?));
    }
    (!files.is_empty()).then_some(files)
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_compiler_names_no_file_outside_its_build() {
        let takes = |name: &str| super::files(vec![name.into(), Vec::new()]).is_some();
        assert_eq!(["a/B.o", "../B.o", "/B.o"].map(takes), [true, false, false]);
    }
}
