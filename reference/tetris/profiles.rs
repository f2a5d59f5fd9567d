//! Tetris by table: match the underside of each turn against the column heights.
//!
//! A piece leaves no gap exactly when its underside and the ground below it have the same
//! shape, that is, when they differ by the same amount in every column.

use std::io::{self, Read};

/// For each piece, the underside of each distinct turn: column by column, how far the lowest
/// cell is above the bottom of the piece.
const PROFILES: [&[&[i32]]; 7] = [
    &[&[0, 0, 0, 0], &[0]],
    &[&[0, 0]],
    &[&[0, 0, 1], &[1, 0]],
    &[&[1, 0, 0], &[0, 1]],
    &[&[0, 0, 0], &[0, 1], &[1, 0, 1], &[1, 0]],
    &[&[0, 0, 0], &[0, 0], &[0, 1, 1], &[2, 0]],
    &[&[0, 0, 0], &[0, 2], &[1, 1, 0], &[0, 0]],
];

/// Whether `profile` touches `ground`, which is equally wide, in every column.
fn fits(profile: &[i32], ground: &[i32]) -> bool {
    let base = ground[0] - profile[0];
    ground.iter().zip(profile).all(|(g, p)| g - p == base)
}

fn main() {
    let mut input = String::new();
    io::stdin().read_to_string(&mut input).expect("text input");
    let mut numbers = input.split_ascii_whitespace().map(|token| token.parse::<i32>().expect("an integer"));
    let columns = numbers.next().expect("C") as usize;
    let piece = numbers.next().expect("P") as usize;
    let heights: Vec<i32> = numbers.take(columns).collect();

    let mut ways = 0;
    for profile in PROFILES[piece - 1] {
        // A turn that is wider than the field has no windows.
        let places = heights.windows(profile.len());
        ways += places.filter(|ground| fits(profile, ground)).count();
    }
    println!("{ways}");
}
