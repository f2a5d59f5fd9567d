//! Tells inputs and answers by their file names.

use std::collections::{HashMap, HashSet};
use std::io::Read;
use std::path::{Path, PathBuf};

use crate::files::paths;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Side {
    Input,
    Answer,
}

/// The name under which `stress` saves what it finds.
pub const COUNTEREXAMPLE: &str = "counterexample";

/// Templates of build tools, which end in `.in` too.
const BUILD_FILES: [&str; 8] =
    ["makefile", "gnumakefile", "configure", "manifest", "requirements", "constraints", "doxyfile", "cmakelists.txt"];
const BUILD_ENDINGS: [&str; 11] =
    [".h", ".hpp", ".pc", ".cmake", ".sh", ".py", ".spec", ".conf", ".xml", ".am", "-requirements"];

const SOLUTIONS: [&str; 14] = ["c", "cc", "cpp", "cs", "cxx", "go", "hs", "java", "js", "kt", "pas", "py", "rb", "rs"];

/// Other names for a folder of tests. They mark one only beside a solution.
const TEST_FOLDERS: [&str; 5] = ["testcase", "testcases", "test_cases", "test-cases", "testdata"];

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Naming {
    /// `NAME.in` with `NAME.out` or `NAME.ans`.
    Extension,
    /// `in/NAME` with `out/NAME`.
    AtCoder,
    /// `input/input00.txt` with `output/output00.txt`.
    HackerRank,
    /// `I.1` with `O.1`.
    Usaco,
    /// `TASK.in.1a` with `TASK.out.1a`.
    Coci,
    /// `in.7.1.txt` with `out.7.1.txt`, `in1.txt` with `out1.txt`, or `in1` with `out1`. `ans` may stand for `out`.
    Prefix,
    /// `NAME.inp` with `NAME.out`.
    Inp,
    /// `input.txt` with `output.txt`.
    Swea,
}

impl Naming {
    /// Beside other cases, such files are more likely those that a program reads and writes.
    fn yields(self) -> bool {
        matches!(self, Self::Prefix | Self::Inp)
    }
}

/// What a file is to a case.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct CaseFile<'a> {
    pub naming: Naming,
    pub side: Side,
    /// The folder that holds both sides of the case.
    pub folder: &'a Path,
    /// The case's name below that folder.
    pub name: String,
}

impl CaseFile<'_> {
    /// Whether it may be left over from trying one program, by hand or with `stress --save`.
    pub fn is_scratch(&self) -> bool {
        self.naming == Naming::Swea || self.name.starts_with(COUNTEREXAMPLE)
    }
}

/// What each file is to a case, if anything, by its path below `base`. Any file may happen to be named
/// `input.txt` or to lie in `in/`, so the judges' own namings count only in a folder where an input and an answer
/// match.
pub fn case_files<'a>(base: &Path, files: &'a [PathBuf]) -> Vec<(&'a Path, CaseFile<'a>)> {
    let guesses: Vec<Option<CaseFile<'a>>> = files.iter().map(|file| by_judge(base, file)).collect();
    let of_side = |side| guesses.iter().flatten().filter(move |case_file| case_file.side == side);
    let answers: HashSet<_> =
        of_side(Side::Answer).map(|case_file| (case_file.naming, case_file.folder, &case_file.name)).collect();
    let is_paired = |case_file: &CaseFile<'_>| answers.contains(&(case_file.naming, case_file.folder, &case_file.name));
    let mut in_use: HashSet<_> = of_side(Side::Input)
        .filter(|case_file| is_paired(case_file))
        .map(|case_file| (case_file.naming, case_file.folder))
        .collect();
    if in_use.iter().any(|(naming, _)| !naming.yields()) || files.iter().any(|file| is_input(file)) {
        in_use.retain(|(naming, _)| !naming.yields());
    }
    let holds = |case_file: &&CaseFile<'a>| {
        in_use.contains(&(case_file.naming, case_file.folder))
            && (case_file.naming != Naming::Swea || is_paired(case_file))
    };
    let identify = |(file, guess): (&'a PathBuf, &Option<CaseFile<'a>>)| {
        Some((file.as_path(), guess.as_ref().filter(holds).cloned().or_else(|| by_extension(file))?))
    };
    files.iter().zip(&guesses).filter_map(identify).collect()
}

