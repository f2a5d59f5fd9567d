//! Java and Kotlin.

mod class_archive;
mod classes;
mod junit;
mod mending;
mod reader;
mod resident;
mod scanners;
mod self_contained;
mod unbuilt;

use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::own_files::OwnFiles;
use super::own_main;
use super::row::{Language, Linking};
use super::rules::{Caller, Phrases, Pool, Rules, Thrown};
use super::staged::{SUPPORT, Staging};
use super::tool::{Ask, Tool, Toolchain, add_flag};
use super::warm::{Prelude, ResidentBuild};
use crate::files::text::pattern;
use crate::model::{BuildError, Driver, Framework, Habit, Inputs, NamedFile, Profile, Result};
use crate::sandbox::{LastSignal, Launch};
use crate::syntax::{Reader, has_main};

const JAVA_ROWS: &str = r#"
[java]
extensions = ["java"]
family = "java"
build = [
  "javac", "-J-XX:+UseSerialGC", "-J-XX:TieredStopAtLevel=1", "-J-XX:-UsePerfData", "-J-XX:ActiveProcessorCount=2",
  "-J-Xmx1g", "-J-Xss64m", "-J-Dfile.encoding=UTF-8", "-encoding", "UTF-8", "-proc:none", "-d", ".", "{sources}",
]
run = [
  "java", "-XX:+UseSerialGC", "-XX:ActiveProcessorCount=2", "-XX:-UsePerfData", "-XX:-CreateCoredumpOnCrash",
  "-Xms{heap_start_mib}m", "-Xmx{memory_mib}m", "-XX:NewRatio=7", "-Xss{stack_kib}k", "-Dfile.encoding=UTF-8",
  "-Dstdout.encoding=UTF-8", "-Dstderr.encoding=UTF-8", "-Djava.io.tmpdir=.", "-DONLINE_JUDGE=true",
  # Code is compiled later than usual, which spares the JDK's own start from it: first after 4,096 calls or 16,384 turns
  # of a loop, and with all optimisations after 30,000 calls or 200,000 turns.
  "-XX:Tier0InvokeNotifyFreqLog=12", "-XX:Tier0BackedgeNotifyFreqLog=14", "-XX:Tier4InvocationThreshold=30000",
  "-XX:Tier4CompileThreshold=200000", "-XX:Tier4BackEdgeThreshold=200000", "-cp", "{folder}", "{main_class}",
]
extra_memory = "96MiB"
out_of_memory = ["java.lang.OutOfMemoryError"]
uncaught = ['Exception in thread "']
crash = ['Exception in thread "main"']
install = "a JDK (apt install default-jdk-headless)"
"#;

const KOTLIN_ROWS: &str = r#"
[kotlin]
extensions = ["kt"]
family = "kotlin"
build = ["kotlinc", "{sources}", "-include-runtime", "-nowarn", "-d", "program.jar"]
run = [
  "java", "-XX:+UseSerialGC", "-XX:ActiveProcessorCount=2", "-XX:-UsePerfData", "-XX:-CreateCoredumpOnCrash",
  "-Xms{heap_start_mib}m", "-Xmx{memory_mib}m", "-XX:NewRatio=7", "-Xss{stack_kib}k", "-Dfile.encoding=UTF-8",
  "-Dstdout.encoding=UTF-8", "-Dstderr.encoding=UTF-8", "-Djava.io.tmpdir=.", "-DONLINE_JUDGE=true",
  "-jar", "{folder}/program.jar",
]
version = ["kotlinc", "-version"]
environment = { JAVA_OPTS = "-Xmx1g -XX:+UseSerialGC -XX:TieredStopAtLevel=1 -XX:-UsePerfData -XX:ActiveProcessorCount=2 -Djava.io.tmpdir=." }
extra_memory = "96MiB"
out_of_memory = ["java.lang.OutOfMemoryError"]
uncaught = ['Exception in thread "']
crash = ['Exception in thread "main"']
install = "Kotlin (apt install kotlin) and a JDK"
"#;

#[derive(Debug)]
pub struct Java;

