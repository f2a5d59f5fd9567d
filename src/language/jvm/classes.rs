//! Java's classes: the files that they need, the names of their own files, and the one that has `main`.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::reader::JAVA;
use crate::files::text::{self, pattern};
use crate::files::{paths, walk};
use crate::language::row::Language;
use crate::language::rules::{Caller, Pool};
use crate::language::staged::Staging;
use crate::model::{BuildError, IoContext, NamedFile};
use crate::syntax::{Definition, Source};

/// What `import org.junit.*` and its like bring, besides annotations.
const JUNIT_CLASSES: [&str; 5] = ["Assert", "Assertions", "Assume", "Assumptions", "TestCase"];

fn parse(source: &str) -> Source<'_> {
    Source::parse(Some(JAVA.grammar), source)
}

/// The top-level types that a source declares.
pub fn declared_types(source: &str) -> Vec<(&str, Definition)> {
    let mut types = parse(source).definitions();
    types.retain(|(_, kind)| matches!(kind, Definition::Type | Definition::PublicType));
    types
}

fn package(source: &str) -> Option<String> {
    let words = source.contains("package").then(|| parse(source).words())?;
    Some(words.strip_prefix(&["package"])?.split(|word| *word == ";").next()?.concat())
}

/// Their names, each after its package's.
pub fn qualified_types(source: &str) -> Vec<String> {
    let prefix = package(source).map(|name| name + ".").unwrap_or_default();
    declared_types(source).into_iter().map(|(name, _)| format!("{prefix}{name}")).collect()
}

/// Its words, without those that it takes from the JDK or from JUnit by an import.
pub fn used_names(source: &str) -> Vec<&str> {
    let mut words = parse(source).words();
    let imports = pattern!(r"\bimport\s+(?:java|javax|org\.junit|junit)\.[\w.]*?(\w+)\s*;").captures_iter(source);
    let mut foreign: HashSet<&str> = imports.filter_map(|found| Some(found.get(1)?.as_str())).collect();
    if source.contains("junit.") {
        foreign.extend(words.windows(2).filter(|pair| pair[0] == "@").map(|pair| pair[1]).chain(JUNIT_CLASSES));
    }
    words.retain(|word| !foreign.contains(word));
    words
}

/// A class that the program declares itself is not the one in a neighbour of that name, and nor is another `Main`.
pub fn wanted(staging: &Staging, name: &Path, pool: Pool<'_>) -> Vec<PathBuf> {
    let text = staging.text(name);
    let classes: HashSet<&str> =
        used_names(&text).into_iter().filter(|word| word.starts_with(char::is_uppercase)).collect();
    let files = classes.into_iter().map(|class| (class, name.with_file_name(format!("{class}.java"))));
    let is_wanted = |(class, name): &(&str, PathBuf)| {
        let Some(file) = (pool.get)(name).filter(|_| !staging.files.contains_key(name)) else { return false };
        let declares = |text: &str| text.contains(class) && declared_types(text).iter().any(|(own, _)| own == class);
        let starts = || text::read(&file.path).is_ok_and(|source| staging.language.starts(&source) == Some(true));
        !(staging.files.values().any(|file| declares(&file.text())) || (*class == "Main" && starts()))
    };
    let mut wanted: Vec<PathBuf> = files.filter(is_wanted).map(|(_, name)| name).collect();
    wanted.sort();
    wanted
}

/// That of its public class. A compact source file is itself the class, so its name has to be one.
pub fn file_name(name: &Path, source: &str) -> Option<String> {
    let types = declared_types(source);
    let public =
        types.iter().find(|(class, kind)| *kind == Definition::PublicType && class.chars().any(char::is_alphabetic));
    let compact = || {
        let has_method =
            parse(source).nodes(|node| node.kind() == "program").any(|node| node.kind() == "method_declaration");
        let stem = paths::stem(name);
        let class = pattern!(r"[\p{L}_][\w]*").find(&stem).map_or("Main", |found| found.as_str());
        has_method.then(|| class.to_owned())
    };
    public.map(|(class, _)| (*class).to_owned()).or_else(compact).map(|class| format!("{class}.java"))
}

