//! The language against its public test suite, and the promises of generating and shrinking.

use std::io::Write;
use std::path::Path;

use super::fault::{Fault, Place};
use super::{Grammar, Shrinkable};

const GRAMMARS: [&str; 9] = [
    include_str!("../../cases/tetris/input.ctd"),
    include_str!("../../cases/pinball/input.ctd"),
    "INT(1, 200000, n) NEWLINE REPI(i, n, SPACE) INT(1, n, p[i]) END NEWLINE ASSERT(UNIQUE(p))",
    "INT(2, 50, n) SPACE INT(0, 99, m) NEWLINE REP(m) INT(1, n, u) SPACE INT(1, n, v) ASSERT(u != v) NEWLINE END",
    "INT(2, 1000, n) NEWLINE REPI(i, n - 1, SPACE) INT(1, i + 1) END NEWLINE",
    r#"INT(1, 50, h) SPACE INT(1, 50, w) NEWLINE REP(h) REGEX("[.#]+", s) ASSERT(STRLEN(s) == w) NEWLINE END"#,
    r#"WHILE(!ISEOF) IF(MATCH("+")) STRING("+ ") INT(-10^18, 10^18) ELSE REGEX("[a-z]{1,9}") END NEWLINE END"#,
    "INT(1, 9, n) NEWLINE REP(n) FLOATP(-1e3, 1e3, 2, 4) SPACE FLOAT(0.5, 7) NEWLINE END",
    "SET(total = 0) INT(1, 99, t) NEWLINE REP(t) INT(1, 500, n) NEWLINE SET(total = total + n) REP(n, SPACE) INT(0, 10^30) END NEWLINE END ASSERT(total <= 500)",
];

fn grammar(source: &str) -> Grammar {
    Grammar::parse(source.as_bytes()).unwrap()
}

