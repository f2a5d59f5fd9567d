use super::c::headers::INCLUDES;
use super::javascript::IMPORTS as REQUIRES;
use super::python::imports::IMPORTS;
use super::{Languages, OwnFiles, read_fault};
use crate::syntax::{Definition, Grammar, Import, ImportForm, Source, has_main};

fn grammar(id: &str) -> Option<Grammar> {
    Languages::built_in().get(&id.into()).unwrap().grammar()
}

#[test]
fn main_is_found_despite_errors_but_not_in_comments_or_literals() {
    let in_c = |text| has_main(grammar("cpp"), text, None);
    for text in ["main(){}", "int\nmain () { int a = ; ", "}} \"\nint*main(", "#define GO int main()\nGO {}"] {
        assert!(in_c(text), "{text}");
    }
    for text in ["/*\nint main() {}\n*/", "// int main()", "auto s = R\"(\nint main() {})\";", "int domain(int main);"]
    {
        assert!(!in_c(text), "{text}");
    }
    assert!(has_main(grammar("java"), "class A { static void main(String[] a) { int }", Some("void")));
    assert!(!has_main(grammar("java"), "class A { void f() { B.main(null); } }", Some("void")));
    assert!(has_main(None, "fn f<'a>() {} fn main() {}", Some("fn")));
}

#[test]
fn imports_are_found_wherever_they_stand() {
    let named = |form: &ImportForm, text: &str| form.find(text).iter().map(Import::name).collect::<Vec<_>>().join(" ");
    let c = "#include <a.h>\nint x = ;\n # include\"b.h\"\nint t[] = {\n#include \"c.inc\"\n};\nenum E {\n A,\n\
             #include \"d.inc\"\n};\nint f() { g(1,\n#include \"e.inc\"\n); }\n/*\n#include \"no.h\"\n*/";
    assert_eq!(named(&INCLUDES, c), "b.h c.inc d.inc e.inc a.h");
    assert_eq!(named(&INCLUDES, "int t[] = {\n#include \"c.inc\"\n};"), "c.inc");
    let python = "'''\nimport no\n'''\nimport a as x, b.c\ndef f():\n    from d import (e,\n g)";
    assert_eq!(named(&IMPORTS, python), "a b.c d d.e d.g");
    assert_eq!(named(&IMPORTS, "try: import a\nexcept: 0"), "a");
    for broken in ["print(1\nimport a\n", "x = 1 +\nimport a\n", "def f(:\n  import a\n", "if x\n  y\nimport a\n"] {
        assert_eq!(named(&IMPORTS, broken), "a", "{broken}");
    }
    assert_eq!(named(&IMPORTS, "x = 1 \\\n + 2\nfrom a import \\\n b\n"), "a a.b");
    assert_eq!(named(&IMPORTS, &format!("{}if 1:\n  from a import *", "x = 1\n".repeat(100_000))), "a");
    let script =
        "import {\n a\n} from './a.js';\n// require('./no')\nfunction f() { if (1) {\n const b = require('../b');\n}}";
    assert_eq!(named(&REQUIRES, script), "../b ./a.js");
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
    assert_eq!(defined(grammar("cpp"), cpp, Definition::Global), "a b c d e h");
    assert_eq!(defined(grammar("cpp"), cpp, Definition::Other), "S f g");
    assert_eq!(defined(grammar("c"), "int add(int a) { if (a) { return a +", Definition::Other), "add");
    let table = format!("const int table[] = {{{}}};", "1,".repeat(150_000));
    assert_eq!(defined(grammar("c"), &table, Definition::Global), "table");
    for java in ["class A { public class B {} } public final class C {}", "class A {} public class C { void f( {"] {
        assert_eq!(defined(grammar("java"), java, Definition::PublicType), "C");
    }
    let go = "package main\nconst A = 1\nvar (\n b = 2\n)\nfunc (t T) c() { var local int }";
    assert_eq!(defined(None, go, Definition::Other), "A b c");
}

#[test]
fn a_source_that_would_take_hours_to_parse_still_gets_an_answer() {
    let text = format!("int*main() {{}}\n{}", "/* ".repeat(50_000));
    assert!(has_main(grammar("cpp"), &text, None));
}

#[test]
fn a_fault_is_at_the_programs_own_line_whatever_the_runtime_calls_its_files_and_threads() {
    let of_thread =
        |name: &str| format!("Exception in thread \"{name}\" java.lang.Error: x\n\tat Main.run(Main.java:3)\n");
    let in_stack = "Exception in thread \"main\" java.util.EmptyStackException\n\tat java.base/java.util.Stack.peek(Stack.java:101)\n\tat Stack.main(Stack.java:3)\n";
    let in_lab = "Traceback (most recent call last):\n  File \"/program/lab 1.py\", line 3, in <module>\n  File \"/usr/lib/python3.11/lab 1.py\", line 9, in f\nKeyError: 'lab 1.py:7'\n";
    for (file, errors, name) in [
        ("Main.java", &*of_thread(""), "Error"),
        ("Main.java", &of_thread("my \"w\""), "Error"),
        ("Stack.java", in_stack, "EmptyStackException"),
        ("lab 1.py", in_lab, "KeyError"),
    ] {
        let thrown = read_fault(errors, &OwnFiles::named(file)).unwrap();
        assert_eq!((thrown.name.as_deref(), thrown.place.unwrap().line), (Some(name), 3), "{errors}");
    }
}

#[test]
fn a_compact_java_source_gets_a_name_that_a_class_can_have() {
    let name = |file: &str, source| super::family(Some(&"java".into())).proper_name(file.as_ref(), source);
    assert_eq!(name("Sum (1).java", "void main() {}").as_deref(), Some("Sum.java"));
    assert_eq!(name("1.java", "void main() {}").as_deref(), Some("Main.java"));
    assert_eq!(name("a (1).java", "class Sum { void main() {} }"), None);
}
