//! Feeds arbitrary grammars and data to the `.ctd` language. On stable Rust:
//! `cargo fuzz run --fuzz-dir .ci/fuzz --sanitizer none grammar`.

#![no_main]

#[allow(unused_imports, dead_code)] // Some of its exports serve only the rest of ojgrade.
#[path = "../../../src/grammar/mod.rs"]
mod grammar;

use grammar::{Grammar, Shrinkable};

// The grammar comes first, and the data after a zero byte.
libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut parts = bytes.splitn(2, |&byte| byte == 0);
    let Ok(grammar) = Grammar::parse(parts.next().unwrap_or_default()) else { return };
    for data in [parts.next().map(<[u8]>::to_vec), grammar.generate(1, 3)].into_iter().flatten() {
        let Ok(input) = Shrinkable::new(&grammar, data) else { continue };
        let steps = (0..Shrinkable::PASSES).flat_map(|pass| input.edits(pass).take(2));
        for smaller in steps.filter_map(|edit| input.apply(&edit)) {
            assert_eq!(grammar.validate(smaller.data()), Ok(()));
        }
    }
});
