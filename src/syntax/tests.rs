use super::*;

#[test]
fn main_is_found_despite_errors_but_not_in_comments_or_literals() {
    let in_c = |text| has_main(Some(Grammar::Cpp), text, None);
    for text in ["main(){}", "int\nmain () { int a = ; ", "}} \"\nint*main(", "#define GO int main()\nGO {}"] {
        assert!(in_c(text), "{text}");
    }
    for text in ["/*\nint main() {}\n*/", "// int main()", "auto s = R\"(\nint main() {})\";", "int domain(int main);"]
    {
        assert!(!in_c(text), "{text}");
    }
    assert!(has_main(Some(Grammar::Java), "class A { static void main(String[] a) { int }", Some("void")));
    assert!(!has_main(Some(Grammar::Java), "class A { void f() { B.main(null); } }", Some("void")));
    assert!(has_main(None, "fn f<'a>() {} fn main() {}", Some("fn")));
}

#[test]
fn imports_are_found_wherever_they_stand() {
    let named = |grammar, text: &str| imports(grammar, text).iter().map(Import::name).collect::<Vec<_>>().join(" ");
    let c = "#include <a.h>\nint x = ;\n # include\"b.h\"\nint t[] = {\n#include \"c.inc\"\n};\nenum E {\n A,\n\
             #include \"d.inc\"\n};\nint f() { g(1,\n#include \"e.inc\"\n); }\n/*\n#include \"no.h\"\n*/";
    for grammar in [Grammar::C, Grammar::Cpp] {
        assert_eq!(named(grammar, c), "b.h c.inc d.inc e.inc a.h");
        assert_eq!(named(grammar, "int t[] = {\n#include \"c.inc\"\n};"), "c.inc");
    }
    let python = "'''\nimport no\n'''\nimport a as x, b.c\ndef f():\n    from d import (e,\n g)";
    assert_eq!(named(Grammar::Python, python), "a b.c d d.e d.g");
    assert_eq!(named(Grammar::Python, "try: import a\nexcept: 0"), "a");
    for broken in ["print(1\nimport a\n", "x = 1 +\nimport a\n", "def f(:\n  import a\n", "if x\n  y\nimport a\n"] {
        assert_eq!(named(Grammar::Python, broken), "a", "{broken}");
    }
    assert_eq!(named(Grammar::Python, "x = 1 \\\n + 2\nfrom a import \\\n b\n"), "a a.b");
    assert_eq!(named(Grammar::Python, &format!("{}if 1:\n  from a import *", "x = 1\n".repeat(100_000))), "a");
    let script =
        "import {\n a\n} from './a.js';\n// require('./no')\nfunction f() { if (1) {\n const b = require('../b');\n}}";
    assert_eq!(named(Grammar::JavaScript, script), "../b ./a.js");
}

#[test]
fn definitions_are_told_from_declarations() {
    let defined = |grammar, text: &str, wanted| {
        let all = Source::parse(grammar, text).definitions().into_iter().filter(|(_, kind)| *kind == wanted);
        let names: std::collections::BTreeSet<_> = all.map(|(name, _)| name).collect();
        names.into_iter().collect::<Vec<_>>().join(" ")
    };
    let cpp = "int a, *b[2] = {}; extern int no; extern const int c = 1; static int own; int *declared(int);
               int (*d)(int); namespace n { int e; int &f() { int local; } } int S::g = 0; S::~S() {} struct T { int x; } h;";
    assert_eq!(defined(Some(Grammar::Cpp), cpp, Definition::Global), "a b c d e h");
    assert_eq!(defined(Some(Grammar::Cpp), cpp, Definition::Other), "S f g");
    assert_eq!(defined(Some(Grammar::C), "int add(int a) { if (a) { return a +", Definition::Other), "add");
    let table = format!("const int table[] = {{{}}};", "1,".repeat(150_000));
    assert_eq!(defined(Some(Grammar::C), &table, Definition::Global), "table");
    for java in ["class A { public class B {} } public final class C {}", "class A {} public class C { void f( {"] {
        assert_eq!(defined(Some(Grammar::Java), java, Definition::PublicType), "C");
    }
    let go = "package main\nconst A = 1\nvar (\n b = 2\n)\nfunc (t T) c() { var local int }";
    assert_eq!(defined(None, go, Definition::Other), "A b c");
}

#[test]
fn a_source_that_would_take_hours_to_parse_still_gets_an_answer() {
    let text = format!("int*main() {{}}\n{}", "/* ".repeat(50_000));
    assert!(has_main(Some(Grammar::Cpp), &text, None));
}
