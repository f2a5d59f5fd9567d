//! Finds each upload's student on the roster: by id where there is one, by name only where that is beyond doubt.

use std::collections::HashMap;
use std::path::PathBuf;

use super::deadlines::{self, OwnDeadline};
use super::groups::{self, Groups};
use super::roster::{Enrolled, Roster, RosterKind};
use super::upload::{IdKind, Upload};
use crate::model::{Author, LatePolicy, MoodleNumber, UnreadableTimes, listed};

/// The roster's students, by what they can be looked up by.
#[derive(Default)]
struct Index {
    by_lms_id: HashMap<String, Vec<usize>>,
    by_id: HashMap<String, Vec<usize>>,
    /// Without leading zeros, which spreadsheets drop, or the domain of an email address.
    by_loose_id: HashMap<String, Vec<usize>>,
    by_name: HashMap<String, Vec<usize>>,
}

fn exact(id: &str) -> String {
    id.trim_start_matches(['#', '\'']).to_lowercase()
}

fn loose(id: &str) -> String {
    exact(id).split('@').next().unwrap_or_default().trim_start_matches('0').to_owned()
}

fn words(name: &str) -> Vec<String> {
    name.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).map(str::to_lowercase).collect()
}

impl Index {
    fn new(roster: &Roster) -> Self {
        let mut index = Self::default();
        for (place, student) in roster.students.iter().enumerate() {
            let add = |map: &mut HashMap<String, Vec<usize>>, key: String| {
                let places = map.entry(key).or_default();
                places.extend((places.last() != Some(&place)).then_some(place));
            };
            add(&mut index.by_lms_id, student.id.clone());
            for id in &student.ids {
                add(&mut index.by_id, exact(id));
                add(&mut index.by_loose_id, loose(id));
            }
            // Family name first or last, run together as Canvas has it.
            let mut words = student.name.as_deref().map(words).unwrap_or_default();
            for _ in 0..words.len() {
                words.rotate_left(1);
                add(&mut index.by_name, words.concat());
            }
        }
        index
    }

    /// The students that an upload may be from, and whether only its name says so.
    fn candidates(&self, upload: &Upload, roster: &Roster) -> (Vec<usize>, bool) {
        let (id, name) = (&upload.author.id, upload.author.name.as_deref());
        let find = |map: &HashMap<String, Vec<usize>>, key: String| map.get(&key).filter(|_| !key.is_empty()).cloned();
        if let (IdKind::Canvas, RosterKind::Canvas) | (IdKind::Moodle, RosterKind::Moodle { .. }) =
            (upload.id_kind, roster.kind)
        {
            // A Moodle group's number, or one from another assignment, can equal a stranger's participant number.
            let namesake = |place: &usize| match (name, &roster.students[*place].name) {
                (Some(name), Some(listed)) if upload.id_kind == IdKind::Moodle => {
                    words(listed).iter().any(|word| words(name).contains(word))
                }
                _ => true,
            };
            return (find(&self.by_lms_id, id.clone()).into_iter().flatten().filter(namesake).collect(), false);
        }
        let own = matches!(upload.id_kind, IdKind::Chosen | IdKind::Known).then_some(id);
        let ids = || own.into_iter().chain(&upload.other_ids);
        let by_id = ids()
            .find_map(|id| find(&self.by_id, exact(id)))
            .or_else(|| ids().find_map(|id| find(&self.by_loose_id, loose(id))));
        let chosen = (upload.id_kind == IdKind::Chosen).then_some(id.as_str());
        let by_name = || find(&self.by_name, words(name.or(chosen)?).concat());
        let fallback = || match upload.id_kind {
            IdKind::Chosen => self.among_words(id),
            // A plain roster may list Canvas's numbers, but may as well number its students from 1.
            IdKind::Canvas => find(&self.by_id, exact(id)),
            _ => None,
        };
        match (by_id, by_name(), fallback()) {
            (Some(places), ..) => (places, false),
            (None, Some(named), Some(places)) if places.iter().all(|place| named.contains(place)) => (places, false),
            (None, Some(named), _) => (named, true),
            (None, None, places) => (places.unwrap_or_default(), false),
        }
    }

