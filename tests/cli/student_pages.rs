//! What a student's page says of why a program fails, and what it keeps from them.

use std::fs::File;
use std::io::Read;

use regex::Regex;

use crate::lab::{Lab, lacks_tool};

const GRADE: [&str; 4] = ["grade", "class", "--html", "report"];

/// The text of a page from a marker to the next end of a section.
pub fn section(page: &str, marker: &str) -> String {
    let start = page.split_once(marker).unwrap_or_else(|| panic!("no {marker} in {page}")).1;
    Regex::new("<[^>]*>").unwrap().replace_all(start.split("</section>").next().unwrap(), "").into_owned()
}

pub fn assert_has(text: &str, phrases: &[&str]) {
    phrases.iter().for_each(|phrase| assert!(text.contains(phrase), "no {phrase} in {text}"));
}

#[test]
fn nothing_of_a_hidden_case_reaches_a_student_through_a_cause() {
    if lacks_tool("python3") || lacks_tool("gcc") {
        return;
    }
    let lab = Lab::new();
    lab.case("cases/sum/sample/1", "1 2\n", "3\n").case("cases/sum/vault/unseen", "70001 70002\n", "140003\n");

    let in_c = |body: &str| {
        let start = "#include <stdio.h>\nint main(void) {\n  int a, b, t[5] = {0};\n  scanf(\"%d %d\", &a, &b);\n";
        format!("{start}  printf(\"%d\\n\", a + b); fflush(stdout);\n  {body}\n}}\n")
    };
    let in_python =
        |body: &str| format!("a, b = map(int, input().split())\nprint(a + b, flush=True)\nif a > 9: {body}\n");
    let programs = [
        ("sum.c", in_c("return t[a] + (a > 9);"), "an access out of bounds at sum.c:6", "70001"),
        ("sum.c", in_c("volatile int p = a * b; (void) p;"), "passes by luck: an integer overflow at sum.c:6", "70002"),
        ("sum.py", in_python("{}[b]"), "at sum.py:3", "KeyError: 70002"),
        ("sum.py", in_python("raise type(f'E{a}Error', (Exception,), {})(a + b)"), "at sum.py:3", "E70001Error"),
        // The data may also pose as a line's number, or as a file's name.
        ("sum.py", in_python("exec(compile('\\n' * (a - 1) + '1 / 0', __file__, 'exec'))"), "hidden case 2", "70001"),
        ("sum.py", in_python("exec(compile('1 / 0', f'{a}.py', 'exec'))"), "hidden case 2", "70001"),
    ];
    let folder = |number: usize| format!("s{number}_{number}_assignsubmission_file");
    for ((name, source, ..), number) in programs.iter().zip(1..) {
        lab.write(&format!("class/{}/{name}", folder(number)), source);
    }
    lab.run(&[&GRADE[..], &["--debug"]].concat()).exits(0);

    let mut archive = zip::ZipArchive::new(File::open(lab.path("report/feedback.zip")).unwrap()).unwrap();
    assert_eq!(archive.len(), programs.len());
    for ((_, _, told, for_teacher), number) in programs.iter().zip(1..) {
        let mut packed = String::new();
        let entry = format!("{}_feedback.html", folder(number));
        archive.by_name(&entry).unwrap().read_to_string(&mut packed).unwrap();
        let own = lab.read(&format!("report/students/{number}.html"));
        assert_eq!(own, packed);
        // Before this are only hashes and the style sheet.
        let body = own.split_once("<body>").unwrap().1;
        for secret in ["7000", "140003", "vault", "unseen", "KeyError", "ZeroDivision"] {
            assert!(!body.contains(secret), "{secret} is in {body}");
        }
        assert_has(body, &[told, "Fix this first"]);
        assert_has(
            &section(&lab.read(&format!("report/details/{number}.html")), "id=\"p1\""),
            &[for_teacher, "Cause:"],
        );
    }

    // The memory check tells of causes too.
    lab.write("cases/sum/problem.toml", "[[check]]\nname = 'safe'\npoints = 1\nmemory = true\n");
    lab.write("in-c/s1/sum.c", &programs[0].1).run(&["grade", "in-c", "--html", "checked"]).exits(0);
    let own = section(&lab.read("checked/students/s1.html"), "id=\"p1\"");
    assert_has(&own, &["Fails the check safe: an access out of bounds at sum.c:6, on a hidden case"]);
    assert!(!own.contains("7000") && !own.contains("unseen"), "{own}");
}

#[test]
fn a_page_opens_with_what_to_fix_and_marks_its_line() {
    if lacks_tool("python3") || lacks_tool("gcc") {
        return;
    }
    let lab = Lab::new();
    lab.case("cases/sum/sample/a-long", format!("{}4242\n", "0 ".repeat(2000)), "4242\n");
    lab.case("cases/sum/sample/b-short", "1 2\n", "3\n").case("cases/sum/sample/huge", "0 ".repeat(20_000), "0\n");
    lab.write("cases/sum/problem.toml", "[[check]]\nname = 'by hand'\ngate = true\nforbid = ['sum']\n");
    lab.write("class/broken/sum.c", "int main(void) {\r\n  /* <b> two\r\n  lines */\r\n  return total;\r\n}\r\n");
    lab.write("class/crash/sum.py", "import helper\nprint('got this far')\nhelper.add()\n");
    lab.write("class/crash/helper.py", "def add():\n    return [][7]\n");
    lab.write("class/barred/sum.py", "words = input().split()\nprint(sum(map(int, words)))\n");
    lab.write("class/wrong/sum.py", "print(-17)\n");
    lab.write("class/right/sum.py", "t = 0\nfor word in input().split():\n    t += int(word)\nprint(t)\n");
    lab.run(&GRADE).exits(0);
    let page = |id: &str| lab.read(&format!("report/students/{id}.html"));
    let first = |id: &str| section(&page(id), "Fix this first");

    assert_has(&first("broken"), &["It does not compile.", "undeclared", "sum.c, line 4", "return total;"]);
    let comment = "<i class=c>/* &#60;b&#62; two</i>\n</code><code><i class=c>  lines */</i>";
    assert_has(&page("broken"), &[comment, "id=\"p1f1l4\" class=\"error\">  <i class=k>return</i> total;"]);
    assert_has(&first("crash"), &["IndexError", "helper.py, line 2", "return [][7]"]);
    assert_has(&section(&page("crash"), "id=\"p1\""), &["import helper", "return [][7]\nFails sample/"]);
    assert_has(&page("crash"), &["printed before it crashed", "<samp>got this far"]);
    assert_has(&first("barred"), &["by hand, which makes the problem&#39;s score 0", "sum.py, line 2"]);
    assert_has(&page("barred"), &["<b>Fails the check by hand:</b>"]);
    assert_has(&first("wrong"), &["It fails sample/b-short", "output line 1: expected 3, got -17"]);
    assert_has(&page("wrong"), &["0 0 4242\n", "public cases, as sample/huge"]);
    assert!(!page("right").contains("Fix this first"));
}
