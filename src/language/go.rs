//! Go, with its modules.

use std::path::{Path, PathBuf};

use regex::Regex;

use super::own_files::OwnFiles;
use super::own_main;
use super::row::{Language, Linking};
use super::rules::{Caller, Manifest, Phrases, Reach, Rules, Thrown};
use super::staged::{Reason, Staging};
use super::tool::{Ask, Tool};
use super::warm::{Pays, Prelude};
use crate::files::paths;
use crate::files::text::pattern;
use crate::model::{BuildError, ProgramKind};
use crate::sandbox::{LastSignal, Launch};
use crate::syntax::has_main;

const ROWS: &str = r#"
[go]
extensions = ["go"]
family = "go"
build = ["go", "build", "-o", "{program}", "{sources}"]
run = ["{program}"]
version = ["go", "version"]
environment = { CGO_ENABLED = "0", GO111MODULE = "off", GOTOOLCHAIN = "local", GOMAXPROCS = "2" }
out_of_memory = ["runtime: out of memory"]
crash = ["\ngoroutine "]
install = "Go (apt install golang-go)"
"#;

/// An older Go refuses a go.mod that names a newer one, and any Go ignores one that lies in the temporary folder itself.
const IN_MODULE: &str = r#"own=$(cd / && go env GOVERSION | sed -E 's/^go([0-9]+\.[0-9]+).*/\1/')
if [ -f go.mod ]; then
  least=$({ echo "$own"; sed -En 's/^go ([0-9]+\.[0-9]+).*/\1/p' go.mod; } | sort -V | head -n 1)
  sed -i -E "/^toolchain /d; s/^go [0-9].*/go $least/" go.mod
fi
mkdir .tmp && TMPDIR="$PWD/.tmp" exec "$0" "$@""#;

const USUAL_IMPORTS: &str = r#"package main
import (_ "bufio"; _ "bytes"; _ "container/heap"; _ "container/list"; _ "fmt"; _ "math"; _ "math/big"; _ "sort"; _ "strings")
func main() {}"#;

/// Go would compile its standard library again in every empty home folder.
static LIBRARY: Prelude = Prelude {
    name: "standard library",
    pays: Pays::FromPrograms(0),
    make: |language, bench| {
        let scratch = bench.build(language, USUAL_IMPORTS, &[])?.scratch?;
        let mut cached = scratch.files().into_iter().filter(|name| name.starts_with(".cache/go-build"));
        cached.try_for_each(|name| bench.keep(&name, &mut scratch.take(&name)?))
    },
    apply: None,
};

#[derive(Debug)]
pub struct Go;

