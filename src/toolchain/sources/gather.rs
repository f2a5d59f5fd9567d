//! Collects a program's own files and those that its problem adds.

use std::borrow::Cow;

use std::fs;
use std::path::PathBuf;

use super::Sources;
use super::arrange::arranged;
use super::files::Manifest;
use super::folders::{files_in, without_stale};
use super::language::{language_of, unknown_language};
use super::provided;
use crate::files::paths;
use crate::model::{Assembly, Error, Include, IoContext, NamedFile, Neighbours, Program, ProgramKind};
use crate::syntax::Definition;
use crate::toolchain::family::Family;
use crate::toolchain::{BuildError, Language, Languages, dialect, drivers, java, profile};

const UNBUFFERED_C: &str =
    "#include <stdio.h>\n__attribute__((constructor)) static void unbuffer(void) { setvbuf(stdout, 0, _IONBF, 0); }\n";

impl<'a> Sources<'a> {
    /// `assembly` is that of the problem which the program solves.
    pub fn gather(program: &Program, assembly: &Assembly, languages: &'a Languages) -> Result<Self, BuildError> {
        if assembly.kind == ProgramKind::Answers {
            let as_program =
                || Self::gather(program, &Assembly { kind: ProgramKind::Standalone, ..assembly.clone() }, languages);
            return Self::of_answers(program, languages)?.map_or_else(as_program, Ok);
        }
        let languages = &*languages.of_problem(assembly)?;
        let program = &if assembly.is_plain() && assembly.suite_files.is_empty() {
            Cow::Borrowed(program)
        } else {
            Cow::Owned(arranged(program, assembly, languages)?)
        };
        let is_folder = fs::metadata(&program.path).cannot("read it", &program.path)?.is_dir();
        let given = NamedFile {
            name: program.name.clone().unwrap_or_else(|| NamedFile::plain(&program.path).name),
            path: program.path.clone(),
        };
        let own = if is_folder { languages.preferred(folder_files(program)?) } else { vec![given] };
        let language = match &program.language {
            Some(id) => languages.get(id).map_err(BuildError::Unavailable)?,
            None => language_of(&own, languages)
                .filter(|_| !assembly.has_own_build())
                .or_else(|| language_around(program, &own, assembly, languages))
                .ok_or_else(|| unknown_language(&program.path, is_folder, languages))?,
        };
        let mut sources = Self {
            entry: program.entry.clone(),

            unbuffered: program.unbuffered,
            kind: assembly.kind,
            profile: assembly.profile,
            project: assembly.project_in_force().cloned(),
            working_files: assembly.provided.clone(),
            provided_hash: provided::hash_of([assembly]),
            ..Self::empty(Cow::Owned(language.clone().with_flags([&assembly.flags, &program.flags])))
        };
        let program = &sources.meet_provided(program, assembly, languages)?;
        let mut own = own;
        if let Some(name) = program.name.as_ref().filter(|_| !is_folder) {
            own[0].name.clone_from(name);
        }
        for file in
            own.iter().filter(|file| !is_folder || language.uses(&file.name) || language.family == Family::Executable)
        {
            sources.add(file, program)?;
        }
        sources.main = if is_folder { sources.find_main(program)? } else { sources.name_for(&own[0].name) };
        if !is_folder {
            sources.add_neighbours(program, sources.main.clone())?;
            sources.add_definitions(program)?;
            sources.add_classes(program)?;
        }
        if sources.provided.words.is_empty() && sources.project.is_none() {
            sources.honour_manifest(program, &assembly.private)?;
        }
        if !assembly.provided.is_empty() {
            sources.provide(program, assembly)?;
        }
        if sources.project.is_some() {
            sources.add_folder(program, assembly)?;
        }
        let own_files = sources.origins.len();
        for file in &program.extra_files {
            sources.add(file, program)?;
        }
        for file in &program.data_files {
            sources.add(file, program)?;
            sources.placed.insert(sources.name_for(&file.name));
        }
        let includes = &assembly.includes;
        let own = includes.iter().filter(|include| include.languages.contains(&language.id));
        let general = includes.iter().filter(|include| include.languages.is_empty() && own.clone().next().is_none());
        own.clone().chain(general).try_for_each(|include| sources.include(include))?;

        sources.origins.truncate(own_files);
        if !assembly.has_own_build() {
            sources.settle_names();
        }
        if let Some(ending) = language.extensions.first().filter(|_| sources.unbuffered && language.family == Family::C)
        {
            sources.files.insert(format!("ojgrade_unbuffered.{ending}").into(), UNBUFFERED_C.into());
        }
        sources.own_digest = Some(sources.digest_of(|name| !sources.teachers.contains(name)));
        sources.hand_over();
        sources.complete();
        dialect::install(&mut sources);
        sources.driver = drivers::install(&mut sources, assembly)?;
        profile::add_stand_ins(&mut sources);
        Ok(sources)
    }

