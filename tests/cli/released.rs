//! What earlier releases stored and accepted.
