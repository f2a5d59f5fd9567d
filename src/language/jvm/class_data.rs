//! An archive of the JDK's own classes, from which a Java program starts sooner.
//!
//! The JDK's archive lacks `Scanner`, `printf` and the locales behind them. This one adds what a program of ours loads.

use std::ffi::OsString;
use std::io::Read;
use std::path::Path;

use crate::language::row::Language;
use crate::language::staged::Staging;
use crate::language::warm::{Bench, Pays, Prelude, left_by};

pub static OF_RUNS: Prelude = Prelude {
    name: "class data",
    pays: Pays::FromRuns(64),
    make,
    apply: Some(|run, _, folder| {
        run.command.splice(1..1, flags(&folder.join(ARCHIVE)));
        true
    }),
};

/// The same for `javac`.
pub static OF_COMPILER: Prelude = Prelude {
    name: "compiler's class data",
    pays: Pays::FromPrograms(8),
    make: |language, bench| {
        let built = bench.build(language, TRAINING, &[&format!("-J-XX:ArchiveClassesAtExit={ARCHIVE}")])?;
        bench.keep(Path::new(ARCHIVE), &mut left_by(&built, ARCHIVE)?)
    },
    apply: Some(|build, _, folder| {
        build.command.insert(1, format!("-J-XX:SharedArchiveFile={}/{ARCHIVE}", folder.display()).into());
        true
    }),
};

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
pub fn suits(staging: &Staging) -> bool {
    // Java reads escapes in names too.
    let is_revealing = staging.mentions(&REVEALING) || staging.mentions(&[".class", "\\u"]);
    runs_only_its_own_classes(&staging.commands) && staging.project.is_none() && !is_revealing
}

fn runs_only_its_own_classes(language: &Language) -> bool {
    let run: Vec<&str> = language.run.iter().map(String::as_str).collect();
    let is_setting = |word: &&str| word.starts_with("-X") || word.starts_with("-D") || *word == "-ea";
    matches!(&run[..], ["java", flags @ .., "-cp", "{folder}", "{main_class}"] if flags.iter().all(is_setting))
}

fn flags(archive: &Path) -> [OsString; 4] {
    let mut named = OsString::from("-XX:SharedArchiveFile=");
    named.push(archive);
    // A JVM that cannot use it, as under a limit of 32 GiB, goes on without, and would say so on standard output.
    let quiet = "-Xlog:cds*=off";
    [named, quiet.into(), "-XX:+UnlockDiagnosticVMOptions".into(), "-XX:ArchiveRelocationMode=0".into()]
}

/// Nothing, if this JDK cannot make the archive, or cannot start from it with the language's flags.
fn make(language: &Language, bench: &mut dyn Bench) -> Option<()> {
    let read = |outcome: &_, name| {
        let mut bytes = Vec::new();
        left_by(outcome, name)?.read_to_end(&mut bytes).ok().map(|_| bytes)
    };
    let mut among = Staging::empty(language);
    among.add_source("Main.class", read(&bench.build(language, TRAINING, &[])?, "Main.class")?);
    let run = among.fill(&language.run, Path::new(""), None, Some("Main"));
    let mut step = |command: Vec<String>, flags: &[OsString], among: &Staging| {
        let mut launch = bench.launch(command);
        launch.command.splice(1..1, flags.iter().cloned());
        bench.run(&launch, among).ok().filter(|outcome| outcome.usage.succeeded())
    };
    let trained = step(run.clone(), &[format!("-XX:DumpLoadedClassList={LIST}").into()], &among)?;
    among.add_source(LIST, jdk_classes(&String::from_utf8(read(&trained, LIST)?).ok()?));
    let (extra, archive) = (format!("-XX:ExtraSharedClassListFile={LIST}"), format!("-XX:SharedArchiveFile={ARCHIVE}"));
    // Only under G1 does a JVM put objects into an archive.
    let dump = ["java", "-Xshare:dump", "-XX:+UseG1GC", "-XX:-UsePerfData", "-Xmx128m", &extra, &archive];
    let archive = read(&step(dump.map(String::from).into(), &[], &among)?, ARCHIVE)?;
    among.add_source(ARCHIVE, archive.clone());
    let insisting = [&flags(Path::new(ARCHIVE))[..], &["-Xshare:on".into()]].concat();
    step(run, &insisting, &among).filter(|tried| tried.output == trained.output)?;
    bench.keep(Path::new(ARCHIVE), &mut archive.as_slice())
}

/// A list of loaded classes without our own, and without its numbers, which would clash with those of the JDK's list.
fn jdk_classes(list: &str) -> Vec<u8> {
    let lines = list.lines().filter(|line| !line.split(' ').any(|word| word.starts_with("Main")));
    lines.flat_map(|line| [line.split(" id: ").next().unwrap_or(line), "\n"]).collect::<String>().into_bytes()
}
