//! An archive of JUnit's classes, read and verified once, which the JVM of each suite maps instead of opening the jars.
//!
//! It is made from a suite of ojgrade's own, and holds only what is in the JDK and in JUnit's jars.

use std::ffi::OsString;
use std::io::Read;
use std::path::Path;

use super::junit::{self, REPORT};
use crate::language::row::Language;
use crate::language::staged::Staging;
use crate::language::warm::{Bench, Pays, Prelude, left_by};

const ARCHIVE: &str = "junit.jsa";
const LIST: &str = "classes.lst";

/// Uses what most suites do. It gives the driver its orders itself.
const SAMPLE: &str = r#"import static org.junit.jupiter.api.Assertions.*;
import org.junit.jupiter.api.*;

class Sample {
    public static void main(String[] unused) throws Exception {
        System.setIn(new java.io.ByteArrayInputStream(new String(new char[99]).replace('\0', '\n').getBytes()));
        ojgrade.OjgradeJunit5.main(new String[] {"Sample"});
    }

    @BeforeAll static void first() {}
    @BeforeEach void before() {}
    @AfterEach void after() {}
    @Test @DisplayName("passes") void passes() { assertArrayEquals(new int[0], new int[0]); assertTrue(true); }
    @Test void fails() { assertEquals(1, 2, "for " + this); }
    @Test @Timeout(60) void raises() { assertThrows(RuntimeException.class, () -> Integer.parseInt("")); }
}
"#;

pub static JUNIT5: Prelude = Prelude {
    name: SAMPLE,
    // Objects get other default hash codes with it, and a verdict must not depend on how many programs are judged.
    pays: Pays::FromRuns(0),
    make,
    apply: Some(|run, _, folder| {
        // A JVM that cannot use it reads the jars, and must not say so among a test's output.
        let mut archive = OsString::from("-XX:SharedArchiveFile=");
        archive.push(folder.join(ARCHIVE));
        run.command.splice(1..1, [archive, "-Xshare:auto".into(), "-Xlog:cds*=off,class+path=off".into()]);
        true
    }),
};

/// The class path of `language` is JUnit's jars, and then the program's folder.
fn make(language: &Language, bench: &mut dyn Bench) -> Option<()> {
    let mut staging = Staging::of_text(language, SAMPLE)?;
    [junit::DRIVER5, REPORT].into_iter().for_each(|source| junit::add_driver(&mut staging, source));
    for (name, class) in bench.made_from(language, &staging)? {
        staging.add_source(name, class);
    }
    let mut run = staging.fill(&language.run, Path::new("."), None, Some("Sample"));
    let mut listing = bench.launch(run.clone());
    listing.command.insert(1, format!("-XX:DumpLoadedClassList={LIST}").into());
    let mut list = Vec::new();
    left_by(&bench.run(&listing, &staging).ok()?, LIST)?.read_to_end(&mut list).ok()?;
    staging.add_source(LIST, list);

    let path = run.iter().rposition(|word| word == "-cp")? + 1;
    run[path] = run[path].rsplit_once(':')?.0.to_owned();
    run.truncate(path + 1);
    run.extend(["-Xshare:dump".into(), format!("-XX:SharedClassListFile={LIST}")]);
    run.push(format!("-XX:SharedArchiveFile={ARCHIVE}"));
    let dumping = bench.launch(run);
    let outcome = bench.run(&dumping, &staging).ok().filter(|outcome| outcome.usage.succeeded())?;
    bench.keep(Path::new(ARCHIVE), &mut left_by(&outcome, ARCHIVE)?)
}
