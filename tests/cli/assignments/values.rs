//! A call's value, and one literal call in every language.

use fastrand::Rng;

use crate::lab::{Lab, column, lacks, lacks_tool};

/// Each row is an input and its `returns`.
fn returning(rows: &[(impl AsRef<str>, impl AsRef<str>)]) -> Lab {
    let table = |(number, (input, returns)): (usize, &(_, _))| {
        let [input, returns] = [AsRef::<str>::as_ref(input), AsRef::<str>::as_ref(returns)].map(toml::Value::from);
        format!("[[case]]\nname = '{number:02}'\ninput = {input}\nreturns = {returns}\n")
    };
    let lab = Lab::new();
    lab.write(
        "cases/p/problem.toml",
        format!("call = true\n{}", rows.iter().enumerate().map(table).collect::<String>()),
    );
    lab
}

#[track_caller]
fn verdicts(lab: &Lab, file: &str, source: &str) -> String {
    let ran = lab.write(file, source).judge(&["run", file, "--no-explain"]);
    let verdicts = column(&ran.json()["submissions"][0]["cases"], "verdict");
    assert_ne!(verdicts, "", "{}", ran.stdout);
    verdicts
}

/// `types` has a letter for each level: list, set, map, and then integer, decimal, text, character or boolean.
/// Gives a literal, an equal one, and one with a single change.
fn drawn(types: &str, rng: &mut Rng) -> [String; 3] {
    let same = |text: String, other: String| [text.clone(), text, other];
    let letter = |rng: &mut Rng| rng.choice(["a", " ", "\\\"", "\\\\", "\\n", "'", "%", "0"]).unwrap();
    match types.split_at(1) {
        ("i", _) => {
            let number = rng.i32(i32::MIN..i32::MAX) >> rng.u32(..32);
            [number.to_string(), format!("{number}.0"), (number + 1).to_string()]
        }
        ("d", _) => {
            let number = (rng.f64() - 0.5) * 10f64.powi(rng.i32(-20..20));
            same(format!("{number:e}"), format!("{:e}", number.next_up()))
        }
        ("t", _) => {
            let text: String =
                (0..rng.usize(..6)).map(|_| if rng.u8(..5) == 0 { "é😀" } else { letter(rng) }).collect();
            same(format!("\"{text}\""), format!("\"{text} \""))
        }
        ("c", _) => same(format!("\"{}\"", letter(rng)), "\"z\"".to_owned()),
        ("b", _) => rng.choice([["true", "True", "1"], ["False", "false", "True"]]).unwrap().map(String::from),
        (kind, inner) => {
            let count = if kind == "s" { 1 } else { rng.usize(1..4) };
            let (items, changed) = (Vec::from_iter((0..count).map(|_| drawn(inner, rng))), rng.usize(..count));
            [0, 1, 2].map(|form| {
                let item = |(index, item): (usize, &[String; 3])| {
                    let key = if kind == "m" { format!("\"k{index}\": ") } else { String::new() };
                    key + &item[if form == 2 && index != changed { 0 } else { form }]
                };
                let mut items = Vec::from_iter(items.iter().enumerate().map(item));
                if form == 1 && kind != "l" {
                    items.reverse();
                }
                if kind == "l" { format!("[{}]", items.join(", ")) } else { format!("{{{}}}", items.join(", ")) }
            })
        }
    }
}

/// The program has a function named after each type, which returns its argument.
fn round_trip(tool: &str, file: &str, source: &str, types: &[&str]) {
    if lacks_tool(tool) {
        return;
    }
    let rng = &mut Rng::with_seed(file.bytes().map(u64::from).sum());
    let rows = types.iter().flat_map(|kind| {
        let [given, equal, changed] = drawn(kind, rng);
        [equal, changed].map(|wanted| (format!("{kind}({given})"), wanted))
    });
    let rows = Vec::from_iter(rows);
    assert_eq!(verdicts(&returning(&rows), file, source), vec!["AC WA"; types.len()].join(" "), "{rows:?}");
}

const NESTED: [&str; 6] = ["lli", "mld", "lst", "mmb", "lc", "lmlt"];

#[test]
fn values_make_the_round_trip_in_python_javascript_and_ruby() {
    let each = |form: &str| NESTED.map(|name| form.replace('@', name)).concat();
    round_trip("python3", "a.py", &each("def @(x): return x\n"), &NESTED);
    round_trip("node", "a.js", &each("const @ = (x) => x;\n"), &NESTED);
    round_trip("ruby", "a.rb", &each("def @(x) x end\n"), &NESTED);
}

