//! Classes as they are downloaded, with the mess that students leave in them.

use crate::lab::{Lab, Ran, column};
use crate::pack::{gzip, header, tar_gz, zip};

pub const RIGHT: &str = "#!/bin/sh\nread a b; echo $((a + b))\n";
pub const WRONG: &str = "#!/bin/sh\necho 0\n";
const NEEDS_HEADER: &str = "#include <stdio.h>\n#include \"util.h\"\n\
    int main(void) { int a, b; scanf(\"%d %d\", &a, &b); printf(\"%d\\n\", ADD(a, b)); }\n";
const HEADER: &str = "#define ADD(a, b) (a + b)\n";

pub fn grade(lab: &Lab, arguments: &[&str]) -> Ran {
    lab.judge(&[&["grade", "--sandbox", "off"], arguments].concat())
}

pub fn grades(ran: &Ran) -> String {
    let (authors, verdicts) = (column(&ran.json()["submissions"], "author"), ran.verdicts());
    authors
        .split(' ')
        .zip(verdicts.split(' '))
        .map(|(id, verdict)| format!("{id}:{verdict}"))
        .collect::<Vec<_>>()
        .join(" ")
}

#[track_caller]
fn assert_enrolled(lab: &Lab, class: &str, roster: &str, expected: &str) {
    assert_eq!(grades(&grade(lab.write("roster.csv", roster), &[class, "--roster", "roster.csv"])), expected);
}

/// Pastes every override that was suggested.
fn settle(lab: &Lab, ran: &Ran) {
    let json = ran.json();
    let messages = json["submissions"].as_array().unwrap().iter().filter_map(|work| work["message"].as_str());
    let overrides: Vec<&str> = messages.filter_map(|message| Some(message.split_once("ojgrade.toml:\n")?.1)).collect();
    lab.write("ojgrade.toml", overrides.join("\n"));
}

#[test]
fn canvas_names_are_restored_and_the_highest_file_id_counts() {
    let lab = Lab::with_sum();
    let project = zip(&[("hw/src/sum.sh", RIGHT), ("__MACOSX/hw/._sum.sh", ""), ("hw/gradlew", WRONG)]);
    let entries: [(&str, &[u8]); 8] = [
        ("aa_11_900_sum-1.C", NEEDS_HEADER.as_bytes()),
        ("aa_11_901_util-2.h", HEADER.as_bytes()),
        ("bb_LATE_12_999_sum-1.sh", WRONG.as_bytes()),
        ("bb_LATE_12_1000_sum.sh", RIGHT.as_bytes()),
        ("bb_13_902_hw_1_2_final.zip", &project),
        ("dd_14_903_hw.zip", b"PK cut short"),
        ("ee_15_text.html", b"<p>"),
        ("notes.txt", b""),
    ];
    let ran = grade(lab.write("class.zip", zip(&entries)), &["class.zip"]).exits(1);
    assert_eq!(grades(&ran), "11:AC 12:AC 13:AC 14:REVIEW 15:REVIEW");
    assert_eq!(column(&ran.json()["students"], "late"), "false true false false false");
    assert_eq!(ran.json()["students"][1]["notes"][0], "bb_LATE_12_1000_sum.sh supersedes bb_LATE_12_999_sum-1.sh");
    let unmatched = "notes.txt 12/bb_LATE_12_999_sum-1.sh 13/hw_1_2_final.zip/hw/gradlew 14/hw.zip 15/text.html";
    assert_eq!(column(&ran.json()["unmatched"], "file"), unmatched);
    let roster = "Student,ID,Section\nbb,13,A\nbb,12,A\naa,11,A\ndd,14,A\nee,15,A\nff,16,A\n";
    assert_enrolled(&lab, "class.zip", roster, "13:AC 12:AC 11:AC 14:REVIEW 15:REVIEW 16:MISSING");
}

