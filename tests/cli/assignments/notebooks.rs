//! Jupyter notebooks: as programs, under calls and suites, and under checks.

use std::process::Command;

use serde_json::json;

use super::suites::lacks_pytest;
use crate::lab::{Lab, SUM_C, column, lacks, lacks_tool};

/// Its first cell is text, so these count from 2.
pub fn notebook(cells: &[&str]) -> String {
    let code = |(index, source): (usize, &&str)| {
        let lines: Vec<&str> = source.split_inclusive('\n').collect();
        json!({ "cell_type": "code", "source": if index % 2 == 0 { json!(lines) } else { json!(source) }, "outputs": [] })
    };
    let text = json!({ "cell_type": "markdown", "source": "print('prose')" });
    let cells: Vec<_> = [text].into_iter().chain(cells.iter().enumerate().map(code)).collect();
    json!({ "nbformat": 4, "metadata": { "kernelspec": { "language": "python" } }, "cells": cells }).to_string()
}

fn lacks_ipython() -> bool {
    let finds = "import importlib.util as u; u.find_spec('IPython').name";
    lacks("IPython", Command::new("python3").args(["-c", finds]).output().is_ok_and(|ran| ran.status.success()))
}

const SUM: &str = "print(sum(map(int, input().split())))";

#[test]
fn a_plain_notebook_is_a_program_whose_faults_have_a_cell_and_a_line() {
    let lab = Lab::with_sum();
    let right = notebook(&["!pip install \\\n  numpy", "from __future__ import annotations\nx: Later = 1\nx", SUM]);
    lab.write("cases/sum/problem.toml", "public = [\"*\"]\n");
    lab.write("class/s1/sum.ipynb", &right).write("class/s1/.ipynb_checkpoints/sum-checkpoint.ipynb", "{");
    lab.write("class/s2/sum.ipynb", notebook(&["x = 1", "\nprint(x // 0)"]));
    lab.write("class/s3/sum.ipynb", &right[..90]);
    lab.write("class/s4/sum.ipynb", right.replace("\"python\"", "\"R\""));
    lab.write("class/s5/sum.ipynb", notebook(&[SUM, "x = 1\ndef f(:"]));
    let ran = lab.judge(&["grade", "class", "--html", "out"]);
    assert_eq!(ran.verdicts(), "AC RE CE CE CE", "{ran:?}");
    let work = &ran.json()["submissions"];
    ran.says(&["cell 3, line 2", "sum.ipynb is not a readable notebook", "a notebook in R"]);
    for found in [&work[1]["cases"][0]["cause"], &work[4]["first_error"]] {
        assert_eq!(json!([found["file"], found["cell"], found["line"]]), json!(["sum.ipynb", 3, 2]), "{found}");
    }
    assert_eq!(work[4]["first_error"]["code"], "def f(:");
    let pages = walkdir::WalkDir::new(lab.path("out")).into_iter().flatten();
    let pages: String = pages.filter_map(|page| std::fs::read_to_string(page.path()).ok()).collect();
    assert!(pages.contains("sum.ipynb, cell 3, line 2</a>") && !pages.contains("cell_type"));
}

#[test]
fn a_notebook_outranks_its_modules_and_its_export_but_no_other_program() {
    let lab = Lab::with_sum();
    let (right, importing) = (notebook(&[SUM]), notebook(&["import tools", "tools.go()"]));
    let tools = format!("def go():\n    {SUM}\n");
    lab.write("class/s1/sum.ipynb", &importing).write("class/s1/tools.py", &tools);
    lab.write("class/s2/sum.ipynb", &right).write("class/s2/sum.py", "# In[1]:\nprint(0)");
    lab.write("class/s3/sum.ipynb", &right).write("class/s3/sum.rb", "p 3").write("class/s3/sum.py", "print(0)");
    lab.write("class/s4/try.ipynb", notebook(&["import sum\nprint(0)"])).write("class/s4/sum.py", SUM);
    assert_eq!(lab.judge(&["grade", "class"]).verdicts(), "AC AC WA AC");

    lab.write("reference/sum/sum.ipynb", &importing).write("reference/sum/tools.py", &tools);
    assert_eq!(lab.judge(&["verify"]).verdicts(), "AC");

    let lab = Lab::with_sum();
    lab.write("reference/sum/sum.c", SUM_C).write("reference/sum/a.ipynb", "{").write("reference/sum/old/a.rb", "p 0");
    assert_eq!(lab.judge(&["verify"]).verdicts(), "AC");
}

#[test]
fn magics_run_in_ipython_and_without_it_nobody_is_blamed() {
    if lacks_ipython() {
        return;
    }
    let lab = Lab::new();
    let cells = [
        "%matplotlib inline\nlen?\nfrom IPython.display import clear_output\nclear_output()",
        "get_ipython().run_line_magic('cd', '.')",
        "%%writefile made.py\nONE = 1",
        "pwd",
        "import asyncio, made\nd = {}\nd[\"a\"] = !echo {made.ONE}\none = await asyncio.sleep(0, int(d['a'][0]))",
        "%%capture\nprint('noise')\nzero = (4\n  % 2)",
        "%%bash\necho first",
        "%%timeit -n 5\n%time a, b = map(int, input().split())",
        "  display(str(a + b * one + zero))\n  !cat; echo last\n  a",
    ];
    lab.case("cases/sum/1", "1 2\nunread\n", "first\n3\nlast\n").write("sum.ipynb", notebook(&cells));
    let ran = lab.judge(&["run", "sum.ipynb"]);
    assert_eq!(ran.verdicts(), "AC", "{ran:?}");

    let bare = lab.path("bare");
    assert!(Command::new("python3").args(["-m", "venv", "--without-pip"]).arg(&bare).status().unwrap().success());
    let python = bare.join("bin/python3");
    lab.write("ojgrade.toml", format!("[language.python]\nbuild = []\nrun = [{python:?}, \"{{main}}\"]\n"));
    let ran = lab.judge(&["run", "sum.ipynb"]);
    assert_eq!(ran.verdicts(), "JE");
    ran.says(&["python3 -m pip install ipython"]);
}