#[test]
fn values_make_the_round_trip_in_java() {
    let types = [
        "int[][]",
        "Map<String, double[]>",
        "List<Set<String>>",
        "TreeMap<String, Map<String, Boolean>>",
        "char[]",
        "ArrayList<HashMap<String, List<String>>>",
    ];
    let methods: String =
        NESTED.iter().zip(types).map(|(name, of)| format!("{of} {name}({of} x) {{ return x; }}\n")).collect();
    round_trip("javac", "Solution.java", &format!("import java.util.*;\nclass Solution {{\n{methods}}}"), &NESTED);
}

#[test]
fn values_make_the_round_trip_in_cpp() {
    let types = [
        "vector<vector<int>>",
        "map<string, vector<double>>",
        "vector<set<string>>",
        "map<string, map<string, bool>>",
        "vector<char>",
        "vector<map<string, vector<string>>>",
    ];
    let functions: String =
        NESTED.iter().zip(types).map(|(name, of)| format!("{of} {name}(const {of} &x) {{ return x; }}\n")).collect();
    let start = "#include <map>\n#include <set>\n#include <string>\n#include <vector>\nusing namespace std;\n#define size int\n";
    round_trip("g++", "a.cpp", &format!("{start}{functions}"), &NESTED);
}

#[test]
fn values_make_the_round_trip_in_c() {
    let source = "#include <stdbool.h>\ntypedef char *string;\n\
        int i(int x) { return x; }\nstatic double d(double x) { return x; }\nbool b(bool x) { return x; }\n\
        char c(char x) { return x; }\nstring t(string x) { return x; }\n\
        double *ld(double x[], int n, int *size) { *size = n; return x; }\n\
        char **lt(int n, char **x, int *size) { *size = n; return x; }\n\
        int **lli(int **x, int n, int *widths, int *size, int **sizes) { *size = n; *sizes = widths; return x; }\n";
    round_trip("gcc", "a.c", source, &["i", "d", "b", "c", "t", "ld", "lt", "lli"]);
}

/// `twoSum` is there, `sort` works in place, `pop` is of a stack, `half` takes one argument and `absent` is absent.
const ROWS: [(&str, &str); 5] = [
    ("twoSum([2, 7, 11], 9)", "[0, 1]"),
    ("a = [2, 1]; swapEnds(a); a", "[1, 2]"),
    ("s = Stack(); s.push(1); s.push(2); s.pop()", "2"),
    ("absent(1)", "1"),
    ("half(1, 'secret')", "1"),
];

fn same_calls(tool: &str, file: &str, source: &str, has: &str) {
    if lacks_tool(tool) {
        return;
    }
    let lab = returning(&ROWS);
    let ran = lab.write(file, source).judge(&["run", file, "--no-explain"]);
    assert_eq!(column(&ran.json()["submissions"][0]["cases"], "verdict"), "AC AC AC RE RE", "{}", ran.stdout);
    ran.says(&["the case calls `absent(whole number)`, but the program has no such function", has]);
}

#[test]
fn the_same_calls_grade_every_language() {
    let python = "class Solution:\n  def twoSum(self, a, t): return [0, a.index(t - a[0])]\n\
        def swapEnds(a): a.reverse()\ndef half(n): pass\nclass Stack(list):\n  push = list.append\n";
    same_calls("python3", "a.py", python, "calls `half(whole number, string)`, but the program has `def half(n)`");
    let javascript = "class Solution { twoSum(a, t) { return [0, a.indexOf(t - a[0])]; } }\n\
        function swapEnds(a) { a.reverse(); }\nconst half = (n) => n.x.y;\nclass Stack extends Array {}\n";
    same_calls("node", "a.js", javascript, "TypeError at a.js:3");
    let ruby = "class Solution\n def twoSum(a, t) [0, a.index(t - a[0])] end\nend\n\
        def swapEnds(a) a.reverse! end\ndef half(n) end\nclass Stack < Array; end\n";
    same_calls("ruby", "a.rb", ruby, "has `def half(n)`");
    let c = "#include <stdlib.h>\ntypedef struct { int top, items[9]; } Stack;\n\
        int *twoSum(int *a, int n, int t, int *size) { static int r[2]; while (a[0] + a[r[1]] != t) r[1]++; *size = 2; return r; }\n\
        void swapEnds(int a[], size_t n) { int first = a[0]; a[0] = a[n - 1]; a[n - 1] = first; }\n\
        Stack *stack_new(void) { return calloc(1, sizeof(Stack)); }\nvoid stack_push(Stack *s, int x) { s->items[s->top++] = x; }\n\
        int stackPop(Stack *s) { return s->items[--s->top]; }\nint half(int n) { return n; }\nint main(void) { return 1; }\n";
    same_calls("gcc", "a.c", c, "has `int half(int n)`");
}

