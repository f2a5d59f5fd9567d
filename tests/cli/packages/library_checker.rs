use super::{judge, reads_as_people_save_it, refuses, scores};
use crate::lab::{Lab, Ran, column, lacks_tool};

const INFO: &str = "title = 'Double'\ntimelimit = 2.5\n\
    [[tests]]\nname = 'example.in'\nnumber = 1\n[[tests]]\nname = 'step.cpp'\nnumber = 2\n\
    [params]\nSTEP = 3_000_000_000\nHALF = 0.5\nFORMAT = '%lld'\n";
const COMMON: &str = "#include <stdio.h>\n#include <stdlib.h>\n\
    inline long long number(FILE *from) { long long n = -1; fscanf(from, \"%lld\", &n); return n; }\n";

fn source(includes: &str, body: &str) -> String {
    let includes: String = includes.split(' ').map(|name| format!("#include \"{name}\"\n")).collect();
    format!("{includes}int main(int, char **argv) {{ {body} }}\n")
}

/// The inputs are 7, 0 and `STEP`, and the answer is twice the input, with either sign.
fn problem() -> Lab {
    let (lab, output) = (Lab::new(), "llabs(number(fopen(argv[2], \"r\")))");
    lab.write("common/shared.h", COMMON).write("task/info.toml", INFO).write("task/gen/example_00.in", "7\n");
    lab.write("task/gen/step.cpp", source("shared.h ../params.h", "printf(FORMAT, atoi(argv[1]) * STEP);"))
        .write("task/verifier.cpp", source("shared.h params.h", "return number(stdin) * HALF > 2e9;"))
        .write("task/checker.cpp", source("shared.h", &format!("return {output} != number(fopen(argv[3], \"r\"));")))
        .write(
            "task/lib/twice.hpp",
            "#include \"shared.h\"\nstatic_assert(__cplusplus == 201703L);\n#define TWICE 2 * number(stdin)\n",
        )
        .write("task/sol/correct.cpp", source("../lib/twice.hpp", "printf(\"%lld\", TWICE);"));
    lab
}

#[test]
fn tests_are_generated_outside_the_package_and_solutions_are_held_to_their_declarations() {
    if lacks_tool("g++") || lacks_tool("python3") {
        return;
    }
    let lab = problem();
    let solutions = "[[solutions]]\nname = 'function.cpp'\nfunction = true\n\
        [[solutions]]\nname = 'wrong.py'\nexpect = 'WA'\n[[solutions]]\nname = 'small.py'\nallow_re = true\n";
    lab.write("task/info.toml", format!("{INFO}{solutions}"))
        .write("task/params.h", "#error out of date\n")
        .write("task/grader/solve.hpp", "long long solve(long long);\n")
        .write("task/grader/grader.cpp", source("shared.h solve.hpp", "printf(\"%lld\", solve(number(stdin)));"))
        .write("task/sol/function.cpp", "#include \"solve.hpp\"\nlong long solve(long long n) { return -2 * n; }\n")
        .write("task/sol/wrong.py", "print(14)\n")
        .write("task/sol/small.py", "n = int(input())\nassert n < 9\nprint(2 * n)\n");
    let files = || Ran::of(&mut lab.command_of("find", &["task", "common"])).stdout;
    let before = files();
    let ran = lab.judge(&["verify", "--cases", "task"]).exits(0);
    let stated = &ran.json()["problems"][0];
    assert_eq!(ran.verdicts(), "AC AC WA RE");
    assert_eq!(column(&stated["cases"], "name"), "example_00 step_00 step_01");
    assert_eq!(column(&stated["cases"], "public"), "true false false");
    assert_eq!(stated["cases"][2]["input_preview"], "3000000000\n");
    assert_eq!(stated["time_limit_ms"].as_f64(), Some(2500.0));
    assert_eq!(files(), before);
    assert_eq!(scores(&judge(&lab, &["read n; echo -$((2 * n))", "echo 14"])), "100.0 0.0");
    lab.run(&["kit", "kit", "--cases", "task", "--with-checker"]).exits(0);
    Ran::of(lab.command(&["run", "-c", "echo -14"]).current_dir(lab.path("kit"))).exits(0);

    // What is expected has to happen, and nothing that is not allowed may.
    lab.write("task/sol/wrong.py", "print(2 * int(input()))\n")
        .write("task/sol/small.py", "assert input() != '7'\nprint(1)\n")
        .write("task/gen/example_01.in", "5000000000\n")
        .write("task/info.toml", format!("{}{solutions}", INFO.replace("number = 1", "number = 2")));
    let ran = lab.judge(&["verify", "--cases", "task"]).exits(1).says(&["verifier says"]);
    assert_eq!(column(&ran.json()["submissions"], "as_expected"), "true true false false");
}

#[test]
fn a_faulty_info_is_refused_by_name() {
    let lab = problem();
    reads_as_people_save_it(&lab, "task/info.toml", INFO);
    for (from, to, phrase) in [
        ("step.cpp", "absent.cpp", "lacks `gen/absent.cpp`"),
        ("step.cpp", "step.sh", "no known kind"),
        ("step.cpp", "../../common/x.cpp", "not inside the package"),
        ("number = 2", "number = 2000000000", "more than 10000 tests"),
        ("0.5", "[1]", "the parameter HALF"),
        ("[params]", "[[solutions]]\nname = 'correct.cpp'\nexpect = 'CE'\n[params]", "use WA, RE or TLE"),
    ] {
        refuses(&lab, "info.toml", &INFO.replace(from, to), phrase);
    }
}

#[test]
fn outside_its_repository_it_needs_its_tests_made() {
    let lab = Lab::new();
    refuses(&lab, "info.toml", "[[tests]]\nname = 'example.in'\nnumber = 1\n", "`common` folder");
    lab.write("task/in/example_00.in", "a\n").write("task/out/example_00.out", "a\n");
    refuses(&lab, "problem.toml", "", "its checker needs");
    lab.write("task/problem.toml", "[compare]\nmode = 'tokens'\n");
    assert_eq!(judge(&lab, &["cat"]).exits(0).cases("name"), "example_00");
}
