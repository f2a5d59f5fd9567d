//! Ends the game only when the ball comes back to its start on the heading that it left on.

/// The heading out of blocks 1 to 5, by the heading in: up, right, down, left.
const TURN: [[usize; 4]; 5] = [[2, 3, 1, 0], [1, 3, 0, 2], [3, 2, 0, 1], [2, 0, 3, 1], [2, 3, 0, 1]];
/// The board lies in a square of this side, and the cells around it are `WALL`.
const SIDE: usize = 102;
const WALL: i32 = 11;
const MOVE: [isize; 4] = [-(SIDE as isize), 1, SIDE as isize, -1];

fn play(board: &[i32], ends: &[Vec<usize>], start: usize, first_heading: usize) -> u32 {
    let (mut ball, mut heading, mut score) = (start, first_heading, 0);
    loop {
        ball = ball.wrapping_add_signed(MOVE[heading]);
        // The mistake: the heading should not matter.
        if (ball == start && heading == first_heading) || board[ball] == -1 {
            return score;
        }
        match board[ball] as usize {
            0 => {}
            block @ 1..=5 => (heading, score) = (TURN[block - 1][heading], score + 1),
            hole @ 6..=10 => ball = ends[hole][usize::from(ends[hole][0] == ball)],
            _ => (heading, score) = (heading ^ 2, score + 1),
        }
    }
}

fn main() {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    let mut numbers = input.split_whitespace().flat_map(str::parse::<i32>);
    for t in 1..=numbers.next().unwrap() {
        let size = numbers.next().unwrap() as usize;
        let mut board = vec![WALL; SIDE * SIDE];
        let mut ends = vec![Vec::new(); 11];
        for cell in (0..size * size).map(|i| (i / size + 1) * SIDE + i % size + 1) {
            board[cell] = numbers.next().unwrap();
            if board[cell] >= 6 {
                ends[board[cell] as usize].push(cell);
            }
        }
        let mut best = 0;
        for start in (0..board.len()).filter(|&cell| board[cell] == 0) {
            for heading in 0..4 {
                best = best.max(play(&board, &ends, start, heading));
            }
        }
        println!("#{t} {best}");
    }
}