    /// Adds what a compiler or a runtime needs to take the files as they are meant.
    fn complete(&mut self) {
        if self.manifest == Some(Manifest::EsModule) {
            self.files.entry("package.json".into()).or_insert_with(|| br#"{"type": "module"}"#.to_vec());
        }
        let is_command = |name: &PathBuf| self.text(name).lines().any(|line| line.trim() == "package main");
        let starts = |name: &PathBuf| self.language.starts(&self.text(name)) == Some(true);
        if self.language.family == Family::Go
            && self.kind == ProgramKind::Library
            && is_command(&self.main)
            && !self.files.keys().any(starts)
        {
            self.files
                .insert(self.main.with_file_name("ojgrade_main.go"), b"package main\n\nfunc main() {}\n".to_vec());
        }
    }

    fn include(&mut self, include: &Include) -> Result<(), BuildError> {
        if let Some(stem) = &include.submission_stem {
            self.rename(&self.main.clone(), format!("{stem}.{}", paths::extension(&self.main)).into());
        }
        self.unbuffered |= include.unbuffered;
        let owner = Program { constants: include.constants.clone(), ..Program::default() };
        include.files.iter().try_for_each(|file| self.add(file, &owner))?;
        for file in include.files.iter().filter(|_| include.in_working_folder) {
            self.placed.insert(self.name_for(&file.name));
        }
        if let Some(entry) = &include.entry {
            (self.main, self.entry) = (self.name_for(entry), Some(paths::stem(entry)));
        }
        Ok(())
    }

    /// Names Java files after their public class, and moves everything down far enough that no name starts with `..`.
    fn settle_names(&mut self) {
        let depth =
            self.files.keys().map(|name| name.iter().take_while(|part| *part == "..").count()).max().unwrap_or(0);
        let base: PathBuf = std::iter::repeat_n("source", depth).collect();
        let (old, old_main) = (std::mem::take(&mut self.files), self.main.clone());
        for (name, bytes) in &old {
            let mut new = paths::tidy(&base.join(name));
            if self.language.family == Family::Java {
                let source = String::from_utf8_lossy(bytes);
                let public = java::declared_types(&source)
                    .into_iter()
                    .find(|(class, kind)| *kind == Definition::PublicType && class.chars().any(char::is_alphabetic));
                let proper = public.map(|(class, _)| new.with_file_name(format!("{class}.java")));
                new = proper
                    .filter(|proper| !old.contains_key(proper) && !self.files.contains_key(proper))
                    .unwrap_or(new);
            }
            if *name == old_main {
                self.main.clone_from(&new);
            }
            if new != *name {
                self.renamed.insert(name.clone(), new.clone());
            }
            self.files.insert(new, bytes.clone());
        }
        self.teachers = self.teachers.iter().map(|name| self.settled(name)).collect();
        self.passive = self.passive.iter().map(|name| self.settled(name)).collect();
    }
}

/// The files of a folder, without those that a link leads out of it to.
fn folder_files(program: &Program) -> Result<Vec<NamedFile>, Error> {
    let folder = &program.path;
    if let Neighbours::Only(files) = &program.neighbours {
        return Ok(files.clone());
    }
    files_in(folder, &[])
}

/// The language of a project, or of a header that the provided code includes.
fn language_around<'a>(
    program: &Program,
    own: &[NamedFile],
    assembly: &Assembly,
    languages: &'a Languages,
) -> Option<&'a Language> {
    if !assembly.has_own_build() {
        return language_of(&assembly.provided, languages)
            .filter(|language| own.iter().any(|file| language.uses(&file.name)));
    }
    let files = if let Neighbours::Only(files) = &program.neighbours { without_stale(files) } else { own.to_vec() };
    language_of(&files, languages).or_else(|| languages.get(&"executable".into()).ok())
}
