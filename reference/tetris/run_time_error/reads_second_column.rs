//! Reads a second column when C = 1, and panics.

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
    // The mistake: there may be no first step.
    let mut steps = vec![heights[1] - heights[0]];
    steps.extend(heights[1..].windows(2).map(|pair| pair[1] - pair[0]));
    let mut ways = 0;
    for profile in PROFILES[piece - 1] {
        for left in 0..(heights.len() + 1).saturating_sub(profile.len()) {
            if (1..profile.len()).all(|i| steps[left + i - 1] == profile[i] - profile[i - 1]) {
                ways += 1;
            }
        }
    }
    println!("{ways}");
}
