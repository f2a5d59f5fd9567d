//! From results to grades.
