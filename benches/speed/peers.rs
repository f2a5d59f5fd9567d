//! Other graders, where they are installed.

use std::fs;
use std::os::unix::fs::symlink;

use crate::yard::{Yard, threads};

pub fn installed(yard: &Yard, tool: &str) -> bool {
    let found = yard.command("sh").args(["-c", &format!("command -v {tool}")]).output().unwrap().status.success();
    if !found {
        println!("({tool} is not installed, and is left out)");
    }
    found
}

/// online-judge-tools on the cases in `folder`. `passes` is the verdict that it has to reach.
pub fn oj<'a>(yard: &'a Yard, program: &str, folder: &str, flags: &str, passes: bool) -> Option<impl Fn() + use<'a>> {
    // It asks the network for updates unless its cache says that it has just done so.
    let checked = r#"{"time": 99999999999, "version": "0.0.0"}"#;
    let versions = format!(r#"{{"online-judge-tools": {checked}, "online-judge-api-client": {checked}}}"#);
    yard.write(".peers/online-judge-tools/pypi.json", versions);
    let line = format!("XDG_CACHE_HOME=$PWD/.peers oj test -j {} -c ./{program} -d {folder} {flags}", threads());
    installed(yard, "oj").then_some(move || {
        assert!(yard.shell(&line, i32::from(!passes)).contains(if passes { "test success" } else { "test failed" }));
    })
}

/// BAPCtools, on a package made of the cases in `folder` and the C source `program`.
pub fn bt<'a>(yard: &'a Yard, program: &str, folder: &str) -> Option<impl Fn() + use<'a>> {
    if !installed(yard, "bt") {
        return None;
    }
    yard.write(
        ".peers/sum/problem.yaml",
        "problem_format_version: 2025-09\nname: Sum\nuuid: 8ee7605a-26db-897d-15c8-b72d4e1bfcbb\n",
    );
    yard.write(".peers/sum/statement/problem.en.tex", "\\problemname{Sum}\n");
    yard.write(".peers/sum/submissions/accepted/sum.c", fs::read(yard.path(program)).unwrap());
    fs::create_dir_all(yard.path(".peers/sum/data/secret")).unwrap();
    for file in fs::read_dir(yard.path(folder)).unwrap().map(|entry| entry.unwrap().path()) {
        let name = file.file_name().unwrap().to_string_lossy().replace(".out", ".ans");
        symlink(&file, yard.path(".peers/sum/data/secret").join(name)).unwrap();
    }
    // Its status is 1 for any warning, such as that of a language that is not installed, so only the verdict counts.
    let line = format!("cd .peers/sum && TMPDIR=$PWD/.. bt run --no-generate --no-bar -j {}; true", threads());
    Some(move || assert!(yard.shell(&line, 0).contains("accepted/sum.c:  AC")))
}
