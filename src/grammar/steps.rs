//! The order in which shrinking tries its steps: the boldest first.

use std::ops::Range;

/// Stretches of `0..length`: the longest first, down to single elements. Of each length the last comes first, since
/// what follows a failure seldom matters.
pub fn stretches(length: usize, longest: usize) -> impl Iterator<Item = Range<usize>> {
    let widths = std::iter::successors(Some(longest.min(length)).filter(|&width| width > 0), |&width| {
        (width > 1).then(|| width.div_ceil(2))
    });
    widths.flat_map(move |width| {
        (0..length.div_ceil(width))
            .rev()
            .map(move |index| (index * width).min(length - width))
            .map(move |start| start..start + width)
    })
}

/// Values between `from` and `to`: the furthest first, then ever nearer.
pub fn steps_towards(from: i128, to: i128) -> impl Iterator<Item = i128> {
    std::iter::successors(Some(to - from).filter(|&gap| gap != 0), |gap| Some(gap / 2).filter(|&gap| gap != 0))
        .map(move |gap| from + gap)
}
