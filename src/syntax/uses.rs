//! Where a program of several sources uses a name or a construct.

use std::collections::HashSet;

use super::outline::{Call, Function, Name, Outline};
use crate::model::Construct;

/// Without types, it is not always known whose method a call reaches.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Certainty {
    Sure,
    Possible,
}

/// One use, by the index of its source.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Use {
    pub source: usize,
    pub line: usize,
    /// Such as "calls `sorted`".
    pub what: String,
}

pub struct Outlines<'a>(pub Vec<Outline<'a>>);

impl<'a> Outlines<'a> {
    /// In the order of the sources and their lines.
    pub fn uses(&self, construct: &Construct, certainty: Certainty) -> Vec<Use> {
        let mut uses = Vec::new();
        for (source, outline) in self.0.iter().enumerate() {
            let mut add = |line: usize, what: String| uses.push(Use { source, line, what });
            match construct {
                Construct::Loop => outline.loops.iter().for_each(|line| add(*line, "has a loop".to_owned())),
                Construct::Goto => outline.gotos.iter().for_each(|line| add(*line, "has a goto".to_owned())),
                Construct::Global => outline
                    .globals
                    .iter()
                    .for_each(|(name, line)| add(*line, format!("has the global variable `{name}`"))),
                Construct::Recursion => {
                    for call in outline.calls.iter().filter(|call| self.recurses(outline, call, certainty)) {
                        add(call.line, format!("calls `{}` recursively", call.name.join(".")));
                    }
                }
                Construct::Name(name) => {
                    let wanted: Name<'_> =
                        name.split(['.', ':', '/', '<', '>', '(', ')']).filter(|part| !part.is_empty()).collect();
                    for import in outline.imports.iter().filter(|import| is_import_of(&import.name, &wanted)) {
                        add(import.line, format!("imports or includes `{name}`"));
                    }
                    outline
                        .calls
                        .iter()
                        .filter(|call| self.calls(outline, call, &wanted))
                        .for_each(|call| add(call.line, format!("calls `{name}`")));
                }
            }
        }
        uses.sort();
        uses.dedup_by_key(|found| (found.source, found.line));
        uses
    }

    fn functions(&self) -> impl Iterator<Item = (&Outline<'a>, &Function<'a>)> + Clone {
        self.0.iter().flat_map(|outline| outline.functions.iter().map(move |function| (outline, function)))
    }

    fn calls(&self, outline: &Outline<'a>, call: &Call<'a>, wanted: &[&str]) -> bool {
        let Some((first, rest)) = call.name.split_first() else { return false };
        let is_variable = outline.variables.iter().any(|(name, scope)| name == first && scope.contains(&call.at));
        let is_own_class = self.0.iter().any(|outline| outline.classes.contains(first));
        if (rest.is_empty() && (is_variable || is_own_class))
            || self.targets(outline, call, Certainty::Possible).next().is_some()
        {
            return false;
        }
        let import = outline.imports.iter().find(|import| import.alias == *first && !is_variable);
        let whole = import.map_or(call.name.clone(), |import| [&import.name, rest].concat());
        // `Math.sqrt` uses `Math`, but a method of a variable does not use whatever shares that variable's name.
        let is_module = !is_variable && !is_own_class && (import.is_some() || is_library(first));
        whole.ends_with(wanted) || (is_module && whole.windows(wanted.len().max(1)).any(|part| part == wanted))
    }

