//! The cache under damage, sharing, killing and its bound.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Stdio;

use super::{SUM_SH, class, outcome, reran};
use crate::lab::{BINARY, Lab, Ran, SUM_C, eventually};

const GRADE: [&str; 4] = ["grade", "class", "--json", "-"];

fn files(folder: &Path) -> Vec<PathBuf> {
    let entries = walkdir::WalkDir::new(folder).into_iter().flatten();
    entries.filter(|entry| entry.file_type().is_file()).map(walkdir::DirEntry::into_path).collect()
}

/// Six students of three kinds, on eight cases whose answers come from the reference.
fn larger_class() -> Lab {
    let lab = Lab::new();
    lab.script("reference/sum/right.sh", SUM_SH);
    for case in 0..8 {
        lab.write(&format!("cases/sum/{case}.in"), format!("{case} 1\n"));
    }
    for student in 0..6 {
        let body = [SUM_SH, "echo 3", "exit 1"][student % 3];
        lab.script(&format!("class/s{student}/sum.sh"), &format!("{body} # {student}"));
    }
    lab
}

#[test]
fn a_damaged_file_of_any_kind_is_a_miss() {
    let lab = Lab::new();
    lab.write("cases/sum/1.in", "1 2\n").script("reference/sum/right.sh", SUM_SH);
    lab.write("class/s01/sum.c", SUM_C).script("class/s02/sum.sh", "echo 4");
    let sound = outcome(&lab.run(&GRADE).exits(0));
    let damages: [fn(&mut Vec<u8>); 3] = [
        Vec::clear,
        |bytes| bytes.truncate(bytes.len().min(200) / 2),
        // The results stay valid JSON, and would be believed but for their checksums.
        |bytes| bytes.iter_mut().filter(|byte| **byte == b'3' || **byte == b'0').for_each(|byte| *byte = b'4'),
    ];
    for damage in damages {
        for shelf in ["toolchains", "builds", "outputs", "results"] {
            let held = files(&lab.cache().join(shelf));
            assert!(!held.is_empty(), "{shelf}");
            for file in held {
                let mut bytes = fs::read(&file).unwrap();
                damage(&mut bytes);
                fs::write(file, bytes).unwrap();
            }
            // A stored result would hide a damaged build or answer.
            let fresh: &[&str] = if shelf == "results" { &[] } else { &["--fresh"] };
            let ran = lab.run(&[&GRADE, fresh].concat());
            assert_eq!((outcome(&ran), reran(&ran).as_str()), (sound.clone(), "s01/sum.c:1 s02/sum.sh:1"), "{shelf}");
        }
        assert_eq!(reran(&lab.run(&GRADE)), "");
    }
}

#[test]
fn two_graders_share_a_cache() {
    let lab = larger_class();
    let [one, other] =
        std::thread::scope(|scope| [(); 2].map(|()| scope.spawn(|| lab.run(&GRADE))).map(|ran| ran.join().unwrap()));
    assert_eq!(one.verdicts(), "AC WA RE AC WA RE");
    let after = lab.run(&GRADE).exits(0);
    assert_eq!([outcome(&one), outcome(&other)], [outcome(&after), outcome(&after)]);
    assert_eq!(reran(&after), "");
}

#[test]
fn a_grader_that_dies_in_the_middle_of_a_report_leaves_the_old_one_whole() {
    let lab = larger_class();
    lab.run(&["grade", "class", "--json", "all.json"]).exits(0);
    for format in ["json", "junit"] {
        lab.write("out/report", "the old one");
        // The kernel ends a process at the very write that passes its limit on file size.
        let script = format!("ulimit -c 0; ulimit -f 1; exec \"$0\" report all.json --{format} out/report");
        assert_ne!(Ran::of(&mut lab.command_of("sh", &["-c", &script, BINARY])).code, 0);
        assert_eq!((lab.read("out/report").as_str(), files(&lab.path("out")).len()), ("the old one", 1));
    }
}

