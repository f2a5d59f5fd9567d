//! Java that starts once: one `javac` for many programs, and one JVM for many cases of one program.

use std::ffi::OsString;
use std::path::Path;

use super::self_contained::is_self_contained;
use crate::files::paths;
use crate::language::staged::Staging;
use crate::language::warm::{Pays, Prelude, ResidentBuild};
use crate::model::{NamedFile, Profile};
use crate::sandbox::Launch;

/// Nothing, if the compiler could run code or read a file other than the sources and the teacher's libraries.
pub fn build(staging: &Staging, plain: &Launch) -> Option<ResidentBuild> {
    let (javac, words) = plain.command.split_first().filter(|(tool, _)| Path::new(tool).ends_with("bin/javac"))?;
    let words: Vec<&str> = words.iter().map(|word| word.to_str()).collect::<Option<_>>()?;
    // Only the launcher reads a file of arguments, a wildcard or the variable.
    let is_plain = |word: &&str| {
        *word == "-proc:none"
            || !(["@", "-proc", "--proc", "-Xplugin"].iter().any(|start| word.starts_with(start)) || word.contains('*'))
    };
    let is_inert = |name: &Path| {
        !["class", "jar", "zip"].contains(&paths::extension(name).as_str())
            && !name.to_string_lossy().starts_with(['-', '@'])
    };
    if !(words.contains(&"-proc:none") && words.iter().all(is_plain) && staging.files.keys().all(|name| is_inert(name)))
        || plain.environment.iter().any(|(name, _)| name == "CLASSPATH")
    {
        return None;
    }
    let (for_jvm, arguments): (Vec<&str>, Vec<&str>) = words.iter().partition(|word| word.starts_with("-J"));
    let mut question = vec![arguments.join("\0").into_bytes()];
    for (name, file) in staging.files.iter().filter(|(name, _)| paths::extension(name) == "java") {
        question.extend([name.to_str()?.into(), file.bytes.to_vec()]);
    }
    let driver = ("OjgradeCompiler.java", include_str!("OjgradeCompiler.java"));
    let flags = for_jvm.iter().map(|flag| &flag[2..]).chain(["-Xms64m", driver.0]).map(OsString::from);
    let command = [Path::new(javac).with_file_name("java").into()].into_iter().chain(flags).collect();
    Some(ResidentBuild { launch: Launch { command, ..plain.clone() }, driver, question })
}

pub static CASES: Prelude = Prelude {
    name: include_str!("OjgradeCases.java"),
    pays: Pays::FromRuns(16),
    make: |language, bench| bench.keep_build(language, include_str!("OjgradeCases.java")),
    apply: Some(|run, _, folder| {
        // The driver takes the class path and the main class as its arguments, and counts the objects that get hashed.
        let Some(at) = run.command.iter().rposition(|word| word == "-cp") else { return false };
        let counting = ["-XX:+UnlockExperimentalVMOptions", "-XX:hashCode=3", "-cp"].map(OsString::from);
        run.command.splice(at..=at, counting.into_iter().chain([folder.into(), "ojgrade.Cases".into()]));
        true
    }),
};

pub fn can_run(staging: &Staging, built: &[NamedFile]) -> bool {
    let run: Vec<&str> = staging.commands.run.iter().map(String::as_str).collect();
    // The driver's streams are in UTF-8.
    let is_setting = |word: &&str| {
        ["-X", "-D", "-ea"].iter().any(|start| word.starts_with(start))
            && (!word.contains("encoding") || word.ends_with("=UTF-8"))
    };
    let is_usual = matches!(&run[..], ["java", flags @ .., "-cp", "{folder}", "{main_class}"]
        if flags.iter().all(is_setting) && flags.contains(&"-Dstdout.encoding=UTF-8") && flags.contains(&"-Dfile.encoding=UTF-8"));
    let classes = || {
        let files = built.iter().filter(|file| file.name.extension().is_some_and(|extension| extension == "class"));
        let read = |file: &NamedFile| {
            Some((file.name.with_extension("").to_str()?.to_owned(), std::fs::read(&file.path).ok()?))
        };
        files.map(read).collect::<Option<_>>()
    };
    is_usual
        && staging.profile == Profile::Release
        && staging.project.is_none()
        && staging.driver.is_none()
        && classes().is_some_and(|classes| is_self_contained(&classes))
}
