//! Counts a symmetric turn twice: pieces 3 and 4 look the same after a half turn.

const PROFILES: [&[&[i32]]; 7] = [
    &[&[0, 0, 0, 0], &[0]],
    &[&[0, 0]],
    // The mistake: the next two rows list each shape twice.
    &[&[0, 0, 1], &[1, 0], &[0, 0, 1], &[1, 0]],
    &[&[1, 0, 0], &[0, 1], &[1, 0, 0], &[0, 1]],
    &[&[0, 0, 0], &[0, 1], &[1, 0, 1], &[1, 0]],
    &[&[0, 0, 0], &[0, 0], &[0, 1, 1], &[2, 0]],
    &[&[0, 0, 0], &[0, 2], &[1, 1, 0], &[0, 0]],
];

fn main() {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    let numbers: Vec<i32> = input.split_whitespace().flat_map(str::parse).collect();
    let (piece, heights) = (numbers[1] as usize, &numbers[2..]);
    let mut ways = 0;
    for profile in PROFILES[piece - 1] {
        for ground in heights.windows(profile.len()) {
            if (1..profile.len()).all(|i| ground[i] - ground[0] == profile[i] - profile[0]) {
                ways += 1;
            }
        }
    }
    println!("{ways}");
}
