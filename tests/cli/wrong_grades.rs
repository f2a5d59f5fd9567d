//! Problems and outputs that are easily misjudged.