#[test]
fn the_public_test_suite_agrees() {
    let Ok(entries) =
        std::fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared/conformance/checktestdata"))
    else {
        writeln!(std::io::stderr(), "skipped: checktestdata's test suite is not beside the checkout").ok();
        return;
    };
    let files: Vec<(String, Vec<u8>)> = entries
        .flatten()
        .map(|entry| (entry.file_name().into_string().unwrap(), std::fs::read(entry.path()).unwrap()))
        .collect();
    let named = |start: String| files.iter().filter(move |(name, _)| name.starts_with(&start));
    let check = |program: &[u8], data: &[u8]| Grammar::parse(program).and_then(|grammar| grammar.validate(data));
    let (mut checked, mut wrong) = (0, Vec::new());
    for (name, program) in files.iter().filter(|(name, _)| name.ends_with("_prog.in")) {
        let group = name.trim_end_matches("_prog.in");
        let first_data = &named(format!("{group}_data.in")).min().unwrap().1;
        let valid = named(format!("{group}_data.in")).map(|(name, data)| (name, check(program, data), true));
        let invalid = named(format!("{group}_data.err")).map(|(name, data)| (name, check(program, data), false));
        let failing =
            named(format!("{group}_prog.err")).map(|(name, program)| (name, check(program, first_data), false));
        for (name, outcome, passes) in valid.chain(invalid).chain(failing) {
            checked += 1;
            wrong.extend((outcome.is_ok() != passes).then(|| format!("{name}: {outcome:?}")));
        }
        let generates = String::from_utf8_lossy(program).contains("IGNORE GENERATE TESTING")
            || Grammar::parse(program).is_ok_and(|grammar| (0..200).any(|seed| grammar.generate(seed, 5).is_some()));
        wrong.extend((!generates).then(|| format!("{name}: generates nothing")));
    }
    assert!(checked > 100 && wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn whatever_is_generated_is_valid_and_repeatable() {
    for source in GRAMMARS {
        let grammar = grammar(source);
        // Past `Grammar::generate`, which would hide an invalid input.
        let made: Vec<_> = (0..60).filter_map(|seed| super::generate::generate(&grammar, seed, 1 + seed / 6)).collect();
        assert!(made.len() >= 40, "{source}: only {}", made.len());
        made.iter().for_each(|data| assert_eq!(grammar.validate(data), Ok(()), "{source}: {}", data.escape_ascii()));
        assert_eq!(grammar.generate(7, 9), grammar.generate(7, 9));
    }
}

/// Shrinks for as long as `fails` holds, and checks every step on the way.
fn shrunk(grammar: &Grammar, data: &[u8], fails: impl Fn(&str) -> bool) -> String {
    let mut best = Shrinkable::new(grammar, data.to_vec()).unwrap();
    loop {
        let mut steps = (0..Shrinkable::PASSES).flat_map(|pass| best.edits(pass)).filter_map(|edit| best.apply(&edit));
        let next = steps.find(|step| {
            assert_eq!(grammar.validate(step.data()), Ok(()));
            fails(&String::from_utf8_lossy(step.data()))
        });
        drop(steps);
        match next {
            Some(next) => best = next,
            None => return String::from_utf8(best.data().to_vec()).unwrap(),
        }
    }
}

#[test]
fn every_step_of_shrinking_is_valid_and_ends_at_the_least_input() {
    let least = [
        "1 1\n0\n",
        &format!("1\n5\n{}", "0 0 0 0 0\n".repeat(5)),
        "1\n1\n",
        "2 0\n",
        "2\n1\n",
        "1 1\n#\n",
        "",
        "1\n0.00 1\n",
        "1\n1\n0\n",
    ];
    for (source, least) in GRAMMARS.into_iter().zip(least) {
        let grammar = grammar(source);
        for data in (0..4).filter_map(|seed| grammar.generate(seed, 3)) {
            assert_eq!(shrunk(&grammar, &data, |_| true), least);
            // A failure that comes and goes leads down other paths.
            assert!(
                shrunk(&grammar, &data, |text| text.bytes().map(u32::from).sum::<u32>() % 3 == 0).len()
                    <= data.len() + 8
            );
        }
    }
}

#[test]
fn shrinking_keeps_what_the_failure_needs() {
    let has_pair = |text: &str| {
        text.lines()
            .nth(1)
            .unwrap()
            .split(' ')
            .map(|word| word.parse().unwrap())
            .collect::<Vec<i32>>()
            .windows(2)
            .any(|pair| pair[1] == pair[0] + 7)
    };
    assert_eq!(shrunk(&grammar(GRAMMARS[0]), b"6 5\n9 90 40 47 3 3\n", has_pair), "2 1\n0 7\n");
    let has_twin_edges =
        |text: &str| text.lines().skip(1).any(|line| text.lines().skip(1).filter(|other| *other == line).count() > 1);
    assert_eq!(shrunk(&grammar(GRAMMARS[3]), b"40 4\n1 2\n17 33\n5 6\n17 33\n", has_twin_edges), "2 2\n1 2\n1 2\n");
    assert_eq!(shrunk(&grammar(GRAMMARS[5]), b"3 4\n####\n#..#\n####\n", |text| text.contains("..")), "1 2\n..\n");
}

fn numbers(line: &str) -> Vec<f64> {
    line.split_whitespace().map(|word| word.parse().unwrap()).collect()
}

fn has_twins(text: &str) -> bool {
    text.lines().map(numbers).any(|line| line.windows(2).any(|pair| pair[0] == pair[1] && pair[0] > 5.0))
}

#[test]
fn an_input_ended_by_a_sentinel_has_several_rounds_and_shrinks_to_one() {
    let pair = "INT(0, 10^9, a) SPACE INT(0, 10^9, b) NEWLINE";
    let signed = "INT(-9, 10^9, a) SPACE INT(-9, 10^9, b) NEWLINE";
    let count = "INT(0, 1000, n) NEWLINE";
    let list = "REP(n, SPACE) INT(1, 10^9) END NEWLINE";
    let forms = [
        (format!("SET(a = 1, b = 1) WHILE(a != 0 || b != 0) {pair} END"), "6 6\n0 0\n"),
        (format!("{pair} WHILE(a != 0 || b != 0) {pair} END"), "6 6\n0 0\n"),
        (format!("{signed} WHILE(a != -1 || b != -1) {signed} END"), "6 6\n-1 -1\n"),
        (format!("SET(a = 0) WHILE(a >= 0) {signed} END"), "6 6\n-1 0\n"),
        (format!("SET(go = 1) WHILE(go == 1) {pair} IF(a == 0 && b == 0) SET(go = 0) END END"), "6 6\n0 0\n"),
        (
            format!("WHILE(!ISEOF) {pair} IF(a == 0 && b == 0) ASSERT(ISEOF) END END ASSERT(a == 0 && b == 0)"),
            "6 6\n0 0\n",
        ),
        (format!("{count} WHILE(n > 0) {list} {count} END"), "2\n6 6\n0\n"),
        (format!("SET(n = 1) WHILE(n != 0) {count} IF(n > 0) {list} END END"), "2\n6 6\n0\n"),
    ];
    for (source, least) in forms {
        let grammar = grammar(&source);
        let made: Vec<_> = (0..200).map(|seed| grammar.generate(seed, 6).expect(&source)).collect();
        let texts = || made.iter().map(|data| std::str::from_utf8(data).unwrap());
        assert!(texts().all(|text| text.len() < 1000), "{source}");
        assert!(texts().filter(|text| text.lines().count() > 3).count() > 50, "{source}");
        let failing: Vec<_> = texts().filter(|text| has_twins(text)).take(4).collect();
        assert_eq!(failing.len(), 4, "{source}");
        for text in failing {
            assert_eq!(shrunk(&grammar, text.as_bytes(), has_twins), least, "{source}: {text}");
        }
    }
}

#[test]
fn a_word_or_a_float_can_be_a_sentinel() {
    let forms = [
        (r#"SET(s = "") WHILE(s != "END") REGEX("[A-Z]{1,9}", s) NEWLINE END"#, "END\n"),
        ("SET(x = 0) WHILE(x != -1) FLOATP(-5, 1000, 2, 2, x) NEWLINE END", "-1.00\n"),
    ];
    for (source, last) in forms {
        let grammar = grammar(source);
        let made: Vec<_> = (0..20).map(|seed| grammar.generate(seed, 6).expect(source)).collect();
        let longest = made.iter().max_by_key(|data| data.len()).unwrap();
        assert!((20..100).contains(&longest.len()), "{source}");
        assert_eq!(shrunk(&grammar, longest, |_| true), last);
    }
}

#[test]
fn a_tree_is_now_and_then_a_path_and_loses_the_vertices_that_do_not_matter() {
    let tree = grammar(
        "INT(2, 1000, n) NEWLINE REPI(i, n) SET(p[i + 1] = i + 1) END
         REP(n - 1) INT(1, n, u) SPACE INT(1, n, v) NEWLINE
           WHILE(p[u] != u) SET(u = p[u]) END WHILE(p[v] != v) SET(v = p[v]) END ASSERT(u != v) SET(p[u] = v)
         END",
    );
    let degree = |text: &str| {
        let ends = numbers(text).split_off(1);
        ends.iter().map(|end| ends.iter().filter(|other| *other == end).count()).max().unwrap()
    };
    let mut made = (0..300).filter_map(|seed| String::from_utf8(tree.generate(seed, 14)?).ok());
    assert!(made.any(|text| text.lines().count() >= 12 && degree(&text) == 2));
    let star = shrunk(&tree, b"7\n1 5\n2 6\n2 3\n7 4\n2 4\n5 2\n", |text| degree(text) >= 4);
    assert!(star.starts_with("5\n"), "{star}");
}

#[test]
fn floats_shrink_alone_and_together() {
    let list = grammar("INT(1, 9, n) NEWLINE REP(n, SPACE) FLOATP(-1000, 1000, 0, 6) END NEWLINE");
    let has = |wanted: fn(f64) -> bool| move |text: &str| numbers(text).into_iter().skip(1).any(wanted);
    assert_eq!(shrunk(&list, b"2\n17 -291.4\n", has(|x| x.fract() != 0.0)), "1\n0.1\n");
    assert_eq!(shrunk(&list, b"1\n912.345678\n", has(|x| x > 700.5)), "1\n701\n");
    let equal = |text: &str| matches!(numbers(text)[..], [_, a, b] if a == b && a != 0.0);
    assert_eq!(shrunk(&list, b"2\n-1000 -1000.00\n", equal), "2\n1 1\n");
}

#[test]
fn a_fault_names_its_line_and_column() {
    let fault =
        grammar("INT(1, 9, n) NEWLINE\nREP(n, SPACE) INT(0, 5) END NEWLINE").validate(b"2\n3 17\n").unwrap_err();
    assert_eq!(fault.to_string(), "line 2, column 3: 17 is not from 0 to 5 (line 2 of the grammar)");
    assert!(matches!(Grammar::parse(b"SPACE\n  INT(1 2)"), Err(Fault::Grammar(Place { line: 2, column: 9 }, _))));
}

#[test]
fn nesting_and_sizes_past_the_limits_are_refused() {
    let sources = [
        format!("SET(a = {}1{})", "(".repeat(5000), ")".repeat(5000)),
        "REP(1) ".repeat(5000),
        format!("ASSERT({}1 == 1)", "!".repeat(5000)),
        format!("SET(a = 1{})", "+1".repeat(5000)),
        " ".repeat(1 << 20),
        "SET(a = 9^9^9^9^9^9^9^9)".to_owned(),
        "SET(a = 1e999999999)".to_owned(),
    ];
    for source in sources {
        let fault = Grammar::parse(source.as_bytes()).and_then(|grammar| grammar.validate(b"")).unwrap_err();
        assert!(fault.to_string().contains("limit"), "{fault}");
    }
}
