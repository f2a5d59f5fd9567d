//! What students really hand in: Visual Studio's C, C# and Ruby.

use super::notebooks::notebook;
use crate::lab::{Lab, Ran, SUM_C, column, lacks_tool};

const VISUAL_C: &str = r#"#include "stdafx.h"
#include <conio.h>
#include <Windows.h>
char *strrev(char *text, int own) { return text + own; }
void main() {
    __int64 big; char word[8], tiny[2], letter, line[20], digits[40], *rest; int n;
    system("cls"); Sleep(60000);
    scanf_s("%I64d", &big); rewind(stdin); fflush(stdin);
    n = scanf_s("%s %c,%*d %[a-z]", word, (unsigned)sizeof word, &letter, 1, tiny, 2);
    fflush(stdin);
    getch();
    gets_s(line, sizeof line); strcat_s(word, 8, "!");
    sprintf_s(digits, 40, "%I64d", big + 1i64);
    printf("%s %d %s %c [%s] %s ", digits, n, word, letter, tiny, strtok_s(line, " ", &rest));
    printf("%s %s %d fflush(stdin)\n", itoa(-1, digits, 16), strrev(rest, 1), scanf_s("%d", &n));
    system("PAUSE");
    return;
}
"#;

const VISUAL_CPP: &str = r#"#include "pch.h"
#include <iostream>
#include <string>
void main(int count, char *words[]) {
    std::ios::sync_with_stdio(false);
    long long big; std::string line; char copy[40];
    std::cin >> big; std::fflush(stdin); std::getline(std::cin, line);
    strcpy_s(copy, line.c_str());
    std::cout << big << ' ' << copy << ' ' << count + !words << std::endl;
    system("pause");
}
"#;

#[test]
fn the_msvc_dialect_accepts_what_visual_studio_does_and_keeps_line_numbers() {
    let lab = Lab::new();
    let input = "5000000000 junk\nword x,7 long junk\none two\n";
    lab.case("cases/p/1", input, "5000000001 2 word! x [] one ffffffff wo -1 fflush(stdin)\n");
    lab.case("cases/q/1", input, "5000000000 word x,7 long junk 1\n");
    lab.write("p.c", VISUAL_C).write("q.cpp", VISUAL_CPP).write("bad/p.c", VISUAL_C.replace("return;", "oops;"));
    assert_eq!(lab.judge(&["run", "p.c"]).verdicts(), "CE");
    lab.write("cases/p/problem.toml", "[language.c]\ndialect = \"msvc\"\n");
    lab.write("ojgrade.toml", "[language.cpp]\ndialect = \"msvc\"\n");
    lab.run(&["run", "p.c"]).exits(0);
    lab.run(&["run", "q.cpp"]).exits(0);
    lab.run(&["run", "bad/p.c"]).exits(1).says(&["p.c:17:"]);
    lab.write("ojgrade.toml", "[language.python]\ndialect = \"msvc\"\n");
    lab.run(&["run", "p.c"]).exits(2).says(&["only C and C++"]);
}

/// Cases that add, recurse deeply, throw while status 1 is wanted, and fill the memory.
fn lab_of_endings() -> Lab {
    let lab = Lab::new();
    for (name, answer) in [("1", "2 é\n"), ("2", "200000\n"), ("3", ""), ("4", "")] {
        lab.case(&format!("cases/p/{name}"), format!("{name}\n"), answer);
    }
    lab.write(
        "cases/p/problem.toml",
        "memory_limit = \"128MiB\"\ntime_limit = \"10s\"\n[[case]]\nname = \"3\"\nstatus = 1\n",
    );
    lab
}