    /// The students whose id is the longest such run of whole words in a name like `hw1-s07` or `20240107 (late)`.
    fn among_words(&self, text: &str) -> Option<Vec<usize>> {
        let text = exact(text);
        let breaks: Vec<(usize, usize)> =
            text.match_indices(|c: char| !c.is_alphanumeric()).map(|(at, mark)| (at, at + mark.len())).collect();
        let starts = [0].into_iter().chain(breaks.iter().map(|(_, end)| *end));
        let runs = starts.flat_map(|start| {
            breaks
                .iter()
                .map(|(at, _)| *at)
                .chain([text.len()])
                .filter(move |end| *end >= start + 3)
                .map(move |end| start..end)
        });
        let found: Vec<_> = runs.filter_map(|run| Some((self.by_id.get(&text[run.clone()])?, run))).collect();
        let outermost = found.iter().filter(|(_, run)| {
            !found.iter().any(|(_, other)| other != run && other.start <= run.start && run.end <= other.end)
        });
        let mut places: Vec<usize> = outermost.flat_map(|(places, _)| places.iter().copied()).collect();
        places.sort_unstable();
        places.dedup();
        (!places.is_empty()).then_some(places)
    }
}

/// One upload for each student on the roster, in its order, then those from nobody on it.
pub fn enrol(
    uploads: Vec<Upload>,
    roster: &Roster,
    late: Option<&LatePolicy>,
    warnings: &mut Vec<String>,
) -> Vec<Upload> {
    let index = Index::new(roster);
    let groups = Groups::of(roster, &uploads);
    let students = roster.students.iter().zip(deadlines::own(roster, late, warnings));
    let mut enrolled: Vec<Upload> = students.map(|(student, due)| nothing_from(student, due)).collect();
    // Moodle's number for a group says nothing of a student, whereas Canvas's is one member's.
    let is_a_groups = |upload: &Upload| {
        let is_own = || upload.id_kind != IdKind::Moodle && !index.candidates(upload, roster).0.is_empty();
        !groups.named_by(upload).is_empty() && (upload.id_kind == IdKind::Canvas || !is_own())
    };
    let (of_groups, uploads): (Vec<Upload>, Vec<Upload>) = uploads.into_iter().partition(is_a_groups);
    let mut strangers = Vec::new();
    for upload in &of_groups {
        match groups.named_by(upload)[..] {
            [members] if of_groups.iter().filter(|other| groups.named_by(other) == [members]).count() == 1 => {
                members.iter().for_each(|&place| enrolled[place].take_over_shared(upload.clone()));
                groups::join(&mut enrolled, members);
                if let Some(MoodleNumber::Download(number)) = upload.author.moodle_number {
                    for &place in members {
                        let author = &mut enrolled[place].author;
                        (author.moodle_number, author.group) =
                            (Some(MoodleNumber::Group(number)), upload.author.name.clone());
                    }
                }
            }
            ref namesakes => strangers.push(estranged(upload.clone(), &namesakes.concat(), &mut enrolled, &index)),
        }
    }
    let found: Vec<(Vec<usize>, bool)> = uploads.iter().map(|upload| index.candidates(upload, roster)).collect();
    let mut claims = vec![0; roster.students.len()];
    found.iter().filter(|(places, _)| places.len() == 1).for_each(|(places, _)| claims[places[0]] += 1);
    let nobody_is_known = found.iter().all(|(places, _)| places.is_empty());
    let mut likely_groups = Vec::new();
    for (upload, (places, by_name)) in uploads.into_iter().zip(found) {
        let listed_as = places.first().and_then(|&place| roster.students[place].name.as_deref());
        let is_known = upload.id_kind != IdKind::Canvas && !places.is_empty();
        if !is_known
            && (groups::seems_a_groups(&upload, listed_as) || (nobody_is_known && upload.id_kind == IdKind::Moodle))
        {
            likely_groups.push(upload.author.name.clone().unwrap_or_else(|| upload.author.id.clone()));
        }
        match places.as_slice() {
            &[place] if !by_name || claims[place] == 1 => enrolled[place].take_over(upload),
            doubtful => strangers.push(estranged(upload, doubtful, &mut enrolled, &index)),
        }
    }
    groups.without(&of_groups).share(&mut enrolled, warnings);
    if of_groups.is_empty() && roster.group_column.is_none() {
        groups::doubt_absences(&mut enrolled, &likely_groups, warnings);
    }
    let handed_in = enrolled.iter_mut().zip(&roster.students).filter(|(upload, _)| !upload.is_empty());
    let mut timeless = Vec::new();
    for (Upload { author, .. }, student) in handed_in {
        author.notes.extend(student.is_draft.then(|| "only a draft, which was never submitted".to_owned()));
        // Where the download says that work is on time, the teacher has no need to look its time up.
        let is_on_time = author.late == Some(false) && !matches!(roster.kind, RosterKind::Moodle { .. });
        author.unreadable.submitted.take_if(|cell| is_on_time && cell.is_empty());
        if let (None, Some(Err(cell))) = (author.submitted, &student.submitted)
            && cell.contains(char::is_alphanumeric)
        {
            author.notes.push(format!("the roster's time `{cell}` cannot be read; write it as in 2026-03-02 23:59"));
            timeless.push(author.id.clone());
        }
    }
    // Whoever handed in nothing has no time to read.
    enrolled.iter_mut().filter(|upload| upload.is_empty()).for_each(|upload| upload.author.unreadable.submitted = None);
    if !timeless.is_empty() {
        warnings.push(format!("the roster's time of submission cannot be read for {}", listed(timeless, 10)));
    }
    if !strangers.is_empty() {
        let named = |upload: &Upload| {
            upload
                .author
                .name
                .as_ref()
                .map_or(upload.author.id.clone(), |name| format!("{} ({name})", upload.author.id))
        };
        warnings.push(format!(
            "not on the roster, so graded under their own names: {}",
            listed(strangers.iter().map(named), 50)
        ));
    }
    // In a team assignment, Moodle would take a participant's number for that of some group.
    if matches!(roster.kind, RosterKind::Moodle { .. }) && of_groups.is_empty() && likely_groups.is_empty() {
        for (upload, student) in enrolled.iter_mut().zip(&roster.students) {
            upload.author.moodle_number = student.id.parse().ok().map(MoodleNumber::Worksheet);
        }
    }
    // A number that fits nobody on the roster may be a group's, and Moodle would take it for some participant's.
    strangers.iter_mut().for_each(|upload| upload.author.moodle_number = None);
    enrolled.into_iter().chain(strangers).collect()
}

