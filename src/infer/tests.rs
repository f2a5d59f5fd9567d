use super::*;

/// Inputs are parted by `;` and their lines by `|`.
fn inputs(text: &str) -> Vec<Vec<u8>> {
    text.split(';').map(|input| format!("{}\n", input.replace('|', "\n")).into_bytes()).collect()
}

/// The shape of `cases` has to take `like` and none of `unlike`, and most seeds have to give an input.
fn check(notation: Notation, cases: &str, like: &str, unlike: &str) -> Result<(), String> {
    let shape = Shape::of(&inputs(cases), notation).ok_or(format!("{cases} has no shape"))?;
    let fails = |what: String| Err(format!("{what}, by this shape of {cases}:\n{}", shape.source));
    for (text, fits) in [(like, true), (unlike, false)] {
        if let Some(input) = inputs(text).iter().find(|input| shape.fit(input).is_some() != fits) {
            return fails(format!("{:?} is judged wrongly", String::from_utf8_lossy(input)));
        }
    }
    let made = (0..40).filter_map(|seed| shape.grammar.generate(seed, 1 + seed % 6)).count();
    if made < 15 { fails(format!("only {made} seeds give an input")) } else { Ok(()) }
}

fn check_all(notation: Notation, rows: &[[&str; 3]]) {
    let faults = rows.iter().filter_map(|[cases, like, unlike]| check(notation, cases, like, unlike).err());
    assert_eq!(faults.inspect(|fault| println!("{fault}")).count(), 0);
}

#[test]
fn layouts_are_found() {
    check_all(
        Notation::Lines,
        &[
            ["2 6 8;8 2 6;6 8 2", "1 1 1;10 3 3", "1 2;0 1 2;11 1 1"],
            ["3|5 9 2;5|1 8 8 3 20;2|7 4", "1|100;2|3 3", "2|1;6|1 1 1 1 1 1;0|"],
            ["3 5 9 2;5 1 8 8 3 20;2 7 4", "1 100", "2 1"],
            ["2 3|1 0 5|7 7 2;3 1|4|0|9;1 2|6 1", "1 1|3", "2 2|1 1|1"],
            ["2 4|..#.|#...;3 2|.#|##|..;2 6|......|###.##", "1 1|#", "1 2|#;1 1|x"],
            ["2|2|5 1|3|9 2 4;1|4|8 8 1 3;3|1|7|2|6 2|1|3", "1|1|5", "2|1|5"],
            ["5|7|0;12|0;3|9|1|44|0", "8|0", "8;8|0|1"],
            ["5|-7|-99;12|-99;-3|9|1|44|-99", "-8|-99", "8"],
            ["ann|bo|end;eve|end;cy|ed|di|al|end", "zed|end", "zed"],
            ["5 7 0;12 0;3 9 1 44 0", "8 8 0", "8 8"],
            ["5 7|2 1;12 3;3 9|1 44|6 6", "8 8|1 1|2 2|3 3", "8 8|1"],
            ["5 7 2;12;3 9 1 44", "8 8", "8|8"],
            ["here and there;khd;1 a 2 e", "w z;9", " |x;ABC;a very much longer line"],
            ["2.5 10.25;0.75 3.5;8.125 70.0", "0.1 99.5", "-1.5 2.0;1.5 x"],
            ["3|push 5|pop|push 7;4|push 12|push 1|pop|pop;2|pop|push 3", "1|push 9", "1|push;1|pop 3;1|top"],
            ["4 abab|6 hehehe;5 hello|2 hi;3 one|8 abababab", "1 x|3 abe", "2 x|3 abe"],
            ["12|Hello World;14|baL noisruceR;8|ab cd e", "4|a b;2|x", "10|a;3|a b"],
            ["2|Ann 31|Bo 25;1|Cyril 47;3|Di 19|Ed 60|Flo 33", "1|Zo 20", "1|20 Zo"],
        ],
    );
}

#[test]
fn what_is_unlikely_to_be_chance_is_kept() {
    check_all(
        Notation::Lines,
        &[
            ["4|1 5 5 9;3|2 30 71;5|4 6 8 9 50", "2|7 7", "2|7 6"],
            ["80 70 60 50|85;80 70 60 50|45;80 70 60 50|70", "90 80 70 61|12", "50 60 70 80|55;80 80 60 50|55"],
            ["4|2 4 1 3;3|3 1 2;6|6 1 5 2 4 3", "2|2 1", "2|1 1;2|1 3"],
            ["4|2 40 17 3;3|30 1 21;2|66 5", "2|7 7", "2|0 7"],
            ["4|1 2|3 2|2 4;3|2 1|1 3;6|1 2|2 3|4 3|5 1|6 5", "2|2 1", "4|1 2|2 3|3 1;2|1 3"],
            ["4 2|1 2|4 3;3 3|2 1|1 3|3 2;9 4|1 9|8 3|4 3|5 7", "2 1|2 1", "2 1|1 1;2 1|1 3;3 2|1 2|2 1"],
            ["3|70 2 15|2|1 3|2 2;5|8 90 4 4 1|3|2 5|1 1|3 4;2|6 33|2|1 2|1 1", "1|5|1|1 1", "2|5 5|1|2 1;1|5|1|1 2"],
        ],
    );
}

