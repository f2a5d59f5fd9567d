//! The objects of a repository that is not trusted. Git is shown only those, and none of its settings or hooks.

use std::io::{BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};
use std::{fs, io};

use tempfile::TempDir;
use walkdir::WalkDir;

use crate::model::{Error, ObjectId, Size};

/// Of one object.
pub const LARGEST: Size = Size::mib(64);

pub enum Fault {
    /// It completes "the repository ...".
    Repository(String),
    Machine(Error),
}

impl From<Error> for Fault {
    fn from(error: Error) -> Self {
        Self::Machine(error)
    }
}

pub struct Objects {
    folder: PathBuf,
    /// An empty repository of our own, which borrows the objects.
    shell: TempDir,
    reader: Option<Reader>,
}

struct Reader {
    process: Child,
    questions: ChildStdin,
    answers: BufReader<ChildStdout>,
}

impl Drop for Reader {
    fn drop(&mut self) {
        self.process.kill().and_then(|()| self.process.wait()).ok();
    }
}

impl Objects {
    pub fn open(folder: &Path) -> Result<Self, Fault> {
        // An archive does not keep the empty folders of a clone without commits.
        let entries = folder.symlink_metadata().map(|_| WalkDir::new(folder).follow_root_links(false));
        for entry in entries.into_iter().flatten() {
            let entry = entry.map_err(|error| Fault::Repository(format!("cannot be read ({error})")))?;
            if !(entry.file_type().is_file() || entry.file_type().is_dir()) || entry.file_name() == "alternates" {
                return Err(Fault::Repository(
                    "takes objects from outside itself, by a link or `alternates`".to_owned(),
                ));
            }
        }
        let make = || {
            let shell = TempDir::with_prefix("ojgrade-git-")?;
            fs::create_dir(shell.path().join("refs"))?;
            fs::write(shell.path().join("HEAD"), "ref: refs/heads/none\n").map(|()| shell)
        };
        let shell = make().map_err(|error| Error::io(&std::env::temp_dir(), "make a temporary folder", &error))?;
        Ok(Self { folder: crate::files::paths::absolute(folder), shell, reader: None })
    }

    fn start(&self) -> Result<Reader, Error> {
        let mut command = Command::new("git");
        command.env_clear().envs(std::env::var_os("PATH").map(|path| ("PATH", path))).current_dir(self.shell.path());
        command.env("GIT_DIR", self.shell.path()).env("GIT_OBJECT_DIRECTORY", &self.folder);
        command.env("GIT_CONFIG_NOSYSTEM", "1").env("GIT_ALLOC_LIMIT", (4 * LARGEST.0).to_string());
        command.args(["cat-file", "--batch"]).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
        let started = command.spawn().and_then(|mut process| {
            let (questions, answers) =
                process.stdin.take().zip(process.stdout.take()).ok_or(io::ErrorKind::BrokenPipe)?;
            Ok(Reader { process, questions, answers: BufReader::new(answers) })
        });
        started.map_err(|error| {
            Error::new(format!("cannot run git to read the clones' commits: {error}")).fix("install git")
        })
    }

    /// The whole id of the commit that `id` names, by its start or through a tag.
    pub fn commit_named(&mut self, id: &ObjectId) -> Result<ObjectId, Fault> {
        self.ask(id, "^{commit}", "commit").map(|(whole, _)| whole)
    }

    /// Its content, which is nothing where that is larger than [`LARGEST`].
    pub fn read(&mut self, id: &ObjectId, kind: &str) -> Result<Option<Vec<u8>>, Fault> {
        self.ask(id, "", kind).map(|(_, content)| content)
    }

    fn ask(&mut self, id: &ObjectId, suffix: &str, kind: &str) -> Result<(ObjectId, Option<Vec<u8>>), Fault> {
        let mut reader = self.reader.take().map_or_else(|| self.start(), Ok)?;
        let lacks = || Fault::Repository(format!("has no {kind} {id} that can be read"));
        let mut heading = String::new();
        let asked = reader.questions.write_all(format!("{id}{suffix}\n").as_bytes());
        asked.and_then(|()| reader.answers.read_line(&mut heading)).map_err(|_| lacks())?;
        let [whole, found, size] = Vec::from_iter(heading.split_whitespace())[..] else { return Err(lacks()) };
        let (whole, size) =
            ObjectId::parse(whole).zip(size.parse::<u64>().ok()).filter(|_| found == kind).ok_or_else(lacks)?;
        if size > LARGEST.0 {
            return Ok((whole, None));
        }
        let mut content = vec![0; size as usize + 1];
        reader.answers.read_exact(&mut content).map_err(|_| lacks())?;
        content.pop();
        self.reader = Some(reader);
        Ok((whole, Some(content)))
    }
}
