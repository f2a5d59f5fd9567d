//! The two bundled problems and the example class.

use fastrand::Rng;

use crate::lab::{CHECKOUT, Lab, Ran, column};

#[test]
fn the_example_class_earns_every_common_verdict_in_the_checkout_and_the_demo() {
    let lab = Lab::with_bundled_builds();
    let grade = || lab.command(&["grade", "examples/class", "--json", "-"]);
    let verdicts = Ran::of(grade().current_dir(CHECKOUT)).exits(0).verdicts();
    assert_eq!(verdicts, "AC AC AC AC AC WA WA TLE AC RE RE CE MISSING WA WA AC");
    lab.run(&["init", "--demo", "."]).exits(0);
    let listed = lab.run(&["list", "-v"]).exits(0).stdout;
    assert_eq!(listed, Ran::of(lab.command(&["list", "-v"]).current_dir(CHECKOUT)).stdout);
    assert_eq!(Ran::of(grade().args(["-p", "tetris"])).exits(0).verdicts(), every_second(&verdicts));
}

fn every_second(words: &str) -> String {
    words.split(' ').skip(1).step_by(2).collect::<Vec<_>>().join(" ")
}

#[test]
fn every_bundled_solver_behaves_as_declared_and_the_references_agree_on_random_inputs() {
    const EACH: usize = 150;
    let (lab, mut rng) = (Lab::with_bundled_builds(), Rng::with_seed(3019));
    let results = Ran::of(lab.command(&["verify", "--json", "-"]).current_dir(CHECKOUT)).exits(0).json();
    assert_eq!(column(&results["submissions"], "as_expected"), ["true"; 17].join(" "));

    // With no stored answers, a second solver is judged against the reference.
    for case in 0..EACH {
        lab.write(&format!("cases/tetris/{case}.in"), tetris(&mut rng));
        lab.write(&format!("cases/pinball/{case}.in"), pinball(&mut rng));
    }
    for (problem, pair) in [("tetris", ["steps.c", "drop.rs"]), ("pinball", ["walled.c", "cycles.rs"])] {
        let [first, second] = pair.map(|name| format!("{CHECKOUT}/reference/{problem}/{name}"));
        let ran = lab.judge(&["run", &second, "--reference", &first, "-p", problem]).exits(0);
        assert_eq!(ran.cases("verdict"), ["AC"; EACH].join(" "));
    }
}

fn line(numbers: &[i32]) -> String {
    numbers.iter().map(i32::to_string).collect::<Vec<_>>().join(" ") + "\n"
}

/// Low ground, where pieces often fit.
fn tetris(rng: &mut Rng) -> String {
    let (columns, highest) = (rng.choice([1, 2, 3, 4, 30, 100, 100, 100]).unwrap(), rng.i32(1..=3));
    let heights: Vec<i32> = (0..columns).map(|_| rng.i32(0..=highest)).collect();
    line(&[columns, rng.i32(1..=7)]) + &line(&heights)
}

fn pinball(rng: &mut Rng) -> String {
    let board = |_| {
        let size = rng.usize(5..=9);
        let mut cells = vec![0];
        cells.extend((6..6 + rng.i32(0..=5)).flat_map(|wormhole| [wormhole; 2]));
        cells.extend(vec![-1; rng.usize(0..=5)]);
        let density = rng.f32();
        cells.resize_with(size * size, || if rng.f32() < density { rng.i32(1..=5) } else { 0 });
        rng.shuffle(&mut cells);
        format!("{size}\n{}", cells.chunks(size).map(line).collect::<String>())
    };
    format!("5\n{}", (0..5).map(board).collect::<String>())
}
