//! Makes an input from a case by small changes that leave its lines and their lengths in words as they are.

use std::ops::Range;

use fastrand::Rng;

use crate::files::text::{self, pattern};

/// The same for the same seed.
pub fn mutate(case: &[u8], seed: u64) -> Vec<u8> {
    let (rng, mut input) = (&mut Rng::with_seed(seed), case.to_vec());
    for _ in 0..rng.usize(1..=4) {
        change(&mut input, rng);
    }
    input
}

fn change(input: &mut Vec<u8>, rng: &mut Rng) -> Option<()> {
    // The first of several lines tends to hold counts.
    let start = input.trim_ascii_end().iter().position(|&byte| byte == b'\n').unwrap_or(0);
    let place = rng.choice(start..input.len())?;
    if input[place].is_ascii_whitespace() || rng.u32(..3) > 0 {
        let numbers = numbers(input, start);
        if let Some((span, value)) = rng.choice(&numbers).cloned() {
            let (least, most) = (numbers.iter().map(|own| own.1).min()?, numbers.iter().map(|own| own.1).max()?);
            let wanted = [rng.choice(&numbers)?.1, value - 1, value + 1, rng.i64(least..=most)][rng.usize(..4)];
            input.splice(span, wanted.clamp(least, most).to_string().into_bytes());
            return Some(());
        }
    }
    // A sign or a letter changes places with another, which keeps how many there are of each.
    let mut letters = text::characters(input);
    letters.retain(|own| {
        own.start >= start && !input[own.start].is_ascii_whitespace() && !input[own.start].is_ascii_digit()
    });
    let (one, other) = (letters.iter().find(|own| own.contains(&place))?, rng.choice(&letters)?);
    let (first, second) = if one.start < other.start { (one, other) } else { (other, one) };
    let between = input.get(first.end..second.start)?;
    let swapped = [&input[second.clone()], between, &input[first.clone()]].concat();
    input[first.start..second.end].copy_from_slice(&swapped);
    Some(())
}

fn numbers(input: &[u8], start: usize) -> Vec<(Range<usize>, i64)> {
    let text = std::str::from_utf8(&input[start..]).unwrap_or_default();
    let found = pattern!(r"\b[0-9]{1,18}\b").find_iter(text);
    found.filter_map(|own| Some((start + own.start()..start + own.end(), own.as_str().parse().ok()?))).collect()
}
