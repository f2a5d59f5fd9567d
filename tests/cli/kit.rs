//! `kit`: what students may have.

use crate::lab::{Lab, Ran, SUM_C, column};

fn everything(lab: &Lab, folder: &str) -> String {
    let files = walkdir::WalkDir::new(lab.path(folder)).into_iter().map(|file| file.unwrap().into_path());
    files.map(|file| format!("{}\n{}\n", file.display(), std::fs::read_to_string(&file).unwrap_or_default())).collect()
}

fn run_in(lab: &Lab, folder: &str, program: &str) -> Ran {
    Ran::of(lab.command(&["run", &format!("../{program}"), "--json", "-"]).current_dir(lab.path(folder)))
}

#[test]
fn a_kit_runs_without_the_reference_and_holds_nothing_hidden() {
    let lab = Lab::new();
    let defaults = "# SECRET\n[defaults]\ntime_limit = '3x'\n[[defaults.case]]\nname = 'SECRET'\nargs = ['SECRET']\n[language.c]\nflags = ['-Iinclude']\n\
        [[override]]\nstudent = 'SECRET'\nproblem = 'sum'\nfile = 'a.c'";
    let suite = |name: &str| {
        format!(
            "[[suite]]\nname = '{name}'\npoints = 10\nfiles = ['{name}.sh']\ncommand = ['sh', '{name}.sh', '{{report}}']\n"
        )
    };
    let settings = "provide = ['words']\n[compare]\nmode = 'numbers'\n[[check]]\nname = 'plain'\npoints = 5\nforbid = ['@goto']\n\
        [[case]]\nname = 'sample/2'\nlabel = 'with a file'\ninput = '2 2'\nfiles = ['data.txt']\nstatus = 'any'\n";
    lab.write("ojgrade.toml", defaults)
        .write("cases/sum/problem.toml", format!("{settings}{}{}public = true", suite("SECRETS"), suite("open")));
    let report = |name: &str| format!("echo \"<x><testcase name='{name}'/></x>\" > $1");
    lab.write("cases/sum/SECRETS.sh", report("SECRET")).write("cases/sum/open.sh", report("works"));
    lab.write("cases/sum/sample/1.in", "1 2\n")
        .case("cases/sum/secret/1", "5 6 SECRET\n", "11\n")
        .write("cases/sum/notes.txt", "SECRET");
    lab.write("cases/sum/words/a.txt", "a")
        .write("cases/sum/data.txt", "d")
        .write("include/course.h", "#define RESULT \"sum: %ld\"\n");
    lab.write("reference/sum/sum.c", format!("// SECRET\n{}", SUM_C.replace("a, b;", "a = 0, b = 0;")));
    lab.run(&["kit", "kit"]).exits(0).says(&["3 public cases of 1 problem"]);
    let all = everything(&lab, "kit");
    assert!(!all.to_uppercase().contains("SECRET") && all.contains("time_limit = \"1s\""), "{all}");
    lab.run(&["kit", "kit"]).exits(2).says(&["is not an empty folder"]);

    ["cases", "reference", "include"].iter().for_each(|folder| std::fs::remove_dir_all(lab.path(folder)).unwrap());
    lab.write("mine.c", format!("#include <course.h>\n{}", SUM_C.replace("\"%ld\\n\"", "RESULT")));
    let ran = run_in(&lab, "kit", "mine.c").exits(0);
    assert_eq!((ran.cases("name").as_str(), ran.stderr.as_str()), ("sample/1 sample/2 open/works", ""));
    assert_eq!(column(&ran.json()["submissions"], "score"), "55.0");
}

#[test]
fn a_checker_goes_in_only_when_asked() {
    let lab = Lab::with_sum();
    lab.write("cases/sum/problem.toml", "public = ['1']\n[compare]\nchecker = 'check.sh'")
        .script("cases/sum/check.sh", "true # LENIENT");
    lab.script("other", "echo 9").run(&["kit", "plain"]).exits(0).says(&["--with-checker"]);
    assert!(!everything(&lab, "plain").contains("LENIENT"));
    run_in(&lab, "plain", "other").exits(1).says(&["other answers may be right too"]);
    lab.run(&["kit", "checked", "--with-checker"]).exits(0);
    run_in(&lab, "checked", "other").exits(0);
    Lab::with_sum().run(&["kit", "none"]).exits(2).says(&["none of its cases is public"]);
}
