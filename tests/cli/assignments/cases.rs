//! `[[case]]`: arguments, files, statuses, standard error and points.

use crate::lab::{Lab, column, lacks_tool};

fn problem(settings: &str) -> Lab {
    let lab = Lab::new();
    lab.write("cases/p/problem.toml", settings);
    lab
}

#[test]
fn a_wanted_status_is_an_answer_and_a_crash_is_not() {
    if lacks_tool("python3") {
        return;
    }
    let case = |(name, status): (&str, &str)| {
        format!("[[case]]\nname = '{name} {}'\nargs = ['{name}']\nstatus = {status}\n", status.trim_matches('"'))
    };
    let rows = [("1", "1"), ("0", "1"), ("2", "1"), ("1", "0"), ("2", "\"any\""), ("throw", "1"), ("abort", "\"any\"")];
    let lab = problem(&(rows.map(case).concat() + "[[case]]\nname = '*'\noutput = ''"));
    lab.write("a.py", "import os, sys\nif sys.argv[1] == 'abort': os.abort()\nsys.exit(int(sys.argv[1]))\n");
    let ran = lab.judge(&["run", "a.py"]).says(&["exited with status 2, but has to exit with 1"]);
    assert_eq!(ran.cases("verdict"), "AC WA WA RE AC RE RE");
}

#[test]
fn files_and_standard_error_are_checked_wherever_the_text_stands() {
    let settings = "[[case]]\nname = 'copy'\nargs = ['data/a.in', 7]\nfiles = ['in/data']\ninput = 'hi'\noutput = '7 hi'\n\
        stderr = 'Done'\nexpect_files = { 'out/b.txt' = 'wanted.out' }";
    let lab = problem(settings);
    lab.write("cases/p/in/data/a.in", "x\n").write("cases/p/wanted.out", "\u{feff}x\r\n");
    let noise = "yes | head -c 99999 >&2";
    let right = format!("echo $2 $(cat); mkdir out; cp $1 out/b.txt; {noise}; echo Done >&2; {noise}");
    lab.script("right", &right).script("quiet", &right.replace("Done", "done"));
    lab.script("other", &right.replace("cp $1", "echo y >")).script("none", &right.replace("cp $1", ":"));
    let ran = lab.judge(&["run", "right", "quiet", "other", "none"]);
    assert_eq!((ran.verdicts().as_str(), ran.cases("name").as_str(), ran.stderr.as_str()), ("AC WA WA WA", "copy", ""));
    ran.says(&["has to contain `Done`", "out/b.txt: line 1: expected x, got y", "has to write the file out/b.txt"]);
    lab.run(&["run", "other"]).says(&["args    data/a.in 7"]);
}

#[test]
fn the_reference_and_answers_supply_what_is_not_stated() {
    let lab =
        problem("args = ['a']\n[[case]]\nname = 'new/one'\nargs = ['b']\n[[case]]\nname = 'stated'\noutput = 'a'");
    lab.write("cases/p/1.in", "").script("reference/p/r.sh", "echo $1").script("a", "echo a");
    assert_eq!(lab.judge(&["run", "a"]).cases("verdict"), "AC WA AC");
    lab.run(&["answers"]).exits(0).says(&["2 answers written"]);
    assert_eq!(lab.read("cases/p/new/one.out"), "b\n");
    std::fs::remove_dir_all(lab.path("reference")).unwrap();
    let ran = lab.judge(&["run", "-c", "echo"]);
    assert_eq!((ran.cases("verdict").as_str(), ran.stderr.as_str()), ("AC AC AC", ""));
}

#[test]
fn cases_without_points_share_what_is_left() {
    let points = |settings: &str| {
        let lab = problem(settings);
        ["a/1", "a/2", "a/3", "b/1"].iter().for_each(|name| _ = lab.case(&format!("cases/p/{name}"), "", ""));
        column(&lab.judge(&["run", "-c", "true"]).exits(0).json()["problems"][0]["cases"], "points")
    };
    assert_eq!(points("[[case]]\nname = 'a/*'\npoints = 5\n[[case]]\nname = 'a/3'\npoints = 30"), "5.0 5.0 30.0 60.0");
    let groups = "[[group]]\nname = 'a'\npoints = 10\n[[group]]\nname = 'b'\npoints = 3\n";
    assert_eq!(points(&format!("{groups}[[case]]\nname = 'a/1'\npoints = 6")), "6.0 2.0 2.0 3.0");
}

#[test]
fn bad_settings_are_refused_with_the_key_and_the_fix() {
    let lab = Lab::with_sum();
    lab.write("cases/sum/t.py", "");
    let suite = "[[suite]]\nname = 'u'\n";
    let rows = [
        ("[[case]]\nname = 1\npoints = 101", "give it `points = 101`"),
        ("[[case]]\nname = '*'\npoints = 5", "no case takes the rest"),
        ("[[case]]\nname = 'x*'\nargs = []", "matches no case"),
        ("[[case]]\nname = 'typo'\npoints = 1", "matches no case"),
        ("[[case]]\nname = '../x'\ninput = ''", "not a name inside"),
        ("[[case]]\nname = 1\nfiles = ['nope']", "`files` names"),
        ("[[case]]\nname = 1\nexpect_files = { '/x' = 't.py' }", "`expect_files` has /x"),
        ("[[case]]\nname = 1\narg = []", "did you mean `args`?"),
        ("args = '-n 3'", "one text for each word"),
        ("status = 256", "from 0 to 255"),
        ("setup = 't.py'", "add `call = true`"),
        (suite, "either `framework` or `command`"),
        (&format!("{suite}command = ['x']"), "has no {report}"),
        (&format!("{suite}framework = 'junit'\nfiles = ['t.py']"), "has no .java file"),
        (&format!("{suite}framework = 'pytest'\nfiles = ['t.py']\npoints = 200"), "state 200"),
    ];
    for (settings, phrase) in rows {
        lab.write("cases/sum/problem.toml", settings).run(&["list"]).exits(2).says(&["problem.toml", phrase, "fix:"]);
    }
}