fn by_extension(file: &Path) -> Option<CaseFile<'_>> {
    let side = match paths::extension(file).as_str() {
        "in" if !is_build_file(file) => Side::Input,
        "out" | "ans" if !is_compiled(file) => Side::Answer,
        _ => return None,
    };
    Some(CaseFile { naming: Naming::Extension, side, folder: file.parent()?, name: paths::stem(file) })
}

fn by_judge<'a>(base: &Path, file: &'a Path) -> Option<CaseFile<'a>> {
    let (folder, name) = (file.parent()?, paths::file_name(file));
    let holder = paths::file_name(folder).to_ascii_lowercase();
    let is_number = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    let sides = [(Side::Input, "I.", "in", "input"), (Side::Answer, "O.", "out", "output")];
    for (side, letter, short, long) in sides {
        let case_file = |naming, folder, name: &str| Some(CaseFile { naming, side, folder, name: name.to_owned() });
        if (holder == short || holder == long) && folder != base {
            let stem =
                [".txt", ".in", ".out", ".ans"].iter().find_map(|ending| name.strip_suffix(ending)).unwrap_or(&name);
            return match stem
                .strip_prefix(long)
                .or_else(|| stem.strip_prefix(short))
                .map(|rest| rest.trim_start_matches(['_', '-']))
            {
                Some(number) if is_number(number) => case_file(
                    if holder == long { Naming::HackerRank } else { Naming::AtCoder },
                    folder.parent()?,
                    number,
                ),
                _ => case_file(Naming::AtCoder, folder.parent()?, stem),
            };
        }
        if let Some(number) = name.strip_prefix(letter).filter(|rest| is_number(rest)) {
            return case_file(Naming::Usaco, folder, number);
        }
        if let Some(number) = name.strip_prefix(short).filter(|rest| is_number(rest)) {
            return case_file(Naming::Prefix, folder, number);
        }
        let Some((stem, ending)) = name.rsplit_once('.') else { continue };
        if let Some(task) = stem.strip_suffix(short).and_then(|task| task.strip_suffix('.')) {
            let subtask = ending.trim_end_matches(|letter: char| letter.is_ascii_lowercase());
            if is_number(subtask) {
                let name = match &ending[subtask.len()..] {
                    _ if task.ends_with(".dummy") => format!("sample/{ending}"),
                    "" => subtask.to_owned(),
                    letters => format!("{subtask}/{letters}"),
                };
                return case_file(Naming::Coci, folder, &name);
            }
        }
        let number = stem.strip_prefix(short).map(|rest| rest.trim_start_matches(['_', '-', '.']));
        if let Some(number) = number.filter(|number| ending == "txt" && number.split(['_', '-', '.']).all(is_number)) {
            return case_file(Naming::Prefix, folder, number);
        }
        if ending == "txt" && stem.contains(long) {
            let rest = stem.replacen(long, "", 1);
            let rest = rest.trim_matches(['_', '-', ' ', '.']);
            return case_file(Naming::Swea, folder, if rest.is_empty() { "input" } else { rest });
        }
    }
    let case_file = |naming, side, name| Some(CaseFile { naming, side, folder, name });
    let rest = name.strip_prefix("ans").unwrap_or_default();
    let number = rest.strip_suffix(".txt").unwrap_or(rest).trim_start_matches(['_', '-', '.']);
    match paths::extension(file).as_str() {
        "inp" => case_file(Naming::Inp, Side::Input, paths::stem(file)),
        "out" if !is_compiled(file) => case_file(Naming::Inp, Side::Answer, paths::stem(file)),
        _ if is_number(number) && !folder.join(format!("out{rest}")).exists() => {
            case_file(Naming::Prefix, Side::Answer, number.to_owned())
        }
        _ => None,
    }
}

