//! Problems in zip and tar archives.

use std::fs;

use tar::EntryType;

use crate::lab::{Lab, Ran, column};
use crate::pack::{gzip, header, tar_gz, zip};

const CASE: [(&str, &str); 2] = [("1.in", "a\n"), ("1.out", "a\n")];

/// Also checks that the temporary folder is neither shown nor left with anything in it.
fn run(lab: &Lab, arguments: &[&str]) -> Ran {
    let temporary = lab.cache().with_file_name("temporary");
    fs::create_dir_all(&temporary).unwrap();
    let ran = Ran::of(lab.command(arguments).env("TMPDIR", &temporary));
    assert!(!format!("{ran:?}").contains("ojgrade-unpacked"), "{ran:?}");
    assert_eq!(fs::read_dir(temporary).unwrap().count(), 0);
    ran
}

fn listed(lab: &Lab, cases: &str, field: &str) -> String {
    column(&run(lab, &["list", "--cases", cases, "--json", "-"]).exits(0).json()["problems"], field)
}

#[test]
fn a_problem_is_judged_from_an_archive_with_or_without_a_wrapper() {
    let lab = Lab::new();
    lab.write("echo.zip", zip(&CASE)).write("tests.kpp", zip(&CASE)).script("right", "cat").script("wrong", "echo b");
    lab.write("download.tar.gz", tar_gz(&[("./echo/1.in", "a\n"), ("./echo/1.out", "a\n")]));
    for (archive, name) in [("echo.zip", "echo"), ("tests.kpp", "tests"), ("download.tar.gz", "echo")] {
        let ran = run(&lab, &["run", "right", "wrong", "--cases", archive, "--json", "-"]).exits(1);
        assert_eq!((ran.verdicts().as_str(), column(&ran.json()["problems"], "name").as_str()), ("AC WA", name));
    }
    lab.write("bare.zip", zip(&CASE[..1]));
    run(&lab, &["run", "right", "--cases", "bare.zip", "--json", "-"]).exits(2).says(&["bare.zip/1.in"]);
    run(&lab, &["answers", "--cases", "bare.zip", "--reference", "right"]).exits(2).says(&["never writes into"]);
}

#[test]
fn a_contest_is_a_zip_of_folders_or_of_zips_or_a_folder_of_zips() {
    let (lab, one) = (Lab::new(), zip(&CASE));
    lab.write("flat.zip", zip(&[("c/a/1.in", ""), ("c/b/1.in", ""), ("c/ojgrade.toml", "[defaults]\ntitle = 'T'\n")]));
    assert_eq!([listed(&lab, "flat.zip", "name"), listed(&lab, "flat.zip", "title")], ["a b", "T T"]);
    lab.write("nested.zip", zip(&[("x/a.zip", &one), ("y/a.zip", &one), ("b.zip", &one)]));
    assert_eq!(listed(&lab, "nested.zip", "name"), "b x/a.zip y/a.zip");
    lab.write("set/a.zip", &one).write("set/b.kpp", &one);
    assert_eq!(listed(&lab, "set", "folder"), "set/a.zip set/b.kpp");
    lab.case("mixed/p/1", "", "").write("mixed/unrelated.zip", "not a zip");
    assert_eq!(listed(&lab, "mixed", "name"), "p");
}

#[test]
fn archives_that_are_unsafe_too_large_or_damaged_are_refused() {
    let lone = |kind, size| gzip(header("1.in", kind, size).as_bytes());
    let mut altered = zip(&[("1.in", "original")]);
    let at = altered.windows(8).position(|bytes| bytes == b"original").unwrap();
    altered[at] = b'O';
    let folders = gzip(&header("d", EntryType::Directory, 0).as_bytes().repeat(1000));
    let rows = [
        ("up.zip", zip(&[("../1.in", "")]), "climbs out"),
        ("back.zip", zip(&[("a\\..\\..\\1.in", "")]), "climbs out"),
        ("up.tar.gz", tar_gz(&[("../1.in", "")]), "climbs out"),
        ("soft.tar.gz", lone(EntryType::Symlink, 0), "is a link"),
        ("hard.tar.gz", lone(EntryType::Link, 0), "is a link"),
        ("huge.tar.gz", lone(EntryType::Regular, 9 << 30), "more than the limit of 8"),
        ("dense.tar.gz", lone(EntryType::Regular, 300 << 20), "500 times its own size"),
        ("many.tar.gz", folders.repeat(251), "more entries than the limit"),
        ("deep.zip", zip(&[(&format!("{}1.in", "d/".repeat(41)), "")]), "limit of 40 folders"),
        ("nest.zip", (0..3).fold(zip(&CASE), |inner, _| zip(&[("a.zip", inner)])), "limit of 3 archives"),
        ("cut.zip", zip(&CASE)[..60].to_vec(), "not a readable zip"),
        ("altered.zip", altered, "not a readable zip"),
    ];
    let lab = Lab::new();
    for (name, bytes, cause) in rows {
        run(lab.write(name, bytes), &["list", "--cases", name]).exits(2).says(&[name, cause]);
    }
}
