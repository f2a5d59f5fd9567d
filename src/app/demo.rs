//! The bundled problems and the example class, as they are built into the binary.

use crate::language::Languages;
use crate::model::{Assembly, Work};
use crate::staging::stage;

/// Each file's path in a workspace, and its content.
pub static FILES: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/demo.rs"));

/// Whether there is nothing to run but a bundled program, known by its content, in its own language.
pub fn is_harmless(work: &Work, languages: &Languages) -> bool {
    match work {
        Work::Files(_) | Work::Settled(..) => true,
        Work::Command(_) => false,
        Work::Program(program) => stage(program, &Assembly::default(), languages).is_ok_and(|sources| {
            !sources.files.is_empty()
                && sources.files.values().all(|file| {
                    FILES.iter().any(|(name, known)| *known == file.bytes && sources.language.is_source(name.as_ref()))
                })
        }),
    }
}
