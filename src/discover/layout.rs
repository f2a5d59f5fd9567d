//! The table of layouts. A new one is a file with a `load` function and a row here.

use super::folder::ProblemFolder;
use super::{cms, cph, dmoj, kattis, library_checker, ostep, plain, polygon, testcase_ac};
use crate::model::{Problem, Result};

pub struct Layout {
    pub name: &'static str,
    /// A folder that holds one of these files is a problem in this layout.
    pub markers: &'static [&'static str],
    /// Fills in the cases with their worth, and whatever else the layout states, noting that in `origin.settings`.
    pub load: fn(&mut ProblemFolder<'_>, &mut Problem) -> Result<()>,
}

/// The first whose marker is there applies, so a problem.toml can be added to a package.
pub static MARKED: [Layout; 6] = [
    Layout { name: "Polygon", markers: &["problem.xml"], load: polygon::load },
    Layout { name: "Kattis", markers: &["problem.yaml", "domjudge-problem.ini"], load: kattis::load },
    Layout { name: "CMS", markers: &["task.yaml"], load: cms::load },
    Layout { name: "DMOJ", markers: &["init.yml"], load: dmoj::load },
    Layout { name: "OSTEP", markers: &[ostep::MARKER], load: ostep::load },
    Layout { name: "ojgrade", markers: &["problem.toml"], load: plain::load },
];

pub static PLAIN: Layout = Layout { name: plain::NAME, markers: &[], load: plain::load };

/// Its marker has too common a name to go by alone.
pub static LIBRARY_CHECKER: Layout =
    Layout { name: "Library Checker", markers: &["info.toml"], load: library_checker::load };

/// So has this one's.
pub static TESTCASE_AC: Layout = Layout { name: "testcase.ac", markers: &["metadata.yaml"], load: testcase_ac::load };

/// These have tests for each source, and so are told by more than a marker.
pub static CPH: Layout = Layout { name: "cph", markers: &[cph::FOLDER], load: cph::load };
pub static CP_EDITOR: Layout = Layout { name: "CP Editor", markers: &["*_1.ans"], load: plain::load };
pub static NAMESAKES: Layout = Layout { name: "named by source", markers: &["*.in"], load: plain::load };
pub static STATEMENT: Layout =
    Layout { name: "examples in a README", markers: &[super::statements::FILE], load: super::statements::load };

impl Layout {
    /// Whether it is somebody else's format, which ojgrade never writes into.
    pub fn is_package(&self) -> bool {
        self.markers.iter().any(|marker| *marker != "problem.toml")
    }
}
