//! Rust, with Cargo where a program needs its library or a dependency.

use std::path::{Path, PathBuf};

use regex::Regex;
use toml::{Table, Value};

use super::own_files::OwnFiles;
use super::row::Language;
use super::rules::{Manifest, Phrases, Reach, Rules, Thrown, beside};
use super::staged::{Reason, Staging};
use super::tool::{Ask, Tool, Toolchain};
use crate::files::paths;
use crate::files::text::pattern;
use crate::model::{BuildError, Error, Profile, ProgramKind, Result};
use crate::syntax::has_main;

const ROWS: &str = r#"
[rust]
extensions = ["rs"]
family = "rust"
build = ["rustc", "-O", "--edition=2021", "--crate-name=program", "-Cstrip=debuginfo", "-o", "{program}", "{main}"]
run = ["{program}"]
needs = ["cc"]
out_of_memory = ["memory allocation of "]
crash = ["' panicked at ", ") panicked at "]
install = "Rust (https://rustup.rs) and a C compiler to link with"
"#;

const CARGO_BUILD: &str = r#"cargo rustc --offline --release --quiet --target-dir .target --bin program -- -Cstrip=debuginfo "$@" &&
    cp .target/release/program program"#;

#[derive(Debug)]
pub struct Rust;

impl Rules for Rust {
    fn family(&self) -> &'static str {
        "rust"
    }

    fn title(&self) -> &'static str {
        "Rust"
    }

    fn rows(&self) -> &'static str {
        ROWS
    }

    fn empty_program(&self) -> Option<&'static str> {
        Some("fn main() {}\n")
    }

    fn starts(&self, source: &str) -> Option<bool> {
        Some(has_main(None, source, Some("fn")))
    }

    fn references(&self, name: &Path, source: &str) -> Vec<PathBuf> {
        let own = paths::stem(name);
        let files = named(source).into_iter().flat_map(|file| {
            let nested = file.replace(".rs", "/mod.rs");
            [format!("{own}/{file}"), format!("{own}/{nested}"), file, nested]
        });
        beside(name, files)
    }

    fn modules(&self, _: &Language, name: &Path, source: &str, _: &[String]) -> Vec<PathBuf> {
        beside(name, named(source))
    }

    fn manifest_name(&self) -> Option<&'static str> {
        Some("Cargo.toml")
    }

    fn declared_main(&self, _: &str) -> Option<String> {
        Some("src/main.rs".to_owned())
    }

    fn reach(&self, staging: &Staging, Manifest { text, files }: &Manifest<'_>) -> Reach {
        let manifest: Table = text.parse().unwrap_or_default();
        let Some(package) = field(&manifest, "package", "name") else { return Reach::Sources };
        let has_library =
            field(&manifest, "lib", "path").is_some() || files.iter().any(|file| file.name == Path::new("src/lib.rs"));
        let library = has_library.then(|| field(&manifest, "lib", "name").unwrap_or(package));
        let dependencies = manifest.get("dependencies").and_then(Value::as_table).into_iter().flat_map(Table::keys);
        let code: String = staging.files.values().map(|file| file.text()).collect();
        if !library.into_iter().chain(dependencies.map(String::as_str)).any(|name| mentions(&code, name)) {
            return Reach::Sources;
        }
        Reach::Project(|name| !name.starts_with("target") && ["rs", "toml"].contains(&&*paths::extension(name)))
    }

    /// rustc refuses a second edition.
    fn add_flags(&self, build: &mut Vec<String>, flags: Vec<String>) {
        build.retain(|word| !word.starts_with("--edition=") || !flags.iter().any(|flag| flag.starts_with("--edition")));
        build.extend(flags);
    }

    fn finish(&self, staging: &mut Staging) {
        let manifest: Table = staging.manifest.as_deref().unwrap_or_default().parse().unwrap_or_default();
        if staging.files.get(Path::new("Cargo.toml")).is_some_and(|file| file.reason == Reason::Manifest) {
            return use_cargo(staging, manifest);
        }
        let build = &mut staging.commands.build;
        if staging.kind == ProgramKind::Library && !build.is_empty() {
            build.push("--crate-type=lib".to_owned());
        }
        // The usual edition comes first, since a program that it takes may not suit the one that Cargo wrote down.
        let edition = field(&manifest, "package", "edition").filter(|edition| *edition != "2021");
        let in_edition = |edition| {
            build.iter().map(|word| word.replace("--edition=2021", &format!("--edition={edition}"))).collect()
        };
        staging.second_build = edition.map(in_edition);
        if staging.has_own_build() {
            staging.commands.environment.insert("CARGO_NET_OFFLINE".to_owned(), "true".to_owned());
        }
    }

    fn equip(&self, commands: &mut Language, _: &Staging, toolchain: &Toolchain) -> Result<()> {
        let calls =
            |command: &Vec<String>| command.get(3).is_some_and(|tool| tool == "cargo") && command[0] == "/bin/sh";
        let has_cargo = || std::env::split_paths(&toolchain.search_path()).any(|folder| folder.join("cargo").is_file());
        if (calls(&commands.build) || calls(&commands.run)) && !has_cargo() {
            return Err(
                Error::new("`cargo` is not installed beside `rustc`").fix("install Rust from https://rustup.rs")
            );
        }
        Ok(())
    }

    fn describe(&self, name: &str, found: &Path, ask: Ask<'_>) -> Result<Option<Tool>, BuildError> {
        let told = (name == "rustc").then(|| ask(&["--print", "sysroot"])).transpose()?;
        Ok(told.and_then(|told| Some(Tool::in_root(told.lines().next()?, found))))
    }

    fn instrument(&self, _: &mut Language, profile: Profile, _: &Toolchain) -> Result<Option<Vec<&'static str>>> {
        Ok((profile == Profile::Warnings).then(Vec::new))
    }

    fn compilers(&self) -> &'static [&'static str] {
        &["rustc"]
    }

    fn silencer(&self, _: Profile) -> Option<&'static Regex> {
        Some(pattern!(r"#!\[allow\("))
    }

    fn error_form(&self) -> Option<&'static Regex> {
        Some(pattern!(r"(?m)^error(?:\[\w+\])?: (?<text>.*)\n *--> (?<place>.*)$"))
    }

    fn warning_form(&self) -> Option<&'static Regex> {
        Some(pattern!(r"(?m)^warning: (?<text>.*)\n *--> (?<place>.*)$"))
    }

    fn read_fault(&self, errors: &str, own: &OwnFiles) -> Option<Thrown> {
        let mut report = errors.split_once(" panicked at ")?.1.lines();
        let place = own.place_in(report.next()?)?;
        Some(Thrown::panic(report.next()?, place))
    }

    fn phrases(&self) -> Phrases {
        Phrases { too_deep: &["has overflowed its stack"], ..Phrases::default() }
    }
}