const UNFINISHED: [&str; 5] = [
    "from google.colab import drive\ndrive.mount('/content/drive')",
    "raise NotImplementedError()\ndef half(n):\n    return n // 2",
    "def third(n:\n    return '''",
    "x = 2\nname = input()",
    "def twice(n):\n    return sorted([x * n])[0]",
];

#[test]
fn a_cell_that_fails_costs_only_the_calls_that_need_it() {
    let lab = Lab::new();
    lab.case("cases/p/1", "twice(4)", "8\n").case("cases/p/2", "half(4)", "2\n").case("cases/p/3", "third(3)", "1\n");
    lab.write("cases/p/problem.toml", "call = true\n[[check]]\nname = \"own\"\npoints = 1\nforbid = [\"sorted\"]\n");
    let ran = lab.write("class/s1/p.ipynb", notebook(&UNFINISHED)).judge(&["grade", "class"]);
    assert_eq!(ran.cases("verdict"), "AC RE RE", "{ran:?}");
    let work = &ran.json()["submissions"][0];
    assert_eq!(work["cases"][1]["cause"]["text"], "Cell 3, line 1 raises NotImplementedError.");
    assert!(work["cases"][1]["stderr"].to_string().contains("cell 2 was passed over from line 1: ModuleNotFound"));
    assert_eq!(work["checks"][0]["message"], "p.ipynb, cell 6, line 2 calls `sorted`");
}

#[test]
fn a_line_that_is_not_python_leaves_forbid_undecided_only_where_it_could_matter() {
    if lacks_ipython() {
        return;
    }
    let lab = Lab::new();
    lab.case("cases/p/1", "1 2", "3\n");
    lab.write("cases/p/problem.toml", "[[check]]\nname = 'own'\npoints = 1\nforbid = ['sorted', 'numpy']\n");
    let rows = [
        ("!pip install numpy\n%matplotlib inline\n!true", "true"),
        ("def sorted(a): pass\n%time sorted([])", "true"),
        ("%time sorted([])", "false"),
        ("found = !true sorted", "null"),
        ("!echo pass > made.py", "null"),
        ("get_ipython().run_cell('sor' + 'ted([]);')", "null"),
    ];
    for (id, (cell, _)) in rows.iter().enumerate() {
        lab.write(&format!("class/s{id}/p.ipynb"), notebook(&[cell, SUM]));
    }
    let results =
        lab.judge(&["grade", "class"]).says(&["cell 2, line 1 may use `sorted` in a line that is not Python"]).json();
    for (work, (cell, passed)) in results["submissions"].as_array().unwrap().iter().zip(rows) {
        assert_eq!(work["checks"][0]["passed"].to_string(), passed, "{cell}: {work}");
    }
}

#[test]
fn a_cell_that_fails_costs_only_the_tests_that_need_it() {
    if lacks_pytest() {
        return;
    }
    let lab = Lab::new();
    let tests = "from p import half, twice\ndef test_a():\n    assert twice(4) == 8\ndef test_b():\n    assert half is not None\n";
    lab.write("reference/p/p.ipynb", notebook(&["half = 1", "def twice(n):\n    return 2 * n"]));
    lab.write("cases/p/problem.toml", "[[suite]]\nname = \"unit\"\nframework = \"pytest\"\nfiles = [\"test_it.py\"]\n");
    let ran = lab.write("cases/p/test_it.py", tests).write("p.ipynb", notebook(&UNFINISHED)).judge(&["run", "p.ipynb"]);
    assert_eq!(ran.cases("verdict"), "AC RE", "{ran:?}");
    assert!(ran.cases("message").contains("p.ipynb, cell 3 was passed over from line 1: NotImplementedError"));
}

#[test]
fn a_linter_finds_nothing_that_comes_of_joining_cells() {
    if lacks_tool("flake8") {
        return;
    }
    let lab = Lab::new();
    let clean = ["!pip install a", "def f():\n    return 3\n\n", "x = f();", "import math\ndisplay(math.floor(x))"];
    lab.case("cases/p/1", "", "3\n").write("class/s1/p.ipynb", notebook(&clean));
    lab.write("class/s2/p.ipynb", notebook(&["print(3)", "x = 1\ny=2"]));
    lab.write(
        "cases/p/problem.toml",
        "[[check]]\nname = \"style\"\npoints = 1\ncommand = [\"flake8\", \"{sources}\"]\n",
    );
    let work = &lab.judge(&["grade", "class"]).json()["submissions"];
    assert_eq!(column(&work[0]["checks"], "passed"), "true", "{work}");
    assert!(column(&work[1]["checks"], "message").starts_with("p.ipynb, cell 3, line 2: E225"), "{work}");
}
