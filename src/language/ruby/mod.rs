//! Ruby.

use std::path::{Path, PathBuf};

use regex::Regex;

use super::own_files::OwnFiles;
use super::row::Language;
use super::rules::{CallForm, Phrases, Rules, Thrown, beside};
use super::staged::Staging;
use super::tool::{Ask, Tool};
use crate::files::text::pattern;
use crate::model::{BuildError, Driver};
use crate::sandbox::{LastSignal, Launch};

const ROWS: &str = r#"
[ruby]
extensions = ["rb"]
last_resort = ["rb"]
family = "ruby"
build = ["ruby", "--disable-gems", "-c", "{source}"]
run = ["ruby", "-I{folder}", "{main}"]
# Ruby's own stack holds about ten thousand calls. Only the part that is used takes memory.
environment = { RUBY_THREAD_VM_STACK_SIZE = "268435456" }
out_of_memory = ["(NoMemoryError)", "[FATAL] failed to allocate memory"]
uncaught = ["terminated with exception (report_on_exception is true)"]
crash = [":in `", ":in '"]
install = "Ruby (apt install ruby)"
"#;

#[derive(Debug)]
pub struct Ruby;

impl Rules for Ruby {
    fn family(&self) -> &'static str {
        "ruby"
    }

    fn title(&self) -> &'static str {
        "Ruby"
    }

    fn rows(&self) -> &'static str {
        ROWS
    }

    fn references(&self, name: &Path, source: &str) -> Vec<PathBuf> {
        let required =
            pattern!(r#"(?m)^[^#\n]*?\b(?:require_relative|require|load)\b[ (]*["']([^"'\n]+?)(?:\.rb)?["']"#);
        beside(name, required.captures_iter(source).map(|found| format!("{}.rb", &found[1])))
    }

    /// A plain `require` is of a library.
    fn modules(&self, _: &Language, name: &Path, source: &str, _: &[String]) -> Vec<PathBuf> {
        let own = source.lines().filter(|line| line.contains("require_relative") || line.contains("./"));
        self.references(name, &own.collect::<Vec<_>>().join("\n"))
    }

    fn accepts(&self, _: char) -> bool {
        true
    }

    fn add_libraries(&self, commands: &mut Language, libraries: &[PathBuf]) {
        commands.extend_path("RUBYLIB", libraries);
    }

    fn serves(&self, driver: &Driver) -> bool {
        matches!(driver, Driver::Calls { .. })
    }

    fn call_form(&self) -> CallForm {
        CallForm::TreeOrCode
    }

    fn main_guard(&self) -> Option<&'static str> {
        Some("if __FILE__ == $0")
    }

    fn drive(&self, _: &Driver, staging: &mut Staging) {
        let driver = staging.add_support("call.rb", include_str!("call.rb"));
        staging.start_with([driver, "{main}".to_owned()]);
    }

    fn describe(&self, name: &str, _: &Path, ask: Ask<'_>) -> Result<Option<Tool>, BuildError> {
        let told = (name == "ruby").then(|| ask(&["-rrbconfig", "-e", "puts RbConfig.ruby"])).transpose()?;
        Ok(told.and_then(|told| told.lines().last().map(Tool::at)))
    }

    fn error_form(&self) -> Option<&'static Regex> {
        Some(pattern!(r"(?m)^(?<place>.*\.rb:\d+)(?::\d+)?: (?<text>.*)$"))
    }

    fn read_fault(&self, errors: &str, own: &OwnFiles) -> Option<Thrown> {
        let found = pattern!(r"(?m)^.*:\d+:in [`'][^\n]*?': (.*) \(([\w:]+)\)$").captures(errors)?;
        let place = own.first_in(&errors[found.get(0)?.start()..])?;
        Some(Thrown::exception(&format!("{}: {}", &found[2], &found[1]), Some(place)))
    }

    fn phrases(&self) -> Phrases {
        Phrases { too_deep: &["SystemStackError"], stack_dump: &[": Interrupt"], ..Phrases::default() }
    }

    fn dump_stack(&self, _: &mut Launch) -> Option<LastSignal> {
        Some(LastSignal::Interrupt)
    }
}
