//! Confinement, limits and interrupts.
