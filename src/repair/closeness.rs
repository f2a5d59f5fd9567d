//! How near a wrong output is to the answer. It steers the search, and decides nothing.

/// Longer differences are only compared by the characters that they hold.
const LONGEST_ALIGNED: usize = 48;

/// The length of the longest common subsequence.
pub fn common<T: PartialEq>(one: &[T], other: &[T]) -> usize {
    let mut row = vec![0; other.len() + 1];
    for item in one {
        let mut diagonal = 0;
        for (place, theirs) in other.iter().enumerate() {
            let best = if item == theirs { diagonal + 1 } else { row[place].max(row[place + 1]) };
            diagonal = std::mem::replace(&mut row[place + 1], best);
        }
    }
    row[other.len()]
}

/// How many items two sequences share at their start, and then at their end.
pub fn shared_ends<T: PartialEq>(one: &[T], other: &[T]) -> (usize, usize) {
    let start = one.iter().zip(other).take_while(|(one, other)| one == other).count();
    let (one, other) = (one[start..].iter().rev(), other[start..].iter().rev());
    (start, one.zip(other).take_while(|(one, other)| one == other).count())
}

/// From 0 to 1.
pub fn closeness(wanted: &[u8], got: &[u8]) -> f32 {
    let [wanted, got] = [wanted, got].map(|text| {
        let words = text.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty());
        Vec::from_iter(words).join(&b' ')
    });
    let (start, end) = shared_ends(&wanted, &got);
    let (one, other) = (&wanted[start..wanted.len() - end], &got[start..got.len() - end]);
    let between = if one.len() * other.len() <= LONGEST_ALIGNED * LONGEST_ALIGNED {
        common(one, other) as f32
    } else {
        let mut counts = [[0_u32; 2]; 256];
        one.iter().for_each(|&byte| counts[usize::from(byte)][0] += 1);
        other.iter().for_each(|&byte| counts[usize::from(byte)][1] += 1);
        counts.iter().map(|[one, other]| one.min(other)).sum::<u32>() as f32 * 0.7
    };
    ((start + end) as f32 + between) * 2.0 / (wanted.len() + got.len()).max(1) as f32
}
