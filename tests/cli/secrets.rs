//! Nothing hidden reaches a student: not through a page, Gradescope's file, Moodle's comment, a kit or a made input.

use std::io::Read;

use fastrand::Rng;
use regex::Regex;
use serde_json::Value;

use crate::lab::{Lab, column, lacks_tool};

/// Makes words that occur nowhere by chance, and remembers them.
struct Markers {
    rng: Rng,
    planted: Vec<String>,
}

impl Markers {
    fn word(&mut self) -> String {
        let word: String =
            (0..self.rng.usize(8..=12)).filter_map(|_| self.rng.choice(*b"ghjkmpqvwxz")).map(char::from).collect();
        self.planted.push(word.clone());
        word
    }

    fn number(&mut self) -> String {
        self.planted.push(self.rng.u32(100_000_000..1_000_000_000).to_string());
        self.planted[self.planted.len() - 1].clone()
    }

    fn one_of(&mut self, choices: &[&'static str]) -> &'static str {
        choices[self.rng.usize(..choices.len())]
    }

    /// Those of which a text has a telling part, whatever markup, escapes, spacing or letter case lie between.
    fn found_in(&self, text: &str) -> Vec<&str> {
        let noise = Regex::new(r"(?s)<style>.*?</style>|</?[a-z][^>]*>|&#?\w+;|\\[nrt]|[^0-9A-Za-z]").unwrap();
        let bare = format!("{} {text}", noise.replace_all(text, "")).to_lowercase();
        let is_there = |marker: &&String| (7..=marker.len()).any(|end| bare.contains(&marker[end - 7..end]));
        self.planted.iter().filter(is_there).map(String::as_str).collect()
    }
}

/// Every name and text below a folder or in a file, archives included.
fn everything(lab: &Lab, name: &str) -> String {
    let mut all = String::new();
    for entry in walkdir::WalkDir::new(lab.path(name)) {
        let path = entry.unwrap().into_path();
        all += &format!("{}\n", path.strip_prefix(lab.path("")).unwrap().display());
        if path.extension().is_some_and(|ending| ending == "zip") {
            let mut archive = zip::ZipArchive::new(std::fs::File::open(&path).unwrap()).unwrap();
            (0..archive.len()).for_each(|index| _ = archive.by_index(index).unwrap().read_to_string(&mut all).unwrap());
        } else if path.is_file() {
            all += &std::fs::read_to_string(&path).unwrap();
        }
    }
    all
}

/// The problem `swap` prints two words in the other order, and `size` is a function that measures a text.
fn plant(lab: &Lab, markers: &mut Markers) {
    let mut settings = String::from("[[check]]\nname = 'tidy'\npoints = 1\ncommand = ['true']\n");
    lab.case("cases/swap/sample/1", "ab 1\n", "1 ab\n").script("reference/swap/swap.sh", "read a b; echo $b $a");
    for _ in 0..2 {
        let (group, scoring) = (markers.word(), markers.one_of(&["all", "min"]));
        settings += &format!("[[group]]\nname = '{group}'\npoints = 10\nscoring = '{scoring}'\n");
        // A word that comes again and again is one of those that an inferred grammar draws from.
        let word = markers.word();
        for _ in 0..markers.rng.usize(2..=3) {
            let (name, number, gap) = (markers.word(), markers.number(), markers.one_of(&[" ", "  ", "\t"]));
            let input = format!("{word}{gap}{number}{}", markers.one_of(&["", "\n", " \r\n\r\n"]));
            lab.case(&format!("cases/swap/{group}/{name}"), input, format!("{number} {word}\n"));
        }
        let (name, file, expected) = (markers.word(), markers.word(), markers.word());
        lab.write(&format!("cases/swap/{file}.txt"), markers.word());
        lab.write(&format!("cases/swap/{expected}.txt"), markers.word());
        settings += &format!(
            "[[case]]\nname = '{group}/{name}'\nargs = ['{}']\ninput = '{word} 5'\noutput = '{}'\nfiles = ['{file}.txt']\n\
             expect_files = {{ '{}' = '{expected}.txt' }}\n",
            markers.word(),
            markers.word(),
            markers.word(),
        );
    }
    // The last case lends its arguments to made inputs, so it has none.
    let (group, word) = (markers.word(), markers.word());
    lab.case(&format!("cases/swap/{group}/1"), format!("{word} 7\n"), format!("7 {word}\n"));
    lab.write("cases/swap/problem.toml", format!("{settings}[[group]]\nname = '{group}'\npoints = 10\n"));

    let [suite, file, test, message] = std::array::from_fn(|_| markers.word());
    let tests = format!("import size\ndef test_{test}():\n    assert size.size('{message}') == {}\n", message.len());
    let settings =
        format!("call = true\n[[suite]]\nname = '{suite}'\nframework = 'pytest'\nfiles = ['test_{file}.py']\n");
    lab.write(&format!("cases/size/test_{file}.py"), tests).write("cases/size/problem.toml", settings);
    lab.write("reference/size/size.py", format!("# {}\ndef size(text):\n    return len(text)\n", markers.word()));
    lab.case("cases/size/sample/1", "size('ab')", "2");
    for _ in 0..3 {
        let (word, quote) = (markers.word(), markers.one_of(&["'", "\""]));
        let comment = format!("# {}\n", markers.word()).repeat(markers.rng.usize(..2));
        let call = format!("{comment}size({}{quote}{word}{quote})", markers.one_of(&["", " "]));
        lab.case(&format!("cases/size/{}", markers.word()), call, word.len().to_string());
    }
}

/// Programs that tell all that they see, and programs that are wrong only on the likes of hidden cases.
const CLASS: [(&str, &str); 3] = [
    (
        "read a b; echo $a $b \"$@\" *; for f in *; do while read l || [ \"$l\" ]; do echo $l >&2; done <$f; done; exit 3",
        "import glob\ndef size(text):\n    raise type(text, (Exception,), {})([open(f).read() for f in glob.glob('*.py')])",
    ),
    ("read a b; [ ${#a} -gt 7 ] || echo $b $a", "def size(text):\n    return len(text) if len(text) < 8 else text"),
    ("read a b; [ $b -gt 4 ] || echo $b $a", "def size(text):\n    return min(len(text), 2)"),
];

#[test]
fn no_marker_in_anything_hidden_reaches_a_student() {
    if lacks_tool("python3") || lacks_tool("pytest") {
        return;
    }
    for seed in 1..=2 {
        let (lab, markers) = (Lab::new(), &mut Markers { rng: Rng::with_seed(seed), planted: Vec::new() });
        plant(&lab, markers);
        let mut sheet = String::from("Identifier,Full name,Grade,Maximum Grade,Feedback comments\n");
        for ((swap, size), number) in CLASS.iter().zip(1..) {
            for class in ["class".to_owned(), format!("alone{number}")] {
                let folder = format!("{class}/s{number}_{number}_assignsubmission_file");
                lab.script(&format!("{folder}/swap.sh"), swap).write(&format!("{folder}/size.py"), size);
            }
            sheet += &format!("Participant {number},s{number},,100,\n");
        }
        lab.write("sheet.csv", sheet);
        let reports = ["--html", "pages", "--roster", "sheet.csv", "--gradebook", "out/upload.csv"];
        lab.run(&[&["grade", "class", "--shrink"], &reports[..]].concat()).exits(0);
        for number in 1..=CLASS.len() {
            let (class, file) = (format!("alone{number}"), format!("out/{number}.json"));
            lab.run(&["grade", &class, "--shrink", "--gradescope", &file]).exits(0);
        }
        lab.run(&["kit", "out/kit"]).exits(0);

        let told = ["pages/students", "pages/feedback.zip", "out"].map(|name| everything(&lab, name)).concat();
        assert_eq!(markers.found_in(&told), [""; 0], "seed {seed}");
        // The same search does find them where they belong, and students are told what they may be.
        assert!(markers.found_in(&everything(&lab, "pages/details")).len() * 3 > markers.planted.len());
        for phrase in ["failing input", "swap: group 2", "<td>group 2", "How the grade adds up", "size('ab')"] {
            assert!(told.contains(phrase), "seed {seed}: no {phrase}");
        }
    }
}

#[test]
fn a_student_is_shown_where_the_fix_lies_and_nothing_of_what_it_is() {
    if lacks_tool("python3") {
        return;
    }
    let (lab, markers) = (Lab::new(), &mut Markers { rng: Rng::with_seed(3), planted: Vec::new() });
    let [comment, name, word] = std::array::from_fn(|_| markers.word());
    let reference =
        format!("# {comment}\n{name} = int(input())\nif {name} > 50:\n    print('{word}')\nelse:\n    print('low')\n");
    lab.write("reference/p/p.py", reference).case("cases/p/sample/1", "1\n", "low\n");
    lab.case("cases/p/2", "70\n", format!("{word}\n")).case("cases/p/3", "99\n", format!("{word}\n"));
    // A made input would show the word as its answer, so the cases are run with an argument that is hidden.
    lab.write("cases/p/problem.toml", format!("[[case]]\nname = '[23]'\nargs = ['{}']\n", markers.word()));
    let wrong = "n = int(input())\nif n > 50:\n    print('high')\nelse:\n    print('low')\n";
    lab.write("class/s1_1_assignsubmission_file/p.py", wrong);
    lab.write("sheet.csv", "Identifier,Full name,Grade,Maximum Grade,Feedback comments\nParticipant 1,s1,,100,\n");
    let reports =
        ["--html", "pages", "--roster", "sheet.csv", "--gradebook", "out/upload.csv", "--gradescope", "out/1.json"];
    lab.run(&[&["grade", "class", "--fix"], &reports[..]].concat()).exits(0);
    lab.run(&["kit", "out/kit"]).exits(0);

    for name in ["pages/students", "pages/feedback.zip", "out/upload.csv", "out/1.json"] {
        let told = everything(&lab, name);
        assert!(told.contains("p.py, line 3") && !told.contains("wrong text"), "{name}: {told}");
        assert_eq!(markers.found_in(&told), [""; 0], "{name}");
    }
    assert_eq!(markers.found_in(&everything(&lab, "out/kit")), [""; 0]);
    assert!(lab.read("pages/details/1.html").contains(&format!("<ins>    print(&#39;{word}&#39;)")));
}

/// The input that the one student of `class` is shown.
fn shown_input(lab: &Lab) -> Option<String> {
    let example = &lab.judge(&["grade", "class", "--shrink"]).exits(0).json()["submissions"][0]["counterexample"];
    example["input"].as_str().filter(|_| example["public"] == true).map(str::to_owned)
}

#[test]
fn a_made_input_is_no_hidden_case_in_other_spacing() {
    let lab = Lab::new();
    lab.case("cases/sum/sample/1", "1 2\n", "3\n").case("cases/sum/zero", "0  0 \n\n", "0\n");
    lab.script("reference/sum/sum.sh", "read a b; echo $((a + b))");
    lab.script("class/s1/sum.sh", "read a b; [ $a = 0 ] || echo $((a + b))");
    assert_eq!(shown_input(&lab).as_deref(), Some("0 1\n"));
    lab.script("class/s1/sum.sh", "read a b; [ $a$b = 00 ] || echo $((a + b))");
    assert_eq!(shown_input(&lab), None);
}

#[test]
fn a_made_input_has_whole_characters() {
    let lab = Lab::new();
    lab.case("cases/echo/sample/1", "사과 바나나 60\n", "사과 바나나 60\n").case("cases/echo/2", "배 7\n", "배 7\n");
    lab.script("reference/echo/echo.sh", "read all; echo $all");
    lab.script("class/s1/echo.sh", "read all; case $all in *[!0-9\\ ]*) ;; *) echo $all; esac");
    let input = shown_input(&lab).unwrap();
    assert!(Regex::new("^[가-힣]\n$").unwrap().is_match(&input), "{input}");
}

#[test]
fn a_reference_that_leaks_still_vouches_for_inputs() {
    if lacks_tool("gcc") {
        return;
    }
    let lab = Lab::with_sum();
    let leaking =
        crate::lab::SUM_C.replace("long a, b;", "long a, b; for (int i = 0; i < 9; i++) __builtin_malloc(9);");
    lab.write("reference/sum/sum.c", leaking).script("class/s1/sum.sh", "read a b; echo $((a < 9 ? a + b : 0))");
    assert!(shown_input(&lab).unwrap().starts_with("9 "));
}

#[test]
fn files_that_hold_anything_hidden_are_refused() {
    let case = |name: &str, keys: &str| format!("[[case]]\nname = '{name}'\noutput = ''\n{keys}\n");
    let suite = |keys: &str| format!("[[suite]]\nname = 'unit'\ncommand = ['sh', '{{report}}']\n{keys}\n");
    let open = case("sample/a", "files = ['data']");
    let hidden = "data/x.txt, which belongs to a hidden case or suite";
    for (settings, command, cause) in [
        (open.clone() + &case("b", "files = ['data/x.txt']"), "kit", hidden),
        (open.clone() + &case("b", "files = ['data/x.txt']"), "grade", hidden),
        (open.clone() + &case("b", "files = ['data']\nargs = ['./data/x.txt']"), "kit", hidden),
        (open.clone() + &case("b", "files = ['data']\nargs = ['data', 'x.txt']"), "kit", hidden),
        (open.clone() + &case("b", "files = ['data']\nargs = ['-fdata/x.txt']"), "kit", hidden),
        (open.clone() + &case("b", "files = ['data']\ninput = 'x'"), "kit", hidden),
        (case("sample/a", "files = ['secret']"), "kit", "secret/2.in, which belongs to a hidden case"),
        (format!("provide = ['secret']\n{open}"), "kit", "secret/2.in, which belongs to a hidden case"),
        (open.clone() + &case("b", "files = ['link.txt']"), "kit", hidden),
        (open.clone() + &case("b", "expect_files = { out = 'data/x.txt' }"), "kit", hidden),
        (open.clone() + &suite("files = ['data/x.txt']"), "kit", hidden),
        (open.clone() + &suite("files = ['data']"), "kit", "every file of the hidden suite unit"),
        (suite("files = ['data']\npublic = true") + &case("b", "files = ['data/x.txt']"), "kit", hidden),
        (case("b", "files = ['data']\nexpect_files = { out = 'data/x.txt' }"), "list", "that case's own answer"),
        (case("sample/a", "files = ['data']\nexpect_files = { out = 'link.txt' }"), "list", "that case's own answer"),
        (case("b", "files = ['../../reference']"), "list", "belongs to the reference"),
        (case("b", "files = ['.']"), "list", "belongs to the problem's settings"),
        (case("sample/a", "files = ['../other']"), "kit", "other/1.in, which belongs to a hidden case"),
    ] {
        let lab = Lab::new();
        lab.write("cases/sum/problem.toml", settings)
            .write("cases/sum/data/x.txt", "x")
            .write("cases/sum/secret/2.in", "");
        lab.case("cases/other/1", "1", "1").script("reference/sum/sum.sh", "true").script("class/s1/sum.sh", "true");
        std::os::unix::fs::symlink("data/x.txt", lab.path("cases/sum/link.txt")).unwrap();
        let folder = match command {
            "kit" => &["handout"][..],
            "grade" => &["class"],
            _ => &[],
        };
        lab.run(&[&[command, "-p", "sum"], folder].concat()).exits(2).says(&[cause]);
        assert!(!lab.path("handout").exists());
    }

    // What both kinds of case share is public, and a program may have to copy a file that it is given.
    let lab = Lab::new();
    let copy = case("c", "files = ['y.txt']\nexpect_files = { out = 'y.txt' }");
    lab.write("cases/sum/problem.toml", open + &case("b", "files = ['data']") + &copy);
    lab.write("cases/sum/data/x.txt", "x").write("cases/sum/y.txt", "y").run(&["kit", "handout"]).exits(0);
    assert_eq!(lab.read("handout/cases/sum/case-files/1/data/x.txt"), "x");

    // Data may end in .in where it is named by itself, and both kinds of case may put the same name together.
    let keys = "files = ['data', 'b.in']\nargs = ['data/a.in', 'x.txt']";
    lab.write("cases/sum/problem.toml", format!("provide = ['c.in']\n{}{}", case("sample/a", keys), case("b", keys)));
    lab.write("cases/sum/data/a.in", "").write("cases/sum/b.in", "").write("cases/sum/c.in", "");
    lab.script("reference/sum/sum.sh", "true").run(&["kit", "second"]).exits(0);
}

#[test]
fn a_new_case_is_hidden_and_counts_or_is_refused() {
    let lab_with = |settings: &str| {
        let lab = Lab::new();
        lab.case("cases/sum/sample/1", "1 2\n", "3\n").case("cases/sum/main/1", "2 2\n", "4\n");
        lab.script("reference/sum/sum.sh", "read a b; echo $((a + b))").write("cases/sum/problem.toml", settings);
        lab.script("class/s1/sum.sh", "read a b; echo $((a + 2))");
        lab
    };
    let add = ["strengthen", "class", "--tries", "20", "--add"];
    let lab = lab_with("[[group]]\nname = 'main'\npoints = 100\n[[group]]\nname = 'sample'\n");
    lab.run(&add).exits(1).says(&["main/found-"]);
    let results: Value = lab.judge(&["grade", "class"]).exits(0).json();
    assert!(results["submissions"][0]["score"].as_f64().unwrap() <= 50.0);
    assert_eq!(column(&results["problems"][0]["cases"], "public").matches("true").count(), 1);
    for (settings, cause) in [
        ("[[case]]\nname = 'main/1'\npoints = 100", "no points left"),
        ("[[case]]\nname = '*'\npoints = 50", "no points left"),
        ("public = ['*']", "would make a new case public"),
        ("[[case]]\nname = 'main'\nargs = ['-n']\n[[case]]\nname = 'sample'\nargs = ['-n']", "other `args`"),
        ("[[case]]\nname = '*/1'\nfiles = ['../../class/s1/sum.sh']", "other `files`"),
    ] {
        let lab = lab_with(settings);
        lab.run(&add).exits(2).says(&[cause, "--save"]);
        if cause.starts_with("other") {
            lab.run(&["stress", "class/s1/sum.sh", "--add"]).exits(2).says(&[cause]);
        }
        assert!(!lab.path("cases/sum/stress").exists());
    }
}

#[test]
fn a_made_input_is_tried_with_the_files_of_the_cases() {
    let lab = Lab::new();
    let times = |value: &str| format!("read a b; k=1; [ -e k.txt ] && read k <k.txt; echo $((k * {value}))");
    lab.case("cases/p/sample/1", "1 2\n", "10\n")
        .case("cases/p/secret/2", "20 2\n", "10\n")
        .write("cases/p/k.txt", "5\n");
    lab.script("reference/p/p.sh", &times("b")).script("class/s1/p.sh", &times("2"));
    lab.write("cases/p/problem.toml", "[[case]]\nname = '*'\nfiles = ['k.txt']");
    lab.run(&["strengthen", "class", "--tries", "20", "--add"]).exits(1).says(&["stress/found-"]);
    lab.run(&["verify"]).exits(0);
    assert!(shown_input(&lab).is_some());
    lab.write("cases/p/problem.toml", "[[case]]\nname = 's[et]*'\nfiles = ['k.txt']")
        .write("cases/p/sample/1.out", "2\n");
    assert_eq!(shown_input(&lab), None);
}
