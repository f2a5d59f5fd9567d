//! How a class's mistakes are grouped.

use crate::lab::{Lab, column, lacks_tool};

/// The problem `sum` adds the squares from 1 to n.
pub fn lab_of_sums() -> Lab {
    let lab = Lab::new();
    lab.case("cases/sum/sample/1", "4\n", "30\n").case("cases/sum/2", "10\n", "385\n");
    lab.case("cases/sum/3", "30\n", "9455\n").case("cases/sum/4", "0\n", "0\n");
    lab.write("reference/sum/sum.py", "n = int(input())\nprint(n * (n + 1) * (2 * n + 1) // 6)\n");
    lab
}

/// Its loop, on line 3, stops one early.
pub fn stops_early(name: &str) -> String {
    format!("n = int(input())\n{name} = i = 0\nwhile i < n:\n    {name} += i * i\n    i += 1\nprint({name})\n")
}

fn commonest(told: &str) -> Vec<&str> {
    told.lines().skip_while(|line| !line.starts_with("Commonest")).skip(1).take_while(|line| !line.is_empty()).collect()
}

#[test]
fn a_shared_off_by_one_comes_first_and_its_fix_names_it() {
    if lacks_tool("python3") {
        return;
    }
    let lab = lab_of_sums();
    lab.write("class/s1/sum.py", stops_early("t")).write("class/s2/sum.py", stops_early("total"));
    lab.write("class/s3/sum.py", "m = int(input())\ns = k = 0\n\nwhile k < m:\n    s += k * k\n    k += 1\nprint(s)\n");
    for student in ["s4", "s5"] {
        lab.write(&format!("class/{student}/sum.py"), "n = int(input())\nprint(n * (n + 1) * (2 * n + 1) // 5)\n");
    }
    let told = lab.run(&["grade", "class"]).stdout;
    assert!(commonest(&told)[0].starts_with("  3 students: the same wrong output, failing "), "{told}");

    let told = lab.run(&["grade", "class", "--fix", "--json", "results.json"]).stdout;
    let wanted = [
        "  3 students: a loop stops one early (such as s1, sum.py:3)",
        "  2 students: a wrong constant: `5` should be `6` (such as s4, sum.py:2)",
    ];
    assert_eq!(commonest(&told), wanted, "{told}");
    let results: serde_json::Value = serde_json::from_str(&lab.read("results.json")).unwrap();
    assert!(column(&results["insights"], "mistakes").contains("a loop stops one early"), "{}", results["insights"]);
}

#[test]
fn unrelated_bugs_that_raise_one_exception_stay_apart() {
    if lacks_tool("python3") {
        return;
    }
    let lab = lab_of_sums();
    let bugs =
        ["n + None", "n + 'a'", "len(n)", "n[0]", "None[0]", "n()", "n + 'b'", "n + 'a' if n > 9 else n * 15 // 2"];
    for (bug, number) in bugs.iter().zip(1..) {
        lab.write(&format!("class/s{number}/sum.py"), format!("n = int(input())\nprint({bug})\n"));
    }
    let told = lab.run(&["grade", "class"]).says(&["in the same way (s2, s7)"]).stdout;
    assert_eq!((commonest(&told).len(), told.matches("in the same way").count()), (1, 1), "{told}");
    assert!(commonest(&told)[0].starts_with("  2 students: a crash: TypeError: unsupported operand"), "{told}");
}
