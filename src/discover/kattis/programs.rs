//! A package's validators and included files, and the languages of its programs.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::metadata::Version;
use super::package::{LISTING, Package};
use crate::files::{paths, text};
use crate::model::{
    Checking, HomeFlags, Include, LanguageId, NamedFile, Neighbours, Problem, Program, Protocol, Result, ScoreFiles,
    Tool, Validator, ValidatorKind,
};

/// The format's codes for languages that are not built in, with their extensions.
const OTHER_LANGUAGES: [(&str, &[&str]); 21] = [
    ("ada", &["adb"]),
    ("awk", &["awk"]),
    ("bash", &["sh", "bash"]),
    ("csharp", &["cs"]),
    ("d", &["d"]),
    ("fortran", &["f90", "f95"]),
    ("fsharp", &["fs"]),
    ("haskell", &["hs"]),
    ("julia", &["jl"]),
    ("lisp", &["lisp", "cl"]),
    ("lua", &["lua"]),
    ("ocaml", &["ml"]),
    ("pascal", &["pas", "pp", "p"]),
    ("php", &["php"]),
    ("prolog", &["pl", "plg"]),
    ("python2", &["py2"]),
    ("r", &["r"]),
    ("ruby", &["rb"]),
    ("scala", &["scala"]),
    ("swift", &["swift"]),
    ("typescript", &["ts"]),
];

/// Our name for one of the format's language codes.
pub fn language_of_code(code: &str) -> LanguageId {
    match code {
        "python3" | "python3numpy" => "python",
        code => code,
    }
    .into()
}

/// BAPCtools passes over a file or a folder with these endings.
pub fn is_switched_off(path: &Path) -> bool {
    ["disabled", "template"].contains(&&*paths::extension(path))
}

/// Notes and the like may lie among programs.
pub fn is_program(path: &Path) -> bool {
    let is_note =
        ["md", "txt", "yaml", "json", "h", "hpp"].contains(&&*paths::extension(path)) || path.ends_with("README");
    !is_switched_off(path) && (path.is_dir() || !is_note)
}

fn language_of_file(package: &Package<'_>, path: &Path) -> Option<LanguageId> {
    let extension = paths::extension(path);
    let names_python2 =
        |source: String| source.lines().next().is_some_and(|line| line.starts_with("#!") && line.contains("python2"));
    if path.extension().is_some_and(|ending| ending == "C") {
        return Some("cpp".into());
    }
    if extension == "py" && text::read(path).is_ok_and(names_python2) {
        return Some("python2".into());
    }
    let other =
        OTHER_LANGUAGES.iter().find(|(_, endings)| endings.contains(&extension.as_str())).map(|(code, _)| *code);
    let ours = if other.is_none() { package.languages.of_file(path) } else { package.languages.by_extension(path) };
    // A shell script needs no language of its own.
    let other = other.map(|code| if code == "bash" { "executable" } else { code });
    ours.map(|language| language.id.clone()).or(other.map(LanguageId::from))
}

/// A file or a folder, in the language that most of its files are in.
fn program(package: &Package<'_>, path: &Path) -> Program {
    let mut counts: BTreeMap<LanguageId, usize> = BTreeMap::new();
    for language in package.below(path).filter_map(|(_, file)| language_of_file(package, file)) {
        *counts.entry(language).or_default() += 1;
    }
    let commonest = counts.into_iter().max_by_key(|(language, count)| (language.as_str() != "executable", *count));
    let by_extension = || Some(paths::extension(path)).filter(|ending| !ending.is_empty() && path.is_file());
    let language = commonest.map(|(language, _)| language).or_else(|| Some(by_extension()?.as_str().into()));
    // The package has vouched for its links, so a folder's files may lie anywhere in it.
    let neighbours = if path.is_dir() { Neighbours::Only(package.named_below(path)) } else { Neighbours::Nearby };
    let is_data = |file: &NamedFile| {
        language_of_file(package, &file.path).is_none()
            && !package.languages.all().any(|language| language.uses(&file.name))
    };
    let data_files = package.named_below(path).into_iter().filter(|file| path.is_dir() && is_data(file)).collect();
    Program { language, neighbours, data_files, constants: package.metadata.constants.clone(), ..Program::at(path) }
}

