//! The table of layouts. A new one is a file with a `load` function and a row here.

use super::folder::ProblemFolder;
use super::{cms, cph, dmoj, kattis, library_checker, ostep, plain, polygon, statements, testcase_ac};
use crate::model::{Problem, Result};

type Load = fn(&mut ProblemFolder<'_>, &mut Problem) -> Result<()>;

pub struct Layout {
    pub name: &'static str,
    /// A folder that holds one of these files is a problem in this layout.
    pub markers: &'static [&'static str],
    /// Fills in the cases with their worth, and whatever else the layout states, noting that in `origin.settings`.
    pub load: Load,
    pub sources: Sources,
}

/// What the sources that are found with a problem are to it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Sources {
    /// Tests were saved for them, perhaps without answers. The problem goes by the name of the first.
    Tested,
    /// A statement beside the one source has the examples, which may not be able to decide it.
    Stated,
    /// They lie elsewhere and have the problem's number. The layout brings the reference.
    Paired,
}

/// The first whose marker is there applies, so a problem.toml can be added to a package.
pub static MARKED: [Layout; 6] = [
    Layout::new("Polygon", &["problem.xml"], polygon::load),
    Layout::new("Kattis", &["problem.yaml", "domjudge-problem.ini"], kattis::load),
    Layout::new("CMS", &["task.yaml"], cms::load),
    Layout::new("DMOJ", &["init.yml"], dmoj::load),
    Layout::new("OSTEP", &[ostep::MARKER], ostep::load),
    Layout::new("ojgrade", &["problem.toml"], plain::load),
];

pub static PLAIN: Layout = Layout::new(plain::NAME, &[], plain::load);

/// Its marker has too common a name to go by alone.
pub static LIBRARY_CHECKER: Layout = Layout::new("Library Checker", &["info.toml"], library_checker::load);

/// So has this one's.
pub static TESTCASE_AC: Layout =
    Layout { sources: Sources::Paired, ..Layout::new("testcase.ac", &["metadata.yaml"], testcase_ac::load) };

/// These have tests for each source, and so are told by more than a marker.
pub static CPH: Layout = Layout::new("cph", &[cph::FOLDER], cph::load);
pub static CP_EDITOR: Layout = Layout::new("CP Editor", &["*_1.ans"], plain::load);
pub static NAMESAKES: Layout = Layout::new("named by source", &["*.in"], plain::load);
pub static STATEMENT: Layout =
    Layout { sources: Sources::Stated, ..Layout::new("examples in a README", &[statements::FILE], statements::load) };

impl Layout {
    const fn new(name: &'static str, markers: &'static [&'static str], load: Load) -> Self {
        Self { name, markers, load, sources: Sources::Tested }
    }

    /// Whether it is somebody else's format, which ojgrade never writes into.
    pub fn is_package(&self) -> bool {
        self.markers.iter().any(|marker| *marker != "problem.toml")
    }
}