#[test]
fn moodle_is_read_in_both_forms_and_with_decomposed_names() {
    let lab = Lab::with_sum();
    let entries = [
        ("all/\u{1100}\u{1161}_7_assignsubmission_file/p/main.c", NEEDS_HEADER),
        ("all/\u{1100}\u{1161}_7_assignsubmission_file/p/util (1).h", HEADER),
        ("all/\u{1100}\u{1161}_7_assignsubmission_file/p/cmake-build-debug/CMakeFiles/id.c", "int main() {}"),
        ("all/B b_8_assignsubmission_file_my_sum.sh", WRONG),
        ("all/C c_9_assignsubmission_file_/sum.sh", RIGHT),
        ("all/C c_9_assignsubmission_file_/sum (1).sh", RIGHT),
    ];
    let ran = grade(lab.write("class.zip", zip(&entries)), &["class.zip"]).exits(0);
    assert_eq!(grades(&ran), "7:AC 8:WA 9:AC");
    assert_eq!(column(&ran.json()["students"], "name"), "가 B b C c");
    assert_enrolled(&lab, "class.zip", "id,name\ns1,가\ns2,B b\ns3,C c\ns4,D d\n", "s1:AC s2:WA s3:AC s4:MISSING");
}

#[test]
fn blackboard_counts_the_latest_attempt_and_reads_its_receipts() {
    let lab = Lab::with_sum();
    let receipt = "Name: A a (s_1)\nFiles:\n\tOriginal filename: my sum.sh\n\
        \tFilename: HW_1_s_1_attempt_2024-09-02-10-00-00_my20sum.sh\n";
    let entries = [
        ("HW_1_s_1_attempt_2024-09-01-10-00-00_draft.sh", WRONG),
        ("HW_1_s_1_attempt_2024-09-02-10-00-00_my20sum.sh", RIGHT),
        ("HW_1_s_1_attempt_2024-09-02-10-00-00.txt", receipt),
        ("HW_1_t2_attempt_2024-09-01-10-00-00_sum.sh", RIGHT),
        ("HW_1_t2_attempt_2024-09-03-10-00-00_sum.rar", ""),
    ];
    let ran = grade(lab.write("class.zip", zip(&entries)), &["class.zip"]).exits(1);
    assert_eq!(grades(&ran), "s_1:AC t2:REVIEW");
    assert_eq!(ran.json()["submissions"][0]["name"], "s_1/my sum.sh");
    assert_eq!(
        ran.json()["students"][0]["notes"][0],
        "the attempt of 2024-09-02 10:00:00 supersedes 2024-09-01 10:00:00"
    );
    settle(&lab, &ran);
    assert_enrolled(&lab, "class.zip", "username\nt2\ns_1\nu3\n", "t2:AC s_1:AC u3:MISSING");
}

#[test]
fn brightspace_lays_later_files_over_earlier_ones() {
    let lab = Lab::with_sum();
    let entries = [
        ("31-5 - A - a - Sep 24, 2024 1226 PM/sum.c", NEEDS_HEADER),
        ("31-5 - A - a - Sep 24, 2024 1226 PM/util.h", "#define ADD(a, b) 0\n"),
        ("31-5 - A - a - Sep 24, 2024 105 PM/util.h", HEADER),
        ("32-5 - B b - Sep 30, 2024 926 PM - sum.sh", RIGHT),
        ("32-5 - B b - Oct 1, 2024 926 AM - sum.sh", WRONG),
        ("index.html", ""),
    ];
    assert_eq!(grades(&grade(lab.write("class.zip", zip(&entries)), &["class.zip"]).exits(0)), "31:AC 32:WA");
    assert_enrolled(&lab, "class.zip", "id,name\n32,A - a\n31,B b\n", "32:AC 31:WA");
}

