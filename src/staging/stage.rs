//! The steps from a program to its staging.

use std::collections::BTreeMap;
use std::path::PathBuf;

use super::arrange::arranged;
use super::folders::{files_in, floor, is_declared_main};
use super::gathering::Gathering;
use super::{commands, hosted, language, provide, provided};
use crate::files::{paths, text};
use crate::language::{Caller, Language, Languages, Linking, Owner, RUN_SCRIPT, Reason, Staged, Staging};
use crate::model::{
    AnswerNames, Assembly, BuildError, Content, Digest, Error, IoContext, NamedFile, Neighbours, Program, ProgramKind,
    SourceFile, listed,
};

/// `assembly` is that of the problem which the program solves.
pub fn stage(program: &Program, assembly: &Assembly, languages: &Languages) -> Result<Staging, BuildError> {
    if assembly.kind == ProgramKind::Answers {
        let as_program = || stage(program, &Assembly { kind: ProgramKind::Standalone, ..assembly.clone() }, languages);
        return of_answers(program, languages)?.map_or_else(as_program, Ok);
    }
    let restage = |assembly: &Assembly| stage(program, assembly, languages);
    let (languages, mut program) = (&*languages.of_problem(assembly)?, program.clone());
    if let Neighbours::Only(files) = &mut program.neighbours {
        files.sort();
    }
    if !(assembly.is_plain() && assembly.suite_files.is_empty()) {
        program = arranged(&program, assembly, languages)?;
    }
    let is_folder = program.path.metadata().cannot("read it", &program.path)?.is_dir();
    let given =
        |program: &Program| NamedFile { name: program.name.clone().unwrap_or_default(), path: program.path.clone() };
    program.name.get_or_insert_with(|| NamedFile::plain(&program.path).name);
    let own = if is_folder { languages.preferred(files_of(&program)?) } else { vec![given(&program)] };
    let language =
        language::of(&program, &own, assembly, languages)?.clone().with_flags([&assembly.flags, &program.flags]);
    if let Some(hosted) = hosted::assembly_for(&language, assembly, languages) {
        return restage(&hosted);
    }
    let (provided, program) = provide::meet(program, assembly, &language, languages)?;
    let staging = Staging {
        entry: program.entry.clone(),
        unbuffered: program.unbuffered,
        kind: assembly.kind,
        profile: assembly.profile,
        project: assembly.project_in_force().cloned(),
        driver: assembly.driver.clone(),
        has_suites: !assembly.suite_files.is_empty(),
        working_files: assembly.provided.clone(),
        provided_hash: provided::hash_of([assembly]),
        ..Staging::empty(&language)
    };
    let mut all = Gathering { staging, program, provided };
    if is_folder {
        for file in own.iter().filter(|file| language.uses(&file.name) || language.linking() == Linking::Nothing) {
            all.add_own(file, Reason::InFolder)?;
        }
        all.staging.main = main_of_folder(&all)?;
    } else {
        all.staging.main = all.add_own(&given(&all.program), Reason::Chosen)?;
        all.add_wanted(all.staging.main.clone())?;
        all.add_parts()?;
    }
    if all.provided.words.is_empty() && all.staging.project.is_none() {
        all.follow_manifest(&assembly.private)?;
    }
    if !assembly.provided.is_empty() {
        all.provide(assembly)?;
    }
    if all.staging.project.is_some() {
        all.add_project(assembly)?;
    }
    add_packaged(&mut all, assembly)?;
    let entry = all.provided.entry.as_ref().map(|entry| all.name_for(entry));
    let Gathering { mut staging, provided, .. } = all;
    let entry = if assembly.has_own_build() { entry } else { settle_names(&mut staging, entry) };
    staging.source_hash = staging.digest_of(|file| !matches!(file.owner, Owner::Teacher | Owner::Ojgrade));
    if let Some(entry) = entry {
        (staging.main, staging.entry) = (entry, None);
    }
    if provided.calls {
        language
            .rules()
            .yield_to(&Caller { words: &provided.words, has_entry: provided.entry.is_some() }, &mut staging);
    }
    commands::settle(&mut staging, assembly, languages)?;
    Ok(staging)
}

fn files_of(program: &Program) -> Result<Vec<NamedFile>, Error> {
    match &program.neighbours {
        Neighbours::Only(files) => Ok(files.clone()),
        Neighbours::Nearby if program.path.is_dir() => files_in(&program.path, &[]),
        Neighbours::Nearby => Ok(vec![NamedFile::plain(&program.path)]),
    }
}

/// Nothing if it is a program after all, such as the one that a problem's author made the answers with.
fn of_answers(program: &Program, languages: &Languages) -> Result<Option<Staging>, Error> {
    let mut staging = Staging::empty(&Language { id: "answers".into(), ..languages.executable().clone() });
    let mut hashes = Vec::new();
    for file in files_of(program)?.into_iter().filter(|file| AnswerNames::could_be_one(&file.name)) {
        let (name, path, hash) =
            (paths::readable(&file.name), paths::relative(&file.path), text::hash_of(&file.path, Content::Bytes)?);
        hashes.push((name.clone(), hash));
        staging.files.insert(
            file.name.clone(),
            Staged::new("", Owner::Author(SourceFile { name, path, hash, own: true }), Reason::InFolder),
        );
        staging.working_files.push(file);
    }
    Ok((!hashes.is_empty()).then(|| Staging {
        kind: ProgramKind::Answers,
        source_hash: Digest::of_value(&hashes),
        ..staging
    }))
}