/// A solution. The format has the constants replaced in it, but BAPCtools, whose packages have a [`LISTING`], does not.
pub fn example(package: &Package<'_>, path: &Path) -> Program {
    let mut program = program(package, path);
    if package.folder.join(LISTING).is_file() {
        program.constants.clear();
    }
    program
}

/// Kattis builds C++23, which every compiler that has it knows by this name. Its C is ours.
pub fn flags() -> HomeFlags {
    HomeFlags::new(&["cpp"], &["-std=gnu++2b"])
}

/// A validator or a generator, which alone may bring `build` and `run` scripts.
pub fn tool(package: &Package<'_>, path: &Path) -> Program {
    let program = Program { flags: flags(), ..program(package, path) };
    if ["build", "run"].iter().any(|script| path.join(script).is_file()) {
        return Program { language: Some("executable".into()), entry: Some("run".to_owned()), ..program };
    }
    match &package.children(path)[..] {
        [only] if only.is_dir() => tool(package, only),
        _ => program,
    }
}

fn programs_in(package: &Package<'_>, folder: &str) -> Vec<PathBuf> {
    package.children(&package.folder.join(folder)).into_iter().filter(|path| is_program(path)).collect()
}

pub fn tools(
    package: &Package<'_>,
    problem: &mut Problem,
    is_domjudge: bool,
    warnings: &mut Vec<String>,
) -> Result<()> {
    let (metadata, manifest) = (&package.metadata, &package.manifest);
    let single = package.folder.join("output_validator");
    let mut found =
        if package.children(&single).is_empty() { programs_in(package, "output_validators") } else { vec![single] };
    let needed = metadata.custom_validator || metadata.interactive || metadata.passes.get() > 1;
    if found.is_empty() && needed {
        let fix = "add it to the package; a program that is installed on a judge's server cannot be used";
        return Err(manifest.error("the problem needs an output validator, and has none").fix(fix));
    }
    // DOMjudge uses any validator that it finds.
    if !found.is_empty() && !needed && metadata.version == Version::Legacy && !is_domjudge {
        let place = manifest.path.display();
        warnings.push(format!("{place}: the output validator is not used without `validation: custom`"));
        found.clear();
    }
    if metadata.interactive && found.len() > 1 {
        return Err(manifest.unsupported("more than one interactive validator"));
    }
    if metadata.passes.get() > 1 && found.len() > 1 {
        return Err(manifest.unsupported("more than one multi-pass validator"));
    }
    problem.tools.passes = metadata.passes;
    let mut tools = found.iter().map(|path| Tool {
        program: tool(package, path),
        protocol: Protocol::Kattis(ScoreFiles::Forbidden),
        arguments: metadata.validator_flags.clone(),
    });
    problem.set_interactor(metadata.interactive.then(|| tools.next()).flatten())?;
    problem.tools.checking = Checking::by(tools);

    for path in ["input_validators", "input_format_validators"].iter().flat_map(|folder| programs_in(package, folder)) {
        let kind = match paths::extension(&path).as_str() {
            "ctd" => ValidatorKind::Grammar(path.clone(), metadata.constants.clone()),
            "viva" => {
                warnings.push(format!("{}: VIVA validators are not run", path.display()));
                continue;
            }
            _ => ValidatorKind::Program(tool(package, &path), 42),
        };
        problem.tools.validators.push(Validator { name: paths::stem(&path), kind });
    }
    Ok(())
}

pub fn includes(package: &Package<'_>) -> Vec<Include> {
    let include = |folder: PathBuf| {
        let code = paths::file_name(&folder);
        let languages = Vec::from_iter((code != "default").then(|| language_of_code(&code)));
        let files = package.named_below(&folder);
        let starts = |file: &&NamedFile| {
            ["main", "__main__"].contains(&paths::stem(&file.name).to_lowercase().as_str())
                && package.languages.by_extension(&file.name).is_some_and(|language| languages.contains(&language.id))
        };
        let entry = files.iter().find(starts).map(|file| file.name.clone());
        let in_working_folder = package.metadata.version == Version::Current;
        Include {
            languages,
            files,
            entry,
            in_working_folder,
            constants: package.metadata.constants.clone(),
            ..Include::default()
        }
    };
    // This folder is for a variant of Python, and its files must not mix with those for plain Python.
    let is_ours = |folder: &PathBuf| folder.is_dir() && !folder.ends_with("python3numpy");
    package.children(&package.folder.join("include")).into_iter().filter(is_ours).map(include).collect()
}