#[test]
fn a_gradescope_export_grades_every_member_of_a_group() {
    let lab = Lab::with_sum();
    let metadata = "---\nsubmission_1:\n  :submitters:\n  - :name: A\n    :sid: '007'\n    :email: a@example.org\n  \
        - :name: B\n    :sid:\n    :email: b@example.org\n  :score: 0.0\n  :history: []\n\
        submission_2:\n  :submitters:\n  - :name: C\n    :sid: 12\n";
    let entries = [
        ("assignment_9_export/submission_metadata.yml", metadata),
        ("assignment_9_export/submission_1/sum.sh", RIGHT),
        ("assignment_9_export/submission_1/tests/check.sh", WRONG),
        ("assignment_9_export/submission_2/sum.sh", WRONG),
    ];
    let ran = grade(lab.write("class.zip", zip(&entries)), &["class.zip"]).exits(0);
    assert_eq!(grades(&ran), "007:AC 12:WA b@example.org:AC");
    assert_enrolled(&lab, "class.zip", "id,email\n7,\n12,\n13,b@example.org\n", "7:AC 12:WA 13:AC");
}

#[test]
fn clones_lose_the_assignments_prefix_and_the_commands_own_files_are_nobodys() {
    let lab = Lab::with_sum();
    lab.write("class/hw-1-ab-c/.git/HEAD", "").write("class/hw-1-ab-c/target/sum.sh", RIGHT);
    lab.write("class/hw-1-ad/.git/HEAD", "")
        .write("class/hw-1-ad/sum.sh", WRONG)
        .write("class/hw-1-ad/bin/sum.sh", RIGHT);
    assert_eq!(grades(&grade(&lab, &["class"]).exits(0)), "ab-c:AC ad:WA");
    lab.write("class/list.csv", "id,github\ns1,ad\ns2,ab-c\n").write("class/grades.csv", "");
    let ran = grade(&lab, &["class", "--roster", "class/list.csv", "--csv", "class/grades.csv"]).exits(0);
    assert_eq!(grades(&ran), "s1:WA s2:AC");
}

#[test]
fn one_students_link_or_nest_of_archives_does_not_stop_the_class() {
    let lab = Lab::with_sum();
    let nest = |depth| (1..depth).fold(zip(&[("sum.sh", RIGHT)]), |inner, _| zip(&[("in.zip", inner)]));
    let mut tar = tar::Builder::new(Vec::new());
    let files = [("w/s1.zip", nest(3)), ("w/s2.zip", nest(4)), ("w/s3/a.tgz", tar_gz(&[("../sum.sh", RIGHT)]))];
    for (name, bytes) in files {
        tar.append(&header(name, tar::EntryType::Regular, bytes.len() as u64), &*bytes).unwrap();
    }
    tar.append(&header("w/s4/sum.sh", tar::EntryType::Symlink, 0), &[][..]).unwrap();
    let ran = grade(lab.write("class.tar.gz", gzip(&tar.into_inner().unwrap())), &["class.tar.gz"]).exits(1);
    assert_eq!(
        grades(&ran.says(&["3 other archives", "climbs out", "is a link"])),
        "s1:AC s2:REVIEW s3:REVIEW s4:REVIEW"
    );
}

#[test]
fn a_dry_run_shows_the_doubts_that_pasted_overrides_settle() {
    let lab = Lab::with_sum();
    lab.case("cases/add/1", "1 1\n", "2\n").write("class/s1/sum_add.sh", RIGHT).write("class/s3/test_sum.sh", RIGHT);
    lab.write("class/s2/a.zip", zip(&[("sum (1).sh", RIGHT), ("sum.sh", WRONG)]));
    for index in 0..30 {
        lab.write(&format!("class/s2/out/C{index}.class"), "");
    }
    let dry = lab.run(&["grade", "class", "--dry-run", "--csv", "grades.csv"]).exits(1);
    dry.says(&["matches more than one problem", "file = \"a.zip/sum (1).sh\"", "14 other files", "4 to review"]);
    assert!(!lab.path("grades.csv").exists() && !lab.cache().exists());
    settle(&lab, &grade(&lab, &["class"]).exits(1));
    lab.run(&["grade", "class", "--dry-run", "-v"]).exits(0).says(&["s2/a.zip/sum (1).sh", "s2/out/C9.class"]);
    assert_eq!(grades(&grade(&lab, &["class"]).exits(0)), "s1:AC s1:AC s2:MISSING s2:AC s3:MISSING s3:AC");
}

