//! From a class's work, as it was downloaded or collected, to submissions.

mod answers;
mod assigned;
mod attempts;
mod by_hand;
mod class;
mod commits;
mod dates;
mod deadlines;
mod download;
mod enrol;
mod file_kind;
mod folder;
mod gather;
mod groups;
mod headings;
mod item;
mod lms;
mod request;
mod roster;
mod select;
pub mod sheet;
mod starter;
mod student_files;
mod suggest;
mod upload;
mod worksheet;

pub use attempts::{Pick, Picked, Student};
pub use class::Class;
pub use request::Request;
pub use roster::{Roster, RosterKind};
pub use starter::Starter;

use self::upload::Upload;
use crate::discover::{Choose, Match};
use crate::files::paths;
use crate::model::{Author, Error, Lateness, Result, Unmatched, listed};
use crate::staging::is_submitted;

/// A class whose students are known, but not yet which of their work counts.
pub struct Gathered<'a> {
    request: &'a Request<'a>,
    uploads: Vec<Upload>,
    taken: Class,
}

pub fn gather<'a>(request: &'a Request<'a>) -> Result<Gathered<'a>> {
    let &Request { class, roster, discovery, config, .. } = request;
    let download = download::open(request)?;
    let mut taken = Class::default();
    let strays: Vec<String> = download.strays.iter().map(|stray| paths::file_name(stray)).collect();
    if !strays.is_empty() {
        taken.warnings.push(format!(
            "the download does not tell whose these are, so they are not graded: {}",
            listed(&strays, 6)
        ));
    }
    let reason = "the download does not tell whose it is";
    taken.unmatched.extend(strays.into_iter().map(|file| Unmatched {
        author: None,
        file,
        path: None,
        reason: reason.to_owned(),
    }));
    let mut uploads = gather::uploads(download, request)?;
    if uploads.is_empty() {
        return Err(Error::at(class, "holds no students' work")
            .fix("give a folder with one subfolder, or one file, for each student"));
    }
    if let Some(roster) = roster {
        uploads = enrol::enrol(uploads, roster, config.late.as_ref(), &mut taken.warnings);
    }
    for choice in &config.overrides {
        discovery.matcher.named(&choice.problem).map_err(|error| error.within("[[override]]"))?;
        if !uploads.iter().any(|upload| upload.goes_by(&choice.student)) {
            taken
                .warnings
                .push(format!("an [[override]] names the student {}, who is not in this class", choice.student));
        }
    }
    taken.narrowed =
        uploads.iter().flat_map(|upload| &upload.files).any(|file| match discovery.matcher.by_name(&file.name) {
            Match::FilteredOut => true,
            Match::Problem(_) => false,
            Match::Nothing | Match::Ambiguous => is_submitted(&discovery.others_submit, &file.name),
        });
    taken.starter = Starter::of(request)?;
    Ok(Gathered { request, uploads, taken })
}

impl Gathered<'_> {
    pub fn authors(&self) -> Vec<Author> {
        self.uploads.iter().map(|upload| upload.author.clone()).collect()
    }

    /// `extend` gives a student the deadline that the teacher's marks have for them.
    pub fn choose(self, extend: &dyn Fn(&mut Author)) -> Result<Class> {
        let Self { request, uploads, mut taken } = self;
        for mut upload in uploads {
            taken.starter.mark(&mut upload);
            let mut author = upload.author.clone();
            extend(&mut author);
            let is_on_time = |time| {
                let then = Author { submitted: Some(time), ..author.clone() };
                request.config.late.as_ref().is_some_and(|late| late.lateness(&then) == Lateness::OnTime)
            };
            if commits::apply(&upload, request) {
                upload = commits::chosen(upload, request, &taken.starter, &is_on_time)?;
            } else if request.config.class.choose == Some(Choose::OnTime) {
                upload = upload.on_time(&is_on_time);
            }
            taken.other_ids.extend(upload.other_ids.iter().filter(|_| !upload.is_empty()).cloned());
            taken.add(Student::new(&upload, request));
        }
        Ok(taken)
    }
}