#[test]
fn what_a_right_program_may_rely_on_is_kept() {
    check_all(
        Notation::Lines,
        &[
            ["3 4|S.#.|....|#..E", "1 3|E#S", "1 3|SXE;1 3|SSE"],
            ["4 5|#####|#..##|#.#.#|#####;3 6|######|#....#|######", "3 3|###|#.#|###", "3 3|###|#..|###"],
            ["XOX|OXO|..X;X..|.O.|...;OOO|XX.|X..", "OOX|...|X..", "OOA|...|X.."],
            ["5 2|9 1 8 3 7;3 3|4 5 1;6 4|10 2 33 4 5 1", "2 2|7 7", "2 3|7 7"],
            ["4 3|1 2|2 3|1 4;5 5|1 2|1 3|2 5|4 5|3 4;3 2|1 3|2 3", "2 1|1 2", "2 1|2 1"],
            ["5|1 1 2 2;3|1 2;7|1 1 3 2 5 5", "4|1 2 1", "3|2 1;3|1 4"],
            ["3|5|2 1|4 9 6;2|7|3 8;4|1|2 2|6 5 4|7 1 9 10", "2|1|1 1", "2|1 1|1"],
            ["2 3|5 2 3|4 1 6|3 1|7|9|1;1 2|4 4|2 1|5|6;3 1|1|7|3|1 3|4 9 6", "1 1|2|1 1|3", "1 2|2 2|1 1|3"],
            [
                "5 3|1 7 3 4 5|1 2 4|2 1 10|1 1 5;3 3|7 2 9|2 3 50|1 1 3|1 2 2;4 2|4 1 9 2|1 3 4|2 4 77",
                "3 2|1 5 2|1 2 3|2 3 99",
                "3 1|1 5 2|3 1 1;3 1|1 5 2|1 3 2;3 1|1 5 2|1 1 4;3 1|1 5 2|2 4 50",
            ],
            [
                "5|push 1|push 2|pop|top|pop;4|push 10|top|push 3|pop;6|push 7|pop|push 8|push 9|top|pop",
                "1|push 4",
                "2|push 4",
            ],
            ["1010;111;100000;1", "110", "12"],
            ["FF;1A3;7B;C0DE", "E9", "G1"],
            ["123456789012345678901234567890;5;99999999999999999999", "70", "07"],
            ["2020-01-15;1999-12-31;2024-02-29", "1999-12-31", "----------;2020-99-15"],
            ["1,2,3;10,20;5,6,7,8", "20,1,1", "1,,2;,"],
            ["e2 e4;a1 h8;b1 c3;g7 g5", "c3 d4", "33 dd;z1 e4"],
        ],
    );
    check_all(Notation::Calls, &[["f((1, 3, 7, 9));f([1, 5]);f((2, 4, 8))", "f([2, 3, 4])", "f([5, 3])"]]);
}

#[test]
fn many_boards_that_all_have_an_empty_cell_keep_one() {
    let board = |n: usize| format!("2|0 {}|{} 0", n % 5, n / 5);
    let boards: Vec<String> = (0..25).map(board).chain(["3|1 0 0|0 2 2|0 0 0".to_owned()]).collect();
    check_all(Notation::Lines, &[[&boards.join(";"), "1|0;2|1 0|2 2", "1|1;2|1 3|2 2"]]);
}

#[test]
fn a_maze_keeps_its_one_start() {
    let mazes = inputs("3 4|S.#.|....|#..E;2 5|..E#.|#..S.;3 3|.#S|...|E##");
    let shape = Shape::of(&mazes, Notation::Lines).unwrap();
    let fits = inputs("1 2|SE;1 3|SES;1 2|.E").iter().map(|maze| shape.fit(maze).is_some()).collect::<Vec<_>>();
    assert_eq!(fits, [true, false, false]);
    let changed = (0..50).map(|seed| mutate(&mazes[0], seed)).filter(|maze| *maze != mazes[0]);
    assert!(changed.filter(|maze| shape.fit(maze).is_some()).count() > 25);
}

#[test]
fn calls_are_read_by_their_literals() {
    check_all(
        Notation::Calls,
        &[
            [
                "f(42, (-5, 1, 3, 7));f(5, [1, 5, 6, 10]);f(-9, ());f(0, (2,))",
                "f(3, [3]);f(1, (1, 2))",
                "f(3, [5, 3]);g(3, [])",
            ],
            ["f('ab', True);f(\"xyz\", False);g([('a', 1), ('bc', 22)])", "f('q', True);g([('z', 7)])", "f('q');g([])"],
        ],
    );
}

#[test]
fn what_follows_rules_that_are_not_found_has_no_shape() {
    for cases in ["(1 + 2) * 3;4 / (5 - 1) + 22;7", "café;thé"] {
        assert!(Shape::of(&inputs(cases), Notation::Lines).is_none(), "{cases}");
    }
    assert!(Shape::of(&inputs("s = Stack()|s.push(1)"), Notation::Calls).is_none());
}

#[test]
fn any_inputs_get_an_answer() {
    let words =
        ["0", "1", "2", "3", "-1", "2.5", "a", "]^-", "\\", "\"", "|", "|", "|", "999999999999999999", "f(", ")"];
    let mut shapes = 0;
    for seed in 0..150 {
        let rng = &mut fastrand::Rng::with_seed(seed);
        let mut case = |_| (0..rng.usize(..9)).map(|_| words[rng.usize(..words.len())]).collect::<Vec<_>>().join(" ");
        let cases = inputs(&(0..1 + seed % 4).map(&mut case).collect::<Vec<_>>().join(";"));
        mutate(&cases[0], seed);
        shapes += [Notation::Lines, Notation::Calls].iter().filter_map(|notation| Shape::of(&cases, *notation)).count();
    }
    assert!(shapes > 20, "{shapes}");
}
