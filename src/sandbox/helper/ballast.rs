//! Keeps the helper small.

use std::fs::File;
use std::io::Write;
use std::ptr;

/// Narrower stripes keep the helper smaller, but take a system call each at every start. A debug build has more code
/// to cover, and tests start it thousands of times.
const STRIPE_PAGES: usize = if cfg!(debug_assertions) { 12 } else { 8 };

/// Gives back the pages of code and constants that only setting up needed. A program's peak memory starts from that of
/// the process that spawns it, so this is the least that any run can show.
pub struct Ballast {
    mappings: Vec<(usize, usize)>,
    peak: Option<File>,
}

impl Ballast {
    /// To be called while `/proc` is still writable.
    pub fn find() -> Self {
        let maps = std::fs::read_to_string("/proc/self/maps").unwrap_or_default();
        let mut lines: Vec<Vec<&str>> = maps.lines().map(|line| line.split_whitespace().collect()).collect();
        lines.retain(|fields| fields.get(5).is_some_and(|path| path.starts_with('/')));
        // Only code, and what is mapped before it, is sure never to have been written: relocated data comes after.
        let is_code = |index: usize| lines.get(index).is_some_and(|fields| fields[1] == "r-xp");
        let unwritten = (0..lines.len()).filter(|&index| {
            is_code(index)
                || (lines[index][1] == "r--p" && is_code(index + 1) && lines[index][5] == lines[index + 1][5])
        });
        let address = |text| usize::from_str_radix(text, 16).ok();
        let mappings = unwritten.filter_map(|index| {
            lines[index][0].split_once('-').and_then(|(start, end)| address(start).zip(address(end)))
        });
        Self { mappings: mappings.collect(), peak: File::options().write(true).open("/proc/self/clear_refs").ok() }
    }

    pub fn shed(self) {
        let width = STRIPE_PAGES * rustix::param::page_size();
        // SAFETY: these pages are unchanged copies of a file, so the kernel reads back the same bytes on demand.
        let advise =
            |start, length, advice| unsafe { libc::madvise(ptr::without_provenance_mut(start), length, advice) };
        for (start, end) in self.mappings {
            // The kernel maps up to two megabytes around a page that is touched again, but never past the end of a
            // mapping. Different advice for every other stripe makes each stripe a mapping of its own.
            for stripe in (start..end).step_by(2 * width) {
                advise(stripe, width.min(end - stripe), libc::MADV_RANDOM);
            }
            advise(start, end - start, libc::MADV_DONTNEED);
        }
        // Five resets the peak to what is resident now.
        self.peak.map(|mut file| file.write_all(b"5"));
    }
}
