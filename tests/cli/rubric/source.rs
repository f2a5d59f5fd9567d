//! `forbid` and `require` follow what a program can reach and what its cases call.

use super::with_checks;
use crate::lab::{column, lacks_tool};

/// Each row is whether the check passes, with `null` for undecided, and a program that adds two numbers.
#[track_caller]
fn decides(check: &str, name: &str, rows: &[(&str, String)]) {
    let lab = with_checks(&[check]);
    for (number, (_, source)) in rows.iter().enumerate() {
        lab.write(&format!("class/s{number:02}/{name}"), source);
    }
    let results = lab.judge(&["grade", "class", "--no-explain"]).json();
    let wrong = rows.iter().zip(results["submissions"].as_array().unwrap()).filter_map(|((expected, source), work)| {
        let is_right = work["verdict"] == "AC" && column(&work["checks"], "passed") == *expected;
        (!is_right)
            .then(|| format!("{source}\nwanted {expected}: {} {} {}", work["verdict"], work["message"], work["checks"]))
    });
    assert_eq!(wrong.collect::<Vec<_>>().join("\n\n"), "");
}

fn python(rows: &[(&'static str, &str)]) -> Vec<(&'static str, String)> {
    let program = |code| format!("a = list(map(int, input().split()))\n{code}\nprint(a[0] + a[1])\n");
    rows.iter().map(|(expected, code)| (*expected, program(code))).collect()
}

#[test]
fn a_forbidden_name_is_found_however_python_reaches_it() {
    if lacks_tool("python3") {
        return;
    }
    let rows = [
        ("false", "def sort(self, a): a.sort()\nsort(0, a)"),
        ("false", "f = sorted\nf(a)"),
        ("false", "eval('sorted(a)')"),
        ("false", "getattr(__builtins__, 'sor' + 'ted')(a)"),
        ("false", "if len(a) > 9:\n    def sorted(a): return a\nsorted(a)"),
        ("false", "def unused():\n    def sorted(a): return a\nsorted(a)"),
        ("true", "def sorted(a): return a\nsorted(a)"),
        ("true", "sorted = [1]\nsorted.append(2)"),
        ("true", "def unused(): return sorted(a)"),
        ("true", "class B:\n    def sort(self): pass\nB().sort()"),
        ("true", "a = [eval(str(x)) for x in a]"),
    ];
    decides("forbid = ['sort', 'sorted']", "sum.py", &python(&rows));
}

#[test]
fn recursion_counts_only_where_it_happens() {
    if lacks_tool("python3") {
        return;
    }
    let chain: String = (0..800).map(|number| format!("def f{number}(): return f{}\n", number + 1)).collect();
    let tree = "class T:\n    left = None\n    def insert(self, x):\n        if self.left: self.left.insert(x)\n        \
                else: self.left = T()\nt = T()\nt.insert(1)\nt.insert(2)";
    let rows = [
        ("false", "def sort(self, a): a.sort()\nsort(0, a)"),
        ("false", "def x(): x()"),
        ("false", "class W:\n    def pop(self): return [1].pop()\nW().pop()"),
        ("false", &chain),
        ("true", "def depth(t): return 1 + max(map(depth, t), default=0)\ndepth([[]])"),
        ("true", "class N:\n    def __init__(self, n): self.next = n and N(n - 1)\nN(2)"),
        ("true", "f = lambda n: n and f(n - 1)\nf(2)"),
        ("true", "def e(n): return n and o(n - 1)\ndef o(n): return n and e(n - 1)\ne(4)"),
        ("true", tree),
        ("null", "def f(n): return n and f(n - 1)\nf(0)"),
    ];
    decides("require = ['@recursion']", "sum.py", &python(&rows));
}

#[test]
fn macros_and_overloads_are_the_students_own() {
    let program = |(expected, top, call): (&'static str, &str, &str)| {
        let main =
            format!("int main() {{ int v[2]; scanf(\"%d %d\", v, v + 1);\n{call}\nprintf(\"%d\", v[0] + v[1]); }}");
        (expected, format!("#include <cstdio>\n#include <algorithm>\nusing namespace std;\n{top}\n{main}"))
    };
    let rows = [
        ("true", "#define max(a, b) ((a) > (b) ? (a) : (b))", "v[0] = max(v[0], 0);"),
        ("true", "", "#if 0\nsort(v, v + 2);\n#endif"),
        ("true", "void sort(int *v) {}", "sort(v);"),
        ("false", "void sort(int *v) { sort(v, v + 2); }", "sort(v);"),
        ("false", "#define ORDER(v) std::sort(v, v + 2)", "ORDER(v);"),
    ];
    decides("forbid = ['sort', 'max']", "sum.cpp", &rows.map(program));
    let swap = "struct P { int x; };\nvoid swap(P &a, P &b) { swap(a.x, b.x); }";
    let rows =
        [("true", swap, "P p{1}, q{2}; swap(p, q);"), ("false", "int f(int n) { return n ? f(n - 1) : 0; }", "f(1);")];
    decides("forbid = ['@recursion']", "sum.cpp", &rows.map(program));
}

#[test]
fn a_wrapper_of_the_librarys_method_is_neither_recursion_nor_the_students_own() {
    if lacks_tool("javac") || lacks_tool("node") {
        return;
    }
    let check = "forbid = ['sort']\nrequire = ['@recursion']";
    let java = |(expected, body): (&'static str, &str)| {
        let main = "public static void main(String[] x) { Scanner in = new Scanner(System.in); \
                    List<Integer> a = new ArrayList<>(List.of(in.nextInt(), in.nextInt())); new Sum().sort(a); System.out.println(a.get(0) + a.get(1)); }";
        (
            expected,
            format!("import java.util.*;\npublic class Sum {{\nvoid sort(List<Integer> a) {{ {body} }}\n{main} }}"),
        )
    };
    let rows = [("false", "a.sort(null);"), ("true", "if (a.size() > 1) new Sum().sort(a.subList(1, 2));")];
    decides(check, "Sum.java", &rows.map(java));
    let script = |(expected, body): (&'static str, &str)| {
        let read = "const a = require('fs').readFileSync(0, 'utf8').split(' ').map(Number);";
        (expected, format!("{read}\nclass S {{ sort(a) {{ {body} }} }}\nnew S().sort(a);\nconsole.log(a[0] + a[1]);"))
    };
    let rows = [("false", "a.sort();"), ("true", "if (a.length) new S().sort(a.slice(1));")];
    decides(check, "sum.js", &rows.map(script));
}
