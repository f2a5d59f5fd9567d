//! The programs in a Polygon package.

use std::collections::BTreeMap;
use std::path::Path;

use roxmltree::Node;

use super::xml;
use crate::discover::package::Manifest;
use crate::discover::standard;
use crate::files::paths;
use crate::language::Languages;
use crate::model::{
    Checking, Comparison, Expectation, HomeFlags, Include, LanguageId, NamedFile, OriginKind, Pacing, PointScale,
    Problem, Program, Protocol, Result, Rule, Solver, Tool, Validator, ValidatorKind, Verdict,
};

pub struct Programs<'a> {
    manifest: &'a Manifest,
    root: Node<'a, 'a>,
    languages: &'a Languages,
    resources: Vec<(Node<'a, 'a>, NamedFile)>,
}

impl<'a> Programs<'a> {
    pub fn new(manifest: &'a Manifest, root: Node<'a, 'a>, languages: &'a Languages) -> Result<Self> {
        let resource = |node: Node<'a, 'a>| {
            Ok((node, NamedFile::plain(&manifest.place(node.attribute("path").unwrap_or_default())?)))
        };
        let resources = xml::all(root, "files/resources/file").into_iter().map(resource).collect::<Result<_>>()?;
        Ok(Self { manifest, root, languages, resources })
    }

    /// The program in the `<source>` below `node`.
    fn program(&self, node: Node<'_, '_>) -> Result<Program> {
        let source = xml::first(node, "source");
        let source =
            source.ok_or_else(|| self.manifest.error(format!("<{}> has no source", node.tag_name().name())))?;
        let path = self.manifest.file(source.attribute("path").unwrap_or_default())?;
        let kind = xml::attribute(source, "type");
        Ok(Program {
            language: kind.map(language),
            flags: kind.map(standard_of).unwrap_or_default(),
            ..Program::at(path)
        })
    }

    /// A program with the headers among the resources. The other resources lie beside it, where it can import them.
    fn tool(&self, node: Node<'_, '_>) -> Result<Program> {
        let mut program = self.program(node)?;
        if let Some(language) = self.languages.by_extension(&program.path) {
            let is_header = |file: &&NamedFile| language.uses(&file.name) && !language.is_source(&file.name);
            let headers = self.resources.iter().map(|(_, file)| file).filter(is_header);
            program.extra_files = headers.filter(|file| file.path.is_file()).cloned().collect();
        }
        Ok(program)
    }

    pub fn generator(&self, name: &str) -> Result<Option<Program>> {
        let is_named = |node: &Node<'_, '_>| {
            let path = xml::first(*node, "source").and_then(|source| source.attribute("path")).map(Path::new);
            path.is_some_and(|path| paths::stem(path) == name || paths::file_name(path) == name)
        };
        let executables = xml::all(self.root, "files/executables/executable");
        executables.into_iter().find(is_named).map(|node| self.tool(node)).transpose()
    }

    pub fn add_tools(&self, problem: &mut Problem, scale: PointScale) -> Result<()> {
        let tool = |node| -> Result<Tool> {
            Ok(Tool { program: self.tool(node)?, protocol: Protocol::Testlib(scale), arguments: Vec::new() })
        };
        problem.set_interactor(xml::first(self.root, "assets/interactor").map(tool).transpose()?)?;
        problem.comparison = Comparison::default();
        if let Some(checker) = xml::first(self.root, "assets/checker") {
            if let Some(kind) = xml::attribute(checker, "type").filter(|kind| *kind != "testlib") {
                return Err(self.manifest.unsupported(format!("a checker of the type `{kind}`")));
            }
            match checker.attribute("name").filter(|name| name.starts_with("std::")).and_then(standard::testlib) {
                Some(comparison) => {
                    problem.comparison = comparison;
                    problem.tools.checking = Checking::Comparison;
                }
                None => problem.tools.checking = Checking::by([tool(checker)?]),
            }
        }
        for node in xml::all(self.root, "assets/validators/validator") {
            let program = self.tool(node)?;
            let name = paths::stem(&program.path);
            problem.tools.validators.push(Validator { name, kind: ValidatorKind::Program(program, 0) });
        }
        Ok(())
    }

