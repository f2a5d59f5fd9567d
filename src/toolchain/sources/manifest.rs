//! A program's own Cargo.toml, go.mod or package.json. One that the plain build can do without changes nothing.

use std::path::{Path, PathBuf};

use super::Sources;
use super::files::Manifest;
use super::folders::{files_in, project_around};
use crate::files::text::pattern;
use crate::files::{paths, text};
use crate::model::{NamedFile, Neighbours, Program};
use crate::toolchain::BuildError;
use crate::toolchain::family::Family;

impl Sources<'_> {
    pub(super) fn honour_manifest(&mut self, program: &Program, private: &[PathBuf]) -> Result<(), BuildError> {
        let wanted = match self.language.family {
            Family::Rust => "Cargo.toml",
            Family::Go => "go.mod",
            Family::Javascript => "package.json",
            _ => return Ok(()),
        };
        let found = match &program.neighbours {
            Neighbours::Nearby if program.path.is_dir() => program
                .path
                .join(wanted)
                .is_file()
                .then(|| files_in(&program.path, private).map(|files| (self.main.clone(), files)))
                .transpose(),
            _ => project_around(program, private, |name| name.ends_with(wanted)),
        };
        let Ok(Some((main, files))) = found else { return Ok(()) };
        let Some(text) =
            files.iter().find(|file| file.name == Path::new(wanted)).and_then(|file| text::read(&file.path).ok())
        else {
            return Ok(());
        };
        let code: String = self.files.keys().map(|name| self.text(name)).collect();
        match self.language.family {
            Family::Rust => self.follow_cargo(program, &text, &code, main, files),
            Family::Go => self.follow_go(program, &text, &code, main, files),
            _ => {
                let is_module =
                    serde_json::from_str::<serde_json::Value>(&text).is_ok_and(|package| package["type"] == "module");
                if is_module && pattern!(r"(?m)^\s*(import\b[^(]|export\b)").is_match(&code) {
                    self.manifest = Some(Manifest::EsModule);
                }
                Ok(())
            }
        }
    }

    fn follow_cargo(
        &mut self,
        program: &Program,
        text: &str,
        code: &str,
        main: PathBuf,
        mut files: Vec<NamedFile>,
    ) -> Result<(), BuildError> {
        let Ok(mut manifest) = text.parse::<toml::Table>() else { return Ok(()) };
        let field = |table: &str, key: &str| Some(manifest.get(table)?.get(key)?.as_str()?.to_owned());
        let Some(package) = field("package", "name") else { return Ok(()) };
        let mentions = |code: &str, name: &str| {
            let name = name.replace('-', "_");
            [format!("{name}::"), format!("use {name}"), format!("crate {name}")].iter().any(|form| code.contains(form))
                && ![";", " {"].iter().any(|end| code.contains(&format!("mod {name}{end}")))
        };
        let has_library =
            field("lib", "path").is_some() || files.iter().any(|file| file.name == Path::new("src/lib.rs"));
        let library = has_library.then(|| field("lib", "name").unwrap_or_else(|| package.clone()));
        let dependencies =
            manifest.get("dependencies").and_then(toml::Value::as_table).into_iter().flat_map(toml::Table::keys);
        if !library.iter().chain(dependencies).any(|name| mentions(code, name)) {
            self.manifest = field("package", "edition").filter(|edition| edition != "2021").map(Manifest::Edition);
            return Ok(());
        }
        files.retain(|file| {
            !file.name.starts_with("target") && ["rs", "toml"].contains(&paths::extension(&file.name).as_str())
        });
        self.replace_files(program, main.clone(), &files)?;
        // Cargo wants every dependency that is listed, even one that no source uses.
        let code: String = self
            .files
            .keys()
            .filter(|name| name.starts_with("src") && self.language.is_source(name))
            .map(|name| self.text(name))
            .collect();
        if let Some(dependencies) = manifest.get_mut("dependencies").and_then(toml::Value::as_table_mut) {
            dependencies.retain(|name, _| mentions(&code, name));
        }
        manifest.retain(|key, _| !["dev-dependencies", "bench", "test", "example"].contains(&key));
        let (name, path) = ("program", paths::readable(main));
        manifest.insert("bin".to_owned(), toml::Value::Array(vec![toml::toml! { name = name  path = path }.into()]));
        if let Some(package) = manifest.get_mut("package").and_then(toml::Value::as_table_mut) {
            package.insert("autobins".to_owned(), false.into());
            package.remove("default-run");
        }
        self.files.insert("Cargo.toml".into(), manifest.to_string().into_bytes());
        self.manifest = Some(Manifest::Cargo);
        Ok(())
    }

    fn follow_go(
        &mut self,
        program: &Program,
        text: &str,
        code: &str,
        main: PathBuf,
        mut files: Vec<NamedFile>,
    ) -> Result<(), BuildError> {
        let Some(module) = pattern!(r#"(?m)^\s*module\s+"?([^\s"]+)"#).captures(text).map(|found| found[1].to_owned())
        else {
            return Ok(());
        };
        let imported = pattern!(r#"(?m)^\s*(?:import\s*\(?\s*)?(?:[\w.]+\s+)?"([\w./~-]+)"\s*\)?\s*(?://.*)?$"#)
            .captures_iter(code);
        let needs_module = imported.into_iter().any(|found| {
            Path::new(&found[1]).starts_with(&module)
                || found[1].split_once('/').is_some_and(|(host, _)| host.trim_matches('.').contains('.'))
        });
        let is_kept = |name: &Path| {
            ["go", "sum"].contains(&paths::extension(name).as_str())
                || name.ends_with("modules.txt")
                || name.ends_with("go.mod")
        };
        files.retain(|file| is_kept(&file.name) && !paths::stem(&file.name).ends_with("_test"));
        if !needs_module {
            // The module says that the files beside this one are of its package.
            let beside = files
                .iter()
                .filter(|file| file.name.parent() == main.parent())
                .map(|file| NamedFile::plain(&file.path));
            let package = Program {
                neighbours: Neighbours::Only(beside.filter(|file| file.name != self.main).collect()),
                ..program.clone()
            };
            return if program.neighbours == Neighbours::Nearby && program.path.is_file() {
                self.add_definitions(&package)
            } else {
                Ok(())
            };
        }
        self.replace_files(program, main.clone(), &files)?;
        let is_apart = |name: &&PathBuf| {
            **name != main && (name.parent() != main.parent() || self.language.starts(&self.text(name)) == Some(true))
        };
        self.passive = self.files.keys().filter(is_apart).cloned().collect();
        // An older Go cannot read the lines that a newer one writes, and a newer line makes it refuse the module.
        let text = pattern!(r"(?m)^toolchain .*$|^(go \d+\.\d+)\.\d+").replace_all(text, "$1");
        self.files.insert("go.mod".into(), text.into_owned().into_bytes());
        self.manifest = Some(Manifest::GoModule);
        Ok(())
    }

    fn replace_files(&mut self, program: &Program, main: PathBuf, files: &[NamedFile]) -> Result<(), BuildError> {
        (self.files, self.origins) = Default::default();
        self.main = self.name_for(&main);
        files.iter().try_for_each(|file| self.add(file, program))
    }
}

/// Whether a manifest among `files` says that the program starts in the file `name`.
pub fn is_declared_main(name: &Path, files: &[NamedFile]) -> bool {
    let declared = |manifest: &NamedFile| match paths::file_name(&manifest.name).as_str() {
        "Cargo.toml" => Some("src/main.rs".to_owned()),
        "package.json" => {
            let package: serde_json::Value = serde_json::from_str(&text::read(&manifest.path).ok()?).ok()?;
            Some(package["main"].as_str()?.to_owned())
        }
        _ => None,
    };
    files
        .iter()
        .any(|manifest| declared(manifest).is_some_and(|main| paths::tidy(&manifest.name.with_file_name(main)) == name))
}
