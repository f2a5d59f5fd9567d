//! Misses the last position, where the piece touches the right side of the field.

const PROFILES: [&[&[i32]]; 7] = [
    &[&[0, 0, 0, 0], &[0]],
    &[&[0, 0]],
    &[&[0, 0, 1], &[1, 0]],
    &[&[1, 0, 0], &[0, 1]],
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
        // The mistake: the range stops one short.
        for left in 0..heights.len().saturating_sub(profile.len()) {
            let ground = &heights[left..];
            if (1..profile.len()).all(|i| ground[i] - ground[0] == profile[i] - profile[0]) {
                ways += 1;
            }
        }
    }
    println!("{ways}");
}