/// The file of each module that a source declares, and those that it includes.
fn named(source: &str) -> Vec<String> {
    // Nearly every source has none, and a plain search is far cheaper than compiling the pattern.
    if !["mod ", "include!", "#[path"].iter().any(|word| source.contains(word)) {
        return Vec::new();
    }
    let found = pattern!(r#"\bmod\s+(\w+)\s*;|(?:include!\s*\(|#\[path\s*=)\s*"([^"\n]+)""#).captures_iter(source);
    found
        .map(|found| found.get(1).map_or_else(|| found[2].to_owned(), |module| format!("{}.rs", module.as_str())))
        .collect()
}

fn field<'a>(manifest: &'a Table, table: &str, key: &str) -> Option<&'a str> {
    manifest.get(table)?.get(key)?.as_str()
}

/// Whether `code` uses the crate of this name.
fn mentions(code: &str, name: &str) -> bool {
    let name = name.replace('-', "_");
    [format!("{name}::"), format!("use {name}"), format!("crate {name}")].iter().any(|form| code.contains(form))
        && ![";", " {"].iter().any(|end| code.contains(&format!("mod {name}{end}")))
}

fn use_cargo(staging: &mut Staging, mut manifest: Table) {
    // Cargo wants every dependency that is listed, even one that no source uses.
    let sources = staging.files.iter().filter(|(name, _)| name.starts_with("src") && staging.language.is_source(name));
    let code: String = sources.map(|(_, file)| file.text()).collect();
    if let Some(dependencies) = manifest.get_mut("dependencies").and_then(Value::as_table_mut) {
        dependencies.retain(|name, _| mentions(&code, name));
    }
    manifest.retain(|key, _| !["dev-dependencies", "bench", "test", "example"].contains(&key));
    let (name, path) = ("program", paths::readable(&staging.main));
    manifest.insert("bin".to_owned(), Value::Array(vec![toml::toml! { name = name  path = path }.into()]));
    if let Some(package) = manifest.get_mut("package").and_then(Value::as_table_mut) {
        package.insert("autobins".to_owned(), false.into());
        package.remove("default-run");
    }
    staging.set_text(Path::new("Cargo.toml"), manifest.to_string());
    let commands = &mut staging.commands;
    commands.former_tools = commands.tools().cloned().collect();
    let flags = commands.flags.iter().filter(|flag| !flag.starts_with("--edition")).cloned();
    commands.build = ["/bin/sh", "-c", CARGO_BUILD, "cargo"].map(String::from).into_iter().chain(flags).collect();
}
