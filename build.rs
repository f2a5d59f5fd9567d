//! Embeds the demo workspace and the example assignments, and fingerprints the source for the cache's keys.

use std::error::Error;
use std::fmt::Write;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::{env, fs};

use walkdir::WalkDir;

fn files_below(folder: &str) -> Result<Vec<PathBuf>, walkdir::Error> {
    println!("cargo::rerun-if-changed={folder}");
    let entries: Result<Vec<_>, _> = WalkDir::new(folder).sort_by_file_name().into_iter().collect();
    Ok(entries?.into_iter().filter(|entry| entry.file_type().is_file()).map(|entry| entry.into_path()).collect())
}

/// Writes a table of each file's path and content, for `include!`.
fn embed(name: &str, folders: &[&str]) -> Result<(), Box<dyn Error>> {
    let mut table = String::from("&[\n");
    for folder in folders {
        for file in files_below(folder)? {
            writeln!(table, r#"({file:?}, include_bytes!(concat!(env!("CARGO_MANIFEST_DIR"), "/", {file:?}))),"#)?;
        }
    }
    Ok(fs::write(Path::new(&env::var("OUT_DIR")?).join(name), table + "]\n")?)
}

fn main() -> Result<(), Box<dyn Error>> {
    embed("demo.rs", &["cases", "reference", "examples/class", "examples/course"])?;
    embed("assignments.rs", &["examples/assignments"])?;

    let mut hasher = DefaultHasher::new();
    for file in files_below("src")? {
        fs::read(file)?.hash(&mut hasher);
    }
    println!("cargo::rustc-env=OJGRADE_SOURCE_HASH={:016x}", hasher.finish());
    Ok(())
}
