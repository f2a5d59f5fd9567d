use std::io::Read;

fn turn(block: i32, dir: char) -> char {
    match (block, dir) {
        (1, 'D') => 'R',
        (1, 'L') => 'U',
        (2, 'U') => 'R',
        (2, 'L') => 'D',
        (3, 'R') => 'D',
        (3, 'U') => 'L',
        (4, 'R') => 'U',
        (4, 'D') => 'L',
        // everything else bounces back
        (_, 'U') => 'D',
        (_, 'D') => 'U',
        (_, 'L') => 'R',
        _ => 'L',
    }
}

fn main() {
    let mut text = String::new();
    std::io::stdin().read_to_string(&mut text).unwrap();
    let mut words = text.split_whitespace();
    let t: usize = words.next().unwrap().parse().unwrap();
    for case in 0..t {
        let n: usize = words.next().unwrap().parse().unwrap();
        let mut board = vec![vec![5; n + 2]; n + 2];
        let mut holes = Vec::new();
        for i in 1..n + 1 {
            for j in 1..n + 1 {
                board[i][j] = words.next().unwrap().parse().unwrap();
                if board[i][j] > 5 {
                    holes.push((i, j));
                }
            }
        }

        let mut best = 0;
        for i in 1..n + 1 {
            for j in 1..n + 1 {
                if board[i][j] != 0 {
                    continue;
                }
                for mut dir in "UDLR".chars() {
                    let (mut r, mut c, mut score) = (i, j, 0);
                    loop {
                        match dir {
                            'U' => r -= 1,
                            'D' => r += 1,
                            'L' => c -= 1,
                            _ => c += 1,
                        }
                        let here = board[r][c];
                        if here == -1 || (r == i && c == j) {
                            break;
                        } else if here > 5 {
                            for &(r2, c2) in &holes {
                                if board[r2][c2] == here && (r2, c2) != (r, c) {
                                    r = r2;
                                    c = c2;
                                    break;
                                }
                            }
                        } else if here > 0 {
                            dir = turn(here, dir);
                            score += 1;
                        }
                    }
                    if score > best {
                        best = score;
                    }
                }
            }
        }
        println!("#{} {}", case + 1, best);
    }
}