impl Rules for Java {
    fn family(&self) -> &'static str {
        "java"
    }

    fn title(&self) -> &'static str {
        "Java"
    }

    fn rows(&self) -> &'static str {
        JAVA_ROWS
    }

    fn reader(&self, _: &Language) -> Option<&'static Reader> {
        Some(&reader::JAVA)
    }

    fn linking(&self) -> Linking {
        Linking::ByClass
    }

    fn empty_program(&self) -> Option<&'static str> {
        Some("public class Main { public static void main(String[] args) {} }\n")
    }

    fn starts(&self, source: &str) -> Option<bool> {
        Some(has_main(Some(reader::JAVA.grammar), source, Some("void")))
    }

    fn used_names<'a>(&self, _: &Language, source: &'a str) -> Vec<&'a str> {
        classes::used_names(source)
    }

    fn needs_framework(&self, _: &Path, source: &str) -> bool {
        source.contains("import org.junit")
    }

    fn accepts(&self, character: char) -> bool {
        matches!(character, '\u{200b}'..='\u{200d}' | '\u{2060}')
    }

    fn wanted(&self, staging: &Staging, name: &Path, pool: Pool<'_>) -> Vec<PathBuf> {
        classes::wanted(staging, name, pool)
    }

    fn proper_name(&self, name: &Path, source: &str) -> Option<String> {
        classes::file_name(name, source)
    }

    fn yield_to(&self, caller: &Caller<'_>, staging: &mut Staging) {
        classes::join_default_package(caller, staging);
    }

    /// Assertions are on in the teacher's classes.
    fn finish(&self, staging: &mut Staging) {
        let asserting = staging.teachers_sources().filter(|(_, text)| text.contains("assert"));
        let flags: Vec<String> = asserting
            .flat_map(|(_, text)| classes::qualified_types(&text))
            .map(|class| format!("-ea:{class}"))
            .collect();
        if staging.commands.run.first().is_some_and(|tool| tool == "java") {
            staging.commands.run.splice(1..1, flags);
        }
    }

    fn add_libraries(&self, commands: &mut Language, libraries: &[PathBuf]) {
        classes::extend_class_path(commands, &classes::with_jars(libraries));
    }

    fn on_site(&self, _: &Language) -> Option<&'static dyn super::sites::OnSite> {
        Some(&super::sites::java::Java)
    }

    fn serves(&self, driver: &Driver) -> bool {
        matches!(
            driver,
            Driver::Tests { framework: Framework::Junit, .. } | Driver::Calls { setup: None, inputs: Inputs::Literal }
        )
    }

    fn drive(&self, driver: &Driver, staging: &mut Staging) {
        if let Driver::Tests { .. } = driver {
            return junit::drive(staging);
        }
        let mut sources = staging.compiled();
        sources.sort_by_key(|name| *name != staging.main);
        let classes = Vec::from_iter(sources.iter().flat_map(|name| classes::qualified_types(&staging.text(name))));
        staging.add_source(format!("{SUPPORT}/OjgradeCall.java"), include_str!("OjgradeCall.java"));
        staging.start_with(["ojgrade.OjgradeCall".to_owned()].into_iter().chain(classes));
    }

    fn equip(&self, commands: &mut Language, staging: &Staging, _: &Toolchain) -> Result<()> {
        junit::equip(commands, staging)
    }

    fn salvage(&self, staging: &Staging, errors: &str) -> super::Salvage {
        let is_driven = matches!(staging.driver, Some(Driver::Tests { framework: Framework::Junit, .. }));
        if is_driven { unbuilt::salvage(staging, errors) } else { super::Salvage::default() }
    }

    fn frameworks(&self, language: &Language, _: &Toolchain) -> Vec<(&'static str, Result<Vec<PathBuf>>)> {
        junit::versions(language)
    }

    fn describe(&self, name: &str, found: &Path, ask: Ask<'_>) -> Result<Option<Tool>, BuildError> {
        let settings = match name {
            "java" => ask(&["-XshowSettings:properties", "-version"])?,
            "javac" => ask(&["-J-XshowSettings:properties", "-version"])?,
            _ => return Ok(None),
        };
        let home = settings.lines().find_map(|line| line.trim().strip_prefix("java.home = "));
        let mut tool = home.map(|home| Tool::in_root(home.trim_end_matches("/jre"), found));
        tool.iter_mut().for_each(|tool| tool.folders.extend(linked_settings(&tool.folders[0])));
        Ok(tool)
    }

    fn main_class(&self, staging: &Staging, built: &[NamedFile]) -> Result<Option<String>, BuildError> {
        classes::main_class(staging, built).map(Some)
    }

    fn resident_build(&self, staging: &Staging, plain: &Launch) -> Option<ResidentBuild> {
        resident::build(staging, plain)
    }

    fn run_prelude(&self, staging: &Staging, commands: &Language) -> Option<(&'static Prelude, Language)> {
        Some((&class_archive::JUNIT5, junit::archiver(staging, commands)?))
    }

    fn resident_runs(&self, staging: &Staging, built: &[NamedFile]) -> Option<&'static Prelude> {
        resident::can_run(staging, built).then_some(&resident::CASES)
    }

    fn instrument(&self, _: &mut Language, profile: Profile, _: &Toolchain) -> Result<Option<Vec<&'static str>>> {
        Ok((profile == Profile::Warnings).then(|| vec!["-Xlint:all,-serial,-path,-options", "-Xmaxwarns", "10000"]))
    }

    fn mending(&self, _: &Language) -> Option<&'static super::mending::Mending> {
        Some(&mending::JAVA)
    }

    fn compilers(&self) -> &'static [&'static str] {
        &["javac"]
    }

    fn compile_hint(&self, _: &Staging, errors: &str) -> Option<String> {
        let lacking = pattern!(r"method ((?:get|add|remove)(?:First|Last)|reversed)\(.*\n.*\b(?:Array)?List\b");
        Some(format!("a List has {}() only from Java 21 on, and this javac is older", &lacking.captures(errors)?[1]))
    }

    fn habit(&self, staging: &Staging) -> Option<Habit> {
        let text = staging.text(&staging.main);
        (text.contains("Scanner") && scanners::are_several(&staging.language.parse(&text)))
            .then_some(Habit::SeveralScanners)
    }

    fn read_fault(&self, errors: &str, own: &OwnFiles) -> Option<Thrown> {
        let trace = errors.split_once("Exception in thread \"")?.1;
        let trace = trace
            .rsplit_once("\nCaused by: ")
            .map_or(trace.lines().next()?.rfind("\" ").map_or(trace, |end| &trace[end + 2..]), |(_, cause)| cause);
        let (what, frames) = trace.split_once("\n\tat ")?;
        // The runtime's own frames start with their module.
        let mut frames = frames.lines().filter(|frame| !pattern!(r"^(?:\tat )?(?:java|jdk|kotlin)\.").is_match(frame));
        Some(Thrown::exception(what.lines().next()?, Some(frames.find_map(|frame| own.place_in(frame))?)))
    }

    fn phrases(&self) -> Phrases {
        Phrases {
            too_deep: &["StackOverflow"],
            read_past_end: &["java.util.NoSuchElementException\n\tat java.base/java.util.Scanner.", "No line found"],
            no_file: &["NoSuchFileException"],
            no_display: &["java.awt.HeadlessException"],
            stack_dump: &["Full thread dump"],
        }
    }

    fn dump_stack(&self, run: &mut Launch) -> Option<LastSignal> {
        add_flag(run, "java", "-XX:+DisplayVMOutputToStderr");
        Some(LastSignal::QuitThenTerminate)
    }
}

