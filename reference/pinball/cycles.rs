//! Pinball in O(N²) a board.
//!
//! A state is a cell and the heading on which the ball leaves it. If the ball is allowed to roll
//! through black holes, every state has exactly one successor and one predecessor, so the states
//! fall into cycles, which the black holes cut into paths. A game is a stretch of one cycle: from
//! its start to the next visit of the same cell or the next black hole, whichever is first. Its
//! score is a difference of two prefix sums.

use std::io::{self, Read};

const EMPTY: i32 = 0;
const BLACK_HOLE: i32 = -1;

// Headings go clockwise, so that `heading ^ 2` is the opposite one.
const UP: usize = 0;
const RIGHT: usize = 1;
const DOWN: usize = 2;
const LEFT: usize = 3;

/// The heading out of blocks 1 to 5, by the heading in.
const TURN: [[usize; 4]; 5] = [
    [DOWN, LEFT, RIGHT, UP],
    [RIGHT, LEFT, UP, DOWN],
    [LEFT, DOWN, UP, RIGHT],
    [DOWN, UP, LEFT, RIGHT],
    [DOWN, LEFT, UP, RIGHT],
];

struct Board {
    size: usize,
    /// Row by row, from the top.
    cells: Vec<i32>,
    /// Where a ball that enters each cell comes out: a wormhole's twin, else the cell itself.
    exit: Vec<usize>,
}

impl Board {
    fn new(size: usize, cells: Vec<i32>) -> Self {
        let mut exit: Vec<usize> = (0..cells.len()).collect();
        for number in 6..=10 {
            let mut ends = (0..cells.len()).filter(|&cell| cells[cell] == number);
            if let (Some(a), Some(b)) = (ends.next(), ends.next()) {
                exit.swap(a, b);
            }
        }
        Self { size, cells, exit }
    }

    /// The state after `state`, and the points scored on the way. A state is `4 * cell + heading`.
    fn step(&self, state: usize) -> (usize, u32) {
        let (cell, heading) = (state / 4, state % 4);
        let (row, column) = (cell / self.size, cell % self.size);
        let (entered, heading, points) = match heading {
            UP if row > 0 => (cell - self.size, UP, 0),
            RIGHT if column + 1 < self.size => (cell + 1, RIGHT, 0),
            DOWN if row + 1 < self.size => (cell + self.size, DOWN, 0),
            LEFT if column > 0 => (cell - 1, LEFT, 0),
            // The wall sends the ball back into the cell that it has just left.
            _ => (cell, heading ^ 2, 1),
        };
        match self.cells[entered] {
            block @ 1..=5 => (4 * entered + TURN[block as usize - 1][heading], points + 1),
            _ => (4 * self.exit[entered] + heading, points),
        }
    }

    fn best_score(&self) -> u32 {
        let mut seen = vec![false; 4 * self.cells.len()];
        // The prefix sum at the next visit of each cell. It needs no clearing between cycles: the
        // first lap of a sweep overwrites every entry that the second lap reads.
        let mut next_visit = vec![0; self.cells.len()];
        let mut best = 0;

        for first in 0..seen.len() {
            // The cycle's cells in order, each with the points scored since `first`.
            let mut cycle = Vec::new();
            let (mut state, mut lap_points) = (first, 0);
            while !seen[state] {
                seen[state] = true;
                cycle.push((state / 4, lap_points));
                let (next, points) = self.step(state);
                state = next;
                lap_points += points;
            }

            // Sweep backwards over two laps, as a game may run past the end of the list. Prefix
            // sums never fall, so the earlier of two endings is the one with the smaller sum.
            let mut next_hole = u32::MAX;
            for lap in [1, 0] {
                for &(cell, points) in cycle.iter().rev() {
                    let sum = lap * lap_points + points;
                    match self.cells[cell] {
                        BLACK_HOLE => next_hole = sum,
                        EMPTY if lap == 0 => best = best.max(next_visit[cell].min(next_hole) - sum),
                        _ => {}
                    }
                    next_visit[cell] = sum;
                }
            }
        }
        best
    }
}

fn main() {
    let mut input = String::new();
    io::stdin().read_to_string(&mut input).expect("text input");
    let mut numbers = input.split_ascii_whitespace().map(|token| token.parse::<i32>().expect("an integer"));
    let boards = numbers.next().expect("T");
    for t in 1..=boards {
        let size = numbers.next().expect("N") as usize;
        let cells = numbers.by_ref().take(size * size).collect();
        println!("#{t} {}", Board::new(size, cells).best_score());
    }
}
