//! What can be shrunk.

/// An input that knows the ways in which it can be made smaller. Every way must lead to an end.
pub trait Subject: Sized + Send + Sync {
    type Step;
    const PASSES: usize;

    fn input(&self) -> &[u8];
    fn steps(&self, pass: usize) -> impl Iterator<Item = Self::Step> + Send;
    fn after(&self, step: &Self::Step) -> Option<Self>;
    /// Whether two steps move the same values, and differ only in how far.
    fn share_aim(_: &Self::Step, _: &Self::Step) -> bool {
        false
    }
}
