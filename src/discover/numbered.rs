//! Names that start with a problem's number, such as `1000` and `1000. A+B`.

use crate::files::text::pattern;

/// A longer number is more likely a student's or a date.
pub fn leading(name: &str) -> Option<u32> {
    pattern!(r"^([0-9]{1,6})(?:$|[._\s-]+[^0-9._\s-]|\.\s)").captures(name)?[1].parse().ok()
}

/// Only where a full stop and a title follow, as BaekjoonHub writes it.
pub fn titled(name: &str) -> Option<u32> {
    pattern!(r"^([0-9]{1,6})\.\s").captures(name)?[1].parse().ok()
}