    /// The program's own functions that a call may reach.
    fn targets<'s>(
        &'s self,
        outline: &'s Outline<'a>,
        call: &'s Call<'a>,
        certainty: Certainty,
    ) -> impl Iterator<Item = (&'s Outline<'a>, &'s Function<'a>)> {
        let (name, owner) = call.name.split_last().unwrap_or((&"", &[]));
        let is_own_class = |name: &&str| self.0.iter().any(|outline| outline.classes.contains(name));
        let is_imported = |name: &&str| outline.imports.iter().any(|import| import.alias == *name);
        let namesakes = self.functions().filter(move |(_, function)| function.name == *name);
        let overloads = namesakes.clone().filter(|(other, _)| std::ptr::eq(*other, outline)).count();
        let alike = namesakes.clone().filter(|(_, function)| function.parameters == call.arguments).count();
        let is_clear = overloads <= 1 || alike == 1 || certainty == Certainty::Possible;
        namesakes.filter(move |(home, function)| {
            let fits = overloads <= 1 || alike == 0 || function.parameters == call.arguments;
            let reaches = match owner {
                [] => function.is_bare,
                ["self" | "this" | "cls"] => function.is_method || !function.is_bare,
                [.., class] if is_own_class(class) => true,
                ["super", ..] => false,
                // It may be a module of the program's own.
                [module] if is_imported(module) && !is_library(module) => {
                    !std::ptr::eq(*home, outline) && function.is_bare
                }
                [first, ..] => function.is_method && !is_library(first) && certainty == Certainty::Possible,
            };
            is_clear && fits && reaches
        })
    }

    /// Whether a call leads back to the function that it stands in.
    fn recurses(&self, outline: &Outline<'a>, call: &Call<'a>, certainty: Certainty) -> bool {
        let Some(caller) = caller_of(outline, call) else { return false };
        let (mut seen, mut waiting) = (HashSet::new(), Vec::from_iter(self.targets(outline, call, certainty)));
        while let Some((outline, function)) = waiting.pop() {
            if std::ptr::eq(function, caller) {
                return true;
            }
            if seen.insert(std::ptr::from_ref(function)) {
                let calls = outline
                    .calls
                    .iter()
                    .filter(|call| caller_of(outline, call).is_some_and(|caller| std::ptr::eq(caller, function)));
                waiting.extend(calls.flat_map(|call| self.targets(outline, call, certainty)));
            }
        }
        false
    }
}

fn caller_of<'o, 'a>(outline: &'o Outline<'a>, call: &Call<'a>) -> Option<&'o Function<'a>> {
    outline.functions.iter().rfind(|function| function.body.contains(&call.at))
}

/// A class or a namespace, by its looks.
fn is_library(name: &str) -> bool {
    name.starts_with(char::is_uppercase) || ["std", "java", "javax"].contains(&name)
}

/// A header such as `string.h` goes by its whole name, since `string` is another.
fn is_import_of(import: &[&str], wanted: &[&str]) -> bool {
    let is_header = matches!(import.last(), Some(&("h" | "hpp")));
    import.ends_with(wanted) || (!is_header && import.starts_with(wanted))
}

#[cfg(test)]
mod tests {
    use super::super::{Grammar, Source};
    use super::*;

    /// Each row is a source, what is looked for, and the lines that surely use it.
    #[track_caller]
    fn finds(grammar: Grammar, rows: &[(&str, &str, &[usize])]) {
        for (text, construct, lines) in rows {
            let outlines = Outlines(vec![Source::parse(Some(grammar), text).outline(grammar).unwrap()]);
            let found: Vec<usize> =
                outlines.uses(&construct.parse().unwrap(), Certainty::Sure).iter().map(|found| found.line).collect();
            assert_eq!(found, *lines, "{construct} in\n{text}");
        }
    }