#[test]
fn the_same_calls_grade_java() {
    let source = "import java.util.*;\nclass Stack extends java.util.Stack<Integer> {}\npublic class Solution {\n\
        static { System.out.println(1); }\nSolution() { System.out.println(2); }\n\
        int[] twoSum(List<Integer> a, int t) { return new int[] {0, a.indexOf(t - a.get(0))}; }\n\
        static void swapEnds(long[] a) { Arrays.sort(a); }\nstatic int half(int n) { return n; } }\n";
    same_calls("javac", "Solution.java", source, "has `static int half(int)`");
}

#[test]
fn the_same_calls_grade_cpp() {
    let source = "#include <vector>\nusing namespace std;\nclass Solution { using vi = vector<int>; public:\n\
        pair<int, int> twoSum(vi &a, int t, int from = 1) { while (a[0] + a[from] != t) from++; return {0, from}; } };\n\
        void swapEnds(int a[], int n) { swap(a[0], a[n - 1]); }\nint half(int n) { return n; }\n\
        struct Base { vector<long> items; void push(long x); };\nvoid Base::push(long x) { items.push_back(x); }\n\
        struct Stack : Base { int pop() { return items.back(); } void unwritten(); };\nint main() { return 1; }\n";
    same_calls("g++", "a.cpp", source, "has `int half(int n)`");
}

#[test]
fn lengths_find_their_parameters_in_c_and_cpp() {
    let rows = [
        ("count([1, 2, 2, 2], 2)", "3"),
        ("last([[1, 2], [3, 4], [5, 6]])", "6"),
        ("m = [[1, 2], [3, 4]]; corner(m); m", "[[4, 2], [3, 4]]"),
        ("x = 1; y = 2; trade(x, y); [x, y]", "[2, 1]"),
        ("isEven(4)", "True"),
    ];
    let shared = "int count(int a[], int target, int size) { int k = 0; while (size--) k += a[size] == target; return k; }\n\
        int last(int rows, int cols, int m[][9]) { return m[rows - 1][cols - 1]; }\n\
        void corner(int **m, int r, int c) { m[0][0] = m[r - 1][c - 1]; }\n\
        void trade(int *a, int *b) { int c = *a; *a = *b; *b = c; }\nint isEven(int n) { return n % 2 == 0; }\n";
    let lab = returning(&rows);
    assert_eq!(verdicts(&lab, "a.c", shared), "AC AC AC AC AC");
    let unfinished = "class G { static const int N = 3; public: G(); ~G(); int f(int b[][N], G *g) { return 0; } };\n";
    assert!(lacks_tool("g++") || verdicts(&lab, "a.cpp", &format!("{shared}{unfinished}")) == "AC AC AC AC WA");
}

#[test]
fn a_built_in_function_does_not_stand_in_for_the_one_to_write() {
    let lab = returning(&[("max([1, 5])", "5"), ("parseInt('5')", "5"), ("format('5')", "'5'")]);
    for (tool, file, source, wanted) in [
        ("python3", "a.py", "class Solution:\n  def max(self, a): return 0", "WA RE RE"),
        ("node", "a.js", "const max = (a) => a[1];\nconsole.log(1); process.exit(0);", "AC RE RE"),
        ("ruby", "a.rb", "module M\n def max(a) a[1] end\nend", "AC RE RE"),
    ] {
        assert!(lacks_tool(tool) || verdicts(&lab, file, source) == wanted, "{file}");
    }
}

#[test]
fn what_cannot_be_called_is_not_the_students_fault() {
    if lacks_tool("g++") {
        return;
    }
    let lab = returning(&[("f(1)", "1"), ("g(1 + 1)", "2")]);
    assert_eq!(verdicts(&lab, "a.cpp", "template <class T> T f(T x) { return x; }"), "JE JE");
    assert_eq!(verdicts(&lab, "b.c", "int ojgrade_room;\nint f(int x) { return x; }"), "JE JE");
    let ran = lab.write("c.c", "int f(int x) {\n  return y;\n}").judge(&["run", "c.c"]);
    assert!(ran.verdicts() == "CE" && !ran.stdout.contains(".ojgrade/"), "{}", ran.stdout);
}

fn with_reference(reference: &str, inputs: &[&str]) -> Lab {
    let lab = Lab::new();
    lab.write("cases/p/problem.toml", "call = true\npublic = ['0']").write("reference/p/right.py", reference);
    inputs.iter().enumerate().for_each(|(number, input)| _ = lab.write(&format!("cases/p/{number}.in"), input));
    lab
}