/// Which file of a folder starts the program.
fn main_of_folder(Gathering { staging, program, .. }: &Gathering) -> Result<PathBuf, Error> {
    let (language, folder) = (&staging.language, &program.path);
    let is_script = language.linking() == Linking::Nothing;
    if is_script && staging.entry.as_deref() == Some(RUN_SCRIPT) {
        return Ok(RUN_SCRIPT.into());
    }
    let (all, referenced) = (
        Vec::from_iter(staging.files.keys().filter(|name| is_script || language.is_source(name))),
        staging.referenced(),
    );
    let starts = |name: &&PathBuf| language.starts(&staging.text(name)).unwrap_or_else(|| !referenced.contains(name));
    let starting: Vec<&PathBuf> = all.iter().copied().filter(starts).collect();
    let choices = if starting.is_empty() { &all } else { &starting };
    let prescribed = all.iter().find(|name| staging.entry.as_deref().is_some_and(|entry| name.as_os_str() == entry));
    let stems = ["__main__", "main", &paths::file_name(folder), "solution", "sol", "run", "index"];
    let usual = stems.iter().find_map(|stem| choices.iter().find(|name| paths::stem(name).eq_ignore_ascii_case(stem)));
    let manifest = Vec::from_iter(language.rules().manifest_name().map(|name| NamedFile::plain(&folder.join(name))));
    let declared = choices.iter().find(|name| is_declared_main(name, &manifest));
    // A package, which names the language, goes by the first file. A compiler that takes them all says what is wrong.
    let takes_first = program.language.is_some()
        || (language.build.iter().any(|word| word == "{sources}") && !language.is_interpreted());
    let chosen = prescribed.or(declared).or(usual).or(choices.first().filter(|_| takes_first || choices.len() == 1));
    chosen.map(|name| (*name).clone()).ok_or_else(|| {
        let cause = format!(
            "cannot tell which file starts the program ({})",
            listed(choices.iter().map(|name| name.display()), 5)
        );
        Error::at(folder, cause).fix("name that file `main`, or give its path instead of the folder's")
    })
}

/// Adds what a package builds with this program, or with every program in its language.
fn add_packaged(all: &mut Gathering, assembly: &Assembly) -> Result<(), BuildError> {
    let add = |all: &mut Gathering, files: &[NamedFile], constants: &BTreeMap<String, String>, is_placed| {
        files.iter().try_for_each(|file| {
            let name = all.add(file, |_| Owner::Package, Reason::Provided, constants)?;
            all.staging.files.entry(name).and_modify(|file| file.is_placed = is_placed);
            Ok::<_, BuildError>(())
        })
    };
    let Program { extra_files, data_files, constants, .. } = all.program.clone();
    add(all, &extra_files, &constants, false)?;
    add(all, &data_files, &constants, true)?;
    let own =
        Vec::from_iter(assembly.includes.iter().filter(|include| include.languages.contains(&all.staging.language.id)));
    let general = assembly.includes.iter().filter(|include| include.languages.is_empty() && own.is_empty());
    for include in own.iter().copied().chain(general) {
        let main = all.staging.main.clone();
        include
            .submission_stem
            .iter()
            .for_each(|stem| all.staging.rename(&main, format!("{stem}.{}", paths::extension(&main)).into()));
        all.staging.unbuffered |= include.unbuffered;
        add(all, &include.files, &include.constants, include.in_working_folder)?;
        if let Some(entry) = &include.entry {
            (all.staging.main, all.staging.entry) = (all.name_for(entry), Some(paths::stem(entry)));
        }
    }
    Ok(())
}

/// Moves everything down far enough that no name starts with `..`, and gives each source the name that its text demands.
/// Returns the new name of `entry`.
fn settle_names(staging: &mut Staging, mut entry: Option<PathBuf>) -> Option<PathBuf> {
    let (floor, old, main, was_entry) =
        (floor(staging.files.keys()), std::mem::take(&mut staging.files), staging.main.clone(), entry.clone());
    let taken: Vec<PathBuf> = old.keys().map(|name| paths::tidy(&floor.join(name))).collect();
    for ((name, file), moved) in old.into_iter().zip(&taken) {
        let proper = staging
            .language
            .is_source(&name)
            .then(|| staging.language.rules().proper_name(&name, &file.text()))
            .flatten();
        let proper = proper.map(|proper| moved.with_file_name(proper));
        let new = proper
            .filter(|proper| !taken.contains(proper) && !staging.files.contains_key(proper))
            .unwrap_or(moved.clone());
        if name == main {
            staging.main.clone_from(&new);
        }
        if was_entry.as_ref() == Some(&name) {
            entry = Some(new.clone());
        }
        staging.files.insert(new, file);
    }
    entry
}
