//! Tetris by simulation: turn the piece itself, let it fall on a grid and look beneath it.
//!
//! It uses no table of turns, so it is an independent check on `profiles.rs`.

use std::collections::BTreeSet;
use std::io::{self, Read};

/// The pieces as the statement draws them, top row first.
const PICTURES: [&[&str]; 7] =
    [&["####"], &["##", "##"], &[".##", "##."], &["##.", ".##"], &[".#.", "###"], &["..#", "###"], &["#..", "###"]];

/// Cells as (x, y), with y pointing up. Both axes start at 0, so equal shapes are equal sets.
type Shape = BTreeSet<(usize, usize)>;

fn shape_of(picture: &[&str]) -> Shape {
    let mut shape = Shape::new();
    for (y, row) in picture.iter().rev().enumerate() {
        shape.extend(row.match_indices('#').map(|(x, _)| (x, y)));
    }
    shape
}

fn width(shape: &Shape) -> usize {
    shape.iter().map(|&(x, _)| x + 1).max().unwrap_or(0)
}

/// The shape after a quarter turn clockwise.
fn turned(shape: &Shape) -> Shape {
    let last = width(shape) - 1;
    shape.iter().map(|&(x, y)| (y, last - x)).collect()
}

/// Drops `shape` with its left side in column `left`, and says whether it leaves no gap.
/// `field[x][y]` is true where a cell is filled; row 0 is the floor.
fn lands_flush(field: &[Vec<bool>], shape: &Shape, left: usize) -> bool {
    let collides = |bottom: usize| shape.iter().any(|&(x, y)| field[left + x][bottom + y]);
    let mut bottom = field[0].len() - 4;
    while !collides(bottom - 1) {
        bottom -= 1;
    }

    let mut after = field.to_vec();
    for &(x, y) in shape {
        after[left + x][bottom + y] = true;
    }
    shape.iter().all(|&(x, y)| after[left + x][bottom + y - 1])
}

fn main() {
    let mut input = String::new();
    io::stdin().read_to_string(&mut input).expect("text input");
    let numbers: Vec<usize> = input.split_ascii_whitespace().map(|token| token.parse().expect("an integer")).collect();
    let (columns, piece) = (numbers[0], numbers[1]);
    let heights = &numbers[2..2 + columns];

    // The floor, the tallest column, and room for an upright bar above it.
    let rows = 1 + heights.iter().max().expect("a column") + 4;
    let field: Vec<Vec<bool>> = heights.iter().map(|&height| (0..rows).map(|y| y <= height).collect()).collect();

    // The set keeps one copy of turns that give the same shape.
    let mut turns = BTreeSet::new();
    let mut shape = shape_of(PICTURES[piece - 1]);
    while turns.insert(shape.clone()) {
        shape = turned(&shape);
    }

    let mut ways = 0;
    for shape in &turns {
        for left in 0..columns {
            if left + width(shape) <= columns && lands_flush(&field, shape, left) {
                ways += 1;
            }
        }
    }
    println!("{ways}");
}
