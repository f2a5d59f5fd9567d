//! Pinball by simulation: play the game from every empty cell, on every heading.
//!
//! The board gets a frame of block 5, which behaves just as the wall does. Every game ends: no
//! two states lead to the same state, so a ball that meets no black hole comes back to its start.

use std::io::{self, Read};

/// A place as (row, column), or a heading as the change in both.
type Pair = (isize, isize);

const UP: Pair = (-1, 0);
const DOWN: Pair = (1, 0);
const LEFT: Pair = (0, -1);
const RIGHT: Pair = (0, 1);

#[derive(Clone, Copy, PartialEq)]
enum Cell {
    Empty,
    BlackHole,
    Block(i32),
    Wormhole { twin: Pair },
}

/// The heading on which a ball leaves a block.
fn bounce(block: i32, heading: Pair) -> Pair {
    match (block, heading) {
        (1, DOWN) | (2, UP) => RIGHT,
        (1, LEFT) | (4, RIGHT) => UP,
        (2, LEFT) | (3, RIGHT) => DOWN,
        (3, UP) | (4, DOWN) => LEFT,
        _ => (-heading.0, -heading.1),
    }
}

/// Reads one board and frames it.
fn read_board(next: &mut impl FnMut() -> i32) -> Vec<Vec<Cell>> {
    let size = next() as usize;
    let mut board = vec![vec![Cell::Block(5); size + 2]; size + 2];
    let mut first_ends: [Option<Pair>; 5] = [None; 5];
    for row in 1..=size {
        for column in 1..=size {
            let here = (row as isize, column as isize);
            board[row][column] = match next() {
                -1 => Cell::BlackHole,
                0 => Cell::Empty,
                block @ 1..=5 => Cell::Block(block),
                number => {
                    // A first end points at itself until the second is read.
                    let twin = *first_ends[number as usize - 6].get_or_insert(here);
                    board[twin.0 as usize][twin.1 as usize] = Cell::Wormhole { twin: here };
                    Cell::Wormhole { twin }
                }
            };
        }
    }
    board
}

/// The score of one game.
fn play(board: &[Vec<Cell>], start: Pair, mut heading: Pair) -> u32 {
    let mut ball = start;
    let mut score = 0;
    loop {
        ball = (ball.0 + heading.0, ball.1 + heading.1);
        match board[ball.0 as usize][ball.1 as usize] {
            Cell::Empty if ball != start => {}
            Cell::Empty | Cell::BlackHole => return score,
            Cell::Wormhole { twin } => ball = twin,
            Cell::Block(block) => {
                heading = bounce(block, heading);
                score += 1;
            }
        }
    }
}

fn main() {
    let mut input = String::new();
    io::stdin().read_to_string(&mut input).expect("text input");
    let mut tokens = input.split_ascii_whitespace();
    let mut next = || -> i32 { tokens.next().expect("more input").parse().expect("an integer") };

    for t in 1..=next() {
        let board = read_board(&mut next);
        let mut best = 0;
        for (row, cells) in (0..).zip(&board) {
            for (column, &cell) in (0..).zip(cells) {
                if cell == Cell::Empty {
                    for heading in [UP, DOWN, LEFT, RIGHT] {
                        best = best.max(play(&board, (row, column), heading));
                    }
                }
            }
        }
        println!("#{t} {best}");
    }
}