#[test]
fn under_a_grader_the_solution_is_the_source_without_a_main() {
    let lab = Lab::new();
    let grader = "#include <stdio.h>\nint echo(int);\nint main(void) { putchar(echo(getchar())); }\n";
    lab.write("task/task.yaml", "name: echo\ntime_limit: 2\nmemory_limit: 256\nn_input: 1\ninfile: ''\noutfile: ''\n");
    lab.write("task/input/input0.txt", "7\n")
        .write("task/output/output0.txt", "7\n")
        .write("task/sol/grader.c", grader);
    lab.write("class/s1/grader.c", grader).write("class/s1/try.c", "int main(void) {}\n");
    lab.write("class/s1/mine.c", "int echo(int c) { return c; }\n");
    let ran = grade(&lab, &["class", "--cases", "task"]).exits(0);
    assert_eq!(grades(&ran), "s1:AC");
    assert_eq!(column(&ran.json()["unmatched"], "file"), "s1/grader.c s1/try.c");
}

#[test]
fn an_entry_that_cannot_be_unpacked_concerns_only_its_student() {
    let lab = Lab::with_sum();
    let (long, deep) = ("가".repeat(90), "d/".repeat(50));
    let odd = [
        format!("s2/{long}.txt"),
        format!("s3/{deep}sum.sh"),
        format!("s4/{long}/sum.sh"),
        format!("s5/{}x", format!("{}/", "d".repeat(250)).repeat(20)),
        "s6/sum.sh/x".to_owned(),
        "s7/../../x".to_owned(),
        format!("s8/node_modules/{deep}x.js"),
    ];
    let usual = ["s1/sum.sh", "s2/sum.sh", "s6/sum.sh", "s8/sum.sh"];
    let entries: Vec<_> = usual.into_iter().chain(odd.iter().map(String::as_str)).map(|name| (name, RIGHT)).collect();
    let ran = grade(lab.write("class.zip", zip(&entries)), &["class.zip"]).exits(1);
    let ran = ran.says(&["more than 255 bytes", "limit of 40 folders", "cannot be unpacked", "climbs out"]);
    assert_eq!(grades(&ran), "s1:AC s2:REVIEW s3:REVIEW s4:REVIEW s5:REVIEW s6:REVIEW s7:REVIEW s8:AC");
    settle(&lab, &ran);
    assert!(grades(&grade(&lab, &["class.zip"])).contains("s2:AC"));

    lab.write("canvas.zip", zip(&[("aa_11_900_sum.sh", RIGHT), (&format!("bb_12_901_{long}.sh"), RIGHT)]));
    assert_eq!(grades(&grade(&lab, &["canvas.zip"]).exits(1)), "11:AC 12:REVIEW");
}

#[test]
fn what_is_excluded_is_no_problem_solver_or_submission() {
    let lab = Lab::with_sum();
    lab.case("cases/scratch/1", "1\n", "1\n")
        .write("reference/sum/right.sh", RIGHT)
        .write("reference/sum/a_old.sh", WRONG);
    lab.write("class/s1/sum.sh", RIGHT).write("class/s1/sum_old.sh", WRONG).write("class/template/sum.sh", WRONG);
    lab.write("class/s2.zip", zip(&[("sum.sh", RIGHT), ("starter/sum.sh", WRONG)]));
    lab.write("ojgrade.toml", "exclude = ['cases/scratch/**', '**/*_old.sh', './class/template/**', '**/starter']\n");
    let ran = grade(&lab, &["class"]).exits(0);
    assert_eq!((grades(&ran), column(&ran.json()["unmatched"], "file")), ("s1:AC s2:AC".into(), String::new()));
    let listed = lab.run(&["list", "-v"]).exits(0).says(&["right.sh"]).stdout;
    assert!(!listed.contains("a_old") && !listed.contains("scratch"), "{listed}");
    lab.write("ojgrade.toml", "exclude = ['a[']\n").run(&["list"]).exits(2).says(&[
        "ojgrade.toml",
        "`exclude`",
        "not a glob",
    ]);
}
