//! Every language with its real toolchain, programs of several files, and the build cache.

use std::fs;

use super::{CP949, judge_in_c_locale, one_case};
use crate::lab::{Lab, Ran, SUM_C, find_tool, lacks_tool};

/// Writes the source with a comment in CP949, and with one in UTF-8 after a mark.
fn write_with_korean_comments(lab: &Lab, ending: &str, comment: &str, source: &str) {
    lab.write(&format!("cp949.{ending}"), [comment.as_bytes(), CP949, b"\n", source.as_bytes()].concat());
    lab.write(&format!("marked.{ending}"), format!("\u{feff}{comment} 한글\n{source}"));
}

#[test]
fn c_builds_with_korean_comments_and_recurses_a_million_deep() {
    let lab = one_case("1000000\n", "1000000\n");
    let source = r#"#include <stdio.h>
int depth(int n) { volatile int frame[8] = {1}; if (!n) return 0; int below = depth(n - 1); return below + frame[0]; }
int main(void) { int n; scanf("%d", &n); printf("%d\n", depth(n)); }"#;
    write_with_korean_comments(&lab, "c", "//", source);
    assert_eq!(judge_in_c_locale(&lab, &["cp949.c", "marked.c"]).exits(0).verdicts(), "AC AC");
}

#[test]
fn cpp_of_several_files_starts_threads_and_recurses_a_million_deep() {
    if lacks_tool("g++") {
        return;
    }
    let lab = one_case("\n", "1000008\n");
    lab.write("p/depth.hpp", "int depth(int n);\n").write(
        "p/depth.cpp",
        "int depth(int n) { volatile int frame[8] = {1}; if (!n) return 0; int below = depth(n - 1); return below + frame[0]; }",
    );
    let main = r#"#include <atomic>
#include <cstdio>
#include <thread>
#include "depth.hpp"
int main() {
  std::atomic<int> started{0};
  std::thread threads[8];
  for (auto &t : threads) t = std::thread([&] { started++; });
  for (auto &t : threads) t.join();
  std::printf("%d\n", depth(1000000) + started);
}"#;
    lab.write("p/main.cpp", main).judge(&["run", "p"]).exits(0);
}

#[test]
fn rust_with_a_module_recurses_a_million_deep() {
    let lab = one_case("\n", "1000000\n");
    let depth = "use std::hint::black_box;
pub fn depth(n: u32) -> u32 { let frame = black_box([1; 8]); if n == 0 { 0 } else { depth(n - 1) + black_box(&frame)[0] } }";
    let main = b"\nmod deep;\nfn main() { println!(\"{}\", deep::depth(1_000_000)); }";
    lab.write("deep.rs", depth).write("my solution.rs", [b"// ", CP949, main].concat());
    judge_in_c_locale(&lab, &["my solution.rs"]).exits(0);
}

#[test]
fn java_runs_the_class_that_has_main() {
    if lacks_tool("javac") {
        return;
    }
    let lab = one_case("\n", "한글 1000008\n");
    let busy = r#"package school.week3;
// It's not class Decoy that starts.
class Deep { static int depth(int n) { return n == 0 ? 0 : depth(n - 1) + 1; } }
/* public class Other { public static void main(String[] a) {} } */
public class Solution {
  public static void main(String[] a) throws Exception {
    var started = new java.util.concurrent.atomic.AtomicInteger();
    Thread[] threads = new Thread[8];
    for (int i = 0; i < 8; i++) (threads[i] = new Thread(started::incrementAndGet)).start();
    for (Thread t : threads) t.join();
    System.out.println("한글 " + (Deep.depth(1000000) + started.get()));
  }
}"#;
    let literal = b" 1000008\"); } }";
    let start = b"class Main { public static void main(String[] a) { System.out.println(\"";
    lab.write("week-3.java", format!("\u{feff}{busy}"));
    lab.write("cp949.java", [b"// ", CP949, b"\n", start, CP949, literal].concat());
    let ran = judge_in_c_locale(&lab, &["week-3.java", "cp949.java", "--memory-limit", "256MiB"]);
    assert_eq!(ran.exits(0).verdicts(), "AC AC");
}

