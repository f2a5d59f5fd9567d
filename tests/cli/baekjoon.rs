//! Solutions as BaekjoonHub saves them, and testcase.ac's problems for them.

use crate::lab::{Lab, Ran, column, lacks_tool};

const RIGHT: &str = "print(2 * int(input()))\n";
/// Passes the sample.
const WRONG: &str = "n = int(input())\nprint(2 * n if n < 5 else 0)\n";
const METADATA: &str = "title: Twice\ntimeLimitMs: 1000\nmemoryLimitMb: 128\n";
const GENERATOR: &str = "import sys\nprint(int(sys.argv[1]) % 50)\n";
const TWICE: &str = "백준/Bronze/1000.\u{2005}Twice\u{2005}it/Twice\u{2005}it.py";

fn with_problem(lab: &Lab, number: u32) {
    let file = |name: &str| format!("tc/testcase/boj/{number}/{name}");
    lab.write(&file("metadata.yaml"), METADATA).write(&file("correct_a.py"), RIGHT);
    lab.case(&file("sample_1"), "1\n", "2\n").write(&file("testcase_a.txt"), "2\n");
    lab.write(&file("singlegen_a.py"), "print(3)\n").write(&file("generator_a.py"), GENERATOR);
}

#[test]
fn solutions_get_the_problem_of_their_number_and_no_other() {
    let lab = Lab::new();
    [1000, 1001, 2048].into_iter().for_each(|number| with_problem(&lab, number));
    lab.write("tc/testcase/boj/2048/metadata.yaml", format!("{METADATA}isSpecialJudge: true\n"));
    lab.write("ojgrade.toml", "testcase_ac = 'tc'\n").write(TWICE, WRONG);
    lab.write("백준/Gold/1001. 2048/2048.py", RIGHT).write("백준/Gold/2048. Any/Any.py", RIGHT);
    lab.write("백준/Gold/9999. 1000/1000.py", RIGHT).write("SWEA/D1/1000. Other/Other.py", "print(0)\n");

    let ran = lab.judge(&["verify"]).exits(1).says(&["Other.py", "Any.py", "9999"]);
    assert_eq!([ran.verdicts(), column(&ran.json()["problems"], "name")], ["WA AC", "1000 1001"]);
    assert!(!ran.stdout.contains("duplicate inputs"));
    assert!(ran.cases("name").starts_with("sample_1 testcase_a.txt generator_a.py/1 "));
    assert!(ran.cases("name").ends_with("generator_a.py/10 singlegen_a.py"));
    assert_eq!(column(&ran.json()["submissions"], "time_limit_ms"), "5000 5000");
    assert_eq!(column(&ran.json()["problems"], "memory_limit_kib"), "393216 393216");
    lab.run(&["run", "백준/Gold/9999. 1000/1000.py"]).exits(2).says(&["problem 9999, and there are no cases for it"]);
    lab.run(&["stress", TWICE]).exits(1).says(&["WA on this input"]);

    lab.write("ojgrade.toml", "testcase_ac = 'SWEA'\n").run(&["verify"]).exits(2).says(&["no folder testcase/boj"]);
}

#[test]
fn a_paired_solution_takes_no_samples_from_its_neighbour_and_no_module_for_a_solution() {
    let lab = Lab::new();
    [1000, 1001].into_iter().for_each(|number| with_problem(&lab, number));
    lab.write("ojgrade.toml", "testcase_ac = 'tc'\n").write("boj/mixed/1000.py", RIGHT);
    lab.write("boj/mixed/a.py", "print(0)\n").case("boj/mixed/1", "1\n", "7\n");
    lab.write("boj/1001/main.py", "import util\nprint(util.twice(int(input())))\n");
    lab.write("boj/1001/util.py", "def twice(n): return 2 * n\n");
    assert_eq!(lab.judge(&["verify"]).exits(1).verdicts(), "AC AC WA");
}

#[test]
fn a_problems_folder_is_a_package_with_its_checker_and_validator() {
    if lacks_tool("g++") {
        return;
    }
    let (lab, file) = (Lab::new(), |name: &str| format!("tc/testcase/boj/{name}"));
    with_problem(&lab, 1000);
    lab.write("tc/third_party/testlib/testlib.h", "#include <stdio.h>\n");
    let program = |body: &str| format!("#include \"testlib.h\"\nint main(int, char** v) {{ int n = 1; {body} }}\n");
    lab.write(&file("1000/validator.cpp"), program("scanf(\"%d\", &n); return n == 3;"));
    lab.write(
        &file("1000/checker.cpp"),
        program("FILE* f = fopen(v[2], \"r\"); fscanf(f, \"%d\", &n); return n % 2 || fgetc(f) != EOF;"),
    );
    lab.write(&file("7/metadata.yaml"), format!("{METADATA}outputOnly: true\n"));
    lab.write(&file("7/correct.py"), "print('hi')\n");
    lab.run(&["verify", "--cases", "tc"]).exits(1).says(&["2 as declared", "singlegen_a.py is not valid"]);
    lab.write("even.py", "print(8, '\\n')\n").write("odd.py", "print(7)\n");
    assert_eq!(lab.judge(&["run", "even.py", "odd.py", "--cases", "tc", "-p", "1000"]).verdicts(), "AC WA");
    assert_eq!(lab.judge(&["run", "even.py", "--cases", "tc", "-p", "7"]).verdicts(), "WA");
}

