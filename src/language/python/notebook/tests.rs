use super::magics::{Kind, kinds};
use super::texts::{cells_in, for_linter, listing, staged, to_run};

fn saved(cells: &[&str]) -> String {
    let cells = Vec::from_iter(cells.iter().map(|code| serde_json::json!({ "cell_type": "code", "source": code })));
    serde_json::json!({ "cells": cells }).to_string()
}

#[test]
fn python_that_looks_like_a_magic_is_python() {
    for cell in ["x = (4\n  % 2)", "s = '''\n%d\n!'''", "a = (b\n != c)", "x %= 2", "time = 3", "run (3)", "x = '!'"] {
        let lines = Vec::from_iter(cell.lines().map(str::to_owned));
        assert!(kinds(&lines).iter().all(|kind| *kind == Kind::Python), "{cell}");
    }
}

#[test]
fn every_cell_comes_back_as_it_was_written_and_all_texts_have_the_same_lines() {
    let cells = [
        "\n%time x = f()\nd[\"a\"] = !ls\nif x:\n    !echo \\\n  a\nlen?",
        "%%bash\n  echo 'a\n\nls",
        "def f(:\n# cell 7\n    '''",
        "pwd",
        "from __future__ import annotations\nx = 1",
    ];
    let text = staged(&saved(&cells)).unwrap();
    assert_eq!(Vec::from_iter(to_run(&text)[1..].iter().map(|cell| cell.lines.join("\n"))), cells);
    let (shown, spans) = listing(&saved(&cells)).unwrap();
    assert_eq!(spans, cells_in(&text));
    assert_eq!(shown.lines().nth(spans.0[3].1.start - 1), Some("pwd"));
    assert_eq!([&shown, &for_linter(&text)].map(|text| text.lines().count()), [text.lines().count(); 2]);
}

#[test]
fn lines_that_install_are_passed_over() {
    let text = staged(&saved(&["!pip -q install \\\n  a\nif x:\n  !{sys.executable} -m pip install b"])).unwrap();
    assert_eq!(to_run(&text)[1].lines, ["", "", "if x:", "  pass"]);
}
