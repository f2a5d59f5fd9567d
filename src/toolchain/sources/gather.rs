//! Collects a program's own files and those that its problem adds.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;

use super::Sources;
use super::language::{language_of, unknown_language};
use crate::files::{paths, walk};
use crate::model::{Assembly, Error, Include, IoContext, NamedFile, Neighbours, Program};
use crate::syntax::Definition;
use crate::toolchain::family::Family;
use crate::toolchain::{BuildError, Languages, dialect, drivers, java};

const UNBUFFERED_C: &str =
    "#include <stdio.h>\n__attribute__((constructor)) static void unbuffer(void) { setvbuf(stdout, 0, _IONBF, 0); }\n";

impl<'a> Sources<'a> {
    /// `assembly` is that of the problem which the program solves.
    pub fn gather(program: &Program, assembly: &Assembly, languages: &'a Languages) -> Result<Self, BuildError> {
        let languages = &*languages.of_problem(assembly)?;
        let is_folder = fs::metadata(&program.path).cannot("read it", &program.path)?.is_dir();
        let given = NamedFile {
            name: program.name.clone().unwrap_or_else(|| NamedFile::plain(&program.path).name),
            path: program.path.clone(),
        };
        let own = if is_folder { languages.preferred(folder_files(program)?) } else { vec![given] };
        let language = match &program.language {
            Some(id) => languages.get(id).map_err(BuildError::Unavailable)?,
            None => {
                language_of(&own, languages).ok_or_else(|| unknown_language(&program.path, is_folder, languages))?
            }
        };
        let mut sources = Self {
            language: Cow::Owned(language.clone().with_flags()),
            files: BTreeMap::new(),
            main: PathBuf::new(),
            entry: program.entry.clone(),
            origins: Vec::new(),
            defines: program.defines.clone(),
            unbuffered: program.unbuffered,
            kind: assembly.kind,
            driver: Default::default(),
        };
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
        let own_files = sources.origins.len();
        for file in &program.extra_files {
            sources.add(file, program)?;
        }
        let includes = &assembly.includes;
        let own = includes.iter().filter(|include| include.languages.contains(&language.id));
        let general = includes.iter().filter(|include| include.languages.is_empty() && own.clone().next().is_none());
        own.clone().chain(general).try_for_each(|include| sources.include(include))?;
        for file in &assembly.provided {
            sources.add(file, &Program::default())?;
        }
        sources.origins.truncate(own_files);
        sources.settle_names();
        if let Some(ending) = language.extensions.first().filter(|_| sources.unbuffered && language.family == Family::C)
        {
            sources.files.insert(format!("ojgrade_unbuffered.{ending}").into(), UNBUFFERED_C.into());
        }
        dialect::install(&mut sources);
        sources.driver = drivers::install(&mut sources, assembly)?;
        Ok(sources)
    }

    fn include(&mut self, include: &Include) -> Result<(), BuildError> {
        if let Some((stem, bytes)) =
            include.submission_stem.as_ref().and_then(|stem| Some((stem, self.files.remove(&self.main)?)))
        {
            self.main = PathBuf::from(format!("{stem}.{}", paths::extension(&self.main)));
            self.files.insert(self.main.clone(), bytes);
        }
        self.unbuffered |= include.unbuffered;
        let owner = Program { constants: include.constants.clone(), ..Program::default() };
        include.files.iter().try_for_each(|file| self.add(file, &owner))?;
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
            self.files.insert(new, bytes.clone());
        }
    }
}

/// The files of a folder, without those that a link leads out of it to.
fn folder_files(program: &Program) -> Result<Vec<NamedFile>, Error> {
    let folder = &program.path;
    if let Neighbours::Only(files) = &program.neighbours {
        return Ok(files.clone());
    }
    let real = folder.canonicalize().cannot("read it", folder)?;
    let inside = walk::files(folder, None)?
        .into_iter()
        .filter(|path| path.canonicalize().is_ok_and(|path| path.starts_with(&real)));
    Ok(inside.map(|path| NamedFile { name: paths::below(&path, folder).to_owned(), path }).collect())
}