/// Code without a package cannot see into one, so a package that an editor put the student's classes in is set aside.
pub fn join_default_package(caller: &Caller<'_>, staging: &mut Staging) {
    if staging.teachers_sources().all(|(_, text)| package(&text).is_some()) {
        return;
    }
    let own: Vec<(PathBuf, String)> =
        staging.own().map(|(name, _)| (name.clone(), staging.text(name).into_owned())).collect();
    let called =
        own.iter().filter(|(_, text)| declared_types(text).iter().any(|(class, _)| caller.words.contains(*class)));
    let is_known = |name: &String| {
        staging
            .teachers_sources()
            .any(|(_, text)| text.contains(&format!("{name}.")) || package(&text).as_ref() == Some(name))
    };
    let packages: Vec<String> = called.filter_map(|(_, text)| package(text)).filter(|name| !is_known(name)).collect();
    for (name, text) in own.iter().filter(|_| !packages.is_empty()) {
        let naming = pattern!(r"\b(?:package\s+([\w.]+)|import\s+([\w.]+)\.(?:\w+|\*))\s*;");
        let joined = naming.replace_all(text, |found: &regex::Captures<'_>| {
            let is_set_aside =
                found.get(1).or(found.get(2)).is_some_and(|named| packages.iter().any(|own| own == named.as_str()));
            if is_set_aside { found[0].replace(|c| c != '\n', " ") } else { found[0].to_owned() }
        });
        staging.set_text(name, joined.into_owned());
    }
}

/// Each library, and the jars in one that is a folder.
pub fn with_jars(libraries: &[PathBuf]) -> Vec<PathBuf> {
    let inside =
        libraries.iter().filter(|path| path.is_dir()).flat_map(|folder| walk::children(folder).unwrap_or_default());
    libraries.iter().cloned().chain(inside.filter(|file| paths::extension(file) == "jar")).collect()
}

/// The jars come first, so that no class of the student's can pass for one of theirs.
pub fn extend_class_path(commands: &mut Language, jars: &[PathBuf]) {
    let joined = jars.iter().map(paths::readable).collect::<Vec<_>>().join(":");
    let mut is_told = true;
    for command in [&mut commands.build, &mut commands.run].into_iter().filter(|command| !command.is_empty()) {
        let given = command.iter().rposition(|word| ["-cp", "-classpath", "--class-path"].contains(&word.as_str()));
        let is_jdks = pattern!(r"(^|/)javac?$").is_match(&command[0]);
        match given.and_then(|flag| command.get_mut(flag + 1)) {
            Some(path) => *path = format!("{joined}:{path}"),
            None if is_jdks => drop(command.splice(1..1, ["-cp".to_owned(), format!("{joined}:.")])),
            None => is_told = false,
        }
    }
    if !is_told {
        commands.extend_path("CLASSPATH", &[jars, &[".".into()]].concat());
    }
}

/// The class to run. The provided entry point and then the usual names break a tie.
pub fn main_class(staging: &Staging, built: &[NamedFile]) -> Result<String, BuildError> {
    let mut names = Vec::new();
    for NamedFile { name, path } in built.iter().filter(|file| paths::extension(&file.name) == "class") {
        let starts = has_main(&std::fs::read(path).cannot("read it", path)?);
        names.extend(starts.then(|| name.with_extension("").to_string_lossy().replace('/', ".")));
    }
    let (stem, source) = (paths::stem(&staging.main), staging.text(&staging.main));
    let provided = if staging.is_teachers(&staging.main) { qualified_types(&source) } else { Vec::new() };
    let usual = staging.entry.as_deref().into_iter().chain([stem.as_str(), "Main", "Solution"]);
    let declared = declared_types(&source).into_iter().map(|(name, _)| name);
    let named = |wanted: &str| {
        let exact = names.iter().find(|name| *name == wanted);
        exact.or_else(|| names.iter().find(|name| name.rsplit('.').next() == Some(wanted)))
    };
    let complaint = match (provided.iter().map(String::as_str).chain(usual).chain(declared).find_map(named), &names[..])
    {
        (Some(name), _) | (None, [name]) => return Ok(name.clone()),
        (None, []) => "no class has `public static void main(String[] args)`".to_owned(),
        (None, _) => format!("several classes have `main` ({}); name the one to run `Main`", names.join(", ")),
    };
    Err(BuildError::Compile(complaint))
}

fn has_main(class: &[u8]) -> bool {
    let is_main = |method: &cafebabe::MethodInfo<'_>| {
        method.name == "main" && matches!(method.descriptor.to_string().as_str(), "([Ljava/lang/String;)V" | "()V")
    };
    let class = cafebabe::parse_class_with_options(class, cafebabe::ParseOptions::default().parse_bytecode(false));
    class.is_ok_and(|class| class.methods.iter().any(is_main))
}
