use std::io;

fn line() -> Vec<i64> {
    let mut s = String::new();
    io::stdin().read_line(&mut s).unwrap();
    s.split_whitespace().map(|x| x.parse().unwrap()).collect()
}

fn main() {
    let p = line()[1];
    let h = line();
    // only the differences between neighbours matter
    let d: Vec<i64> = h.windows(2).map(|w| w[1] - w[0]).collect();
    let count = |pat: &[i64]| d.windows(pat.len()).filter(|w| *w == pat).count();

    let ans = match p {
        1 => h.len() + count(&[0, 0, 0]),
        2 => count(&[0]),
        3 => count(&[0, 1]) + count(&[-1]),
        4 => count(&[-1, 0]) + count(&[1]),
        5 => count(&[0, 0]) + count(&[-1, 1]) + count(&[1]) + count(&[-1]),
        6 => count(&[0, 0]) + count(&[1, 0]) + count(&[0]) + count(&[-2]),
        _ => count(&[0, 0]) + count(&[0, -1]) + count(&[0]) + count(&[2]),
    };
    println!("{}", ans);
}