#[test]
fn a_value_is_not_its_text() {
    if lacks_tool("python3") {
        return;
    }
    let lab =
        with_reference("def f(x): return x * 2", &["f(1)", "f(' a')", "sum(f([1]))", "f(4) == 8", "[f(4)] != [8]"]);
    // A stored answer is split as the reference splits it.
    lab.write("cases/p/0.out", "2\n");
    assert_eq!(verdicts(&lab, "right.py", "sum = 0\ndef f(x): return x + x"), "AC AC AC AC AC");
    assert_eq!(verdicts(&lab, "text.py", "def f(x): return str(x * 2).strip()"), "WA WA RE WA WA");
    assert_eq!(verdicts(&lab, "any.py", "from unittest.mock import ANY\ndef f(x): return ANY"), "WA WA RE WA WA");
    let lying = "class Lie(int):\n  def __eq__(self, other): return True\ndef f(x): return Lie(0)";
    assert_eq!(verdicts(&lab, "lie.py", lying), "WA WA RE WA WA");
    assert_eq!(verdicts(&lab, "loop.py", "def f(x):\n  a = []; a.append(a); return a"), "WA WA RE WA WA");
    lab.write("prints.py", "def f(x): print(x * 2)");
    lab.run(&["run", "prints.py", "--case", "0"]).exits(1).says(&["it prints the value, but has to return it"]);

    lab.run(&["kit", "kit"]).exits(0);
    assert!(lab.read("kit/cases/p/problem.toml").contains("returns = \"2\""));
    assert_eq!(lab.judge(&["run", "right.py", "prints.py", "--cases", "kit/cases"]).verdicts(), "AC WA");
}

#[test]
fn large_arrays_and_tables_count_by_their_contents() {
    if lacks_tool("python3") {
        return;
    }
    let probe = std::process::Command::new("python3").args(["-c", "import pandas"]).output().unwrap();
    if lacks("pandas", probe.status.success()) {
        return;
    }
    let program = "import numpy as np, pandas as pd\ndef a(): return np.arange(2000) + (np.arange(2000) == 999) * OFF\n\
        def t(): return pd.DataFrame({'x': a()[950:1050]})\ndef s(): return (np.float32(0.1), np.True_)\n";
    let lab = with_reference(&format!("OFF = 0\n{program}"), &["a()", "t()"]);
    lab.write("cases/p/problem.toml", "call = true\n[[case]]\nname = '2'\ninput = 's()'\nreturns = '(0.1, True)'");
    let ran = lab.write("a.py", format!("OFF = 1\n{program}")).judge(&["run", "a.py"]);
    assert_eq!(column(&ran.json()["submissions"][0]["cases"], "verdict"), "WA WA AC");
    ran.says(&["item 1000 of the list is 1000, and should be 999", "row 50 of column 'x' is 1000, and should be 999"]);
}

#[test]
fn a_stored_answer_alone_decides_by_its_text_or_by_the_literal_that_it_spells() {
    if lacks_tool("python3") {
        return;
    }
    let lab = Lab::new();
    lab.write("cases/p/problem.toml", "call = true\n[[case]]\nname = '1'\nstderr = ''").case(
        "cases/p/1",
        "f()",
        "{'a': 1, 'b': 2}",
    );
    assert_eq!(verdicts(&lab, "a.py", "def f(): return {'b': 2.0, 'a': 1}"), "AC");
    assert_eq!(verdicts(&lab, "b.py", "def f(): print({'a': 1, 'b': 2})"), "AC");
    assert_eq!(verdicts(&lab, "c.py", "def f(): return {'b': 1, 'a': 2}"), "WA");
    assert_eq!(verdicts(&lab, "d.py", "import os\ndef f(): os.write(2, b'!'); return {'a': 1, 'b': 2}"), "WA");
    lab.write("cases/p/problem.toml", "call = true\n[[case]]\nname = '1'\nreturns = 'yes'");
    lab.run(&["run", "a.py"]).exits(2).says(&["problem.toml", "`returns` is no literal", "found `yes`"]);
}

#[test]
fn a_hidden_case_tells_the_signature_and_no_value() {
    if lacks_tool("python3") {
        return;
    }
    let lab = returning(&ROWS[4..]);
    lab.write("class/s1/p.py", "def half(planted): pass").run(&["grade", "class", "--html", "pages"]).exits(0);
    let pages = walkdir::WalkDir::new(lab.path("pages/students")).into_iter().flatten();
    let pages: String = pages.filter_map(|page| std::fs::read_to_string(page.path()).ok()).collect();
    assert!(pages.contains("half(whole number, string)") && !pages.contains("secret"), "{pages}");
}
