//! Group uploads, renamed files and worksheets, as each LMS has them.

use crate::intake::{RIGHT, WRONG, grade, grades};
use crate::lab::{Lab, SUM_C, lacks_tool};

#[test]
fn a_blackboard_or_brightspace_upload_named_after_a_group_is_its_members() {
    for [first, second] in [
        ["Lab 1_Team_A_attempt_2026-03-02-10-00-00_sum.sh", "Lab 1_Team_B_attempt_2026-03-02-11-00-00_sum.sh"],
        ["11-900 - Team_A - Mar 4, 2026 926 PM/sum.sh", "12-900 - Team_B - Cc Three - Mar 4, 2026 927 PM/sum.sh"],
    ] {
        let lab = Lab::with_sum();
        lab.write(&format!("class/{first}"), RIGHT).write(&format!("class/{second}"), WRONG);
        lab.write("roster.csv", "id,group\ns1,Team_A\ns2,Team_A\ns3,Team_B\ns4,Team_B\ns5,Team_C\n");
        let graded = || grades(&grade(&lab, &["class", "--roster", "roster.csv", "--missing", "zero"]));
        assert_eq!(graded(), "s1:AC s2:AC s3:WA s4:WA s5:MISSING", "{first}");
        lab.write("roster.csv", "id\ns1\n");
        assert!(graded().starts_with("s1:REVIEW"), "{first}: without groups, nobody may pass for absent");
    }
}

#[test]
fn brightspace_may_join_its_fields_with_underscores_and_translate_its_dates() {
    let lab = Lab::with_sum();
    lab.write("class/111-900 - A00000001_Aa One_Mar 4, 2026 926 PM_sum.sh", RIGHT);
    lab.write("class/112-900 - A00000002_Bb_Mar 4, 2026 1026 AM_my_sum - 2.sh", WRONG);
    lab.write("class/113-900 - A00000003 - Cc - 4. März 2026 2126/sum.sh", RIGHT);
    lab.write("roster.csv", "id\nA00000001\nA00000002\nA00000003\n");
    let ran = grade(&lab, &["class", "--roster", "roster.csv"]).exits(0);
    assert_eq!(grades(&ran), "A00000001:AC A00000002:WA A00000003:AC");
    let first = &ran.json()["students"][0];
    assert_eq!([&first["name"], &first["submitted"]], ["Aa One", "2026-03-04T21:26:00"]);
}

#[test]
fn canvas_numbers_a_file_in_front_of_all_its_endings() {
    if lacks_tool("gcc") {
        return;
    }
    let lab = Lab::with_sum();
    lab.write("class/aa_11_900_sum-1.c", "#include \"my.add.h\"\n").write("class/aa_11_901_my-1.add.h", SUM_C);
    assert_eq!(grades(&grade(&lab, &["class"]).exits(0)), "11:AC");
}

#[test]
fn a_worksheet_with_a_scale_is_read_and_a_locked_row_is_named() {
    let lab = Lab::with_sum();
    lab.write("class/Aa_31_assignsubmission_file/sum.sh", RIGHT)
        .write("class/Bb_32_assignsubmission_file/sum.sh", RIGHT);
    let english = "Identifier,Full name,Status,Grade,MOST,Grade can be changed,Last modified (grade),Feedback comments";
    let german = "ID,Vollständiger Name,Status,Bewertung,MOST,Änderbar,Zuletzt geändert,Kommentar";
    for (header, [scale, maximum, yes, no]) in
        [(english, ["Scale", "Maximum Grade", "Yes", "No"]), (german, ["Skala", "Bestwertung", "Ja", "Nein"])]
    {
        let sheet = |heading: &str, most: &str| {
            let rows = format!("Participant 31,Aa,x,,{most},{yes},-,\nParticipant 32,Bb,x,,{most},{no},-,\n");
            lab.write("sheet.csv", format!("{}\n{rows}", header.replace("MOST", heading)));
        };
        let upload = || lab.run(&["grade", "class", "--sandbox", "off", "--roster", "sheet.csv", "--gradebook", "-"]);
        sheet(scale, "\"Poor\nGood\"");
        assert_eq!(grades(&grade(&lab, &["class", "--roster", "sheet.csv"]).exits(0)), "31:AC 32:AC");
        upload().exits(2).says(&["is graded on a scale"]);
        sheet(maximum, "10");
        upload().exits(0).says(&["31,Aa,x,10,10,", "32,Bb,x,,10,", "cannot be changed", "32 (10)"]);
    }
}
