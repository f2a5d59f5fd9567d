use std::io::Read;

fn main() {
    let mut text = String::new();
    std::io::stdin().read_to_string(&mut text).unwrap();
    let mut nums: Vec<i32> = Vec::new();
    for word in text.split_whitespace() {
        nums.push(word.parse().unwrap());
    }
    let c = nums[0] as usize;
    let p = nums[1];
    let h = nums[2..].to_vec();

    let mut total = 0;
    if p == 1 {
        total += c;
    }
    // walk along the pairs of columns until the last one
    let mut i = 0;
    loop {
        let a = h[i + 1] - h[i];
        match (p, a) {
            (2, 0) | (3, -1) | (4, 1) | (5, 1) | (5, -1) => total += 1,
            (6, 0) | (6, -2) | (7, 0) | (7, 2) => total += 1,
            _ => {}
        }
        if i + 2 == c {
            break;
        }
        let b = h[i + 2] - h[i + 1];
        match (p, a, b) {
            (1, 0, 0) if i + 3 < c && h[i + 3] == h[i] => total += 1,
            (3, 0, 1) | (4, -1, 0) | (5, -1, 1) | (6, 1, 0) | (7, 0, -1) => total += 1,
            (5..=7, 0, 0) => total += 1,
            _ => {}
        }
        i += 1;
    }
    println!("{}", total);
}
