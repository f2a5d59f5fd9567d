//! Failures of the machine, and the files outside a program that it depends on.
