//! Which files are built, and under what names, without any compiler.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::{Omission, left_out, stage};
use crate::language::{Languages, Owner, Staging};
use crate::model::{Assembly, Framework, Listing, NamedFile, Neighbours, Program, Suite};

/// The student's files, of which the first is judged; the teacher's; and the student's that are built, as they are named there.
struct Row {
    own: &'static [(&'static str, &'static str)],
    provided: &'static [(&'static str, &'static str)],
    built: &'static str,
}

const BOX: (&str, &str) = ("box.cpp", "int volume() { return 1; }");
const STACK: (&str, &str) = ("Stack.java", "public class Stack {}");

#[rustfmt::skip]
const ROWS: [Row; 11] = [
    Row { own: &[("src/main.c", "#include \"add.h\"\nextern int base;\nint main() { return add(base); }"), ("src/add.c", "int add(int a) { return a; }"),
        ("src/data.c", "int base = 0;"), ("include/add.h", "int add(int);")], provided: &[], built: "include/add.h src/add.c src/data.c src/main.c" },
    Row { own: &[("a.py", "import b"), ("b.py", "from c import d"), ("c/d.py", "")], provided: &[], built: "a.py b.py c/d.py" },
    Row { own: &[("s01.py", "def push(): pass")], provided: &[("main.py", "import stack\nstack.push()")], built: "stack.py" },
    Row { own: &[("hw (1).java", "public class Sum { public static void main(String[] a) { new Part(); } }"), ("Part.java", "class Part {}")],
        provided: &[], built: "Part.java Sum.java" },
    Row { own: &[("main.go", "package main\nfunc main() { add() }"), ("add.go", "package main\nfunc add() {}")], provided: &[], built: "add.go main.go" },
    Row { own: &[("main.go", "package main\nimport (\"fmt\"; \"hw/ops\")\nfunc main() {}"), ("go.mod", "module hw"), ("ops/add.go", "package ops")],
        provided: &[], built: "go.mod main.go ops/add.go" },
    Row { own: &[("A.cs", "class A { static void Main() { new B(); } }"), ("B.cs", "class B {}")], provided: &[], built: "A.cs B.cs" },
    Row { own: &[BOX], provided: &[("t.cpp", "#if 0\n#include \"old.h\"\n#endif\nint volume();\nint main() { volume(); }")], built: "box.cpp" },
    Row { own: &[BOX], provided: &[("t.cpp", "#include \"catch.hpp\"\n#include \"box.h\"\nint main() { volume(); }"), ("box.h", "")], built: "box.cpp" },
    Row { own: &[("s01.cpp", BOX.1)], provided: &[("t.cpp", "#include \"solution.h\"\nint main() { volume(); }")], built: "solution.h" },
    Row { own: &[STACK, ("Test.java", "class Test { broken")], provided: &[("T.java", "import org.junit.*;\nclass T { @Test void a() { new Stack(); } }")],
        built: "Stack.java" },
];

struct Laid {
    _folder: tempfile::TempDir,
    program: Program,
    assembly: Assembly,
}

fn lay(own: &[(&str, &str)], provided: &[(&str, &str)]) -> Laid {
    let folder = tempfile::tempdir().unwrap();
    let write = |side: &str, files: &[(&str, &str)]| -> Vec<NamedFile> {
        let each = |(name, text): &(&str, &str)| {
            let path = folder.path().join(side).join(name);
            std::fs::create_dir_all(path.parent().unwrap()).and_then(|()| std::fs::write(&path, text)).unwrap();
            NamedFile { name: name.into(), path }
        };
        files.iter().map(each).collect()
    };
    let (own, files) = (write("own", own), write("provided", provided));
    let program = Program {
        name: Some(own[0].name.clone()),
        neighbours: Neighbours::Only(own.clone()),
        ..Program::at(&own[0].path)
    };
    let assembly = if provided.iter().any(|(_, text)| text.contains("junit")) {
        let (name, notes) = Default::default();
        Assembly::default().with_suite(&Suite {
            originals: Vec::new(),
            submitted: Vec::new(),
            taken: Vec::new(),
            name,
            framework: Framework::Junit,
            files,
            points: None,
            listing: Listing::Done,
            notes,
        })
    } else {
        Assembly { provided: files, ..Assembly::default() }
    };
    Laid { _folder: folder, program, assembly }
}

fn staged(Laid { program, assembly, .. }: &Laid) -> Staging {
    stage(program, assembly, &Languages::built_in()).unwrap()
}

#[test]
fn a_program_is_the_files_that_it_needs() {
    for Row { own, provided, built } in ROWS {
        let staging = staged(&lay(own, provided));
        assert_eq!(Vec::from_iter(staging.own().map(|(name, _)| name.to_str().unwrap())).join(" "), built);
    }
}

#[test]
fn an_editors_package_is_set_aside_only_for_code_without_one() {
    let own = [("lab1/Stack.java", "package lab1;\npublic class Stack {}")];
    let text = |driver| staged(&lay(&own, &[("Main.java", driver)])).own_text("lab1/Stack.java").into_owned();
    assert_eq!(text("class Main { void main() { new Stack(); } }"), "             \npublic class Stack {}");
    assert_eq!(text("import lab1.Stack;\nclass Main { void main() { new Stack(); } }"), own[0].1);
}

#[test]
fn each_file_that_is_left_out_has_its_reason() {
    let own = [
        ("list.c", "int size() {}"),
        ("draft.c", "int other() {}"),
        ("list.o", ""),
        ("main.c", ""),
        ("notes.pdf", ""),
        ("try.c", "int main() {}"),
    ];
    let laid = lay(&own, &[("main.c", "int main() { size(); }")]);
    let reasons =
        Vec::from_iter(left_out(&laid.program, &laid.assembly, &staged(&laid)).into_iter().map(|(_, why)| why));
    use Omission::*;
    assert_eq!(reasons, [Unneeded, MadeByBuild, CopyOfProvided, OtherKind, OtherProgram]);
}

proptest! {
    #![proptest_config(Config { cases: 64, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn the_order_of_files_and_an_unused_one_change_nothing(row in 0..ROWS.len(), stem in "[A-Z]q[a-z]{3}", seed: u64) {
        let Row { own, provided, .. } = ROWS[row];
        let ending = own[0].0.rsplit('.').next().unwrap();
        // A module takes all of its sources.
        let extra = if own.iter().any(|(name, _)| *name == "go.mod") { format!("{stem}.txt") } else { format!("{stem}.{ending}") };
        let mut more = lay(&[own, &[(&extra, "this is ( no program")]].concat(), provided);
        if let Neighbours::Only(files) = &mut more.program.neighbours {
            fastrand::Rng::with_seed(seed).shuffle(files);
        }
        let plan = |staging: Staging| (staging.digest_of(|file| file.owner != Owner::Package), staging.commands.build, staging.commands.run);
        prop_assert_eq!(plan(staged(&more)), plan(staged(&lay(own, provided))));
    }
}