#[test]
fn a_killed_grader_keeps_what_it_had_finished_and_resumes() {
    let lab = class();
    let held = lab.path("held");
    lab.script("class/s02/sum.sh", &format!("[ -e {held:?} ] || {{ : >{held:?}; sleep 9; }}; echo 3"));
    fs::create_dir(lab.path("tmp")).unwrap();
    let command = [&GRADE[..], &["-j", "1", "--sandbox", "off"]].concat();
    let mut grader = lab.command(&command).env("TMPDIR", lab.path("tmp")).stdout(Stdio::null()).spawn().unwrap();
    eventually("the second student's program runs", 60, || held.exists());
    grader.kill().unwrap();
    grader.wait().unwrap();
    let ran = lab.run(&command).exits(0);
    assert_eq!((ran.verdicts().as_str(), reran(&ran).as_str()), ("AC WA", "s02/sum.sh:1 s02/sum.sh:2"));
}

#[test]
fn the_cache_keeps_to_its_bound_and_can_be_emptied() {
    let lab = larger_class();
    let size = || files(&lab.cache()).iter().map(|file| file.metadata().unwrap().len()).sum::<u64>();
    let bounded = |limit, arguments: &[&str]| Ran::of(lab.command(arguments).env("OJGRADE_CACHE_LIMIT", limit));
    let first = outcome(&bounded("8KiB", &GRADE).exits(0));
    assert!((1..=8192).contains(&size()), "{}", size());
    assert_eq!(outcome(&lab.run(&GRADE)), first);
    assert!(size() > 8192);
    bounded("1GiB", &["cache", "info"]).exits(0).says(&["of at most 1 GiB", "results", "builds"]);
    bounded("plenty", &GRADE).exits(2).says(&["OJGRADE_CACHE_LIMIT", "plenty"]);

    let foreign = lab.cache().join("results/notes.txt");
    fs::write(&foreign, "mine").unwrap();
    lab.run(&["cache", "clean"]).exits(0).says(&["Removed"]);
    assert!(foreign.exists() && size() < 32, "{:?}", files(&lab.cache()));
    assert_eq!(reran(&lab.run(&GRADE)).split(' ').count(), 48);
}

#[test]
fn a_cache_in_use_is_not_emptied() {
    let lab = class();
    lab.run(&GRADE).exits(0);
    let lock = fs::File::open(lab.cache().join("drafts/lock")).unwrap();
    lock.lock_shared().unwrap();
    lab.run(&["cache", "clean"]).exits(2).says(&["in use by another ojgrade"]);
    assert_eq!(reran(&lab.run(&GRADE)), "");
}

#[test]
fn it_grades_without_a_writable_cache() {
    let lab = class();
    // Files where folders belong stop even root.
    lab.write("file", "").write("spoilt/builds", "");
    for place in ["file/cache", "spoilt"] {
        let ran = Ran::of(lab.command(&GRADE).env("OJGRADE_CACHE_DIR", lab.path(place)));
        assert_eq!(ran.exits(0).says(&["nothing is kept for next time"]).verdicts(), "AC");
    }
}

#[test]
fn grading_afresh_again_and_again_does_not_grow_the_cache() {
    let lab = class();
    // A reference's answer, a build, a failed build and a failure's evidence are all kept too.
    lab.write("cases/sum/3.in", "2 2\n").script("reference/sum/right.sh", SUM_SH);
    lab.write("class/s02/sum.c", SUM_C).write("class/s03/sum.c", "not C").script("class/s04/sum.sh", "echo 3");
    // Times differ in their number of digits, so records are counted and not bytes.
    let held_after = |flags: &[&str]| {
        lab.run(&[&GRADE, flags].concat()).exits(0);
        lab.run(&[&["verify"], flags].concat()).exits(0);
        let records = |file: &PathBuf| fs::read_to_string(file).unwrap().lines().count();
        (files(&lab.cache()).len(), files(&lab.cache().join("results")).iter().map(records).sum::<usize>())
    };
    let first = held_after(&[]);
    assert!(first.1 >= 9, "{first:?}");
    assert_eq!([held_after(&["--fresh"]), held_after(&["--fresh"])], [first; 2]);
    assert_eq!(reran(&lab.run(&GRADE)), "");
}