/// Work that is nobody's for sure. The `doubtful` students must not pass for having handed in nothing.
fn estranged(mut upload: Upload, doubtful: &[usize], enrolled: &mut [Upload], index: &Index) -> Upload {
    let doubt = format!("may be this student's work: the roster does not tell whose {} is", upload.author.id);
    doubtful.iter().for_each(|&place| enrolled[place].broken.push((PathBuf::from(&upload.author.id), doubt.clone())));
    upload.author.notes.push("not on the roster".to_owned());
    if index.by_lms_id.contains_key(&upload.author.id) {
        upload.author.id += " (not on the roster)";
    }
    upload
}

fn nothing_from(student: &Enrolled, own: Option<OwnDeadline>) -> Upload {
    let (due, never_shortens) = own.map_or((None, false), |own| (Some(own.due), own.never_shortens));
    let author = Author {
        id: student.id.clone(),
        name: student.name.clone(),
        late: student.late,
        submitted: student.submitted.clone().and_then(Result::ok),
        due: due.clone().and_then(Result::ok),
        never_shortens,
        unreadable: UnreadableTimes {
            submitted: student.submitted.clone().and_then(Result::err),
            due: due.and_then(Result::err),
        },
        ..Author::default()
    };
    Upload { author, other_ids: student.ids.clone(), pin: student.pin.clone(), ..Upload::default() }
}
