//! Judging, discovery and the commands.
