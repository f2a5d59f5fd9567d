//! An archive of the JDK's own classes, from which a Java program starts sooner.
//!
//! The JDK's archive lacks `Scanner`, `printf` and the locales behind them. This one adds what a program of ours loads.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::io::Read;
use std::path::{Path, PathBuf};

use super::command::{Words, launch};
use super::entry::Draft;
use super::family::Family;
use super::probe::Toolchain;
use super::runnable::under_memory_limit;
use super::{Language, Sources, compiler};
use crate::files::cache::Cache;
use crate::model::Size;
use crate::sandbox::{Launch, Outcome, Runner};

/// How many runs it takes for the making to pay.
pub const PAYS_FROM: usize = 64;

const ARCHIVE: &str = "java.jsa";
const LIST: &str = "classes.txt";
const TRAINING: &str = r#"import java.io.*; import java.math.*; import java.util.*; import java.util.stream.*;
public class Main {
    public static void main(String[] args) throws IOException {
        new Scanner(System.in).hasNext();
        Scanner in = new Scanner("1 2 3.5 word\nsome more\n");
        int count = in.nextInt();
        long large = in.nextLong();
        double real = in.nextDouble();
        String word = in.next() + in.nextLine();
        System.out.printf("%d %5d %.2f %s%n", count, large, real, word);
        System.out.println("a " + count + " " + real + large);
        StringTokenizer words = new StringTokenizer(new BufferedReader(new StringReader("3 4")).readLine());
        new StreamTokenizer(new InputStreamReader(new BufferedInputStream(System.in))).nextToken();
        int[] numbers = Arrays.stream("2 1".trim().split("\\s+")).mapToInt(Integer::parseInt).toArray();
        Arrays.sort(numbers);
        List<Integer> list = new ArrayList<>(Arrays.asList(2, 1));
        list.sort((a, b) -> a - b);
        PrintWriter out = new PrintWriter(new BufferedWriter(new OutputStreamWriter(System.out)));
        out.println(List.of(new PriorityQueue<>(list), new TreeSet<>(list), new LinkedList<>(list), new Stack<>()));
        out.println(new BigDecimal(new BigInteger(words.nextToken())) + Arrays.toString(numbers));
        out.flush();
    }
}"#;

/// An object's default hash code is the same on every run, but another one with the archive. By these words a program
/// can see such a code, or an order that follows from it or from where the JVM keeps its classes.
const REVEALING: [&str; 11] = [
    "Hash",
    "hash",
    "toSet",
    "toMap",
    "Unmodifiable",
    "groupingBy",
    "Concurrent",
    "Properties",
    "reflect",
    "getClass",
    "forName",
];

/// Whether the archive can change nothing in what the program works out.
pub fn suits(sources: &Sources<'_>, language: &Language) -> bool {
    let is_revealing = |bytes: &Vec<u8>| {
        // Java reads escapes in names too.
        REVEALING.iter().chain(&[".class", "\\u"]).any(|word| memchr::memmem::find(bytes, word.as_bytes()).is_some())
    };
    runs_only_its_own_classes(language) && sources.project.is_none() && !sources.files.values().any(is_revealing)
}

fn runs_only_its_own_classes(language: &Language) -> bool {
    let run: Vec<&str> = language.run.iter().map(String::as_str).collect();
    let is_setting = |word: &&str| word.starts_with("-X") || word.starts_with("-D") || *word == "-ea";
    language.family == Family::Java
        && matches!(&run[..], ["java", flags @ .., "-cp", "{folder}", "{main_class}"] if flags.iter().all(is_setting))
}

/// Makes a run start from the archive in `folder`.
pub fn apply(run: &mut Launch, folder: &Path) {
    run.command.splice(1..1, flags(&folder.join(ARCHIVE)));
    run.toolchain.push(folder.to_owned());
}

fn flags(archive: &Path) -> [OsString; 4] {
    let mut named = OsString::from("-XX:SharedArchiveFile=");
    named.push(archive);
    // A JVM that cannot use it, as under a limit of 32 GiB, goes on without, and would say so on standard output.
    let quiet = "-Xlog:cds*=off";
    [named, quiet.into(), "-XX:+UnlockDiagnosticVMOptions".into(), "-XX:ArchiveRelocationMode=0".into()]
}

/// Nothing, if this JDK cannot make the archive, or cannot start from it with the language's flags.
pub fn make(language: &Language, toolchain: &Toolchain, cache: &Cache, runner: &mut Runner) -> Option<Draft> {
    let sources = Sources::of_text(language, TRAINING)?;
    let words = Words { sources: &sources, folder: Path::new(""), main_class: Some("Main"), source: None };
    let mut step = |command: Vec<String>, flags: &[OsString], files: &BTreeMap<PathBuf, Vec<u8>>| {
        let mut launch = under_memory_limit(&launch(language, toolchain, command), Size::mib(256));
        launch.command.splice(1..1, flags.iter().cloned());
        compiler::run(runner, &launch, files, None).ok().filter(|outcome| outcome.usage.succeeded())
    };

    let mut files = BTreeMap::from([take(&step(words.fill(&language.build), &[], &sources.files)?, "Main.class")?]);
    let trained = step(words.fill(&language.run), &[format!("-XX:DumpLoadedClassList={LIST}").into()], &files)?;
    let list = BTreeMap::from([(LIST.into(), jdk_classes(&String::from_utf8(take(&trained, LIST)?.1).ok()?))]);
    let (extra, archive) = (format!("-XX:ExtraSharedClassListFile={LIST}"), format!("-XX:SharedArchiveFile={ARCHIVE}"));
    // Only under G1 does a JVM put objects into an archive.
    let dump = ["java", "-Xshare:dump", "-XX:+UseG1GC", "-XX:-UsePerfData", "-Xmx128m", &extra, &archive];
    files.extend([take(&step(dump.map(String::from).into(), &[], &list)?, ARCHIVE)?]);
    let insisting = [&flags(Path::new(ARCHIVE))[..], &["-Xshare:on".into()]].concat();
    step(words.fill(&language.run), &insisting, &files).filter(|tried| tried.output == trained.output)?;

    let mut draft = Draft::new(cache).ok()?;
    draft.add(Path::new(ARCHIVE), files[Path::new(ARCHIVE)].as_slice()).ok()?;
    Some(draft)
}

fn take(outcome: &Outcome, name: &str) -> Option<(PathBuf, Vec<u8>)> {
    let mut bytes = Vec::new();
    outcome.scratch.as_ref()?.take(Path::new(name))?.read_to_end(&mut bytes).ok()?;
    Some((name.into(), bytes))
}

/// A list of loaded classes without our own, and without its numbers, which would clash with those of the JDK's list.
fn jdk_classes(list: &str) -> Vec<u8> {
    let lines = list.lines().filter(|line| !line.split(' ').any(|word| word.starts_with("Main")));
    lines.flat_map(|line| [line.split(" id: ").next().unwrap_or(line), "\n"]).collect::<String>().into_bytes()
}