#[test]
fn python_prints_hangul_starts_threads_and_imports_its_neighbour() {
    if lacks_tool("python3") {
        return;
    }
    let lab = one_case("\n", "한글 8\n");
    let source = "import threading, word
threads = [threading.Thread(target=int) for _ in range(8)]
for t in threads: t.start()
for t in threads: t.join()
print(word.WORD, len(threads))\n";
    write_with_korean_comments(&lab, "py", "#", source);
    lab.write("word.py", "WORD = '한글'\n").write("broken.py", "print(1\n");
    assert_eq!(judge_in_c_locale(&lab, &["broken.py", "cp949.py", "marked.py"]).exits(1).verdicts(), "CE AC AC");
}

#[test]
fn node_starts_under_a_small_memory_limit() {
    if lacks_tool("node") {
        return;
    }
    let lab = Lab::with_sum();
    lab.write("add.js", "exports.add = (a, b) => a + b;\n").write("broken.js", "console.log(1\n");
    let read = "const [a, b] = require('fs').readFileSync(FROM, 'utf8').split(' ').map(Number);\n";
    for (name, from) in [("device.js", "'/dev/stdin'"), ("number.js", "0")] {
        lab.write(name, read.replace("FROM", from) + "console.log(require('./add').add(a, b));\n");
    }
    let ran = lab.judge(&["run", "broken.js", "device.js", "number.js", "--memory-limit", "256MiB"]);
    assert_eq!(ran.verdicts(), "CE AC AC", "{}", ran.stdout);
}