#[derive(Debug)]
pub struct Kotlin;

impl Rules for Kotlin {
    fn family(&self) -> &'static str {
        "kotlin"
    }

    fn title(&self) -> &'static str {
        "Kotlin"
    }

    fn rows(&self) -> &'static str {
        KOTLIN_ROWS
    }

    fn linking(&self) -> Linking {
        Linking::ByClass
    }

    fn empty_program(&self) -> Option<&'static str> {
        Some("fun main(args: Array<String>) {}\n")
    }

    fn starts(&self, source: &str) -> Option<bool> {
        Some(has_main(None, source, Some("fun")))
    }

    fn yield_to(&self, caller: &Caller<'_>, staging: &mut Staging) {
        own_main::rename(staging, Some("fun"), |_, _, free| caller.has_entry.then_some(free));
    }

    /// `java -jar` takes no class path, but does add to that of its own classes.
    fn add_libraries(&self, commands: &mut Language, libraries: &[PathBuf]) {
        commands.extend_path("CLASSPATH", &classes::with_jars(libraries));
        let jars = commands.environment["CLASSPATH"].clone();
        if commands.build.first().is_some_and(|tool| tool == "kotlinc") && commands.run[0] == "java" {
            commands.run.insert(1, format!("-Xbootclasspath/a:{jars}"));
            commands.build.extend(["-cp".to_owned(), jars]);
        }
    }

    fn dump_stack(&self, run: &mut Launch) -> Option<LastSignal> {
        Java.dump_stack(run)
    }
}

/// Distributions move a JDK's settings to `/etc`, and link to them.
fn linked_settings(home: &Path) -> Vec<PathBuf> {
    let entries = ["conf", "lib"].into_iter().flat_map(|part| WalkDir::new(home.join(part))).flatten();
    let targets = entries.filter(walkdir::DirEntry::path_is_symlink).filter_map(|link| link.path().canonicalize().ok());
    targets
        .filter(|target| target.to_string_lossy().starts_with("/etc/java"))
        .map(|target| target.iter().take(3).collect())
        .collect()
}
