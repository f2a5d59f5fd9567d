//! Embeds the demo workspace, and fingerprints the source for the cache's keys.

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

fn main() -> Result<(), Box<dyn Error>> {
    let mut table = String::from("&[\n");
    for folder in ["cases", "reference", "examples/class"] {
        for file in files_below(folder)? {
            writeln!(table, r#"({file:?}, include_bytes!(concat!(env!("CARGO_MANIFEST_DIR"), "/", {file:?}))),"#)?;
        }
    }
    fs::write(Path::new(&env::var("OUT_DIR")?).join("demo.rs"), table + "]\n")?;

    let mut hasher = DefaultHasher::new();
    for file in files_below("src")? {
        fs::read(file)?.hash(&mut hasher);
    }
    println!("cargo::rustc-env=OJGRADE_SOURCE_HASH={:016x}", hasher.finish());
    Ok(())
}