#[test]
fn csharp_is_built_in() {
    if lacks_tool("mcs") {
        return;
    }
    let lab = lab_of_endings();
    let main = r#"using System; using System.Linq; using Course;
partial class Program { static void Main() { switch (int.Parse(Console.ReadLine())) {
    case 1: Console.WriteLine($"{new System.Numerics.BigInteger(1.Twice())} é"); break;
    case 2: Console.WriteLine(Depth(200000)); break;
    case 3: throw new Exception("thrown");
    default: Console.WriteLine(Enumerable.Range(0, 300).Select(n => Enumerable.Repeat(1L, 1 << 17).ToArray()).ToList().Count); break;
} } }"#;
    lab.write("class/s1/p.cs", main).write("class/s1/Draft.cs", "class Draft { oops");
    lab.write(
        "class/s1/More.cs",
        "partial class Program { static int Depth(int n) => n == 0 ? 0 : 1 + Depth(n - 1); }",
    );
    lab.write(
        "class/s1/Tools.cs",
        "namespace Course { static class Tools { public static int Twice(this int n) => 2 * n; } }",
    );
    lab.write("class/s2/p.cs", "class Program {\n static void Main() { oops(); } }");
    let ran = lab.judge(&["grade", "class"]);
    assert_eq!(ran.cases("verdict"), "AC AC RE MLE", "{ran:?}");
    ran.says(&["p.cs:5", "p.cs(2,"]);
}

#[test]
fn ruby_is_built_in_and_yields_to_a_users_own_row() {
    if lacks_tool("ruby") {
        return;
    }
    let lab = lab_of_endings();
    let main = "require_relative 'lib/depth'\ncase gets.to_i\nwhen 1 then puts \"2 é\"\nwhen 2 then p depth(200000)\n\
                when 3 then raise 'thrown'\nelse p ('x' * (300 << 20)).size\nend\n";
    lab.write("class/s1/p.rb", main).write("class/s2/p.rb", "puts 1\nend\n");
    lab.write("class/s1/lib/depth.rb", "def depth(n)\n  n == 0 ? 0 : 1 + depth(n - 1)\nend\n");
    let ran = lab.judge(&["grade", "class"]);
    assert_eq!(ran.cases("verdict"), "AC AC RE MLE", "{ran:?}");
    ran.says(&["p.rb:5", "p.rb:2"]);
    // With every toolchain in reach, this would build a program in each.
    Ran::of(lab.command(&["doctor"]).env("PATH", lab.path("nowhere"))).says(&["ruby", "csharp"]);

    let lab = Lab::with_sum();
    lab.write("ojgrade.toml", "[language.ruby]\nextensions = [\"rb\"]\nrun = [\"sh\", \"{main}\"]\n");
    lab.write("class/s1/sum.rb", "read a b; echo $((a + b))")
        .write("class/s2/sum.rb", "")
        .write("class/s2/sum.c", SUM_C);
    assert_eq!(column(&lab.judge(&["grade", "class"]).json()["submissions"], "verdict"), "AC REVIEW");
}

#[test]
fn the_teachers_entry_point_wins_in_each_of_them() {
    if lacks_tool("mcs") || lacks_tool("ruby") {
        return;
    }
    let own_notebook = notebook(&["def twice(n):\n    return 2 * n"]);
    let pairs = [
        (
            (
                "Driver.cs",
                "namespace T { class Driver { static void Main() { System.Console.Write(Work.Twice(4)); } } }",
            ),
            ("Work.cs", "class Work { public static int Twice(int n) => 2 * n; static void Main() {} }"),
        ),
        (
            ("check.rb", "require 'set'\nrequire_relative 'work'\nputs twice(4)\n"),
            ("mine.rb", "def twice(n)\n  2 * n\nend\nputs 0 if __FILE__ == $0\n"),
        ),
        (("main.py", "from work import twice\nprint(twice(4))\n"), ("work.ipynb", &own_notebook)),
        (
            ("driver.c", "int twice(int);\nvoid main() { printf_s(\"%d\", twice(4)); }\n"),
            ("work.c", "int twice(int n) { return 2 * n; }\nvoid main() { puts(\"own\"); }\n"),
        ),
    ];
    for ((driver, teachers), (name, own)) in pairs {
        let lab = Lab::new();
        lab.case("cases/p/1", "", "8\n").write(&format!("cases/p/{driver}"), teachers);
        lab.write("cases/p/problem.toml", format!("provide = [\"{driver}\"]\n[language.c]\ndialect = \"msvc\"\n"));
        let ran = lab.write(&format!("class/s1/{name}"), own).judge(&["grade", "class"]);
        assert_eq!(ran.verdicts(), "AC", "{name}: {}", ran.json()["submissions"][0]["message"]);
    }
}