#[test]
fn a_titled_folder_prints_pastes_and_goes_by_its_number() {
    let lab = Lab::new();
    lab.write(TWICE, WRONG).case("백준/Bronze/1000.\u{2005}Twice\u{2005}it/1", "7\n", "14\n");
    let ran = lab.run(&["verify", "-p", "1000"]).exits(1);
    assert!(!ran.stdout.contains("U+2005"), "{}", ran.stdout);
    let rerun = ran.stdout.lines().find_map(|line| line.split_once("ojgrade run ")).unwrap().1;
    let pasted = format!("{} run {rerun}", crate::lab::BINARY);
    Ran::of(&mut lab.command_of("sh", &["-c", &pasted])).exits(1).says(&["expected 14, got 0"]);
    lab.write("1001/main.py", RIGHT).run(&["run", "1001/main.py"]).exits(2).says(&["no cases for it"]);
    lab.run(&["run", "1001/main.py", "-p", "1000"]).exits(0);
}

#[test]
fn the_sample_that_a_solution_opens_holds_each_cases_input() {
    let lab = Lab::new();
    lab.write("1/a.py", "print(2 * int(open('./sample_input.txt').read()))\n");
    lab.write("1/sample_input.txt", "1\n").write("1/sample_output.txt", "2\n");
    lab.write("1/input2.txt", "4\n").write("1/output2.txt", "8\n");
    lab.write("2/b.py", "#open('input.txt')\nprint(2 * int(open('res/input.txt').read()))\n");
    lab.write("2/input.txt", "1\n").write("2/output.txt", "2\n");
    assert_eq!(lab.judge(&["verify"]).exits(0).verdicts(), "AC AC");
    // A file of data is not the input, whatever it happens to hold.
    lab.write("1/words.txt", "1\n").write("1/a.py", "print(2 * int(open('words.txt').read()))\n");
    assert_eq!(lab.judge(&["run", "1/a.py"]).verdicts(), "RE");
    lab.run(&["run", "1/a.py", "--input-file", "words.txt"]).exits(0);
    lab.run(&["run", "1/a.py", "--input-file", "../words.txt"]).exits(2).says(&["inside the working folder"]);
}

#[test]
fn set_in_and_freopen_find_each_cases_input_in_the_sample() {
    if lacks_tool("javac") || lacks_tool("gcc") {
        return;
    }
    let lab = Lab::new();
    let java = "public class Solution { public static void main(String[] a) throws Exception {\n\
        System.setIn(new java.io.FileInputStream(\"src/sample_input.txt\"));\n\
        System.out.println(2 * new java.util.Scanner(System.in).nextInt()); } }\n";
    let c = "#include <stdio.h>\nint main(void) { int n = 0;\n\
        if (freopen(\"sample_input.txt\", \"r\", stdin) && scanf(\"%d\", &n)) printf(\"%d\\n\", 2 * n); }\n";
    for (folder, name, source) in
        [("1", "Solution.java", java), ("2", "main.c", c), ("3", "main.c", &c.replace("2 * n", "2"))]
    {
        let file = |name: &str| format!("{folder}/{name}");
        lab.write(&file(name), source).write(&file("sample_input.txt"), "1\n").write(&file("sample_output.txt"), "2\n");
        lab.write(&file("input2.txt"), "4\n").write(&file("output2.txt"), "8\n");
    }
    assert_eq!(lab.judge(&["verify"]).exits(1).verdicts(), "AC AC WA");
}

#[test]
fn the_first_verdict_does_not_wait_for_the_tools_of_every_problem() {
    let lab = Lab::new();
    lab.write("ojgrade.toml", "testcase_ac = 'tc'\n");
    for number in 1000..1020 {
        with_problem(&lab, number);
        lab.write(&format!("tc/testcase/boj/{number}/generator_a.py"), format!("{GENERATOR}# {number}\n"));
        lab.write(&format!("boj/{number}.py"), "print(0)\n");
    }
    lab.run(&["verify", "-j", "1", "--fail-fast"]).exits(1).says(&["WA boj/1000.py"]);
    let builds = std::fs::read_dir(lab.cache().join("builds")).unwrap().count();
    assert!(builds < 10, "{builds} builds");
}
