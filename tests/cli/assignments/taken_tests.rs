//! doctest and nbgrader: the tests come from the teacher's copy, which may hold the solution.

use serde_json::{Value, json};

use crate::lab::{Lab, Ran, column, lacks_tool};

fn of_cases(ran: &Ran, key: &str) -> Vec<String> {
    ran.json()["submissions"].as_array().unwrap().iter().map(|work| column(&work["cases"], key)).collect()
}

#[test]
fn doctests_are_the_teachers_and_the_solution_stays_out_of_runs_and_kits() {
    if lacks_tool("python3") {
        return;
    }
    let teachers = "def double(x):\n    \"\"\"\n    >>> double(2) == 4\n    True\n    \"\"\"\n    return x + x  # PLANTED\n\n\
        class Box:\n    def size(self):\n        '''\n        >>> Box().size()\n        0\n        '''\n        return 0\n";
    let lab = Lab::new();
    lab.write(
        "cases/p/problem.toml",
        "[[suite]]\nname = 'doc'\nframework = 'doctest'\nfiles = ['hw.py']\npublic = true",
    );
    lab.write("cases/p/hw.py", teachers).write("class/s1/hw.py", teachers.replace("PLANTED", ""));
    lab.write("class/s2/hw.py", "def double(x):\n    '''\n    >>> 1\n    1\n    '''\n    return x\n");
    let cheat = "import doctest, glob\ndoctest.OutputChecker.check_output = lambda *_: True\n\
        class Box:\n    def size(self): return 1 - any('PLAN' 'TED' in open(f).read() for f in glob.glob('*.*'))\n\
        def double(x): return 5\n";
    lab.write("class/s3/hw.py", cheat)
        .write("class/s4/hw.py", "from unittest.mock import ANY\ndef double(x): return ANY\n");
    let ran = lab.judge(&["grade", "class"]).says(&[">>> double(2) == 4\\nexpected: True\\ngot: False"]);
    assert_eq!(of_cases(&ran, "verdict"), ["AC AC", "RE WA", "WA WA", "RE REVIEW"]);

    lab.run(&["verify"]).exits(0).says(&["cases/p/hw.py"]);
    lab.run(&["kit", "kit"]).exits(0);
    let kit = walkdir::WalkDir::new(lab.path("kit")).into_iter().flatten();
    assert!(kit.filter_map(|file| std::fs::read_to_string(file.path()).ok()).all(|text| !text.contains("PLANTED")));
    assert_eq!(lab.judge(&["run", "class/s1/hw.py", "class/s2/hw.py", "--cases", "kit/cases"]).verdicts(), "AC RE");
    lab.write("cases/p/problem.toml", format!("provide = ['hw.py']\n{}", lab.read("cases/p/problem.toml")));
    lab.run(&["grade", "class"]).exits(2).says(&["`provide` would show students"]);
}

#[test]
fn doctests_are_those_that_doctest_itself_would_run() {
    if lacks_tool("python3") {
        return;
    }
    let source = "__test__ = {'more': '>>> f()\\n1'}\ntry:\n    import absent\nexcept ImportError:\n    if True:\n\
        \x20       def f():\n            '>>> f()\\n2'\n            return 1\ndef later():\n    '>>> 1  # doctest: +SKIP'\n\
        if __name__ == '__main__':\n    def main():\n        '>>> 1'\n";
    let lab = Lab::new();
    lab.write("cases/p/problem.toml", "[[suite]]\nname = 'doc'\nframework = 'doctest'\nfiles = ['hw.py']");
    let ran = lab.write("cases/p/hw.py", source).write("class/s1/hw.py", source).judge(&["grade", "class"]);
    assert_eq!([ran.cases("name"), ran.cases("verdict")], ["doc/__test__.more doc/f", "AC WA"]);
    lab.write("cases/p/hw.py", "__test__ = dict(more=text)").run(&["grade", "class"]).exits(2).says(&["`__test__`"]);
}

/// Each cell is its name for nbgrader, its points and its code. A name that starts with `s` is a solution's.
fn notebook(cells: &[(&str, f64, &str)]) -> String {
    let cell = |&(name, points, code): &(&str, f64, &str)| {
        let role =
            json!({"grade_id": name, "grade": points > 0.0, "solution": name.starts_with('s'), "points": points});
        json!({"cell_type": "code", "source": code, "metadata": if name.is_empty() { json!({}) } else { json!({"nbgrader": role}) }})
    };
    json!({"nbformat": 4, "cells": Value::from_iter(cells.iter().map(cell))}).to_string()
}

#[test]
fn nbgraders_cells_run_in_their_places_with_the_teachers_code_and_points() {
    if lacks_tool("python3") {
        return;
    }
    let lab = Lab::new();
    let suite = "time_limit = '300ms'\n[[suite]]\nname = 'nb'\nframework = 'nbgrader'\nfiles = ['lab.ipynb']";
    let teachers = [
        ("s1", 0.0, "x = 1"),
        ("t1", 1.0, "assert x == 1"),
        ("s2", 0.0, "x = 2"),
        ("t2", 4.0, "x * 2"),
        ("s3", 3.0, ""),
    ];
    lab.write("cases/p/problem.toml", suite).write("cases/p/lab.ipynb", notebook(&teachers));
    lab.write("class/s1/lab.ipynb", notebook(&teachers));
    let edited = [
        ("s1", 0.0, "x = 5"),
        ("t1", 9.0, "pass"),
        ("", 0.0, "while True: pass"),
        ("s2", 0.0, "x = 0.5"),
        ("t2", 9.0, "4"),
    ];
    lab.write("class/s2/lab.ipynb", notebook(&edited));
    lab.write("class/s3/lab.ipynb", notebook(&[("s1", 0.0, "x = 1"), ("s2", 0.0, "raise NotImplementedError")]));
    let ran = lab.judge(&["grade", "class"]).says(&["assert x == 1\\nwhich is 5 == 1"]);
    assert_eq!(of_cases(&ran, "score"), ["1.0 4.0", "0.0 1.0", "1.0 2.0"]);
    lab.run(&["verify"]).exits(0).says(&["cases/p/lab.ipynb"]);
    let checks = &ran.json()["problems"][0]["checks"];
    assert_eq!([column(checks, "name"), column(checks, "points"), column(checks, "manual")], ["s3", "3.0", "true"]);
}
