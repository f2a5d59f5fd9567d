use std::collections::HashMap;
use std::io::{self, Read};

// Once the ball is sent straight back it retraces its whole path,
// so the score is 2 * (hits so far) + 1 and I can stop right there.
fn shoot(g: &[Vec<i32>], warp: &HashMap<(i32, i32), (i32, i32)>, from: (i32, i32), dir: (i32, i32)) -> i32 {
    let n = g.len() as i32;
    let (mut y, mut x) = from;
    let (mut dy, mut dx) = dir;
    let mut hits = 0;
    loop {
        y += dy;
        x += dx;
        if y < 0 || x < 0 || y >= n || x >= n {
            return 2 * hits + 1;
        }
        let v = g[y as usize][x as usize];
        if v == -1 || (y, x) == from {
            return hits;
        }
        if v >= 6 {
            (y, x) = warp[&(y, x)];
        } else if v >= 1 {
            (dy, dx) = match (v, dy, dx) {
                (1, 1, 0) | (1, 0, -1) | (3, 0, 1) | (3, -1, 0) => (dx, dy),
                (2, -1, 0) | (2, 0, -1) | (4, 0, 1) | (4, 1, 0) => (-dx, -dy),
                _ => return 2 * hits + 1,
            };
            hits += 1;
        }
    }
}

fn main() {
    let mut s = String::new();
    io::stdin().read_to_string(&mut s).unwrap();
    let mut it = s.split_whitespace().map(|x| x.parse::<i32>().unwrap());
    for tc in 1..=it.next().unwrap() {
        let n = it.next().unwrap();
        let g: Vec<Vec<i32>> = (0..n).map(|_| it.by_ref().take(n as usize).collect()).collect();

        let mut seen = HashMap::new();
        let mut warp = HashMap::new();
        let mut starts = vec![];
        for y in 0..n {
            for x in 0..n {
                let v = g[y as usize][x as usize];
                if v == 0 {
                    starts.push((y, x));
                } else if v >= 6 {
                    if let Some(other) = seen.insert(v, (y, x)) {
                        warp.insert(other, (y, x));
                        warp.insert((y, x), other);
                    }
                }
            }
        }

        let ans = starts
            .iter()
            .flat_map(|&p| [(0, 1), (1, 0), (0, -1), (-1, 0)].map(|d| shoot(&g, &warp, p, d)))
            .max()
            .unwrap();
        println!("#{} {}", tc, ans);
    }
}
