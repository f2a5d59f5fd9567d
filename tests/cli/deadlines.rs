//! Zones, deadlines from an LMS, and times that cannot be read.

use crate::intake::RIGHT;
use crate::lab::{Lab, Ran, column};

const DAILY: &str = "[late]\ndue = '2026-03-02 23:59'\npenalty = 10\nper = 'day'\n";

fn totals(ran: Ran) -> String {
    column(&ran.exits(0).json()["students"], "total").replace(".0", "")
}

#[test]
fn two_clocks_need_a_zone_and_report_follows_the_settings_that_the_results_name() {
    let lab = Lab::with_sum();
    for id in ["s1", "s2", "s3", "s4"] {
        lab.write(&format!("class/{id}/sum.sh"), RIGHT);
    }
    lab.write(
        "roster.csv",
        "id,submitted\ns1,2026-03-03 02:52:07 Z\ns2,2026-03-04 10:00\ns3,3/4/2026 10:00\ns4,Tuesday\n",
    );
    let grade = ["grade", "class", "--roster", "roster.csv"];
    lab.write("ojgrade.toml", DAILY);
    lab.run(&grade).exits(2).says(&["s1 handed in", "`zone = "]);
    lab.run(&[&grade[..], &["--dry-run"]].concat()).exits(2);
    assert!(!lab.cache().exists());

    let zoned = format!("{DAILY}zone = 'America/New_York'\n");
    lab.write("ojgrade.toml", &zoned);
    let mut command = lab.command(&[&grade[..], &["--json", "results.json"]].concat());
    Ran::of(command.env("TZDIR", lab.path("class"))).exits(0).says(&["`3/4/2026 10:00` cannot be read (s3)"]);
    let report = |more: &[&str]| lab.judge(&[&["report", "results.json"], more].concat());
    assert_eq!(totals(report(&[])), "100 80 null null");

    lab.write("ojgrade.toml", zoned.replace("03-02", "03-03"))
        .write("marks.csv", "student,submitted\ns3,2026-03-04 10:00");
    assert_eq!(totals(report(&[]).says(&["is now `due 2026-03-03 23:59", "s2 from 80 to 90"])), "100 90 null null");
    assert_eq!(totals(report(&["--marks", "marks.csv"])), "100 90 90 null");
    lab.write("ojgrade.toml", DAILY);
    report(&[]).exits(2).says(&["`zone = "]);
    std::fs::rename(lab.path("ojgrade.toml"), lab.path("cases/ojgrade.toml")).unwrap();
    assert_eq!(totals(report(&[])), "100 80 null null");
}

#[test]
fn moodles_overrides_and_extensions_are_deadlines_in_any_language() {
    let lab = Lab::with_sum();
    for number in 31..=37 {
        lab.write(&format!("class/S{number}_{number}_assignsubmission_file/sum.sh"), RIGHT);
    }
    let english = "Identifier,Full name,Status,Allow submissions from,Due date,Cut-off date,Grade,Maximum Grade,\
                   Grade can be changed,Last modified (submission),Last modified (grade)";
    let german = "ID,Vollständiger Name,Status,Abgabebeginn,Fälligkeitsdatum,Letzte Abgabemöglichkeit,Bewertung,Bestwertung,\
                  Bewertung kann geändert werden,Zuletzt geändert (Abgabe),Zuletzt geändert (Bewertung)";
    for (header, month, extension) in
        [(english, " March", "Extension granted until"), (german, ". März", "Verlängert bis")]
    {
        let day = |day: u8| format!("{day}{month} 2026, 23:59");
        let rows = [
            (String::new(), day(2), day(5)),
            (String::new(), day(5), day(5)),
            (format!(" - {extension}: {}", day(4)), day(6), day(5)),
            (String::new(), "3/4/2026 10:00".to_owned(), day(5)),
            (String::new(), day(2), "-".to_owned()),
            (String::new(), day(2), day(2)),
            (String::new(), day(2), day(3)),
        ];
        let rows = rows.iter().zip(31..).map(|((status, due, time), number)| {
            format!("Participant {number},S{number},\"x{status}\",,\"{due}\",,,10,Yes,\"{time}\",-\n")
        });
        lab.write("sheet.csv", format!("{header}\n{}", rows.collect::<String>()));
        let grade = |due: &str| {
            totals(lab.write("ojgrade.toml", DAILY.replace("03-02", due)).judge(&[
                "grade",
                "class",
                "--roster",
                "sheet.csv",
            ]))
        };
        assert_eq!(grade("03-02"), "70 100 90 null null 100 90");
        assert_eq!(grade("03-03"), "80 100 90 null null 100 100");
        assert_eq!(grade("03-06"), "100 100 100 null null 100 100");
    }

    // All hand in on the 5th. Only a date that fewer students have than that of [late] can be earlier.
    for (days, due, expected) in [
        ([2, 2, 9, 9], "03-06", "100 100 100 100"),
        ([2, 2, 2, 9], "03-09", "100 100 100 100"),
        ([2, 4, 4, 9], "03-04", "70 90 90 100"),
    ] {
        let rows = days.iter().zip(31..).map(|(day, number)| {
            format!("Participant {number},S{number},x,,{day} March 2026 23:59,,,10,Yes,5 March 2026 10:00,-\n")
        });
        lab.write("sheet.csv", format!("{english}\n{}", rows.collect::<String>()));
        lab.write("ojgrade.toml", DAILY.replace("03-02", due));
        assert!(totals(lab.judge(&["grade", "class", "--roster", "sheet.csv"])).starts_with(expected), "{days:?}");
    }
}

#[test]
fn a_plain_roster_gives_deadlines_and_a_gap_among_its_times_is_a_doubt() {
    let lab = Lab::with_sum();
    lab.write("class/s1/sum.sh", RIGHT).write("class/bb/sum.sh", RIGHT).write("ojgrade.toml", DAILY);
    for (rows, expected) in [
        ("s1,2026-03-05 10:00,2026-03-04\nbb,,", "90 null"),
        ("s1,??,\nbb,########,", "null null"),
        ("s1,yes,\nbb,,", "100 100"),
    ] {
        lab.write("roster.csv", format!("id,submitted,due\n{rows}\n"));
        assert_eq!(totals(lab.judge(&["grade", "class", "--roster", "roster.csv"])), expected, "{rows}");
    }
}
