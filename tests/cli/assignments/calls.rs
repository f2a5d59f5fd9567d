//! `call`: each input is code that runs in the submission.

use crate::lab::{Lab, lacks_tool};

fn calls(setup: &str, rows: &[(&str, &str)]) -> Lab {
    let lab = Lab::new();
    lab.write("cases/p/problem.toml", "call = true\nsetup = 'before.txt'\n[compare]\nmode = 'lines'")
        .write("cases/p/before.txt", setup);
    for (number, (code, value)) in rows.iter().enumerate() {
        lab.case(&format!("cases/p/{number}"), code, value);
    }
    lab
}

#[test]
fn python_functions_are_called_whatever_their_file_does_while_it_loads() {
    if lacks_tool("python3") {
        return;
    }
    let rows = [("add(1, TWO)", "3"), ("x = add('a', 'b')\nprint(1)\n[x]", "1\n['ab']"), ("y = add(1, 1)", "")];
    let lab = calls("TWO = 2", &rows);
    let add = "def add(a, b):\n    return a + b\n";
    lab.write("noisy.py", format!("{add}print(add(1, 1))\nif __name__ == '__main__':\n    input()\nexit()\n"));
    lab.write("asks.py", format!("{add}n = int(input('n? '))\n")).write("lacks.py", "def plus(): pass\n");
    lab.write("throws.py", "def add(a, b):\n    return a / 0\n").write("other.c", "int main() {}");
    let ran = lab.judge(&["run", "noisy.py", "asks.py", "lacks.py", "throws.py", "other.c"]);
    assert_eq!(ran.verdicts(), "AC RE RE RE CE");
    let ran = ran.says(&[
        "\"hint\": \"it asks for input while it loads",
        "name 'add' is not defined",
        "ZeroDivisionError at throws.py:2",
    ]);
    assert!(!ran.stdout.contains("call.py"), "{}", ran.stdout);
}

#[test]
fn javascript_functions_are_called_exported_or_not() {
    if lacks_tool("node") {
        return;
    }
    let rows = [
        ("add(1, TWO)", "3"),
        ("const x = add('a', 'b'); console.log(x); Promise.resolve({ x: [x] })", "ab\n{\"x\":[\"ab\"]}"),
    ];
    let lab = calls("const TWO = 2", &rows);
    lab.write(
        "plain.js",
        "const add = (a, b) => a + b;\nconsole.log('hi');\nif (require.main === module) throw 1; // end",
    );
    lab.write("exports.cjs", "exports.add = (a, b) => a + b;")
        .write("module.mjs", "export function add(a, b) { return a + b; }");
    lab.write("asks.js", "function add() {}\nrequire('fs').readFileSync(0, 'utf8').split(' ')[1].trim();");
    let ran = lab
        .judge(&["run", "plain.js", "exports.cjs", "module.mjs", "asks.js"])
        .says(&["\"hint\": \"it asks for input while it loads"]);
    assert_eq!(ran.verdicts(), "AC AC AC RE");
}

#[test]
fn ruby_methods_are_called_whatever_their_file_does_while_it_loads() {
    if lacks_tool("ruby") {
        return;
    }
    let lab = calls("TWO = 2", &[("add(1, TWO)", "3"), ("x = add('a', 'b')\nputs 1\n[x]", "1\n[\"ab\"]")]);
    let add = "def add(a, b)\n  a + b\nend\n";
    lab.write("noisy.rb", format!("{add}puts add(1, 1)\ngets.chomp if __FILE__ == $0\nexit\n"));
    lab.write("asks.rb", format!("{add}n = gets.chomp\n")).write("throws.rb", "def add(a, b)\n  a.size / 0\nend\n");
    let ran = lab.judge(&["run", "noisy.rb", "asks.rb", "throws.rb"]);
    assert_eq!(ran.verdicts(), "AC RE RE");
    ran.says(&["put that code under `if __FILE__ == $0`", "ZeroDivisionError at throws.rb:2"]);
}