/// Where the answer to each input below `base` belongs, by the naming of the answers that are there.
pub fn answer_places(base: &Path, files: &[PathBuf]) -> HashMap<PathBuf, PathBuf> {
    let known = case_files(base, files);
    let answers =
        || known.iter().filter(|(_, case_file)| case_file.side == Side::Answer).map(|(file, _)| paths::extension(file));
    let uses = |ending: &str| answers().any(|used| used == ending);
    let ending = if uses("ans") { "ans" } else { "out" };
    let keeps_ending = uses("in");
    let place = |input: &Path, case_file: &CaseFile<'_>| {
        let name = paths::file_name(input);
        match case_file.naming {
            Naming::Extension => input.with_extension(ending),
            Naming::Inp => input.with_extension("out"),
            Naming::Usaco => input.with_file_name(name.replacen('I', "O", 1)),
            Naming::Coci => input.with_extension("").with_extension(format!("out.{}", paths::extension(input))),
            Naming::Prefix => input.with_file_name(name.replacen("in", "out", 1)),
            Naming::Swea => input.with_file_name(name.replacen("input", "output", 1)),
            Naming::AtCoder | Naming::HackerRank => {
                let holder = paths::file_name(paths::folder_of(input));
                let holder = holder.replacen("in", "out", 1).replacen("In", "Out", 1).replacen("IN", "OUT", 1);
                let is_prefixed = !name.starts_with(&case_file.name);
                let place =
                    case_file.folder.join(holder).join(if is_prefixed { name.replacen("in", "out", 1) } else { name });
                if paths::extension(input) == "in" && !keeps_ending { place.with_extension(ending) } else { place }
            }
        }
    };
    let inputs = known.iter().filter(|(_, case_file)| case_file.side == Side::Input);
    inputs.map(|(input, case_file)| (input.to_path_buf(), place(input, case_file))).collect()
}

fn is_build_file(path: &Path) -> bool {
    let stem = paths::stem(path).to_lowercase();
    BUILD_FILES.contains(&stem.as_str())
        || stem.starts_with("requirements-")
        || BUILD_ENDINGS.iter().any(|ending| stem.ends_with(ending))
}

/// Whether it is the `a.out` of a compiler on Linux or macOS, and so no answer to `a.in`.
fn is_compiled(path: &Path) -> bool {
    let mut start = [0; 4];
    path.ends_with("a.out")
        && std::fs::File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok()
        && matches!(&start, b"\x7fELF" | b"\xcf\xfa\xed\xfe")
}

/// Whether it is a source in a language of contests.
pub fn is_solution(path: &Path) -> bool {
    SOLUTIONS.contains(&paths::extension(path).as_str())
}

pub fn is_test_folder(folder: &Path) -> bool {
    TEST_FOLDERS.contains(&paths::file_name(folder).to_lowercase().as_str())
}

pub fn is_input(path: &Path) -> bool {
    by_extension(path).is_some_and(|case_file| case_file.side == Side::Input)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    /// An input and its answer in each naming, with `#` for a number.
    const PAIRS: [(&str, &str); 11] = [
        ("#.inp", "#.out"),
        ("in#", "out#"),
        ("in.7.#.txt", "out.7.#.txt"),
        ("in#.txt", "out#.txt"),
        ("#.in", "#.out"),
        ("big/#.in", "big/#.ans"),
        ("in/#.txt", "out/#.txt"),
        ("input/input#.txt", "output/output#.txt"),
        ("I.#", "O.#"),
        ("task.in.#a", "task.out.#a"),
        ("#_input.txt", "#_output.txt"),
    ];

    #[test]
    fn build_templates_and_unpaired_lookalikes_are_no_cases() {
        let names = ["Makefile.in", "config.h.in", "requirements-dev.in", "input.txt", "in/letter", "I.1", "O.2"];
        assert!(case_files(Path::new("p"), &names.map(|name| Path::new("p").join(name))).is_empty());
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default()
        })]

        #[test]
        fn every_input_is_paired_with_its_own_answer_which_is_also_where_a_new_one_would_go(
            (input, answer) in prop::sample::select(&PAIRS[..]),
            numbers in prop::collection::btree_set("[0-9]{1,3}", 1..5),
        ) {
            let base = Path::new("p");
            let both = |number: &String| [input, answer].map(|name| base.join(name.replace('#', number)));
            let files: Vec<PathBuf> = numbers.iter().flat_map(both).collect();
            let (found, places) = (case_files(base, &files), answer_places(base, &files));
            let names: HashSet<&String> = found.iter().map(|(_, file)| &file.name).collect();
            prop_assert_eq!((found.len(), names.len()), (files.len(), numbers.len()));
            for pair in found.chunks(2) {
                let ((input, first), (answer, second)) = (&pair[0], &pair[1]);
                let counterpart = CaseFile { side: Side::Answer, ..first.clone() };
                prop_assert!(first.side == Side::Input && *second == counterpart);
                prop_assert_eq!(&places[*input], answer);
            }
        }
    }
}
