//! The marking desk in Chromium, from a key press to the next student on the screen.

#[allow(dead_code)]
#[path = "../../tests/cli/desk/browser.rs"]
mod browser;

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use self::browser::Browser;
use crate::race::at_most;
use crate::yard::Yard;

const STUDENTS_TIMED: usize = 41;

/// Notes the milliseconds from each Enter to the end of the first frame that shows another student.
const STOPWATCH: &str = "
    globalThis.times = [];
    const who = () => document.querySelector('#who h2').textContent;
    addEventListener('keydown', ({ key, timeStamp }) => {
        const before = who();
        const look = () => who() === before ? requestAnimationFrame(look) : setTimeout(() => times.push(performance.now() - timeStamp));
        if (key === 'Enter') requestAnimationFrame(look);
    }, true)";

/// The median milliseconds, in a class whose second half is marked already.
fn next_student_among(yard: &Yard, students: usize) -> f64 {
    let mut marks = String::from("student,problem,comment_id,file,line\n");
    for student in 0..students {
        let padding = String::from_iter((0..60).map(|line| format!("value_{line} = {student} * {line}  # a line\n")));
        yard.write(&format!("{students}/s{student}/sum.py"), padding + "print(sum(map(int, input().split())))\n");
        marks.extend((student >= students / 2).then(|| format!("s{student},sum,names,sum.py,3\n")));
    }
    yard.write(&format!("marks-{students}.csv"), marks);
    yard.ojgrade(&format!("grade {students} --json {students}.json"), &format!("{students} students"));
    let mut command = yard.ojgrade_command(&format!("mark {students}.json --marks marks-{students}.csv"));
    let (mut desk, mut address) =
        (command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap(), String::new());
    BufReader::new(desk.stdout.as_mut().unwrap()).read_line(&mut address).unwrap();
    let mut page = Browser::start(&yard.path(""));
    page.open(address.trim());
    page.value(STOPWATCH);
    for done in 1..=STUDENTS_TIMED {
        page.press("1 Enter").until(&format!("times.length === {done}")).saved();
    }
    page.sees("#progress", &format!("{} of {students} marked", students / 2 + STUDENTS_TIMED));
    desk.kill().and_then(|()| desk.wait()).unwrap();
    page.value("times.sort((a, b) => a - b)[times.length >> 1]").as_f64().unwrap()
}

pub fn next_student() {
    let yard = Yard::new();
    if !crate::peers::installed(&yard, "chromium") {
        return;
    }
    yard.sum_cases("cases/sum", 1);
    yard.write("cases/sum/problem.toml", "[[check]]\nname = \"style\"\npoints = 10\nmanual = true\n");
    yard.write("comments.csv", "id,problem,check,points,text\nnames,sum,style,-1,Name it.\n");
    let [small, large] = [200, 2000].map(|students| next_student_among(&yard, students));
    println!("\nAt the desk, a comment and Enter: {small:.1} ms among 200 students, and {large:.1} ms among 2,000");
    at_most("milliseconds to the next student among 2,000", large, 100.0);
    at_most("that over the time among 200", large / small, 1.1);
}
