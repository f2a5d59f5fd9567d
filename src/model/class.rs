//! What results say of a class beyond its verdicts.

use serde::{Deserialize, Serialize};

use super::{CaseName, Digest, Leniency, Moment, Place, Points, counted, listed};

/// In the message of a `REVIEW`, the line after which all is to be pasted as it is.
pub const OVERRIDE_LEAD: &str = "To choose one, add to ojgrade.toml:";

/// A student, as the roster and the download tell of them.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
#[cfg_attr(test, schemars(!default, extend("required" = ["id"])))]
pub struct Author {
    /// What the submissions' `author` holds.
    pub id: String,
    pub name: Option<String>,
    /// Null where the download does not tell.
    pub late: Option<bool>,
    /// For the teacher: which of several attempts counted, that they are not on the roster, and the like.
    pub notes: Vec<String>,
    /// When the work that counts was handed in, by the marks or else by the download or the roster.
    pub submitted: Option<Moment>,
    /// The git commit that is graded.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, schemars(with = "Option<String>"))]
    pub commit: Option<super::ObjectId>,
    /// Only where the marks give `submitted` or `due`: what those were without them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub without_marks: Option<WithoutMarks>,
    /// An extension: their own deadline.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub due: Option<Moment>,
    /// `due` was given as more time, so it counts only while it is later than the class's deadline.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub never_shortens: bool,
    /// The class's deadline that the `late` flag belongs to, if that has been moved since.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub flagged_under: Option<Moment>,
    /// Where the marks give a relative `due`: by how much it is later than the deadline that they would have had.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub extension_seconds: Option<u32>,
    #[serde(skip_serializing_if = "UnreadableTimes::is_empty")]
    pub unreadable: UnreadableTimes,
    /// The grade: the scores, less the penalty, plus the adjustments, and at least 0. Null while a part is unknown.
    pub total: Option<Points>,
    /// The points that lateness takes. Null while that is unknown.
    pub penalty: Option<Points>,
    pub adjustments: Vec<Adjustment>,
    /// The teacher's words to the student that come with no points.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub comments: Vec<String>,
    /// Those of the teacher's comments that stand at a line. Each is also with its check, its adjustment or `comments`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub line_comments: Vec<LineComment>,
    /// While there is any, `total` is null.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub open_marks: Vec<OpenMark>,
    /// What Moodle's import of feedback files knows them by.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub moodle_number: Option<MoodleNumber>,
    /// In a Moodle team assignment, the name of their group.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub group: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum MoodleNumber {
    /// The participant's, from the grading worksheet.
    Worksheet(u64),
    /// From their upload's name.
    Download(u64),
    /// From the name of their group's upload. All its members get one page.
    Group(u64),
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct WithoutMarks {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub due: Option<Moment>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub never_shortens: bool,
    pub submitted: Option<Moment>,
}

/// What the roster or the download has in place of a time. Under `[late]`, the marks have to give that time.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct UnreadableTimes {
    pub submitted: Option<String>,
    pub due: Option<String>,
}

impl UnreadableTimes {
    fn is_empty(&self) -> bool {
        *self == Self::default()
    }
}

/// Points that the teacher adds to a total, or takes from it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Adjustment {
    pub points: Points,
    pub problem: Option<String>,
    pub comment: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct LineComment {
    pub problem: Option<String>,
    pub check: Option<String>,
    pub file: String,
    /// In a notebook, the cell in which `line` is counted. All cells count, from 1.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cell: Option<usize>,
    pub line: usize,
    /// What it adds to its check, or else to the total.
    pub points: Option<Points>,
    pub text: String,
}

impl LineComment {
    pub fn place(&self) -> Place {
        Place { file: self.file.clone(), cell: self.cell, line: self.line }
    }
}

/// A mark that cannot count as it stands.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct OpenMark {
    pub kind: OpenMarkKind,
    pub problem: Option<String>,
    /// For the teacher.
    pub what: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum OpenMarkKind {
    /// Two rows disagree.
    Disputed,
    /// The work has changed since.
    Stale,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Unmatched {
    pub author: Option<String>,
    pub file: String,
    /// Where it is, if it is part of the student's work that counts.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub path: Option<String>,
    pub reason: String,
}

/// One of the files that a program was built from.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct SourceFile {
    pub name: String,
    pub path: String,
    /// Of its bytes as they were.
    pub hash: Digest,
    /// Known to be the author's. Older results lack this, and list the files that a problem adds too.
    #[serde(default)]
    pub own: bool,
}

/// A pattern across the class. It never changes a grade.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Insight {
    /// These students need the same fix or else fail the same cases for the same reason, as the known-bad solver `like` does.
    SameMistake {
        problem: String,
        students: Vec<String>,
        /// Those that they all fail.
        cases: Vec<CaseName>,
        like: Option<String>,
        /// In words, what the fix undoes. There are none without a fix.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        mistakes: Vec<String>,
    },
    /// These students, most of the `out_of` that are otherwise right, agree with each other against the answer.
    SuspectTest { problem: String, students: Vec<String>, case: CaseName, out_of: usize },
    /// Every output with which these students fail agrees with its answer under `setting`.
    StrictComparison { problem: String, students: Vec<String>, setting: Leniency },
}

impl Insight {
    pub fn repeats_a_commonest_mistake(&self) -> bool {
        matches!(self, Self::SameMistake { like: None, mistakes, .. } if mistakes.len() == 1)
    }
}

impl std::fmt::Display for Insight {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::SameMistake { problem, students, cases, like, mistakes } => {
                let shared = match mistakes.is_empty() {
                    true => format!("fail only {}, in the same way", listed(cases, 3)),
                    false => format!("need the same fix: {}", mistakes.join(", and ")),
                };
                write!(f, "{problem}: {} {shared} ({})", counted(students.len(), "student"), listed(students, 6))?;
                like.as_ref().map_or(Ok(()), |solver| write!(f, "; so does {solver}"))
            }
            Self::StrictComparison { problem, students, setting } => write!(
                f,
                "{problem}: {} fail only through {} ({}); under [compare], `{}` would accept those outputs",
                counted(students.len(), "student"),
                setting.forgives(),
                listed(students, 6),
                setting.settings().join("` and `")
            ),
            Self::SuspectTest { problem, students, case, out_of } => {
                let agreeing = students.len();
                write!(
                    f,
                    "{problem}: suspect test {case}: {agreeing} of {out_of} otherwise correct students agree with each other against its answer"
                )
            }
        }
    }
}