    #[test]
    fn python() {
        finds(
            Grammar::Python,
            &[
                ("# for sorted(x)\ns = 'while sorted(x)'\nx = [i for i in s]\nwhile x: pass", "@loop", &[3, 4]),
                ("# sorted(x)\ns = 'sorted(x)'\nprint(f'{sorted(s)}')", "sorted", &[3]),
                ("def sorted(x): return x\nsorted(1)", "sorted", &[]),
                ("def sort(x):\n  x.sort()\nsort([])", "sort", &[2]),
                ("def f(sum):\n  sum(1)\ndef g():\n  max = 0\ndef h(): return sum([]) + max([])", "sum", &[5]),
                ("numpy = []\nnumpy.append(1)", "numpy", &[]),
                ("import numpy.linalg as la, os\nla.det(1)", "numpy", &[1, 2]),
                ("from heapq import nsmallest as n\nn(1, [])", "nsmallest", &[1, 2]),
                ("import os as o\no.getcwd()\no.system('')", "os.system", &[3]),
                ("from math import *\nm = __import__('math')", "math", &[1, 2]),
                (
                    "def a(n):\n  return b(n)\ndef b(n):\n  c()\n  return a(n)\ndef c(): pass\na(1)",
                    "@recursion",
                    &[2, 5],
                ),
                (
                    "class S:\n  def pop(self):\n    return self.items.pop()\n  def len(self):\n    len(self)\n    self.len()",
                    "@recursion",
                    &[6],
                ),
                ("f = lambda n: f(n)", "@recursion", &[1]),
                ("MOST = 3\nseen = []\nn = 1\ndef f(n):\n  seen.append(MOST + n)", "@global", &[2]),
                ("def f():\n  global count\n  count = 1", "@global", &[2]),
            ],
        );
    }

    #[test]
    fn c_and_cpp() {
        finds(
            Grammar::C,
            &[
                ("#include <string.h>\nint strlen2; int main() {\n return strlen(\"for(;;)\"); }", "strlen", &[3]),
                ("#include <string.h>\n// #include <math.h>\n", "string.h", &[1]),
                ("#include <string.h>\n", "string", &[]),
                ("int *abs(int n) { return 0; }\nint main() { abs(1); }", "abs", &[]),
                (
                    "#define REP(n) for (;n;)\n#define NO while (1)\n#define ONE do {} while (0)\nint main() { REP(1); ONE; }",
                    "@loop",
                    &[1],
                ),
                ("int main() {\n end: goto end; }", "@goto", &[2]),
                (
                    "const int N = 1;\nint f(int);\nstatic int a[3], *b;\nextern int c;\nstruct s { int x; };\nint main() { int d; }",
                    "@global",
                    &[3],
                ),
                (
                    "int odd(int);\nint even(int n) { return odd(n); }\nint odd(int n) { return even(n); }",
                    "@recursion",
                    &[2, 3],
                ),
            ],
        );
        finds(
            Grammar::Cpp,
            &[
                ("void sort(int *a) {\n std::sort(a, a); }\nint main() { sort(0); }", "sort", &[2]),
                ("void sort(int *a) {\n std::sort(a, a); }", "@recursion", &[]),
                ("int main() {\n std::vector<int> v;\n for (int x : v) {} }", "std::vector", &[2]),
                (
                    "int f(int a, int b) { return 0; }\nint f(int a) { return f(a, 0); }\nint T::g() { return g(); }",
                    "@recursion",
                    &[3],
                ),
            ],
        );
    }

    #[test]
    fn java_and_javascript() {
        let sorts = "import java.util.*;\nclass A { static int n; static final int M = 1; int own;\n static void sort(int[] a) {\n Arrays.sort(a);\n new ArrayList<Integer>(); }\n void f() { sort(null); A.sort(null); } }";
        finds(
            Grammar::Java,
            &[
                (sorts, "sort", &[4]),
                (sorts, "Arrays", &[4]),
                (sorts, "ArrayList", &[5]),
                (sorts, "java.util", &[1]),
                (sorts, "@recursion", &[]),
                (sorts, "@global", &[2]),
                ("class A { int size() { return list.size(); }\n int f() { return this.f(); } }", "@recursion", &[2]),
            ],
        );
        finds(
            Grammar::JavaScript,
            &[
                ("const { readFileSync: read } = require('node:fs');\nread(0);", "readFileSync", &[1, 2]),
                ("import * as f from 'fs';\nf.open();\n// require('fs')", "fs", &[1, 2]),
                ("const f = (n) => f(n);\n[1].map((x) => x).sort();", "@recursion", &[1]),
                ("[1].map((x) => x).sort();\nfor (const x of []) {}", "sort", &[1]),
                ("let a = 0;\nconst b = 1;\nlet c;\nfunction f() { a += b; }", "@global", &[1]),
            ],
        );
    }
}
