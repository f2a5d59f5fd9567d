// First try at Rust. Positions and velocities are offsets into one flat array.
use std::io;

struct Table {
    stride: isize,
    cells: Vec<i8>,
}

impl Table {
    fn deflect(&self, block: i8, v: isize) -> isize {
        let (up, down, left, right) = (-self.stride, self.stride, -1, 1);
        // the two sides that the slope faces
        let (a, b) = match block {
            1 => (up, right),
            2 => (down, right),
            3 => (down, left),
            4 => (up, left),
            _ => return -v,
        };
        if v == -a { b } else if v == -b { a } else { -v }
    }

    fn launch(&self, twins: &[isize; 11], home: isize, v0: isize) -> u32 {
        let (mut pos, mut v, mut score) = (home, v0, 0);
        loop {
            pos += v;
            match self.cells[pos as usize] {
                -1 => return score,
                // back in the starting state
                0 if (pos, v) == (home, v0) => return score,
                0 => (),
                w @ 6.. => pos ^= twins[w as usize],
                block => {
                    v = self.deflect(block, v);
                    score += 1;
                }
            }
        }
    }
}

fn main() {
    let all = io::read_to_string(io::stdin()).unwrap();
    let mut tokens = all.split_whitespace();
    let mut int = || tokens.next().unwrap().parse::<isize>().unwrap();

    for case in 1..=int() {
        let n = int();
        let stride = n + 2;
        let mut table = Table { stride, cells: vec![5; (stride * stride) as usize] };
        let mut twins = [0; 11];
        let mut homes = vec![];
        for i in 0..n * n {
            let (pos, value) = ((i / n + 1) * stride + i % n + 1, int());
            table.cells[pos as usize] = value as i8;
            match value {
                0 => homes.push(pos),
                6.. => twins[value as usize] ^= pos,
                _ => (),
            }
        }
        let mut top = 0;
        for home in homes {
            for v in [1, -1, stride, -stride] {
                top = top.max(table.launch(&twins, home, v));
            }
        }
        println!("#{case} {top}");
    }
}