impl Rules for Go {
    fn family(&self) -> &'static str {
        "go"
    }

    fn title(&self) -> &'static str {
        "Go"
    }

    fn rows(&self) -> &'static str {
        ROWS
    }

    fn linking(&self) -> Linking {
        Linking::ByPackage
    }

    fn empty_program(&self) -> Option<&'static str> {
        Some("package main\n\nfunc main() {}\n")
    }

    fn starts(&self, source: &str) -> Option<bool> {
        Some(has_main(None, source, Some("func")))
    }

    /// Go passes over a file whose name starts with `_`.
    fn name_for(&self, language: &Language, name: PathBuf) -> PathBuf {
        let name = if language.is_source(&name) { name.with_extension("go") } else { name };
        if paths::readable(&name).starts_with('_') { format!("a{}", name.display()).into() } else { name }
    }

    fn manifest_name(&self) -> Option<&'static str> {
        Some("go.mod")
    }

    fn reach(&self, staging: &Staging, manifest: &Manifest<'_>) -> Reach {
        let Some(module) = pattern!(r#"(?m)^\s*module\s+"?([^\s"]+)"#).captures(manifest.text) else {
            return Reach::Sources;
        };
        let code: String = staging.files.values().map(|file| file.text()).collect();
        let clauses = pattern!(r"\bimport\s*(?:\([^)]*\)|[^\n;]*)").find_iter(&code);
        let mut imported = clauses.flat_map(|clause| clause.as_str().split('"').skip(1).step_by(2));
        let is_remote = |path: &str| path.split_once('/').is_some_and(|(host, _)| host.trim_matches('.').contains('.'));
        if !imported.any(|path| Path::new(path).starts_with(&module[1]) || is_remote(path)) {
            return Reach::Folder;
        }
        Reach::Project(|name| {
            let is_listing = name.ends_with("modules.txt") || name.ends_with("go.mod");
            (is_listing || ["go", "sum"].contains(&&*paths::extension(name))) && !paths::stem(name).ends_with("_test")
        })
    }

    /// Go wants nothing after the sources.
    fn add_flags(&self, build: &mut Vec<String>, flags: Vec<String>) {
        let place = build.iter().position(|word| word == "{sources}").unwrap_or(build.len());
        build.splice(place..place, flags);
    }

    fn yield_to(&self, caller: &Caller<'_>, staging: &mut Staging) {
        own_main::rename(staging, Some("func"), |_, _, _| caller.has_entry.then(|| "_".to_owned()));
    }

    fn finish(&self, staging: &mut Staging) {
        let is_module = staging.files.get(Path::new("go.mod")).is_some_and(|file| file.reason == Reason::Manifest);
        for (name, file) in staging.files.iter_mut().filter(|(name, _)| is_module && **name != staging.main) {
            file.is_passive = name.parent() != staging.main.parent() || self.starts(&file.text()) == Some(true);
        }
        if is_module || (staging.has_own_build() && staging.kind == ProgramKind::Standalone) {
            let commands = &mut staging.commands;
            commands.former_tools = commands.tools().cloned().collect();
            commands.build.splice(..0, ["/bin/sh", "-c", IN_MODULE].map(String::from));
            let variables =
                [("GO111MODULE", if is_module { "on" } else { "auto" }), ("GOPROXY", "off"), ("GOSUMDB", "off")];
            commands.environment.extend(variables.map(|(name, value)| (name.to_owned(), value.to_owned())));
        }
        let is_command = staging.text(&staging.main).lines().any(|line| line.trim() == "package main");
        let starts = || staging.files.values().any(|file| self.starts(&file.text()) == Some(true));
        if staging.kind == ProgramKind::Library && is_command && !starts() {
            staging
                .add_source(staging.main.with_file_name("ojgrade_main.go"), self.empty_program().unwrap_or_default());
        }
    }

    fn add_libraries(&self, commands: &mut Language, libraries: &[PathBuf]) {
        commands.extend_path("GOPATH", libraries);
    }

    fn describe(&self, name: &str, found: &Path, ask: Ask<'_>) -> Result<Option<Tool>, BuildError> {
        let told = (name == "go").then(|| ask(&["env", "GOROOT"])).transpose()?;
        Ok(told.and_then(|told| Some(Tool::in_root(told.lines().next()?, found))))
    }

    fn prelude(&self, _: &Language, _: &str) -> Option<&'static Prelude> {
        Some(&LIBRARY)
    }

    fn error_form(&self) -> Option<&'static Regex> {
        Some(pattern!(r"(?m)^(?<place>.*\.go:\d+)(?::\d+)?: (?<text>.*)$"))
    }

    fn read_fault(&self, errors: &str, own: &OwnFiles) -> Option<Thrown> {
        let (before, trace) = errors.split_once("\ngoroutine ")?;
        let found = pattern!(r"(?m)^(?:panic|fatal error): (?:runtime error: )?(.*)$").captures(before)?;
        Some(Thrown::panic(&found[1], own.first_in(trace)?))
    }

    fn phrases(&self) -> Phrases {
        let too_deep = &["goroutine stack exceeds", "stack overflow"];
        Phrases { too_deep, stack_dump: &["SIGABRT: abort"], ..Phrases::default() }
    }

    fn dump_stack(&self, _: &mut Launch) -> Option<LastSignal> {
        Some(LastSignal::Abort)
    }
}