#[test]
fn javascript_modules_are_checked_and_bring_their_own_json() {
    if lacks_tool("node") {
        return;
    }
    let lab = Lab::with_sum();
    let main = "import fs from 'fs';\nimport { add } from './add.js';\n\
                console.log(add(...fs.readFileSync(0, 'utf8').split(' ').map(Number)));\n";
    for (folder, body) in [("right", "a + b"), ("helper", "a +")] {
        lab.write(&format!("{folder}/main.js"), main).write(&format!("{folder}/package.json"), r#"{"type": "module"}"#);
        lab.write(&format!("{folder}/add.js"), format!("export const add = (a, b) => {body};\n"));
    }
    for name in ["alone.js", "alone.mjs", "alone.cjs"] {
        lab.write(name, "import fs from 'fs';\nconsole.log(1;\n");
    }
    let ran = lab.judge(&["run", "right", "helper", "alone.js", "alone.mjs", "alone.cjs"]);
    assert_eq!(ran.verdicts(), "AC CE CE CE CE", "{}", ran.stdout);
    ran.says(&["add.js:1", "alone.js:2", "alone.mjs:2", "alone.cjs:1"]);

    lab.write("private.json", "3").write("data/own.json", "3");
    lab.write("data/inside.js", "console.log(require('./own.json'))");
    lab.write("data/outside.js", "console.log(require('../private.json'))");
    assert_eq!(lab.judge(&["run", "data/inside.js", "data/outside.js", "--case", "1"]).verdicts(), "AC RE");
}

#[test]
fn go_builds_and_runs() {
    if lacks_tool("go") {
        return;
    }
    let source = "package main\nimport \"fmt\"\nfunc main() { var a, b int; fmt.Scan(&a, &b); fmt.Println(a + b) }\n";
    Lab::with_sum().write("sum.go", source).judge(&["run", "sum.go"]).exits(0);
}

#[test]
fn kotlin_builds_and_runs() {
    if lacks_tool("kotlinc") {
        return;
    }
    let source = "fun main() { println(readLine()!!.split(\" \").map { it.toInt() }.sum()) }\n";
    Lab::with_sum().write("sum.kt", source).judge(&["run", "sum.kt"]).exits(0);
}

#[test]
fn a_changed_header_or_helper_is_rebuilt() {
    let lab = one_case("\n", "3\n");
    let main =
        "#include <stdio.h>\n#include \"one.h\"\nint two(void);\nint main(void) { printf(\"%d\", ONE + two()); }";
    lab.write("p/main.c", main).write("p/one.h", "#define ONE 1\n").write("p/two.c", "int two(void) { return 2; }");
    lab.run(&["run", "p"]).exits(0);
    lab.write("p/one.h", "#define ONE 5\n").run(&["run", "p"]).exits(1).says(&["got 7"]);
    lab.write("p/two.c", "int two(void) { return 4; }").run(&["run", "p"]).exits(1).says(&["got 9"]);
}

#[test]
fn a_build_failure_shows_the_compilers_errors_also_from_the_cache() {
    let lab = Lab::with_sum();
    lab.write("sum.c", "int main(void) { return no_such_name; }\n");
    lab.run(&["run", "sum.c"]).exits(1).says(&["CE", "sum.c:1", "no_such_name"]);
    assert_eq!(lab.judge(&["run", "sum.c"]).exits(1).says(&["no_such_name"]).verdicts(), "CE");
}

#[test]
fn a_missing_compiler_is_our_failure_and_has_no_score() {
    let lab = Lab::with_sum();
    lab.write("sum.c", SUM_C);
    let ran = Ran::of(lab.command(&["run", "sum.c", "--json", "-"]).env("PATH", lab.path("nothing")));
    let ran = ran.exits(2).says(&["install a C compiler"]);
    assert_eq!(ran.verdicts(), "JE");
    assert!(ran.json()["submissions"][0]["score"].is_null());
}

#[test]
fn a_version_managers_shim_is_asked_once() {
    if lacks_tool("python3") {
        return;
    }
    let lab = Lab::with_sum();
    let (calls, python) = (lab.path("calls"), find_tool("python3").unwrap());
    lab.script("shims/python3", &format!("echo call >> '{}'\nexec '{}' \"$@\"", calls.display(), python.display()));
    lab.write("sum.py", "print(sum(map(int, input().split())))\n");
    let path = format!("{}:{}", lab.path("shims").display(), std::env::var("PATH").unwrap());
    Ran::of(lab.command(&["run", "sum.py"]).env("PATH", path)).exits(0);
    assert_eq!(fs::read_to_string(calls).unwrap(), "call\n");
}

#[test]
fn the_configuration_adds_a_language_and_changes_a_build() {
    let lab = Lab::with_sum();
    lab.write("sum.sed", "s/1 2/3/;s/20 22/42/\n").write("sum.c", SUM_C.replace("a + b", "a OPERATOR b"));
    let config = |operator: char| {
        format!(
            "[language.sed]\nextensions = ['sed']\nrun = ['sed', '-f', '{{main}}']\n\
             [language.c]\nbuild = ['gcc', '-DOPERATOR={operator}', '-o', '{{program}}', '{{sources}}']\n"
        )
    };
    assert_eq!(lab.write("ojgrade.toml", config('+')).judge(&["run", "sum.c", "sum.sed"]).verdicts(), "AC AC");
    assert_eq!(lab.write("ojgrade.toml", config('-')).judge(&["run", "sum.c"]).verdicts(), "WA");
}

#[test]
fn a_known_extension_outranks_the_first_line() {
    if lacks_tool("python3") {
        return;
    }
    let lab = one_case("\n", "3\n");
    lab.script("p.py", "print(1 + 2)").judge(&["run", "p.py"]).exits(0);
}

#[test]
fn a_file_that_defines_only_data_is_part_of_the_program_and_a_draft_is_not() {
    let lab = Lab::with_sum();
    let main =
        format!("extern int base;\nextern const long zeros[];\n{}", SUM_C.replace("a + b", "a + b + base + zeros[1]"));
    lab.write("class/s01/main.c", &main).write("class/s01/data.c", "int base = 0;\n");
    lab.write("class/s01/table.c", "const long zeros[2];\n")
        .write("class/s01/draft.c", "long a = 1, b = undeclared;\n");
    assert_eq!(lab.judge(&["grade", "class"]).verdicts(), "AC");
    assert_eq!(lab.judge(&["run", "class/s01/main.c"]).verdicts(), "AC");
}

#[test]
fn headers_are_found_in_a_folder_of_their_own() {
    let lab = Lab::with_sum();
    for (student, header, folder) in
        [("s01", "\"add.h\"", "include"), ("s02", "<add.h>", "inc"), ("s03", "\"add.h\"", "lib")]
    {
        let write = |name: &str, text: &str| lab.write(&format!("class/{student}/{name}"), text);
        write("src/main.c", &format!("#include {header}\n{}", SUM_C.replace("a + b", "add(a, b)")));
        write("src/add.c", &format!("#include {header}\nnumber add(number a, number b) {{ return a + b; }}\n"));
        write(&format!("{folder}/add.h"), "#include \"stdlib.h\"\ntypedef long number;\nnumber add(number, number);\n");
        write("old/stdlib.h", "#error not the system's\n");
    }
    let ran = lab.judge(&["grade", "class"]);
    assert_eq!(ran.verdicts(), "AC AC AC", "{}", ran.stdout);
    assert_eq!(lab.judge(&["run", "class/s01", "class/s01/src/main.c"]).verdicts(), "AC AC");
}
