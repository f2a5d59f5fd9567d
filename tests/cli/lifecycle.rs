//! What a command leaves behind, and how soon it stops.