    /// The resources that are built with solutions.
    pub fn add_graders(&self, problem: &mut Problem) -> Result<()> {
        let mut includes: BTreeMap<LanguageId, Include> = BTreeMap::new();
        for (node, file) in &self.resources {
            if !xml::all(*node, "assets/asset").iter().any(|asset| asset.attribute("name") == Some("solution")) {
                continue;
            }
            self.manifest.file(node.attribute("path").unwrap_or_default())?;
            if xml::all(*node, "stages/stage").iter().any(|stage| stage.attribute("name") == Some("run")) {
                return Err(self.manifest.unsupported("a resource that solutions get while they run"));
            }
            for id in node.attribute("for-types").unwrap_or_default().split([';', ',']).map(language) {
                let is_source = self.languages.get(&id).is_ok_and(|language| language.is_source(&file.name));
                let include = includes.entry(id.clone()).or_default();
                if is_source && paths::stem(&file.name).eq_ignore_ascii_case("grader") {
                    include.entry = Some(file.name.clone());
                    include.submission_stem = (id.as_str() == "python").then(|| "solution".to_owned());
                }
                include.languages = vec![id];
                include.files.push(file.clone());
            }
        }
        problem.assembly.includes = includes.into_values().collect();
        Ok(())
    }

    pub fn add_solvers(&self, problem: &mut Problem, warnings: &mut Vec<String>) -> Result<()> {
        for node in xml::all(self.root, "assets/solutions/solution") {
            let tag = node.attribute("tag").unwrap_or_default();
            if tag == "do-not-run" {
                continue;
            }
            let program = self.program(node)?;
            let Some(expectation) = expectation(tag) else {
                warnings.push(format!("{}: its tag `{tag}` is unknown, so it is not run", program.path.display()));
                continue;
            };
            if tag == "main" {
                (problem.reference, problem.origin.kind) = (Some(program.clone()), OriginKind::AnsweredByReference);
            }
            problem.solvers.push(Solver { program, expectation, sets_pace: Pacing::Never });
        }
        Ok(())
    }
}

/// Our name for a source type such as `cpp.g++17` or `java11`.
fn language(kind: &str) -> LanguageId {
    let kind = kind.trim();
    let family = kind.split(|letter: char| !letter.is_ascii_alphabetic()).next().unwrap_or_default();
    LanguageId::from(match family {
        "python" if kind.starts_with("python.2") || kind.starts_with("python.pypy2") => "python2",
        "pas" | "delphi" => "pascal",
        "js" => "javascript",
        family => family,
    })
}

/// The standard that a source type declares, as `cpp.g++17` and `cpp.gcc14-64-msys2-g++23` do at their ends.
fn standard_of(kind: &str) -> HomeFlags {
    let kind = kind.trim();
    let standard = match (language(kind).as_str(), kind.rsplit_once("++").map(|(_, year)| year)) {
        ("c", _) => "gnu11",
        // The oldest types name no year, and testlib.h needs C++11.
        ("cpp", Some("" | "0x" | "11")) => "gnu++11",
        ("cpp", Some("14")) => "gnu++14",
        ("cpp", Some("17")) => "gnu++17",
        ("cpp", Some("20")) => "gnu++20",
        // Every compiler that has C++23 knows it by this name.
        ("cpp", Some("23")) => "gnu++2b",
        ("cpp", None) if kind == "cpp.ms" => "gnu++11",
        ("cpp", None) if kind == "cpp.ms2017" => "gnu++17",
        _ => return HomeFlags::default(),
    };
    HomeFlags::new(&[language(kind).as_str()], &[format!("-std={standard}")])
}

fn expectation(tag: &str) -> Option<Expectation> {
    let some = |verdicts: &[Verdict]| Rule::Some(None, verdicts.to_vec());
    let rule = match tag {
        "main" | "accepted" => return Some(Expectation::correct()),
        "wrong-answer" | "presentation-error" => some(&[Verdict::Wa, Verdict::Pc]),
        "time-limit-exceeded" => some(&[Verdict::Tle]),
        "memory-limit-exceeded" => some(&[Verdict::Mle]),
        "time-limit-exceeded-or-memory-limit-exceeded" => some(&[Verdict::Tle, Verdict::Mle]),
        "time-limit-exceeded-or-accepted" => Rule::Every(None, vec![Verdict::Ac, Verdict::Tle]),
        "rejected" | "failed" => some(&Verdict::FAILURES),
        _ => return None,
    };
    Some(Expectation::new(tag, vec![rule]))
}
