//! Judges that call a function of the solution, and give it names that it need not import.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Site {
    LeetCode,
    Programmers,
}
