//! JavaScript, on Node.js.

mod reader;

use std::path::{Path, PathBuf};

use regex::Regex;
use tree_sitter::Node;

use super::own_files::OwnFiles;
use super::row::Language;
use super::rules::{CallForm, Phrases, Rules, Thrown, beside};
use super::staged::Staging;
use super::tool::{Ask, Tool, add_flag};
use crate::files::text::pattern;
use crate::model::{BuildError, Driver};
use crate::sandbox::{LastSignal, Launch};
use crate::syntax::{Import, ImportForm, Reader, Source};

const ROWS: &str = r#"
[javascript]
extensions = ["js", "mjs", "cjs"]
companions = ["json"]
family = "javascript"
# `node --check` passes any .js file that has an `import`, so a file is tried as a script and then as a module.
build = ["node", "-e", '''
const name = process.argv[1], input = require("fs").readFileSync(name, "utf8");
const refuse = (report) => { console.error(report.split("\n    at ")[0]); process.exit(1); };
let asScript = "";
try {
  if (!name.endsWith(".mjs")) {
    require("vm").compileFunction(input.replace(/^#!/, "//"), [], { filename: name });
    process.exit(0);
  }
} catch (error) {
  asScript = error.stack;
}
if (name.endsWith(".cjs")) refuse(asScript);
const { status, stderr } = require("child_process").spawnSync(process.execPath, ["--input-type=module", "--check"], { input });
if (status) refuse(asScript && !/import|export|await/.test(input) ? asScript : String(stderr).replace("[stdin]", name));
''', "{source}"]
run = ["node", "--stack-size={stack_kib}", "--max-old-space-size={memory_mib}", "{main}"]
environment = { OPENSSL_CONF = "/dev/null" }
out_of_memory = ["heap out of memory", "Array buffer allocation failed", "Fatal JavaScript out of memory"]
crash = ["\nNode.js v"]
install = "Node.js (apt install nodejs)"
"#;

pub(super) const IMPORTS: ImportForm =
    ImportForm { grammar: reader::JAVASCRIPT.grammar, sign: "./", brackets: ("(", ")"), read: required };

/// Lets the driver reach what a module does not export.
const SCOPE_HOOK: &str = "\n;globalThis[Symbol.for(\"ojgrade.scope\")] = (__input) => eval(__input);\n";

#[derive(Debug)]
pub struct JavaScript;

impl Rules for JavaScript {
    fn family(&self) -> &'static str {
        "javascript"
    }

    fn title(&self) -> &'static str {
        "JavaScript"
    }

    fn rows(&self) -> &'static str {
        ROWS
    }

    fn reader(&self, _: &Language) -> Option<&'static Reader> {
        Some(&reader::JAVASCRIPT)
    }

    fn references(&self, name: &Path, source: &str) -> Vec<PathBuf> {
        let files = |import: Import| ["", ".js", "/index.js"].map(|ending| format!("{}{ending}", import.name()));
        beside(name, IMPORTS.find(source).into_iter().flat_map(files))
    }

    fn modules(&self, language: &Language, name: &Path, source: &str, _: &[String]) -> Vec<PathBuf> {
        let imports = IMPORTS.find(source);
        let named = imports.iter().map(Import::name).filter(|file| !file.ends_with(".json"));
        beside(
            name,
            named.map(|file| if language.is_source(Path::new(file)) { file.to_owned() } else { format!("{file}.js") }),
        )
    }

    fn accepts(&self, character: char) -> bool {
        character.is_whitespace()
    }

    fn manifest_name(&self) -> Option<&'static str> {
        Some("package.json")
    }

    fn declared_main(&self, manifest: &str) -> Option<String> {
        field(manifest, "main")
    }

    fn finish(&self, staging: &mut Staging) {
        let is_module =
            staging.manifest.as_deref().and_then(|text| field(text, "type")).is_some_and(|kind| kind == "module");
        let imports =
            || staging.files.values().any(|file| pattern!(r"(?m)^\s*(import\b[^(]|export\b)").is_match(&file.text()));
        if is_module && imports() && !staging.files.contains_key(Path::new("package.json")) {
            staging.add_source("package.json", r#"{"type": "module"}"#);
        }
    }

    fn add_libraries(&self, commands: &mut Language, libraries: &[PathBuf]) {
        commands.extend_path("NODE_PATH", libraries);
    }

    fn on_site(&self, _: &Language) -> Option<&'static dyn super::sites::OnSite> {
        Some(&super::sites::javascript::JavaScript)
    }

    fn serves(&self, driver: &Driver) -> bool {
        matches!(driver, Driver::Calls { .. })
    }

    fn call_form(&self) -> CallForm {
        CallForm::TreeOrCode
    }

    fn main_guard(&self) -> Option<&'static str> {
        Some("if (require.main === module)")
    }

    fn drive(&self, _: &Driver, staging: &mut Staging) {
        let main = staging.main.clone();
        staging.set_text(&main, format!("{}{SCOPE_HOOK}", staging.text(&main)));
        let driver = staging.add_support("call.cjs", include_str!("call.cjs"));
        staging.start_with([driver, "{main}".to_owned()]);
    }

    fn describe(&self, name: &str, _: &Path, ask: Ask<'_>) -> Result<Option<Tool>, BuildError> {
        let question = ["-p", "[process.execPath, ...require('module').globalPaths].join('\\n')"];
        let told = ["node", "nodejs"].contains(&name).then(|| ask(&question)).transpose()?.unwrap_or_default();
        let mut lines = told.lines();
        Ok(lines.next().map(|path| Tool { packages: lines.map(PathBuf::from).collect(), ..Tool::at(path) }))
    }

    /// Node puts the source between the place and the error.
    fn error_form(&self) -> Option<&'static Regex> {
        Some(pattern!(r"(?m)^(?<place>.*\.[cm]?js:\d+)\n(?:.*\n){0,4}?(?<text>\w+Error: .*)$"))
    }

    fn read_fault(&self, errors: &str, own: &OwnFiles) -> Option<Thrown> {
        let report = errors.rsplit_once("\nNode.js v")?.0;
        let what = pattern!(r"(?m)^(\w*Error\b.*)\n    at ").captures(report)?.get(1)?;
        Some(Thrown::exception(what.as_str(), Some(own.first_in(&report[what.end()..])?)))
    }

    fn phrases(&self) -> Phrases {
        let too_deep = &["Maximum call stack size exceeded"];
        Phrases { too_deep, stack_dump: &["KEYBOARD_INTERRUPT"], ..Phrases::default() }
    }

    fn dump_stack(&self, run: &mut Launch) -> Option<LastSignal> {
        add_flag(run, "node", "--trace-sigint");
        Some(LastSignal::Interrupt)
    }
}

fn field(manifest: &str, key: &str) -> Option<String> {
    Some(serde_json::from_str::<serde_json::Value>(manifest).ok()?[key].as_str()?.to_owned())
}

fn required(source: &Source<'_>, node: Node<'_>) -> Vec<Import> {
    if node.kind() != "string" {
        return Vec::new();
    }
    let path = source.text_of(node).trim_matches(['"', '\'']);
    let before = source.text[..node.start_byte()].trim_end().trim_end_matches('(').trim_end();
    let is_imported = ["require", "from", "import"].iter().any(|keyword| before.ends_with(keyword));
    Vec::from_iter(
        (is_imported && (path.starts_with("./") || path.starts_with("../"))).then(|| Import::File(path.to_owned())),
    )
}
