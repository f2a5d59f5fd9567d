//! What the teacher decides about grades, beyond the problems' own points.

#[derive(Clone, Copy, Debug, Default)]
pub struct Policy {
    pub missing: Missing,
}

/// What a student gets for work that they did not hand in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Missing {
    #[default]
    Blank,
    Zero,
}
